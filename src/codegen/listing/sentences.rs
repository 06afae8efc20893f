//! The comments that put each sentence of the source above its code.

use std::fmt::{self, Display, Formatter};
use std::ptr;

use super::comment;
use crate::ir::{Function, Trace};
use crate::source::{Sources, Span};

/// Follows the place in the source through one function's instructions.
pub struct Sentences<'a> {
    sources: &'a Sources,
    /// Starts a comment.
    mark: &'static str,
    function: &'a Function,
    span: Span,
    shown: Trace<'a>,
}

impl<'a> Sentences<'a> {
    /// Writes the function's own sentence.
    pub fn start(
        out: &mut Formatter,
        sources: &'a Sources,
        mark: &'static str,
        function: &'a Function,
    ) -> Result<Self, fmt::Error> {
        let sentences = Self {
            sources,
            mark,
            function,
            span: function.span,
            shown: function.inlinings.trace(function.span),
        };
        sentences.sentence(out, function.span)?;
        Ok(sentences)
    }

    /// Writes what must come before an instruction that has this span.
    pub fn move_to(&mut self, out: &mut Formatter, span: Span) -> fmt::Result {
        if std::mem::replace(&mut self.span, span) == span {
            return Ok(());
        }
        let function = self.function;
        let before = std::mem::replace(&mut self.shown, function.inlinings.trace(span));
        let now = &self.shown;
        let innermost = |trace: &Trace| trace.calls.last().map(|&(call, _)| ptr::from_ref(call));
        let is_same_call = innermost(&before) == innermost(now);
        match now.calls.last() {
            _ if is_same_call => {}
            Some((call, _)) => self.note(out, format!("in '{}', inlined", comment(&call.name)))?,
            None => self.note(out, format!("back in '{}'", comment(&function.name)))?,
        }
        let definition = now
            .calls
            .last()
            .map_or(function.span, |(call, _)| call.definition);
        match now.sentence {
            sentence if is_same_call && sentence == before.sentence => Ok(()),
            sentence if sentence == definition => self.note(out, "entering or leaving"),
            sentence => self.sentence(out, sentence),
        }
    }

    fn sentence(&self, out: &mut Formatter, span: Span) -> fmt::Result {
        let Some(file) = self.sources.file(span) else {
            return Ok(());
        };
        let first_line = file.slice(span).lines().next().unwrap_or_default().trim();
        let path = comment(&file.path.to_string_lossy());
        let (line, words) = (file.line(span), comment(first_line));
        self.note(out, format_args!("{path}:{line}: {words}"))
    }

    /// A comment among the instructions.
    pub fn note(&self, out: &mut Formatter, text: impl Display) -> fmt::Result {
        writeln!(out, "    {} {text}", self.mark)
    }
}
