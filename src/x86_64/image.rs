//! Gives code and data their addresses. Only the data that some instruction names is kept.

use super::Error;
use super::encode::{self, Measured};
use super::instruction::{JumpTable, NEAR, Routine};
use super::label::{Label, Labels, Target};
use crate::elf::{self, Linking};
use crate::ir::{DataContents, Linkage, Module};

pub enum Constant<'a> {
    Data { words: &'a [i64], bytes: &'a [u8] },
    Float(u64),
    Table(JumpTable),
}

impl Constant<'_> {
    pub fn size(&self) -> u64 {
        match self {
            Constant::Data { words, bytes } => (8 * words.len() + bytes.len()) as u64,
            Constant::Float(_) => 8,
            Constant::Table(table) => 4 * table.targets.len() as u64,
        }
    }
}

#[derive(Default)]
pub struct Contents<'a> {
    /// They follow the code, with no gaps.
    pub constants: Vec<(Label, Constant<'a>)>,
    /// Each with its size. They lie in this order, with no gaps.
    pub zeroed: Vec<(Label, u64)>,
    pub imports: Vec<(Label, &'a str)>,
    pub exports: Vec<(Label, &'a str)>,
}

pub struct Image<'a> {
    pub contents: Contents<'a>,
    pub code: Measured,
    /// The code, and then the constants.
    pub bytes: Vec<u8>,
    pub layout: elf::Layout<'a>,
    addresses: Vec<u64>,
}

impl<'a> Contents<'a> {
    fn new(module: &'a Module, routines: &[Routine], labels: &Labels) -> Self {
        let mut contents = Contents::default();
        let mut seen = vec![false; labels.count()];
        let (mut globals, mut pool) = (Vec::new(), Vec::new());
        for routine in routines {
            let function = &module.functions[routine.function];
            if function.linkage == Linkage::Export {
                contents.exports.push((routine.label, &function.name));
            }
            let named = routine
                .instructions()
                .flat_map(|instruction| instruction.labels());
            for label in named.filter(|label| !std::mem::replace(&mut seen[label.index()], true)) {
                match labels.target(label) {
                    Target::Data(data) => contents.add_data(label, &module.data[data].contents),
                    Target::Global(_) => globals.push((label, 8)),
                    Target::Float(bits) => pool.push((label, Constant::Float(bits))),
                    Target::Import(id) => {
                        contents.imports.push((label, &module.functions[id].name))
                    }
                    Target::Function(_) | Target::Local | Target::JumpTable => {}
                }
            }
            let tables = routine.tables.iter();
            pool.extend(tables.map(|table| (table.label, Constant::Table(table.clone()))));
        }
        contents.constants.append(&mut pool);
        // The globals share a page with the small areas, and a large area may never be touched.
        contents.zeroed.sort_by_key(|&(_, size)| size);
        let padding = 8 * (globals.len() as u64 % 2);
        globals
            .last_mut()
            .into_iter()
            .for_each(|(_, size)| *size += padding);
        contents.zeroed.splice(..0, globals);
        contents
    }

    fn add_data(&mut self, label: Label, data: &'a DataContents) {
        match data {
            DataContents::Constant { words, bytes } => {
                self.constants
                    .push((label, Constant::Data { words, bytes }));
            }
            DataContents::Zeroed(size) => {
                self.zeroed
                    .push((label, u64::from(*size).max(1).next_multiple_of(16)));
            }
        }
    }
}

impl<'a> Image<'a> {
    pub fn new(
        module: &'a Module,
        linking: &'a Linking,
        routines: &[Routine],
        labels: &Labels,
    ) -> Result<Self, Error> {
        let contents = Contents::new(module, routines, labels);
        let (code, mut addresses) = encode::measure(routines, labels)?;
        let mut size = code.size;
        for (label, constant) in &contents.constants {
            addresses[label.index()] = size;
            size += constant.size();
        }
        let shape = elf::Shape {
            code_size: code.size,
            constants_size: size - code.size,
            zeroed_size: contents.zeroed.iter().map(|&(_, size)| size).sum(),
            imports: contents.imports.iter().map(|&(_, name)| name).collect(),
            exports: contents.exports.iter().map(|&(_, name)| name).collect(),
        };
        let layout = elf::Layout::new(linking, shape);
        if layout.end_address() > (1 << 31) - u64::from(NEAR) {
            return Err(Error(
                "the program's code and static data exceed 2 GiB".into(),
            ));
        }
        addresses
            .iter_mut()
            .for_each(|address| *address += layout.code_address());
        let mut address = layout.zeroed_address();
        for &(label, size) in &contents.zeroed {
            addresses[label.index()] = address;
            address += size;
        }
        for (index, &(label, _)) in contents.imports.iter().enumerate() {
            addresses[label.index()] = layout.import_address(index);
        }
        let mut image = Image {
            bytes: code.finish(routines, layout.code_address(), &addresses)?,
            contents,
            code,
            layout,
            addresses,
        };
        image.append_constants(linking.library.is_some());
        Ok(image)
    }

    fn append_constants(&mut self, position_independent: bool) {
        for (label, constant) in &self.contents.constants {
            match constant {
                Constant::Data { words, bytes } => {
                    self.bytes
                        .extend(words.iter().flat_map(|word| word.to_le_bytes()));
                    self.bytes.extend_from_slice(bytes);
                }
                Constant::Float(bits) => self.bytes.extend(bits.to_le_bytes()),
                Constant::Table(table) => {
                    let origin = u64::from(position_independent) * self.address(*label);
                    for target in &table.targets {
                        let entry = self.addresses[target.index()].wrapping_sub(origin) as u32;
                        self.bytes.extend(entry.to_le_bytes());
                    }
                }
            }
        }
    }

    pub fn address(&self, label: Label) -> u64 {
        self.addresses[label.index()]
    }
}
