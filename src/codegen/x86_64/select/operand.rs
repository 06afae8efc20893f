//! Values as operands: registers, immediates, addressing modes and folded loads.

use crate::codegen::label::Referent;
use crate::codegen::operand::{Memory, Operand};
use crate::codegen::register::Class;
use crate::codegen::x86_64::Selector;
use crate::codegen::x86_64::instruction::{Mnemonic, NEAR, Width};
use crate::codegen::x86_64::operation::move_of;
use crate::ir::{Binary, GlobalId, Op, Unary, Value};

/// What a load or a store touches.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Location {
    Address(Value, i32),
    Global(GlobalId),
}

/// An addressing mode whose parts are still values.
#[derive(Clone, Copy, Default)]
pub struct Sum {
    pub base: Option<Value>,
    pub index: Option<Value>,
    pub shift: u8,
    /// A constant address.
    pub symbol: Option<Value>,
    pub offset: i32,
}

/// Offsets are kept within this, so that a symbol's or a frame's own can be added safely.
const LARGEST_OFFSET: u32 = 1 << 29;

impl Selector<'_> {
    pub(super) fn immediate(&mut self, value: Value, width: Width) -> Option<Operand> {
        match *self.function.op(value) {
            Op::Word(word) => {
                let word = width.wrap(word);
                i32::try_from(word).is_ok().then_some(word.into())
            }
            Op::Address { .. } if width >= Width::Dword && self.is_absolute(value) => {
                Some(self.source(value))
            }
            _ => None,
        }
    }

    /// Whether the value is an address that fits in 32 bits.
    fn is_absolute(&self, value: Value) -> bool {
        let is_near = |offset: i32| offset.unsigned_abs() < NEAR;
        matches!(*self.function.op(value), Op::Address { offset, .. } if is_near(offset))
            && !self.position_independent
    }

    pub(super) fn register_or_immediate(&mut self, value: Value, width: Width) -> Operand {
        let immediate = self.immediate(value, width);
        immediate.unwrap_or_else(|| self.register(value).into())
    }

    pub(super) fn register_or_memory(&mut self, value: Value, width: Width) -> Operand {
        match self.function.op(value) {
            Op::Float(1..) => self.source(value),
            _ if self.can_fold(value, width) => self.memory(value).into(),
            _ => self.register(value).into(),
        }
    }

    pub(super) fn operand(&mut self, value: Value, width: Width) -> Operand {
        let immediate = self.immediate(value, width);
        immediate.unwrap_or_else(|| self.register_or_memory(value, width))
    }

    fn location(&self, value: Value) -> Option<(Location, Width)> {
        match *self.function.op(value) {
            Op::Load {
                width,
                address,
                offset,
                ..
            }
            | Op::Store {
                width,
                address,
                offset,
                ..
            } => Some((Location::Address(address, offset), Width::of_bytes(width))),
            Op::ReadGlobal(global) | Op::WriteGlobal(global, _) => {
                Some((Location::Global(global), Width::Qword))
            }
            _ => None,
        }
    }

    /// The width of a load that may as well happen here, as part of its only user.
    pub(super) fn foldable_width(&self, value: Value) -> Option<Width> {
        let info = self.values[value];
        let (_, width) = self.location(value)?;
        (info.uses == 1 && info.epoch == self.epoch).then_some(width)
    }

    pub(super) fn can_fold(&self, value: Value, width: Width) -> bool {
        self.foldable_width(value) >= Some(width)
    }

    /// The operand of a load or a store.
    pub(super) fn memory(&mut self, access: Value) -> Memory {
        match self.location(access) {
            Some((Location::Address(address, offset), _)) => self.address(address, offset),
            Some((Location::Global(global), _)) => {
                Memory::labelled(self.labels.of(Referent::Global(global)), 0)
            }
            None => unreachable!("only loads and stores have a place in memory"),
        }
    }

    fn address(&mut self, address: Value, offset: i32) -> Memory {
        let start = Sum {
            offset,
            ..Sum::default()
        };
        let is_small = offset.unsigned_abs() < LARGEST_OFFSET;
        match is_small
            .then(|| self.add_term(start, address, 2, true))
            .flatten()
        {
            Some(sum) => self.mode(sum),
            None => Memory::at(self.register(address), offset),
        }
    }

    /// Adds a value to a sum, looking through at most `depth` additions. With `shared`, it also
    /// looks through operations that have other users.
    pub(super) fn add_term(&self, sum: Sum, value: Value, depth: u8, shared: bool) -> Option<Sum> {
        let may_fold = self.is_private(value) || (shared && self.is_near(value));
        let word = |value: Value| self.function.as_word(value);
        let folded = match *self.function.op(value) {
            Op::Word(word) => i32::try_from(word.saturating_add(sum.offset.into()))
                .ok()
                .filter(|offset| offset.unsigned_abs() < LARGEST_OFFSET)
                .map(|offset| Sum { offset, ..sum }),
            Op::Address { .. } if sum.symbol.is_none() => Some(Sum {
                symbol: Some(value),
                ..sum
            })
            .filter(|_| self.is_absolute(value)),
            // A counter that is stepped and also used here would have to outlive its successor.
            Op::Binary(Binary::Add, _, right)
                if word(right).is_some() && !self.is_private(value) =>
            {
                None
            }
            Op::Binary(Binary::Add, left, right) if may_fold && depth > 0 => {
                let both = |depth| {
                    let sum = self.add_term(sum, left, depth, shared)?;
                    self.add_term(sum, right, depth, shared)
                };
                both(depth - 1).or_else(|| both(0))
            }
            Op::Binary(Binary::ShiftLeft, index, count) if may_fold => match word(count) {
                Some(shift @ 1..=3) => sum.with_index(index, shift as u8),
                _ => None,
            },
            Op::Binary(Binary::Multiply, index, factor) if may_fold => match word(factor) {
                Some(factor @ (2 | 4 | 8)) => sum.with_index(index, factor.ilog2() as u8),
                Some(factor @ (3 | 5 | 9)) => sum
                    .with_index(index, factor.ilog2() as u8)
                    .and_then(|sum| sum.with_register(index)),
                _ => None,
            },
            _ => None,
        };
        folded.or_else(|| sum.with_register(value))
    }

    pub(super) fn mode(&mut self, mut sum: Sum) -> Memory {
        let is_area = |value: &Value| matches!(self.function.op(*value), Op::StackArea(_));
        if sum.shift == 0 && sum.index.as_ref().is_some_and(is_area) {
            (sum.base, sum.index) = (sum.index, sum.base);
        }
        if sum.base.is_none() && sum.shift == 1 {
            (sum.base, sum.shift) = (sum.index, 0);
        }
        let is_constant = |base: &Value| matches!(self.function.op(*base), Op::Address { .. });
        let stands_alone = sum.index.is_none() && sum.symbol.is_none();
        let fixed_base = sum
            .base
            .filter(|base| is_area(base) || (stands_alone && is_constant(base)));
        let mut memory = Memory {
            index: sum.index.map(|index| self.register(index)),
            shift: sum.shift,
            offset: sum.offset,
            ..Memory::default()
        };
        for part in fixed_base.into_iter().chain(sum.symbol) {
            let part = self.source(part).memory().copied().unwrap_or_default();
            memory.base = memory.base.or(part.base);
            memory.label = memory.label.or(part.label);
            memory.offset = memory.offset.wrapping_add(part.offset);
        }
        if fixed_base.is_none() {
            memory.base = sum.base.map(|base| self.register(base));
        }
        // Beside a label, NASM makes its own choice of which unscaled register is the base.
        if memory.label.is_some() && memory.index.is_some() && memory.shift == 0 {
            let (base, label) = (self.temporary(Class::Word), memory.label.take());
            self.define(Mnemonic::Lea, Width::Qword, base, memory.into());
            memory = Memory {
                label,
                ..Memory::at(base, 0)
            };
        }
        if memory.is_static() && memory.label.is_none() {
            let base = self.temporary(Class::Word);
            self.define(Mnemonic::Mov, Width::Qword, base, 0.into());
            memory.base = Some(base);
        }
        memory
    }

    pub(super) fn load(&mut self, value: Value) {
        let stored = self
            .location(value)
            .map_or(Width::Qword, |(_, width)| width);
        let (memory, result) = (self.memory(value), self.register(value));
        let mnemonic = match self.class(value) {
            Class::Float => move_of(self.function.ty(value)),
            Class::Word if stored < Width::Dword => Mnemonic::Movzx(stored),
            Class::Word => Mnemonic::Mov,
        };
        self.define(mnemonic, self.width(value), result, memory.into());
    }

    pub(super) fn store(&mut self, store: Value, value: Value) {
        let width = self
            .location(store)
            .map_or(Width::Qword, |(_, width)| width);
        let (mnemonic, source) = match (self.function.op(value), self.class(value)) {
            (Op::Word(0) | Op::Float(0), _) => (Mnemonic::Mov, self.zero_to_store()),
            (&Op::Unary(Unary::FloatBits, float), _) if width == Width::Qword => {
                (Mnemonic::Movsd, self.register(float).into())
            }
            (_, Class::Float) => (
                move_of(self.function.ty(value)),
                self.register(value).into(),
            ),
            (_, Class::Word) => {
                let change = self.change_in_place(store, value, width);
                let (mnemonic, source) = change.unwrap_or((Mnemonic::Mov, value));
                (mnemonic, self.register_or_immediate(source, width))
            }
        };
        let memory = self.memory(store);
        self.effect(mnemonic, width, memory.into(), source);
    }

    /// A run of stores of zero is shorter from one register, which the first of them makes.
    fn zero_to_store(&mut self) -> Operand {
        let follows_another =
            self.previous
                .is_some_and(|previous| match *self.function.op(previous) {
                    Op::Store { value, .. } | Op::WriteGlobal(_, value) => {
                        matches!(self.function.op(value), Op::Word(0) | Op::Float(0))
                    }
                    _ => false,
                });
        match self.state.zero.take() {
            None if !follows_another => 0.into(),
            Some(zero) if !follows_another => {
                self.define(Mnemonic::Mov, Width::Qword, zero, 0.into());
                zero.into()
            }
            zero => {
                let zero = zero.unwrap_or_else(|| self.temporary(Class::Word));
                self.state.zero = Some(zero);
                zero.into()
            }
        }
    }

    /// The operation and its other operand, if `value` is made from what `store` overwrites.
    fn change_in_place(
        &self,
        store: Value,
        value: Value,
        width: Width,
    ) -> Option<(Mnemonic, Value)> {
        let Op::Binary(binary, left, right) = *self.function.op(value) else {
            return None;
        };
        let mnemonic = super::arithmetic::simple_mnemonic(binary)?;
        let is_old = |old| self.can_fold(old, width) && self.location(old) == self.location(store);
        if !self.is_private(value) || width == Width::Word {
            None
        } else if is_old(left) {
            Some((mnemonic, right))
        } else {
            (binary != Binary::Subtract && is_old(right)).then_some((mnemonic, left))
        }
    }
}

impl Sum {
    fn with_index(mut self, index: Value, shift: u8) -> Option<Sum> {
        let is_free = self.index.replace(index).is_none();
        is_free.then_some(Sum { shift, ..self })
    }

    fn with_register(mut self, value: Value) -> Option<Sum> {
        match self.base {
            Some(_) => self.with_index(value, 0),
            None => {
                self.base = Some(value);
                Some(self)
            }
        }
    }
}
