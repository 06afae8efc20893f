//! The formatter: its layout, and that it changes nothing else.

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{format, lines, parse, shape};
use crate::harness::{project, sources_in};

const TIDY: &str = r#"
#!/usr/bin/env -S vox run
(A comment of
 two lines.)
A thing called point has
    a number called x,
    a number called y.

To describe with a number called n
        and a text called name.
    (Before the test.)
    If n is 1 then,
        Print "one".   (after a sentence)
    But if n is 2 then,
        Repeat 2 times,
            Print name..
    Otherwise,
        Print n add
            1.
    Try,
        Repeat 2 times,
            Print name.
        Fail with name.
    On error
        Pass it on.
    Print "kept
  as it is  ".

a list called rows is [
    [1, 2],
    [
        3
    ]
].
Print each n from 1 to 3,
    but if n is 2
        print "two",
    otherwise print n.
For each row in rows,
    Print row,
    On error
        Print "failed".
    Print "next".
"#;

#[test]
fn indentation_mirrors_the_punctuation() {
    let tidy = lines(TIDY);
    let keeps_indent = |line: &str| line.starts_with(" two") || line.starts_with("  as it is");
    let flat = tidy.lines().map(|line| {
        if keeps_indent(line) {
            line
        } else {
            line.trim_start()
        }
    });
    let flat: String = flat.flat_map(|line| [line, "\n"]).collect();
    assert_eq!(format(&flat).unwrap(), tidy);
    assert_eq!(format(tidy).unwrap(), tidy);
}

#[test]
fn a_comment_moves_as_a_block() {
    let formatted = format("If true then,\n(one\n   two)\nprint 1.\n        (last)\n\nPrint 2.");
    assert_eq!(
        formatted.unwrap(),
        "If true then,\n    (one\n       two)\n    print 1.\n    (last)\n\nPrint 2.\n"
    );
}

#[test]
fn line_endings_and_trailing_spaces_are_made_plain() {
    assert_eq!(
        format("\u{FEFF}  Print 1.  \r\n \r\nPrint 2. ").unwrap(),
        "Print 1.\n\nPrint 2.\n"
    );
}

#[test]
fn a_file_with_an_error_is_not_formatted() {
    assert_eq!(format("Print 1 add.").unwrap_err().len(), 1);
}

/// Whether `source` could be formatted.
#[track_caller]
fn keeps_its_promises(source: &str) -> bool {
    let Ok(formatted) = format(source) else {
        return false;
    };
    assert_eq!(
        format(&formatted).unwrap(),
        formatted,
        "not idempotent:\n{source}"
    );
    let ink = |text: &str| text.split_whitespace().collect::<String>();
    assert_eq!(ink(&formatted), ink(source));
    assert_eq!(
        shape(&parse(&formatted).0),
        shape(&parse(source).0),
        "{source}"
    );
    true
}

#[test]
fn every_program_of_the_project_keeps_its_tree_and_gets_no_layout_warning() {
    let entries = |parent| fs::read_dir(project(parent)).unwrap();
    let topics = entries("tests/programs").chain(entries("src/runtime"));
    let topics = topics.map(|entry| entry.unwrap().path());
    let folders = topics.filter(|path| path.is_dir());
    let folders = folders.chain(["examples", "examples/c"].map(project));
    let mut count = 0;
    for path in folders.flat_map(|folder| sources_in(&folder)) {
        let source = fs::read_to_string(&path).unwrap_or_default();
        let source = source.trim_start_matches('\u{FEFF}');
        if keeps_its_promises(source) {
            count += 1;
            let warnings = parse(format(source).unwrap()).1;
            let of_layout = |it: &&vox::diagnostic::Diagnostic| it.message.contains("indented");
            assert_eq!(warnings.iter().find(of_layout), None, "{}", path.display());
        }
    }
    assert!(count > 100, "only {count} programs");
}

const OPENINGS: &[&str] = &[
    "",
    "",
    "",
    "",
    "If x then,",
    "While x,",
    "For each n in xs,",
    "On error",
    "(a\n  b)",
    "(c)",
];
const ACTIONS: &[&str] = &[
    "print 1",
    "print [1,\n2]",
    "print \"a \n b\"",
    "print each n from xs",
    "Return",
    "f of\nx",
];
const ENDINGS: &[&str] = &[
    ".",
    ".",
    ".",
    ".\n\n",
    ".\n\nTo f.",
    ", but if x print 2.",
    ". (d) ",
];
const SPACES: &[&str] = &[" ", "\n", "\n", "\n   ", " \n\t"];

fn sentences() -> impl Strategy<Value = String> {
    let one_of = |choices: &'static [&'static str]| proptest::sample::select(choices);
    let sentence = [OPENINGS, SPACES, OPENINGS, SPACES, ACTIONS, ENDINGS, SPACES].map(one_of);
    proptest::collection::vec(sentence, 0..8).prop_map(|sentences| sentences.concat().concat())
}

const FRAGMENTS: &[&str] = &[
    "If ",
    "then",
    "Otherwise ",
    "but ",
    "While ",
    "For ",
    "each ",
    "from ",
    "to ",
    "To ",
    "of ",
    "a ",
    "the ",
    "thing ",
    "called ",
    "has ",
    "is ",
    "are ",
    "not ",
    "and ",
    "x ",
    "'s ",
    "'",
    "\"",
    "\\",
    "{",
    "}",
    "[",
    "]",
    "(",
    ")",
    ":",
    ".",
    ",",
    "\n",
    "\n\n",
    "1 ",
    "-",
    "é",
    "“",
    "+",
    "Print ",
    "Set ",
    "append ",
    "open ",
    "number ",
    "Return ",
    "On error ",
    "element ",
    "as ",
    "base ",
    "arguments",
    "environment ",
    "treating ",
    "see ",
    "Library ",
    "flag ",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        failure_persistence: None,
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_layout_keeps_its_tree(source in sentences()) {
        keeps_its_promises(&source);
    }

    #[test]
    fn any_text_is_formatted_or_refused(
        fragments in proptest::collection::vec(proptest::sample::select(FRAGMENTS), 0..12),
    ) {
        let source = fragments.concat();
        prop_assert!(keeps_its_promises(&source) || !parse(&source).1.is_empty());
    }
}
