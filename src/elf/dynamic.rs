//! What the dynamic loader reads: names, and the table that leads it to the other parts.
//!
//! Every import is bound when the file is loaded, into a word of its own. There is no lazy binding.

use object::elf::{self, DynamicTag};

use super::versions::Versions;
use super::{Extents, Linking, Machine, Part};

pub struct Strings {
    pub bytes: Vec<u8>,
}

impl Strings {
    pub fn new() -> Self {
        Self { bytes: vec![0] }
    }

    /// Gives its offset.
    pub fn add(&mut self, string: &str) -> u32 {
        let offset = self.bytes.len() as u32;
        self.bytes.extend(string.bytes().chain([0]));
        offset
    }
}

#[derive(Clone, Copy)]
pub enum Entry {
    Number(u64),
    AddressOf(Part),
    SizeOf(Part),
}

pub struct Tables {
    pub strings: Strings,
    /// Where the names of the imports, and then of the exports, are among the strings.
    pub names: Vec<u32>,
    pub entries: Vec<(DynamicTag, Entry)>,
    pub versions: Versions,
}

impl Tables {
    pub fn new(machine: &Machine, linking: &Linking, extents: &Extents) -> Self {
        let mut strings = Strings::new();
        let names = extents.imports.iter().chain(&extents.exports);
        let names = names.map(|name| strings.add(name)).collect();
        let mut string = |text: &str| Entry::Number(strings.add(text).into());
        let needed = linking.needed.iter();
        let mut entries: Vec<_> = needed.map(|name| (elf::DT_NEEDED, string(name))).collect();
        if !linking.search_path.is_empty() {
            entries.push((elf::DT_RUNPATH, string(&linking.search_path.join(":"))));
        }
        entries.push(match &linking.library {
            Some(library) => (elf::DT_SONAME, string(&library.soname)),
            None => (elf::DT_DEBUG, Entry::Number(0)),
        });
        entries.extend([
            (elf::DT_HASH, Entry::AddressOf(Part::Hash)),
            (elf::DT_STRTAB, Entry::AddressOf(Part::Strings)),
            (elf::DT_STRSZ, Entry::SizeOf(Part::Strings)),
            (elf::DT_SYMTAB, Entry::AddressOf(Part::Symbols)),
            (elf::DT_SYMENT, Entry::Number(machine.encoder().sym_size())),
        ]);
        if !extents.imports.is_empty() {
            let [table, size, entry_size] = match machine.has_addends {
                true => [elf::DT_RELA, elf::DT_RELASZ, elf::DT_RELAENT],
                false => [elf::DT_REL, elf::DT_RELSZ, elf::DT_RELENT],
            };
            let one = machine.encoder().rel_size(machine.has_addends);
            entries.extend([
                (table, Entry::AddressOf(Part::Relocations)),
                (size, Entry::SizeOf(Part::Relocations)),
                (entry_size, Entry::Number(one)),
            ]);
        }
        let versions = Versions::new(linking, extents, &mut strings);
        if versions.library_count > 0 {
            entries.extend([
                (elf::DT_VERSYM, Entry::AddressOf(Part::Versions)),
                (elf::DT_VERNEED, Entry::AddressOf(Part::NeededVersions)),
                (
                    elf::DT_VERNEEDNUM,
                    Entry::Number(versions.library_count.into()),
                ),
            ]);
        }
        entries.push((elf::DT_NULL, Entry::Number(0)));
        Self {
            strings,
            names,
            entries,
            versions,
        }
    }

    /// With the null symbol.
    pub fn symbol_count(&self) -> usize {
        1 + self.names.len()
    }
}
