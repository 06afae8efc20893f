//! Symbols and DWARF, read off the finished instruction stream.
//!
//! Only the program's own functions have lines, so that a debugger steps over support routines.

mod frames;
mod functions;
mod lines;

use std::path::Path;

use gimli::write::{Address, AttributeValue, DwarfUnit, EndianVec, Sections};
use gimli::{Encoding, Format, LittleEndian, constants as dwarf};

use self::functions::Functions;
use self::lines::Lines;
use super::instruction::{Item, Routine};
use super::label::Target;
use super::{Error, Program, is_program};
use crate::elf::{Debugging, Symbol};
use crate::source::Sources;

const ENCODING: Encoding = Encoding {
    format: Format::Dwarf32,
    version: 4,
    address_size: 8,
};

/// A routine with its address.
struct Placed<'a> {
    routine: &'a Routine,
    start: u64,
    size: u32,
    /// The offset at which each item starts, and then the size.
    offsets: Vec<u32>,
}

impl Program<'_> {
    /// The same code at the same addresses. Relative paths in `sources` start from `directory`.
    pub fn elf_with_debugging(
        &self,
        sources: &Sources,
        directory: &Path,
    ) -> Result<Vec<u8>, Error> {
        let placed = self.place_routines();
        let mut sections = Sections::new(EndianVec::new(LittleEndian));
        let mut debugging = Debugging {
            symbols: self.symbols(&placed),
            sections: Vec::new(),
        };
        let written = self.unit(&placed, sources, directory).write(&mut sections);
        written
            .and_then(|()| {
                frames::table(self.module, &placed).write_debug_frame(&mut sections.debug_frame)
            })
            .and_then(|()| {
                sections.for_each(|id, section| {
                    if !section.slice().is_empty() {
                        debugging
                            .sections
                            .push((id.name(), section.slice().to_vec()));
                    }
                    Ok(())
                })
            })
            .map_err(|error| Error(format!("cannot write the debugging tables: {error}")))?;
        Ok(self.write(Some(&debugging)))
    }

    /// The one compilation unit. The program's own routines come first among those `placed`.
    fn unit(&self, placed: &[Placed], sources: &Sources, directory: &Path) -> DwarfUnit {
        let is_own = |placed: &Placed| is_program(self.module, placed.routine.function);
        let placed = &placed[..placed.partition_point(is_own)];
        let start = placed.first().map_or(0, |first| first.start);
        let size = placed.iter().map(|placed| u64::from(placed.size)).sum();
        let source = sources.files().first().map_or(directory, |file| &file.path);

        let mut dwarf = DwarfUnit::new(ENCODING);
        let mut lines = Lines::new(self.module, sources, [directory, source], start);
        let mut functions = Functions::new(&mut dwarf.unit, start);
        for placed in placed {
            let name = &self.module.functions[placed.routine.function].name;
            functions.add(name, placed, &lines.add(placed));
        }
        dwarf.unit.line_program = lines.finish(size);

        let producer = concat!("vox ", env!("CARGO_PKG_VERSION"));
        let root = dwarf.unit.get_mut(dwarf.unit.root());
        root.set(
            dwarf::DW_AT_producer,
            AttributeValue::String(producer.into()),
        );
        root.set(
            dwarf::DW_AT_name,
            AttributeValue::String(path_bytes(source)),
        );
        root.set(
            dwarf::DW_AT_comp_dir,
            AttributeValue::String(path_bytes(directory)),
        );
        root.set(
            dwarf::DW_AT_low_pc,
            AttributeValue::Address(Address::Constant(start)),
        );
        root.set(dwarf::DW_AT_high_pc, AttributeValue::Udata(size));
        dwarf
    }

    fn place_routines(&self) -> Vec<Placed<'_>> {
        let mut lengths = self.image.code.lengths.iter();
        let mut placed = Vec::new();
        for routine in &self.routines {
            let (mut offsets, mut size) = (vec![0], 0);
            for item in &routine.items {
                if let Item::Line(_) = item {
                    size += lengths.next().map_or(0, |&length| u32::from(length));
                }
                offsets.push(size);
            }
            let start = self.image.address(routine.label);
            placed.push(Placed {
                routine,
                start,
                size,
                offsets,
            });
        }
        placed
    }

    fn symbols(&self, placed: &[Placed]) -> Vec<Symbol> {
        let (module, contents) = (self.module, &self.image.contents);
        let code = placed
            .iter()
            .map(|placed| (placed.routine.label, placed.size.into()));
        let constants = contents
            .constants
            .iter()
            .map(|(label, constant)| (*label, constant.size()));
        let all = code.chain(constants).chain(contents.zeroed.iter().copied());
        let symbol = |(label, size)| {
            let name = match self.labels.target(label) {
                Target::Function(id) => &module.functions[id].name,
                Target::Data(id) => &module.data[id].name,
                Target::Global(id) => &module.globals[id].name,
                Target::Float(_) | Target::Import(_) | Target::Local | Target::JumpTable => {
                    return None;
                }
            };
            let start = self.image.address(label);
            Some(Symbol {
                name: without_nul(name),
                addresses: start..start + size,
            })
        };
        all.filter_map(symbol).collect()
    }
}

/// ELF and DWARF both end a string at its first NUL.
fn without_nul(text: &str) -> String {
    text.replace('\0', " ")
}

/// DWARF has no empty path, and none with a NUL.
fn path_bytes(path: &Path) -> Vec<u8> {
    let mut bytes = path.as_os_str().as_encoded_bytes().to_vec();
    bytes.retain(|&byte| byte != 0);
    if bytes.is_empty() { b".".into() } else { bytes }
}
