//! The standard sentences, and the example programs that are built from them.
//!
//! Most tests feed a Vox program many generated cases, and compare it with Rust's own library.

mod converters;
mod httpd;
mod json;
mod kv;
mod lists;
mod mathematics;
mod sockets;
mod system_calls;
mod texts;
mod tools;
mod trees;

use crate::harness::{Folder, Job, MODES, project};

/// The same numbers on every run.
struct Dice(u64);

impl Dice {
    fn new() -> Self {
        Self(0x9E37_79B9_7F4A_7C15)
    }

    fn bits(&mut self) -> u64 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        self.0
    }

    fn below(&mut self, limit: usize) -> usize {
        (self.bits() >> 16) as usize % limit
    }

    fn fraction(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// Up to `longest` letters of the alphabet.
    fn word(&mut self, alphabet: &str, longest: usize) -> String {
        let letters: Vec<char> = alphabet.chars().collect();
        let length = self.below(longest + 1);
        (0..length)
            .map(|_| letters[self.below(letters.len())])
            .collect()
    }
}

/// Runs `body` on each case, as the list `case`, in every mode. It must print one line for each.
#[track_caller]
fn answers(body: &str, cases: &[String]) -> Vec<String> {
    let source = format!(
        "To answer with a list called case.\n{body}\n\n\
         a buffer called given.\nRead from standard input into given.\n\
         For each line in given split into lines, answer of line parsed as JSON."
    );
    let [first, others @ ..] = MODES.map(|flags| {
        let job = Folder::new().build(&source, flags);
        job.stdin(cases.join("\n")).run().success()
    });
    assert!(
        others.iter().all(|other| *other == first),
        "the modes differ"
    );
    assert_eq!(first.lines().count(), cases.len());
    first.lines().map(str::to_owned).collect()
}

/// As [`answers`], for cases that come with the line that each must print.
#[track_caller]
fn assert_answers(body: &str, cases: impl IntoIterator<Item = (String, String)>) {
    let (cases, expected): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    for ((answer, case), expected) in answers(body, &cases).iter().zip(&cases).zip(&expected) {
        assert_eq!(answer, expected, "for {case}");
    }
}

#[track_caller]
fn build_example(folder: &Folder, name: &str, flags: &[&str]) -> Job {
    folder.build_file(&project(&format!("examples/{name}.vox")), flags)
}
