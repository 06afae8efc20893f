//! Buffers, lists and maps.

use super::{Phrase, sentence};

#[rustfmt::skip]
pub const ROWS: &[Phrase] = &[
    sentence("allocate <size> [bytes] [for] <result>", &["new fixed buffer"]),
    sentence("resize <buffer> [to] <size> [bytes]", &["resize buffer"]),
    sentence("clear <buffer>", &["clear buffer", "clear list", "clear map"]),
    sentence("free <buffer or list>", &["free buffer", "free list"]),
    sentence("remove [the] element <position> (of|from) <list>", &["remove element"]),

    // These tie with `delete <path>`, which could take a slice for a path, and so must come before it.
    sentence("remove the first {1} element (of|from) <list>", &["remove element"]),
    sentence("remove the last element (of|from) <list>", &["remove last element"]),
    sentence(
        "remove [the] elements <first> (to <last>|(onward|onwards) {9223372036854775807}) (of|from) <list>",
        &["remove elements"],
    ),
    sentence("remove the first {1} <count> elements (of|from) <list>", &["remove elements"]),
    sentence("remove the last <count> elements (of|from) <list>", &["remove last elements"]),
];
