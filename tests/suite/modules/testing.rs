//! `To test`, `Expect` and `vox test`.

use super::folder_with;

const SUMS: &str = "\
a list called seen is [].
Print \"the program ran\".

To sum of a list called amounts.
    a number called total is 0.
    For each amount in amounts, set total to total add amount.
    Append total to seen.
    Return a number, total.

To test 'adds up'.
    Expect sum of [1, 3] is 4.
    Expect seen is [4].

To test 'starts afresh'.
    Expect seen is empty and {sum of []} is 0.
";

/// The status, and all that `vox test` writes.
fn tested(files: &[(&str, &str)], arguments: &[&str]) -> (i32, String) {
    let arguments = [&["test", "--verify"], arguments].concat();
    let outcome = folder_with(files).vox_without_root(&arguments).run();
    (
        outcome.status.code().unwrap(),
        outcome.printed() + &outcome.stderr,
    )
}

#[track_caller]
fn failure_of(body: &str) -> String {
    let source = format!("To test one.\n{body}\n");
    let (status, report) = tested(&[("a.vox", &source)], &["a.vox", "--timeout=2"]);
    assert_eq!(status, 1, "{report}");
    let lines = report.lines().filter_map(|it| it.strip_prefix("        "));
    lines.flat_map(|line| [line, "\n"]).collect()
}

#[test]
fn each_test_runs_on_its_own_and_the_program_does_not() {
    let expected =
        "ok      sums.vox: adds up\nok      sums.vox: starts afresh\n2 passed, 0 failed\n";
    assert_eq!(
        tested(&[("sums.vox", SUMS)], &["sums.vox"]),
        (0, expected.into())
    );
}

#[test]
fn ordinary_build_is_as_if_there_were_no_tests() {
    let checked = "To half of a number called n.\n    Expect n is even.\n    Return a number, n divide 2.\n\n";
    let plain = checked.replace("Expect n is even.", "()");
    let tests = "\nTo helper.\n    Return a number, 4.\n\nTo test halves.\n    Expect half of helper is 2.\n";
    let built = |source: String| {
        let folder = folder_with(&[]);
        assert_eq!(
            folder.build(&source, &["--deny-warnings"]).run().success(),
            "1\n"
        );
        folder.read("main")
    };
    let program = "Print half of {arguments's count add 2}.\n";
    assert!(built(format!("{checked}{program}{tests}")) == built(plain + program));
}

#[test]
fn failed_expectation_shows_its_place_and_both_values() {
    assert_eq!(
        failure_of("Print \"working\".\na number called total is 5.\nExpect total add 1 is 4."),
        "working\na.vox:4: expected total add 1 is 4\n   left: 6\n  right: 4\n"
    );
    assert_eq!(
        failure_of("a value called one is 1.\nExpect \"1\\n\\x01\" is one."),
        "a.vox:3: expected \"1\\n\\x01\" is one\n   left: \"1\\n\\x01\"\n  right: 1\n"
    );
    assert_eq!(
        failure_of("Expect 0.1 add 0.2 is 0.3."),
        "a.vox:2: expected 0.1 add 0.2 is 0.3\n   left: 0.30000000000000004\n  right: 0.3\n"
    );
    assert_eq!(
        failure_of("Expect true and [1, \"a\"] is empty."),
        "a.vox:2: expected [1, \"a\"] is empty\n  value: [1, \"a\"]\n"
    );
    assert_eq!(
        failure_of("Expect \"abc\" does not contain \"b\"."),
        "a.vox:2: expected \"abc\" does not contain \"b\"\n   left: \"abc\"\n  right: \"b\"\n"
    );
}

#[test]
fn operands_are_worked_out_once() {
    let body = "Expect next is 2.\n\nTo next.\n    Print \"called\".\n    Return a number, 1.";
    let expected = "called\na.vox:2: expected next is 2\n   left: 1\n  right: 2\n";
    assert_eq!(failure_of(body), expected);
}

#[test]
fn unhandled_failure_early_exit_and_endless_loop_each_fail() {
    let reported = failure_of("leave.\n\nTo leave.\nChange directory to \"absent\".");
    assert!(reported.starts_with("a.vox:5: cannot change"), "{reported}");
    assert_eq!(
        failure_of("Set l to [0].\nRemove l's last.\nExpect l's first is 0."),
        "a.vox:4: nothing handles the failure of Expect l's first is 0\n  reason: no such position\n"
    );
    assert_eq!(failure_of("Exit 0."), "the test exited before its end\n");
    assert_eq!(failure_of("Exit 3."), "it exited with status 3\n");
    assert!(failure_of("While true, wait 1 second.").contains("after 2 s"));
}

#[test]
fn child_may_exit() {
    let source = "To test forks.\nIf fork the process is 0 then, exit 0.\n\
                  reap any child process.\nExpect the reaped status is 0.\n";
    assert_eq!(tested(&[("a.vox", source)], &[]).0, 0);
}

#[test]
fn folders_are_searched_and_a_seen_files_tests_run_once() {
    let files = [
        ("lib/sums.vox", SUMS),
        ("fragment.vox", "Print elsewhere.\n"),
        (
            "more.vox",
            "see \"./lib/sums.vox\".\n\nTo test seen.\n    Expect sum of [2] is 2.\n",
        ),
    ];
    let (status, report) = tested(&files, &[]);
    assert_eq!(
        (status, report.lines().last()),
        (0, Some("3 passed, 0 failed"))
    );
    let expected = "ok      lib/sums.vox: adds up\n1 passed, 0 failed, 2 filtered out\n";
    assert_eq!(tested(&files, &["--filter", "adds"]), (0, expected.into()));
}

#[test]
fn module_is_set_up_whole() {
    let source = "Offer squares.\na list called squares is [].\n\
                  For each n from 1 to 3, append n multiply n to squares.\n\n\
                  To test filled.\n    Expect squares is [1, 4, 9].\n";
    assert_eq!(tested(&[("a.vox", source)], &[]).0, 0);
}

#[test]
fn it_fails_if_no_test_ran_or_a_file_is_broken() {
    let (status, report) = tested(&[("a.vox", "Print 1.\n")], &[]);
    assert!(status == 1 && report.contains("no test ran"), "{report}");
    let (status, report) = tested(&[("sums.vox", SUMS)], &["-f", "typo"]);
    assert!(
        status == 1 && report.contains("no name holds \"typo\""),
        "{report}"
    );
    let broken = ("b.vox", "To test b.\n    Expect missing is 1.\n");
    let (status, report) = tested(&[("sums.vox", SUMS), broken], &[]);
    assert!(
        status == 1 && report.contains("1 file did not compile"),
        "{report}"
    );
    assert_eq!(tested(&[], &["absent.vox"]).0, 1);
}
