//! The clauses that open a support routine, such as `It changes items.` The build gives them meaning.

use super::Parser;
use crate::syntax::ast::ContractClause;
use crate::syntax::lexer::Kind;
use crate::syntax::outline::Role;

impl Parser<'_> {
    pub fn with_contracts(mut self) -> Self {
        self.reads_contracts = true;
        self
    }

    pub(super) fn contract(&mut self) -> Vec<ContractClause> {
        let mut clauses = Vec::new();
        while self.reads_contracts && self.source(self.span()) == "It" && !self.own_names.has("It")
        {
            self.mark(Role::Sentence);
            let start = self.advance();
            let mut words = Vec::new();
            while !self.is(".") && !matches!(self.kind(), Kind::End | Kind::BlankLine) {
                let span = self.advance();
                words.push(self.source(span).trim_matches(['"', '\'']).into());
            }
            let span = self.since(start);
            clauses.push(ContractClause { span, words });
            self.eat(".");
        }
        clauses
    }
}
