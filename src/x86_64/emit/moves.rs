//! Copies between any two places, one at a time or many at once. None needs a free register:
//! the stack carries what no single instruction can.

use rustc_hash::FxHashMap;

use super::Emitter;
use crate::x86_64::instruction::{Instruction, Memory, Mnemonic, Operand, Width};
use crate::x86_64::register::{Class, RAX, Register, RegisterSet};

#[derive(Clone, Copy)]
pub struct Move {
    pub to: Operand,
    pub from: Operand,
    /// The low half is enough.
    pub narrow: bool,
}

/// Moves that must seem to happen at the same moment. No two have the same target.
#[derive(Default)]
pub struct Shuffle {
    moves: Vec<Move>,
    by_target: FxHashMap<Operand, usize>,
    /// For each move, how many others have yet to read its target.
    readers: Vec<u32>,
}

const DONE: u32 = u32::MAX;

impl Shuffle {
    pub fn add(&mut self, one: Move) {
        if one.to != one.from {
            self.moves.push(one);
        }
    }

    pub fn targets(&self) -> impl Iterator<Item = Register> {
        self.moves.iter().filter_map(|one| one.to.as_register())
    }

    pub fn sources(&self) -> RegisterSet {
        self.moves
            .iter()
            .filter_map(|one| one.from.as_register())
            .collect()
    }

    /// The move that overwrites what this one reads.
    fn blocked_by(&self, index: usize) -> Option<usize> {
        self.by_target.get(&self.moves[index].from).copied()
    }
}

impl Emitter<'_> {
    /// Makes the moves added so far: first the chains, from their ends, and then the cycles.
    /// It may use `spare` registers.
    pub(super) fn make_moves(&mut self, spare: RegisterSet) {
        if self.shuffle.moves.len() < 2 {
            if let Some(only) = self.shuffle.moves.pop() {
                self.copy(only.to, only.from, only.narrow);
            }
            return;
        }
        let mut shuffle = std::mem::take(&mut self.shuffle);
        let spare = spare - shuffle.sources() - shuffle.targets().collect();
        let count = shuffle.moves.len();
        shuffle
            .by_target
            .extend(shuffle.moves.iter().map(|one| one.to).zip(0..));
        shuffle.readers.resize(count, 0);
        for index in 0..count {
            if let Some(blocked) = shuffle.blocked_by(index) {
                shuffle.readers[blocked] += 1;
            }
        }
        for index in 0..count {
            self.follow_chain(&mut shuffle, Some(index));
        }
        for index in 0..count {
            if shuffle.readers[index] != DONE {
                let (first, next) = (shuffle.moves[index], shuffle.blocked_by(index));
                let shelf = self.shelf(first.from, spare);
                match shelf {
                    Some(shelf) => self.copy(shelf, first.from, first.narrow),
                    None => self.push(first.from),
                }
                shuffle.readers[index] = DONE;
                next.into_iter().for_each(|next| shuffle.readers[next] = 0);
                self.follow_chain(&mut shuffle, next);
                match shelf {
                    Some(shelf) => self.copy(first.to, shelf, first.narrow),
                    None => self.pop(first.to),
                }
            }
        }
        for one in shuffle.moves.drain(..) {
            shuffle.by_target.remove(&one.to);
        }
        shuffle.readers.clear();
        self.shuffle = shuffle;
    }

    /// A register to hold one value of a cycle, unless the stack is better for being shorter.
    fn shelf(&self, value: Operand, spare: RegisterSet) -> Option<Operand> {
        let class = if value.as_register()?.is_xmm() {
            Class::Float
        } else {
            Class::Word
        };
        let is_wanted = class == Class::Float || self.function.blocks[self.block].weight > 0;
        (spare & class.registers())
            .into_iter()
            .next()
            .filter(|_| is_wanted)
            .map(Operand::Register)
    }

    fn follow_chain(&mut self, shuffle: &mut Shuffle, mut next: Option<usize>) {
        while let Some(index) = next.filter(|&index| shuffle.readers[index] == 0) {
            let one = shuffle.moves[index];
            self.copy(one.to, one.from, one.narrow);
            shuffle.readers[index] = DONE;
            next = shuffle
                .blocked_by(index)
                .filter(|&next| shuffle.readers[next] != DONE);
            next.into_iter().for_each(|next| shuffle.readers[next] -= 1);
        }
    }

    /// It leaves the flags alone.
    pub(super) fn copy(&mut self, to: Operand, from: Operand, narrow: bool) {
        let is_xmm = |operand: Operand| operand.as_register().is_some_and(Register::is_xmm);
        let short = if narrow { Width::Dword } else { Width::Qword };
        let (mnemonic, width, source) = match (to, from) {
            _ if to == from => return,
            (_, Operand::Immediate(_)) if is_xmm(to) => (Mnemonic::Xorps, Width::Qword, to),
            _ if is_xmm(to) && is_xmm(from) => (Mnemonic::Movaps, Width::Qword, from),
            _ if is_xmm(to) || is_xmm(from) => (Mnemonic::Movsd, Width::Qword, from),
            (Operand::Register(_), Operand::Immediate(0..=0xFFFF_FFFF)) => {
                (Mnemonic::Mov, Width::Dword, from)
            }
            (Operand::Register(_), Operand::Address(address)) => match self.is_absolute(address) {
                true => (Mnemonic::Mov, Width::Dword, from),
                false => (Mnemonic::Lea, Width::Qword, address.into()),
            },
            (Operand::Register(_), Operand::Immediate(_)) => (Mnemonic::Mov, Width::Qword, from),
            (Operand::Register(_), _) => (Mnemonic::Mov, short, from),
            (_, Operand::Memory(_)) => {
                self.push(from);
                return self.pop(to);
            }
            (_, Operand::Immediate(word)) if i32::try_from(word).is_err() => {
                return self.copy_through_rax(to, from);
            }
            (_, Operand::Address(address)) if !self.is_absolute(address) => {
                return self.copy_through_rax(to, from);
            }
            _ => (Mnemonic::Mov, Width::Qword, from),
        };
        self.run(Instruction::new(mnemonic, width, to, source));
    }

    fn copy_through_rax(&mut self, to: Operand, constant: Operand) {
        self.push(RAX.into());
        self.copy(RAX.into(), constant, false);
        self.copy(to, RAX.into(), false);
        self.pop(RAX.into());
    }

    fn is_absolute(&self, address: Memory) -> bool {
        address.is_absolute() && !self.position_independent
    }
}
