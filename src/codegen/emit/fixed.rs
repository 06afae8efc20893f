//! Calls, and other steps whose operands must be moved to fixed places.

use super::Emitter;
use super::moves::Move;
use crate::codegen::machine::{Action, Binding, Exit, Fixed};
use crate::codegen::operand::Operand;
use crate::codegen::register::RegisterSet;
use crate::codegen::target::{Instruction, Mover, Target};

fn as_set(place: Operand) -> RegisterSet {
    place
        .as_register()
        .map_or(RegisterSet::NONE, RegisterSet::only)
}

impl<T: Target> Emitter<'_, T> {
    pub(super) fn fixed(&mut self, fixed: &Fixed<T>, is_last: bool) {
        let exit = is_last.then_some(self.function.blocks[self.block].exit);
        let bindings = &self.function.bindings;
        let (mut inputs, outputs) = (fixed.inputs.of(bindings), fixed.outputs.of(bindings));
        let mut last = inputs.last().map_or(Operand::None, |last| last.place);
        if let (true, [first @ .., Binding { value, .. }]) = (fixed.last_may_stay, inputs)
            && let Some(place) = value.as_register().map(|input| self.place(input))
            && !as_set(place).meets(fixed.clobbers)
        {
            (inputs, last) = (first, place);
        }
        let mut places = as_set(last);
        for input in inputs {
            self.add_move(input.place, input.value);
            places |= as_set(input.place);
        }
        let (changed, in_place) = (
            fixed.clobbers | self.moves.targets,
            places - self.moves.targets,
        );
        let mut saved = changed & self.allocation.live_after(self.position);
        for output in outputs.iter().filter_map(|it| it.value.as_register()) {
            saved = saved - as_set(self.place(output));
        }
        let never_returns = matches!(exit, Some(Exit::Unreachable));
        if never_returns && matches!(fixed.action, Action::Call(_)) {
            saved |= self.unsaved_link().into_iter().collect();
        }
        let unread = changed - self.moves.sources - in_place;
        let uses_stack = !saved.is_empty() || fixed.stack_bytes > 0;
        if uses_stack {
            T::Mover::save(self, saved, unread, fixed.stack_bytes);
        }
        self.make_moves(fixed.clobbers - in_place);
        self.clobbers |= fixed.clobbers;
        if let (Some(Exit::TailCall), Action::Call(callee)) = (exit, fixed.action) {
            self.drop_frame();
            return self.append(T::Instruction::jump(callee));
        }
        T::emit_action(self, fixed.action, last);
        outputs.iter().for_each(|output| self.receive(output));
        self.make_moves(RegisterSet::NONE);
        if uses_stack && !never_returns {
            T::Mover::restore(self, saved, fixed.stack_bytes);
        }
    }

    /// Adds the moves that bring an output to its home, and to its cache if it has one.
    fn receive(&mut self, output: &Binding) {
        let Some(register) = output.value.as_register() else {
            return;
        };
        let (to, cache) = (self.home(register), self.place(register));
        let (from, narrow) = (output.place, self.is_narrow(register));
        self.moves.add(Move { to, from, narrow });
        if to.is_memory() && !cache.is_memory() {
            self.moves.add(Move {
                to: cache,
                from,
                narrow,
            });
        }
    }
}
