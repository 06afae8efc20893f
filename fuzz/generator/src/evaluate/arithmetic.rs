//! Operators and comparisons.

use std::cmp::Ordering;

use super::value::{Key, Value};
use super::{Machine, Run, Stop};
use crate::program::{Comparison, Operator, Quality};

impl Machine<'_> {
    pub fn arithmetic(&mut self, operator: Operator, operands: [Value; 2]) -> Run<Value> {
        if operands.iter().any(|operand| operand.amount().is_none()) {
            self.fail();
        }
        if operands
            .iter()
            .any(|operand| matches!(operand, Value::Float(_)))
        {
            let [left, right] = operands.map(|operand| operand.amount().unwrap_or(0.0));
            return on_floats(operator, left, right).map(Value::Float);
        }
        let [left, right] = operands.map(|operand| operand.whole().unwrap_or(0));
        let result = on_numbers(operator, left, right);
        if result.is_none() {
            self.fail();
        }
        Ok(Value::Number(result.unwrap_or(0)))
    }
}

fn on_numbers(operator: Operator, left: i64, right: i64) -> Option<i64> {
    Some(match operator {
        Operator::Add => left.wrapping_add(right),
        Operator::Subtract => left.wrapping_sub(right),
        Operator::Multiply => left.wrapping_mul(right),
        Operator::Divide => left.checked_div(right)?,
        Operator::Modulo => (right != 0).then(|| left.wrapping_rem(right))?,
        Operator::And => left & right,
        Operator::Or => left | right,
        Operator::Xor => left ^ right,
        Operator::ShiftLeft | Operator::ShiftRight if !(0..64).contains(&right) => 0,
        Operator::ShiftLeft => left << right,
        Operator::ShiftRight => (left as u64 >> right) as i64,
    })
}

fn on_floats(operator: Operator, left: f64, right: f64) -> Run<f64> {
    Ok(match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
        Operator::Divide => left / right,
        Operator::Modulo => match left % right {
            0.0 => 0.0,
            rest if (rest < 0.0) != (right < 0.0) => rest + right,
            rest => rest,
        },
        _ => return Err(Stop::Open),
    })
}

pub fn compare(comparison: Comparison, left: &Value, right: &Value) -> bool {
    let order = order(left, right);
    match comparison {
        Comparison::Equal => are_equal(left, right),
        Comparison::NotEqual => !are_equal(left, right),
        Comparison::Less => order.is_some_and(Ordering::is_lt),
        Comparison::LessOrEqual => order.is_some_and(Ordering::is_le),
        Comparison::Greater => order.is_some_and(Ordering::is_gt),
        Comparison::GreaterOrEqual => order.is_some_and(Ordering::is_ge),
    }
}

fn order(left: &Value, right: &Value) -> Option<Ordering> {
    if let (Value::Option(left), Value::Option(right)) = (left, right) {
        return Some(left.cmp(right));
    }
    match (left.whole(), right.whole()) {
        (Some(left), Some(right)) => Some(left.cmp(&right)),
        _ => left.amount()?.partial_cmp(&right.amount()?),
    }
}

pub fn are_equal(left: &Value, right: &Value) -> bool {
    let are_all_equal = |left: &[Value], right: &[Value]| {
        left.len() == right.len()
            && left
                .iter()
                .zip(right)
                .all(|(left, right)| are_equal(left, right))
    };
    match (left, right) {
        (Value::Thing(left), Value::Thing(right)) | (Value::Tuple(left), Value::Tuple(right)) => {
            are_all_equal(left, right)
        }
        (Value::List(left), Value::List(right)) => {
            are_all_equal(&left.borrow().items, &right.borrow().items)
        }
        (Value::Map(entries), Value::Map(others)) => {
            let is_matched = |(key, item): &(Key, Value)| {
                right
                    .under(&key.bytes)
                    .is_some_and(|other| are_equal(item, &other))
            };
            entries.borrow().len() == others.borrow().len()
                && entries.borrow().iter().all(is_matched)
        }
        (Value::Nothing, Value::Nothing) => true,
        _ => {
            order(left, right) == Some(Ordering::Equal)
                || left.bytes().is_some() && left.bytes() == right.bytes()
        }
    }
}

pub fn test(quality: Quality, value: &Value) -> Run<bool> {
    let (whole, amount) = (
        value.whole().ok_or(Stop::Open),
        value.amount().ok_or(Stop::Open),
    );
    Ok(match quality {
        Quality::Even => whole? % 2 == 0,
        Quality::Odd => whole? % 2 != 0,
        Quality::Positive => amount? > 0.0,
        Quality::Negative => amount? < 0.0,
        Quality::Zero => amount? == 0.0,
        Quality::Empty => value.length()? == 0,
    })
}
