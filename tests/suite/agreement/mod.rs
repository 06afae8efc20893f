//! Compiled programs agree with Rust's standard library, on edge and seeded random inputs.
//!
//! The inputs arrive on standard input, so nothing is worked out while compiling.

mod casts;
mod collections;
mod floats;
mod numbers;
mod texts;

use crate::harness::{Folder, MODES};

/// Runs `body` once for each case, with the case's line in the text `entry`, and compares the one
/// line that it prints with the case's answer. `globals` comes first in the program.
#[track_caller]
fn assert_answers(globals: &str, body: &str, cases: &[(String, String)]) {
    let source = format!(
        "{globals}

To answer with a text called entry.
{body}

a buffer called row.
Read line from standard input into row.
While row is not empty,
    answer of {{\"{{row}}\" trimmed}},
    Read line from standard input into row.
"
    );
    let input: String = cases
        .iter()
        .map(|(entry, _)| format!("{entry}\n"))
        .collect();
    for flags in MODES {
        let printed = Folder::new()
            .build(&source, flags)
            .stdin(&*input)
            .run()
            .success();
        for ((entry, expected), answer) in cases.iter().zip(printed.lines()) {
            assert_eq!(answer, expected, "for {entry:.400} with {flags:?}");
        }
        assert_eq!(printed.lines().count(), cases.len());
    }
}
