//! Which constants an instruction can hold.

use super::instruction::Opcode;

/// The 12 bits that stand for a byte in any place, or repeated in two or four.
pub fn modified(value: u32) -> Option<u32> {
    let [low, second, ..] = value.to_le_bytes().map(u32::from);
    let patterns = [
        (low, 1),
        (low, 0x1_0001),
        (second, 0x100_0100),
        (low, 0x101_0101),
    ];
    for (kind, (byte, spread)) in (0..).zip(patterns) {
        if value == byte * spread {
            return Some(kind << 8 | byte);
        }
    }
    let rotation = value.leading_zeros() + 8;
    let byte = value.rotate_left(rotation);
    (byte < 0x100).then_some(rotation << 7 | byte & 0x7F)
}

/// The operation with this constant, or its twin with the opposite one, whichever can be encoded and is
/// the smaller. They set the same flags. Only an addition that sets none can take any 12 bits.
pub fn fitting(opcode: Opcode, value: u32, sets_flags: bool) -> Option<(Opcode, u32)> {
    use Opcode::*;
    let twin = match opcode {
        Add => (Sub, value.wrapping_neg()),
        Sub => (Add, value.wrapping_neg()),
        Adc => (Sbc, !value),
        Sbc => (Adc, !value),
        And if !sets_flags => (Bic, !value),
        Orr => (Orn, !value),
        And | Bic | Orn | Eor | Rsb => (opcode, value),
    };
    let is_plain = matches!(opcode, Add | Sub) && !sets_flags;
    let fits =
        |&(_, value): &(Opcode, u32)| modified(value).is_some() || (is_plain && value < 4096);
    let both = [(opcode, value), twin].into_iter();
    both.filter(fits).min_by_key(|&(_, value)| value)
}

/// The 8 bits that stand for a float with four bits of fraction and three of exponent.
pub fn float(bits: u64) -> Option<u8> {
    let fits = bits << 16 == 0 && matches!(bits >> 54 & 0x1FF, 0x0FF | 0x100);
    fits.then_some((bits >> 56 & 0x80 | bits >> 48 & 0x7F) as u8)
}
