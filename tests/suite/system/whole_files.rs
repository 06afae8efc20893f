//! Whole files, their replacement, and reading by lines and counts.

use super::{assert_lines, run_in_shell, run_isolated};
use crate::harness::{Folder, run};

#[test]
fn contents_are_read_to_the_end_whatever_size_is_claimed() {
    let source = r#"
a text called status is the contents of "/proc/self/status".
Print status starts with "Name:" and status ends with "\n".
Print {the contents of the file "/sys/devices/system/cpu/online"}'s length is less than 100.
Print {the contents of "big"}'s length.
a buffer called line.
Read line from standard input into line.
Print "{line trimmed} {the contents of standard input is the contents of \"big\"}".
Print the contents of "absent" is empty.
On error print the error's reason.
Print the contents of "." is empty.
On error print the error's reason."#;
    let script = "seq 200000 >big; (echo first; cat big) | ./main";
    let expected = [
        "1",
        "1",
        "1288895",
        "first 1",
        "1",
        "no such file or directory",
        "1",
        "is a directory",
    ];
    assert_lines(&run_in_shell(script, source), &expected);
}

#[test]
fn a_whole_file_that_cannot_be_read_or_written_is_reported() {
    let source = r#"Set _ to the contents of "absent".
Write "x" to the file "/dev/full".
Append "x" to the file "absent/log".
Replace the file "/dev/null" with "x".
For each line in the file "absent", print line."#;
    let expected = [
        "main.vox:1: cannot read the file: no such file or directory",
        "main.vox:2: cannot write to the file: no space left on device",
        "main.vox:3: cannot append to the file: no such file or directory",
        "main.vox:4: cannot replace the file: invalid argument",
        "main.vox:5: cannot read the file: no such file or directory",
    ];
    assert_lines(&Folder::new().build(source, &[]).run().failure(), &expected);
}

#[test]
fn replacing_keeps_the_mode_and_follows_links() {
    let source = r#"
Open a file for reading called before at "d/real".
Replace the file "alias" with "new".
Print "{the contents of before} {the contents of \"d/real\"}".
Replace the file "dangling" with "made".
Replace the file "loop" with "x".
On error print the error's reason.
Replace the file "d" with "x".
On error print the error's reason."#;
    let script = "umask 027; mkdir d; printf old >d/real; chmod 4604 d/real
        ln -s real d/near; ln -s d/near alias; ln -s d/later dangling; ln -s loop loop
        ./main; stat -c '%n %a %F' alias d/*; ls -A d | wc -l";
    let expected = [
        "old new",
        "too many levels of symbolic links",
        "is a directory",
        "alias 777 symbolic link",
        "d/later 640 regular file",
        "d/near 777 symbolic link",
        "d/real 4604 regular file",
        "3",
    ];
    assert_lines(&run_in_shell(script, source), &expected);
}

#[test]
#[ignore = "needs user namespaces"]
fn a_replacement_that_fails_leaves_the_old_file_and_nothing_else() {
    let source = r#"
Replace the file "d/data" with 100000 random bytes.
On error print "{the error's reason}: {the contents of \"d/data\"} {the entries of \"d\"}".
Replace the file "d/data" with "new".
Print "{the contents of \"d/data\"} {the entries of \"d\"}"."#;
    let script = "mkdir d; mount -t tmpfs -o size=16k none d; printf old >d/data; ./main
        mount -t tmpfs none /proc; ./main";
    let expected = [
        r#"no space left on device: old ["data"]"#,
        r#"new ["data"]"#,
        r#"no space left on device: new ["data"]"#,
        r#"new ["data"]"#,
    ];
    assert_lines(&run_isolated(script, source), &expected);
}

#[test]
#[ignore = "needs strace"]
fn a_replacement_is_synced_before_it_is_renamed_and_its_directory_after() {
    let folder = Folder::new();
    drop(folder.build(r#"Replace the file "data" with "new"."#, &[]));
    let script = "strace -o trace -e write,fsync,renameat2 ./main; grep -o '^[a-z2]*(' trace";
    let calls = folder.shell(script).run().success();
    assert_lines(&calls, &["write(", "fsync(", "renameat2(", "fsync("]);
}

#[test]
fn a_loop_over_lines_gives_what_splitting_does() {
    let source = r#"
To 'first line' of a text called path.
    For each line in the file path,
        Return a text, line.
    Return a text, "none".

For each sample in ["", "\n", "a", "a\r\nb\n\n\r\nc\r", "\0\r\r\n"],
    Write sample to the file "sample",
    a list called lines is [],
    Append each line from the file "sample" to lines.
    Print lines is sample split into lines.

Write "1\n2\n3\n4\n" to the file "sample".
Open a file for reading called source at "sample".
For each line in source,
    If line is "1" then, continue.
    If line is "3" then, break.
    Print line.
Print "{line} {the contents of source trimmed}".
Repeat 2000 times, set _ to 'first line' of "sample".
Print 'first line' of "sample".
Try,
    For each line in the file "absent", print line.
    Print "not reached".
On error print the error's number."#;
    assert_lines(
        &run(source),
        &["1", "1", "1", "1", "1", "2", "3 4", "1", "2"],
    );
}

#[test]
fn a_loop_over_lines_runs_in_constant_memory() {
    let source = "a number called total is 0.
For each line in standard input, set total to total add line's length.
Print total.";
    let folder = Folder::new();
    drop(folder.build(source, &[]));
    let script = "yes 123456789 | head -c 40000000 | (ulimit -v 16000; ./main)";
    assert_eq!(folder.shell(script).run().success(), "36000000\n");
}

#[test]
fn counted_reads_take_just_what_is_asked() {
    let source = r#"
Create a pipe with a reader called outlet and a writer called inlet.
a buffer called got.
Write "abc\ndefgh" to inlet.
Read at most 2 bytes from outlet into got.
Print got.
Read line from outlet into got.
Print got trimmed.
Read exactly 0 bytes from outlet into got.
Read exactly 1 byte from outlet into got.
Print got.
Read what has arrived from outlet into got.
Print got.
a buffer called small is 2 bytes in size.
Write "12345" to inlet.
Read exactly 3 bytes from outlet into small.
On error print the error's reason.
Read at most 3 bytes from outlet into small.
Print small.
Close inlet.
Read exactly 4000000000000 bytes from outlet into got.
On error print "{got}: {the error's reason}".
Read exactly 1 byte from outlet into got.
Read at most 1 byte from outlet into got.
On error print "not reached".
Read exactly 300000 bytes from standard input into got.
Print "{got's size} {the length of the contents of standard input}"."#;
    let expected = [
        "ab",
        "c",
        "d",
        "efgh",
        "no room in the buffer",
        "12",
        "345: the input ends too soon",
        "300000 7",
    ];
    let script = "head -c 300007 /dev/zero | ./main";
    assert_lines(&run_in_shell(script, source), &expected);
}
