//! The ABI hash: the word at the start of each export that says what its callers must agree with.
//!
//! | Bits | Hold |
//! |---|---|
//! | 0 | whether the library forks or executes |
//! | 1 | whether the function can `Fail` |
//! | 8 to 15 | a hash of the element type of the list that it returns, or 0 |
//! | 16 to 61 | a hash of its types and of the layout version |
//! | 62 | 1, so that the hash is never a short immediate |

use super::interface::noun;
use crate::syntax::ast::Entry;
use crate::{abi, runtime};

const ELEMENTS: i64 = 0xFF00;
const TYPES: i64 = 0x7FFF_FFFF_FFFF_0000;
const ALWAYS: i64 = 1 << 62;

/// Code can share memory only with code of the same layout version.
pub fn layout_version(checked_heap: bool) -> u32 {
    hash(&format!("{} {checked_heap}", runtime::ABI_HASH)) as u32
}

pub fn of(entry: &Entry, layout_version: u32) -> i64 {
    let parameters: Vec<_> = entry
        .parameters
        .iter()
        .map(|(_, ty)| noun(&ty.kind))
        .collect();
    let result = entry.result.as_ref();
    let gives = result.map_or("", |ty| noun(&ty.kind));
    let types = hash(&format!(
        "{layout_version} {} -> {gives}",
        parameters.join(" ")
    ));
    let elements = result.and_then(|ty| ty.elements.as_ref());
    ALWAYS | types & TYPES | elements.map_or(0, |elements| hash(noun(elements)) & ELEMENTS | 0x100)
}

/// Whether an export is what an entry says. An entry may leave out what a list holds.
pub fn suits(promised: i64, found: i64) -> bool {
    let compared = if promised & ELEMENTS == 0 {
        TYPES
    } else {
        TYPES | ELEMENTS
    };
    (promised ^ found) & compared == 0
}

fn hash(text: &str) -> i64 {
    abi::hash(text) as i64
}
