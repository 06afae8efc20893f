//! The way into a shared library.

use super::Item;
use super::emit::access;
use super::instruction::{Basic, Instruction, Relation, Test};
use super::opcode::Opcode;
use super::register::{T0, T2, T3};
use crate::codegen::label::{Label, Labels, Referent};
use crate::codegen::operand::Memory;
use crate::ir::{AbiCheck, Function};

/// Both count from the symbol, where a two-byte jump lies.
pub const ABI_HASH_OFFSET: u8 = 2;
const VOX_ENTRY: i32 = ABI_HASH_OFFSET as i32 + 8;

/// Jumps to the address in `slot`. The hash is aligned only as code is, so it is read in quarters.
pub fn import(function: &Function, slot: Label, labels: &mut Labels) -> Vec<Item> {
    let mut code = vec![access(Opcode::Ld, T2, Memory::labelled(slot, 0))];
    if let Some(AbiCheck { hash, other }) = function.abi_check {
        let other = labels.of(Referent::Function(other));
        for byte in (0..8).step_by(2) {
            code.extend([
                access(
                    Opcode::Lhu,
                    T0,
                    Memory::at(T2, i32::from(ABI_HASH_OFFSET) + byte),
                ),
                Instruction::Constant(T3, hash >> (8 * byte) & 0xFFFF),
                Instruction::Branch(Test::new(Relation::NotEqual, T0, T3), other),
            ]);
        }
        code.push(Basic::immediate(Opcode::Addi, T2, VOX_ENTRY).to(T2).into());
    }
    code.push(Instruction::jump_to(T2));
    let line = |instruction| Item::line(instruction, function.span);
    code.into_iter().map(line).collect()
}
