//! The way out to a shared library. That into one is the usual: see `load_store/thunks.rs`.

use super::emit::add_immediate;
use super::instruction::{Condition, Direction, Flag, Instruction, Transfer, Width};
use super::opcode::Opcode;
use super::register::{CARRIER, FAR, x};
use super::{Item, immediate};
use crate::codegen::label::{Label, Labels, Referent};
use crate::codegen::operand::Memory;
use crate::ir::{AbiCheck, Function};

/// Both count from the symbol.
pub const ABI_HASH_OFFSET: u8 = 4;
const VOX_ENTRY: i64 = ABI_HASH_OFFSET as i64 + 8;

pub fn import(function: &Function, slot: Label, labels: &mut Labels) -> Vec<Item> {
    let load = |to, from| Instruction::Transfer(Transfer::new(Direction::Load, 8, to, from));
    let mut code = vec![load(CARRIER, Memory::labelled(slot, 0))];
    if let Some(AbiCheck { hash, other }) = function.abi_check {
        // No argument of a C function lies there.
        let wanted = x(9);
        code.extend(immediate::make(wanted, hash));
        code.extend([
            load(FAR, Memory::at(CARRIER, ABI_HASH_OFFSET.into())),
            Instruction::compute(Opcode::Cmp, Width::X, None, &[FAR, wanted]),
            Instruction::Branch(
                Condition::Flag(Flag::Ne),
                labels.of(Referent::Function(other)),
            ),
        ]);
        code.extend(add_immediate(Width::X, CARRIER, CARRIER, VOX_ENTRY));
    }
    code.push(Instruction::JumpTo(CARRIER));
    let line = |instruction| Item::line(instruction, function.span);
    code.into_iter().map(line).collect()
}
