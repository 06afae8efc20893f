//! Turns a loop that tests at the top into one that tests at the bottom, saving a jump on each trip.
//!
//! The blocks up to the test are copied to run once on the way in. That costs bytes, so it is done
//! only to inner loops whose test is short.

use crate::ir::{Block, Cfg, Edge, Function, Loop, Op, Terminator};
use crate::opt::analysis::size_of_block;
use crate::opt::copy::{Copier, MOST_PARAMETERS};
use crate::opt::{Change, Context};

const LARGEST_TEST: u32 = 10;

pub fn run(function: &mut Function, context: &Context) -> Change {
    let cfg = context.cfg;
    let is_tight = |this: Loop| {
        let mut warm = cfg
            .loops()
            .blocks(this)
            .iter()
            .filter(|&&block| !cfg.cold[block]);
        warm.all(|&block| !function.operations(&[block]).any(Op::is_call))
    };
    let mut loops = context.hot_inner_loops(function);
    let is_hot = context.hotness.is_hot(context.id);
    loops.retain(|&this| is_tight(this) && (is_hot || context.is_programs_own(function)));
    rotate(function, context, loops)
}

/// Rotates the loop that a recursive function starts with, which brings its base case to the entry.
pub fn opening_loop(function: &mut Function, context: &Context) -> Change {
    let cfg = context.cfg;
    let mut loops = context.hot_inner_loops(function);
    loops.retain(|&this| cfg.preheader(function, this) == Some(Block::ENTRY));
    rotate(function, context, loops)
}

fn rotate(function: &mut Function, context: &Context, loops: Vec<Loop>) -> Change {
    let cfg = context.cfg;
    let mut copier = Copier::default();
    let tests = loops
        .into_iter()
        .filter_map(|this| top_test(function, cfg, this));
    for region in tests.collect::<Vec<_>>() {
        let copy = copier.copy(function, region)[0];
        for &from in cfg.graph.entries_and_latches(region[0]).0 {
            function.edge_mut(from).block = copy;
        }
    }
    copier.finish(function, context)
}

/// The loop's first blocks, if they end in a test that every trip passes on its way to the rest.
fn top_test<'a>(function: &Function, cfg: &'a Cfg, this: Loop) -> Option<&'a [Block]> {
    let loops = cfg.loops();
    let blocks = loops.blocks(this);
    let exits = |block: Block| {
        let terminator = &function.blocks[block].terminator;
        let leaves = |edge: &Edge| !loops.contains(this, edge.block) && !cfg.cold[edge.block];
        matches!(terminator, Terminator::Branch { .. }) && terminator.edges().iter().any(leaves)
    };
    let (_, latches) = cfg.graph.entries_and_latches(blocks[0]);
    if latches.iter().any(|latch| exits(latch.block)) {
        return None;
    }
    let (region, rest) = blocks.split_at(blocks.iter().position(|&block| exits(block))? + 1);
    let (&test, &body) = (region.last()?, rest.first()?);
    let dominates = |block| cfg.dominators().dominates(body, block);
    let is_only_way_on = cfg.only_predecessor(body)?.block == test
        && rest.iter().all(|&block| dominates(block))
        && latches.iter().all(|latch| dominates(latch.block));
    let size: u32 = region
        .iter()
        .map(|&block| size_of_block(function, block))
        .sum();
    let is_plain = function
        .operations(region)
        .all(|op| !op.is_call() && !matches!(op, Op::StackArea(_)));
    let is_narrow = |&block: &Block| function.blocks[block].parameters.len() <= MOST_PARAMETERS;
    (is_only_way_on && region.iter().all(is_narrow) && is_plain && size <= LARGEST_TEST)
        .then_some(region)
}
