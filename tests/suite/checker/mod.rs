//! The checker: each of its errors and warnings beside its source, and what it infers.

mod changeable;
mod choices;
mod copies;
mod failures;
mod functions;
mod grouping;
mod index;
mod inference;
mod names;
mod proofs;
mod things;
mod threads;
mod tuples;
mod types;
mod warnings;

use std::io;
use std::path::Path;

use vox::compile::{Options, compile};
use vox::source::{Loaded, Loader};

use crate::harness::Folder;

/// A file system that holds only `main.vox`.
pub struct Only<'a>(pub &'a str);

impl Loader for Only<'_> {
    fn load(&self, path: &Path) -> io::Result<Loaded> {
        let (identity, bytes) = (path.into(), self.0.into());
        let loaded = path
            .ends_with("main.vox")
            .then_some(Loaded { identity, bytes });
        loaded.ok_or(io::ErrorKind::NotFound.into())
    }
}

/// The source is accepted, and warnings that hold these words fall on just the lines with a `(!)`.
#[track_caller]
fn assert_warns_where_marked(source: &str, words: &str) {
    let checked = compile(
        Path::new("main.vox"),
        &Only(source),
        &Options::default(),
        &[],
    );
    assert!(checked.outputs.is_some(), "{:#?}", checked.diagnostics);
    let (lines, file) = (
        Vec::from_iter(source.lines()),
        checked.sources.files().last().unwrap(),
    );
    let warnings = checked
        .diagnostics
        .iter()
        .filter(|it| it.message.contains(words));
    let warned: Vec<_> = warnings
        .map(|it| lines[file.line(it.primary.span) - 1])
        .collect();
    let marked: Vec<_> = source
        .lines()
        .filter(|line| line.ends_with("(!)"))
        .collect();
    assert_eq!(warned, marked);
}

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
