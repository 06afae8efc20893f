//! Identities that make one instruction simpler, looking only at how its operands are made.
//!
//! They also fix the forms that other passes and the target look for: a constant is on the right,
//! `x - 5` is `x + -5`, and a constant added to an address is the access's offset. Every identity on
//! floats gives the very same bits.

use crate::ir::{Access, Binary, Condition, Function, Op, Type, Unary, Value};
use crate::opt::edit::{Builder, as_binary_with_word, split_offset};
use crate::opt::evaluate::{compare_words, on_words};

pub enum Rewrite {
    /// The instruction is this value.
    Value(Value),
    /// The instruction is better done so. It may then be rewritten again.
    Op(Op),
}

pub fn rewrite(build: &mut Builder, value: Value) -> Option<Rewrite> {
    let function = &mut *build.function;
    match *function.op(value) {
        Op::Unary(outer, only) => match (outer, function.op(only)) {
            (Unary::FloatBits, &Op::Unary(Unary::FloatFromBits, inner))
            | (Unary::FloatFromBits, &Op::Unary(Unary::FloatBits, inner)) => {
                Some(Rewrite::Value(inner))
            }
            _ => None,
        },
        Op::Binary(operation, left, right) if function.ty(value) == Type::Float => {
            on_floats(function, operation, left, right)
        }
        Op::Binary(operation, left, right) => match function.as_word(right) {
            Some(word) => with_word(function, operation, left, word),
            None => on_two_values(build, operation, left, right),
        },
        Op::Compare(condition, left, right) if function.ty(left) == Type::Word => {
            compare(build, condition, left, right)
        }
        Op::Select { condition, yes, no } => select(build, condition, yes, no),
        ref op => access(function, op.access()?),
    }
}

fn word(function: &mut Function, word: i64) -> Option<Rewrite> {
    Some(Rewrite::Value(function.word(word)))
}

fn binary(operation: Binary, left: Value, right: Value) -> Option<Rewrite> {
    Some(Rewrite::Op(Op::Binary(operation, left, right)))
}

fn binary_word(
    function: &mut Function,
    operation: Binary,
    left: Value,
    right: i64,
) -> Option<Rewrite> {
    binary(operation, left, function.word(right))
}

fn compare_word(
    function: &mut Function,
    condition: Condition,
    left: Value,
    right: i64,
) -> Option<Rewrite> {
    let right = function.word(right);
    Some(Rewrite::Op(Op::Compare(condition, left, right)))
}

pub fn commutes(operation: Binary) -> bool {
    use Binary::*;
    matches!(
        operation,
        Add | Multiply | MultiplyHigh | UnsignedMultiplyHigh | And | Or | Xor
    )
}

/// The bits that may be set in a word.
fn possible_bits(function: &Function, value: Value, depth: u32) -> u64 {
    let of = |operand| possible_bits(function, operand, depth - 1);
    match *function.op(value) {
        Op::Word(word) => word as u64,
        Op::Compare(..) => 1,
        Op::Load { width, .. } => u64::MAX >> (64 - 8 * width),
        _ if depth == 0 => u64::MAX,
        Op::Select { yes, no, .. } => of(yes) | of(no),
        Op::Binary(Binary::And, left, right) => of(left) & of(right),
        Op::Binary(Binary::Or | Binary::Xor, left, right) => of(left) | of(right),
        Op::Binary(shift @ (Binary::ShiftLeft | Binary::ShiftRight), left, right) => function
            .as_word(right)
            .and_then(|count| on_words(shift, of(left) as i64, count))
            .map_or(u64::MAX, |bits| bits as u64),
        _ => u64::MAX,
    }
}

const LOOK_DEPTH: u32 = 3;

/// Whether a word is sure to be 0 or 1.
pub fn is_truth(function: &Function, value: Value) -> bool {
    possible_bits(function, value, LOOK_DEPTH) <= 1
}

fn on_floats(
    function: &mut Function,
    operation: Binary,
    left: Value,
    right: Value,
) -> Option<Rewrite> {
    const FRACTION: u64 = (1 << 52) - 1;
    let two = &Op::Float(2.0_f64.to_bits());
    match (operation, function.op(right)) {
        (Binary::Multiply, factor) if factor == two => binary(Binary::Add, left, left),
        (Binary::Multiply, _) if function.op(left) == two => binary(Binary::Add, right, right),
        (Binary::Divide, &Op::Float(bits)) if bits & FRACTION == 0 => {
            let inverse = 1.0 / f64::from_bits(bits);
            let inverse = inverse.is_normal().then(|| function.float(inverse))?;
            binary(Binary::Multiply, left, inverse)
        }
        _ => None,
    }
}

fn with_word(
    function: &mut Function,
    operation: Binary,
    left: Value,
    right: i64,
) -> Option<Rewrite> {
    use Binary::*;
    let power = (right.count_ones() == 1).then(|| i64::from(right.trailing_zeros()));
    match (operation, right, power) {
        (Add | Or | Xor | ShiftLeft | ShiftRight | SignedShiftRight, 0, _) | (Divide, 1, _) => {
            Some(Rewrite::Value(left))
        }
        (Remainder, 1 | -1, _) => word(function, 0),
        (Subtract, ..) => binary_word(function, Add, left, right.wrapping_neg()),
        (Multiply | Divide, -1, _) => binary(Subtract, function.word(0), left),
        (Multiply, _, Some(power)) => binary_word(function, ShiftLeft, left, power),
        (UnsignedDivide, _, Some(power)) => binary_word(function, ShiftRight, left, power),
        (UnsignedRemainder, _, Some(_)) => binary_word(function, And, left, right.wrapping_sub(1)),
        (Xor, 1, _) if is_truth(function, left) => opposite(function, left).map(Rewrite::Op),
        (And, ..) => match possible_bits(function, left, LOOK_DEPTH) as i64 {
            bits if bits & right == bits => Some(Rewrite::Value(left)),
            bits if bits & right == 0 => word(function, 0),
            _ => join_constants(function, operation, left, right),
        },
        (Add | Multiply | Or | Xor, ..) => join_constants(function, operation, left, right),
        (ShiftLeft | ShiftRight | SignedShiftRight, 1..64, _) => {
            let (inner, first) = as_binary_with_word(function, left, operation)?;
            let total = (first & 63) + right;
            (total < 64).then(|| binary_word(function, operation, inner, total))?
        }
        _ => None,
    }
}

/// `(x + 1) + 2` is `x + 3`, and likewise for any operation that associates.
fn join_constants(
    function: &mut Function,
    operation: Binary,
    left: Value,
    right: i64,
) -> Option<Rewrite> {
    let (inner, first) = as_binary_with_word(function, left, operation)?;
    binary_word(
        function,
        operation,
        inner,
        on_words(operation, first, right)?,
    )
}

fn on_two_values(
    build: &mut Builder,
    operation: Binary,
    left: Value,
    right: Value,
) -> Option<Rewrite> {
    use Binary::*;
    let function = &mut *build.function;
    if commutes(operation) && function.as_word(left).is_some() {
        return binary(operation, right, left);
    }
    match (operation, function.op(left), function.op(right)) {
        (Subtract | Xor, ..) if left == right => word(function, 0),
        (And | Or, ..) if left == right => Some(Rewrite::Value(left)),
        (Subtract, &Op::Binary(Add, kept, undone), _)
        | (Subtract, &Op::Binary(Add, undone, kept), _)
        | (Add, &Op::Binary(Subtract, kept, undone), _)
            if undone == right =>
        {
            Some(Rewrite::Value(kept))
        }
        (Add, _, &Op::Binary(Subtract, kept, undone)) if undone == left => {
            Some(Rewrite::Value(kept))
        }
        (Add, _, &Op::Binary(Subtract, zero, negated)) if function.as_word(zero) == Some(0) => {
            binary(Subtract, left, negated)
        }
        _ => None,
    }
}

/// The comparison that holds just when this one does not.
pub fn opposite(function: &Function, value: Value) -> Option<Op> {
    let Op::Compare(condition, left, right) = *function.op(value) else {
        return None;
    };
    let is_equality = matches!(condition, Condition::Equal | Condition::NotEqual);
    (is_equality || function.ty(left) == Type::Word)
        .then(|| Op::Compare(condition.negated(), left, right))
}

fn compare(
    build: &mut Builder,
    condition: Condition,
    left: Value,
    right: Value,
) -> Option<Rewrite> {
    use Condition::*;
    let function = &mut *build.function;
    if left == right {
        return word(function, compare_words(condition, 0, 0).into());
    }
    let Some(constant) = function.as_word(right) else {
        let swapped = Op::Compare(condition.swapped(), right, left);
        return function.as_word(left).map(|_| Rewrite::Op(swapped));
    };
    let holds = |word| compare_words(condition, word, constant);
    let two_cases = match *function.op(left) {
        Op::Select { condition, yes, no } => function
            .as_word(yes)
            .zip(function.as_word(no))
            .map(|(yes, no)| (condition, holds(yes), holds(no))),
        _ => is_truth(function, left).then(|| (left, holds(1), holds(0))),
    };
    match (two_cases, condition, constant) {
        (Some((_, yes, no)), ..) if yes == no => word(function, yes.into()),
        (Some((test, true, _)), ..) if is_truth(function, test) => Some(Rewrite::Value(test)),
        (Some((test, true, _)), ..) => compare_word(function, NotEqual, test, 0),
        (Some((test, ..)), ..) if (test, condition, constant) != (left, Equal, 0) => {
            compare_word(function, Equal, test, 0)
        }
        (Some(_), ..) => opposite(function, left).map(Rewrite::Op),
        (None, Below | AboveOrEqual, 0) | (None, Above | BelowOrEqual, -1) => {
            word(function, holds(0).into())
        }
        (None, Above, 0) => compare_word(function, NotEqual, left, 0),
        (None, BelowOrEqual, 0) => compare_word(function, Equal, left, 0),
        (None, Equal | NotEqual, 0) => against_zero(build, condition, left),
        _ => None,
    }
}

fn against_zero(build: &mut Builder, condition: Condition, tested: Value) -> Option<Rewrite> {
    match *build.function.op(tested) {
        Op::Binary(Binary::Subtract | Binary::Xor, left, right) => {
            Some(Rewrite::Op(Op::Compare(condition, left, right)))
        }
        // A remainder's sign does not matter to whether it is 0.
        Op::Binary(Binary::Remainder, dividend, divisor) => {
            let divisor = build.function.as_word(divisor)?.unsigned_abs();
            let mask = divisor.is_power_of_two().then(|| divisor - 1)?;
            let low_bits = build.with_word(Binary::And, dividend, mask as i64);
            compare_word(build.function, condition, low_bits, 0)
        }
        _ => None,
    }
}

fn select(build: &mut Builder, condition: Value, yes: Value, no: Value) -> Option<Rewrite> {
    let function = &mut *build.function;
    let chosen = |condition, yes, no| Some(Rewrite::Op(Op::Select { condition, yes, no }));
    if let Some(word) = function.as_word(condition) {
        return Some(Rewrite::Value(if word == 0 { no } else { yes }));
    }
    match (function.op(yes), function.op(no)) {
        _ if yes == no => return Some(Rewrite::Value(yes)),
        (
            &Op::Select {
                condition: same,
                yes,
                ..
            },
            _,
        ) if same == condition => {
            return chosen(condition, yes, no);
        }
        (
            _,
            &Op::Select {
                condition: same,
                no,
                ..
            },
        ) if same == condition => {
            return chosen(condition, yes, no);
        }
        _ => {}
    }
    if function.ty(yes) == Type::Float || !is_truth(function, condition) {
        return None;
    }
    if let Some((joiner, other, yes, no)) = shared_arm(function, yes, no) {
        return chosen(build.binary(joiner, condition, other), yes, no);
    }
    match (function.as_word(yes), function.as_word(no)) {
        (Some(1), _) if is_truth(function, no) => binary(Binary::Or, condition, no),
        (_, Some(0)) if is_truth(function, yes) => binary(Binary::And, condition, yes),
        (Some(0), Some(1)) => compare_word(function, Condition::Equal, condition, 0),
        _ if split_offset(function, yes) == (no, 1) => binary(Binary::Add, no, condition),
        _ if split_offset(function, yes) == (no, -1) => binary(Binary::Subtract, no, condition),
        _ if split_offset(function, no) == (yes, 1) => {
            let fails = build.add(opposite(build.function, condition)?, Type::Word);
            binary(Binary::Add, yes, fails)
        }
        _ => None,
    }
}

/// Two nested selects with an arm in common are one, on both conditions or on either. Gives how to
/// join the conditions, the inner condition, and the arms.
fn shared_arm(
    function: &Function,
    outer_yes: Value,
    outer_no: Value,
) -> Option<(Binary, Value, Value, Value)> {
    let (joiner, condition, yes, no) = match (function.op(outer_yes), function.op(outer_no)) {
        (&Op::Select { condition, yes, no }, _) if no == outer_no => {
            (Binary::And, condition, yes, no)
        }
        (_, &Op::Select { condition, yes, no }) if yes == outer_yes => {
            (Binary::Or, condition, yes, no)
        }
        _ => return None,
    };
    is_truth(function, condition).then_some((joiner, condition, yes, no))
}

fn access(function: &Function, mut access: Access) -> Option<Rewrite> {
    if let Some(stored) = access.stored
        && let Some((whole, mask)) = as_binary_with_word(function, stored, Binary::And)
        && mask.trailing_ones() >= 8 * u32::from(access.width)
    {
        access.stored = Some(whole);
        return Some(Rewrite::Op(access.into()));
    }
    let (base, more) = as_binary_with_word(function, access.address, Binary::Add)?;
    access.offset = access
        .offset
        .checked_add(i16::try_from(more).ok()?.into())?;
    access.address = base;
    Some(Rewrite::Op(access.into()))
}
