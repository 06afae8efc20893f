//! The types of values.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Type {
    Number,
    Float,
    Boolean,
    Text,
    Buffer,
    List,
    Map,
    File,
    Time,
    Timer,
    /// A tag and a payload: a number, float, boolean, text, list, map, or `nothing`.
    Value,
    Thing(ThingId),
    /// The type of a call that returns nothing.
    #[default]
    Void,
}

/// An index into a program's things.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ThingId(pub u32);
