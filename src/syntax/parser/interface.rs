//! A `.lib` file: for each library, its name, where its `.so` is, and its functions' signatures.

use super::Parser;
use super::failures::{Parsed, fail};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{Entry, EntryType, Interface, TypeKind};
use crate::syntax::lexer::Kind;

const HEADER_USAGE: &str = "Library NAME version \"1.0\".";
const LOCATION_USAGE: &str = "Location \"./libname.so\".";
const CONTENTS_USAGE: &str = "Table of Contents:";
const ENTRY_USAGE: &str = "To NAME with a number called x, returning a text.";

impl Parser<'_> {
    /// A tool wrote the file, so there is no recovery: the first fault is enough to rebuild it.
    pub fn interfaces(mut self) -> Result<Vec<Interface>, Vec<Diagnostic>> {
        let mut interfaces = Vec::new();
        self.skip_blank_line();
        while self.kind() != Kind::End {
            match self.interface() {
                Ok(interface) => interfaces.push(interface),
                Err(failure) => {
                    self.report(failure);
                    break;
                }
            }
        }
        let (_, mut errors) = self.finish();
        errors.retain(Diagnostic::is_error);
        errors.truncate(1);
        if errors.is_empty() {
            Ok(interfaces)
        } else {
            Err(errors)
        }
    }

    fn interface(&mut self) -> Parsed<Interface> {
        let start = self.span();
        self.expect("library", HEADER_USAGE)?;
        let library = self.library_identity(start, HEADER_USAGE)?;
        self.end_line(".", HEADER_USAGE)?;
        self.expect("location", LOCATION_USAGE)?;
        let location = self.quoted("a path in double quotes")?;
        self.end_line(".", LOCATION_USAGE)?;
        for word in ["table", "of", "contents"] {
            self.expect(word, CONTENTS_USAGE)?;
        }
        self.end_line(":", CONTENTS_USAGE)?;
        let mut entries = Vec::new();
        while self.eat("to") {
            entries.push(self.interface_entry()?);
        }
        Ok(Interface {
            library,
            location,
            entries,
        })
    }

    fn end_line(&mut self, mark: &str, usage: &str) -> Parsed<()> {
        self.expect(mark, usage)?;
        self.skip_blank_line();
        Ok(())
    }

    fn interface_entry(&mut self) -> Parsed<Entry> {
        let name = self.new_name()?;
        let mut parameters = Vec::new();
        let mut has_more = self.eat("with") || self.eat("of");
        while has_more {
            let ty = self.entry_type()?;
            self.expect("called", ENTRY_USAGE)?;
            parameters.push((self.new_name()?, ty));
            has_more = self.eat("and");
        }
        let mut result = None;
        if self.eat(",") {
            self.expect("returning", ENTRY_USAGE)?;
            result = Some(self.entry_type()?);
        }
        self.end_line(".", ENTRY_USAGE)?;
        Ok(Entry {
            name,
            parameters,
            result,
        })
    }

    fn entry_type(&mut self) -> Parsed<EntryType> {
        self.eat_article();
        let kind = self.built_in_type()?;
        let has_elements = kind == TypeKind::List && self.eat("of");
        let elements = has_elements.then(|| self.built_in_type()).transpose()?;
        Ok(EntryType { kind, elements })
    }

    fn built_in_type(&mut self) -> Parsed<TypeKind> {
        if self.eat("value") {
            return Ok(TypeKind::Value);
        }
        match self.type_word_at(self.at) {
            None | Some(TypeKind::Named(_)) => fail(
                self.span(),
                format!(
                    "`{}` is not a type that a library can use",
                    self.text_at(self.at)
                ),
                "the types are number, float, text, boolean, list, map, buffer, file, time, timer and value",
            ),
            Some(kind) => {
                self.advance();
                Ok(kind)
            }
        }
    }
}
