//! Arithmetic: the machine's, with the language's checks around it.

use crate::abi::Feature;
use crate::runtime::{constant, routine};
use smallvec::smallvec;

use crate::check::tree::{Expression, Operator, Type};
use crate::ir::{self, Binary, Condition, Unary, Value};
use crate::lower::function::body::Body;
use crate::lower::function::builder::Words;
use crate::lower::memory::ownership::{Hold, Operand};

impl Body<'_, '_> {
    pub fn arithmetic(&mut self, first: &Expression, steps: &[(Operator, Expression)]) -> Operand {
        let mut total = self.expression_before(first, steps.first().map(|(_, operand)| operand));
        for (operator, operand) in steps {
            let operand = self.expression(operand);
            let (left, right) = (total.word(), operand.word());
            let result = match total.ty {
                Type::Value => self.value_arithmetic(*operator, &total, &operand),
                Type::Float => smallvec![self.float_arithmetic(*operator, left, right)],
                _ => smallvec![self.number_arithmetic(*operator, left, right)],
            };
            let result = Operand::new(total.ty, result, Hold::Borrowed);
            self.discard(total);
            self.discard(operand);
            total = result;
        }
        total
    }

    fn float_arithmetic(&mut self, operator: Operator, left: Value, right: Value) -> Value {
        match operator {
            Operator::Modulo => self.support_word(routine!("float remainder"), &[left, right]),
            _ => self.code.binary(instruction(operator), left, right),
        }
    }

    fn number_arithmetic(&mut self, operator: Operator, left: Value, right: Value) -> Value {
        let op = instruction(operator);
        let constant = self.code.as_word(right);
        match op {
            _ if self.is_routine() => self.code.binary(op, left, right),
            Binary::Divide | Binary::Remainder if constant.is_none_or(|c| c == 0 || c == -1) => {
                self.checked_division(op, left, right)
            }
            Binary::ShiftLeft | Binary::ShiftRight
                if constant.is_none_or(|c| !(0..64).contains(&c)) =>
            {
                let shifted = self.code.binary(op, left, right);
                let in_range = self.code.compare_word(Condition::Below, right, 64);
                let zero = self.code.word(0);
                self.code.select(in_range, shifted, zero)
            }
            _ => self.code.binary(op, left, right),
        }
    }

    /// One comparison sends both 0 and -1, the divisors that can trap, down a cold path.
    fn checked_division(&mut self, op: Binary, dividend: Value, divisor: Value) -> Value {
        let successor = self.code.binary_word(Binary::Add, divisor, 1);
        let is_safe = self.code.compare_word(Condition::Above, successor, 1);
        let unsafe_division = |body: &mut Self| {
            body.code.mark_cold();
            let zero = body.code.word(0);
            let mut is_possible = body.code.compare(Condition::NotEqual, divisor, zero);
            let mut result = zero;
            if op == Binary::Divide {
                let fits = body
                    .code
                    .compare_word(Condition::NotEqual, dividend, i64::MIN);
                is_possible = body.code.binary(Binary::And, is_possible, fits);
                result = body.code.binary(Binary::Subtract, zero, dividend);
            }
            body.guarded(
                is_possible,
                constant!("impossible division"),
                |_| smallvec![result],
                |_| smallvec![zero],
            )
        };
        self.either(
            is_safe,
            |body| smallvec![body.code.binary(op, dividend, divisor)],
            unsafe_division,
        )[0]
    }

    fn value_arithmetic(&mut self, operator: Operator, left: &Operand, right: &Operand) -> Words {
        self.by_numeric_tags(
            left,
            right,
            |body, left, right| {
                [
                    body.tag(Type::Number),
                    body.number_arithmetic(operator, left, right),
                ]
                .into()
            },
            |body, left, right| {
                let result = body.float_arithmetic(operator, left, right);
                [
                    body.tag(Type::Float),
                    body.code.unary(Unary::FloatBits, result, ir::Type::Word),
                ]
                .into()
            },
        )
    }

    /// Reads two values as floats if either is one, and else as numbers. Any other type fails.
    pub fn by_numeric_tags(
        &mut self,
        left: &Operand,
        right: &Operand,
        as_numbers: impl FnOnce(&mut Self, Value, Value) -> Words,
        as_floats: impl FnOnce(&mut Self, Value, Value) -> Words,
    ) -> Words {
        let read = |body: &mut Self, routine| {
            (
                body.support_word(routine, &left.words),
                body.support_word(routine, &right.words),
            )
        };
        let left_is_float = self.support_word(routine!("holds float"), &left.words);
        let right_is_float = self.support_word(routine!("holds float"), &right.words);
        let either_is_float = self.code.binary(Binary::Or, left_is_float, right_is_float);
        let floats_are_held = self.uses(Feature::HeldFloats);
        let has_float = self
            .code
            .select(floats_are_held, either_is_float, floats_are_held);
        self.either(
            has_float,
            |body| {
                let (left, right) = read(body, routine!("float operand"));
                as_floats(body, left, right)
            },
            |body| {
                let (left, right) = read(body, routine!("whole operand"));
                as_numbers(body, left, right)
            },
        )
    }
}

fn instruction(operator: Operator) -> Binary {
    match operator {
        Operator::Add => Binary::Add,
        Operator::Subtract => Binary::Subtract,
        Operator::Multiply => Binary::Multiply,
        Operator::Divide => Binary::Divide,
        Operator::Modulo => Binary::Remainder,
        Operator::And => Binary::And,
        Operator::Or => Binary::Or,
        Operator::Xor => Binary::Xor,
        Operator::ShiftLeft => Binary::ShiftLeft,
        Operator::ShiftRight => Binary::ShiftRight,
    }
}
