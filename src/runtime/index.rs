//! Finds a definition of the runtime by name. `build/index.rs` makes the tables.

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::check::tree::Type;
use crate::source::Sources;

#[derive(Debug)]
pub struct Definition {
    pub name: &'static str,
    pub kind: DefinitionKind,
}

#[derive(Debug)]
pub enum DefinitionKind {
    Routine(Routine),
    Constant(i64),
    State,
    Area { size: u32 },
}

/// A routine as its callers see it, and where its text is.
#[derive(Debug)]
pub struct Routine {
    pub name: &'static str,
    /// Its own, below [`DEFINITION_COUNT`].
    pub number: usize,
    /// An index into the files of [`sources`].
    pub file: usize,
    /// The routine's paragraph in that file.
    pub range: Range<usize>,
    pub parameters: &'static [Type],
    pub result: Type,
    pub can_fail: bool,
    /// What the report of its failure says could not be done. With none, it is never reported.
    pub action: Option<&'static str>,
    /// Whether its result is never counted.
    pub is_lasting: bool,
}

include!(concat!(env!("OUT_DIR"), "/runtime_index.rs"));

/// The runtime's files. A compilation starts from these, so their spans are the same in all.
pub fn sources() -> &'static Sources {
    static SOURCES: LazyLock<Sources> = LazyLock::new(|| {
        let mut sources = Sources::default();
        for &(name, text) in FILES {
            sources.add(name.into(), text.into());
        }
        sources
    });
    &SOURCES
}

pub fn definitions() -> impl Iterator<Item = &'static Definition> {
    DEFINITIONS.iter()
}

pub fn definition(name: &str) -> Option<&'static Definition> {
    static BY_NAME: LazyLock<FxHashMap<&str, &Definition>> =
        LazyLock::new(|| definitions().map(|found| (found.name, found)).collect());
    BY_NAME.get(name).copied()
}

pub fn routine(name: &str) -> Option<&'static Routine> {
    match &definition(name)?.kind {
        DefinitionKind::Routine(routine) => Some(routine),
        DefinitionKind::Constant(_) | DefinitionKind::State | DefinitionKind::Area { .. } => None,
    }
}

pub fn can_fail(name: &str) -> bool {
    routine(name).is_some_and(|routine| routine.can_fail)
}

pub fn is_lasting(name: &str) -> bool {
    routine(name).is_some_and(|routine| routine.is_lasting)
}
