//! Where arguments and results travel, and what a call may change.
//!
//! Callees are compiled first, so a caller knows from a [`Summary`] which registers really change.

use super::operand::{Memory, Operand};
use super::register::{Class, OUTGOING, Register, RegisterSet};
use crate::ir::Type;

/// What a caller may assume of a function that has been compiled.
#[derive(Clone, Copy, Debug)]
pub struct Summary {
    pub clobbers: RegisterSet,
    /// A bit for each of the first results that is known to be below 2³².
    pub narrow_results: u32,
}

/// Places on the stack are as the caller sees them, at `OUTGOING`.
#[derive(Clone, Default)]
pub struct Signature {
    pub parameters: Vec<Operand>,
    /// Empty if the results go through a hidden pointer.
    pub results: Vec<Operand>,
    /// A second place in which a callee leaves its first result.
    pub first_result_again: Option<Register>,
    pub hidden_pointer: Option<HiddenPointer>,
    pub stack_bytes: i32,
}

/// The address of an area of the caller's that takes the results, eight bytes each.
#[derive(Clone, Copy)]
pub struct HiddenPointer {
    pub passed_in: Register,
    pub returned_in: Option<Register>,
}

impl Signature {
    /// Gives each type the next register of its class, or else the next eight bytes of the stack.
    pub fn assign(&mut self, types: &[Type], registers: [&[Register]; 2]) -> Vec<Operand> {
        let mut registers = registers.map(|class| class.iter());
        let place = |&ty: &Type| match registers[Class::of(ty) as usize].next() {
            Some(&register) => register.into(),
            None => {
                self.stack_bytes += 8;
                Memory::at(OUTGOING, self.stack_bytes - 8).into()
            }
        };
        types.iter().map(place).collect()
    }
}

/// How the kernel is called.
pub struct SystemCalls {
    /// The first takes the call's number.
    pub arguments: [Register; 7],
    pub result: Register,
    pub clobbers: RegisterSet,
}
