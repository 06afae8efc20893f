//! Types arithmetic: whole numbers until a float joins in, and by tag where no type is proven.

use crate::check::infer::conversions::storable;
use crate::check::infer::{Checker, Mode};
use crate::check::tree::{Expression, ExpressionKind, Operator, Type};
use crate::check::typed::{Destination, Trust, Typed};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast;

impl Checker<'_> {
    pub fn arithmetic(
        &mut self,
        first: &ast::Expression,
        steps: &[ast::Step],
        span: Span,
    ) -> Typed {
        let mut result = self.value(first);
        for step in steps {
            let operand = self.value(&step.operand);
            result = self.apply(result, step.operator, operand);
        }
        Typed { span, ..result }
    }

    pub fn negate(&mut self, source: &ast::Expression, span: Span) -> Typed {
        let value = self.value(source);
        let minus_one = Typed::plain(Expression::number(-1), span);
        self.apply(value, Operator::Multiply, minus_one)
    }

    pub fn complement(&mut self, source: &ast::Expression, span: Span) -> Typed {
        let value = self.value(source);
        let all_bits = Typed::plain(Expression::number(-1), span);
        self.apply(value, Operator::Xor, all_bits)
    }

    pub fn apply(&mut self, left: Typed, operator: Operator, right: Typed) -> Typed {
        use Operator::{Add, Divide, Modulo, Multiply, Subtract};
        let span = left.span.to(right.span);
        let is_text = |side: &Typed| side.ty().is_bytes() && !side.is_inferred();
        if operator == Add && is_text(&left) && is_text(&right) {
            let help =
                "to join them, write `\"{one}{other}\"`; to add them, cast each `as a number`";
            return self.refuse(Diagnostic::error(span, "`add` does not join texts").help(help));
        }
        let (left, right) = (self.numeric(left, operator), self.numeric(right, operator));
        if left.is_broken() || right.is_broken() {
            return Typed::broken(span);
        }
        if !matches!(operator, Add | Subtract | Multiply | Divide | Modulo) {
            let role = Destination::Operand("each side of a bit operator");
            let left = self.convert(left, Type::Number, role);
            let right = self.convert(right, Type::Number, role);
            return Typed::plain(chained(left, operator, right), span);
        }
        let sides = [&left, &right];
        let either = |ty| sides.iter().any(|side| side.ty() == ty);
        let stated_float = |side: &&Typed| side.ty() == Type::Float && !side.is_inferred();
        let (ty, node) = if sides.iter().any(stated_float) {
            (Type::Float, None)
        } else {
            let mut inferred = sides
                .iter()
                .filter(|side| side.is_inferred())
                .filter_map(|side| side.node);
            let operands = inferred
                .next()
                .map(|one| [one, inferred.next().unwrap_or(one)]);
            let widest = [Type::Value, Type::Float]
                .into_iter()
                .find(|&ty| either(ty));
            let node = operands.map(|operands| self.graph.arithmetic(operands));
            (widest.unwrap_or(Type::Number), node)
        };
        let tree = chained(left.tree.converted(ty), operator, right.tree.converted(ty));
        Typed {
            trust: node.map_or(Trust::Stated, |_| Trust::Inferred),
            node,
            ..Typed::plain(tree, span)
        }
    }

    /// An operand as a `Number`, `Float` or `Value`, or an error.
    fn numeric(&mut self, mut value: Typed, operator: Operator) -> Typed {
        match value.ty() {
            _ if value.is_broken() => {}
            Type::Number | Type::Float => {}
            Type::Time => return storable(value),
            Type::Boolean => value.tree = value.tree.converted(Type::Number),
            Type::Value if self.mode == Mode::Support => {}
            _ if value.is_dynamic() && value.is_inferred() => {
                if value.ty() != Type::Value || value.proof.is_some_and(|proof| proof.looped) {
                    self.defer_misuse(&value, |this| this.not_numeric(&value, operator));
                }
                value.tree = value.tree.tagged();
            }
            Type::Text
            | Type::Buffer
            | Type::List
            | Type::Map
            | Type::File
            | Type::Timer
            | Type::Value
            | Type::Thing(_)
            | Type::Void => return self.refuse(self.not_numeric(&value, operator)),
        }
        value
    }

    fn not_numeric(&self, value: &Typed, operator: Operator) -> Diagnostic {
        let spelled = self.words().spelled(value);
        let help = match value.ty() {
            _ if value.tree.is_nothing() => "test for it first, with `is nothing`".into(),
            Type::Value => format!("say which type to take: `{spelled} as a number`"),
            Type::Text | Type::Buffer if operator == Operator::Add => format!(
                "to add, cast it: `{spelled} as a number`; to join texts, write \"{{one}}{{other}}\""
            ),
            Type::Number
            | Type::Float
            | Type::Boolean
            | Type::Text
            | Type::Buffer
            | Type::List
            | Type::Map
            | Type::File
            | Type::Time
            | Type::Timer
            | Type::Thing(_)
            | Type::Void => self.words().conversion_help(value, Type::Number),
        };
        let message = format!(
            "arithmetic needs a number, not {}",
            self.words().described(value)
        );
        let label = match value.ty() == Type::Value && !value.tree.is_nothing() {
            true => "its type is known only at run time".into(),
            false => self.words().this_is(value),
        };
        Diagnostic::error(value.span, message)
            .label(label)
            .help(help)
    }
}

/// Adds a step to `left`, which keeps a long chain flat.
pub fn chained(mut left: Expression, operator: Operator, right: Expression) -> Expression {
    if let ExpressionKind::Arithmetic { steps, .. } = &mut left.kind {
        steps.push((operator, right));
        return left;
    }
    let (ty, first, steps) = (left.ty, Box::new(left), vec![(operator, right)]);
    ExpressionKind::Arithmetic { first, steps }.of(ty)
}
