//! What the declaration of a C function says beyond its name.

use super::ast::{self, Name, Quoted, TypeKind};
use crate::abi::c::Integer;
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Declaration {
    pub symbol: Quoted,
    /// As written. With none, it is the C library itself.
    pub library: Option<Quoted>,
    /// Each but a null pointer is also a parameter of the Vox function.
    pub parameters: Vec<Parameter>,
    /// How many parameters come before the `...`, if it has one.
    pub fixed: Option<usize>,
    pub result: Option<Type>,
    pub failing: Option<Failing>,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub ty: Type,
    pub name: Name,
    pub is_changeable: bool,
    pub filled: Option<Extent>,
}

#[derive(Clone, Debug)]
pub struct Type {
    pub span: Span,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Integer(Integer),
    Bool,
    Float,
    Double,
    /// With the function that frees it, if C hands it over.
    Text(Option<Quoted>),
    Buffer,
    Handle(Name),
    Null,
}

/// How much of a buffer a function has filled.
#[derive(Clone, Debug)]
pub enum Extent {
    Result,
    Parameter(Name),
    Nul,
    Capacity,
}

#[derive(Clone, Debug)]
pub struct Failing {
    pub span: Span,
    pub sets_errno: bool,
    pub sign: Sign,
}

/// What shows that a call has failed.
#[derive(Clone, Debug)]
pub enum Sign {
    /// The result is one of these. A null pointer and `false` are 0.
    Among(Vec<i64>),
    NotAmong(Vec<i64>),
    Negative,
    /// `errno` is no longer 0.
    Errno,
}

/// The one field of the thing that `A C handle called NAME.` defines.
pub const HANDLE_FIELD: &str = "address";

impl Type {
    /// A null pointer has none.
    pub fn in_vox(&self) -> Option<ast::Type> {
        let kind = match &self.kind {
            Kind::Integer(_) => TypeKind::Number,
            Kind::Bool => TypeKind::Boolean,
            Kind::Float | Kind::Double => TypeKind::Float,
            Kind::Text(_) => TypeKind::Text,
            Kind::Buffer => TypeKind::Buffer,
            Kind::Handle(name) => TypeKind::Named(name.text.clone()),
            Kind::Null => return None,
        };
        let span = self.span;
        Some(ast::Type { span, kind })
    }
}
