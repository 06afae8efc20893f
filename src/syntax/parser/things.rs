//! A thing's definition: its fields and the members that it promises.

use super::failures::fail;
use super::{Parsed, Parser};
use crate::syntax::ast::*;

impl Parser<'_> {
    pub(super) fn thing(&mut self) -> Parsed<Thing> {
        const USAGE: &str = "A thing called NAME has a number called FIELD, ...";
        self.go_to(self.at + 2);
        if let Err(failure) = self.expect("called", USAGE) {
            self.report(failure);
        }
        let mut thing = Thing {
            name: self.new_name()?,
            options: Vec::new(),
            signature: None,
            fields: Vec::new(),
            members: Vec::new(),
        };
        if self.is("is") {
            return fail(
                self.span(),
                "a thing is defined with `has`, not `is`",
                format!("it is written `{USAGE}`"),
            );
        }
        if !self.is(".")
            && let Err(failure) = self.expect("has", USAGE)
        {
            self.report(failure);
            while self.eat(":") || self.eat(",") || self.eat("with") || self.eat("contains") {}
        }
        let mut more = true;
        while more && !self.is(".") && !self.at_paragraph_end() {
            let start = self.at;
            if let Err(failure) = self.entry(&mut thing) {
                self.report(failure);
                self.skip_action(start);
                thing.fields.push(self.stand_in_field(start));
            }
            more = self.eat(",");
        }
        Ok(thing)
    }

    /// Takes the place of the entry that began at token `start` and could not be read.
    fn stand_in_field(&self, start: usize) -> Declaration {
        let span = self.token_at(start).span;
        let unnamed = || Name {
            text: span.start.to_string().into(),
            span,
        };
        Declaration {
            ty: Type {
                span,
                kind: TypeKind::Number,
            },
            name: self
                .names_declared_since(start)
                .pop()
                .unwrap_or_else(unnamed),
            initial: Initial::Default,
        }
    }

    fn entry(&mut self, thing: &mut Thing) -> Parsed<()> {
        const HELP: &str =
            "a thing has only fields, `a TYPE called NAME`, and members, `a function called NAME`";
        if !self.eat_article() {
            let failure = self.expected("a field").help(HELP);
            if !self.ahead_is(1, "called") {
                return Err(failure);
            }
            self.report(failure);
        }
        if self.is("function") && self.ahead_is(1, "called") {
            self.go_to(self.at + 2);
            thing.members.push(self.new_name()?);
        } else {
            let ty = self
                .declared_type()
                .ok_or_else(|| self.expected("a type").help(HELP))?;
            thing.fields.push(self.declaration_of(ty, false)?);
        }
        match self.is(".") || self.is(",") || self.at_paragraph_end() || self.token().starts_line {
            true => Ok(()),
            false => Err(self
                .expected("a comma or a period")
                .help("fields are joined by commas")),
        }
    }
}
