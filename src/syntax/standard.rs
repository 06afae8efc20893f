//! Finds the standard modules, which the compiler carries as source.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::ast::{Name, Quoted};
use super::parser::{Parser, TopLevel};
use super::{spelling, typo_hints};
use crate::diagnostic::Diagnostic;
use crate::modules::MODULES;
use crate::source::{STANDARD_FOLDER, Sources};

type Module = &'static (&'static str, &'static str);

/// Those that a program can see by name.
fn modules() -> impl Iterator<Item = Module> {
    MODULES.iter().filter(|module| !module.0.contains('/'))
}

pub fn names() -> impl Iterator<Item = &'static str> {
    modules().map(|module| module.0)
}

/// The path and the text of every file, a module's parts included.
pub fn files() -> impl Iterator<Item = (PathBuf, &'static str)> {
    MODULES.iter().map(|&(name, text)| (path_of(name), text))
}

pub fn is_standard_module(name: &str) -> bool {
    names().any(|known| known == name)
}

pub fn path_of(name: &str) -> PathBuf {
    Path::new(STANDARD_FOLDER).join(name.replace(' ', "_") + ".vox")
}

/// A file that the standard module at `from` sees by its path.
pub fn part(from: &Path, written: &Quoted) -> Result<Module, Diagnostic> {
    let path = from.with_file_name(&written.text);
    let found = MODULES.iter().find(|module| path_of(module.0) == path);
    found.ok_or_else(|| Diagnostic::error(written.span, format!("there is no {}", path.display())))
}

pub fn find(name: &Name) -> Result<Module, Diagnostic> {
    if let Some(module) = modules().find(|module| *module.0 == *name.text) {
        return Ok(module);
    }
    let help = match typo_hints::nearest(&name.text, names()) {
        Some(meant) => format!("did you mean `{}`?", spelling(meant)),
        None => format!(
            "a file of your own is seen by its path, `see \"./{}.vox\".`; the standard modules are {}",
            name.text,
            names().map(spelling).collect::<Vec<_>>().join(", ")
        ),
    };
    let message = format!(
        "there is no standard module called `{}`",
        spelling(&name.text)
    );
    Err(Diagnostic::error(name.span, message).help(help))
}

/// Adds a hint to the error about a path that cannot be read, if it is a standard module's name.
pub fn hint(error: Diagnostic, path: &str) -> Diagnostic {
    match path.trim_end_matches(".vox") {
        name if is_standard_module(name) => error.help(format!(
            "a standard module takes no double quotes: `see {}.`",
            spelling(name)
        )),
        _ => error,
    }
}

/// A module that offers this name, for the help of an error.
pub fn standard_module_offering(name: &str) -> Option<&'static str> {
    static OFFERS: LazyLock<FxHashMap<Box<str>, &str>> = LazyLock::new(|| {
        let mut offers = FxHashMap::default();
        for &(module, text) in modules() {
            let file = Sources::default().add(module.into(), text.into());
            let mut parser = Parser::new(&file, 0..text.len());
            // A standard module's offers come before its definitions.
            while let Some(next @ (TopLevel::Offer(_) | TopLevel::See(_))) = parser.top_level() {
                if let TopLevel::Offer(names) = next {
                    offers.extend(names.iter().map(|name| ((*name.text).into(), module)));
                }
            }
        }
        offers
    });
    OFFERS.get(name).copied()
}
