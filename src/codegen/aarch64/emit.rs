//! Real instructions for copies, constants and the stack, and for places beyond an offset's reach.

use super::instruction::{Detail, Direction, Instruction, Transfer, Width};
use super::opcode::Opcode;
use super::register::{self, FAR, SP, ZERO};
use super::{Aarch64, Emitter, immediate};
use crate::codegen::load_store::LoadStore;
use crate::codegen::operand::Memory;
use crate::codegen::register::Register;

/// The sum of a register and a constant that fits.
pub fn add_immediate(width: Width, to: Register, from: Register, word: i64) -> Option<Instruction> {
    let opcode = if word < 0 { Opcode::Sub } else { Opcode::Add };
    let size = word
        .checked_abs()
        .filter(|&size| immediate::arithmetic(size).is_some())?;
    Some(Instruction::compute(opcode, width, to, &[from]).with(Detail::Immediate(size)))
}

impl LoadStore for Aarch64 {
    const CARRIER: Register = register::CARRIER;
    const ASIDE: Register = register::ASIDE;
    const ZERO: Option<Register> = Some(ZERO);
    /// The first `stp` makes room for its own registers, so one move would save nothing.
    const SMALL_FRAME: i32 = 0;

    fn run(emitter: &mut Emitter, instruction: Instruction) {
        let Instruction::Transfer(mut transfer) = instruction else {
            return emitter.append(instruction);
        };
        emitter.resolve(&mut transfer.place);
        let place = transfer.place;
        if place.label.is_some() {
            if transfer.direction == Direction::Store {
                emitter.append(Instruction::Address(FAR, place));
                transfer.place = Memory::at(FAR, 0);
            }
        } else if !transfer.reaches() {
            Self::make_constant(emitter, FAR, place.offset.into());
            (transfer.place.index, transfer.place.offset) = (Some(FAR), 0);
        }
        emitter.append(Instruction::Transfer(transfer));
    }

    fn move_register(emitter: &mut Emitter, to: Register, from: Register, _: bool) {
        let opcode = match (to.is_float(), from.is_float()) {
            (false, false) => Opcode::Mov,
            (false, true) => Opcode::FmovToWord,
            (true, false) => Opcode::FmovToFloat,
            (true, true) => Opcode::Fmov,
        };
        emitter.append(Instruction::compute(opcode, Width::X, to, &[from]));
    }

    fn make_constant(emitter: &mut Emitter, to: Register, word: i64) {
        match to.is_float() {
            true => emitter.append(Instruction::compute(Opcode::FloatZero, Width::X, to, &[])),
            false => (immediate::make(to, word).into_iter()).for_each(|it| emitter.append(it)),
        }
    }

    fn make_address(emitter: &mut Emitter, to: Register, address: Memory) {
        let Some(base) = address.base else {
            return emitter.append(Instruction::Address(to, address));
        };
        let sum = add_immediate(Width::X, to, base, address.offset.into()).unwrap_or_else(|| {
            Self::make_constant(emitter, FAR, address.offset.into());
            Instruction::compute(Opcode::Add, Width::X, to, &[base, FAR])
        });
        emitter.append(sum);
    }

    fn load(emitter: &mut Emitter, to: Register, from: Memory) {
        let load = Transfer::new(Direction::Load, 8, to, from);
        Self::run(emitter, Instruction::Transfer(load));
    }

    fn store(emitter: &mut Emitter, from: Register, to: Memory) {
        let store = Transfer::new(Direction::Store, 8, from, to);
        Self::run(emitter, Instruction::Transfer(store));
    }

    /// By immediates alone, which call-frame information can follow.
    fn move_stack(emitter: &mut Emitter, bytes: i32) {
        let mut left = i64::from(bytes).abs();
        while left > 0 {
            let step = if left > 0xFFF {
                left.min(0xFF_F000) & !0xFFF
            } else {
                left
            };
            let move_by = add_immediate(Width::X, SP, SP, -i64::from(bytes.signum()) * step);
            move_by.into_iter().for_each(|it| emitter.append(it));
            left -= step;
        }
    }
}
