//! How diagnostics are shown, and `vox check`.

use serde_json::{Value, json};

use super::{assert_one_line, with_sources};
use crate::harness::Folder;

const MISLEADING: &str =
    "If arguments's empty then,\n    Print \"usage\".\n    Print \"always\".\n";

fn report(source: &str, flags: &[&str]) -> String {
    let folder = Folder::new();
    folder.write("main.vox", source);
    folder
        .vox(&["check", "main.vox"])
        .args(flags)
        .run()
        .failure()
}

#[test]
fn error_shows_its_place_and_source_line_without_colour() {
    let message = with_sources().vox(&["broken.vox"]).run().failure();
    assert!(message.starts_with("error: "), "{message}");
    assert!(message.contains("broken.vox:2:7") && message.contains("Print missing."));
    assert!(!message.contains('\x1b'));
}

#[test]
#[ignore = "needs script"]
fn colour_appears_on_a_terminal_unless_declined() {
    let folder = with_sources();
    let on_terminal = |declined| {
        let job = folder
            .tool("script")
            .args(["-qc", "\"$VOX\" broken.vox", "typescript"]);
        job.env("TERM", "xterm")
            .env("NO_COLOR", declined)
            .run()
            .printed()
    };
    assert!(on_terminal("").contains('\x1b'));
    assert!(on_terminal("1").contains("broken.vox:2:7") && !on_terminal("1").contains('\x1b'));
}

#[test]
fn labels_may_lie_in_several_files() {
    assert_diagnostics!(
        "main.vox" => "see \"./stock.vox\".\nSet crates to \"many\".\n",
        "stock.vox" => "(The stock.)\n\n\na number called crates is 3.\nPrint crates.\n",
    );
}

#[test]
fn long_line_is_cut_around_the_fault_and_keeps_its_column() {
    let terms = "1 add ".repeat(20_000);
    let message = report(
        &format!("Print \"é\". Print {terms}missing add {terms}1."),
        &[],
    );
    assert!(message.contains("main.vox:1:120018"), "{message}");
    assert!(message.contains("add missing add") && message.len() < 2000);
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let message = report("Print missing. (\x1b[2J\x07)\n", &[]);
    assert!(message.contains("main.vox:1:7") && !message.contains(['\x1b', '\x07']));
}

#[test]
fn thousands_of_errors_are_cut_short_for_people_but_not_for_editors() {
    let source: String = (0..3000)
        .map(|n| format!("Set x{n} to {n} add \"\". "))
        .collect();
    let human = report(&source, &[]);
    assert_eq!(human.matches("error: ").count(), 100);
    assert!(
        human
            .lines()
            .last()
            .unwrap()
            .contains("--message-format=short")
    );
    let short = report(&source, &["--message-format=short"]);
    assert_eq!(short.matches(": error: ").count(), 3000);
}

#[test]
fn short_format_is_one_line_with_columns_in_characters() {
    let message = report(
        "(é) Print gone. (é) Print lost.\n",
        &["--message-format=short"],
    );
    let places: Vec<_> = message
        .lines()
        .map(|line| line.split_once(": error: ").unwrap().0)
        .collect();
    assert_eq!(places, ["main.vox:1:11", "main.vox:1:27"]);
}

#[test]
fn json_format_gives_places_labels_and_help() {
    let source = "a number called crates is 3.\nSet crates to \"many\".\nPrint crates.\n";
    let object: Value = serde_json::from_str(&report(source, &["--message-format=json"])).unwrap();
    assert_eq!(object["severity"], "error");
    assert_eq!(
        (&object["file"], &object["line"]),
        (&json!("main.vox"), &json!(2))
    );
    assert!(object["end_column"].as_u64() > object["column"].as_u64());
    assert!(object["message"].as_str().unwrap().contains("crates"));
    assert_eq!(object["related"][0]["line"], 1);
}

#[test]
fn json_format_covers_errors_with_no_place() {
    let message = Folder::new()
        .vox(&["absent.vox", "--message-format=json"])
        .run()
        .failure();
    let object: Value = serde_json::from_str(&message).unwrap();
    assert_eq!(object["file"], Value::Null);
    assert!(object["message"].as_str().unwrap().contains("absent.vox"));
}

#[test]
fn warnings_allow_a_build_unless_denied() {
    let folder = Folder::new();
    folder.write("main.vox", MISLEADING);
    let denied = folder.vox(&["main.vox", "--deny-warnings"]).run().failure();
    assert!(denied.starts_with("error: "), "{denied}");
    assert_eq!(folder.names(), ["main.vox"]);

    let allowed = folder.vox(&["main.vox"]).run();
    assert!(allowed.stderr.starts_with("warning: "), "{allowed:?}");
    allowed.success();
    assert_eq!(folder.names(), ["main", "main.vox"]);
}

#[test]
fn check_reports_on_every_source_and_builds_nothing() {
    let folder = with_sources();
    assert_eq!(folder.vox(&["check", "hello.vox"]).run().success(), "");
    let arguments = [
        "check",
        "--message-format=short",
        "absent.vox",
        "broken.vox",
        "hello.vox",
    ];
    let message = folder.vox(&arguments).run().failure();
    let (first, second) = message.split_once('\n').unwrap();
    assert_one_line(first, &["absent.vox"]);
    assert_one_line(second, &["broken.vox:2:7: error: "]);
    assert_eq!(folder.names(), ["broken.vox", "hello.vox"]);
}
