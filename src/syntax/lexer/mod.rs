//! Text to tokens. A token is a kind and a span; its spelling stays in the source.
//!
//! Comments and single line breaks leave no token. A run of blank lines leaves one. A character
//! that is no part of the language is reported here, and where its intent is plain (`+`, a curly
//! quote) it becomes the token that was meant, so that the parser has nothing to add.

mod strays;

use std::ops::Range;

use super::limits::MISTAKES;
use super::words::{Keyword, continues_word, starts_word};
use crate::diagnostic::Diagnostic;
use crate::source::{SourceFile, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A word that is not reserved.
    Word,
    Reserved(Keyword),
    /// A name in single quotes.
    Quoted,
    /// `MODULE's NAME`, which the parser makes of three tokens.
    Qualified,
    /// Anything that starts with a digit.
    Number,
    Character,
    /// A string with its quotes, which inside a hole are `\"`.
    Text,
    /// One of `. , : - [ ] { }`.
    Symbol,
    /// `'s`.
    Possessive,
    BlankLine,
    /// Something that the lexer has reported.
    Invalid,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub starts_line: bool,
    pub span: Span,
}

/// The tokens of part of a file, the last of which is [`Kind::End`].
pub fn tokens(file: &SourceFile, range: Range<usize>) -> (Vec<Token>, Vec<Diagnostic>) {
    let mut lexer = Lexer::new(file, range.clone(), false);
    lexer.tokens.reserve(range.len() / 4);
    if range.start == 0 && lexer.text.starts_with("#!") {
        lexer.at = lexer.text.find('\n').unwrap_or(range.end);
    }
    lexer.run()
}

/// The tokens of the expression that starts a hole. The last, [`Kind::End`], stands at the hole's
/// colon or closing brace, or else at the end of `range`.
pub fn hole_tokens(file: &SourceFile, range: Range<usize>) -> (Vec<Token>, Vec<Diagnostic>) {
    Lexer::new(file, range, true).run()
}

pub fn too_many_mistakes(span: Span) -> Diagnostic {
    let message = format!("after {MISTAKES} mistakes, the rest of this file is not read");
    Diagnostic::error(span, message).help("check that this is a Vox source")
}

struct Lexer<'a> {
    /// The file, up to the end of what is to be read.
    text: &'a str,
    base: u32,
    at: usize,
    in_hole: bool,
    open_braces: usize,
    starts_line: bool,
    /// Whether the line so far holds only white space: a comment keeps a line from being blank.
    line_is_blank: bool,
    tokens: Vec<Token>,
    errors: Vec<Diagnostic>,
}

impl<'a> Lexer<'a> {
    fn new(file: &'a SourceFile, range: Range<usize>, in_hole: bool) -> Self {
        Self {
            text: &file.text[..range.end],
            base: file.base,
            at: range.start,
            in_hole,
            open_braces: 0,
            starts_line: !in_hole,
            line_is_blank: false,
            tokens: Vec::new(),
            errors: Vec::new(),
        }
    }

    fn run(mut self) -> (Vec<Token>, Vec<Diagnostic>) {
        while let Some(&byte) = self.text.as_bytes().get(self.at) {
            match byte {
                b' ' | b'\t' => self.at += 1,
                b'\n' => self.line_break(),
                b'a'..=b'z' | b'A'..=b'Z' | b'_' => self.word(),
                b'0'..=b'9' => self.number(),
                b'}' | b':' if self.in_hole && self.open_braces == 0 => break,
                b'{' | b'}' => self.brace(byte),
                b'-' if self.rest().starts_with("-=") => self.stray('-'),
                b'.' | b',' | b':' | b'-' | b'[' | b']' => self.push(Kind::Symbol, 1),
                b'(' => self.comment(),
                b'\'' => self.apostrophe(),
                b'"' => self.string(),
                b'\\' if self.in_hole => self.escape_in_hole(),
                _ => self.uncommon(),
            }
            if self.errors.len() == MISTAKES {
                self.give_up(too_many_mistakes(self.span(0)));
            }
        }
        self.push(Kind::End, 0);
        (self.tokens, self.errors)
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn span(&self, length: usize) -> Span {
        Span::within(self.base, self.at..self.at + length)
    }

    fn push(&mut self, kind: Kind, length: usize) {
        self.tokens.push(Token {
            kind,
            starts_line: std::mem::take(&mut self.starts_line),
            span: self.span(length),
        });
        self.line_is_blank = false;
        self.at += length;
    }

    fn push_word(&mut self, word: &str, length: usize) {
        let kind = Keyword::spelled(word).map_or(Kind::Word, Kind::Reserved);
        self.push(kind, length);
    }

    fn line_break(&mut self) {
        let last = self.tokens.last().map(|token| token.kind);
        if self.line_is_blank && !self.in_hole && last != Some(Kind::BlankLine) {
            self.push(Kind::BlankLine, 0);
        }
        self.at += 1;
        self.starts_line = true;
        self.line_is_blank = true;
    }

    fn brace(&mut self, byte: u8) {
        let change = if byte == b'{' { 1 } else { -1 };
        self.open_braces = self.open_braces.saturating_add_signed(change);
        self.push(Kind::Symbol, 1);
    }

    fn word(&mut self) {
        let rest = self.rest();
        let mut length = run_of_word(rest);
        while let Some(after) = rest[length..].strip_prefix('-')
            && after.starts_with(continues_word)
        {
            length += 1 + run_of_word(after);
        }
        let (word, after) = rest.split_at(length);
        let is_contraction = (word.eq_ignore_ascii_case("isn")
            || word.eq_ignore_ascii_case("aren"))
            && after
                .strip_prefix('\'')
                .is_some_and(|it| is_letter(it, 't'));
        if is_contraction {
            self.push_word(&word[..length - 1], length - 1);
            self.push_word("not", "n't".len());
        } else {
            self.push_word(word, length);
        }
    }

    fn number(&mut self) {
        let rest = self.rest();
        let mut length = run_of_word(rest);
        if let [b'.', b'0'..=b'9', ..] = rest.as_bytes()[length..] {
            length += 1 + run_of_word(&rest[length + 1..]);
        }
        if let ([b'0'..=b'9' | b'.', b'e' | b'E'], [b'+' | b'-', b'0'..=b'9', ..]) = (
            &rest.as_bytes()[length.saturating_sub(2)..length],
            &rest.as_bytes()[length..],
        ) && !rest.starts_with("0x")
            && !rest.starts_with("0X")
        {
            length += 1 + run_of_word(&rest[length + 1..]);
        }
        self.push(Kind::Number, length);
    }

    fn comment(&mut self) {
        let bytes = self.rest().as_bytes();
        let mut depth = 0usize;
        let close = memchr::memchr2_iter(b'(', b')', bytes).find(|&at| {
            depth = if bytes[at] == b'(' {
                depth + 1
            } else {
                depth - 1
            };
            depth == 0
        });
        let Some(close) = close else {
            let error = Diagnostic::error(self.span(1), "this comment is never closed")
                .help("end it with `)`; parentheses inside a comment come in pairs too");
            return self.give_up(error);
        };
        self.at += close + 1;
        self.line_is_blank = false;
    }

    fn string(&mut self) {
        let Some(length) = length_to_quote(&self.rest()[1..]) else {
            return self.unclosed_string();
        };
        self.push(Kind::Text, length + 2);
    }

    /// A string may span lines, so a missing quote shows only at the last quote of the file. The
    /// one at fault is most likely the first that ran past the end of its line.
    fn unclosed_string(&mut self) {
        let (text, base) = (self.text, self.base);
        let start = |token: &Token| (token.span.start - base) as usize;
        let suspect = self.tokens.iter().position(|token| {
            let end = (token.span.end - base) as usize;
            token.kind == Kind::Text
                && text[start(token)..end].contains('\n')
                && !text[end..].starts_with(['.', ',', ']', '}'])
        });
        if let Some(index) = suspect {
            self.at = start(&self.tokens[index]);
            self.tokens.truncate(index);
            let before = self.span(0).start;
            self.errors
                .retain(|error| error.primary.span.start < before);
        }
        let length = self.rest().find('\n').unwrap_or(self.rest().len());
        let error = Diagnostic::error(self.span(length), "this text is never closed")
            .help("end it with `\"`; a quote inside a text is written `\\\"`");
        self.give_up(error);
    }

    /// Nothing after an unclosed comment or string can be told from its contents.
    fn give_up(&mut self, error: Diagnostic) {
        self.errors.push(error);
        self.push(Kind::Invalid, self.rest().len());
    }

    /// A hole lies inside a string, so its own strings are between `\"`s.
    fn escape_in_hole(&mut self) {
        let rest = self.rest();
        if let Some(contents) = rest.strip_prefix("\\\"") {
            match contents.find("\\\"") {
                Some(length) => self.push(Kind::Text, length + 4),
                None => {
                    let error = Diagnostic::error(self.span(2), "this text is never closed")
                        .help("inside a hole, a text both starts and ends with `\\\"`");
                    self.give_up(error);
                }
            }
        } else if rest[1..].starts_with(['{', '}', '\'']) {
            self.at += 1;
        } else {
            self.stray('\\');
        }
    }

    /// Starts a possessive, a character or a quoted name.
    fn apostrophe(&mut self) {
        let after = &self.rest()[1..];
        let follows_owner = self.tokens.last().is_some_and(|token| {
            token.span.end == self.span(0).start
                && (token.kind != Kind::Symbol || self.text[..self.at].ends_with([']', '}']))
        });
        if follows_owner && is_letter(after, 's') && !after[1..].starts_with('\'') {
            return self.push(Kind::Possessive, 2);
        }
        if let Some(length) = length_of_character(after) {
            return self.push(Kind::Character, length + 2);
        }
        let close = memchr::memchr2(b'\'', b'\n', after.as_bytes())
            .filter(|&length| length > 0 && after.as_bytes()[length] == b'\'');
        match close {
            Some(length) if !follows_owner => self.quoted_name(length + 2),
            _ if is_letter(after, 's') => self.push(Kind::Possessive, 2),
            _ => self.stray_apostrophe(follows_owner),
        }
    }

    fn quoted_name(&mut self, length: usize) {
        self.push(Kind::Quoted, length);
        // In `'total items's length`, the closing quote serves the possessive too.
        if is_letter(self.rest(), 's') {
            self.push(Kind::Possessive, 1);
        }
    }

    fn uncommon(&mut self) {
        let Some(character) = self.rest().chars().next() else {
            return;
        };
        if character.is_whitespace() || character == '\u{FEFF}' {
            self.at += character.len_utf8();
        } else if starts_word(character) {
            self.word();
        } else {
            self.stray(character);
        }
    }
}

/// The length of the letters, digits and underscores that start `text`.
fn run_of_word(text: &str) -> usize {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let plain = text.bytes().take_while(is_plain).count();
    if text.as_bytes().get(plain).is_none_or(u8::is_ascii) {
        return plain;
    }
    text.find(|it| !continues_word(it)).unwrap_or(text.len())
}

/// Whether `text` starts with this letter, in either case, as a word by itself.
fn is_letter(text: &str, letter: char) -> bool {
    let after = text.strip_prefix([letter, letter.to_ascii_uppercase()]);
    after.is_some_and(|after| !after.starts_with(continues_word))
}

/// How far it is to the first double quote that is not escaped.
fn length_to_quote(contents: &str) -> Option<usize> {
    let bytes = contents.as_bytes();
    let mut at = 0;
    loop {
        at += memchr::memchr2(b'"', b'\\', bytes.get(at..)?)?;
        if bytes[at] == b'"' {
            return Some(at);
        }
        at += 2;
    }
}

/// The length of one character or escape at the start of `contents`, if a single quote follows it.
fn length_of_character(contents: &str) -> Option<usize> {
    let first = contents.chars().next().filter(|&first| first != '\n')?;
    let length = match contents.as_bytes() {
        [b'\\', b'x', high, low, b'\'', ..]
            if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() =>
        {
            4
        }
        [b'\\', _, b'\'', ..] => 2,
        _ => first.len_utf8(),
    };
    contents[length..].starts_with('\'').then_some(length)
}
