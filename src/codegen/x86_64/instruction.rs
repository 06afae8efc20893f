//! The instructions: the one thing that the encoder, the NASM printer and the debugging tables all
//! read, so that they cannot disagree.

use super::register::SYSTEM_CALLS;
use super::register::{RAX, RBP, RCX, RDI, RDX, RSP};
use crate::codegen::label::Label;
use crate::codegen::operand::{Memory, Operand};
use crate::codegen::register::{Register, RegisterSet};
use crate::codegen::target::{self, Condition, Control, StackEffect};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Width {
    Byte,
    Word,
    Dword,
    Qword,
}

impl Width {
    pub fn of_bytes(bytes: u8) -> Width {
        match bytes {
            1 => Width::Byte,
            2 => Width::Word,
            4 => Width::Dword,
            _ => Width::Qword,
        }
    }

    /// The low bits of `value`, as a signed number.
    pub fn wrap(self, value: i64) -> i64 {
        let unused = 64 - (8 << self as u32);
        value << unused >> unused
    }
}

/// What the flags must say, in the hardware's order: each beside its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flag {
    Below,
    AboveOrEqual,
    Equal,
    NotEqual,
    BelowOrEqual,
    Above,
    Sign,
    NoSign,
    Less,
    GreaterOrEqual,
    LessOrEqual,
    Greater,
}

impl Flag {
    pub const ALL: [Flag; 12] = {
        use Flag::*;
        [
            Below,
            AboveOrEqual,
            Equal,
            NotEqual,
            BelowOrEqual,
            Above,
            Sign,
            NoSign,
            Less,
            GreaterOrEqual,
            LessOrEqual,
            Greater,
        ]
    };
}

impl Condition for Flag {
    fn negated(self) -> Flag {
        Flag::ALL[self as usize ^ 1]
    }

    fn each_register(&self, _: impl FnMut(Register)) {}
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mnemonic {
    Mov,
    /// From a byte or a word.
    Movzx(Width),
    Movsxd,
    Lea,
    Push,
    Pop,
    Add,
    Sub,
    And,
    Or,
    Xor,
    Cmp,
    Test,
    Inc,
    Dec,
    Neg,
    Not,
    Shl,
    Shr,
    Sar,
    Ror,
    /// With one operand, it leaves the whole product in `rdx` and `rax`.
    Imul,
    ImulBy(i32),
    Mul,
    Div,
    Idiv,
    Cqo,
    Bsr,
    Bsf,
    Bswap,
    Set(Flag),
    Cmov(Flag),
    Jump(Flag),
    Jmp,
    Call,
    Ret,
    Leave,
    /// With the call's number, where it is known.
    Syscall(Option<u32>),
    RepStosb,
    /// A row of [`primitives::TABLE`](super::primitives::TABLE).
    Verbatim(u8),
    Movq,
    Movsd,
    Movaps,
    Movups,
    Xorps,
    Addsd,
    Subsd,
    Mulsd,
    Divsd,
    Minsd,
    Maxsd,
    Sqrtsd,
    Ucomisd,
    Cmpeqsd,
    Cvtsi2sd,
    Cvttsd2si,
    Punpcklbw,
    Pcmpeqb,
    Psubusb,
    Pand,
    Pmovmskb,
    Addpd,
    Subpd,
    Mulpd,
    Divpd,
    Paddb,
    Psubb,
    Paddq,
    Psubq,
    Por,
    Pxor,
    Punpcklqdq,
    Punpckhqdq,
    Psadbw,
    Pminub,
    Pmaxub,
}

impl Mnemonic {
    /// The mnemonic that gives the same result with the two operands exchanged.
    pub fn commuted(self) -> Option<Mnemonic> {
        use Mnemonic::*;
        match self {
            Add | And | Or | Xor | Imul | Addsd | Mulsd | Cmpeqsd => Some(self),
            Addpd | Mulpd | Paddb | Paddq | Pand | Por | Pxor => Some(self),
            Pminub | Pmaxub => Some(self),
            Cmov(flag) => Some(Cmov(flag.negated())),
            _ => None,
        }
    }

    pub fn flag_read(self) -> Option<Flag> {
        match self {
            Mnemonic::Set(flag) | Mnemonic::Cmov(flag) | Mnemonic::Jump(flag) => Some(flag),
            _ => None,
        }
    }

    pub fn changes_flags(self) -> bool {
        use Mnemonic::*;
        matches!(
            self,
            Add | Sub | And | Or | Xor | Cmp | Test | Inc | Dec | Neg
        ) || matches!(
            self,
            Shl | Shr | Sar | Ror | Imul | ImulBy(_) | Mul | Div | Idiv
        ) || matches!(self, Bsr | Bsf | Call | Ucomisd)
    }
}

/// An executable's labels all lie further than this from both ends of 31 bits.
pub const NEAR: u32 = 1 << 22;

/// Whether, in an executable, the address is sure to fit in a 32-bit immediate.
pub fn is_absolute(address: Memory) -> bool {
    address.is_static() && address.offset.unsigned_abs() < NEAR
}

/// A place in memory that names no register is relative to `rip`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    pub mnemonic: Mnemonic,
    /// The size of the operands that are not SSE registers.
    pub width: Width,
    pub operands: [Operand; 2],
}

impl Instruction {
    pub fn new(
        mnemonic: Mnemonic,
        width: Width,
        first: impl Into<Operand>,
        second: impl Into<Operand>,
    ) -> Self {
        Self {
            mnemonic,
            width,
            operands: [first.into(), second.into()],
        }
    }

    pub fn unary(mnemonic: Mnemonic, only: impl Into<Operand>) -> Self {
        Self::new(mnemonic, Width::Qword, only, Operand::None)
    }

    pub fn bare(mnemonic: Mnemonic) -> Self {
        Self::unary(mnemonic, Operand::None)
    }

    /// The size of each operand.
    pub fn widths(&self) -> [Width; 2] {
        let second = match self.mnemonic {
            Mnemonic::Movzx(from) => from,
            Mnemonic::Movsxd => Width::Dword,
            Mnemonic::Shl | Mnemonic::Shr | Mnemonic::Sar | Mnemonic::Ror => Width::Byte,
            _ => self.width,
        };
        [self.width, second]
    }
}

impl target::Instruction for Instruction {
    type Condition = Flag;

    const RETURN: Self = Self {
        mnemonic: Mnemonic::Ret,
        width: Width::Qword,
        operands: [Operand::None; 2],
    };

    fn jump(to: Label) -> Self {
        Self::unary(Mnemonic::Jmp, Operand::label(to))
    }

    fn branch(flag: Flag, to: Label) -> Self {
        Self::unary(Mnemonic::Jump(flag), Operand::label(to))
    }

    #[inline]
    fn control(&self) -> Control {
        let target = || match self.operands[0] {
            Operand::Address(address) => address.label,
            _ => None,
        };
        match self.mnemonic {
            Mnemonic::Jmp => Control::Jump(target()),
            Mnemonic::Jump(_) => target().map_or(Control::Next, Control::Branch),
            Mnemonic::Call => Control::Call(target()),
            Mnemonic::Syscall(number) => Control::SystemCall(number),
            Mnemonic::Ret => Control::Return,
            _ => Control::Next,
        }
    }

    #[inline]
    fn each_label(&self, mut visit: impl FnMut(Label)) {
        for operand in &self.operands {
            if let Some(label) = operand.memory().and_then(|memory| memory.label) {
                visit(label);
            }
        }
    }

    #[inline]
    fn named(&self) -> RegisterSet {
        self.operands[0].named() | self.operands[1].named()
    }

    #[inline]
    fn written(&self) -> RegisterSet {
        use Mnemonic::*;
        let first = self.operands[0].as_register();
        let first = first.map_or(RegisterSet::NONE, RegisterSet::only);
        match self.mnemonic {
            Cmp | Test | Ucomisd | Jmp | Jump(_) | Call | Ret => RegisterSet::NONE,
            Imul if self.operands[1] != Operand::None => first,
            Mul | Imul | Div | Idiv => const { RegisterSet::of(&[RAX, RDX]) },
            Cqo => RegisterSet::only(RDX),
            Syscall(_) => SYSTEM_CALLS.clobbers,
            RepStosb => const { RegisterSet::of(&[RCX, RDI]) },
            Leave => const { RegisterSet::of(&[RSP, RBP]) },
            Push => RegisterSet::only(RSP),
            Pop => RegisterSet::only(RSP) | first,
            _ => first,
        }
    }

    fn as_copy(&self) -> Option<(Operand, Operand, bool)> {
        let [to, from] = self.operands;
        (self.mnemonic == Mnemonic::Mov).then_some((to, from, self.width == Width::Qword))
    }

    fn may_store(&self) -> bool {
        self.operands[0].is_memory() && !matches!(self.mnemonic, Mnemonic::Cmp | Mnemonic::Test)
    }

    fn each_stack_effect(&self, mut visit: impl FnMut(StackEffect)) {
        use Operand::{Immediate, Register};
        match (self.mnemonic, self.operands) {
            (Mnemonic::Push, [source, _]) => {
                visit(StackEffect::Grow(8));
                if let Register(register) = source {
                    visit(StackEffect::Store(register, 0));
                }
            }
            (Mnemonic::Pop, _) => visit(StackEffect::Grow(-8)),
            (Mnemonic::Sub, [Register(RSP), Immediate(bytes)]) => {
                visit(StackEffect::Grow(bytes as i32))
            }
            (Mnemonic::Add, [Register(RSP), Immediate(bytes)]) => {
                visit(StackEffect::Grow(-bytes as i32))
            }
            (Mnemonic::And, [Register(RSP), _]) => visit(StackEffect::Realign(RBP)),
            (Mnemonic::Leave, _) => visit(StackEffect::Unwind),
            _ => {}
        }
    }

    fn rough_size(&self) -> u32 {
        match (self.mnemonic, self.operands) {
            (Mnemonic::Push | Mnemonic::Pop | Mnemonic::Ret, _) => 1,
            (_, [Operand::Address(_), _] | [_, Operand::Address(_) | Operand::Immediate(_)]) => 5,
            _ => 3,
        }
    }
}
