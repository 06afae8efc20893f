//! The registers, and the conventions that give them their parts.
//!
//! Our own convention keeps what AAPCS keeps. Halves soon use up four registers, so arguments go on
//! into `r4` to `r7`, which the callee must still give back unchanged.

use crate::codegen::convention::{Signature, SystemCalls};
use crate::codegen::operand::{Memory, Operand};
use crate::codegen::register::{Class, Costs, OUTGOING, Register, RegisterFile, RegisterSet};
use crate::ir::{Function, Linkage, Type};

const fn numbered(class: Class) -> [Register; 16] {
    let (mut all, mut index) = ([class.register(0); 16], 0);
    while index < all.len() {
        all[index] = class.register(index);
        index += 1;
    }
    all
}

pub const R: [Register; 16] = numbered(Class::Word);
const D: [Register; 16] = numbered(Class::Float);

/// It holds no value, and serves within one step or copy.
pub const IP: Register = R[12];
pub const SP: Register = R[13];
pub const LR: Register = R[14];
/// In an instruction that computes, it stands for no register, as it does in the encoding.
pub const PC: Register = R[15];

/// Most short encodings can name only these.
pub fn is_low(register: Register) -> bool {
    register.number() < 8
}

#[rustfmt::skip]
const CALLEE_SAVED: [Register; 16] = [
    R[4], R[5], R[6], R[7], R[8], R[9], R[10], R[11],
    D[8], D[9], D[10], D[11], D[12], D[13], D[14], D[15],
];

const COSTS: Costs = Costs {
    copy: 2,
    in_slot: 1,
    reload: 2,
    // One instruction saves any set of words.
    save: [2, 6],
    frame: 4,
    jump: 2,
};

pub const FILE: RegisterFile =
    RegisterFile::new([R.split_at(12).0, &D], &CALLEE_SAVED, SP, Some(LR), COSTS);

pub const LINUX: SystemCalls = SystemCalls {
    arguments: [R[7], R[0], R[1], R[2], R[3], R[4], R[5]],
    result: R[0],
    clobbers: RegisterSet::only(R[0]),
};

pub fn signature(function: &Function) -> Signature {
    let mut signature = Signature::default();
    signature.parameters = match function.linkage {
        // Only C comes this way. A copy may fill eight bytes, so our calls cannot pack the stack as it does.
        Linkage::Export if function.abi_check.is_some() => from_c(function),
        // `abi::c` has laid its arguments out as halves and doubles. Its thunk packs those on the stack.
        _ if function.is_c_import() => signature.assign(&function.parameters, [&R[..4], &D[..8]]),
        _ => signature.assign(&function.parameters, [&R[..8], &D[..8]]),
    };
    signature.results = signature.assign(&function.results, [&R[..4], &D[..8]]);
    signature
}

/// AAPCS starts the two halves of a word at an even register, and anything of 8 bytes on the stack at
/// a multiple of 8.
fn from_c(function: &Function) -> Vec<Operand> {
    let (mut words, mut floats, mut stack) = (0usize, D[..8].iter(), 0u32);
    let mut on_stack = |bytes: u32, count: u32| {
        let start = stack.next_multiple_of(bytes * count);
        stack = start + bytes * count;
        (0..count)
            .map(move |index| Operand::from(Memory::at(OUTGOING, (start + bytes * index) as i32)))
    };
    let mut places: Vec<Operand> = Vec::new();
    while let Some(&ty) = function.parameters.get(places.len()) {
        if ty == Type::Float {
            match floats.next() {
                Some(&register) => places.push(register.into()),
                None => places.extend(on_stack(8, 1)),
            }
            continue;
        }
        let is_short = function.short_parameters.get(places.len()) == Some(&true);
        let count = if is_short { 1 } else { 2 };
        words = words.next_multiple_of(count) + count;
        match R[..4].get(words - count..words) {
            Some(registers) => places.extend(registers.iter().map(|&it| Operand::from(it))),
            None => places.extend(on_stack(4, count as u32)),
        }
    }
    places
}
