//! Source text to a syntax tree, and the layout of source text.
//!
//! Parsing always yields a tree, together with every independent error. It knows no types; the one
//! thing it knows about names is which words the program declares, so that they win over phrases.

pub mod ast;
pub mod c;
mod decode;
pub mod foreign_hints;
mod formatter;
mod indentation;
pub mod lexer;
pub mod limits;
pub mod operators;
pub mod outline;
mod parser;
pub mod phrases;
mod see;
mod standard;
pub mod typo_hints;
pub mod visit;
mod words;

use std::path::Path;

use crate::diagnostic::Diagnostic;
use crate::source::{Loader, SourceFile, Sources};
pub use decode::saved_offsets;
use parser::{Parser, TopLevel};
pub use see::entries::{Entries, Entry};
pub use see::seen_paths;
pub use standard::{
    files as standard_files, is_standard_module, names as standard_modules,
    standard_module_offering,
};
pub use words::{Keyword, canonical, continues_word, spelling, unqualified};

/// Parses a file and every `.vox` file that it sees. If the file itself cannot be read, the error's
/// span lies in no file.
pub fn parse(
    path: &Path,
    loader: &dyn Loader,
    sources: &mut Sources,
) -> (ast::Program, Vec<Diagnostic>) {
    see::Reader::new(loader, sources).program(path)
}

/// A file indented to mirror its punctuation, or else its syntax errors. The files that it sees are
/// read only for their names, and may be missing.
pub fn format(
    path: &Path,
    loader: &dyn Loader,
    sources: &mut Sources,
) -> Result<String, Vec<Diagnostic>> {
    let (file, outline) = see::Reader::new(loader, sources).outline(path)?;
    Ok(formatter::format(&file, &outline))
}

/// Parses a file of the runtime, whose functions may open with a contract.
pub fn parse_runtime(file: &SourceFile) -> (Vec<ast::Item>, Vec<Diagnostic>) {
    let mut parser = Parser::new(file, 0..file.text.len()).with_contracts();
    let mut items = Vec::new();
    while let Some(TopLevel::Item(item)) = parser.top_level() {
        items.push(item);
    }
    let (outline, mut diagnostics) = parser.finish();
    diagnostics.extend(indentation::warnings(file, &outline));
    (items, diagnostics)
}

/// Parses a `.lib` file.
pub fn parse_interfaces(
    path: &Path,
    bytes: Vec<u8>,
    sources: &mut Sources,
) -> Result<Vec<ast::Interface>, Vec<Diagnostic>> {
    let file = decode::decode(path, bytes, sources).map_err(|error| vec![error])?;
    Parser::new(&file, 0..file.text.len()).interfaces()
}
