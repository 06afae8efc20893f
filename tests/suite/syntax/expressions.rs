//! How words group into expressions, and which reading wins where there are two.

use super::{parse_files, shape, tree};
use crate::harness::run;

/// Each sentence reads as its twin does, whose braces leave no doubt.
#[track_caller]
fn check(pairs: &[(&str, &str)]) {
    for (plain, braced) in pairs {
        assert_eq!(tree(plain), tree(braced), "{plain}");
    }
}

#[test]
fn operators_bind_in_their_order() {
    check(&[
        ("Print x add y multiply z.", "Print x add {y multiply z}."),
        (
            "Print x multiply y bit-or z.",
            "Print x multiply {y bit-or z}.",
        ),
        (
            "Print x bit-or y as a number.",
            "Print x bit-or {y as a number}.",
        ),
        ("Print -x as text.", "Print {-x} as text."),
        (
            "Print x or y and z is 1 add 2.",
            "Print x or {y and {z is {1 add 2}}}.",
        ),
    ]);
}

#[test]
fn not_takes_a_whole_comparison_but_in_a_value_no_arithmetic() {
    check(&[
        ("Print not x is 1 and y.", "Print {not {x is 1}} and y."),
        ("If not x add 1, print 1.", "If not {x add 1}, print 1."),
        ("Print not x add 1.", "Print {not x} add 1."),
    ]);
}

#[test]
fn only_a_first_argument_in_an_expression_stops_at_an_operator() {
    check(&[
        ("Print f of x add 1.", "Print {f of x} add 1."),
        ("Print f of x and y add 1.", "Print f of x and {y add 1}."),
        ("f of x add 1 and y.", "f of {x add 1} and y."),
        ("g of f of x and y.", "g of {f of x and y}."),
    ]);
}

#[test]
fn a_word_that_the_sentence_awaits_starts_no_call() {
    check(&[
        ("append f of x to xs.", "append {f of x} to xs."),
        (
            "Print element i of xs add 1.",
            "Print {element {i} of xs} add 1.",
        ),
        ("Repeat n times, print 1.", "Repeat {n} times, print 1."),
        (
            "append each n from x to y to xs.",
            "append each n from {x} to {y} to xs.",
        ),
        (
            "append each n from xs to ys.",
            "For each n in xs, append n to ys.",
        ),
        (
            "Execute path with arguments words.",
            "Execute {path} with arguments words.",
        ),
    ]);
}

#[test]
fn sugar_is_spelled_out() {
    check(&[
        (
            "If x, y, and z aren't 1, print 1.",
            "If x is not 1 and y is not 1 and z is not 1, print 1.",
        ),
        (
            "Print 1, but if x print 2, and if y print 3.",
            "If x, print 2. But if y, print 3. Otherwise, print 1.",
        ),
        (
            "f of each x from xs and each y from ys.",
            "For each x in xs, For each y in ys, f of x and y.",
        ),
    ]);
}

#[test]
fn a_programs_own_names_win_over_phrases() {
    let source = r#"
        To restart. Print "mine".

        To start with a number called n. Print n.

        a number called fork is 2.
        a number called reaped is 3.
        a timer called clock.
        restart.
        start with 1.
        Start the clock.
        Print "{fork} {the reaped} {the reaped status} {clock's running}".
    "#;
    assert_eq!(run(source), "mine\n1\n2 3 -1 1\n");
}

#[test]
fn escapes_give_any_byte() {
    assert_eq!(
        run(r#"Print "\x41\0\x7Bx\x7D\t\\\"". Print '\x41'."#),
        "A\0{x}\t\\\"\n65\n"
    );
}

#[test]
fn a_hole_holds_any_expression() {
    let source = r#"
        a map called ages is {"a:}": 7}.
        a number called 'total items' is 2.
        Print "{ages's \"a:}\":03} {total items} {3 multiply {'total items' add 1}} {{x}}".
    "#;
    assert_eq!(run(source), "007 2 9 {x}\n");
}

#[test]
fn see_splices_each_file_once_and_looks_for_a_bare_name_in_the_system_first() {
    let (program, diagnostics) = parse_files(&[
        (
            "app/main.vox",
            br#"Print 1. see "./sub/a.vox". see "b.vox". see "c.vox". Print 6."#,
        ),
        (
            "app/sub/a.vox",
            br#"Print 2. see "./b.vox". see "./a.vox"."#,
        ),
        ("app/sub/b.vox", b"Print 3."),
        ("/usr/share/vox/lib/b.vox", b"Print 4."),
        ("app/b.vox", b"Print 0."),
        ("app/c.vox", b"Print 5."),
    ]);
    assert_eq!(diagnostics, []);
    assert_eq!(
        shape(&program),
        tree("Print 1. Print 2. Print 3. Print 4. Print 5. Print 6.")
    );
}
