//! A function's control flow, with a guess at how often each block runs.
//!
//! Code is worth making fast only on a way round a loop, or through a hot function, that passes no
//! cold block and no system call. Everything else is made small.

use crate::ir::{Block, Function, FunctionId, Graph, Loop, Loops, Op, Table, Terminator, Value};

#[derive(Clone)]
pub struct Flow {
    pub graph: Graph,
    pub loops: Loops,
    pub cold: Table<Block, bool>,
    /// What a cycle spent in each block is worth, in bytes of code: 0 where only size counts.
    pub weights: Table<Block, u32>,
}

/// One pass through a hot function, against 1 for a byte of code.
pub const HOT: u32 = 8;
/// Each loop is taken to turn 2³ times, and to matter no more when it is deeper than four.
const TURNS: u32 = 3;
const DEEPEST: usize = 4;

impl Flow {
    pub fn new(function: &Function) -> Self {
        let graph = Graph::new(function);
        Self {
            loops: Loops::new(&graph),
            cold: graph.cold_blocks(function),
            weights: graph.beside(0),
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

    /// Sets the weights as if the function were hot. Says whether every call of it is slow.
    pub fn weigh(
        &mut self,
        function: &Function,
        is_slow_call: impl Fn(FunctionId) -> bool,
    ) -> bool {
        let is_slow = |&value: &Value| match *function.op(value) {
            Op::SystemCall(_) => true,
            Op::Call { function, .. } => is_slow_call(function),
            _ => false,
        };
        let mut quick = self.graph.beside(false);
        for &block in self.order() {
            quick[block] = !self.cold[block] && !function.blocks[block].body.iter().any(is_slow);
        }
        let mut spins = self.loops.beside(true);
        let mut shares = self.shares(function, &quick, &mut spins);
        if spins.values().any(|&spins| !spins) {
            shares = self.shares(function, &quick, &mut spins.clone());
        }
        let mut is_always_slow = true;
        for &block in self
            .loops
            .order()
            .iter()
            .rev()
            .filter(|&&block| shares[block] > 0)
        {
            let terminator = &function.blocks[block].terminator;
            let returns = matches!(terminator, Terminator::Return(_));
            let goes_on = terminator.edges().iter().any(|edge| {
                match self.graph.leads_backwards(block, edge.block) {
                    true => self
                        .loops
                        .headed_by(edge.block)
                        .is_some_and(|this| spins[this]),
                    false => self.weights[edge.block] > 0,
                }
            });
            is_always_slow &= !returns;
            if returns || goes_on {
                let depth = self
                    .loops_around(block)
                    .filter(|&this| spins[this])
                    .take(DEEPEST)
                    .count();
                self.weights[block] = shares[block] << (TURNS * depth as u32);
            }
        }
        is_always_slow
    }

    /// The part of its loop's turns in which each block runs, or 0 if it is only reached slowly.
    /// A loop that `spins` counts however it was entered; it is told which really can turn quickly.
    fn shares(
        &self,
        function: &Function,
        quick: &Table<Block, bool>,
        spins: &mut Table<Loop, bool>,
    ) -> Table<Block, u32> {
        let mut shares = self.graph.beside(0);
        let mut on_entry = self.loops.beside(0);
        shares[Block::ENTRY] = HOT;
        for &block in self.order() {
            if let Some(this) = self.loops.headed_by(block) {
                on_entry[this] = shares[block];
                if std::mem::take(&mut spins[this]) && shares[block] == 0 {
                    shares[block] = HOT;
                }
            }
            if shares[block] == 0 || !quick[block] {
                shares[block] = 0;
                continue;
            }
            shares[block] = shares[block].clamp(HOT / 4, HOT);
            let edges = function.blocks[block].terminator.edges().iter();
            let likely = edges.map(|edge| edge.block).filter(|&to| quick[to]);
            let staying = likely
                .clone()
                .filter(|&to| self.loop_left(block, to).is_none());
            let share = shares[block].div_ceil(staying.count().max(1) as u32);
            for to in likely {
                let share = self
                    .loop_left(block, to)
                    .map_or(share, |left| on_entry[left]);
                match self.loops.headed_by(to) {
                    Some(this) if self.graph.leads_backwards(block, to) => spins[this] |= share > 0,
                    _ => shares[to] = (shares[to] + share).min(HOT),
                }
            }
        }
        shares
    }

    /// For a function that is not hot after all: only its loops are worth any bytes.
    pub fn cool(&mut self) {
        self.weights
            .values_mut()
            .filter(|weight| **weight <= HOT)
            .for_each(|weight| *weight = 0);
    }
}
