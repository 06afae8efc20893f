//! The source that one diagnostic shows, in the form that miette draws.
//!
//! miette takes one text, rescans it for every label, counts columns in bytes and prints lines of any
//! length. So it is given only the passages to show, laid end to end: they may come from several
//! files, a long line is cut down to the part around its label, and each label keeps its true
//! position. The passage at fault comes first.

use std::iter;
use std::ops::Range;

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};
use vox::diagnostic::{Diagnostic, Label};
use vox::source::{Position, SourceFile, Sources};

use super::human::readable;
use super::printable;

/// In bytes. A longer line is cut.
const LONGEST_LINE: usize = 200;
/// How much of a line that is cut stays on each side of a label's start.
const MARGIN: usize = 50;
/// A label over more lines than this marks only its first.
const TALLEST_LABEL: usize = 8;
/// Labels at most this many lines apart share a passage.
const NEAR: usize = 4;

#[derive(Debug, Default)]
pub struct Excerpt {
    text: String,
    passages: Vec<Passage>,
    marks: Vec<(LabeledSpan, Position)>,
}

#[derive(Debug)]
struct Passage {
    path: String,
    first_line: usize,
    /// Where it lies in the excerpt's text. Every line ends in a newline.
    range: Range<usize>,
}

/// A label, found in its file.
struct Place<'a> {
    file: &'a SourceFile,
    text: &'a str,
    primary: bool,
    position: Position,
    range: Range<usize>,
    /// The whole lines that `range` touches.
    lines: Range<usize>,
}

impl<'a> Place<'a> {
    fn new(sources: &'a Sources, label: &'a Label, primary: bool) -> Option<Self> {
        let file = sources.file(label.span)?;
        let (source, mut range) = (&*file.text, file.range(label.span));
        let marked = source.get(range.clone())?.trim_end_matches(['\n', '\r']);
        range.end = range.start + marked.len();
        let mut lines = marked.split('\n').take(TALLEST_LABEL + 1);
        if lines.clone().count() > TALLEST_LABEL || lines.any(|line| line.len() > LONGEST_LINE) {
            range.end = range.end.min(line_at(source, range.start).end);
        }
        Some(Self {
            file,
            text: &label.text,
            primary,
            position: file.position(label.span),
            lines: line_at(source, range.start).start..line_at(source, range.end).end,
            range,
        })
    }

    fn has_long_line(&self) -> bool {
        let mut lines = self.file.text[self.lines.clone()].split('\n');
        lines.any(|line| line.len() > LONGEST_LINE)
    }

    fn is_near(&self, other: &Place) -> bool {
        self.file.base == other.file.base
            && self.position.line.abs_diff(other.position.line) <= NEAR
            && !self.has_long_line()
            && !other.has_long_line()
    }
}

impl Excerpt {
    pub fn new(sources: &Sources, diagnostic: &Diagnostic) -> Self {
        let labels = iter::once(&diagnostic.primary).chain(&diagnostic.related);
        let mut places: Vec<Place> = labels
            .enumerate()
            .filter_map(|(index, label)| Place::new(sources, label, index == 0))
            .collect();
        places.sort_by_key(|place| (place.file.base, place.range.start));
        let mut groups: Vec<&[Place]> = places.chunk_by(Place::is_near).collect();
        groups.sort_by_key(|group| !group.iter().any(|place| place.primary));

        let mut excerpt = Self::default();
        for group in groups {
            match group {
                [place] if place.has_long_line() => excerpt.add_part_of_a_line(place),
                _ => excerpt.add_lines(group),
            }
        }
        excerpt
    }

    pub fn is_empty(&self) -> bool {
        self.passages.is_empty()
    }

    pub fn labels(&self) -> impl Iterator<Item = LabeledSpan> {
        self.marks.iter().map(|(label, _)| label.clone())
    }

    /// Adds the lines of `group`, with a line either side unless it is blank.
    fn add_lines(&mut self, group: &[Place]) {
        let first = &group[0];
        let source = &*first.file.text;
        let ends = group.iter().map(|place| place.lines.end);
        let mut shown = first.lines.start..ends.max().unwrap_or(first.lines.end);
        let mut first_line = first.position.line;
        let with_words = |offset| {
            Some(line_at(source, offset)).filter(|line| !source[line.clone()].trim().is_empty())
        };
        if let Some(before) = shown.start.checked_sub(1).and_then(with_words) {
            shown.start = before.start;
            first_line -= 1;
        }
        if let Some(after) = (shown.end < source.len())
            .then_some(shown.end + 1)
            .and_then(with_words)
        {
            shown.end = after.end;
        }

        let start = self.text.len();
        for place in group {
            let offset = |offset| start + shorten_lines(&source[shown.start..offset]).len();
            self.mark(place, offset(place.range.start)..offset(place.range.end));
        }
        self.text += &shorten_lines(&source[shown]);
        self.finish_passage(first.file, first_line, start);
    }

    fn add_part_of_a_line(&mut self, place: &Place) {
        let source = &*place.file.text;
        let (at, line) = (place.range.start, line_at(source, place.range.start));
        let from = boundary(source, at.saturating_sub(MARGIN).max(line.start));
        let to = boundary(source, (at + MARGIN).min(line.end));
        let end = place.range.end.min(to);

        let start = self.text.len();
        self.text += if from > line.start { "…" } else { "" };
        self.text += &printable(&source[from..at]);
        let marked = printable(&source[at..end]);
        self.mark(place, self.text.len()..self.text.len() + marked.len());
        self.text += &marked;
        self.text += &printable(&source[end..to]);
        self.text += if to < line.end { "…" } else { "" };
        self.finish_passage(place.file, place.position.line, start);
    }

    fn mark(&mut self, place: &Place, range: Range<usize>) {
        let text = (!place.text.is_empty()).then(|| readable(place.text));
        let label = if place.primary {
            LabeledSpan::new_primary_with_span(text, range)
        } else {
            LabeledSpan::new_with_span(text, range)
        };
        self.marks.push((label, place.position));
    }

    fn finish_passage(&mut self, file: &SourceFile, first_line: usize, start: usize) {
        self.text.push('\n');
        self.passages.push(Passage {
            path: printable(&file.path.to_string_lossy()),
            first_line,
            range: start..self.text.len(),
        });
        // The gap keeps a label at the edge of one passage from being drawn in the next.
        self.text.push('\n');
    }
}

impl SourceCode for Excerpt {
    /// With context, the whole passage around `span`; without, the position of the label at `span`.
    /// Refusing a span over two passages is what keeps miette from joining them.
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        lines_before: usize,
        _lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let holds = |range: &Range<usize>| {
            range.contains(&span.offset()) && range.contains(&(span.offset() + span.len()))
        };
        let passage = self.passages.iter().find(|passage| holds(&passage.range));
        let passage = passage.ok_or(MietteError::OutOfBounds)?;
        let mark = self.marks.iter().find(|(label, _)| label.inner() == span);
        let (line, column) = match mark {
            Some((_, position)) if lines_before == 0 => (position.line, position.column),
            _ => (passage.first_line, 1),
        };
        let text = &self.text[passage.range.clone()];
        Ok(Box::new(MietteSpanContents::new_named(
            passage.path.clone(),
            text.as_bytes(),
            passage.range.clone().into(),
            line - 1,
            column - 1,
            text.lines().count(),
        )))
    }
}

/// The line that holds `offset`, without its newline.
fn line_at(source: &str, offset: usize) -> Range<usize> {
    let start = source[..offset]
        .rfind('\n')
        .map_or(0, |newline| newline + 1);
    let length = source[offset..].find('\n');
    start..length.map_or(source.len(), |length| offset + length)
}

fn shorten_lines(lines: &str) -> String {
    let shorten = |line: &str| {
        if line.len() > LONGEST_LINE {
            printable(&line[..boundary(line, 2 * MARGIN)]) + "…"
        } else {
            printable(line)
        }
    };
    lines
        .split('\n')
        .map(shorten)
        .collect::<Vec<_>>()
        .join("\n")
}

/// The start of the character that holds the byte at `offset`.
fn boundary(text: &str, offset: usize) -> usize {
    let start = (0..=offset).rfind(|&offset| text.is_char_boundary(offset));
    start.unwrap_or(0)
}
