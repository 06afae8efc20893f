//! `For each line in FILE`, which becomes a `While` that reads a line in its condition.

use crate::check::infer::Checker;
use crate::check::infer::phrases::call_of;
use crate::check::resolve::LoopVariable;
use crate::check::tree::{Block, Expression, ExpressionKind, StatementKind, Type};
use crate::runtime::routine;
use crate::syntax::ast::{self, Name};

impl Checker<'_> {
    pub fn for_each_line(
        &mut self,
        name: &Name,
        file: Expression,
        body: &[ast::Statement],
        block: &mut Block,
    ) -> StatementKind {
        let buffer = ExpressionKind::Empty.of(Type::Buffer);
        let (id, [file, buffer]) = self.begin_loop_over_texts(name, [file, buffer], block);
        let buffer = || Expression::read(buffer, Type::Buffer);

        let line = call_of(routine!("line without ending"), vec![buffer()]);
        let counts_a_range = false;
        let mut body = self.loop_body(Some(LoopVariable { id, counts_a_range }), body);
        body.insert(
            0,
            StatementKind::assign(self.binding(id).variable, line).at(name.span),
        );
        let arguments = vec![Expression::read(file, Type::File), buffer()];
        let condition = call_of(routine!("advance to line"), arguments);
        block.push(StatementKind::While { condition, body }.at(name.span));

        // A file that was opened for the loop closes with it.
        StatementKind::assign(file, ExpressionKind::Empty.of(Type::File))
    }
}
