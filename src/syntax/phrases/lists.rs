//! Rearranging lists, and taking parts of them.

use super::{Phrase, sentence, suffix, value};

#[rustfmt::skip]
pub const ROWS: &[Phrase] = &[
    sentence("insert <item> (into|in) <list> at [position] <position>", &["insert element"]),
    sentence("remove [the] key <key> (of|from) <map>", &["remove key", "remove number key"]),

    sentence(
        "sort <list> ([in] descending [order] {true}|[[in] ascending [order]] {false})",
        &["sort list"],
    ),
    sentence(
        "sort <list> by <ranks> ([in] descending [order] {true}|[[in] ascending [order]] {false})",
        &["sort list by"],
    ),
    suffix("sorted ([in] descending [order] {true}|[[in] ascending [order]] {false})", &["sorted list"]),
    sentence("reverse <list>", &["reverse list", "reverse buffer"]),
    suffix("reversed", &["reversed list"]),

    value(
        "[the] elements <first> (to <last>|(onward|onwards) {9223372036854775807}) of <list>",
        &["slice of list"],
    ),
    value("the first {1} <count> elements of <list>", &["slice of list"]),
    value("the last <count> elements of <list>", &["end of list"]),
    value("the (least {-1}|greatest {1}) of <list>", &["extreme element"]),
];
