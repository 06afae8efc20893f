//! Instructions as the GNU assembler reads them, each in a form that gives our own bytes.

use std::fmt::{self, Write};

use super::Listing;
use super::encode::incompressible;
use super::instruction::{Basic, Instruction, Relation, Test};
use super::opcode::{Format, Opcode};
use super::register::{RA, ZERO, name};
use crate::codegen::listing::{Syntax, gnu};
use crate::codegen::operand::Memory;
use crate::codegen::target::Condition;

pub const SYNTAX: Syntax = gnu::syntax("#", ".option norelax");

const NEXT_LINE: &str = "\n    ";

pub fn write(
    listing: &Listing,
    out: &mut String,
    instruction: &Instruction,
    length: u8,
) -> fmt::Result {
    let named = |label| listing.names.of(label);
    match *instruction {
        Instruction::Plain(_) | Instruction::Constant(..) => {
            let lines: Vec<_> = instruction.basics().into_iter().map(basic).collect();
            out.write_str(&lines.join(NEXT_LINE))
        }
        Instruction::Static(access, label) => {
            let place = listing.symbol(&Memory::labelled(label, access.immediate));
            let (opcode, to) = (access.opcode.name(), name(access.to));
            match access.opcode.format() {
                Format::Store => write!(out, "{opcode} {}, {place}, t1", name(access.right)),
                Format::Load if access.to.is_float() => write!(out, "{opcode} {to}, {place}, t1"),
                Format::Load => write!(out, "{opcode} {to}, {place}"),
                _ => write!(out, "lla {to}, {place}"),
            }
        }
        Instruction::Branch(test, label) => match length {
            2 => branch(out, test, named(label)),
            4 => branch(out, incompressible(test), named(label)),
            _ => {
                branch(
                    out,
                    incompressible(test.negated()),
                    &format!(". + {length}"),
                )?;
                out.push_str(NEXT_LINE);
                jump(out, named(label), length - 4)
            }
        },
        Instruction::Jump(label) => jump(out, named(label), length),
        Instruction::Call(label) if length == 4 => write!(out, "jal {}", named(label)),
        Instruction::Call(label) => write!(out, "call {}", named(label)),
        Instruction::SystemCall(_) => out.write_str("ecall"),
        Instruction::Verbatim(row) => out.write_str(super::primitives::TABLE[usize::from(row)].2),
        Instruction::Data(word) => write!(out, ".8byte {word:#x}"),
    }
}

fn jump(out: &mut String, target: &str, length: u8) -> fmt::Result {
    match length {
        2 => write!(out, "j {target}"),
        4 => write!(out, "jal zero, {target}"),
        _ => write!(out, "jump {target}, t1"),
    }
}

fn branch(out: &mut String, test: Test, target: &str) -> fmt::Result {
    let mnemonic = match test.relation {
        Relation::Equal => "beq",
        Relation::NotEqual => "bne",
        Relation::Less => "blt",
        Relation::GreaterOrEqual => "bge",
        Relation::Below => "bltu",
        Relation::AboveOrEqual => "bgeu",
    };
    let (left, right) = (name(test.left), name(test.right));
    match test.right == ZERO && !mnemonic.ends_with('u') {
        true => write!(out, "{mnemonic}z {left}, {target}"),
        false => write!(out, "{mnemonic} {left}, {right}, {target}"),
    }
}

fn basic(basic: Basic) -> String {
    use Opcode::*;
    let Basic {
        opcode, immediate, ..
    } = basic;
    let [to, left, right] = [basic.to, basic.left, basic.right].map(name);
    let mnemonic = opcode.name();
    match (opcode, opcode.format()) {
        (Jalr, _) if basic.left == RA => "ret".into(),
        (Jalr, _) => format!("jr {left}"),
        (Addi, _) if basic.left == ZERO => format!("li {to}, {immediate}"),
        (Addi, _) if basic.is_move() => format!("mv {to}, {left}"),
        (Fsgnj, _) => format!("fmv.d {to}, {left}"),
        (Sub, _) if basic.left == ZERO => format!("neg {to}, {right}"),
        (Sltiu, _) if immediate == 1 => format!("seqz {to}, {left}"),
        (Sltu, _) if basic.left == ZERO => format!("snez {to}, {right}"),
        (UnsignedToFloat | Truncate, _) => format!("{mnemonic} {to}, {left}, rtz"),
        (_, Format::Binary) => format!("{mnemonic} {to}, {left}, {right}"),
        (_, Format::Unary) => format!("{mnemonic} {to}, {left}"),
        (_, Format::Immediate) => format!("{mnemonic} {to}, {left}, {immediate}"),
        (_, Format::Upper) => format!("{mnemonic} {to}, {:#x}", immediate & 0xF_FFFF),
        (_, Format::Load) => format!("{mnemonic} {to}, {immediate}({left})"),
        (_, Format::Store) => format!("{mnemonic} {right}, {immediate}({left})"),
    }
}
