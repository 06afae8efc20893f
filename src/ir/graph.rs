//! The control-flow graph of a function: which blocks are reached, in what order, and from where.

use std::ops::Range;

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
    nodes: Table<Block, Node>,
    predecessors: Vec<Predecessor>,
    successors: Vec<Block>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    /// Its place in `order`.
    position: u32,
    /// Its part of `predecessors`: where the edges that lead forwards start, where those that lead
    /// backwards do, and where they end.
    entries: u32,
    latches: u32,
    end: u32,
    /// Its part of `successors`.
    exits: (u32, u32),
}

const UNREACHED: u32 = u32::MAX;

impl Graph {
    /// The function must have a body.
    pub fn new(function: &Function) -> Self {
        let unreached = Node {
            position: UNREACHED,
            entries: 0,
            latches: 0,
            end: 0,
            exits: (0, 0),
        };
        let mut graph = Graph {
            order: Vec::with_capacity(function.blocks.len()),
            nodes: function.blocks.beside(unreached),
            predecessors: Vec::new(),
            successors: Vec::with_capacity(2 * function.blocks.len()),
        };
        graph.search(function);
        graph.find_predecessors();
        graph
    }

    /// Finds the order, and leaves the number of edges to each block as its `end`. Edges are
    /// searched last to first, so that a block's first successor tends to follow it.
    fn search(&mut self, function: &Function) {
        let mut stack = Vec::with_capacity(function.blocks.len());
        stack.push(self.discover(function, Block::ENTRY));
        while let Some((block, pending)) = stack.last_mut() {
            let Some(place) = pending.next_back() else {
                self.order.push(*block);
                stack.pop();
                continue;
            };
            let target = self.successors[place as usize];
            self.nodes[target].end += 1;
            if !self.is_reached(target) {
                stack.push(self.discover(function, target));
            }
        }
        self.order.reverse();
    }

    fn discover(&mut self, function: &Function, block: Block) -> (Block, Range<u32>) {
        let start = self.successors.len() as u32;
        for edge in function.blocks[block].terminator.edges() {
            self.successors.push(edge.block);
        }
        let end = self.successors.len() as u32;
        (self.nodes[block].position, self.nodes[block].exits) = (0, (start, end));
        (block, start..end)
    }

    /// A counting sort of the edges by target. Those that are in when a block's own turn comes are
    /// the ones that lead forwards to it.
    fn find_predecessors(&mut self) {
        let mut total = 0;
        for (position, &block) in (0..).zip(&self.order) {
            let node = &mut self.nodes[block];
            (node.position, node.entries) = (position, total);
            total += std::mem::replace(&mut node.end, total);
        }
        let block = Block::new(0);
        self.predecessors = vec![Predecessor { block, edge: 0 }; total as usize];
        for &block in &self.order {
            self.nodes[block].latches = self.nodes[block].end;
            let (first, last) = self.nodes[block].exits;
            for (edge, &target) in (0..).zip(&self.successors[first as usize..last as usize]) {
                let end = &mut self.nodes[target].end;
                self.predecessors[*end as usize] = Predecessor { block, edge };
                *end += 1;
            }
        }
    }

    /// A table with a place for every block of the function, reached or not.
    pub fn beside<T: Clone>(&self, fill: T) -> Table<Block, T> {
        self.nodes.beside(fill)
    }

    /// Reverse postorder: every edge leads forwards, but for those that close a cycle.
    pub fn order(&self) -> &[Block] {
        &self.order
    }

    pub fn is_reached(&self, block: Block) -> bool {
        self.nodes[block].position != UNREACHED
    }

    /// A reached block's place in [`Graph::order`].
    pub fn position(&self, block: Block) -> usize {
        self.nodes[block].position as usize
    }

    pub fn leads_backwards(&self, from: Block, to: Block) -> bool {
        self.nodes[from].position >= self.nodes[to].position
    }

    /// Whether an edge leads back to the block.
    pub fn is_header(&self, block: Block) -> bool {
        self.nodes[block].latches < self.nodes[block].end
    }

    /// One for each edge to a reached block, in the order of their blocks.
    pub fn predecessors(&self, block: Block) -> &[Predecessor] {
        let Node { entries, end, .. } = self.nodes[block];
        &self.predecessors[entries as usize..end as usize]
    }

    /// Where each of a reached block's edges leads.
    pub fn successors(&self, block: Block) -> &[Block] {
        let (start, end) = self.nodes[block].exits;
        &self.successors[start as usize..end as usize]
    }

    /// The edges into a block, parted into those that lead forwards and those that close a loop.
    pub fn entries_and_latches(&self, block: Block) -> (&[Predecessor], &[Predecessor]) {
        let node = self.nodes[block];
        let entries = (node.latches - node.entries) as usize;
        self.predecessors(block).split_at(entries)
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
