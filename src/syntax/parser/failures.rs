//! How an error travels from the word at fault to the sentence that reports it.

use super::Parser;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::lexer::{Kind, too_many_mistakes};
use crate::syntax::limits::MISTAKES;

pub type Parsed<T> = Result<T, Failure>;

/// An error on its way to the sentence that will report it.
#[derive(Clone, Debug)]
pub struct Failure(Option<Box<Diagnostic>>);

impl Failure {
    /// For a fault that already has its message.
    pub fn reported() -> Failure {
        Failure(None)
    }

    /// Replaces the help that it came with.
    pub fn help(self, help: impl Into<String>) -> Failure {
        Failure(self.0.map(|error| Box::new(error.help(help))))
    }

    pub fn edit(self, span: Span, text: &str) -> Failure {
        Failure(self.0.map(|error| Box::new(error.edit(span, text))))
    }

    pub fn guess(self, span: Span, text: &str) -> Failure {
        Failure(self.0.map(|error| Box::new(error.guess(span, text))))
    }

    pub fn related(self, span: Span, text: &str) -> Failure {
        Failure(self.0.map(|error| Box::new(error.related(span, text))))
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Failure {
        Failure(Some(Box::new(error)))
    }
}

pub fn fail<T>(span: Span, message: impl Into<String>, help: impl Into<String>) -> Parsed<T> {
    Err(Diagnostic::error(span, message).help(help).into())
}

impl Parser<'_> {
    pub(super) fn report(&mut self, failure: Failure) {
        self.paragraph_failed = true;
        if let Some(error) = failure.0 {
            self.remark(self.with_fallback_advice(*error));
        }
    }

    /// Adds a warning, or an error after which the parser still knows where it is.
    pub(super) fn remark(&mut self, diagnostic: Diagnostic) {
        if self.abandoned {
            return;
        }
        if self.diagnostics.len() < MISTAKES {
            self.diagnostics.push(diagnostic);
        } else if diagnostic.is_error() {
            self.diagnostics
                .push(too_many_mistakes(diagnostic.primary.span));
            self.abandoned = true;
        }
    }

    /// Reports punctuation or a branch that belongs to nothing, unless an earlier error may be why.
    pub(super) fn report_stray(&mut self, error: Diagnostic) {
        if !self.paragraph_failed {
            self.report(error.into());
        }
    }

    /// Says that `what` belongs where the current token is.
    pub(super) fn expected(&self, what: &str) -> Failure {
        let written = self.source(self.span());
        let (span, found) = match self.kind() {
            Kind::Invalid => return Failure::reported(),
            Kind::End if self.span().end < self.end_of_file() && self.in_hole() => {
                (self.previous(), "the hole ends".to_owned())
            }
            Kind::End => (self.previous(), "the file ends".to_owned()),
            Kind::BlankLine => (self.previous(), "a blank line ends the sentence".to_owned()),
            Kind::Text => (self.span(), "found a text".to_owned()),
            _ if self.is(".") => (self.span(), "the sentence ends".to_owned()),
            _ => (self.span(), format!("found `{written}`")),
        };
        let place = if span == self.span() {
            "here"
        } else {
            "after this"
        };
        let error = Diagnostic::error(span, format!("expected {what} {place}, but {found}"));
        match self.is_subtraction() {
            true => error.edit(span, "subtract").into(),
            false => error.into(),
        }
    }

    fn end_of_file(&self) -> u32 {
        self.file.base + self.text.len() as u32
    }

    pub(super) fn in_hole(&self) -> bool {
        !self.tokens[0].starts_line
    }

    /// `usage` shows the whole sentence that the word is missing from.
    pub(super) fn expect(&mut self, word: &str, usage: &str) -> Parsed<()> {
        match self.eat(word) || self.eat_typo_for(word) {
            true => Ok(()),
            false => Err(self
                .expected(&format!("`{word}`"))
                .help(format!("it is written `{usage}`"))),
        }
    }
}
