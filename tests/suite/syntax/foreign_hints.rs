//! What people write out of habit from other languages: one message each, with the Vox for it.

#[test]
fn parentheses_round_an_argument_or_a_list() {
    assert_diagnostics!(
        r#"
print("hello").
a list called pair is (1, 2).
"#
    );
}

#[test]
fn parentheses_after_a_function() {
    assert_diagnostics!(
        r#"
To greet with a text called who. Print who.

greet("Ann").
Print len("Ann").
"#
    );
}

#[test]
fn exclamation_mark() {
    assert_diagnostics!(
        r#"
Print "hello"!
"#
    );
}

#[test]
fn block_comment() {
    assert_diagnostics!(
        r#"
/* say
hello */
Print "hello".
"#
    );
}

#[test]
fn shorthand_operators() {
    assert_diagnostics!(
        r"
Set x to 1.
x -= 1.
x--.
Print x ** 2.
Print x-1.
"
    );
}

#[test]
fn colon_after_a_header() {
    assert_diagnostics!(
        r"
To greet:
    If true:
        Print 1.
    Else:
        Print 2.

greet.
"
    );
}

#[test]
fn braces_round_a_body() {
    assert_diagnostics!(
        r"
If true {
    Print 1.
}
"
    );
}

#[test]
fn keywords_of_other_languages() {
    assert_diagnostics!(
        r"
If true then, print 1.
Elif false then, print 2.

While false do print 3.

Let total be 4.
Print total.
Endif.
"
    );
}

#[test]
fn loops_of_other_languages() {
    assert_diagnostics!(
        r"
For every n from 1 to 3, print n.
For each n from 1 to 9 step 2, print n.
Repeat forever, print 1.
For each k, v in {}, print k.
"
    );
}

#[test]
fn several_values_to_print() {
    assert_diagnostics!(
        r#"
Set total to 1.
Print "total: " total.
Print "total: ", total.

Print "one" add "two".
"#
    );
}

#[test]
fn commas_between_values() {
    assert_diagnostics!(
        r"
To pair with x and y. Print x add y.

pair with 1, 2.

a list called items is 1, 2, 3.

Print 1,000.
"
    );
}

#[test]
fn comma_between_parameters() {
    assert_diagnostics!(
        r"
To pair with a number called x, a number called y.
    Print x add y.

pair with 1.
"
    );
}

#[test]
fn subscripts_and_dots() {
    assert_diagnostics!(
        r"
a list called items is [1].
Print items[1].
Print items.length.
Print the length of items.
"
    );
}

#[test]
fn comparisons_in_plain_english() {
    assert_diagnostics!(
        r"
Set x to 1.
If x is greater than 0 and less than 2 then, print 1.
If x does not equal 2 then, print 2.
If x is in [1] then, print 3.
If x is greater then 2, print 4.
"
    );
}

#[test]
fn text_without_double_quotes() {
    assert_diagnostics!(
        r"
Print hello world.
Print 'hello, world'.
"
    );
}

#[test]
fn types_of_other_languages() {
    assert_diagnostics!(
        r"
a double called ratio is 1.5.
Print ratio.
"
    );
}

#[test]
fn function_name_of_several_words() {
    assert_diagnostics!(
        r#"
To greet someone with a text called who. Print who.

greet someone with "Ann".
"#
    );
}

#[test]
fn article_as_a_name_is_one_error() {
    assert_diagnostics!(
        r"
To sum with a number called a and a number called b.
    Set a to a add b.
    Return a number, a.

Print sum of 1 and 2.
"
    );
}

#[test]
fn operator_as_a_name_is_one_error() {
    assert_diagnostics!(
        r"
a number called remainder is 7 modulo 2.
If remainder is 1 then, print remainder.
"
    );
}

#[test]
fn unreadable_return_does_not_fault_the_callers() {
    assert_diagnostics!(
        r"
To half with a number called n.
    Return a number, n divide.

Print half of 4.
"
    );
}

#[test]
fn mistake_in_a_flag_is_one_error() {
    assert_diagnostics!(
        r"
a flag called loud is -l, it is a boolean.
Print loud.
"
    );
}

#[test]
fn clauses_of_other_languages() {
    assert_diagnostics!(
        r#"
Unless true, print 1.

Switch 1.

Until true, print 1.

Foreach n in [1], print n.

Function greet.

Call greet.

Struct point.

Try print 1.

Throw "failure".
"#
    );
}

#[test]
fn verbs_that_are_written_another_way() {
    assert_diagnostics!(
        r#"
a text called row is "a,b".
a list called cells is [].
a number called n is 1.
Increase n.
Echo row.
Ask row.
Split row by ",".
Join cells with ",".
Trim row.
Replace "a" with "b" in row.
Prepend 1 to cells.
Swap n and n.
Kill process n.
Remove "a" from cells.
Print "failed" to standard error.
"#
    );
}

#[test]
fn values_that_are_written_another_way() {
    assert_diagnostics!(
        r#"
a text called row is "a,b".
a list called cells is [].
a number called n is 1.
Print None.
Print the index of 1 in cells.
Print character 1 of row.
Print pop cells.
Print row repeated 3 times.
Print row padded to 8.
Print row in uppercase.
Print n squared.
Print n divided by 2.
Print n is divisible by 2.
Print 2.55 rounded to 1 place.
Print cells sorted by cells.
Print the number of elements in cells.
Print a copy of cells.
Print a random element of cells.
Print byte 1 in row.
Print row as hex.
"#
    );
}

#[test]
fn functions_of_other_languages() {
    assert_diagnostics!(
        r#"
Print sum of [1].
Print atoi of "1".
Print sqrt of 2.
Print round of 2.5.
Print maximum of [1].
Print minimum of [1].
Print lower of "A".
Print item of 1.
"#
    );
}

#[test]
fn types_and_properties_that_are_written_another_way() {
    assert_diagnostics!(
        r#"
a text called row is "a,b".
a list called cells is [].
a char called _initial.
an any called _other.
Print row as JSON.
Print row is a directory.
Print cells's count.
Print row's lines.
Print row's first.
Print cells's sorted.
"#
    );
}

#[test]
fn tests_that_are_written_another_way() {
    assert_diagnostics!(
        r#"
a list called cells is [].

If cells is not empty and does not contain 1 then, print 1.

If the file "notes" exists then, print 1.

If 2 is between 1 and 3 then, print 1.

If 1 <= 2 then, print 1…

For each n from cells's length downto 1, print n.
"#
    );
}
