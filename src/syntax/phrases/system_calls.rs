//! The raw system call. The checker fills in its first argument, and allows it only when asked to.

use super::{Phrase, sentence, value};

#[rustfmt::skip]
pub const ROWS: &[Phrase] = &[
    sentence(
        "make [a] system call {0} <call number> ({0} {0} {0} {0} {0} {0}|with <argument> \
         ({0} {0} {0} {0} {0}|and <argument> ({0} {0} {0} {0}|and <argument> \
         ({0} {0} {0}|and <argument> ({0} {0}|and <argument> ({0}|and <argument>))))))",
        &["raw system call"],
    ),
    value("the system call 's result", &["raw result"]),
];
