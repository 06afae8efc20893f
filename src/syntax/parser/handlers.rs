//! The sentences about failures: `On error`, `Try`, `Fail with`, `pass it on`, `ignore it` and `or else`.

use super::{Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::*;
use crate::syntax::outline::{ClauseKind, Role};

impl Parser<'_> {
    pub(super) fn handler(&mut self) -> Parsed<Statement> {
        let start = self.advance();
        self.expect("error", "On error ACTION")?;
        let span = self.since(start);
        self.eat_header_comma();
        if self.is(".") || self.at_paragraph_end() {
            let help = "say what to do, as in `On error print \"failed\", exit 1.`";
            return Err(self.expected("an action").help(help));
        }
        let body = self.within(ClauseKind::Handler, span, |it| it.sentence_body(span));
        Ok(Statement {
            span,
            kind: StatementKind::OnError(body),
        })
    }

    /// Whether these words come next, and the first is not the name of one of the program's functions.
    pub(super) fn at_free_words(&self, words: &[&str]) -> bool {
        (0..)
            .zip(words)
            .all(|(distance, word)| self.ahead_is(distance, word))
            && !self.own_names.is_function(self.word)
    }

    pub(super) fn at_try(&self) -> bool {
        self.at_free_words(&["try", ","]) || self.at_free_words(&["try", ":"])
    }

    pub(super) fn try_clause(&mut self) -> Parsed<Statement> {
        let span = self.advance();
        self.open_body();
        let body = self.within(ClauseKind::Try, span, |parser| {
            let mut body = Vec::new();
            while !parser.at_paragraph_end() {
                body.push(parser.statement());
                if !parser.eat(",") && parser.eat_period_of(span) {
                    break;
                }
            }
            body
        });
        let end = self.at;
        if self.clause.is_none() {
            self.skip_blank_line();
        }
        self.eat(",");
        let handler = if self.is("on") && self.ahead_is(1, "error") {
            self.mark(Role::Sentence);
            self.handler()?
        } else {
            self.go_to(end);
            self.report_stray(self.missing_handler(span, &body));
            let kind = StatementKind::Invalid(Vec::new());
            Statement { span, kind }
        };
        let handler = Box::new(handler);
        let kind = StatementKind::Try { body, handler };
        Ok(Statement { span, kind })
    }

    fn missing_handler(&self, header: Span, body: &[Statement]) -> Diagnostic {
        let error = Diagnostic::error(header, "this `Try` has no `On error` after it");
        let is_handler = |it: &&Statement| matches!(it.kind, StatementKind::OnError(_));
        let Some(inner) = body.iter().rfind(is_handler) else {
            let help = "join its actions with commas, and follow the last with `On error pass it on.` or another handler";
            return error.related(self.previous(), "it ends here").help(help);
        };
        let error = error.related(inner.span, "this one is still inside it");
        let mut starts = self.outline.starts.iter().rev();
        let start = starts.find(|start| start.span.start == inner.span.start);
        match start.map(|start| start.previous.span) {
            Some(comma) if self.source(comma) == "," => error
                .help("end its last action with a period, not a comma")
                .guess(comma, "."),
            Some(period) if self.source(period) == "." => error
                .help("add a period before `On error`: the one there closes only an inner clause")
                .guess(period, ".."),
            _ => error.help("end its last action with a period"),
        }
    }

    /// Whether `Fail with`, `pass it on` or `ignore it` starts here.
    pub(super) fn at_failure_action(&self) -> bool {
        let openings = [["fail", "with"], ["pass", "it"], ["ignore", "it"]];
        openings.iter().any(|words| self.at_free_words(words))
    }

    pub(super) fn failure_action(&mut self) -> Parsed<StatementKind> {
        let word = self.take_name();
        if self.eat("with") {
            let reason = Box::new(self.value()?);
            return Ok(StatementKind::Fail { word, reason });
        }
        self.advance();
        if word.text.eq_ignore_ascii_case("ignore") {
            return Ok(StatementKind::Ignore);
        }
        self.expect("on", "On error pass it on")?;
        Ok(StatementKind::PassOn)
    }

    pub(super) fn at_or_else(&self) -> bool {
        self.is("or") && self.ahead_is(1, "otherwise")
    }

    /// Most parts of a sentence end before an `or else`, and then something else is expected there.
    pub(super) fn with_fallback_advice(&self, error: Diagnostic) -> Diagnostic {
        let at = (self.tokens).partition_point(|it| it.span.start < error.primary.span.start);
        match (self.word_at(at), self.word_at(at + 1)) {
            ("or", "otherwise") => {
                error.help("put the value and its fallback in braces: `{VALUE or else FALLBACK}`")
            }
            _ => error,
        }
    }

    /// What `read` reads, and any `or else` after it.
    pub(super) fn with_fallback(
        &mut self,
        read: &impl Fn(&mut Self) -> Parsed<Expression>,
    ) -> Parsed<Expression> {
        let start = self.span();
        let attempt = read(self)?;
        if !self.at_or_else() {
            return Ok(attempt);
        }
        self.go_to(self.at + 2);
        let fallback = self.nested(|parser| parser.with_fallback(read))?;
        let (attempt, fallback) = (Box::new(attempt), Box::new(fallback));
        Ok(self.expression_since(start, ExpressionKind::OrElse { attempt, fallback }))
    }
}
