//! Where each part of a file lies, on disk and in memory.
//!
//! One segment, readable and executable, maps the file from its first byte to the end of the
//! constants. A second, readable and writable, exists only if something needs it. It starts a page
//! further on in memory than in the file, so that the file needs no padding.
//!
//! The loader maps a library without checking its length, and would crash on one that is cut short.
//! But it does report program headers that it cannot read, so a library's come after all that is
//! loaded. Its first segment then starts after the file header, or `strip` would refuse it.

use std::ops::Range;

use object::elf;
use object::write::elf::ProgramHeader;

use super::Linking;
use super::dynamic::{INTERPRETER, NOTE_SIZE, Tables};

const EXECUTABLE_BASE: u64 = 0x40_0000;
const PAGE: u64 = 0x1000;
const FILE_HEADER_SIZE: u64 = 64;
const PROGRAM_HEADER_SIZE: u64 = 56;

/// All that the layout needs to know of a program.
pub struct Shape<'a> {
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
    Note,
    Symbols,
    Relocations,
    Hash,
    Strings,
    Interpreter,
    Code,
    Constants,
    Dynamic,
    /// The words in which the loader leaves the addresses of imports.
    Imports,
    /// Where a library has its program headers. It is not loaded.
    LastHeaders,
    /// It takes no room in the file.
    Zeroed,
}

pub struct Layout<'a> {
    pub(super) linking: &'a Linking,
    pub(super) shape: Shape<'a>,
    /// A static executable has none.
    pub(super) tables: Option<Tables>,
    /// The offsets of each part, even the empty ones.
    parts: Vec<(Part, Range<u64>)>,
}

impl<'a> Layout<'a> {
    pub fn new(linking: &'a Linking, shape: Shape<'a>) -> Self {
        let is_library = linking.library.is_some();
        let is_dynamic = is_library || !linking.needed.is_empty() || !shape.imports.is_empty();
        let mut layout = Layout {
            linking,
            tables: is_dynamic.then(|| Tables::new(linking, &shape)),
            shape,
            parts: Vec::new(),
        };
        // How many segments there are does not depend on where the parts lie.
        layout.place(0);
        layout.place(layout.segments().len() as u64);
        layout
    }

    fn place(&mut self, segments: u64) {
        let (shape, is_library) = (&self.shape, self.linking.library.is_some());
        let dynamic = |size: &dyn Fn(&Tables) -> usize| self.tables.as_ref().map_or(0, size) as u64;
        let headers_size = segments * PROGRAM_HEADER_SIZE;
        let sizes = [
            (Part::FileHeader, FILE_HEADER_SIZE),
            (Part::ProgramHeaders, u64::from(!is_library) * headers_size),
            (Part::Note, u64::from(is_library) * NOTE_SIZE),
            (Part::Symbols, dynamic(&|tables| 24 * tables.symbol_count())),
            (Part::Relocations, 24 * shape.imports.len() as u64),
            (Part::Hash, dynamic(&|tables| 8 + 8 * tables.symbol_count())),
            (Part::Strings, dynamic(&|tables| tables.strings.bytes.len())),
            (
                Part::Interpreter,
                dynamic(&|_| usize::from(!is_library) * INTERPRETER.len()),
            ),
            (Part::Code, shape.code_size),
            (Part::Constants, shape.constants_size),
            (Part::Dynamic, dynamic(&|tables| 16 * tables.entries.len())),
            (Part::Imports, 8 * shape.imports.len() as u64),
            (Part::LastHeaders, u64::from(is_library) * headers_size),
            (Part::Zeroed, shape.zeroed_size),
        ];
        let (mut end, mut first_segment_end) = (0u64, 0u64);
        let place = |(part, size): (Part, u64)| {
            let alignment = match part {
                _ if size == 0 => 1,
                // The loader keeps a pointer to them if they lie in a page that a segment maps, and
                // the rest of a page that only the second maps becomes the library's variables.
                Part::LastHeaders if end > first_segment_end.next_multiple_of(PAGE) => PAGE,
                _ => part.alignment(),
            };
            let start = end.next_multiple_of(alignment);
            end = start + size;
            if !part.is_writable() {
                first_segment_end = end;
            }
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
        let base = if self.linking.library.is_some() {
            0
        } else {
            EXECUTABLE_BASE
        };
        base + self.offsets(part).start + if part.is_writable() { PAGE } else { 0 }
    }

    pub fn code_address(&self) -> u64 {
        self.address(Part::Code)
    }

    pub fn zeroed_address(&self) -> u64 {
        self.address(Part::Zeroed)
    }

    pub fn import_address(&self, index: usize) -> u64 {
        self.address(Part::Imports) + 8 * index as u64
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
            p_align: part.alignment(),
        };
        let has = |part| self.size(part) > 0;
        let (read, write) = (elf::PF_R, elf::PF_R | elf::PF_W);
        let mut segments = Vec::new();
        if has(Part::Interpreter) {
            segments.push(over(elf::PT_PHDR, read, Part::ProgramHeaders));
            segments.push(over(elf::PT_INTERP, read, Part::Interpreter));
        }
        let first = if has(Part::LastHeaders) {
            Part::Note
        } else {
            Part::FileHeader
        };
        let size = self.offsets(Part::Constants).end - self.offsets(first).start;
        segments.push(ProgramHeader {
            p_filesz: size,
            p_memsz: size,
            p_align: PAGE,
            ..over(elf::PT_LOAD, read | elf::PF_X, first)
        });
        if let Some((first, offsets)) = self.parts().find(|(part, _)| part.is_writable()) {
            segments.push(ProgramHeader {
                p_filesz: self.size(Part::Dynamic) + self.size(Part::Imports),
                p_memsz: self.offsets(Part::Zeroed).end - offsets.start,
                p_align: PAGE,
                ..over(elf::PT_LOAD, write, first)
            });
        }
        segments.extend(has(Part::Dynamic).then(|| over(elf::PT_DYNAMIC, write, Part::Dynamic)));
        segments.extend(has(Part::Note).then(|| over(elf::PT_NOTE, read, Part::Note)));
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

    pub(super) fn alignment(self) -> u64 {
        match self {
            Part::Strings | Part::Interpreter | Part::Code | Part::Constants => 1,
            Part::Note | Part::Hash => 4,
            Part::FileHeader | Part::ProgramHeaders | Part::Symbols | Part::Relocations => 8,
            Part::Dynamic | Part::Imports | Part::LastHeaders => 8,
            Part::Zeroed => 16,
        }
    }
}
