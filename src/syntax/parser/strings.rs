//! Strings and their holes.
//!
//! A hole is lexed where it lies in the source, and parsed with the cursor pointed at its tokens,
//! so every span inside one is exact.

use std::mem::{replace, take};
use std::ops::Range;

use super::failures::fail;
use super::literals::escape;
use super::loops::name_as_value;
use super::specifiers::closing_brace;
use super::{Failure, Parsed, Parser, Stops};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::*;
use crate::syntax::lexer::{self, Kind};

impl Parser<'_> {
    /// Where the text between the current string's quotes lies in the file.
    fn contents(&self) -> Range<usize> {
        let quote = if self.source(self.span()).starts_with('"') {
            1
        } else {
            2
        };
        let whole = self.file.range(self.span());
        whole.start + quote..whole.end - quote
    }

    pub(super) fn span_of(&self, range: Range<usize>) -> Span {
        Span::within(self.file.base, range)
    }

    /// A string that is data for the compiler, in which a brace is only a brace.
    pub(super) fn quoted(&mut self, what: &str) -> Parsed<Quoted> {
        if self.kind() != Kind::Text {
            return Err(self.expected(what).help("write it in double quotes"));
        }
        let Range { mut start, end } = self.contents();
        let mut bytes = Vec::new();
        while start < end {
            start = self.literal_piece(start..end, &mut bytes);
        }
        let text = String::from_utf8_lossy(&bytes).into_owned();
        Ok(Quoted {
            text,
            span: self.advance(),
        })
    }

    pub(super) fn string(&mut self) -> Parsed<ExpressionKind> {
        let Range { start: mut at, end } = self.contents();
        let mut parts = Vec::new();
        let mut literal = Vec::new();
        while at < end {
            match self.text.as_bytes()[at..end] {
                [brace @ b'{', b'{', ..] | [brace @ b'}', b'}', ..] => {
                    literal.push(brace);
                    at += 2;
                }
                [b'{', ..] => {
                    if !literal.is_empty() {
                        parts.push(Part::Literal(take(&mut literal)));
                    }
                    let (hole, after) = self.hole(at, end)?;
                    parts.push(Part::Hole(hole));
                    at = after;
                }
                _ => at = self.literal_piece(at..end, &mut literal),
            }
        }
        self.advance();
        if parts.is_empty() {
            return Ok(ExpressionKind::Text(literal));
        }
        if !literal.is_empty() {
            parts.push(Part::Literal(literal));
        }
        Ok(ExpressionKind::Format(parts))
    }

    /// Adds one escape, or else everything up to the next escape or brace, and says where it ended.
    fn literal_piece(&mut self, range: Range<usize>, bytes: &mut Vec<u8>) -> usize {
        let text = &self.text[range.clone()];
        let Some(rest) = text.strip_prefix('\\') else {
            let special = memchr::memchr3(b'\\', b'{', b'}', &text.as_bytes()[1..]);
            let length = special.map_or(text.len(), |at| at + 1);
            bytes.extend_from_slice(&text.as_bytes()[..length]);
            return range.start + length;
        };
        let Some((byte, length)) = escape(rest) else {
            self.warn_of_escape(self.span_of(range.clone()).start, rest);
            return range.start + 1;
        };
        bytes.push(byte);
        range.start + 1 + length
    }

    /// Reads the hole whose brace is at `open`, in a string that ends at `end`, and says where the
    /// hole ended.
    pub(super) fn hole(&mut self, open: usize, end: usize) -> Parsed<(Hole, usize)> {
        let (tokens, errors) = lexer::hole_tokens(self.file, open + 1..end);
        let stop = tokens
            .last()
            .map_or(end, |token| self.file.range(token.span).start);
        let close = closing_brace(&self.text[stop..end]).map_or(end, |at| stop + at);
        let brace = self.span_of(open..open + 1);
        const DOUBLE_IT: &str = "for a brace that starts no hole, double it: `{{`";
        if tokens.len() == 1 {
            return fail(
                brace,
                "this brace starts a hole with nothing in it",
                DOUBLE_IT,
            );
        }

        let value = match errors.into_iter().next() {
            Some(error) => Err(error.into()),
            None => self.hole_value(tokens),
        };
        let value = value.or_else(|failure| self.name_in_hole(open + 1..stop).ok_or(failure));
        let is_closed = close < end;
        let unclosed = "this brace starts a hole that is never closed";
        let value = match value {
            Err(_) if !is_closed && self.text[open..end].trim_end().ends_with("'s") => {
                let help =
                    "a text inside a hole has its quotes escaped: `\"{ages's \\\"Ann\\\"}\"`";
                return fail(brace, unclosed, help);
            }
            Err(_) if !is_closed => return fail(brace, unclosed, DOUBLE_IT),
            other => other?,
        };
        if !is_closed {
            let help = format!("end the hole with `}}`; or, {DOUBLE_IT}");
            self.remark(Diagnostic::warning(brace, unclosed).help(help));
        }

        let written = (stop + 1).min(close)..close;
        let specifier_span = self.span_of(written.clone());
        let (specifier, layout) = self
            .specifier(written)
            .map_err(|failure| match value.kind {
                ExpressionKind::Text(_) => failure.help(DOUBLE_IT),
                _ => failure,
            })?;
        Ok((
            Hole {
                value,
                specifier,
                layout,
                specifier_span,
            },
            (close + 1).min(end),
        ))
    }

    fn hole_value(&mut self, tokens: Vec<lexer::Token>) -> Parsed<Expression> {
        let outer = (replace(&mut self.tokens, tokens), self.at);
        let expansions_allowed = replace(&mut self.expansions_allowed, false);
        self.go_to(0);
        self.join_qualified_names();
        let value = self
            .with_only(Stops::NONE, Self::condition)
            .and_then(|value| {
                if self.kind() != Kind::End {
                    Err(self.leftover_in_hole())
                } else if self.tokens[0].kind == Kind::Number && self.at == 1 {
                    let help = "give the number a name first, or write it without the braces";
                    fail(
                        value.span,
                        "a hole holds a name or an expression, not a bare number",
                        help,
                    )
                } else {
                    Ok(value)
                }
            });
        self.expansions_allowed = expansions_allowed;
        self.tokens = outer.0;
        self.go_to(outer.1);
        value
    }

    fn leftover_in_hole(&self) -> Failure {
        match self.is_name_at(self.at - 1) && self.starts_operand() && !self.is("-") {
            true => self.missing_preposition(self.at - 1),
            false => self
                .expected("the hole to end")
                .help("a hole holds one expression, and then `}`"),
        }
    }

    /// A hole that holds nothing but a name needs no quotes around it: `{total items}`.
    fn name_in_hole(&self, range: Range<usize>) -> Option<Expression> {
        let written = &self.text[range.clone()];
        let text = written.trim();
        let start = range.start + written.len() - written.trim_start().len();
        let span = self.span_of(start..start + text.len());
        self.own_names.has(text).then(|| {
            name_as_value(Name {
                text: text.into(),
                span,
            })
        })
    }
}
