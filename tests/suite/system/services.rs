//! `examples/services.vox`, with scripts for services.

use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader, Lines, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::process::ChildStderr;
use std::thread::sleep;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::harness::{Folder, Outcome, project};

type Log = Lines<BufReader<ChildStderr>>;

/// Manages these scripts while `session` runs, and then stops the manager, which must end well.
#[track_caller]
fn manage(services: &[(&str, &str)], session: impl FnOnce(&Folder, &mut Log)) -> Folder {
    let folder = Folder::new();
    let source = project("examples/services.vox");
    let manager = folder.build_file(&source, &["--verify", "--check-heap"]);
    let made = folder.shell("mkdir services");
    made.run().success();
    for (name, script) in services {
        let name = format!("services/{name}");
        folder.write(&name, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(folder.path(&name), Permissions::from_mode(0o755)).unwrap();
    }
    let ran = manager.arg("services").run_while(|manager| {
        let mut log = BufReader::new(manager.stderr.take().unwrap()).lines();
        await_status(&folder, "");
        session(&folder, &mut log);
        kill_process(Pid::from_child(manager), Signal::TERM).unwrap();
        log.for_each(drop);
    });
    ran.success();
    folder
}

fn order(folder: &Folder, words: &str) -> Outcome {
    let client = folder.program("main").arg("services");
    client.args(words.split(' ')).run()
}

#[track_caller]
fn await_status(folder: &Folder, part: &str) {
    for _ in 0..3000 {
        let asked = order(folder, "status");
        if asked.status.success() && asked.printed().contains(part) {
            return;
        }
        sleep(Duration::from_millis(20));
    }
    panic!("the status never showed {part:?}");
}

/// It ends by itself if its manager is killed.
const STEADY: &str = "while kill -0 $PPID; do sleep 0.1; done";

#[test]
fn a_service_that_keeps_failing_waits_ever_longer() {
    manage(&[("crash", "exit 3")], |_, log| {
        for pause in [100, 200, 400] {
            let news =
                format!("services: crash exited with status 3; starting it again in {pause} ms");
            assert_eq!(log.next().unwrap().unwrap(), news);
        }
    });
}

#[test]
fn orders_start_and_stop_services_and_one_that_will_not_stop_is_killed() {
    let stubborn = format!("trap '' TERM; echo armed >&2; {STEADY}");
    let folder = manage(&[("a", STEADY), ("b", &stubborn)], |folder, log| {
        assert_eq!(log.next().unwrap().unwrap(), "armed");
        order(folder, "stop a").success();
        await_status(folder, "a: stopped, starts: 1\nb: running as ");
        order(folder, "start a").success();
        await_status(folder, "starts: 2\nb: ");
        order(folder, "restart a").success();
        await_status(folder, "starts: 3\nb: ");
        let absent = "services: there is no service called c\n";
        assert_eq!(order(folder, "stop c").failure(), absent);
        let second = folder.program("main").arg("services").run().failure();
        assert_eq!(second, "services: another manager has this folder\n");
        let socket = fs::metadata(folder.path("services/.control")).unwrap();
        assert_eq!(socket.permissions().mode() & 0o077, 0);
    });
    assert!(!folder.path("services/.control").exists());
}

#[test]
fn no_client_can_stall_it() {
    manage(&[("a", STEADY)], |folder, _| {
        let connect = || UnixStream::connect(folder.path("services/.control")).unwrap();
        let mut slow: Vec<_> = (0..200).map(|_| connect()).collect();
        // Some say nothing, some half a line, and some too much. It may have hung up already.
        for (client, length) in slow.iter_mut().zip([0, 3, 5000].into_iter().cycle()) {
            let _ = client.write_all(&vec![b's'; length]);
        }
        let mut halting = connect();
        halting.write_all(b"sta").unwrap();
        assert!(order(folder, "status").success().starts_with("a: running"));
        halting.write_all(b"tus\r\n").unwrap();
        let mut answer = String::new();
        halting.read_to_string(&mut answer).unwrap();
        assert!(answer.starts_with("ok\na: running"), "{answer}");
    });
}
