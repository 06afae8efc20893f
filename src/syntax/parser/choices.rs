//! A choice's definition, and the clause that has a case for each of its options.
//!
//! The cases are punctuated as the branches of an `If` are.

use super::{Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::*;
use crate::syntax::outline::{ClauseKind, Role};

const DEFINITION: &str = "A choice called NAME is FIRST, SECOND or THIRD";
const CASES: &str = "Depending on light, in case of red, ACTION. In case of green, ACTION.";

impl Parser<'_> {
    /// `index` is that of the article.
    pub(super) fn is_choice_at(&self, index: usize) -> bool {
        let word = |distance| self.word_at(index + distance);
        matches!(word(0), "a" | "an")
            && word(1).eq_ignore_ascii_case("choice")
            && word(2) == "called"
            && !self.own_names.is_thing(word(1))
    }

    pub(super) fn choice(&mut self) -> Parsed<Thing> {
        self.go_to(self.at + 3);
        let mut choice = Thing {
            name: self.new_name()?,
            options: Vec::new(),
            signature: None,
            fields: Vec::new(),
            members: Vec::new(),
        };
        if let Err(failure) = self.expect("is", DEFINITION) {
            self.report(failure);
            while self.eat("has") || self.eat(":") || self.eat("with") {}
        }
        choice.options = self.options(true)?;
        if !self.is(".") && !self.at_paragraph_end() {
            let help = format!("it is written `{DEFINITION}`");
            self.report(self.expected("a comma, `or` or a period").help(help));
            self.skip_action(self.at);
        }
        Ok(choice)
    }

    /// Names joined by commas and `or`. Unless the list ends a sentence, a comma after it is left.
    fn options(&mut self, ends_sentence: bool) -> Parsed<Vec<Name>> {
        let mut options = vec![self.new_name()?];
        loop {
            if self.is(",") && (ends_sentence || self.or_follows()) {
                self.advance();
                self.eat("or");
            } else if !self.eat("or") {
                return Ok(options);
            }
            options.push(self.new_name()?);
        }
    }

    /// Whether only names and commas lie between this comma and an `or`.
    fn or_follows(&self) -> bool {
        let mut at = self.at;
        while self.word_at(at) == "," && self.is_name_at(at + 1) {
            at += 2;
        }
        self.word_at(at) == "or" || self.word_at(at) == "," && self.word_at(at + 1) == "or"
    }

    pub(super) fn at_depending(&self) -> bool {
        self.at_free_words(&["depending", "on"])
    }

    pub(super) fn at_case(&self) -> bool {
        self.word == "in" && self.ahead_is(1, "case")
    }

    pub(super) fn depending(&mut self) -> Parsed<Statement> {
        let start = self.advance();
        self.advance();
        let subject = self.header_part(Self::value);
        let span = self.since(start);
        self.open_body();
        if !self.at_case() {
            return Err(self
                .expected("`in case of`")
                .help(format!("it is written `{CASES}`")));
        }
        let (cases, otherwise) = self.within(ClauseKind::Depending, span, |it| it.cases(span));
        let depending = Depending {
            subject,
            cases,
            otherwise,
        };
        let kind = StatementKind::Depending(Box::new(depending));
        Ok(Statement { span, kind })
    }

    fn cases(&mut self, header: Span) -> (Vec<Case>, Option<Block>) {
        let mut cases = Vec::new();
        let otherwise = loop {
            self.mark(Role::Sentence);
            let case = self.case();
            let goes_on = self.goes_on_after(case.span, |it, _| it.is("otherwise") || it.at_case());
            cases.push(case);
            if !goes_on {
                break None;
            }
            if self.is("otherwise") {
                self.mark(Role::Sentence);
                let header = self.advance();
                break Some(self.otherwise(header));
            }
        };
        self.eat_period_of(header);
        (cases, otherwise)
    }

    fn case(&mut self) -> Case {
        let (first_token, start) = (self.at, self.advance());
        self.advance();
        let options = self
            .expect("of", "In case of OPTION, ACTION")
            .and_then(|_| {
                let options = self.options(false)?;
                self.end_of_header().map(|()| options)
            });
        let options = options.unwrap_or_else(|failure| {
            self.report(failure);
            self.skip_action(first_token);
            Vec::new()
        });
        let span = self.since(start);
        self.open_body();
        let body = self.within(ClauseKind::Case, span, Self::branch_body);
        Case {
            span,
            options,
            body,
        }
    }

    /// Reports a case that belongs to nothing, and reads it as if it did.
    pub(super) fn stray_case(&mut self) -> Statement {
        let (first_token, start) = (self.at, self.span());
        let message = "no `Depending on` is open for this case to continue";
        let help = "join the actions of the case above with commas, and end it with one period; a loop inside it takes one more";
        self.report_stray(Diagnostic::error(start, message).help(help));
        self.case();
        self.unreadable(first_token, self.since(start))
    }
}
