//! Collects what `thumb` writes, as bytes or as text, and fills in addresses.

use std::fmt::{Arguments, Write};

use super::Listing;
use super::instruction::{Condition, Instruction, Kind};
use super::thumb::{self, Sink, scattered};
use crate::codegen::label::Label;
use crate::codegen::operand::Memory;
use crate::codegen::target::{self, Form};

/// Reading the program counter gives the address of the instruction and this.
const AHEAD: i32 = 4;

#[derive(Clone, Copy)]
pub enum Field {
    /// That of `cbz`, which only goes forwards.
    Skip,
    Branch,
    Jump,
    LongBranch,
    LongJump,
    /// Those of `movw` and `movt`. A relative address counts from the `add` that follows them.
    Low {
        is_relative: bool,
    },
    High {
        is_relative: bool,
    },
}

impl Field {
    /// The distance from its own instruction to the place from which an address counts.
    fn origin(self) -> Option<i32> {
        match self {
            Field::Low { is_relative } => is_relative.then_some(8 + AHEAD),
            Field::High { is_relative } => is_relative.then_some(4 + AHEAD),
            _ => Some(AHEAD),
        }
    }
}

/// One whose last instruction starts so many bytes in, and has a signed distance of so many bits.
const fn form(length: u8, last: i32, bits: u32) -> Form {
    let most = 1 << (bits - 1);
    let reach = last + AHEAD - most..=last + AHEAD + most - 2;
    Form { length, reach }
}

static JUMPS: [Form; 2] = [form(4, 0, 25), form(2, 0, 12)];
static BRANCHES: [Form; 3] = [form(6, 2, 25), form(4, 0, 21), form(2, 0, 9)];
static ZERO_TESTS: [Form; 4] = [
    form(8, 4, 25),
    form(6, 2, 21),
    form(4, 2, 9),
    Form {
        length: 2,
        reach: AHEAD..=AHEAD + 126,
    },
];

pub struct Encoder;

impl target::Encoder for Encoder {
    type Instruction = Instruction;
    type Field = Field;

    fn new(_: bool) -> Self {
        Self
    }

    fn forms(transfer: &Instruction) -> &'static [Form] {
        match transfer.kind {
            Kind::Jump(_) => &JUMPS,
            Kind::Branch(Condition::Flag(_), _) => &BRANCHES,
            Kind::Branch(Condition::Zero(..), _) => &ZERO_TESTS,
            _ => &[],
        }
    }

    fn encode(
        &mut self,
        instruction: &Instruction,
        length: u8,
        code: &mut Vec<u8>,
        wait: impl FnMut(u8, Field, Label, i32),
    ) -> Result<(), String> {
        let start = code.len();
        thumb::write(&mut Bytes { code, start, wait }, instruction, length);
        Ok(())
    }

    fn fill(field: Field, bytes: &mut [u8], address: u64, target: u64) -> Result<(), String> {
        let origin = field.origin().map_or(0, |ahead| address + ahead as u64);
        let value = target.wrapping_sub(origin) as u32;
        let bit = |index: u32| value >> index & 1;
        let (bits, reach) = match field {
            Field::Low { .. } => (scattered(value & 0xFFFF), None),
            Field::High { .. } => (scattered(value >> 16), None),
            Field::Skip => (bit(6) << 25 | (value >> 1 & 31) << 19, Some(0..128)),
            Field::Branch => ((value >> 1 & 0xFF) << 16, Some(-256..256)),
            Field::Jump => ((value >> 1 & 0x7FF) << 16, Some(-2048..2048)),
            Field::LongBranch => {
                let upper =
                    bit(20) << 26 | (value >> 12 & 0x3F) << 16 | bit(18) << 13 | bit(19) << 11;
                (upper | value >> 1 & 0x7FF, Some(-1 << 20..1 << 20))
            }
            Field::LongJump => {
                let agrees = |index| 1 ^ bit(index) ^ bit(24);
                let upper = bit(24) << 26 | (value >> 12 & 0x3FF) << 16;
                let middle = agrees(23) << 13 | agrees(22) << 11;
                (upper | middle | value >> 1 & 0x7FF, Some(-1 << 24..1 << 24))
            }
        };
        if reach.is_some_and(|reach| !reach.contains(&(value as i32))) {
            return Err("the program's code exceeds the 16 MiB that a jump spans on ARM".into());
        }
        for (byte, more) in bytes.iter_mut().zip(bits.rotate_left(16).to_le_bytes()) {
            *byte |= more;
        }
        Ok(())
    }
}

struct Bytes<'a, Wait> {
    code: &'a mut Vec<u8>,
    start: usize,
    wait: Wait,
}

impl<Wait: FnMut(u8, Field, Label, i32)> Sink for Bytes<'_, Wait> {
    fn put(&mut self, bits: u32, _: Arguments) {
        if bits > 0xFFFF {
            self.code.extend(((bits >> 16) as u16).to_le_bytes());
        }
        self.code.extend((bits as u16).to_le_bytes());
    }

    fn put_waiting(&mut self, bits: u32, text: Arguments, field: Field, label: Label, offset: i32) {
        (self.wait)((self.code.len() - self.start) as u8, field, label, offset);
        self.put(bits, text);
    }

    fn data(&mut self, word: i64) {
        self.code.extend(word.to_le_bytes());
    }
}

/// It counts the bytes.
impl Sink for u32 {
    fn put(&mut self, bits: u32, _: Arguments) {
        *self += if bits > 0xFFFF { 4 } else { 2 };
    }

    fn put_waiting(&mut self, bits: u32, text: Arguments, _: Field, _: Label, _: i32) {
        self.put(bits, text);
    }

    fn data(&mut self, _: i64) {
        *self += 8;
    }
}

/// A jump is taken to be near.
pub fn size(instruction: &Instruction) -> u32 {
    let mut size = 0;
    thumb::write(&mut size, instruction, 2);
    size
}

struct Text<'a> {
    listing: &'a Listing<'a>,
    out: &'a mut String,
}

impl Sink for Text<'_> {
    fn put(&mut self, _: u32, text: Arguments) {
        let start = if self.out.is_empty() { "" } else { "\n    " };
        _ = write!(self.out, "{start}{text}");
    }

    fn put_waiting(&mut self, bits: u32, text: Arguments, field: Field, label: Label, offset: i32) {
        let symbol = self.listing.symbol(&Memory::labelled(label, offset));
        let part = match field {
            Field::Low { .. } => "lower",
            Field::High { .. } => "upper",
            _ => return self.put(bits, format_args!("{text}{symbol}")),
        };
        match field.origin() {
            Some(ahead) => self.put(
                bits,
                format_args!("{text}#:{part}16:{symbol} - (. + {ahead})"),
            ),
            None => self.put(bits, format_args!("{text}#:{part}16:{symbol}")),
        }
    }

    fn data(&mut self, word: i64) {
        self.put(0, format_args!(".8byte {word:#x}"));
    }
}

pub fn spell(listing: &Listing, out: &mut String, instruction: &Instruction, length: u8) {
    thumb::write(&mut Text { listing, out }, instruction, length);
}
