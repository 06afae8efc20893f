//! Which routines generated code can call. Any other is internal to the runtime, so if it has one
//! caller it can move into that once and for all.

use std::path::Path;
use std::{fs, io};

use rustc_hash::FxHashSet;

use crate::find_sources;
use crate::runtime;

/// The compiler names a routine only by a string literal, in `routine!` or in the table of phrases.
/// So every name that follows a quotation mark in its sources counts. One too many does no harm.
pub fn find() -> io::Result<Vec<usize>> {
    let mut paths = Vec::new();
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    find_sources(&sources, "rs", &mut paths)?;
    let texts = paths.iter().map(fs::read_to_string);
    let texts = texts.collect::<io::Result<Vec<_>>>()?;
    let quoted: FxHashSet<_> = texts.iter().flat_map(|text| text.split('"')).collect();
    let routines = runtime::interface().routines.iter();
    let named = routines.filter(|routine| quoted.contains(routine.name));
    Ok(named.map(|routine| routine.id).collect())
}
