//! Writes out in full a hot inner loop that makes a small, constant number of trips.
//!
//! The copies are chained in front of the loop, which is always right. Folding their tests then
//! leaves nothing that leads to the loop itself.

use super::Counter;
use crate::ir::{Block, Cfg, Function, Loop, Op, Predecessor, Terminator};
use crate::opt::analysis::size_of_block;
use crate::opt::copy::Copier;
use crate::opt::evaluate::compare_words;
use crate::opt::{Change, Context, edit};

const MOST_TESTS: u32 = 9;
const LARGEST_RESULT: u32 = 56;

pub fn run(function: &mut Function, context: &Context) -> Change {
    let cfg = context.cfg;
    let mut copier = Copier::default();
    for this in context.hot_inner_loops(function) {
        let blocks = cfg.loops().blocks(this);
        let header = blocks[0];
        let (&[entry], &[latch]) = cfg.graph.entries_and_latches(header) else {
            continue;
        };
        let size: u32 = blocks
            .iter()
            .map(|&block| size_of_block(function, block))
            .sum();
        let calls = |op: &Op| matches!(op, Op::Call { .. } | Op::SystemCall(_) | Op::StackArea(_));
        if !context.is_hot(function, entry.block)
            || size > LARGEST_RESULT
            || function.operations(blocks).any(calls)
        {
            continue;
        }
        let on_every_trip = blocks
            .iter()
            .filter(|&&block| cfg.dominators().dominates(block, latch.block));
        let counts = on_every_trip.filter_map(|&block| count_tests(function, cfg, this, block));
        let Some(count) = counts.min().filter(|count| count * size <= LARGEST_RESULT) else {
            continue;
        };
        let latch_place = blocks
            .iter()
            .take_while(|&&block| block != latch.block)
            .count();
        let mut way_in = entry;
        for _ in 0..count {
            let copies = copier.copy(function, blocks);
            function.edge_mut(way_in).block = copies[0];
            way_in = Predecessor {
                block: copies[latch_place],
                ..latch
            };
        }
    }
    copier.finish(function, context)
}

/// How many times the block's branch runs, if it leaves the loop by comparing a counter's constants.
fn count_tests(function: &Function, cfg: &Cfg, this: Loop, block: Block) -> Option<u32> {
    let Terminator::Branch { condition, edges } = &function.blocks[block].terminator else {
        return None;
    };
    let Op::Compare(test, left, right) = *function.op(*condition) else {
        return None;
    };
    let ((base, offset), limit) = (edit::split_offset(function, left), function.as_word(right)?);
    let header = cfg.loops().header(this);
    let place = function.blocks[header]
        .parameters
        .binary_search(&base)
        .ok()?;
    let counter = Counter::at(function, cfg, header, place)?;
    let first = function.as_word(counter.initial?)?.wrapping_add(offset);
    (1..=MOST_TESTS).find(|&count| {
        let tested = first.wrapping_add(counter.step.wrapping_mul((count - 1).into()));
        let edge = &edges[usize::from(!compare_words(test, tested, limit))];
        !cfg.loops().contains(this, edge.block)
    })
}
