//! Reductions: the variables of a loop that gather one result from all its trips.
//!
//! A vector trip reduces its own lanes to a word, and takes that into the variable as the loop takes
//! one element. So no vector lives from trip to trip. Floats are left alone, since another order of
//! additions gives another sum; and so are the extremes and counts of words, which not every target
//! can compare in lanes.

use crate::ir::{Binary, Condition, Function, Op, Type, Unary, VECTOR_BYTES, Value};
use crate::opt::edit::Builder;

#[derive(Clone, Copy)]
pub enum Reduction {
    Sum(Value),
    /// Counts the trips on which two bytes are equal, or those on which they are not.
    Count([Value; 2], Condition),
    /// Takes a byte whenever it is `Less` than the variable, or whenever it is `Greater`.
    Extreme(Value, Condition),
}

impl Reduction {
    /// How a variable becomes `next`, if it is a reduction.
    pub fn of(function: &Function, variable: Value, next: Value) -> Option<Reduction> {
        use Condition::*;
        let other_of = |left, right| match (left == variable, right == variable) {
            (true, false) => Some(right),
            (false, true) => Some(left),
            _ => None,
        };
        match *function.op(next) {
            _ if function.ty(next) != Type::Word => None,
            Op::Binary(Binary::Add, left, right) => {
                let term = other_of(left, right)?;
                Some(match *function.op(term) {
                    Op::Compare(test @ (Equal | NotEqual), left, right) => {
                        Reduction::Count([left, right], test)
                    }
                    _ => Reduction::Sum(term),
                })
            }
            Op::Select { condition, yes, no } => {
                let Op::Compare(test, left, right) = *function.op(condition) else {
                    return None;
                };
                let item = other_of(yes, no).filter(|&item| other_of(left, right) == Some(item))?;
                let test = if left == item { test } else { test.swapped() };
                match if yes == item { test } else { test.negated() } {
                    Less | LessOrEqual => Some(Reduction::Extreme(item, Less)),
                    Greater | GreaterOrEqual => Some(Reduction::Extreme(item, Greater)),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// What it needs in vectors.
    pub fn operands(&self) -> &[Value] {
        match self {
            Reduction::Sum(only) | Reduction::Extreme(only, _) => std::slice::from_ref(only),
            Reduction::Count(both, _) => both,
        }
    }

    /// Whether lanes of this width hold all that it needs of its operands. One that is the same on
    /// every trip may be counted against, if it is first found to be a byte.
    pub fn suits(&self, function: &Function, width: u8, is_fixed: impl Fn(Value) -> bool) -> bool {
        let is_byte =
            |value| !is_fixed(value) && matches!(function.op(value), Op::Load { width: 1, .. });
        let is_word = |value| function.ty(value) == Type::Word;
        match (*self, width) {
            (Reduction::Sum(_), 8) => true,
            (Reduction::Sum(only) | Reduction::Extreme(only, _), 1) => is_byte(only),
            (Reduction::Count(both, _), 1) => both
                .into_iter()
                .all(|value| is_byte(value) || (is_fixed(value) && is_word(value))),
            _ => false,
        }
    }

    /// The vector whose lanes are to be reduced. Those of several trips of a sum can be added.
    pub fn lanes(&self, build: &mut Builder, vector_of: impl Fn(Value) -> Value) -> Value {
        match *self {
            Reduction::Sum(only) | Reduction::Extreme(only, _) => vector_of(only),
            Reduction::Count([left, right], _) => {
                let differences = build.binary(Binary::Xor, vector_of(left), vector_of(right));
                let ty = build.function.ty(differences);
                build.add(Op::Unary(Unary::ZeroLanes, differences), ty)
            }
        }
    }

    /// The variable after it has taken in the lanes.
    pub fn gather(&self, build: &mut Builder, variable: Value, lanes: Value) -> Value {
        let across = match self {
            Reduction::Extreme(_, Condition::Less) => Unary::LeastLane,
            Reduction::Extreme(..) => Unary::GreatestLane,
            Reduction::Sum(_) | Reduction::Count(..) => Unary::SumLanes,
        };
        let found = build.add(Op::Unary(across, lanes), Type::Word);
        match *self {
            Reduction::Extreme(_, test) => {
                let (condition, yes, no) = (build.compare(test, found, variable), found, variable);
                build.add(Op::Select { condition, yes, no }, Type::Word)
            }
            Reduction::Count(_, Condition::NotEqual) => {
                let with_all = build.with_word(Binary::Add, variable, VECTOR_BYTES.into());
                build.binary(Binary::Subtract, with_all, found)
            }
            Reduction::Sum(_) | Reduction::Count(..) => build.binary(Binary::Add, variable, found),
        }
    }
}
