//! The ways into and out of a shared library. An export with an ABI check starts:
//!
//! ```text
//! symbol: jmp body         ; C goes this way
//!         mov rax, HASH    ; never run: it holds the ABI hash, where any reader can find it
//!         jmp other        ; Vox calls here
//! body:
//! ```

use super::Item;
use super::instruction::Width::{Dword, Qword};
use super::instruction::{Flag, Instruction, Mnemonic};
use super::register::{R11, RAX, RBP, RSP};
use crate::codegen::label::{Label, Labels, Referent};
use crate::codegen::operand::Memory;
use crate::codegen::target::Instruction as _;
use crate::ir::{AbiCheck, Function, Type};
use crate::source::Span;

/// Both count from the symbol.
pub const ABI_HASH_OFFSET: u8 = 4;
const VOX_ENTRY: i64 = ABI_HASH_OFFSET as i64 + 8;

pub fn export(AbiCheck { hash, other }: AbiCheck, span: Span, labels: &mut Labels) -> Vec<Item> {
    let body = labels.fresh(Referent::Local);
    let code = [
        Instruction::jump(body),
        Instruction::new(Mnemonic::Mov, Qword, RAX, hash),
        Instruction::jump(labels.of(Referent::Function(other))),
    ];
    let lines = code.map(|instruction| Item::line(instruction, span));
    lines.into_iter().chain([Item::Label(body)]).collect()
}

/// gdb looks for a frame pointer being set up.
pub fn prologue_mark() -> Vec<Instruction> {
    vec![
        Instruction::unary(Mnemonic::Push, RBP),
        Instruction::new(Mnemonic::Mov, Qword, RBP, RSP),
        Instruction::bare(Mnemonic::Leave),
    ]
}

/// Aligns the stack to 16, pushes the `words` that lie on it again, and calls the address in `slot`.
pub fn import(function: &Function, words: i32, slot: Label, labels: &mut Labels) -> Vec<Item> {
    use Mnemonic::*;
    let callee = if function.is_c_import() { R11 } else { RAX };
    let mut code = vec![Instruction::new(
        Mov,
        Qword,
        callee,
        Memory::labelled(slot, 0),
    )];
    if function.is_c_import() {
        // A variadic function is told how many registers hold floats.
        let floats = function.parameters.iter().filter(|&&ty| ty == Type::Float);
        code.push(Instruction::new(
            Mov,
            Dword,
            RAX,
            floats.count().min(8) as i64,
        ));
    }
    if let Some(AbiCheck { hash, other }) = function.abi_check {
        code.extend([
            Instruction::new(Mov, Qword, R11, hash),
            Instruction::new(Cmp, Qword, Memory::at(RAX, ABI_HASH_OFFSET.into()), R11),
            Instruction::branch(Flag::NotEqual, labels.of(Referent::Function(other))),
            Instruction::new(Add, Qword, RAX, VOX_ENTRY),
        ]);
    }
    code.extend([
        Instruction::unary(Push, RBP),
        Instruction::new(Mov, Qword, RBP, RSP),
        Instruction::new(And, Qword, RSP, -16),
    ]);
    code.extend((words % 2 == 1).then(|| Instruction::unary(Push, RAX)));
    let push = |index| Instruction::unary(Push, Memory::at(RBP, 16 + 8 * index));
    code.extend((0..words).rev().map(push));
    code.extend([
        Instruction::unary(Call, callee),
        Instruction::bare(Leave),
        Instruction::RETURN,
    ]);
    let line = |instruction| Item::line(instruction, function.span);
    code.into_iter().map(line).collect()
}
