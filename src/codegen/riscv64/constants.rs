//! Makes any word from immediates of 12 and 20 bits, in at most six instructions.

use smallvec::smallvec;

use super::instruction::{Basic, Basics, fits, low_part};
use super::opcode::Opcode::{self, Add, Addi, Addiw, Lui, Slli, Srli};
use super::register::{T1, ZERO};
use crate::codegen::register::Register;

/// A word of more than 32 bits may change `t1`.
pub fn make(to: Register, word: i64) -> Basics {
    let by_shifts = by_shifts(to, word);
    if by_shifts.len() <= 2 {
        return by_shifts;
    }
    let ways = [
        Some(by_shifts),
        from_the_top(to, word),
        (to != T1).then(|| by_halves(to, word)),
    ];
    let ways = ways.into_iter().flatten();
    ways.min_by_key(Basics::len).unwrap_or_default()
}

fn then(mut basics: Basics, opcode: Opcode, to: Register, immediate: i32) -> Basics {
    if immediate != 0 {
        basics.push(Basic::immediate(opcode, to, immediate).to(to));
    }
    basics
}

/// Makes the upper bits, shifts them into place, and adds the low 12.
fn by_shifts(to: Register, word: i64) -> Basics {
    let low = low_part(word);
    let high = word.wrapping_sub(low.into());
    if high == 0 {
        return smallvec![Basic::immediate(Addi, ZERO, low).to(to)];
    }
    if fits(word, 32) {
        let upper = Basic::immediate(Lui, ZERO, high as i32 >> 12).to(to);
        return then(smallvec![upper], Addiw, to, low);
    }
    let mut zeros = high.trailing_zeros();
    // `lui` brings 12 zeros of its own.
    if !fits(high >> zeros, 12) && fits(high >> (zeros - 12), 32) {
        zeros -= 12;
    }
    let shifted = then(by_shifts(to, high >> zeros), Slli, to, zeros as i32);
    then(shifted, Addi, to, low)
}

/// For a mask, whose leading zeros a shift to the right brings in.
fn from_the_top(to: Register, word: i64) -> Option<Basics> {
    let zeros = word.leading_zeros();
    let filled = || by_shifts(to, !(!word << zeros));
    (zeros > 0).then(|| then(filled(), Srli, to, zeros as i32))
}

fn by_halves(to: Register, word: i64) -> Basics {
    let low = i64::from(word as i32);
    let high = word.wrapping_sub(low) >> 32;
    let mut basics = by_shifts(to, low);
    let mut upper = to;
    if high != low {
        upper = T1;
        basics.extend(by_shifts(T1, high));
    }
    basics.push(Basic::immediate(Slli, upper, 32).to(T1));
    basics.push(Basic::binary(Add, to, T1).to(to));
    basics
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::codegen::riscv64::register::T0;

    fn run(basics: &Basics) -> i64 {
        let mut registers = [0i64; 32];
        for basic in basics {
            let (left, immediate) = (registers[basic.left.index()], i64::from(basic.immediate));
            assert!(fits(immediate, if basic.opcode == Lui { 20 } else { 12 }));
            registers[basic.to.index()] = match basic.opcode {
                Lui => immediate << 12,
                Addi => left.wrapping_add(immediate),
                Addiw => (left.wrapping_add(immediate) as i32).into(),
                Slli => left << immediate,
                Srli => (left as u64 >> immediate) as i64,
                Add => left.wrapping_add(registers[basic.right.index()]),
                other => panic!("{other:?} makes no constant"),
            };
        }
        registers[T0.index()]
    }

    proptest! {
        #[test]
        fn any_word_is_made_in_six_instructions(bits: i64, nudge in -2049..2049i64) {
            for shift in 0..64 {
                for word in [bits << shift, bits >> shift, 1 << shift, -1 << shift] {
                    for word in [word, word.wrapping_add(nudge), word.wrapping_sub(1)] {
                        let basics = make(T0, word);
                        prop_assert_eq!((run(&basics), basics.len() <= 6), (word, true));
                    }
                }
            }
        }
    }
}
