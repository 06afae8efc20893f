//! `Fail`, `Try`, handlers and what they alone may say, and `or else`.

use crate::check::fallible::{exposes, expression_can_fail};
use crate::check::infer::conversions::with_destination;
use crate::check::infer::phrases::call_of;
use crate::check::infer::{Checker, Finding};
use crate::check::tree::{
    Block, Expression, ExpressionKind, Statement, StatementKind, Type, VariableId,
};
use crate::check::typed::{Destination, Typed};
use crate::diagnostic::Diagnostic;
use crate::runtime::routine;
use crate::source::Span;
use crate::syntax::ast::{self, Name};

/// A handler whose actions are being checked.
#[derive(Default)]
pub struct OpenHandler {
    /// The variable that keeps its failure, once something passes that on.
    caught: Option<VariableId>,
}

impl Checker<'_> {
    pub fn handler(&mut self, source: &[ast::Statement], span: Span) -> StatementKind {
        self.handlers.push(OpenHandler::default());
        let mut body = self.block(source);
        if let Some(variable) = self.handlers.pop().and_then(|open| open.caught) {
            // The handler's own actions may fail before it passes the failure on.
            let value = call_of(routine!("caught failure"), Vec::new());
            let kind = StatementKind::Declare { variable, value };
            body.insert(0, Statement { span, kind });
        }
        StatementKind::OnError(body)
    }

    pub fn try_clause(&mut self, body: &[ast::Statement], span: Span, block: &mut Block) {
        let was_testing = std::mem::take(&mut self.is_testing);
        let kind = StatementKind::Try(self.block(body));
        self.is_testing = was_testing;
        block.push(Statement { span, kind });
    }

    pub fn fail(&mut self, word: &Name, reason: &ast::Expression, span: Span) -> StatementKind {
        if let Some(id) = self.resolver.callee(word) {
            let arguments = match &reason.kind {
                ast::ExpressionKind::All(several) => several,
                _ => std::slice::from_ref(reason),
            };
            return StatementKind::Evaluate(self.call_function(id, span, None, arguments).tree);
        }
        StatementKind::Fail(self.operand(reason, Type::Text, "the reason for a failure"))
    }

    pub fn pass_on(&mut self, span: Span) -> Option<StatementKind> {
        self.require_handler("pass it on", span);
        let caught = &mut self.handlers.last_mut()?.caught;
        let variable = *caught.get_or_insert_with(|| self.resolver.hidden(Type::Text, span));
        Some(StatementKind::PassOn(Expression::read(
            variable,
            Type::Text,
        )))
    }

    pub fn require_handler(&mut self, words: &str, span: Span) {
        if self.handlers.is_empty() {
            let message = format!("there is no failure here for `{words}` to speak of");
            let help = format!(
                "write `On error {words}.`, or join it to a handler's last action with a comma"
            );
            self.report(Diagnostic::error(span, message).help(help));
        }
    }

    /// The result has the attempt's type if the program states one, and otherwise suits both.
    pub fn or_else(
        &mut self,
        attempt: &ast::Expression,
        fallback: &ast::Expression,
        span: Span,
    ) -> Typed {
        let (attempt, fallback) = (self.value(attempt), self.value(fallback));
        if attempt.is_broken() || fallback.is_broken() {
            return Typed::broken(span);
        }
        if !may_fail(&attempt.tree) {
            self.findings.push(Finding::NeedlessFallback(attempt.span));
        }
        let slot = match attempt.is_inferred() {
            true => self.inferred_slot(span),
            false => self.stated_slot(attempt.ty()),
        };
        // A literal may prove a key absent, which is no mistake here.
        let attempt = Typed {
            proof: None,
            ..attempt
        };
        let [attempt, fallback] = [attempt, fallback].map(|value| {
            let role = Destination::Operand("the fallback, like what it stands in for,");
            Box::new(self.store(with_destination(value), slot, role))
        });
        slot.typed(ExpressionKind::OrElse { attempt, fallback }, span)
    }
}

fn may_fail(attempt: &Expression) -> bool {
    let is_call = |inner: &Expression| matches!(inner.kind, ExpressionKind::Call { .. });
    expression_can_fail(attempt) || exposes(attempt, &is_call)
}
