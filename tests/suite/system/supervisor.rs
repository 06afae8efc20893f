//! `examples/supervisor.vox` as a container's process 1, and as a shell's job.

use super::terminal::Terminal;
use super::{assert_lines, isolated};
use crate::harness::{Folder, MODES, Outcome, project};

fn supervising(folder: &Folder, flags: &[&str], script: &str) -> Outcome {
    drop(folder.build_file(&project("examples/supervisor.vox"), flags));
    folder.write("script", script);
    // The tests themselves may have been started with signals ignored, as by `nohup`.
    isolated(folder, "exec env --default-signal ./main sh -e script").run()
}

/// The supervisor's status, and what was printed.
#[track_caller]
fn supervise(script: &str) -> (Option<i32>, String) {
    let [first, others @ ..] = MODES.map(|flags| {
        let ran = supervising(&Folder::new(), flags, script);
        (ran.status.code(), ran.printed())
    });
    assert!(
        others.iter().all(|other| *other == first),
        "{first:?} {others:?}"
    );
    first
}

#[test]
#[ignore = "needs user namespaces"]
fn it_exits_as_its_child_did() {
    assert_eq!(supervise("echo $PPID; exit 7"), (Some(7), "1\n".into()));
    assert_eq!(supervise("kill -TERM 1; exec sleep 60").0, Some(143));
}

#[test]
fn it_says_why_a_command_cannot_run() {
    let folder = Folder::new();
    drop(folder.build_file(&project("examples/supervisor.vox"), &[]));
    let script = "for name in absent /; do ./main $name 2>&1; echo $?; done";
    let expected = [
        "supervisor: cannot run absent: no such file or directory",
        "127",
        "supervisor: cannot run /: permission denied",
        "126",
    ];
    assert_lines(&folder.shell(script).run().success(), &expected);
}

#[test]
#[ignore = "needs user namespaces"]
fn it_forwards_signals() {
    let script = r#"
        for name in HUP INT QUIT USR1 USR2 TERM WINCH; do
            got=; trap "got=$name" $name; kill -$name 1
            until [ "$got" ]; do sleep 0.01; done; printf '%s ' $got
        done"#;
    assert_eq!(
        supervise(script),
        (Some(0), "HUP INT QUIT USR1 USR2 TERM WINCH ".into())
    );
}

#[test]
#[ignore = "needs user namespaces"]
fn it_does_not_run_at_all_while_idle() {
    let script = r#"
        until grep -q '^State:.S' /proc/1/status; do sleep 0.01; done
        before=$(grep ctxt_switches /proc/1/status); sleep 1
        test "$before" = "$(grep ctxt_switches /proc/1/status)""#;
    supervising(&Folder::new(), &[], script).success();
}

#[test]
#[ignore = "needs user namespaces"]
fn it_reaps_100_000_orphans_in_flat_memory() {
    // Each round leaves 100 orphans, and waits until the last has been reaped.
    let orphans = r#"
Repeat arguments's first as a number times,
    If fork the process is 0 then,
        Start a new process group,
        Repeat 100 times,
            If fork the process is 0 then, exit..
        Exit.
    Set group to reap any child,
    While true,
        Send signal 0 to process group group,
        On error break.
        Wait 1 millisecond."#;
    let script = r#"
        memory() { grep -E '^(VmSize|VmData|RssAnon)' /proc/1/status; }
        ./orphans 1; before=$(memory); ./orphans 1000
        test "$before" = "$(memory)""#;
    let folder = Folder::new();
    drop(folder.build(orphans, &[]));
    std::fs::rename(folder.path("main"), folder.path("orphans")).unwrap();
    supervising(&folder, &[], script).success();
}

/// The supervisor as `./main`, and a command that answers one line from the terminal as `./ask`.
fn with_supervisor() -> Folder {
    let folder = Folder::new();
    drop(folder.build_file(&project("examples/supervisor.vox"), &[]));
    folder.write("ask", "echo asking; read word; echo \"got $word\"");
    folder
}

#[test]
fn it_takes_two_dashes() {
    let script = "./main -- echo -- one; ./main -- 2>&1; echo $?";
    let expected = [
        "-- one",
        "usage: supervisor [--] COMMAND [ARGUMENT...]",
        "2",
    ];
    assert_lines(&with_supervisor().shell(script).run().success(), &expected);
}

#[test]
fn it_honours_nohup_and_keeps_sigttou_to_itself() {
    // Signals are passed on in the order of their numbers, so SIGWINCH comes last.
    let command = r#"
        trap 'echo TTOU' TTOU; trap 'done=1' WINCH
        kill -HUP $$; for name in HUP TTOU WINCH; do kill -$name $PPID; done
        until [ "$done" ]; do sleep 0.01; done; echo survived"#;
    let job = with_supervisor().shell(r#"exec nohup ./main sh -c "$0""#);
    assert_eq!(job.arg(command).run().success(), "survived\n");
}

#[test]
fn it_holds_no_inherited_descriptor() {
    // Each reader finds the end of its pipe while the command still runs.
    let script = r#"
        mkfifo three go
        ./main sh -c 'exec >&- 3>&-; read word <go' 3>three | { cat three -; echo >go; echo closed; }"#;
    assert_eq!(with_supervisor().shell(script).run().success(), "closed\n");
}

#[test]
#[ignore = "needs script and bash"]
fn ctrl_z_gives_the_prompt_back_and_fg_the_terminal() {
    Terminal::with_shell(&with_supervisor(), |terminal| {
        // Inside a script too, which must stop with it.
        for command in ["./main sh ask\n", "sh -c './main sh ask; true'\n"] {
            terminal.press(command);
            terminal.until("asking\n");
            assert!(terminal.enter("\x1a").contains("Stopped"));
            terminal.press("bg\n");
            terminal.until("Stopped");
            terminal.press("fg\nhello\n");
            terminal.until("got hello\n");
            terminal.until("> ");
        }
    });
}

#[test]
#[ignore = "needs script and bash"]
fn where_no_shell_could_continue_it_ctrl_z_does_nothing() {
    Terminal::with_shell(&with_supervisor(), |terminal| {
        terminal.press("script -qec 'exec ./main sh ask' /dev/null\n");
        terminal.until("asking\n");
        terminal.press("\x1a");
        terminal.until("^Z");
        assert!(terminal.enter("hello\n").contains("got hello\n"));
    });
}

#[test]
#[ignore = "needs script and bash"]
fn a_background_start_leaves_the_terminal_alone() {
    let folder = with_supervisor();
    let in_front =
        "read _ _ _ _ group _ _ front _ </proc/$$/stat; echo \"front=$((group == front))\"";
    folder.write(
        "later",
        format!("mkfifo go; {in_front}; read _ <go; . ./ask"),
    );
    Terminal::with_shell(&folder, |terminal| {
        terminal.press("./main sh later &\n");
        terminal.until("front=");
        assert_eq!(terminal.until("\n"), "0\n");
        // A job that runs is brought forward with no signal.
        terminal.press("echo >go & fg %1\nhello\n");
        terminal.until("got hello\n");
    });
}

#[test]
#[ignore = "needs script and bash"]
fn the_terminal_is_returned_at_exit() {
    Terminal::with_shell(&with_supervisor(), |terminal| {
        // A script has no job control, so it cannot take the terminal back itself.
        for command in ["true", "absent", "bash --norc -ic \"kill -KILL \\$\\$\""] {
            terminal.press(&format!("sh -c './main {command}; . ./ask'\n"));
            terminal.until("asking\n");
            assert!(terminal.enter("hello\n").contains("got hello\n"));
        }
    });
}

#[test]
#[ignore = "needs script and bash"]
fn ctrl_c_reaches_the_command_once() {
    let folder = with_supervisor();
    let count = "Catch signal SIGINT. Print \"counting\". Wait for a signal.
        Wait at most 300 milliseconds for a signal called again. Print \"again: {again}\".";
    folder.write("count.vox", count);
    folder.vox(&["count.vox", "-o", "count"]).run().success();
    Terminal::with_shell(&folder, |terminal| {
        terminal.press("./main ./count\n");
        terminal.until("counting\n");
        assert!(terminal.enter("\x03").contains("again: 0\n"));
    });
}

#[test]
#[ignore = "needs script, bash and user namespaces"]
fn as_process_1_it_shares_a_terminal_with_a_shell_outside() {
    Terminal::with_shell(&with_supervisor(), |terminal| {
        let start = "unshare --map-root-user --pid --fork --kill-child ./main sh ask";
        terminal.press(&format!("sh -c '{start}; . ./ask'\n"));
        terminal.until("asking\n");
        assert!(terminal.enter("\x1a").contains("Stopped"));
        terminal.press("fg\none\ntwo\n");
        terminal.until("got one\nasking\ngot two\n");
    });
}
