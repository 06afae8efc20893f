//! Growing and shrinking the stack, and saving registers on it.

use super::is_xmm;
use crate::codegen::operand::{Memory, Operand};
use crate::codegen::register::{Class, OUTGOING, RegisterSet};
use crate::codegen::target::Target;
use crate::codegen::x86_64::instruction::{Instruction, Mnemonic, Width};
use crate::codegen::x86_64::register::{RAX, RSP};
use crate::codegen::x86_64::{Emitter, X86_64};

const PAGE: i32 = X86_64::ELF.page as i32;

impl Emitter<'_> {
    /// Touches every page on the way down, so as not to step over the stack's guard.
    pub fn reserve(&mut self, mut bytes: i32) {
        while bytes >= PAGE {
            self.move_stack(Mnemonic::Sub, PAGE - 8);
            self.push(RAX.into());
            bytes -= PAGE;
        }
        match bytes {
            8 | 16 | 24 => (0..bytes / 8).for_each(|_| self.push(RAX.into())),
            _ => self.move_stack(Mnemonic::Sub, bytes),
        }
    }

    pub fn release(&mut self, bytes: i32) {
        self.move_stack(Mnemonic::Add, bytes);
    }

    fn move_stack(&mut self, mnemonic: Mnemonic, bytes: i32) {
        if bytes != 0 {
            self.run(Instruction::new(
                mnemonic,
                Width::Qword,
                RSP,
                i64::from(bytes),
            ));
            self.depth += if mnemonic == Mnemonic::Sub {
                bytes
            } else {
                -bytes
            };
        }
    }

    /// Pushes any register or place in memory.
    pub fn push(&mut self, source: Operand) {
        if is_xmm(source) {
            self.reserve(8);
            return self.copy(Memory::at(RSP, 0).into(), source, false);
        }
        self.run(Instruction::unary(Mnemonic::Push, source));
    }

    pub fn pop(&mut self, target: Operand) {
        if is_xmm(target) {
            self.copy(target, Memory::at(RSP, 0).into(), false);
            return self.release(8);
        }
        self.run(Instruction::unary(Mnemonic::Pop, target));
    }

    /// A register that was restored just now, and is `unread` by this step, stays on the stack.
    pub fn save(&mut self, saved: RegisterSet, unread: RegisterSet, outgoing: i32) {
        for register in (saved & Class::Word.all()).into_iter().rev() {
            let pop = Instruction::unary(Mnemonic::Pop, register);
            match unread.contains(register) && self.retract(&pop) {
                true => self.depth += 8,
                false => self.push(register.into()),
            }
        }
        let (bytes, floats) = float_places(saved, outgoing);
        self.reserve(bytes);
        self.outgoing_depth = self.depth;
        floats.for_each(|(register, place)| self.copy(place, register, false));
    }

    pub fn restore(&mut self, saved: RegisterSet, outgoing: i32) {
        let (bytes, floats) = float_places(saved, outgoing);
        floats.for_each(|(register, place)| self.copy(register, place, false));
        self.release(bytes);
        for register in saved & Class::Word.all() {
            self.pop(register.into());
        }
    }
}

/// The bytes of the outgoing places and of the saved SSE registers above them, and each such
/// register with its place.
fn float_places(
    saved: RegisterSet,
    outgoing: i32,
) -> (i32, impl Iterator<Item = (Operand, Operand)>) {
    let floats = saved & Class::Float.all();
    let bytes = outgoing + 8 * floats.into_iter().count() as i32;
    let places = (1..).map(move |index| Memory::at(OUTGOING, bytes - 8 * index).into());
    (bytes, floats.into_iter().map(Operand::Register).zip(places))
}
