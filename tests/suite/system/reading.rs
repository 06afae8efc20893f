//! Reading loses nothing: not to a relative, not of a datagram, and not of a file with no size.

use super::{assert_lines, run_in_shell};
use crate::harness::run;

#[test]
fn parent_and_child_take_turns_at_the_lines_of_one_file() {
    let source = r#"
Open a file for reading called source at arguments's first.
Create a pipe with a reader called 'child may' and a writer called 'to child'.
Create a pipe with a reader called 'parent may' and a writer called 'to parent'.
a buffer called row.
To pass with a text called who.
    Read line from source into row.
    Print "{who} {row}" without newline.

pass of "parent".
If fork the process is 0 then,
    Repeat 2 times,
        Read line from 'child may' into row,
        pass of "child",
        Write a newline to 'to parent'.
    Exit.

Repeat 2 times,
    pass of "parent",
    Write a newline to 'to child',
    Read line from 'parent may' into row.
pass of "parent"."#;
    let expected = [
        "parent 1", "parent 2", "child 3", "parent 4", "child 5", "parent 6",
    ];
    for script in [
        "./main digits",
        "./main /dev/stdin < digits",
        "cat digits | ./main /dev/stdin",
    ] {
        assert_lines(
            &run_in_shell(&format!("seq 9 > digits; {script}"), source),
            &expected,
        );
    }
}

#[test]
fn a_datagram_of_any_size_is_read_whole() {
    let source = r#"
Listen on a datagram socket called post at "./post".
Connect a datagram socket called sender to "./post".
a buffer called big is "{arguments's count:100000}\n".
a buffer called got.
Write big to sender.
Read from post into got.
Print got's size.
Write "one\ntwo\n" to sender.
Write big to sender.
Repeat 3 times,
    Read line from post into got,
    Print got's size.
"#;
    for ending in ["", "If arguments's count is 9 then, fork the process."] {
        assert_lines(
            &run(&format!("{source}{ending}")),
            &["100001", "4", "4", "100001"],
        );
    }
}

#[test]
fn a_file_with_no_size_raises_the_flag_only_if_it_has_more() {
    let source = r#"
To measure with a number called room.
    Open a file for reading called source at "/proc/sys/kernel/ostype".
    a buffer called chunk is room bytes in size.
    While true,
        Read from source into chunk,
        On error print "more after " without newline.
        If chunk is empty then, return.
        Print "{chunk trimmed}/{chunk's size}".

measure of each room from [4, 6, 7]."#;
    assert_lines(
        &run(source),
        &["more after Linu/4", "x/2", "Linux/6", "Linux/6"],
    );
}

#[test]
fn a_file_with_no_size_is_the_same_in_chunks() {
    let source = r#"
Open a file for reading called source at "/proc/filesystems".
a buffer called chunk is arguments's first as a number bytes in size.
While true,
    Read from source into chunk,
    If chunk is empty then, exit.
    Print chunk without newline."#;
    let script = "for room in 1 2 64; do ./main $room | cmp - /proc/filesystems && echo same; done";
    assert_lines(&run_in_shell(script, source), &["same"; 3]);
}
