//! `Expect`: an `If` that ends the test, and shows the values that were compared.

use crate::check::fallible::{is_simple, statement_can_fail};
use crate::check::infer::Checker;
use crate::check::infer::phrases::call_of;
use crate::check::tree::{
    Block, Branch, ExpressionKind, Part, Specifier, Statement, StatementKind, Type,
};
use crate::runtime::routine;
use crate::source::Span;
use crate::syntax::ast::{self, Argument, ExpressionKind as Source, Name};

impl Checker<'_> {
    pub fn expectation(&mut self, source: &ast::Expression, span: Span, block: &mut Block) {
        if !self.options.builds_tests {
            return;
        }
        if let Source::All(parts) = &source.kind {
            return (parts.iter()).for_each(|part| self.expectation(part, span, block));
        }
        let mut condition = source.clone();
        let mut compared = Vec::new();
        for operand in operands(&mut condition) {
            self.work_out_once(operand, span, block);
            compared.push(operand.clone());
        }
        let condition = self.condition(&condition).negated();

        let mut parts = vec![self.heading("expected ", source.span)];
        let labels = match compared.len() {
            2 => [" left", "right"].as_slice(),
            _ => &["value"],
        };
        for (operand, label) in compared.iter().zip(labels.iter().cycle()) {
            parts.push(Part::Literal(format!("\n  {label}: ").into()));
            parts.extend(self.shown(operand));
        }
        let branches = vec![Branch {
            span,
            condition,
            body: end_test(parts, span),
        }];
        let otherwise = Vec::new();
        let kind = StatementKind::If {
            branches,
            otherwise,
        };
        block.push(Statement { span, kind });
    }

    /// Gives the latest sentence a handler that ends the test, so that even a quiet failure is heard.
    pub fn expect_success(&mut self, block: &mut Block) {
        let Some(last) = block
            .last()
            .filter(|it| is_simple(it) && statement_can_fail(it))
        else {
            return;
        };
        let (span, reason) = (last.span, call_of(routine!("failure reason"), Vec::new()));
        let parts = vec![
            self.heading("nothing handles the failure of ", span),
            Part::Literal("\n  reason: ".into()),
            Part::Hole(reason, Specifier::default()),
        ];
        let kind = StatementKind::OnError(end_test(parts, span));
        block.push(Statement { span, kind });
    }

    /// Puts a variable in the place of an operand that it would be wrong to work out twice.
    fn work_out_once(&mut self, operand: &mut ast::Expression, span: Span, block: &mut Block) {
        let is_steady = match &operand.kind {
            Source::Name(name) => self.resolver.function_named(name).is_none(),
            Source::Number(_) | Source::Float(_) | Source::Boolean(_) => true,
            Source::Text(_) | Source::Nothing => true,
            _ => false,
        };
        if is_steady {
            return;
        }
        let name = Name {
            text: format!("_operand\n{}", operand.span.start).into(),
            span: operand.span,
        };
        let value = self.value(operand);
        let kind = self.declare_by_assignment(&name, value);
        block.push(Statement { span, kind });
        self.expect_success(block);
        operand.kind = Source::Name(name);
    }

    fn heading(&self, verdict: &str, span: Span) -> Part {
        let heading = self.resolver.sources.file(span).map(|file| {
            let words: Vec<_> = file.slice(span).lines().map(str::trim).collect();
            let (path, line) = (file.path.display(), file.line(span));
            format!("{path}:{line}: {verdict}{}", words.join(" "))
        });
        Part::Literal(heading.unwrap_or_default().into())
    }

    /// A value as it would be written, so that no two that differ look alike.
    fn shown(&mut self, operand: &ast::Expression) -> Vec<Part> {
        let value = self.value(operand);
        match value.ty() {
            Type::Text | Type::Buffer | Type::Boolean | Type::Float | Type::Value => {
                let shown = call_of(routine!("shown value"), vec![self.boxed(value)]);
                vec![Part::Hole(shown, Specifier::default())]
            }
            _ => self.rendered(value),
        }
    }
}

fn end_test(message: Vec<Part>, span: Span) -> Block {
    let words = ExpressionKind::Format(message).of(Type::Text);
    let kind = StatementKind::Evaluate(call_of(routine!("fail test"), vec![words]));
    vec![Statement { span, kind }]
}

/// The values that a condition asks about.
fn operands(condition: &mut ast::Expression) -> Vec<&mut ast::Expression> {
    match &mut condition.kind {
        Source::Not(inner) => operands(inner),
        Source::Compare { left, right, .. } => vec![left, right],
        Source::Test { value, .. } | Source::Holds { value, .. } => vec![value],
        Source::Phrase(phrase) => (phrase.arguments.iter_mut())
            .filter_map(|argument| match argument {
                Argument::Value { value, .. } => Some(value),
                Argument::Declared(_) => None,
            })
            .collect(),
        _ => Vec::new(),
    }
}
