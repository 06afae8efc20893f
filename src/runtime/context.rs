//! The runtime's state as one block, for code that shares it with shared libraries.
//!
//! A program and the libraries that it calls have a copy each of the routines, but must have one heap,
//! one store of waiting output and one idea of what has been read. So there, each state word and
//! area lies at a fixed offset in the program's *context*, whose address every call passes on.

use std::sync::LazyLock;

use super::{DefinitionKind, definitions};

/// The state word that holds the stack pointer that the process started with.
pub const PROCESS_START: &str = "process start";
/// The state word that holds the reason for the program's latest failure.
pub const LATEST_FAILURE: &str = "latest failure";

/// Each member's name and offset, and the size of them all.
static LAYOUT: LazyLock<(Vec<(&str, u32)>, u32)> = LazyLock::new(|| {
    let defined = definitions().filter_map(|definition| match definition.kind {
        DefinitionKind::State => Some((8, definition.name)),
        DefinitionKind::Area { size } => Some((size.next_multiple_of(16), definition.name)),
        DefinitionKind::Routine(_) | DefinitionKind::Constant(_) => None,
    });
    let mut members: Vec<_> = defined
        .chain([(8, PROCESS_START), (8, LATEST_FAILURE)])
        .collect();
    members.sort_unstable();
    let mut end = 0u32;
    let place = |(size, name): (u32, _)| {
        let offset = end.next_multiple_of(size.min(16));
        end = offset + size;
        (name, offset)
    };
    (members.into_iter().map(place).collect(), end)
});

pub fn members() -> impl Iterator<Item = (&'static str, u32)> {
    LAYOUT.0.iter().copied()
}

pub fn offset(name: &str) -> u32 {
    members()
        .find(|&(member, _)| member == name)
        .map_or(0, |(_, offset)| offset)
}

pub fn size() -> u32 {
    LAYOUT.1
}
