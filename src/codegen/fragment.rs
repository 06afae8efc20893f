//! Runs of real instructions whose order, and so whose jumps, are not yet settled.

use super::label::Label;
use super::machine::Run;
use super::routine::Line;
use super::target::{Instruction, Target};
use crate::ir::{Table, id};
use crate::source::Span;

id!(FragmentId);

/// One function's fragments.
pub struct Code<T: Target> {
    /// The first is the entry.
    pub fragments: Table<FragmentId, Fragment<T::Condition>>,
    /// Each fragment has a run of these. Those that none has mean nothing.
    pub lines: Vec<Line<T::Instruction>>,
    /// Each jump table's label and targets.
    pub tables: Vec<(Label, Vec<FragmentId>)>,
    /// The fragments that are reached, by rank, as of the last time that jumps were threaded.
    pub ranked: Vec<FragmentId>,
    /// See [`Routine::area`](super::routine::Routine::area).
    pub area: i32,
}

/// Flags mean nothing when a fragment starts, until tails are shared.
#[derive(Clone, Copy, Debug)]
pub struct Fragment<C> {
    pub lines: Run,
    pub end: End<C>,
    /// The sentence that its end came from.
    pub span: Span,
    /// Fragments lie in order of rank, and then of number, but for those put aside.
    pub rank: u32,
    /// See [`Function::weights`](super::machine::Function::weights).
    pub weight: u32,
    /// Cold, and not to be left in the way of hot code.
    pub aside: bool,
    /// To put other code before it would split a loop.
    pub in_loop: bool,
    /// How far below its place on entry the stack pointer is at the end.
    pub depth: i32,
}

impl<C> Default for Fragment<C> {
    fn default() -> Self {
        Self {
            lines: Run::default(),
            end: End::Stop,
            span: Span::default(),
            rank: 0,
            weight: 0,
            aside: false,
            in_loop: false,
            depth: 0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End<C> {
    Jump(FragmentId),
    /// To the first if the condition holds.
    Branch(C, [FragmentId; 2]),
    /// Its last line jumps through the table with this index.
    Table(u32),
    /// Its last line returns, or is never passed.
    Stop,
}

impl<T: Target> Code<T> {
    #[inline]
    pub fn lines_of(&self, id: FragmentId) -> &[Line<T::Instruction>] {
        self.fragments[id].lines.of(&self.lines)
    }

    #[inline]
    pub fn targets(&self, id: FragmentId) -> &[FragmentId] {
        match &self.fragments[id].end {
            End::Jump(target) => std::slice::from_ref(target),
            End::Branch(_, targets) => targets,
            End::Table(table) => &self.tables[*table as usize].1,
            End::Stop => &[],
        }
    }

    /// Whether the fragment only returns.
    pub fn is_return(&self, id: FragmentId) -> bool {
        matches!(self.lines_of(id), [only] if only.instruction == T::Instruction::RETURN)
    }
}
