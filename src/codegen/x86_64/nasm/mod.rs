//! The listing in NASM's syntax, from which `nasm -f bin` makes the very bytes that we do.

mod container;
mod data;

use std::fmt::{self, Write};

use super::Listing;
use super::encode::SHORT_JUMP;
use super::instruction::{Instruction, Mnemonic, Width};
use super::spelling::{mnemonic_name, register_name, width_name};
use crate::codegen::listing::Syntax;
use crate::codegen::operand::{Memory, Operand};
use crate::codegen::target::{Control, Instruction as _};

pub const SYNTAX: Syntax = Syntax {
    comment: ";",
    code_section: "section .text",
    symbol_prefix: "$",
    scopes_local_labels: true,
    export_note: "C enters here. Vox compares the ABI hash in the `mov`, which never runs, \
                  and enters after it.",
};

impl Listing<'_> {
    pub fn instruction(
        &self,
        out: &mut String,
        instruction: &Instruction,
        length: u8,
    ) -> fmt::Result {
        out.extend(mnemonic_name(instruction.mnemonic, instruction.width));
        if matches!(
            instruction.control(),
            Control::Jump(Some(_)) | Control::Branch(_)
        ) {
            out.push_str(if length == SHORT_JUMP {
                " short"
            } else {
                " near"
            });
        }
        let has_register = |operand: &Operand| operand.as_register().is_some();
        let is_sized = match instruction.mnemonic {
            Mnemonic::Movzx(_) | Mnemonic::Movsxd | Mnemonic::Cvtsi2sd => true,
            _ => !instruction.operands.iter().any(has_register),
        };
        let operands = instruction.operands.iter().zip(instruction.widths());
        for ((&operand, width), separator) in operands.zip([" ", ", "]) {
            if operand != Operand::None {
                out.push_str(separator);
                self.operand(out, operand, width, is_sized)?;
            }
        }
        match instruction.mnemonic {
            Mnemonic::ImulBy(factor) => write!(out, ", {factor}"),
            _ => Ok(()),
        }
    }

    fn operand(
        &self,
        out: &mut String,
        operand: Operand,
        width: Width,
        is_sized: bool,
    ) -> fmt::Result {
        match operand {
            Operand::None => Ok(()),
            Operand::Register(register) => out.write_str(register_name(register, width)),
            Operand::Immediate(large @ 0x1000_0000..) => write!(out, "{large:#x}"),
            Operand::Immediate(small) => write!(out, "{small}"),
            Operand::Address(address) => self.address(out, address),
            Operand::Memory(memory) => {
                if is_sized {
                    write!(out, "{} ", width_name(width))?;
                }
                out.push('[');
                self.address(out, memory)?;
                out.write_char(']')
            }
        }
    }

    fn address(&self, out: &mut String, memory: Memory) -> fmt::Result {
        let mut plus = "";
        let mut plus = || std::mem::replace(&mut plus, "+");
        if let Some(label) = memory.label {
            write!(out, "{}{}", plus(), self.names.of(label))?;
        }
        if let Some(base) = memory.base {
            write!(out, "{}{}", plus(), register_name(base, Width::Qword))?;
        }
        if let Some(index) = memory.index {
            write!(out, "{}{}", plus(), register_name(index, Width::Qword))?;
        }
        if memory.shift > 0 {
            write!(out, "*{}", 1 << memory.shift)?;
        }
        match memory.offset {
            0 => Ok(()),
            offset => write!(out, "{offset:+}"),
        }
    }
}
