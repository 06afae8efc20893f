//! Sentences and clauses.

use super::*;
use crate::syntax::phrases::{Bounds, Phrase};

pub type Block = Vec<Statement>;

#[derive(Clone, Debug)]
pub struct Statement {
    /// Without the closing punctuation. For a compound statement, its first header only.
    pub span: Span,
    pub kind: StatementKind,
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    Declare(Box<Declaration>),
    /// `Set T to V`, `T is V`, `the T is V`. The target is a `Name`, `Possessive`, `Key`, `Element`
    /// or `Byte`. A `Name` that does not exist yet is declared by it.
    Assign {
        target: Box<Expression>,
        value: Box<Expression>,
    },
    /// `Set T and T to V`, with targets as for `Assign`.
    Unpack {
        targets: Vec<Expression>,
        value: Box<Expression>,
    },
    /// `NAME is a TYPE.`
    Retype {
        name: Name,
        ty: Type,
    },
    /// `Increment` is `Add` and `Decrement` is `Subtract`. The target is as for `Assign`.
    Step {
        target: Box<Expression>,
        operator: Operator,
    },
    Print {
        value: Box<Expression>,
        newline: bool,
    },
    Append {
        value: Box<Expression>,
        destination: Box<Expression>,
        /// Whether it is written `Append byte VALUE`.
        as_byte: bool,
    },
    Copy {
        value: Box<Expression>,
        destination: Box<Expression>,
    },
    /// A `Name`, `Call`, `Possessive`, `Maker` or `Phrase` that is a whole sentence. A bare name
    /// arrives as a `Call` with no arguments.
    Evaluate(Box<Expression>),
    /// A system sentence.
    Phrase(Box<PhraseUse>),
    If {
        branches: Vec<Branch>,
        otherwise: Option<Block>,
    },
    While {
        condition: Box<Expression>,
        body: Block,
    },
    Repeat {
        count: Box<Expression>,
        body: Block,
    },
    Depending(Box<Depending>),
    ForEach(Box<ForEach>),
    OnError(Block),
    /// `Try`, and the `On error` after it.
    Try {
        body: Block,
        handler: Box<Statement>,
    },
    /// `Fail with REASON`. If a library has a function spelled as `word` is, this is a call to it.
    Fail {
        word: Name,
        reason: Box<Expression>,
    },
    /// `pass it on`.
    PassOn,
    /// `ignore it`.
    Ignore,
    Break,
    Continue,
    Return {
        ty: Option<Type>,
        value: Option<Box<Expression>>,
    },
    Exit(Option<Box<Expression>>),
    Flag(Box<Flag>),
    ParseFlags,
    Expect(Box<Expression>),
    /// A sentence that could not be read, and the names that it seemed to declare.
    Invalid(Vec<Name>),
}

#[derive(Clone, Debug)]
pub struct Branch {
    /// The header that holds the condition.
    pub span: Span,
    pub condition: Expression,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct Depending {
    pub subject: Expression,
    pub cases: Vec<Case>,
    pub otherwise: Option<Block>,
}

/// `In case of red or amber, ...`
#[derive(Clone, Debug)]
pub struct Case {
    pub span: Span,
    /// Empty if they could not be read.
    pub options: Vec<Name>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct ForEach {
    pub is_parallel: bool,
    pub is_changeable: bool,
    pub variable: Name,
    pub sequence: Sequence,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub enum Sequence {
    Range {
        from: Expression,
        to: Expression,
        /// It is written `down to`.
        counts_down: bool,
        /// What follows `in steps of`.
        step: Option<Expression>,
    },
    /// The rest of `For each KEY and VALUE in MAP`.
    Entries {
        value: Name,
        map: Expression,
    },
    Collection(Expression),
}

#[derive(Clone, Debug)]
pub struct Flag {
    pub name: Name,
    pub spellings: Vec<Quoted>,
    pub ty: Type,
    pub default: Option<Expression>,
    pub required: bool,
}

/// A row of the phrase table, as one sentence or expression uses it.
#[derive(Clone, Debug)]
pub struct PhraseUse {
    pub phrase: &'static Phrase,
    /// One for each parameter of the row's routines, in order.
    pub arguments: Vec<Argument>,
    /// The name that receives the routine's result, as `Set NAME to ...` would give it.
    pub result: Option<Name>,
}

impl PhraseUse {
    pub fn values(&self) -> impl Iterator<Item = &Expression> {
        self.arguments.iter().filter_map(|argument| match argument {
            Argument::Value { value, .. } => Some(value),
            Argument::Declared(_) => None,
        })
    }
}

#[derive(Clone, Debug)]
pub enum Argument {
    /// Written in a slot, or fixed by the row.
    Value {
        value: Expression,
        /// It is an error if the number provably lies outside them.
        bounds: Option<Bounds>,
    },
    /// Declares the name with the parameter's type and its empty value, for the routine to fill.
    Declared(Name),
}
