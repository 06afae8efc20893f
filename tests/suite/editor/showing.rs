//! Hover, signatures, colours, hints and folds.

use std::fs;

use serde_json::Value;
use vox::ide::HighlightKind;

use super::client::{Editor, Files, offset};
use super::interrogation::tokens;
use super::names::SHAPES;
use crate::harness::{Folder, project};

pub const CLAUSES: &str = r#"A choice called size is small or large.

To gcd with a number called high and a number called low.
    If low is 0 then, return a number, high.
    Return a number, gcd of low and high modulo low.

For each roll in [6, 2],
    If roll is 6 then, print "six".
    But if roll is 5 then, print "five".
    Otherwise, print "other"...
While gcd of 4 and 6 is 1,
    Depending on small,
        In case of small, print 1.
        In case of large, print 2..
Try, print 1 add gcd of 8 and {2 add 2}.
On error print [gcd of 1 and "2" as a number].
Print each lap from 1 to 2.
"#;

/// The text, with each hint written into it.
fn with_hints(text: &str, show: impl Fn(&str) -> String) -> String {
    let files = Files::new(&[("main.vox", text)]);
    let (hints, mut shown) = (
        Editor::new(&files).ask("inlayHint", "main.vox", ""),
        text.to_owned(),
    );
    for hint in hints.as_array().unwrap().iter().rev() {
        shown.insert_str(
            offset(text, &hint["position"]),
            &show(hint["label"].as_str().unwrap()),
        );
    }
    shown
}

#[test]
fn hints_show_what_periods_close_and_how_calls_group() {
    insta::assert_snapshot!(with_hints(CLAUSES, |it| format!("‹{it}›")));
}

#[test]
fn typing_the_hinted_braces_changes_nothing() {
    let folder = Folder::new();
    for name in ["lisp", "sh"] {
        let text = fs::read_to_string(project(&format!("examples/{name}.vox"))).unwrap();
        let braced = with_hints(&text, |it| {
            if it.len() == 1 {
                format!(" {it}")
            } else {
                String::new()
            }
        });
        assert_ne!(text, braced);
        let [plain, braced] = [text, braced].map(|source| {
            folder.write("main.vox", source);
            folder.vox(&["main.vox", "-O0"]).run().success();
            folder.read("main")
        });
        assert!(plain == braced, "{name}");
    }
}

#[test]
fn colours_tell_names_from_grammar_even_in_holes_and_broken_sentences() {
    let text = "see \"./shapes.vox\".\n(two\nlines) a point called é.\nSet words to \"𝄞 {é's across:>{é's 'high up'}} {{\" split by \"\\\\\".\n\
                Print shapes's 'moved by' of é and 2.5 add words's length.\nPrint red add é's across add.\nPrint \"open {é}\nPrint é.";
    let files = Files::new(&[("main.vox", text), ("shapes.vox", SHAPES)]);
    let answer = Editor::new(&files).ask("semanticTokens/full", "main.vox", "");
    let show = |(text, kind, modifiers): (&str, usize, u64)| {
        format!(
            "{text:<16}{}{}\n",
            HighlightKind::NAMES[kind],
            if modifiers == 1 { ", declared" } else { "" }
        )
    };
    insta::assert_snapshot!(
        tokens(text, &answer)
            .into_iter()
            .map(show)
            .collect::<String>()
    );
}

fn hover(editor: &mut Editor, words: &str) -> String {
    let answer = editor.ask("hover", "main.vox", words);
    let text = answer["contents"]["value"]
        .as_str()
        .unwrap_or_else(|| panic!("nothing at {words}"));
    text.replace("```vox\n", "")
        .replace("\n```", "")
        .replace("\n\n", " | ")
}

#[test]
fn hover_gives_types_and_comments() {
    let text = "see \"./shapes.vox\".\nSet spot to 'moved by' of origin and 2.\nIf true then, print [spot's across, 2.5].\nPrint spot add";
    let files = Files::new(&[("main.vox", text), ("shapes.vox", SHAPES)]);
    let mut editor = Editor::new(&files);
    assert_eq!(
        hover(&mut editor, "'moved"),
        "To 'moved by' with a point called start and a number called gap. | Gives a point. | Moves a point to the right.\nThe original stays."
    );
    assert_eq!(
        hover(&mut editor, "across"),
        "a number called across | From the left."
    );
    assert_eq!(hover(&mut editor, "2.5"), "a float");
    assert_eq!(hover(&mut editor, "spot add"), "a point called spot");
    assert_eq!(
        hover(&mut editor, "]|."),
        "If true | This period closes the clause that opens on line 3."
    );
}

#[test]
fn hover_gives_the_manuals_words_for_a_sentence() {
    let text = "Set names to \"b a\" split into words.\nSort names.\nFor each n from 1 to 9 in steps of 2, show n modulo names's length.\n\
                Print the square root of 2.0 without newline.\nOn error print 1.\nIf \"1\" as a number is less than or equal to 2 then, append \"c\" to names.\n";
    let files = Files::new(&[("main.vox", text)]);
    let mut editor = Editor::new(&files);
    for (words, form) in [
        ("split", " split into words"),
        ("Sort", "Sort LIST."),
        ("For", " in steps of "),
        ("show", "Print VALUE."),
        ("modulo", " modulo "),
        ("length", "'s length"),
        ("root", "the square root of "),
        ("newline", "Print VALUE without newline."),
        ("number is", "as a TYPE"),
        ("equal", "is at most"),
        ("append", "to LIST."),
        ("On error", "On error ACTION."),
    ] {
        let shown = hover(&mut editor, words);
        let is_shown = |it: &vox::descriptions::Description| {
            shown.starts_with(&format!("{} | {}", it.form, it.text)) && it.form.contains(form)
        };
        assert!(
            vox::descriptions::all().iter().any(is_shown),
            "{words}: {shown}"
        );
    }
}

#[test]
fn a_signature_marks_the_argument_that_is_being_written() {
    let files = Files::new(&[("shapes.vox", SHAPES)]);
    let mut editor = Editor::new(&files);
    for (call, active) in [
        ("'moved by' of ", Some(0)),
        ("'moved by' of {'moved by' of origin and 1} and ", Some(1)),
        ("shapes's 'moved by' of ", Some(0)),
        ("origin's 'moved by' of ", Some(1)),
        ("{'moved by' of origin and 1} ", None),
    ] {
        editor.set("main.vox", &format!("see \"./shapes.vox\".\nPrint {call}"));
        let help = editor.ask("signatureHelp", "main.vox", &format!("Print {call}|"));
        assert_eq!(help["activeParameter"].as_u64(), active, "{call}");
    }
}

#[test]
fn functions_and_clauses_fold() {
    let files = Files::new(&[("main.vox", CLAUSES)]);
    let folds = Editor::new(&files).ask("foldingRange", "main.vox", "");
    let lines = |it: &Value| ["startLine", "endLine"].map(|end| it[end].as_u64().unwrap() + 1);
    let folds: Vec<_> = folds.as_array().unwrap().iter().map(lines).collect();
    assert_eq!(folds, [[3, 5], [7, 10], [11, 14], [12, 14]]);
}
