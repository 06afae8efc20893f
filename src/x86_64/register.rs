//! Registers, real and virtual, and sets of the real ones.

use std::num::NonZeroU32;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// Numbered as the hardware does, with the SSE registers from 16, and virtual registers last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register(NonZeroU32);

pub const RAX: Register = Register::new(0);
pub const RCX: Register = Register::new(1);
pub const RDX: Register = Register::new(2);
pub const RSP: Register = Register::new(4);
pub const RBP: Register = Register::new(5);
pub const RSI: Register = Register::new(6);
pub const RDI: Register = Register::new(7);
pub const R8: Register = Register::new(8);
pub const R9: Register = Register::new(9);
pub const R10: Register = Register::new(10);
pub const R11: Register = Register::new(11);

/// Stands for the stack pointer as it was on entry, until the frame is known.
pub const INCOMING: Register = Register::new(32);
/// Likewise for the top of the function's stack areas and spill slots.
pub const LOCALS: Register = Register::new(33);
/// Likewise for the stack pointer at a call.
pub const OUTGOING: Register = Register::new(34);
const FIRST_VIRTUAL: usize = 35;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Word,
    Float,
}

impl Class {
    /// The registers that may hold a value.
    pub fn registers(self) -> RegisterSet {
        match self {
            Class::Word => RegisterSet(0xFFFF) - RegisterSet::of(&[RSP]),
            Class::Float => RegisterSet(0xFFFF_0000),
        }
    }
}

impl Register {
    pub const fn new(number: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(number as u32))
    }

    pub const fn xmm(index: usize) -> Self {
        Self::new(16 + index)
    }

    pub fn new_virtual(index: usize) -> Self {
        Self::new(FIRST_VIRTUAL + index)
    }

    pub const fn number(self) -> usize {
        self.0.get() as usize - 1
    }

    pub fn virtual_index(self) -> Option<usize> {
        self.number().checked_sub(FIRST_VIRTUAL)
    }

    pub fn is_xmm(self) -> bool {
        (16..32).contains(&self.number())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RegisterSet(pub u32);

impl RegisterSet {
    pub const NONE: RegisterSet = RegisterSet(0);

    pub const fn of(registers: &[Register]) -> Self {
        match registers {
            [] => Self::NONE,
            [first, rest @ ..] => Self(1 << first.number() | Self::of(rest).0),
        }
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

    pub fn meets(self, other: RegisterSet) -> bool {
        self.0 & other.0 != 0
    }
}

/// From the lowest number up.
pub struct Members(u32);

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
        let number = NonZeroU32::new(self.0)?.trailing_zeros();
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
        Self(bits.fold(0, u32::bitor))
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
