//! The sentences for processes and the system, the initramfs archive, and the examples that use them.
//!
//! A test that signals, mounts or changes its root does so in namespaces of its own, or in QEMU.

mod archive;
mod attributes;
mod boot;
mod commands;
mod descriptors;
mod disks;
mod environment;
mod failures;
mod files;
mod headers;
mod init;
mod injected;
mod kernel;
mod mounts;
mod network;
mod packing;
mod qemu;
mod reading;
mod roots;
mod secrets;
mod services;
mod shell;
mod signals;
mod small_inits;
mod streams;
mod supervisor;
mod terminal;
mod whole_files;

use crate::harness::{Folder, Job, MODES};

/// Runs a script as root and process 1 of new user, mount and process namespaces. Outside them it
/// has no privilege.
fn isolated(folder: &Folder, script: &str) -> Job {
    let unshare = "exec unshare --map-root-user --mount --pid --fork --kill-child --mount-proc";
    folder
        .shell(&format!("{unshare} /bin/sh -ec \"$0\""))
        .arg(script)
}

/// What a script prints, when `./main` is `source`. It must print the same in every mode.
#[track_caller]
fn run_by(start: fn(&Folder, &str) -> Job, script: &str, source: &str) -> String {
    let mut printed = MODES.map(|flags| {
        let folder = Folder::new();
        drop(folder.build(source, flags));
        start(&folder, script).run().success()
    });
    assert_eq!(printed[0], printed[1], "the output differs with -O0");
    assert_eq!(
        printed[0], printed[2],
        "the output differs with the heap check"
    );
    std::mem::take(&mut printed[0])
}

#[track_caller]
fn run_in_shell(script: &str, source: &str) -> String {
    run_by(Folder::shell, script, source)
}

#[track_caller]
fn run_isolated(script: &str, source: &str) -> String {
    run_by(isolated, script, source)
}

#[track_caller]
fn assert_lines(printed: &str, expected: &[&str]) {
    assert_eq!(printed.lines().collect::<Vec<_>>(), expected);
}
