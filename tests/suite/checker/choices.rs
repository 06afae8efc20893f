//! Choices, and the clause that covers their options.

#[test]
fn missing_cases_are_listed() {
    assert_diagnostics!(
        r#"
A choice called colour is red, amber, green or blue.
a colour called light.
Depending on light,
    In case of amber, print "wait".
"#
    );
}

#[test]
fn case_names_an_option_once() {
    assert_diagnostics!(
        r#"
A choice called colour is red, amber or green.
a colour called light.
Depending on light,
    In case of red or ambr, print "stop".
    In case of green or red, print "go".
Depending on 3,
    In case of red, print "stop".
"#
    );
}

#[test]
fn options_are_no_numbers_or_texts() {
    assert_diagnostics!(
        r#"
A choice called colour is red, green or red.
a colour called light is "red".
Set light to 1.
a text called label is light.
Print "blue" as a colour.
If light then, print light's green.
Set light to gren.
"#
    );
}

#[test]
fn option_of_two_choices_needs_a_place() {
    assert_diagnostics!(
        r#"
A choice called border is none or dotted.
A choice called filling is solid or none.
Print none.
"#
    );
}

#[test]
fn sentences_that_are_miswritten() {
    assert_diagnostics!(
        r#"
A choice called colour is red, amber and green.

a number called light.
Depending on light, print "stop".

Print light.
In case of red, print "stop".
"#
    );
}
