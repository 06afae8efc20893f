//! The x86-64 target, with SSE2, for Linux.

mod assembler;
mod emit;
mod encode;
mod forms;
mod instruction;
mod nasm;
mod operation;
mod peephole;
mod primitives;
mod register;
mod select;
mod spelling;
mod thunks;

use std::fmt::{self, Formatter};

use object::elf::{EM_X86_64, R_X86_64_GLOB_DAT};

pub use self::assembler::assemble;
use self::instruction::{Flag, Instruction, NEAR};
use self::operation::{Operation, Special};
use super::convention::{Signature, SystemCalls};
use super::copies;
use super::fragment::Code;
use super::label::{Label, Labels};
use super::listing::Syntax;
use super::machine::Action;
use super::operand::Operand;
use super::primitives::Primitives;
use super::register::{Register, RegisterFile, RegisterSet};
use super::target::{Mover, Target};
use crate::abi::Machine;
use crate::elf;
use crate::ir::{AbiCheck, Edge, Function, Value};
use crate::source::Span;

pub enum X86_64 {}

type Selector<'a> = super::select::Selector<'a, X86_64>;
type Emitter<'a> = super::emit::Emitter<'a, X86_64>;
type Listing<'a> = super::listing::Listing<'a, X86_64>;
type Item = super::routine::Item<X86_64>;
type Line = super::routine::Line<Instruction>;

#[allow(private_interfaces, reason = "as for the trait")]
impl Target for X86_64 {
    type Operation = Operation;
    type Instruction = Instruction;
    type Condition = Flag;
    type Special = Special;
    type Selection = select::Selection;
    type Mover = Self;
    type Encoder = encode::Encoder;

    const MACHINE: Machine = Machine::X86_64;
    const ELF: elf::Machine = elf::Machine {
        name: "x86-64",
        number: EM_X86_64,
        flags: 0,
        is_64: true,
        page: 0x1000,
        executable_base: 0x40_0000,
        code_alignment: 1,
        mode_bit: 0,
        constant_alignment: 1,
        import_relocation: R_X86_64_GLOB_DAT,
        has_addends: true,
        interpreter: "/lib64/ld-linux-x86-64.so.2",
        library_folders: &[
            "/usr/lib/x86_64-linux-gnu",
            "/lib/x86_64-linux-gnu",
            "/usr/lib64",
        ],
        abi_hash_offset: thunks::ABI_HASH_OFFSET,
    };
    const REGISTERS: RegisterFile = register::FILE;
    const SYSTEM_CALLS: SystemCalls = register::SYSTEM_CALLS;
    const FINALISER: Register = register::RDX;
    /// Three registers are left for the loop's other floats.
    const VECTOR_REGISTERS: usize = 13;
    const PRIMITIVES: Primitives<Instruction> = primitives::ALL;
    const RETURN_ADDRESS_BYTES: i32 = 8;
    const STACK_ALIGNMENT: i32 = 8;
    const ADDRESS_LIMIT: u64 = (1 << 31) - NEAR as u64;

    fn signature(function: &Function) -> Signature {
        register::signature(function)
    }

    fn select(selector: &mut Selector, value: Value) {
        selector.operation(value);
    }

    fn select_branch(selector: &mut Selector, value: Value, edges: &[Edge]) -> Flag {
        let flag = selector.condition(value);
        selector.step_after_test(value, edges);
        flag
    }

    fn select_switch(selector: &mut Selector, index: Value, cases: i64, table: Label) {
        selector.switch(index, cases, table);
    }

    fn emit(emitter: &mut Emitter, operation: &Operation) {
        emitter.operation(operation);
    }

    fn emit_condition(_: &mut Emitter, flag: Flag) -> Flag {
        flag
    }

    fn emit_action(emitter: &mut Emitter, action: Action<Self>, last_input: Operand) {
        emitter.act(action, last_input);
    }

    fn tidy(code: &mut Code<Self>) {
        copies::remove_needless(code);
        peephole::shorten(code);
    }

    fn export_thunk(check: AbiCheck, span: Span, labels: &mut Labels) -> Vec<Item> {
        thunks::export(check, span, labels)
    }

    fn prologue_mark() -> Vec<Instruction> {
        thunks::prologue_mark()
    }

    fn import_thunk(
        function: &Function,
        signature: &Signature,
        slot: Label,
        labels: &mut Labels,
    ) -> Vec<Item> {
        thunks::import(function, signature.stack_bytes / 8, slot, labels)
    }

    fn assembly_source(name: &str) -> Option<&'static str> {
        assembler::source_of(name)
    }

    fn parse_assembly(text: &str, entry: Label, labels: &mut Labels) -> Result<Vec<Item>, String> {
        assembler::parse(text, entry, labels)
    }

    const SYNTAX: Syntax = nasm::SYNTAX;
    const RETURN_ADDRESS_COLUMN: u16 = gimli::X86_64::RA.0;

    fn write_head(listing: &Listing, out: &mut Formatter) -> fmt::Result {
        listing.head(out)
    }

    fn write_instruction(
        listing: &Listing,
        out: &mut String,
        instruction: &Instruction,
        length: u8,
    ) -> fmt::Result {
        listing.instruction(out, instruction, length)
    }

    fn write_tail(listing: &Listing, out: &mut Formatter) -> fmt::Result {
        listing.constants(out)?;
        listing.zeroed(out)?;
        listing.container(out)
    }

    fn dwarf_number(register: Register) -> u16 {
        register::dwarf_number(register)
    }
}

#[allow(private_interfaces, reason = "as for the trait")]
impl Mover<X86_64> for X86_64 {
    fn copy(emitter: &mut Emitter, to: Operand, from: Operand, narrow: bool) {
        emitter.copy(to, from, narrow);
    }

    fn set_aside(emitter: &mut Emitter, from: Operand) {
        emitter.push(from);
    }

    fn take_back(emitter: &mut Emitter, to: Operand) {
        emitter.pop(to);
    }

    fn save(emitter: &mut Emitter, saved: RegisterSet, unread: RegisterSet, outgoing: i32) {
        emitter.save(saved, unread, outgoing);
    }

    fn restore(emitter: &mut Emitter, saved: RegisterSet, outgoing: i32) {
        emitter.restore(saved, outgoing);
    }

    fn prologue(emitter: &mut Emitter, saved: RegisterSet, local_bytes: i32) {
        saved.into_iter().for_each(|one| emitter.push(one.into()));
        emitter.reserve(local_bytes);
    }

    fn epilogue(emitter: &mut Emitter, saved: RegisterSet, local_bytes: i32) {
        emitter.release(local_bytes);
        (saved.into_iter().rev()).for_each(|one| emitter.pop(one.into()));
    }
}
