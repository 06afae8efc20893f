//! The process's first function: it prepares what the program turned out to need, runs the top
//! level, and exits.

use super::builder::Builder;
use super::survey::{on_cycles, reversed};
use super::unit::Unit;
use crate::ir::{self, Function, Id, Linkage, Module, Op, StackGuard, Terminator};

/// The state word that holds the stack pointer that the process started with.
pub const PROCESS_START: &str = "process start";

pub fn lower_program(unit: &mut Unit) {
    let top_level = unit.top_level();
    // All of the program comes before any routine, so that its features are known when they ask.
    for &function in &unit.survey.reached {
        unit.function(function);
    }
    unit.work();

    let signature = Function::new(
        "start".into(),
        Linkage::Support,
        vec![ir::Type::Word],
        Vec::new(),
    );
    let (mut code, parameters) = Builder::new(&signature);
    code.emit(
        Op::WriteGlobal(unit.state(PROCESS_START), parameters[0]),
        ir::Type::Void,
    );
    if unit.options.checked_heap || recurses(&unit.module) {
        code.call(unit.routine("guard the stack"), Vec::new(), &[]);
        unit.module.stack_guard = Some(StackGuard {
            exhausted: unit.routine("run out of stack"),
        });
    }
    code.call(top_level, Vec::new(), &[]);
    if unit.options.checked_heap {
        code.call(unit.routine("check for leaks"), Vec::new(), &[]);
    }
    let status = code.word(0);
    code.call(unit.routine("exit with"), vec![status], &[]);
    code.terminate(Terminator::Unreachable);
    unit.module.entry = Some(unit.declare(code.function));
    unit.work();
}

fn recurses(module: &Module) -> bool {
    let callees = |function: &Function| {
        let called = function
            .values
            .values()
            .filter_map(|instruction| match instruction.op {
                Op::Call { function, .. } => Some(function.index()),
                _ => None,
            });
        called.collect()
    };
    let calls: Vec<Vec<usize>> = module.functions.values().map(callees).collect();
    on_cycles(&calls, &reversed(&calls)).contains(&true)
}
