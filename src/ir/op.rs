//! The operations.

use std::ops::BitOr;

use super::{DataId, FunctionId, GlobalId, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// 64 bits: an integer, an address, or a truth as 0 or 1.
    Word,
    /// IEEE 754 binary64.
    Float,
    /// [`VECTOR_BYTES`] of lanes. Only the optimiser's last passes see one. It is no block's
    /// parameter and outlives no call, and no more are live at once than the target has
    /// registers for, so none is ever spilled.
    Vector(Lane),
    /// What an instruction that yields nothing has.
    Void,
}

pub const VECTOR_BYTES: u8 = 16;
/// Of a system call. Linux's have six, and WASI's `path_open` these.
pub const MOST_CALL_ARGUMENTS: usize = 9;

/// Lanes of floats have the operations of floats. The others have `Add`, `Subtract`, `And`, `Or`
/// and `Xor`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    Byte,
    Word,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Data(DataId),
    /// The function may then be entered from outside, with words as System V passes them.
    Function(FunctionId),
}

// A tag of its own is quicker to match on than one hidden in a `Vec`, and takes no more room.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Op {
    Word(i64),
    /// The float's bits.
    Float(u64),
    Address {
        symbol: Symbol,
        offset: i32,
    },
    /// A constant word that has no value yet. Only the stored runtime has these, until it is linked.
    Linked(u16),
    /// Listed in its block's parameters, not in its body.
    Parameter,
    Unary(Unary, Value),
    /// Both operands have the result's type.
    Binary(Binary, Value, Value),
    /// 1 or 0, from two words or two floats. Against NaN only `NotEqual` holds.
    Compare(Condition, Value, Value),
    /// `yes` unless the condition, a word, is 0.
    Select {
        condition: Value,
        yes: Value,
        no: Value,
    },
    /// Reads `width` bytes (1, 2, 4 or 8; all of a float or vector) and fills the rest with zeros.
    Load {
        width: u8,
        regions: Regions,
        address: Value,
        offset: i32,
    },
    Store {
        width: u8,
        regions: Regions,
        address: Value,
        offset: i32,
        value: Value,
    },
    ReadGlobal(GlobalId),
    WriteGlobal(GlobalId, Value),
    /// The address of so many bytes, aligned to 8, that are this instruction's own until the
    /// function returns.
    StackArea(u32),
    Call {
        function: FunctionId,
        arguments: Vec<Value>,
    },
    /// One result of a call. These directly follow their call, in any order, each at most once.
    Result {
        call: Value,
        index: u32,
    },
    /// The call's number, then up to [`MOST_CALL_ARGUMENTS`] words. It may read any memory and write
    /// [`Regions::CONTENTS`], and touches no global.
    SystemCall(Vec<Value>),
    /// Only once words have been split. See [`Halves`].
    Halves(Halves, Vec<Value>),
}

/// For a 32-bit machine, `opt/split` makes each word two halves, which keep the type [`Type::Word`].
/// Every operation then works on 32 bits, and a constant has its sign extended. Nothing divides or
/// truncates, and a shift takes its count modulo 256. These join the two halves, the low one first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Halves {
    /// Of two words. The low half is a plain `Add` or `Subtract`.
    HighOfSum,
    HighOfDifference,
    Compare(Condition),
    /// The float that has a word's bits.
    Float,
    /// The high half of a float's bits, as `FloatBits` is the low.
    HighBits,
    /// Of one half. `ToFloat` takes it as signed.
    UnsignedToFloat,
}

/// The fields of a load or a store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub width: u8,
    pub regions: Regions,
    pub address: Value,
    pub offset: i32,
    /// What a store writes.
    pub stored: Option<Value>,
}

impl From<Access> for Op {
    fn from(access: Access) -> Op {
        let Access {
            width,
            regions,
            address,
            offset,
            stored,
        } = access;
        match stored {
            None => Op::Load {
                width,
                regions,
                address,
                offset,
            },
            Some(value) => Op::Store {
                width,
                regions,
                address,
                offset,
                value,
            },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    /// The position of the highest set bit. Any word at all for 0.
    HighestBit,
    /// The position of the lowest set bit. Any word at all for 0.
    LowestBit,
    SwapBytes,
    SquareRoot,
    /// A signed word to the nearest float.
    ToFloat,
    /// A float's whole part, or any word at all if it has none that fits.
    Truncate,
    FloatBits,
    FloatFromBits,
    /// A vector with the bits of a word in each half.
    Spread,
    /// The sum of a vector's words, or of its unsigned bytes, as a word.
    SumLanes,
    /// The least of a vector's unsigned bytes, as a word.
    LeastLane,
    GreatestLane,
    /// A vector of bytes, with 1 in each lane in which the operand has 0, and 0 in the rest.
    ZeroLanes,
    /// Its operand, a word that is an address only because of a test that was passed on the way
    /// here. It never moves above a branch, so neither does a load from it. The optimiser removes it.
    Guarded,
}

/// Words wrap. Floats have only `Add`, `Subtract`, `Multiply` and `Divide`, which never trap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    /// On words, the four divisions may trap on a divisor of 0, and the signed two on
    /// `i64::MIN` by -1. Their guards are explicit, so they must not move above one.
    Divide,
    Remainder,
    UnsignedDivide,
    UnsignedRemainder,
    /// The upper 64 bits of the product.
    MultiplyHigh,
    UnsignedMultiplyHigh,
    And,
    Or,
    Xor,
    /// Shifts take their count modulo 64.
    ShiftLeft,
    ShiftRight,
    SignedShiftRight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    /// The last four are unsigned, and only for words.
    Below,
    BelowOrEqual,
    Above,
    AboveOrEqual,
}

impl Condition {
    pub fn is_unsigned(self) -> bool {
        use Condition::*;
        matches!(self, Below | BelowOrEqual | Above | AboveOrEqual)
    }

    /// The same test with its operands exchanged.
    pub fn swapped(self) -> Condition {
        use Condition::*;
        match self {
            Equal | NotEqual => self,
            Less => Greater,
            LessOrEqual => GreaterOrEqual,
            Greater => Less,
            GreaterOrEqual => LessOrEqual,
            Below => Above,
            BelowOrEqual => AboveOrEqual,
            Above => Below,
            AboveOrEqual => BelowOrEqual,
        }
    }

    /// The opposite test of words. Of floats, only `Equal` and `NotEqual` have an opposite.
    pub fn negated(self) -> Condition {
        use Condition::*;
        match self {
            Equal => NotEqual,
            NotEqual => Equal,
            Less => GreaterOrEqual,
            LessOrEqual => Greater,
            Greater => LessOrEqual,
            GreaterOrEqual => Less,
            Below => AboveOrEqual,
            BelowOrEqual => Above,
            Above => BelowOrEqual,
            AboveOrEqual => Below,
        }
    }
}

/// A set of kinds of memory. Two accesses whose sets do not meet never touch the same live byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Regions(pub u32);

impl Regions {
    pub const NONE: Regions = Regions(0);
    pub const ALL: Regions = Regions(!Self::SURE.0 & !Self::ADDRESS.0);
    /// All that is not a word of a header, split up by the lowering. Assembly routines and system
    /// calls write nothing else.
    pub const CONTENTS: Regions = Regions(0xFF);
    /// The bytes of buffers and texts.
    pub const BYTES: Regions = Regions(2);
    /// The words of headers, split up by the lowering.
    pub const HEADERS: Regions = Regions(Self::ALL.0 & !0xFF);
    /// The header word that says how much a block holds. It is never negative, nor above 2^48.
    pub const LENGTH: Regions = Regions(0x100);
    /// The header word that counts references.
    pub const REFERENCES: Regions = Regions(0x200);
    /// Where a word may lie at any address, as a text's header can. Elsewhere it is aligned to 4.
    pub const UNALIGNED: Regions = Regions(Self::BYTES.0 | Self::LENGTH.0 | Self::REFERENCES.0);
    /// No memory, but a promise on a load: its address is a live block's wherever that address is
    /// defined, so the load may run early. See [`Unary::Guarded`].
    pub const SURE: Regions = Regions(1 << 31);
    /// No memory either, but a promise that the word is an address or 0.
    pub const ADDRESS: Regions = Regions(1 << 30);

    pub fn meets(self, other: Regions) -> bool {
        self.0 & other.0 & Self::ALL.0 != 0
    }

    pub fn is_sure(self) -> bool {
        self.0 & Self::SURE.0 != 0
    }

    pub fn holds_addresses(self) -> bool {
        self.0 & Self::ADDRESS.0 != 0
    }

    /// Without the promises.
    pub fn memory(self) -> Regions {
        Regions(self.0 & Self::ALL.0)
    }
}

impl BitOr for Regions {
    type Output = Regions;

    fn bitor(self, other: Regions) -> Regions {
        Regions(self.0 | other.0)
    }
}

/// Expands to the one list of each operation's operands, by shared or by unique reference.
macro_rules! visit_operands {
    ($op:expr, $visit:expr) => {
        match $op {
            Op::Word(_)
            | Op::Float(_)
            | Op::Address { .. }
            | Op::Linked(_)
            | Op::Parameter
            | Op::ReadGlobal(_)
            | Op::StackArea(_) => {}
            Op::Unary(_, only)
            | Op::Load { address: only, .. }
            | Op::WriteGlobal(_, only)
            | Op::Result { call: only, .. } => $visit(only),
            Op::Binary(_, left, right)
            | Op::Compare(_, left, right)
            | Op::Store {
                address: left,
                value: right,
                ..
            } => {
                $visit(left);
                $visit(right);
            }
            Op::Select { condition, yes, no } => {
                $visit(condition);
                $visit(yes);
                $visit(no);
            }
            Op::Call { arguments, .. } | Op::SystemCall(arguments) | Op::Halves(_, arguments) => {
                for argument in arguments {
                    $visit(argument);
                }
            }
        }
    };
}

impl Op {
    pub fn is_constant(&self) -> bool {
        matches!(
            self,
            Op::Word(_) | Op::Float(_) | Op::Address { .. } | Op::Linked(_)
        )
    }

    /// Of a function or of the kernel.
    pub fn is_call(&self) -> bool {
        matches!(self, Op::Call { .. } | Op::SystemCall(_))
    }

    #[inline]
    pub fn access(&self) -> Option<Access> {
        let (Op::Load {
            width,
            regions,
            address,
            offset,
        }
        | Op::Store {
            width,
            regions,
            address,
            offset,
            ..
        }) = *self
        else {
            return None;
        };
        let stored = match *self {
            Op::Store { value, .. } => Some(value),
            _ => None,
        };
        Some(Access {
            width,
            regions,
            address,
            offset,
            stored,
        })
    }

    #[inline]
    pub fn each_operand(&self, mut visit: impl FnMut(Value)) {
        let mut visit = |operand: &Value| visit(*operand);
        visit_operands!(self, visit);
    }

    #[inline]
    pub fn each_operand_mut(&mut self, mut visit: impl FnMut(&mut Value)) {
        visit_operands!(self, visit);
    }
}
