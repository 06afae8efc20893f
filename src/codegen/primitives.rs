//! The routines of the [`Primitive`]s. Nothing else needs their instructions, so each target lists
//! them ready encoded, and the tests have its assembler confirm the bits.

use super::register::RegisterSet;
use super::routine::Item;
use super::target::{Instruction, Target};
use crate::ir::Primitive;
use crate::source::Span;

/// An instruction's routine, bytes and spelling. One with no bytes is the system call.
pub struct Verbatim(pub Primitive, pub &'static [u8], pub &'static str);

pub struct Primitives<I> {
    pub table: &'static [Verbatim],
    /// The instruction that stands for a row of the table.
    pub row: fn(u8) -> I,
    pub system_call: fn(Option<u32>) -> I,
    /// What any of them may change, but for `Clone` and `Call`, which may change all that a call can.
    pub clobbers: RegisterSet,
}

/// A routine's code, and the registers that it changes.
pub fn routine<T: Target>(wanted: Primitive) -> (Vec<Item<T>>, RegisterSet) {
    let target = T::PRIMITIVES;
    let rows = (0..).zip(target.table).filter(|(_, it)| it.0 == wanted);
    let instruction = |(index, Verbatim(_, bytes, _)): (u8, &Verbatim)| match bytes {
        [] => (target.system_call)(T::MACHINE.system_call("clone")),
        _ => (target.row)(index),
    };
    let mut clobbers = match rows.clone().count() {
        0 => RegisterSet::NONE,
        _ => target.clobbers,
    };
    if matches!(wanted, Primitive::Clone | Primitive::Call) {
        clobbers = T::REGISTERS.caller_saved();
    }
    let code = rows.map(instruction).chain([T::Instruction::RETURN]);
    let line = |instruction| Item::line(instruction, Span::default());
    (code.map(line).collect(), clobbers)
}
