//! Copies, frames, and accesses whose offsets no instruction reaches.

use super::instruction::{Condition, Instruction, Kind, Opcode, Source, Transfer};
use super::register::{IP, R, SP, is_low};
use super::{Arm, Emitter, immediate};
use crate::codegen::load_store::{self, LoadStore};
use crate::codegen::operand::{Memory, Operand};
use crate::codegen::register::{Class, INCOMING, Register, RegisterSet};
use crate::codegen::target::{self, Target};

impl LoadStore for Arm {
    const CARRIER: Register = IP;
    const ASIDE: Register = IP;
    const SMALL_FRAME: i32 = 0;

    fn run(emitter: &mut Emitter, instruction: Instruction) {
        match instruction.kind {
            Kind::Transfer(transfer) => emitter.transfer(transfer),
            _ => emitter.append(instruction),
        }
    }

    fn move_register(emitter: &mut Emitter, to: Register, from: Register, _: bool) {
        emitter.append(Kind::Move { to, from }.into());
    }

    fn make_constant(emitter: &mut Emitter, to: Register, word: i64) {
        let (low, high, value) = (IP, IP, word as u32);
        if to.is_float() {
            emitter.append(Kind::Constant { to: IP, value }.into());
            return emitter.append(Kind::Join { to, low, high }.into());
        }
        emitter.append(Kind::Constant { to, value }.into());
    }

    fn make_address(emitter: &mut Emitter, to: Register, address: Memory) {
        let Some(label) = address.label else {
            return emitter.add_offset(to, address.base.unwrap_or(SP), address.offset);
        };
        // A relocation holds no more than 16 bits of the offset.
        let near = Some(address.offset).filter(|offset| offset.unsigned_abs() < 0x7F00);
        let kind = Kind::Address {
            to,
            label,
            offset: near.unwrap_or(0),
            is_relative: emitter.position_independent,
        };
        emitter.append(kind.into());
        emitter.add_offset(to, to, address.offset - near.unwrap_or(0));
    }

    fn load(emitter: &mut Emitter, to: Register, from: Memory) {
        Self::run(emitter, Kind::transfer(true, to, from).into());
    }

    fn store(emitter: &mut Emitter, from: Register, to: Memory) {
        Self::run(emitter, Kind::transfer(false, from, to).into());
    }

    fn move_stack(emitter: &mut Emitter, bytes: i32) {
        emitter.add_offset(SP, SP, -bytes);
    }

    fn push(emitter: &mut Emitter, saved: RegisterSet, below: i32) {
        for group in groups(saved) {
            emitter.append(Kind::Push(group).into());
        }
        emitter.depth += Self::saved_bytes(saved);
        emitter.reserve_stack(below);
    }

    fn pop(emitter: &mut Emitter, saved: RegisterSet, below: i32) {
        emitter.grow_stack(-below);
        for group in groups(saved).into_iter().rev() {
            emitter.append(Kind::Pop(group).into());
        }
        emitter.depth -= Self::saved_bytes(saved);
    }
}

/// What one instruction each can push: all the words, and each run of floats.
fn groups(saved: RegisterSet) -> Vec<RegisterSet> {
    let floats = Vec::from_iter(saved & Class::Float.all());
    let runs = floats.chunk_by(|one, next| one.index() + 1 == next.index());
    let words = Some(saved & Class::Word.all()).filter(|words| !words.is_empty());
    words.into_iter().chain(runs.map(RegisterSet::of)).collect()
}

fn reaches(width: u8, offset: i32) -> bool {
    match width {
        8 => offset % 4 == 0 && offset.unsigned_abs() < 1024,
        _ => (-255..4096).contains(&offset),
    }
}

impl Emitter<'_> {
    /// `cbz` tests only a low register.
    pub(super) fn condition(&mut self, condition: Condition) -> Condition {
        let Condition::Zero(flag, tested) = condition else {
            return condition;
        };
        let tested = self.loaded(tested);
        if is_low(tested) {
            return Condition::Zero(flag, tested);
        }
        self.append(Kind::compare(tested, Source::Immediate(0)).into());
        Condition::Flag(flag)
    }

    /// Eight bits at a time from the top, and so with no other register.
    fn add_offset(&mut self, to: Register, mut from: Register, offset: i32) {
        let opcode = if offset < 0 { Opcode::Sub } else { Opcode::Add };
        let mut rest = offset.unsigned_abs();
        while rest != 0 {
            let part = match rest < 4096 || immediate::modified(rest).is_some() {
                true => rest,
                false => rest & 0xFF00_0000 >> rest.leading_zeros(),
            };
            self.append(Kind::compute(opcode, to, from, Source::Immediate(part)).into());
            (from, rest) = (to, rest - part);
        }
        self.fetch(to, from.into(), true);
    }

    /// A store from `IP` must be in reach.
    fn transfer(&mut self, mut transfer: Transfer) {
        let memory = self.resolved(transfer.memory);
        transfer.memory = memory;
        if memory.label.is_some() || !reaches(transfer.width, memory.offset) {
            let is_free = transfer.is_load && transfer.width < 8;
            let base = if is_free { transfer.register } else { IP };
            Arm::make_address(self, base, memory);
            transfer.memory = Memory::at(base, 0);
        }
        self.append(Kind::Transfer(transfer).into());
    }

    /// From memory or from a constant. A slot may hold a float unless the copy is `narrow`.
    fn copy_by_halves(&mut self, to: Memory, from: Operand, narrow: bool) {
        let is_far = !reaches(4, self.resolved(to).offset + 4);
        let carrier = if is_far { R[0] } else { IP };
        let borrowed = RegisterSet::of(&R[..usize::from(is_far)]);
        let half = |mut memory: Memory, within: i32| {
            memory.offset += within;
            memory
        };
        let is_word = narrow || !matches!(from, Operand::Memory(_) | Operand::Immediate(0));
        self.will_overwrite(&to.into());
        Arm::push(self, borrowed, 0);
        for &within in &[0, 4][..2 - usize::from(is_word)] {
            match from {
                Operand::Memory(memory) => self.fetch(carrier, half(memory, within).into(), true),
                _ if within == 0 => self.fetch(carrier, from, true),
                _ => {}
            }
            Arm::store(self, carrier, self.resolved(half(to, within)));
        }
        Arm::pop(self, borrowed, 0);
    }
}

/// As the shared one, but a float does not fit the carrier.
pub enum Mover {}

type Shared = load_store::Mover;

impl target::Mover<Arm> for Mover {
    const SPARE: Option<Register> = Some(IP);

    fn copy(emitter: &mut Emitter, to: Operand, from: Operand, narrow: bool) {
        match to {
            Operand::Memory(place) if to != from && from.as_register().is_none() => {
                emitter.copy_by_halves(place, from, narrow)
            }
            _ => Shared::copy(emitter, to, from, narrow),
        }
    }

    fn set_aside(emitter: &mut Emitter, from: Operand) {
        emitter.grow_stack(8);
        Self::copy(emitter, aside(emitter), from, false);
    }

    fn take_back(emitter: &mut Emitter, to: Operand) {
        Self::copy(emitter, to, aside(emitter), false);
        emitter.grow_stack(-8);
    }

    fn save(emitter: &mut Emitter, saved: RegisterSet, unread: RegisterSet, outgoing: i32) {
        Shared::save(emitter, saved, unread, outgoing);
    }

    fn restore(emitter: &mut Emitter, saved: RegisterSet, outgoing: i32) {
        Shared::restore(emitter, saved, outgoing);
    }

    fn prologue(emitter: &mut Emitter, saved: RegisterSet, local_bytes: i32) {
        Shared::prologue(emitter, saved, local_bytes);
    }

    fn epilogue(emitter: &mut Emitter, saved: RegisterSet, local_bytes: i32) {
        Shared::epilogue(emitter, saved, local_bytes);
    }
}

/// The top of the stack, in a way that stays right while a carrier is pushed.
fn aside(emitter: &Emitter) -> Operand {
    Memory::at(INCOMING, -emitter.depth).into()
}
