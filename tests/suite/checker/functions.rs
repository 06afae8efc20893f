//! Functions as values, sorting by one, and the loops that step or take two names.

#[test]
fn function_must_fit_its_kind() {
    assert_diagnostics!(
        r#"
A kind of function called change takes a number and gives a number.
A kind of function called test takes a text and gives a boolean.

To blank with a text called word.
    Return a boolean, word is empty.

To loose with n.
    Return a number, n.

To bump with a changeable number called n.
    Return a number, n.

a change called _one is blank.
a change called _two is loose.
a change called _three is bump.
a change called _four is 4.
a number called _five is blank.
"#
    );
}

#[test]
fn function_needs_one_kind() {
    assert_diagnostics!(
        r#"
A kind of function called change takes a number and gives a number.
A kind of function called key takes a number and gives a number.

To double with a number called n.
    Return a number, n multiply 2.

To shout with a text called word.
    Print word.

Print [double].
Print shout.
"#
    );
}

#[test]
fn call_must_fit_the_kind() {
    assert_diagnostics!(
        r#"
A kind of function called action takes a number.

To run with an action called act.
    act of 1 and 2.
    act of "one".
    Print act of 1.
    Print act's size.
"#
    );
}

#[test]
fn kind_is_written_with_types() {
    assert_diagnostics!(
        r#"
A kind of function called one gives a number.

A kind of function called two takes x and y.

To run with a one called first and a function called second.
    first of second.
"#
    );
}

#[test]
fn sort_needs_a_field_a_key_or_a_comparison() {
    assert_diagnostics!(
        r#"
A thing called person has
    a number called age.

To gap with a number called x and a number called y.
    Return a number, x subtract y.

To shout with a number called x.
    Print x.

a list called people is [a person with age 1].
a list called amounts is [1].
a number called limit is 2.
Sort people by aeg.
Sort amounts by gap.
Sort amounts by shout.
Sort amounts by limit.
Sort people by gap.
"#
    );
}

#[test]
fn range_and_map_loops() {
    assert_diagnostics!(
        r#"
For each n from 9 to 1 in steps of -1, print n.
For each n from 1 down to 9, print n.
For each name, age in {"Ada": 36}, print "{name} {age}".
For each x and x in {"a": 1}, print x.
For each position and item in ["a"], print "{position} {item}".
"#
    );
}
