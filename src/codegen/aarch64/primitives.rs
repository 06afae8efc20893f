//! The primitives for threads, in the instructions that every ARMv8.0 has.

use super::instruction::Instruction;
use super::register::x;
use crate::codegen::primitives::{Primitives, Verbatim};
use crate::codegen::register::RegisterSet;
use crate::ir::Primitive::*;

#[rustfmt::skip]
pub const TABLE: &[Verbatim] = &[
    Verbatim(CompareAndSwap, &[0xBF, 0x3B, 0x03, 0xD5], "dmb ish"),
    Verbatim(CompareAndSwap, &[0x03, 0x7C, 0x5F, 0x88], "ldxr w3, [x0]"),
    Verbatim(CompareAndSwap, &[0x7F, 0x00, 0x01, 0x6B], "cmp w3, w1"),
    Verbatim(CompareAndSwap, &[0x61, 0x00, 0x00, 0x54], "b.ne . + 12"),
    Verbatim(CompareAndSwap, &[0x02, 0x7C, 0x04, 0x88], "stxr w4, w2, [x0]"),
    Verbatim(CompareAndSwap, &[0x84, 0xFF, 0xFF, 0x35], "cbnz w4, . - 16"),
    Verbatim(CompareAndSwap, &[0xBF, 0x3B, 0x03, 0xD5], "dmb ish"),
    Verbatim(CompareAndSwap, &[0xE0, 0x03, 0x03, 0x2A], "mov w0, w3"),

    Verbatim(Fence, &[0xBF, 0x3B, 0x03, 0xD5], "dmb ish"),

    Verbatim(Pause, &[0xDF, 0x3F, 0x03, 0xD5], "isb"),

    Verbatim(ThreadPointer, &[0x40, 0xD0, 0x3B, 0xD5], "mrs x0, tpidr_el0"),

    Verbatim(Clone, &[0xE4, 0x03, 0x01, 0xAA], "mov x4, x1"),
    Verbatim(Clone, &[0x88, 0x1B, 0x80, 0xD2], "mov x8, #220"),
    Verbatim(Clone, &[], ""),
    Verbatim(Clone, &[0x60, 0x00, 0x00, 0xB5], "cbnz x0, . + 12"),
    Verbatim(Clone, &[0xE0, 0x03, 0x00, 0x91], "mov x0, sp"),
    Verbatim(Clone, &[0x40, 0x00, 0x3F, 0xD6], "blr x2"),

    Verbatim(Call, &[0x20, 0x00, 0x1F, 0xD6], "br x1"),
];

pub const ALL: Primitives<Instruction> = Primitives {
    table: TABLE,
    row: Instruction::Verbatim,
    system_call: Instruction::SystemCall,
    clobbers: RegisterSet::of(&[x(0), x(3), x(4)]),
};
