//! What makes the code a file: section directives, and for `nasm -f bin` the ELF structures.

use std::fmt::{self, Formatter};

use self::Meaning::{OneOf, Plain};
use super::data;
use crate::codegen::x86_64::Listing;
use crate::elf::Part;

const PREFACE: &str = "\
;
; `nasm -f bin` turns this file into the compiler's own output, byte for byte.
; `nasm -f elf64` turns it into an object for a linker.
";
const IF_BINARY: &str = "%ifidn __OUTPUT_FORMAT__, bin";
const NOTE: &str = "The note that gives the library's layout version";

/// What a field of a record holds.
#[derive(Clone, Copy)]
enum Meaning {
    Plain(&'static str),
    /// One of these values, each with its words.
    OneOf(&'static [(u64, &'static str)]),
}

/// Each field's size and meaning.
type Fields = &'static [(usize, Meaning)];

const FILE_HEADER: Fields = &[
    (4, Plain("ELF's mark")),
    (4, Plain("64 bits, little-endian, version 1, System V")),
    (8, Plain("unused")),
    (2, OneOf(&[(2, "an executable"), (3, "a shared object")])),
    (2, Plain("x86-64")),
    (4, Plain("version")),
    (8, Plain("entry point")),
    (8, Plain("where the segment headers are")),
    (8, Plain("where the section headers are")),
    (4, Plain("flags")),
    (2, Plain("size of this header")),
    (2, Plain("size of a segment header")),
    (2, Plain("number of segments")),
    (2, Plain("size of a section header")),
    (2, Plain("number of sections")),
    (2, Plain("section of section names")),
];

const SEGMENT_TYPE: Meaning = OneOf(&[
    (1, "PT_LOAD: a segment that is loaded"),
    (2, "PT_DYNAMIC: the loader's table"),
    (3, "PT_INTERP: the loader's path"),
    (4, "PT_NOTE: a note"),
    (6, "PT_PHDR: these headers"),
    (0x6474_E551, "PT_GNU_STACK: the stack's rights"),
]);
const RIGHTS: Meaning = OneOf(&[
    (4, "read only"),
    (5, "read and execute"),
    (6, "read and write"),
]);
const SEGMENT_HEADER: Fields = &[
    (4, SEGMENT_TYPE),
    (4, RIGHTS),
    (8, Plain("offset in the file")),
    (8, Plain("address")),
    (8, Plain("physical address")),
    (8, Plain("size in the file")),
    (8, Plain("size in memory")),
    (8, Plain("alignment")),
];

const SYMBOL: Fields = &[
    (
        4,
        Plain("where a symbol's name is among the loader's names"),
    ),
    (2, OneOf(&[(0, "no symbol"), (0x12, "a global function")])),
    (2, Plain("section, or 0 for an import")),
    (8, Plain("address")),
    (8, Plain("size")),
];
const RELOCATION: Fields = &[
    (8, Plain("word to fill")),
    (4, Plain("with the address")),
    (4, Plain("of symbol")),
    (8, Plain("plus")),
];

const DYNAMIC_TAG: Meaning = OneOf(&[
    (0, "DT_NULL: the end of the table"),
    (1, "DT_NEEDED: the name of a library to load"),
    (4, "DT_HASH: where the hash table is"),
    (5, "DT_STRTAB: where the names are"),
    (6, "DT_SYMTAB: where the symbols are"),
    (7, "DT_RELA: where the relocations are"),
    (8, "DT_RELASZ: size of the relocations"),
    (9, "DT_RELAENT: size of a relocation"),
    (10, "DT_STRSZ: size of the names"),
    (11, "DT_SYMENT: size of a symbol"),
    (14, "DT_SONAME: this library's name"),
    (21, "DT_DEBUG: a word for debuggers"),
    (29, "DT_RUNPATH: the folders to search for libraries"),
    (0x6FFF_FFF0, "DT_VERSYM: where each symbol's version is"),
    (0x6FFF_FFFE, "DT_VERNEED: where the needed versions are"),
    (
        0x6FFF_FFFF,
        "DT_VERNEEDNUM: how many libraries those are of",
    ),
]);
const DYNAMIC: Fields = &[(8, DYNAMIC_TAG), (8, Plain("its value"))];

impl Listing<'_> {
    pub fn head(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "{PREFACE}")?;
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

    pub fn container(&self, out: &mut Formatter) -> fmt::Result {
        let (file, image) = (self.program.elf(), &self.program.image);
        self.heading(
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
                Part::Note => raw(out, NOTE, bytes)?,
                Part::BuildId => raw(out, "The note that gives the build ID", bytes)?,
                Part::Hash => raw(out, "The symbols' hash table", bytes)?,
                Part::Versions => raw(out, "Each symbol's version", bytes)?,
                Part::NeededVersions => raw(out, "The versions needed of each library", bytes)?,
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
        if let Some((_, note)) = image.layout.parts().find(|&(part, _)| part == Part::Note) {
            writeln!(out, "%else\nsection .note.vox note alloc align=4")?;
            raw(out, NOTE, &file[note.start as usize..note.end as usize])?;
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
            let meaning = match meaning {
                Plain(words) => words,
                OneOf(choices) => {
                    let found = choices.iter().find(|choice| choice.0 == value);
                    found.map_or("unknown", |choice| choice.1)
                }
            };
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
