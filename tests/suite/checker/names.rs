//! Names that are unknown, out of reach or taken.

#[test]
fn near_miss_is_suggested() {
    assert_diagnostics!(
        r"
a number called total is 1.
Print totla.
"
    );
}

#[test]
fn unknown_name_may_be_a_text() {
    assert_diagnostics!(r"Print hello.");
}

#[test]
fn unknown_name_is_reported_once() {
    assert_diagnostics!(
        r"
Print count add count.
Print count.
"
    );
}

#[test]
fn unknown_name_in_a_hole() {
    assert_diagnostics!(
        r#"
a text called name is "Ada".
Print "Hello, {nmae}!".
"#
    );
}

#[test]
fn the_number_needs_a_loop() {
    assert_diagnostics!(r"Print the number.");
}

#[test]
fn use_above_the_declaration() {
    assert_diagnostics!(
        r#"
Print label.
a text called label is "x".
"#
    );
}

#[test]
fn declared_in_one_branch_only() {
    assert_diagnostics!(
        r#"
If arguments's empty then, a text called coat is "mac".
Print coat.
"#
    );
}

#[test]
fn function_cannot_see_a_loop_variable() {
    assert_diagnostics!(
        r"
To report.
    Print step.

For each step from 1 to 3, report.
"
    );
}

#[test]
fn blank_line_cuts_a_function_short() {
    assert_diagnostics!(
        r#"
To area with a number called width and a number called height.
    Print "measuring".

    a number called product is width multiply height.
    Return a number, product.

Print area of 2 and 3.
"#
    );
}

#[test]
fn return_ends_a_function() {
    assert_diagnostics!(
        r"
To twice with a number called n.
    Return a number, n add n.
    Print n.
"
    );
}

#[test]
fn return_at_the_top_level() {
    assert_diagnostics!(r"Return.");
}

#[test]
fn break_and_continue_need_a_loop() {
    assert_diagnostics!(
        r"
Break.
Continue.
"
    );
}

#[test]
fn type_is_not_a_variable() {
    assert_diagnostics!(
        r"
A thing called point has
    a number called x,
    a number called y.

Print point.
"
    );
}

#[test]
fn function_is_not_a_variable() {
    assert_diagnostics!(
        r"
To tally. Return a number, 1.

Increment tally.
"
    );
}

#[test]
fn variable_is_not_a_function() {
    assert_diagnostics!(
        r"
a number called total is 1.
total.
"
    );
}

#[test]
fn unknown_functions() {
    assert_diagnostics!(
        r#"
To greet. Print "hi".

great.
Pirnt.
launch with 3.
"#
    );
}

#[test]
fn function_defined_twice() {
    assert_diagnostics!(
        r#"
To greet. Print "hi".

To greet. Print "ho".

Print 1.
"#
    );
}

#[test]
fn parameters_share_a_name() {
    assert_diagnostics!(
        r"To pair with a number called n and a text called n. Print n.

Print 1."
    );
}

#[test]
fn unknown_types() {
    assert_diagnostics!(
        r"
A thing called point has
    a number called x,
    a number called y.

a poimt called origin.
a widget called part.
Print origin's x add part.
"
    );
}

#[test]
fn name_keeps_its_type_inside_a_clause() {
    assert_diagnostics!(
        r#"
a text called step is "one".
For each step from 1 to 3, print step.
"#
    );
}

#[test]
fn branches_of_one_if_agree_on_a_type() {
    assert_diagnostics!(
        r#"
If arguments's empty then, a number called reply is 1, print reply.
Otherwise, a text called reply is "many", print reply.
"#
    );
}

#[test]
fn flags_are_parsed_once() {
    assert_diagnostics!(
        r"
Parse flags.
Parse flags.
"
    );
}
