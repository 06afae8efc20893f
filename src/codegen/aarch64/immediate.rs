//! The constants that fit in an instruction, with their fields, and the making of all others.

use smallvec::{SmallVec, smallvec};

use super::instruction::{Detail, Instruction, Width};
use super::opcode::Opcode;
use crate::codegen::register::Register;

/// Twelve bits, perhaps shifted left by twelve, for an addition or a comparison.
pub fn arithmetic(word: i64) -> Option<u32> {
    match word {
        0..0x1000 => Some((word as u32) << 10),
        0..0x100_0000 if word & 0xFFF == 0 => Some(1 << 22 | (word as u32) >> 2),
        _ => None,
    }
}

/// A rotated run of ones, repeated across the register, for a logical operation.
pub fn bitmask(word: i64, width: Width) -> Option<u32> {
    let word = match width {
        Width::W => u64::from(word as u32) * 0x1_0000_0001,
        Width::X => word as u64,
    };
    if word == 0 || word == u64::MAX {
        return None;
    }
    // Rotated by this, it starts with a whole run of ones.
    let rotation = (word & word.wrapping_add(1)).trailing_zeros() % 64;
    let turned = word.rotate_right(rotation);
    let ones = turned.trailing_ones();
    let size = ones + turned.leading_zeros();
    let fields = || {
        let length = ((size << 1).wrapping_neg() | (ones - 1)) & 63;
        (size >> 6) << 22 | (rotation.wrapping_neg() & (size - 1)) << 16 | length << 10
    };
    (size.is_power_of_two() && word.rotate_right(size) == word).then(fields)
}

/// The 32-bit form of a whole `mov`, but for its register, chosen as the GNU assembler chooses.
pub fn moved(word: i64, width: Width) -> Option<u32> {
    const MOVZ: u32 = 0x5280_0000;
    const MOVN: u32 = 0x1280_0000;
    const ORR: u32 = 0x3200_03E0;
    let one_half = |opcode: u32, word: i64| {
        let word = width.unsigned(word);
        let place = word.trailing_zeros() % 64 / 16;
        let half = u16::try_from(word >> (16 * place)).ok()?;
        Some(opcode | place << 21 | u32::from(half) << 5)
    };
    let wide = one_half(MOVZ, word).or_else(|| one_half(MOVN, !word));
    wide.or_else(|| Some(ORR | bitmask(word, width)?))
}

/// The width in which one `mov` makes the word.
pub fn single_move(word: i64) -> Option<Width> {
    let fits = |width: &Width| width.unsigned(word) == word as u64 && moved(word, *width).is_some();
    [Width::X, Width::W].into_iter().find(fits)
}

/// One `mov`, and then a `movk` for each part of 16 bits that it left wrong.
pub fn make(to: Register, word: i64) -> SmallVec<[Instruction; 4]> {
    let mov = |word: i64| {
        let width = single_move(word)?;
        Some(Instruction::compute(Opcode::Mov, width, to, &[]).with(Detail::Immediate(word)))
    };
    if let Some(only) = mov(word) {
        return smallvec![only];
    }
    const SHIFTS: [u8; 4] = [0, 16, 32, 48];
    let wrong =
        |start: i64| (SHIFTS.into_iter()).filter(move |&it| ((start ^ word) >> it) as u16 != 0);
    let alone = SHIFTS.map(|shift| word & 0xFFFF << shift);
    let among_ones = SHIFTS.map(|shift| word | !(0xFFFF << shift));
    let starts = alone.into_iter().chain(among_ones);
    let start = starts
        .min_by_key(|&start| wrong(start).count())
        .unwrap_or(0);
    let insert = |shift| {
        let half = Detail::Half((word >> shift) as u16, shift);
        Instruction::compute(Opcode::Movk, Width::X, to, &[]).with(half)
    };
    mov(start)
        .into_iter()
        .chain(wrong(start).map(insert))
        .collect()
}
