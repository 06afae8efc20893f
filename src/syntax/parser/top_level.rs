//! The top level of a file, which is the only place for definitions.

use super::{Parser, See};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::*;
use crate::syntax::lexer::Kind;
use crate::syntax::outline::Role;

pub enum TopLevel {
    Item(Item),
    See(See),
    Offer(Vec<Name>),
    Test(Box<Function>),
}

impl Parser<'_> {
    pub fn top_level(&mut self) -> Option<TopLevel> {
        loop {
            if let Some(definition) = self.misplaced.pop_front() {
                return Some(definition);
            }
            if self.kind() == Kind::BlankLine {
                self.paragraph_failed = false;
                self.advance();
            }
            if self.kind() == Kind::End || self.abandoned {
                return None;
            }
            self.join_names_of_new_modules();
            let (first_token, start) = (self.at, self.span());
            let mut found = if self.at_definition() {
                self.mark(Role::Sentence);
                self.definition()
            } else {
                Some(TopLevel::Item(Item::Statement(self.statement())))
            };
            if self.is(",") {
                let sentence = match &mut found {
                    Some(TopLevel::Item(Item::Statement(sentence))) => Some(sentence),
                    _ => None,
                };
                self.report_stray(self.stray_comma(sentence.as_deref()));
                if self.skip_further_values()
                    && let Some(sentence) = sentence
                {
                    *sentence = self.unreadable(first_token, self.since(start));
                }
            }
            self.eat(".");
            if found.is_some() {
                return found;
            }
        }
    }

    pub(super) fn at_definition(&self) -> bool {
        match self.word {
            "to" | "library" | "see" => !(self.at_misused_word() && self.continues_name()),
            "a" | "an" => {
                let lacks_called = self.is_name_at(self.at + 2) && self.ahead_is(3, "has");
                self.ahead_is(1, "thing") && (self.ahead_is(2, "called") || lacks_called)
                    || self.is_choice_at(self.at)
                    || self.is_kind_at(self.at)
                    || self.is_c_definition_at(self.at, "function")
                    || self.is_c_definition_at(self.at, "handle")
            }
            _ => self.is_offer_at(self.at),
        }
    }

    fn definition(&mut self) -> Option<TopLevel> {
        let start = self.at;
        let parsed = match self.word {
            "to" if self.is_test_at(start) => return Some(TopLevel::Test(self.function()?.into())),
            "to" => return Some(TopLevel::Item(Item::Function(Box::new(self.function()?)))),
            "see" => self.see(),
            "library" => self.library().map(|it| TopLevel::Item(Item::Library(it))),
            _ if self.is_offer_at(start) => self.offer().map(TopLevel::Offer),
            _ if self.is_c_definition_at(start, "function") => {
                return Some(TopLevel::Item(Item::Function(self.c_function()?.into())));
            }
            _ if self.is_c_definition_at(start, "handle") => {
                self.c_handle().map(|it| TopLevel::Item(Item::Thing(it)))
            }
            _ if self.is_choice_at(start) => {
                self.choice().map(|it| TopLevel::Item(Item::Thing(it)))
            }
            _ if self.is_kind_at(start) => self
                .kind_of_function()
                .map(|it| TopLevel::Item(Item::Thing(it))),
            _ => self.thing().map(|it| TopLevel::Item(Item::Thing(it))),
        };
        let recovered = |failure| {
            self.report(failure);
            self.skip_action(start);
        };
        parsed.map_err(recovered).ok()
    }

    /// A definition met while a clause is open.
    pub(super) fn misplaced_definition(&mut self) {
        let what = match self.word {
            "to" => "a function is defined",
            "see" => "`see` is written",
            "library" => "`Library` is written",
            _ if self.is_offer_at(self.at) => "`Offer` is written",
            _ if self.is_choice_at(self.at) => "a choice is defined",
            _ if self.is_kind_at(self.at) => "a kind of function is defined",
            _ if self.ahead_is(1, "c") => "a C function or handle is declared",
            _ => "a thing is defined",
        };
        let mut error = Diagnostic::error(self.span(), format!("{what} only at the top level"))
            .help("close the clause with a blank line before this, or move this above it");
        if let Some(clause) = self.clause {
            error = error.related(self.outline.clauses[clause].header, "this is still open");
        }
        self.report_stray(error);
        let definition = self.definition();
        self.misplaced.extend(definition);
    }
}
