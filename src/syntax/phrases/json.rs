//! JSON, to a `value` and back.

use super::{Phrase, suffix, value};

#[rustfmt::skip]
pub const ROWS: &[Phrase] = &[
    suffix("parsed as JSON", &["parsed text", "parsed buffer"]),
    suffix("formatted as JSON", &["json text"]),
    value("[the] error 's position", &["json position"]),
];
