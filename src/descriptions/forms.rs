//! Reads a form such as `Read line from FILE into BUFFER.`, whose words in capitals are placeholders.

use std::io;
use std::path::Path;

use super::Place;
use crate::source::{Loaded, Loader, Sources};
use crate::syntax::ast::{Expression, ExpressionKind, StatementKind};
use crate::syntax::phrases::Phrase;
use crate::syntax::{self, visit};

fn is_placeholder(word: &str) -> bool {
    let is_signal = word.starts_with("SIG") && word != "SIGNAL";
    let is_own_spelling = is_signal || matches!(word, "" | "A" | "IP" | "JSON");
    !is_own_spelling && word.bytes().all(|it| it.is_ascii_uppercase())
}

/// The first word, which may be empty, and all that follows it.
fn split_word(text: &str) -> (&str, &str) {
    let end = text.find(|it: char| !it.is_alphanumeric());
    text.split_at(end.unwrap_or(text.len()))
}

/// The form, with each placeholder replaced.
pub fn fill(form: &str, mut replacement: impl FnMut(&str) -> String) -> String {
    let mut filled = String::new();
    for piece in form.split_inclusive(|it: char| !it.is_alphanumeric()) {
        match split_word(piece) {
            (word, mark) if is_placeholder(word) => filled += &(replacement(word) + mark),
            _ => filled += piece,
        }
    }
    filled
}

/// Where the form stands, and those of its words that are written there.
pub fn place(form: &str) -> (Place, &str) {
    let (first, rest) = split_word(form);
    if let Some(words) = form.strip_suffix('.') {
        (Place::Sentence, words)
    } else if !is_placeholder(first) {
        (Place::Value, form)
    } else if let Some(words) = rest.strip_prefix("'s ") {
        (Place::Property, words)
    } else {
        (Place::AfterValue, rest.trim_start())
    }
}

pub fn template(words: &str) -> String {
    let mut stop = 0;
    fill(words, |placeholder| {
        stop += 1;
        format!("${{{stop}:{}}}", placeholder.to_lowercase())
    })
}

/// The row of the phrase table that the parser reads the form by.
pub fn phrase(form: &str, place: Place) -> Option<&'static Phrase> {
    let words = fill(form, |placeholder| format!("'some {placeholder}'"));
    let source = match place {
        Place::Sentence => words,
        Place::Value | Place::AfterValue | Place::Property => format!("Print {words}."),
    };
    let (program, _) = syntax::parse(Path::new("form"), &Form(source), &mut Sources::default());
    let statement = program.items.first()?.sentences()?.first()?;
    if let StatementKind::Phrase(used) = &statement.kind {
        return Some(used.phrase);
    }
    let mut found = None;
    visit::operands(statement, &mut |it| found = found.or_else(|| outermost(it)));
    found
}

fn outermost(expression: &Expression) -> Option<&'static Phrase> {
    match &expression.kind {
        ExpressionKind::Phrase(used) => Some(used.phrase),
        ExpressionKind::Possessive(possessive) => possessive.property,
        ExpressionKind::Not(inner) => outermost(inner),
        _ => None,
    }
}

/// A file system in which every path holds this source.
struct Form(String);

impl Loader for Form {
    fn load(&self, path: &Path) -> io::Result<Loaded> {
        let (identity, bytes) = (path.into(), self.0.clone().into());
        Ok(Loaded { identity, bytes })
    }
}
