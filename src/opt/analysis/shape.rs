//! A function's control-flow analyses, each made when first asked for and kept until an edge changes.

use std::cell::OnceCell;

use super::Effects;
use crate::ir::{
    Block, Dominators, Function, FunctionId, Graph, Loop, Loops, Predecessor, Table, Terminator,
};

pub struct Shape {
    pub graph: Graph,
    pub cold: Table<Block, bool>,
    pub has_cycle: bool,
    dominators: OnceCell<Dominators>,
    loops: OnceCell<Loops>,
    waiting_loops: OnceCell<Table<Loop, bool>>,
}

impl Shape {
    pub fn new(function: &Function) -> Self {
        let graph = Graph::new(function);
        let has_cycle = graph.order().iter().any(|&block| graph.is_header(block));
        Self {
            cold: graph.cold_blocks(function),
            has_cycle,
            graph,
            dominators: OnceCell::new(),
            loops: OnceCell::new(),
            waiting_loops: OnceCell::new(),
        }
    }

    pub fn order(&self) -> &[Block] {
        self.graph.order()
    }

    /// Whether it has too many blocks for work that is not strictly linear.
    pub fn is_vast(&self) -> bool {
        self.order().len() >= 2000
    }

    pub fn dominators(&self) -> &Dominators {
        self.dominators.get_or_init(|| Dominators::new(&self.graph))
    }

    pub fn loops(&self) -> &Loops {
        self.loops.get_or_init(|| Loops::new(&self.graph))
    }

    /// How many loops hold the block.
    pub fn depth(&self, block: Block) -> u32 {
        if self.has_cycle {
            self.loops().depth(block)
        } else {
            0
        }
    }

    /// The innermost loop that holds the block, unless it calls the kernel on every trip.
    pub fn busy_loop(
        &self,
        function: &Function,
        effects: &Table<FunctionId, Effects>,
        block: Block,
    ) -> Option<Loop> {
        let this = self.has_cycle.then(|| self.loops().innermost(block))??;
        let waiting = self
            .waiting_loops
            .get_or_init(|| self.find_waiting_loops(function, effects));
        (!waiting[this]).then_some(this)
    }

    fn find_waiting_loops(
        &self,
        function: &Function,
        effects: &Table<FunctionId, Effects>,
    ) -> Table<Loop, bool> {
        let loops = self.loops();
        let mut waiting = loops.beside(false);
        for &block in self.order() {
            let mut around = loops.innermost(block).filter(|_| {
                function
                    .operations(&[block])
                    .any(|op| Effects::of(op, effects).always_waits)
            });
            while let Some(this) = around
                && let (_, [.., latch]) = self.graph.entries_and_latches(loops.header(this))
                && self.dominators().dominates(block, latch.block)
                && !std::mem::replace(&mut waiting[this], true)
            {
                around = loops.parent(this);
            }
        }
        waiting
    }

    /// The one edge that leads to the block, if there is just one.
    pub fn only_predecessor(&self, block: Block) -> Option<Predecessor> {
        match *self.graph.predecessors(block) {
            [only] => Some(only),
            _ => None,
        }
    }

    /// The block that alone enters the loop, if it does nothing else.
    pub fn preheader(&self, function: &Function, this: Loop) -> Option<Block> {
        let ([entry], _) = self.graph.entries_and_latches(self.loops().header(this)) else {
            return None;
        };
        matches!(function.blocks[entry.block].terminator, Terminator::Jump(_))
            .then_some(entry.block)
    }

    /// The loops that hold no other.
    pub fn inner_loops(&self) -> Vec<Loop> {
        if !self.has_cycle {
            return Vec::new();
        }
        let loops = self.loops();
        let mut is_outer = loops.beside(false);
        for parent in loops.all().filter_map(|this| loops.parent(this)) {
            is_outer[parent] = true;
        }
        loops.all().filter(|&this| !is_outer[this]).collect()
    }
}
