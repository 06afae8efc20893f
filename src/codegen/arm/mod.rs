//! The 32-bit ARM target: ARMv7-A in Thumb-2, with VFPv3-D16 and no divide instruction, for Linux.
//!
//! Its IR has been through `opt/split`, so a word has 32 bits. Most short encodings set the flags, so
//! instructions are made to keep them, and `peephole` frees those after which they are dead.

mod emit;
mod encode;
mod immediate;
mod instruction;
mod peephole;
mod primitives;
mod register;
mod select;
mod thumb;
mod thunks;

use std::fmt;

use object::elf::{EF_ARM_ABI_FLOAT_HARD, EF_ARM_EABI_VER5, EM_ARM, R_ARM_GLOB_DAT};

use self::instruction::{Condition, Instruction, Kind};
use super::convention::{Signature, SystemCalls};
use super::fragment::Code;
use super::label::{Label, Labels};
use super::listing::{Syntax, gnu};
use super::machine::Action;
use super::operand::Operand;
use super::primitives::Primitives;
use super::register::{Register, RegisterFile};
use super::target::Target;
use crate::abi::Machine;
use crate::elf;
use crate::ir::{AbiCheck, Edge, Function, Op, Value};
use crate::source::Span;

pub enum Arm {}

type Selector<'a> = super::select::Selector<'a, Arm>;
type Emitter<'a> = super::emit::Emitter<'a, Arm>;
type Listing<'a> = super::listing::Listing<'a, Arm>;
type Item = super::routine::Item<Arm>;
type Operation = super::load_store::Operation<Instruction>;

#[allow(private_interfaces, reason = "as for the trait")]
impl Target for Arm {
    type Operation = Operation;
    type Instruction = Instruction;
    type Condition = Condition;
    type Special = std::convert::Infallible;
    type Selection = ();
    type Mover = emit::Mover;
    type Encoder = encode::Encoder;

    const MACHINE: Machine = Machine::Arm;
    const ELF: elf::Machine = elf::Machine {
        name: "32-bit ARM",
        number: EM_ARM,
        flags: EF_ARM_EABI_VER5.0 | EF_ARM_ABI_FLOAT_HARD,
        is_64: false,
        page: 0x1_0000,
        executable_base: 0x1_0000,
        code_alignment: 2,
        mode_bit: 1,
        constant_alignment: 4,
        import_relocation: R_ARM_GLOB_DAT,
        has_addends: false,
        interpreter: "/lib/ld-linux-armhf.so.3",
        library_folders: &[
            "/usr/lib/arm-linux-gnueabihf",
            "/lib/arm-linux-gnueabihf",
            "/usr/arm-linux-gnueabihf/lib",
        ],
        abi_hash_offset: thunks::ABI_HASH_OFFSET,
    };
    const REGISTERS: RegisterFile = register::FILE;
    const SYSTEM_CALLS: SystemCalls = register::LINUX;
    const VECTOR_REGISTERS: usize = 0;
    const PRIMITIVES: Primitives<Instruction> = primitives::ALL;
    const RETURN_ADDRESS_BYTES: i32 = 0;
    /// C wants 8, which the thunk of a C function sees to.
    const STACK_ALIGNMENT: i32 = 4;
    const ADDRESS_LIMIT: u64 = 1 << 31;

    fn signature(function: &Function) -> Signature {
        register::signature(function)
    }

    /// There are too few registers for words to spare one.
    fn is_worth_hoisting(constant: &Op) -> bool {
        matches!(constant, Op::Float(_))
    }

    fn select(selector: &mut Selector, value: Value) {
        selector.operation(value);
    }

    fn select_branch(selector: &mut Selector, value: Value, _: &[Edge]) -> Condition {
        selector.condition(value)
    }

    fn select_switch(selector: &mut Selector, index: Value, cases: i64, table: Label) {
        selector.switch(index, cases, table);
    }

    fn emit(emitter: &mut Emitter, operation: &Operation) {
        emitter.operate(operation);
    }

    fn emit_condition(emitter: &mut Emitter, condition: Condition) -> Condition {
        emitter.condition(condition)
    }

    fn emit_action(emitter: &mut Emitter, action: Action<Self>, _: Operand) {
        match action {
            Action::Enter => {}
            Action::Call(callee) => emitter.append(Kind::Call(callee).into()),
            Action::SystemCall(number) => emitter.append(Kind::SystemCall(number).into()),
        }
    }

    fn tidy(code: &mut Code<Self>) {
        super::copies::remove_needless(code);
        peephole::shorten(code);
    }

    fn export_thunk(check: AbiCheck, span: Span, labels: &mut Labels) -> Vec<Item> {
        super::load_store::thunks::export(check, Kind::Hash(check.hash).into(), span, labels)
    }

    fn import_thunk(
        function: &Function,
        signature: &Signature,
        slot: Label,
        labels: &mut Labels,
    ) -> Vec<Item> {
        match function.is_c_import() {
            true => thunks::c_import(function, signature.stack_bytes / 2, slot, labels),
            false => thunks::import(function, slot, labels),
        }
    }

    const SYNTAX: Syntax = gnu::syntax(
        "@",
        ".syntax unified\n.arch armv7-a\n.fpu vfpv3-d16\n.eabi_attribute Tag_ABI_VFP_args, 1\n.thumb",
    );
    const RETURN_ADDRESS_COLUMN: u16 = gimli::Arm::LR.0;

    fn write_instruction(
        listing: &Listing,
        out: &mut String,
        instruction: &Instruction,
        length: u8,
    ) -> fmt::Result {
        encode::spell(listing, out, instruction, length);
        Ok(())
    }

    fn dwarf_number(register: Register) -> u16 {
        u16::from(register.is_float()) * gimli::Arm::D0.0 + register.index() as u16
    }
}
