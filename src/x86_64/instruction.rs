//! The instruction stream: the one thing that the encoder, the NASM printer and the debugging
//! tables all read, so that they cannot disagree.

use super::label::Label;
use super::register::{R11, RAX, RBP, RCX, RDI, RDX, RSP, Register, RegisterSet};
use crate::ir::FunctionId;
use crate::source::Span;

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

    pub fn negated(self) -> Flag {
        Flag::ALL[self as usize ^ 1]
    }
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
}

impl Mnemonic {
    /// The mnemonic that gives the same result with the two operands exchanged.
    pub fn commuted(self) -> Option<Mnemonic> {
        use Mnemonic::*;
        match self {
            Add | And | Or | Xor | Imul | Addsd | Mulsd | Cmpeqsd => Some(self),
            Addpd | Mulpd | Paddb | Paddq | Pand | Por | Pxor => Some(self),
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
        ) || matches!(self, Shl | Shr | Sar | Imul | ImulBy(_) | Mul | Div | Idiv)
            || matches!(self, Bsr | Bsf | Call | Ucomisd)
    }
}

/// An executable's labels all lie further than this from both ends of 31 bits.
pub const NEAR: u32 = 1 << 22;

/// `base + index * scale + label + offset`. With a label alone, it is relative to `rip`.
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

    pub fn registers(&self) -> impl Iterator<Item = Register> + use<> {
        self.base.into_iter().chain(self.index)
    }

    pub fn is_relative(&self) -> bool {
        self.base.is_none() && self.index.is_none()
    }

    /// Whether, in an executable, the address is sure to fit in a 32-bit immediate.
    pub fn is_absolute(&self) -> bool {
        self.is_relative() && self.offset.unsigned_abs() < NEAR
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

    pub fn registers(&self) -> impl Iterator<Item = Register> + use<> {
        let memory = self.memory().copied().unwrap_or_default();
        self.as_register().into_iter().chain(memory.registers())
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
            Mnemonic::Shl | Mnemonic::Shr | Mnemonic::Sar => Width::Byte,
            _ => self.width,
        };
        [self.width, second]
    }

    pub fn labels(&self) -> impl Iterator<Item = Label> {
        let operands = self.operands.iter();
        operands.filter_map(|operand| operand.memory()?.label)
    }

    /// Where a direct jump leads.
    pub fn jump_target(&self) -> Option<Label> {
        match (self.mnemonic, self.operands[0]) {
            (Mnemonic::Jmp | Mnemonic::Jump(_), Operand::Address(address)) => address.label,
            _ => None,
        }
    }

    /// The registers that the operands name.
    pub fn named(&self) -> RegisterSet {
        self.operands.iter().flat_map(Operand::registers).collect()
    }

    /// The registers that it changes, leaving out whatever a callee does.
    pub fn written(&self) -> RegisterSet {
        use Mnemonic::*;
        let first: RegisterSet = self.operands[0].as_register().into_iter().collect();
        match (self.mnemonic, self.operands[1]) {
            (Cmp | Test | Ucomisd | Jmp | Jump(_) | Call | Ret, _) => RegisterSet::NONE,
            (Mul | Div | Idiv, _) | (Imul, Operand::None) => RegisterSet::of(&[RAX, RDX]),
            (Cqo, _) => RegisterSet::of(&[RDX]),
            (Syscall(_), _) => RegisterSet::of(&[RAX, RCX, R11]),
            (RepStosb, _) => RegisterSet::of(&[RCX, RDI]),
            (Leave, _) => RegisterSet::of(&[RSP, RBP]),
            (Push, _) => RegisterSet::of(&[RSP]),
            (Pop, _) => RegisterSet::of(&[RSP]) | first,
            _ => first,
        }
    }
}

/// An instruction, and the sentence that it came from.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub instruction: Instruction,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum Item {
    Label(Label),
    Line(Line),
    /// Control never gets here, though the line before is no jump.
    Barrier,
}

/// Its entries are 32 bits: addresses, or in position-independent code, distances from the table.
#[derive(Clone, Debug)]
pub struct JumpTable {
    pub label: Label,
    pub targets: Vec<Label>,
}

/// A function's finished code.
#[derive(Clone, Debug)]
pub struct Routine {
    pub function: FunctionId,
    pub label: Label,
    pub items: Vec<Item>,
    pub tables: Vec<JumpTable>,
}

impl Routine {
    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.items.iter().filter_map(|item| match item {
            Item::Label(_) | Item::Barrier => None,
            Item::Line(line) => Some(&line.instruction),
        })
    }
}
