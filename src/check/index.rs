//! What an editor asks of a program: definitions, references and types, by position.
//!
//! It is built whether or not there are errors, and holds whatever could be resolved. A position is
//! an offset in [`Sources`]; one just past a name's end counts as on it.

use rustc_hash::FxHashMap;

use super::resolve::Resolution;
use super::symbols::{BindingId, Member, Origin, Symbol, Symbols};
use super::tree::{FunctionId, ThingId, Type};
use super::typed::Slot;
use super::wording::{Wording, noun};
use crate::source::{Sources, Span};
use crate::syntax::ast::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefinitionKind {
    Variable,
    Parameter,
    Function,
    /// A kind of function too.
    Thing,
    Choice,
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

/// An index into [`Index::definitions`].
pub type DefinitionId = usize;

pub struct Index {
    /// In the order of the source.
    definitions: Vec<Definition>,
    ids: FxHashMap<Symbol, DefinitionId>,
    /// Each definition's own span and its references, sorted.
    names: Vec<(Span, DefinitionId)>,
    types: Vec<(Span, Type)>,
    resolution: Resolution,
}

impl Index {
    pub(super) fn new(mut resolution: Resolution, types: Vec<(Span, Type)>) -> Self {
        let mut references = std::mem::take(&mut resolution.references);
        references.extend(offers(&resolution));
        references.sort_by_key(|&(span, _)| span);

        let (mut defined, mut aliases) = (definitions(&resolution.symbols), Vec::new());
        defined.retain(|(symbol, definition)| {
            let earlier = carried_on(*symbol, definition.span, &references);
            aliases.extend(earlier.map(|earlier| (*symbol, earlier)));
            earlier.is_none()
        });
        defined.sort_by_key(|(_, definition)| definition.span);
        let (mut definitions, mut ids) = (Vec::<Definition>::new(), FxHashMap::default());
        ids.reserve(defined.len());
        for (symbol, definition) in defined {
            // The parser spells out some sugar by repeating a part of the tree.
            if (definitions.last()).is_none_or(|last| last.span != definition.span) {
                definitions.push(definition);
            }
            ids.insert(symbol, definitions.len() - 1);
        }
        for (alias, earlier) in aliases {
            ids.extend(ids.get(&earlier).map(|&id| (alias, id)));
        }

        let declared = definitions.iter().map(|it| it.span).zip(0..);
        let used =
            (references.iter()).filter_map(|(span, symbol)| Some((*span, *ids.get(symbol)?)));
        let mut names: Vec<_> = declared.chain(used).collect();
        names.sort_by_key(|&(span, _)| span);
        names.dedup_by_key(|&mut (span, _)| span);
        for &(span, id) in &names {
            if span != definitions[id].span {
                definitions[id].references.push(span);
            }
        }
        Index {
            definitions,
            ids,
            names,
            types,
            resolution,
        }
    }

    /// In the order of the source.
    pub fn definitions(&self) -> &[Definition] {
        &self.definitions
    }

    /// Every name that declares or refers to something, in the order of the source. One that is
    /// qualified includes its module.
    pub fn names(&self) -> &[(Span, DefinitionId)] {
        &self.names
    }

    /// What the name at this position declares or refers to.
    pub fn definition_at(&self, offset: u32) -> Option<&Definition> {
        self.name_at(offset).map(|(_, definition)| definition)
    }

    fn name_at(&self, offset: u32) -> Option<(Span, &Definition)> {
        let after = self.names.partition_point(|(span, _)| span.start <= offset);
        let &(span, id) = self.names[..after].last()?;
        (offset <= span.end).then(|| (span, &self.definitions[id]))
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

    /// Each expression that has a type, inner ones first.
    pub fn types(&self) -> &[(Span, Type)] {
        &self.types
    }

    /// A type as a program writes it.
    pub fn type_name(&self, ty: Type) -> String {
        noun(ty, |id| self.resolution.symbols.thing(id).noun())
    }

    /// The same, with its article.
    pub fn a(&self, ty: Type, sources: &Sources) -> String {
        Wording::new(sources, &self.resolution.symbols).a(ty)
    }

    /// The function, thing or top-level variable that a name stands for at a place.
    pub fn top_level(&self, name: &str, at: Span) -> Option<DefinitionId> {
        let (text, span) = (name.into(), at);
        self.id(self.resolution.modules.find(&Name { text, span }, Some)?)
    }

    /// All of those that can be written bare there.
    pub fn all_top_level(&self, at: Span) -> impl Iterator<Item = DefinitionId> {
        let names = self.resolution.modules.names_at(at, |_| true);
        names.filter_map(move |name| self.top_level(name, at))
    }

    /// What a module gives to others. It is known by its place among those of the syntax tree.
    pub fn offered_by(&self, module: usize) -> impl Iterator<Item = DefinitionId> {
        let modules = &self.resolution.modules;
        (modules.names_of(module)).filter_map(move |name| self.id(modules.symbol_of(module, name)?))
    }

    /// The fields, options and functions of a type that can be named at a place. A tuple's have no definition.
    pub fn members(&self, ty: Type, at: Span) -> Vec<(&str, Option<DefinitionId>)> {
        let (Type::Thing(id), modules) = (ty, &self.resolution.modules) else {
            return Vec::new();
        };
        let mut members = Vec::new();
        for (name, &(span, member)) in &self.resolution.symbols.thing(id).members {
            let home = modules.at(span);
            let symbol = match member {
                Member::Field(index) => Symbol::Field(id, index),
                Member::Option(index) => Symbol::Option(id, index),
                Member::Receiver(_) if home != modules.at(at) && !modules.offers(home, name) => {
                    continue;
                }
                Member::Declared(Some(id)) | Member::Receiver(id) => Symbol::Function(id),
                Member::Declared(None) => continue,
            };
            members.push((&**name, self.id(symbol)));
        }
        members.sort_by_key(|&(name, id)| (id, name));
        members
    }

    /// A function's parameters, each with its type if that is known, and whether it is changeable.
    pub fn parameters(&self, function: DefinitionId) -> Vec<(&str, Option<Type>, bool)> {
        let span = self.definitions[function].span;
        let mut functions = self.resolution.symbols.functions.iter();
        let Some(signature) = functions.find(|it| it.name.span == span && !it.is_generated) else {
            return Vec::new();
        };
        let parameters = signature.parameters.iter().zip(0..);
        parameters
            .map(|((name, slot), at)| {
                (
                    &*name.text,
                    known(*slot),
                    signature.changeable.contains(&at),
                )
            })
            .collect()
    }

    fn id(&self, symbol: Symbol) -> Option<DefinitionId> {
        self.ids.get(&symbol).copied()
    }
}

/// A variable that is declared just where an earlier one is used is that one to a reader: a loop takes
/// over its name, or a parallel loop captures it.
fn carried_on(symbol: Symbol, at: Span, references: &[(Span, Symbol)]) -> Option<Symbol> {
    let id = symbol.variable()?;
    let here = &references[references.partition_point(|it| it.0 < at)..];
    let mut used = here.iter().take_while(|it| it.0 == at).map(|it| it.1);
    used.find(|it| it.variable().is_some_and(|earlier| earlier < id))
}

/// The names in each `Offer`.
fn offers(Resolution { modules, .. }: &Resolution) -> impl Iterator<Item = (Span, Symbol)> {
    modules.all().enumerate().flat_map(move |(id, module)| {
        let names = module.offers().unwrap_or_default().iter();
        names.filter_map(move |name| Some((name.span, modules.symbol_of(id, &name.text)?)))
    })
}

fn known(slot: Slot) -> Option<Type> {
    (!slot.is_broken() && slot.ty != Type::Void).then_some(slot.ty)
}

fn definitions(symbols: &Symbols) -> Vec<(Symbol, Definition)> {
    let mut all = Vec::new();
    let mut define = |symbol, kind, name: &Name, ty| {
        let definition = Definition {
            name: name.text.to_string(),
            kind,
            span: name.span,
            ty,
            references: Vec::new(),
        };
        all.push((symbol, definition));
    };
    let things = (0..).map(ThingId).zip(&symbols.things);
    for (id, thing) in things.filter(|(_, thing)| !thing.is_tuple && thing.conduit.is_none()) {
        let ty = Some(Type::Thing(id));
        let kind = match thing.options.is_empty() {
            true => DefinitionKind::Thing,
            false => DefinitionKind::Choice,
        };
        define(Symbol::Thing(id), kind, &thing.name, ty);
        for (index, option) in (0..).zip(&thing.options) {
            define(
                Symbol::Option(id, index),
                DefinitionKind::Option,
                option,
                ty,
            );
        }
        let fields = (0..).zip(&thing.fields);
        for (index, field) in fields.filter(|_| thing.has_named_fields()) {
            let (symbol, ty) = (Symbol::Field(id, index), known(field.slot));
            define(symbol, DefinitionKind::Field, &field.name, ty);
        }
    }
    let functions = (0..).map(FunctionId).zip(&symbols.functions);
    for (id, function) in functions.filter(|(_, function)| !function.is_generated) {
        let (symbol, ty) = (Symbol::Function(id), known(function.result));
        define(symbol, DefinitionKind::Function, &function.name, ty);
    }
    for (id, binding) in (0..).map(BindingId).zip(&symbols.bindings) {
        let kind = match binding.origin {
            Origin::Parameter | Origin::ChangeableParameter => DefinitionKind::Parameter,
            _ => DefinitionKind::Variable,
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
