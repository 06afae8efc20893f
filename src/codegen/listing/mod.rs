//! The program as one file of assembly, with each sentence of the source above its code.
//!
//! The order, the names and the comments are shared. The target spells instructions and directives.

pub mod gnu;
mod names;
mod routines;
mod sentences;

use std::fmt::{self, Display, Formatter};

use self::names::Names;
pub use self::sentences::Sentences;
use super::Program;
use super::target::Target;
use crate::source::Sources;

/// What shared code must know of an assembler's language.
pub struct Syntax {
    /// Starts a comment, which ends with its line.
    pub comment: &'static str,
    pub code_section: &'static str,
    /// Keeps an exported name from being read as one of the assembler's own words.
    pub symbol_prefix: &'static str,
    /// Whether a label that starts with a dot belongs to the label before it, and so may come again.
    pub scopes_local_labels: bool,
    /// Explains the start of an export.
    pub export_note: &'static str,
}

pub struct Listing<'a, T: Target> {
    pub program: &'a Program<'a, T>,
    pub names: Names,
    sources: &'a Sources,
}

impl<T: Target> Program<'_, T> {
    pub fn listing(&self, sources: &Sources) -> String {
        let listing = Listing {
            program: self,
            sources,
            names: Names::new(self),
        };
        listing.to_string()
    }
}

impl<T: Target> Display for Listing<'_, T> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.preface(out)?;
        T::write_head(self, out)?;
        self.code(out)?;
        T::write_tail(self, out)
    }
}

impl<T: Target> Listing<'_, T> {
    const COMMENT: &'static str = T::SYNTAX.comment;

    fn preface(&self, out: &mut Formatter) -> fmt::Result {
        let (calls, mark) = (self.program.system_calls(), Self::COMMENT);
        match calls.is_empty() {
            true => writeln!(out, "{mark} This code makes no system calls.")?,
            false => writeln!(out, "{mark} The system calls that this code can make:")?,
        }
        for call in calls {
            writeln!(out, "{mark}     {call}")?;
        }
        for function in self.program.c_functions() {
            writeln!(
                out,
                "{mark} It calls the C function {}, outside memory safety.",
                comment(function)
            )?;
        }
        for library in self.program.linking.needed.iter().map(|name| comment(name)) {
            writeln!(out, "{mark} It loads {library}, which may make others.")?;
        }
        Ok(())
    }

    pub fn heading(&self, out: &mut Formatter, title: &str) -> fmt::Result {
        heading(out, Self::COMMENT, title)
    }
}

/// `mark` starts a comment.
pub fn heading(out: &mut Formatter, mark: &str, title: &str) -> fmt::Result {
    writeln!(out, "\n{mark} {:=<96}", format!("==== {title} "))
}

/// The start of a constant's bytes, quoted, if they are a text.
pub fn excerpt(bytes: &[u8]) -> Option<String> {
    const LONGEST: usize = 48;
    let text = str::from_utf8(bytes.strip_suffix(&[0]).unwrap_or(bytes)).ok()?;
    let start: String = text.chars().take(LONGEST).collect();
    let more = if start.len() < text.len() { "..." } else { "" };
    (!bytes.is_empty()).then(|| format!("{start:?}{more}"))
}

/// Text that can neither end a comment early, nor join the next line to it, nor hide its own order.
fn comment(text: &str) -> String {
    const LONGEST: usize = 200;
    let mut safe = String::new();
    for character in text.chars().take(LONGEST) {
        match character {
            '\t' => safe.push(' '),
            _ if is_visible(character) => safe.push(character),
            _ => safe.extend(character.escape_default()),
        }
    }
    if text.chars().nth(LONGEST).is_some() || safe.ends_with('\\') {
        safe.push_str(" ...");
    }
    safe
}

/// Rust escapes exactly the characters that do not show as themselves, and these three.
pub fn is_visible(character: char) -> bool {
    matches!(character, '"' | '\'' | '\\') || character.escape_debug().len() == 1
}
