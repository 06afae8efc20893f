//! A `.lib` file: for each library, its name, where its `.so` is, its things and its functions' signatures.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::Parser;
use super::failures::{Parsed, fail};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::*;
use crate::syntax::lexer::Kind;

const HEADER_USAGE: &str = "Library NAME version \"1.0\".";
const LOCATION_USAGE: &str = "Location \"./libname.so\".";
const CONTENTS_USAGE: &str = "Table of Contents:";
const ENTRY_USAGE: &str = "To NAME with a number called x, returning a text.";
const THING_USAGE: &str = "A thing called NAME has a number called x.";

/// The things of one library that have been read so far.
type Known = FxHashSet<Rc<str>>;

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
        let (mut things, mut known) = (Vec::new(), Known::default());
        while matches!(self.word, "a" | "an") {
            let thing = self.interface_thing(&known)?;
            known.insert(thing.name.text.clone());
            things.push(thing);
        }
        let mut entries = Vec::new();
        while self.eat("to") {
            entries.push(self.interface_entry(&known)?);
        }
        Ok(Interface {
            library,
            location,
            things,
            entries,
        })
    }

    fn end_line(&mut self, mark: &str, usage: &str) -> Parsed<()> {
        self.expect(mark, usage)?;
        self.skip_blank_line();
        Ok(())
    }

    fn interface_thing(&mut self, known: &Known) -> Parsed<EntryThing> {
        let (name, options, mut fields);
        if self.ahead_is(1, "choice") {
            Thing { name, options, .. } = self.choice()?;
            fields = Vec::new();
        } else {
            self.advance();
            self.expect("thing", THING_USAGE)?;
            self.expect("called", THING_USAGE)?;
            (name, options, fields) = (self.new_name()?, Vec::new(), Vec::new());
            self.expect("has", THING_USAGE)?;
            while fields.is_empty() || self.eat(",") {
                fields.push(self.interface_field(known)?);
            }
        }
        self.end_line(".", THING_USAGE)?;
        Ok(EntryThing {
            name,
            options,
            fields,
        })
    }

    fn interface_field(&mut self, known: &Known) -> Parsed<EntryField> {
        self.eat_article();
        let ty = self.entry_type(Some(known))?;
        let Declaration { name, initial, .. } = self.declaration_of(ty.ty.clone(), false)?;
        let words = self.source(name.span.after().to(self.previous().after()));
        let default = (words.to_owned(), initial);
        Ok(EntryField { name, ty, default })
    }

    fn interface_entry(&mut self, known: &Known) -> Parsed<Entry> {
        let (owner, name) = self.function_name()?;
        let mut parameters = Vec::new();
        let mut has_more = self.eat("with") || self.eat("of");
        while has_more {
            self.eat_article();
            let is_changeable = self.eat_changeable();
            let ty = self.entry_type(Some(known))?;
            self.expect("called", ENTRY_USAGE)?;
            let name = self.new_name()?;
            parameters.push(EntryParameter {
                name,
                ty,
                is_changeable,
            });
            has_more = self.eat("and");
        }
        let mut result = None;
        if self.eat(",") {
            self.expect("returning", ENTRY_USAGE)?;
            self.eat_article();
            result = Some(self.entry_type(Some(known))?);
        }
        self.end_line(".", ENTRY_USAGE)?;
        Ok(Entry {
            owner,
            name,
            parameters,
            result,
        })
    }

    /// A thing must be among those that are `known`, so that none contains itself. Within a
    /// collection it may be any.
    fn entry_type(&mut self, known: Option<&Known>) -> Parsed<EntryType> {
        let start = self.span();
        if self.is("tuple") && self.ahead_is(1, "of") {
            self.go_to(self.at + 2);
            self.expect("{", "a tuple of {a number, a text}")?;
            let mut within = Vec::new();
            while within.is_empty() || self.eat(",") {
                self.eat_article();
                within.push(self.nested(|parser| parser.entry_type(known))?);
            }
            self.close(start, "}", "`,` or `}`")?;
            let kind = TypeKind::Tuple(within.iter().map(|part| part.ty.clone()).collect());
            let ty = Type {
                span: self.since(start),
                kind,
            };
            return Ok(EntryType { ty, within });
        }
        let is_thing =
            self.is_name_at(self.at) && known.is_none_or(|it| it.contains(self.text_at(self.at)));
        if self.type_word_at(self.at).is_none() && !self.is("value") && !is_thing {
            return fail(
                start,
                format!(
                    "`{}` is not a type that this library has",
                    self.text_at(self.at)
                ),
                "the types are number, float, text, boolean, list, map, buffer, file, time, timer, value, tuples, and the things and choices above",
            );
        }
        let ty = self.take_noun();
        let mut within = Vec::new();
        if matches!(ty.kind, TypeKind::List | TypeKind::Map) && self.eat("of") {
            within.push(self.nested(|parser| parser.entry_type(None))?);
        }
        Ok(EntryType { ty, within })
    }
}
