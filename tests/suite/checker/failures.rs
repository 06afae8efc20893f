//! `Fail`, `Try`, `or else`, and what only a handler may say.

use super::{assert_silent, assert_warns_where_marked};

#[test]
fn try_needs_a_handler_after_it() {
    assert_diagnostics!(
        r#"
Try,
    Print 1.
Print 2.

Try,
    Print 1,
On error print 2.

Try,
    If true then, print 1.
On error print 2.
"#
    );
}

#[test]
fn only_a_handler_passes_on_or_ignores() {
    assert_diagnostics!(
        r#"
Delete the file "x".
On error print "lost". Pass it on.
Ignore it.
"#
    );
}

#[test]
fn reason_is_a_text() {
    assert_diagnostics!(
        r#"
To check with a number called n.
    If n is 0 then, fail with n.
    Fail with "always".
    Print "never".

check of 1.
"#
    );
}

#[test]
fn fallback_suits_what_it_stands_in_for() {
    assert_diagnostics!(
        r#"
Print arguments's first as a number or else "none".
Write arguments's first or else "none" to standard output.
"#
    );
}

#[test]
fn fallback_is_used_and_grouped_as_it_reads() {
    assert_diagnostics!(
        r#"
a map called votes is {}.
If votes is empty or else votes's length is 1 then, print "few".
Set votes's "tea" to votes's "tea" or else 0 add 1.
Print 1 add votes's "tea" or else 0.
"#
    );
    assert_silent("Print 6 divide arguments's count or else {1 add 2}.");
}

#[test]
fn a_change_that_the_handler_reads_is_not_lost() {
    assert_warns_where_marked(
        r#"
a list called rows is [[1]].
a list called seen is rows's first.
a list called unseen is rows's first.
Try,
    Append 2 to unseen, (!)
    Append 2 to seen,
    Print arguments's first,
    Set seen to [].
On error print seen.
"#,
        "copy",
    );
}

#[test]
fn indentation_is_held_against_a_try() {
    assert_diagnostics!(
        r#"
Try,
    Print 1,
Print 2.
On error ignore it.
"#
    );
}
