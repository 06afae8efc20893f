//! Works out an operation on constants, exactly as the machine would.

use crate::ir::{Binary, Condition, Data, DataContents, DataId, Op, Symbol, Table, Unary};
use crate::ir::{Function, Type, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constant {
    Word(i64),
    Float(u64),
    Address(Symbol, i32),
}

impl Constant {
    pub fn of(op: &Op) -> Option<Constant> {
        match *op {
            Op::Word(word) => Some(Constant::Word(word)),
            Op::Float(bits) => Some(Constant::Float(bits)),
            Op::Address { symbol, offset } => Some(Constant::Address(symbol, offset)),
            _ => None,
        }
    }

    pub fn intern(self, function: &mut Function) -> Value {
        function.constant(match self {
            Constant::Word(word) => Op::Word(word),
            Constant::Float(bits) => Op::Float(bits),
            Constant::Address(symbol, offset) => Op::Address { symbol, offset },
        })
    }

    /// A word that selects the same edge of a branch or switch. No address is small.
    pub fn as_selector(self) -> i64 {
        match self {
            Constant::Word(word) => word,
            Constant::Float(_) | Constant::Address(..) => i64::MAX,
        }
    }

    fn float(float: f64) -> Option<Constant> {
        // Which NaN comes of an operation depends on the machine that does it.
        (!float.is_nan()).then_some(Constant::Float(float.to_bits()))
    }
}

/// What `op` yields, if the operands that are `known` decide it.
pub fn evaluate(
    op: &Op,
    ty: Type,
    data: &Table<DataId, Data>,
    known: impl Fn(Value) -> Option<Constant>,
) -> Option<Constant> {
    match *op {
        Op::Unary(operation, only) => unary(operation, known(only)?),
        Op::Binary(operation, left, right) => match (operation, known(left), known(right)) {
            (_, Some(left), Some(right)) => binary(operation, left, right),
            (Binary::And | Binary::Multiply, zero @ Some(Constant::Word(0)), _)
            | (Binary::And | Binary::Multiply, _, zero @ Some(Constant::Word(0))) => zero,
            _ => None,
        },
        Op::Compare(condition, left, right) => compare(condition, known(left)?, known(right)?)
            .map(|holds| Constant::Word(holds.into())),
        Op::Select { condition, yes, no } => match known(condition) {
            Some(Constant::Word(0)) => known(no),
            Some(_) => known(yes),
            None => known(yes).filter(|&yes| known(no) == Some(yes)),
        },
        Op::Load {
            width,
            address,
            offset,
            ..
        } => {
            let Constant::Address(Symbol::Data(id), start) = known(address)? else {
                return None;
            };
            let bits = read(&data[id].contents, start.checked_add(offset)?, width)?;
            match ty {
                Type::Float => Some(Constant::Float(bits)),
                Type::Word => Some(Constant::Word(bits as i64)),
                Type::Vector(_) | Type::Void => None,
            }
        }
        _ => None,
    }
}

fn read(contents: &DataContents, start: i32, width: u8) -> Option<u64> {
    let DataContents::Constant { words, bytes } = contents else {
        return None;
    };
    let start = usize::try_from(start).ok()?;
    let mut places = (start..start + usize::from(width)).rev();
    places.try_fold(0, |bits, place| {
        let byte = match words.get(place / 8) {
            Some(word) => word.to_le_bytes()[place % 8],
            None => *bytes.get(place - 8 * words.len())?,
        };
        Some(bits << 8 | u64::from(byte))
    })
}

fn unary(operation: Unary, operand: Constant) -> Option<Constant> {
    use Constant::{Float, Word};
    const WHOLE_PARTS: std::ops::Range<f64> = i64::MIN as f64..-(i64::MIN as f64);
    Some(match (operation, operand) {
        (Unary::HighestBit, Word(word)) => Word((word as u64).checked_ilog2()?.into()),
        (Unary::LowestBit, Word(word)) if word != 0 => Word(word.trailing_zeros().into()),
        (Unary::SwapBytes, Word(word)) => Word(word.swap_bytes()),
        (Unary::SquareRoot, Float(bits)) => Constant::float(f64::from_bits(bits).sqrt())?,
        (Unary::ToFloat, Word(word)) => Constant::float(word as f64)?,
        (Unary::Truncate, Float(bits)) if WHOLE_PARTS.contains(&f64::from_bits(bits)) => {
            Word(f64::from_bits(bits) as i64)
        }
        (Unary::FloatBits, Float(bits)) => Word(bits as i64),
        (Unary::FloatFromBits, Word(word)) => Float(word as u64),
        (Unary::Guarded, Constant::Address(..)) => operand,
        _ => return None,
    })
}

fn binary(operation: Binary, left: Constant, right: Constant) -> Option<Constant> {
    use Constant::{Address, Float, Word};
    /// An address further from its symbol than this might not fit the target's relocations.
    const REACH: i64 = 1 << 24;
    match (operation, left, right) {
        (_, Word(left), Word(right)) => on_words(operation, left, right).map(Word),
        (_, Float(left), Float(right)) => {
            let (left, right) = (f64::from_bits(left), f64::from_bits(right));
            Constant::float(match operation {
                Binary::Add => left + right,
                Binary::Subtract => left - right,
                Binary::Multiply => left * right,
                _ => left / right,
            })
        }
        (Binary::Add, Address(symbol, offset), Word(more))
        | (Binary::Add, Word(more), Address(symbol, offset)) => {
            let sum = more.checked_add(offset.into())?;
            (0..REACH)
                .contains(&sum)
                .then_some(Address(symbol, sum as i32))
        }
        (Binary::Subtract, Address(one, left), Address(other, right)) if one == other => {
            Some(Word(i64::from(left) - i64::from(right)))
        }
        _ => None,
    }
}

/// Gives nothing where the machine would trap.
pub fn on_words(operation: Binary, left: i64, right: i64) -> Option<i64> {
    let (unsigned_left, unsigned_right) = (left as u64, right as u64);
    Some(match operation {
        Binary::Add => left.wrapping_add(right),
        Binary::Subtract => left.wrapping_sub(right),
        Binary::Multiply => left.wrapping_mul(right),
        Binary::Divide => left.checked_div(right)?,
        Binary::Remainder => left.checked_rem(right)?,
        Binary::UnsignedDivide => unsigned_left.checked_div(unsigned_right)? as i64,
        Binary::UnsignedRemainder => unsigned_left.checked_rem(unsigned_right)? as i64,
        Binary::MultiplyHigh => ((i128::from(left) * i128::from(right)) >> 64) as i64,
        Binary::UnsignedMultiplyHigh => {
            ((u128::from(unsigned_left) * u128::from(unsigned_right)) >> 64) as i64
        }
        Binary::And => left & right,
        Binary::Or => left | right,
        Binary::Xor => left ^ right,
        Binary::ShiftLeft => left.wrapping_shl(right as u32),
        Binary::ShiftRight => unsigned_left.wrapping_shr(right as u32) as i64,
        Binary::SignedShiftRight => left.wrapping_shr(right as u32),
    })
}

fn compare(condition: Condition, left: Constant, right: Constant) -> Option<bool> {
    use Constant::{Address, Float, Word};
    let is_equality = matches!(condition, Condition::Equal | Condition::NotEqual);
    match (left, right) {
        (Word(left), Word(right)) => Some(compare_words(condition, left, right)),
        (Float(left), Float(right)) => Some(holds(
            condition,
            f64::from_bits(left),
            f64::from_bits(right),
        )),
        (Address(one, left), Address(other, right)) if one == other => {
            Some(holds(condition, left, right))
        }
        (Address(..), Word(0)) | (Word(0), Address(..)) if is_equality => {
            Some(condition == Condition::NotEqual)
        }
        _ => None,
    }
}

pub fn compare_words(condition: Condition, left: i64, right: i64) -> bool {
    if condition.is_unsigned() {
        holds(condition, left as u64, right as u64)
    } else {
        holds(condition, left, right)
    }
}

fn holds<T: PartialOrd>(condition: Condition, left: T, right: T) -> bool {
    match condition {
        Condition::Equal => left == right,
        Condition::NotEqual => left != right,
        Condition::Less | Condition::Below => left < right,
        Condition::LessOrEqual | Condition::BelowOrEqual => left <= right,
        Condition::Greater | Condition::Above => left > right,
        Condition::GreaterOrEqual | Condition::AboveOrEqual => left >= right,
    }
}
