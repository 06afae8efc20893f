//! Puts a value where a type is expected: the implicit conversions, and the errors where none fits.

use super::checker::Checker;
use super::elements::Node;
use super::tree::{Comparison, Expression, ExpressionKind, Type};
use super::typed::{Slot, Trust, Typed};
use super::wording::{code, listed};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{self, Name};
use crate::syntax::spelling;

/// Where a value is going, which decides what may convert and how a mismatch is told.
#[derive(Clone, Copy)]
pub enum Destination<'a> {
    Declaration(&'a Name),
    /// The name is that of the variable's or field's declaration.
    Assignment(&'a Name),
    Parameter(&'a Name),
    /// The result of this function, and where its type is stated.
    Result(&'a Name, Span),
    /// Part of a sentence, such as "an index".
    Operand(&'a str),
    /// What such parts as "elements" are taken from.
    Owner(&'a str),
}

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
        let from = value.ty();
        self.doubt_presence(&value, ty);
        if value.is_broken() || from == ty || from == Type::Void {
            return value.tree;
        }
        if ty == Type::Value {
            return self.boxed(value);
        }
        if widens(&value.tree, ty, destination) {
            return match (from, ty) {
                (Type::Time, _) => value.tree.converted(Type::Number).converted(ty),
                _ => value.tree.converted(ty),
            };
        }
        if let (Type::Thing(_), Some(node)) = (ty, value.node) {
            self.graph.guess(node, ty);
        }
        let reachable = ty.has_tag() || ty == Type::Time;
        if !(value.is_dynamic() && reachable) || value.tree.is_nothing() {
            let diagnostic = self.mismatch(&value, ty, destination);
            return self.refuse(diagnostic).tree;
        }
        if from != Type::Value {
            self.doubt_element(&value, |this| this.mismatch(&value, ty, destination));
        }
        match ty {
            Type::Time => value.tree.tagged().converted(Type::Number).converted(ty),
            _ if from.is_scalar() && ty.is_scalar() => value.tree.converted(ty),
            _ => value.tree.tagged().converted(ty),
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
                let message = format!("{} cannot be held as a `value`", self.a(ty));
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
                self.warn_of_constant_condition(&value);
                let length = value.tree.length();
                length.compared(Comparison::GreaterOrEqual, Expression::number(0))
            }
            Type::Value => super::phrases::routine("value is true", value.tree, Type::Boolean),
            Type::File | Type::Timer | Type::Thing(_) => {
                let message = format!("{} is neither true nor false", self.described(&value));
                let help = self.parts_help(&value, "test");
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
        let name = &self.functions[id.0 as usize].name;
        let message = format!("{} does not say what type it returns", code(&name.text));
        let diagnostic = Diagnostic::error(value.span, message)
            .label("nothing here gives the result a type")
            .related(name.span, "it is defined here")
            .help(format!(
                "name one type in every `Return`, as in `Return {}, ...`",
                self.a(value.ty())
            ));
        self.report(diagnostic);
    }

    /// Says how to use a part of something that cannot be used whole.
    pub fn parts_help(&self, value: &Typed, verb: &str) -> String {
        let owner = self.spelled(value);
        let parts = match value.ty() {
            Type::Thing(id) => {
                let fields = self.thing(id).fields.iter().take(4);
                fields.map(|field| spelling(&field.name.text)).collect()
            }
            Type::File => vec!["size".into(), "descriptor".into()],
            Type::Timer => vec!["elapsed in seconds".into(), "running".into()],
            _ => vec!["length".to_string()],
        };
        let parts = parts.iter().map(|part| format!("`{owner}'s {part}`"));
        format!("{verb} {} instead", listed(parts, "or"))
    }

    pub fn mismatch(&self, value: &Typed, ty: Type, destination: Destination) -> Diagnostic {
        let (wanted, found) = (self.a(ty), self.described(value));
        let (message, declared) = match destination {
            Destination::Declaration(name) => {
                let quoted = code(&name.text);
                (
                    format!("{quoted} is {wanted}, so it cannot start as {found}"),
                    None,
                )
            }
            Destination::Assignment(name) => (
                format!(
                    "{} is {wanted}, so it cannot be set to {found}",
                    code(&name.text)
                ),
                Some((name.span, "its type is fixed here")),
            ),
            Destination::Parameter(name) => (
                format!("{} must be {wanted}, not {found}", code(&name.text)),
                Some((name.span, "the parameter is declared here")),
            ),
            Destination::Result(name, stated) => (
                format!("{} returns {wanted}, not {found}", code(&name.text)),
                Some((stated, "its result is declared here")),
            ),
            Destination::Owner(parts) => (format!("{found} has no {parts}"), None),
            Destination::Operand(role) => (format!("{role} must be {wanted}, not {found}"), None),
        };
        let mut diagnostic = Diagnostic::error(value.span, message).label(self.this_is(value));
        if let Some((span, text)) = declared {
            diagnostic = diagnostic.related(span, text);
        }
        diagnostic.help(match (destination, ty) {
            (Destination::Owner(parts), Type::Text) => {
                format!("only a text or a buffer has {parts}")
            }
            (Destination::Owner(parts), _) if value.ty() != Type::Map => {
                format!("only {wanted} has {parts}")
            }
            _ => self.conversion_help(value, ty),
        })
    }

    pub fn conversion_help(&self, value: &Typed, ty: Type) -> String {
        let (spelled, wanted) = (self.spelled(value), self.a(ty));
        match (value.ty(), ty) {
            _ if value.tree.is_nothing() => "only a `value` or an element can be `nothing`".into(),
            (Type::Number, Type::Float) if matches!(value.tree.kind, ExpressionKind::Number(_)) => {
                format!("write `{spelled}.0`")
            }
            (Type::Text, Type::Number | Type::Float) if super::casts::is_no_number(&value.tree) => {
                format!("give it {wanted}; this text is not one, so no cast would help")
            }
            (Type::Float, Type::Number) => {
                format!("`{spelled} as a number` drops the fraction; a float would keep it")
            }
            (from, _) if (from.is_scalar() || from == Type::Buffer) && ty.is_scalar() => {
                format!("convert it: `{spelled} as {wanted}`")
            }
            (Type::List | Type::Map | Type::Thing(_), Type::Text) => {
                format!("render it: {}", self.in_a_hole(value))
            }
            (Type::Time, _) => format!("read one of its properties, such as `{spelled}'s unix`"),
            (Type::List | Type::Map | Type::File | Type::Timer | Type::Thing(_), Type::Number) => {
                self.parts_help(value, "use")
            }
            (Type::Text, Type::Buffer) => {
                format!("put it in one first: `a buffer called data is {spelled}.`")
            }
            (Type::Map, Type::List) => {
                format!("its parts are `{spelled}'s keys` and `{spelled}'s values`")
            }
            (from, Type::List) if from.has_tag() => format!("a list of one item is `[{spelled}]`"),
            (Type::Value, Type::Thing(_)) => {
                format!("only a collection that holds nothing else can give {wanted}")
            }
            (_, Type::File) => {
                "open one first: `open a file for reading called source at \"path\".`".into()
            }
            (Type::Map, Type::Thing(_)) => {
                "declare it with no value, then `Set` each of its fields".into()
            }
            _ => format!("use {wanted} here"),
        }
    }
}

/// In the form that a collection or a `value` keeps it in.
pub fn storable(value: Typed) -> Typed {
    match value.ty() {
        Type::Buffer => Typed::plain(value.tree.converted(Type::Text), value.span),
        Type::Time => Typed::plain(value.tree.converted(Type::Number), value.span),
        _ => value,
    }
}

/// For a place that counts as giving a type to the result of a function that declares none.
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
