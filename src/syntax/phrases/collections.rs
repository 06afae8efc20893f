//! Buffers, lists and maps.

use super::{Phrase, sentence};

#[rustfmt::skip]
pub const ROWS: &[Phrase] = &[
    sentence("allocate <size> [bytes] [for] <result>", &["new fixed buffer"]),
    sentence("resize <buffer> [to] <size> [bytes]", &["resize buffer"]),
    sentence("clear <buffer>", &["clear buffer"]),
    sentence("free <buffer or list>", &["free buffer", "free list"]),
    sentence("remove element <position> (of|from) <list>", &["remove element"]),
];
