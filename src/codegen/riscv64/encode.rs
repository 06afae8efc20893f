//! Instructions to bytes.

use super::compress::{compressed, head, scatter};
use super::instruction::{Basic, Instruction, Relation, Test, fits, low_part};
use super::opcode::{Format, Opcode};
use super::register::{RA, T1, ZERO, short_index};
use crate::codegen::label::Label;
use crate::codegen::register::Register;
use crate::codegen::target::{self, Condition, Form};

const BRANCH: u32 = 0x63;
const JAL: u32 = 0x6F;
const ECALL: u32 = 0x73;

/// A form whose distance has so many bits, and counts from `within` it.
///
/// The GNU assembler chooses lengths again, and shortens a branch only if the distance is in reach
/// while the branch is still long. So each reach forwards stops short by that difference.
const fn form(length: u8, within: i32, bits: u32) -> Form {
    let most = (1 << (bits - 1)) - 1;
    Form {
        length,
        reach: !most + within..=most - 4,
    }
}

/// The two long forms of a branch are the opposite branch, over a jump.
const BRANCHES: &[Form] = &[
    form(12, 4, 31),
    form(8, 4, 21),
    form(4, 0, 13),
    form(2, 0, 9),
];
const JUMPS: &[Form] = &[form(8, 0, 31), form(4, 0, 21), form(2, 0, 12)];

/// Where a distance goes.
#[derive(Clone, Copy, Debug)]
pub enum Field {
    ShortBranch,
    Branch,
    ShortJump,
    Jump,
    /// In an `auipc`, and the instruction of this format that follows it.
    Pair(Format),
}

pub struct Encoder;

fn immediate_bits(format: Format, immediate: i32) -> u32 {
    match format {
        Format::Upper => (immediate as u32) << 12,
        Format::Store => (immediate as u32 >> 5) << 25 | (immediate as u32 & 31) << 7,
        _ => (immediate as u32) << 20,
    }
}

fn registers(to: Register, left: Register, right: Register) -> u32 {
    (to.index() << 7 | left.index() << 15 | right.index() << 20) as u32
}

fn full(basic: Basic) -> u32 {
    basic.opcode.bits()
        | registers(basic.to, basic.left, basic.right)
        | immediate_bits(basic.opcode.format(), basic.immediate)
}

pub fn size_of(basics: &[Basic]) -> u32 {
    let size = |&basic| if compressed(basic).is_some() { 2 } else { 4 };
    basics.iter().map(size).sum()
}

/// The short index of the register, if the test is one that a two-byte branch can make.
fn short_operand(test: Test) -> Option<u32> {
    let is_of_zero = matches!(test.relation, Relation::Equal | Relation::NotEqual);
    short_index(test.left).filter(|_| is_of_zero && test.right == ZERO)
}

/// The same test, in a form that no assembler compresses.
pub fn incompressible(test: Test) -> Test {
    match short_operand(test) {
        Some(_) => Test::new(test.relation, ZERO, test.left),
        None => test,
    }
}

fn branch(test: Test) -> u32 {
    let test = incompressible(test);
    BRANCH | (test.relation as u32) << 12 | registers(ZERO, test.left, test.right)
}

/// An `auipc`, and the operation that adds the rest of the distance.
fn pair(basic: Basic, code: &mut Vec<u8>) -> Field {
    let has_own = basic.to != ZERO && !basic.to.is_float();
    let left = if has_own { basic.to } else { T1 };
    let upper = Basic::immediate(Opcode::Auipc, ZERO, 0).to(left);
    let lower = Basic {
        left,
        immediate: 0,
        ..basic
    };
    code.extend(
        [upper, lower]
            .into_iter()
            .flat_map(|it| full(it).to_le_bytes()),
    );
    Field::Pair(basic.opcode.format())
}

/// A jump that leaves its return address in `link`.
fn jump(link: Register, length: u8, code: &mut Vec<u8>) -> Field {
    match length {
        2 => code.extend((head(1, 5) as u16).to_le_bytes()),
        4 => code.extend((JAL | registers(link, ZERO, ZERO)).to_le_bytes()),
        _ => return pair(Basic::unary(Opcode::Jalr, ZERO).to(link), code),
    }
    if length == 2 {
        Field::ShortJump
    } else {
        Field::Jump
    }
}

fn distance_bits(field: Field, distance: i32) -> u64 {
    let at = |top, bits| u64::from(scatter(distance, top, bits));
    match field {
        Field::ShortBranch => at(12, &[8, 4, 3]) | at(6, &[7, 6, 2, 1, 5]),
        Field::Branch => at(31, &[12, 10, 9, 8, 7, 6, 5]) | at(11, &[4, 3, 2, 1, 11]),
        Field::ShortJump => at(12, &[11, 4, 9, 8, 10, 6, 7, 3, 2, 1, 5]),
        Field::Jump => {
            at(31, &[20, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 11]) | (distance as u64 & 0xF_F000)
        }
        Field::Pair(format) => {
            let low = low_part(distance.into());
            let high = distance.wrapping_sub(low) as u32;
            u64::from(high) | u64::from(immediate_bits(format, low)) << 32
        }
    }
}

impl target::Encoder for Encoder {
    type Instruction = Instruction;
    type Field = Field;

    fn new(_: bool) -> Self {
        Self
    }

    fn forms(transfer: &Instruction) -> &'static [Form] {
        match *transfer {
            Instruction::Branch(test, _) if short_operand(test).is_some() => BRANCHES,
            Instruction::Branch(..) => &BRANCHES[..3],
            Instruction::Jump(_) => JUMPS,
            _ => &JUMPS[..2],
        }
    }

    fn encode(
        &mut self,
        instruction: &Instruction,
        length: u8,
        code: &mut Vec<u8>,
        mut wait: impl FnMut(u8, Field, Label, i32),
    ) -> Result<(), String> {
        match *instruction {
            Instruction::Plain(_) | Instruction::Constant(..) => {
                for basic in instruction.basics() {
                    match compressed(basic) {
                        Some(short) => code.extend(short.to_le_bytes()),
                        None => code.extend(full(basic).to_le_bytes()),
                    }
                }
            }
            Instruction::Static(basic, label) => wait(0, pair(basic, code), label, basic.immediate),
            Instruction::Branch(test, label) => match (length, short_operand(test)) {
                (2, Some(index)) => {
                    let bits = head(1, 6 + test.relation as u32) | index << 7;
                    code.extend((bits as u16).to_le_bytes());
                    wait(0, Field::ShortBranch, label, 0);
                }
                (4, _) => {
                    code.extend(branch(test).to_le_bytes());
                    wait(0, Field::Branch, label, 0);
                }
                _ => {
                    let past = distance_bits(Field::Branch, length.into()) as u32;
                    code.extend((branch(test.negated()) | past).to_le_bytes());
                    wait(4, jump(ZERO, length - 4, code), label, 0);
                }
            },
            Instruction::Jump(label) => wait(0, jump(ZERO, length, code), label, 0),
            Instruction::Call(label) => wait(0, jump(RA, length, code), label, 0),
            Instruction::SystemCall(_) => code.extend(ECALL.to_le_bytes()),
            Instruction::Verbatim(row) => code.extend(super::primitives::TABLE[usize::from(row)].1),
            Instruction::Data(word) => code.extend(word.to_le_bytes()),
        }
        Ok(())
    }

    fn fill(field: Field, bytes: &mut [u8], address: u64, target: u64) -> Result<(), String> {
        let distance = target.wrapping_sub(address) as i64;
        let (length, is_in_reach) = match field {
            Field::ShortBranch => (2, fits(distance, 9)),
            Field::Branch => (4, fits(distance, 13)),
            Field::ShortJump => (2, fits(distance, 12)),
            Field::Jump => (4, fits(distance, 21)),
            Field::Pair(_) => (8, fits(distance + 0x800, 32)),
        };
        if !is_in_reach {
            return Err(format!("{distance} is out of the reach of {field:?}"));
        }
        let bits = distance_bits(field, distance as i32).to_le_bytes();
        (bytes[..length].iter_mut().zip(bits)).for_each(|(byte, more)| *byte |= more);
        Ok(())
    }
}
