//! Where the value of a virtual register is, and scratch registers for those that are spilled.

use super::Emitter;
use crate::codegen::allocate::Home;
use crate::codegen::operand::{Memory, Operand};
use crate::codegen::register::{Class, LOCALS, Register};
use crate::codegen::target::{Mover, Target};

impl<T: Target> Emitter<'_, T> {
    #[inline]
    pub(super) fn operand_of(&self, home: Home) -> Operand {
        match home {
            Home::Register(register) => register.into(),
            Home::Slot(slot) => {
                Memory::at(LOCALS, -self.function.area_bytes - 8 * (slot as i32 + 1)).into()
            }
        }
    }

    /// A real register is its own home.
    #[inline]
    pub(super) fn home(&self, register: Register) -> Operand {
        let home = self.allocation.home(register);
        home.map_or(register.into(), |home| self.operand_of(home))
    }

    /// Where best to find a register's value in this block: a real register or a spill slot.
    #[inline]
    pub fn place(&self, register: Register) -> Operand {
        match self.allocation.home(register) {
            None => register.into(),
            Some(Home::Register(real)) => real.into(),
            Some(slot @ Home::Slot(_)) => match self.allocation.cache(register, self.within) {
                Some(cache) => cache.into(),
                None => self.operand_of(slot),
            },
        }
    }

    fn scratch(&mut self, standing_for: Register) -> Register {
        let index = standing_for.virtual_index();
        let class = index.map_or(Class::Word, |index| self.function.virtuals[index].class);
        let mut free = self.allocation.scratch(self.position, class);
        let scratch = free.find(|&register| !self.scratch_taken.contains(register));
        let scratch =
            scratch.expect("the allocator leaves a register for each operand that needs one");
        self.scratch_taken.insert(scratch);
        scratch
    }

    /// A real register that holds the value, for an access that needs one.
    #[inline]
    pub fn loaded(&mut self, register: Register) -> Register {
        let place = self.place(register);
        place
            .as_register()
            .unwrap_or_else(|| self.reload(register, place))
    }

    /// A spilled register becomes its slot, unless it is part of an address.
    #[inline]
    pub fn real_operand(&mut self, operand: Operand) -> Operand {
        match operand {
            Operand::Register(register) => self.place(register),
            Operand::Memory(memory) => Operand::Memory(self.real_address(memory)),
            Operand::Address(address) => Operand::Address(self.real_address(address)),
            Operand::None | Operand::Immediate(_) => operand,
        }
    }

    #[inline]
    fn real_address(&mut self, mut address: Memory) -> Memory {
        address.base = address.base.map(|base| self.loaded(base));
        address.index = address.index.map(|index| self.loaded(index));
        address
    }

    fn reload(&mut self, register: Register, slot: Operand) -> Register {
        let mut free = self.allocation.scratch(self.position, Class::Word);
        if let Some((source, holder)) = self.reloaded
            && source == slot
            && free.any(|free| free == holder)
            && !self.scratch_taken.contains(holder)
        {
            self.scratch_taken.insert(holder);
            return holder;
        }
        let scratch = self.scratch(register);
        T::Mover::copy(self, scratch.into(), slot, false);
        self.reloaded = Some((slot, scratch));
        scratch
    }

    /// The register in which to make a result, before [`send_home`](Self::send_home).
    #[inline]
    pub fn workplace(&mut self, result: Register) -> Register {
        let place = self.place(result).as_register();
        place.unwrap_or_else(|| self.scratch(result))
    }

    #[inline]
    pub fn send_home(&mut self, result: Register, made_in: Register) {
        if let Some(slot @ Home::Slot(_)) = self.allocation.home(result) {
            let slot = self.operand_of(slot);
            T::Mover::copy(self, slot, made_in.into(), false);
            self.reloaded = Some((slot, made_in));
        }
    }

    /// A target must say so before it writes to what may be a spill slot.
    #[inline]
    pub fn will_overwrite(&mut self, place: &Operand) {
        self.reloaded.take_if(|(slot, _)| slot == place);
    }
}
