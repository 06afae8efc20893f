//! A failure is reported exactly when no handler takes it, wherever control goes in between.

use crate::harness::{Folder, MODES};

/// Sets up a text that is no number, a list, and a number, on the first line.
const PRELUDE: &str = "a text called bad is \"x{arguments's count}\". a list called _l is [1]. a number called n is 0.\n";

/// Runs `source` after the prelude, in every mode. The lines marked `(!)` must be reported, once
/// each and in order, and no others.
#[track_caller]
fn reports_marked_lines(source: &str, output: &str) {
    let source = format!("{PRELUDE}{}\n", source.trim_start());
    let marked = (1..)
        .zip(source.lines())
        .filter(|(_, line)| line.ends_with("(!)"));
    let reports: String = marked
        .map(|(number, _)| format!("main.vox:{number}: cannot cast: not a number\n"))
        .collect();
    for flags in MODES {
        let ran = Folder::new().build(&source, flags).run();
        assert_eq!(ran.stderr, reports, "with {flags:?}");
        assert_eq!(String::from_utf8_lossy(&ran.stdout), output);
        assert_eq!(ran.status.code(), Some((!reports.is_empty()).into()));
    }
}

#[test]
fn each_sentence_is_reported_once() {
    let source = r#"
Repeat 3 times,
    Set n to bad as a number add bad as a number, (!)
    Set n to bad as a hex number. (!)
Print "went on"."#;
    reports_marked_lines(source, "went on\n");
}

#[test]
fn a_handler_after_sentences_that_leave_the_flag_alone_takes_it() {
    let source = r#"
Set n to bad as a number.
Print "between".
Repeat 2 times, increment n.
On error print "taken"."#;
    reports_marked_lines(source, "between\ntaken\n");
}

#[test]
fn lowering_the_flag_on_one_path_reports_only_there() {
    let source = r#"
Set n to bad as a number.
If n is 1 then, set n to element 1 of _l.
On error print "taken".
Set n to bad as a number. (!)
If n is 0 then, set n to element 1 of _l.
On error print "not taken"."#;
    reports_marked_lines(source, "taken\n");
}

#[test]
fn a_later_round_lowers_the_flag_of_an_earlier_one() {
    let source = r#"
For each cell in ["1", bad], set n to cell as a number.
On error print "last taken".
For each cell in [bad, "1"], set n to cell as a number. (!)
On error print "not taken".
While n is 1 and element 1 of _l is 1, set n to bad as a number, increment n. (!)
On error print "not taken"."#;
    reports_marked_lines(source, "last taken\n");
}

#[test]
fn one_caller_may_handle_what_another_does_not() {
    let functions = r#"
To parse-it. Set n to bad as a number. MARK

To outer. parse-it.

outer.
On error print "taken".
If arguments's count is COUNT then, outer.
Set n to element 1 of _l.
On error print "not taken"."#;
    reports_marked_lines(
        &functions.replace("MARK", "").replace("COUNT", "2"),
        "taken\n",
    );
    reports_marked_lines(
        &functions.replace("MARK", "(!)").replace("COUNT", "1"),
        "taken\n",
    );
}

#[test]
fn a_handler_in_a_callee_takes_it() {
    let source = r#"
To check. On error print "taken".

Set n to bad as a number.
check."#;
    reports_marked_lines(source, "taken\n");
}

#[test]
fn a_callee_neither_reports_nor_takes_the_failure_of_its_argument() {
    let source = r#"
To busy with a number called x.
    Set x to element 2 of _l.
    On error print "own".
    Return a number, element 1 of _l.

Set n to busy of {bad as a number}.
On error print "taken".
Set n to busy of {bad as a number}. (!)
If n is 0 then, set n to element 1 of _l.
On error print "not taken"."#;
    reports_marked_lines(source, "own\ntaken\nown\n");
}

#[test]
fn a_failure_whose_handler_is_never_reached_is_reported() {
    let source = r#"
To finish with a number called status.
    Set n to element 1 of _l.
    Exit status.

finish of {bad as a number}. (!)
On error print "not reached"."#;
    reports_marked_lines(source, "");
}

#[test]
fn a_failure_within_a_handler_needs_one_of_its_own() {
    let source = r#"
Set n to bad as a number.
On error set n to bad as a number. (!)
On error print "not taken"."#;
    reports_marked_lines(source, "");
}

#[test]
fn a_handler_that_returns_has_still_run() {
    let source = r#"
To attempt.
    Set n to bad as a number.
    On error return.
    Print "not reached".

attempt.
Set n to element 1 of _l."#;
    reports_marked_lines(source, "");
}

#[test]
fn a_report_comes_between_the_lines_printed_around_it() {
    let folder = Folder::new();
    let source = format!(
        "{PRELUDE}Print \"{{n}} before\".\nSet n to bad as a number.\n\
         If n is 0 then, set n to element 1 of _l.\nOn error exit 9.\nPrint \"{{n}} after\"."
    );
    let _ = folder.build(&source, &[]);
    let ran = folder.shell("./main 2>&1").run();
    let expected = "0 before\nmain.vox:3: cannot cast: not a number\n1 after\n";
    assert_eq!(String::from_utf8_lossy(&ran.stdout), expected);
}

#[test]
fn a_status_other_than_0_is_kept() {
    let source = format!("{PRELUDE}Set n to bad as a number.\nExit n add 7.");
    let ran = Folder::new().build(&source, &[]).run();
    assert_eq!(ran.status.code(), Some(7));
    assert_eq!(ran.stderr, "main.vox:2: cannot cast: not a number\n");
}

#[test]
fn a_seen_file_is_named_in_its_own_reports() {
    let folder = Folder::new();
    folder.write(
        "parts/seen.vox",
        "\nTo show-it with a text called t. Print t as a number.",
    );
    let ran = folder
        .build("see \"./parts/seen.vox\".\nshow-it of \"x\".", &[])
        .run();
    assert_eq!(ran.stderr, "seen.vox:2: cannot cast: not a number\n");
}

#[test]
fn an_append_that_finds_no_memory_is_reported() {
    let folder = Folder::new();
    let source = "a list called l is [].\nRepeat 2200000 times, append 1 to l.\nPrint l is empty.";
    let _ = folder.build(source, &[]);
    let ran = folder.shell("ulimit -d 20000 && exec ./main").run();
    assert_eq!(
        ran.stderr,
        "main.vox:2: cannot append: cannot allocate memory\n"
    );
    assert_eq!((ran.status.code(), &ran.stdout[..]), (Some(1), &b"0\n"[..]));
}

#[test]
fn bad_data_is_reported_and_a_blank_text_is_not() {
    let cast = "cannot cast: not a number";
    for (sentence, report) in [
        ("Print \" {blank}\\r\\n\" as a number", None),
        ("Print blank as a float", None),
        ("Print blank as a hex number", None),
        ("Print {[blank, 1]'s first} as a float", None),
        ("Print \"{blank}-\" as a number", Some(cast)),
        ("Print \"{blank}1e999\" as a float", Some(cast)),
        ("Print the floor of {[bad, 1]'s first}", Some(cast)),
        ("Print the floor of {n divide 0.0}", None),
        ("Print {[n, bad]'s first} raised to -1", None),
        ("Sort _l by [1, 2]", None),
        ("Print a random number from 2 to n", None),
        (
            "Print bad parsed as JSON",
            Some("cannot parse the JSON: expected a value"),
        ),
        (
            "Print \"\\xFF{bad}\" formatted as JSON",
            Some("cannot format the JSON: not UTF-8"),
        ),
    ] {
        let source =
            format!("{PRELUDE}a text called blank is the first n bytes of bad.\n{sentence}.");
        let ran = Folder::new().build(&source, &[]).run();
        let expected = report.map(|report| format!("main.vox:3: {report}\n"));
        assert_eq!(ran.stderr, expected.unwrap_or_default(), "{sentence}");
        assert_eq!(ran.status.code(), Some(report.is_some().into()));
    }
}
