//! Pipes and redirection, and the bytes that wait in memory on either side of them.

use super::{assert_lines, run_in_shell};
use crate::harness::run;

#[test]
fn prints_and_writes_to_both_streams_keep_their_order() {
    let source = r#"
Print "one".
Write "two\n" to standard error.
Print "three".
Write "four\n" to standard output."#;
    let printed = run_in_shell("./main 2>&1; ./main 2>&1 > /dev/null", source);
    assert_lines(&printed, &["one", "two", "three", "four", "two"]);
}

#[test]
fn what_was_printed_before_a_redirection_goes_to_the_old_place() {
    let source = r#"
Open a file for writing called log at "log".
For each round from 1 to 2, print "before {round}".
Redirect standard output to log.
Redirect standard error to standard output.
Close log.
Print "after".
Write "complaint\n" to standard error.
Execute "/bin/echo" with arguments ["executed"]."#;
    let expected = [
        "before 1",
        "before 2",
        "log:",
        "after",
        "complaint",
        "executed",
    ];
    assert_lines(
        &run_in_shell("./main; echo log:; cat log", source),
        &expected,
    );
}

const NEXT_LINE: &str = r#"
a buffer called row.
To pass with a file called source.
    Read line from source into row.
    Print row without newline.

"#;

#[test]
fn no_line_is_lost_or_repeated_across_a_redirection() {
    let source = NEXT_LINE.to_owned()
        + r#"
Open a file for reading called other at arguments's first.
pass of standard input.
pass of other.
Redirect standard input from other.
pass of standard input.
pass of other.
pass of standard input.
Close other.
Open a file for reading called unrelated at "letters".
pass of unrelated.
pass of standard input.
Execute "/bin/cat"."#;
    let expected = ["a", "1", "2", "3", "4", "a", "5", "6", "b"];
    for script in [
        "{ ./main digits; cat; } < letters",
        "mkfifo queue; cat digits > queue & cat letters | { ./main queue; cat; }",
    ] {
        let script = format!("seq 6 > digits; printf 'a\\nb\\n' > letters; {script}");
        assert_lines(&run_in_shell(&script, &source), &expected);
    }
}

#[test]
fn a_child_that_exits_leaves_the_lines_that_it_did_not_read() {
    let source = NEXT_LINE.to_owned()
        + r#"
pass of standard input.
If fork the process is 0 then, pass of standard input, exit.
reap any child.
pass of standard input."#;
    let script = "seq 4 > digits; { ./main; cat; } < digits";
    assert_lines(&run_in_shell(script, &source), &["1", "2", "3", "4"]);
}

#[test]
fn a_pipe_ends_when_its_last_writer_goes() {
    let source = r#"
Create a pipe with a reader called outlet and a writer called inlet.
If fork the process is 0 then,
    Redirect standard output to inlet,
    Execute the command "seq" with arguments ["100000"].
Close inlet.
a buffer called all.
Read from outlet into all.
Print "{all's size} {outlet's readable} {outlet's writable}"."#;
    assert_eq!(run(source), "588895 1 0\n");
}

#[test]
fn pipes_close_with_their_last_name() {
    let source = r#"
Repeat 1000 times,
    Create a pipe with a reader called outlet and a writer called inlet,
    On error print the error's reason, exit..
Print "none leaked"."#;
    assert_eq!(
        run_in_shell("ulimit -n 16; ./main", source),
        "none leaked\n"
    );
}

#[test]
fn only_standard_streams_outlast_execute() {
    let source = r#"
Create a pipe with a reader called outlet and a writer called inlet.
Open a file for reading and writing called scratch at "scratch".
Redirect standard input from outlet.
Redirect standard error to scratch.
Execute "/bin/sh" with arguments ["-c", "for n in 0 1 2 3 4 5; do test -e /proc/$$/fd/$n && echo $n; done; true"]."#;
    // With streams closed, the kernel offers their places to the pipe and the file.
    for script in ["./main", "./main <&- 2>&-"] {
        assert_lines(&run_in_shell(script, source), &["0", "1", "2"]);
    }
}

#[test]
fn closing_a_file_that_was_opened_in_a_streams_place_leaves_the_stream() {
    let source = r#"
Open a file for reading and writing called console at "console".
Redirect standard input from console.
Close console.
Execute "/bin/cat"."#;
    assert_eq!(
        run_in_shell("echo kept > console; ./main <&-", source),
        "kept\n"
    );
}

#[test]
fn a_closed_file_redirects_nothing() {
    let source = r#"
Open a file for reading called missing at "no/such/folder".
Redirect standard output to missing.
On error print the error's reason."#;
    assert_eq!(run(source), "bad file descriptor\n");
}

#[test]
fn a_file_open_both_ways_keeps_its_bytes_and_has_one_position() {
    let source = NEXT_LINE.to_owned()
        + r#"
Open a file for reading and writing called both at "digits".
pass of both.
Write "X\n" to both.
pass of both.
Redirect standard output to both.
Read line from both into row.
Print "Y"."#;
    let printed = run_in_shell("seq 6 > digits; ./main; cat digits", &source);
    assert_lines(&printed, &["1", "3", "1", "X", "3", "4", "Y", "6"]);
}
