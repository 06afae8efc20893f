//! Searching, slicing, splitting and joining. Where lists have the same phrase, it is here too.

use super::{Phrase, Routines, condition, suffix, value};

const CONTAINS: Routines = &[
    "text contains",
    "buffer contains",
    "list contains",
    "map contains",
    "map contains number",
    "value contains",
];
const POSITION: Routines = &[
    "position in text",
    "position in buffer",
    "position in list",
    "position in value",
];
const LAST_POSITION: Routines = &[
    "last position in text",
    "last position in buffer",
    "last position in list",
    "last position in value",
];
const SLICE: Routines = &["slice of text", "slice of buffer"];
const ORDER: Routines = &[
    "texts have order",
    "buffers have order",
    "buffer and text have order",
    "text and buffer have order",
];

#[rustfmt::skip]
pub const ROWS: &[Phrase] = &[
    condition("(contains|does not contain) <part>", CONTAINS),
    condition("(contains|does not contain) [the] key <key>", &["map contains", "map contains number"]),
    condition(
        "(starts|begins|does not (start|begin)) with <part>",
        &["text starts with", "buffer starts with"],
    ),
    condition("(ends|does not end) with <part>", &["text ends with", "buffer ends with"]),
    condition("(comes|does not come) (before {-1}|after {1}) <text>", ORDER),

    value("the position of <part> in <whole> {1}", POSITION),
    value("the position of <part> in <whole> from [at] <position...>", POSITION),
    value("the last position of <part> in <whole> {9223372036854775807}", LAST_POSITION),
    value("the last position of <part> in <whole> before <position...>", LAST_POSITION),

    value("[the] bytes <first> (to <last>|(onward|onwards) {9223372036854775807}) of <text>", SLICE),
    value("the first {1} <count> bytes of <text>", SLICE),
    value("the last <count> bytes of <text>", &["end of text", "end of buffer"]),

    suffix("trimmed (at the start {1}|at the end {2}|{3})", &["trimmed text", "trimmed buffer"]),
    suffix("(uppercased {97}|lowercased {65})", &["recased text", "recased buffer"]),
    suffix("replacing <old> with <new>", &["replaced text", "replaced buffer"]),

    suffix("split (by|on) <separator>", &["split text", "split buffer"]),
    suffix("split into lines", &["lines of text", "lines of buffer"]),
    suffix("split into words", &["words of text", "words of buffer"]),
    suffix("split into characters", &["characters of text", "characters of buffer"]),
    suffix("joined (with|by) <separator>", &["joined list"]),
];
