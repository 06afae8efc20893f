//! Instructions to bytes.

use super::immediate;
use super::instruction::{
    Compute, Condition, Detail, Direction, Instruction, Transfer, Width, Writeback,
};
use super::opcode::Opcode;
use super::register::{FAR, SP, code};
use crate::codegen::label::Label;
use crate::codegen::operand::Memory;
use crate::codegen::register::Register;
use crate::codegen::target::{self, Condition as _, Form};

const JUMP: u32 = 0x1400_0000;
const WHOLE_JUMP: Field = Field::Instructions { shift: 0, bits: 26 };
const MIDDLE: Field = Field::Instructions { shift: 5, bits: 19 };

#[derive(Clone, Copy)]
pub enum Field {
    /// A distance in instructions.
    Instructions { shift: u8, bits: u8 },
    /// That of an `adr`.
    Bytes,
    /// Those of an `adrp` and of the `add` after it.
    Page,
}

pub struct Encoder {
    is_near: bool,
}

impl target::Encoder for Encoder {
    type Instruction = Instruction;
    type Field = Field;

    fn new(is_near: bool) -> Self {
        Self { is_near }
    }

    fn forms(transfer: &Instruction) -> &'static [Form] {
        match transfer {
            Instruction::Branch(Condition::Bit { .. }, _) => {
                const { &[Form::new(8, 28), Form::new(4, 16)] }
            }
            Instruction::Branch(..) => const { &[Form::new(8, 28), Form::new(4, 21)] },
            _ => &[],
        }
    }

    fn encode(
        &mut self,
        instruction: &Instruction,
        length: u8,
        bytes: &mut Vec<u8>,
        mut wait: impl FnMut(u8, Field, Label, i32),
    ) -> Result<(), String> {
        let start = bytes.len();
        let mut put = |bits: u32, waiting: Option<(Field, Memory)>| {
            if let Some((field, place)) = waiting
                && let Some(label) = place.label
            {
                wait((bytes.len() - start) as u8, field, label, place.offset);
            }
            bytes.extend(bits.to_le_bytes());
        };
        let to = |field, label| Some((field, Memory::labelled(label, 0)));
        let unfit = || "an operand does not fit".to_owned();
        match *instruction {
            Instruction::Compute(it) => put(compute(it).ok_or_else(unfit)?, None),
            Instruction::Transfer(it) if it.place.label.is_none() => {
                put(transfer(it).ok_or_else(unfit)?, None)
            }
            Instruction::Transfer(it) if self.is_near => {
                let class = u32::from(it.register.is_float()) << 26;
                put(
                    0x5800_0000 | class | code(it.register),
                    Some((MIDDLE, it.place)),
                );
            }
            Instruction::Transfer(it) => {
                let ([page, rest], place) = (far_address(FAR), Memory::at(FAR, 0));
                put(page, Some((Field::Page, it.place)));
                put(rest, None);
                put(transfer(Transfer { place, ..it }).ok_or_else(unfit)?, None);
            }
            Instruction::Address(register, place) if self.is_near => {
                put(0x1000_0000 | code(register), Some((Field::Bytes, place)))
            }
            Instruction::Address(register, place) => {
                let [page, rest] = far_address(register);
                put(page, Some((Field::Page, place)));
                put(rest, None);
            }
            Instruction::Jump(label) => put(JUMP, to(WHOLE_JUMP, label)),
            Instruction::Branch(condition, label) if length == 4 => {
                let (bits, field) = branch(condition);
                put(bits, to(field, label));
            }
            Instruction::Branch(condition, label) => {
                put(branch(condition.negated()).0 | 2 << 5, None);
                put(JUMP, to(WHOLE_JUMP, label));
            }
            Instruction::JumpTo(register) => put(0xD61F_0000 | code(register) << 5, None),
            Instruction::Call(label) => put(0x9400_0000, to(WHOLE_JUMP, label)),
            Instruction::SystemCall(_) => put(0xD400_0001, None),
            Instruction::Return => put(0xD65F_03C0, None),
            Instruction::Verbatim(row) => {
                bytes.extend(super::primitives::TABLE[usize::from(row)].1)
            }
            Instruction::Data(word) => bytes.extend(word.to_le_bytes()),
        }
        Ok(())
    }

    fn fill(field: Field, bytes: &mut [u8], address: u64, target: u64) -> Result<(), String> {
        let fitted = |distance: i64, bits: u8| match distance >> (bits - 1) {
            0 | -1 => Ok(distance as u32 & ((1 << bits) - 1)),
            _ => Err(format!("{target:#x} is out of reach from {address:#x}")),
        };
        let split = |distance: u32| (distance & 3) << 29 | distance >> 2 << 5;
        let distance = target.wrapping_sub(address) as i64;
        let added = match field {
            Field::Instructions { shift, bits } => u64::from(fitted(distance >> 2, bits)? << shift),
            Field::Bytes => split(fitted(distance, 21)?).into(),
            Field::Page => {
                let pages = (target as i64 >> 12) - (address as i64 >> 12);
                u64::from(split(fitted(pages, 21)?)) | (target & 0xFFF) << (32 + 10)
            }
        };
        for (byte, added) in bytes.iter_mut().zip(added.to_le_bytes()) {
            *byte |= added;
        }
        Ok(())
    }
}

fn far_address(to: Register) -> [u32; 2] {
    [
        0x9000_0000 | code(to),
        0x9100_0000 | code(to) << 5 | code(to),
    ]
}

fn branch(condition: Condition) -> (u32, Field) {
    let test = |register, is_zero: bool| u32::from(!is_zero) << 24 | code(register);
    match condition {
        Condition::Flag(flag) => (0x5400_0000 | flag as u32, MIDDLE),
        Condition::Zero { register, is_zero } => (0xB400_0000 | test(register, is_zero), MIDDLE),
        Condition::Bit {
            register,
            bit,
            is_zero,
        } => {
            let bit = u32::from(bit >> 5) << 31 | u32::from(bit & 31) << 19;
            let field = Field::Instructions { shift: 5, bits: 14 };
            (0x3600_0000 | bit | test(register, is_zero), field)
        }
    }
}

fn compute(
    Compute {
        opcode,
        width,
        registers,
        detail,
    }: Compute,
) -> Option<u32> {
    let is_wide = u32::from(width == Width::X && !opcode.is_simd());
    let fields = registers.into_iter().zip([0, 5, 16, 10]);
    let fields = fields.fold(0, |all, (register, shift)| {
        all | register.map_or(0, code) << shift
    });
    let bits = opcode.bits();
    let bits = match detail {
        // Only the form that extends its operand can add to the stack pointer.
        Detail::None if registers[1] == Some(SP) => bits | 0x20_6000,
        Detail::None => bits,
        Detail::Immediate(word) => with_immediate(opcode, width, word, fields >> 5 & 31)?,
        Detail::Shifted(shift, count) => bits | (shift as u32) << 22 | u32::from(count) << 10,
        Detail::Flag(flag) if opcode == Opcode::Cset => bits | (flag.negated() as u32) << 12,
        Detail::Flag(flag) => bits | (flag as u32) << 12,
        Detail::Chained {
            immediate,
            when,
            otherwise,
        } => {
            let immediate = immediate.map_or(0, |it| u32::from(it) << 16 | 1 << 11);
            bits | immediate | (when as u32) << 12 | otherwise.witness()
        }
        Detail::Field(lowest, length) => {
            bits | bit_field(width, lowest.into(), (lowest + length - 1).into())
        }
        Detail::Half(half, shift) => bits | u32::from(shift / 16) << 21 | u32::from(half) << 5,
    };
    Some(is_wide << 31 | bits | fields)
}

fn bit_field(width: Width, rotation: u32, highest: u32) -> u32 {
    u32::from(width == Width::X) << 22 | rotation << 16 | highest << 10
}

/// `source` is the code of `N`.
fn with_immediate(opcode: Opcode, width: Width, word: i64, source: u32) -> Option<u32> {
    use Opcode::*;
    // Which operation it is, and whether its result goes to the zero register.
    let kept = opcode.bits() & 0x6000_001F;
    let (count, last) = (word as u32, width as u32 - 1);
    Some(match opcode {
        Mov => immediate::moved(word, width)?,
        Add | Sub | Cmp | Cmn => kept | 0x1100_0000 | immediate::arithmetic(word)?,
        And | Orr | Eor | Tst => kept | 0x1200_0000 | immediate::bitmask(word, width)?,
        _ if word as u64 > last.into() => return None,
        Lsl => Ubfx.bits() | bit_field(width, count.wrapping_neg() & last, last - count),
        Lsr => Ubfx.bits() | bit_field(width, count, last),
        Asr => 0x1300_0000 | bit_field(width, count, last),
        Ror => 0x1380_0000 | bit_field(width, source, count),
        _ => return None,
    })
}

fn transfer(it: Transfer) -> Option<u32> {
    let Transfer {
        place, writeback, ..
    } = it;
    let (size, is_float) = (it.bytes.ilog2(), u32::from(it.register.is_float()));
    let common = is_float << 26 | code(place.base?) << 5 | code(it.register);
    let direction = match it.direction {
        Direction::Store => 0,
        Direction::Load => 1 << 22,
        Direction::LoadSigned => 2 << 22,
    };
    let mode = |never: u32| match writeback {
        Writeback::Never => never,
        Writeback::After => 1,
        Writeback::Before => 3,
    };
    if !it.reaches() {
        return None;
    }
    if let Some(second) = it.second {
        let (size, offset) = (size - 1 - is_float, (place.offset >> size) as u32 & 0x7F);
        let pair = size << 30 | 0x2800_0000 | mode(2) << 23 | offset << 15 | code(second) << 10;
        return Some(pair | direction | common);
    }
    let address = match (place.index, it.scaled_offset()) {
        (Some(index), _) => 0x20_6800 | code(index) << 16 | u32::from(place.shift > 0) << 12,
        (None, Some(offset)) => 1 << 24 | offset << 10,
        (None, None) => (place.offset as u32 & 0x1FF) << 12 | mode(0) << 10,
    };
    Some((size & 3) << 30 | 0x3800_0000 | (size >> 2) << 23 | address | direction | common)
}
