//! Where a value is: what a copy reads or writes, and what a target may use for its operands.

use super::label::Label;
use super::register::{REAL_COUNT, Register, RegisterSet};

/// `base + index * scale + label + offset`. A target makes only the sums that it can encode;
/// shared code makes only a base or a label, with an offset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Memory {
    pub base: Option<Register>,
    pub index: Option<Register>,
    /// The scale is 1 shifted left by this.
    pub shift: u8,
    pub label: Option<Label>,
    pub offset: i32,
}

impl Memory {
    pub fn at(base: Register, offset: i32) -> Self {
        Self {
            base: Some(base),
            offset,
            ..Self::default()
        }
    }

    pub fn labelled(label: Label, offset: i32) -> Self {
        Self {
            label: Some(label),
            offset,
            ..Self::default()
        }
    }

    /// Whether it names no register.
    pub fn is_static(&self) -> bool {
        self.base.is_none() && self.index.is_none()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    None,
    Register(Register),
    Memory(Memory),
    Immediate(i64),
    /// The address itself. In the final stream it is a label and an offset, no more.
    Address(Memory),
}

impl Operand {
    pub fn label(label: Label) -> Self {
        Operand::Address(Memory::labelled(label, 0))
    }

    pub fn as_register(self) -> Option<Register> {
        match self {
            Operand::Register(register) => Some(register),
            _ => None,
        }
    }

    pub fn is_memory(self) -> bool {
        matches!(self, Operand::Memory(_))
    }

    pub fn memory(&self) -> Option<&Memory> {
        match self {
            Operand::Memory(memory) | Operand::Address(memory) => Some(memory),
            Operand::None | Operand::Register(_) | Operand::Immediate(_) => None,
        }
    }

    /// The real registers that it names.
    #[inline]
    pub fn named(&self) -> RegisterSet {
        let part = |part: Option<Register>| {
            let real = part.filter(|register| register.number() < REAL_COUNT);
            real.map_or(RegisterSet::NONE, RegisterSet::only)
        };
        match self {
            Operand::Register(register) => part(Some(*register)),
            Operand::Memory(memory) | Operand::Address(memory) => {
                part(memory.base) | part(memory.index)
            }
            Operand::None | Operand::Immediate(_) => RegisterSet::NONE,
        }
    }
}

impl From<Register> for Operand {
    fn from(register: Register) -> Self {
        Operand::Register(register)
    }
}

impl From<Memory> for Operand {
    fn from(memory: Memory) -> Self {
        Operand::Memory(memory)
    }
}

impl From<i64> for Operand {
    fn from(immediate: i64) -> Self {
        Operand::Immediate(immediate)
    }
}
