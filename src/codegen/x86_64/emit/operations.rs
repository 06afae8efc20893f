//! Each kind of operation, with its operands wherever the allocation put them.

use crate::codegen::machine::Action;
use crate::codegen::operand::{Memory, Operand};
use crate::codegen::register::Register;
use crate::codegen::x86_64::instruction::{Instruction, Mnemonic, Width};
use crate::codegen::x86_64::operation::{Operation, Special};
use crate::codegen::x86_64::register::{RAX, RCX, RDX};
use crate::codegen::x86_64::{Emitter, X86_64};

impl Emitter<'_> {
    #[inline]
    pub fn operation(&mut self, operation: &Operation) {
        match *operation {
            Operation::Define(instruction) => self.define(instruction),
            Operation::Update {
                result,
                instruction,
            } => self.update(result, instruction),
            Operation::Effect(instruction) => self.effect(instruction),
        }
    }

    fn define(&mut self, instruction: Instruction) {
        let Instruction {
            mnemonic,
            width,
            operands: [Operand::Register(result), source],
        } = instruction
        else {
            unreachable!("a definition's first operand is a register");
        };
        let (source, workplace) = (self.real_operand(source), self.workplace(result));
        let target = workplace.into();
        let mut run =
            |mnemonic, width, source| self.run(Instruction::new(mnemonic, width, target, source));
        match mnemonic {
            Mnemonic::Mov if width == Width::Qword => self.copy(target, source, false),
            Mnemonic::Movq if source.is_memory() => self.copy(target, source, false),
            Mnemonic::Movzx(_) => run(mnemonic, Width::Dword, source),
            Mnemonic::Set(_) => {
                run(mnemonic, width, source);
                run(Mnemonic::Movzx(Width::Byte), Width::Dword, target);
            }
            // These two keep the upper half of their target, and would wait for its last writer.
            Mnemonic::Cvtsi2sd => {
                run(Mnemonic::Xorps, width, target);
                run(mnemonic, width, source);
            }
            Mnemonic::Sqrtsd => {
                self.copy(target, source, false);
                self.run(Instruction::new(mnemonic, width, target, target));
            }
            _ => run(mnemonic, width, source),
        }
        self.send_home(result, workplace);
    }

    fn update(&mut self, result: Register, instruction: Instruction) {
        use Mnemonic::*;
        let Instruction {
            mut mnemonic,
            width,
            operands,
        } = instruction;
        let [mut left, mut right] = operands.map(|operand| self.real_operand(operand));
        let place = self.place(result);
        let writes_memory = matches!(
            mnemonic,
            Add | Sub | And | Or | Xor | Neg | Not | Shl | Shr | Sar | Ror
        );
        if place.is_memory()
            && place == left
            && writes_memory
            && width == Width::Qword
            && !right.is_memory()
        {
            return self.run(Instruction::new(mnemonic, width, place, right));
        }
        let workplace = self.workplace(result);
        let target = workplace.into();
        if let Some(commuted) = mnemonic.commuted()
            && left != target
            && right.named().contains(workplace)
        {
            (mnemonic, left, right) = (commuted, right, left);
        }
        match (mnemonic, sum(left, right)) {
            (Add, Some(sum)) if left != target => {
                self.run(Instruction::new(Lea, width, target, sum))
            }
            // SSE registers have no conditional move.
            (Cmov(flag), _) if workplace.is_float() => {
                self.copy(target, left, false);
                self.only_if(flag, |this| this.copy(target, right, false));
            }
            _ => {
                self.copy(target, left, width == Width::Dword);
                self.run(Instruction::new(mnemonic, width, target, right));
            }
        }
        self.send_home(result, workplace);
    }

    fn effect(&mut self, mut instruction: Instruction) {
        let [left, right] = instruction.operands;
        let left = match (left, right) {
            (Operand::Register(_), Operand::Immediate(_) | Operand::None)
            | (Operand::Memory(_), _) => self.real_operand(left),
            (Operand::Register(register), _) => self.loaded(register).into(),
            _ => left,
        };
        let right = match right {
            Operand::Register(register) if left.is_memory() => self.loaded(register).into(),
            _ => self.real_operand(right),
        };
        instruction.operands = match instruction.mnemonic {
            Mnemonic::Test if right.is_memory() => [right, left],
            _ => [left, right],
        };
        self.run(instruction);
    }

    pub fn act(&mut self, action: Action<X86_64>, last_input: Operand) {
        match action {
            Action::Enter => {}
            Action::Call(callee) => {
                self.run(Instruction::unary(Mnemonic::Call, Operand::label(callee)))
            }
            Action::SystemCall(number) => self.run(Instruction::bare(Mnemonic::Syscall(number))),
            Action::Special(Special::Shift(mnemonic)) => {
                self.run(Instruction::new(mnemonic, Width::Qword, RAX, RCX))
            }
            Action::Special(Special::Wide(mnemonic, width)) => {
                match mnemonic {
                    Mnemonic::Idiv => self.run(Instruction::bare(Mnemonic::Cqo)),
                    Mnemonic::Div => self.copy(RDX.into(), 0.into(), true),
                    _ => {}
                }
                self.run(Instruction::new(mnemonic, width, last_input, Operand::None));
            }
        }
    }
}

/// The address that is the sum of two operands, if there is one.
fn sum(left: Operand, right: Operand) -> Option<Memory> {
    let base = Some(left.as_register()?);
    let rest = match right {
        Operand::Register(index) => Memory {
            index: Some(index),
            ..Memory::default()
        },
        Operand::Immediate(offset) => Memory {
            offset: offset as i32,
            ..Memory::default()
        },
        Operand::Address(address) => address,
        Operand::None | Operand::Memory(_) => return None,
    };
    Some(Memory { base, ..rest })
}
