//! An expression as the checker holds it: its typed tree, and how far its type can be relied on.

use super::elements::Node;
use super::tree::{
    Branch, Comparison, Expression, ExpressionKind, FunctionId, Place, Statement, StatementKind,
    Type, VariableId,
};
use super::usage::Proof;
use crate::source::Span;
use crate::syntax::ast::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trust {
    /// The program says so, and a mismatch is an error.
    Stated,
    /// Inference found it. The expression may go wherever a `value` of that type could, so that a
    /// better inference never refuses a program, except to keep a float from losing its fraction.
    Inferred,
    /// As `Inferred`, for the result of a function that declares no type for it.
    Undeclared(FunctionId),
    /// An error was reported about it, and nothing more should be said.
    Broken,
}

/// Somewhere that holds a value: a variable, field, parameter, result or element.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub ty: Type,
    pub trust: Trust,
    /// Present if the type is inferred, or if a collection can pass through.
    pub node: Option<Node>,
}

impl Slot {
    pub const BROKEN: Slot = Slot {
        ty: Type::Void,
        trust: Trust::Broken,
        node: None,
    };

    pub fn is_inferred(self) -> bool {
        matches!(self.trust, Trust::Inferred | Trust::Undeclared(_))
    }

    pub fn is_broken(self) -> bool {
        self.trust == Trust::Broken
    }

    /// An expression that reads this slot.
    pub fn typed(self, kind: ExpressionKind, span: Span) -> Typed {
        Typed {
            tree: kind.of(self.ty).at(span),
            span,
            trust: self.trust,
            node: self.node,
            proof: None,
            key_source: None,
        }
    }
}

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

#[derive(Clone)]
pub struct Typed {
    pub tree: Expression,
    pub span: Span,
    pub trust: Trust,
    pub node: Option<Node>,
    /// For an element, what a literal tells about it.
    pub proof: Option<Proof>,
    /// For a read of a map by a key that is a `Value`, where that comes from.
    pub key_source: Option<Node>,
}

impl Typed {
    /// An expression that no collection passes through.
    pub fn plain(tree: Expression, span: Span) -> Typed {
        Typed {
            tree: tree.at(span),
            span,
            trust: Trust::Stated,
            node: None,
            proof: None,
            key_source: None,
        }
    }

    pub fn broken(span: Span) -> Typed {
        Slot::BROKEN.typed(ExpressionKind::Empty, span)
    }

    pub fn ty(&self) -> Type {
        self.tree.ty
    }

    pub fn slot(&self) -> Slot {
        Slot {
            ty: self.ty(),
            trust: self.trust,
            node: self.node,
        }
    }

    pub fn is_inferred(&self) -> bool {
        self.slot().is_inferred()
    }

    pub fn is_broken(&self) -> bool {
        self.trust == Trust::Broken
    }

    /// Whether a mismatch with its use is left to a cast at run time, and is no error.
    pub fn is_dynamic(&self) -> bool {
        self.ty() == Type::Value || (self.is_inferred() && self.ty().has_tag())
    }
}

impl Type {
    /// Whether a `Value` can hold it as it is.
    pub(super) fn has_tag(self) -> bool {
        self.is_scalar() || matches!(self, Type::List | Type::Map)
    }

    /// Whether a cast leads to and from it.
    pub(super) fn is_scalar(self) -> bool {
        matches!(
            self,
            Type::Number | Type::Float | Type::Boolean | Type::Text
        )
    }

    /// Whether arithmetic takes it as a whole number.
    pub(super) fn is_whole(self) -> bool {
        matches!(self, Type::Number | Type::Boolean | Type::Time)
    }

    pub(super) fn is_numeric(self) -> bool {
        self.is_whole() || self == Type::Float
    }

    pub(super) fn is_bytes(self) -> bool {
        matches!(self, Type::Text | Type::Buffer)
    }

    pub(super) fn has_length(self) -> bool {
        self.is_bytes() || matches!(self, Type::List | Type::Map)
    }

    pub(super) fn may_hold_collection(self) -> bool {
        matches!(self, Type::List | Type::Map | Type::Value)
    }
}

impl ExpressionKind {
    pub fn of(self, ty: Type) -> Expression {
        Expression {
            span: Span::default(),
            ty,
            kind: self,
        }
    }
}

impl Place {
    pub(super) fn whole(variable: VariableId) -> Place {
        let fields = Vec::new();
        Place { variable, fields }
    }

    /// Whether they are one, or one lies within the other.
    pub fn overlaps(&self, other: &Place) -> bool {
        let mut steps = self.fields.iter().zip(&other.fields);
        self.variable == other.variable && steps.all(|(one, other)| one == other)
    }
}

impl Expression {
    pub(super) fn at(self, span: Span) -> Expression {
        Expression { span, ..self }
    }

    pub(super) fn read(variable: VariableId, ty: Type) -> Expression {
        ExpressionKind::Read(Place::whole(variable)).of(ty)
    }

    pub(super) fn number(number: i64) -> Expression {
        ExpressionKind::Number(number).of(Type::Number)
    }

    pub(super) fn boolean(truth: bool) -> Expression {
        ExpressionKind::Boolean(truth).of(Type::Boolean)
    }

    pub(super) fn text(text: impl Into<Vec<u8>>) -> Expression {
        ExpressionKind::Text(text.into()).of(Type::Text)
    }

    pub(super) fn is_nothing(&self) -> bool {
        self.ty == Type::Value && matches!(self.kind, ExpressionKind::Empty)
    }

    /// Whether it is free to evaluate and has no effect, so that it may be repeated or dropped.
    pub(super) fn is_trivial(&self) -> bool {
        use ExpressionKind::{Boolean, Float, Number, Read, Text};
        matches!(
            self.kind,
            Number(_) | Float(_) | Boolean(_) | Text(_) | Read(_)
        )
    }

    pub(super) fn converted(self, ty: Type) -> Expression {
        let span = self.span;
        match self.kind {
            _ if self.ty == ty => self,
            ExpressionKind::Number(whole) if (self.ty, ty) == (Type::Number, Type::Float) => {
                ExpressionKind::Float(whole as f64).of(ty).at(span)
            }
            _ => ExpressionKind::Convert(Box::new(self)).of(ty).at(span),
        }
    }

    /// As a `Value`, so that a failed read is the number 0 whatever the collection holds.
    pub(super) fn tagged(self) -> Expression {
        match self.is_lookup() {
            true => Expression {
                ty: Type::Value,
                ..self
            },
            false => self.converted(Type::Value),
        }
    }

    /// Whether it reads an element or a key, which may be absent.
    pub(super) fn is_lookup(&self) -> bool {
        use ExpressionKind::{Element, Key, Last};
        matches!(self.kind, Element { .. } | Last(_) | Key { .. })
    }

    /// What is under any conversions.
    pub(super) fn unconverted(&self) -> &Expression {
        match &self.kind {
            ExpressionKind::Convert(inner) => inner.unconverted(),
            _ => self,
        }
    }

    pub(super) fn compared(self, comparison: Comparison, right: Expression) -> Expression {
        let (left, right) = (Box::new(self), Box::new(right));
        let kind = ExpressionKind::Compare {
            comparison,
            left,
            right,
        };
        kind.of(Type::Boolean)
    }

    pub(super) fn holds(self, ty: Type) -> Expression {
        let value = Box::new(self);
        ExpressionKind::Holds { value, ty }.of(Type::Boolean)
    }

    pub(super) fn negated(self) -> Expression {
        ExpressionKind::Not(Box::new(self)).of(Type::Boolean)
    }

    pub(super) fn length(self) -> Expression {
        ExpressionKind::Length(Box::new(self.unlisted())).of(Type::Number)
    }
}

impl StatementKind {
    pub(super) fn at(self, span: Span) -> Statement {
        Statement { span, kind: self }
    }

    pub(super) fn assign(variable: VariableId, value: Expression) -> StatementKind {
        let place = Place::whole(variable);
        StatementKind::Assign { place, value }
    }

    /// An `If` with one branch.
    pub(super) fn when(condition: Expression, action: Statement) -> StatementKind {
        let (span, body) = (action.span, vec![action]);
        StatementKind::If {
            branches: vec![Branch {
                span,
                condition,
                body,
            }],
            otherwise: Vec::new(),
        }
    }
}
