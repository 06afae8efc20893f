//! The way out to a shared library. The way in is [`export`](crate::codegen::load_store::thunks::export).

use super::Item;
use super::instruction::{Condition, Flag, Instruction, Kind, Opcode, Source};
use super::register::{IP, LR, PC, R, SP};
use crate::codegen::label::{Label, Labels, Referent};
use crate::codegen::operand::Memory;
use crate::codegen::register::RegisterSet;
use crate::ir::{AbiCheck, Function};

/// Both count from the symbol, where a short jump lies.
pub const ABI_HASH_OFFSET: u8 = 2;
const VOX_ENTRY: u32 = ABI_HASH_OFFSET as u32 + 8;

fn fetch_address(slot: Label) -> [Kind; 2] {
    [
        Kind::Address {
            to: IP,
            label: slot,
            offset: 0,
            is_relative: true,
        },
        Kind::transfer(true, IP, Memory::at(IP, 0)),
    ]
}

/// Aligns the stack to 8, packs the arguments that lie on it into `bytes`, and calls the address in
/// `slot`. Each alignment has code of its own, so that the frame's size is a constant.
pub fn c_import(function: &Function, bytes: i32, slot: Label, labels: &mut Labels) -> Vec<Item> {
    let line = |kind| Item::line(Instruction::from(kind), function.span);
    let call = |frame: i32| {
        let step = |opcode| Kind::compute(opcode, SP, SP, Source::Immediate(frame as u32));
        let mut code = vec![Kind::Push(RegisterSet::only(LR))];
        code.extend((frame > 0).then(|| step(Opcode::Sub)));
        for offset in (0..bytes).step_by(4) {
            code.push(Kind::transfer(
                true,
                IP,
                Memory::at(SP, frame + 4 + 2 * offset),
            ));
            code.push(Kind::transfer(false, IP, Memory::at(SP, offset)));
        }
        code.extend(fetch_address(slot));
        code.push(Kind::CallAt(IP));
        code.extend((frame > 0).then(|| step(Opcode::Add)));
        code.push(Kind::Pop(RegisterSet::only(PC)));
        code.into_iter().map(line)
    };
    let odd = labels.fresh(Referent::Local);
    let test = [
        Kind::Move { to: IP, from: SP },
        Kind::compute(Opcode::And, PC, IP, Source::Immediate(4)),
        Kind::Branch(Condition::Flag(Flag::Ne), odd),
    ];
    let even = test.into_iter().map(line).chain(call(bytes | 4));
    even.chain([Item::Label(odd)])
        .chain(call(bytes + (bytes & 4)))
        .collect()
}

/// Jumps to the address in `slot`, whose lowest bit is set.
pub fn import(function: &Function, slot: Label, labels: &mut Labels) -> Vec<Item> {
    let mut code = Vec::from(fetch_address(slot));
    if let Some(AbiCheck { hash, other }) = function.abi_check {
        let (found, wanted) = (R[0], R[1]);
        let fetch = |within: i32| {
            let place = Memory::at(IP, i32::from(ABI_HASH_OFFSET) - 1 + within);
            let (to, value) = (wanted, (hash >> (8 * within)) as u32);
            [
                Kind::transfer(true, found, place),
                Kind::Constant { to, value },
            ]
        };
        let (borrowed, right) = (RegisterSet::of(&[found, wanted]), Source::Register(wanted));
        code.push(Kind::Push(borrowed));
        code.extend(fetch(0));
        code.push(Kind::compare(found, right));
        code.extend(fetch(4));
        code.extend([
            Kind::CompareIfEqual {
                opcode: Opcode::Sub,
                left: found,
                right,
            },
            Kind::Pop(borrowed),
            Kind::Branch(
                Condition::Flag(Flag::Ne),
                labels.of(Referent::Function(other)),
            ),
            Kind::compute(Opcode::Add, IP, IP, Source::Immediate(VOX_ENTRY)),
        ]);
    }
    code.push(Kind::Exchange(IP));
    let line = |kind| Item::line(Instruction::from(kind), function.span);
    code.into_iter().map(line).collect()
}
