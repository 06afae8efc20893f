//! A whole program: functions, data and global variables.

use std::ops::Range;

use super::table::id;
use super::{CallGraph, Cfg, Cfgs, Function, Op, Table, Type};

id!(FunctionId);
id!(DataId);
id!(GlobalId);

/// Only what the entry or an export reaches ends up in the output.
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub functions: Table<FunctionId, Function>,
    pub data: Table<DataId, Data>,
    pub globals: Table<GlobalId, Global>,
    /// Where the process starts. It takes the kernel's first stack pointer, perhaps also the loader's
    /// finaliser, and never returns. A shared library has none.
    pub entry: Option<FunctionId>,
    /// Its export is called just once, as an entry of `vox repl` is, and so is not hot.
    pub is_entered_once: bool,
    /// Whether running out of stack must be caught; see [`StackGuard`].
    pub stack_guard: Option<StackGuard>,
    /// A module that has these has its words split, as the last step of optimising.
    pub emulation: Option<Emulation>,
    pub packed_globals: Option<PackedGlobals>,
}

impl Module {
    /// The functions that are entered from outside the module.
    pub fn roots(&self) -> impl Iterator<Item = FunctionId> {
        let is_root = |&id: &_| self.functions[id].linkage.is_entered_from_outside();
        (self.entry.into_iter()).chain(self.functions.ids().filter(is_root))
    }

    /// Taking a function's address counts as calling it. Each reached function that has a body is
    /// given its [`Cfg`], unless it has one.
    pub fn call_graph(&self, cfgs: &mut Cfgs) -> CallGraph<FunctionId> {
        cfgs.extend_to(self.functions.len(), |_| None);
        CallGraph::new(self.functions.len(), self.roots(), |id, callees| {
            let function = &self.functions[id];
            if function.has_body() {
                let blocks = cfgs[id].get_or_insert_with(|| Cfg::new(function)).order();
                callees.extend(function.operations(blocks).filter_map(|op| match *op {
                    Op::Call { function, .. } => Some(function),
                    _ => None,
                }));
                function.add_addressed_functions(blocks, callees);
            }
        })
    }
}

/// How a program reports that it has run out of stack, rather than die of a signal.
#[derive(Clone, Copy, Debug)]
pub struct StackGuard {
    /// Says that the stack is exhausted, and never returns. A pass that turns recursion into a loop
    /// calls it once the loop has gone deeper than any stack could.
    pub exhausted: FunctionId,
}

/// The data into which the splitting has put the globals, and which of its bytes each has.
#[derive(Clone, Debug)]
pub struct PackedGlobals {
    pub data: DataId,
    pub globals: Vec<(GlobalId, Range<i32>)>,
}

/// The functions that stand in for the operations that a 32-bit machine lacks.
#[derive(Clone, Copy, Debug)]
pub struct Emulation {
    pub quotient: FunctionId,
    pub unsigned_quotient: FunctionId,
    /// That of a float.
    pub whole_part: FunctionId,
}

#[derive(Clone, Debug)]
pub struct Data {
    /// For people, and not unique.
    pub name: String,
    pub contents: DataContents,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum DataContents {
    /// Read-only: the words, aligned as the target needs, and then the bytes.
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

impl Global {
    /// Comes before a word's name, in that of the global which the splitting adds for it.
    pub const HIGH_HALF: &str = "high half of ";
}
