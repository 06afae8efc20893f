//! Running a command to its end.

use super::{assert_lines, run_in_shell};
use crate::harness::{Folder, run};

#[test]
fn no_amount_of_input_output_or_errors_deadlocks() {
    let source = r#"
a text called data is 1000000 random bytes.
a text called output is the output of the command "tee" with arguments ["/dev/stderr"] given data keeping its errors.
Print "{output is data} {the error output is data} {the exit status}".
Run the command "true" given data.
Print the output of the command "cat" is empty.
Print the error output is empty."#;
    assert_lines(&run(source), &["1 1 0", "1", "1"]);
}

#[test]
fn arguments_reach_the_command_as_they_are() {
    let source =
        r#"Print the output of the command "printf" with arguments ["[%s]", "$HOME; *", ""]."#;
    assert_eq!(run(source), "[$HOME; *][]\n");
}

#[test]
fn every_way_to_fail_has_its_status_and_reason() {
    let source = r#"
To attempt with a text called name and a list called words.
    a text called said is the output of the command name with arguments words.
    On error print "{said trimmed}|{the exit status}|{the error's reason}".

Print the exit status.
attempt of "sh" and ["-c", "echo partly; exit 127"].
attempt of "sh" and ["-c", "kill $$"].
attempt of "absent" and [].
attempt of "./main.vox" and [].
attempt of "echo" and ["a\0b"].
reap any child.
On error print the error's reason."#;
    let expected = [
        "-1",
        "partly|127|the command's exit status is not 0",
        "|143|a signal ended the command",
        "|-1|no such file or directory",
        "|-1|permission denied",
        "|-1|invalid argument",
        "no child processes",
    ];
    assert_lines(&run(source), &expected);
    let unhandled = Folder::new().build(r#"Run the command "false"."#, &[]);
    let report = "main.vox:1: cannot run the command: the command's exit status is not 0\n";
    assert_eq!(unhandled.run().failure(), report);
}

#[test]
fn a_command_shares_the_streams_and_starts_with_clean_signals() {
    let source = r#"
Catch signal SIGTERM.
a buffer called line.
Read line from standard input into line.
Print line trimmed.
Run the command "cat".
Run the command "grep" with arguments ["SigBlk", "/proc/self/status"].
Write the output of the command "ls" with arguments ["/proc/self/fd"] to the file "ours"."#;
    let expected = ["1", "2", "SigBlk:\t0000000000000000"];
    let script = "seq 2 | ./main; ls /proc/self/fd | diff - ours";
    assert_lines(&run_in_shell(script, source), &expected);
}
