//! `Library`, and `see` of a source or a library.

use super::failures::fail;
use super::{Parsed, Parser, Source, TopLevel};
use crate::source::Span;
use crate::syntax::ast::*;
use crate::syntax::lexer::Kind;

const IMPORT_USAGE: &str = "see NAME version \"1.0\" from \"./libNAME.lib\"";

impl Parser<'_> {
    pub(super) fn library(&mut self) -> Parsed<Library> {
        let start = self.advance();
        if !self.ahead_is(1, ".") {
            return self.library_identity(start, "Library NAME version \"1.0\"");
        }
        let name = self.new_name()?;
        let span = self.since(start);
        let version = Quoted {
            text: Library::USUAL_VERSION.to_owned(),
            span,
        };
        Ok(Library {
            span,
            name,
            version,
        })
    }

    pub(super) fn library_identity(&mut self, start: Span, usage: &str) -> Parsed<Library> {
        let name = self.new_name()?;
        if !self.eat("ver") {
            self.expect("version", usage)?;
        }
        let version = self.quoted("a version in double quotes")?;
        let span = self.since(start);
        Ok(Library {
            span,
            name,
            version,
        })
    }

    pub(super) fn see(&mut self) -> Parsed<TopLevel> {
        let start = self.advance();
        let help = format!("a library is used through its .lib file: `{IMPORT_USAGE}`");
        let is_binary = |path: &Quoted| path.text.ends_with(".so");
        let binary = "a .so file does not say what types its functions take";
        if self.kind() == Kind::Text && !self.ahead_is(1, "version") && !self.ahead_is(1, "ver") {
            let path = self.quoted("a path")?;
            return if is_binary(&path) {
                fail(path.span, binary, help)
            } else if path.text.ends_with(".lib") || self.is("for") {
                fail(
                    path.span,
                    "the library's name and version come before its path",
                    help,
                )
            } else {
                self.see_source(Source::File(path)).map(TopLevel::See)
            };
        }
        let is_whole = matches!(self.word_at(self.at + 1), "." | "as")
            || self.token_at(self.at + 1).starts_line
            || matches!(self.token_at(self.at + 1).kind, Kind::BlankLine | Kind::End);
        if is_whole && !self.ahead_is(1, "version") && !self.ahead_is(1, "ver") {
            let module = self.new_name()?;
            return self.see_source(Source::Standard(module)).map(TopLevel::See);
        }
        let mut library = self.library_identity(start, IMPORT_USAGE)?;
        self.expect("from", IMPORT_USAGE)?;
        let path = self.quoted("a path in double quotes")?;
        if is_binary(&path) {
            return fail(path.span, binary, help);
        }
        let name = self.module_name(library.name.clone())?;
        library.span = self.since(start);
        self.own_names.imports = true;
        Ok(TopLevel::Item(Item::Import(Box::new(Import {
            library,
            path,
            name,
        }))))
    }
}
