//! Data, globals and imports, each given its place when code first names it.
//!
//! Memory holds a page that is never used, the constants, and then all that starts as zero. The heap is
//! what the program adds by `memory.grow`.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use wasm_encoder::ValType;

use super::instruction::Callee;
use super::{Error, value_type};
use crate::abi::wasi;
use crate::ir::{DataContents, DataId, GlobalId, Module, Table};

const PAGE_BYTES: u64 = 1 << 16;
/// As on Linux, no address is so low that the runtime could take it for a small number.
pub const DATA_START: u32 = PAGE_BYTES as u32;
/// So that every static address is a positive `i32`.
const MOST_STATIC_BYTES: u64 = 1 << 31;
/// Of the shadow stack, which has only the stack areas of recursive functions.
pub const STACK_BYTES: u32 = 8 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Variable {
    Own(GlobalId),
    /// Carries a value from one activation to another, and holds nothing otherwise.
    Transfer(ValType, usize),
    /// How much of the shadow stack is in use.
    StackDepth,
    /// Which loop of the function that has just returned wants to go on, from 1.
    Restart,
}

pub struct Symbols<'a> {
    module: &'a Module,
    /// The bytes from [`DATA_START`] on.
    pub constants: Vec<u8>,
    /// The data that has a place, with that, in the order of placing.
    pub data: Vec<(DataId, u32)>,
    addresses: Table<DataId, Option<u32>>,
    /// Where the zeroed bytes end so far. They start past the room for every constant.
    end: u64,
    stack: Option<u32>,
    pub variables: Vec<Variable>,
    variable_indices: FxHashMap<Variable, u32>,
    imports: BTreeSet<usize>,
}

impl<'a> Symbols<'a> {
    pub fn new(module: &'a Module) -> Self {
        let sizes = module.data.values().map(|data| match &data.contents {
            DataContents::Constant { words, bytes } => (8 * words.len() + bytes.len()) as u64,
            DataContents::Zeroed(_) => 0,
        });
        Self {
            module,
            constants: Vec::new(),
            data: Vec::new(),
            addresses: module.data.beside(None),
            end: u64::from(DATA_START) + sizes.sum::<u64>(),
            stack: None,
            variables: Vec::new(),
            variable_indices: FxHashMap::default(),
            imports: BTreeSet::new(),
        }
    }

    pub fn address(&mut self, id: DataId) -> u32 {
        if let Some(address) = self.addresses[id] {
            return address;
        }
        let address = match &self.module.data[id].contents {
            DataContents::Zeroed(size) => self.reserve(*size),
            DataContents::Constant { words, bytes } => {
                let address = DATA_START + self.constants.len() as u32;
                (self.constants).extend(words.iter().flat_map(|word| word.to_le_bytes()));
                self.constants.extend(bytes);
                address
            }
        };
        self.data.push((id, address));
        *self.addresses[id].insert(address)
    }

    /// The address of so many bytes of zeros, aligned to 16.
    pub fn reserve(&mut self, size: u32) -> u32 {
        let address = self.end.next_multiple_of(16);
        self.end = address + u64::from(size);
        address as u32
    }

    /// Where the shadow stack starts. It grows upwards.
    pub fn stack(&mut self) -> u32 {
        let start = self.stack.unwrap_or_else(|| self.reserve(STACK_BYTES));
        *self.stack.insert(start)
    }

    pub fn check_size(&self) -> Result<(), Error> {
        match self.end < MOST_STATIC_BYTES {
            true => Ok(()),
            false => Err(Error("the program's static data passes 2 GiB".into())),
        }
    }

    /// The size of memory at the start.
    pub fn pages(&self) -> u64 {
        self.end.div_ceil(PAGE_BYTES)
    }

    pub fn variable(&mut self, variable: Variable) -> u32 {
        *self.variable_indices.entry(variable).or_insert_with(|| {
            self.variables.push(variable);
            self.variables.len() as u32 - 1
        })
    }

    pub fn type_of(&self, variable: Variable) -> ValType {
        match variable {
            Variable::Own(id) => value_type(self.module.globals[id].ty),
            Variable::Transfer(ty, _) => ty,
            Variable::StackDepth => ValType::I64,
            Variable::Restart => ValType::I32,
        }
    }

    pub fn import(&mut self, number: usize) -> Callee {
        self.imports.insert(number);
        Callee::Import(number)
    }

    pub fn imports(&self) -> impl Iterator<Item = (Callee, &'static wasi::Call)> {
        (self.imports.iter()).map(|&number| (Callee::Import(number), &wasi::CALLS[number]))
    }
}
