//! The runtime's state, and its questions about the program, as generated code reaches them.
//!
//! Each state word is an IR global of its own or, when threads or shared libraries are involved, lies in the
//! context.

use super::unit::Role;
use crate::abi::{Query, State};
use crate::ir::{self, GlobalId, Id, Op, Value};
use crate::lower::function::body::Body;
use crate::lower::memory::regions;

impl Body<'_, '_> {
    /// The address of the context, where there is one.
    pub fn context(&mut self) -> Value {
        match self.unit.context() {
            address @ Op::Address { .. } => self.code.function.constant(address),
            read => self.code.emit(read, ir::Type::Word),
        }
    }

    /// Says whose context the code from here on is to use. See `contexts` for where this may stand.
    pub fn adopt_context(&mut self, context: Value) {
        let write = Op::WriteGlobal(self.unit.callers_context(), context);
        self.code.emit(write, ir::Type::Void);
    }

    pub fn read_state(&mut self, state: &'static State) -> Value {
        let read = match self.unit.has_context() {
            false => Op::ReadGlobal(self.unit.state(state)),
            true => regions::in_context(self.context(), state, None),
        };
        self.code.emit(read, ir::Type::Word)
    }

    pub fn write_state(&mut self, state: &'static State, value: Value) {
        let write = match self.unit.has_context() {
            false => Op::WriteGlobal(self.unit.state(state), value),
            true => regions::in_context(self.context(), state, Some(value)),
        };
        self.code.emit(write, ir::Type::Void);
    }

    /// 1 if the program uses it, and else 0. In the runtime, that is left for `link` to say.
    pub fn uses(&mut self, query: impl Into<Query>) -> Value {
        let query = query.into();
        if self.unit.role == Role::Runtime {
            return self
                .code
                .emit(Op::ReadGlobal(GlobalId::new(query.0)), ir::Type::Word);
        }
        let answer = self.unit.uses(query, self.id);
        self.code.word(answer.into())
    }

    /// The code being written uses a feature or a routine. In the runtime, it says so to `link`.
    pub fn use_feature(&mut self, query: impl Into<Query>) {
        let query = query.into();
        if self.unit.role != Role::Runtime {
            self.unit.note_use(query);
        } else if self.unit.is_asked_about(query) {
            let write = Op::WriteGlobal(GlobalId::new(query.0), self.code.word(1));
            self.code.emit(write, ir::Type::Void);
        }
    }
}
