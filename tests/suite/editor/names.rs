//! Definitions, references, symbols and renaming.

use std::fs;

use serde_json::{Value, json};

use super::client::{Editor, Files, applied, name_of, position, range};
use crate::harness::{project, sources_in};

pub const SHAPES: &str = r#"Offer point, colour, 'moved by' and origin.

(A place on the plane.)
A thing called point has
    a number called across, (From the left.)
    a number called 'high up'.

A choice called colour is red or green.

a point called origin.

(Moves a point to the right.
 The original stays.)
To 'moved by' with a point called start and a number called gap.
    Set start's across to start's across add gap.
    Return a point, start.
"#;

const MAIN: &str = r#"see "./shapes.vox".
a shapes's point called spot with across 1 and 'high up' 2.
a list called 'all spots' is [spot, shapes's origin].
Print "{spot's across} {all spots} {'all spots's length:{spot's across}}".
Print spot's 'moved by' of 3.
Print shapes's 'moved by' of spot and 1.
Print "red" as a colour is red.
"#;

const OTHER: &str = "see \"../shapes.vox\" as plane.\nPrint plane's origin's across.\n";

fn files() -> Files {
    Files::new(&[
        ("shapes.vox", SHAPES),
        ("main.vox", MAIN),
        ("tools/other.vox", OTHER),
    ])
}

/// `FILE:LINE TEXT`
fn place(editor: &Editor, location: &Value) -> String {
    let name = name_of(location["uri"].as_str().unwrap());
    let (text, line) = (
        editor.text(name),
        location["range"]["start"]["line"].as_u64().unwrap() + 1,
    );
    format!("{name}:{line} {}", &text[range(&text, &location["range"])])
}

fn references(editor: &mut Editor, name: &str, words: &str) -> Vec<String> {
    let found = editor.ask("references", name, words);
    found
        .as_array()
        .unwrap()
        .iter()
        .map(|it| place(editor, it))
        .collect()
}

/// Each line that changes.
fn rename(editor: &mut Editor, name: &str, words: &str, new: &str) -> Result<Vec<String>, String> {
    let answer = editor.ask_at("rename", name, editor.find(name, words), new)?;
    let mut lines = Vec::new();
    for (uri, edits) in answer["changes"].as_object().unwrap() {
        let old = editor.text(name_of(uri));
        let new = applied(&old, edits);
        lines.extend(
            new.lines()
                .zip(old.lines())
                .filter(|it| it.0 != it.1)
                .map(|it| it.0.trim().to_owned()),
        );
    }
    Ok(lines)
}

#[test]
fn a_name_leads_to_its_definition_in_any_file() {
    let files = files();
    let mut editor = Editor::new(&files);
    editor.set(
        "main.vox",
        &format!("{MAIN}see csv.\nPrint 'csv rows' of \"\" and \",\".\nPrint spot's across add"),
    );
    let mut definition = |words| {
        let found = editor.ask("definition", "main.vox", words);
        place(&editor, &found)
    };
    assert_eq!(definition("point called"), "shapes.vox:4 point");
    assert_eq!(definition("{all s|pots}"), "main.vox:3 'all spots'");
    assert_eq!(definition("'high up'| 2"), "shapes.vox:6 'high up'");
    assert_eq!(definition("shapes.vox"), "shapes.vox:1 ");
    assert_eq!(definition("shapes's origin"), "shapes.vox:1 ");
    assert_eq!(definition("across add"), "shapes.vox:5 across");
    let standard = definition("'csv rows'");
    assert!(standard.starts_with(".standard/csv.vox:") && standard.ends_with(" 'csv rows'"));
}

#[test]
fn references_reach_closed_files_that_see_this_one() {
    let files = files();
    let mut editor = Editor::new(&files);
    editor.open("shapes.vox");
    assert_eq!(
        references(&mut editor, "shapes.vox", "origin."),
        [
            "main.vox:3 origin",
            "shapes.vox:1 origin",
            "shapes.vox:10 origin",
            "tools/other.vox:2 origin"
        ]
    );
    assert_eq!(
        references(&mut editor, "shapes.vox", "gap"),
        ["shapes.vox:14 gap", "shapes.vox:15 gap"]
    );
}

#[test]
fn renaming_reaches_holes_fields_offers_and_qualified_names() {
    let files = files();
    let mut editor = Editor::new(&files);
    editor.open("main.vox");
    let mut rename = |words, new| {
        rename(&mut editor, "main.vox", words, new)
            .unwrap()
            .join("\n")
    };
    assert_eq!(
        rename("across 1", "x"),
        r#"a shapes's point called spot with x 1 and 'high up' 2.
Print "{spot's x} {all spots} {'all spots's length:{spot's x}}".
a number called x, (From the left.)
Set start's x to start's x add gap.
Print plane's origin's x."#
    );
    assert_eq!(
        rename("'all spots'", "spots"),
        r#"a list called spots is [spot, shapes's origin].
Print "{spot's across} {spots} {spots's length:{spot's across}}"."#
    );
    assert_eq!(
        rename("origin", "zero"),
        "a list called 'all spots' is [spot, shapes's 'zero'].
Offer point, colour, 'moved by' and 'zero'.
a point called 'zero'.
Print plane's 'zero's across."
    );
    assert_eq!(
        rename("red.", "'dark red'"),
        "Print \"dark red\" as a colour is 'dark red'.\nA choice called colour is 'dark red' or green."
    );
}

#[test]
fn renaming_follows_a_variable_into_a_parallel_loop_and_a_broken_sentence() {
    let text = "Set step to 2.\na list called out is [].\nFor each n from 1 to 3 in parallel, append n add step add step to out.\n\
                Print out.\nPrint step add.\nFor each n from 1 to step, print the number.\n";
    let files = Files::new(&[("main.vox", text)]);
    let mut editor = Editor::new(&files);
    assert_eq!(
        rename(&mut editor, "main.vox", "step to out", "stride")
            .unwrap()
            .concat()
            .matches("stride")
            .count(),
        5
    );
    assert_eq!(
        rename(&mut editor, "main.vox", "n from 1 to step", "lap").unwrap(),
        ["For each lap from 1 to step, print the number."]
    );
}

#[test]
fn renaming_joins_the_programs_that_share_a_part() {
    let [one, other] = ["1", "2"].map(|it| format!("Set count to {it}.\nsee \"./part.vox\".\n"));
    let files = Files::new(&[
        ("one.vox", &one),
        ("other.vox", &other),
        ("part.vox", "Print count.\n"),
    ]);
    let renamed = rename(&mut Editor::new(&files), "one.vox", "count", "n");
    assert_eq!(renamed.unwrap(), ["Set n to 1.", "Set n to 2.", "Print n."]);
}

#[test]
fn a_rename_that_would_change_the_program_is_refused() {
    let files = files();
    files.write("hides.vox", "see csv.\nSet total to 1.\nTo report with a number called n.\n    Print n add total.\n\nreport of 1.\nPrint 'csv line' of [] and \",\".\n");
    files.write(
        "cut.vox",
        "Set total to 1.\nPrint (oops.\nPrint 1.\nPrint total.",
    );
    let mut editor = Editor::new(&files);
    for (name, words, new, why) in [
        (
            "main.vox",
            "spot with",
            "all spots",
            "`'all spots'` is already defined, on line 3",
        ),
        (
            "main.vox",
            "across 1",
            "high up",
            "`'high up'` would break main.vox",
        ),
        ("shapes.vox", "gap", "start", "`start` is already defined"),
        (
            "hides.vox",
            "n add",
            "total",
            "`total` would be mistaken for another name in hides.vox",
        ),
        (
            "hides.vox",
            "total",
            "report",
            "`report` is already defined",
        ),
        (
            "hides.vox",
            "'csv line'",
            "line",
            "belongs to a standard module",
        ),
        (
            "hides.vox",
            "Print",
            "say",
            "only a name that the program defines",
        ),
        ("main.vox", "spot with", "", "cannot be empty"),
        ("main.vox", "spot with", "it's", "cannot hold"),
        ("main.vox", "spot with", "a", "cannot be a name"),
        ("main.vox", "spot with", "2nd", "starts with a letter"),
        ("cut.vox", "total", "sum", "could hide a use"),
    ] {
        let refusal = rename(&mut editor, name, words, new).unwrap_err();
        assert!(refusal.contains(why), "{new}: {refusal}");
    }
}

/// The server checks the renamed program, so it would refuse if the index had missed a use.
#[test]
fn every_name_of_some_examples_can_be_renamed() {
    let is_short = |text: &String| text.len() < 3000;
    let texts = sources_in(&project("examples"))
        .into_iter()
        .map(|it| fs::read_to_string(it).unwrap());
    let mut count = 0;
    for text in texts.filter(is_short) {
        let files = Files::new(&[("main.vox", &text)]);
        let mut editor = Editor::new(&files);
        editor.open("main.vox");
        let answer = editor.ask("semanticTokens/full", "main.vox", "");
        for (name, ..) in super::interrogation::tokens(&text, &answer)
            .into_iter()
            .filter(|it| it.2 == 1)
        {
            let at = position(&text, name.as_ptr().addr() - text.as_ptr().addr());
            let outcome = editor.ask_at("rename", "main.vox", at, "fresh name");
            assert!(outcome.is_ok() || name == "number", "{name}: {outcome:?}");
            count += 1;
        }
    }
    assert!(count > 50, "{count}");
}

#[test]
fn symbols_are_nested_and_found_across_the_workspace() {
    let files = files();
    let mut editor = Editor::new(&files);
    let show = |symbol: &Value| {
        let children = symbol["children"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| format!(" {}", it["name"]));
        let lines = ["start", "end"].map(|it| symbol["range"][it]["line"].as_u64().unwrap() + 1);
        format!(
            "{} {lines:?}{}",
            symbol["name"].as_str().unwrap(),
            children.collect::<String>()
        )
    };
    let symbols = editor.ask("documentSymbol", "shapes.vox", "");
    assert_eq!(
        symbols
            .as_array()
            .unwrap()
            .iter()
            .map(show)
            .collect::<Vec<_>>(),
        [
            r#"point [4, 6] "across" "high up""#,
            r#"colour [8, 8] "red" "green""#,
            "origin [10, 10]",
            "moved by [14, 16]"
        ]
    );
    let found = editor
        .request("workspace/symbol", json!({ "query": "MOVED" }))
        .unwrap();
    assert_eq!(found.as_array().unwrap().len(), 1);
    assert_eq!(
        place(&editor, &found[0]["location"]),
        "shapes.vox:14 'moved by'"
    );
}
