//! Where the runtime's state lies: each word an IR global of its own, or, when shared libraries are
//! involved, all of it in the context that `runtime::context` lays out.

use super::unit::Role;
use crate::ir::{self, Binary, Op, Value};
use crate::lower::function::body::Body;
use crate::lower::memory::regions;
use crate::runtime::context;

const CONTEXT: &str = "context";

impl Body<'_, '_> {
    /// The address of the context, if there is one.
    pub fn context(&mut self) -> Option<Value> {
        match self.unit.role {
            Role::Alone => None,
            Role::Host => Some(self.own_context()),
            Role::Library => {
                let read = Op::ReadGlobal(self.unit.state(CONTEXT));
                Some(self.code.emit(read, ir::Type::Word))
            }
        }
    }

    pub fn own_context(&mut self) -> Value {
        let area = self.unit.area(CONTEXT, context::size());
        self.code.address(area)
    }

    /// In a library, says whose context the call that has just come in is to use.
    pub fn adopt_context(&mut self, context: Value) {
        let write = Op::WriteGlobal(self.unit.state(CONTEXT), context);
        self.code.emit(write, ir::Type::Void);
    }

    pub fn read_state(&mut self, name: &'static str) -> Value {
        match self.context() {
            Some(base) => self.code.load(
                ir::Type::Word,
                8,
                regions::STATE,
                base,
                context::offset(name) as i32,
            ),
            None => self
                .code
                .emit(Op::ReadGlobal(self.unit.state(name)), ir::Type::Word),
        }
    }

    pub fn write_state(&mut self, name: &'static str, value: Value) {
        match self.context() {
            Some(base) => {
                self.code
                    .store(8, regions::STATE, base, context::offset(name) as i32, value)
            }
            None => drop(self.code.emit(
                Op::WriteGlobal(self.unit.state(name), value),
                ir::Type::Void,
            )),
        }
    }

    pub fn area(&mut self, name: &'static str, size: u32) -> Value {
        match self.context() {
            Some(base) => self
                .code
                .binary_word(Binary::Add, base, context::offset(name).into()),
            None => self.code.address(self.unit.area(name, size)),
        }
    }
}
