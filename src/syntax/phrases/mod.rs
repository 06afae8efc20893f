//! The one table of system sentences. A new one is a row here, a routine in `src/runtime/`, and a
//! form in the manual, which `src/descriptions/` reads.
//!
//! A row is a pattern and the support routines that it calls. Several routines are overloads: the
//! checker takes the one whose arguments need the least conversion, and the first of several that tie.
//!
//! | In a pattern | Matches |
//! |---|---|
//! | `word`, `'s` | that word, in any case; a reserved word in any of its spellings |
//! | `[a b]`, `[a\|b]` | one of these, or nothing |
//! | `(a b\|c)` | one of these |
//! | `(a & b c & d)` | all of these, in any order |
//! | `<label>` | a value, which is the routine's next argument |
//! | `<label: 0 to 64>` | the same; a number provably outside the bounds is an error |
//! | `<new label>` | a name, declared with the parameter's type and passed for the routine to fill |
//! | `<result>` | a name, which receives the routine's result |
//! | `{1}`, `{true}`, `{"text"}` | nothing; the literal is the routine's next argument |
//!
//! Alternatives must each supply the same number of arguments. A slot takes arithmetic, and ends at
//! any word that can follow it in the pattern. Only the last slot of a [`value`] or a [`suffix`]
//! takes a single operand, so that `the floor of x add 1` adds to the floor; `<label...>` makes it
//! take arithmetic too.
//!
//! The row that matches the most words wins, and the earlier of two that match as many. A row
//! reserves no word: where its words could be read as the program's own names, they are.

mod buffers;
mod collections;
mod files;
mod json;
mod lists;
mod numbers;
mod pattern;
mod processes;
mod properties;
mod settings;
mod sockets;
mod surroundings;
mod system_calls;
mod table;
mod texts;
mod threads;
mod time;

pub use files::BARE_REMOVAL;
pub(super) use pattern::{Element, Literal, Slot};
pub use table::properties;
pub(super) use table::{Row, property_starting, rows_starting};

const TOPICS: &[&[Phrase]] = &[
    buffers::ROWS,
    collections::ROWS,
    files::ROWS,
    json::ROWS,
    lists::ROWS,
    numbers::ROWS,
    processes::ROWS,
    properties::ROWS,
    settings::ROWS,
    sockets::ROWS,
    surroundings::ROWS,
    system_calls::ROWS,
    texts::ROWS,
    threads::ROWS,
    time::ROWS,
];

/// A row of the table.
#[derive(Debug, PartialEq, Eq)]
pub struct Phrase {
    pub pattern: &'static str,
    /// Overloads: the one that suits the arguments best is called.
    pub routines: &'static [&'static str],
    pub(super) position: Position,
    /// Whether the row wins even where its words are the program's own names.
    pub(super) claims_its_words: bool,
}

/// Where in a sentence a row is looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Position {
    Sentence,
    Value,
    Suffix,
    Condition,
    Property,
    Sequence,
    Destination,
}

/// The numbers that a slot accepts, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// What the number is, such as "signal number".
    pub noun: &'static str,
    pub least: i64,
    pub greatest: i64,
}

type Routines = &'static [&'static str];

const fn row(position: Position, pattern: &'static str, routines: Routines) -> Phrase {
    Phrase {
        pattern,
        routines,
        position,
        claims_its_words: false,
    }
}

/// A whole sentence: `close <file>`.
const fn sentence(pattern: &'static str, routines: Routines) -> Phrase {
    row(Position::Sentence, pattern, routines)
}

/// An operand: `[the] current time`. It may also stand as a sentence, for its effect.
const fn value(pattern: &'static str, routines: Routines) -> Phrase {
    row(Position::Value, pattern, routines)
}

/// Words after an operand, which is the first argument. It binds as tightly as a cast.
const fn suffix(pattern: &'static str, routines: Routines) -> Phrase {
    row(Position::Suffix, pattern, routines)
}

/// Words after a subject, which is the first argument: `is [not] available`. It binds as a
/// comparison does, and matching the word `not` turns the answer round.
const fn condition(pattern: &'static str, routines: Routines) -> Phrase {
    row(Position::Condition, pattern, routines)
}

/// Words after `OWNER's`, with no slot: the owner is the only argument. There is one row for each
/// spelling, whatever the owner's type.
const fn property(pattern: &'static str, routines: Routines) -> Phrase {
    row(Position::Property, pattern, routines)
}

/// What a loop goes over, where that is no operand anywhere else: `the file <path>`.
const fn sequence(pattern: &'static str, routines: Routines) -> Phrase {
    row(Position::Sequence, pattern, routines)
}

/// Words after `Append VALUE to`, which is the first argument.
const fn destination(pattern: &'static str, routines: Routines) -> Phrase {
    row(Position::Destination, pattern, routines)
}

pub fn all() -> impl Iterator<Item = &'static Phrase> {
    TOPICS.iter().copied().flatten()
}

impl Phrase {
    /// How many arguments it gives its routine. The build holds the routines to that.
    pub fn argument_count(&self) -> usize {
        let has_subject = !matches!(
            self.position,
            Position::Sentence | Position::Value | Position::Sequence
        );
        pattern::read(self.pattern).1 + usize::from(has_subject)
    }

    /// Whether it can stand in braces as an expression.
    pub fn is_operand(&self) -> bool {
        matches!(self.position, Position::Value | Position::Suffix)
    }

    pub fn is_suffix(&self) -> bool {
        self.position == Position::Suffix
    }

    /// For the few phrases that Vox has always read this way, whatever a program declares.
    const fn claiming_its_words(mut self) -> Self {
        self.claims_its_words = true;
        self
    }
}
