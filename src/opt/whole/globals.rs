//! Finds the globals whose first zero is never read, and makes plain values of those that only the
//! entry touches.

use crate::ir::{Block, Function, FunctionId, GlobalId, Linkage, Module, Op, Symbol, Table, Value};
use crate::opt::edit::Replacements;
use crate::opt::ssa::Variables;
use crate::opt::{Change, Program};

/// Each variable may need an argument on every edge. So beyond a few, their number times that of the
/// entry's blocks is kept under a budget.
const FEW_VARIABLES: usize = 32;
const BUDGET: usize = 1 << 15;

/// The entry runs once, so a global that only it touches is one of its variables.
pub fn localise(program: &mut Program) {
    let Some(entry) = program.module.entry else {
        return;
    };
    let mut is_shared = program.module.globals.beside(false);
    for (_, function, cfg) in program.bodies().filter(|&(id, ..)| id != entry) {
        for op in function.operations(cfg.order()) {
            if let Op::ReadGlobal(global) | Op::WriteGlobal(global, _) = *op {
                is_shared[global] = true;
            }
        }
    }
    let (function, Some(cfg)) = (&mut program.module.functions[entry], &program.cfgs[entry]) else {
        return;
    };
    let mut variables = Variables::default();
    let most = FEW_VARIABLES.max(BUDGET / cfg.order().len());
    let mut names = program.module.globals.beside(None);
    for &block in cfg.order() {
        for &value in &function.blocks[block].body {
            let op = function.op(value);
            if let Op::ReadGlobal(global) | Op::WriteGlobal(global, _) = *op
                && !is_shared[global]
                && (names[global].is_some() || variables.len() < most)
            {
                let ty = program.module.globals[global].ty;
                let variable = *names[global].get_or_insert_with(|| variables.add(ty));
                if matches!(op, Op::WriteGlobal(..)) {
                    variables.set_in(variable, block);
                }
            }
        }
    }
    if variables.is_empty() {
        return;
    }
    let mut replacements = Replacements::default();
    let mut renamer = variables.place(function, cfg, |_, _| true);
    for &block in cfg.dominators().order() {
        renamer.enter(block, cfg.dominators());
        for &value in &function.blocks[block].body {
            if let Op::ReadGlobal(global) | Op::WriteGlobal(global, _) = *function.op(value)
                && let Some(variable) = names[global]
            {
                if let Op::WriteGlobal(_, written) = *function.op(value) {
                    renamer.write(variable, written);
                }
                replacements.set(value, renamer.read(variable));
            }
        }
        renamer.leave(function, block);
    }
    replacements.apply(function, cfg.order());
    program.note(entry, Change::Instructions);
}

/// The first and last points of the entry during which something may happen. Points count the
/// entry's instructions in dominator order, so those that one instruction dominates are a range.
#[derive(Clone, Copy)]
struct Period {
    first: Point,
    last: Point,
}

type Point = (u32, Block);

fn widen(period: &mut Option<Period>, other: Period) {
    let period = period.get_or_insert(other);
    period.first = period.first.min(other.first);
    period.last = period.last.max(other.last);
}

/// A function of the program has its address taken only to start a thread, which cannot run before that.
fn thread_at(module: &Module, function: &Function, value: Value) -> Option<FunctionId> {
    match *function.op(value) {
        Op::Address {
            symbol: Symbol::Function(id),
            ..
        } if module.functions[id].linkage == Linkage::Program => Some(id),
        _ => None,
    }
}

/// For each global, whether one write in the entry comes before every read.
pub fn set_before_read(program: &Program) -> Table<GlobalId, bool> {
    let module = &*program.module;
    let mut is_set = module.globals.beside(false);
    let Some((entry, Some(cfg))) = module.entry.map(|entry| (entry, &program.cfgs[entry])) else {
        return is_set;
    };
    let function = &module.functions[entry];
    let mut running: Table<FunctionId, Option<Period>> = module.functions.beside(None);
    let mut reads = module.globals.beside(None);
    let mut first_writes = module.globals.beside(None);
    let blocks = cfg.dominators().order().iter();
    let instructions = blocks.flat_map(|&block| {
        function.blocks[block]
            .body
            .iter()
            .map(move |&value| (block, value))
    });
    for (count, (block, value)) in (1..).zip(instructions) {
        let (first, last) = ((count, block), (count, block));
        function.op(value).each_operand(|operand| {
            if let Some(thread) = thread_at(module, function, operand) {
                widen(&mut running[thread], Period { first, last });
            }
        });
        match *function.op(value) {
            Op::Call { function, .. } => widen(&mut running[function], Period { first, last }),
            Op::ReadGlobal(global) => widen(&mut reads[global], Period { first, last }),
            Op::WriteGlobal(global, _) => _ = first_writes[global].get_or_insert(first),
            _ => {}
        }
    }

    let calls = &program.summaries.calls;
    let start = (0, function.entry());
    for &block in cfg.order() {
        function.blocks[block].terminator.each_operand(|operand| {
            if let Some(thread) = thread_at(module, function, operand) {
                widen(
                    &mut running[thread],
                    Period {
                        first: start,
                        last: start,
                    },
                );
            }
        });
    }
    for group in calls.components().rev().filter(|&group| group != [entry]) {
        let mut period = None;
        for &id in group {
            let is_thread = module.functions[id].linkage == Linkage::Program;
            let at_any_time = (program.summaries[id].is_exposed && !is_thread).then_some(Period {
                first: start,
                last: start,
            });
            for more in running[id].into_iter().chain(at_any_time) {
                widen(&mut period, more);
            }
        }
        for &id in group {
            let (Some(period), Some(cfg)) = (period, &program.cfgs[id]) else {
                continue;
            };
            let mut addressed = Vec::new();
            module.functions[id].add_addressed_functions(cfg.order(), &mut addressed);
            for other in addressed {
                widen(&mut running[other], period);
            }
            for op in module.functions[id].operations(cfg.order()) {
                match *op {
                    Op::Call { function, .. } => widen(&mut running[function], period),
                    Op::ReadGlobal(global) => widen(&mut reads[global], period),
                    _ => {}
                }
            }
        }
    }
    for global in module.globals.ids() {
        if let (Some(write), Some(read)) = (first_writes[global], reads[global]) {
            is_set[global] = write < read.first && cfg.dominators().dominates(write.1, read.last.1);
        }
    }
    is_set
}
