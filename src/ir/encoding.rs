//! IR as bytes, which is how the precompiled runtime is stored in the compiler.
//!
//! One build writes and reads them, so they have no version, and reading trusts them.

use super::{
    Binary, Block, BlockData, Condition, Data, DataContents, DataId, Edge, FunctionId, GlobalId,
    Halves, Id, Instruction, Lane, Op, Regions, Symbol, Terminator, Type, Unary, Value,
};
use crate::source::Span;

pub trait Encode: Sized {
    fn encode(&self, bytes: &mut Vec<u8>);
    /// Takes its bytes off the front.
    fn decode(bytes: &mut &[u8]) -> Self;
}

macro_rules! integers {
    ($($ty:ty),*) => {$(
        impl Encode for $ty {
            fn encode(&self, bytes: &mut Vec<u8>) {
                bytes.extend(self.to_le_bytes());
            }

            fn decode(bytes: &mut &[u8]) -> Self {
                let (own, rest) = bytes.split_first_chunk().expect("the encoding is whole");
                *bytes = rest;
                Self::from_le_bytes(*own)
            }
        }
    )*};
}
integers!(u8, u16, u32, u64, i32, i64);

/// Types that are stored as another, with the ways there and back.
macro_rules! conversions {
    ($($ty:ty: $stored:ty = $there:expr, $back:expr;)*) => {$(
        impl Encode for $ty {
            fn encode(&self, bytes: &mut Vec<u8>) {
                let there: fn(&$ty) -> $stored = $there;
                there(self).encode(bytes);
            }

            fn decode(bytes: &mut &[u8]) -> Self {
                let back: fn($stored) -> $ty = $back;
                back(Encode::decode(bytes))
            }
        }
    )*};
}

fn narrow(id: &impl Id) -> u16 {
    id.index().try_into().expect("the runtime is small")
}

fn widen<I: Id>(index: u16) -> I {
    I::new(index.into())
}

conversions! {
    bool: u8 = |&truth| truth.into(), |byte| byte != 0;
    String: Vec<u8> = |text| text.clone().into(), |bytes| String::from_utf8(bytes).unwrap_or_default();
    Regions: u32 = |regions| regions.0, Regions;
    Value: u16 = narrow, widen;
    Block: u16 = narrow, widen;
    FunctionId: u16 = narrow, widen;
    DataId: u16 = narrow, widen;
    GlobalId: u16 = narrow, widen;
}

impl<T: Encode> Encode for Vec<T> {
    fn encode(&self, bytes: &mut Vec<u8>) {
        narrow(&self.len()).encode(bytes);
        self.iter().for_each(|item| item.encode(bytes));
    }

    fn decode(bytes: &mut &[u8]) -> Self {
        (0..u16::decode(bytes)).map(|_| T::decode(bytes)).collect()
    }
}

impl<T: Encode> Encode for [T; 2] {
    fn encode(&self, bytes: &mut Vec<u8>) {
        self.iter().for_each(|item| item.encode(bytes));
    }

    fn decode(bytes: &mut &[u8]) -> Self {
        [T::decode(bytes), T::decode(bytes)]
    }
}

/// A field or a variant that is left out here, as in the next macro, does not compile.
macro_rules! structs {
    ($($ty:ident { $($field:ident),* })*) => {$(
        impl Encode for $ty {
            fn encode(&self, bytes: &mut Vec<u8>) {
                $(self.$field.encode(bytes);)*
            }

            fn decode(bytes: &mut &[u8]) -> Self {
                $ty { $($field: Encode::decode(bytes)),* }
            }
        }
    )*};
}

macro_rules! enums {
    ($($ty:ident { $($variant:ident $(($($part:ident),*))? $({$($field:ident),*})?),* })*) => {$(
        const _: () = {
            #[derive(Clone, Copy)]
            enum Tag { $($variant),* }

            impl Encode for $ty {
                fn encode(&self, bytes: &mut Vec<u8>) {
                    match self {$(
                        $ty::$variant $(($($part),*))? $({$($field),*})? => {
                            bytes.push(Tag::$variant as u8);
                            $($($part.encode(bytes);)*)?
                            $($($field.encode(bytes);)*)?
                        }
                    )*}
                }

                fn decode(bytes: &mut &[u8]) -> Self {
                    match [$(Tag::$variant),*][usize::from(u8::decode(bytes))] {$(
                        Tag::$variant => {
                            $($(let $part = Encode::decode(bytes);)*)?
                            $($(let $field = Encode::decode(bytes);)*)?
                            $ty::$variant $(($($part),*))? $({$($field),*})?
                        }
                    )*}
                }
            }
        };
    )*};
}

/// A function without its name and signature. Its blocks are in reverse postorder.
pub struct Body {
    pub span: Span,
    pub values: Vec<Instruction>,
    pub blocks: Vec<BlockData>,
}

structs! {
    Body { span, values, blocks }
    Span { start, end }
    Instruction { op, ty, span }
    BlockData { parameters, body, terminator, span, cold }
    Edge { block, arguments }
    Data { name, contents }
}

enums! {
    DataContents { Constant { words, bytes }, Zeroed(size) }
    Type { Word, Float, Vector(lane), Void }
    Lane { Byte, Word, Float }
    Symbol { Data(id), Function(id) }
    Op {
        Word(word), Float(bits), Address { symbol, offset }, Linked(id), Parameter, Unary(op, only),
        Binary(op, left, right), Compare(condition, left, right), Select { condition, yes, no },
        Load { width, regions, address, offset }, Store { width, regions, address, offset, value },
        ReadGlobal(global), WriteGlobal(global, value), StackArea(size),
        Call { function, arguments }, Result { call, index }, SystemCall(arguments),
        Halves(halves, operands)
    }
    Halves { HighOfSum, HighOfDifference, Compare(condition), Float, HighBits, UnsignedToFloat }
    Unary {
        HighestBit, LowestBit, SwapBytes, SquareRoot, ToFloat, Truncate, FloatBits, FloatFromBits,
        Spread, SumLanes, LeastLane, GreatestLane, ZeroLanes, Guarded
    }
    Binary {
        Add, Subtract, Multiply, Divide, Remainder, UnsignedDivide, UnsignedRemainder, MultiplyHigh,
        UnsignedMultiplyHigh, And, Or, Xor, ShiftLeft, ShiftRight, SignedShiftRight
    }
    Condition {
        Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual, Below, BelowOrEqual, Above,
        AboveOrEqual
    }
    Terminator {
        Jump(edge), Branch { condition, edges }, Switch { index, edges }, Return(results), Unreachable
    }
}
