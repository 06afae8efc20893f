//! What is known of a file, changing that, ways to open one, locks, and open directories.

use super::{assert_lines, run_in_shell};
use crate::harness::run;

#[test]
fn every_fact_is_what_stat_says() {
    let source = r#"
For each path in arguments's all,
    Examine a file called f at path,
    Print "{the file size of f} {the disk usage of f divide 512} {the link count of f} " without newline,
    Print "{the owner of f} {the group of f} {the major number of f} {the minor number of f} " without newline,
    Print "{the access time of f} {the modification time of f} {the change time of f} " without newline,
    Print "{the modification time of f in nanoseconds} {f's size} {f's modified} {f's accessed}",
    If the kind of f is "link" then, continue.
    If the identity of f is not the identity of path or the device of f is not the device of path
            or the permissions of f is not f's permissions or the file size of path is not f's size then,
        Print "{path} differs"."#;
    let script = "seq 3000 >data; ln data twin; ln -s data alias; mkdir d; truncate -s 5G sparse
        touch -a -d @1000 data; touch -m -d @2000.123456789 data; set -- data alias d sparse /dev/null
        ./main $@ >ours; stat -c '%s %b %h %u %g %Hr %Lr %X %Y %Z %.9Y %s %Y %X' $@ | tr -d . | diff - ours";
    assert_eq!(run_in_shell(script, source), "");
}

#[test]
fn times_and_lengths_change_as_asked() {
    let source = r#"
Write "abc" to the file "data".
Create symbolic link from "data" to "alias".
Change the access time of "alias" to 7 as a time.
Change the modification time of "alias" to -1500000000 nanoseconds.
Change the modification time of the link "alias" to 5000000000 as a time.
Examine a file called link at "alias".
Print "{the access time of \"data\"} {the modification time of \"data\" in nanoseconds} {link's modified}".
Open a file for reading and writing called f at "data".
Truncate f to 5000000000 bytes.
Print f's size.
Truncate "data" to 2 bytes.
Change the modification time of f to 9 as a time.
Change the permissions of f to 0o604.
Print "{the contents of f} {f's modified} {f's permissions:o}".
Truncate "absent" to 0 bytes.
On error print the error's reason."#;
    let expected = [
        "7 -1500000000 5000000000",
        "5000000000",
        "ab 9 0o604",
        "no such file or directory",
    ];
    assert_lines(&run(source), &expected);
}

#[test]
fn a_file_opens_only_if_it_is_new_or_only_if_it_exists() {
    let source = r#"
Create symbolic link from "elsewhere" to "trap".
Open a new file for writing called f at "trap".
On error print "{the error's reason} {\"elsewhere\" is available}".
Open an existing file for appending called f at "log".
On error print "{the error's reason} {\"log\" is available}".
Open a new file for appending called f at "log" with permissions 0o666.
Write "one" to f.
Open an existing file for appending called f at "log".
Write " two" to f.
Open an existing file for reading and writing called f at "log".
Create a directory called "private" with permissions 0o707.
Print "{the contents of f} {f's permissions:o} {the permissions of \"private\":o}"."#;
    let expected = [
        "file exists 0",
        "no such file or directory 0",
        "one two 0o644 0o705",
    ];
    assert_lines(&run_in_shell("umask 022; ./main", source), &expected);
}

#[test]
fn readers_share_a_lock_and_a_writer_waits_for_them() {
    let source = r#"
Open a file for writing called one at "lock".
Open a file for reading called other at "lock".
Lock one for reading.
Lock other for reading without waiting.
On error print "not shared".
Lock other without waiting.
On error print "taken".
If fork the process is 0 then,
    Wait 20 milliseconds,
    Print "unlocking",
    Unlock one,
    Exit.
Lock other.
Print "locked"."#;
    assert_lines(&run(source), &["taken", "unlocking", "locked"]);
}

#[test]
fn temporary_files_are_private_and_lie_in_tmpdir() {
    let source = r#"
Create a temporary file called scratch.
Write "kept" to scratch.
Seek scratch to byte 1.
Print "{the contents of scratch} {the entries of \"t\"}".
a text called folder is a new temporary directory.
Repeat 100 times, set path to a new temporary file in folder.
Print "{folder starts with \"t/\"} {the permissions of folder:o} {the length of the entries of folder}".
Set path to a new temporary file in "absent".
On error print "[{path}] {the error's reason}"."#;
    let printed = run_in_shell("mkdir t; TMPDIR=t ./main", source);
    let expected = ["kept []", "1 0o700 100", "[] no such file or directory"];
    assert_lines(&printed, &expected);
}

#[test]
fn a_path_inside_a_directory_never_leaves_it_and_may_be_very_long() {
    let source = r#"
Open a directory called top at "top".
For each path in ["/etc", "..", "in/..", "out", "out/x", "out/", "in//./", "in/file", ""],
    Examine a file called entry at path inside top,
    On error print "{path}: {the error's reason}", continue.
    Print "{path}: {the kind of entry}".

Create a hard link from "out/x" inside top to "stolen".
On error print the error's reason.
a text called deep is ".".
Change directory to top.
Repeat 1000 times,
    Create a directory called "folder",
    Append "/folder" to deep,
    Change directory to "folder".
Open a directory called bottom at deep inside top.
Open a directory called outer above bottom.
Print "{the identity of bottom is the identity of \".\"} {the entries of outer} {the entries of outer}"."#;
    let script = "mkdir -p top/in; touch x top/in/file; ln -s .. top/out; ./main; rm -r top";
    let expected = [
        "/etc: the path leaves the folder",
        "..: the path leaves the folder",
        "in/..: the path leaves the folder",
        "out: link",
        "out/x: not a directory",
        "out/: not a directory",
        "in//./: directory",
        "in/file: file",
        ": no such file or directory",
        "not a directory",
        r#"1 ["folder"] ["folder"]"#,
    ];
    assert_lines(&run_in_shell(script, source), &expected);
}
