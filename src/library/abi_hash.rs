//! The ABI hash: the word at the start of each export that says what its callers must agree with.
//!
//! | Bits | Hold |
//! |---|---|
//! | 0 | whether the library forks or executes |
//! | 8 to 15 | a hash of the element type of the list that it returns, or 0 |
//! | 16 to 61 | a hash of its types and of the layout version |
//! | 62 | 1, so that the hash is never a short immediate |

use super::interface::noun;
use crate::runtime::context;
use crate::syntax::ast::Entry;

pub const SHARES_DESCRIPTORS: i64 = 1;
const ELEMENTS: i64 = 0xFF00;
const TYPES: i64 = 0x7FFF_FFFF_FFFF_0000;
const ALWAYS: i64 = 1 << 62;

/// Raise this when a block's layout, the allocator's sizes or the calling convention changes.
const REVISION: u32 = 1;

/// Code can share memory only with code of the same layout version.
pub fn layout_version(checked_heap: bool) -> u32 {
    let members = context::members().map(|(name, offset)| format!("{name}@{offset} "));
    hash(&format!(
        "{REVISION} {checked_heap} {}",
        members.collect::<String>()
    )) as u32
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

/// FNV-1a, which unlike the hashers at hand will give the same in every release.
fn hash(text: &str) -> i64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
    text.bytes().fold(0xCBF2_9CE4_8422_2325, step) as i64
}
