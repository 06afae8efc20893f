//! Types comparisons, and the tests such as `is even` and `is a text`.

use super::arithmetic::chained;
use crate::check::infer::choices::position;
use crate::check::infer::conversions::storable;
use crate::check::infer::phrases::call_of;
use crate::check::infer::{Checker, Finding, Mode};
use crate::check::tree::{Comparison, Expression, ExpressionKind, Operator, Type};
use crate::check::typed::{Destination, Typed};
use crate::check::wording::code;
use crate::diagnostic::Diagnostic;
use crate::runtime::routine;
use crate::source::Span;
use crate::syntax::ast::{self, Quality};

impl Checker<'_> {
    pub fn comparison(
        &mut self,
        comparison: Comparison,
        left: &ast::Expression,
        right: &ast::Expression,
    ) -> Expression {
        let (left, right) = (self.value(left), self.value(right));
        let right = self.settle(right, left.ty());
        let left = self.settle(left, right.ty());
        if left.is_broken() || right.is_broken() {
            return Expression::boolean(false);
        }
        for (side, other) in [(&left, &right), (&right, &left)] {
            // If a list is never filled, what its element is compared with says what it would hold.
            if let (Type::Value, Some(node), Type::Thing(_)) = (side.ty(), side.node, other.ty()) {
                self.graph.guess(node, other.ty());
            }
        }
        match comparison {
            Comparison::Equal | Comparison::NotEqual => self.equality(comparison, left, right),
            _ if left.ty() == right.ty() && self.resolver.symbols.choice(left.ty()).is_some() => {
                position(left.tree).compared(comparison, position(right.tree))
            }
            _ => {
                let left = self.ordered(left);
                let right = if left.is_broken() {
                    right
                } else {
                    self.ordered(right)
                };
                numerically(comparison, left.tree, right.tree)
            }
        }
    }

    pub fn equality(&mut self, comparison: Comparison, left: Typed, right: Typed) -> Expression {
        let (one, other) = (left.ty(), right.ty());
        if let Some(diagnostic) = self.incomparable(&left, &right) {
            return self.refuse(diagnostic).tree;
        }
        if left.tree.is_nothing() || right.tree.is_nothing() {
            let tested = if left.tree.is_nothing() { right } else { left };
            let test = self.holding(tested, Type::Void);
            return if comparison == Comparison::Equal {
                test
            } else {
                test.negated()
            };
        }
        if one.is_numeric() && other.is_numeric() {
            return numerically(comparison, left.tree, right.tree);
        }
        if one == other || (one.is_bytes() && other.is_bytes()) {
            return left.tree.compared(comparison, right.tree);
        }
        if !left.is_dynamic() && !right.is_dynamic() {
            let sides = Box::new([left.clone(), right.clone()]);
            self.findings.push(Finding::UnlikeSides(sides));
        }
        self.boxed(left).compared(comparison, self.boxed(right))
    }

    fn incomparable(&self, left: &Typed, right: &Typed) -> Option<Diagnostic> {
        let is_whole =
            |side: &&Typed| matches!(side.ty(), Type::File | Type::Timer | Type::Thing(_));
        let whole = [left, right].into_iter().find(is_whole)?;
        let span = left.span.to(right.span);
        let diagnostic = match (left.ty(), right.ty()) {
            (Type::Thing(id), other) if other == left.ty() => {
                let thing = self.thing(id);
                let field = thing
                    .collection_field
                    .as_ref()
                    .filter(|_| !thing.is_tuple)?;
                let message = format!("{} cannot be compared whole", self.words().a(other));
                let holds = format!(
                    "{} is a list, a map, a buffer, a file or a `value`",
                    code(&field.text)
                );
                Diagnostic::error(span, message).related(field.span, holds)
            }
            _ => {
                let (one, other) = (self.words().described(left), self.words().described(right));
                Diagnostic::error(span, format!("{one} cannot be compared with {other}"))
            }
        };
        Some(diagnostic.help(self.words().parts_help(whole, "compare")))
    }

    /// One side of an ordering, as something numeric or a `Value`.
    fn ordered(&mut self, mut value: Typed) -> Typed {
        let ty = value.ty();
        if ty.is_numeric() || (ty == Type::Value && self.mode == Mode::Support) {
            return value;
        }
        if !(value.is_inferred() && value.is_dynamic()) {
            return self.refuse(self.unordered(&value));
        }
        if ty != Type::Value || value.proof.is_some_and(|proof| proof.looped) {
            self.defer_misuse(&value, |this| this.unordered(&value));
        }
        value.tree = value.tree.tagged();
        value
    }

    fn unordered(&self, value: &Typed) -> Diagnostic {
        let spelled = self.words().spelled(value);
        let help = match value.ty() {
            Type::Value => format!("say which type to take: `{spelled} as a number`"),
            Type::Text | Type::Buffer => {
                format!(
                    "use `comes before`, or compare `{spelled} as a number` or `{spelled}'s length`"
                )
            }
            Type::Number
            | Type::Float
            | Type::Boolean
            | Type::List
            | Type::Map
            | Type::File
            | Type::Time
            | Type::Timer
            | Type::Thing(_)
            | Type::Void => self.words().parts_help(value, "compare"),
        };
        let message = format!(
            "{} has no order to compare it by",
            self.words().described(value)
        );
        Diagnostic::error(value.span, message)
            .label(self.words().this_is(value))
            .help(help)
    }

    pub fn test(&mut self, value: Typed, quality: Quality, span: Span) -> Typed {
        let zero = || Expression::number(0);
        let role = Destination::Operand("the subject of this test");
        let ty = value.ty();
        let tree = match quality {
            _ if value.is_broken() => return Typed::broken(span),
            Quality::Empty if ty == Type::Value => {
                call_of(routine!("value is empty"), vec![value.tree])
            }
            Quality::Empty if ty.has_length() => {
                value.tree.length().compared(Comparison::Equal, zero())
            }
            Quality::Empty if !ty.is_numeric() => {
                let message = format!("{} is never empty or full", self.words().described(&value));
                let help = self.words().parts_help(&value, "test");
                return self.refuse(Diagnostic::error(value.span, message).help(help));
            }
            _ if !ty.is_numeric() && !value.is_dynamic() => {
                return self.refuse(self.words().mismatch(&value, Type::Number, role));
            }
            Quality::Even | Quality::Odd => {
                let whole = match ty == Type::Float {
                    true => value.tree.converted(Type::Number),
                    false => self.convert(value, Type::Number, role),
                };
                let odd = Expression::number(i64::from(quality == Quality::Odd));
                chained(whole, Operator::And, Expression::number(1))
                    .compared(Comparison::Equal, odd)
            }
            Quality::Positive | Quality::Negative | Quality::Zero | Quality::Empty => {
                let comparison = match quality {
                    Quality::Positive => Comparison::Greater,
                    Quality::Negative => Comparison::Less,
                    _ => Comparison::Equal,
                };
                let tested = if ty.is_numeric() {
                    value.tree
                } else {
                    value.tree.tagged()
                };
                numerically(comparison, tested, zero())
            }
        };
        Typed::plain(tree, span)
    }

    pub fn holds(&mut self, source: &ast::Expression, ty: &ast::Type) -> Expression {
        let value = self.value(source);
        self.inspect(source);
        match self.resolve_type(ty) {
            Some(ty) => self.holding(value, ty),
            None => Expression::boolean(false),
        }
    }

    /// Whether `value` is of this type; `Void` asks for `nothing`.
    fn holding(&mut self, value: Typed, ty: Type) -> Expression {
        let stated = value.ty();
        let value = storable(value);
        let known = ty == stated || ty == value.ty() || ty == Type::Value;
        let asks_tag = (ty.has_tag() || ty == Type::Void) && stated != ty;
        let has_tag = value.ty().has_tag() || value.ty() == Type::Value;
        match value.ty() {
            Type::Value if asks_tag => value.tree.holds(ty),
            _ if value.tree.is_trivial() || !has_tag => Expression::boolean(known),
            // The answer is known, but the operand may fail or call a function.
            Type::Value => {
                let parts = vec![value.tree.holds(Type::Void), Expression::boolean(known)];
                let all_or_any = if known {
                    ExpressionKind::Any
                } else {
                    ExpressionKind::All
                };
                all_or_any(parts).of(Type::Boolean)
            }
            held => {
                let asked = if known { held } else { Type::Void };
                value.tree.converted(Type::Value).holds(asked)
            }
        }
    }
}

/// Compares numbers, floats, booleans, times and `Value`s in the narrowest type that holds both.
fn numerically(comparison: Comparison, left: Expression, right: Expression) -> Expression {
    let either = |ty: &Type| left.ty == *ty || right.ty == *ty;
    let widest = [Type::Value, Type::Float].into_iter().find(either);
    let common = widest.unwrap_or(if left.ty == right.ty {
        left.ty
    } else {
        Type::Number
    });
    let widened = |side: Expression| match side.ty == Type::Time {
        true => side.converted(Type::Number).converted(common),
        false => side.converted(common),
    };
    if common == Type::Time {
        return left.compared(comparison, right);
    }
    widened(left).compared(comparison, widened(right))
}
