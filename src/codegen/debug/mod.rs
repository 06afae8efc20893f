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
use super::label::Referent;
use super::routine::{Item, Routine};
use super::target::Target;
use super::{Error, Program, is_program};
use crate::elf::{Debugging, Symbol};
use crate::source::Sources;

fn encoding<T: Target>() -> Encoding {
    Encoding {
        format: Format::Dwarf32,
        version: 4,
        address_size: T::ELF.word_size() as u8,
    }
}

/// A routine with its address.
struct Placed<'a, T: Target> {
    routine: &'a Routine<T>,
    start: u64,
    size: u32,
    /// The offset at which each item starts, and then the size.
    offsets: Vec<u32>,
}

impl<T: Target> Program<'_, T> {
    /// The same code at the same addresses. The unit is named after `source`, and relative paths
    /// start from `directory`.
    pub fn elf_with_debugging(
        &self,
        sources: &Sources,
        [directory, source]: [&Path; 2],
    ) -> Result<Vec<u8>, Error> {
        let placed = self.place_routines();
        let mut sections = Sections::new(EndianVec::new(LittleEndian));
        let mut debugging = Debugging {
            symbols: self.symbols(&placed),
            sections: Vec::new(),
        };
        let written = self
            .unit(&placed, sources, [directory, source])
            .write(&mut sections);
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
    fn unit(
        &self,
        placed: &[Placed<T>],
        sources: &Sources,
        [directory, source]: [&Path; 2],
    ) -> DwarfUnit {
        let is_own = |placed: &Placed<T>| is_program(self.module, placed.routine.function);
        let placed = &placed[..placed.partition_point(is_own)];
        let start = placed.first().map_or(0, |first| first.start);
        let size = placed.iter().map(|placed| u64::from(placed.size)).sum();

        let mut dwarf = DwarfUnit::new(encoding::<T>());
        let mut lines = Lines::new(
            encoding::<T>(),
            self.module,
            sources,
            [directory, source],
            start,
        );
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

    fn place_routines(&self) -> Vec<Placed<'_, T>> {
        let mut lengths = self.image.lengths.iter();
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

    fn symbols(&self, placed: &[Placed<T>]) -> Vec<Symbol> {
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
            let name = match self.labels.referent(label) {
                Referent::Function(id) => &module.functions[id].name,
                Referent::Data(id) => &module.data[id].name,
                Referent::Global(id) => &module.globals[id].name,
                Referent::Float(_)
                | Referent::Import(_)
                | Referent::Local
                | Referent::JumpTable => {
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
