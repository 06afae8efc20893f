//! All that shared code generation knows of a machine.
//!
//! A target is a type with no values that implements [`Target`]. It brings three kinds of data of its
//! own, which shared code sees only through the small traits below: an [`Operation`] is on virtual
//! registers, an [`Instruction`] is on real ones, and a [`Condition`] decides a branch.
//!
//! Shared code assumes only that a machine is little-endian, has at most 32 registers for words and
//! 32 for floats, and has a stack that grows down. Operations may have any number of operands,
//! instructions any lengths, and a branch may read flags or registers. Each value gets one register
//! and eight bytes of stack, so for a 32-bit machine the IR's words must be split beforehand.

// The trait is public only so that a caller can name a target. Nobody outside can implement it.
#![allow(private_interfaces, private_bounds)]

use std::fmt::{self, Debug, Formatter};
use std::hash::Hash;
use std::ops::RangeInclusive;

use super::convention::{Signature, SystemCalls};
use super::emit::Emitter;
use super::fragment::Code;
use super::label::{Label, Labels};
use super::listing::{Listing, Syntax};
use super::machine::{Access, Action, Tie};
use super::operand::Operand;
use super::primitives::Primitives;
use super::register::{Class, Register, RegisterFile, RegisterSet};
use super::routine::Item;
use super::select::Selector;
use crate::abi::Machine;
use crate::elf;
use crate::ir::{AbiCheck, Edge, Function, Op, Type, Value};
use crate::source::Span;

pub trait Target: Sized + 'static {
    type Operation: Operation;
    type Instruction: Instruction<Condition = Self::Condition>;
    type Condition: Condition;
    /// An operation, other than a call, whose operands must lie in certain registers.
    type Special: Copy;
    /// What the target's part of selection remembers from one value to the next.
    type Selection: Default;
    type Mover: Mover<Self>;
    type Encoder: Encoder<Instruction = Self::Instruction>;

    // The machine and its conventions.

    const MACHINE: Machine;
    const ELF: elf::Machine;
    const REGISTERS: RegisterFile;
    const SYSTEM_CALLS: SystemCalls;
    /// Where the loader leaves, for the entry, the function that runs the libraries' destructors.
    const FINALISER: Register = Self::SYSTEM_CALLS.result;
    const PRIMITIVES: Primitives<Self::Instruction>;
    /// How many vectors may be live at once, or 0 if the target has none.
    const VECTOR_REGISTERS: usize;
    /// What a call puts on the stack, which is nothing where there is a link register.
    const RETURN_ADDRESS_BYTES: i32;
    /// The stack pointer stays a multiple of this.
    const STACK_ALIGNMENT: i32;
    /// All code and static data must lie below this address, for instructions to reach them.
    const ADDRESS_LIMIT: u64;

    fn signature(function: &Function) -> Signature;

    /// Rounded up, to keep the stack aligned.
    fn aligned(bytes: i32) -> i32 {
        (bytes + Self::STACK_ALIGNMENT - 1) & -Self::STACK_ALIGNMENT
    }

    fn register_bytes(registers: RegisterSet) -> i32 {
        let [words, floats] = Class::ALL.map(|class| (registers & class.all()).len() as i32);
        Self::ELF.word_size() as i32 * words + 8 * floats
    }

    /// The room that saved registers take in a frame.
    fn saved_bytes(saved: RegisterSet) -> i32 {
        Self::aligned(Self::register_bytes(saved))
    }

    // Selection. Calls, parameters, results and edges are the selector's own business.

    /// Whether a constant that a hot loop needs in a register had best be made before the loop.
    fn is_worth_hoisting(_constant: &Op) -> bool {
        false
    }
    /// Pushes the steps of an operation on numbers or memory.
    fn select(selector: &mut Selector<Self>, value: Value);
    /// Pushes the steps that must come just before a branch. The condition holds unless `value` is 0.
    fn select_branch(
        selector: &mut Selector<Self>,
        value: Value,
        edges: &[Edge],
    ) -> Self::Condition;
    /// Pushes a guard, unless `index` is sure to be below `cases`, and then a jump through `table`.
    fn select_switch(selector: &mut Selector<Self>, index: Value, cases: i64, table: Label);

    // Emission, in which each virtual register has its home.

    fn emit(emitter: &mut Emitter<Self>, operation: &Self::Operation);
    /// The same condition on real registers.
    fn emit_condition(emitter: &mut Emitter<Self>, condition: Self::Condition) -> Self::Condition;
    /// The inputs are in their places, and the last of them is at `last_input`.
    fn emit_action(emitter: &mut Emitter<Self>, action: Action<Self>, last_input: Operand);
    /// Peephole optimisation.
    fn tidy(code: &mut Code<Self>);

    // Routines that come from no IR.

    /// What stands before an export's body: its ABI hash, and the entry point for Vox callers.
    fn export_thunk(check: AbiCheck, span: Span, labels: &mut Labels) -> Vec<Item<Self>>;
    /// What gdb must find first in a function, to step past its prologue. It changes nothing.
    fn prologue_mark() -> Vec<Self::Instruction> {
        Vec::new()
    }
    /// Calls the address that the loader leaves in `slot`, after any ABI check.
    fn import_thunk(
        function: &Function,
        signature: &Signature,
        slot: Label,
        labels: &mut Labels,
    ) -> Vec<Item<Self>>;
    /// The text of a routine of `runtime-asm/`.
    fn assembly_source(_name: &str) -> Option<&'static str> {
        None
    }
    /// The first label in the text is the routine's own, `entry`.
    fn parse_assembly(
        _text: &str,
        _entry: Label,
        _labels: &mut Labels,
    ) -> Result<Vec<Item<Self>>, String> {
        Err("the target has no assembler".into())
    }

    // The listing, and DWARF.

    const SYNTAX: Syntax;
    /// The DWARF number of the return address.
    const RETURN_ADDRESS_COLUMN: u16;

    /// The directives that come before the code.
    fn write_head(listing: &Listing<Self>, out: &mut Formatter) -> fmt::Result {
        listing.gnu_head(out, "")
    }
    /// `length` is that of its encoding.
    fn write_instruction(
        listing: &Listing<Self>,
        out: &mut String,
        instruction: &Self::Instruction,
        length: u8,
    ) -> fmt::Result;
    /// The data, and whatever else comes after the code.
    fn write_tail(listing: &Listing<Self>, out: &mut Formatter) -> fmt::Result {
        listing.gnu_tail(out)
    }
    fn dwarf_number(register: Register) -> u16;
}

/// Makes copies and frames.
pub trait Mover<T: Target> {
    /// A register outside the allocator's that no copy from one register to another disturbs.
    const SPARE: Option<Register> = None;

    /// Copies anything to a real register or a place in the frame. It has no free register, and must
    /// disturb no condition. With `narrow`, the low half of a word is enough.
    fn copy(emitter: &mut Emitter<T>, to: Operand, from: Operand, narrow: bool);
    /// Keeps one value, outside the allocator's registers, while other copies are made.
    fn set_aside(emitter: &mut Emitter<T>, from: Operand);
    fn take_back(emitter: &mut Emitter<T>, to: Operand);
    /// Saves registers on the stack before an action, and leaves `outgoing` bytes below them. Those
    /// that are `unread` need not hold their values afterwards.
    fn save(emitter: &mut Emitter<T>, saved: RegisterSet, unread: RegisterSet, outgoing: i32);
    fn restore(emitter: &mut Emitter<T>, saved: RegisterSet, outgoing: i32);
    /// Saves registers for the caller, and makes room for `local_bytes` below them.
    fn prologue(emitter: &mut Emitter<T>, saved: RegisterSet, local_bytes: i32);
    fn epilogue(emitter: &mut Emitter<T>, saved: RegisterSet, local_bytes: i32);
}

/// A step on virtual registers. It may become several instructions.
pub trait Operation {
    /// Makes a virtual register from a constant or a load, or stores one.
    fn copy(to: Operand, from: Operand, ty: Type) -> Self;
    /// Reads come before writes.
    fn each_access(&self, visit: impl FnMut(Access));
    /// Visits its result with each operand in whose register the result had best be made.
    fn each_tie(&self, visit: impl FnMut(Register, Operand, Tie));
}

/// What a branch tests: flags that the steps before it have set, or registers.
pub trait Condition: Copy + Debug + Eq + Hash {
    fn negated(self) -> Self;
    fn each_register(&self, visit: impl FnMut(Register));
}

/// An element of the final stream.
pub trait Instruction: Copy + Debug + Eq + Hash {
    type Condition;

    const RETURN: Self;

    /// To a label in the same routine, or as a tail call, to another routine.
    fn jump(to: Label) -> Self;
    fn branch(condition: Self::Condition, to: Label) -> Self;
    fn control(&self) -> Control;
    fn each_label(&self, visit: impl FnMut(Label));
    /// The registers that its operands name.
    fn named(&self) -> RegisterSet;
    /// The registers that it changes, leaving out whatever a callee does.
    fn written(&self) -> RegisterSet;
    /// Its target, its source, and whether it copies all of that, if `copies` may remove it.
    fn as_copy(&self) -> Option<(Operand, Operand, bool)> {
        None
    }
    fn may_store(&self) -> bool {
        true
    }
    fn each_stack_effect(&self, visit: impl FnMut(StackEffect));
    /// In bytes.
    fn rough_size(&self) -> u32;
}

/// Where control goes after an instruction. A label is `None` if the address is computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Next,
    Jump(Option<Label>),
    Branch(Label),
    Call(Option<Label>),
    /// With the call's number, if that is a constant.
    SystemCall(Option<u32>),
    Return,
}

impl Control {
    /// Where a direct jump, branch or call goes.
    pub fn target(self) -> Option<Label> {
        match self {
            Control::Jump(target) | Control::Call(target) => target,
            Control::Branch(target) => Some(target),
            Control::Next | Control::SystemCall(_) | Control::Return => None,
        }
    }
}

/// What call-frame information must follow.
#[derive(Clone, Copy, Debug)]
pub enum StackEffect {
    /// The stack pointer goes down by so many bytes, or up.
    Grow(i32),
    /// The register is stored so many bytes above the stack pointer.
    Store(Register, i32),
    /// The stack pointer loses its known depth, which this register keeps.
    Realign(Register),
    /// The stack is as it was on entry.
    Unwind,
}

/// Turns instructions into bytes.
pub trait Encoder {
    type Instruction;
    /// How an address is put into an instruction.
    type Field: Copy;

    /// A program is first encoded as if all its labels were near, and again if a field then fails.
    fn new(is_near: bool) -> Self;
    /// The encodings of a direct jump, branch or call, the longest first. None, if it has only one.
    fn forms(transfer: &Self::Instruction) -> &'static [Form];
    /// Appends the instruction, and reports each field of it that waits for a label's address: its
    /// offset in the instruction, its kind, the label, and what to add. `length` is that of its
    /// chosen form, or 0 if it has none.
    fn encode(
        &mut self,
        instruction: &Self::Instruction,
        length: u8,
        code: &mut Vec<u8>,
        wait: impl FnMut(u8, Self::Field, Label, i32),
    ) -> Result<(), String>;
    /// Fills in the field that starts `bytes`, which lie at `address`.
    fn fill(field: Self::Field, bytes: &mut [u8], address: u64, target: u64) -> Result<(), String>;
}

#[derive(Clone, Debug)]
pub struct Form {
    pub length: u8,
    /// The distances that it spans, from its first byte.
    pub reach: RangeInclusive<i32>,
}

impl Form {
    /// With a signed distance of so many bits, which counts from its first byte.
    pub const fn new(length: u8, bits: u32) -> Self {
        let most = i32::MAX >> (32 - bits);
        Self {
            length,
            reach: !most..=most,
        }
    }
}
