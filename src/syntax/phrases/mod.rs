//! The one table of system sentences: each row is a pattern and the support routine that it calls.

/// A row of the table.
#[derive(Debug, PartialEq, Eq)]
pub struct Phrase {
    pub pattern: &'static str,
    /// Overloads: the first whose parameters suit the arguments is called.
    pub routines: &'static [&'static str],
}

/// The numbers that a slot accepts, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// What the number is, such as "signal number".
    pub noun: &'static str,
    pub least: i64,
    pub greatest: i64,
}
