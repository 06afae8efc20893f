//! Instructions, on virtual registers or real ones, and what shared code asks of them.

use super::encode;
use super::register::{LR, PC, SP};
use crate::codegen::label::Label;
use crate::codegen::load_store::Rewrite;
use crate::codegen::machine::Timing;
use crate::codegen::operand::{Memory, Operand};
use crate::codegen::register::{Register, RegisterSet};
use crate::codegen::target::{self, Control, StackEffect};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    pub kind: Kind,
    pub flags: Flags,
}

/// What an instruction must do with the flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flags {
    Keep,
    Set,
    /// Whichever is shorter.
    Free,
}

/// A few of these are two or three of the machine's instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum Kind {
    /// With `PC` as `to` it is a test, and with `PC` as `left`, a shift or a `mvn`.
    Compute { opcode: Opcode, to: Register, left: Register, right: Source },
    /// `cmp` or `cmn`, only if the flags say equal.
    CompareIfEqual { opcode: Opcode, left: Register, right: Source },
    ShiftBy { shift: Shift, to: Register, left: Register, count: Register },
    /// `to = addend + left * right`, or minus. The addend may be `PC`, for none.
    Multiply { to: Register, left: Register, right: Register, addend: Register, subtracts: bool },
    MultiplyLong { is_signed: bool, low: Register, high: Register, left: Register, right: Register },
    Unary { unary: Unary, to: Register, from: Register },
    Extract { to: Register, from: Register, first: u8, width: u8 },
    /// Of words or of floats.
    Move { to: Register, from: Register },
    Choose { flag: Flag, to: Register, yes: Source, no: Source },
    Constant { to: Register, value: u32 },
    Address { to: Register, label: Label, offset: i32, is_relative: bool },
    Transfer(Transfer),
    /// `ldrd` or `strd`, with the register of the second word.
    TransferPair(Transfer, Register),
    Float { opcode: FloatOpcode, to: Register, left: Register, right: Register },
    /// With 0, if there is nothing on the right.
    CompareFloats { left: Register, right: Option<Register> },
    /// One for which [`immediate::float`](super::immediate::float) has a code.
    FloatConstant { to: Register, bits: u64 },
    Join { to: Register, low: Register, high: Register },
    /// A half that is not wanted goes to `IP`.
    Part { low: Register, high: Register, from: Register },
    /// Either words, or floats with consecutive numbers.
    Push(RegisterSet),
    Pop(RegisterSet),
    Jump(Label),
    Branch(Condition, Label),
    Call(Label),
    /// To an address whose lowest bit says whether it holds Thumb code.
    Exchange(Register),
    /// Likewise, as a call.
    CallAt(Register),
    SystemCall(Option<u32>),
    /// A row of [`primitives::TABLE`](super::primitives::TABLE).
    Verbatim(u8),
    /// Eight bytes of data.
    Hash(i64),
}

/// Each has its number in the long encodings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opcode {
    And = 0,
    Bic = 1,
    Orr = 2,
    Orn = 3,
    Eor = 4,
    Add = 8,
    Adc = 10,
    Sbc = 11,
    Sub = 13,
    Rsb = 14,
}

impl Opcode {
    pub fn commutes(self) -> bool {
        use Opcode::*;
        matches!(self, And | Orr | Eor | Add | Adc)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shift {
    Lsl,
    Lsr,
    Asr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Uxtb,
    Uxth,
    Rev,
    Rbit,
    Clz,
    SquareRoot,
    SignedToFloat,
    UnsignedToFloat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatOpcode {
    Vadd,
    Vsub,
    Vmul,
    Vdiv,
}

/// The last operand of an instruction that computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Immediate(u32),
    Register(Register),
    /// By 1 to 31.
    Shifted(Register, Shift, u8),
}

/// A load or a store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Transfer {
    pub is_load: bool,
    /// In bytes: 8 for a float.
    pub width: u8,
    pub register: Register,
    /// In the final stream, a base with an index or with an offset that is in reach.
    pub memory: Memory,
    /// At a multiple of 4. Elsewhere `ldrd` and `strd` fault, though `ldr` and `str` do not.
    pub is_aligned: bool,
}

/// In the order of their numbers, in which each is beside its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum Flag { Eq, Ne, Hs, Lo, Mi, Pl, Vs, Vc, Hi, Ls, Ge, Lt, Gt, Le }

impl Flag {
    pub fn negated(self) -> Flag {
        use Flag::*;
        [Ne, Eq, Lo, Hs, Pl, Mi, Vc, Vs, Ls, Hi, Lt, Ge, Le, Gt][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Flag(Flag),
    /// `Eq` or `Ne` of the register and 0. The flags may be lost.
    Zero(Flag, Register),
}

impl target::Condition for Condition {
    fn negated(self) -> Self {
        match self {
            Condition::Flag(flag) => Condition::Flag(flag.negated()),
            Condition::Zero(flag, register) => Condition::Zero(flag.negated(), register),
        }
    }

    fn each_register(&self, mut visit: impl FnMut(Register)) {
        if let Condition::Zero(_, register) = *self {
            visit(register);
        }
    }
}

impl From<Kind> for Instruction {
    fn from(kind: Kind) -> Self {
        let flags = match kind {
            Kind::Compute { to: PC, .. }
            | Kind::CompareIfEqual { .. }
            | Kind::CompareFloats { .. } => Flags::Set,
            _ => Flags::Keep,
        };
        Self { kind, flags }
    }
}

impl Kind {
    pub fn compute(opcode: Opcode, to: Register, left: Register, right: Source) -> Kind {
        Kind::Compute {
            opcode,
            to,
            left,
            right,
        }
    }

    pub fn compare(left: Register, right: Source) -> Kind {
        Kind::compute(Opcode::Sub, PC, left, right)
    }

    /// Of a whole word or float.
    pub fn transfer(is_load: bool, register: Register, memory: Memory) -> Kind {
        Kind::Transfer(Transfer {
            is_load,
            width: if register.is_float() { 8 } else { 4 },
            register,
            memory,
            is_aligned: memory.base == Some(SP),
        })
    }

    pub fn setting_flags(self) -> Instruction {
        let (kind, flags) = (self, Flags::Set);
        Instruction { kind, flags }
    }

    pub fn reads_flags(&self) -> bool {
        use Opcode::{Adc, Sbc};
        match *self {
            Kind::Compute { opcode, .. } => matches!(opcode, Adc | Sbc),
            Kind::CompareIfEqual { .. } | Kind::Choose { .. } => true,
            _ => false,
        }
    }
}

impl Source {
    fn register_mut(&mut self) -> Option<&mut Register> {
        match self {
            Source::Immediate(_) => None,
            Source::Register(register) | Source::Shifted(register, ..) => Some(register),
        }
    }
}

impl Rewrite for Instruction {
    #[rustfmt::skip]
    fn each_register_mut(&mut self, mut visit: impl FnMut(&mut Register, Timing)) {
        let mut all = |read: &mut [Option<&mut Register>], written: &mut [&mut Register]| {
            read.iter_mut().flatten().for_each(|register| visit(register, Timing::Read));
            written.iter_mut().for_each(|register| visit(register, Timing::Write));
        };
        match &mut self.kind {
            Kind::Compute { to, left, right, .. } => all(&mut [Some(left), right.register_mut()], &mut [to]),
            Kind::CompareIfEqual { left, right, .. } => all(&mut [Some(left), right.register_mut()], &mut []),
            Kind::ShiftBy { to, left, count: right, .. }
            | Kind::Float { to, left, right, .. }
            | Kind::Join { to, low: left, high: right } => all(&mut [Some(left), Some(right)], &mut [to]),
            Kind::Multiply { to, left, right, addend, .. } => {
                all(&mut [Some(left), Some(right), Some(addend)], &mut [to])
            }
            Kind::MultiplyLong { low, high, left, right, .. } => {
                all(&mut [Some(left), Some(right)], &mut [low, high])
            }
            Kind::Unary { to, from, .. } | Kind::Extract { to, from, .. } | Kind::Move { to, from } => {
                all(&mut [Some(from)], &mut [to])
            }
            Kind::Choose { to, yes, no, .. } => all(&mut [yes.register_mut(), no.register_mut()], &mut [to]),
            Kind::Constant { to, .. } | Kind::Address { to, .. } | Kind::FloatConstant { to, .. } => {
                all(&mut [], &mut [to])
            }
            Kind::Transfer(Transfer { is_load, register, memory: Memory { base, index, .. }, .. }) => {
                match is_load {
                    true => all(&mut [base.as_mut(), index.as_mut()], &mut [register]),
                    false => all(&mut [base.as_mut(), index.as_mut(), Some(register)], &mut []),
                }
            }
            Kind::TransferPair(Transfer { is_load, register, memory, .. }, second) => match is_load {
                true => all(&mut [memory.base.as_mut()], &mut [register, second]),
                false => all(&mut [memory.base.as_mut(), Some(register), Some(second)], &mut []),
            },
            Kind::CompareFloats { left, right } => all(&mut [Some(left), right.as_mut()], &mut []),
            Kind::Part { low, high, from } => all(&mut [Some(from)], &mut [low, high]),
            Kind::Branch(Condition::Zero(_, only), _) | Kind::Exchange(only) | Kind::CallAt(only) => all(&mut [Some(only)], &mut []),
            Kind::Push(_) | Kind::Pop(_) | Kind::Jump(_) | Kind::Branch(..) | Kind::Call(_)
            | Kind::SystemCall(_) | Kind::Verbatim(_) | Kind::Hash(_) => {}
        }
    }

    fn tied(&self) -> Option<(Register, Register)> {
        match self.kind {
            Kind::Compute {
                opcode: Opcode::Add | Opcode::Sub,
                right: Source::Register(_) | Source::Immediate(..8),
                ..
            } => None,
            Kind::Compute { to, left, .. }
            | Kind::ShiftBy { to, left, .. }
            | Kind::Multiply { to, left, .. } => (to != PC && left != PC).then_some((to, left)),
            Kind::Choose { to, yes, no, .. } => match (yes, no) {
                (_, Source::Register(kept)) | (Source::Register(kept), _) => Some((to, kept)),
                _ => None,
            },
            _ => None,
        }
    }
}

impl Instruction {
    fn registers(mut self, wanted: impl Fn(Timing) -> bool) -> RegisterSet {
        let mut found = RegisterSet::NONE;
        self.each_register_mut(|&mut register, timing| {
            if register != PC && wanted(timing) {
                found.insert(register);
            }
        });
        found
    }
}

impl target::Instruction for Instruction {
    type Condition = Condition;

    const RETURN: Self = Instruction {
        kind: Kind::Exchange(LR),
        flags: Flags::Keep,
    };

    fn jump(to: Label) -> Self {
        Kind::Jump(to).into()
    }

    fn branch(condition: Condition, to: Label) -> Self {
        Kind::Branch(condition, to).into()
    }

    fn control(&self) -> Control {
        match self.kind {
            Kind::Jump(label) => Control::Jump(Some(label)),
            Kind::Branch(_, label) => Control::Branch(label),
            Kind::Call(label) => Control::Call(Some(label)),
            Kind::SystemCall(number) => Control::SystemCall(number),
            Kind::CallAt(_) => Control::Call(None),
            Kind::Exchange(LR) => Control::Return,
            Kind::Pop(set) if set.contains(PC) => Control::Return,
            Kind::Exchange(_) | Kind::Move { to: PC, .. } => Control::Jump(None),
            _ => Control::Next,
        }
    }

    fn each_label(&self, mut visit: impl FnMut(Label)) {
        if let Kind::Address { label, .. }
        | Kind::Jump(label)
        | Kind::Branch(_, label)
        | Kind::Call(label) = self.kind
        {
            visit(label);
        }
    }

    fn named(&self) -> RegisterSet {
        match self.kind {
            Kind::Push(set) | Kind::Pop(set) => set | RegisterSet::only(SP),
            _ => self.registers(|_| true),
        }
    }

    fn written(&self) -> RegisterSet {
        match self.kind {
            Kind::Push(_) => RegisterSet::only(SP),
            Kind::Pop(_) => self.named(),
            _ => self.registers(|timing| timing == Timing::Write),
        }
    }

    fn as_copy(&self) -> Option<(Operand, Operand, bool)> {
        let (to, from) = match self.kind {
            Kind::Move { to, from } if to != PC => (to.into(), from.into()),
            Kind::Constant { to, value } => (to.into(), i64::from(value).into()),
            Kind::Address {
                to, label, offset, ..
            } => (to.into(), Operand::Address(Memory::labelled(label, offset))),
            Kind::Transfer(it) if it.width >= 4 && it.is_load => {
                (it.register.into(), it.memory.into())
            }
            Kind::Transfer(it) if it.width >= 4 => (it.memory.into(), it.register.into()),
            _ => return None,
        };
        Some((to, from, true))
    }

    fn may_store(&self) -> bool {
        matches!(self.kind, Kind::Transfer(it) | Kind::TransferPair(it, _) if !it.is_load)
    }

    fn each_stack_effect(&self, mut visit: impl FnMut(StackEffect)) {
        let bytes = <super::Arm as target::Target>::register_bytes;
        match self.kind {
            Kind::Push(set) => {
                visit(StackEffect::Grow(bytes(set)));
                for register in set {
                    visit(StackEffect::Store(register, bytes(set.below(register))));
                }
            }
            Kind::Pop(set) => visit(StackEffect::Grow(-bytes(set))),
            Kind::Compute {
                opcode,
                to: SP,
                right: Source::Immediate(amount),
                ..
            } => visit(StackEffect::Grow(match opcode {
                Opcode::Sub => amount as i32,
                _ => (amount as i32).wrapping_neg(),
            })),
            _ => {}
        }
    }

    fn rough_size(&self) -> u32 {
        encode::size(self)
    }
}
