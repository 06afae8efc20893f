//! The roots of a module: the process's first function, or a library's exports.

use super::threads::Guests;
use super::unit::{Role, Unit};
use super::{c, contexts, thunks};
use crate::abi::SHARES_DESCRIPTORS;
use crate::check::tree::{Foreign, Program};
use crate::ir::{
    self, CallGraph, Emulation, Function, Linkage, Module, Op, StackGuard, Terminator,
};
use crate::lower::analysis::summary::Summary;
use crate::lower::function::body::Body;
use crate::lower::function::builder::Words;
use crate::runtime::{routine, state};

/// The first function prepares what the program turned out to need, runs the top level, and exits.
pub fn lower_program(unit: &mut Unit) {
    let top_level = unit.top_level();
    // All of the program comes before any routine, so that its features are known when they ask.
    for &function in &unit.summary.reached {
        unit.function(function);
    }
    unit.work();

    let is_checked = unit.options.checked_heap;
    let may_recurse = unit.role != Role::Alone || recurses(&unit.module);
    let signature = Function::new(
        "start".into(),
        Linkage::Support,
        vec![ir::Type::Word],
        Vec::new(),
    );
    let entry = unit.build(signature, |body, parameters| {
        if body.unit.has_threads {
            body.begin_threads();
        }
        body.write_state(state!("process start"), parameters[0]);
        if body.unit.role == Role::Host && shares_descriptors(body.unit, [body.unit.program]) {
            body.support(routine!("share descriptors"), &[]);
        }
        if may_recurse || is_checked {
            body.guard_the_stack();
        }
        body.call_function(top_level, Vec::new());
        if body.unit.has_threads {
            body.support(routine!("wait for all threads"), &[]);
        }
        if is_checked {
            body.support(routine!("check for leaks"), &[]);
        }
        let status = body.code.word(0);
        body.support(routine!("exit with"), &[status]);
        body.code.terminate(Terminator::Unreachable);
    });
    unit.module.entry = Some(match unit.summary.calls_c {
        true => c::start_through_libc(unit, entry),
        false => entry,
    });
    add_emulation(unit);
    unit.work();
    if unit.has_threads {
        contexts::pass(unit);
    }
}

impl Body<'_, '_> {
    pub fn guard_the_stack(&mut self) {
        self.support(routine!("guard the stack"), &[]);
        let exhausted = self.unit.routine(routine!("run out of stack"));
        self.unit.module.stack_guard = Some(StackGuard { exhausted });
    }
}

/// Which of these are called is not known until the optimiser has split the words.
pub fn add_emulation(unit: &mut Unit) {
    if unit.options.machine.has_32_bits() {
        unit.module.emulation = Some(Emulation {
            quotient: unit.routine(routine!("emulated quotient")),
            unsigned_quotient: unit.routine(routine!("emulated unsigned quotient")),
            whole_part: unit.routine(routine!("emulated whole part")),
        });
    }
}

/// `symbols` has a list for each program, in the order of its exports.
pub fn lower_libraries<'all>(
    unit: &mut Unit<'all>,
    programs: &'all [Program],
    summaries: &'all [Summary],
    symbols: &[Vec<Foreign>],
) {
    let mut guests = Guests::new(programs);
    for ((program, summary), symbols) in programs.iter().zip(summaries).zip(symbols) {
        unit.enter(program, summary);
        let set_up = (!program.main.body.is_empty()).then(|| top_level_once(unit));
        for (export, symbol) in program.exports.iter().zip(symbols) {
            thunks::export(unit, symbol, export.result.is_some(), set_up, &mut guests);
        }
        add_emulation(unit);
        unit.work();
    }
    if shares_descriptors(unit, programs) {
        let exports = unit
            .module
            .functions
            .values_mut()
            .filter(|function| function.linkage == Linkage::Export);
        for check in exports.filter_map(|export| export.abi_check.as_mut()) {
            check.hash |= SHARES_DESCRIPTORS;
        }
    }
    contexts::pass(unit);
}

/// A function that runs a library's top level the first time that it is called.
fn top_level_once(unit: &mut Unit) -> ir::FunctionId {
    let top_level = unit.top_level();
    let (name, contents) = ("is set up".into(), ir::DataContents::Zeroed(8));
    let once = unit.module.data.push(ir::Data { name, contents });
    let signature = Function::new("set up".into(), Linkage::Support, Vec::new(), Vec::new());
    unit.build(signature, |body, _| {
        let once = body.code.address(once);
        let is_first = body.support_word(routine!("begin once"), &[once]);
        let run = |body: &mut Body| {
            body.code.mark_cold();
            body.call_function(top_level, Vec::new());
            body.support(routine!("excuse leaks"), &[]);
            body.support(routine!("end once"), &[once])
        };
        body.either(is_first, run, |_| Words::new());
        body.code.terminate(Terminator::Return(Vec::new()));
    })
}

/// Whether these programs, or the libraries that they see, fork or execute.
fn shares_descriptors<'all>(
    unit: &Unit,
    programs: impl IntoIterator<Item = &'all Program>,
) -> bool {
    let mut imports = programs.into_iter().flat_map(|program| &program.imports);
    let starters = [routine!("fork process"), routine!("table of words")];
    let starts_programs = starters.into_iter().any(|routine| unit.has_linked(routine));
    starts_programs || imports.any(|import| import.abi_hash & SHARES_DESCRIPTORS != 0)
}

pub fn recurses(module: &Module) -> bool {
    let functions = &module.functions;
    let calls = CallGraph::new(functions.len(), functions.ids(), |id, callees| {
        for instruction in functions[id].values.values() {
            if let Op::Call { function, .. } = instruction.op {
                callees.push(function);
            }
        }
    });
    functions.ids().any(|id| calls.is_recursive(id))
}
