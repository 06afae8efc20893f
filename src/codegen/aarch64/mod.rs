//! The AArch64 target, ARMv8.0 with NEON, for Linux.
//!
//! A float operation is never fused with another, so that every machine gives the same bits.

mod emit;
mod encode;
mod immediate;
mod instruction;
mod opcode;
mod peephole;
mod primitives;
mod register;
mod select;
mod spelling;
mod thunks;

use std::fmt;

use object::elf::{EM_AARCH64, R_AARCH64_GLOB_DAT};

use self::instruction::{Condition, Instruction};
use super::convention::{Signature, SystemCalls};
use super::copies;
use super::fragment::Code;
use super::label::{Label, Labels};
use super::listing::{Syntax, gnu};
use super::load_store;
use super::machine::Action;
use super::operand::Operand;
use super::primitives::Primitives;
use super::register::{Register, RegisterFile};
use super::target::Target;
use crate::abi::Machine;
use crate::elf;
use crate::ir::{AbiCheck, Edge, Function, Op, Value};
use crate::source::Span;

pub enum Aarch64 {}

type Operation = load_store::Operation<Instruction>;
type Selector<'a> = super::select::Selector<'a, Aarch64>;
type Emitter<'a> = super::emit::Emitter<'a, Aarch64>;
type Listing<'a> = super::listing::Listing<'a, Aarch64>;
type Item = super::routine::Item<Aarch64>;

#[allow(private_interfaces, reason = "as for the trait")]
impl Target for Aarch64 {
    type Operation = Operation;
    type Instruction = Instruction;
    type Condition = Condition;
    type Special = std::convert::Infallible;
    type Selection = ();
    type Mover = load_store::Mover;
    type Encoder = encode::Encoder;

    const MACHINE: Machine = Machine::Aarch64;
    const ELF: elf::Machine = elf::Machine {
        name: "AArch64",
        number: EM_AARCH64,
        flags: 0,
        is_64: true,
        page: 0x1_0000,
        executable_base: 0x40_0000,
        code_alignment: 4,
        mode_bit: 0,
        constant_alignment: 1,
        import_relocation: R_AARCH64_GLOB_DAT,
        has_addends: true,
        interpreter: "/lib/ld-linux-aarch64.so.1",
        library_folders: &[
            "/usr/lib/aarch64-linux-gnu",
            "/lib/aarch64-linux-gnu",
            "/usr/aarch64-linux-gnu/lib",
        ],
        abi_hash_offset: thunks::ABI_HASH_OFFSET,
    };
    const REGISTERS: RegisterFile = register::FILE;
    const SYSTEM_CALLS: SystemCalls = register::SYSTEM_CALLS;
    /// The rest are left for the loop's other floats.
    const VECTOR_REGISTERS: usize = 24;
    const PRIMITIVES: Primitives<Instruction> = primitives::ALL;
    const RETURN_ADDRESS_BYTES: i32 = 0;
    const STACK_ALIGNMENT: i32 = 16;
    const ADDRESS_LIMIT: u64 = 1 << 31;

    fn signature(function: &Function) -> Signature {
        register::signature(function)
    }

    fn is_worth_hoisting(constant: &Op) -> bool {
        match *constant {
            Op::Word(word) => immediate::single_move(word).is_none(),
            _ => true,
        }
    }

    fn select(selector: &mut Selector, value: Value) {
        selector.operation(value);
    }

    fn select_branch(selector: &mut Selector, value: Value, _: &[Edge]) -> Condition {
        selector.branch_condition(value)
    }

    fn select_switch(selector: &mut Selector, index: Value, cases: i64, table: Label) {
        selector.switch_through(index, cases, table);
    }

    fn emit(emitter: &mut Emitter, operation: &Operation) {
        emitter.operate(operation);
    }

    fn emit_condition(emitter: &mut Emitter, mut condition: Condition) -> Condition {
        if let Condition::Zero { register, .. } | Condition::Bit { register, .. } = &mut condition {
            *register = emitter.loaded(*register);
        }
        condition
    }

    fn emit_action(emitter: &mut Emitter, action: Action<Self>, _: Operand) {
        match action {
            Action::Enter => {}
            Action::Call(callee) => emitter.append(Instruction::Call(callee)),
            Action::SystemCall(number) => emitter.append(Instruction::SystemCall(number)),
        }
    }

    fn tidy(code: &mut Code<Self>) {
        copies::remove_needless(code);
        peephole::merge(code);
    }

    fn export_thunk(check: AbiCheck, span: Span, labels: &mut Labels) -> Vec<Item> {
        load_store::thunks::export(check, Instruction::Data(check.hash), span, labels)
    }

    fn import_thunk(
        function: &Function,
        _: &Signature,
        slot: Label,
        labels: &mut Labels,
    ) -> Vec<Item> {
        thunks::import(function, slot, labels)
    }

    const SYNTAX: Syntax = gnu::syntax("//", ".arch armv8-a");
    const RETURN_ADDRESS_COLUMN: u16 = gimli::AArch64::X30.0;

    fn write_instruction(
        listing: &Listing,
        out: &mut String,
        instruction: &Instruction,
        length: u8,
    ) -> fmt::Result {
        spelling::write(listing, out, instruction, length)
    }

    fn dwarf_number(register: Register) -> u16 {
        register.index() as u16 + u16::from(register.is_float()) * gimli::AArch64::V0.0
    }
}
