//! Values of the wrong type, and what each fix is.

#[test]
fn every_independent_error_in_one_run() {
    assert_diagnostics!(
        r#"
a number called count is "5".
a text called label is count.
Print missing add 1.
Print count add 1.
"#
    );
}

#[test]
fn assignment_points_at_the_declaration() {
    assert_diagnostics!(
        r"
a number called count is 1.
Set count to count divide 2.5.
a float called ratio is 0.5.
Set ratio to 2.
"
    );
}

#[test]
fn text_that_no_cast_would_fix() {
    assert_diagnostics!(r#"a number called count is "five"."#);
}

#[test]
fn nothing_needs_a_value() {
    assert_diagnostics!(r"a text called label is nothing.");
}

#[test]
fn collections_and_scalars() {
    assert_diagnostics!(
        r"
a list called items is 5.
a text called shown is items.
a number called count is items.
a map called table is true.
"
    );
}

#[test]
fn time_is_read_through_properties() {
    assert_diagnostics!(
        r"
a time called now is current time.
a text called stamp is now.
"
    );
}

#[test]
fn argument_of_the_wrong_type() {
    assert_diagnostics!(
        r#"
To greet with a text called who. Print who.

To fill with a buffer called sink. clear sink.

greet with 5.
fill with "words".
"#
    );
}

#[test]
fn result_of_the_wrong_type() {
    assert_diagnostics!(r"To label. Return a text, 5.");
}

#[test]
fn wrong_number_of_arguments() {
    assert_diagnostics!(
        r#"
To sum with a number called left and a number called right. Return a number, left add right.

To ping. Print "pong".

Print sum of 1.
Print sum of 1 and 2 and 3.
ping with 1.
"#
    );
}

#[test]
fn function_without_a_result() {
    assert_diagnostics!(
        r#"
To ping. Print "pong".

Print ping.
"#
    );
}

#[test]
fn result_without_a_type() {
    assert_diagnostics!(
        r#"
To label. Return "hi".

Print label.
"#
    );
}

#[test]
fn arithmetic_on_other_types() {
    assert_diagnostics!(
        r#"
a text called word is "a".
a value called held is 1.
Print word add 1.
Print held multiply 2.
Print nothing add 1.
Print 1.5 bit-and 1.
"#
    );
}

#[test]
fn types_without_an_order() {
    assert_diagnostics!(
        r#"
a text called word is "a".
a value called held is 1.
If word is less than "b" then, print 1.
If held is less than 2 then, print 2.
If [1] is less than 2 then, print 3.
"#
    );
}

#[test]
fn tests_of_the_wrong_subject() {
    assert_diagnostics!(
        r#"
a timer called clock.
If "a" is even then, print 1.
If clock is empty then, print 2.
If clock then, print 3.
"#
    );
}

#[test]
fn timers_are_not_data() {
    assert_diagnostics!(
        r"
a timer called clock.
Print clock.
a value called held is clock.
Print [clock].
"
    );
}

#[test]
fn casts_that_cannot_work() {
    assert_diagnostics!(
        r#"
Print "6 eggs" as a number.
Print "12g" as a hex number.
Print [1] as a number.
"#
    );
}

#[test]
fn only_a_value_is_retyped() {
    assert_diagnostics!(
        r"
a number called count is 5.
count is a text.
"
    );
}

#[test]
fn files_and_times_need_a_start() {
    assert_diagnostics!(
        r"
Create a file called source.
Create a time called now.
"
    );
}

#[test]
fn specifiers_that_do_not_suit() {
    assert_diagnostics!(
        r#"
a text called word is "a".
a float called ratio is 0.5.
Print "{word:.2} {ratio:x}".
"#
    );
}

#[test]
fn unknown_properties() {
    assert_diagnostics!(
        r#"
a list called items is [1].
a map called ages is {}.
open a file for reading called source at "notes".
Print items's lenght.
Print items's hour.
Print ages's ada.
Print source's exists.
"#
    );
}

#[test]
fn property_takes_no_arguments() {
    assert_diagnostics!(
        r"
a list called items is [1].
Print items's sorted with 2.
"
    );
}

#[test]
fn reads_from_the_wrong_owner() {
    assert_diagnostics!(
        r#"
a number called count is 1.
Print element 1 of count.
Print count's "key".
Print byte 1 of count.
"#
    );
}

#[test]
fn the_help_suits_what_a_sentence_reads_or_writes() {
    assert_diagnostics!(
        r#"
a text called word is "a".
Read line from standard input into row.
Read line from standard input into word.
Sort scores.
Write word to "notes.txt".
Print element 1 of word.
"#
    );
}

#[test]
fn layouts_that_do_not_suit() {
    assert_diagnostics!(
        r#"
a text called word is "w".
a float called ratio is 0.5.
Print "{word:,} {ratio:h} {word:<{word}} {word's length:+x} {word's length:e}"."#
    );
}

#[test]
fn loops_over_what_has_no_items() {
    assert_diagnostics!(
        r#"
a map called ages is {}.
a number called count is 3.
For each age in ages, print age.
For each step in count, print step.
"#
    );
}

#[test]
fn appends_to_what_cannot_grow() {
    assert_diagnostics!(
        r#"
a number called count is 1.
a buffer called line.
append "b" to count.
append 5 to line.
"#
    );
}

#[test]
fn changes_to_what_cannot_change() {
    assert_diagnostics!(
        r#"
a text called word is "a".
a map called ages is {}.
Increment word.
Set word's length to 3.
Set ages's keys to [].
Set byte 1 of word to 65.
"#
    );
}

#[test]
fn system_sentences_check_their_slots() {
    assert_diagnostics!(
        r#"
a number called count is 1.
a value called held is "a".
open a file for writing called log at "log".
Free count.
Write count to log.
Write held to log.
Write "a" to count.
"#
    );
}

#[test]
fn treating_needs_one_type() {
    assert_diagnostics!(
        r#"
Print each step from 1 to 3 treating "a" as "b".
Print each step from 1 to 3 treating 1 as "b".
"#
    );
}

#[test]
fn flags_out_of_order() {
    assert_diagnostics!(
        r#"
a flag called loud is "-l" or "--loud", it is a boolean.
Print loud.
Parse flags.
a flag called width is "-w" or "--width", it is a number with default "wide".
"#
    );
}

#[test]
fn flag_inside_a_function() {
    assert_diagnostics!(
        r#"
To prepare.
    a flag called loud is "-l" or "--loud", it is a boolean.

prepare.
"#
    );
}

#[test]
fn value_is_retyped_only_to_a_scalar() {
    assert_diagnostics!("a value called held is 1.\nheld is a list.");
}

#[test]
fn arguments_that_suit_no_one_overload() {
    assert_diagnostics!(r#"Print "abc" contains [1]."#);
}

#[test]
fn appends_to_a_map_and_a_number() {
    assert_diagnostics!(
        "a map called ages is {}.\na number called count is 1.\nappend 1 to ages.\nappend 1 to count."
    );
}

#[test]
fn loops_over_what_they_cannot() {
    assert_diagnostics!(
        r#"
a timer called watch.
For each lap in watch, print lap.
For each truth in true, print truth.
For each n from 0.5 to "ten", print n.
Repeat "ten" times, print 1.
"#
    );
}

#[test]
fn map_where_another_type_belongs() {
    assert_diagnostics!(
        r#"
A thing called point has a number called x.

a map called fields is {"x": 1}.
a list called parts is fields.
a point called origin is fields.
Copy "x" to fields.
"#
    );
}

#[test]
fn appending_a_byte() {
    assert_diagnostics!(
        r#"
a buffer called out.
a text called word is "".
a list called codes is [].
Append 65 to out.
Append 'A' to word.
Append byte 65 to codes.
Append byte out to out.
"#
    );
}

#[test]
fn removing_what_is_no_path() {
    assert_diagnostics!(
        r#"
a list called names is [].
Remove names.
Remove names's length.
Remove names's "key".
"#
    );
}

#[test]
fn a_text_is_no_list() {
    assert_diagnostics!(
        r#"
a text called word is "abc".
Print word reversed.
"#
    );
}

#[test]
fn a_file_and_a_time_have_no_default() {
    assert_diagnostics!(
        r#"
a file called source.
a time called began.
"#
    );
}

#[test]
fn inferred_float_does_not_lose_its_fraction() {
    assert_diagnostics!(
        r#"
A thing called bill has a number called total.

To charge with a number called cents.
    Return a number, cents add prices's "tea".

a map called prices is {}.
Set prices's "tea" to 1.5.
a bill called tab.
For each price in prices's values,
    Set tab's total to tab's total add price,
    Print charge with {price multiply 100},
    a number called whole is price,
    Print whole add {price as a number}.
"#
    );
}

#[test]
fn key_or_property() {
    assert_diagnostics!(
        r#"
To first_of with a value called row and a text called first.
    Print row's first.
    Remove row's first.

a map called pages is {"html": 5}.
a text called size is "html".
Print pages's size.
Set pages's size to 1.
Remove pages's size.
"#
    );
}

#[test]
fn property_asked_of_a_path() {
    assert_diagnostics!(
        r#"
a text called path is "notes.txt".
Print the size of path.
Print the size of 5.
"#
    );
}
