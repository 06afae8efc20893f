//! Parallel moves: many copies that must seem to happen at the same moment.
//!
//! Each move waits for those that read its target. What is left when no more can go is cycles, and
//! each of those is opened by putting one value in a spare register, or else setting it aside.

use rustc_hash::FxHashMap;

use super::Emitter;
use crate::codegen::operand::Operand;
use crate::codegen::register::{Class, Register, RegisterSet};
use crate::codegen::target::{Mover, Target};

#[derive(Clone, Copy)]
pub struct Move {
    pub to: Operand,
    pub from: Operand,
    /// The low half is enough.
    pub narrow: bool,
}

/// No two have the same target.
#[derive(Default)]
pub struct ParallelMove {
    moves: Vec<Move>,
    /// The registers among their targets, and among their sources.
    pub targets: RegisterSet,
    pub sources: RegisterSet,
    writes_memory: bool,
}

/// How one move stands to the others.
#[derive(Clone, Copy, Default)]
struct Node {
    /// The move that overwrites what this one reads.
    blocks: Option<usize>,
    /// How many others have yet to read its target.
    readers: u32,
    is_done: bool,
}

impl ParallelMove {
    #[inline]
    pub fn add(&mut self, one: Move) {
        match (one.to, one.from) {
            (to, from) if to == from => return,
            (Operand::Register(to), _) => self.targets.insert(to),
            _ => self.writes_memory = true,
        }
        if let Operand::Register(from) = one.from {
            self.sources.insert(from);
        }
        self.moves.push(one);
    }

    /// Whether some move may have to wait for another.
    fn is_tangled(&self) -> bool {
        self.moves.len() > 1 && (self.writes_memory || self.targets.meets(self.sources))
    }

    fn nodes(&self) -> Vec<Node> {
        let targets = || self.moves.iter().map(|one| one.to);
        // There can be no more moves to registers than registers, so only memory needs a table.
        let by_target: Option<FxHashMap<_, _>> =
            self.writes_memory.then(|| targets().zip(0..).collect());
        let mut nodes = vec![Node::default(); self.moves.len()];
        for (index, one) in self.moves.iter().enumerate() {
            nodes[index].blocks = match &by_target {
                Some(by_target) => by_target.get(&one.from).copied(),
                None => targets().position(|to| to == one.from),
            };
            if let Some(blocked) = nodes[index].blocks {
                nodes[blocked].readers += 1;
            }
        }
        nodes
    }
}

impl<T: Target> Emitter<'_, T> {
    pub(super) fn is_narrow(&self, register: Register) -> bool {
        let index = register.virtual_index();
        index.is_some_and(|index| self.function.virtuals[index].narrow)
    }

    #[inline]
    pub(super) fn add_move(&mut self, to: Operand, from: Operand) {
        let (from, narrow) = match from {
            Operand::Register(register) => (self.place(register), self.is_narrow(register)),
            constant => (constant, false),
        };
        self.moves.add(Move { to, from, narrow });
    }

    /// Makes the moves added so far. It may use `spare` registers.
    #[inline]
    pub(super) fn make_moves(&mut self, spare: RegisterSet) {
        if !self.moves.moves.is_empty() {
            self.make_some_moves(spare);
        }
    }

    fn make_some_moves(&mut self, spare: RegisterSet) {
        let mut all = std::mem::take(&mut self.moves);
        match all.is_tangled() {
            true => self.untangle(&all, spare - all.sources - all.targets),
            false => (all.moves.iter())
                .for_each(|one| T::Mover::copy(self, one.to, one.from, one.narrow)),
        }
        all.moves.clear();
        self.moves.moves = all.moves;
    }

    /// First the chains, from their ends, and then the cycles.
    fn untangle(&mut self, all: &ParallelMove, spare: RegisterSet) {
        let (moves, nodes) = (&all.moves, &mut all.nodes());
        for index in 0..moves.len() {
            self.follow_chain(moves, nodes, Some(index));
        }
        for (index, first) in moves.iter().enumerate() {
            if std::mem::replace(&mut nodes[index].is_done, true) {
                continue;
            }
            let is_word = |it: Operand| it.as_register().is_some_and(|it| !it.is_float());
            let own = T::Mover::SPARE.filter(|_| !all.writes_memory && is_word(first.from));
            let temporary = (self.temporary(first.from, spare)).or(own.map(Operand::Register));
            match temporary {
                Some(temporary) => T::Mover::copy(self, temporary, first.from, first.narrow),
                None => T::Mover::set_aside(self, first.from),
            }
            let next = nodes[index].blocks;
            next.into_iter().for_each(|next| nodes[next].readers = 0);
            self.follow_chain(moves, nodes, next);
            match temporary {
                Some(temporary) => T::Mover::copy(self, first.to, temporary, first.narrow),
                None => T::Mover::take_back(self, first.to),
            }
        }
    }

    /// A register to hold one value of a cycle. In cold code, setting a word aside is as good.
    fn temporary(&self, value: Operand, spare: RegisterSet) -> Option<Operand> {
        let class = match value.as_register()?.is_float() {
            true => Class::Float,
            false => Class::Word,
        };
        let is_wanted = class == Class::Float || self.function.weights[self.block] > 0;
        let first = (spare & T::REGISTERS.usable(class)).into_iter().next();
        first.filter(|_| is_wanted).map(Operand::Register)
    }

    fn follow_chain(&mut self, moves: &[Move], nodes: &mut [Node], mut next: Option<usize>) {
        while let Some(index) = next.filter(|&it| nodes[it].readers == 0 && !nodes[it].is_done) {
            let one = &moves[index];
            T::Mover::copy(self, one.to, one.from, one.narrow);
            nodes[index].is_done = true;
            next = nodes[index].blocks.filter(|&next| !nodes[next].is_done);
            next.into_iter().for_each(|next| nodes[next].readers -= 1);
        }
    }
}
