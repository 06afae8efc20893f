//! Tuples, and taking them apart.

#[test]
fn places_must_match_the_parts() {
    assert_diagnostics!(
        r#"
To split with a number called total.
    Return a number, total divide 2, and a text, total.

Set half, rest and extra to split of 3.
Set left and right to [1, 2].
a number called whole is split of 3.
Print {split of 3}'s third.
"#
    );
}

#[test]
fn limits() {
    assert_diagnostics!(
        r#"
A thing called chain has
    a tuple of a number and a chain called rest.

Print {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}.
"#
    );
}
