//! WebAssembly: from IR to a WASI command module, or to its text.
//!
//! It is a stack machine with structured control flow and no registers, so this is no
//! [`Target`](super::Target), and shares with those only the listing's comments. A word is an `i64`, and
//! memory is laid out as on any machine; an address is cut to 32 bits where it is used.
//!
//! | Module | Decides |
//! |---|---|
//! | `legalise` | what stands for the operations that WebAssembly lacks |
//! | `trees` | which values stay on the operand stack |
//! | `locals` | which local holds each of the others |
//! | `scopes` | where each `block` and `loop` opens |
//! | `symbols` | the place of each piece of data, global and import |
//! | `emit` | the instructions, which `binary` encodes and `text` prints |

mod binary;
mod block_routines;
mod emit;
mod instruction;
mod legalise;
mod locals;
mod scopes;
mod symbols;
mod text;
mod trees;

use wasm_encoder::ValType;

use self::instruction::{Callee, Instruction};
pub use self::legalise::legalise;
use self::symbols::Symbols;
use super::{Error, call_graph, listing_order};
use crate::abi::wasi;
use crate::ir::{CallGraph, Cfgs, DataId, FunctionId, Hotness, Module, Type};
use crate::source::Span;

/// Engines keep about as many in registers.
pub const VECTOR_REGISTERS: usize = 14;

// What every engine accepts, by the limits of the JavaScript interface.
/// Of parameters, and of results. The rest pass through globals.
const MOST_PASSED: usize = 1000;
const MOST_LOCALS: usize = 50_000;
const MOST_BODY_BYTES: usize = 7_654_321;
const MOST_TABLE_TARGETS: usize = 65_520;

/// A module as WebAssembly, ready to be written out in either form.
pub struct Program<'a> {
    module: &'a Module,
    /// The entry, the rest of the program, and then the support routines.
    routines: Vec<Routine>,
    symbols: Symbols<'a>,
}

struct Routine {
    callee: Callee,
    /// What it was made from.
    function: FunctionId,
    signature: Signature,
    /// Those after the parameters.
    locals: Vec<ValType>,
    lines: Vec<Line>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Signature {
    parameters: Vec<ValType>,
    results: Vec<ValType>,
}

struct Line {
    instruction: Instruction,
    span: Span,
    /// What its constant is an address in.
    data: Option<DataId>,
}

/// What is known of all the functions while each is compiled.
struct Context<'a> {
    module: &'a Module,
    calls: CallGraph<FunctionId>,
    hotness: Hotness,
}

/// The module must have been [`legalise`]d.
pub fn compile(module: &Module, mut cfgs: Cfgs) -> Result<Program<'_>, Error> {
    let exhausted = module.stack_guard.map(|guard| guard.exhausted);
    let calls = call_graph(module, exhausted, &mut cfgs);
    let context = Context {
        module,
        hotness: Hotness::new(module, &calls, &cfgs),
        calls,
    };
    let mut order: Vec<_> = context.calls.order().iter().rev().copied().collect();
    order.sort_by_key(|&id| listing_order(module, id));
    let (mut routines, mut symbols) = (Vec::new(), Symbols::new(module));
    for id in order {
        let made = match &cfgs[id] {
            Some(cfg) => emit::function(&context, &mut symbols, id, cfg),
            None => block_routines::supply(module, id).map(|routine| vec![routine]),
        };
        routines.extend(made.map_err(|problem| within(module, id, &problem))?);
    }
    symbols.check_size()?;
    Ok(Program {
        module,
        routines,
        symbols,
    })
}

fn within(module: &Module, id: FunctionId, problem: &str) -> Error {
    Error(format!("in '{}': {problem}", module.functions[id].name))
}

fn too_large(what: &str, most: usize) -> String {
    format!("a WebAssembly function can have only {most} {what}; split this one into several")
}

fn value_type(ty: Type) -> ValType {
    match ty {
        Type::Word | Type::Void => ValType::I64,
        Type::Float => ValType::F64,
        Type::Vector(_) => ValType::V128,
    }
}

impl Signature {
    /// The entry's parameter is left to be 0, as a local.
    fn of_function(module: &Module, id: FunctionId) -> Self {
        let function = &module.functions[id];
        let passed = |types: &[Type]| {
            types
                .iter()
                .take(MOST_PASSED)
                .map(|&ty| value_type(ty))
                .collect()
        };
        Self {
            parameters: match module.entry == Some(id) {
                true => Vec::new(),
                false => passed(&function.parameters),
            },
            results: passed(&function.results),
        }
    }

    fn of_import(call: &wasi::Call) -> Self {
        let ty = |&bits: &u8| {
            if bits == 64 {
                ValType::I64
            } else {
                ValType::I32
            }
        };
        Self {
            parameters: call.parameters.iter().map(ty).collect(),
            results: vec![ValType::I32; usize::from(call.kind != wasi::Kind::Exit)],
        }
    }
}

impl Program<'_> {
    /// The names of the imports, in order.
    pub fn system_calls(&self) -> impl Iterator<Item = &'static str> {
        self.symbols.imports().map(|(_, call)| call.name)
    }

    /// The functions that a host can call. A host that catches the engine's own stack overflow calls
    /// `out_of_stack`, which ends the program as it would end on any other machine.
    fn exports(&self) -> impl Iterator<Item = (&'static str, Callee)> {
        let exhausted = self.module.stack_guard.map(|guard| guard.exhausted);
        let exports = [("_start", self.module.entry), ("out_of_stack", exhausted)];
        (exports.into_iter()).filter_map(|(name, id)| Some((name, Callee::Function(id?))))
    }
}
