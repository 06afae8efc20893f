//! The two-byte forms. An operation gets just the one that the GNU assembler would give it, so that a
//! listing need not name them.

use super::instruction::{Basic, fits};
use super::opcode::{Format, Opcode};
use super::register::{SP, ZERO, short_index};

/// Lays these bits of a number side by side, the first at `top`.
pub fn scatter(number: i32, top: u32, bits: &[u32]) -> u32 {
    let places = bits.iter().zip((0..=top).rev());
    places.fold(0, |all, (bit, place)| {
        all | (number as u32 >> bit & 1) << place
    })
}

/// The quadrant is the low two bits, and the function the top three.
pub fn head(quadrant: u32, function: u32) -> u32 {
    function << 13 | quadrant
}

/// Six bits, as most immediates lie.
fn six_bits(number: i32) -> u32 {
    scatter(number, 12, &[5]) | (number as u32 & 31) << 2
}

/// Whether it is a multiple of `unit` from 0 up to just below so many.
fn is_scaled(number: i32, unit: i32, count: i32) -> bool {
    number % unit == 0 && (0..unit * count).contains(&number)
}

pub fn compressed(basic: Basic) -> Option<u16> {
    let bits = match basic.opcode.format() {
        Format::Binary => binary(basic),
        Format::Immediate | Format::Upper => immediate(basic),
        Format::Load | Format::Store => access(basic),
        Format::Unary => None,
    };
    bits.map(|bits| bits as u16)
}

fn binary(
    Basic {
        opcode,
        to,
        left,
        right,
        ..
    }: Basic,
) -> Option<u32> {
    let other = match opcode {
        _ if to == left => right,
        _ if to == right && opcode.commutes() => left,
        _ => return None,
    };
    let function = match opcode {
        Opcode::Add if other != ZERO => {
            return Some(head(2, 4) | 1 << 12 | (to.index() << 7 | other.index() << 2) as u32);
        }
        Opcode::Sub => 0,
        Opcode::Xor => 1,
        Opcode::Or => 2,
        Opcode::And => 3,
        _ => return None,
    };
    Some(head(1, 4) | 3 << 10 | short_index(to)? << 7 | function << 5 | short_index(other)? << 2)
}

fn immediate(basic: Basic) -> Option<u32> {
    use Opcode::*;
    let Basic {
        opcode,
        to,
        left,
        immediate,
        ..
    } = basic;
    let (is_small, in_place) = (fits(immediate, 6), to == left);
    let operands = (to.index() as u32) << 7 | six_bits(immediate);
    let short = |function: u32| {
        Some(head(1, 4) | function << 10 | short_index(to)? << 7 | six_bits(immediate))
    };
    Some(match opcode {
        Addi if basic.is_move() => head(2, 4) | (to.index() << 7 | left.index() << 2) as u32,
        Addi if left == ZERO && is_small => head(1, 2) | operands,
        Addi if in_place && is_small => head(1, 0) | operands,
        Addi if in_place && to == SP && immediate % 16 == 0 && fits(immediate, 10) => {
            let bits = scatter(immediate, 12, &[9]) | scatter(immediate, 6, &[4, 6, 8, 7, 5]);
            head(1, 3) | 2 << 7 | bits
        }
        Addi if left == SP && is_scaled(immediate, 4, 256) => {
            head(0, 0) | scatter(immediate, 12, &[5, 4, 9, 8, 7, 6, 2, 3]) | short_index(to)? << 2
        }
        Addiw if in_place && is_small => head(1, 1) | operands,
        Lui if is_small => head(1, 3) | operands,
        Slli if in_place => head(2, 0) | operands,
        Srli if in_place => short(0)?,
        Srai if in_place => short(1)?,
        Andi if in_place && is_small => short(2)?,
        Jalr if to == ZERO && immediate == 0 => head(2, 4) | (left.index() as u32) << 7,
        _ => return None,
    })
}

fn access(basic: Basic) -> Option<u32> {
    use Opcode::*;
    let (function, register, unit) = match basic.opcode {
        Fld => (1, basic.to, 8),
        Lw => (2, basic.to, 4),
        Ld => (3, basic.to, 8),
        Fsd => (5, basic.right, 8),
        Sw => (6, basic.right, 4),
        Sd => (7, basic.right, 8),
        _ => return None,
    };
    // The low bits of an offset, which are 0, give their places to the high ones.
    let (offset, count) = (basic.immediate, if basic.left == SP { 64 } else { 32 });
    let folded = (offset | offset >> 6) & 63;
    if !is_scaled(offset, unit, count) {
        return None;
    }
    if basic.left != SP {
        let low = scatter(offset, 6, if unit == 8 { &[7, 6] } else { &[2, 6] });
        let registers = short_index(basic.left)? << 7 | short_index(register)? << 2;
        return Some(head(0, function) | scatter(offset, 12, &[5, 4, 3]) | low | registers);
    }
    let index = register.index() as u32;
    Some(match basic.opcode.format() {
        Format::Load => head(2, function) | index << 7 | six_bits(folded),
        _ => head(2, function) | (folded as u32) << 7 | index << 2,
    })
}
