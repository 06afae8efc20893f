//! A file as a flat run of tokens, with each string taken apart at its holes, and its comments beside them.

use std::ops::{Deref, Range};
use std::sync::Arc;

use crate::source::SourceFile;
use crate::syntax::lexer::{self, Kind, Token};

/// Each string or comment that is never closed costs one more reading of the rest of the file.
const MOST_UNCLOSED: usize = 8;

#[derive(Clone, Debug)]
pub struct Lexeme {
    /// A `Text` is a string, or a piece of one. The braces of a hole are `Symbol`s.
    pub kind: Kind,
    pub range: Range<usize>,
    /// Whether it is a hole's brace, or lies within one.
    pub in_hole: bool,
}

/// In order, and with no overlaps.
pub struct Lexemes {
    file: Arc<SourceFile>,
    all: Vec<Lexeme>,
    pub comments: Vec<Range<usize>>,
    /// The index of each period and blank line.
    stops: Vec<usize>,
}

impl Deref for Lexemes {
    type Target = [Lexeme];

    fn deref(&self) -> &[Lexeme] {
        &self.all
    }
}

impl Lexemes {
    pub fn new(file: Arc<SourceFile>) -> Self {
        let (text, length) = (&*file.text, file.text.len());
        let mut lexemes = Lexemes {
            file: file.clone(),
            all: Vec::new(),
            comments: Vec::new(),
            stops: Vec::new(),
        };
        let line_end = |from: usize| text[from..].find('\n').map_or(length, |at| from + at);
        let start = if text.starts_with("#!") {
            line_end(0)
        } else {
            0
        };
        lexemes.comments.extend((start > 0).then_some(0..start));
        lexemes.add(start, &lexer::tokens(&file, 0..length).0, false);

        // The lexer gives up at a string or comment that is never closed. Here that ends with its line.
        let is_rest = |it: &mut Lexeme| {
            it.kind == Kind::Invalid && text[it.range.clone()].starts_with(['"', '('])
        };
        for _ in 0..MOST_UNCLOSED {
            let Some(Range { start, .. }) = lexemes.all.pop_if(is_rest).map(|it| it.range) else {
                break;
            };
            let end = line_end(start);
            match text[start..].starts_with('(') {
                true => lexemes.comments.push(start..end),
                false => lexemes.add_string(start..end, start + 1..end, false),
            }
            lexemes.add(end, &lexer::tokens(&file, end..length).0, false);
        }
        let is_stop = |&index: &usize| match &lexemes[index] {
            it if it.kind == Kind::BlankLine => true,
            it => !it.in_hole && lexemes.word(index) == ".",
        };
        lexemes.stops = (0..lexemes.len()).filter(is_stop).collect();
        lexemes
    }

    /// Gives the place of the last token, which is only an end.
    fn add(&mut self, mut done: usize, tokens: &[Token], in_hole: bool) -> usize {
        for &Token { kind, span, .. } in tokens {
            let range = self.file.range(span);
            self.add_comments(done..range.start);
            done = range.end;
            match kind {
                Kind::End => {}
                Kind::Text => {
                    let quote = 1 + usize::from(self.file.text[range.clone()].starts_with('\\'));
                    let contents = range.start + quote..range.end - quote;
                    self.add_string(range, contents, in_hole);
                }
                _ => self.push(kind, range, in_hole),
            }
        }
        done
    }

    fn push(&mut self, kind: Kind, range: Range<usize>, in_hole: bool) {
        if kind == Kind::BlankLine || !range.is_empty() {
            self.all.push(Lexeme {
                kind,
                range,
                in_hole,
            });
        }
    }

    fn add_comments(&mut self, gap: Range<usize>) {
        let (mut depth, mut start) = (0, 0);
        for at in gap {
            match (self.file.text.as_bytes()[at], depth) {
                (b'(', 0) => (depth, start) = (1, at),
                (b'(', _) => depth += 1,
                (b')', 1..) => {
                    depth -= 1;
                    self.comments.extend((depth == 0).then_some(start..at + 1));
                }
                _ => {}
            }
        }
    }

    /// What follows a hole's colon counts as text, and may have holes of its own.
    fn add_string(&mut self, whole: Range<usize>, contents: Range<usize>, in_hole: bool) {
        let (file, Range { start: mut at, end }) = (self.file.clone(), contents);
        let (mut piece, mut open) = (whole.start, 0);
        while at < end {
            match file.text.as_bytes()[at..end] {
                [b'{', b'{', ..] | [b'}', b'}', ..] if open == 0 => at += 2,
                [b'\\', b'\\', ..] => at += 2,
                [brace @ (b'{' | b'}'), ..] if brace == b'{' || open > 0 => {
                    self.push(Kind::Text, piece..at, in_hole);
                    self.push(Kind::Symbol, at..at + 1, true);
                    at += 1;
                    if brace == b'{' {
                        at = self.add(at, &lexer::hole_tokens(&file, at..end).0, true);
                    }
                    open += if brace == b'{' { 1 } else { -1 };
                    piece = at;
                }
                _ => at += 1,
            }
        }
        self.push(Kind::Text, piece..whole.end, in_hole);
    }

    /// As it is written. Here and below, an index out of range gives nothing, so `wrapping_sub` is safe.
    pub fn text(&self, index: usize) -> &str {
        self.get(index)
            .map_or("", |it| &self.file.text[it.range.clone()])
    }

    pub fn kind(&self, index: usize) -> Kind {
        self.get(index).map_or(Kind::End, |it| it.kind)
    }

    /// What the grammar calls it: a reserved word's canonical spelling, or a word or symbol as written.
    pub fn word(&self, index: usize) -> &str {
        match self.kind(index) {
            Kind::Reserved(keyword) => keyword.canonical(),
            Kind::Word | Kind::Symbol => self.text(index),
            Kind::Possessive => "'s",
            _ => "",
        }
    }

    /// The word so many places before this index.
    pub fn word_before(&self, index: usize, distance: usize) -> &str {
        self.word(index.wrapping_sub(distance))
    }

    /// The name that it could be.
    pub fn name(&self, index: usize) -> Option<&str> {
        matches!(self.kind(index), Kind::Word | Kind::Quoted)
            .then(|| self.text(index).trim_matches('\''))
    }

    /// The index of the first that starts at this offset or later.
    pub fn first_from(&self, offset: usize) -> usize {
        self.partition_point(|it| it.range.start < offset)
    }

    /// The one under a cursor, or else the one just before it.
    pub fn at(&self, offset: usize) -> Option<usize> {
        let started = self.first_from(offset + 1);
        let mut near = (started.saturating_sub(2)..started).rev();
        near.find(|&it| self[it].kind != Kind::BlankLine && offset <= self[it].range.end)
    }

    /// Whether a cursor is between a comment's parentheses.
    pub fn in_comment(&self, offset: usize) -> bool {
        let started = self.comments.partition_point(|it| it.start < offset);
        self.comments[..started].last().is_some_and(|it| {
            offset < it.end || offset == it.end && !self.file.text[..offset].ends_with(')')
        })
    }

    /// The indices from just after one period or blank line to the next, without that.
    pub fn sentence(&self, index: usize) -> Range<usize> {
        let earlier = self.stops.partition_point(|&stop| stop < index);
        let start = self.stops[..earlier].last().map_or(0, |stop| stop + 1);
        start..self.stops.get(earlier).copied().unwrap_or(self.len())
    }

    /// The same, for the part of a sentence that is one action or one header.
    pub fn action(&self, index: usize) -> Range<usize> {
        let (mut action, mut open) = (self.sentence(index), 0usize);
        for at in action.clone().filter(|&at| !self[at].in_hole) {
            let word = self.word(at);
            open = (open + usize::from(matches!(word, "[" | "{")))
                .saturating_sub(usize::from(matches!(word, "]" | "}")));
            let ends_header = matches!(word, "then" | "otherwise")
                || word == "error" && self.word_before(at, 1) == "on";
            if open == 0 && (word == "," || ends_header) {
                if at >= index {
                    return action.start..at + usize::from(ends_header);
                }
                action.start = at + 1;
            }
        }
        action
    }

    /// The text that some of them cover.
    pub fn range_of(&self, indices: Range<usize>) -> Range<usize> {
        let some = self.get(indices).unwrap_or_default();
        let ends = some.first().zip(some.last());
        ends.map_or(0..0, |(first, last)| first.range.start..last.range.end)
    }
}
