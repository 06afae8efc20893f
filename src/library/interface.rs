//! The text of a `.lib`, and the symbols that it promises.

use std::fmt::{self, Display, Formatter};

use crate::syntax::ast::{Entry, EntryType, Interface, Library, TypeKind};
use crate::syntax::spelling;

/// The name by which the `.so` exports a function.
pub fn symbol(library: &Library, function: &str) -> String {
    let whole = format!("{}_{}_{function}", library.name.text, library.version.text);
    let plain = whole.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
    let prefix = if plain.starts_with(|first: char| first.is_ascii_digit()) {
        "_"
    } else {
        ""
    };
    format!("{prefix}{plain}")
}

pub fn noun(kind: &TypeKind) -> &str {
    match kind {
        TypeKind::Number => "number",
        TypeKind::Float => "float",
        TypeKind::Boolean => "boolean",
        TypeKind::Text => "text",
        TypeKind::Buffer => "buffer",
        TypeKind::List => "list",
        TypeKind::Map => "map",
        TypeKind::File => "file",
        TypeKind::Time => "time",
        TypeKind::Timer => "timer",
        TypeKind::Value => "value",
        TypeKind::Tuple(_) => "tuple",
        TypeKind::Named(name) => name,
    }
}

fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", escaped.replace('\n', "\\n").replace('\r', "\\r"))
}

impl Display for Interface {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Library { name, version, .. } = &self.library;
        writeln!(
            out,
            "Library {} version {}.",
            spelling(&name.text),
            quoted(&version.text)
        )?;
        writeln!(out, "Location {}.", quoted(&self.location.text))?;
        writeln!(out, "\nTable of Contents:")?;
        self.entries
            .iter()
            .try_for_each(|entry| writeln!(out, "    {entry}"))
    }
}

impl Display for Entry {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "To {}", spelling(&self.name.text))?;
        for (index, (name, ty)) in self.parameters.iter().enumerate() {
            let connector = if index == 0 { "with" } else { "and" };
            write!(out, " {connector} {ty} called {}", spelling(&name.text))?;
        }
        if let Some(result) = &self.result {
            write!(out, ", returning {result}")?;
        }
        out.write_str(".")
    }
}

impl Display for EntryType {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "a {}", noun(&self.kind))?;
        self.elements
            .iter()
            .try_for_each(|elements| write!(out, " of {}", noun(elements)))
    }
}
