//! Faults that a literal proves.

use super::assert_silent;

#[test]
fn number_out_of_range() {
    assert_diagnostics!(
        r"
a number called code is 200 add 100.
a buffer called line is 0 bytes in size.
Print line.
Exit code.
"
    );
}

#[test]
fn absent_key_and_element() {
    assert_diagnostics!(
        r#"
a map called ages is {"ada": 36}.
a list called words is ["a"].
a text called age is ages's "bo".
a text called word is element 2 of words.
"#
    );
}

#[test]
fn element_of_another_type() {
    assert_diagnostics!(
        r"
a list called counts is [1, 2].
a text called label is element 1 of counts.
"
    );
}

#[test]
fn arithmetic_on_a_mixed_loop_variable() {
    assert_diagnostics!(
        r#"
a list called items is [1, "a"].
For each item in items, print item add 1.
"#
    );
}

#[test]
fn changed_variable_proves_nothing() {
    assert_silent(
        r"
a number called code is 300.
Decrement code.
Exit code.
",
    );
}

#[test]
fn shared_list_proves_nothing() {
    assert_silent(
        r#"
a list called words is ["a"].
a list called same is words.
append "b" to same.
a text called word is element 2 of words.
Print word.
"#,
    );
}

#[test]
fn key_set_in_a_function_proves_nothing() {
    assert_silent(
        r#"
a map called ages is {"ada": "old"}.
To enrol. Set ages's "bo" to "young".

enrol.
a text called age is ages's "bo".
Print age.
"#,
    );
}
