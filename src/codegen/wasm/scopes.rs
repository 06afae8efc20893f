//! Structured control flow, from a reducible graph, as every graph of the IR is.
//!
//! The blocks keep an order in which every edge leads forwards or to the header of a loop round it, and
//! each loop lies together. A loop's blocks go inside a `loop`. The target of a forward branch follows
//! the end of a `block`, which opens before the first branch to it, and earlier still if it would
//! otherwise cross another scope. This gives the nesting of Ramsey's "Beyond Relooper", in one sweep
//! and with no recursion.

use std::ops::Range;

use crate::ir::{Block, Cfg, Table};

#[derive(Clone, Copy)]
pub struct Scope {
    /// Where a branch to it goes.
    pub target: Block,
    pub is_loop: bool,
    /// The place in the order of the block that it closes before.
    pub end: usize,
}

/// The scopes that open before each place in the order, the outermost first. `first_branches` has the
/// place of the first block that needs a forward branch to each.
pub fn find(cfg: &Cfg, first_branches: &Table<Block, Option<usize>>) -> Vec<Vec<Scope>> {
    let (loops, order) = (cfg.loops(), cfg.loops().order());
    let mut openings = vec![Vec::new(); order.len()];
    // The scopes so far that no other holds, and the loops that have not ended.
    let (mut outermost, mut unfinished) = (Vec::<Range<usize>>::new(), Vec::new());
    let mut add = |mut start: usize, scope: Scope| {
        while let Some(inner) = outermost.pop_if(|inner| inner.end > start) {
            start = start.min(inner.start);
        }
        outermost.push(start..scope.end);
        openings[start].push(scope);
    };
    for (place, &target) in order.iter().enumerate() {
        let scope = |is_loop, end| Scope {
            target,
            is_loop,
            end,
        };
        if let Some(start) = first_branches[target] {
            add(start, scope(false, place));
        }
        if let Some(this) = loops.headed_by(target) {
            unfinished.push((place, scope(true, place + loops.blocks(this).len())));
        }
        while let Some((start, scope)) = unfinished.pop_if(|(_, scope)| scope.end == place + 1) {
            add(start, scope);
        }
    }
    openings.iter_mut().for_each(|scopes| scopes.reverse());
    openings
}
