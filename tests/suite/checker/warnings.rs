//! Valid programs that are probably mistakes.

use std::fs;
use std::path::Path;

use super::assert_silent;
use crate::harness::{Folder, project, sources_in};

#[test]
fn misspelt_set_makes_a_new_variable() {
    assert_diagnostics!(
        r"
a number called total is 0.
Set totl to total add 5.
Print total.
"
    );
}

#[test]
fn unused_names() {
    assert_diagnostics!(
        r#"
To greet with a text called who.
    Print "hello".

a number called spare is 1.
Print 2.
"#
    );
}

#[test]
fn unreachable_sentences() {
    assert_diagnostics!(
        r#"
To truth with a number called n.
    If n is 0 then, Return a number, 0.
    Otherwise, Return a number, 1.
    Print "lost".

Print truth of 1.
Repeat 2 times, Break, print "lost".
Exit 0.
Print "lost".
Print "lost too".
"#
    );
}

#[test]
fn recursion_with_unchanged_arguments() {
    assert_diagnostics!(
        r"
To factorial with a number called n.
    If n is 0 then, Return a number, 1.
    Return a number, n multiply {factorial of n subtract 1}.

Print factorial of 5.
"
    );
}

#[test]
fn closing_a_descriptor_opened_by_number() {
    assert_diagnostics!(
        r"
open a file for writing called screen at 1.
Close screen.
"
    );
}

#[test]
fn included_file_may_define_more_than_is_used() {
    let folder = Folder::new();
    folder.write(
        "tools.vox",
        "a number called limit is 3.\nTo spare. Print 1.\n\n",
    );
    folder.write("main.vox", "see \"./tools.vox\".\nPrint 2.\n");
    assert_eq!(folder.vox(&["check", "main.vox"]).run().stderr, "");
}

#[test]
fn plain_buffer_is_not_unused() {
    assert_silent(r"a buffer called x.");
}

#[test]
fn variable_kept_for_the_error_flag_is_not_unused() {
    assert_silent(
        r#"
a list called items is [1].
a number called probe is element 2 of items.
On error print "short".
"#,
    );
}

#[test]
fn underscore_marks_a_name_as_meant() {
    assert_silent(
        r"
To _later with a number called _spare. Print 1.

Print 2.
",
    );
}

#[test]
fn filled_buffer_parameter_is_used() {
    assert_silent(
        r#"
To reset with a buffer called sink. Set sink to "".

a buffer called line.
reset with line.
"#,
    );
}

#[test]
fn recursion_driven_by_a_global_may_finish() {
    assert_silent(
        r#"
a number called fuel is 3.
To burn with a text called sound.
    Decrement fuel.
    Print sound.
    If fuel is positive then, burn with sound.

burn with "hiss".
"#,
    );
}

#[test]
fn conditions_that_always_hold() {
    assert_diagnostics!(
        r#"
a text called reply is arguments's first.
If reply then, print 1.
If reply is "y" or "yes" then, print 2.
If arguments's count is 2 or 3 then, print 3.
"#
    );
}

#[test]
fn sides_that_are_never_equal() {
    assert_diagnostics!(
        r#"
a text called reply is arguments's first.
If reply is 1 then, print 1.
If byte 1 of reply is "y" then, print 2.
"#
    );
}

#[test]
fn range_that_counts_down() {
    assert_diagnostics!(
        r"
For each n from 10 to 1, print n.
"
    );
}

#[test]
fn position_zero() {
    assert_diagnostics!(
        r"
Print element 0 of arguments's all.
"
    );
}

#[test]
fn sum_that_starts_from_its_own_name() {
    assert_diagnostics!(
        r"
For each n from 1 to 3, set total to total add n.
Print total.
"
    );
}

#[test]
fn sentences_after_return_and_continue() {
    assert_diagnostics!(
        r#"
To early.
    If true then, return, print "lost".

Repeat 2 times, continue, early.
"#
    );
}

#[test]
fn bare_number_after_a_search() {
    assert_diagnostics!(
        r#"
a list called rolls is [4].
If rolls contains 1 or 2 then, print "low".
"#
    );
}

#[test]
fn setting_that_is_only_a_variable() {
    assert_diagnostics!(
        r#"
Set the hostname to arguments's first.
Set the colour to "red".
"#
    );
}

#[test]
fn module_is_checked_in_silence_but_not_built_in_silence() {
    let module = "a number called limit is 3.\n\nTo greet.\n    Print \"hello\".\n";
    assert_silent(module);
    let folder = Folder::new();
    folder.write("main.vox", module);
    let built = folder.vox(&["main.vox"]).run();
    assert!(
        built.stderr.contains("`greet` is never called"),
        "{built:?}"
    );
}

#[test]
fn no_benchmark_gets_a_warning() {
    fn check_all(folder: &Path) -> usize {
        let sources = sources_in(folder);
        if !sources.is_empty() {
            let check = Folder::new().vox(&["check", "--deny-warnings"]);
            check.args(&sources).run().success();
        }
        let entries = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
        let inner = entries.filter(|path| path.is_dir());
        sources.len() + inner.map(|path| check_all(&path)).sum::<usize>()
    }
    assert!(check_all(&project("benches")) > 0);
}

#[test]
fn closing_a_client_at_its_descriptor_is_meant() {
    assert_silent(
        r"
Open a file for writing called client at arguments's count.
Close client.
",
    );
}
