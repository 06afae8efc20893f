//! The primitives that shared code makes copies and frames of.

use super::instruction::{Basic, Instruction};
use super::opcode::Opcode;
use super::register::{SP, T0, T2, ZERO};
use super::{Emitter, Riscv64};
use crate::codegen::load_store::LoadStore;
use crate::codegen::operand::Memory;
use crate::codegen::register::Register;

/// A load, a store or an `Addi`, at a label or from a register.
pub fn access(opcode: Opcode, register: Register, place: Memory) -> Instruction {
    let basic = Basic::access(opcode, register, place.base.unwrap_or(ZERO), place.offset);
    match place.label {
        Some(label) => Instruction::Static(basic, label),
        None => basic.into(),
    }
}

#[allow(private_interfaces, reason = "as for `Target`")]
impl LoadStore for Riscv64 {
    const CARRIER: Register = T0;
    const ASIDE: Register = T2;
    const ZERO: Option<Register> = Some(ZERO);
    /// The most that two-byte instructions make, drop and reach.
    const SMALL_FRAME: i32 = 496;

    fn run(emitter: &mut Emitter, mut instruction: Instruction) {
        if let Instruction::Plain(basic) = &mut instruction {
            let place = emitter.resolved(Memory::at(basic.left, basic.immediate));
            (basic.left, basic.immediate) = (place.base.unwrap_or(ZERO), place.offset);
        }
        emitter.append(instruction);
    }

    fn move_register(emitter: &mut Emitter, to: Register, from: Register, _: bool) {
        let copy = match (to.is_float(), from.is_float()) {
            (false, false) => Basic::unary(Opcode::Addi, from),
            (false, true) => Basic::unary(Opcode::FloatBits, from),
            (true, false) => Basic::unary(Opcode::FloatFromBits, from),
            (true, true) => Basic::binary(Opcode::Fsgnj, from, from),
        };
        emitter.append(copy.to(to).into());
    }

    fn make_constant(emitter: &mut Emitter, to: Register, word: i64) {
        match to.is_float() {
            true => Self::move_register(emitter, to, ZERO, false),
            false => emitter.append(Instruction::Constant(to, word)),
        }
    }

    fn make_address(emitter: &mut Emitter, to: Register, address: Memory) {
        emitter.append(access(Opcode::Addi, to, address));
    }

    fn load(emitter: &mut Emitter, to: Register, from: Memory) {
        let opcode = if to.is_float() {
            Opcode::Fld
        } else {
            Opcode::Ld
        };
        emitter.append(access(opcode, to, from));
    }

    fn store(emitter: &mut Emitter, from: Register, to: Memory) {
        let opcode = if from.is_float() {
            Opcode::Fsd
        } else {
            Opcode::Sd
        };
        emitter.append(access(opcode, from, to));
    }

    fn move_stack(emitter: &mut Emitter, bytes: i32) {
        let by = |bytes| Basic::immediate(Opcode::Addi, SP, bytes).to(SP).into();
        // One call has just given up the room that the next one wants.
        if !emitter.retract(&by(bytes)) {
            emitter.append(by(-bytes));
        }
    }
}
