//! Registers, real and virtual, sets of the real ones, and what a machine says of its own.

use std::num::{NonZeroU32, NonZeroU64};
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use crate::ir::Type;

/// The most real registers that a class can have.
pub const CLASS_SIZE: usize = 32;

/// The real registers come first, by class, then three that stand for places on the stack, and then
/// the virtual ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register(NonZeroU32);

pub const REAL_COUNT: usize = 2 * CLASS_SIZE;
/// Stands for the stack pointer as it was on entry, until the frame is known.
pub const INCOMING: Register = Register::new(REAL_COUNT);
/// Likewise for the top of the function's stack areas and spill slots.
pub const LOCALS: Register = Register::new(REAL_COUNT + 1);
/// Likewise for the stack pointer at a call.
pub const OUTGOING: Register = Register::new(REAL_COUNT + 2);
const FIRST_VIRTUAL: usize = REAL_COUNT + 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Word,
    Float,
}

impl Class {
    pub const ALL: [Class; 2] = [Class::Word, Class::Float];

    pub fn of(ty: Type) -> Class {
        match ty {
            Type::Word | Type::Void => Class::Word,
            Type::Float | Type::Vector(_) => Class::Float,
        }
    }

    /// The real register that the hardware knows by this index.
    pub const fn register(self, index: usize) -> Register {
        Register::new(self as usize * CLASS_SIZE + index)
    }

    pub const fn registers<const N: usize>(self, indices: [usize; N]) -> [Register; N] {
        let (mut all, mut place) = ([INCOMING; N], 0);
        while place < N {
            all[place] = self.register(indices[place]);
            place += 1;
        }
        all
    }

    /// Every register that the class could have on any machine.
    pub const fn all(self) -> RegisterSet {
        RegisterSet((u32::MAX as u64) << (self as usize * CLASS_SIZE))
    }
}

impl Register {
    const fn new(number: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(number as u32))
    }

    pub fn new_virtual(index: usize) -> Self {
        Self::new(FIRST_VIRTUAL + index)
    }

    /// Below [`REAL_COUNT`] for a real register.
    pub const fn number(self) -> usize {
        self.0.get() as usize - 1
    }

    /// A real register's index within its class.
    pub const fn index(self) -> usize {
        self.number() % CLASS_SIZE
    }

    pub fn virtual_index(self) -> Option<usize> {
        self.number().checked_sub(FIRST_VIRTUAL)
    }

    /// Whether it is a real register for floats.
    pub fn is_float(self) -> bool {
        self.number() / CLASS_SIZE == Class::Float as usize
    }
}

/// A machine's registers, and what using them costs.
pub struct RegisterFile {
    /// For each class, those that may hold a value, the best first.
    orders: [&'static [Register]; 2],
    usable: [RegisterSet; 2],
    /// Those that a function must give back unchanged.
    pub callee_saved: RegisterSet,
    pub stack_pointer: Register,
    /// Where a call leaves its return address, unless that is on the stack. It holds no value.
    pub link: Option<Register>,
    pub costs: Costs,
}

/// In bytes of code.
pub struct Costs {
    /// A copy from one register to another.
    pub copy: u32,
    /// What an operand adds for being in a spill slot, if it may stay there, and if it may not.
    pub in_slot: u32,
    pub reload: u32,
    /// Saving a register of each class around a call, and restoring it.
    pub save: [u32; 2],
    /// Making and dropping a frame.
    pub frame: u32,
    /// A jump of any length.
    pub jump: u32,
}

impl RegisterFile {
    pub const fn new(
        orders: [&'static [Register]; 2],
        callee_saved: &[Register],
        stack_pointer: Register,
        link: Option<Register>,
        costs: Costs,
    ) -> Self {
        Self {
            orders,
            usable: [RegisterSet::of(orders[0]), RegisterSet::of(orders[1])],
            callee_saved: RegisterSet::of(callee_saved),
            stack_pointer,
            link,
            costs,
        }
    }

    pub fn order(&self, class: Class) -> &'static [Register] {
        self.orders[class as usize]
    }

    /// The registers that may hold a value.
    pub fn usable(&self, class: Class) -> RegisterSet {
        self.usable[class as usize]
    }

    /// The usable registers that a call to an unknown function may change.
    pub fn caller_saved(&self) -> RegisterSet {
        (self.usable[0] | self.usable[1]) - self.callee_saved
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RegisterSet(u64);

impl RegisterSet {
    pub const NONE: RegisterSet = RegisterSet(0);

    pub const fn of(registers: &[Register]) -> Self {
        match registers {
            [] => Self::NONE,
            [first, rest @ ..] => Self(1 << first.number() | Self::of(rest).0),
        }
    }

    pub const fn only(register: Register) -> Self {
        Self(1 << register.number())
    }

    pub fn contains(self, register: Register) -> bool {
        self.0 >> register.number() & 1 != 0
    }

    pub fn insert(&mut self, register: Register) {
        self.0 |= 1 << register.number();
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Those with a lower number.
    pub fn below(self, register: Register) -> Self {
        Self(self.0 & ((1 << register.number()) - 1))
    }

    pub fn meets(self, other: RegisterSet) -> bool {
        self.0 & other.0 != 0
    }
}

/// From the lowest number up.
pub struct Members(u64);

impl IntoIterator for RegisterSet {
    type Item = Register;
    type IntoIter = Members;

    fn into_iter(self) -> Members {
        Members(self.0)
    }
}

impl Iterator for Members {
    type Item = Register;

    fn next(&mut self) -> Option<Register> {
        let number = NonZeroU64::new(self.0)?.trailing_zeros();
        self.0 ^= 1 << number;
        Some(Register::new(number as usize))
    }
}

impl DoubleEndedIterator for Members {
    fn next_back(&mut self) -> Option<Register> {
        let number = self.0.checked_ilog2()?;
        self.0 ^= 1 << number;
        Some(Register::new(number as usize))
    }
}

impl FromIterator<Register> for RegisterSet {
    fn from_iter<Registers: IntoIterator<Item = Register>>(registers: Registers) -> Self {
        let bits = registers.into_iter().map(|register| 1 << register.number());
        Self(bits.fold(0, u64::bitor))
    }
}

impl BitOr for RegisterSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for RegisterSet {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for RegisterSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for RegisterSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
