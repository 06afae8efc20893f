//! Copies, saved registers and frames, from loads, stores and moves of the stack pointer.

use super::LoadStore;
use crate::codegen::emit::Emitter;
use crate::codegen::operand::{Memory, Operand};
use crate::codegen::register::{Register, RegisterSet};
use crate::codegen::target;

/// The smallest page of any kernel, and so the least that guards a stack.
const PAGE: i32 = 4096;

pub enum Mover {}

impl<T: LoadStore> target::Mover<T> for Mover {
    fn copy(emitter: &mut Emitter<T>, to: Operand, from: Operand, narrow: bool) {
        match to {
            _ if to == from => {}
            Operand::Register(to) => emitter.fetch(to, from, narrow),
            Operand::Memory(memory) => {
                let zero = T::ZERO.filter(|_| from == Operand::Immediate(0));
                let source = from.as_register().or(zero).unwrap_or_else(|| {
                    emitter.fetch(T::CARRIER, from, false);
                    T::CARRIER
                });
                emitter.will_overwrite(&to);
                T::store(emitter, source, emitter.resolved(memory));
            }
            Operand::None | Operand::Immediate(_) | Operand::Address(_) => {
                unreachable!("only a register or memory is copied to")
            }
        }
    }

    fn set_aside(emitter: &mut Emitter<T>, from: Operand) {
        emitter.fetch(T::ASIDE, from, false);
    }

    fn take_back(emitter: &mut Emitter<T>, to: Operand) {
        Self::copy(emitter, to, T::ASIDE.into(), false);
    }

    fn save(emitter: &mut Emitter<T>, saved: RegisterSet, _: RegisterSet, outgoing: i32) {
        T::push(emitter, saved, T::aligned(outgoing));
        emitter.outgoing_depth = emitter.depth;
    }

    fn restore(emitter: &mut Emitter<T>, saved: RegisterSet, outgoing: i32) {
        T::pop(emitter, saved, T::aligned(outgoing));
    }

    fn prologue(emitter: &mut Emitter<T>, saved: RegisterSet, local_bytes: i32) {
        T::push(emitter, saved, local_bytes);
    }

    fn epilogue(emitter: &mut Emitter<T>, saved: RegisterSet, local_bytes: i32) {
        T::pop(emitter, saved, local_bytes);
    }
}

/// How much of the room `below` the saved registers is made along with theirs, and each one's place.
fn places<T: LoadStore>(
    saved: RegisterSet,
    below: i32,
) -> (i32, impl DoubleEndedIterator<Item = (Register, Memory)>) {
    let at_once = match T::saved_bytes(saved) + below <= T::SMALL_FRAME {
        true => below,
        false => 0,
    };
    let place = move |register| {
        let offset = at_once + T::register_bytes(saved.below(register));
        (register, Memory::at(T::REGISTERS.stack_pointer, offset))
    };
    (at_once, saved.into_iter().map(place))
}

pub fn store_each<T: LoadStore>(emitter: &mut Emitter<T>, saved: RegisterSet, below: i32) {
    let (at_once, places) = places::<T>(saved, below);
    emitter.reserve_stack(T::saved_bytes(saved) + at_once);
    places.for_each(|(register, place)| T::store(emitter, register, place));
    emitter.reserve_stack(below - at_once);
}

pub fn load_each<T: LoadStore>(emitter: &mut Emitter<T>, saved: RegisterSet, below: i32) {
    let (at_once, places) = places::<T>(saved, below);
    emitter.grow_stack(at_once - below);
    (places.rev()).for_each(|(register, place)| T::load(emitter, register, place));
    emitter.grow_stack(-T::saved_bytes(saved) - at_once);
}

impl<T: LoadStore> Emitter<'_, T> {
    /// Copies anything to a real register.
    pub fn fetch(&mut self, to: Register, from: Operand, narrow: bool) {
        match from {
            Operand::Register(from) if from == to => {}
            Operand::Register(from) => T::move_register(self, to, from, narrow),
            Operand::Immediate(word) => T::make_constant(self, to, word),
            Operand::Address(address) => T::make_address(self, to, self.resolved(address)),
            Operand::Memory(memory) => T::load(self, to, self.resolved(memory)),
            Operand::None => unreachable!("a copy has a source"),
        }
    }

    /// Touches every page on the way down, so as not to step over the stack's guard.
    pub fn reserve_stack(&mut self, mut bytes: i32) {
        while bytes >= PAGE {
            self.grow_stack(PAGE);
            T::store(self, T::CARRIER, Memory::at(T::REGISTERS.stack_pointer, 0));
            bytes -= PAGE;
        }
        self.grow_stack(bytes);
    }

    /// By any number of bytes, or up if that is negative.
    pub fn grow_stack(&mut self, bytes: i32) {
        if bytes != 0 {
            T::move_stack(self, bytes);
            self.depth += bytes;
        }
    }
}
