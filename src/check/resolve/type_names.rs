//! Finds the type that a noun stands for.

use super::Resolver;
use super::offers::standard_hint;
use crate::abi::Layout;
use crate::check::symbols::Symbol;
use crate::check::tree::{ThingId, Type};
use crate::check::wording::code;
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{self, Name, TypeKind};
use crate::syntax::foreign_hints;

pub const BUILT_IN_TYPES: [&str; 11] = [
    "number", "float", "boolean", "text", "buffer", "list", "map", "file", "time", "timer", "value",
];

impl Resolver<'_> {
    pub fn resolve_type(&mut self, source: &ast::Type) -> Option<Type> {
        match &source.kind {
            // To the checker a block is an address. The build holds its uses to its layout.
            TypeKind::Named(text) if self.knows_blocks && Layout::named(text).is_some() => {
                Some(Type::Number)
            }
            TypeKind::Named(text) => {
                let (text, span) = (text.clone(), source.span);
                self.resolve_thing(&Name { text, span }).map(Type::Thing)
            }
            kind => built_in(kind),
        }
    }

    pub fn resolve_thing(&mut self, name: &Name) -> Option<ThingId> {
        if let Some(id) = self.thing_named(name) {
            self.note_reference(name.span, Symbol::Thing(id));
            return self.require_defined(id, name.span).then_some(id);
        }
        if self.is_incomplete {
            return None;
        }
        let is_thing = |symbol: Symbol| symbol.thing().is_some();
        if let Some(diagnostic) = self.out_of_reach(name, is_thing) {
            self.report(diagnostic);
            return None;
        }
        let things = self.modules.names_at(name.span, is_thing);
        let meant = self
            .symbols
            .nearest(&name.text, things.chain(BUILT_IN_TYPES));
        let help = match (meant, foreign_hints::type_name(&name.text)) {
            (Some(meant), _) => format!("did you mean `{meant}`?"),
            (None, Some(advice)) => advice.into(),
            (None, None) => standard_hint(name).unwrap_or_else(|| {
                let types = BUILT_IN_TYPES.join(", ");
                format!("a type is {types}, or a thing defined above")
            }),
        };
        let message = format!("there is no type called {}", code(&name.text));
        self.report(Diagnostic::error(name.span, message).help(help));
        None
    }
}

pub fn built_in(kind: &TypeKind) -> Option<Type> {
    Some(match kind {
        TypeKind::Number => Type::Number,
        TypeKind::Float => Type::Float,
        TypeKind::Boolean => Type::Boolean,
        TypeKind::Text => Type::Text,
        TypeKind::Buffer => Type::Buffer,
        TypeKind::List => Type::List,
        TypeKind::Map => Type::Map,
        TypeKind::File => Type::File,
        TypeKind::Time => Type::Time,
        TypeKind::Timer => Type::Timer,
        TypeKind::Value => Type::Value,
        TypeKind::Tuple(_) | TypeKind::Channel(_) | TypeKind::Named(_) => return None,
    })
}
