//! Where a load or a store goes.

use super::LoadStore;
use crate::codegen::label::Referent;
use crate::codegen::operand::Memory;
use crate::codegen::select::Selector;
use crate::ir::{Binary, Op, Value};

/// Only a constant below this moves into an offset, so that no sum of them can overflow.
const LARGEST_OFFSET: u64 = 1 << 11;

#[derive(Clone, Copy)]
pub enum Place {
    /// A label or a place in the frame.
    Fixed(Memory),
    /// A value and an offset. Nobody has yet asked for the value's register.
    Based(Value, i32),
}

impl<T: LoadStore> Selector<'_, T> {
    /// The place of a load, a store or an access to a global.
    pub fn access(&mut self, value: Value) -> Place {
        let op = self.function.op(value);
        if let Op::ReadGlobal(global) | Op::WriteGlobal(global, _) = *op {
            return Place::Fixed(Memory::labelled(
                self.labels.of(Referent::Global(global)),
                0,
            ));
        }
        let access = op.access().expect("only loads and stores have a place");
        let (mut base, mut offset) = (access.address, access.offset);
        let is_fixed = |value| {
            matches!(
                self.function.op(value),
                Op::Address { .. } | Op::StackArea(_)
            )
        };
        // A counter that is stepped and also used here would have to outlive its successor.
        if let Op::Binary(Binary::Add, left, right) = *self.function.op(base)
            && (self.is_private(base) || is_fixed(left))
            && let Some(word) = self.function.as_word(right)
            && word.unsigned_abs() < LARGEST_OFFSET
            && let Some(sum) = offset.checked_add(word as i32)
        {
            (base, offset) = (left, sum);
        }
        let fixed = is_fixed(base).then(|| self.source(base));
        match fixed.as_ref().and_then(|fixed| fixed.memory()) {
            Some(&memory) if memory.offset.checked_add(offset).is_some() => Place::Fixed(Memory {
                offset: memory.offset + offset,
                ..memory
            }),
            _ => Place::Based(base, offset),
        }
    }
}
