//! Both sides of a call, system calls, and other steps whose operands lie in fixed places.

use super::Selector;
use crate::codegen::label::Referent;
use crate::codegen::machine::{Action, Binding, Fixed, Role, Run, Step};
use crate::codegen::operand::{Memory, Operand};
use crate::codegen::register::{Class, INCOMING, LOCALS, Register, RegisterSet};
use crate::codegen::target::{Operation, Target};
use crate::ir::{BlockData, FunctionId, Op, Terminator, Value};

/// A place of a signature, as the callee sees it.
fn incoming<T: Target>(place: &Operand) -> Operand {
    match *place {
        Operand::Memory(place) => {
            Memory::at(INCOMING, T::RETURN_ADDRESS_BYTES + place.offset).into()
        }
        place => place,
    }
}

impl<T: Target> Selector<'_, T> {
    pub(super) fn enter(&mut self, parameters: &[Value]) {
        self.span = self.function.span;
        let signature = &self.context.signatures[self.id];
        let is_entry = self.context.module.entry == Some(self.id);
        let start = self.selected.bindings.len();
        for (&parameter, place) in parameters.iter().zip(&signature.parameters) {
            let place = match is_entry {
                true if parameter == parameters[0] => Operand::Address(Memory::at(INCOMING, 0)),
                true => T::FINALISER.into(),
                false => incoming::<T>(place),
            };
            if let Some(register) = self.registers[parameter] {
                self.bind(place, register.into());
            }
        }
        if let Some((hidden, pointer)) = signature.hidden_pointer.zip(self.hidden_pointer) {
            self.bind(hidden.passed_in.into(), pointer.into());
        }
        self.push(Step::Fixed(Fixed {
            action: Action::Enter,
            inputs: Run::default(),
            outputs: self.bound_since(start),
            clobbers: RegisterSet::NONE,
            stack_bytes: 0,
            last_may_stay: false,
        }));
    }

    /// Gives the bindings of a return.
    pub(super) fn leave(&mut self, results: &[Value]) -> Run {
        let signature = &self.context.signatures[self.id];
        let Some(hidden) = signature.hidden_pointer else {
            let start = self.selected.bindings.len();
            self.bind_values(signature.results.iter().map(incoming::<T>), results);
            self.bind_values(signature.first_result_again.map(Operand::from), results);
            return self.bound_since(start);
        };
        let pointer = self.hidden_pointer;
        let pointer = pointer.unwrap_or_else(|| self.temporary(Class::Word));
        self.hidden_pointer = Some(pointer);
        for (index, &result) in (0..).zip(results) {
            let (place, source) = (Memory::at(pointer, 8 * index), self.register(result));
            let ty = self.function.ty(result);
            self.operate(T::Operation::copy(place.into(), source.into(), ty));
        }
        let start = self.selected.bindings.len();
        if let Some(register) = hidden.returned_in {
            self.bind(register.into(), pointer.into());
        }
        self.bound_since(start)
    }

    /// The call with which a block's work ends, on a machine where a call would need a frame.
    pub(super) fn find_last_call(&self, block: &BlockData) -> Option<Value> {
        T::REGISTERS.link?;
        let mut body = block
            .body
            .iter()
            .rev()
            .map(|&it| (it, self.function.op(it)));
        let (last, op) = body.find(|(_, op)| !matches!(op, Op::Result { .. }))?;
        matches!(op, Op::Call { .. }).then_some(last)
    }

    /// Whether the block returns just what its last call gives, and can jump to the callee instead.
    /// The program's own functions never do, so that a debugger shows them all.
    pub(super) fn is_tail_call(&self, call: Value, block: &BlockData) -> bool {
        let (function, callee) = (self.function, self.function.callee(call));
        let Terminator::Return(results) = &block.terminator else {
            return false;
        };
        let [own, other] = [self.id, callee].map(|id| &self.context.signatures[id]);
        let is_passed_on = |(index, &result)| *function.op(result) == Op::Result { call, index };
        self.selected.role == Role::Support
            // A jump to a callee that is not yet compiled could turn endless recursion into a loop.
            && self.context.summaries[callee].is_some()
            && own.stack_bytes + other.stack_bytes == 0
            && !other.parameters.iter().any(|it| it.named().meets(T::REGISTERS.callee_saved))
            && other.results.starts_with(&own.results)
            && (0..).zip(results).all(is_passed_on)
            && !(function.values.values()).any(|it| matches!(it.op, Op::StackArea(_)))
    }

    /// A call that `is_last` is a tail call, or never returns.
    pub(super) fn call(&mut self, id: FunctionId, arguments: &[Value], is_last: bool) {
        let context = self.context;
        let (callee, signature) = (&context.module.functions[id], &context.signatures[id]);
        let mut results = std::mem::take(&mut self.results);
        let mut inputs = self.bind_values(signature.parameters.iter().copied(), arguments);
        let mut area = 0;
        if let Some(hidden) = signature.hidden_pointer {
            area = self.new_area(8 * callee.results.len() as u32);
            let address = Operand::Address(Memory::at(LOCALS, area));
            self.bind(hidden.passed_in.into(), address);
            inputs.end += 1;
        } else {
            for (index, result) in results.drain(..) {
                self.bind(signature.results[index], result.into());
            }
        }
        let summary = context.summaries[id];
        let action = Action::Call(self.labels.of(Referent::Function(id)));
        self.needs_frame |= T::REGISTERS.link.is_some() && !is_last;
        self.push(Step::Fixed(Fixed {
            action,
            inputs,
            outputs: self.bound_since(inputs.end as usize),
            clobbers: summary.map_or(T::REGISTERS.caller_saved(), |summary| summary.clobbers),
            stack_bytes: signature.stack_bytes,
            last_may_stay: false,
        }));
        for (index, result) in results.drain(..) {
            let (place, ty) = (
                Memory::at(LOCALS, area + 8 * index as i32),
                callee.results[index],
            );
            self.operate(T::Operation::copy(result.into(), place.into(), ty));
        }
        self.results = results;
    }

    pub(super) fn system_call(&mut self, value: Value, arguments: &[Value]) {
        let number = arguments.first();
        let number = number.and_then(|&number| self.function.as_word(number)?.try_into().ok());
        let kernel = &T::SYSTEM_CALLS;
        let inputs = self.bind_values(kernel.arguments.map(Operand::from), arguments);
        if let Some(result) = self.registers[value] {
            self.bind(kernel.result.into(), result.into());
        }
        self.push(Step::Fixed(Fixed {
            action: Action::SystemCall(number),
            inputs,
            outputs: self.bound_since(inputs.end as usize),
            clobbers: kernel.clobbers,
            stack_bytes: 0,
            last_may_stay: false,
        }));
    }

    /// An operation of the target's own that reads `values` from the registers `places`, and leaves
    /// a virtual register's value in a real one. See [`Fixed`] for the rest.
    pub fn special(
        &mut self,
        special: T::Special,
        (places, values): (&[Register], &[Value]),
        (result, left_in): (Register, Register),
        clobbers: RegisterSet,
        last_may_stay: bool,
    ) {
        let inputs = self.bind_values(places.iter().map(|&place| place.into()), values);
        self.bind(left_in.into(), result.into());
        self.push(Step::Fixed(Fixed {
            action: Action::Special(special),
            inputs,
            outputs: self.bound_since(inputs.end as usize),
            clobbers,
            stack_bytes: 0,
            last_may_stay,
        }));
    }

    fn bind_values(&mut self, places: impl IntoIterator<Item = Operand>, values: &[Value]) -> Run {
        let start = self.selected.bindings.len();
        for (place, &value) in places.into_iter().zip(values) {
            let value = self.source(value);
            let lent = place.named() & T::REGISTERS.callee_saved;
            if !lent.is_empty()
                && self.function.blocks[self.block].terminator != Terminator::Unreachable
            {
                self.selected.lent |= lent;
                self.needs_frame = true;
            }
            self.bind(place, value);
        }
        self.bound_since(start)
    }

    fn bind(&mut self, place: Operand, value: Operand) {
        self.selected.bindings.push(Binding { place, value });
    }

    fn bound_since(&self, start: usize) -> Run {
        Run::since(start, &self.selected.bindings)
    }
}
