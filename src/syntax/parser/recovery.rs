//! Finding the parser's feet after an error, so that one mistake makes one message.

use super::Parser;
use crate::source::Span;
use crate::syntax::ast::{Name, Statement, StatementKind};
use crate::syntax::lexer::Kind;
use crate::syntax::typo_hints;

impl Parser<'_> {
    /// Skips to the punctuation that ends the action which began at token `start`. A comma inside
    /// brackets or braces is not that.
    pub(super) fn skip_action(&mut self, start: usize) {
        let mut open = 0usize;
        for index in start.. {
            let word = self.word_at(index);
            let ends = matches!(self.token_at(index).kind, Kind::BlankLine | Kind::End)
                || (word == "." && !self.is_dotted_member(index))
                || (open == 0 && matches!(word, "," | "then") && !self.continues_flag(index));
            if ends && (index >= self.at || self.token_at(index).kind == Kind::End) {
                return self.go_to(index);
            }
            match word {
                "[" | "{" => open += 1,
                "]" | "}" => open = open.saturating_sub(1),
                _ => {}
            }
        }
    }

    /// With a quote or a parenthesis missing, what is read as code may be a text or a comment.
    pub(super) fn has_unpaired_mark(&self) -> bool {
        let mut invalid = self.tokens.iter().filter(|it| it.kind == Kind::Invalid);
        invalid.any(|it| self.source(it.span).starts_with(['"', '\'', ')']))
    }

    /// Reports a misspelling of `word`, and takes it as meant.
    pub(super) fn eat_typo_for(&mut self, word: &str) -> bool {
        // Any short word is close to some other.
        let is_typo = self.kind() == Kind::Word
            && word.len() > 3
            && typo_hints::nearest(self.word, [word]).is_some();
        if is_typo {
            self.report(
                self.expected(&format!("`{word}`"))
                    .help(format!("did you mean `{word}`?"))
                    .guess(self.span(), word),
            );
            self.advance();
        }
        is_typo
    }

    /// Steps over the `called` of a declaration, if it is there, however it is spelled.
    pub(super) fn eat_called(&mut self) {
        // A name may look like the word, but then no other name follows it on its line.
        let precedes_name = self.is_name_at(self.at + 1) && !self.token_at(self.at + 1).starts_line;
        if !self.eat("called") && precedes_name {
            self.eat_typo_for("called");
        }
    }

    /// Steps over a stray comma. If values follow it, and no sentence, it skips them and says so.
    pub(super) fn skip_further_values(&mut self) -> bool {
        let mut has_skipped = false;
        while self.eat(",") && (self.is_value_at(self.at) || !self.can_start_sentence()) {
            self.skip_action(self.at);
            has_skipped = true;
        }
        has_skipped
    }

    /// Whether this is the comma of `a flag called ..., it is a boolean`.
    fn continues_flag(&self, comma: usize) -> bool {
        self.word_at(comma + 1).eq_ignore_ascii_case("it") && self.word_at(comma + 2) == "is"
    }

    /// The names that the tokens from `start` to here seem to declare.
    pub(super) fn names_declared_since(&self, start: usize) -> Vec<Name> {
        self.names_since(start, |index| self.declaration_at(index).is_some())
    }

    /// Stands for the sentence from token `start` to here. As nobody knows what it meant, it may
    /// have been meant to declare any name in it that nothing else does.
    pub(super) fn unreadable(&self, start: usize, span: Span) -> Statement {
        let names = self.names_since(start, |index| {
            self.declaration_at(index).is_some() || !self.own_names.has(self.text_at(index))
        });
        let kind = StatementKind::Invalid(names);
        Statement { span, kind }
    }

    fn names_since(&self, start: usize, is_wanted: impl Fn(usize) -> bool) -> Vec<Name> {
        let is_name = |&index: &usize| self.is_name_at(index) || self.is_misused_word_at(index);
        let name = |index| Name {
            text: self.text_at(index).into(),
            span: self.token_at(index).span,
        };
        let names = (start..self.at).filter(is_name);
        names.filter(|&index| is_wanted(index)).map(name).collect()
    }
}
