//! What an editor asks of a program: definitions, references and types, by position.
//!
//! It is built whether or not there are errors, and holds whatever could be resolved. A position is
//! an offset in [`Sources`](crate::source::Sources); one just past a name's end counts as on it.

use rustc_hash::FxHashMap;

use super::resolve::Resolution;
use super::symbols::{BindingId, Origin, Symbol};
use super::tree::{FunctionId, ThingId, Type};
use super::typed::Slot;
use super::wording::noun;
use crate::source::Span;
use crate::syntax::ast::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefinitionKind {
    Variable,
    Parameter,
    Function,
    Thing,
    Field,
    /// Of a choice.
    Option,
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub name: String,
    pub kind: DefinitionKind,
    /// The name where it is first declared; for a library's function, in the `.lib`.
    pub span: Span,
    /// For a function, its result's. `None` if there is none, or an error hides it.
    pub ty: Option<Type>,
    /// Every other place that names it, in the order of the source.
    pub references: Vec<Span>,
}

#[derive(Debug, Default)]
pub struct Index {
    /// In the order of the source.
    definitions: Vec<Definition>,
    /// Each definition's own span and its references, sorted, with the definition's index.
    names: Vec<(Span, usize)>,
    types: Vec<(Span, Type)>,
    thing_names: Vec<String>,
}

impl Index {
    pub(super) fn new(resolution: &Resolution, types: Vec<(Span, Type)>) -> Self {
        let mut defined = definitions(resolution);
        defined.sort_by_key(|(_, definition)| definition.span);
        let (mut definitions, mut indices) = (Vec::<Definition>::new(), FxHashMap::default());
        for (symbol, definition) in defined {
            // The parser spells out some sugar by repeating a part of the tree.
            if definitions
                .last()
                .is_none_or(|last| last.span != definition.span)
            {
                definitions.push(definition);
            }
            indices.insert(symbol, definitions.len() - 1);
        }
        let declared = definitions
            .iter()
            .map(|definition| definition.span)
            .zip(0..);
        let used = resolution
            .references
            .iter()
            .map(|(span, symbol)| (*span, indices[symbol]));
        let mut names: Vec<_> = declared.chain(used).collect();
        names.sort_by_key(|&(span, _)| span);
        names.dedup_by_key(|&mut (span, _)| span);
        for &(span, index) in &names {
            if span != definitions[index].span {
                definitions[index].references.push(span);
            }
        }
        let thing_names = resolution
            .symbols
            .things
            .iter()
            .map(|thing| thing.noun())
            .collect();
        Index {
            definitions,
            names,
            types,
            thing_names,
        }
    }

    /// In the order of the source.
    pub fn definitions(&self) -> &[Definition] {
        &self.definitions
    }

    /// What the name at this position declares or refers to.
    pub fn definition_at(&self, offset: u32) -> Option<&Definition> {
        self.name_at(offset).map(|(_, definition)| definition)
    }

    fn name_at(&self, offset: u32) -> Option<(Span, &Definition)> {
        let after = self.names.partition_point(|(span, _)| span.start <= offset);
        let &(span, index) = self.names[..after].last()?;
        (offset <= span.end).then(|| (span, &self.definitions[index]))
    }

    /// The innermost expression or declared name at this position that has a type, and that type.
    pub fn type_at(&self, offset: u32) -> Option<(Span, Type)> {
        let declared = self
            .name_at(offset)
            .filter(|(span, definition)| *span == definition.span);
        let declared = declared.and_then(|(span, definition)| Some((span, definition.ty?)));
        let around = self
            .types
            .iter()
            .copied()
            .filter(|(span, _)| (span.start..=span.end).contains(&offset));
        declared.or_else(|| around.min_by_key(|(span, _)| span.end - span.start))
    }

    /// A type as a program writes it.
    pub fn type_name(&self, ty: Type) -> String {
        noun(ty, |id| self.thing_names[id.0 as usize].clone())
    }
}

fn definitions(Resolution { symbols, .. }: &Resolution) -> Vec<(Symbol, Definition)> {
    let known = |slot: Slot| (!slot.is_broken() && slot.ty != Type::Void).then_some(slot.ty);
    let mut all = Vec::new();
    let mut define = |symbol, kind, name: &Name, ty| {
        let (span, name, references) = (name.span, name.text.to_string(), Vec::new());
        all.push((
            symbol,
            Definition {
                name,
                kind,
                span,
                ty,
                references,
            },
        ));
    };
    for (id, thing) in (0..).map(ThingId).zip(&symbols.things) {
        if thing.is_tuple {
            continue;
        }
        define(
            Symbol::Thing(id),
            DefinitionKind::Thing,
            &thing.name,
            Some(Type::Thing(id)),
        );
        for (index, option) in (0..).zip(&thing.options) {
            define(
                Symbol::Option(id, index),
                DefinitionKind::Option,
                option,
                Some(Type::Thing(id)),
            );
        }
        for (index, field) in (0..)
            .zip(&thing.fields)
            .filter(|_| thing.has_named_fields())
        {
            define(
                Symbol::Field(id, index),
                DefinitionKind::Field,
                &field.name,
                known(field.slot),
            );
        }
    }
    let functions = (0..).map(FunctionId).zip(&symbols.functions);
    for (id, function) in functions.filter(|(_, function)| !function.is_generated) {
        define(
            Symbol::Function(id),
            DefinitionKind::Function,
            &function.name,
            known(function.result),
        );
    }
    for (id, binding) in (0..).map(BindingId).zip(&symbols.bindings) {
        let kind = match matches!(
            binding.origin,
            Origin::Parameter | Origin::ChangeableParameter
        ) {
            true => DefinitionKind::Parameter,
            false => DefinitionKind::Variable,
        };
        define(
            Symbol::Variable(id),
            kind,
            &binding.name,
            known(binding.slot),
        );
    }
    all
}
