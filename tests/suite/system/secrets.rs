//! A secret that is wiped is nowhere in the process's memory, which the test searches.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::FileExt;

use crate::harness::{Folder, MODES, diagnostics};

/// Every run of eight of its bytes counts as a find.
const SECRET: &str = "Zq7#kV9!xR2$mW5^tY8&bN3";

/// The mappings that hold part of the secret.
fn places_of_secret(process: u32) -> Vec<String> {
    let memory = File::open(format!("/proc/{process}/mem")).unwrap();
    let holds_secret = |mapping: &&str| {
        let (range, rest) = mapping.split_once(' ').unwrap();
        if !rest.starts_with("rw") {
            return false;
        }
        let (start, end) = range.split_once('-').unwrap();
        let [start, end] = [start, end].map(|hex| u64::from_str_radix(hex, 16).unwrap());
        let mut bytes = vec![0; (end - start) as usize];
        memory.read_exact_at(&mut bytes, start).unwrap();
        let text = String::from_utf8_lossy(&bytes);
        (8..=SECRET.len()).any(|end| text.contains(&SECRET[end - 8..end]))
    };
    let mappings = fs::read_to_string(format!("/proc/{process}/maps")).unwrap();
    let places = mappings.lines().filter(holds_secret);
    places.map(String::from).collect()
}

/// Runs sentences that put the secret in `secret`, and then `ending`, and searches.
fn places_after(sentences: &str, ending: &str, flags: &[&str]) -> Vec<String> {
    let source = format!(
        "a buffer called secret. a list called kept is []. a text called rest.
         {sentences}\n\n{ending}
         Print \"done\". Wait 600 seconds. Print \"{{kept}}{{rest}}\"."
    );
    let folder = Folder::new();
    let input = format!("ada\n{SECRET}\nnext\n");
    folder.write("input", &input);
    let mut places = Vec::new();
    let job = folder.build(&source, flags).stdin(input);
    let ran = job.run_while(|child| {
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap() == "done"), "{source}");
        places = places_of_secret(child.id());
        child.kill().unwrap();
    });
    assert_eq!(ran.stderr, "");
    places
}

const SECOND_LINE: &str = "Repeat 2 times, read line from standard input into secret.\n";

/// Each leaves the secret somewhere that clearing the buffer would not reach.
fn ways_to_spread_it() -> [String; 8] {
    let after_reading = |sentences| format!("{SECOND_LINE}{sentences}");
    [
        after_reading(""),
        // A buffer that grows, through small blocks and large ones.
        after_reading("Repeat 15 times, append secret to secret."),
        // The space for formatting, and for what is printed.
        after_reading("To relay with a text called line. Print line.\n\nrelay of \"<{secret}>{secret's size}\"."),
        // Collections that are let go.
        after_reading(
            "To count with a text called line.
                 a map called seen is {}.
                 For each start from 1 to 16, set seen's {bytes start onward of line} to [line, start].
                 Return a number, seen's length.
             Print count of secret.",
        ),
        // The stack, far below the frame that wipes.
        after_reading(
            "To fold with a number called depth.
                 If depth is 0 then, return a number, 1.
                 a number called word is the little-endian 64-bit number at byte 1 add depth modulo 8 of secret.
                 Return a number, {fold of {depth subtract 1}} modulo word add 1.
             Print fold of {20000 add arguments's count}.",
        ),
        // A short text that is kept, and lay just before the secret.
        "To load.
             a list called lines is {the contents of \"input\"} split into lines.
             Append lines's first to kept.
             Set secret to element 2 of lines.

         load."
            .into(),
        // The front of a long text that is used up as a queue.
        "Set rest to \"{the contents of \\\"input\\\"}{secret's size:400}\".
         Set rest to bytes 5 onward of rest.
         Set secret to the first 23 bytes of rest.
         Set rest to bytes 24 onward of rest."
            .into(),
        // A file that was read ahead in, and closed.
        "Open a file for reading called source at \"input\".
         Repeat 2 times, read line from source into secret.
         Close source."
            .into(),
    ]
}

#[test]
fn a_wiped_secret_is_nowhere() {
    for sentences in ways_to_spread_it() {
        for flags in MODES {
            let places = places_after(&sentences, "Wipe secret.", flags);
            assert!(places.is_empty(), "{sentences}\n{flags:?}: {places:?}");
        }
    }
}

#[test]
fn the_search_finds_one_that_was_only_overwritten() {
    let ending = "For each position from 1 to secret's size, set byte position of secret to 0.\n";
    for sentences in ways_to_spread_it() {
        let places = places_after(&sentences, ending, &[]);
        let is_on_stack = places.iter().any(|place| place.ends_with("[stack]"));
        assert!(is_on_stack || !sentences.contains("fold"), "{places:?}");
        assert!(!places.is_empty(), "{sentences}");
    }
}

#[test]
fn what_is_unread_survives_a_wiping() {
    let source = "a buffer called line.
        Repeat 3 times, read line from standard input into line, print line trimmed, wipe line.
        Print line's size.";
    let job = Folder::new().build(source, &["--check-heap"]);
    assert_eq!(job.stdin("a\nb\nc\n").run().success(), "a\nb\nc\n0\n");
}

#[test]
fn nobody_is_advised_to_wipe_a_copy() {
    let said = diagnostics(&[("main.vox", "a text called secret is \"x\".\nWipe secret.")]);
    assert!(said.contains("in a buffer from the start"), "{said}");
}
