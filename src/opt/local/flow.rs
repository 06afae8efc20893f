//! Simplifies the control-flow graph.
//!
//! Edges go past blocks that only jump on, a branch that makes no difference becomes a jump, and a
//! block that alone leads to another is joined with it. Afterwards, a block is marked cold only if
//! some branch can avoid it.

use crate::ir::{Block, BlockData, Cfg, Edge, Function, Predecessor, Table, Terminator};
use crate::opt::edit::{self, Replacements};
use crate::opt::{Change, Context};

pub fn run(function: &mut Function, context: &Context) -> Change {
    let cfg = context.cfg;
    if function.blocks.len() == 1 {
        return Change::Nothing;
    }
    let bypassed = bypass(function, cfg);
    let mut entries = count_entries(function, cfg);
    let joined = join(function, cfg, &mut entries);
    let remarked = settle_cold_marks(function, cfg, &entries);
    bypassed.max(Change::Edges.only_if(joined || remarked))
}

/// Goes backwards, so that a block's own edges are final before any edge is led past it.
fn bypass(function: &mut Function, cfg: &Cfg) -> Change {
    let mut is_passable = function.blocks.beside(false);
    for &block in &cfg.order()[1..] {
        is_passable[block] = only_passes_on(function, cfg, block);
    }
    let mut change = Change::Nothing;
    for &block in cfg.order().iter().rev() {
        let count = function.blocks[block].terminator.edges().len();
        // An empty cold block stays, as the mark on its edge, unless the edge is not chosen.
        // So does one that makes a single edge's moves for many cases of a switch.
        let keeps_marks = count > 1 && !cfg.cold[block];
        for from in (0..count as u32).map(|edge| Predecessor { block, edge }) {
            let edge = function.edge(from);
            let target = &function.blocks[edge.block];
            if is_passable[edge.block]
                && let Terminator::Jump(next) = &target.terminator
                && !(keeps_marks && target.cold && !function.blocks[next.block].cold)
                && (count <= 2 || next.arguments.is_empty())
            {
                *function.edge_mut(from) = beyond(target, edge, next);
                change = change.max(Change::Edges);
            }
        }
        let terminator = &function.blocks[block].terminator;
        if let Some(index) = only_real_edge(function, &is_passable, terminator) {
            edit::take_edge(function, block, index);
            change = Change::Unfinished;
        }
    }
    change
}

/// Whether the block does nothing, and its parameters are used only by its jump. A loop keeps its
/// header, and the block before it.
fn only_passes_on(function: &Function, cfg: &Cfg, block: Block) -> bool {
    /// More would multiply the arguments by the edges.
    const MOST_ADDED_ARGUMENTS: usize = 4;
    let data = &function.blocks[block];
    let (Terminator::Jump(next), true) = (&data.terminator, data.body.is_empty()) else {
        return false;
    };
    let is_preheader =
        cfg.graph.is_header(next.block) && !cfg.graph.leads_backwards(block, next.block);
    if cfg.graph.is_header(block) || is_preheader {
        return false;
    }
    let dominates_nothing = cfg.graph.leads_backwards(block, next.block)
        || cfg.graph.entries_and_latches(next.block).0.len() > 1;
    (data.parameters.is_empty() || dominates_nothing)
        && (next.arguments.len() <= data.parameters.len() + MOST_ADDED_ARGUMENTS
            || cfg.only_predecessor(block).is_some())
}

/// The edge that does what `edge` and then `next`, the jump of `passed`, do.
fn beyond(passed: &BlockData, edge: &Edge, next: &Edge) -> Edge {
    let argument = |&value: &_| edge.pass(passed, value);
    Edge {
        block: next.block,
        arguments: next.arguments.iter().map(argument).collect(),
    }
}

/// The edge to take, if all of a branch's or switch's edges that lead anywhere do the same.
fn only_real_edge(
    function: &Function,
    is_passable: &Table<Block, bool>,
    terminator: &Terminator,
) -> Option<usize> {
    edit::selector(terminator)?;
    let edges = terminator.edges().iter().enumerate();
    let mut real = edges.filter_map(|(index, edge)| {
        let target = &function.blocks[edge.block];
        match &target.terminator {
            Terminator::Unreachable if target.body.is_empty() => None,
            Terminator::Jump(next) if is_passable[edge.block] && target.parameters.is_empty() => {
                Some((index, next))
            }
            _ => Some((index, edge)),
        }
    });
    let Some((index, first)) = real.next() else {
        return Some(0);
    };
    real.all(|(_, edge)| edge == first).then_some(index)
}

/// How many edges from reached blocks lead to each block. The entry counts as led to twice.
fn count_entries(function: &Function, cfg: &Cfg) -> Table<Block, u32> {
    let mut entries = function.blocks.beside(0);
    entries[function.entry()] = 2;
    for &block in cfg.order() {
        if entries[block] > 0 {
            for edge in function.blocks[block].terminator.edges() {
                entries[edge.block] += 1;
            }
        }
    }
    entries
}

fn join(function: &mut Function, cfg: &Cfg, entries: &mut Table<Block, u32>) -> bool {
    let mut replacements = Replacements::default();
    let mut changed = false;
    for &block in cfg.order() {
        while entries[block] > 0
            && let Terminator::Jump(edge) = &mut function.blocks[block].terminator
            && entries[edge.block] == 1
        {
            let (target, arguments) = (edge.block, std::mem::take(&mut edge.arguments));
            let mut next = std::mem::take(&mut function.blocks[target]);
            entries[target] = 0;
            for (parameter, argument) in next.parameters.into_iter().zip(arguments) {
                replacements.set(parameter, argument);
            }
            let data = &mut function.blocks[block];
            data.body.append(&mut next.body);
            (data.terminator, data.span) = (next.terminator, next.span);
            data.cold |= next.cold;
            changed = true;
        }
    }
    replacements.apply(function, cfg.order());
    changed
}

/// Marks the ways out of the process, and unmarks a block that a warm one cannot avoid.
fn settle_cold_marks(function: &mut Function, cfg: &Cfg, entries: &Table<Block, u32>) -> bool {
    let entry = function.entry();
    let mut changed = std::mem::take(&mut function.blocks[entry].cold);
    let mut is_warm = function.blocks.beside(false);
    is_warm[entry] = true;
    let returns = |&block: &Block| {
        entries[block] > 0 && matches!(function.blocks[block].terminator, Terminator::Return(_))
    };
    let can_return = cfg.order().iter().rev().any(returns);
    for &block in cfg.order().iter().filter(|&&block| entries[block] > 0) {
        if !is_warm[block] {
            continue;
        }
        let ends = |data: &BlockData| matches!(data.terminator, Terminator::Unreachable);
        let is_cold = |data: &BlockData| data.cold || (ends(data) && can_return);
        let edges = function.blocks[block].terminator.edges();
        let has_choice = edges
            .iter()
            .any(|edge| !is_cold(&function.blocks[edge.block]));
        for index in 0..edges.len() {
            let target = function.blocks[block].terminator.edges()[index].block;
            let cold = has_choice && !is_warm[target] && is_cold(&function.blocks[target]);
            changed |= std::mem::replace(&mut function.blocks[target].cold, cold) != cold;
            is_warm[target] |= !cold;
        }
    }
    changed
}
