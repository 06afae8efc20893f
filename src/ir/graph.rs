//! The control-flow graph of a function: which blocks are reached, in what order, and from where.

use super::{Block, Edge, Function, Id, Table};

/// An edge, named by where it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Predecessor {
    pub block: Block,
    /// Its place among the edges of the block's terminator.
    pub edge: u32,
}

impl Function {
    pub fn edge(&self, from: Predecessor) -> &Edge {
        &self.blocks[from.block].terminator.edges()[from.edge as usize]
    }

    pub fn edge_mut(&mut self, from: Predecessor) -> &mut Edge {
        &mut self.blocks[from.block].terminator.edges_mut()[from.edge as usize]
    }
}

/// A snapshot: it holds until an edge changes. Blocks that the entry does not reach are left out.
#[derive(Clone, Debug)]
pub struct Graph {
    order: Vec<Block>,
    positions: Table<Block, u32>,
    /// The depth-first search's own order, each block with its parent's place in that order.
    pub(super) search: Vec<(Block, u32)>,
    /// Where each block's predecessors start, by position, and where the last block's end.
    starts: Vec<u32>,
    predecessors: Vec<Predecessor>,
}

const UNREACHED: u32 = u32::MAX;

impl Graph {
    /// The function must have a body.
    pub fn new(function: &Function) -> Self {
        let count = function.blocks.len();
        let mut graph = Graph {
            order: Vec::with_capacity(count),
            positions: function.blocks.beside(UNREACHED),
            search: Vec::with_capacity(count),
            starts: Vec::new(),
            predecessors: Vec::new(),
        };
        graph.find_order(function);
        graph.find_predecessors(function);
        graph
    }

    /// Edges are searched last to first, so that a block's first successor tends to follow it.
    fn find_order(&mut self, function: &Function) {
        let edges = |block: Block| function.blocks[block].terminator.edges().iter();
        let entry = function.entry();
        let mut stack = Vec::with_capacity(function.blocks.len());
        stack.push((entry, 0, edges(entry)));
        self.positions[entry] = 0;
        self.search.push((entry, 0));
        while let Some((block, place, pending)) = stack.last_mut() {
            let Some(edge) = pending.next_back() else {
                self.order.push(*block);
                stack.pop();
                continue;
            };
            if self.positions[edge.block] == UNREACHED {
                self.positions[edge.block] = 0;
                self.search.push((edge.block, *place));
                stack.push((edge.block, self.search.len() as u32 - 1, edges(edge.block)));
            }
        }
        self.order.reverse();
        for (position, &block) in self.order.iter().enumerate() {
            self.positions[block] = position as u32;
        }
    }

    /// A counting sort of the edges by target.
    fn find_predecessors(&mut self, function: &Function) {
        self.starts = vec![0; self.order.len() + 1];
        for &block in &self.order {
            for edge in function.blocks[block].terminator.edges() {
                self.starts[self.positions[edge.block] as usize] += 1;
            }
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        let block = Block::new(0);
        self.predecessors = vec![Predecessor { block, edge: 0 }; total as usize];
        for &block in self.order.iter().rev() {
            let edges = function.blocks[block].terminator.edges();
            for (index, edge) in edges.iter().enumerate().rev() {
                let start = &mut self.starts[self.positions[edge.block] as usize];
                *start -= 1;
                let edge = index as u32;
                self.predecessors[*start as usize] = Predecessor { block, edge };
            }
        }
    }

    /// A table with a place for every block of the function, reached or not.
    pub fn beside<T: Clone>(&self, fill: T) -> Table<Block, T> {
        self.positions.beside(fill)
    }

    /// Reverse postorder: every edge leads forwards, but for those that close a cycle.
    pub fn order(&self) -> &[Block] {
        &self.order
    }

    pub fn is_reached(&self, block: Block) -> bool {
        self.positions[block] != UNREACHED
    }

    /// A reached block's place in [`Graph::order`].
    pub fn position(&self, block: Block) -> usize {
        self.positions[block] as usize
    }

    pub fn leads_backwards(&self, from: Block, to: Block) -> bool {
        self.positions[from] >= self.positions[to]
    }

    /// Whether an edge leads back to the block.
    pub fn is_header(&self, block: Block) -> bool {
        let last = self.predecessors(block).last();
        last.is_some_and(|from| self.leads_backwards(from.block, block))
    }

    /// One for each edge to a reached block, in the order of their blocks.
    pub fn predecessors(&self, block: Block) -> &[Predecessor] {
        let position = self.position(block);
        &self.predecessors[self.starts[position] as usize..self.starts[position + 1] as usize]
    }

    /// Which blocks are marked cold, or are entered only from cold blocks.
    pub fn cold_blocks(&self, function: &Function) -> Table<Block, bool> {
        let mut cold = function.blocks.beside(true);
        cold[function.entry()] = function.blocks[function.entry()].cold;
        for &block in &self.order[1..] {
            let from = self.predecessors(block);
            cold[block] = function.blocks[block].cold || from.iter().all(|from| cold[from.block]);
        }
        cold
    }
}
