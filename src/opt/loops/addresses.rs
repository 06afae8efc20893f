//! Regroups the address of an element in an inner loop, so that only what varies is left in it.
//!
//! `storage + 8 * (row + column - 1)` becomes `(storage + 8 * row) + 8 * column`, with an offset of
//! -8, and the first part is then hoisted. An index that is still checked is needed anyway, and stays.

use super::Invariance;
use crate::ir::{Access, Binary, Function, Loop, Op, Table, Value};
use crate::opt::edit::{Builder, as_binary_with_word, split_offset};
use crate::opt::{Change, Context};

pub fn run(function: &mut Function, context: &Context) -> Change {
    let cfg = context.cfg;
    let Some((invariance, loops)) = Invariance::for_hot_loops(function, context) else {
        return Change::Nothing;
    };
    let mut regrouper = Regrouper {
        invariance,
        is_compared: function.values.beside(false),
        change: Change::Nothing,
    };
    for this in loops {
        let blocks = cfg.loops().blocks(this);
        for op in function.operations(blocks) {
            if let Op::Compare(_, left, _) = *op {
                regrouper.is_compared[left] = true;
            }
        }
        for &block in blocks.iter().filter(|&&block| !cfg.cold[block]) {
            let mut body = Vec::new();
            for value in std::mem::take(&mut function.blocks[block].body) {
                let span = function.values[value].span;
                regrouper.access(
                    &mut Builder {
                        function,
                        body: &mut body,
                        span,
                    },
                    this,
                    value,
                );
                body.push(value);
            }
            function.blocks[block].body = body;
        }
    }
    regrouper.change
}

struct Regrouper<'a> {
    invariance: Invariance<'a>,
    is_compared: Table<Value, bool>,
    change: Change,
}

impl Regrouper<'_> {
    fn access(&mut self, build: &mut Builder, this: Loop, value: Value) -> Option<()> {
        let function = &*build.function;
        let access = function.op(value).access()?;
        let Op::Binary(Binary::Add, mut storage, scaled) = *function.op(access.address) else {
            return None;
        };
        let (index, scale) =
            as_binary_with_word(function, scaled, Binary::ShiftLeft).unwrap_or((scaled, 0));
        let is_fixed = |value| self.invariance.holds(function, this, value);
        if self.is_compared[index] || is_fixed(index) || !(0..=3).contains(&scale) {
            return None;
        }
        let (mut varying, constant) = split_offset(function, index);
        let offset = access
            .offset
            .checked_add(i32::from(i16::try_from(constant).ok()?) << scale)?;
        let is_header_word = matches!(*function.op(storage), Op::Load { regions, address, .. } if regions.is_sure() && is_fixed(address));
        let fixed = match *function.op(varying) {
            _ if self.is_compared[varying] || !(is_fixed(storage) || is_header_word) => None,
            Op::Binary(Binary::Add, left, right) if is_fixed(left) => {
                Some((Binary::Add, left, right))
            }
            Op::Binary(operation @ (Binary::Add | Binary::Subtract), left, right)
                if is_fixed(right) =>
            {
                Some((operation, right, left))
            }
            _ => None,
        };
        if let Some((operation, fixed, rest)) = fixed {
            let distance = build.with_word(Binary::ShiftLeft, fixed, scale);
            (storage, varying) = (build.binary(operation, storage, distance), rest);
        } else if constant == 0 {
            return None;
        }
        let distance = build.with_word(Binary::ShiftLeft, varying, scale);
        let address = build.binary(Binary::Add, storage, distance);
        build.function.values[value].op = Op::from(Access {
            address,
            offset,
            ..access
        });
        self.change = Change::Instructions;
        Some(())
    }
}
