//! What the earlier entries of `vox repl` have left: their variables, and what those may hold.
//!
//! An entry is checked as a whole program, made of the definitions in force and its own sentences.
//! Earlier sentences are gone, and this stands for them. It numbers things and nodes as the entry that
//! saved it did; `infer/prompt.rs` saves it and brings it back.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::elements::Facts;
use super::symbols::Origin;
use super::tree::{ThingId, Type};
use super::typed::Slot;
use crate::source::Span;
use crate::syntax::ast::Name;
use crate::syntax::spelling;

/// How an entry is to be checked.
#[derive(Clone)]
pub struct Prompt {
    pub earlier: Rc<Earlier>,
    /// Otherwise only those that it calls are checked, so that no other bears on what it leaves.
    pub checks_every_function: bool,
    /// The sentence whose value is printed.
    pub echoed: Option<Span>,
}

#[derive(Clone, Default)]
pub struct Earlier {
    pub(super) variables: Vec<Variable>,
    /// The parts of the variables that are forgotten, which the next entry releases.
    pub(super) discarded: Vec<(u32, Type)>,
    /// Those that the variables may hold.
    pub(super) things: FxHashMap<ThingId, Thing>,
    pub(super) facts: Facts,
    /// How much of the store has been given out.
    pub(super) stored_bytes: u32,
}

#[derive(Clone)]
pub(super) struct Variable {
    pub name: Name,
    pub slot: Slot,
    /// Its type as a program writes it, with the article.
    pub noun: Rc<str>,
    pub origin: Origin,
    pub is_retyped: bool,
    /// It belongs to a module that has an `Offer`.
    pub is_sealed: bool,
    /// Its offset in the store.
    pub place: u32,
    /// What lies there, with each thing laid out flat.
    pub parts: Rc<[Type]>,
}

#[derive(Clone)]
pub(super) struct Thing {
    /// Its span tells this definition from any that replaces it.
    pub name: Name,
    pub form: Form,
    /// Its fields, or what a channel or a thread brings.
    pub within: Vec<Slot>,
}

#[derive(Clone)]
pub(super) enum Form {
    Defined,
    /// A kind of function: those that it has been given, in order, and the place that leads to their names.
    Kind(Vec<Name>, u32),
    Tuple,
    Channel,
    /// Of this function only, if there is one.
    Thread(Option<Name>),
}

/// How many bytes of the store a part takes.
pub(super) fn stored_size(part: Type) -> u32 {
    if part == Type::Value { 16 } else { 8 }
}

impl Earlier {
    /// Whether the prompt itself can name a variable so.
    pub fn has(&self, name: &str) -> bool {
        let mut own = self.variables.iter().filter(|it| !it.is_sealed);
        own.any(|it| *it.name.text == *name)
    }

    /// A sentence for each of those that a program could declare.
    pub fn declarations(&self) -> impl Iterator<Item = String> {
        let is_written = |it: &&Variable| !it.is_sealed && !it.name.text.starts_with('(');
        let own = self.variables.iter().filter(is_written);
        own.map(|it| format!("{} called {}.", it.noun, spelling(&it.name.text)))
    }

    /// Without the prompt's own variables of these names.
    pub fn without(&self, names: &[Rc<str>]) -> Earlier {
        self.discarding(|it| !it.is_sealed && names.contains(&it.name.text))
    }

    pub fn without_any(&self) -> Earlier {
        self.discarding(|_| true)
    }

    fn discarding(&self, is_unwanted: impl Fn(&Variable) -> bool) -> Earlier {
        let mut rest = self.clone();
        for variable in rest.variables.extract_if(.., |it| is_unwanted(it)) {
            let mut place = variable.place;
            for &part in variable.parts.iter() {
                rest.discarded.push((place, part));
                place += stored_size(part);
            }
        }
        rest
    }

    pub fn has_discarded(&self) -> bool {
        !self.discarded.is_empty()
    }

    /// The variables that may hold one of these, at any depth.
    pub(super) fn holders(&self, wanted: ThingId) -> impl Iterator<Item = &Name> {
        let holds = move |variable: &&Variable| {
            let (mut things, mut nodes) = (FxHashSet::default(), FxHashSet::default());
            let mut pending = vec![(Some(variable.slot.ty), variable.slot.node)];
            while let Some((ty, node)) = pending.pop() {
                if let Some(Type::Thing(id)) = ty
                    && things.insert(id)
                {
                    let within = self.things[&id].within.iter();
                    pending.extend(within.map(|slot| (Some(slot.ty), slot.node)));
                }
                if let Some(node) = node.filter(|&it| nodes.insert(it)) {
                    let (ty, links) = self.facts.contents(node);
                    pending.extend(links.map(|it| (None, Some(it))).chain([(ty, None)]));
                }
            }
            things.contains(&wanted)
        };
        self.variables.iter().filter(holds).map(|it| &it.name)
    }
}
