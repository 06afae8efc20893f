//! Indents a file to mirror its punctuation.
//!
//! Only white space at the two ends of a line changes, and never inside a string. No line is joined,
//! split, added or removed, so the tokens, the paragraphs and the tree stay as they were.

use super::indentation::{TAB_WIDTH, split_indent};
use super::lexer::{self, Kind};
use super::outline::{Outline, Role};
use crate::source::SourceFile;

/// Deeper levels are not indented further, which keeps the output in proportion to the input.
const DEEPEST: usize = 64;

/// `outline` comes from a parse of `file` that had no error.
pub fn format(file: &SourceFile, outline: &Outline) -> String {
    let text: &str = &file.text;
    let (tokens, _) = lexer::tokens(file, 0..text.len());
    let mut writer = Writer::default();
    let mut starts = outline.starts.iter().peekable();
    let mut headers: Vec<_> = outline.clauses.iter().map(|clause| clause.header).collect();
    headers.sort();
    let (mut level, mut header_end, mut open_brackets) = (0, 0, 0usize);
    let mut written = 0;
    if text.starts_with("#!") {
        written = text.find('\n').unwrap_or(text.len());
        writer.output.push_str(&text[..written]);
    }
    for token in tokens.iter().filter(|token| token.kind != Kind::BlankLine) {
        let range = file.range(token.span);
        let spelling = &text[range.clone()];
        let closes = matches!(spelling, "]" | "}");
        open_brackets = open_brackets.saturating_sub(usize::from(closes));
        let extra = if let Some(start) =
            starts.next_if(|start| start.span.start == token.span.start)
        {
            level = outline.depth(start.clause) + usize::from(start.role == Role::Alternative);
            let header = headers.binary_search_by_key(&token.span.start, |header| header.start);
            header_end = header.map_or(0, |index| headers[index].end);
            0
        } else if closes {
            open_brackets
        } else {
            // The rest of a header goes further in than its body will.
            open_brackets.max(1) + usize::from(token.span.start < header_end && open_brackets == 0)
        };
        let indent = (token.kind != Kind::End).then_some((level + extra).min(DEEPEST) * TAB_WIDTH);
        writer.gap(&text[written..range.start], written == 0, indent);
        writer.output.push_str(spelling);
        open_brackets += usize::from(matches!(spelling, "[" | "{"));
        written = range.end;
    }
    writer.finish()
}

#[derive(Default)]
struct Writer {
    output: String,
    /// The indent of the latest line that did not start inside a comment.
    indent: usize,
    /// How far that line moved. The later lines of a comment move with its first.
    shift: isize,
}

impl Writer {
    /// Writes the white space and comments before a token, which is to have `indent` if it starts a
    /// line. The end of the file has none.
    fn gap(&mut self, gap: &str, starts_file: bool, indent: Option<usize>) {
        if !starts_file && !gap.contains('\n') {
            return self.output.push_str(gap);
        }
        let lines = lines_of(gap);
        let last = lines.len() - 1;
        let is_blank = |index: &usize| {
            let (line, in_comment) = lines[*index];
            (*index > 0 || starts_file) && *index < last && !in_comment && line.trim().is_empty()
        };
        let first_blank = (0..last)
            .find(is_blank)
            .or(indent.is_none().then_some(usize::MAX));
        for (index, &(line, in_comment)) in lines.iter().enumerate() {
            let (old, rest) = split_indent(line);
            let holds_token = index == last && indent.is_some();
            let rest = if holds_token { rest } else { rest.trim_end() };
            if index == 0 && !starts_file {
                self.output.push_str(line.trim_end());
            } else if in_comment {
                self.line(old.saturating_add_signed(self.shift), rest);
            } else if holds_token || !rest.is_empty() {
                // A comment goes with what follows, unless it is indented and ends a paragraph.
                let ends_paragraph = old > 0 && first_blank.is_some_and(|blank| index < blank);
                if !ends_paragraph || holds_token {
                    self.indent = indent.unwrap_or(0);
                }
                self.shift = self.indent as isize - old as isize;
                self.output.extend(std::iter::repeat_n(' ', self.indent));
                self.output.push_str(rest);
            }
            if index < last {
                self.output.push('\n');
            }
        }
    }

    fn line(&mut self, indent: usize, rest: &str) {
        if !rest.is_empty() {
            self.output.extend(std::iter::repeat_n(' ', indent));
            self.output.push_str(rest);
        }
    }

    fn finish(mut self) -> String {
        self.output.truncate(
            self.output
                .trim_end_matches(|it: char| it.is_whitespace() && it != '\n')
                .len(),
        );
        if !self.output.is_empty() && !self.output.ends_with('\n') {
            self.output.push('\n');
        }
        self.output
    }
}

/// Each line of a gap, and whether it starts inside a comment.
fn lines_of(gap: &str) -> Vec<(&str, bool)> {
    let mut depth = 0;
    let with_depth = |line| {
        let in_comment = depth > 0;
        depth += str::matches(line, '(').count();
        depth -= str::matches(line, ')').count();
        (line, in_comment)
    };
    gap.split('\n').map(with_depth).collect()
}
