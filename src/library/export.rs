//! What a set of checked libraries offers: the `.lib`, and a symbol for each function.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::abi_hash;
use super::describe::Describer;
use super::interface::{symbol, things_named, types_of};
use crate::check::tree::{Export, Foreign, FunctionId, Program};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{Entry, EntryThing, Interface, Library, Name, Quoted};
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
    let offers: Vec<Vec<_>> = programs.iter().map(offers).collect();
    let all: Vec<_> = offers.iter().flatten().collect();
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
    let foreign = |export: &Offer| Foreign {
        function: export.function,
        symbol: symbol(&export.library, &export.entry),
        abi_hash: abi_hash::of(&export.entry, &export.things, layout_version),
    };
    let symbols = |offers: &Vec<Offer>| offers.iter().map(foreign).collect();
    let blocks: Vec<_> = interfaces.iter().map(Interface::to_string).collect();
    Ok(Exports {
        interface: blocks.join("\n"),
        symbols: offers.iter().map(symbols).collect(),
    })
}

/// An export as a `.lib` spells it.
struct Offer {
    function: FunctionId,
    library: Library,
    entry: Entry,
    /// All that its program publishes.
    things: Rc<[EntryThing]>,
}

fn offers(program: &Program) -> Vec<Offer> {
    let describer = Describer(program);
    let things: Rc<[_]> = program
        .published
        .iter()
        .map(|it| describer.thing(it))
        .collect();
    let offer = |export: &Export| {
        let (library, span) = (&export.library, export.library.span);
        let (text, version) = (library.name.as_str().into(), library.version.clone());
        Offer {
            function: export.function,
            library: Library {
                span,
                name: Name { text, span },
                version: Quoted {
                    text: version,
                    span,
                },
            },
            entry: describer.entry(export),
            things: things.clone(),
        }
    };
    program.exports.iter().map(offer).collect()
}

/// The exports are all those of one library.
fn interface(exports: &[&Offer], file_name: &str) -> Interface {
    let library = exports[0].library.clone();
    let types = exports.iter().flat_map(|export| types_of(&export.entry));
    Interface {
        location: Quoted {
            text: format!("./{file_name}"),
            span: library.span,
        },
        library,
        things: things_named(types, &exports[0].things).cloned().collect(),
        entries: exports.iter().map(|export| export.entry.clone()).collect(),
    }
}

fn colliding_symbols(exports: &[&Offer]) -> Vec<Diagnostic> {
    let mut seen = FxHashMap::default();
    let collisions = exports.iter().filter_map(|Offer { library, entry, .. }| {
        let symbol = symbol(library, entry);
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
