//! Taking bytes out of a buffer, and numbers packed into bytes.

use super::{Phrase, sentence, value};

#[rustfmt::skip]
pub const ROWS: &[Phrase] = &[
    // These tie with `delete <path>`, which could take a slice for a path, and so must come before it.
    sentence(
        "remove [the] bytes <first> (to <last>|(onward|onwards) {9223372036854775807}) (of|from) <buffer>",
        &["remove bytes"],
    ),
    sentence("remove the first {1} (byte {1}|<count> bytes) (of|from) <buffer>", &["remove bytes"]),
    sentence("remove the last (byte {1}|<count> bytes) (of|from) <buffer>", &["remove last bytes"]),
    sentence("wipe <buffer>", &["wipe buffer"]),

    value(
        "the (signed {true}|[unsigned] {false}) (big-endian {true}|little-endian {false}) \
         <width: 8 to 64> - bit number at byte <position> of <buffer>",
        &["unpacked text", "unpacked buffer"],
    ),
    sentence(
        "set the [signed|unsigned] (big-endian {true}|little-endian {false}) \
         <width: 8 to 64> - bit number at byte <position> of <buffer> to <amount>",
        &["pack number"],
    ),
    sentence(
        "extend <buffer> with the [signed|unsigned] (big-endian {true}|little-endian {false}) \
         <width: 8 to 64> - bit number <amount>",
        &["extend with number"],
    ),
    sentence("extend <buffer> with [the] byte <amount>", &["extend with byte"]),
];
