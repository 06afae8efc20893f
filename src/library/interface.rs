//! The text of a `.lib`, and the symbols that it promises.

use std::fmt::{self, Display, Formatter};

use crate::syntax::ast::{Entry, EntryThing, EntryType, Interface, Library, TypeKind};
use crate::syntax::spelling;

/// The name by which the `.so` exports a function.
pub fn symbol(library: &Library, entry: &Entry) -> String {
    let owner = entry.owner.as_ref().map(|it| format!("{}_", it.text));
    let function = format!("{}{}", owner.unwrap_or_default(), entry.name.text);
    let whole = format!("{}_{}_{function}", library.name.text, library.version.text);
    let plain = plain(&whole);
    let prefix = if plain.starts_with(|first: char| first.is_ascii_digit()) {
        "_"
    } else {
        ""
    };
    format!("{prefix}{plain}")
}

/// With only the characters that a C name may hold.
pub fn plain(name: &str) -> String {
    name.replace(|character: char| !character.is_ascii_alphanumeric(), "_")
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
        TypeKind::Channel(_) => "channel",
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
        for thing in &self.things {
            writeln!(out, "    {thing}")?;
        }
        self.entries
            .iter()
            .try_for_each(|entry| writeln!(out, "    {entry}"))
    }
}

impl Display for EntryThing {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let name = spelling(&self.name.text);
        if let Some((last, others)) = self.options.split_last() {
            let others: Vec<_> = others.iter().map(|it| spelling(&it.text)).collect();
            let or = if others.is_empty() { "" } else { " or " };
            let (others, last) = (others.join(", "), spelling(&last.text));
            return write!(out, "A choice called {name} is {others}{or}{last}.");
        }
        write!(out, "A thing called {name} has")?;
        for (index, field) in self.fields.iter().enumerate() {
            let (comma, name) = (
                if index == 0 { "" } else { "," },
                spelling(&field.name.text),
            );
            write!(
                out,
                "{comma}\n        a {} called {name}{}",
                field.ty, field.default.0
            )?;
        }
        out.write_str(".")
    }
}

impl Display for Entry {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str("To ")?;
        if let Some(owner) = &self.owner {
            write!(out, "do the {}'s ", spelling(&owner.text))?;
        }
        out.write_str(&spelling(&self.name.text))?;
        for (index, parameter) in self.parameters.iter().enumerate() {
            let connector = if index == 0 { "with" } else { "and" };
            let changeable = if parameter.is_changeable {
                "changeable "
            } else {
                ""
            };
            let (ty, name) = (&parameter.ty, spelling(&parameter.name.text));
            write!(out, " {connector} a {changeable}{ty} called {name}")?;
        }
        if let Some(result) = &self.result {
            write!(out, ", returning a {result}")?;
        }
        out.write_str(".")
    }
}

/// Without its article.
impl Display for EntryType {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match (&self.ty.kind, self.elements()) {
            (TypeKind::Named(name), _) => out.write_str(&spelling(name)),
            (TypeKind::Tuple(_), _) => {
                let parts: Vec<_> = self.within.iter().map(|part| format!("a {part}")).collect();
                write!(out, "tuple of {{{}}}", parts.join(", "))
            }
            (kind, Some(elements)) => write!(out, "{} of {elements}", noun(kind)),
            (kind, None) => out.write_str(noun(kind)),
        }
    }
}

/// The things that some types name, directly or through other things, in the order of `things`.
pub fn things_named<'a>(
    types: impl IntoIterator<Item = &'a EntryType>,
    things: &'a [EntryThing],
) -> impl Iterator<Item = &'a EntryThing> {
    let mut is_named = vec![false; things.len()];
    let mut pending: Vec<_> = types.into_iter().collect();
    while let Some(next) = pending.pop() {
        pending.extend(&next.within);
        if let TypeKind::Named(name) = &next.ty.kind
            && let Some(index) = things.iter().position(|it| it.name.text == *name)
            && !std::mem::replace(&mut is_named[index], true)
        {
            pending.extend(things[index].fields.iter().map(|field| &field.ty));
        }
    }
    things
        .iter()
        .zip(is_named)
        .filter_map(|(thing, is_named)| is_named.then_some(thing))
}

pub fn types_of(entry: &Entry) -> impl Iterator<Item = &EntryType> {
    entry
        .parameters
        .iter()
        .map(|it| &it.ty)
        .chain(&entry.result)
}
