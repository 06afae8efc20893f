//! Instructions. One of ours may take several of the machine's, where an operand is out of its reach.

use smallvec::{SmallVec, smallvec};

use super::constants;
use super::opcode::{Format, Opcode};
use super::register::{RA, SP, SYSTEM_CALLS, T1, ZERO};
use crate::codegen::label::Label;
use crate::codegen::load_store::Rewrite;
use crate::codegen::machine::Timing;
use crate::codegen::operand::{Memory, Operand};
use crate::codegen::register::{Register, RegisterSet};
use crate::codegen::target::{self, Control, StackEffect};

/// One operation of the machine. A register that its [`Format`] lacks is `zero`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Basic {
    pub opcode: Opcode,
    pub to: Register,
    pub left: Register,
    pub right: Register,
    pub immediate: i32,
}

pub type Basics = SmallVec<[Basic; 8]>;

/// Whether it is a signed number of so many bits.
pub fn fits(number: impl Into<i64>, bits: u32) -> bool {
    matches!(number.into() >> (bits - 1), 0 | -1)
}

/// The signed number that its low 12 bits are. The rest is a multiple of 4096.
pub fn low_part(number: i64) -> i32 {
    (number << 52 >> 52) as i32
}

impl Basic {
    /// These three leave its result to be named by [`to`](Self::to).
    pub const fn binary(opcode: Opcode, left: Register, right: Register) -> Self {
        Self {
            right,
            ..Self::unary(opcode, left)
        }
    }

    pub const fn unary(opcode: Opcode, only: Register) -> Self {
        Self::immediate(opcode, only, 0)
    }

    pub const fn immediate(opcode: Opcode, left: Register, immediate: i32) -> Self {
        Self {
            opcode,
            to: ZERO,
            left,
            right: ZERO,
            immediate,
        }
    }

    pub const fn to(self, to: Register) -> Self {
        Self { to, ..self }
    }

    /// A load into the register, or a store of it, or for `Addi`, the address.
    pub fn access(opcode: Opcode, register: Register, base: Register, offset: i32) -> Self {
        let access = Self::immediate(opcode, base, offset);
        match opcode.format() {
            Format::Store => Self {
                right: register,
                ..access
            },
            _ => access.to(register),
        }
    }

    /// Whether it copies a word.
    pub fn is_move(self) -> bool {
        self.opcode == Opcode::Addi && self.immediate == 0 && self.left != ZERO
    }

    /// The same, where every immediate has 12 bits.
    fn legalised(self) -> Basics {
        if fits(self.immediate, 12) {
            return smallvec![self];
        }
        let whole = i64::from(self.immediate);
        if self.opcode == Opcode::Addi {
            let mut basics = constants::make(T1, whole);
            basics.push(Basic::binary(Opcode::Add, self.left, T1).to(self.to));
            return basics;
        }
        let mut basics = constants::make(T1, whole - i64::from(low_part(whole)));
        basics.push(Basic::binary(Opcode::Add, T1, self.left).to(T1));
        basics.push(Basic {
            left: T1,
            immediate: low_part(whole),
            ..self
        });
        basics
    }
}

/// What a branch can test. Each is its code in the instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Equal = 0,
    NotEqual = 1,
    Less = 4,
    GreaterOrEqual = 5,
    Below = 6,
    AboveOrEqual = 7,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Test {
    pub relation: Relation,
    pub left: Register,
    pub right: Register,
}

impl Test {
    pub fn new(relation: Relation, left: Register, right: Register) -> Self {
        Self {
            relation,
            left,
            right,
        }
    }
}

impl target::Condition for Test {
    fn negated(self) -> Self {
        use Relation::*;
        let relation = match self.relation {
            Equal => NotEqual,
            NotEqual => Equal,
            Less => GreaterOrEqual,
            GreaterOrEqual => Less,
            Below => AboveOrEqual,
            AboveOrEqual => Below,
        };
        Self { relation, ..self }
    }

    fn each_register(&self, visit: impl FnMut(Register)) {
        [self.left, self.right].into_iter().for_each(visit);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instruction {
    /// A load, a store or an `Addi` may have any immediate.
    Plain(Basic),
    /// One of those three, on the label's address and its immediate. Its `left` is not used.
    Static(Basic, Label),
    Constant(Register, i64),
    Branch(Test, Label),
    Jump(Label),
    Call(Label),
    SystemCall(Option<u32>),
    /// A row of [`primitives::TABLE`](super::primitives::TABLE).
    Verbatim(u8),
    /// Eight bytes that never run.
    Data(i64),
}

impl Instruction {
    pub const fn jump_to(address: Register) -> Self {
        Self::Plain(Basic::unary(Opcode::Jalr, address))
    }

    /// What the machine runs, if no address is in it.
    pub fn basics(&self) -> Basics {
        match *self {
            Self::Plain(basic) => basic.legalised(),
            Self::Constant(to, word) => constants::make(to, word),
            _ => Basics::new(),
        }
    }
}

impl From<Basic> for Instruction {
    fn from(basic: Basic) -> Self {
        Self::Plain(basic)
    }
}

impl Rewrite for Instruction {
    #[inline]
    fn each_register_mut(&mut self, mut visit: impl FnMut(&mut Register, Timing)) {
        let (Self::Plain(basic) | Self::Static(basic, _)) = self else {
            unreachable!("selection makes no other");
        };
        visit(&mut basic.left, Timing::Read);
        visit(&mut basic.right, Timing::Read);
        visit(&mut basic.to, Timing::Write);
    }

    #[inline]
    fn tied(&self) -> Option<(Register, Register)> {
        use Opcode::*;
        let Self::Plain(basic) = self else {
            return None;
        };
        let may_compress = match basic.opcode {
            Add | Sub | And | Or | Xor | Slli | Srli | Srai => true,
            Addi | Andi => fits(basic.immediate, 6),
            _ => false,
        };
        may_compress.then_some((basic.to, basic.left))
    }
}

impl target::Instruction for Instruction {
    type Condition = Test;

    const RETURN: Self = Self::jump_to(RA);

    fn jump(to: Label) -> Self {
        Self::Jump(to)
    }

    fn branch(test: Test, to: Label) -> Self {
        Self::Branch(test, to)
    }

    #[inline]
    fn control(&self) -> Control {
        match *self {
            Self::Plain(basic) if basic.opcode == Opcode::Jalr => match basic.left {
                RA => Control::Return,
                _ => Control::Jump(None),
            },
            Self::Branch(_, label) => Control::Branch(label),
            Self::Jump(label) => Control::Jump(Some(label)),
            Self::Call(label) => Control::Call(Some(label)),
            Self::SystemCall(number) => Control::SystemCall(number),
            Self::Plain(_)
            | Self::Static(..)
            | Self::Constant(..)
            | Self::Verbatim(_)
            | Self::Data(_) => Control::Next,
        }
    }

    fn each_label(&self, visit: impl FnMut(Label)) {
        let label = match *self {
            Self::Static(_, label) => Some(label),
            _ => self.control().target(),
        };
        label.into_iter().for_each(visit);
    }

    fn named(&self) -> RegisterSet {
        match *self {
            Self::Plain(it) | Self::Static(it, _) => RegisterSet::of(&[it.to, it.left, it.right]),
            Self::Branch(test, _) => RegisterSet::of(&[test.left, test.right]),
            _ => self.written(),
        }
    }

    #[inline]
    fn written(&self) -> RegisterSet {
        match *self {
            Self::Plain(Basic { to, .. })
            | Self::Static(Basic { to, .. }, _)
            | Self::Constant(to, _) => RegisterSet::only(to) - RegisterSet::only(ZERO),
            Self::Call(_) => RegisterSet::only(RA),
            Self::SystemCall(_) => SYSTEM_CALLS.clobbers,
            Self::Branch(..) | Self::Jump(_) | Self::Verbatim(_) | Self::Data(_) => {
                RegisterSet::NONE
            }
        }
    }

    fn as_copy(&self) -> Option<(Operand, Operand, bool)> {
        use Opcode::*;
        let (to, from) = match *self {
            Self::Constant(to, word) => (to.into(), word.into()),
            Self::Static(it, label) if it.opcode == Addi => (
                it.to.into(),
                Operand::Address(Memory::labelled(label, it.immediate)),
            ),
            Self::Plain(it) => match (it.opcode, Memory::at(it.left, it.immediate)) {
                (Addi, _) if it.is_move() => (it.to.into(), it.left.into()),
                (Fsgnj, _) => (it.to.into(), it.left.into()),
                (Ld | Fld, place) => (it.to.into(), place.into()),
                (Sd | Fsd, place) => (place.into(), it.right.into()),
                _ => return None,
            },
            _ => return None,
        };
        Some((to, from, true))
    }

    fn may_store(&self) -> bool {
        matches!(self, Self::Plain(it) | Self::Static(it, _) if it.opcode.format() == Format::Store)
    }

    fn each_stack_effect(&self, mut visit: impl FnMut(StackEffect)) {
        if let Self::Plain(basic @ Basic { left: SP, .. }) = *self {
            match (basic.opcode, basic.to) {
                (Opcode::Addi, SP) => visit(StackEffect::Grow(-basic.immediate)),
                (Opcode::Sd | Opcode::Fsd, _) => {
                    visit(StackEffect::Store(basic.right, basic.immediate))
                }
                _ => {}
            }
        }
    }

    fn rough_size(&self) -> u32 {
        match self {
            Self::Plain(_) | Self::Constant(..) => super::encode::size_of(&self.basics()),
            Self::Jump(_) => 2,
            Self::Branch(..) | Self::Call(_) | Self::SystemCall(_) | Self::Verbatim(_) => 4,
            Self::Static(..) | Self::Data(_) => 8,
        }
    }
}
