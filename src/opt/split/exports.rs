//! What an export gives back to C, which on a 32-bit machine finds at most one word in registers.
//!
//! The last result is the error flag. Beside one other result, both go in registers for floats, where
//! a vector of two is returned; a word also goes where C expects it alone. More results than that go
//! through a pointer, which C passes first.

use super::ALIGNED;
use crate::ir::{Access, Block, Cfg, Function, Halves, Op, Terminator, Type, Value};
use crate::opt::edit::{Builder, extend_block};

/// The function has been split, and is an export with an ABI check, which nothing in the module calls.
pub fn return_as_c_expects(function: &mut Function, cfg: &Cfg) {
    use Type::{Float, Word};
    let mut area = None;
    function.results = match function.results[..] {
        [] | [Float] | [Word, Word] => return,
        [Float, Word, Word] => vec![Float, Float],
        [Word, Word, Word, Word] => vec![Word, Word, Float, Float],
        _ => {
            area = Some(add_first_parameter(function, cfg));
            Vec::new()
        }
    };
    for &block in cfg.order() {
        let Terminator::Return(results) = function.blocks[block].terminator.clone() else {
            continue;
        };
        let results = extend_block(function, block, |build| {
            let mut join = |low, high| build.add(Op::Halves(Halves::Float, vec![low, high]), Float);
            match (area, &results[..]) {
                (None, &[float, low, high]) => vec![float, join(low, high)],
                (None, &[low, high, flag_low, flag_high]) => {
                    vec![low, high, join(low, high), join(flag_low, flag_high)]
                }
                (area, _) => {
                    area.inspect(|&area| store_all(build, area, &results));
                    Vec::new()
                }
            }
        });
        function.blocks[block].terminator = Terminator::Return(results);
    }
}

/// Parameters must lie in the order in which they were made, so the others are made anew.
fn add_first_parameter(function: &mut Function, cfg: &Cfg) -> Value {
    let before = std::mem::take(&mut function.blocks[Block::ENTRY].parameters);
    let first = function.add_parameter(Block::ENTRY, Type::Word);
    let renew = |&old: &Value| function.add_parameter(Block::ENTRY, function.ty(old));
    let after: Vec<_> = before.iter().map(renew).collect();
    for &block in cfg.order() {
        function.each_use_in_mut(block, |operand| {
            *operand = before
                .binary_search(operand)
                .map_or(*operand, |at| after[at]);
        });
    }
    function.parameters.insert(0, Type::Word);
    function.short_parameters.insert(0, true);
    first
}

fn store_all(build: &mut Builder, address: Value, results: &[Value]) {
    let mut offset = 0;
    for &result in results {
        let is_float = build.function.ty(result) == Type::Float;
        let store = Access {
            width: if is_float { 8 } else { 4 },
            regions: ALIGNED,
            address,
            offset,
            stored: Some(result),
        };
        build.add(store.into(), Type::Void);
        offset += i32::from(store.width);
    }
}
