//! What a set of checked libraries offers: the `.lib`, and a symbol for each function.

use rustc_hash::FxHashMap;

use super::interface::symbol;
use super::stamp;
use crate::check::tree::{Export, Foreign, Program};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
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
    let mut interfaces: Vec<Interface> = Vec::new();
    let mut taken: FxHashMap<String, Span> = FxHashMap::default();
    let mut errors = Vec::new();
    let mut offer = |Export {
                         function,
                         library,
                         entry,
                     }: &Export| {
        if interfaces
            .last()
            .is_none_or(|last| last.library.span != library.span)
        {
            let location = Quoted {
                text: format!("./{file_name}"),
                span: library.span,
            };
            interfaces.push(Interface {
                library: library.clone(),
                location,
                entries: Vec::new(),
            });
        }
        interfaces
            .last_mut()
            .into_iter()
            .for_each(|last| last.entries.push(entry.clone()));
        let symbol = symbol(library, &entry.name.text);
        if let Some(first) = taken.insert(symbol.clone(), entry.name.span) {
            let message = format!("two functions would both be exported as `{symbol}`");
            let diagnostic =
                Diagnostic::error(entry.name.span, message).related(first, "this is the other");
            errors.push(
                diagnostic
                    .help("rename one: a symbol keeps only a name's plain letters and digits"),
            );
        }
        Foreign {
            function: *function,
            symbol,
            stamp: stamp::of(entry, layout_version),
        }
    };
    let symbols = programs
        .iter()
        .map(|program| program.exports.iter().map(&mut offer).collect())
        .collect();

    // A library given twice makes every one of its symbols collide, and that need not be said.
    let repeats = repeated_libraries(&interfaces);
    let errors = if repeats.is_empty() { errors } else { repeats };
    if !errors.is_empty() {
        return Err(errors);
    }
    let blocks: Vec<_> = interfaces.iter().map(Interface::to_string).collect();
    Ok(Exports {
        interface: blocks.join("\n"),
        symbols,
    })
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
