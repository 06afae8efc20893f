//! Characters that are no part of Vox, most of them habits from other languages or the work of a
//! word processor.

use super::{Kind, Lexer, is_letter, run_of_word};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::words::continues_word;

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

/// Those that have one meaning between two operands, and those that do if spaces set them apart. The rest
/// differ among languages, as `^` does, or bind otherwise than their words.
const PLAIN: &[&str] = &["==", "!=", "<=", ">=", "&&", "||", "+", "*", "×", "÷"];
const PLAIN_IF_SPACED: &[&str] = &["<", ">", "/", "%"];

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
            self.operator(symbol, words);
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

    /// The token before this place, if it lies on the same line.
    fn previous_on_line(&self) -> Option<&str> {
        let span = self.tokens.last().filter(|_| !self.starts_line)?.span;
        self.text
            .get((span.start - self.base) as usize..(span.end - self.base) as usize)
    }

    fn operator(&mut self, symbol: &str, words: &str) {
        let (before, after) = (&self.text[..self.at], &self.rest()[symbol.len()..]);
        let spaces = [
            before.ends_with(char::is_whitespace),
            after.starts_with(char::is_whitespace),
        ];
        let previous = self.previous_on_line().unwrap_or_default();
        let ends_operand = |it| continues_word(it) || matches!(it, '"' | '\'' | '}' | ']');
        let starts_operand = |it| continues_word(it) || matches!(it, '"' | '\'' | '{' | '[' | '-');
        let follows_is = previous.eq_ignore_ascii_case("is");
        let is_certain = previous.ends_with(ends_operand)
            && after.trim_start().starts_with(starts_operand)
            && spaces[0] == spaces[1]
            && (PLAIN.contains(&symbol) || spaces[0] && PLAIN_IF_SPACED.contains(&symbol))
            // Texts are not joined by `add`.
            && !(symbol == "+" && (previous.ends_with('"') || after.trim_start().starts_with('"')))
            && !matches!(&*previous.to_lowercase(), "not" | "to" | "of" | "and" | "or")
            && (!follows_is || words.starts_with("is "));
        let needed = words.strip_prefix("is ").filter(|_| follows_is);
        let [left, right] = spaces.map(|is_there| if is_there { "" } else { " " });
        let (span, text) = (
            self.span(symbol.len()),
            [left, needed.unwrap_or(words), right].concat(),
        );
        let error = Diagnostic::error(span, format!("Vox writes `{symbol}` in words"))
            .help(format!("write `{words}`"))
            .edit(span, text);
        self.errors.push(error.certain_if(is_certain));
    }

    fn foreign_comment(&mut self, opener: &str, closer: &str) {
        let message = format!("`{opener}` does not start a comment in Vox");
        let help = "a comment goes in parentheses: `(like this)`";
        let mut error = Diagnostic::error(self.span(opener.len()), message).help(help);
        let rest = &self.rest()[opener.len()..];
        let (close, mark) = (rest.find(closer), closer.trim_end().len());
        let inside = &rest[..close.unwrap_or(rest.len())];
        let length = opener.len() + close.map_or(rest.len(), |at| at + mark);
        if has_paired_parentheses(inside) && (close.is_some() || mark == 0) {
            let first = opener.len() + inside.len() - inside.trim_start_matches(' ').len();
            let last = opener.len() + inside.trim_end_matches(' ').len();
            let (start, end) = (self.span(last).end, self.span(length).end);
            error = match first < last {
                true => error
                    .edit(self.span(first), "(")
                    .edit(Span { start, end }, ")"),
                false => error.edit(self.span(length), "()"),
            };
            // After an operand, `//` may divide and `#` may number.
            let follows_sentence = matches!(self.previous_on_line(), None | Some("." | ","));
            error = error.certain_if(!self.in_hole && (follows_sentence || mark > 0));
        }
        self.errors.push(error);
        self.at += length;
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
        let span = self.span(length);
        let mut error = Diagnostic::error(span, format!("`{quote}` is a curly quote")).help(help);
        if let Some(quoted) = quoted {
            let mut inside = after[..quoted].chars();
            inside.next_back();
            let inside = inside.as_str();
            // An apostrophe may have been taken for the end.
            let is_whole =
                !after[quoted..].starts_with(continues_word) && !inside.contains(closers);
            error = error.edit(span, format!("{straight}{inside}{straight}"));
            error = error.certain_if(is_whole && !self.in_hole && !inside.ends_with('\\'));
        } else if is_apostrophe {
            error = error.edit(span, "'");
        }
        self.errors.push(error);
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

fn has_paired_parentheses(text: &str) -> bool {
    let open = text
        .chars()
        .try_fold(0usize, |open, character| match character {
            '(' => Some(open + 1),
            ')' => open.checked_sub(1),
            _ => Some(open),
        });
    open == Some(0)
}

fn ends_sentence(after: &str) -> bool {
    after
        .chars()
        .next()
        .is_none_or(|it| it.is_whitespace() || it == '.')
}
