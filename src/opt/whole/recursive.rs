//! Inlines a recursive function into itself, so that it makes a fraction of its calls.

use super::splice;
use crate::ir::{Block, Cfg, Edge, Function, Op, Terminator, Type};
use crate::opt::analysis::{Site, size_of_block};
use crate::opt::edit::{self, extend_block};
use crate::opt::{Change, Context};

const LARGEST_BASE_CASE: u32 = 6;
const MOST_PEELED_CALLS: usize = 4;
const LARGEST_RESULT: u32 = 72;
/// Each level keeps values of its own across the innermost call, and registers run out.
const MOST_LEVELS: usize = 3;

/// Makes the test for the base case before each call, since most calls are of that case.
pub fn peel_base_case(function: &mut Function, context: &Context) -> Change {
    let sites = own_calls(function, context, context.cfg);
    if !(1..=MOST_PEELED_CALLS).contains(&sites.len()) {
        return Change::Nothing;
    }
    let Some(onward) = edge_past_base_case(function) else {
        return Change::Nothing;
    };
    let mut test = function.clone();
    let (block, arguments) = (
        test.add_block(),
        test.blocks[Block::ENTRY].parameters.clone(),
    );
    test.blocks[block].span = test.blocks[Block::ENTRY].span;
    let results = extend_block(&mut test, block, |build| {
        let call = build.add(
            Op::Call {
                function: context.id,
                arguments,
            },
            Type::Void,
        );
        let types = (0..).zip(&function.results);
        types
            .map(|(index, &ty)| build.add(Op::Result { call, index }, ty))
            .collect()
    });
    test.blocks[block].terminator = Terminator::Return(results);
    test.blocks[Block::ENTRY].terminator.edges_mut()[onward] = Edge::to(block);
    inline_at(function, &sites, &test, &Cfg::new(&test));
    Change::Edges
}

/// The entry's other edge, if it only tests something and one of its edges returns at once.
fn edge_past_base_case(function: &Function) -> Option<usize> {
    let entry = &function.blocks[Block::ENTRY];
    let Terminator::Branch { edges, .. } = &entry.terminator else {
        return None;
    };
    let is_small = |block| {
        let mut body = function.blocks[block].body.iter();
        size_of_block(function, block) <= LARGEST_BASE_CASE
            && body.all(|&value| {
                edit::is_speculable(function, value)
                    || matches!(function.op(value), Op::ReadGlobal(_))
            })
    };
    let returns = |edge: &Edge| {
        matches!(
            function.blocks[edge.block].terminator,
            Terminator::Return(_)
        ) && is_small(edge.block)
    };
    let base = edges.iter().position(returns)?;
    is_small(Block::ENTRY).then_some(1 - base)
}

pub fn inline_itself(function: &mut Function, context: &Context) -> Change {
    let calls = own_calls(function, context, context.cfg).len() as u32;
    if calls == 0 {
        return Change::Nothing;
    }
    let size: u32 = context
        .cfg
        .order()
        .iter()
        .map(|&block| size_of_block(function, block))
        .sum();
    let copies = std::iter::successors(Some(calls), |copies| copies.checked_mul(calls));
    let totals = copies.scan(size, |total, copies| {
        *total = total.saturating_add(size.saturating_mul(copies));
        (*total <= LARGEST_RESULT).then_some(())
    });
    let levels = totals.take(MOST_LEVELS - 1).count();
    if levels == 0 {
        return Change::Nothing;
    }
    let original = function.clone();
    for _ in 0..levels {
        let sites = own_calls(function, context, &Cfg::new(function));
        inline_at(function, &sites, &original, context.cfg);
    }
    Change::Edges
}

/// None, if the frame holds an area that copies would multiply.
fn own_calls(function: &Function, context: &Context, cfg: &Cfg) -> Vec<Site> {
    if context.summaries[context.id].stack_area > 0 {
        return Vec::new();
    }
    let mut sites = Site::all(function, cfg);
    sites.retain(|site| site.callee == context.id && !cfg.cold[site.block]);
    sites
}

fn inline_at(function: &mut Function, sites: &[Site], body: &Function, cfg: &Cfg) {
    splice::inline_calls(function, sites, |_| (body, cfg));
}
