//! Rewrites the operations that WebAssembly lacks as others of the IR. No edge changes.

use crate::ir::{Binary, Function, Module, Op, Type, Unary, Value};
use crate::opt::Builder;

const LOW_HALF: i64 = 0xFFFF_FFFF;

pub fn legalise(module: &mut Module) {
    for function in module.functions.values_mut() {
        for block in function.blocks.ids() {
            let mut body = Vec::with_capacity(function.blocks[block].body.len());
            for value in std::mem::take(&mut function.blocks[block].body) {
                expand(function, &mut body, value);
                body.push(value);
            }
            function.blocks[block].body = body;
        }
    }
}

/// The instruction becomes the last step of its own expansion, so that its uses stay as they are.
fn expand(function: &mut Function, body: &mut Vec<Value>, value: Value) {
    let span = function.values[value].span;
    let build = &mut Builder {
        function,
        body,
        span,
    };
    build.function.values[value].op = match *build.function.op(value) {
        Op::Binary(Binary::UnsignedMultiplyHigh, left, right) => {
            high_product(build, Binary::ShiftRight, left, right)
        }
        Op::Binary(Binary::MultiplyHigh, left, right) => {
            high_product(build, Binary::SignedShiftRight, left, right)
        }
        Op::Unary(Unary::SwapBytes, word) => swapped_bytes(build, word),
        _ => return,
    };
}

/// Long multiplication in halves (Warren, "Hacker's Delight", 8-2). `shift` says if the words are signed.
fn high_product(build: &mut Builder, shift: Binary, left: Value, right: Value) -> Op {
    use Binary::{Add, And, Multiply, ShiftRight};
    let mut halves = |word| match build.function.as_word(word) {
        Some(word) => {
            let high = match shift {
                ShiftRight => (word >> 32) & LOW_HALF,
                _ => word >> 32,
            };
            [word & LOW_HALF, high].map(|half| build.function.word(half))
        }
        None => [(And, LOW_HALF), (shift, 32)].map(|(op, by)| build.with_word(op, word, by)),
    };
    let ([left_low, left_high], [right_low, right_high]) = (halves(left), halves(right));
    let row = |build: &mut Builder, one, other, carried| {
        let product = build.binary(Multiply, one, other);
        build.binary(Add, product, carried)
    };
    let lowest = build.binary(Multiply, left_low, right_low);
    let carried = build.with_word(ShiftRight, lowest, 32);
    let second = row(build, left_high, right_low, carried);
    let carried = build.with_word(And, second, LOW_HALF);
    let third = row(build, left_low, right_high, carried);
    let [second, third] = [second, third].map(|sum| build.with_word(shift, sum, 32));
    Op::Binary(Add, row(build, left_high, right_high, second), third)
}

/// Exchanges neighbouring bytes, then pairs, then halves.
fn swapped_bytes(build: &mut Builder, word: Value) -> Op {
    use Binary::{And, Or, ShiftLeft, ShiftRight};
    let exchange = |build: &mut Builder, word, bits, mask| {
        let (down, low) = (
            build.with_word(ShiftRight, word, bits),
            build.with_word(And, word, mask),
        );
        Op::Binary(
            Or,
            build.with_word(And, down, mask),
            build.with_word(ShiftLeft, low, bits),
        )
    };
    let bytes = exchange(build, word, 8, 0x00FF_00FF_00FF_00FF);
    let bytes = build.add(bytes, Type::Word);
    let pairs = exchange(build, bytes, 16, 0x0000_FFFF_0000_FFFF);
    let pairs = build.add(pairs, Type::Word);
    exchange(build, pairs, 32, LOW_HALF)
}
