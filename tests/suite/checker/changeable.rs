//! Changeable parameters and loop variables.

#[test]
fn argument_must_be_a_place_of_the_same_type() {
    assert_diagnostics!(
        r#"
To halve with a changeable float called amount.
    Set amount to amount divide 2.

To bump with a changeable count.
    Increment count.

a number called whole is 3.
halve of 1.5.
halve of whole.
"#
    );
}

#[test]
fn arguments_must_not_overlap() {
    assert_diagnostics!(
        r#"
A thing called bag has
    a list called items,
    a list called pockets.

To pour with a changeable bag called source and a changeable bag called target.
    Set target's items to source's items.

To stow with a changeable bag called sack and a list called extras.
    Append each extra from extras to sack's items.

a bag called sack.
pour of sack and sack.
pour of sack and sack's pockets's first.
pour of {element 1 of sack's pockets} and {element 2 of sack's pockets}.
stow of sack and sack's items.
"#
    );
}

#[test]
fn callee_must_not_name_the_global() {
    assert_diagnostics!(
        r#"
a number called total is 0.

To report.
    Print total.

To bump with a changeable number called amount.
    Increment amount.
    report.

bump of total.
"#
    );
}

#[test]
fn loop_takes_a_list_that_lies_somewhere() {
    assert_diagnostics!(
        r#"
a map called ages is {"Ann": 3}.
For each changeable age in ages's values, increment age.
For each changeable step from 1 to 3, increment step.
For each changeable step in [1, 2], increment step.
Print step.
"#
    );
}

#[test]
fn loop_body_must_leave_the_list_alone() {
    assert_diagnostics!(
        r#"
a list called marks is [1, 2].
For each changeable mark in marks, set mark to mark add marks's length.
For each changeable mark in marks, set mark to mark add marks's first.
"#
    );
}

#[test]
fn lending_a_copy_in_vain_is_warned_of() {
    assert_diagnostics!(
        r#"
To bump with a changeable number called amount.
    Increment amount.

a list called marks is [1, 2].
bump of each mark from marks.
Print marks.
"#
    );
}
