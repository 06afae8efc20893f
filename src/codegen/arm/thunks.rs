//! The way out to a shared library. The way in is [`export`](crate::codegen::load_store::thunks::export).

use super::Item;
use super::instruction::{Condition, Flag, Instruction, Kind, Opcode, Source};
use super::register::{IP, R};
use crate::codegen::label::{Label, Labels, Referent};
use crate::codegen::operand::Memory;
use crate::codegen::register::RegisterSet;
use crate::ir::{AbiCheck, Function};

/// Both count from the symbol, where a short jump lies.
pub const ABI_HASH_OFFSET: u8 = 2;
const VOX_ENTRY: u32 = ABI_HASH_OFFSET as u32 + 8;

/// Jumps to the address in `slot`, whose lowest bit is set.
pub fn import(function: &Function, slot: Label, labels: &mut Labels) -> Vec<Item> {
    let mut code = vec![
        Kind::Address {
            to: IP,
            label: slot,
            offset: 0,
            is_relative: true,
        },
        Kind::transfer(true, IP, Memory::at(IP, 0)),
    ];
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
