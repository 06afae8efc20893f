//! Where each part of a file lies, on disk and in memory.
//!
//! One segment, readable and executable, maps the file from its first byte to the end of the
//! constants. A second, readable and writable, exists only if something needs it. It starts a page
//! further on in memory than in the file, so that the file needs no padding.

use std::ops::Range;

use object::elf;
use object::write::elf::ProgramHeader;

use super::dynamic::Tables;
use super::{Linking, Machine, notes};

/// All that the layout needs to know of a program.
pub struct Extents<'a> {
    pub code_size: u64,
    pub constants_size: u64,
    pub zeroed_size: u64,
    pub imports: Vec<&'a str>,
    pub exports: Vec<&'a str>,
}

/// In the order in which they lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    FileHeader,
    ProgramHeaders,
    /// The layout version, which only a library has.
    Note,
    BuildId,
    Symbols,
    Relocations,
    Hash,
    Versions,
    NeededVersions,
    Strings,
    Interpreter,
    Code,
    Constants,
    Dynamic,
    /// The words in which the loader leaves the addresses of imports.
    Imports,
    /// It takes no room in the file.
    Zeroed,
}

pub struct Layout<'a> {
    pub(super) machine: &'a Machine,
    pub(super) linking: &'a Linking,
    pub(super) extents: Extents<'a>,
    /// A static executable has none.
    pub(super) tables: Option<Tables>,
    /// The offsets of each part, even the empty ones.
    parts: Vec<(Part, Range<u64>)>,
}

impl<'a> Layout<'a> {
    pub fn new(machine: &'a Machine, linking: &'a Linking, extents: Extents<'a>) -> Self {
        let is_library = linking.library.is_some();
        let is_dynamic = is_library || !linking.needed.is_empty() || !extents.imports.is_empty();
        let mut layout = Layout {
            machine,
            linking,
            tables: is_dynamic.then(|| Tables::new(machine, linking, &extents)),
            extents,
            parts: Vec::new(),
        };
        // How many segments there are does not depend on where the parts lie.
        layout.place(0);
        layout.place(layout.segments().len() as u64);
        layout
    }

    fn place(&mut self, segments: u64) {
        let (extents, is_library) = (&self.extents, self.linking.library.is_some());
        let (machine, encoder) = (self.machine, self.machine.encoder());
        let dynamic = |size: &dyn Fn(&Tables) -> u64| self.tables.as_ref().map_or(0, size);
        let symbols = dynamic(&|tables| tables.symbol_count() as u64);
        let imports = extents.imports.len() as u64;
        let interpreter = u64::from(!is_library) * (machine.interpreter.len() as u64 + 1);
        let sizes = [
            (Part::FileHeader, encoder.file_header_size()),
            (
                Part::ProgramHeaders,
                segments * encoder.program_header_size(),
            ),
            (Part::Note, u64::from(is_library) * notes::LAYOUT_SIZE),
            (Part::BuildId, u64::from(is_library) * notes::BUILD_ID_SIZE),
            (Part::Symbols, symbols * encoder.sym_size()),
            (
                Part::Relocations,
                imports * encoder.rel_size(machine.has_addends),
            ),
            (Part::Hash, dynamic(&|_| 8 + 8 * symbols)),
            (
                Part::Versions,
                dynamic(&|it| it.versions.indices.len() as u64),
            ),
            (
                Part::NeededVersions,
                dynamic(&|it| it.versions.needs.len() as u64),
            ),
            (Part::Strings, dynamic(&|it| it.strings.bytes.len() as u64)),
            (Part::Interpreter, dynamic(&|_| interpreter)),
            (Part::Code, extents.code_size),
            (Part::Constants, extents.constants_size),
            (
                Part::Dynamic,
                dynamic(&|it| it.entries.len() as u64) * encoder.dyn_size(),
            ),
            (Part::Imports, imports * machine.word_size()),
            (Part::Zeroed, extents.zeroed_size),
        ];
        let mut end = 0u64;
        let place = |(part, size): (Part, u64)| {
            let alignment = if size == 0 {
                1
            } else {
                part.alignment(machine)
            };
            let start = end.next_multiple_of(alignment);
            end = start + size;
            (part, start..end)
        };
        self.parts = sizes.map(place).into();
    }

    /// The parts that are not empty, with their offsets.
    pub fn parts(&self) -> impl Iterator<Item = (Part, Range<u64>)> {
        let parts = self.parts.iter().cloned();
        parts.filter(|(_, offsets)| !offsets.is_empty())
    }

    pub(super) fn offsets(&self, part: Part) -> Range<u64> {
        self.parts[part as usize].1.clone()
    }

    pub(super) fn size(&self, part: Part) -> u64 {
        self.offsets(part).end - self.offsets(part).start
    }

    pub fn address(&self, part: Part) -> u64 {
        let base = match self.linking.library {
            Some(_) => 0,
            None => self.machine.executable_base,
        };
        base + self.offsets(part).start + u64::from(part.is_writable()) * self.machine.page
    }

    pub fn code_address(&self) -> u64 {
        self.address(Part::Code)
    }

    pub fn constants_address(&self) -> u64 {
        self.address(Part::Constants)
    }

    pub fn zeroed_address(&self) -> u64 {
        self.address(Part::Zeroed)
    }

    pub fn import_address(&self, index: usize) -> u64 {
        self.address(Part::Imports) + self.machine.word_size() * index as u64
    }

    pub fn end_address(&self) -> u64 {
        self.zeroed_address() + self.size(Part::Zeroed)
    }

    pub fn segments(&self) -> Vec<ProgramHeader> {
        let over = |p_type, p_flags, part: Part| ProgramHeader {
            p_type,
            p_flags,
            p_offset: self.offsets(part).start,
            p_vaddr: self.address(part),
            p_paddr: self.address(part),
            p_filesz: self.size(part),
            p_memsz: self.size(part),
            p_align: part.alignment(self.machine),
        };
        let has = |part| self.size(part) > 0;
        let (read, write) = (elf::PF_R, elf::PF_R | elf::PF_W);
        let mut segments = Vec::new();
        if has(Part::Interpreter) {
            segments.push(over(elf::PT_PHDR, read, Part::ProgramHeaders));
            segments.push(over(elf::PT_INTERP, read, Part::Interpreter));
        }
        let size = self.offsets(Part::Constants).end;
        segments.push(ProgramHeader {
            p_filesz: size,
            p_memsz: size,
            p_align: self.machine.page,
            ..over(elf::PT_LOAD, read | elf::PF_X, Part::FileHeader)
        });
        if let Some((first, offsets)) = self.parts().find(|(part, _)| part.is_writable()) {
            // Even an empty segment must start within the file, which may end before the alignment.
            let early = match first {
                Part::Zeroed => offsets.start - self.offsets(Part::Constants).end,
                _ => 0,
            };
            let (start, address) = (offsets.start - early, self.address(first) - early);
            segments.push(ProgramHeader {
                p_offset: start,
                p_vaddr: address,
                p_paddr: address,
                p_filesz: self.size(Part::Dynamic) + self.size(Part::Imports),
                p_memsz: self.offsets(Part::Zeroed).end - start,
                p_align: self.machine.page,
                ..over(elf::PT_LOAD, write, first)
            });
        }
        segments.extend(has(Part::Dynamic).then(|| over(elf::PT_DYNAMIC, write, Part::Dynamic)));
        let notes_size = self.size(Part::Note) + self.size(Part::BuildId);
        segments.extend(has(Part::Note).then(|| ProgramHeader {
            p_filesz: notes_size,
            p_memsz: notes_size,
            ..over(elf::PT_NOTE, read, Part::Note)
        }));
        segments.push(ProgramHeader {
            p_type: elf::PT_GNU_STACK,
            p_flags: write,
            p_offset: 0,
            p_vaddr: 0,
            p_paddr: 0,
            p_filesz: 0,
            p_memsz: 0,
            p_align: 16,
        });
        segments
    }
}

impl Part {
    pub(super) fn is_writable(self) -> bool {
        self >= Part::Dynamic
    }

    pub(super) fn alignment(self, machine: &Machine) -> u64 {
        match self {
            Part::Strings | Part::Interpreter => 1,
            Part::Code => machine.code_alignment,
            Part::Constants => machine.constant_alignment,
            Part::Versions => 2,
            Part::Note | Part::BuildId | Part::Hash | Part::NeededVersions => 4,
            Part::FileHeader
            | Part::ProgramHeaders
            | Part::Symbols
            | Part::Relocations
            | Part::Dynamic
            | Part::Imports => machine.word_size(),
            Part::Zeroed => 16,
        }
    }
}
