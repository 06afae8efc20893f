//! Names for addresses that are not known until everything has been laid out.

use std::num::NonZeroU32;

use rustc_hash::FxHashMap;

use crate::ir::{DataId, FunctionId, GlobalId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(NonZeroU32);

impl Label {
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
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
    targets: Vec<Target>,
    shared: FxHashMap<Target, Label>,
}

impl Labels {
    /// The one label of a target.
    pub fn of(&mut self, target: Target) -> Label {
        if let Some(&label) = self.shared.get(&target) {
            return label;
        }
        let label = self.fresh(target);
        self.shared.insert(target, label);
        label
    }

    pub fn fresh(&mut self, target: Target) -> Label {
        self.targets.push(target);
        Label(NonZeroU32::MIN.saturating_add(self.targets.len() as u32 - 1))
    }

    pub fn target(&self, label: Label) -> Target {
        self.targets[label.index()]
    }

    pub fn count(&self) -> usize {
        self.targets.len()
    }
}
