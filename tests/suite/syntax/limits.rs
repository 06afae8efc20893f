//! Deep and long sources: well within the limits they work, and past them the refusal is clear.

use vox::syntax::limits::{MISTAKES, NESTING, SEE_DEPTH, SOURCE_BYTES};

use super::{messages, parse_files};
use crate::harness::{Folder, run};

/// Every way to nest, each as a program that prints 1.
fn nested(levels: usize) -> Vec<String> {
    let around =
        |before: &str, after: &str| format!("{}1{}", before.repeat(levels), after.repeat(levels));
    let same = "To same with a number called n. Return a number, n.\n\n";
    vec![
        format!("Print {}.", around("{0 add 1 multiply 1 bit-and ", "}")),
        format!("Print {}.", around("- - ", "")),
        format!("Print {}.", around("not not ", "")),
        format!("Print {}.", around("", " as a number")),
        format!("Print {}.", around("element ", " of [1]")),
        format!("{same}Print {}.", around("same of ", "")),
        format!("Print {}'s length.", around("[", "]")),
        format!("{}Print 1.", "If true then, ".repeat(levels)),
        format!(
            "{}Print 1.",
            "If false then, print 0. Otherwise, ".repeat(levels)
        ),
        format!("{}Print 1.", "Repeat 1 times, ".repeat(levels)),
    ]
}

#[test]
fn a_thousand_levels_work() {
    for source in nested(1000) {
        assert_eq!(Folder::new().build(&source, &[]).run().success(), "1\n");
    }
}

#[test]
fn nesting_past_the_limit_is_one_error() {
    for source in nested(10 * NESTING) {
        let folder = Folder::new();
        folder.write("deep.vox", source);
        let said = folder
            .vox(&["check", "--message-format=short", "deep.vox"])
            .run()
            .failure();
        assert_eq!(said.matches("deep.vox:").count(), 1, "{said}");
        assert!(said.contains("nested more than 2500 levels deep"), "{said}");
    }
}

#[test]
fn a_chain_is_not_nesting() {
    let terms = 2 * NESTING;
    let source = format!(
        "Print 0{}. Print true{}.\nIf false, print 0. {} Otherwise, print 1.",
        " add 1".repeat(terms),
        " and true".repeat(terms),
        "But if false, print 0. ".repeat(terms),
    );
    assert_eq!(run(&source), format!("{terms}\n1\n1\n"));
}

#[test]
fn backtracking_is_bounded() {
    let source = format!("Print {}1{}.", "not {".repeat(40), "} add 1".repeat(40));
    let folder = Folder::new();
    folder.write("hard.vox", source);
    let said = folder.vox(&["check", "hard.vox"]).run().failure();
    assert!(said.contains("too many possible readings"), "{said}");
}

#[test]
fn a_source_past_the_size_limit_is_refused() {
    assert_eq!(messages(vec![b' '; SOURCE_BYTES]), [""; 0]);
    let expected = "main.vox takes the program past the limit of 16 MiB of source";
    assert_eq!(messages(vec![b' '; SOURCE_BYTES + 1]), [expected]);
}

#[test]
fn a_chain_of_files_past_the_limit_is_refused() {
    let errors_with = |depth: usize| {
        let link = |n| {
            if n < depth {
                format!("see \"./{}.vox\".", n + 1)
            } else {
                String::new()
            }
        };
        let files: Vec<_> = (0..=depth).map(|n| (format!("{n}.vox"), link(n))).collect();
        let files: Vec<_> = files
            .iter()
            .map(|it| (it.0.as_str(), it.1.as_bytes()))
            .collect();
        let diagnostics = parse_files(&files).1.into_iter();
        diagnostics.map(|it| it.message).collect::<Vec<_>>()
    };
    assert_eq!(errors_with(SEE_DEPTH), [""; 0]);
    assert_eq!(
        errors_with(SEE_DEPTH + 1),
        ["files see one another more than 200 deep"]
    );
}

#[test]
fn a_file_of_mistakes_is_given_up_on() {
    for mistake in ["Print @.\n", "Print.\n"] {
        let said = messages(mistake.repeat(3 * MISTAKES));
        assert_eq!(said.len(), MISTAKES + 1);
        let last = "after 1000 mistakes, the rest of this file is not read";
        assert_eq!(said[MISTAKES], last);
    }
}

#[test]
fn columns_count_characters_far_along_a_line() {
    let folder = Folder::new();
    folder.write("wide.vox", format!("(é)\n({}) Print @.", "é".repeat(5000)));
    let arguments = ["check", "--message-format=short", "wide.vox"];
    let said = folder.vox(&arguments).run().failure();
    assert!(said.starts_with("wide.vox:2:5010: error"), "{said}");
}
