//! The primitives for threads. This machine keeps by itself the order that `Fence` asks for.

use super::instruction::{Instruction, Mnemonic};
use super::register::RAX;
use crate::codegen::primitives::{Primitives, Verbatim};
use crate::codegen::register::RegisterSet;
use crate::ir::Primitive::*;

#[rustfmt::skip]
pub const TABLE: &[Verbatim] = &[
    Verbatim(CompareAndSwap, &[0x89, 0xF0], "mov eax, esi"),
    Verbatim(CompareAndSwap, &[0xF0, 0x0F, 0xB1, 0x17], "lock cmpxchg [rdi], edx"),

    Verbatim(Pause, &[0xF3, 0x90], "pause"),

    Verbatim(ThreadPointer, &[0x64, 0x48, 0x8B, 0x04, 0x25, 0x00, 0x00, 0x00, 0x00], "mov rax, [abs fs:0]"),

    Verbatim(Clone, &[0x49, 0x89, 0xD1], "mov r9, rdx"),
    Verbatim(Clone, &[0x49, 0x89, 0xF2], "mov r10, rsi"),
    Verbatim(Clone, &[0xB8, 0x38, 0x00, 0x00, 0x00], "mov eax, 56"),
    Verbatim(Clone, &[], ""),
    Verbatim(Clone, &[0x85, 0xC0], "test eax, eax"),
    Verbatim(Clone, &[0x75, 0x06], "jnz short $ + 8"),
    Verbatim(Clone, &[0x48, 0x89, 0xE7], "mov rdi, rsp"),
    Verbatim(Clone, &[0x41, 0xFF, 0xD1], "call r9"),

    Verbatim(Call, &[0xFF, 0xE6], "jmp rsi"),
];

pub const ALL: Primitives<Instruction> = Primitives {
    table: TABLE,
    row: |row| Instruction::bare(Mnemonic::Verbatim(row)),
    system_call: |number| Instruction::bare(Mnemonic::Syscall(number)),
    clobbers: RegisterSet::only(RAX),
};
