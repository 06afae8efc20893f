//! Runs of real instructions whose order, and so whose jumps, are not yet settled.

use super::instruction::{Flag, Line};
use super::label::Label;
use crate::ir::{Id, Table};
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FragmentId(u32);

impl Id for FragmentId {
    fn new(index: usize) -> Self {
        Self(index as u32)
    }

    fn index(self) -> usize {
        self.0 as usize
    }
}

/// The first is the entry.
pub type Fragments = Table<FragmentId, Fragment>;

/// The flags mean nothing when a fragment starts, until tails are shared.
#[derive(Clone, Debug, Default)]
pub struct Fragment {
    pub lines: Vec<Line>,
    pub end: End,
    /// The sentence that its end came from.
    pub span: Span,
    /// Fragments lie in order of rank, and then of number, but for those put aside.
    pub rank: u32,
    /// See [`Flow::weights`](super::flow::Flow::weights).
    pub weight: u32,
    /// Cold, and not to be left in the way of hot code.
    pub aside: bool,
    /// To put other code before it would split a loop.
    pub in_loop: bool,
    /// How far below its place on entry the stack pointer is at the end.
    pub depth: i32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum End {
    Jump(FragmentId),
    /// To the first if the flag holds.
    Branch(Flag, [FragmentId; 2]),
    /// Its last line jumps through this table.
    Table(Label, Vec<FragmentId>),
    /// Its last line returns, or is never passed.
    #[default]
    Stop,
}

impl End {
    pub fn targets(&self) -> &[FragmentId] {
        match self {
            End::Jump(target) => std::slice::from_ref(target),
            End::Branch(_, targets) => targets,
            End::Table(_, targets) => targets,
            End::Stop => &[],
        }
    }

    pub fn targets_mut(&mut self) -> &mut [FragmentId] {
        match self {
            End::Jump(target) => std::slice::from_mut(target),
            End::Branch(_, targets) => targets,
            End::Table(_, targets) => targets,
            End::Stop => &mut [],
        }
    }
}
