//! The checker: each of its errors and warnings beside its source, and what it infers.

mod inference;
mod names;
mod proofs;
mod things;
mod types;
mod warnings;

use crate::harness::Folder;

/// The source is accepted without a warning.
#[track_caller]
fn assert_silent(source: &str) {
    let folder = Folder::new();
    folder.write("main.vox", source);
    let checked = folder.vox(&["check", "main.vox"]).run();
    assert!(
        checked.status.success() && checked.stderr.is_empty(),
        "{checked:?}"
    );
}
