//! Where each kind of clause closes. Every expected output is that of Vox 0.4.16.

use crate::harness::run;

/// Each case is a paragraph or more, and what it prints, with a space for each line break.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (source, printed) in cases {
        assert_eq!(
            run(source).replace('\n', " ").trim_end(),
            *printed,
            "{source}"
        );
    }
}

#[test]
fn a_period_closes_one_clause_and_a_blank_line_closes_all() {
    check(&[
        (
            "Repeat 2 times, If true then, print 1. print 2. print 3.",
            "1 2 1 2 3",
        ),
        ("Repeat 2 times, If true then, print 1.. print 2.", "1 1 2"),
        (
            "Repeat 2 times, If true then, print 1.\n \t\nprint 2.",
            "1 1 2",
        ),
        (
            "Repeat 2 times, If true then, print 1.\n(no blank\n\nline)\nprint 2.",
            "1 2 1 2",
        ),
        (
            "Repeat 2 times, If true then, print 1., print 2. print 3.",
            "1 2 1 2 3",
        ),
    ]);
}

#[test]
fn otherwise_and_its_if_each_take_a_period() {
    check(&[
        (
            "Repeat 2 times, If true then, print 1. Otherwise, print 2.. print 3. print 4.",
            "1 3 1 3 4",
        ),
        (
            "Repeat 2 times, If true then, print 1. Otherwise, print 2... print 3.",
            "1 1 3",
        ),
        (
            "Repeat 2 times, If true then, print 1. But if true then, print 2.. print 3.",
            "1 1 3",
        ),
    ]);
}

#[test]
fn a_branch_continues_the_innermost_open_if() {
    check(&[
        ("If false then, print 1.\n\nOtherwise, print 2.", "2"),
        ("If false then, print 1, otherwise print 2.", "2"),
        ("If false then, On error print 1, otherwise print 2.", "2"),
        (
            "If false then, If true then, print 1. Otherwise, print 2.\n\nprint 3.",
            "3",
        ),
        (
            "If false then, If true then, print 1.. Otherwise, print 2.",
            "2",
        ),
        (
            "If false then, Repeat 2 times, print 1. Otherwise, print 2.",
            "2",
        ),
    ]);
}

#[test]
fn with_no_comma_only_a_loop_goes_on() {
    check(&[
        ("Repeat 2 times, print 1 print 2. print 3.", "1 2 1 2 3"),
        ("If false then, print 1 print 2.", "2"),
        ("On error If true then, print 1. print 2.", "2"),
        (
            "If true then, print 1. Otherwise, If true then, print 2. print 3.",
            "1 3",
        ),
    ]);
}

#[test]
fn a_blank_line_after_a_comma_ends_some_bodies() {
    check(&[
        ("Repeat 2 times, print 1,\n\nprint 2.", "1 2 1 2"),
        ("If false then, print 1,\n\nprint 2. print 3.", "3"),
        ("For each n from 1 to 2, print n,\n\nprint 3.", "1 2 3"),
        ("On error print 1,\n\nprint 2.", "2"),
        ("If true then, print 1. Otherwise,\n\nprint 2.", "1 2"),
    ]);
}

#[test]
fn an_expansion_outlasts_a_blank_line() {
    check(&[(
        "print each n from 1 to 2, If true then, print 5.\n\nprint 6. print 7.",
        "1 5 6 2 5 6 7",
    )]);
}

#[test]
fn return_after_an_action_ends_repeat_but_not_for_each() {
    check(&[
        (
            "To f. Repeat 2 times, print 1, Return a number, 7.\n\nprint f.",
            "1 1 7",
        ),
        (
            "To f. For each n from 1 to 2, print n, Return a number, 7.\n\nprint f.",
            "1 7",
        ),
    ]);
}

#[test]
fn but_if_replaces_the_one_statement_before_it() {
    check(&[
        (
            "If true then, print 1, print 2, but if true print 3, print 4. print 5.",
            "1 3 4 5",
        ),
        (
            "print each n from 1 to 2, but if n is 1 print 6. but if n is 2 print 5. print 7.",
            "6 5 7",
        ),
        (
            "Repeat 2 times, print 1. But if true print 2. print 3.",
            "2 3",
        ),
        (
            "print 1, but if false print 2, otherwise if false, print 4. print 3.",
            "3",
        ),
    ]);
}

#[test]
fn a_function_ends_at_a_blank_line_a_return_or_the_next_definition() {
    check(&[
        ("To f. print 1,\n\nprint 2. f.", "2 1"),
        ("To f. print 1. Return. print 2. f.", "2 1"),
        ("To f. print 1. To g. print 2.\n\ng. f.", "2 1"),
    ]);
}
