//! The module's data and the runtime's globals, each made when it is first asked for.

use rustc_hash::FxHashMap;

use super::unit::Unit;
use crate::abi::{Area, State};
use crate::ir::{self, Data, DataContents, DataId, Global, GlobalId, Op, Symbol};
use crate::runtime;

const CONTEXT: &str = "context";

#[derive(Default)]
pub struct Symbols {
    constants: FxHashMap<DataContents, DataId>,
    zeroed: FxHashMap<&'static str, DataId>,
    globals: FxHashMap<&'static str, GlobalId>,
}

impl Unit<'_> {
    /// Equal constants are one.
    pub fn intern(&mut self, Data { name, contents }: Data) -> DataId {
        *self
            .symbols
            .constants
            .entry(contents)
            .or_insert_with_key(|contents| {
                let contents = contents.clone();
                self.module.data.push(Data { name, contents })
            })
    }

    pub fn constant(&mut self, name: &str, words: Vec<i64>, bytes: Vec<u8>) -> DataId {
        let (name, contents) = (name.into(), DataContents::Constant { words, bytes });
        self.intern(Data { name, contents })
    }

    /// A text block with a count of 0, which is never counted.
    pub fn text(&mut self, bytes: &[u8]) -> DataId {
        self.constant("text", vec![0, bytes.len() as i64], [bytes, &[0]].concat())
    }

    /// Writable bytes that are known by their name.
    pub fn zeroed(&mut self, name: &'static str, size: u32) -> DataId {
        *self.symbols.zeroed.entry(name).or_insert_with(|| {
            let (name, contents) = (name.into(), DataContents::Zeroed(size));
            self.module.data.push(Data { name, contents })
        })
    }

    pub fn area(&mut self, area: &Area) -> DataId {
        self.zeroed(area.name, area.size)
    }

    fn global(&mut self, name: &'static str) -> GlobalId {
        *self.symbols.globals.entry(name).or_insert_with(|| {
            let (name, ty) = (name.into(), ir::Type::Word);
            self.module.globals.push(Global { name, ty })
        })
    }

    pub fn state(&mut self, state: &State) -> GlobalId {
        self.global(state.name)
    }

    pub fn own_context(&mut self) -> DataId {
        self.zeroed(CONTEXT, runtime::interface().context_size)
    }

    /// Stands for the address of the running thread's context, until `contexts` passes that instead.
    pub fn callers_context(&mut self) -> GlobalId {
        self.global(CONTEXT)
    }

    /// What gives the address of the context.
    pub fn context(&mut self) -> Op {
        match self.has_threads {
            true => Op::ReadGlobal(self.callers_context()),
            false => {
                let (symbol, offset) = (Symbol::Data(self.own_context()), 0);
                Op::Address { symbol, offset }
            }
        }
    }
}
