//! `vox repl`, through a pipe and through a terminal. It never runs as root.

mod definitions;
mod state;
mod terminal;
mod transcripts;

use crate::harness::{Folder, Job, Outcome};

/// A session with the heap check, so that each test also holds that nothing leaks or is released twice.
fn session(folder: &Folder) -> Job {
    folder.vox_without_root(&["repl", "--check-heap", "--message-format", "short"])
}

#[track_caller]
fn enter(entries: &str) -> Outcome {
    session(&Folder::new()).stdin(entries).run()
}

/// What the entries print. None may draw a message.
#[track_caller]
fn printed(entries: &str) -> String {
    let outcome = enter(entries);
    assert_eq!(outcome.stderr, "", "{outcome:?}");
    outcome.success()
}

/// What is printed by entries among which is a mistake, and the messages.
#[track_caller]
fn with_mistakes(entries: &str) -> (String, String) {
    let outcome = enter(entries);
    (outcome.printed(), outcome.failure())
}
