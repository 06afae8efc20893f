//! What the parser says when it cannot go on, and how it finds its feet again.

use super::Parser;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::Name;
use crate::syntax::lexer::Kind;
use crate::syntax::spelling;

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

const COMPARISONS: &str = "the comparisons are `is`, `is not`, `is greater than` and `is less than`, the last two also with `or equal to`";

/// The words that most often open a sentence, to suggest for one that is misspelled.
const OPENING_WORDS: &[&str] = &[
    "Print",
    "Set",
    "Create",
    "If",
    "Otherwise",
    "While",
    "For",
    "Repeat",
    "Return",
    "Increment",
    "Decrement",
    "Append",
    "Copy",
    "Open",
    "Read",
    "Write",
    "Close",
    "Exit",
    "Wait",
    "Delete",
];

impl Parser<'_> {
    pub(super) fn report(&mut self, failure: Failure) {
        self.paragraph_failed = true;
        if let Some(error) = failure.0
            && !self.abandoned
        {
            self.diagnostics.push(*error);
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
        Diagnostic::error(span, format!("expected {what} {place}, but {found}")).into()
    }

    fn end_of_file(&self) -> u32 {
        self.file.base + self.text.len() as u32
    }

    fn in_hole(&self) -> bool {
        !self.tokens[0].starts_line
    }

    /// `usage` shows the whole sentence that the word is missing from.
    pub(super) fn expect(&mut self, word: &str, usage: &str) -> Parsed<()> {
        match self.eat(word) {
            true => Ok(()),
            false => Err(self
                .expected(&format!("`{word}`"))
                .help(format!("it is written `{usage}`"))),
        }
    }

    pub(super) fn expected_value(&self) -> Failure {
        if let Some(comment) = self.comment_before() {
            let inside = self.source(comment);
            let inside = &inside[1..inside.len() - 1];
            let is_short = inside.len() <= 40 && !inside.contains('\n');
            let grouped = if is_short { inside } else { "..." };
            return Diagnostic::error(
                comment,
                "a value is missing, because parentheses make a comment",
            )
            .label("this is a comment")
            .help(format!("group with braces: `{{{grouped}}}`"))
            .into();
        }
        let failure = self.expected("a value");
        match self.word {
            "each" => failure
                .help("`each` stands for a whole argument, as in `Print each n from numbers`"),
            "negative" | "subtract" => failure.help("a negative number is written `-5`"),
            "zero" => failure.help("write `0`"),
            "between" | "on" if self.word_at(self.at - 1) == "is" => failure.help(COMPARISONS),
            "full" | "readable" | "writable" | "running" if self.word_at(self.at - 1) == "is" => {
                failure.help(format!("this is a property: write `NAME's {}`", self.word))
            }
            _ if matches!(self.kind(), Kind::Reserved(_))
                && !self.is_connector()
                && !self.token().starts_line =>
            {
                let name = spelling(self.text_at(self.at));
                failure.help(format!(
                    "this word is reserved; a name spelled like it is written `{name}`"
                ))
            }
            _ if matches!(
                self.token_at(self.at.saturating_sub(1)).kind,
                Kind::Reserved(_)
            ) =>
            {
                let previous = self.source(self.previous());
                failure.help(format!(
                    "write a name, a number or a text after `{previous}`"
                ))
            }
            _ => failure,
        }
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

    /// A comment that follows the previous token on its line, just before the current one.
    pub(super) fn comment_before(&self) -> Option<Span> {
        let (start, end) = (self.previous().end, self.span().start);
        let gap = self.source(Span {
            start,
            end: end.max(start),
        });
        let open = gap
            .find(['(', '\n'])
            .filter(|&at| gap[at..].starts_with('('))?;
        Some(Span::within(start, open..gap.rfind(')')? + 1))
    }

    /// Reads the name that a declaration gives. A mistake whose intent is plain is reported, and the
    /// name is taken as meant.
    pub(super) fn new_name(&mut self) -> Parsed<Name> {
        let written = self.source(self.span());
        let error = |message: String| Diagnostic::error(self.span(), message);
        let (error, text) = match self.kind() {
            Kind::Word | Kind::Quoted => return Ok(self.take_name()),
            _ if self.at_misused_word() => return Ok(self.take_name()),
            Kind::Reserved(keyword) if self.is_meant_as_name() => {
                let canonical = keyword.canonical();
                let mut error = error(format!(
                    "`{written}` is a reserved word, so it cannot be a bare name"
                ));
                if !written.eq_ignore_ascii_case(canonical) {
                    error = error.label(format!("another spelling of `{canonical}`"));
                }
                let help = match written.len() {
                    1 => "choose another name".to_owned(),
                    _ => format!(
                        "write it in single quotes wherever it is used, `'{written}'`, or choose another name"
                    ),
                };
                if !self.is_connector() {
                    self.own_names.misused.insert(written.into());
                }
                (error.help(help), written)
            }
            Kind::Text if !self.in_hole() => {
                let text = written.trim_matches('"');
                (text_as_name(self.span(), text), text)
            }
            Kind::Character => {
                let text = written.trim_matches('\'');
                let error = error(format!("`{written}` is a character, not a name"));
                (
                    error.help(format!("a name of one letter takes no quotes: `{text}`")),
                    text,
                )
            }
            _ => return Err(self.expected("a name")),
        };
        self.diagnostics.push(error);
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

    pub(super) fn unexpected_after_header(&self) -> Failure {
        let failure = self.expected("a comma and an action");
        match self.word {
            "greater" | "less" | "not" => failure.help(format!(
                "a comparison starts with `is`: `x is {} ...`",
                self.word
            )),
            "is" => failure.help("join two comparisons with `and`"),
            "exists" => failure.help("ask whether a path exists with `PATH is available`"),
            "." => failure.help("a comma follows the header, as in `If x is 1 then, print x.`"),
            _ => failure,
        }
    }

    /// Explains a name that stands directly before another word or a literal.
    pub(super) fn missing_preposition(&self, name: usize) -> Failure {
        let (callee, written) = (self.text_at(name), self.source(self.token_at(name).span));
        let span = self.token_at(name).span;
        let opening_word = OPENING_WORDS.iter().find(|word| {
            let distance = strsim::osa_distance(&word.to_lowercase(), &callee.to_lowercase());
            distance <= word.len().div_ceil(5)
        });
        let starts_sentence = self.outline.starts.last().is_some_and(|it| it.span == span);
        let error = if self.own_names.is_function(callee) {
            Diagnostic::error(
                self.span(),
                format!("this follows `{written}` with no word between"),
            )
            .help(format!(
                "arguments start with `of`, `with`, `to` or `on`: `{written} of ...`"
            ))
        } else if self.own_names.has(callee) || !starts_sentence {
            let joined = format!("{callee} {}", self.text_at(self.at));
            let help = match self.kind() {
                _ if self.own_names.has(&joined) => {
                    format!("a name of several words takes single quotes: `'{joined}'`")
                }
                _ if self.is("divided") || self.is("multiplied") => "the operators are `add`, `subtract`, `multiply`, `divide` and `modulo`, with no `by`".to_owned(),
                _ if callee == "divisible" => "write `x modulo 2 is 0`".to_owned(),
                _ if self.in_hole() => "a hole holds one expression; for a brace that starts no hole, write `{{`".to_owned(),
                _ if starts_sentence => format!("to give it a value, write `Set {written} to ...`"),
                _ => {
                    "end the sentence with a period, or put an operator such as `add` between them"
                        .to_owned()
                }
            };
            Diagnostic::error(
                self.span(),
                format!("this follows `{written}` with no word between"),
            )
            .help(help)
        } else {
            let help = match opening_word {
                Some(word) => format!("did you mean `{word}`?"),
                None => "a sentence starts with an action such as `Print` or `Set`, or calls a function: `NAME of ARGUMENT`".to_owned(),
            };
            Diagnostic::error(span, format!("no sentence starts with `{written}`")).help(help)
        };
        error.into()
    }

    /// Skips to the punctuation that ends the action which began at token `start`. A comma inside
    /// brackets or braces is not that.
    pub(super) fn skip_action(&mut self, start: usize) {
        let mut open = 0usize;
        for index in start.. {
            let word = self.word_at(index);
            let ends = matches!(self.token_at(index).kind, Kind::BlankLine | Kind::End)
                || word == "."
                || (open == 0 && matches!(word, "," | "then"));
            if ends && (index >= self.at || self.token_at(index).kind == Kind::End) {
                return self.go_to(index);
            }
            match word {
                "[" | "{" => open += 1,
                "]" | "}" => open = open.saturating_sub(1),
                _ => {}
            }
        }
    }

    /// The names that the tokens from `start` to here seem to declare.
    pub(super) fn names_declared_since(&self, start: usize) -> Vec<Name> {
        let declared = (start..self.at).filter(|&index| {
            (self.is_name_at(index) || self.is_misused_word_at(index))
                && self.declaration_at(index).is_some()
        });
        let name = |index| Name {
            text: self.text_at(index).into(),
            span: self.token_at(index).span,
        };
        declared.map(name).collect()
    }
}

/// Earlier versions of Vox wrote names in double quotes.
pub fn text_as_name(span: Span, text: &str) -> Diagnostic {
    Diagnostic::error(span, "a name is needed here, and double quotes make a text")
        .help(format!("write `{}`", spelling(text)))
}
