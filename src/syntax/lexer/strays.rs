//! Characters that are no part of Vox, most of them habits from other languages or the work of a
//! word processor.

use super::{Kind, Lexer, is_letter, run_of_word};
use crate::diagnostic::Diagnostic;

/// Each symbol, the words that Vox has for it, and the token that stands in for them. A symbol
/// comes before any that it starts with.
const OPERATORS: &[(&str, &str, &str)] = &[
    ("==", "is", "is"),
    ("!=", "is not", "is"),
    ("<=", "is less than or equal to", "is"),
    (">=", "is greater than or equal to", "is"),
    ("<<", "bit-shift-left", "bit-shift-left"),
    (">>", "bit-shift-right", "bit-shift-right"),
    ("&&", "and", "and"),
    ("||", "or", "or"),
    ("=", "is", "is"),
    ("<", "is less than", "is"),
    (">", "is greater than", "is"),
    ("+", "add", "add"),
    ("*", "multiply", "multiply"),
    ("×", "multiply", "multiply"),
    ("/", "divide", "divide"),
    ("÷", "divide", "divide"),
    ("%", "modulo", "modulo"),
    ("&", "bit-and", "bit-and"),
    ("|", "bit-or", "bit-or"),
    ("^", "bit-xor", "bit-xor"),
    ("~", "bit-not", "bit-not"),
    ("!", "not", "not"),
];

/// Symbols for which no one token can stand in, each with an example of what to write.
const SHORTHANDS: &[(&str, &str)] = &[
    ("++", "Increment x"),
    ("+=", "Set x to x add 1"),
    ("-=", "Set x to x subtract 1"),
    ("**", "x raised to the power of 2"),
    ("*=", "Set x to x multiply 2"),
    ("/=", "Set x to x divide 2"),
];

/// How other languages open and close a comment.
const COMMENTS: &[(&str, &str)] = &[("//", "\n"), ("#", "\n"), ("/*", "*/")];

impl Lexer<'_> {
    pub(super) fn stray(&mut self, character: char) {
        let rest = self.rest();
        if let Some(&(opener, closer)) = COMMENTS.iter().find(|it| rest.starts_with(it.0)) {
            self.foreign_comment(opener, closer);
        } else if character == '!' && ends_sentence(&rest[1..]) {
            self.report(1, "`!` does not end a sentence in Vox", "write a period");
            self.push(Kind::Invalid, 1);
        } else if let Some((symbol, words)) = SHORTHANDS.iter().find(|it| rest.starts_with(it.0)) {
            let message = format!("Vox has no `{symbol}`");
            self.report(
                symbol.len(),
                message,
                format!("write it in words: `{words}`"),
            );
            self.push(Kind::Invalid, symbol.len());
        } else if let Some((symbol, words, token)) =
            OPERATORS.iter().find(|it| rest.starts_with(it.0))
        {
            let message = format!("Vox writes `{symbol}` in words");
            self.report(symbol.len(), message, format!("write `{words}`"));
            self.push_word(token, symbol.len());
        } else if matches!(character, '“' | '”' | '„' | '‘' | '’') {
            self.curly_quote(character);
        } else {
            self.unknown(character);
        }
    }

    fn report(&mut self, length: usize, message: impl Into<String>, help: impl Into<String>) {
        let error = Diagnostic::error(self.span(length), message).help(help);
        self.errors.push(error);
    }

    fn foreign_comment(&mut self, opener: &str, closer: &str) {
        let message = format!("`{opener}` does not start a comment in Vox");
        let help = "a comment goes in parentheses: `(like this)`";
        self.report(opener.len(), message, help);
        let rest = self.rest();
        let end = rest.find(closer).map(|at| at + closer.trim_end().len());
        self.at += end.unwrap_or(rest.len());
        self.line_is_blank = false;
    }

    /// Takes what is quoted along, so that a pair is one error.
    fn curly_quote(&mut self, quote: char) {
        let after = &self.rest()[quote.len_utf8()..];
        let (straight, closers) = match quote {
            '‘' | '’' => ('\'', ['’', '‘', '\'', quote]),
            _ => ('"', ['”', '“', '"', quote]),
        };
        let is_apostrophe = quote == '’' && (is_letter(after, 's') || is_letter(after, 't'));
        let mut line = after.char_indices().take_while(|it| it.1 != '\n');
        let quoted = (!is_apostrophe).then(|| line.find(|it| closers.contains(&it.1)));
        let quoted = quoted.flatten().map(|(at, close)| at + close.len_utf8());
        let length = quote.len_utf8() + quoted.unwrap_or(0);
        let help = format!("type the straight quote `{straight}`; word processors often curl it");
        self.report(length, format!("`{quote}` is a curly quote"), help);
        self.push(Kind::Invalid, length);
    }

    fn unknown(&mut self, character: char) {
        let code = u32::from(character);
        let shown = match character.escape_debug().len() {
            _ if character.is_ascii_graphic() => format!("`{character}`"),
            1 => format!("`{character}` (U+{code:04X})"),
            _ => format!("the invisible character U+{code:04X}"),
        };
        let help = match character {
            ')' => "no comment is open here: remove it",
            ';' => "end a sentence with `.`, and separate the actions of a clause with `,`",
            '−' | '–' | '—' => {
                "write `-` before a negative number, and `subtract` between two"
            }
            '…' => "type three periods, `...`",
            _ => "remove it, or put it inside a text or a comment",
        };
        let rest = self.rest();
        let length = rest.len() - rest.trim_start_matches(character).len();
        self.report(length, format!("{shown} has no meaning in Vox"), help);
        self.push(Kind::Invalid, length);
    }

    pub(super) fn stray_apostrophe(&mut self, follows_word: bool) {
        let length = 1 + run_of_word(&self.rest()[1..]);
        if follows_word {
            let help =
                "a possessive is always `'s`, and the only contractions are `isn't` and `aren't`";
            self.report(length, "this apostrophe has no meaning in Vox", help);
        } else {
            let help =
                "a quoted name ends with `'` on the same line, and a text takes double quotes";
            self.report(length, "this quoted name is never closed", help);
        }
        self.push(Kind::Invalid, length);
    }
}

fn ends_sentence(after: &str) -> bool {
    after
        .chars()
        .next()
        .is_none_or(|it| it.is_whitespace() || it == '.')
}
