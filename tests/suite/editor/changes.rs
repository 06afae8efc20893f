//! Diagnostics follow each edit, in the file and across `see`; fixes and formatting give right edits.

use serde_json::json;

use super::client::{Editor, Files, applied, uri};

const NONE: [&str; 0] = [];
const LIBRARY: &str =
    "Offer double.\n\nTo double with a number called n.\n    Return a number, n multiply 2.\n";
const USER: &str = "see \"./lib/numbers.vox\".\nPrint double of 4.\n";

#[test]
fn places_count_utf16_whatever_ends_the_lines() {
    let files = Files::new(&[]);
    let mut editor = Editor::new(&files);
    for (start, ending) in [("", "\n"), ("", "\r\n"), ("", "\r"), ("\u{FEFF}", "\r\n")] {
        editor.set(
            "main.vox",
            &format!("{start}Print \"𝄞é\". Print one.{ending}(𝄞) Print two.{ending}"),
        );
        let marked: Vec<_> = editor
            .complaints("main.vox")
            .iter()
            .map(|it| it[..4].to_owned())
            .collect();
        assert_eq!(marked, ["one:", "two:"], "{start:?} {ending:?}");
    }
}

#[test]
fn edits_apply_in_turn_and_are_clamped_to_the_text() {
    let files = Files::new(&[]);
    let mut editor = Editor::new(&files);
    editor.set("main.vox", "Print \"𝄞\". Print 1.\r\nPrint 2.");
    let change = |[line, character]: [u32; 2], end: [u32; 2], text| {
        let (start, end) = (
            json!({ "line": line, "character": character }),
            json!({ "line": end[0], "character": end[1] }),
        );
        json!({ "range": { "start": start, "end": end }, "text": text })
    };
    let changes = [
        change([0, 18], [0, 19], "one"),
        change([0, 999], [0, 999], "\r\nPrint two."),
        change([2, 7], [2, 6], "three"),
        change([99, 0], [99, 5], " Print four."),
    ];
    let document = json!({ "uri": uri("main.vox"), "version": 2 });
    editor.notify(
        "textDocument/didChange",
        json!({ "textDocument": document, "contentChanges": changes }),
    );
    let followed = editor.diagnostics[&uri("main.vox")].clone();
    editor.set(
        "main.vox",
        "Print \"𝄞\". Print one.\r\nPrint two.\r\nPrint three. Print four.",
    );
    assert_eq!(followed.len(), 4);
    assert_eq!(followed, editor.diagnostics[&uri("main.vox")]);
}

#[test]
fn an_open_file_stands_in_for_the_one_on_disk_until_it_is_closed() {
    let files = Files::new(&[("main.vox", USER), ("lib/numbers.vox", LIBRARY)]);
    let mut editor = Editor::new(&files);
    editor.open("main.vox");
    editor.open("lib/numbers.vox");
    assert_eq!(editor.complaints("main.vox"), NONE);
    editor.set("lib/numbers.vox", &LIBRARY.replace("double", "twice"));
    assert_eq!(
        editor.complaints("main.vox"),
        ["double: there is no function called `double`"]
    );
    editor.close("lib/numbers.vox");
    assert_eq!(editor.complaints("main.vox"), NONE);
}

#[test]
fn a_file_that_was_never_saved_can_be_seen() {
    let files = Files::new(&[("main.vox", USER)]);
    let mut editor = Editor::new(&files);
    editor.open("main.vox");
    assert!(editor.complaints("main.vox")[0].contains("cannot read"));
    editor.set("lib/numbers.vox", LIBRARY);
    assert_eq!(editor.complaints("main.vox"), NONE);
}

#[test]
fn an_error_in_a_closed_file_is_shown_there_until_it_is_mended() {
    let files = Files::new(&[
        ("main.vox", USER),
        ("lib/numbers.vox", &LIBRARY.replace(", n ", ", size ")),
    ]);
    let mut editor = Editor::new(&files);
    editor.open("main.vox");
    assert!(editor.complaints("lib/numbers.vox")[0].starts_with("size: "));
    files.write("lib/numbers.vox", LIBRARY);
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    assert_eq!(editor.complaints("lib/numbers.vox"), NONE);
}

#[test]
fn a_part_of_a_program_is_checked_within_it() {
    let main = "a number called count is 1.\nsee \"./parts/show.vox\".\nreport.\nPrint absent.\n";
    let files = Files::new(&[
        ("main.vox", main),
        ("parts/show.vox", "To report.\n    Print count.\n"),
    ]);
    let mut editor = Editor::new(&files);
    editor.open("parts/show.vox");
    assert_eq!(editor.diagnostics.values().flatten().count(), 0);
    assert_eq!(
        editor.ask("definition", "parts/show.vox", "count")["uri"],
        uri("main.vox")
    );
    editor.set(
        "parts/show.vox",
        "To report.\n    Print count add missing.\n",
    );
    assert_eq!(editor.complaints("parts/show.vox").len(), 1);
}

#[test]
fn quick_fixes_mend_the_program() {
    let files = Files::new(&[]);
    let mut editor = Editor::new(&files);
    for (broken, mended) in [
        ("Print 1..\n", "Print 1.\n"),
        (
            "Set 'my total' to [1].\nPrint 'my totl's length.\n",
            "Set 'my total' to [1].\nPrint 'my total's length.\n",
        ),
        ("see cvs.\n", "see csv.\n"),
        (
            "(Rows.)\r\n\r\nPrint 'csv rows' of \"\" and \",\".\r\n",
            "(Rows.)\r\n\r\nsee csv.\r\n\r\nPrint 'csv rows' of \"\" and \",\".\r\n",
        ),
    ] {
        editor.set("main.vox", broken);
        let actions = editor.ask("codeAction", "main.vox", "");
        let action = actions.as_array().unwrap().last().expect(broken);
        assert_eq!(
            applied(broken, &action["edit"]["changes"][uri("main.vox")]),
            mended
        );
        assert_eq!(action["isPreferred"], broken.contains(".."));
    }
}

#[test]
fn formatting_keeps_line_endings_and_leaves_a_broken_file() {
    let files = Files::new(&[]);
    let mut editor = Editor::new(&files);
    let text = "  If true then,  \r\nPrint \"𝄞\".\r\n \r\n\tPrint 2.";
    editor.set("main.vox", text);
    let formatted = applied(text, &editor.ask("formatting", "main.vox", ""));
    assert_eq!(
        formatted,
        "If true then,\r\n    Print \"𝄞\".\r\n\r\nPrint 2.\r\n"
    );
    editor.set("main.vox", &formatted);
    assert_eq!(editor.ask("formatting", "main.vox", ""), json!([]));
    editor.set("main.vox", "  Print");
    assert!(editor.ask("formatting", "main.vox", "").is_null());
}
