//! Little-endian ELF files: executables and shared objects. It knows nothing of instructions.

mod dynamic;
mod layout;
mod machine;
mod notes;
mod read;
mod sections;
mod versions;
mod write;

use std::collections::BTreeMap;
use std::ops::Range;

pub use layout::{Extents, Layout, Part};
pub use machine::Machine;
pub use read::{ReadError, SharedObject};

/// How a file meets the dynamic loader. The default is a static executable.
#[derive(Clone, Debug, Default)]
pub struct Linking {
    /// Set for a shared object.
    pub library: Option<Library>,
    /// The shared objects to load first. An executable that needs none has no interpreter.
    pub needed: Vec<String>,
    /// The folders in which the loader looks for them.
    pub search_path: Vec<String>,
    /// By the name of an import that has one.
    pub versions: BTreeMap<String, Version>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    /// One of [`Linking::needed`].
    pub library: String,
    pub name: String,
}

#[derive(Clone, Debug)]
pub struct Library {
    /// What programs linked against it ask the loader for.
    pub soname: String,
    /// The version of the memory layout that its exports take and give, kept in a note.
    pub layout_version: u32,
}

/// What debuggers and profilers read. None of it is loaded, and it moves nothing that is.
#[derive(Debug, Default)]
pub struct Debugging {
    pub symbols: Vec<Symbol>,
    /// Each with its name.
    pub sections: Vec<(&'static str, Vec<u8>)>,
}

#[derive(Debug)]
pub struct Symbol {
    pub name: String,
    pub addresses: Range<u64>,
}
