//! The directives and the data of a listing for the GNU assembler, whatever the machine.

use std::fmt::{self, Formatter};

use super::{Listing, Syntax, comment, is_visible};
use crate::codegen::image::Constant;
use crate::codegen::operand::Memory;
use crate::codegen::target::Target;
use crate::elf::Part;

/// A row of text ends after about so many characters.
const ROW: usize = 80;
/// Room for the tables that the linker makes.
const GAP: u64 = 0x10_0000;

/// `directives` choose the instruction set, and stand before the code.
pub const fn syntax(comment: &'static str, directives: &'static str) -> Syntax {
    Syntax {
        comment,
        code_section: directives,
        symbol_prefix: "",
        scopes_local_labels: false,
        export_note: "C enters here. Vox compares the ABI hash that follows, and enters after it.",
    }
}

impl<T: Target> Listing<'_, T> {
    /// Each of the `options` for the assembler has a space before it.
    pub fn gnu_head(&self, out: &mut Formatter, options: &str) -> fmt::Result {
        let (image, mark, triple) = (&self.program.image, Self::COMMENT, T::MACHINE.triple());
        writeln!(
            out,
            "{mark}\n{mark} These commands turn this file into the compiler's own code and data:"
        )?;
        writeln!(out, "{mark}     {triple}-as{options} FILE.asm -o FILE.o")?;
        write!(
            out,
            "{mark}     {triple}-ld FILE.o{}",
            self.linker_options()
        )?;
        writeln!(out, "\n\n.section .note.GNU-stack, \"\", %progbits")?;
        if self.program.module.entry.is_some() {
            writeln!(out, ".global _start\n.type _start, %function")?;
        }
        for (_, name) in &image.contents.exports {
            writeln!(out, ".global {name}\n.type {name}, %function")?;
        }
        writeln!(out, ".text")
    }

    /// They put each section where we do, or for a library, whole pages on. The linker's own tables
    /// must lie elsewhere.
    fn linker_options(&self) -> String {
        let (layout, linking) = (&self.program.image.layout, self.program.linking);
        let is_library = linking.library.is_some();
        let shift = u64::from(is_library) * GAP;
        let beyond = layout.end_address().next_multiple_of(T::ELF.page);
        let mut options = String::from(if is_library { " -shared" } else { "" });
        for (part, _) in layout.parts() {
            let (section, address) = match part {
                Part::Code => (".text", layout.address(part)),
                Part::Constants => (".rodata", layout.address(part)),
                Part::Dynamic => (".dynamic", beyond + GAP),
                Part::Imports => (".data", layout.address(part)),
                Part::Zeroed => (".bss", layout.address(part)),
                _ => continue,
            };
            options += &format!(" --section-start={section}={:#x}", address + shift);
        }
        if is_library || !linking.needed.is_empty() {
            options += &format!(" --section-start=.got={:#x}", beyond + 2 * GAP + shift);
        }
        if !is_library && !linking.needed.is_empty() {
            options += &format!(" -Ttext-segment={beyond:#x} -z norelro");
        }
        for library in &linking.needed {
            options += &format!(" -L. -l:{}", comment(library));
        }
        options
    }

    pub fn gnu_tail(&self, out: &mut Formatter) -> fmt::Result {
        let contents = &self.program.image.contents;
        if !contents.constants.is_empty() {
            self.heading(out, "Constants")?;
            writeln!(out, ".section .rodata\n")?;
        }
        for (label, constant) in &contents.constants {
            let (name, alignment) = (self.names.of(*label), constant.alignment(&T::ELF));
            if alignment > 1 {
                writeln!(out, ".balign {alignment}")?;
            }
            writeln!(out, "{name}:")?;
            self.gnu_constant(out, name, constant)?;
        }
        if !contents.imports.is_empty() {
            self.heading(out, "Addresses that the loader fills in")?;
            writeln!(out, ".data\n")?;
        }
        for &(label, name) in &contents.imports {
            writeln!(
                out,
                "{}: .{}byte {name}",
                self.names.of(label),
                T::ELF.word_size()
            )?;
        }
        if !contents.zeroed.is_empty() {
            self.heading(out, "Variables, which start as zeros")?;
            writeln!(out, ".bss\n.balign 16\n")?;
        }
        let mut lines = contents.zeroed.iter();
        lines.try_for_each(|&(label, size)| writeln!(out, "{}: .zero {size}", self.names.of(label)))
    }

    fn gnu_constant(&self, out: &mut Formatter, name: &str, constant: &Constant) -> fmt::Result {
        match constant {
            Constant::Data { words, bytes } => {
                for row in words.chunks(4) {
                    let row: Vec<_> = row.iter().map(i64::to_string).collect();
                    writeln!(out, "    .8byte {}", row.join(", "))?;
                }
                string(out, bytes)
            }
            Constant::Float(bits) => {
                let float = f64::from_bits(*bits);
                writeln!(out, "    .8byte {bits:#018x} {} {float:?}", Self::COMMENT)
            }
            Constant::Table(table) => table.targets.iter().try_for_each(|&target| {
                write!(out, "    .4byte {}", self.names.of(target))?;
                match self.program.linking.library {
                    Some(_) => writeln!(out, " - {name}"),
                    None => writeln!(out),
                }
            }),
        }
    }

    /// A label and an offset, as an expression.
    pub fn symbol(&self, place: &Memory) -> String {
        let name = place.label.map_or("0", |label| self.names.of(label));
        match place.offset {
            0 => name.to_owned(),
            offset => format!("{name}{offset:+}"),
        }
    }
}

/// Rows of `.ascii`, in which whatever cannot be read is in octal.
fn string(out: &mut Formatter, bytes: &[u8]) -> fmt::Result {
    let octal = |bytes: &[u8]| bytes.iter().map(|byte| format!("\\{byte:03o}")).collect();
    let spell = |character: char| match character {
        '\n' => "\\n".to_owned(),
        '"' | '\\' => format!("\\{character}"),
        _ if is_visible(character) => character.to_string(),
        _ => octal(character.encode_utf8(&mut [0; 4]).as_bytes()),
    };
    let pieces = bytes.utf8_chunks().flat_map(|chunk| {
        let invalid = chunk.invalid().chunks(1).map(octal);
        chunk.valid().chars().map(spell).chain(invalid)
    });
    let (mut row, mut pieces) = (String::new(), pieces.peekable());
    while let Some(piece) = pieces.next() {
        row += &piece;
        if row.len() > ROW || pieces.peek().is_none() {
            writeln!(out, "    .ascii \"{row}\"")?;
            row.clear();
        }
    }
    Ok(())
}
