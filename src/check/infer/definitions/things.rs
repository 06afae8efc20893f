//! The fields of things: their types and defaults.

use crate::check::infer::Checker;
use crate::check::symbols::{Field, Member};
use crate::check::tree::{ExpressionKind, ThingId, Type};
use crate::check::typed::Slot;
use crate::check::wording::code;
use crate::diagnostic::Diagnostic;

use crate::syntax::ast::{self, Initial};
use crate::syntax::visit;

/// Each field is a variable of its own in generated code.
pub const MOST_FIELDS: usize = 4096;

impl Checker<'_> {
    pub fn define_thing(&mut self, source: &ast::Thing) {
        let Some(id) = self.resolver.thing_defined_here(&source.name) else {
            return;
        };
        if !source.options.is_empty() {
            return self.define_choice(id, source);
        }
        if source.signature.is_some() {
            return self.begin_kind(id, source);
        }
        if source.fields.is_empty() {
            let message = format!("{} needs at least one field", code(&source.name.text));
            let help = "add one that holds data, such as `a number called x`";
            self.report(Diagnostic::error(source.name.span, message).help(help));
        }
        for declaration in &source.fields {
            let field = self.field(id, declaration);
            let within = self.collection_within(field.slot.ty, &field.name);
            let width = self.width_of(field.slot.ty);
            let index = self.thing(id).fields.len() as u32;
            self.resolver
                .add_member(id, &field.name, Member::Field(index));
            let thing = self.resolver.symbols.thing_mut(id);
            thing.collection_field = thing.collection_field.take().or(within);
            thing.width += width;
            thing.fields.push(field);
        }
        if self.thing(id).width > MOST_FIELDS {
            self.resolver.symbols.thing_mut(id).width = 1;
            let message = format!(
                "{} has more than {MOST_FIELDS} fields in all",
                code(&source.name.text)
            );
            let help =
                "the fields of each thing within it count too; keep the repeated parts in a list";
            self.report(Diagnostic::error(source.name.span, message).help(help));
        }
        for name in &source.members {
            self.resolver.add_member(id, name, Member::Declared(None));
        }
    }

    /// How many fields one of this type counts as.
    pub fn width_of(&self, ty: Type) -> usize {
        match ty {
            Type::Thing(id) => self.thing(id).width,
            _ => 1,
        }
    }

    /// The field itself, or one within it, if that keeps its thing from being compared.
    pub fn collection_within(&self, ty: Type, field: &ast::Name) -> Option<ast::Name> {
        match ty {
            Type::List | Type::Map | Type::Buffer | Type::File | Type::Value => Some(field.clone()),
            Type::Thing(inner) => self.thing(inner).collection_field.clone(),
            Type::Number
            | Type::Float
            | Type::Boolean
            | Type::Text
            | Type::Time
            | Type::Timer
            | Type::Void => None,
        }
    }

    fn contains(&self, ty: Type, owner: ThingId) -> bool {
        let parts = self
            .resolver
            .symbols
            .tuple(ty)
            .map(|id| &self.thing(id).fields);
        ty == Type::Thing(owner)
            || parts
                .into_iter()
                .flatten()
                .any(|it| it.slot.ty == Type::Thing(owner))
    }

    fn field(&mut self, owner: ThingId, source: &ast::Declaration) -> Field {
        let name = source.name.clone();
        let slot = match self.resolve_type(&source.ty) {
            Some(ty @ Type::Timer) => {
                let message = format!("a field cannot be {}", self.words().a(ty));
                let help = "keep the time at which it started instead: `a time called started`";
                self.refuse(Diagnostic::error(source.ty.span, message).help(help))
                    .slot()
            }
            Some(ty) if self.contains(ty, owner) => {
                let message = format!(
                    "{} cannot contain itself",
                    self.words().a(Type::Thing(owner))
                );
                let help = "it would have no end; a list field can hold any number of them";
                self.refuse(Diagnostic::error(source.ty.span, message).help(help))
                    .slot()
            }
            Some(ty) => self.stated_slot(ty),
            None => Slot::BROKEN,
        };
        let default = match &source.initial {
            Initial::Value(value) | Initial::Capacity(value) if !self.is_literal(value) => {
                let help = "to work one out, write a function that makes the thing";
                let diagnostic =
                    Diagnostic::error(value.span, "a field's default must be a literal");
                self.refuse(diagnostic.help(help)).tree
            }
            Initial::Value(value) => {
                let value = self.value(value);
                self.initial_value(value, slot, &name)
            }
            Initial::Capacity(room) if self.conduit(slot.ty).is_some() => {
                let error = Diagnostic::error(room.span, "a channel that is a field starts closed");
                let help = "declare the channel by itself, and set the field to it";
                self.refuse(error.help(help)).tree
            }
            Initial::Capacity(size) => self.fixed_buffer(size),
            Initial::Default => ExpressionKind::Empty.of(slot.ty),
        };
        Field {
            name,
            slot,
            default,
        }
    }

    fn is_literal(&self, source: &ast::Expression) -> bool {
        use ast::ExpressionKind::*;
        let mut is_literal = match &source.kind {
            Number(_) | Float(_) | Boolean(_) | Nothing | Text(_) | Invalid => true,
            List(_) | Map(_) | Thing(_) | Tuple(_) => true,
            Name(name) => self.is_option(name),
            Maker { thing, .. } => {
                let thing = self.resolver.thing_named(thing);
                thing.is_none_or(|id| !self.thing(id).options.is_empty())
            }
            _ => false,
        };
        visit::children(source, &mut |part| {
            is_literal = is_literal && self.is_literal(part)
        });
        is_literal
    }
}
