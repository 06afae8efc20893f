//! The symbol table: every thing, function and variable of a program, by ID.

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::tree::{self, Expression, FunctionId, ThingId, ThingKind, Type, VariableId};
use super::typed::Slot;
use super::usage::Usage;
use crate::source::Span;
use crate::syntax::ast::Name;
use crate::syntax::{spelling, typo_hints};

/// Searches for suggestions stop after this many names, so that many faults do not take long.
const MOST_SEARCHED: usize = 200_000;

#[derive(Default)]
pub struct Symbols {
    pub things: Vec<Thing>,
    pub functions: Vec<Signature>,
    pub bindings: Vec<Binding>,
    /// How many names have been compared in search of a suggestion.
    searched: Cell<usize>,
}

/// What a name in the source stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Symbol {
    Variable(BindingId),
    Function(FunctionId),
    Thing(ThingId),
    Field(ThingId, u32),
    /// Of a choice.
    Option(ThingId, u32),
}

impl Symbol {
    pub fn variable(self) -> Option<BindingId> {
        match self {
            Symbol::Variable(id) => Some(id),
            _ => None,
        }
    }

    pub fn function(self) -> Option<FunctionId> {
        match self {
            Symbol::Function(id) => Some(id),
            _ => None,
        }
    }

    pub fn thing(self) -> Option<ThingId> {
        match self {
            Symbol::Thing(id) => Some(id),
            _ => None,
        }
    }
}

/// An index into [`Symbols::bindings`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BindingId(pub u32);

/// A name for a variable, with one type.
pub struct Binding {
    pub name: Name,
    pub variable: VariableId,
    pub slot: Slot,
    pub origin: Origin,
    pub usage: Usage,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Declaration,
    /// `a number called n is 3.5.` is a float that calls itself a number.
    FractionalNumber,
    /// A `Set` to a name that did not exist.
    Assignment,
    Parameter,
    ChangeableParameter,
    Loop,
    /// Its name ends with its loop.
    ChangeableLoop,
    Flag,
}

pub struct Signature {
    pub name: Name,
    pub parameters: Vec<(Name, Slot)>,
    /// The indices of the parameters that are changeable.
    pub changeable: Vec<usize>,
    /// `Void` if no `Return` has a value.
    pub result: Slot,
    /// Where the result's type is stated.
    pub result_span: Span,
    /// The index of its definition among the top-level items.
    pub position: usize,
    /// Whether anything but itself calls it.
    pub called: bool,
    /// It has no definition in the source, and borrows the name by which it is called.
    pub is_generated: bool,
}

pub struct Thing {
    pub name: Name,
    /// The index of its definition among the top-level items.
    pub position: usize,
    pub is_tuple: bool,
    /// Only a choice has these.
    pub options: Vec<Name>,
    /// Only a kind of function has this.
    pub kind: Option<Kind>,
    /// Only a channel or a thread has this.
    pub conduit: Option<Conduit>,
    pub fields: Vec<Field>,
    /// Each `a function called NAME` of its definition.
    pub manifest: Vec<Name>,
    pub members: FxHashMap<Rc<str>, (Span, Member)>,
    /// A list, map, buffer, file or `value` within it, at any depth.
    pub collection_field: Option<Name>,
    /// How many fields it has, with those of the things within it.
    pub width: usize,
    /// If so, a member that is missing may be in the other definition.
    pub is_defined_twice: bool,
}

/// A channel, or a thread, which brings one result.
#[derive(Clone, Copy)]
pub struct Conduit {
    pub is_thread: bool,
    pub item: Slot,
}

/// A kind of function.
#[derive(Clone)]
pub struct Kind {
    pub parameters: Vec<(Name, Slot)>,
    pub result: Slot,
    /// Each function that is given to it, with its name. A value is a position here, or 0 for none.
    pub functions: Vec<(FunctionId, Rc<str>)>,
}

pub struct Field {
    pub name: Name,
    pub slot: Slot,
    pub default: Expression,
}

/// What a name after `'s` can be.
#[derive(Clone, Copy)]
pub enum Member {
    Field(u32),
    /// Of a choice.
    Option(u32),
    /// An entry of the manifest, and its definition once that is seen.
    Declared(Option<FunctionId>),
    /// An ordinary function whose first parameter is the thing.
    Receiver(FunctionId),
}

impl Thing {
    /// With no fields as yet.
    pub fn new(name: Name, position: usize) -> Self {
        Thing {
            name,
            position,
            is_tuple: false,
            options: Vec::new(),
            kind: None,
            conduit: None,
            fields: Vec::new(),
            manifest: Vec::new(),
            members: FxHashMap::default(),
            collection_field: None,
            width: 0,
            is_defined_twice: false,
        }
    }

    /// As a program writes it.
    pub fn noun(&self) -> String {
        match self.is_tuple || self.conduit.is_some() {
            true => self.name.text.to_string(),
            false => spelling(&self.name.text),
        }
    }

    /// Whether a program can name its fields. A choice, a kind of function and a conduit each hide their one.
    pub fn has_named_fields(&self) -> bool {
        self.options.is_empty() && self.kind.is_none() && self.conduit.is_none()
    }

    pub fn option(&self, name: &str) -> Option<u32> {
        let (_, member) = self.members.get(name)?;
        match *member {
            Member::Option(index) => Some(index),
            Member::Field(_) | Member::Declared(_) | Member::Receiver(_) => None,
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.members.contains_key(name)
    }

    pub fn tree(&self) -> tree::Thing {
        let field = |field: &Field| tree::ThingField {
            name: spelling(&field.name.text),
            ty: field.slot.ty,
            default: field.default.clone(),
        };
        let options = self.options.iter().map(|it| it.text.to_string());
        tree::Thing {
            name: self.name.text.to_string(),
            kind: match self.options.len() {
                _ if self.is_tuple => ThingKind::Tuple,
                _ if let Some(kind) = &self.kind => {
                    let names = kind.functions.iter().map(|(_, name)| name.to_string());
                    ThingKind::Choice(["nothing".into()].into_iter().chain(names).collect())
                }
                0 => ThingKind::Record,
                _ => ThingKind::Choice(options.collect()),
            },
            fields: self.fields.iter().map(field).collect(),
            is_conduit: self.conduit.is_some(),
        }
    }
}

impl Symbols {
    pub fn binding(&self, id: BindingId) -> &Binding {
        &self.bindings[id.0 as usize]
    }

    pub fn kind(&self, ty: Type) -> Option<(ThingId, &Kind)> {
        match ty {
            Type::Thing(id) => Some((id, self.thing(id).kind.as_ref()?)),
            _ => None,
        }
    }

    pub fn conduit(&self, ty: Type) -> Option<Conduit> {
        match ty {
            Type::Thing(id) => self.thing(id).conduit,
            _ => None,
        }
    }

    pub fn binding_mut(&mut self, id: BindingId) -> &mut Binding {
        &mut self.bindings[id.0 as usize]
    }

    pub fn function(&self, id: FunctionId) -> &Signature {
        &self.functions[id.0 as usize]
    }

    pub fn function_mut(&mut self, id: FunctionId) -> &mut Signature {
        &mut self.functions[id.0 as usize]
    }

    pub fn thing(&self, id: ThingId) -> &Thing {
        &self.things[id.0 as usize]
    }

    pub fn thing_mut(&mut self, id: ThingId) -> &mut Thing {
        &mut self.things[id.0 as usize]
    }

    pub fn choice(&self, ty: Type) -> Option<ThingId> {
        match ty {
            Type::Thing(id) if !self.thing(id).options.is_empty() => Some(id),
            _ => None,
        }
    }

    pub fn tuple(&self, ty: Type) -> Option<ThingId> {
        match ty {
            Type::Thing(id) if self.thing(id).is_tuple => Some(id),
            _ => None,
        }
    }

    /// A symbol's name, where it is defined.
    pub fn name(&self, symbol: Symbol) -> &Name {
        match symbol {
            Symbol::Variable(id) => &self.binding(id).name,
            Symbol::Function(id) => &self.function(id).name,
            Symbol::Thing(id) => &self.thing(id).name,
            Symbol::Field(id, index) => &self.thing(id).fields[index as usize].name,
            Symbol::Option(id, index) => &self.thing(id).options[index as usize],
        }
    }

    /// Whether a search may look at one more name.
    pub fn may_search(&self) -> bool {
        self.searched.set(self.searched.get() + 1);
        self.searched.get() <= MOST_SEARCHED
    }

    /// The candidate that `name` is most likely a typo for.
    pub fn nearest<'n>(
        &self,
        name: &str,
        candidates: impl IntoIterator<Item = &'n str>,
    ) -> Option<&'n str> {
        typo_hints::nearest(
            name,
            candidates.into_iter().take_while(|_| self.may_search()),
        )
    }
}
