//! The registers, and the conventions that give them their parts.
//!
//! Our own convention is System V's with more registers, and with no alignment of the stack.
//! Results that find no register lie on the stack, above the arguments that found none.

use crate::codegen::convention::{HiddenPointer, Signature, SystemCalls};
use crate::codegen::register::{Class, Costs, Register, RegisterFile, RegisterSet};
use crate::ir::{Function, Linkage};

pub const RAX: Register = Class::Word.register(0);
pub const RCX: Register = Class::Word.register(1);
pub const RDX: Register = Class::Word.register(2);
pub const RBX: Register = Class::Word.register(3);
pub const RSP: Register = Class::Word.register(4);
pub const RBP: Register = Class::Word.register(5);
pub const RSI: Register = Class::Word.register(6);
pub const RDI: Register = Class::Word.register(7);
pub const R8: Register = Class::Word.register(8);
pub const R9: Register = Class::Word.register(9);
pub const R10: Register = Class::Word.register(10);
pub const R11: Register = Class::Word.register(11);
pub const R12: Register = Class::Word.register(12);
pub const R13: Register = Class::Word.register(13);
pub const R14: Register = Class::Word.register(14);
pub const R15: Register = Class::Word.register(15);

const XMM: [Register; 16] = {
    let (mut all, mut index) = ([RAX; 16], 0);
    while index < all.len() {
        all[index] = Class::Float.register(index);
        index += 1;
    }
    all
};

/// Registers without a prefix byte come first, and among them those that calls change anyway.
#[rustfmt::skip]
const WORDS: [Register; 15] = [RAX, RCX, RDX, RSI, RDI, RBX, RBP, R8, R9, R10, R11, R12, R13, R14, R15];
const CALLEE_SAVED: [Register; 6] = [RBX, RBP, R12, R13, R14, R15];

const COSTS: Costs = Costs {
    copy: 3,
    in_slot: 3,
    reload: 5,
    // There is no push for an SSE register.
    save: [3, 15],
    frame: 4,
    jump: 5,
};

pub const FILE: RegisterFile = RegisterFile::new([&WORDS, &XMM], &CALLEE_SAVED, RSP, None, COSTS);

pub const SYSTEM_CALLS: SystemCalls = SystemCalls {
    arguments: [RAX, RDI, RSI, RDX, R10, R8, R9],
    result: RAX,
    clobbers: RegisterSet::of(&[RAX, RCX, R11]),
};

const ARGUMENTS: [Register; 8] = [RDI, RSI, RDX, RCX, R8, R9, R10, R11];
const RESULTS: [Register; 9] = [RAX, RDX, RCX, RSI, RDI, R8, R9, R10, R11];

pub fn signature(function: &Function) -> Signature {
    let is_foreign = matches!(
        function.linkage,
        Linkage::Export | Linkage::Import | Linkage::Foreign
    );
    let is_hidden = is_foreign && function.results.len() > 2;
    let (words, floats) = match is_foreign {
        true => (&ARGUMENTS[usize::from(is_hidden)..6], &XMM[..8]),
        false => (&ARGUMENTS[..], &XMM[..]),
    };
    let mut signature = Signature::default();
    signature.parameters = signature.assign(&function.parameters, [words, floats]);
    if is_hidden {
        signature.hidden_pointer = Some(HiddenPointer {
            passed_in: RDI,
            returned_in: Some(RAX),
        });
    } else {
        signature.results = signature.assign(&function.results, [&RESULTS, floats]);
    }
    signature
}

pub fn dwarf_number(register: Register) -> u16 {
    const FIRST_EIGHT: [u16; 8] = [0, 2, 1, 3, 7, 6, 4, 5];
    const XMM0: u16 = 17;
    match (register.is_float(), register.index()) {
        (true, index) => XMM0 + index as u16,
        (false, index) => FIRST_EIGHT.get(index).copied().unwrap_or(index as u16),
    }
}
