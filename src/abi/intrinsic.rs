//! The operations that support routines have and programs do not.

use super::Type;
use crate::ir::{COPY_BYTES, FILL_BYTES, MOST_CALL_ARGUMENTS, Primitive};

/// A routine of `runtime-asm/`, a [`Primitive`], or a function of the C library. Its parameters and its
/// result are words.
#[derive(Debug, PartialEq, Eq)]
pub struct Assembly {
    pub name: &'static str,
    pub label: &'static str,
    pub parameters: usize,
    pub has_result: bool,
    /// Whether it writes where its first argument points.
    pub writes: bool,
    /// Only a program that calls C may reach such a one.
    pub is_c: bool,
}

const fn writer(name: &'static str, label: &'static str, parameters: usize) -> Assembly {
    Assembly {
        name,
        label,
        parameters,
        has_result: false,
        writes: true,
        is_c: false,
    }
}

const fn reader(name: &'static str, label: &'static str, parameters: usize) -> Assembly {
    Assembly {
        name,
        label,
        parameters,
        has_result: true,
        writes: false,
        is_c: false,
    }
}

const fn of_c(name: &'static str, label: &'static str, parameters: usize) -> Assembly {
    Assembly {
        is_c: true,
        ..reader(name, label, parameters)
    }
}

/// How many, from the first, are in `runtime-asm/`.
pub const OWN_ASSEMBLY: usize = 7;

pub static ASSEMBLY: [Assembly; OWN_ASSEMBLY + 12] = [
    writer("copy bytes", COPY_BYTES, 3),
    writer("fill bytes", FILL_BYTES, 3),
    reader("compare bytes", "compare_bytes", 3),
    reader("find byte", "find_byte", 3),
    reader("find pair", "find_pair", 4),
    reader("mark bytes", "mark_bytes", 4),
    writer("return from signal", "signal_return", 1),
    of_c("c errno location", "__errno_location", 0),
    of_c("c symbol", "dlsym", 2),
    of_c("c flush", "fflush", 1),
    of_c("c exit", "exit", 1),
    reader("compare and swap", Primitive::CompareAndSwap.label(), 3),
    reader("thread pointer", Primitive::ThreadPointer.label(), 0),
    reader("clone thread", Primitive::Clone.label(), 3),
    Assembly {
        writes: false,
        ..writer("memory fence", Primitive::Fence.label(), 0)
    },
    Assembly {
        writes: false,
        ..writer("spin pause", Primitive::Pause.label(), 0)
    },
    Assembly {
        writes: false,
        ..writer("call address", Primitive::Call.label(), 2)
    },
    of_c("c open library", "dlopen", 2),
    of_c("c loader error", "dlerror", 0),
];

/// Written as a call, such as `'word at' of address`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    /// Reads this many bytes, unsigned. Never a word of a header: those are fields.
    Load(u8),
    Store(u8),
    /// Sends pending output on its way first.
    SystemCall,
    /// As `SystemCall`, and made again for as long as a signal cuts it short.
    RestartedSystemCall,
    /// For a call that nobody can see and that does not block.
    QuietSystemCall,
    Assembly(&'static Assembly),
    /// One of the function's own calls of C, by its index. No source can name this.
    CallC(u32),
    /// The address of so many bytes, a constant, that last until the routine returns.
    StackArea,
    /// The upper half of an unsigned product.
    HighProduct,
    UnsignedQuotient,
    UnsignedRemainder,
    UnsignedBelow,
    /// The position of the highest set bit, from 0. The argument is not 0.
    HighestBit,
    /// The position of the lowest set bit, from 0. The argument is not 0.
    LowestBit,
    SwapBytes,
    FloatBits,
    FloatFromBits,
    SquareRoot,
    /// A float's whole part, or the lowest number if it does not fit.
    Truncate,
    /// The address of a text, buffer, list, map, file or timer.
    Address,
    /// As `Address`, with a reference that the routine must give to something.
    KeptAddress,
    Tag,
    Payload,
    /// Reads an address as this type, or a tag and a payload as a `Value`, without owning it.
    Borrow(Type),
    /// As `Borrow`, taking over one reference.
    Adopt(Type),
    /// Records this error number as the routine's failure, unless it has one, and goes on.
    Fail,
    /// The routine's failure so far, or 0.
    Failure,
    /// Control never gets here.
    Unreachable,
    /// Says that the branch it stands in is seldom taken.
    Rare,
}

pub struct Signature {
    /// `Void` stands for any type.
    pub parameters: &'static [Type],
    /// How many parameters, from the last, may be left out.
    pub optional: usize,
    pub result: Type,
}

impl Intrinsic {
    pub fn is_system_call(self) -> bool {
        use Intrinsic::*;
        matches!(self, SystemCall | RestartedSystemCall | QuietSystemCall)
    }

    pub fn named(name: &str) -> Option<(Intrinsic, Signature)> {
        use Intrinsic::*;
        use Type::{Boolean, Buffer, File, Float, List, Map, Number, Text, Timer, Value, Void};
        const ONE: &[Type] = &[Number];
        const TWO: &[Type] = &[Number; 2];
        const CALL: &[Type] = &[Number; 1 + MOST_CALL_ARGUMENTS];

        let (intrinsic, parameters, result): (_, &[Type], _) = match name {
            "byte at" => (Load(1), ONE, Number),
            "two bytes at" => (Load(2), ONE, Number),
            "four bytes at" => (Load(4), ONE, Number),
            "word at" => (Load(8), ONE, Number),
            "store byte" => (Store(1), TWO, Void),
            "store two bytes" => (Store(2), TWO, Void),
            "store four bytes" => (Store(4), TWO, Void),
            "store word" => (Store(8), TWO, Void),
            "system call" => (SystemCall, CALL, Number),
            "restarted system call" => (RestartedSystemCall, CALL, Number),
            "quiet system call" => (QuietSystemCall, CALL, Number),
            "stack area" => (StackArea, ONE, Number),
            "high product" => (HighProduct, TWO, Number),
            "unsigned quotient" => (UnsignedQuotient, TWO, Number),
            "unsigned remainder" => (UnsignedRemainder, TWO, Number),
            "unsigned below" => (UnsignedBelow, TWO, Boolean),
            "highest bit" => (HighestBit, ONE, Number),
            "lowest bit" => (LowestBit, ONE, Number),
            "swapped bytes" => (SwapBytes, ONE, Number),
            "float bits" => (FloatBits, &[Float], Number),
            "float from bits" => (FloatFromBits, ONE, Float),
            "exact root" => (SquareRoot, &[Float], Float),
            "truncated" => (Truncate, &[Float], Number),
            "address" => (Address, &[Void], Number),
            "kept address" => (KeptAddress, &[Void], Number),
            "tag" => (Tag, &[Value], Number),
            "payload" => (Payload, &[Value], Number),
            "borrowed text" => (Borrow(Text), ONE, Text),
            "borrowed buffer" => (Borrow(Buffer), ONE, Buffer),
            "borrowed list" => (Borrow(List), ONE, List),
            "borrowed map" => (Borrow(Map), ONE, Map),
            "borrowed file" => (Borrow(File), ONE, File),
            "borrowed value" => (Borrow(Value), TWO, Value),
            "adopted text" => (Adopt(Text), ONE, Text),
            "adopted buffer" => (Adopt(Buffer), ONE, Buffer),
            "adopted list" => (Adopt(List), ONE, List),
            "adopted map" => (Adopt(Map), ONE, Map),
            "adopted file" => (Adopt(File), ONE, File),
            "adopted timer" => (Adopt(Timer), ONE, Timer),
            "adopted value" => (Adopt(Value), TWO, Value),
            "fail with" => (Fail, ONE, Void),
            "failure so far" => (Failure, &[], Number),
            "never reached" => (Unreachable, &[], Void),
            "this is rare" => (Rare, &[], Void),
            _ => {
                let routine = ASSEMBLY.iter().find(|routine| routine.name == name)?;
                let result = if routine.has_result { Number } else { Void };
                (
                    Assembly(routine),
                    &[Number; 4][..routine.parameters],
                    result,
                )
            }
        };
        let optional = if intrinsic.is_system_call() {
            MOST_CALL_ARGUMENTS
        } else {
            0
        };
        Some((
            intrinsic,
            Signature {
                parameters,
                optional,
                result,
            },
        ))
    }
}
