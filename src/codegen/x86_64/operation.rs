//! Instructions on virtual registers, by the part that their first operand plays.

use super::instruction::{Instruction, Mnemonic, Width};
use crate::codegen::machine::{Access, Tie, Timing};
use crate::codegen::operand::Operand;
use crate::codegen::register::Register;
use crate::codegen::target;
use crate::ir::Type;

#[derive(Clone, Copy, Debug)]
pub enum Operation {
    /// Writes its first operand, a register, without reading it.
    Define(Instruction),
    /// Copies the instruction's first operand to `result`, and runs on that.
    Update {
        result: Register,
        instruction: Instruction,
    },
    /// Writes only memory or the flags, or jumps.
    Effect(Instruction),
}

/// The instructions that work on certain registers only.
#[derive(Clone, Copy, Debug)]
pub enum Special {
    /// Shifts `rax` by `cl`.
    Shift(Mnemonic),
    /// Multiplies or divides `rax` by the last input.
    Wide(Mnemonic, Width),
}

pub fn move_of(ty: Type) -> Mnemonic {
    match ty {
        Type::Float => Mnemonic::Movsd,
        Type::Vector(_) => Mnemonic::Movups,
        Type::Word | Type::Void => Mnemonic::Mov,
    }
}

impl target::Operation for Operation {
    fn copy(to: Operand, from: Operand, ty: Type) -> Self {
        match to.is_memory() {
            true => Self::Effect(Instruction::new(move_of(ty), Width::Qword, to, from)),
            false => Self::Define(Instruction::new(Mnemonic::Mov, Width::Qword, to, from)),
        }
    }

    #[inline]
    fn each_access(&self, mut visit: impl FnMut(Access)) {
        let mut access = |operand: &Operand, timing, needs_register| {
            Access::each_in(operand, timing, needs_register, &mut visit)
        };
        match self {
            Self::Define(Instruction { operands, .. }) => {
                access(&operands[1], Timing::Read, false);
                access(&operands[0], Timing::Write, true);
            }
            Self::Update {
                result,
                instruction,
            } => {
                let [left, right] = &instruction.operands;
                let commutes = instruction.mnemonic.commuted().is_some()
                    && matches!(left, Operand::Register(_) | Operand::Memory(_));
                let timing = match commutes || left == right {
                    true => Timing::Read,
                    false => Timing::ReadLate,
                };
                access(left, Timing::Read, false);
                access(right, timing, false);
                access(&(*result).into(), Timing::Write, true);
            }
            Self::Effect(Instruction { operands, .. }) => {
                let [left, right] = operands;
                let may_be_memory = matches!(right, Operand::Immediate(_) | Operand::None);
                access(left, Timing::Read, !may_be_memory);
                access(right, Timing::Read, left.is_memory());
            }
        }
    }

    #[inline]
    fn each_tie(&self, mut visit: impl FnMut(Register, Operand, Tie)) {
        let &Self::Update {
            result,
            instruction: Instruction {
                mnemonic, operands, ..
            },
        } = self
        else {
            return;
        };
        // `lea` adds into any register, for a byte more.
        let [left, right] = match mnemonic == Mnemonic::Add && !operands[1].is_memory() {
            true => [Tie::Encoding; 2],
            false => [Tie::Copy, Tie::Alternative],
        };
        visit(result, operands[0], left);
        if mnemonic.commuted().is_some() {
            visit(result, operands[1], right);
        }
    }
}
