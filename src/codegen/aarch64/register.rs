//! The registers, and the conventions that give them their parts.
//!
//! Our own convention is AAPCS64 with more registers for words, and with as many for results as
//! for arguments. There is no frame pointer.

use crate::codegen::convention::{HiddenPointer, Signature, SystemCalls};
use crate::codegen::register::{Class, Costs, Register, RegisterFile, RegisterSet};
use crate::ir::{Function, Linkage, Type};

pub const fn x(index: usize) -> Register {
    Class::Word.register(index)
}

pub const CARRIER: Register = x(16);
/// Holds an offset or an address that no instruction reaches.
pub const FAR: Register = x(17);
/// The zero register. The hardware gives it the number of `SP`, so here it has that of `x18`,
/// which is the platform's own and is never used.
pub const ZERO: Register = x(18);
pub const LINK: Register = x(30);
pub const SP: Register = x(31);
pub const ASIDE: Register = Class::Float.register(31);

/// In each class, those that calls change come first.
#[rustfmt::skip]
const WORDS: [Register; 27] = Class::Word.registers([
    0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15,
    19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29,
]);
#[rustfmt::skip]
const FLOATS: [Register; 31] = Class::Float.registers([
    0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30,
    8, 9, 10, 11, 12, 13, 14, 15,
]);

const CALLEE_SAVED: [Register; 19] = {
    let mut all = [SP; 19];
    let (words, floats) = all.split_at_mut(11);
    words.copy_from_slice(WORDS.split_at(16).1);
    floats.copy_from_slice(FLOATS.split_at(23).1);
    all
};

const COSTS: Costs = Costs {
    copy: 4,
    in_slot: 4,
    reload: 4,
    // One instruction saves two.
    save: [6, 6],
    frame: 8,
    jump: 4,
};

pub const FILE: RegisterFile =
    RegisterFile::new([&WORDS, &FLOATS], &CALLEE_SAVED, SP, Some(LINK), COSTS);

pub const SYSTEM_CALLS: SystemCalls = SystemCalls {
    arguments: Class::Word.registers([8, 0, 1, 2, 3, 4, 5]),
    result: x(0),
    clobbers: RegisterSet::only(x(0)),
};

pub fn signature(function: &Function) -> Signature {
    let is_foreign = matches!(
        function.linkage,
        Linkage::Export | Linkage::Import | Linkage::Foreign
    );
    let registers = [&WORDS[..if is_foreign { 8 } else { 16 }], &FLOATS[..8]];
    let mut signature = Signature::default();
    signature.parameters = signature.assign(&function.parameters, registers);
    match function.results[..] {
        [_, _, _, ..] if is_foreign => {
            signature.hidden_pointer = Some(HiddenPointer {
                passed_in: x(8),
                returned_in: None,
            });
        }
        // C finds a `double` in `d0`, but a struct of a `double` and a `long` in `x0` and `x1`.
        [Type::Float, Type::Word] if is_foreign => {
            signature.results = vec![FLOATS[0].into(), x(1).into()];
            signature.first_result_again = Some(x(0));
        }
        _ => signature.results = signature.assign(&function.results, registers),
    }
    signature
}

/// What stands for it in an instruction.
pub fn code(register: Register) -> u32 {
    match register {
        ZERO => 31,
        _ => register.index() as u32,
    }
}
