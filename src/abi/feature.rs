//! What a support routine can ask about the program, with `'the program uses' of "NAME"`.
//!
//! The answer is settled as the routine is linked, so what it guards costs other programs nothing.

use super::Routine;

macro_rules! features {
    ($($(#[$doc:meta])* $feature:ident = $name:literal,)*) => {
        /// Something that generated code does, or a way in which the program is built.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Feature {
            $($(#[$doc])* $feature,)*
        }

        impl Feature {
            pub const ALL: &[Feature] = &[$(Feature::$feature),*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Feature::$feature => $name,)*
                }
            }
        }
    };
}

features! {
    /// The checking allocator.
    CheckedHeap = "the checked heap",
    /// Printed output can wait in memory.
    JoinedOutput = "joined output",
    /// It calls a C function.
    C = "C",
    /// Its code may run on several threads at once: it starts them, or is a library.
    Threads = "threads",
    /// It is the worker of `vox repl`, or an entry.
    Prompt = "the prompt",
    /// It is a shared library, or calls one. All that follows, and every routine, then counts as used.
    Libraries = "libraries",
    Printing = "printing",
    /// Formatting into a buffer.
    Filling = "filling",
    /// Formatting to a width.
    Padding = "padding",
    /// This and the next seven: a collection or a value holds one.
    HeldFloats = "held floats",
    HeldTexts = "held texts",
    HeldLists = "held lists",
    HeldMaps = "held maps",
    HeldThings = "held things",
    HeldBuffers = "held buffers",
    HeldFiles = "held files",
    HeldChoices = "held choices",
    /// A thing in a collection has a field that is a `value`.
    ValueFields = "value fields",
    /// A map is given, or asked for, a key that is a number.
    NumberKeys = "number keys",
    NumberFlags = "number flags",
    TextFlags = "text flags",
    RequiredFlags = "required flags",
}

/// A feature or a routine, either of which a program uses or does not. These are numbered densely,
/// features first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Query(pub usize);

impl From<Feature> for Query {
    fn from(feature: Feature) -> Query {
        Query(feature as usize)
    }
}

impl From<&Routine> for Query {
    fn from(routine: &Routine) -> Query {
        Query(Feature::ALL.len() + routine.id)
    }
}

impl Query {
    /// Whether the options and the summary of the program settle it, before anything is lowered.
    pub fn is_configured(self) -> bool {
        self.0 <= Feature::Libraries as usize
    }
}
