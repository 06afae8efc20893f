//! Gives each thread its own context, with no thread-local storage: the context's address becomes a
//! last parameter of every function that needs it. The optimiser later drops those that go unused.
//!
//! Until now the address is a global. A function that *writes* it, which it does only in its entry
//! block, uses what it wrote. A signal handler, or anything else that is entered with no context,
//! still reads the global, and whatever makes that possible first stores its own context there.

use super::unit::Unit;
use crate::ir::{
    Block, Function, FunctionId, GlobalId, Linkage, Module, Op, Symbol, Table, Type, Value,
};
use crate::runtime::routine;
use crate::source::Span;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Source {
    #[default]
    Unneeded,
    Parameter,
    /// The function says.
    Adopted,
    Global,
    /// It runs on whichever thread has faulted.
    Fault,
}

pub fn pass(unit: &mut Unit) {
    let global = unit.callers_context();
    let mut faults = Vec::new();
    if unit.module.stack_guard.is_some() {
        faults.extend([routine!("handle fault"), routine!("run out of stack")]);
    }
    let faults: Vec<_> = faults.into_iter().map(|it| unit.routine(it)).collect();
    let finder = (!faults.is_empty()).then(|| unit.routine(routine!("faulting context")));
    unit.work();

    let module = &mut unit.module;
    let sources = sources(module, global, &faults);
    for id in module.functions.ids() {
        if sources[id] != Source::Unneeded {
            let exposes = exposes(module, &module.functions[id], &sources);
            let function = &mut module.functions[id];
            let start = function.blocks[Block::ENTRY].body.len();
            let context = obtain(function, sources[id], global, finder);
            if exposes && let Some(context) = context {
                add(function, Op::WriteGlobal(global, context), Type::Void);
            }
            let opening = function.blocks[Block::ENTRY].body.split_off(start);
            rewrite(function, context, global, &sources, exposes);
            function.blocks[Block::ENTRY].body.splice(0..0, opening);
        }
    }
}

fn operations(function: &Function) -> impl Iterator<Item = &Op> {
    function.values.values().map(|it| &it.op)
}

fn addressed(op: &Op) -> Option<FunctionId> {
    match *op {
        Op::Address {
            symbol: Symbol::Function(id),
            ..
        } => Some(id),
        _ => None,
    }
}

fn sources(module: &Module, global: GlobalId, faults: &[FunctionId]) -> Table<FunctionId, Source> {
    let functions = &module.functions;
    let (mut sources, mut callers) = (
        functions.beside(Source::Unneeded),
        functions.beside(Vec::new()),
    );
    let (mut is_addressed, mut needy) = (functions.beside(false), faults.to_vec());
    for (id, function) in functions.iter() {
        for op in operations(function) {
            match *op {
                Op::WriteGlobal(written, _) if written == global => sources[id] = Source::Adopted,
                Op::ReadGlobal(read) if read == global => needy.push(id),
                Op::Call { function, .. } => callers[function].push(id),
                _ if let Some(handler) = addressed(op) => {
                    is_addressed[handler] = true;
                    needy.push(id);
                }
                _ => {}
            }
        }
    }
    while let Some(id) = needy.pop() {
        if sources[id] != Source::Unneeded {
            continue;
        }
        sources[id] = if faults.contains(&id) {
            Source::Fault
        } else if is_addressed[id] || functions[id].linkage == Linkage::Foreign {
            Source::Global
        } else {
            needy.append(&mut callers[id]);
            Source::Parameter
        };
    }
    sources
}

/// Whether it installs a handler that needs the global, or calls an import whose refusal does.
fn exposes(module: &Module, function: &Function, sources: &Table<FunctionId, Source>) -> bool {
    operations(function).any(|op| match *op {
        Op::Call { function, .. } => module.functions[function].abi_check.is_some(),
        _ => addressed(op).is_some_and(|id| matches!(sources[id], Source::Global | Source::Fault)),
    })
}

fn add(function: &mut Function, op: Op, ty: Type) -> Value {
    function.append(Block::ENTRY, op, ty, Span::default())
}

/// The context that the function starts with. Any code for that goes at the end of its entry block.
fn obtain(
    function: &mut Function,
    source: Source,
    global: GlobalId,
    finder: Option<FunctionId>,
) -> Option<Value> {
    match source {
        Source::Unneeded | Source::Adopted => None,
        Source::Parameter => {
            function.parameters.push(Type::Word);
            Some(function.add_parameter(Block::ENTRY, Type::Word))
        }
        Source::Global => Some(add(function, Op::ReadGlobal(global), Type::Word)),
        Source::Fault => {
            let arguments = vec![add(function, Op::ReadGlobal(global), Type::Word)];
            let find = Op::Call {
                function: finder?,
                arguments,
            };
            let call = add(function, find, Type::Void);
            Some(add(function, Op::Result { call, index: 0 }, Type::Word))
        }
    }
}

/// Replaces each read of the global, and passes the context to each callee that takes it.
fn rewrite(
    function: &mut Function,
    mut context: Option<Value>,
    global: GlobalId,
    sources: &Table<FunctionId, Source>,
    keeps_writes: bool,
) {
    let mut replacements = function.values.beside(None);
    for block in function.blocks.ids() {
        let values = &mut function.values;
        function.blocks[block].body.retain(|&value| {
            match &mut values[value].op {
                &mut Op::ReadGlobal(read) if read == global => {
                    replacements[value] = context;
                    return false;
                }
                &mut Op::WriteGlobal(written, adopted) if written == global => {
                    context = Some(adopted);
                    return keeps_writes;
                }
                Op::Call {
                    function,
                    arguments,
                } if sources[*function] == Source::Parameter => arguments.extend(context),
                _ => {}
            }
            true
        });
    }
    for block in function.blocks.ids() {
        function.each_use_in_mut(block, |used| *used = replacements[*used].unwrap_or(*used));
    }
}
