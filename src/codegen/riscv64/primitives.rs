//! The primitives for threads.

use super::instruction::Instruction;
use crate::codegen::primitives::{Primitives, Verbatim};
use crate::codegen::register::Class;
use crate::codegen::register::RegisterSet;
use crate::ir::Primitive::*;

#[rustfmt::skip]
pub const TABLE: &[Verbatim] = &[
    Verbatim(CompareAndSwap, &[0x0F, 0x00, 0x30, 0x03], "fence rw, rw"),
    Verbatim(CompareAndSwap, &[0xAF, 0x26, 0x05, 0x10], "lr.w a3, (a0)"),
    Verbatim(CompareAndSwap, &[0x63, 0x95, 0xB6, 0x00], "bne a3, a1, . + 10"),
    Verbatim(CompareAndSwap, &[0x2F, 0x27, 0xC5, 0x18], "sc.w a4, a2, (a0)"),
    Verbatim(CompareAndSwap, &[0x75, 0xFB], "c.bnez a4, . - 12"),
    Verbatim(CompareAndSwap, &[0x0F, 0x00, 0x30, 0x03], "fence rw, rw"),
    Verbatim(CompareAndSwap, &[0x36, 0x85], "c.mv a0, a3"),

    Verbatim(Fence, &[0x0F, 0x00, 0x30, 0x03], "fence rw, rw"),

    Verbatim(Pause, &[0x0F, 0x00, 0x00, 0x01], ".insn 4, 0x0100000f # pause"),

    Verbatim(ThreadPointer, &[0x12, 0x85], "c.mv a0, tp"),

    Verbatim(Clone, &[0x2E, 0x87], "c.mv a4, a1"),
    Verbatim(Clone, &[0x93, 0x08, 0xC0, 0x0D], "addi a7, zero, 220"),
    Verbatim(Clone, &[], ""),
    Verbatim(Clone, &[0x19, 0xE1], "c.bnez a0, . + 6"),
    Verbatim(Clone, &[0x0A, 0x85], "c.mv a0, sp"),
    Verbatim(Clone, &[0x02, 0x96], "c.jalr a2"),

    Verbatim(Call, &[0x82, 0x85], "c.jr a1"),
];

pub const ALL: Primitives<Instruction> = Primitives {
    table: TABLE,
    row: Instruction::Verbatim,
    system_call: Instruction::SystemCall,
    clobbers: RegisterSet::of(&Class::Word.registers([10, 13, 14])),
};
