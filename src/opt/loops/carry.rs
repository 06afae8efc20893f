//! Hands the element that one trip stores to the next trip, which would load it again.
//!
//! In a running sum or a row of a dynamic programme, that load lies on the loop's critical path, and
//! must wait for the store.

use super::reach::{Slope, Trip};
use super::{Counter, Invariance};
use crate::ir::{Block, Function, Op, Predecessor, Value};
use crate::opt::analysis::Effects;
use crate::opt::edit::{self, Replacements};
use crate::opt::{Change, Context};

struct Carry<'a> {
    trip: Trip<'a>,
    preheader: Block,
    latch: Predecessor,
    counter: Counter,
    load: Value,
    stored: Value,
}

pub fn run(function: &mut Function, context: &Context) -> Change {
    let Some((invariance, loops)) = Invariance::for_hot_loops(function, context) else {
        return Change::Nothing;
    };
    let trips = loops.into_iter().map(|this| Trip::new(&invariance, this));
    let carries: Vec<_> = trips
        .filter_map(|trip| find(function, context, trip))
        .collect();
    if carries.is_empty() {
        return Change::Nothing;
    }
    let mut replacements = Replacements::default();
    for carry in carries {
        replacements.set(carry.load, carry.apply(function));
    }
    replacements.apply(function, context.cfg.order());
    Change::Instructions
}

/// The load opens every trip, so the first can be made before the loop. The store comes in every
/// trip that goes on, and nothing else in the loop writes there.
fn find<'a>(function: &Function, context: &Context, trip: Trip<'a>) -> Option<Carry<'a>> {
    let cfg = context.cfg;
    let blocks = cfg.loops().blocks(trip.this);
    let preheader = cfg.preheader(function, trip.this)?;
    let (_, &[latch]) = cfg.graph.entries_and_latches(blocks[0]) else {
        return None;
    };
    let effects = |op| Effects::of(op, &context.summaries.effects);
    let all = blocks.iter().flat_map(|&block| {
        let operations = function.blocks[block].body.iter();
        operations.map(move |&value| (block, function.op(value)))
    });
    let mut writes = all.filter(|&(_, op)| !effects(op).only_reads());
    let (
        Some((
            home,
            &Op::Store {
                width: 8,
                address,
                offset,
                value: stored,
                ..
            },
        )),
        None,
    ) = (writes.next(), writes.next())
    else {
        return None;
    };
    let steps = |counter: Counter| match trip.slope(function, address, Some(counter.parameter))? {
        Slope::Constant(slope) => Some((counter, slope.checked_mul(counter.step)?)),
        Slope::Invariant => None,
    };
    let counters = Counter::all(function, cfg, blocks[0]);
    let (counter, stride) = counters.into_iter().find_map(steps)?;
    let opening = function.blocks[blocks[0]].body.iter();
    let mut opening = opening.take_while(|&&value| {
        !function.op(value).is_call() && effects(function.op(value)).only_reads()
    });
    let &load = opening.find(|&&value| {
        matches!(*function.op(value), Op::Load { width: 8, address: from, offset: behind, .. }
            if from == address && i64::from(offset) - i64::from(behind) == stride)
            && function.ty(value) == function.ty(stored)
    })?;
    let always_stores = cfg.dominators().dominates(home, latch.block);
    always_stores.then_some(Carry {
        trip,
        preheader,
        latch,
        counter,
        load,
        stored,
    })
}

impl Carry<'_> {
    /// Gives the parameter that takes the load's place.
    fn apply(&self, function: &mut Function) -> Value {
        let entry = Predecessor {
            block: self.preheader,
            edge: 0,
        };
        let header = &function.blocks[function.edge(entry).block];
        let initial = function.edge(entry).pass(header, self.counter.parameter);
        let position = Some((self.counter.parameter, initial));
        let first = edit::extend_block(function, self.preheader, |build| {
            self.trip.evaluate(build, self.load, position)
        });
        function.edge_mut(entry).arguments.push(first);
        function.edge_mut(self.latch).arguments.push(self.stored);
        function.add_parameter(function.edge(entry).block, function.ty(first))
    }
}
