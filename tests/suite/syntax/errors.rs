//! Each syntax error, as its reader sees it.

use super::lines;

#[test]
fn arithmetic_symbols_are_given_in_words() {
    assert_diagnostics!(lines(
        "
Print 1 + 2.
Print 3 * 4.
"
    ));
}

#[test]
fn comparison_symbols_are_given_in_words() {
    assert_diagnostics!(lines(
        "
a number called x = 1.
If x == 1 then, print x.
If x >= 1 && x != 2 then, print x.
"
    ));
}

#[test]
fn updating_symbols_are_given_as_sentences() {
    assert_diagnostics!(lines(
        "
a number called x is 1.
x += 1.
"
    ));
}

#[test]
fn comment_of_another_language() {
    assert_diagnostics!(lines(
        r#"
// say hello
Print "hello".
"#
    ));
}

#[test]
fn curly_quotes_are_one_error_a_pair() {
    assert_diagnostics!("Print “hello”.");
}

#[test]
fn curly_apostrophe() {
    assert_diagnostics!("Print arguments’s count.");
}

#[test]
fn characters_with_no_meaning() {
    assert_diagnostics!(lines(
        "
Print 1;
Print 2 @.
Print −3.
Print 4).
"
    ));
}

#[test]
fn other_contractions_are_not_vox() {
    assert_diagnostics!("If 1 doesn't 2 then, print 3.");
}

#[test]
fn unclosed_quoted_name() {
    assert_diagnostics!("Print 'total.");
}

#[test]
fn unclosed_comment() {
    assert_diagnostics!(lines(
        "
(one (two)
Print 1.
"
    ));
}

#[test]
fn unclosed_text_is_found_at_the_line_that_opened_it() {
    assert_diagnostics!(lines(
        r#"
Print "one.
Print "two".
Print "three".
"#
    ));
}

#[test]
fn parentheses_do_not_group() {
    assert_diagnostics!("Print 2 multiply (3 add 4).");
}

#[test]
fn reserved_word_as_a_name_is_reported_once() {
    assert_diagnostics!(lines(
        r#"
a text called message is "hello".
message is "again".
Print "{message}".
Print message.
"#
    ));
}

#[test]
fn reserved_words_in_every_kind_of_declaration() {
    assert_diagnostics!(lines(
        r#"
a buffer called input.
For each args in [1], print args.
Open a file for reading called file at "notes.txt".
"#
    ));
}

#[test]
fn reserved_word_that_was_never_declared() {
    assert_diagnostics!("Print hour.");
}

#[test]
fn name_in_double_quotes() {
    assert_diagnostics!(lines(
        r#"
a number called "total items" is 1.
Print 'total items'.
Print "double" of 2.
"#
    ));
}

#[test]
fn name_of_one_letter_in_quotes() {
    assert_diagnostics!(lines(
        "
a number called 'x' is 1.
Print x.
"
    ));
}

#[test]
fn name_of_several_words_without_quotes() {
    assert_diagnostics!(lines(
        "
a number called 'total items' is 1.
Print total items.
a number called grand total is 2.
"
    ));
}

#[test]
fn misspelled_opening_word() {
    assert_diagnostics!(lines(
        r#"
Pirnt "hello".
Whlie true, print 1, print 2.
"#
    ));
}

#[test]
fn argument_without_a_preposition() {
    assert_diagnostics!(lines(
        r#"
To greet with a text called who. Print who.

greet "Ada".
"#
    ));
}

#[test]
fn malformed_numbers() {
    assert_diagnostics!(lines(
        "
Print 1_000.
Print 0b12.
Print 9223372036854775808.
"
    ));
}

#[test]
fn unknown_escape_is_a_warning() {
    assert_diagnostics!(lines(
        r#"
Print "C:\data".
Print "\xZ".
"#
    ));
}

#[test]
fn error_inside_a_hole_has_its_exact_place() {
    assert_diagnostics!(lines(
        r#"
a number called x is 1.
Print "one more is {x + 1}".
Print "twice is {x multiply}".
"#
    ));
}

#[test]
fn braces_that_are_no_hole() {
    assert_diagnostics!(lines(
        r#"
Print "{}".
Print "{\"key\": 1}".
Print "{255:x}".
Print "a { b c".
"#
    ));
}

#[test]
fn unclosed_hole_is_a_warning() {
    assert_diagnostics!(lines(
        r#"
a number called x is 1.
Print "x is {x".
"#
    ));
}

#[test]
fn bad_specifiers() {
    assert_diagnostics!(lines(
        r#"
a number called x is 1.
Print "{x:5.}".
Print "{x:99999999999999999999}".
"#
    ));
}

#[test]
fn unclosed_list_points_at_its_opening() {
    assert_diagnostics!(lines(
        "
a list called xs is [1, 2.
Print xs.
"
    ));
}

#[test]
fn comma_outside_a_clause() {
    assert_diagnostics!("Print 1, print 2, print 3.");
}

#[test]
fn period_with_nothing_to_close() {
    assert_diagnostics!("If true then, print 1...");
}

#[test]
fn comma_with_no_action_after_it() {
    assert_diagnostics!("Repeat 2 times, print 1,.");
}

#[test]
fn handler_with_no_action() {
    assert_diagnostics!("On error.");
}

#[test]
fn branch_with_no_if() {
    assert_diagnostics!(lines(
        "
If false then, print 1..
Otherwise, print 2, print 3.
"
    ));
}

#[test]
fn but_if_after_a_comma_is_no_branch() {
    assert_diagnostics!("If false then, print 1, but if true then, print 2.");
}

#[test]
fn comparisons_in_other_words() {
    assert_diagnostics!(lines(
        "
If 2 greater than 1 then, print 1.
If 2 is between 1 and 3 then, print 1.
"
    ));
}

#[test]
fn operator_with_by() {
    assert_diagnostics!("Print 6 divide by 2.");
}

#[test]
fn increment_with_by() {
    assert_diagnostics!(lines(
        "
a number called x is 1.
Increment x by 2.
"
    ));
}

#[test]
fn declaration_without_an_article() {
    assert_diagnostics!("number called x is 1.");
}

#[test]
fn function_inside_an_open_clause() {
    assert_diagnostics!(lines(
        r#"
For each n from 1 to 3,
    If n is 2 then, Break.
To greet.
    Print "hello".

greet.
"#
    ));
}

#[test]
fn function_that_runs_to_the_end_of_the_file() {
    assert_diagnostics!(lines(
        r#"
To greet.
Print "hello".
greet.
"#
    ));
}

#[test]
fn mistake_in_a_function_header_keeps_the_function() {
    assert_diagnostics!(lines(
        "
To double with a number called n n.
    Return a number, n multiply 2.

Print double of 2.
"
    ));
}

#[test]
fn things_are_defined_with_has() {
    assert_diagnostics!(lines(
        "
A thing called point is 5.
Create a thing called line.
A thing called box has width.
"
    ));
}

#[test]
fn loop_header_with_a_word_missing() {
    assert_diagnostics!(lines(
        "
For n from 1 to 3, print 1, print 2.
For each n of [1], print n.
"
    ));
}

#[test]
fn mistakes_in_each_clauses() {
    assert_diagnostics!(lines(
        "
Print each n from [1] and each m from [2].
Print each n from 1 to 2 add 3.
pair of each k from [1] and each k from [2].

To pair with a number called x and a number called y. Return a number, x add y.
"
    ));
}

#[test]
fn treating_after_the_destination() {
    assert_diagnostics!(lines(
        "
a list called out is [].
append each n from [1] to out treating 1 as 2.
"
    ));
}

#[test]
fn alternative_with_another_destination() {
    assert_diagnostics!(lines(
        "
a list called xs is [].
a list called ys is [].
append 1 to xs, but if true append 2 to ys.
"
    ));
}

#[test]
fn range_as_a_value() {
    assert_diagnostics!("Print all the numbers from 1 to 3.");
}

#[test]
fn base_out_of_range() {
    assert_diagnostics!(r#"Print "1" as a base 40 number."#);
}

#[test]
fn flag_of_another_type() {
    assert_diagnostics!(r#"a flag called ratio is "-r" or "--ratio", it is a float."#);
}

#[test]
fn system_sentence_says_what_is_missing() {
    assert_diagnostics!(lines(
        r#"
Wait 5.
Open a file called notes at "notes.txt".
Print notes's size.
Print arguments's third.
"#
    ));
}

#[test]
fn library_is_seen_by_name_and_version() {
    assert_diagnostics!(lines(
        r#"
see "./libmath.so".
see "./libmath.lib".
"#
    ));
}

#[test]
fn file_that_cannot_be_seen() {
    assert_diagnostics!(r#"see "./missing.vox". Print 'its function' of 1."#);
}

#[test]
fn every_independent_error_is_reported_once() {
    assert_diagnostics!(lines(
        "
a number called total is 1 add.
If total is then, print total, print 2.
Otherwise, print [1, 2 3].
Print total.
"
    ));
}

#[test]
fn error_in_a_seen_file_names_that_file() {
    assert_diagnostics!("main.vox" => "see \"./parts.vox\".", "parts.vox" => "Print 1 add.");
}

#[test]
fn misspelled_word_within_a_sentence_is_one_error() {
    assert_diagnostics!(
        r"
a number claled limit is 2.
For ecah n form 1 to limit, print n.
"
    );
}

#[test]
fn thing_with_a_word_missing_is_still_defined() {
    assert_diagnostics!(
        r#"
A thing note has a text called body.
A thing called page: a note called top, number called width.

a page called cover.
Print "{cover's top's body} {cover's width}".
"#
    );
}

#[test]
fn sentences_that_cannot_start() {
    assert_diagnostics!(
        r"
Set total to 1.
Add 2 to total.
Then print total.
Frobnicate total.
total 5.
element 1 of [1].
"
    );
}

#[test]
fn known_verbs_with_the_wrong_words() {
    assert_diagnostics!(
        r#"
Run "ls".
Copy the file "a" to "b".
"#
    );
}

#[test]
fn values_that_cannot_be_read() {
    assert_diagnostics!(
        r"
Print 1 add each n from [1].
Print negative 5.
a buffer called data.
If data is full then, print 1.
a list called items is empty.
Print element of items.
Print [,].
"
    );
}

#[test]
fn sentences_that_run_on() {
    assert_diagnostics!(
        r#"
Print 2 - 1.
Print 1 and print 2.
Exit 1 2.
Set total to 1.
Print total 2.
Print f"{total}".
"#
    );
}

#[test]
fn headers_that_go_wrong() {
    assert_diagnostics!(
        r#"
While true.

If 1 is 1 is 1 then, print 1.

If "notes" exists then, print 1.

Print 1, but if true print 2, but print 3.
"#
    );
}

#[test]
fn declarations_that_go_wrong() {
    assert_diagnostics!(
        r"
a list of numbers called items.
a number called total to 1.
a buffer called data with 64.
a buffer called page is 64 bytes in all.
Set total too 2.
a number called 5.
"
    );
}

#[test]
fn definitions_that_go_wrong() {
    assert_diagnostics!(
        r"
To half with a number called n returning a number. Return a number, n.

A thing called point has a number called x and a number called y.

Library tools version 1.
"
    );
}

#[test]
fn sentences_that_stop_short() {
    assert_diagnostics!(
        r"
a list called items is [1].
Append 1 items.
Copy 1.
Print 1 without.
Print element 1 in items.
Print items's.
Print 1 as.
Print each n from items treating 1.
Print 1 add

Print 2.
"
    );
}

#[test]
fn holes_that_go_wrong() {
    assert_diagnostics!(
        r#"
Set total to 1.
Print "{total 2}".
Print "{1 2}".
Print "{\"open}".
Print "\{total} \xZ".
"#
    );
}

#[test]
fn float_too_large() {
    assert_diagnostics!(&format!("Print 1{}.0.", "0".repeat(309)));
}

#[test]
fn quotes_inside_a_hole() {
    assert_diagnostics!(
        r#"
a map called ages is {}.
Print "{ages's "Ann"}".
Print "{ages's \"Ann}".
"#
    );
}

#[test]
fn a_broken_header_leaves_its_function_unremarked() {
    assert_diagnostics!(
        r#"
To greet with a text called.
    Print "hello".

To do the span around.
    Print 1.
"#
    );
}

#[test]
fn places_that_cannot_be_written() {
    assert_diagnostics!(
        r#"
a list called rows is [].
Set {1 add 2}'s "total" to 3.
Set {element 1 of rows to 3.
Set the length of rows to 3.
Append each row's length from rows to rows.
Print rows to standard error.
"#
    );
}

#[test]
fn an_executable_is_no_source() {
    assert_diagnostics!("\x7FELF");
}

#[test]
fn several_subjects_and_a_hole_that_stop_short() {
    assert_diagnostics!(
        r#"
If 1, 2 3 are even then, print "yes".
Print "{1 add \"two} and {3}".
see shapes version "1.0" from shapes.
"#
    );
}

#[test]
fn later_branch_after_an_inner_otherwise() {
    let source = "a number called x is 1.
If x is 1,
    If x is 2, print 1.
    Otherwise, print 2..
But if x is 3, print 3.
";
    assert_diagnostics!(source);
    assert_eq!(crate::harness::run(&source.replace("..", "...")), "2\n");
}
