//! The one order of all values, by which lists are sorted.

use std::cmp::Ordering;

use super::value::Value;

/// The items in the order of their ranks. Ties stay as they were, whichever way it goes.
pub fn sorted(items: &[Value], ranks: &[Value], descending: bool) -> Vec<Value> {
    let mut pairs: Vec<_> = ranks.iter().zip(items).collect();
    pairs.sort_by(|(left, _), (right, _)| match descending {
        true => order(right, left),
        false => order(left, right),
    });
    pairs.into_iter().map(|(_, item)| item.clone()).collect()
}

fn order(left: &Value, right: &Value) -> Ordering {
    match (left, right) {
        (Value::List(left), Value::List(right)) => {
            in_turn(&left.borrow().items, &right.borrow().items)
        }
        (Value::Thing(left), Value::Thing(right)) | (Value::Tuple(left), Value::Tuple(right)) => {
            in_turn(left, right)
        }
        (Value::Option(left), Value::Option(right)) => left.cmp(right),
        _ => (class(left).cmp(&class(right)))
            .then_with(|| by_amount(left, right))
            .then_with(|| left.bytes().cmp(&right.bytes())),
    }
}

fn in_turn(left: &[Value], right: &[Value]) -> Ordering {
    let mut orders = left
        .iter()
        .zip(right)
        .map(|(left, right)| order(left, right));
    orders
        .find(|order| order.is_ne())
        .unwrap_or(left.len().cmp(&right.len()))
}

fn class(value: &Value) -> u8 {
    match value {
        Value::Nothing => 0,
        Value::Float(float) if float.is_nan() => 2,
        Value::Number(_) | Value::Float(_) | Value::Boolean(_) => 1,
        Value::Text(_) | Value::Buffer(_) => 3,
        Value::List(_) => 4,
        Value::Map(_) => 5,
        Value::Thing(_) | Value::Option(_) | Value::Tuple(_) => 6,
    }
}

/// Exact: where two amounts round to one float, their whole parts decide.
fn by_amount(left: &Value, right: &Value) -> Ordering {
    let key = |value: &Value| {
        let amount = value.amount()?;
        Some((amount, value.whole().map_or(amount as i128, i128::from)))
    };
    key(left)
        .partial_cmp(&key(right))
        .unwrap_or(Ordering::Equal)
}
