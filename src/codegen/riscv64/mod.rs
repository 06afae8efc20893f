//! The RISC-V target: RV64GC, with no later extension, for Linux.
//!
//! All addresses count from the program counter, so executables and libraries have the same code.

mod compress;
mod constants;
mod emit;
mod encode;
mod instruction;
mod opcode;
mod primitives;
mod register;
mod select;
mod spelling;
mod thunks;

use std::convert::Infallible;
use std::fmt;

use object::elf::{EF_RISCV_FLOAT_ABI_DOUBLE, EF_RISCV_RVC, EM_RISCV, R_RISCV_64};

use self::instruction::{Instruction, Test, fits};
use super::convention::{Signature, SystemCalls};
use super::copies;
use super::fragment::Code;
use super::label::{Label, Labels};
use super::listing::Syntax;
use super::load_store::{self, Operation};
use super::machine::Action;
use super::operand::Operand;
use super::primitives::Primitives;
use super::register::{Register, RegisterFile};
use super::target::Target;
use crate::abi::Machine;
use crate::elf;
use crate::ir::{AbiCheck, Edge, Function, Op, Value};
use crate::source::Span;

pub enum Riscv64 {}

type Selector<'a> = super::select::Selector<'a, Riscv64>;
type Emitter<'a> = super::emit::Emitter<'a, Riscv64>;
type Listing<'a> = super::listing::Listing<'a, Riscv64>;
type Item = super::routine::Item<Riscv64>;

#[allow(private_interfaces, reason = "as for the trait")]
impl Target for Riscv64 {
    type Operation = Operation<Instruction>;
    type Instruction = Instruction;
    type Condition = Test;
    type Special = Infallible;
    type Selection = ();
    type Mover = load_store::Mover;
    type Encoder = encode::Encoder;

    const MACHINE: Machine = Machine::Riscv64;
    const ELF: elf::Machine = elf::Machine {
        name: "RISC-V",
        number: EM_RISCV,
        flags: EF_RISCV_RVC.0 | EF_RISCV_FLOAT_ABI_DOUBLE.0,
        is_64: true,
        page: 0x1000,
        executable_base: 0x1_0000,
        code_alignment: 2,
        mode_bit: 0,
        constant_alignment: 8,
        import_relocation: R_RISCV_64,
        has_addends: true,
        interpreter: "/lib/ld-linux-riscv64-lp64d.so.1",
        library_folders: &[
            "/usr/lib/riscv64-linux-gnu",
            "/lib/riscv64-linux-gnu",
            "/usr/riscv64-linux-gnu/lib",
        ],
        abi_hash_offset: thunks::ABI_HASH_OFFSET,
    };
    const REGISTERS: RegisterFile = register::FILE;
    const SYSTEM_CALLS: SystemCalls = register::SYSTEM_CALLS;
    const VECTOR_REGISTERS: usize = 0;
    const PRIMITIVES: Primitives<Instruction> = primitives::ALL;
    const RETURN_ADDRESS_BYTES: i32 = 0;
    const STACK_ALIGNMENT: i32 = 16;
    const ADDRESS_LIMIT: u64 = (1 << 31) - (1 << 25);

    fn signature(function: &Function) -> Signature {
        register::signature(function)
    }

    fn is_worth_hoisting(constant: &Op) -> bool {
        !matches!(*constant, Op::Word(word) if fits(word, 12))
    }

    fn select(selector: &mut Selector, value: Value) {
        selector.operation(value);
    }

    fn select_branch(selector: &mut Selector, value: Value, _: &[Edge]) -> Test {
        selector.test(value)
    }

    fn select_switch(selector: &mut Selector, index: Value, cases: i64, table: Label) {
        selector.switch(index, cases, table);
    }

    fn emit(emitter: &mut Emitter, operation: &Self::Operation) {
        emitter.operate(operation);
    }

    fn emit_condition(emitter: &mut Emitter, test: Test) -> Test {
        Test::new(
            test.relation,
            emitter.loaded(test.left),
            emitter.loaded(test.right),
        )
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

    const SYNTAX: Syntax = spelling::SYNTAX;
    const RETURN_ADDRESS_COLUMN: u16 = gimli::RiscV::RA.0;

    /// Unless it is told from the start that code may be compressed, the assembler pads it to 4 bytes.
    fn write_head(listing: &Listing, out: &mut fmt::Formatter) -> fmt::Result {
        listing.gnu_head(out, " -march=rv64gc")
    }

    fn write_instruction(
        listing: &Listing,
        out: &mut String,
        instruction: &Instruction,
        length: u8,
    ) -> fmt::Result {
        spelling::write(listing, out, instruction, length)
    }

    /// DWARF too has the floats' registers after the words'.
    fn dwarf_number(register: Register) -> u16 {
        register.number() as u16
    }
}
