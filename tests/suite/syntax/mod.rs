//! Reading source text: what it means, what is said when it is wrong, and how it is laid out.

mod clauses;
mod errors;
mod expressions;
mod foreign_hints;
mod formatting;
mod indentation;
mod limits;
mod source_text;

use std::io;
use std::path::Path;

use vox::diagnostic::Diagnostic;
use vox::source::{Loaded, Loader, Sources};
use vox::syntax::{self, ast::Program};

/// Files by path, with no disk behind them.
struct Files<'a>(&'a [(&'a str, &'a [u8])]);

impl Loader for Files<'_> {
    fn load(&self, path: &Path) -> io::Result<Loaded> {
        let file = self.0.iter().find(|(name, _)| Path::new(name) == path);
        let bytes = file.ok_or(io::ErrorKind::NotFound)?.1.to_vec();
        Ok(Loaded {
            identity: path.to_owned(),
            bytes,
        })
    }
}

/// Parses the first of `files`.
fn parse_files(files: &[(&str, &[u8])]) -> (Program, Vec<Diagnostic>) {
    syntax::parse(
        Path::new(files[0].0),
        &Files(files),
        &mut Sources::default(),
    )
}

fn parse(source: impl AsRef<[u8]>) -> (Program, Vec<Diagnostic>) {
    parse_files(&[("main.vox", source.as_ref())])
}

fn messages(source: impl AsRef<[u8]>) -> Vec<String> {
    parse(source).1.into_iter().map(|it| it.message).collect()
}

/// A tree as text, with no positions in it, so that two layouts of one program are equal.
fn shape(program: &Program) -> String {
    let text = format!("{:?}", program.items);
    let pieces = text.split("Span { start: ");
    let after_span = |piece: &str| piece.split_once('}').map_or(piece, |it| it.1).to_owned();
    pieces.map(after_span).collect()
}

/// The shape of a source that has no error.
#[track_caller]
fn tree(source: impl AsRef<[u8]>) -> String {
    let (program, diagnostics) = parse(source);
    assert!(
        !diagnostics.iter().any(Diagnostic::is_error),
        "{diagnostics:?}"
    );
    shape(&program)
}

fn format(source: &str) -> Result<String, Vec<Diagnostic>> {
    let files = Files(&[("main.vox", source.as_bytes())]);
    syntax::format(Path::new("main.vox"), &files, &mut Sources::default())
}

/// A source written from the line after its opening quote.
fn lines(source: &str) -> &str {
    source.strip_prefix('\n').unwrap()
}
