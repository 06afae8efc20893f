//! Refusals that only strace can bring about.

use crate::harness::{Folder, Outcome};

/// Runs `source` as no privileged user, with strace giving errors as `injection` says.
fn injected(injection: &str, source: &str) -> Outcome {
    let folder = Folder::new();
    drop(folder.build(source, &["--verify"]));
    let script = format!("exec strace -o trace -e inject={injection} ./main");
    folder.shell(&script).run()
}

#[test]
#[ignore = "needs strace"]
fn sentences_that_seldom_fail_are_reported_too() {
    #[rustfmt::skip]
    let rows = [
        ("close:when=1", r#"Open a file for writing called f at "f". Close f"#, "close the file"),
        ("close", "Close descriptor 0", "close the descriptor"),
        ("pipe2", "Create a pipe with a reader called r and a writer called w", "create the pipe"),
        ("getcwd", "Set _ to the current directory", "find the current directory"),
        ("getdents64", r#"Set _ to the entries of ".""#, "list the directory"),
        ("clone", "fork the process", "fork"),
        ("wait4", "reap any child", "reap"),
        ("wait4", "reap any child in my process group", "reap"),
        ("kill", "Send signal 0 to every process", "send the signal"),
        ("getrandom", "Set _ to a random number from 1 to 6", "draw a random number"),
        ("prctl", "Adopt orphans", "adopt orphans"),
        ("setpgid", "Start a new process group", "start a process group"),
        ("setsockopt", r#"Listen on a socket called s at "127.0.0.1:0""#, "listen"),
        ("epoll_pwait", "Wait for ready files called r", "wait for files"),
        ("epoll_create1", "Wait at most 1 second for ready files called r", "wait for files"),
        ("reboot,sync", "Shutdown", "power off"),
        ("reboot,sync", "Reboot", "reboot"),
        ("reboot,sync", "Halt", "halt"),
    ];
    for (calls, sentence, words) in rows {
        let injection = format!("{calls}:error=EIO");
        let report = format!("main.vox:1: cannot {words}: input/output error\n");
        assert_eq!(
            injected(&injection, &format!("{sentence}.")).failure(),
            report
        );
        let handled = format!("{sentence}.\nOn error print the error's number.");
        assert_eq!(injected(&injection, &handled).success(), "5\n");
    }
}

#[test]
#[ignore = "needs strace"]
fn a_written_file_that_no_sentence_closes_is_still_heard() {
    let writing = "Open a file for writing called f at \"f\".\nWrite \"x\" to f.";
    for (source, status) in [
        (format!("To save.\n{writing}\n\nsave."), 1),
        (writing.to_owned(), 1),
        (format!("{writing}\nExit 0."), 1),
        (format!("{writing}\nExecute \"/bin/true\"."), 0),
    ] {
        let ran = injected("close:error=EDQUOT:when=1", &source);
        assert_eq!(
            ran.stderr, "cannot close a file: disk quota exceeded\n",
            "{source}"
        );
        assert_eq!(ran.status.code(), Some(status), "{source}");
    }
}

#[test]
#[ignore = "needs strace"]
fn a_call_that_a_signal_cuts_short_is_made_again() {
    let source = r#"
Open a file for writing called f at "f".
Write "x" to f.
Sync f.
Redirect standard input from f.
Close f.
Create a directory called "d".
Rename "f" to "d/f".
Change the permissions of "d/f" to 0o600.
Open a file for reading called g at "f" inside "d".
a buffer called got.
Read from g into got.
Print "{the entries of \"d\"} {the kind of \"d\"} {got}".
Delete the file "d/f"."#;
    let calls = "openat,openat2,sendto,write,read,fsync,dup3,mkdirat,renameat2,fchmodat,getdents64,statx,unlinkat";
    let ran = injected(&format!("{calls}:error=EINTR:when=1+2"), source);
    assert_eq!(ran.success(), "[\"f\"] directory x\n");
}

#[test]
#[ignore = "needs strace"]
fn a_path_inside_a_folder_is_tried_again_when_a_rename_disturbs_it() {
    let source =
        "Open a file for reading called f at \"main.vox\" inside \".\".\nPrint f's readable.";
    assert_eq!(
        injected("openat2:error=EAGAIN:when=1..20", source).success(),
        "1\n"
    );
}

#[test]
#[ignore = "needs strace"]
fn a_connection_that_went_wrong_while_it_waited_is_passed_over() {
    for manner in ["", " without waiting"] {
        let source = format!(
            "Listen on a socket called server at \"./server\".\n\
             Connect a socket called caller to \"./server\".\n\
             Accept a connection called answerer from server{manner}.\nPrint answerer's readable."
        );
        for error in ["ECONNABORTED", "EPROTO", "EHOSTUNREACH", "EINTR"] {
            let ran = injected(&format!("accept4:error={error}:when=1..2"), &source);
            assert_eq!(ran.success(), "1\n");
        }
    }
}
