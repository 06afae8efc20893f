//! Whether control can get from one sentence to the next.

use crate::check::infer::{Checker, Finding};
use crate::check::tree::{Block, StatementKind};

use crate::source::Span;
use crate::syntax::ast;

/// Whether control can reach the next sentence of a block.
#[derive(Default, PartialEq, Eq)]
pub enum Reach {
    #[default]
    Reached,
    /// It always leaves at this sentence, in this way.
    Left(Span, &'static str),
    Reported,
}

impl Checker<'_> {
    pub fn block(&mut self, source: &[ast::Statement]) -> Block {
        self.block_and_reach(source).0
    }

    /// A block, and whether control can reach its end.
    pub fn block_and_reach(&mut self, source: &[ast::Statement]) -> (Block, Reach) {
        let mut block = Vec::with_capacity(source.len());
        let mut reach = Reach::default();
        self.resolver.enter_block();
        for (index, statement) in source.iter().enumerate() {
            self.reached_statement(statement, &mut block, &mut reach);
            let next = source.get(index + 1).map(|next| &next.kind);
            if self.is_testing && !matches!(next, Some(ast::StatementKind::OnError(_))) {
                self.expect_success(&mut block);
            }
        }
        self.resolver.leave_block();
        (block, reach)
    }

    /// Checks the next sentence of a block, and notes the first that can never run.
    pub fn reached_statement(
        &mut self,
        source: &ast::Statement,
        block: &mut Block,
        reach: &mut Reach,
    ) {
        if let Reach::Left(exit, how) = *reach {
            let sentence = source.span;
            self.findings.push(Finding::Unreachable {
                sentence,
                exit,
                how,
            });
            *reach = Reach::Reported;
        }
        let before = block.len();
        self.statement(source, block);
        let (Reach::Reached, Some(last)) = (&reach, block[before..].last()) else {
            return;
        };
        let how = match last.kind {
            StatementKind::Exit(_) => "the program always ends here",
            StatementKind::Return(_) => "the function always returns here",
            StatementKind::Fail(_) | StatementKind::PassOn(_) => "this always fails",
            StatementKind::Break => "the loop always ends here",
            StatementKind::Continue => "the loop always goes on to its next round here",
            StatementKind::If { .. } if !self.last_if_carries_on => "no branch of this carries on",
            _ => return,
        };
        *reach = Reach::Left(last.span, how);
    }
}
