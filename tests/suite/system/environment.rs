//! Changing the environment, searching PATH, and who the process is.

use super::{assert_lines, run_in_shell};
use crate::harness::Folder;

#[test]
fn changes_are_seen_by_the_program_and_by_what_it_executes() {
    let source = r#"
Set the environment variable "KEPT" to "new=value".
Set environment's "ADDED" to "".
Unset the environment variable "DROPPED".
Unset the environment variable "NEVER_SET".
On error print "unsetting failed".
Print [environment's count, environment's "KEPT", environment's "KEPT_TOO"].
For each name in ["", "A=B"],
    Set the environment variable name to "x",
    On error print the error's reason..
Execute "/usr/bin/env"."#;
    let expected = [
        r#"[3, "new=value", "2"]"#,
        "invalid argument",
        "invalid argument",
        "KEPT_TOO=2",
        "KEPT=new=value",
        "ADDED=",
    ];
    let script = "env -i KEPT=1 KEPT_TOO=2 DROPPED=3 ./main";
    assert_lines(&run_in_shell(script, source), &expected);
}

#[test]
fn setting_a_variable_again_and_again_takes_no_more_memory() {
    let source = r#"
For each round from 1 to 200000, set the environment variable "ROUND" to "{round:100}".
Print environment's "ROUND" trimmed."#;
    let folder = Folder::new();
    drop(folder.build(source, &[]));
    let ran = folder.shell("ulimit -d 4096; exec env -i A=1 ./main").run();
    assert_eq!(ran.success(), "200000\n");
}

#[test]
fn a_command_is_looked_for_along_path() {
    let source = r#"
Execute the command arguments's first with arguments ["given"].
Print the error's reason."#;
    let script = r#"
        mkdir early late; mkdir -m 0 shut
        printf '#!/bin/sh\necho "$0 $1"\n' | tee early/tool late/tool early/locked here > /dev/null
        echo 'no program' > late/odd
        chmod +x late/tool late/odd here
        for name in tool locked absent odd here late/tool ''; do PATH=main:shut:early:late ./main "$name"; done
        PATH=early: ./main here
        env -i ./main echo; rmdir shut"#;
    let expected = [
        "late/tool given",
        "permission denied",
        "no such file or directory",
        "exec format error",
        "no such file or directory",
        "late/tool given",
        "no such file or directory",
        "here given",
        "given",
    ];
    assert_lines(&run_in_shell(script, source), &expected);
}

#[test]
fn the_process_knows_its_numbers_and_directory() {
    let source = r#"
Print "{my process number} {my parent's process number} {my user number} {my group number} {the current directory}"."#;
    let folder = Folder::new();
    drop(folder.build(source, &[]));
    let script = "echo $$ $PPID $(id -u) $(id -g) $(pwd -P); exec ./main";
    let printed = folder.shell(script).run().success();
    let (theirs, ours) = printed.trim_end().split_once('\n').unwrap();
    assert_eq!(ours, theirs);
}

#[test]
fn an_account_number_is_never_cut_to_32_bits() {
    let source = r#"
For each excess in [4294967296, -4294967296],
    Change user to my user number add excess,
    On error print the error's reason..
Change user to my user number.
On error print "cannot stay"."#;
    assert_lines(&run_in_shell("./main", source), &["invalid argument"; 2]);
}

#[test]
fn a_child_can_lead_a_group_or_a_session() {
    let source = r#"
For each leads in ["nothing", "group", "session"],
    Set child to fork the process,
    If child is 0 then,
        If leads is "group" then, start a new process group.
        If leads is "session" then, start a new session.
        Execute "/bin/sh" with arguments ["-c", "set -- $(cat /proc/$$/stat); echo $(($5 == $$)) $(($6 == $$))"].
    reap child child."#;
    assert_lines(&run_in_shell("./main", source), &["0 0", "1 0", "1 1"]);
}
