//! Where a thread enters generated code: the first, one that the program starts, and one of C's that
//! calls a library. `runtime/threads/` does the rest.

use super::thunks::returned_types;
use super::unit::Unit;
use crate::abi::Feature;
use crate::check::tree::{self, Expression, ExpressionKind, Program, Type};
use crate::ir::{self, Function, Linkage, Regions, Symbol, Terminator, Value};
use crate::lower::function::body::Body;
use crate::lower::function::builder::Words;
use crate::lower::memory::ownership::{Hold, Operand};
use crate::lower::memory::shape::{self, Shapes};
use crate::runtime::{self, constant, routine};

/// The threads of C that call a library. Each has a context, and before that, what each export last
/// returned to it.
pub struct Guests {
    /// One guest at a time is let in, and uses the library's own context.
    take_turns: bool,
    result_words: i64,
    words_given_out: i32,
}

impl Guests {
    pub fn new(programs: &[Program]) -> Self {
        let words = |program: &Program| -> usize {
            let shapes = Shapes::new(&program.things);
            let exports = program.exports.iter();
            let functions = exports.map(|it| &program.functions[it.function.0 as usize]);
            let types = functions.flat_map(|it| returned_types(it, it.result));
            types.map(|ty| shapes.width(ty)).sum()
        };
        Guests {
            take_turns: programs.iter().any(|it| !it.is_reentrant),
            result_words: programs.iter().map(words).sum::<usize>() as i64,
            words_given_out: 0,
        }
    }
}

impl Unit<'_> {
    fn commons(&mut self) -> ir::DataId {
        self.zeroed("commons", constant!("commons size") as u32)
    }
}

impl Body<'_, '_> {
    /// Gives the addresses of the commons and of the module's own context, and a context's size.
    pub fn adopt_own_context(&mut self) -> [Value; 3] {
        let context = self.code.address(self.unit.own_context());
        self.adopt_context(context);
        let size = self.code.word(runtime::interface().context_size.into());
        [self.code.address(self.unit.commons()), context, size]
    }

    pub fn begin_threads(&mut self) {
        let arguments = self.adopt_own_context();
        self.support(routine!("begin threads"), &arguments);
    }

    /// Gives the guest's own context, whichever the call is to use.
    pub fn admit_guest(&mut self, guests: &Guests) -> Value {
        let [commons, _, size] = self.adopt_own_context();
        let results = self.code.word(8 * guests.result_words);
        let guest = self.support_word(routine!("guest context"), &[commons, results, size]);
        if guests.take_turns {
            self.support(routine!("begin turn"), &[commons]);
        } else {
            self.adopt_context(guest);
            self.support(routine!("join commons"), &[commons]);
        }
        guest
    }

    pub fn dismiss_guest(&mut self, guests: &Guests) {
        if guests.take_turns {
            let commons = self.code.address(self.unit.commons());
            self.support(routine!("end turn"), &[commons]);
        }
    }

    /// C cannot release a result, so each export keeps its latest until it has another for that guest.
    pub fn keep_for_guest(&mut self, ty: Type, words: &[Value], guest: Value, guests: &mut Guests) {
        if !self.unit.shapes.is_counted(ty) {
            return;
        }
        let swap = |&word| {
            guests.words_given_out += 1;
            let offset = -(constant!("guest header size") as i32) - 8 * guests.words_given_out;
            let previous = (self.code).load(ir::Type::Word, 8, Regions::CONTENTS, guest, offset);
            self.code.store(8, Regions::CONTENTS, guest, offset, word);
            previous
        };
        let previous: Words = words.iter().map(swap).collect();
        self.release(ty, &previous);
    }

    /// The address of a thunk that is given a new thread's record, and runs the function there.
    pub fn thread_entry(&mut self, function: tree::FunctionId) -> Value {
        if !self.unit.has_threads {
            return self.code.word(0);
        }
        let (name, parameters) = ("thread".into(), vec![ir::Type::Word]);
        let signature = Function::new(name, Linkage::Program, parameters, Vec::new());
        let thunk = self.unit.build(signature, |body, record| {
            let context = (body.code).binary_word(
                ir::Binary::Add,
                record[0],
                constant!("thread record size"),
            );
            body.adopt_context(context);
            let mut arguments = body.support(routine!("begin thread"), record).into_vec();
            arguments.extend(body.unit.threads_flag(function).then(|| body.code.word(0)));
            let callee = body.unit.function(function);
            body.call_function(callee, arguments);
            body.support(routine!("end thread"), record);
            body.code.terminate(Terminator::Unreachable);
        });
        self.code.function.address(Symbol::Function(thunk), 0)
    }

    /// Makes all that a top-level variable holds a constant, which threads can read without counting.
    pub fn freeze(&mut self, variable: &Expression) -> Operand {
        if let ExpressionKind::Read(place) = &variable.kind {
            self.save_before_freezing(place.variable);
            let mut words = self.read(place).words;
            for (part, range) in self.unit.shapes.parts(variable.ty) {
                let (tag, feature) = shape::tag(part);
                let tag = match part {
                    Type::Value => words[range.start],
                    _ => self.code.word(tag),
                };
                (feature.into_iter()).for_each(|it: Feature| self.use_feature(it));
                let last = range.end - 1;
                if self.unit.shapes.is_counted(part) {
                    words[last] = self.support_word(routine!("frozen"), &[tag, words[last]]);
                }
            }
            self.write(place, &words);
        }
        Operand::new(Type::Void, Words::new(), Hold::Owned)
    }
}
