//! The warning for indentation that disagrees with punctuation.
//!
//! Only punctuation has a meaning, but indentation shows what the writer meant. Three things can
//! disagree: a sentence is out at the margin of a clause that is still open, a sentence is in under
//! a clause that has closed, or a branch lines up with another `If` than its own. A layout is only
//! held against a writer who does indent.

use std::iter::successors;

use super::lexer::Kind;
use super::outline::{ClauseId, ClauseKind, Outline, Role, Start};
use crate::diagnostic::Diagnostic;
use crate::source::{SourceFile, Span};

pub const TAB_WIDTH: usize = 4;

pub fn warnings(file: &SourceFile, outline: &Outline) -> Vec<Diagnostic> {
    let lines = lines_of_starts(file, outline);
    if lines.iter().all(|line| line.indent == 0) {
        return Vec::new();
    }
    let header_line = |header: Span| {
        let after = outline
            .starts
            .partition_point(|it| it.span.start <= header.start);
        lines[after.saturating_sub(1)]
    };
    let layouts = outline.clauses.iter().map(|clause| Layout {
        header: header_line(clause.header),
        ..Layout::default()
    });
    let mut review = Review {
        file,
        outline,
        layouts: layouts.collect(),
    };
    let mut warnings = Vec::new();
    let mut earlier = None;
    for (start, line) in outline.starts.iter().zip(&lines) {
        if line.is_first {
            warnings.extend(review.judge(start, line.indent, earlier));
        }
        review.note(start, *line);
        earlier = start.clause;
    }
    warnings
}

/// The width of the white space that starts `line`, and the rest of it.
pub fn split_indent(line: &str) -> (usize, &str) {
    let rest = line.trim_start_matches(|it: char| it.is_whitespace() && it != '\n');
    let advance = |width: usize, space| match space {
        '\t' => (width + 1).next_multiple_of(TAB_WIDTH),
        _ => width + 1,
    };
    (
        line[..line.len() - rest.len()].chars().fold(0, advance),
        rest,
    )
}

/// The line on which something starts.
#[derive(Clone, Copy, Default)]
struct Line {
    indent: usize,
    /// Whether only white space comes before it.
    is_first: bool,
}

fn lines_of_starts(file: &SourceFile, outline: &Outline) -> Vec<Line> {
    let text: &str = &file.text;
    let measure = |line_start: usize| {
        let (indent, rest) = split_indent(&text[line_start..]);
        (indent, text.len() - rest.len())
    };
    let (mut searched, mut line) = (0, measure(0));
    let lines = outline.starts.iter().map(|start| {
        let at = file.range(start.span).start;
        if let Some(end) = memchr::memrchr(b'\n', &text.as_bytes()[searched..at]) {
            line = measure(searched + end + 1);
        }
        searched = at;
        Line {
            indent: line.0,
            is_first: line.1 == at,
        }
    });
    lines.collect()
}

/// What has been seen of a clause so far.
#[derive(Clone, Copy, Default)]
struct Layout {
    header: Line,
    has_action: bool,
    /// The indent of its latest action that started a line.
    body: Option<usize>,
    has_warning: bool,
}

struct Review<'a> {
    file: &'a SourceFile,
    outline: &'a Outline,
    layouts: Vec<Layout>,
}

impl Review<'_> {
    fn note(&mut self, start: &Start, line: Line) {
        if let (Some(clause), Role::Sentence) = (start.clause, start.role) {
            let layout = &mut self.layouts[clause];
            layout.has_action = true;
            if line.is_first {
                layout.body = Some(line.indent);
            }
        }
    }

    fn outwards(&self, clause: Option<ClauseId>) -> impl Iterator<Item = ClauseId> {
        successors(clause, |&clause| self.outline.clauses[clause].parent)
    }

    /// `earlier` is the clause of the sentence before.
    fn judge(
        &mut self,
        start: &Start,
        indent: usize,
        earlier: Option<ClauseId>,
    ) -> Option<Diagnostic> {
        let (clause, warning) = match start.role {
            Role::Sentence => (self.still_inside(start, indent))
                .or_else(|| self.already_outside(start, indent, earlier))?,
            Role::Branch(first) => (
                first,
                self.misaligned_branch(start, indent, first, earlier)?,
            ),
            Role::Alternative => return None,
        };
        let is_new = !std::mem::replace(&mut self.layouts[clause].has_warning, true);
        is_new.then_some(warning)
    }

    fn still_inside(&self, start: &Start, indent: usize) -> Option<(ClauseId, Diagnostic)> {
        let open = start.clause?;
        let (clause, layout) = (&self.outline.clauses[open], self.layouts[open]);
        let after_comma = self.file.slice(start.previous.span) == ",";
        let shows_intent = match layout.body {
            Some(body) => body > layout.header.indent,
            None if clause.kind == ClauseKind::Function => false,
            None => layout.has_action && (layout.header.indent > 0 || !after_comma),
        };
        if indent > layout.header.indent || !shows_intent {
            return None;
        }
        let left = self
            .outwards(Some(open))
            .take_while(|&it| self.layouts[it].header.indent >= indent);
        let outermost = &self.outline.clauses[left.last()?];
        let blank_line_serves =
            outermost.parent.is_none() && outermost.kind != ClauseKind::Expansion;
        let help = if start.previous.kind == Kind::BlankLine {
            "a blank line does not close this clause here: close it with a period, or indent this sentence"
        } else if after_comma {
            "end the line before with a period instead of the comma, or indent this sentence"
        } else if blank_line_serves {
            "put a blank line before this sentence, or indent it"
        } else {
            "add a period to the line before for each clause to close (`..`; an `Otherwise` has two of its own), or indent this sentence"
        };
        let words = clause.kind.words();
        let message = format!(
            "this is indented as if it came after {}, but it is still inside",
            words.noun
        );
        let warning = Diagnostic::warning(start.span, message)
            .label(words.inside)
            .related(clause.header, "this is still open");
        Some((open, warning.help(help)))
    }

    fn already_outside(
        &self,
        start: &Start,
        indent: usize,
        earlier: Option<ClauseId>,
    ) -> Option<(ClauseId, Diagnostic)> {
        let closed = self.closed_before(start, earlier).find(|&it| {
            let Layout { header, body, .. } = self.layouts[it];
            header.indent < indent && (header.is_first || body == Some(indent))
        })?;
        let clause = &self.outline.clauses[closed];
        let previous = self.file.slice(start.previous.span);
        let help = if start.previous.kind == Kind::BlankLine {
            "a blank line closes every open clause: remove it, or indent this sentence less"
        } else if clause.kind == ClauseKind::Function {
            "a `Return` at the function's own level ends it: move this sentence above, or indent it less"
        } else if previous != "." && self.file.slice(start.span).eq_ignore_ascii_case("return") {
            "a `Return` after other actions ends the body of `While` or `Repeat`: put it under an `If`"
        } else if earlier == Some(closed) {
            "end the line before with a comma, not a period, or indent this sentence less"
        } else if clause.kind == ClauseKind::Otherwise || clause.kind == ClauseKind::Handler {
            "this clause ends with the first clause inside it: write `.,` to close that one and go on"
        } else {
            "end the line before with fewer periods, or indent this sentence less"
        };
        let words = clause.kind.words();
        let message = format!(
            "this is indented under {}, which has already ended",
            words.noun
        );
        let mut warning = Diagnostic::warning(start.span, message)
            .label(words.outside)
            .related(clause.header, "it is not part of this");
        if previous == "." {
            warning = warning.related(start.previous.span, "it ends here");
        }
        Some((closed, warning.help(help)))
    }

    /// The clauses that closed between the earlier sentence and this one, innermost first.
    fn closed_before(
        &self,
        start: &Start,
        earlier: Option<ClauseId>,
    ) -> impl Iterator<Item = ClauseId> {
        // Clauses are numbered as they open, so those inside one have higher numbers.
        self.outwards(earlier)
            .take_while(move |&it| Some(it) > start.clause)
    }

    fn misaligned_branch(
        &self,
        start: &Start,
        indent: usize,
        first: ClauseId,
        earlier: Option<ClauseId>,
    ) -> Option<Diagnostic> {
        let lines_up = |&it: &ClauseId| {
            let header = self.layouts[it].header;
            self.outline.clauses[it].kind == ClauseKind::If
                && header.is_first
                && header.indent == indent
        };
        let own = self.layouts[first].header.indent;
        let (other, help) = if indent < own {
            let help =
                "close the inner `If` first, with another period (`..`) or with `Otherwise,.`";
            (self.outwards(start.clause).find(lines_up)?, help)
        } else if indent > own {
            let help = "end the line before with one period, or indent this branch less";
            (self.closed_before(start, earlier).find(lines_up)?, help)
        } else {
            return None;
        };
        let header = |clause: ClauseId| self.outline.clauses[clause].header;
        let warning = Diagnostic::warning(
            start.span,
            "this branch lines up with one `If`, but continues another",
        )
        .related(header(first), "it runs only when this is false")
        .related(header(other), "it is not a branch of this");
        Some(warning.help(help))
    }
}

/// A kind of clause, and what becomes of a sentence on either side of its end.
struct Words {
    noun: &'static str,
    inside: &'static str,
    outside: &'static str,
}

impl ClauseKind {
    fn words(self) -> Words {
        const CONDITIONAL: &str = "this runs only when the condition holds";
        const ALWAYS: &str = "this runs whether or not the condition holds";
        const IN_CASE: &str = "this runs only in that case";
        const IN_ANY_CASE: &str = "this runs in every case";
        let (noun, inside, outside) = match self {
            ClauseKind::Function => (
                "the function",
                "this runs only when the function is called",
                "this runs at the top level, not when the function is called",
            ),
            ClauseKind::Loop | ClauseKind::Expansion => (
                "the loop",
                "this runs on every round",
                "this runs once, after the last round",
            ),
            ClauseKind::If => ("the `If`", CONDITIONAL, ALWAYS),
            ClauseKind::Depending => ("the `Depending on`", IN_CASE, IN_ANY_CASE),
            ClauseKind::Case => ("the `In case of`", IN_CASE, IN_ANY_CASE),
            ClauseKind::Alternative => ("the `but if`", CONDITIONAL, ALWAYS),
            ClauseKind::Otherwise => (
                "the `Otherwise`",
                "this runs only when no condition held",
                ALWAYS,
            ),
            ClauseKind::Try => (
                "the `Try`",
                "this runs only when nothing above it has failed",
                "this runs whether or not something failed",
            ),
            ClauseKind::Handler => (
                "the `On error`",
                "this runs only after an error",
                "this runs whether or not there was an error",
            ),
        };
        Words {
            noun,
            inside,
            outside,
        }
    }
}
