//! What a `.lib` says.

use super::*;

/// One library's block of a `.lib`.
#[derive(Clone, Debug)]
pub struct Interface {
    pub library: Library,
    pub location: Quoted,
    /// The things and choices that its functions take and give.
    pub things: Vec<EntryThing>,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
pub struct EntryThing {
    pub name: Name,
    pub options: Vec<Name>,
    pub fields: Vec<EntryField>,
}

#[derive(Clone, Debug)]
pub struct EntryField {
    pub name: Name,
    pub ty: EntryType,
    /// What follows the name, if anything does: its words, and what they say once they have been read.
    pub default: (String, Initial),
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// The thing of `To do the THING's NAME`.
    pub owner: Option<Name>,
    pub name: Name,
    pub parameters: Vec<EntryParameter>,
    pub result: Option<EntryType>,
}

#[derive(Clone, Debug)]
pub struct EntryParameter {
    pub name: Name,
    pub ty: EntryType,
    pub is_changeable: bool,
}

#[derive(Clone, Debug)]
pub struct EntryType {
    pub ty: Type,
    /// A tuple's parts, or the second type of `a list of text`.
    pub within: Vec<EntryType>,
}

impl EntryType {
    pub fn elements(&self) -> Option<&EntryType> {
        let is_collection = matches!(self.ty.kind, TypeKind::List | TypeKind::Map);
        self.within.first().filter(|_| is_collection)
    }

    pub fn is_thing(&self) -> bool {
        matches!(self.ty.kind, TypeKind::Named(_) | TypeKind::Tuple(_))
    }
}
