//! Puts a value where a type is expected, with the conversions that need no cast.

use super::{Checker, Finding};
use crate::check::elements::Node;
use crate::check::infer::phrases::call_of;
use crate::check::tree::{Comparison, Expression, ExpressionKind, Type};
use crate::check::typed::{Destination, Slot, Trust, Typed};
use crate::check::wording::code;
use crate::diagnostic::Diagnostic;
use crate::runtime::routine;

use crate::syntax::ast;

impl Checker<'_> {
    /// Puts `value` in `slot`, so that the two share any collection.
    pub fn store(&mut self, value: Typed, slot: Slot, destination: Destination) -> Expression {
        if slot.is_broken() {
            return value.tree;
        }
        if let Some(node) = slot.node {
            if slot.is_inferred() {
                self.flow(&value, node);
            }
            if let Some(source) = value.node {
                self.graph.share(source, node);
            }
        }
        if slot.is_inferred() && slot.ty == Type::Value {
            return self.boxed(value);
        }
        if slot.ty == Type::Value {
            self.require_declared_result(&value);
        }
        self.convert(value, slot.ty, destination)
    }

    /// Records that `node` may hold whatever `value` is.
    pub fn flow(&mut self, value: &Typed, node: Node) {
        match value.node {
            _ if value.is_broken() => {}
            _ if self.tuples.is_provisional(value) => self.graph.guess(node, value.ty()),
            Some(source) if value.is_inferred() => self.graph.flow(source, node),
            _ => self.graph.add(node, value.ty()),
        }
    }

    /// Checks part of a sentence that must have one type.
    pub fn operand(&mut self, source: &ast::Expression, ty: Type, role: &str) -> Expression {
        let value = self.value(source);
        self.convert(value, ty, Destination::Operand(role))
    }

    /// As [`Self::convert`] for a list or map, whose elements can then be followed.
    pub fn collection(&mut self, value: Typed, ty: Type, parts: &str) -> Typed {
        let (span, node) = (value.span, value.node);
        let suits = value.ty() == ty || (value.is_dynamic() && !value.tree.is_nothing());
        let tree = self.convert(value, ty, Destination::Owner(parts));
        if !suits {
            return Typed::broken(span);
        }
        Typed {
            node,
            ..Typed::plain(tree, span)
        }
    }

    pub fn convert(&mut self, value: Typed, ty: Type, destination: Destination) -> Expression {
        let value = self.settle(value, ty);
        let from = value.ty();
        self.defer_absence(&value, ty);
        if value.is_broken() || from == ty || from == Type::Void {
            return value.tree;
        }
        if ty == Type::Value {
            return self.boxed(value);
        }
        if widens(&value.tree, ty, destination) {
            return match from == Type::Time {
                true => value.tree.converted(Type::Number).converted(ty),
                false => value.tree.converted(ty),
            };
        }
        if let (Type::Thing(_), Some(node)) = (ty, value.node) {
            self.graph.guess(node, ty);
        }
        let reachable = ty.has_tag() || ty == Type::Time;
        // The result of a function that states no type is cast to wherever it goes.
        let loses_fraction = (from, ty) == (Type::Float, Type::Number)
            && !matches!(value.tree.kind, ExpressionKind::Call { .. });
        if !(value.is_dynamic() && reachable) || value.tree.is_nothing() || loses_fraction {
            let diagnostic = self.words().mismatch(&value, ty, destination);
            return self.refuse(diagnostic).tree;
        }
        if from != Type::Value {
            self.defer_misuse(&value, |this| {
                this.words().mismatch(&value, ty, destination)
            });
        }
        if ty == Type::Time {
            value.tree.tagged().converted(Type::Number).converted(ty)
        } else if from.is_scalar() && ty.is_scalar() {
            value.tree.converted(ty)
        } else {
            value.tree.tagged().converted(ty)
        }
    }

    /// As a `Value`.
    pub fn boxed(&mut self, value: Typed) -> Expression {
        let value = storable(value);
        match value.ty() {
            _ if value.is_broken() => value.tree,
            // A missing key is the number 0, whatever the map holds.
            ty if ty.has_tag() && matches!(value.tree.kind, ExpressionKind::Key { .. }) => {
                value.tree.tagged()
            }
            ty if ty.has_tag() || ty == Type::Value => value.tree.converted(Type::Value),
            ty => {
                let message = format!("{} cannot be held as a `value`", self.words().a(ty));
                let help = "a `value` holds a number, float, boolean, text, list, map or `nothing`";
                let diagnostic = Diagnostic::error(value.span, message).help(help);
                self.refuse(diagnostic).tree
            }
        }
    }

    /// Checks a condition. Any number but zero is true, and so is every text and collection.
    pub fn condition(&mut self, source: &ast::Expression) -> Expression {
        let value = self.value(source);
        match value.ty() {
            Type::Boolean | Type::Void => value.tree,
            Type::Number | Type::Float => value.tree.converted(Type::Boolean),
            Type::Time => value.tree.converted(Type::Number).converted(Type::Boolean),
            Type::Text | Type::Buffer | Type::List | Type::Map => {
                if !value.is_inferred() {
                    self.findings
                        .push(Finding::ConstantCondition(Box::new(value.clone())));
                }
                let length = value.tree.length();
                length.compared(Comparison::GreaterOrEqual, Expression::number(0))
            }
            Type::Value => call_of(routine!("value is true"), vec![value.tree]),
            Type::File | Type::Timer | Type::Thing(_) => {
                let message = format!(
                    "{} is neither true nor false",
                    self.words().described(&value)
                );
                let help = self.words().parts_help(&value, "test");
                self.refuse(Diagnostic::error(value.span, message).help(help))
                    .tree
            }
        }
    }

    /// Refuses the result of a function that declares no type, where nothing else gives it one.
    pub fn require_declared_result(&mut self, value: &Typed) {
        let Trust::Undeclared(id) = value.trust else {
            return;
        };
        let name = &self.signature(id).name;
        let message = format!("{} does not say what type it returns", code(&name.text));
        let diagnostic = Diagnostic::error(value.span, message)
            .label("nothing here gives the result a type")
            .related(name.span, "it is defined here")
            .help(format!(
                "name one type in every `Return`, as in `Return {}, ...`",
                self.words().a(value.ty())
            ));
        self.report(diagnostic);
    }
}

/// In the form that a collection or a `value` keeps it in.
pub fn storable(value: Typed) -> Typed {
    match value.ty() {
        Type::Buffer => Typed::plain(value.tree.converted(Type::Text), value.span),
        Type::Time => Typed::plain(value.tree.converted(Type::Number), value.span),
        Type::Number
        | Type::Float
        | Type::Boolean
        | Type::Text
        | Type::List
        | Type::Map
        | Type::File
        | Type::Timer
        | Type::Value
        | Type::Thing(_)
        | Type::Void => value,
    }
}

/// Lets the result of a function that declares no type be used, as its destination supplies one.
pub fn with_destination(mut value: Typed) -> Typed {
    if let Trust::Undeclared(_) = value.trust {
        value.trust = Trust::Inferred;
    }
    value
}

/// Whether a value of another stated type is accepted without a cast.
fn widens(value: &Expression, to: Type, destination: Destination) -> bool {
    let called = matches!(value.kind, ExpressionKind::Call { .. });
    let assigned = matches!(destination, Destination::Assignment(_));
    let operand = matches!(destination, Destination::Operand(_));
    match (value.ty, to) {
        (Type::Buffer, Type::Text) | (Type::Number, Type::Time) => true,
        (Type::Number, Type::Float) => called || !assigned,
        (Type::Boolean, Type::Number) => operand || (called && assigned),
        (Type::Number, Type::Boolean) => called && assigned,
        (Type::Time, Type::Number) => operand,
        _ => false,
    }
}
