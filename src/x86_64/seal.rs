//! The second way into an export, and its stamp. A sealed export starts:
//!
//! ```text
//! symbol: jmp body         ; C goes this way
//!         mov rax, STAMP   ; never run: it holds the stamp, where any reader can find it
//!         jmp other        ; Vox calls here
//! body:
//! ```

use super::instruction::{Flag, Instruction, Item, Line, Memory, Mnemonic, Operand, Width};
use super::label::{Labels, Target};
use super::register::{R11, RAX};
use crate::elf::STAMP_OFFSET;
use crate::ir::{Function, Seal};

const SECOND_WAY: i64 = STAMP_OFFSET as i64 + 8;

pub fn opening(function: &Function, labels: &mut Labels) -> Vec<Item> {
    let Some(Seal { stamp, other }) = function.seal else {
        return Vec::new();
    };
    let (body, other) = (
        labels.fresh(Target::Local),
        labels.of(Target::Function(other)),
    );
    let code = [
        Instruction::unary(Mnemonic::Jmp, Operand::label(body)),
        Instruction::new(Mnemonic::Mov, Width::Qword, RAX, stamp),
        Instruction::unary(Mnemonic::Jmp, Operand::label(other)),
    ];
    let span = function.span;
    let lines = code.map(|instruction| Item::Line(Line { instruction, span }));
    lines.into_iter().chain([Item::Label(body)]).collect()
}

/// Turns an export's address, in `rax`, into that of its second way, if its stamp is the right one.
pub fn check(Seal { stamp, other }: Seal, labels: &mut Labels) -> [Instruction; 4] {
    let refusal = Operand::label(labels.of(Target::Function(other)));
    [
        Instruction::new(Mnemonic::Mov, Width::Qword, R11, stamp),
        Instruction::new(
            Mnemonic::Cmp,
            Width::Qword,
            Memory::at(RAX, STAMP_OFFSET.into()),
            R11,
        ),
        Instruction::unary(Mnemonic::Jump(Flag::NotEqual), refusal),
        Instruction::new(Mnemonic::Add, Width::Qword, RAX, SECOND_WAY),
    ]
}
