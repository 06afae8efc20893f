//! Compiled programs agree with Rust's standard library, on edge and seeded random inputs.
//!
//! The inputs arrive on standard input, so nothing is worked out while compiling.

mod casts;
mod collections;
mod floats;
mod layouts;
mod mathematics;
mod numbers;
mod texts;

use crate::harness::{Folder, MODES};

/// Compares each case's answer with what [`answers`] gives for its entry.
#[track_caller]
fn assert_answers(globals: &str, body: &str, cases: &[(String, String)]) {
    let entries: Vec<_> = cases.iter().map(|case| case.0.clone()).collect();
    for ((entry, expected), answer) in cases.iter().zip(answers(globals, body, &entries)) {
        assert_eq!(answer, *expected, "for {entry:.400}");
    }
}

/// Runs `body` once for each line, which is in the text `entry`, and gives the one line that it
/// prints for each, in every mode alike. `globals` comes first in the program.
#[track_caller]
fn answers(globals: &str, body: &str, entries: &[String]) -> Vec<String> {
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
    let input: String = entries.iter().map(|entry| format!("{entry}\n")).collect();
    let [usual, others @ ..] = MODES.map(|flags| {
        let job = Folder::new().build(&source, flags);
        let printed = job.stdin(&*input).run().success();
        let lines: Vec<_> = printed.lines().map(String::from).collect();
        assert_eq!(lines.len(), entries.len(), "with {flags:?}");
        lines
    });
    for (other, flags) in others.iter().zip(&MODES[1..]) {
        for ((entry, answer), expected) in entries.iter().zip(other).zip(&usual) {
            assert_eq!(answer, expected, "for {entry:.400} with {flags:?}");
        }
    }
    usual
}
