//! The primitives for threads. Each parameter is one half, and a result is two.

use super::instruction::{Instruction, Kind};
use super::register::R;
use crate::codegen::primitives::{Primitives, Verbatim};
use crate::codegen::register::RegisterSet;
use crate::ir::Primitive::*;

#[rustfmt::skip]
pub const TABLE: &[Verbatim] = &[
    Verbatim(CompareAndSwap, &[0xBF, 0xF3, 0x5B, 0x8F], "dmb ish"),
    Verbatim(CompareAndSwap, &[0x50, 0xE8, 0x00, 0x3F], "ldrex r3, [r0]"),
    Verbatim(CompareAndSwap, &[0x8B, 0x42], "cmp.n r3, r1"),
    Verbatim(CompareAndSwap, &[0x04, 0xD1], "bne.n . + 12"),
    Verbatim(CompareAndSwap, &[0x40, 0xE8, 0x00, 0x2C], "strex ip, r2, [r0]"),
    Verbatim(CompareAndSwap, &[0xBC, 0xF1, 0x00, 0x0F], "cmp.w ip, #0"),
    Verbatim(CompareAndSwap, &[0xF6, 0xD1], "bne.n . - 16"),
    Verbatim(CompareAndSwap, &[0xBF, 0xF3, 0x5B, 0x8F], "dmb ish"),
    Verbatim(CompareAndSwap, &[0x18, 0x46], "mov r0, r3"),
    Verbatim(CompareAndSwap, &[0x00, 0x21], "movs.n r1, #0"),

    Verbatim(Fence, &[0xBF, 0xF3, 0x5B, 0x8F], "dmb ish"),

    Verbatim(Pause, &[0x10, 0xBF], "yield.n"),

    Verbatim(ThreadPointer, &[0x1D, 0xEE, 0x70, 0x0F], "mrc p15, 0, r0, c13, c0, 3"),
    Verbatim(ThreadPointer, &[0x00, 0x21], "movs.n r1, #0"),

    Verbatim(Clone, &[0x90, 0xB4], "push.n {r4, r7}"),
    Verbatim(Clone, &[0x0C, 0x46], "mov r4, r1"),
    Verbatim(Clone, &[0x78, 0x27], "movs.n r7, #120"),
    Verbatim(Clone, &[], ""),
    Verbatim(Clone, &[0x08, 0xB9], "cbnz r0, . + 6"),
    Verbatim(Clone, &[0x68, 0x46], "mov r0, sp"),
    Verbatim(Clone, &[0x90, 0x47], "blx r2"),
    Verbatim(Clone, &[0xC1, 0x17], "asrs.n r1, r0, #31"),
    Verbatim(Clone, &[0x90, 0xBC], "pop.n {r4, r7}"),

    Verbatim(Call, &[0x08, 0x47], "bx r1"),
];

pub const ALL: Primitives<Instruction> = Primitives {
    table: TABLE,
    row: |row| Kind::Verbatim(row).into(),
    system_call: |number| Kind::SystemCall(number).into(),
    clobbers: RegisterSet::of(&[R[0], R[1], R[3]]),
};
