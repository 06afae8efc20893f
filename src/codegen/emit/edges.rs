//! What happens on the way from one block to another, and where the code for it lies.

use super::{Emitter, fragment_of};
use crate::codegen::fragment::{End, Fragment, FragmentId};
use crate::codegen::machine::{Edge, Run};
use crate::codegen::register::RegisterSet;
use crate::codegen::routine::Line;
use crate::codegen::target::{Condition, Instruction, Target};
use crate::ir::{Block, Id};

impl<T: Target> Emitter<'_, T> {
    pub(super) fn branch(&mut self, condition: T::Condition, edges: &[Edge]) {
        let condition = T::emit_condition(self, condition);
        self.finish(End::Stop);
        let source = self.current;
        let targets = [0, 1].map(|index| self.edge(&edges[index], true));
        for (taken, other) in [(0, 1), (1, 0)] {
            let (edge, other_edge) = (targets[taken], targets[other]);
            if self.is_edge(edge)
                && self.may_run_early(condition, edge, other_edge, edges[other].block)
            {
                self.hoist(edge, source, other_edge);
            }
        }
        self.code.fragments[source].end = End::Branch(condition, targets);
    }

    fn is_edge(&self, id: FragmentId) -> bool {
        id.index() >= self.function.blocks.len()
    }

    /// Whether an edge's moves can run before the branch, which spares them a jump of their own.
    fn may_run_early(
        &self,
        condition: T::Condition,
        edge: FragmentId,
        other: FragmentId,
        other_block: Block,
    ) -> bool {
        let start = self.allocation.start(other_block);
        let mut needed = self.allocation.live_before(start);
        if self.is_edge(other) {
            for line in self.code.lines_of(other) {
                needed |= line.instruction.named();
            }
        }
        condition.each_register(|register| needed.insert(register));
        needed.insert(T::REGISTERS.stack_pointer);
        if self.frame.covers(self.block) != self.frame.covers(other_block) {
            needed |= T::REGISTERS.callee_saved;
        }
        let is_harmless = |line: &Line<T::Instruction>| {
            let written = line.instruction.written();
            !written.is_empty() && !written.meets(needed)
        };
        let (weight, lines) = (self.function.weights[self.block], self.code.lines_of(edge));
        let is_likely = 2 * self.code.fragments[edge].weight >= weight;
        (weight == 0 || (is_likely && lines.len() <= 4)) && lines.iter().all(is_harmless)
    }

    /// Moves an edge's lines to the end of `source`. Only those of `other` can lie between.
    fn hoist(&mut self, edge: FragmentId, source: FragmentId, other: FragmentId) {
        let fragments = &mut self.code.fragments;
        let Run { start, end } = std::mem::take(&mut fragments[edge].lines);
        let (join, count) = (fragments[source].lines.end, end - start);
        if join < start {
            self.code.lines[join as usize..end as usize].rotate_right(count as usize);
            fragments[other].lines = Run {
                start: join + count,
                end,
            };
        }
        fragments[source].lines.end += count;
    }

    /// The fragment to jump to for an edge. It lies just before its target, unless `may_follow`
    /// and the way there is likely enough to fall into.
    pub(super) fn edge(&mut self, edge: &Edge, may_follow: bool) -> FragmentId {
        let (source, target) = (fragment_of(self.block), fragment_of(edge.block));
        self.depth = self.frame.depth_in(self.block);
        self.cross(edge);
        if self.code.lines.len() == self.first_line {
            return target;
        }
        let (from, to) = (&self.code.fragments[source], &self.code.fragments[target]);
        let is_forward = from.rank < to.rank;
        let stays = |this| self.function.loops.contains(this, edge.block);
        let leaves_loop = !self.within.is_none_or(stays);
        let follows = from.aside || (may_follow && is_forward && !leaves_loop && !to.aside);
        let beside = if follows { from } else { to };
        let fragment = Fragment {
            rank: match follows {
                true => from.rank + 1 + u32::from(to.rank == from.rank + 4),
                false => to.rank - 1,
            },
            weight: from.weight.min(to.weight),
            aside: beside.aside,
            in_loop: beside.in_loop || (follows && self.within.is_some()),
            ..Fragment::default()
        };
        self.current = self.code.fragments.push(fragment);
        self.finish(End::Jump(target));
        self.current
    }

    /// Writes what must happen on the way along an edge.
    pub(super) fn cross(&mut self, edge: &Edge) {
        if self.frame.covers(edge.block) && !self.frame.covers(self.block) {
            self.make_frame();
        }
        let (function, allocation) = (self.function, self.allocation);
        let within = function.loops.innermost(edge.block);
        let mut filled = RegisterSet::NONE;
        for (parameter, &argument) in function.passes(edge) {
            let home = allocation.home(parameter);
            if argument.as_register().map(|it| allocation.home(it)) != Some(home) {
                self.add_move(self.home(parameter), argument);
            }
            if let Some(cache) = allocation.cache(parameter, within) {
                self.add_move(cache.into(), argument);
                filled.insert(cache);
            }
        }
        if let Some(entered) = within.filter(|_| within != self.within) {
            for (cache, home) in allocation.caches(entered) {
                if !filled.contains(cache) {
                    self.add_move(cache.into(), self.operand_of(home));
                }
            }
        }
        let live = allocation.live_before(allocation.start(edge.block));
        self.make_moves(T::REGISTERS.caller_saved() - live);
    }
}
