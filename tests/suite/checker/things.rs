//! Definitions and uses of things.

#[test]
fn needs_a_field() {
    assert_diagnostics!(
        r"
A thing called shape has
    a function called drawn.

To do the shape's drawn.
    a shape called made.
    Return a shape, made.
"
    );
}

#[test]
fn cannot_contain_itself() {
    assert_diagnostics!(
        r"
A thing called chain has
    a chain called rest.
"
    );
}

#[test]
fn field_types_and_defaults() {
    assert_diagnostics!(
        r"
A thing called log has
    a timer called sink,
    a number called level is 1 add 2,
    a number called width is 1.5,
    a text called level.
"
    );
}

#[test]
fn defined_twice() {
    assert_diagnostics!(
        r"
A thing called point has
    a number called x,
    a number called y.

A thing called point has
    a number called z.

a point called origin.
Print origin's z.
"
    );
}

#[test]
fn name_is_taken() {
    assert_diagnostics!(
        r"
a number called point is 1.

A thing called point has
    a number called x,
    a number called y.

To shift with a number called point. Print point.

Print 1.
"
    );
}

#[test]
fn used_above_its_definition() {
    assert_diagnostics!(
        r"
a point called origin.

A thing called point has
    a number called x,
    a number called y.
"
    );
}

#[test]
fn unknown_members() {
    assert_diagnostics!(
        r"
A thing called crate has
    a number called width,
    a number called height.

a crate called box.
Print box's widht.
Print box's depth.
"
    );
}

#[test]
fn function_collides_with_a_field() {
    assert_diagnostics!(
        r"
A thing called point has
    a number called x,
    a number called y.

To x with a point called corner. Return a number, corner's y.
"
    );
}

#[test]
fn member_is_never_defined() {
    assert_diagnostics!(
        r"
A thing called point has
    a function called 'placed at',
    a number called x.
"
    );
}

#[test]
fn member_is_not_declared() {
    assert_diagnostics!(
        r"
A thing called point has
    a number called x,
    a number called y.

To do the point's mirrored, with a point called original. Return a point, original.
"
    );
}

#[test]
fn member_must_return_its_owner() {
    assert_diagnostics!(
        r"
A thing called point has
    a function called 'placed at',
    a number called x.

To do the point's 'placed at', with a number called x. Return a number, x.
"
    );
}

#[test]
fn members_called_the_wrong_way() {
    assert_diagnostics!(
        r"
A thing called point has
    a function called 'placed at',
    a number called x.

To do the point's 'placed at', with a number called x.
    a point called made.
    Set made's x to x.
    Return a point, made.

a point called origin.
Print origin's 'placed at'.
Print 'placed at' with 1.
Print a point's x.
Print origin's x with 2.
Set origin's 'placed at' to 1.
"
    );
}

#[test]
fn used_as_a_single_value() {
    assert_diagnostics!(
        r"
A thing called point has
    a number called x,
    a number called y.

a point called origin.
Increment origin.
If origin is 1 then, print 1.
If origin is greater than origin then, print 2.
"
    );
}

#[test]
fn holding_a_list_cannot_be_compared() {
    assert_diagnostics!(
        r#"
A thing called tray has
    a list called cups.

a tray called near.
If near is near then, print "alike".
"#
    );
}

#[test]
fn shares_no_collection_with_other_types() {
    assert_diagnostics!(
        r"
A thing called point has
    a number called x,
    a number called y.

a point called origin.
a list called items is [1].
append origin to items.
"
    );
}

#[test]
fn is_not_read_from_a_value() {
    assert_diagnostics!(
        r"
A thing called point has
    a number called x,
    a number called y.

a value called held is 1.
a point called origin is held.
"
    );
}

#[test]
fn too_many_fields_in_all() {
    let mut source = String::from("A thing called level0 has a number called leaf.\n");
    for level in 1..=13 {
        let inner = format!("a level{} called", level - 1);
        source += &format!("A thing called level{level} has {inner} left, {inner} right.\n");
    }
    assert_diagnostics!(&source);
}

#[test]
fn collection_phrases_mind_the_kind_of_thing() {
    assert_diagnostics!(
        r"
A thing called pet has
    a number called age.

a pet called cat.
a list called ages is [1].
a list called counts is [1].
Print ages contains cat.
Insert cat into counts at 1.
Print the least of [cat].
"
    );
}

#[test]
fn cannot_meet_other_types_by_nesting() {
    assert_diagnostics!(
        r"
A thing called pet has
    a number called age.

a pet called cat.
For each row in [[1], [cat]], For each item in row, print item.
"
    );
}

#[test]
fn field_of_an_element_without_braces() {
    assert_diagnostics!(
        r#"
A thing called sale has a number called units.

a list called sales is [].
Print element 1 of sales's units.
"#
    );
}

#[test]
fn literal_gives_each_field_once() {
    assert_diagnostics!(
        r#"
A thing called point has
    a number called x,
    a number called y.

Print a point with x 1 and z 2 and x 3.
Print a point with y "far".
Print a point with 1 and 2.
"#
    );
}
