//! Names for addresses that are not known until everything has been laid out.

use std::num::NonZeroU32;

use rustc_hash::FxHashMap;

use crate::ir::{DataId, FunctionId, GlobalId, Module, Table};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(NonZeroU32);

impl Label {
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// What a label stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Referent {
    Function(FunctionId),
    Data(DataId),
    Global(GlobalId),
    /// A constant with these bits.
    Float(u64),
    /// The word in which the loader leaves an imported function's address.
    Import(FunctionId),
    /// A place inside a routine.
    Local,
    JumpTable,
}

#[derive(Debug, Default)]
pub struct Labels {
    referents: Vec<Referent>,
    functions: Table<FunctionId, Option<Label>>,
    data: Table<DataId, Option<Label>>,
    globals: Table<GlobalId, Option<Label>>,
    others: FxHashMap<Referent, Option<Label>>,
}

impl Labels {
    pub fn new(module: &Module) -> Self {
        Self {
            referents: Vec::with_capacity(256),
            functions: module.functions.beside(None),
            data: module.data.beside(None),
            globals: module.globals.beside(None),
            others: FxHashMap::default(),
        }
    }

    /// The one label of a referent.
    pub fn of(&mut self, referent: Referent) -> Label {
        let known = match referent {
            Referent::Function(id) => &mut self.functions[id],
            Referent::Data(id) => &mut self.data[id],
            Referent::Global(id) => &mut self.globals[id],
            Referent::Float(_) | Referent::Import(_) | Referent::Local | Referent::JumpTable => {
                self.others.entry(referent).or_default()
            }
        };
        *known.get_or_insert_with(|| add(&mut self.referents, referent))
    }

    pub fn fresh(&mut self, referent: Referent) -> Label {
        add(&mut self.referents, referent)
    }

    pub fn referent(&self, label: Label) -> Referent {
        self.referents[label.index()]
    }

    pub fn count(&self) -> usize {
        self.referents.len()
    }
}

fn add(referents: &mut Vec<Referent>, referent: Referent) -> Label {
    referents.push(referent);
    Label(NonZeroU32::MIN.saturating_add(referents.len() as u32 - 1))
}
