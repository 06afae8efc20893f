//! `To test` and `Expect`.

use super::{Parsed, Parser};
use crate::syntax::ast::StatementKind;
use crate::syntax::lexer::Kind;

impl Parser<'_> {
    /// Whether a `To` starts a test. No name follows that of a function called `test`.
    pub(super) fn is_test_at(&self, index: usize) -> bool {
        let name = self.token_at(index + 2);
        let is_named = self.is_name_at(index + 2) || name.kind == Kind::Text;
        self.word_at(index + 1).eq_ignore_ascii_case("test") && is_named && !name.starts_line
    }

    /// No operand follows a variable or a function called `expect`.
    pub(super) fn at_expectation(&self) -> bool {
        self.is("expect")
            && self.starts_operand_at(self.at + 1)
            && !(self.own_names.has(self.word) && self.token_at(self.at + 1).starts_line)
    }

    pub(super) fn expectation(&mut self) -> Parsed<StatementKind> {
        self.advance();
        Ok(StatementKind::Expect(Box::new(self.condition()?)))
    }
}
