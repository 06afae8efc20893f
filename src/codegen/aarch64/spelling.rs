//! Instructions as the GNU assembler reads them.

use std::fmt::{self, Debug, Write};

use super::Listing;
use super::instruction::{
    Compute, Condition, Detail, Direction, Instruction, Transfer, Width, Writeback,
};
use super::opcode::Opcode;
use super::register::{FAR, SP, ZERO};
use crate::codegen::operand::Memory;
use crate::codegen::register::Register;
use crate::codegen::target::Condition as _;

/// What stands between the machine instructions that one [`Instruction`] stands for.
const NEXT: &str = "\n    ";

pub fn write(
    listing: &Listing,
    out: &mut String,
    instruction: &Instruction,
    length: u8,
) -> fmt::Result {
    let far_address = |out: &mut String, register, place| {
        let (register, symbol) = (whole(register), listing.symbol(&place));
        write!(
            out,
            "adrp {register}, {symbol}{NEXT}add {register}, {register}, :lo12:{symbol}"
        )
    };
    match *instruction {
        Instruction::Compute(it) => compute(out, it),
        Instruction::Transfer(it) if it.place.label.is_none() => transfer(out, it),
        Instruction::Transfer(it) if length == 4 => {
            write!(
                out,
                "ldr {}, {}",
                whole(it.register),
                listing.symbol(&it.place)
            )
        }
        Instruction::Transfer(it) => {
            far_address(out, FAR, it.place)?;
            out.push_str(NEXT);
            let place = Memory::at(FAR, 0);
            transfer(out, Transfer { place, ..it })
        }
        Instruction::Address(register, place) if length == 4 => {
            write!(out, "adr {}, {}", whole(register), listing.symbol(&place))
        }
        Instruction::Address(register, place) => far_address(out, register, place),
        Instruction::Jump(label) => write!(out, "b {}", listing.names.of(label)),
        Instruction::Branch(condition, label) if length == 4 => {
            branch(out, condition, listing.names.of(label))
        }
        Instruction::Branch(condition, label) => {
            branch(out, condition.negated(), ".+8")?;
            write!(out, "{NEXT}b {}", listing.names.of(label))
        }
        Instruction::JumpTo(register) => write!(out, "br {}", whole(register)),
        Instruction::Call(label) => write!(out, "bl {}", listing.names.of(label)),
        Instruction::SystemCall(_) => write!(out, "svc #0"),
        Instruction::Return => write!(out, "ret"),
        Instruction::Verbatim(row) => out.write_str(super::primitives::TABLE[usize::from(row)].2),
        Instruction::Data(word) => write!(out, ".8byte {word:#x}"),
    }
}

fn name(register: Register, width: Width) -> String {
    let prefix = if width == Width::W { 'w' } else { 'x' };
    match register {
        SP => "sp".into(),
        ZERO => format!("{prefix}zr"),
        _ if register.is_float() => format!("d{}", register.index()),
        _ => format!("{prefix}{}", register.index()),
    }
}

fn whole(register: Register) -> String {
    name(register, Width::X)
}

/// Flags and shifts bear the assembler's names.
fn lower_case(variant: impl Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

fn branch(out: &mut String, condition: Condition, target: &str) -> fmt::Result {
    let ending = |is_zero| if is_zero { "z" } else { "nz" };
    match condition {
        Condition::Flag(flag) => write!(out, "b.{} {target}", lower_case(flag)),
        Condition::Zero { register, is_zero } => {
            write!(out, "cb{} {}, {target}", ending(is_zero), whole(register))
        }
        Condition::Bit {
            register,
            bit,
            is_zero,
        } => {
            write!(
                out,
                "tb{} {}, #{bit}, {target}",
                ending(is_zero),
                whole(register)
            )
        }
    }
}

fn compute(
    out: &mut String,
    Compute {
        opcode,
        width,
        registers,
        detail,
    }: Compute,
) -> fmt::Result {
    let operand = |pattern: &str| {
        let mut fields = ['D', 'N', 'M', 'A'].into_iter().zip(registers);
        let Some((field, register)) = fields.find(|(field, _)| pattern.contains(*field)) else {
            return Some(pattern.to_owned());
        };
        let is_number = pattern.split(field).next()?.ends_with(['v', 'b', 'h']);
        let spelled = match is_number {
            true => register?.index().to_string(),
            false => name(register?, width),
        };
        Some(pattern.replace(field, &spelled))
    };
    let operands: Vec<_> = opcode.spelling().split(", ").filter_map(operand).collect();
    out.push_str(&operands.join(", "));
    match detail {
        Detail::None => Ok(()),
        Detail::Immediate(word) => match opcode {
            Opcode::And | Opcode::Orr | Opcode::Eor | Opcode::Tst => {
                write!(out, ", #{:#x}", width.unsigned(word))
            }
            _ if word.unsigned_abs() < 0x1000_0000 => write!(out, ", #{word}"),
            _ => write!(out, ", #{word:#x}"),
        },
        Detail::Shifted(shift, count) => write!(out, ", {} #{count}", lower_case(shift)),
        Detail::Flag(flag) => write!(out, ", {}", lower_case(flag)),
        Detail::Chained {
            immediate,
            when,
            otherwise,
        } => {
            immediate.map_or(Ok(()), |it| write!(out, ", #{it}"))?;
            write!(out, ", #{}, {}", otherwise.witness(), lower_case(when))
        }
        Detail::Field(lowest, length) => write!(out, ", #{lowest}, #{length}"),
        Detail::Half(half, shift) => write!(out, ", #{half:#x}, lsl #{shift}"),
    }
}

fn transfer(out: &mut String, it: Transfer) -> fmt::Result {
    let verb = if it.direction == Direction::Store {
        "st"
    } else {
        "ld"
    };
    let (ending, width) = match it.bytes {
        _ if it.second.is_some() => ("p", Width::X),
        _ if it.direction == Direction::LoadSigned => ("rsw", Width::X),
        1 => ("rb", Width::W),
        2 => ("rh", Width::W),
        4 => ("r", Width::W),
        _ => ("r", Width::X),
    };
    write!(out, "{verb}{ending} ")?;
    for register in it.registers() {
        match it.bytes {
            16 => write!(out, "q{}, ", register.index())?,
            _ => write!(out, "{}, ", name(register, width))?,
        }
    }
    let Memory {
        base,
        index,
        shift,
        offset,
        ..
    } = it.place;
    write!(out, "[{}", base.map(whole).unwrap_or_default())?;
    match (index.map(whole), it.writeback) {
        (Some(index), _) if shift > 0 => write!(out, ", {index}, lsl #{shift}]"),
        (Some(index), _) => write!(out, ", {index}]"),
        (None, Writeback::Never) if offset == 0 => write!(out, "]"),
        (None, Writeback::Never) => write!(out, ", #{offset}]"),
        (None, Writeback::Before) => write!(out, ", #{offset}]!"),
        (None, Writeback::After) => write!(out, "], #{offset}"),
    }
}
