//! A function's control-flow analyses, each made when first asked for and kept until an edge changes.

use std::cell::OnceCell;

use super::hotness::Frequencies;
use super::{
    Block, Dominators, Function, FunctionId, Graph, Loop, Loops, Predecessor, Table, Terminator,
};

/// Only functions with bodies have one.
pub type Cfgs = Table<FunctionId, Option<Cfg>>;

#[derive(Clone)]
pub struct Cfg {
    pub graph: Graph,
    pub cold: Table<Block, bool>,
    pub has_cycle: bool,
    dominators: OnceCell<Dominators>,
    loops: OnceCell<Loops>,
    pub(super) frequencies: OnceCell<Frequencies>,
}

impl Cfg {
    /// The function must have a body.
    pub fn new(function: &Function) -> Self {
        let graph = Graph::new(function);
        let has_cycle = graph.order().iter().any(|&block| graph.is_header(block));
        Self {
            cold: graph.cold_blocks(function),
            has_cycle,
            graph,
            dominators: OnceCell::new(),
            loops: OnceCell::new(),
            frequencies: OnceCell::new(),
        }
    }

    /// Reverse postorder. In [`Loops::order`], each loop's blocks also lie together.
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
        match self.has_cycle {
            true => self.loops().depth(block),
            false => 0,
        }
    }

    /// The innermost loop that holds the block.
    pub fn innermost_loop(&self, block: Block) -> Option<Loop> {
        self.has_cycle.then(|| self.loops().innermost(block))?
    }

    /// The loops that hold a block, from the inside out.
    pub fn loops_around(&self, block: Block) -> impl Iterator<Item = Loop> {
        std::iter::successors(self.innermost_loop(block), |&inner| {
            self.loops().parent(inner)
        })
    }

    /// The outermost loop that the way from one block to another leaves.
    #[inline]
    pub fn loop_left(&self, from: Block, to: Block) -> Option<Loop> {
        let (mut around, mut left) = (self.innermost_loop(from), None);
        while let Some(this) = around
            && !self.loops().contains(this, to)
        {
            (around, left) = (self.loops().parent(this), around);
        }
        left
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
