//! A whole program: functions, data and global variables.

use super::table::id;
use super::{Function, Table, Type};

id!(FunctionId);
id!(DataId);
id!(GlobalId);

/// Only what the entry or an export reaches ends up in the output.
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub functions: Table<FunctionId, Function>,
    pub data: Table<DataId, Data>,
    pub globals: Table<GlobalId, Global>,
    /// Where the process starts. It takes one word, the kernel's first stack pointer, and never
    /// returns. A shared library has none.
    pub entry: Option<FunctionId>,
    /// Whether running out of stack must be caught; see [`StackGuard`].
    pub stack_guard: Option<StackGuard>,
}

/// What stands between deep recursion and a signal.
#[derive(Clone, Copy, Debug)]
pub struct StackGuard {
    /// Says that the stack is exhausted, and never returns. A pass that turns recursion into a loop
    /// calls it once the loop has gone deeper than any stack could.
    pub exhausted: FunctionId,
}

#[derive(Clone, Debug)]
pub struct Data {
    /// For people, and not unique.
    pub name: String,
    pub contents: DataContents,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum DataContents {
    /// Read-only, with no alignment: the words, then the bytes.
    Constant { words: Vec<i64>, bytes: Vec<u8> },
    /// So many writable bytes, zero at the start, aligned to 16.
    Zeroed(u32),
}

/// A variable whose address is never taken. It is zero at the start.
#[derive(Clone, Debug)]
pub struct Global {
    /// For people, and not unique.
    pub name: String,
    pub ty: Type,
}
