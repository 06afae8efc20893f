//! Every system sentence is made to fail, with a handler and without one.

use super::{assert_lines, run_in_shell};
use crate::harness::{Folder, Outcome};

/// What the sentences work on. `main` is a regular file, and nothing here has any privilege.
const SETTING: &str = r#"
Open a file for writing called brim at "/dev/full".
Open a file for reading called plain at "main.vox".
Open a file for reading called folder at ".".
Open a file for reading called missing at "absent".
Open a file for reading called shut at "main.vox".
Close shut.
Create a pipe with a reader called outlet and a writer called inlet.
Listen on a socket called server at "./server".
Listen on a datagram socket called post at "./post".
Connect a datagram socket called sender to "./post".
Create symbolic link from "loop" to "loop".
Create a device node called "queue" with type "p" major 0 minor 0.
a buffer called got.
a buffer called small is 2 bytes in size.
a number called bad is 0 subtract arguments's count.
a number called nobody is 2147483646 add arguments's count.
"#;

/// A sentence, the words of its report, and the reason.
#[rustfmt::skip]
const REPORTED: &[(&str, &str, &str)] = &[
    (r#"Open a file for writing called f at "absent/f""#, "open the file", ABSENT),
    (r#"Open a file for appending called f at ".""#, "open the file", "is a directory"),
    (r#"Open a file for reading and writing called f at "absent/f""#, "open the file", ABSENT),
    ("Open a file for writing called f at bad", "open the file", CLOSED),
    ("Open a file for reading and writing called f at bad", "open the file", CLOSED),
    ("Read from folder into got", "read the file", "is a directory"),
    ("Read from missing into got", "read the file", ABSENT),
    ("Read from shut into got", "read the file", CLOSED),
    ("Read line from folder into got", "read the line", "is a directory"),
    ("Read line from missing into got", "read the line", ABSENT),
    ("Read line from plain into got, Read line from plain into small", "read the line", NO_ROOM),
    (r#"Write "x" to brim"#, "write to the file", "no space left on device"),
    ("Write got to shut", "write to the file", CLOSED),
    ("Write a newline to plain", "write to the file", CLOSED),
    ("Seek outlet to byte 1", "seek in the file", "illegal seek"),
    ("Seek shut to line 1", "seek in the file", CLOSED),
    ("Sync inlet", "sync the file", INVALID),
    ("Redirect standard input from shut", "redirect the stream", CLOSED),

    (r#"Delete the file ".""#, "delete the file", "is a directory"),
    (r#"Create a directory called "absent/d""#, "create the directory", ABSENT),
    (r#"Create a directory called "main""#, "create the directory", TAKEN),
    (r#"Create a directory called "main/d" with its parents"#, "create the directory", NO_FOLDER),
    (r#"Remove the directory "main""#, "remove the directory", NO_FOLDER),
    (r#"Change directory to "absent""#, "change directory", ABSENT),
    (r#"Create symbolic link from "other" to "loop""#, "create the link", TAKEN),
    (r#"Create a device node called "main" with type "p" major 0 minor 0"#, "create the device node", TAKEN),
    (r#"Rename "absent" to "other""#, "rename the file", ABSENT),
    (r#"Set _ to the entries of "main""#, "list the directory", NO_FOLDER),
    (r#"Set _ to the kind of "loop" following links"#, "examine the path", LOOP),
    (r#"Set _ to the permissions of "loop""#, "examine the path", LOOP),
    (r#"Set _ to the owner of "loop""#, "examine the path", LOOP),
    (r#"Set _ to the group of "loop""#, "examine the path", LOOP),
    (r#"Set _ to the link target of "main""#, "read the link", INVALID),
    (r#"Change the permissions of "absent" to 0"#, "change the permissions", ABSENT),
    (r#"Change the owner of "absent" to 0"#, "change the owner", ABSENT),
    (r#"Change the group of "absent" to 0"#, "change the group", ABSENT),

    (r#"Mount "none" at "absent" with type "tmpfs""#, "mount", ABSENT),
    (r#"Mount "none" at "absent" with type "tmpfs" with options "ro""#, "mount", ABSENT),
    (r#"Unmount "loop""#, "unmount", LOOP),
    (r#"Unmount "loop" lazily"#, "unmount", LOOP),
    (r#"Pivot root to "a\0" with old root "b""#, "pivot root", INVALID),
    (r#"Change root to "absent""#, "change root", ABSENT),
    (r#"Switch root to "absent""#, "switch root", REFUSED),
    (r#"Load the kernel module "absent""#, "load the module", ABSENT),

    ("reap child bad", "reap", INVALID),
    ("reap any child in process group bad", "reap", INVALID),
    ("Send signal bad to process nobody", "send the signal", INVALID),
    ("Send signal 0 to process group bad", "send the signal", INVALID),
    ("Send signal bad to my process group", "send the signal", INVALID),
    ("Catch signal bad", "catch the signal", INVALID),
    ("Ignore signal bad", "ignore the signal", INVALID),
    ("Restore signal bad", "restore the signal", INVALID),
    ("Change user to 0", "change user", REFUSED),
    ("Change group to 0", "change group", REFUSED),
    ("Start a new session", "start a session", REFUSED),
    ("Start a new session with the terminal plain", "start a session", REFUSED),
    ("Take the foreground of plain", "take the foreground", "inappropriate ioctl for device"),
    (r#"Set the environment variable "A=" to "b""#, "set the environment variable", INVALID),
    (r#"Unset the environment variable "A=""#, "unset the environment variable", INVALID),

    (r#"Listen on a socket called f at "./server""#, "listen", "address already in use"),
    (r#"Listen on a datagram socket called f at "x""#, "listen", "not a numeric address or a socket path"),
    (r#"Connect a socket called f to "./absent""#, "connect", ABSENT),
    ("Accept a connection called f from plain", "accept a connection", NO_SOCKET),
    ("Finish writing to plain", "finish writing", NO_SOCKET),
    (r#"Set _ to send "x" to plain without waiting"#, "send", CLOSED),
    ("Set _ to send got to plain without waiting", "send", CLOSED),
    (r#"Send the datagram "x" to "./absent" through post"#, "send the datagram", ABSENT),
    (r#"Send the datagram got to "./absent" through post"#, "send the datagram", ABSENT),
    ("Receive a datagram from plain into got", "receive a datagram", NO_SOCKET),
    (r#"Write "long" to sender, Receive a datagram from post into small"#, "receive a datagram", NO_ROOM),
    (r#"Write "long" to sender, Read from post into small"#, "read the file", NO_ROOM),
    ("Set _ to plain's local address", "find the local address", NO_SOCKET),
    ("Set _ to plain's local port", "find the local port", NO_SOCKET),
    ("Set _ to server's peer address", "find the peer address", "transport endpoint is not connected"),
    ("Watch shut for reading", "watch the file", CLOSED),
];

/// A sentence that only raises the flag, and the reason.
#[rustfmt::skip]
const QUIET: &[(&str, &str)] = &[
    (r#"Open a file for reading called f at "absent""#, ABSENT),
    (r#"Open a file for reading called f at "a\0""#, INVALID),
    (r#"Open a file for reading called f at "absent" inside ".""#, ABSENT),
    ("Open a file for reading called f at bad", CLOSED),
    ("Read from plain into small", NO_ROOM),
    ("Seek plain to line 1000", "no such position"),
    ("Seek missing to byte 1", ABSENT),
    ("Close descriptor 900", CLOSED),
    (r#"Delete the file "absent""#, ABSENT),
    (r#"Delete the file "main/absent""#, NO_FOLDER),
    (r#"Remove the directory "absent""#, ABSENT),
    (r#"Unmount "absent""#, ABSENT),
    (r#"Create a directory called ".""#, TAKEN),
    (r#"Create symbolic link from "loop" to "loop""#, TAKEN),
    (r#"Create a device node called "queue" with type "p" major 0 minor 0"#, TAKEN),
    (r#"Set _ to the entries of "absent""#, ABSENT),
    (r#"Set _ to the kind of "main/absent""#, NO_FOLDER),
    (r#"Set _ to the permissions of "absent""#, ABSENT),
    (r#"Set _ to the owner of "absent""#, ABSENT),
    (r#"Set _ to the group of "absent""#, ABSENT),
    (r#"Set _ to the link target of "absent""#, ABSENT),
    ("reap any child", "no child processes"),
    ("reap any child in my process group without waiting", "no child processes"),
    ("reap child nobody", "no child processes"),
    ("Send signal 0 to process nobody", "no such process"),
    ("Send signal 0 to process group nobody", "no such process"),
    ("Accept a connection called f from server without waiting", "resource temporarily unavailable"),
    (r#"Set _ to environment's "VOX_NOT_SET""#, "no such environment variable"),
];

const ABSENT: &str = "no such file or directory";
const CLOSED: &str = "bad file descriptor";
const INVALID: &str = "invalid argument";
const LOOP: &str = "too many levels of symbolic links";
const NO_FOLDER: &str = "not a directory";
const NO_ROOM: &str = "no room in the buffer";
const NO_SOCKET: &str = "socket operation on non-socket";
const REFUSED: &str = "operation not permitted";
const TAKEN: &str = "file exists";

const HANDLER: &str = " On error print the error's reason.";

/// Runs the sentences after the setting, each on a line of its own and followed by `after`.
fn attempt<'a>(sentences: impl Iterator<Item = &'a str>, after: &str) -> Outcome {
    let line = |(row, sentence): (usize, &str)| {
        let sentence = sentence.replace("Set _ ", &format!("Set _{row} "));
        format!("{}.{after}\n", sentence.replace(", ", ". "))
    };
    let source = SETTING.to_owned() + &sentences.enumerate().map(line).collect::<String>();
    Folder::new().build(&source, &["--verify"]).run()
}

#[test]
fn an_unhandled_refusal_is_reported_with_its_line_and_its_reason() {
    let ran = attempt(REPORTED.iter().map(|row| row.0), "");
    let reports: Vec<_> = (SETTING.lines().count() + 1..)
        .zip(REPORTED)
        .map(|(line, (_, words, reason))| format!("main.vox:{line}: cannot {words}: {reason}"))
        .collect();
    assert_eq!(ran.failure().lines().collect::<Vec<_>>(), reports);
}

#[test]
fn a_handled_refusal_gives_its_reason_and_is_not_reported() {
    let ran = attempt(REPORTED.iter().map(|row| row.0), HANDLER);
    assert_eq!(ran.stderr, "");
    let reasons: Vec<_> = REPORTED.iter().map(|row| row.2).collect();
    assert_lines(&ran.success(), &reasons);
}

#[test]
fn what_is_absent_or_so_already_only_raises_the_flag() {
    let reasons: Vec<_> = QUIET.iter().map(|row| row.1).collect();
    for (after, printed) in [(HANDLER, &reasons[..]), ("", &[])] {
        let ran = attempt(QUIET.iter().map(|row| row.0), after);
        assert_eq!(ran.stderr, "");
        assert_lines(&ran.success(), printed);
    }
}

/// A program carries only the words that it can need, so each of these stands alone.
#[test]
fn a_lone_sentence_has_the_words_for_its_reason() {
    for (sentence, reason) in [
        (r#"Open a file for writing called _ at "absent/f""#, ABSENT),
        (r#"Write "x" to standard input"#, CLOSED),
        (
            "a buffer called b is 1 bytes in size. Read line from standard input into b",
            NO_ROOM,
        ),
        (
            r#"Print "x{arguments's count}" as a number. Close standard input"#,
            "not a number",
        ),
        ("Catch signal arguments's count subtract 1", INVALID),
        (r#"Unset the environment variable "A=""#, INVALID),
        (r#"Execute "main.vox""#, "permission denied"),
        ("Make system call 1000", "function not implemented"),
    ] {
        let job = Folder::new().build(&format!("{sentence}."), &["--allow-system-calls"]);
        let report = job.stdin("line\n").run().failure();
        assert!(report.ends_with(&format!(": {reason}\n")), "{report}");
    }
}

#[test]
fn a_failed_execute_is_reported_only_if_the_program_exits_0() {
    for (sentence, report) in [
        (r#"Execute "absent""#, "program: no such file or directory"),
        (
            r#"Execute "main" with arguments ["\0"]"#,
            "program: invalid argument",
        ),
        (
            r#"Execute the command "vox-absent""#,
            "command: no such file or directory",
        ),
    ] {
        let ending = |rest| {
            Folder::new()
                .build(&format!("{sentence}.\n{rest}"), &[])
                .run()
        };
        assert_eq!(
            ending("").failure(),
            format!("main.vox:1: cannot execute the {report}\n")
        );
        for (rest, status) in [
            ("Exit 127.", 127),
            ("On error exit 0.", 0),
            (r#"Execute "/bin/true"."#, 0),
        ] {
            let ran = ending(rest);
            assert_eq!(
                (ran.status.code(), &*ran.stderr),
                (Some(status), ""),
                "{rest}"
            );
        }
    }
}

#[test]
fn what_went_wrong_is_said_before_another_program_takes_over() {
    let source = r#"Open a file for writing called sink at "/dev/full".
Redirect standard output to sink.
Print "lost".
Change directory to "absent".
Execute "/bin/sh" with arguments ["-c", "exit 4"]."#;
    let expected = [
        "main.vox:4: cannot change directory: no such file or directory",
        "output was lost",
        "4",
    ];
    assert_lines(&run_in_shell("./main 2>&1; echo $?", source), &expected);
}

#[test]
fn a_failed_write_sticks_to_its_file_until_a_handler_takes_it() {
    let source = r#"Open a file for reading called viewer at "main.vox".
Open a file for writing called other at "other".
Write "x" to viewer.
Write "x" to other.
On error print "not another file".
Sync viewer.
Sync viewer.
On error print "sync: {the error's reason}".
Sync viewer.
On error print "not once it is taken".
Write "x" to viewer.
Close viewer.
On error print "close: {the error's reason}".
Close viewer.
On error print "not twice"."#;
    let expected = [
        "main.vox:3: cannot write to the file: bad file descriptor",
        "sync: bad file descriptor",
        "main.vox:11: cannot write to the file: bad file descriptor",
        "close: bad file descriptor",
        "1",
    ];
    assert_lines(&run_in_shell("./main 2>&1; echo $?", source), &expected);
}

#[test]
fn a_write_that_succeeds_still_raises_an_earlier_failure() {
    let source = r#"Open a file for writing called log at "log".
Write "{arguments's count:5000}" to log.
Seek log to byte 1.
Write "fits" to log.
On error print the error's reason."#;
    let script = "trap '' XFSZ; (ulimit -f 1; ./main 2> /dev/null); head -c 4 log";
    assert_eq!(run_in_shell(script, source), "file too large\nfits");
}
