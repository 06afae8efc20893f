//! Blocks, and the edges between them.

use super::Emitter;
use crate::codegen::wasm::instruction::Instruction::*;
use crate::codegen::wasm::{MOST_TABLE_TARGETS, scopes, too_large};
use crate::ir::{self, Edge, Table, Terminator, Value};

impl<'a> Emitter<'a, '_> {
    pub(super) fn blocks(&mut self) {
        let (function, order) = (self.function, self.cfg.loops().order());
        let mut open = Vec::new();
        for (place, opening) in scopes::find(self.cfg, &self.first_branches())
            .into_iter()
            .enumerate()
        {
            let (block, data) = (order[place], &function.blocks[order[place]]);
            for scope in opening {
                self.push(if scope.is_loop { Loop } else { Block });
                self.labels[scope.target] = self.depth;
                open.push(scope.end);
            }
            self.restart_or_suspend(block);
            let statements: Vec<_> = self.trees.statements(block).collect();
            for (root, yielded) in statements {
                self.statement(root, yielded);
            }
            self.span = data.span;
            self.terminator(&data.terminator, order.get(place + 1).copied());
            while open.pop_if(|end| *end == place + 1).is_some() {
                self.push(End);
            }
        }
        let returns = self
            .lines
            .pop_if(|last| last.instruction == Return)
            .is_some();
        // A validator takes it that the end of a last loop can be reached.
        if !returns
            && self
                .lines
                .last()
                .is_some_and(|last| last.instruction == End)
        {
            self.push(Unreachable);
        }
    }

    /// For each block, the place of the first that branches forwards to it, and does not just fall into it.
    fn first_branches(&self) -> Table<ir::Block, Option<usize>> {
        let (function, order) = (self.function, self.cfg.loops().order());
        let mut first = function.blocks.beside(None);
        for restart in &self.restarts {
            first[restart.header] = Some(0);
        }
        for (place, &block) in order.iter().enumerate() {
            let terminator = &function.blocks[block].terminator;
            let mut can_fall = !matches!(terminator, Terminator::Switch { .. });
            for &Edge { block: target, .. } in terminator.edges() {
                let falls = order.get(place + 1) == Some(&target) && std::mem::take(&mut can_fall);
                if !falls && !self.cfg.graph.leads_backwards(block, target) {
                    first[target].get_or_insert(place);
                }
            }
        }
        first
    }

    fn terminator(&mut self, terminator: &Terminator, next: Option<ir::Block>) {
        match terminator {
            Terminator::Jump(edge) => self.jump(edge, next),
            Terminator::Branch {
                condition,
                edges: [yes, no],
            } => {
                // The edge that comes last needs no `if` for its copies, and may need no branch.
                let rank = |edge: &Edge| (Some(edge.block) == next, !self.copies(edge).is_empty());
                let holds = rank(yes) <= rank(no);
                let (first, last) = if holds { (yes, no) } else { (no, yes) };
                self.condition(*condition, holds);
                if self.copies(first).is_empty() {
                    self.push(BrIf(self.label(first.block)));
                } else {
                    self.push(If);
                    self.jump(first, None);
                    self.push(End);
                }
                self.jump(last, next);
            }
            Terminator::Switch { index, edges } => self.switch(*index, edges),
            Terminator::Return(results) => self.leave(results),
            Terminator::Unreachable => self.push(Unreachable),
        }
    }

    pub(super) fn label(&self, target: ir::Block) -> u32 {
        self.depth - self.labels[target]
    }

    /// The arguments that are not yet in their parameters' locals, each with that local if there is one.
    fn copies(&self, edge: &Edge) -> Vec<(Value, Option<u32>)> {
        let parameters = self.function.blocks[edge.block].parameters.iter();
        let locals = parameters.map(|&parameter| self.locals.of(parameter));
        let is_needed = |&(argument, local): &(Value, Option<u32>)| {
            self.trees.is_folded(argument) || (local.is_some() && local != self.locals.of(argument))
        };
        edge.arguments
            .iter()
            .copied()
            .zip(locals)
            .filter(is_needed)
            .collect()
    }

    /// All the arguments go on the stack before any parameter is set.
    fn jump(&mut self, edge: &Edge, next: Option<ir::Block>) {
        let copies = self.copies(edge);
        copies
            .iter()
            .for_each(|&(argument, _)| self.value(argument));
        self.extend(
            copies
                .iter()
                .rev()
                .map(|&(_, local)| local.map_or(Drop, LocalSet)),
        );
        if Some(edge.block) != next {
            self.push(Br(self.label(edge.block)));
        }
    }

    /// An edge that has copies to make goes by way of the end of a `block` of its own.
    fn switch(&mut self, index: Value, edges: &[Edge]) {
        if edges.len() > MOST_TABLE_TARGETS {
            self.refuse(too_large("cases in one choice", MOST_TABLE_TARGETS));
        }
        let mut detours = Vec::new();
        let mut detour = |edge| {
            if self.copies(edge).is_empty() {
                return None;
            }
            if detours.last() != Some(&edge) {
                detours.push(edge);
            }
            Some(detours.len() as u32 - 1)
        };
        let ways: Vec<_> = edges.iter().map(&mut detour).collect();
        self.extend(detours.iter().map(|_| Block));
        let last = edges.len() as i32 - 1;
        self.low_half(index);
        self.push(I32Const(last));
        self.value(index);
        self.extend([I64Const(last.into()), I64LtU, Select]);
        let depth =
            |(edge, way): (&Edge, Option<u32>)| way.unwrap_or_else(|| self.label(edge.block));
        self.push(BrTable(edges.iter().zip(ways).map(depth).collect()));
        for edge in detours {
            self.push(End);
            self.jump(edge, None);
        }
    }
}
