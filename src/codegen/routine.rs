//! The instruction stream: the finished code of each function.

use super::label::{Label, Labels, Referent};
use super::target::Target;
use crate::ir::FunctionId;
use crate::source::Span;

/// An instruction, and the sentence that it came from.
#[derive(Clone, Copy, Debug)]
pub struct Line<I> {
    pub instruction: I,
    pub span: Span,
}

pub enum Item<T: Target> {
    Label(Label),
    Line(Line<T::Instruction>),
    /// Control never gets here, though the line before is no jump.
    Barrier,
}

impl<T: Target> Item<T> {
    pub fn line(instruction: T::Instruction, span: Span) -> Self {
        Item::Line(Line { instruction, span })
    }
}

/// Its entries are 32 bits: addresses, or in position-independent code, distances from the table.
#[derive(Clone, Debug)]
pub struct JumpTable {
    pub label: Label,
    pub targets: Vec<Label>,
}

pub struct Routine<T: Target> {
    pub function: FunctionId,
    pub label: Label,
    pub items: Vec<Item<T>>,
    pub tables: Vec<JumpTable>,
    /// The offset of its `StackArea`, if it has just one, from the stack pointer on entry.
    pub area: i32,
}

impl<T: Target> Routine<T> {
    /// It has no code yet.
    pub fn new(function: FunctionId, labels: &mut Labels) -> Self {
        Self {
            function,
            label: labels.of(Referent::Function(function)),
            items: Vec::new(),
            tables: Vec::new(),
            area: 0,
        }
    }

    pub fn instructions(&self) -> impl Iterator<Item = &T::Instruction> {
        self.items.iter().filter_map(|item| match item {
            Item::Label(_) | Item::Barrier => None,
            Item::Line(line) => Some(&line.instruction),
        })
    }
}
