//! Expressions that need braces, or read better with them.

use super::assert_warns_where_marked;

const FUNCTIONS: &str = r#"
To biggest with a number called x and a number called y.
    Return a number, the greatest of x and y.

To padded with a text called word.
    Return a text, " {word} ".

To tally with a list called items.
    Return a number, items's length.
"#;

#[test]
fn bit_operators_offer_both_groupings() {
    assert_diagnostics!(
        r"
a number called n is arguments's count.
Print n bit-or 2 bit-shift-left 8.
Print 1 add n bit-and 3.
Print 1 bit-shift-left n subtract 1.
"
    );
}

#[test]
fn bit_operators_are_warned_of_only_where_c_differs() {
    assert_warns_where_marked(
        r#"
a number called n is 1.
Print n bit-or n bit-and 1. (!)
Print n bit-xor n bit-and 1. (!)
Print n bit-or n bit-xor 1. (!)
Print n bit-and n bit-shift-right 1. (!)
Print n bit-shift-left 8 bit-or n bit-shift-left 4. (!)
Print n bit-and 3 multiply 2. (!)
Print 1 add 2 multiply n bit-and 3. (!)
Print "{n modulo 2 bit-xor 1}". (!)
Print n bit-shift-right 8 bit-and 255 bit-xor 1 bit-or 2.
Print n bit-shift-left 8 bit-shift-right 4.
Print {n bit-or n} bit-and 1.
Print n bit-or {n bit-and 1}.
Print 1 add {n bit-and 3}.
Print {1 add n} bit-and 3.
Print n bit-and 1 is 1.
"#,
        "in C",
    );
}

#[test]
fn greedy_arguments_offer_both_groupings() {
    assert_diagnostics!(&format!(
        r#"{FUNCTIONS}
Print biggest of 5 and 1 add biggest of 2 and 1.
Print padded of "x" trimmed.
Print tally of [].
"#
    ));
}

#[test]
fn greedy_arguments_are_warned_of_only_where_both_readings_work() {
    let calls = r#"
Print biggest of 5 and 1 add 2 multiply tally of []. (!)
Print biggest of 5 and 1 add {biggest of 2 and 1}. (!)
Print biggest of 5 and 2 raised to 3. (!)
Print padded of "x" trimmed uppercased. (!)
Print padded of "x" replacing "x" with "y". (!)
Print biggest of 5 and {1 add tally of []}.
Print biggest of 5 and 1 add {tally of []}.
Print biggest of 5 and tally of [].
Print biggest of 5 and 1 add 2.
Print {padded of "x"} trimmed.
Print padded of {"x" trimmed}.
Print padded of 5 as text.
Print tally of "a b" split into words.
padded of "x" trimmed.
"#;
    assert_warns_where_marked(&format!("{FUNCTIONS}{calls}"), "the last argument");
}

#[test]
fn type_error_that_braces_mend() {
    assert_diagnostics!(
        r#"
To slurp with a text called path.
    Return a text, path.

a text called s is "abc".
a list called rows is ["abc"].
For each line in slurp of "x" split into lines, print line.
Print bytes 1 to 2 of s's length.
Print slurp of s's length.
Print element 1 of rows's length.
Print byte 1 of s's length.
"#
    );
}
