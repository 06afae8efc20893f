//! Loop versioning: gives a hot inner loop a twin without its bounds checks.
//!
//! A check whose index moves steadily with the loop's counter passes on every trip if it passes at
//! both ends of the counter's range. That is tested once, before the loop. If all such tests pass,
//! the loop runs without those checks. If not, a cold copy of the loop runs as it was written.
//!
//! Where one of the other checks fails before its trip has had any effect, the trip is begun again
//! in the cold copy. The fast loop then never goes on from a failure, so it can rely on each check.

use super::Invariance;
use super::reach::{MODEST, Reach, Slope, Trip};
use crate::ir::{
    Binary, Block, Condition, Edge, Function, Loop, Op, Predecessor, Regions, Terminator, Value,
};
use crate::opt::analysis::{Effects, Places, size_of_block};
use crate::opt::copy::Copier;
use crate::opt::edit::{self, Builder};
use crate::opt::{Change, Context};

const LARGEST_LOOP: u32 = 160;
/// A loop is worth copying if it loses a check for every so many instructions after the first so many.
const SIZE_PER_CHECK: u32 = 16;

/// A branch with one cold way.
#[derive(Clone, Copy)]
struct Check {
    failure: Predecessor,
    condition: Value,
}

/// That `base` plus each offset from `least` to `most` is below `length`, all over a counter's reach.
struct Span {
    base: Value,
    length: Value,
    least: i64,
    most: i64,
    slope: Slope,
    reach: Reach,
}

#[derive(Default)]
struct Plan {
    spans: Vec<Span>,
    /// Checks that come out the same on every trip.
    steady: Vec<Check>,
    removed: Vec<Predecessor>,
    restarted: Vec<Predecessor>,
}

pub fn run(function: &mut Function, context: &Context) -> Change {
    let cfg = context.cfg;
    let Some((invariance, loops)) = Invariance::for_hot_loops(function, context) else {
        return Change::Nothing;
    };
    let plan = |this: Loop| {
        let preheader = cfg
            .preheader(function, this)
            .filter(|&block| context.is_hot(function, block))?;
        let size: u32 = cfg
            .loops()
            .blocks(this)
            .iter()
            .map(|&block| size_of_block(function, block))
            .sum();
        let plan_with = |lengths_stay| {
            let trip = Trip {
                invariance: &invariance,
                this,
                lengths_stay,
            };
            make_plan(function, context, trip).map(|plan| (trip, preheader, plan))
        };
        let planned =
            (size <= LARGEST_LOOP).then(|| plan_with(true).or_else(|| plan_with(false)))??;
        (size <= SIZE_PER_CHECK * (planned.2.removed.len() as u32 + 1)).then_some(planned)
    };
    let plans: Vec<_> = loops.into_iter().filter_map(plan).collect();
    let mut copier = Copier::default();
    for (trip, preheader, plan) in plans {
        let blocks = cfg.loops().blocks(trip.this);
        let slow = copier.copy(function, blocks);
        for &block in &slow {
            let edges = function.blocks[block].terminator.edges_mut().iter_mut();
            edges
                .filter(|edge| edge.block == blocks[0])
                .for_each(|edge| edge.block = slow[0]);
        }
        test_first(function, &mut copier, trip, &plan, preheader, slow[0]);
        let arguments = function.blocks[blocks[0]].parameters.clone();
        let restart = cold_way(
            function,
            &mut copier,
            blocks[0],
            Edge {
                block: slow[0],
                arguments,
            },
        );
        for failure in plan.restarted {
            *function.edge_mut(failure) = restart.clone();
        }
        for failure in plan.removed {
            edit::take_edge(function, failure.block, 1 - failure.edge as usize);
        }
    }
    copier.finish(function, context)
}

fn make_plan(function: &Function, context: &Context, trip: Trip) -> Option<Plan> {
    let cfg = context.cfg;
    let blocks = cfg.loops().blocks(trip.this);
    let effects = |op: &Op| Effects::of(op, &context.summaries.effects);
    let mut plan = Plan::default();
    // For each block that the fast loop reaches, whether its trip may have had an effect by its end.
    let mut reached: Vec<(Block, bool)> = Vec::new();
    for &block in blocks {
        let stays =
            |from: &&Predecessor| !plan.removed.contains(from) && !plan.restarted.contains(from);
        let entries = cfg.graph.entries_and_latches(block).0.iter().filter(stays);
        let befores =
            entries.filter_map(|from| reached.iter().find(|before| before.0 == from.block));
        let Some(mut has_acted) = befores
            .map(|before| before.1)
            .max()
            .or((block == blocks[0]).then_some(false))
        else {
            continue;
        };
        for op in function.operations(&[block]) {
            has_acted |= !effects(op).only_reads();
            if trip.lengths_stay
                && effects(op)
                    .writes
                    .meets(Places::of_regions(Regions::LENGTH))
            {
                return None;
            }
        }
        reached.push((block, has_acted));
        let Some(check) = check_at(function, context, block) else {
            continue;
        };
        let failed = function.edge(check.failure).block;
        let only_fails = function.blocks[failed].terminator.edges().len() < 2
            && !function.operations(&[failed]).any(Op::is_call);
        if plan.move_before_loop(function, context, trip, check) {
            plan.removed.push(check.failure);
        } else if !has_acted && only_fails && cfg.loops().contains(trip.this, failed) {
            plan.restarted.push(check.failure);
        }
    }
    (!plan.spans.is_empty()).then_some(plan)
}

fn check_at(function: &Function, context: &Context, block: Block) -> Option<Check> {
    let Terminator::Branch { condition, edges } = &function.blocks[block].terminator else {
        return None;
    };
    let edge = match edges.each_ref().map(|edge| context.cfg.cold[edge.block]) {
        [true, false] => 0,
        [false, true] => 1,
        _ => return None,
    };
    Some(Check {
        failure: Predecessor { block, edge },
        condition: *condition,
    })
}

impl Plan {
    /// Says whether the check can be made before the loop, and notes how.
    fn move_before_loop(
        &mut self,
        function: &Function,
        context: &Context,
        trip: Trip,
        check: Check,
    ) -> bool {
        if trip.slope(function, check.condition, None) == Some(Slope::Constant(0)) {
            self.steady.push(check);
            return true;
        }
        let (index, length) = match (function.op(check.condition), check.failure.edge) {
            (&Op::Compare(Condition::Below, index, length), 1)
            | (&Op::Compare(Condition::AboveOrEqual, index, length), 0) => (index, length),
            _ => return false,
        };
        let (base, offset) = edit::split_offset(function, index);
        if trip.slope(function, length, None).is_none() || offset.unsigned_abs() > MODEST as u64 {
            return false;
        }
        let reaches = Reach::all(
            function,
            context.cfg,
            trip.invariance,
            trip.this,
            check.failure.block,
        );
        let sloped = |reach: Reach| Some((reach, trip.slope(function, base, Some(reach.counter))?));
        let Some((reach, slope)) = reaches.into_iter().find_map(sloped) else {
            return false;
        };
        let is_same = |span: &&mut Span| {
            (span.base, function.op(span.length), span.reach) == (base, function.op(length), reach)
        };
        match self.spans.iter_mut().find(is_same) {
            Some(span) => (span.least, span.most) = (span.least.min(offset), span.most.max(offset)),
            None => self.spans.push(Span {
                base,
                length,
                least: offset,
                most: offset,
                slope,
                reach,
            }),
        }
        true
    }
}

/// Makes the preheader lead to the loop only if every test passes, and else to `slow`.
fn test_first(
    function: &mut Function,
    copier: &mut Copier,
    trip: Trip,
    plan: &Plan,
    preheader: Block,
    slow: Block,
) {
    let enter = std::mem::take(&mut function.blocks[preheader].terminator);
    let arguments = enter.edges()[0].arguments.clone();
    let fallback = cold_way(
        function,
        copier,
        preheader,
        Edge {
            block: slow,
            arguments,
        },
    );
    let mut tests = Vec::new();
    edit::extend_block(function, preheader, |build| {
        for check in &plan.steady {
            tests.push((
                trip.evaluate(build, check.condition, None),
                1 - check.failure.edge as usize,
            ));
        }
        for span in &plan.spans {
            tests.extend(span.tests(build, trip).into_iter().map(|test| (test, 0)));
        }
    });
    let mut block = preheader;
    for (condition, passing_edge) in tests {
        let next = copier.add_block(function, preheader);
        let mut edges = [fallback.clone(), fallback.clone()];
        edges[passing_edge].block = next;
        function.blocks[block].terminator = Terminator::Branch { condition, edges };
        block = next;
    }
    function.blocks[block].terminator = enter;
}

impl Span {
    /// Two indices in order and within the length are as far apart as whole numbers would be,
    /// provided that the distance itself does not wrap.
    fn tests(&self, build: &mut Builder, trip: Trip) -> Vec<Value> {
        let mut tests = Vec::new();
        let (low, high) = self.reach.ends(build, &mut tests);
        let at = |build: &mut Builder, position| {
            trip.evaluate(build, self.base, Some((self.reach.counter, position)))
        };
        let (mut first, mut last) = (at(build, low), at(build, high));
        match self.slope {
            Slope::Constant(..0) => (first, last) = (last, first),
            Slope::Constant(_) => {}
            Slope::Invariant => {
                let second = build.with_word(Binary::Add, low, 1);
                let second = at(build, second);
                let slope = build.binary(Binary::Subtract, second, first);
                tests.push(build.compare_word(Condition::Below, slope, MODEST));
            }
        }
        if !matches!(self.slope, Slope::Constant(-1..=1)) || self.least != self.most {
            let distance = build.binary(Binary::Subtract, high, low);
            tests.push(build.compare_word(Condition::Below, distance, MODEST));
        }
        let first = build.with_word(Binary::Add, first, self.least);
        let last = build.with_word(Binary::Add, last, self.most);
        let length = trip.evaluate(build, self.length, None);
        tests.push(build.compare(Condition::BelowOrEqual, first, last));
        tests.push(build.compare(Condition::Below, last, length));
        tests
    }
}

/// An edge to a new cold block, which stands where `place` does and takes `edge`.
fn cold_way(function: &mut Function, copier: &mut Copier, place: Block, edge: Edge) -> Edge {
    let block = copier.add_block(function, place);
    function.blocks[block].cold = true;
    function.blocks[block].terminator = Terminator::Jump(edge);
    Edge::to(block)
}
