//! An export's Vox-to-Vox entry point, and the ABI hash that guards it. The export starts:
//!
//! ```text
//! symbol: jmp body         ; C goes this way
//!         mov rax, HASH    ; never run: it holds the ABI hash, where any reader can find it
//!         jmp other        ; Vox calls here
//! body:
//! ```

use super::instruction::{Flag, Instruction, Item, Line, Memory, Mnemonic, Operand, Width};
use super::label::{Labels, Target};
use super::register::{R11, RAX};
use crate::elf::ABI_HASH_OFFSET;
use crate::ir::{AbiCheck, Function};

const VOX_ENTRY: i64 = ABI_HASH_OFFSET as i64 + 8;

pub fn opening(function: &Function, labels: &mut Labels) -> Vec<Item> {
    let Some(AbiCheck { hash, other }) = function.abi_check else {
        return Vec::new();
    };
    let (body, other) = (
        labels.fresh(Target::Local),
        labels.of(Target::Function(other)),
    );
    let code = [
        Instruction::unary(Mnemonic::Jmp, Operand::label(body)),
        Instruction::new(Mnemonic::Mov, Width::Qword, RAX, hash),
        Instruction::unary(Mnemonic::Jmp, Operand::label(other)),
    ];
    let span = function.span;
    let lines = code.map(|instruction| Item::Line(Line { instruction, span }));
    lines.into_iter().chain([Item::Label(body)]).collect()
}

/// Turns an export's address, in `rax`, into that of its Vox entry point, if its hash is the right one.
pub fn check(AbiCheck { hash, other }: AbiCheck, labels: &mut Labels) -> [Instruction; 4] {
    let refusal = Operand::label(labels.of(Target::Function(other)));
    [
        Instruction::new(Mnemonic::Mov, Width::Qword, R11, hash),
        Instruction::new(
            Mnemonic::Cmp,
            Width::Qword,
            Memory::at(RAX, ABI_HASH_OFFSET.into()),
            R11,
        ),
        Instruction::unary(Mnemonic::Jump(Flag::NotEqual), refusal),
        Instruction::new(Mnemonic::Add, Width::Qword, RAX, VOX_ENTRY),
    ]
}
