//! Section headers, and the sections that are not loaded. Only tools read them: debuggers, and the
//! GNU linker, which will not link against a library without.

use object::elf;
use object::write::elf::{FileHeaderLayout, SectionHeader, Sym};

use super::dynamic::Strings;
use super::{Debugging, Layout, Part, Symbol, notes};

const BUILD_ID: &str = ".note.gnu.build-id";

struct Sections<'a> {
    file: &'a mut Vec<u8>,
    names: Strings,
    /// Without the null section.
    headers: Vec<SectionHeader>,
}

impl Sections<'_> {
    fn append(&mut self, name: &str, bytes: &[u8], header: SectionHeader) {
        let alignment = header.sh_addralign.max(1);
        self.file
            .resize(self.file.len().next_multiple_of(alignment as usize), 0);
        self.headers.push(SectionHeader {
            sh_name: self.names.add(name),
            sh_offset: self.file.len() as u64,
            sh_size: bytes.len() as u64,
            sh_addralign: alignment,
            ..header
        });
        self.file.extend_from_slice(bytes);
    }
}

impl Layout<'_> {
    fn sections(&self) -> impl Iterator<Item = Part> {
        let parts = self.parts().map(|(part, _)| part);
        parts.filter(|&part| part > Part::ProgramHeaders)
    }

    pub(super) fn section_index(&self, part: Part) -> u32 {
        1 + self.sections().filter(|&other| other < part).count() as u32
    }

    pub(super) fn append_sections(
        &self,
        file: &mut Vec<u8>,
        debugging: Option<&Debugging>,
        layout: &mut FileHeaderLayout,
    ) {
        let mut names = Strings::new();
        let headers = self
            .sections()
            .map(|part| self.header(part, &mut names))
            .collect();
        let mut sections = Sections {
            file,
            names,
            headers,
        };
        if let Some(debugging) = debugging {
            for (name, bytes) in &debugging.sections {
                let header = SectionHeader {
                    sh_type: elf::SHT_PROGBITS,
                    ..SectionHeader::default()
                };
                sections.append(name, bytes, header);
            }
            self.append_symbols(&mut sections, &debugging.symbols);
            if self.linking.library.is_none() {
                let header = SectionHeader {
                    sh_type: elf::SHT_NOTE,
                    sh_addralign: Part::BuildId.alignment(self.machine),
                    ..SectionHeader::default()
                };
                sections.append(BUILD_ID, &notes::build_id(sections.file), header);
            }
        }
        // The table of names holds its own name, so that must be added before it is written.
        sections.append(
            ".shstrtab",
            &[],
            self.machine.encoder().strtab_section_header(),
        );
        let Sections {
            names, mut headers, ..
        } = sections;
        headers
            .last_mut()
            .into_iter()
            .for_each(|own| own.sh_size = names.bytes.len() as u64);
        file.extend(names.bytes);
        file.resize(file.len().next_multiple_of(8), 0);
        layout.e_shoff = file.len() as u64;
        layout.shstrtab_index = headers.len() as u32;
        layout.section_num = 1 + headers.len() as u32;
        self.machine.encoder().null_section_header(file, layout);
        headers
            .iter()
            .for_each(|header| self.machine.encoder().section_header(file, header));
    }

    fn header(&self, part: Part, names: &mut Strings) -> SectionHeader {
        let (strings, symbols) = (
            self.section_index(Part::Strings),
            self.section_index(Part::Symbols),
        );
        let plain = |sh_type| SectionHeader {
            sh_type,
            ..SectionHeader::default()
        };
        let (name, header) = match part {
            Part::FileHeader | Part::ProgramHeaders => ("", plain(elf::SHT_NULL)),
            Part::Note => (".note.vox", plain(elf::SHT_NOTE)),
            Part::BuildId => (BUILD_ID, plain(elf::SHT_NOTE)),
            Part::Symbols => (
                ".dynsym",
                self.machine.encoder().dynsym_section_header(strings, 1),
            ),
            Part::Relocations => {
                let header = self
                    .machine
                    .encoder()
                    .relocation_section_header(self.machine.has_addends);
                (
                    if self.machine.has_addends {
                        ".rela.dyn"
                    } else {
                        ".rel.dyn"
                    },
                    SectionHeader {
                        sh_link: symbols,
                        ..header
                    },
                )
            }
            Part::Hash => (".hash", self.machine.encoder().hash_section_header(symbols)),
            Part::Versions => (
                ".gnu.version",
                SectionHeader {
                    sh_link: symbols,
                    sh_entsize: 2,
                    ..plain(elf::SHT_GNU_VERSYM)
                },
            ),
            Part::NeededVersions => (
                ".gnu.version_r",
                SectionHeader {
                    sh_link: strings,
                    sh_info: self
                        .tables
                        .as_ref()
                        .map_or(0, |it| it.versions.library_count),
                    ..plain(elf::SHT_GNU_VERNEED)
                },
            ),
            Part::Strings => (".dynstr", self.machine.encoder().dynstr_section_header()),
            Part::Interpreter => (".interp", plain(elf::SHT_PROGBITS)),
            Part::Code => (".text", plain(elf::SHT_PROGBITS)),
            Part::Constants => (".rodata", plain(elf::SHT_PROGBITS)),
            Part::Dynamic => (
                ".dynamic",
                self.machine.encoder().dynamic_section_header(strings),
            ),
            Part::Imports => (".got", plain(elf::SHT_PROGBITS)),
            Part::Zeroed => (".bss", plain(elf::SHT_NOBITS)),
        };
        SectionHeader {
            sh_name: names.add(name),
            sh_flags: match part {
                Part::Code => elf::SHF_ALLOC | elf::SHF_EXECINSTR,
                _ if part.is_writable() => elf::SHF_ALLOC | elf::SHF_WRITE,
                _ => elf::SHF_ALLOC,
            },
            sh_addr: self.address(part),
            sh_offset: self.offsets(part).start,
            sh_size: self.size(part),
            sh_addralign: part.alignment(self.machine),
            ..header
        }
    }

    fn append_symbols(&self, sections: &mut Sections, symbols: &[Symbol]) {
        let (mut table, mut strings) = (Vec::new(), Strings::new());
        self.machine.encoder().null_symbol(&mut table);
        for Symbol { name, addresses } in symbols {
            let holders = self
                .sections()
                .filter(|&part| self.address(part) <= addresses.start);
            let part = holders.last().unwrap_or(Part::Code);
            let kind = if part == Part::Code {
                elf::STT_FUNC
            } else {
                elf::STT_OBJECT
            };
            let symbol = Sym {
                section: Some(self.section_index(part)),
                st_name: strings.add(name),
                st_info: elf::SymbolInfo::new(elf::STB_LOCAL, kind),
                st_value: addresses.start + u64::from(part == Part::Code) * self.machine.mode_bit,
                st_size: addresses.end - addresses.start,
                st_other: elf::SymbolOther::default(),
                st_shndx: elf::SHN_UNDEF,
            };
            self.machine.encoder().symbol(&mut table, &symbol);
        }
        let strings_index = sections.headers.len() as u32 + 2;
        let header = self
            .machine
            .encoder()
            .symtab_section_header(strings_index, 1 + symbols.len() as u32);
        sections.append(".symtab", &table, header);
        sections.append(
            ".strtab",
            &strings.bytes,
            self.machine.encoder().strtab_section_header(),
        );
    }
}
