//! Instructions to bytes, by iced-x86.
//!
//! Half of all instructions name only registers, or only a label, and the same few come again and
//! again. Those are encoded once each.

use std::hash::{Hash, Hasher};
use std::mem;

use iced_x86 as iced;
use rustc_hash::FxHashMap;

use super::forms::to_iced;
use super::instruction::{Instruction, Mnemonic, Width};
use crate::codegen::label::Label;
use crate::codegen::operand::Operand;
use crate::codegen::register::Register;
use crate::codegen::target::{self, Form as JumpForm};

pub const SHORT_JUMP: u8 = 2;

/// An address in so many bytes.
#[derive(Clone, Copy)]
pub enum Field {
    Absolute(u8),
    /// Counted from the end of the instruction, which is `to_end` bytes from the field's start.
    Relative {
        size: u8,
        to_end: u8,
    },
}

/// An instruction's registers. With none, it may also be a call or a jump, perhaps a short one.
#[derive(PartialEq, Eq)]
struct Form {
    mnemonic: Mnemonic,
    width: Width,
    registers: [Option<Register>; 2],
    short: bool,
}

impl Hash for Form {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let number = |place: usize| self.registers[place].map_or(0, Register::number);
        let flag = self.mnemonic.flag_read().map_or(0, |flag| flag as usize);
        mem::discriminant(&self.mnemonic).hash(state);
        state.write_usize(number(0) << 24 | number(1) << 16 | flag << 8 | self.width as usize);
    }
}

#[derive(Clone, Copy)]
struct Encoding {
    bytes: [u8; 16],
    length: u8,
}

pub struct Encoder {
    iced: iced::Encoder,
    known: FxHashMap<Form, Encoding>,
}

impl Encoder {
    /// Every label is taken to be near.
    fn append(
        &mut self,
        instruction: &Instruction,
        short: bool,
        code: &mut Vec<u8>,
    ) -> Result<u8, String> {
        const SOME_ADDRESS: u64 = 0x40_0000;
        self.iced.set_buffer(mem::take(code));
        let length = to_iced(instruction, short, SOME_ADDRESS)
            .and_then(|iced| self.iced.encode(&iced, SOME_ADDRESS));
        *code = self.iced.take_buffer();
        length.map(|it| it as u8).map_err(|error| error.to_string())
    }

    fn append_known(
        &mut self,
        instruction: &Instruction,
        short: bool,
        code: &mut Vec<u8>,
    ) -> Result<u8, String> {
        let (start, [first, second]) = (code.len(), &instruction.operands);
        let form = Form {
            mnemonic: instruction.mnemonic,
            width: instruction.width,
            registers: [first.as_register(), second.as_register()],
            short,
        };
        if let Some(known) = self.known.get(&form) {
            code.extend_from_slice(&known.bytes);
            code.truncate(start + usize::from(known.length));
            return Ok(known.length);
        }
        let (mut bytes, length) = ([0; 16], self.append(instruction, short, code)?);
        bytes[..length.into()].copy_from_slice(&code[start..]);
        self.known.insert(form, Encoding { bytes, length });
        Ok(length)
    }
}

impl target::Encoder for Encoder {
    type Instruction = Instruction;
    type Field = Field;

    fn new(_: bool) -> Self {
        Self {
            iced: iced::Encoder::new(64),
            known: FxHashMap::with_capacity_and_hasher(400, Default::default()),
        }
    }

    fn forms(transfer: &Instruction) -> &'static [JumpForm] {
        const SHORT: JumpForm = JumpForm {
            length: SHORT_JUMP,
            reach: SHORT_JUMP as i32 - 128..=SHORT_JUMP as i32 + 127,
        };
        match transfer.mnemonic {
            Mnemonic::Call => &[],
            Mnemonic::Jmp => const { &[JumpForm::new(5, 32), SHORT] },
            _ => const { &[JumpForm::new(6, 32), SHORT] },
        }
    }

    fn encode(
        &mut self,
        instruction: &Instruction,
        length: u8,
        code: &mut Vec<u8>,
        mut wait: impl FnMut(u8, Field, Label, i32),
    ) -> Result<(), String> {
        use Operand::{Address, Memory, None, Register};
        let short = length == SHORT_JUMP;
        if let Mnemonic::Verbatim(row) = instruction.mnemonic {
            code.extend(super::primitives::TABLE[usize::from(row)].1);
            return Ok(());
        }
        match instruction.operands {
            [Register(_), Register(_) | None] | [None, None] => {
                return self.append_known(instruction, short, code).map(drop);
            }
            [Address(target), None] => {
                use Mnemonic::{Call, Jmp, Jump};
                let is_direct = matches!(instruction.mnemonic, Call | Jmp | Jump(_));
                let label = target.label.filter(|_| is_direct);
                let label = label.ok_or("only a call or a jump takes a label alone")?;
                let length = self.append_known(instruction, short, code)?;
                let size = if short { 1 } else { 4 };
                let field = Field::Relative { size, to_end: size };
                wait(length - size, field, label, target.offset);
                return Ok(());
            }
            [None | Address(_), _] => return Err("its first operand cannot be that".into()),
            _ => {}
        }
        let length = self.append(instruction, short, code)?;
        for operand in &instruction.operands {
            let Some((place, label)) = operand.memory().and_then(|it| Some((it, it.label?))) else {
                continue;
            };
            let found = self.iced.get_constant_offsets();
            let (offset, size) = match operand {
                Memory(_) => (found.displacement_offset(), found.displacement_size()),
                _ => (found.immediate_offset(), found.immediate_size()),
            };
            let (offset, size) = (offset as u8, size as u8);
            let field = match operand.is_memory() && place.is_static() {
                true => Field::Relative {
                    size,
                    to_end: length - offset,
                },
                false => Field::Absolute(size),
            };
            wait(offset, field, label, place.offset);
        }
        Ok(())
    }

    fn fill(field: Field, bytes: &mut [u8], address: u64, target: u64) -> Result<(), String> {
        let (size, value) = match field {
            Field::Absolute(size) => (size, target as i64),
            Field::Relative { size, to_end } => {
                let distance = target.wrapping_sub(address + u64::from(to_end)) as i64;
                if Width::of_bytes(size).wrap(distance) != distance {
                    return Err(format!("{target:#x} is out of reach from {address:#x}"));
                }
                (size, distance)
            }
        };
        match size {
            1 => bytes[0] = value as u8,
            4 => bytes[..4].copy_from_slice(&(value as u32).to_le_bytes()),
            _ => bytes[..size.into()].copy_from_slice(&value.to_le_bytes()[..size.into()]),
        }
        Ok(())
    }
}
