//! What is offered at a cursor, in sentences that are not finished.

use serde_json::Value;

use super::client::{Editor, Files, applied, position};
use super::names::SHAPES;

const OPENING: &str = "see \"./shapes.vox\".\na list called trail is [origin].\na text called 'full name' is \"\".\n\n";

/// The items at the `|`, and the text without it.
fn items(source: &str) -> (Vec<Value>, String) {
    let source = format!("{OPENING}{source}");
    let (files, text) = (
        Files::new(&[("shapes.vox", SHAPES)]),
        source.replace('|', ""),
    );
    let mut editor = Editor::new(&files);
    editor.set("main.vox", &text);
    let at = position(&text, source.find('|').unwrap());
    let answer = editor.ask_at("completion", "main.vox", at, "").unwrap();
    (answer.as_array().unwrap().clone(), text)
}

fn labels(source: &str) -> Vec<String> {
    items(source)
        .0
        .iter()
        .map(|it| it["label"].as_str().unwrap().into())
        .collect()
}

#[track_caller]
fn offers(source: &str, present: &[&str], absent: &[&str]) {
    let labels = labels(source);
    let has = |label: &&str| labels.iter().any(|it| it == label);
    assert!(
        present.iter().all(has) && !absent.iter().any(has),
        "{source}: {labels:?}"
    );
}

/// The source once an item has been chosen.
#[track_caller]
fn choosing(label: &str, source: &str) -> String {
    let (items, text) = items(source);
    let item = items.iter().find(|it| it["label"] == label).expect(label);
    applied(&text, &vec![item["textEdit"].clone()].into())[OPENING.len()..].into()
}

#[test]
fn members_follow_any_owner() {
    for source in [
        "Print origin's |",
        "Print origin's |\nPrint 1.",
        "Set origin's ac|",
        "If origin's | then, print 1.",
        "Print \"{origin's |}\".",
        "Print \"{origin's ac|",
        "Print shapes's origin's |",
        "Print [1, trail's first's |",
        "Append 1 to {element 1 of trail}'s |",
        "To report.\n    For each stop in trail, print stop's |\n\nreport.",
    ] {
        assert_eq!(
            labels(source),
            ["across", "'high up'", "'moved by'", "type"],
            "{source}"
        );
    }
}

#[test]
fn properties_suit_their_owner() {
    offers(
        "Print trail's |",
        &["length", "first", "capacity"],
        &["across", "keys", "even"],
    );
    offers("Print 'full name's |", &["length", "empty"], &["first"]);
    offers(
        "Print origin's across's |",
        &["even", "absolute"],
        &["length"],
    );
    offers(
        "Set pair to {1, 2}.\nPrint pair's |",
        &["first", "second"],
        &["third"],
    );
    offers("Print arguments's |", &["count", "all"], &["length"]);
    assert_eq!(
        labels("Print shapes's |"),
        ["point", "colour", "origin", "'moved by'"]
    );
    assert_eq!(labels("Print a colour's |"), ["red", "green"]);
}

#[test]
fn names_are_those_in_scope() {
    let functions = "To one with a number called mine.\n    Set early to 1.\n    §\n    Set late to 2.\n\nTo two with a number called theirs.\n    Print 1.\n\n¶\nSet last to 3.\n";
    let inside = functions.replace('§', "Print |.").replace('¶', "");
    offers(
        &inside,
        &[
            "mine", "early", "trail", "last", "two", "origin", "red", "shapes",
        ],
        &["late", "theirs", "gap", "across"],
    );
    let outside = functions
        .replace('§', "Print 1.")
        .replace('¶', "Print unfin|");
    offers(
        &outside,
        &["trail", "one"],
        &["mine", "early", "last", "unfin"],
    );
    offers(
        "To one with a number called mine.\n    Print 1.\n    |\n",
        &["mine"],
        &[],
    );
}

#[test]
fn the_words_before_say_what_is_wanted() {
    offers("a |", &["point", "colour", "number"], &["trail"]);
    offers("see |", &["csv"], &["trail"]);
    offers("Print a point with |", &["across", "'high up'"], &["trail"]);
    offers("Print a point with across |", &["trail"], &["across"]);
    offers("Print trail |", &["is empty"], &["trail"]);
    assert_eq!(labels("Depending on red, in case of |"), ["red", "green"]);
    for source in [
        "(a note |)",
        "Print \"some |\".",
        "a number called |",
        "Print 12|",
    ] {
        assert_eq!(labels(source), [""; 0], "{source}");
    }
}

#[test]
fn an_item_replaces_the_word_and_leaves_gaps() {
    assert_eq!(choosing("Close FILE", "Clo|"), "Close ${1:file}");
    assert_eq!(
        choosing("close FILE", "If true then, clo|"),
        "If true then, close ${1:file}"
    );
    assert_eq!(
        choosing("line from FILE into BUFFER", "Read li|"),
        "Read line from ${1:file} into ${2:buffer}"
    );
    assert_eq!(
        choosing("'moved by'", "Print mov|"),
        "Print 'moved by' of ${1:start} and ${2:gap}"
    );
    assert_eq!(
        choosing("'moved by'", "Print origin's |"),
        "Print origin's 'moved by' of ${1:gap}"
    );
    assert_eq!(
        choosing("'moved by'", "Print mov| of origin and 1."),
        "Print 'moved by' of origin and 1."
    );
    for source in [
        "Print fu|.",
        "Print 'full n|.",
        "Print 'fu|'.",
        "Print 's|.",
    ] {
        assert_eq!(choosing("'full name'", source), "Print 'full name'.");
    }
}
