//! The program as one NASM file, from which `nasm -f bin` makes the very bytes that we do.

mod code;
mod container;
mod data;
mod names;

use std::fmt::{self, Display, Formatter};

use self::names::Names;
use super::Program;
use crate::source::Sources;

struct Listing<'a> {
    program: &'a Program<'a>,
    sources: &'a Sources,
    names: Names,
}

impl Program<'_> {
    pub fn nasm(&self, sources: &Sources) -> String {
        let listing = Listing {
            program: self,
            sources,
            names: Names::new(self),
        };
        listing.to_string()
    }
}

impl Display for Listing<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.preface(out)?;
        self.sections(out)?;
        self.code(out)?;
        self.constants(out)?;
        self.zeroed(out)?;
        self.container(out)
    }
}

impl Listing<'_> {
    fn preface(&self, out: &mut Formatter) -> fmt::Result {
        let calls = self.program.system_calls();
        match calls.is_empty() {
            true => writeln!(out, "; This code makes no system calls.")?,
            false => writeln!(out, "; The system calls that this code can make:")?,
        }
        calls
            .iter()
            .try_for_each(|call| writeln!(out, ";     {call}"))?;
        for library in &self.program.linking.needed {
            writeln!(
                out,
                "; It loads {}, which may make others.",
                comment(library)
            )?;
        }
        writeln!(
            out,
            ";\n; `nasm -f bin` turns this file into the compiler's own output, byte for byte."
        )?;
        writeln!(
            out,
            "; `nasm -f elf64` turns it into an object for a linker.\n"
        )
    }
}

fn heading(out: &mut Formatter, title: &str) -> fmt::Result {
    writeln!(out, "\n; {:=<96}", format!("==== {title} "))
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
fn is_visible(character: char) -> bool {
    matches!(character, '"' | '\'' | '\\') || character.escape_debug().len() == 1
}
