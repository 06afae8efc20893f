//! Real instructions for operations, copies and the stack.

mod operations;
mod stack;

use super::Emitter;
use super::instruction::{Instruction, Mnemonic, Width, is_absolute};
use super::register::RAX;
use crate::codegen::operand::{Memory, Operand};
use crate::codegen::register::Register;

fn is_xmm(operand: Operand) -> bool {
    operand.as_register().is_some_and(Register::is_float)
}

impl Emitter<'_> {
    /// Writes an instruction, with its places in the frame made relative to the stack pointer.
    fn run(&mut self, mut instruction: Instruction) {
        // `push` finds its operand before it moves the stack pointer, and `pop` after.
        self.depth -= 8 * i32::from(instruction.mnemonic == Mnemonic::Pop);
        if instruction.operands[0].is_memory() {
            self.will_overwrite(&instruction.operands[0]);
        }
        for operand in &mut instruction.operands {
            if let Operand::Memory(memory) = operand {
                self.resolve(memory);
            }
        }
        self.depth += 8 * i32::from(instruction.mnemonic == Mnemonic::Push);
        self.append(instruction);
    }

    /// It leaves the flags alone, and needs no free register: the stack carries what no single
    /// instruction can.
    pub(super) fn copy(&mut self, to: Operand, from: Operand, narrow: bool) {
        use Width::{Dword, Qword};
        let (mnemonic, width, source) = match (to, from) {
            _ if to == from => return,
            (_, Operand::Immediate(_)) if is_xmm(to) => (Mnemonic::Xorps, Qword, to),
            _ if is_xmm(to) && is_xmm(from) => (Mnemonic::Movaps, Qword, from),
            _ if is_xmm(to) || is_xmm(from) => (Mnemonic::Movsd, Qword, from),
            (Operand::Register(_), Operand::Immediate(0..=0xFFFF_FFFF)) => {
                (Mnemonic::Mov, Dword, from)
            }
            (Operand::Register(_), Operand::Address(address)) => match self.is_absolute(address) {
                true => (Mnemonic::Mov, Dword, from),
                false => (Mnemonic::Lea, Qword, address.into()),
            },
            (Operand::Register(_), Operand::Immediate(_)) => (Mnemonic::Mov, Qword, from),
            (Operand::Register(_), _) if narrow => (Mnemonic::Mov, Dword, from),
            (Operand::Register(_), _) => (Mnemonic::Mov, Qword, from),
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
            _ => (Mnemonic::Mov, Qword, from),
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
        is_absolute(address) && !self.position_independent
    }
}
