//! The registers, and the conventions that give them their parts.
//!
//! Our own convention is C's with more registers. Results that find none lie on the stack, above the
//! arguments that found none.

use crate::codegen::convention::{HiddenPointer, Signature, SystemCalls};
use crate::codegen::operand::{Memory, Operand};
use crate::codegen::register::{Class, Costs, OUTGOING, Register, RegisterFile, RegisterSet};
use crate::ir::{Function, Linkage, Type};

pub const ZERO: Register = Class::Word.register(0);
pub const RA: Register = Class::Word.register(1);
pub const SP: Register = Class::Word.register(2);
pub const T0: Register = Class::Word.register(5);
/// Holds part of an address or a constant within one [`Instruction`](super::Instruction), never longer.
pub const T1: Register = Class::Word.register(6);
pub const T2: Register = Class::Word.register(7);
pub const T3: Register = Class::Word.register(28);
const A0: Register = Class::Word.register(10);

#[rustfmt::skip]
const NAMES: [&str; 64] = [
    "zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0", "a1", "a2", "a3", "a4", "a5",
    "a6", "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6",
    "ft0", "ft1", "ft2", "ft3", "ft4", "ft5", "ft6", "ft7", "fs0", "fs1", "fa0", "fa1", "fa2", "fa3", "fa4", "fa5",
    "fa6", "fa7", "fs2", "fs3", "fs4", "fs5", "fs6", "fs7", "fs8", "fs9", "fs10", "fs11", "ft8", "ft9", "ft10", "ft11",
];

pub fn name(register: Register) -> &'static str {
    NAMES[register.number()]
}

/// Its number in the three bits that most compressed instructions have, if it has one.
pub fn short_index(register: Register) -> Option<u32> {
    matches!(register.index(), 8..16).then(|| register.index() as u32 - 8)
}

/// Those with a short index come first, and among them those that calls change anyway.
#[rustfmt::skip]
const WORDS: [Register; 24] = Class::Word.registers([
    10, 11, 12, 13, 14, 15, 8, 9, 16, 17, 28, 29, 30, 31, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27,
]);
#[rustfmt::skip]
const FLOATS: [Register; 32] = Class::Float.registers([
    10, 11, 12, 13, 14, 15, 16, 17, 0, 1, 2, 3, 4, 5, 6, 7,
    28, 29, 30, 31, 8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27,
]);
/// `s0` to `s11`, and `fs0` to `fs11`, which lie 32 further on.
#[rustfmt::skip]
const CALLEE_SAVED: [Register; 24] = Class::Word.registers([
    8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 40, 41, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59,
]);

const COSTS: Costs = Costs {
    copy: 2,
    in_slot: 1,
    reload: 2,
    save: [5, 5],
    frame: 4,
    jump: 2,
};

pub const FILE: RegisterFile =
    RegisterFile::new([&WORDS, &FLOATS], &CALLEE_SAVED, SP, Some(RA), COSTS);

pub const SYSTEM_CALLS: SystemCalls = SystemCalls {
    arguments: Class::Word.registers([17, 10, 11, 12, 13, 14, 15]),
    result: A0,
    clobbers: RegisterSet::only(A0),
};

/// C uses the first eight of these, and of the floats.
const ARGUMENTS: [Register; 12] =
    Class::Word.registers([10, 11, 12, 13, 14, 15, 16, 17, 28, 29, 30, 31]);

pub fn signature(function: &Function) -> Signature {
    if matches!(
        function.linkage,
        Linkage::Export | Linkage::Import | Linkage::Foreign
    ) {
        return c_signature(function);
    }
    let (mut signature, registers) = (Signature::default(), [&ARGUMENTS[..], &FLOATS[..16]]);
    signature.parameters = signature.assign(&function.parameters, registers);
    signature.results = signature.assign(&function.results, registers);
    signature
}

/// LP64D, in which a float that finds no register of its own takes a word's.
fn c_signature(function: &Function) -> Signature {
    let mut signature = Signature::default();
    let (mut words, mut floats) = (ARGUMENTS[..8].iter(), FLOATS[..8].iter());
    if function.results.len() > 2 {
        signature.hidden_pointer = words.next().map(|&passed_in| HiddenPointer {
            passed_in,
            returned_in: None,
        });
    } else {
        signature.results = signature.assign(&function.results, [&ARGUMENTS, &FLOATS]);
    }
    for &ty in &function.parameters {
        let own = (ty == Type::Float).then(|| floats.next()).flatten();
        signature
            .parameters
            .push(match own.or_else(|| words.next()) {
                Some(&register) => Operand::Register(register),
                None => {
                    signature.stack_bytes += 8;
                    Memory::at(OUTGOING, signature.stack_bytes - 8).into()
                }
            });
    }
    signature
}
