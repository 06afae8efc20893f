//! What a set of checked libraries offers: the `.lib`, and a symbol for each function.

use rustc_hash::FxHashMap;

use super::abi_hash;
use super::interface::symbol;
use crate::check::tree::{Export, Foreign, Program};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{Interface, Quoted};
use crate::syntax::spelling;

pub struct Exports {
    /// The text of the `.lib`.
    pub interface: String,
    /// For each program, one for each of its [`Program::exports`].
    pub symbols: Vec<Vec<Foreign>>,
}

/// `file_name` is that of the `.so`.
pub fn exports(
    programs: &[Program],
    file_name: &str,
    layout_version: u32,
) -> Result<Exports, Vec<Diagnostic>> {
    let all: Vec<_> = programs
        .iter()
        .flat_map(|program| &program.exports)
        .collect();
    let libraries = all.chunk_by(|one, next| one.library.span == next.library.span);
    let interfaces: Vec<_> = libraries
        .map(|exports| interface(exports, file_name))
        .collect();

    // A library given twice makes every one of its symbols collide, and that need not be said.
    let mut errors = repeated_libraries(&interfaces);
    if errors.is_empty() {
        errors = colliding_symbols(&all);
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    let foreign = |export: &Export| Foreign {
        function: export.function,
        symbol: symbol(&export.library, &export.entry.name.text),
        abi_hash: abi_hash::of(&export.entry, layout_version),
    };
    let symbols = |program: &Program| program.exports.iter().map(foreign).collect();
    let blocks: Vec<_> = interfaces.iter().map(Interface::to_string).collect();
    Ok(Exports {
        interface: blocks.join("\n"),
        symbols: programs.iter().map(symbols).collect(),
    })
}

/// The exports are all those of one library.
fn interface(exports: &[&Export], file_name: &str) -> Interface {
    let library = exports[0].library.clone();
    Interface {
        location: Quoted {
            text: format!("./{file_name}"),
            span: library.span,
        },
        library,
        entries: exports.iter().map(|export| export.entry.clone()).collect(),
    }
}

fn colliding_symbols(exports: &[&Export]) -> Vec<Diagnostic> {
    let mut seen = FxHashMap::default();
    let collisions = exports.iter().filter_map(|Export { library, entry, .. }| {
        let symbol = symbol(library, &entry.name.text);
        let message = format!("two functions would both be exported as `{symbol}`");
        let first = seen.insert(symbol, entry.name.span)?;
        let diagnostic =
            Diagnostic::error(entry.name.span, message).related(first, "this is the other");
        Some(diagnostic.help("rename one: a symbol keeps only a name's plain letters and digits"))
    });
    collisions.collect()
}

fn repeated_libraries(interfaces: &[Interface]) -> Vec<Diagnostic> {
    let mut seen = FxHashMap::default();
    let repeats = interfaces.iter().filter_map(|Interface { library, .. }| {
        let (name, version) = (&library.name.text, &library.version.text);
        let first = seen.insert((name, version), library.span)?;
        let message = format!(
            "the library `{}` version \"{version}\" is given twice",
            spelling(name)
        );
        let diagnostic =
            Diagnostic::error(library.span, message).related(first, "it is also given here");
        Some(diagnostic.help("leave one out, or give it another version"))
    });
    repeats.collect()
}
