//! What a support routine promises its callers. `runtime/mod.rs` has the sentences that declare it.

use super::Type;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Contract {
    pub failure: Failure,
    /// The lists, maps and buffers that it changes in place.
    pub changes: Parameters,
    /// The lists, maps, buffers and values that it gives a name which outlives the call.
    pub keeps: Parameters,
    /// Whether its result is never counted.
    pub is_lasting: bool,
    pub typing: Option<Typing>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Failure {
    #[default]
    Never,
    Quiet,
    /// If no handler takes it, a report says that this could not be done.
    Reported(&'static str),
}

/// A set of parameters, which are counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Parameters(pub u16);

impl Parameters {
    pub fn only(index: usize) -> Parameters {
        Parameters(1 << index)
    }

    pub fn contains(self, index: usize) -> bool {
        self.0 >> index & 1 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..u16::BITS as usize).filter(move |&index| self.contains(index))
    }
}

impl std::ops::BitOrAssign for Parameters {
    fn bitor_assign(&mut self, other: Parameters) {
        self.0 |= other.0;
    }
}

/// What the checker must know of a routine beyond its signature. A routine with none adds no element
/// to its arguments, and a collection that it returns may hold anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Typing {
    /// Its result is a collection of this type alone.
    Gives(Type),
    /// Its result is a collection of elements copied from this argument.
    GivesElementsOf(usize),
    /// Its result is a list of keys of this argument.
    GivesKeysOf(usize),
    /// It puts one argument, or a copy of it, in another.
    Stores {
        item: usize,
        collection: usize,
    },
    /// It puts elements of its own making in this argument, which may then hold anything.
    Fills(usize),
    /// The same, with numbers alone.
    FillsWithNumbers(usize),
    /// It looks for one argument among the elements of another.
    Seeks {
        item: usize,
        collection: usize,
    },
    /// Its result is one of this argument's elements, chosen by their order.
    PicksFrom(usize),
    /// This argument is written out as it is, so a `value` will not do.
    Writes(usize),
    /// Its result is a file for this argument, a descriptor that is already open.
    Adopts(usize),
    Closes(usize),
    /// It is the overload for when this argument's type is known only at run time.
    DispatchesOn(usize),
    /// It is the overload for when only run time can tell whether a float takes part. Like arithmetic,
    /// it gives a float if one does, and else a number.
    DispatchesOnAmounts,
}

impl Contract {
    pub fn can_fail(&self) -> bool {
        self.failure != Failure::Never
    }

    /// The list or map that it adds elements to.
    pub fn adds_to(&self) -> Parameters {
        match self.typing {
            Some(
                Typing::Stores { collection, .. }
                | Typing::Fills(collection)
                | Typing::FillsWithNumbers(collection),
            ) => Parameters::only(collection),
            _ => Parameters::default(),
        }
    }

    /// The argument that is an element, and so may be a thing.
    pub fn item(&self) -> Option<usize> {
        match self.typing {
            Some(Typing::Stores { item, .. } | Typing::Seeks { item, .. }) => Some(item),
            _ => None,
        }
    }
}
