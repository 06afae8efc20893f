//! Constants, and sums of an invariant and an offset, that are made once before a hot loop.
//!
//! The IR has neither as an instruction, so the optimiser cannot move them. The walk meets a loop
//! before the block that dominates it, and leaves there a list of what to make.

use rustc_hash::FxHashMap;

use super::Selector;
use crate::codegen::operand::{Memory, Operand};
use crate::codegen::register::Register;
use crate::codegen::target::{Operation, Target};
use crate::ir::{Block, Loop, Table, Value};

/// More than this in one block would crowd out the loop's own values.
const MOST_IN_A_BLOCK: usize = 16;

#[derive(Default)]
pub struct Invariants {
    wanted: FxHashMap<Block, Vec<(Value, i32, Register)>>,
    /// Which loops have a call on a hot path, once somebody has asked.
    makes_calls: Option<Table<Loop, bool>>,
}

impl<T: Target> Selector<'_, T> {
    /// A register that holds the value plus the offset, if it can be filled before this hot loop.
    pub fn hoisted(&mut self, value: Value, offset: i32) -> Option<Register> {
        let home = self.home_before_loop(value)?;
        let wanted = self.invariants.wanted.get(&home).map_or(&[][..], |it| it);
        if let Some(known) = wanted.iter().find(|it| (it.0, it.1) == (value, offset)) {
            return Some(known.2);
        }
        let register = (wanted.len() < MOST_IN_A_BLOCK).then_some(self.class(value))?;
        let register = self.temporary(register);
        let wanted = self.invariants.wanted.entry(home).or_default();
        wanted.push((value, offset, register));
        Some(register)
    }

    /// It leaves the innermost loop, and then those around it that make no calls.
    fn home_before_loop(&mut self, value: Value) -> Option<Block> {
        let (cfg, loops) = (self.selected.cfg, self.selected.loops);
        if self.selected.weights[self.block] == 0 {
            return None;
        }
        let is_constant = self.function.op(value).is_constant();
        let mut home = None;
        for this in cfg.loops_around(self.block) {
            let before = cfg.dominators().immediate(loops.header(this))?;
            let varies = !is_constant && loops.contains(this, self.values[value].block);
            if varies
                || loops.innermost(before) != loops.parent(this)
                || (home.is_some() && self.makes_calls(this))
            {
                break;
            }
            home = Some(before);
        }
        home
    }

    /// Whether the block is in a loop that makes no calls on a hot path.
    pub fn is_in_leaf_loop(&mut self) -> bool {
        let innermost = self.selected.loops.innermost(self.block);
        innermost.is_some_and(|this| !self.makes_calls(this))
    }

    fn makes_calls(&mut self, this: Loop) -> bool {
        let (function, selected) = (self.function, &self.selected);
        let find = || {
            let mut makes_calls = selected.loops.beside(false);
            for &block in selected.order() {
                if selected.weights[block] > 0
                    && function.operations(&[block]).any(|op| op.is_call())
                {
                    selected
                        .cfg
                        .loops_around(block)
                        .for_each(|it| makes_calls[it] = true);
                }
            }
            makes_calls
        };
        self.invariants.makes_calls.get_or_insert_with(find)[this]
    }

    /// Pushes the steps that make what the loops after this block have asked for.
    pub(super) fn make_invariants(&mut self) {
        for (value, offset, register) in self
            .invariants
            .wanted
            .remove(&self.block)
            .unwrap_or_default()
        {
            let source = match (self.source(value), offset) {
                (source, 0) => source,
                (Operand::Address(place), _) if place.offset.checked_add(offset).is_some() => {
                    let offset = place.offset + offset;
                    Operand::Address(Memory { offset, ..place })
                }
                _ => Operand::Address(Memory::at(self.register_here(value), offset)),
            };
            self.operate(T::Operation::copy(
                register.into(),
                source,
                self.function.ty(value),
            ));
        }
    }
}
