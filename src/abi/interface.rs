//! What the runtime defines, as the rest of the compiler sees it.

use super::{Contract, Feature, Machine, Query, Type};

/// Each list is in the order of its names, and an `id` is a position in it.
#[derive(Debug)]
pub struct Interface {
    pub routines: &'static [Routine],
    pub states: &'static [State],
    pub areas: &'static [Area],
    pub constants: &'static [Constant],
    pub machine_constants: &'static [MachineConstant],
    /// The size of the block that holds every state word and area.
    ///
    /// A program and the libraries that it calls have a copy each of the routines, but must have one
    /// heap, one store of waiting output and one idea of what has been read. So there, each state word
    /// and area lies at a fixed offset in the program's *context*, whose address every call passes on.
    pub context_size: u32,
}

pub struct Routine {
    pub name: &'static str,
    pub id: usize,
    pub parameters: &'static [Type],
    pub result: Type,
    pub contract: Contract,
}

/// A word that is 0 at the start.
#[derive(Debug)]
pub struct State {
    pub name: &'static str,
    pub id: usize,
    /// In the context.
    pub offset: u32,
}

/// So many bytes that are 0 at the start.
#[derive(Debug)]
pub struct Area {
    pub name: &'static str,
    pub id: usize,
    pub size: u32,
    /// In the context.
    pub offset: u32,
}

#[derive(Debug)]
pub struct Constant {
    pub name: &'static str,
    pub value: i64,
}

/// A constant that is given its value as a routine is linked.
#[derive(Debug)]
pub struct MachineConstant {
    pub name: &'static str,
    pub id: u16,
    /// By [`Machine`]. It is -1 on a machine whose code never names it.
    pub values: [i64; Machine::ALL.len()],
}

#[derive(Clone, Copy)]
pub enum Definition {
    Routine(&'static Routine),
    State(&'static State),
    Area(&'static Area),
    Constant(i64),
    MachineConstant(&'static MachineConstant),
}

impl PartialEq for Routine {
    fn eq(&self, other: &Routine) -> bool {
        self.id == other.id
    }
}

impl std::fmt::Debug for Routine {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "'{}'", self.name)
    }
}

/// A binary search by name, which unlike the standard one can run while the compiler is compiled.
macro_rules! search {
    ($(pub const fn $function:ident: $list:ident -> $item:ty;)*) => {$(
        pub const fn $function(&self, name: &str) -> Option<&'static $item> {
            let mut rest = self.$list;
            while let (before, [middle, after @ ..]) = rest.split_at(rest.len() / 2) {
                rest = match compare(name.as_bytes(), middle.name.as_bytes()) {
                    ..0 => before,
                    0 => return Some(middle),
                    1.. => after,
                };
            }
            None
        }
    )*};
}

pub(super) const fn compare(mut left: &[u8], mut right: &[u8]) -> isize {
    while let ([one, left_rest @ ..], [other, right_rest @ ..]) = (left, right) {
        if *one != *other {
            return *one as isize - *other as isize;
        }
        (left, right) = (left_rest, right_rest);
    }
    left.len() as isize - right.len() as isize
}

impl Interface {
    search! {
        pub const fn routine: routines -> Routine;
        pub const fn state: states -> State;
        pub const fn area: areas -> Area;
        pub const fn constant: constants -> Constant;
        pub const fn machine_constant: machine_constants -> MachineConstant;
    }

    pub fn definition(&self, name: &str) -> Option<Definition> {
        (self.routine(name).map(Definition::Routine))
            .or_else(|| self.state(name).map(Definition::State))
            .or_else(|| self.area(name).map(Definition::Area))
            .or_else(|| self.machine_constant(name).map(Definition::MachineConstant))
            .or_else(|| Some(Definition::Constant(self.constant(name)?.value)))
    }

    pub fn query(&self, name: &str) -> Option<Query> {
        let feature = Feature::ALL.iter().find(|feature| feature.name() == name);
        (feature.map(|&feature| feature.into())).or_else(|| self.routine(name).map(Query::from))
    }

    pub fn query_count(&self) -> usize {
        Feature::ALL.len() + self.routines.len()
    }
}
