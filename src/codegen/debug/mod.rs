//! Symbols and DWARF, read off the finished instruction stream.
//!
//! Only the program's own functions have lines, so that a debugger steps over support routines.

mod frames;
mod functions;
mod lines;
mod types;
mod variables;

use std::path::Path;

use gimli::write::{Address, AttributeValue, DwarfUnit, EndianVec, Sections};
use gimli::{Encoding, Format, LittleEndian, constants as dwarf};
use rustc_hash::FxHashMap;

use self::functions::Functions;
use self::lines::Lines;
use self::variables::Variables;
use super::label::Referent;
use super::routine::{Item, Routine};
use super::target::Target;
use super::{Error, Program, is_program};
use crate::abi::inspection::frame_of;
use crate::elf::{Debugging, Symbol};
use crate::ir::{DataId, Global, PackedGlobals};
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
    /// If its variables are described, the size of the code before its first sentence.
    prologue: Option<u32>,
}

impl<T: Target> Placed<'_, T> {
    fn is_prologue_end(&self, address: u64) -> bool {
        self.prologue.map(|size| self.start + u64::from(size)) == Some(address)
    }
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
        let unit = &mut dwarf.unit;
        let mut lines = Lines::new(
            encoding::<T>(),
            self.module,
            sources,
            [directory, source],
            start,
        );
        let mut functions = Functions::new(unit, start);
        let mut entries = Vec::new();
        for placed in placed {
            let name = &self.module.functions[placed.routine.function].name;
            entries.push(functions.add(name, placed, &lines.add(placed)));
        }
        unit.line_program = lines.finish(size);

        let addresses = self.data_addresses();
        for inspection in self.inspections {
            let mut variables = Variables::new(unit, inspection, &addresses);
            for (placed, &entry) in placed.iter().zip(&entries) {
                if let Some(frame) = inspection.frames.get(&placed.routine.function) {
                    variables.add_frame(entry, frame, placed, start);
                }
            }
        }

        let producer = concat!("vox ", env!("CARGO_PKG_VERSION"));
        let root = unit.get_mut(unit.root());
        // On ARM, gdb steps past the prologues of a producer that it does not know only if there is none.
        if self.inspections.is_empty() {
            root.set(
                dwarf::DW_AT_producer,
                AttributeValue::String(producer.into()),
            );
        }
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
            let header = self.module.functions[routine.function].span;
            let prologue = frame_of(self.inspections, routine.function).and_then(|frame| {
                let is_sentence = |item: &Item<T>| matches!(item, Item::Line(line) if line.span != header && frame.scope_of.contains_key(&line.span));
                Some(offsets[routine.items.iter().position(is_sentence)?])
            });
            let start = self.image.address(routine.label);
            placed.push(Placed {
                routine,
                start,
                size,
                offsets,
                prologue,
            });
        }
        placed
    }

    /// Of the data that is kept.
    fn data_addresses(&self) -> FxHashMap<DataId, u64> {
        let contents = &self.image.contents;
        let constants = contents.constants.iter().map(|it| it.0);
        let labels = constants.chain(contents.zeroed.iter().map(|it| it.0));
        let address = |label| match self.labels.referent(label) {
            Referent::Data(id) => Some((id, self.image.address(label))),
            _ => None,
        };
        labels.filter_map(address).collect()
    }

    /// A 32-bit machine has them in one block. A word's two halves are one symbol, if they are neighbours.
    fn packed_globals(&self) -> Option<Vec<Symbol>> {
        let PackedGlobals { data, globals } = self.module.packed_globals.as_ref()?;
        let start = *self.data_addresses().get(data)?;
        let mut symbols = Vec::<Symbol>::new();
        for (global, bytes) in globals {
            let name = without_nul(&self.module.globals[*global].name);
            let addresses = start + bytes.start as u64..start + bytes.end as u64;
            match symbols.last_mut() {
                Some(low) if name.strip_prefix(Global::HIGH_HALF) == Some(&low.name) => {
                    low.addresses.end = addresses.end
                }
                _ => symbols.push(Symbol { name, addresses }),
            }
        }
        Some(symbols)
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
        let packed = module.packed_globals.as_ref().map(|it| it.data);
        let symbol = |(label, size)| {
            let name = match self.labels.referent(label) {
                Referent::Function(id) => &module.functions[id].name,
                Referent::Data(id) if Some(id) == packed => return None,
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
        let globals = self.packed_globals().unwrap_or_default();
        all.filter_map(symbol).chain(globals).collect()
    }
}

fn name_of(name: &str) -> (dwarf::DwAt, AttributeValue) {
    let name = AttributeValue::String(without_nul(name).into());
    (dwarf::DW_AT_name, name)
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
