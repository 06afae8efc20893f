//! The ABI hash: the word at the start of each export that says what its callers must agree with.
//!
//! | Bits | Hold |
//! |---|---|
//! | 0 | whether the library forks or executes |
//! | 1 | whether the function can `Fail` |
//! | 8 to 15 | a hash of the element type of the list that it returns, or 0 |
//! | 16 to 61 | a hash of its types, of the things that they name, and of the layout version |
//! | 62 | 1, so that the hash is never a short immediate |

use super::interface::{noun, things_named, types_of};
use crate::syntax::ast::{Entry, EntryParameter, EntryThing, EntryType};
use crate::{abi, runtime};

const ELEMENTS: i64 = 0xFF00;
const TYPES: i64 = 0x7FFF_FFFF_FFFF_0000;
const ALWAYS: i64 = 1 << 62;

/// Code can share memory only with code of the same layout version.
pub fn layout_version(checked_heap: bool) -> u32 {
    hash(&format!("{} {checked_heap}", runtime::ABI_HASH)) as u32
}

/// `things` are those of the entry's library.
pub fn of(entry: &Entry, things: &[EntryThing], layout_version: u32) -> i64 {
    let parameter = |it: &EntryParameter| match it.is_changeable {
        true => format!("changeable {}", binding_part(&it.ty)),
        false => binding_part(&it.ty),
    };
    let parameters: Vec<_> = entry.parameters.iter().map(parameter).collect();
    let result = entry.result.as_ref();
    let gives = result.map(binding_part).unwrap_or_default();
    let layouts: String = things_named(types_of(entry), things).map(layout).collect();
    let types = hash(&format!(
        "{layout_version} {} -> {gives}{layouts}",
        parameters.join(" ")
    ));
    let elements = result
        .and_then(EntryType::elements)
        .filter(|it| !it.is_thing());
    ALWAYS | types & TYPES | elements.map_or(0, |it| hash(noun(&it.ty.kind)) & ELEMENTS | 0x100)
}

/// What both sides must agree on. That leaves out the elements of a list, unless they are things.
fn binding_part(ty: &EntryType) -> String {
    match ty.elements() {
        Some(elements) if !elements.is_thing() => noun(&ty.ty.kind).into(),
        _ => ty.to_string(),
    }
}

/// All of a thing's definition but its defaults.
fn layout(thing: &EntryThing) -> String {
    let options = thing.options.iter().map(|it| format!("'{}'", it.text));
    let fields = thing
        .fields
        .iter()
        .map(|it| format!("'{}' {}", it.name.text, it.ty));
    let parts: Vec<_> = options.chain(fields).collect();
    format!("; '{}': {}", thing.name.text, parts.join(", "))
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
