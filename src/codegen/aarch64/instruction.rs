//! The instructions: the one thing that the encoder, the listing and the debugging tables all read.

use super::opcode::Opcode;
use super::register::{LINK, SP, SYSTEM_CALLS};
use crate::codegen::label::Label;
use crate::codegen::load_store::Rewrite;
use crate::codegen::machine::Timing;
use crate::codegen::operand::{Memory, Operand};
use crate::codegen::register::{Register, RegisterSet};
use crate::codegen::target::{self, Control, StackEffect};

/// A result of 32 bits clears the upper half of its register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Width {
    W = 32,
    X = 64,
}

impl Width {
    pub fn signed(self, word: i64) -> i64 {
        word << (64 - self as u32) >> (64 - self as u32)
    }

    pub fn unsigned(self, word: i64) -> u64 {
        word as u64 & u64::MAX >> (64 - self as u32)
    }
}

/// In the order of their codes, so that each stands beside its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flag {
    Eq,
    Ne,
    Hs,
    Lo,
    Mi,
    Pl,
    Hi = 8,
    Ls,
    Ge,
    Lt,
    Gt,
    Le,
}

impl Flag {
    /// Values of N, Z, C and V under which it holds.
    pub fn witness(self) -> u32 {
        use Flag::*;
        match self {
            Mi | Lt => 0b1000,
            Eq | Le => 0b0100,
            Hs | Hi => 0b0010,
            Ne | Lo | Pl | Ls | Ge | Gt => 0,
        }
    }

    pub fn negated(self) -> Flag {
        use Flag::*;
        match self {
            Eq => Ne,
            Ne => Eq,
            Hs => Lo,
            Lo => Hs,
            Mi => Pl,
            Pl => Mi,
            Hi => Ls,
            Ls => Hi,
            Ge => Lt,
            Lt => Ge,
            Gt => Le,
            Le => Gt,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Flag(Flag),
    Zero {
        register: Register,
        is_zero: bool,
    },
    Bit {
        register: Register,
        bit: u8,
        is_zero: bool,
    },
}

impl target::Condition for Condition {
    fn negated(mut self) -> Self {
        match &mut self {
            Self::Flag(flag) => *flag = flag.negated(),
            Self::Zero { is_zero, .. } | Self::Bit { is_zero, .. } => *is_zero = !*is_zero,
        }
        self
    }

    fn each_register(&self, mut visit: impl FnMut(Register)) {
        if let Self::Zero { register, .. } | Self::Bit { register, .. } = *self {
            visit(register);
        }
    }
}

/// In the order of their codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shift {
    Lsl,
    Lsr,
    Asr,
}

/// What follows the registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Detail {
    None,
    /// In place of `M`.
    Immediate(i64),
    /// Of `M`.
    Shifted(Shift, u8),
    Flag(Flag),
    /// Compares only `when` that holds, and else sets the flags so that `otherwise` does.
    Chained {
        immediate: Option<u8>,
        when: Flag,
        otherwise: Flag,
    },
    /// The lowest bit of a field, and its length.
    Field(u8, u8),
    /// Sixteen bits, and how far they are shifted.
    Half(u16, u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Compute {
    pub opcode: Opcode,
    pub width: Width,
    /// `D`, which is written, and then `N`, `M` and `A`.
    pub registers: [Option<Register>; 4],
    pub detail: Detail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Store,
    Load,
    LoadSigned,
}

/// When the offset is added to the base for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Writeback {
    Never,
    Before,
    After,
}

/// A load or a store. Its place is a base with an offset or an index, or for a load of eight bytes,
/// a label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Transfer {
    pub direction: Direction,
    pub bytes: u8,
    pub register: Register,
    /// For the next so many bytes.
    pub second: Option<Register>,
    pub place: Memory,
    pub writeback: Writeback,
}

impl Transfer {
    pub fn new(direction: Direction, bytes: u8, register: Register, place: Memory) -> Self {
        Self {
            direction,
            bytes,
            register,
            second: None,
            place,
            writeback: Writeback::Never,
        }
    }

    /// The offset in units of its size, if the form with twelve bits holds that.
    pub fn scaled_offset(&self) -> Option<u32> {
        let (offset, bytes) = (
            u32::try_from(self.place.offset).ok()?,
            u32::from(self.bytes),
        );
        let fits = offset % bytes == 0 && offset / bytes < 0x1000;
        (fits && self.writeback == Writeback::Never).then_some(offset / bytes)
    }

    pub fn reaches(&self) -> bool {
        let (offset, bytes) = (self.place.offset, i32::from(self.bytes));
        match self.second {
            Some(_) => offset % bytes == 0 && (-64..64).contains(&(offset / bytes)),
            None => (-256..256).contains(&offset) || self.scaled_offset().is_some(),
        }
    }

    pub fn registers(&self) -> impl Iterator<Item = Register> {
        [self.register].into_iter().chain(self.second)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instruction {
    Compute(Compute),
    Transfer(Transfer),
    /// Of a label: an `adr`, or if that cannot reach, an `adrp` and an `add`.
    Address(Register, Memory),
    Jump(Label),
    /// If it cannot reach, the opposite branch over a jump.
    Branch(Condition, Label),
    JumpTo(Register),
    Call(Label),
    SystemCall(Option<u32>),
    /// A row of [`primitives::TABLE`](super::primitives::TABLE).
    Verbatim(u8),
    Return,
    /// Eight bytes that never run.
    Data(i64),
}

impl Instruction {
    /// The `sources` go to the fields that the opcode has, in order.
    pub fn compute(
        opcode: Opcode,
        width: Width,
        to: impl Into<Option<Register>>,
        sources: &[Register],
    ) -> Self {
        let mut registers = [to.into(), None, None, None];
        let first = match opcode {
            Opcode::Mov | Opcode::Neg | Opcode::Mvn => 2,
            _ => 1,
        };
        for (field, &source) in registers[first..].iter_mut().zip(sources) {
            *field = Some(source);
        }
        Self::Compute(Compute {
            opcode,
            width,
            registers,
            detail: Detail::None,
        })
    }

    pub fn with(mut self, detail: Detail) -> Self {
        if let Self::Compute(compute) = &mut self {
            compute.detail = detail;
        }
        self
    }

    /// The register and the amount, if it adds a constant to that register in place.
    pub fn as_step(&self) -> Option<(Register, i32)> {
        let Self::Compute(Compute {
            opcode: opcode @ (Opcode::Add | Opcode::Sub),
            width: Width::X,
            registers: [Some(to), Some(from), ..],
            detail: Detail::Immediate(amount),
        }) = *self
        else {
            return None;
        };
        let sign = if opcode == Opcode::Add { 1 } else { -1 };
        (to == from).then_some((to, sign * amount as i32))
    }
}

impl Rewrite for Instruction {
    #[inline]
    fn each_register_mut(&mut self, mut visit: impl FnMut(&mut Register, Timing)) {
        match self {
            Self::Compute(Compute { registers, .. }) => {
                let [to, sources @ ..] = registers;
                sources
                    .iter_mut()
                    .flatten()
                    .for_each(|it| visit(it, Timing::Read));
                to.iter_mut().for_each(|it| visit(it, Timing::Write));
            }
            Self::Transfer(transfer) => {
                let address = transfer
                    .place
                    .base
                    .iter_mut()
                    .chain(&mut transfer.place.index);
                address.for_each(|it| visit(it, Timing::Read));
                let timing = match transfer.direction {
                    Direction::Store => Timing::Read,
                    Direction::Load | Direction::LoadSigned => Timing::Write,
                };
                visit(&mut transfer.register, timing);
                transfer.second.iter_mut().for_each(|it| visit(it, timing));
            }
            Self::Address(to, _) => visit(to, Timing::Write),
            Self::JumpTo(register)
            | Self::Branch(Condition::Zero { register, .. } | Condition::Bit { register, .. }, _) => {
                visit(register, Timing::Read)
            }
            Self::Jump(_)
            | Self::Branch(Condition::Flag(_), _)
            | Self::Call(_)
            | Self::SystemCall(_)
            | Self::Return
            | Self::Verbatim(_)
            | Self::Data(_) => {}
        }
    }
}

impl target::Instruction for Instruction {
    type Condition = Condition;

    const RETURN: Self = Self::Return;

    fn jump(to: Label) -> Self {
        Self::Jump(to)
    }

    fn branch(condition: Condition, to: Label) -> Self {
        Self::Branch(condition, to)
    }

    fn control(&self) -> Control {
        match *self {
            Self::Compute(_)
            | Self::Transfer(_)
            | Self::Address(..)
            | Self::Verbatim(_)
            | Self::Data(_) => Control::Next,
            Self::Jump(to) => Control::Jump(Some(to)),
            Self::Branch(_, to) => Control::Branch(to),
            Self::JumpTo(_) => Control::Jump(None),
            Self::Call(callee) => Control::Call(Some(callee)),
            Self::SystemCall(number) => Control::SystemCall(number),
            Self::Return => Control::Return,
        }
    }

    fn each_label(&self, visit: impl FnMut(Label)) {
        let label = match self {
            Self::Transfer(Transfer { place, .. }) | Self::Address(_, place) => place.label,
            _ => self.control().target(),
        };
        label.into_iter().for_each(visit);
    }

    fn named(&self) -> RegisterSet {
        let mut named = RegisterSet::NONE;
        { *self }.each_register_mut(|register, _| named.insert(*register));
        named
    }

    fn written(&self) -> RegisterSet {
        let mut written = match self {
            Self::Transfer(it) if it.writeback != Writeback::Never => {
                it.place.base.into_iter().collect()
            }
            Self::Call(_) => RegisterSet::only(LINK),
            Self::SystemCall(_) => SYSTEM_CALLS.clobbers,
            _ => RegisterSet::NONE,
        };
        { *self }.each_register_mut(|register, timing| {
            if timing == Timing::Write {
                written.insert(*register);
            }
        });
        written
    }

    fn as_copy(&self) -> Option<(Operand, Operand, bool)> {
        match *self {
            Self::Compute(Compute {
                opcode: Opcode::Mov | Opcode::Fmov,
                width,
                registers: [to, first, second, _],
                detail,
            }) => match detail {
                Detail::Immediate(word) => Some((to?.into(), word.into(), true)),
                _ => Some((to?.into(), first.or(second)?.into(), width == Width::X)),
            },
            Self::Address(to, place) => Some((to.into(), Operand::Address(place), true)),
            Self::Transfer(it) if it.bytes == 8 && it.second.is_none() => {
                let (register, place) = (it.register.into(), it.place.into());
                Some(match it.direction {
                    Direction::Store => (place, register, true),
                    Direction::Load | Direction::LoadSigned => (register, place, true),
                })
            }
            _ => None,
        }
    }

    fn may_store(&self) -> bool {
        matches!(self, Self::Transfer(it) if it.direction == Direction::Store)
    }

    fn each_stack_effect(&self, mut visit: impl FnMut(StackEffect)) {
        if let Some((SP, amount)) = self.as_step() {
            visit(StackEffect::Grow(-amount));
        }
        if let Self::Transfer(transfer) = self
            && transfer.place.base == Some(SP)
            && transfer.place.index.is_none()
        {
            let mut offset = transfer.place.offset;
            if transfer.writeback != Writeback::Never {
                visit(StackEffect::Grow(-std::mem::take(&mut offset)));
            }
            if self.may_store() {
                let stored = transfer.registers().zip([offset, offset + 8]);
                stored.for_each(|(register, offset)| visit(StackEffect::Store(register, offset)));
            }
        }
    }

    fn rough_size(&self) -> u32 {
        4
    }
}
