//! What makes the code a file: section directives, and for `nasm -f bin` the ELF structures.

use std::fmt::{self, Formatter};

use super::{Listing, data, heading};
use crate::elf::Part;

const IF_BINARY: &str = "%ifidn __OUTPUT_FORMAT__, bin";

/// Each field's size and meaning.
type Fields = &'static [(usize, &'static str)];

const FILE_HEADER: Fields = &[
    (4, "ELF's mark"),
    (4, "64 bits, little-endian, version 1, System V"),
    (8, "unused"),
    (2, "type: 2 executable, 3 shared object"),
    (2, "x86-64"),
    (4, "version"),
    (8, "entry point"),
    (8, "where the segment headers are"),
    (8, "where the section headers are"),
    (4, "flags"),
    (2, "size of this header"),
    (2, "size of a segment header"),
    (2, "number of segments"),
    (2, "size of a section header"),
    (2, "number of sections"),
    (2, "section of section names"),
];

const SEGMENT_HEADER: Fields = &[
    (
        4,
        "segment type: 1 loaded, 2 dynamic, 3 interpreter, 4 note, 6 headers, 0x6474e551 stack",
    ),
    (4, "rights: 4 read + 2 write + 1 execute"),
    (8, "offset in the file"),
    (8, "address"),
    (8, "physical address"),
    (8, "size in the file"),
    (8, "size in memory"),
    (8, "alignment"),
];

const SYMBOL: Fields = &[
    (4, "symbol's name"),
    (2, "kind"),
    (2, "section"),
    (8, "address"),
    (8, "size"),
];
const RELOCATION: Fields = &[
    (8, "word to fill"),
    (4, "with the address"),
    (4, "of symbol"),
    (8, "plus"),
];
const DYNAMIC: Fields = &[(8, "tag"), (8, "value")];

impl Listing<'_> {
    pub(super) fn sections(&self, out: &mut Formatter) -> fmt::Result {
        let (layout, contents) = (&self.program.image.layout, &self.program.image.contents);
        let base = layout.address(Part::FileHeader);
        writeln!(out, "bits 64\ndefault rel\n{IF_BINARY}\n    org {base:#x}")?;
        writeln!(out, "    section .header start={base:#x}")?;
        writeln!(out, "    section .text follows=.header align=1")?;
        writeln!(out, "    section .rodata follows=.text align=1")?;
        if let Some((_, offsets)) = layout.parts().find(|&(part, _)| part == Part::Dynamic) {
            let (start, address) = (base + offsets.start, layout.address(Part::Dynamic));
            writeln!(
                out,
                "    section .dynamic start={start:#x} vstart={address:#x}"
            )?;
        }
        if !contents.zeroed.is_empty() {
            writeln!(
                out,
                "    section .bss nobits start={:#x}",
                layout.zeroed_address()
            )?;
        }
        writeln!(out, "%else")?;
        if self.program.module.entry.is_some() {
            writeln!(out, "    global _start")?;
        }
        for (_, name) in &contents.exports {
            writeln!(out, "    global ${name}:function")?;
        }
        for &(label, name) in &contents.imports {
            writeln!(out, "    extern ${name}")?;
            writeln!(
                out,
                "    %define {} ${name} wrt ..got",
                self.names.of(label)
            )?;
        }
        writeln!(
            out,
            "    section .note.GNU-stack noalloc noexec nowrite progbits"
        )?;
        if !contents.zeroed.is_empty() {
            writeln!(out, "    section .bss nobits align=16")?;
        }
        writeln!(out, "%endif")
    }

    pub(super) fn container(&self, out: &mut Formatter) -> fmt::Result {
        let (file, image) = (self.program.elf(), &self.program.image);
        heading(
            out,
            "The ELF file around all this, where no linker makes one",
        )?;
        writeln!(out, "{IF_BINARY}\nsection .header")?;
        let mut end = 0;
        for (part, offsets) in image
            .layout
            .parts()
            .filter(|&(part, _)| part != Part::Zeroed)
        {
            let offsets = offsets.start as usize..offsets.end as usize;
            let padding = offsets.start - std::mem::replace(&mut end, offsets.end);
            if part == Part::Dynamic {
                writeln!(out, "\nsection .dynamic")?;
            } else if padding > 0 {
                writeln!(out, "    times {padding} db 0")?;
            }
            let bytes = &file[offsets];
            match part {
                Part::FileHeader => records(out, bytes, FILE_HEADER)?,
                Part::ProgramHeaders => records(out, bytes, SEGMENT_HEADER)?,
                Part::Symbols => records(out, bytes, SYMBOL)?,
                Part::Relocations => records(out, bytes, RELOCATION)?,
                Part::Dynamic => records(out, bytes, DYNAMIC)?,
                Part::Note => raw(
                    out,
                    "The note that gives the library's layout version",
                    bytes,
                )?,
                Part::Hash => raw(out, "The symbols' hash table", bytes)?,
                Part::Strings => raw(out, "Names for the loader", bytes)?,
                Part::Interpreter => raw(out, "The loader", bytes)?,
                Part::Imports => {
                    for &(label, _) in &image.contents.imports {
                        writeln!(out, "{}: dq 0", self.names.of(label))?;
                    }
                }
                Part::Code | Part::Constants | Part::Zeroed => {}
            }
        }
        if end < file.len() {
            raw(
                out,
                "Section names and headers, which are not loaded",
                &file[end..],
            )?;
        }
        writeln!(out, "%endif")
    }
}

fn records(out: &mut Formatter, mut bytes: &[u8], fields: Fields) -> fmt::Result {
    while !bytes.is_empty() {
        writeln!(out)?;
        for &(size, meaning) in fields {
            let (field, rest) = bytes.split_at(size);
            let value = field
                .iter()
                .rev()
                .fold(0, |value, &byte| value << 8 | u64::from(byte));
            let directive = ["db", "dw", "dd", "dq"][size.ilog2() as usize];
            writeln!(out, "    {directive} {value:<#12x} ; {meaning}")?;
            bytes = rest;
        }
    }
    Ok(())
}

fn raw(out: &mut Formatter, title: &str, bytes: &[u8]) -> fmt::Result {
    writeln!(out, "\n    ; {title}")?;
    data::string(out, bytes)
}
