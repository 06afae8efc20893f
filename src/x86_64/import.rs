//! The way out to a shared library's function, which may expect a stack aligned to 16.

use super::abi_check;
use super::convention::Signature;
use super::instruction::{Instruction, Item, Line, Memory, Mnemonic, Width};
use super::label::{Label, Labels};
use super::register::{RAX, RBP, RSP};
use crate::ir::Function;

/// Aligns the stack, pushes the arguments that lie on it again, and calls the address in `slot`.
pub fn bridge(function: &Function, slot: Label, labels: &mut Labels) -> Vec<Item> {
    let words = Signature::of(function, Memory::default()).stack_bytes / 8;
    let mut code = vec![Instruction::new(
        Mnemonic::Mov,
        Width::Qword,
        RAX,
        Memory::labelled(slot, 0),
    )];
    code.extend(
        function
            .abi_check
            .into_iter()
            .flat_map(|check| abi_check::check(check, labels)),
    );
    code.extend([
        Instruction::unary(Mnemonic::Push, RBP),
        Instruction::new(Mnemonic::Mov, Width::Qword, RBP, RSP),
        Instruction::new(Mnemonic::And, Width::Qword, RSP, -16),
    ]);
    code.extend((words % 2 == 1).then(|| Instruction::unary(Mnemonic::Push, RAX)));
    let arguments = (0..words)
        .rev()
        .map(|index| Memory::at(RBP, 16 + 8 * index));
    code.extend(arguments.map(|argument| Instruction::unary(Mnemonic::Push, argument)));
    code.extend([
        Instruction::unary(Mnemonic::Call, RAX),
        Instruction::bare(Mnemonic::Leave),
        Instruction::bare(Mnemonic::Ret),
    ]);
    let span = function.span;
    let lines = code
        .into_iter()
        .map(|instruction| Line { instruction, span });
    lines.map(Item::Line).collect()
}
