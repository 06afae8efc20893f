//! Where a program's variables lie, for a debugger. The lowering writes this and `codegen/debug` reads
//! it. No pass keeps it true, so only a module that is not optimised has any.
//!
//! Variables lie in *areas*: a static one for the top level's, and each function's only
//! [`StackArea`](crate::ir::Op::StackArea) for its own. An area's first word is 1 once its variables are being released.
//! Each variable is a *cell*: a word that says whether it may be shown, and then its own words.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Type;
use crate::ir::{DataId, FunctionId};
use crate::source::Span;

pub const WITHHELD: i64 = 0x5749_5448_4845_4C44;

/// An executable has one. A shared object has one for each library.
#[derive(Clone, Debug)]
pub struct Inspection {
    /// A constant that stands in for a variable which may not be shown. Each word of it is [`WITHHELD`].
    pub stand_in: DataId,
    pub things: Vec<Thing>,
    pub globals: Vec<Variable>,
    pub frames: FxHashMap<FunctionId, Frame>,
    /// Whether a list may hold elements of several types.
    pub lists_can_mix: bool,
}

#[derive(Clone, Debug)]
pub struct Thing {
    pub name: String,
    pub fields: Vec<(String, Type)>,
    /// Its fields mean nothing to the program.
    pub is_opaque: bool,
    /// Only a choice has any.
    pub options: Vec<String>,
    /// The constant by whose address a collection knows it, and the offset of that address.
    pub shape: Option<(DataId, i32)>,
}

#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub parameters: Vec<Variable>,
    /// Those that have a name throughout the function.
    pub locals: Vec<Variable>,
    /// Each set of others that have names at once, and which of the sets each sentence sees.
    pub scopes: Vec<Vec<Variable>>,
    pub scope_of: FxHashMap<Span, usize>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Rc<str>,
    pub ty: Type,
    pub cell: Cell,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub area: Area,
    pub offset: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Area {
    Frame,
    Static(DataId),
}

impl Cell {
    /// Four bytes that are 1 while it holds a value.
    pub const IS_SET: i32 = 0;
    /// Four bytes that count the loans of it or of its parts. Its words are stale until they end.
    pub const LOANS: i32 = 4;
    pub const WORDS: i32 = 8;
}

pub fn frame_of(inspections: &[Inspection], function: FunctionId) -> Option<&Frame> {
    inspections.iter().find_map(|it| it.frames.get(&function))
}
