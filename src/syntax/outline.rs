//! Which clause each sentence of a file lies in, as the punctuation has it. The parser records
//! this. The formatter and the indentation warning hold the layout up against it, and an editor shows it.

use super::lexer::Token;
use crate::source::Span;

#[derive(Debug, Default)]
pub struct Outline {
    pub clauses: Vec<Clause>,
    /// In the order of the source.
    pub starts: Vec<Start>,
    /// Likewise.
    pub closings: Vec<Closing>,
}

/// A period that closes a clause, and not just a sentence.
#[derive(Clone, Copy, Debug)]
pub struct Closing {
    pub period: Span,
    pub header: Span,
}

/// An index into [`Outline::clauses`].
pub type ClauseId = usize;

#[derive(Clone, Debug)]
pub struct Clause {
    pub kind: ClauseKind,
    pub header: Span,
    /// The header and the body.
    pub whole: Span,
    pub parent: Option<ClauseId>,
    /// How many levels in its body lies.
    pub depth: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClauseKind {
    Function,
    Loop,
    /// The later actions of a sentence with an `each` clause.
    Expansion,
    /// The first branch of an `If`, or a later one with a condition.
    If,
    Otherwise,
    /// It holds only the headers of its cases.
    Depending,
    Case,
    /// A branch of `but if` after an action.
    Alternative,
    Handler,
    Try,
}

/// The first word of a sentence, or of a later branch.
#[derive(Debug)]
pub struct Start {
    pub span: Span,
    pub previous: Token,
    pub clause: Option<ClauseId>,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Sentence,
    /// `But if` or `Otherwise`, continuing the `If` whose first branch is this clause.
    Branch(ClauseId),
    /// `but if` or `otherwise` after an action.
    Alternative,
}

impl Outline {
    pub fn depth(&self, clause: Option<ClauseId>) -> usize {
        clause.map_or(0, |clause| self.clauses[clause].depth)
    }
}
