//! What a set of checked libraries offers: the `.lib`, and a symbol for each function.

use rustc_hash::FxHashMap;

use super::abi_hash;
use super::interface::symbol;
use crate::check::tree::{Export, Foreign, FunctionId, Program, PublishedType, Type};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{Entry, EntryType, Interface, Library, Name, Quoted, TypeKind};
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
        symbol: symbol(&export.library, &export.entry.name.text),
        abi_hash: abi_hash::of(&export.entry, layout_version),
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
}

fn offers(program: &Program) -> Vec<Offer> {
    let name = |text: &str, span| Name {
        text: text.into(),
        span,
    };
    let offer = |export: &Export| {
        let (function, library) = (
            &program.functions[export.function.0 as usize],
            &export.library,
        );
        let names = function
            .locals
            .iter()
            .map(|local| name(&local.name, local.span));
        Offer {
            function: export.function,
            library: Library {
                span: library.span,
                name: name(&library.name, library.span),
                version: Quoted {
                    text: library.version.clone(),
                    span: library.span,
                },
            },
            entry: Entry {
                name: name(&function.name, export.span),
                parameters: names
                    .zip(export.parameters.iter().map(entry_type))
                    .collect(),
                result: export.result.as_ref().map(entry_type),
            },
        }
    };
    program.exports.iter().map(offer).collect()
}

fn entry_type(published: &PublishedType) -> EntryType {
    let kind = |ty| match ty {
        Type::Number => TypeKind::Number,
        Type::Float => TypeKind::Float,
        Type::Boolean => TypeKind::Boolean,
        Type::Text => TypeKind::Text,
        Type::Buffer => TypeKind::Buffer,
        Type::List => TypeKind::List,
        Type::Map => TypeKind::Map,
        Type::File => TypeKind::File,
        Type::Time => TypeKind::Time,
        Type::Timer => TypeKind::Timer,
        Type::Value | Type::Thing(_) | Type::Void => TypeKind::Value,
    };
    EntryType {
        kind: kind(published.ty),
        elements: published.elements.map(kind),
    }
}

/// The exports are all those of one library.
fn interface(exports: &[&Offer], file_name: &str) -> Interface {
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

fn colliding_symbols(exports: &[&Offer]) -> Vec<Diagnostic> {
    let mut seen = FxHashMap::default();
    let collisions = exports.iter().filter_map(|Offer { library, entry, .. }| {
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
