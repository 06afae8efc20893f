//! The manual's tables of forms, which editors show too, agree with the compiler.

use std::path::Path;

use vox::compile::{Options, compile};
use vox::descriptions::{self, Description, Place};
use vox::syntax::phrases;

use super::pages;
use crate::checker::Only;

const DECLARATIONS: &str = "\
A thing called point has a number called x.
A choice called answer is only.
To weight with a number called n. Return a number, n.

a number called n is 8.
a text called t is arguments's name.
a buffer called b.
a list called l is [1].
a list called texts is [t].
a list called points is [a point with x 1].
a map called m is {}.
a file called f is t.
a timer called w.
an answer called chosen.
a channel of numbers called c.
Start a thread called worker running weight of 1.

";

/// A form may need a function, a loop or an `If` around it.
const SETTINGS: [&str; 2] = [
    "",
    "To setting.\nRepeat 2 times,\nIf n is 1 then, print 1.\n",
];

fn sample(placeholder: &str, form: &str) -> &'static str {
    match placeholder {
        "NAME" => "fresh",
        "ONE" => "one",
        "OTHER" => "other",
        "TYPE" => "number",
        "TYPES" => "numbers",
        "ACTION" => "print 1",
        "CONDITION" => "{n is 1}",
        "CALL" => "weight of 2",
        "FUNCTION" => "weight",
        "MODULE" => "csv",
        "SHORT" => "\"-s\"",
        "LONG" => "\"--long\"",
        "SYSCALL" => "\"kill\"",
        "KIND" => "\"c\"",
        "WIDTH" | "LITERAL" => "16",
        "BUFFER" => "b",
        "LIST" if form.contains("arguments") => "texts",
        "LIST" | "RANKS" => "l",
        "THINGS" => "points",
        "FIELD" => "x",
        "MAP" => "m",
        "CHOICE" => "chosen",
        "OPTION" => "only",
        "TIME" => "{the current time}",
        "TIMER" => "w",
        "CHANNEL" => "c",
        "THREAD" => "worker",
        "FILE" | "SOCKET" | "DIRECTORY" => "f",
        "TEXT" | "PART" | "SEPARATOR" | "OLD" | "NEW" | "KEY" | "REASON" | "PATH" | "TARGET"
        | "FOLDER" | "SOURCE" | "ADDRESS" | "COMMAND" | "INPUT" | "VARIABLE" | "FILESYSTEM"
        | "OPTIONS" => "t",
        _ => "n",
    }
}

fn compiles(description: &Description) -> bool {
    let form = description.form;
    let words = descriptions::fill(form, |placeholder| sample(placeholder, form).into());
    let sentence = match description.place {
        Place::Sentence => words,
        Place::Value | Place::AfterValue | Place::Property => format!("Set result to {words}."),
    };
    let options = Options {
        allow_system_calls: true,
        ..Options::default()
    };
    SETTINGS.iter().any(|setting| {
        let source = format!("{DECLARATIONS}{setting}{sentence}\n");
        let checked = compile(Path::new("main.vox"), &Only(&source), &options, &[]);
        checked.outputs.is_some()
    })
}

#[test]
fn every_form_compiles() {
    let refused = descriptions::all().iter().filter(|it| !compiles(it));
    let refused: Vec<_> = refused.map(|it| (it.form, &it.page)).collect();
    assert!(refused.is_empty(), "{refused:#?}");
}

#[test]
fn every_phrase_has_a_form() {
    let missing = phrases::all().filter(|it| descriptions::of_phrase(it).next().is_none());
    let missing: Vec<_> = missing.map(|it| it.pattern).collect();
    assert!(missing.is_empty(), "{missing:#?}");
}

#[test]
fn every_table_of_forms_is_read() {
    for (name, page) in pages() {
        let is_read = descriptions::PAGES.iter().any(|it| it.0 == name);
        assert_eq!(page.contains("\n| Form | Meaning |"), is_read, "{name}");
    }
}

#[test]
fn a_form_gives_a_template_for_its_place() {
    let first = |place, words| descriptions::of_words(place, words).next().unwrap();
    for (place, words, template) in [
        (Place::Sentence, "SHOW", "Print ${1:value}"),
        (Place::Sentence, "else", "Otherwise, ${1:action}"),
        (
            Place::Sentence,
            "read line",
            "Read line from ${1:file} into ${2:buffer}",
        ),
        (Place::Value, "sigterm", "SIGTERM"),
        (Place::AfterValue, "mod", "modulo ${1:y}"),
        (Place::AfterValue, "parsed", "parsed as JSON"),
        (Place::Property, "length", "length"),
    ] {
        assert_eq!(first(place, words).template, template);
    }
    let fail = first(Place::Sentence, "fail");
    assert!(
        fail.text.starts_with("Leaves the function with"),
        "{fail:?}"
    );
    assert_eq!(fail.page, "LANGUAGE.md#the-error-flag");
}
