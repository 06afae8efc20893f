//! `examples/supervisor.vox` as a container's process 1.

use super::{assert_lines, isolated};
use crate::harness::{Folder, MODES, Outcome, project};

fn supervising(folder: &Folder, flags: &[&str], script: &str) -> Outcome {
    drop(folder.build_file(&project("examples/supervisor.vox"), flags));
    folder.write("script", script);
    isolated(folder, "exec ./main sh -e script").run()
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
