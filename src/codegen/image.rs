//! Gives code and data their addresses. Only the data that some instruction names is kept.

use super::Error;
use super::assemble::Assembly;
use super::label::{Label, Labels, Referent};
use super::routine::{JumpTable, Routine};
use super::target::Target;
use crate::elf::{self, Linking};
use crate::ir::{DataContents, Linkage, Module};

pub enum Constant<'a> {
    Data { words: &'a [i64], bytes: &'a [u8] },
    Float(u64),
    Table(JumpTable),
}

impl Constant<'_> {
    /// What only code reads is aligned as code is, so that a distance in instructions reaches it.
    pub fn alignment(&self, machine: &elf::Machine) -> u64 {
        match self {
            Constant::Data { .. } => machine.constant_alignment,
            Constant::Float(_) | Constant::Table(_) => {
                machine.constant_alignment.max(machine.code_alignment)
            }
        }
    }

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
    /// They follow the code, each aligned as the machine needs.
    pub constants: Vec<(Label, Constant<'a>)>,
    /// Each with its size. They lie in this order, with no gaps.
    pub zeroed: Vec<(Label, u64)>,
    pub imports: Vec<(Label, &'a str)>,
    pub exports: Vec<(Label, &'a str)>,
}

pub struct Image<'a> {
    pub contents: Contents<'a>,
    /// The length of each instruction of the stream, and their sum.
    pub lengths: Vec<u8>,
    pub code_size: u64,
    /// The code, and then the constants.
    pub bytes: Vec<u8>,
    pub layout: elf::Layout<'a>,
    addresses: Vec<u64>,
}

impl<'a> Contents<'a> {
    /// `named` holds the labels in the code's fields, in the order of the code.
    fn new<T: Target>(
        module: &'a Module,
        routines: &[Routine<T>],
        named: impl Iterator<Item = Label>,
        labels: &Labels,
    ) -> Self {
        let mut contents = Contents::default();
        let mut seen = vec![false; labels.count()];
        let (mut globals, mut pool) = (Vec::new(), Vec::new());
        for label in named.filter(|label| !std::mem::replace(&mut seen[label.index()], true)) {
            match labels.referent(label) {
                Referent::Data(data) => contents.add_data(label, &module.data[data].contents),
                Referent::Global(_) => globals.push((label, 8)),
                Referent::Float(bits) => pool.push((label, Constant::Float(bits))),
                Referent::Import(id) => contents.imports.push((label, &module.functions[id].name)),
                Referent::Function(_) | Referent::Local | Referent::JumpTable => {}
            }
        }
        for routine in routines {
            let function = &module.functions[routine.function];
            if function.linkage == Linkage::Export {
                contents.exports.push((routine.label, &function.name));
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
    /// `kept` is data that no instruction need name.
    pub fn new<T: Target>(
        module: &'a Module,
        linking: &'a Linking,
        routines: &[Routine<T>],
        labels: &Labels,
        kept: &[Label],
    ) -> Result<Self, Error> {
        let encoded = |is_near| Self::encode(module, linking, routines, labels, kept, is_near);
        encoded(true).or_else(|_| encoded(false))
    }

    fn encode<T: Target>(
        module: &'a Module,
        linking: &'a Linking,
        routines: &[Routine<T>],
        labels: &Labels,
        kept: &[Label],
        is_near: bool,
    ) -> Result<Self, Error> {
        let machine: &elf::Machine = &const { T::ELF };
        let (code, mut addresses) = Assembly::new(routines, labels, is_near)?;
        let named = code.named_labels().chain(kept.iter().copied());
        let contents = Contents::new(module, routines, named, labels);
        let (code_size, mut constants_size) = (code.size(), 0u64);
        for (label, constant) in &contents.constants {
            addresses[label.index()] = constants_size.next_multiple_of(constant.alignment(machine));
            constants_size = addresses[label.index()] + constant.size();
        }
        let sizes = elf::Extents {
            code_size,
            constants_size,
            zeroed_size: contents.zeroed.iter().map(|&(_, size)| size).sum(),
            imports: contents.imports.iter().map(|&(_, name)| name).collect(),
            exports: contents.exports.iter().map(|&(_, name)| name).collect(),
        };
        let layout = elf::Layout::new(machine, linking, sizes);
        if layout.end_address() > T::ADDRESS_LIMIT {
            let limit = T::ADDRESS_LIMIT.div_ceil(1 << 30);
            let why = format!("the program's code and static data exceed {limit} GiB");
            return Err(Error(why));
        }
        let (code_address, constants_address) = (layout.code_address(), layout.constants_address());
        addresses.iter_mut().for_each(|it| *it += code_address);
        for (label, _) in &contents.constants {
            addresses[label.index()] += constants_address - code_address;
        }
        let mut address = layout.zeroed_address();
        for &(label, size) in &contents.zeroed {
            addresses[label.index()] = address;
            address += size;
        }
        for (index, &(label, _)) in contents.imports.iter().enumerate() {
            addresses[label.index()] = layout.import_address(index);
        }
        let (bytes, lengths) = code.finish(code_address, &addresses)?;
        let mut image = Image {
            contents,
            lengths,
            code_size,
            bytes,
            layout,
            addresses,
        };
        image.append_constants(linking.library.is_some());
        Ok(image)
    }

    fn append_constants(&mut self, position_independent: bool) {
        for (label, constant) in &self.contents.constants {
            let offset = self.address(*label) - self.layout.constants_address();
            self.bytes.resize((self.code_size + offset) as usize, 0);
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
