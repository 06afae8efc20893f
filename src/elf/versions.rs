//! Symbol versions. An import that names none is bound to a library's oldest, and not to its default.

use object::elf;

use super::dynamic::Strings;
use super::{Extents, Linking};

/// The index of a symbol that has no version. Those of versions follow it.
const UNVERSIONED: u16 = 1;
const RECORD_SIZE: u32 = 16;

/// Both tables are empty unless some import has a version.
#[derive(Default)]
pub struct Versions {
    /// An index for each symbol.
    pub indices: Vec<u8>,
    /// A record for each library, followed by one for each of its versions.
    pub needs: Vec<u8>,
    pub library_count: u32,
}

impl Versions {
    pub fn new(linking: &Linking, extents: &Extents, strings: &mut Strings) -> Self {
        let version = |symbol: &&str| linking.versions.get(*symbol);
        let mut wanted: Vec<_> = extents.imports.iter().filter_map(version).collect();
        wanted.sort();
        wanted.dedup();
        let mut versions = Versions::default();
        if wanted.is_empty() {
            return versions;
        }
        let index = |version| {
            let place = wanted.iter().position(|&it| Some(it) == version);
            place.map_or(UNVERSIONED, |place| UNVERSIONED + 1 + place as u16)
        };
        let imports = extents.imports.iter().map(|it| index(version(it)));
        let exports = extents.exports.iter().map(|_| UNVERSIONED);
        let indices = [0].into_iter().chain(imports).chain(exports);
        versions.indices = indices.flat_map(u16::to_le_bytes).collect();

        // Each record ends with the distance to the next of its kind, or 0.
        let mut record =
            |words: [u32; 4]| versions.needs.extend(words.map(u32::to_le_bytes).concat());
        for group in wanted.chunk_by(|one, next| one.library == next.library) {
            let (count, file) = (group.len() as u32, strings.add(&group[0].library));
            let next = u32::from(group.last() != wanted.last()) * RECORD_SIZE * (1 + count);
            record([1 | count << 16, file, RECORD_SIZE, next]);
            for version in group {
                let (hash, name) = (
                    elf::hash(version.name.as_bytes()),
                    strings.add(&version.name),
                );
                let next = u32::from(Some(version) != group.last()) * RECORD_SIZE;
                record([hash, u32::from(index(Some(version))) << 16, name, next]);
            }
            versions.library_count += 1;
        }
        versions
    }
}
