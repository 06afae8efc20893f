//! `For each line in FILE`, which becomes a `While` that reads a line in its condition.

use crate::check::infer::Checker;
use crate::check::infer::phrases::call_of;
use crate::check::resolve::LoopVariable;
use crate::check::tree::{
    Block, Expression, ExpressionKind, Place, Statement, StatementKind, Type,
};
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
        let slot = self.stated_slot(Type::Text);
        let id = self.loop_variable(name, slot, block);
        self.usage(id).writes += 2;

        let span = name.span;
        let [file, buffer] = [file, ExpressionKind::Empty.of(Type::Buffer)].map(|value| {
            let (variable, ty) = (self.resolver.temporary(value.ty, span), value.ty);
            let kind = StatementKind::Declare { variable, value };
            block.push(Statement { span, kind });
            (variable, ty)
        });
        let read = |(variable, ty)| ExpressionKind::Read(Place::whole(variable)).of(ty);

        let kind = StatementKind::Assign {
            place: Place::whole(self.binding(id).variable),
            value: call_of(routine!("line without ending"), vec![read(buffer)]),
        };
        let counts_a_range = false;
        let mut body = self.loop_body(Some(LoopVariable { id, counts_a_range }), body);
        body.insert(0, Statement { span, kind });
        let condition = call_of(routine!("advance to line"), vec![read(file), read(buffer)]);
        let kind = StatementKind::While { condition, body };
        block.push(Statement { span, kind });

        // A file that was opened for the loop closes with it.
        StatementKind::Assign {
            place: Place::whole(file.0),
            value: ExpressionKind::Empty.of(Type::File),
        }
    }
}
