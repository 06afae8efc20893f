//! Copying and filling bytes, for which WebAssembly has instructions.

use super::instruction::Instruction::{self, *};
use super::instruction::{Callee, accesses};
use super::{Line, Routine, Signature};
use crate::ir::{COPY_BYTES, FILL_BYTES, FunctionId, Module};
use crate::source::Span;

/// The locals of a copy. The second of a fill is its byte.
const TARGET: u32 = 0;
const SOURCE: u32 = 1;
const COUNT: u32 = 2;

/// The routine of a function that has no body.
pub fn supply(module: &Module, id: FunctionId) -> Result<Routine, String> {
    let code = match &*module.functions[id].name {
        COPY_BYTES => copy(),
        FILL_BYTES => in_bulk(MemoryFill),
        _ => return Err("WebAssembly has nothing to stand for it".into()),
    };
    let line = |instruction| Line {
        instruction,
        span: Span::default(),
        data: None,
    };
    Ok(Routine {
        callee: Callee::Function(id),
        function: id,
        signature: Signature::of_function(module, id),
        locals: Vec::new(),
        lines: code.into_iter().map(line).collect(),
    })
}

fn in_bulk(instruction: Instruction) -> Vec<Instruction> {
    let operands = [TARGET, SOURCE, COUNT].map(|local| [LocalGet(local), I32WrapI64]);
    operands
        .into_iter()
        .flatten()
        .chain([instruction])
        .collect()
}

/// An engine makes `memory.copy` a call of its own library, which takes longer than a short copy. So up
/// to 32 bytes go as a first and a last piece, both read before either is written.
fn copy() -> Vec<Instruction> {
    let at_least = |count: u8| [LocalGet(COUNT), I64Const(count.into()), I64GeU, If];
    let mut code = [&at_least(33)[..], &in_bulk(MemoryCopy), &[Return, End]].concat();
    for width in [16, 8, 4, 2, 1] {
        let (load, store) = accesses(width);
        let first = |local| [LocalGet(local), I32WrapI64];
        let last = |local| {
            let back = I64Const(width.into());
            [
                LocalGet(local),
                LocalGet(COUNT),
                I64Add,
                back,
                I64Sub,
                I32WrapI64,
            ]
        };
        code.extend(at_least(width));
        code.extend([&first(TARGET)[..], &first(SOURCE), &[load(0)]].concat());
        if width > 1 {
            code.extend([&last(TARGET)[..], &last(SOURCE), &[load(0), store(0)]].concat());
        }
        code.extend([store(0), Return, End]);
    }
    code
}
