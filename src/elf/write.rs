//! Writes the parts that are loaded.

use std::ops::Range;

use object::elf;
use object::write::elf::{FileHeader, FileHeaderLayout, Rel, Sym};

use super::dynamic::{Entry, Tables};
use super::{Debugging, Layout, Part, notes};

impl Layout<'_> {
    /// `image` is the code and the constants; an executable starts at its first byte. `exports`
    /// holds the addresses of each exported function.
    pub fn write(
        &self,
        image: &[u8],
        exports: &[Range<u64>],
        debugging: Option<&Debugging>,
    ) -> Vec<u8> {
        let segments = self.segments();
        let mut file = Vec::with_capacity(self.offsets(Part::Imports).end as usize);
        for (part, offsets) in self.parts().filter(|&(part, _)| part != Part::Zeroed) {
            file.resize(offsets.start as usize, 0);
            let (code, constants) = image.split_at(self.extents.code_size as usize);
            match (part, &self.tables) {
                (Part::ProgramHeaders, _) => {
                    segments.iter().for_each(|segment| {
                        self.machine.encoder().program_header(&mut file, segment)
                    });
                }
                (Part::Code, _) => file.extend_from_slice(code),
                (Part::Constants, _) => file.extend_from_slice(constants),
                (_, Some(tables)) => self.write_table(&mut file, part, tables, exports),
                (_, None) => {}
            }
            file.resize(offsets.end as usize, 0);
        }
        // That of a library is loaded, so it must be the same with and without debugging tables.
        if self.linking.library.is_some() {
            let (note, Range { start, end }) =
                (notes::build_id(&file), self.offsets(Part::BuildId));
            file[start as usize..end as usize].copy_from_slice(&note);
        }
        let mut layout = FileHeaderLayout {
            e_phoff: self.offsets(Part::ProgramHeaders).start,
            segment_num: segments.len() as u32,
            ..FileHeaderLayout::default()
        };
        if debugging.is_some() || self.linking.library.is_some() {
            self.append_sections(&mut file, debugging, &mut layout);
        }
        let header = self.file_header(&layout);
        file[..header.len()].copy_from_slice(&header);
        file
    }

    fn file_header(&self, layout: &FileHeaderLayout) -> Vec<u8> {
        let (e_type, e_entry) = match self.linking.library {
            Some(_) => (elf::ET_DYN, 0),
            None => (elf::ET_EXEC, self.code_address() + self.machine.mode_bit),
        };
        let header = FileHeader {
            os_abi: elf::ELFOSABI_SYSV,
            abi_version: 0,
            e_type,
            e_machine: self.machine.number,
            e_entry,
            e_flags: elf::FileFlags(self.machine.flags),
        };
        let mut bytes = Vec::new();
        let written = self
            .machine
            .encoder()
            .file_header(&mut bytes, &header, layout);
        written.expect("there are only a few segments and sections");
        bytes
    }

    fn write_table(&self, file: &mut Vec<u8>, part: Part, tables: &Tables, exports: &[Range<u64>]) {
        match part {
            Part::Note => {
                let library = self.linking.library.as_ref();
                file.extend(notes::layout(library.map_or(0, |it| it.layout_version)));
            }
            Part::Symbols => self.write_symbols(file, tables, exports),
            Part::Relocations => {
                for index in 0..self.extents.imports.len() {
                    let relocation = Rel {
                        r_offset: self.import_address(index),
                        r_sym: index as u32 + 1,
                        r_type: self.machine.import_relocation,
                        r_addend: 0,
                    };
                    self.machine
                        .encoder()
                        .relocation(file, self.machine.has_addends, &relocation);
                }
            }
            Part::Hash => {
                let count = tables.symbol_count() as u32;
                let export =
                    |index: u32| (index as usize).checked_sub(1 + self.extents.imports.len());
                let hash = |index| Some(elf::hash(self.extents.exports[export(index)?].as_bytes()));
                self.machine.encoder().hash_table(file, count, count, hash);
            }
            Part::Versions => file.extend_from_slice(&tables.versions.indices),
            Part::NeededVersions => file.extend_from_slice(&tables.versions.needs),
            Part::Strings => file.extend_from_slice(&tables.strings.bytes),
            Part::Interpreter => file.extend(self.machine.interpreter.bytes()),
            Part::Dynamic => {
                for &(tag, entry) in &tables.entries {
                    let value = match entry {
                        Entry::Number(number) => number,
                        Entry::AddressOf(part) => self.address(part),
                        Entry::SizeOf(part) => self.size(part),
                    };
                    let written = self.machine.encoder().dynamic(file, tag, value);
                    written.expect("every value is an address or less");
                }
            }
            _ => {}
        }
    }

    fn write_symbols(&self, file: &mut Vec<u8>, tables: &Tables, exports: &[Range<u64>]) {
        self.machine.encoder().null_symbol(file);
        let imports = self.extents.imports.iter().map(|_| (None, 0..0));
        let code = self.section_index(Part::Code);
        let exports = exports
            .iter()
            .map(|addresses| (Some(code), addresses.clone()));
        for (&st_name, (section, addresses)) in tables.names.iter().zip(imports.chain(exports)) {
            let symbol = Sym {
                section,
                st_name,
                st_info: elf::SymbolInfo::new(elf::STB_GLOBAL, elf::STT_FUNC),
                st_value: addresses.start + section.map_or(0, |_| self.machine.mode_bit),
                st_size: addresses.end - addresses.start,
                st_other: elf::SymbolOther::default(),
                st_shndx: elf::SHN_UNDEF,
            };
            self.machine.encoder().symbol(file, &symbol);
        }
    }
}
