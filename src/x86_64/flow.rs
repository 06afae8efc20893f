//! A function's control flow, with a guess at how often each block runs.

use crate::ir::{Block, Dominators, Function, Graph, Loop, Loops, Table};

#[derive(Clone)]
pub struct Flow {
    pub graph: Graph,
    pub loops: Loops,
    pub cold: Table<Block, bool>,
}

/// One pass through a hot function, against 1 for a byte of code.
const HOT: u32 = 8;
/// Each loop is taken to turn 2³ times, and to matter no more when it is deeper than four.
const TURNS: u32 = 3;
const DEEPEST: u32 = 4;

impl Flow {
    pub fn new(function: &Function) -> Self {
        let graph = Graph::new(function);
        Self {
            loops: Loops::new(&graph, &Dominators::new(&graph)),
            cold: graph.cold_blocks(function),
            graph,
        }
    }

    /// Definitions come before their uses, and each loop's blocks lie together.
    pub fn order(&self) -> &[Block] {
        self.loops.order()
    }

    /// The loops that hold a block, from the inside out.
    pub fn loops_around(&self, block: Block) -> impl Iterator<Item = Loop> {
        std::iter::successors(self.loops.innermost(block), |&inner| {
            self.loops.parent(inner)
        })
    }

    /// The outermost loop that the way from one block to another leaves.
    pub fn loop_left(&self, from: Block, to: Block) -> Option<Loop> {
        let around = self.loops_around(from);
        around
            .take_while(|&this| !self.loops.contains(this, to))
            .last()
    }

    /// What a cycle spent in each block is worth, in bytes of code: 0 where only size counts.
    pub fn weights(&self, function: &Function, hot: bool) -> Table<Block, u32> {
        // A block's share is the part of its loop's turns in which it runs.
        let mut shares = self.graph.beside(0);
        let mut weights = self.graph.beside(0);
        shares[function.entry()] = HOT;
        for &block in self.order().iter().filter(|&&block| !self.cold[block]) {
            shares[block] = shares[block].clamp(HOT / 4, HOT);
            let depth = self.loops.depth(block).min(DEEPEST);
            if hot || depth > 0 {
                weights[block] = shares[block] << (TURNS * depth);
            }
            let edges = function.blocks[block].terminator.edges().iter();
            let warm = edges.map(|edge| edge.block).filter(|&to| !self.cold[to]);
            let staying = warm
                .clone()
                .filter(|&to| self.loop_left(block, to).is_none());
            let share = shares[block] / staying.count().max(1) as u32;
            for to in warm.filter(|&to| !self.graph.leads_backwards(block, to)) {
                let left = self.loop_left(block, to);
                shares[to] += left.map_or(share, |left| shares[self.loops.header(left)]);
            }
        }
        weights
    }
}
