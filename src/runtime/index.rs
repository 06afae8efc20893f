//! Finds a definition of the runtime by name. `build.rs` makes the tables.

use std::ops::Range;

pub struct File {
    pub name: &'static str,
    pub text: &'static str,
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub name: &'static str,
    pub kind: DefinitionKind,
}

#[derive(Clone, Debug)]
pub enum DefinitionKind {
    Routine {
        /// An index into [`files`].
        file: usize,
        /// The routine's paragraph in that file.
        range: Range<usize>,
        can_fail: bool,
        /// Whether its result is never counted.
        is_lasting: bool,
    },
    Constant(i64),
    State,
    Area {
        size: u32,
    },
}

include!(concat!(env!("OUT_DIR"), "/runtime_index.rs"));

pub fn files() -> &'static [File] {
    FILES
}

/// Every definition, in order of name.
pub fn definitions() -> impl Iterator<Item = &'static Definition> {
    DEFINITIONS.iter()
}

pub fn definition(name: &str) -> Option<&'static Definition> {
    let found = DEFINITIONS.binary_search_by_key(&name, |definition| definition.name);
    found.ok().map(|index| &DEFINITIONS[index])
}

pub fn can_fail(routine: &str) -> bool {
    matches!(
        definition(routine).map(|found| &found.kind),
        Some(DefinitionKind::Routine { can_fail: true, .. })
    )
}

pub fn is_lasting(routine: &str) -> bool {
    matches!(
        definition(routine).map(|found| &found.kind),
        Some(DefinitionKind::Routine {
            is_lasting: true,
            ..
        })
    )
}
