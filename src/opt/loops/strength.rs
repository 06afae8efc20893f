//! Replaces a product of an inner loop's counter and an invariant by a counter of its own.
//!
//! Invariants added to the product are taken in too, so `(row - 1) * side + column` becomes one
//! addition a trip. Words wrap, so this is exact.

use smallvec::SmallVec;

use super::{Counter, Invariance};
use crate::ir::{Binary, Block, Cfg, Function, Loop, Op, Predecessor, Type, Value};
use crate::opt::edit::{Builder, Replacements, extend_block};
use crate::opt::{Change, Context};

/// Each new counter takes a register, and often another for its step.
const MOST_PRODUCTS: usize = 3;
const MOST_PROGRESSIONS: usize = 32;

/// A value that is `first` on the first trip, and `step` more on each after it.
#[derive(Clone, Copy)]
struct Progression {
    value: Value,
    first: Value,
    step: Value,
    is_product: bool,
}

pub fn run(function: &mut Function, context: &Context) -> Change {
    let cfg = context.cfg;
    let multiplies = |function: &Function, this| {
        let mut operations = function.operations(cfg.loops().blocks(this));
        operations.any(|op| matches!(*op, Op::Binary(Binary::Multiply, left, _) if function.ty(left) == Type::Word))
    };
    let mut loops = context.hot_inner_loops(function);
    loops.retain(|&this| multiplies(function, this));
    if loops.is_empty() {
        return Change::Nothing;
    }
    let invariance = Invariance::new(function, cfg);
    let mut replacements = Replacements::default();
    for this in loops {
        let header = cfg.loops().header(this);
        let (Some(preheader), (&[entry], &[latch])) = (
            cfg.preheader(function, this),
            cfg.graph.entries_and_latches(header),
        ) else {
            continue;
        };
        let found = find_progressions(function, cfg, &invariance, this, preheader, latch);
        for progression in found.iter().filter(|progression| progression.is_product) {
            let parameter = function.add_parameter(header, Type::Word);
            let next = extend_block(function, latch.block, |build| {
                build.binary(Binary::Add, parameter, progression.step)
            });
            function.edge_mut(entry).arguments.push(progression.first);
            function.edge_mut(latch).arguments.push(next);
            replacements.set(progression.value, parameter);
        }
    }
    replacements.apply(function, cfg.order());
    Change::Instructions
}

/// Works out each one's first value and step in the preheader. Those not used will be swept.
fn find_progressions(
    function: &mut Function,
    cfg: &Cfg,
    invariance: &Invariance,
    this: Loop,
    preheader: Block,
    latch: Predecessor,
) -> SmallVec<[Progression; 8]> {
    let mut found = SmallVec::<[Progression; 8]>::new();
    for counter in Counter::all(function, cfg, cfg.loops().header(this)) {
        found.extend(counter.initial.map(|first| Progression {
            value: counter.parameter,
            first,
            step: function.word(counter.step),
            is_product: false,
        }));
    }
    let blocks = cfg.loops().blocks(this).iter();
    let on_every_trip = blocks.filter(|&&block| cfg.dominators().dominates(block, latch.block));
    let values: Vec<_> = on_every_trip
        .flat_map(|&block| function.blocks[block].body.clone())
        .collect();
    let mut products = 0;
    for value in values {
        if found.len() >= MOST_PROGRESSIONS {
            break;
        }
        let Op::Binary(operation @ (Binary::Add | Binary::Multiply), left, right) =
            *function.op(value)
        else {
            continue;
        };
        let pair = |varying: Value, fixed: Value| {
            let base = found.iter().find(|found| found.value == varying)?;
            invariance
                .holds(function, this, fixed)
                .then_some((*base, fixed))
        };
        let Some((base, fixed)) = pair(left, right).or_else(|| pair(right, left)) else {
            continue;
        };
        // The target multiplies by a constant as cheaply as it keeps another counter.
        if operation == Binary::Multiply {
            products += 1;
            if products > MOST_PRODUCTS || function.op(fixed).is_constant() {
                continue;
            }
        }
        found.push(extend_block(function, preheader, |build| {
            derive(build, value, operation, base, fixed)
        }));
    }
    found
}

fn derive(
    build: &mut Builder,
    value: Value,
    operation: Binary,
    base: Progression,
    fixed: Value,
) -> Progression {
    let multiplies = operation == Binary::Multiply;
    Progression {
        value,
        first: build.binary(operation, base.first, fixed),
        step: if multiplies {
            build.binary(operation, base.step, fixed)
        } else {
            base.step
        },
        is_product: base.is_product || multiplies,
    }
}
