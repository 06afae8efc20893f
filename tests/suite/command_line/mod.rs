//! The `vox` command, as a user drives it.

mod building;
mod fixing;
mod formatting;
mod installation;
mod messages;
mod outputs;
mod running;

use crate::harness::Folder;

/// A folder that holds `hello.vox`, which prints `hello`, and `broken.vox`, which does not compile.
fn with_sources() -> Folder {
    let folder = Folder::new();
    folder.write("hello.vox", "Print \"hello\".\n");
    folder.write("broken.vox", "Print \"fine\".\nPrint missing.\n");
    folder
}

#[track_caller]
fn assert_one_line(message: &str, words: &[&str]) {
    assert_eq!(message.lines().count(), 1, "{message}");
    for word in words {
        assert!(message.contains(word), "{message} lacks {word}");
    }
}
