//! The warning for indentation that disagrees with punctuation.

use super::{lines, messages};

#[test]
fn sentence_still_inside_a_loop() {
    assert_diagnostics!(lines(
        r#"
For each n from 1 to 3,
    If n is 2 then, print "two".
Print "done".
"#
    ));
}

#[test]
fn sentence_no_longer_inside_an_if() {
    assert_diagnostics!(lines(
        r#"
If arguments's empty then,
    Print "Usage".
    Exit 1.
"#
    ));
}

#[test]
fn sentence_still_inside_a_handler() {
    assert_diagnostics!(lines(
        r#"
For each path in ["notes.txt"],
    open a file for reading called notes at path,
    On error print "cannot open {path}",
    print "{path} has {notes's size} bytes".
"#
    ));
}

#[test]
fn sentence_still_inside_an_inner_clause() {
    assert_diagnostics!(lines(
        r#"
Repeat 2 times,
    If arguments's empty then,
        If true then, print "inner".
    Print "round".
"#
    ));
}

#[test]
fn sentence_still_inside_a_function() {
    assert_diagnostics!(lines(
        r#"
To greet.
    Print "hello".
greet.
"#
    ));
}

#[test]
fn blank_line_ends_a_function() {
    assert_diagnostics!(lines(
        r#"
To greet.
    Print "hello".

    Print "again".
greet.
"#
    ));
}

#[test]
fn otherwise_ends_with_the_loop_inside_it() {
    assert_diagnostics!(lines(
        r#"
If arguments's empty then,
    Print "none".
Otherwise,
    Repeat 2 times, print "some".
    Print "more".
"#
    ));
}

#[test]
fn return_ends_the_body_of_a_while() {
    assert_diagnostics!(lines(
        r#"
To first.
    While arguments's empty,
        Print "round",
        Return a number, 1.

Print first.
"#
    ));
}

#[test]
fn branch_continues_the_inner_if() {
    assert_diagnostics!(lines(
        r#"
If arguments's empty then,
    If true then,
        Print "inner".
Otherwise,
    Print "outer".
"#
    ));
}

#[test]
fn branch_continues_the_outer_if() {
    assert_diagnostics!(lines(
        r#"
If arguments's empty then,
    If true then,
        Print "inner"..
    Otherwise,
        Print "outer".
"#
    ));
}

#[test]
fn layouts_that_agree_or_say_nothing_get_no_warning() {
    for source in [
        "For each n from 1 to 3,\nIf n is 2 then, print 2.\nPrint 3.\n",
        "To greet.\nPrint 1.\nIf true then,\nPrint 2.\nPrint 3.\n\ngreet.\n",
        "Repeat 2 times,\n  If true then,\n    print 1..\nPrint 2.\n",
        "Repeat 2 times,\n\tIf true then,\n\t\tprint 1.\n\tprint 2.\nPrint 3.\n",
        "If true then,\n    print 1.\nBut if false then,\n    print 2.\nElse,\n    print 3.\n",
        "Print each n from 1 to 3,\n    but if n is 1 print 5,\n    otherwise print 6.\nPrint 7.\n",
        "Print [\n    1,\n    2\n].\nPrint 1\n    add 2.\n",
        "    Print 1.\n    If true then,\n        print 2.\n    Print 3.\n",
    ] {
        assert_eq!(messages(source), [""; 0], "{source}");
    }
}

#[test]
fn blank_line_that_does_not_close_an_expansion() {
    assert_diagnostics!(
        r#"
Print each n from 1 to 2,
    If n is 1 then, print "one".

Print "done".
"#
    );
}

#[test]
fn one_period_too_many() {
    assert_diagnostics!(
        r"
Repeat 2 times,
    If true then, print 1..
    Print 2.
"
    );
}

#[test]
fn otherwise_and_handler_that_have_ended() {
    assert_diagnostics!(
        r"
If true then, print 1.
Otherwise,
    Print 2,
Print 3.

On error
    Print 4.
    Print 5.
"
    );
}
