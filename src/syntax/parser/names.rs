//! The name that a declaration gives, and what people write in place of one.

use super::{Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::Name;
use crate::syntax::lexer::Kind;
use crate::syntax::spelling;

impl Parser<'_> {
    /// Reads a name. A mistake whose intent is plain is reported, and the name is taken as meant.
    pub(super) fn new_name(&mut self) -> Parsed<Name> {
        let (span, written) = (self.span(), self.source(self.span()));
        let (error, text) = match self.kind() {
            Kind::Word | Kind::Quoted | Kind::Qualified => return Ok(self.take_name()),
            _ if self.at_misused_word() => return Ok(self.take_name()),
            Kind::Reserved(keyword) if self.is_meant_as_name() => {
                if !self.is_connector()
                    || matches!(self.word, "a" | "an")
                    || self.operator().is_some()
                {
                    self.own_names.misused.insert(written.into());
                }
                (
                    reserved_word_as_name(span, written, keyword.canonical()),
                    written,
                )
            }
            Kind::Text if !self.in_hole() => {
                let text = written.trim_matches('"');
                (text_as_name(span, text), text)
            }
            Kind::Character => {
                let text = written.trim_matches('\'');
                let error =
                    Diagnostic::error(span, format!("`{written}` is a character, not a name"));
                let help = format!("a name of one letter takes no quotes: `{text}`");
                (error.help(help), text)
            }
            _ => {
                return Err(self
                    .expected("a name")
                    .help("a name is one word, or several in single quotes"));
            }
        };
        self.remark(error);
        let (text, span) = (text.into(), self.advance());
        Ok(Name { text, span })
    }

    /// In `a number called is 5` the name is missing; in `a number called a is 5` it is reserved.
    fn is_meant_as_name(&self) -> bool {
        let follows_a_name = matches!(
            self.word,
            "is" | "to" | "from" | "in" | "with" | "of" | "on"
        );
        !follows_a_name || self.ahead_is(1, "is")
    }

    /// Whether the current word joins the parts of a sentence, and so is no attempt at a name.
    pub(super) fn is_connector(&self) -> bool {
        matches!(
            self.word,
            "a" | "an"
                | "the"
                | "is"
                | "are"
                | "to"
                | "of"
                | "on"
                | "with"
                | "from"
                | "in"
                | "into"
                | "and"
                | "or"
                | "not"
                | "then"
                | "called"
                | "but"
                | "otherwise"
                | "as"
                | "if"
                | "add"
                | "subtract"
                | "multiply"
                | "divide"
                | "modulo"
        )
    }
}

fn reserved_word_as_name(span: Span, written: &str, canonical: &str) -> Diagnostic {
    let message = format!("`{written}` is a reserved word, so it cannot be a bare name");
    let mut error = Diagnostic::error(span, message);
    if !written.eq_ignore_ascii_case(canonical) {
        error = error.label(format!("another spelling of `{canonical}`"));
    }
    error.help(match written.len() {
        1 => "choose another name".to_owned(),
        _ => format!(
            "write it in single quotes wherever it is used, `'{written}'`, or choose another name"
        ),
    })
}

/// Earlier versions of Vox wrote names in double quotes.
pub fn text_as_name(span: Span, text: &str) -> Diagnostic {
    Diagnostic::error(span, "a name is needed here, and double quotes make a text")
        .help(format!("write `{}`", spelling(text)))
}
