//! Where arguments and results travel, and what a call may change.
//!
//! Our own convention is System V's with more registers, and with no alignment of the stack.
//! Results that find no register lie on the stack, above the arguments that found none. Callees
//! are compiled first, so a caller knows from a [`Summary`] which registers really change.

use super::instruction::{Memory, Operand};
use super::register::{Class, R8, R9, R10, R11, RAX, RCX, RDI, RDX, RSI, Register, RegisterSet};
use crate::ir::{Function, Linkage, Type};

/// `rbx`, `rbp` and `r12` to `r15`, in both conventions.
pub const CALLEE_SAVED: RegisterSet = RegisterSet(0xF028);
pub const SYSTEM_CALL_ARGUMENTS: [Register; 7] = [RAX, RDI, RSI, RDX, R10, R8, R9];
const ARGUMENTS: [Register; 8] = [RDI, RSI, RDX, RCX, R8, R9, R10, R11];
const RESULTS: [Register; 9] = [RAX, RDX, RCX, RSI, RDI, R8, R9, R10, R11];

/// What a caller may assume of a function.
#[derive(Clone, Copy, Debug)]
pub struct Summary {
    pub clobbers: RegisterSet,
    /// A bit for each of the first results that is known to be below 2³².
    pub narrow_results: u32,
}

impl Summary {
    pub fn unknown() -> Self {
        Self {
            clobbers: (Class::Word.registers() | Class::Float.registers()) - CALLEE_SAVED,
            narrow_results: 0,
        }
    }
}

pub struct Signature {
    pub parameters: Vec<Operand>,
    /// Empty if the results go through a hidden pointer.
    pub results: Vec<Operand>,
    /// The caller passes an address in `rdi`, which takes the results and comes back in `rax`.
    pub hidden_pointer: bool,
    pub stack_bytes: i32,
}

impl Signature {
    /// `stack` is the first place on the stack, as this side of the call sees it.
    pub fn of(function: &Function, stack: Memory) -> Self {
        let is_foreign = matches!(
            function.linkage,
            Linkage::Export | Linkage::Import | Linkage::Foreign
        );
        let hidden_pointer = is_foreign && function.results.len() > 2;
        let (words, floats) = match is_foreign {
            true => (&ARGUMENTS[usize::from(hidden_pointer)..6], 8),
            false => (&ARGUMENTS[..], 16),
        };
        let mut next = stack;
        let parameters = places(&function.parameters, words, floats, &mut next);
        let results = match hidden_pointer {
            true => Vec::new(),
            false => places(&function.results, &RESULTS, floats, &mut next),
        };
        Self {
            parameters,
            results,
            hidden_pointer,
            stack_bytes: next.offset - stack.offset,
        }
    }
}

fn places(types: &[Type], words: &[Register], floats: usize, next: &mut Memory) -> Vec<Operand> {
    let mut words = words.iter().copied();
    let mut floats = (0..floats).map(Register::xmm);
    let place = |&ty: &Type| {
        let register = match class_of(ty) {
            Class::Word => words.next(),
            Class::Float => floats.next(),
        };
        register.map(Operand::Register).unwrap_or_else(|| {
            let place = *next;
            next.offset += 8;
            place.into()
        })
    };
    types.iter().map(place).collect()
}

pub fn class_of(ty: Type) -> Class {
    match ty {
        Type::Word | Type::Void => Class::Word,
        Type::Float | Type::Vector(_) => Class::Float,
    }
}
