//! Loads and stores. An address has an offset or an index, but never both.

use crate::codegen::aarch64::Selector;
use crate::codegen::aarch64::instruction::{Direction, Instruction, Shift, Transfer, Width};
use crate::codegen::aarch64::register::ZERO;
use crate::codegen::load_store::Place;
use crate::codegen::operand::{Memory, Operand};
use crate::codegen::register::Register;
use crate::ir::{Binary, Op, Unary, Value};

impl Selector<'_> {
    pub(super) fn load(&mut self, value: Value) {
        let result = self.register(value);
        self.transfer(value, Direction::Load, result);
    }

    pub(super) fn store(&mut self, store: Value, value: Value) {
        let source = match *self.function.op(value) {
            Op::Float(0) => ZERO,
            Op::Unary(Unary::FloatBits | Unary::FloatFromBits, bits) if self.bytes(store) == 8 => {
                self.input(bits)
            }
            _ => self.input(value),
        };
        self.transfer(store, Direction::Store, source);
    }

    fn bytes(&self, access: Value) -> u8 {
        self.function.op(access).access().map_or(8, |it| it.width)
    }

    fn transfer(&mut self, value: Value, direction: Direction, register: Register) {
        let (bytes, access) = (self.bytes(value), self.function.op(value).access());
        let place = match (self.access(value), access) {
            // Only a global is sure to be aligned, as a load from a label needs.
            (Place::Fixed(place), Some(access)) if place.label.is_some() => {
                match self.function.op(access.address).is_constant() {
                    true => Memory::at(self.register(access.address), access.offset),
                    false => Memory::at(self.copied(Operand::Address(place)), 0),
                }
            }
            (Place::Fixed(place), _) => place,
            (Place::Based(base, offset), _) => {
                let indexed = self.indexed(base, offset, bytes);
                indexed.unwrap_or_else(|| Memory::at(self.register(base), offset))
            }
        };
        self.run(Instruction::Transfer(Transfer::new(
            direction, bytes, register, place,
        )));
    }

    /// A sum as a base and an index. An offset goes into the base, if that can be done before the loop.
    fn indexed(&mut self, sum: Value, offset: i32, bytes: u8) -> Option<Memory> {
        let Op::Binary(Binary::Add, left, right) = *self.function.op(sum) else {
            return None;
        };
        let is_shared_widely = self.values[sum].uses > 2 || self.registers[sum].is_some();
        if is_shared_widely || !self.is_near(sum) || self.function.as_word(right).is_some() {
            return None;
        }
        let scaled = |value| match self.as_shift(value, Width::X) {
            Some((index, Shift::Lsl, count))
                if 1 << count == u64::from(bytes) && self.is_near(value) =>
            {
                Some((index, count))
            }
            _ => None,
        };
        let (base, (index, shift)) = match (scaled(right), scaled(left)) {
            (Some(index), _) => (left, index),
            (_, Some(index)) => (right, index),
            // The addition would do the shift for nothing.
            _ if [left, right]
                .iter()
                .any(|&it| self.folds_as_shift(it, Width::X).is_some()) =>
            {
                return None;
            }
            _ if self.is_near(left) && !self.function.op(left).is_constant() => (right, (left, 0)),
            _ => (left, (right, 0)),
        };
        let base = match offset {
            0 => self.register(base),
            _ => self.hoisted(base, offset)?,
        };
        Some(Memory {
            index: Some(self.input(index)),
            shift,
            ..Memory::at(base, 0)
        })
    }
}
