//! The dominator tree, by Lengauer and Tarjan's method with path compression.
//!
//! The simpler iterative method is quadratic where a long chain of blocks all lead to one, as in a
//! long `but if`. Inside this file, blocks go by their place in the graph's depth-first search.

use std::ops::Range;

use super::{Block, Graph, Table};

/// Asked only about reached blocks.
#[derive(Clone, Debug)]
pub struct Dominators {
    nodes: Table<Block, Node>,
    order: Vec<Block>,
}

#[derive(Clone, Debug, Default)]
struct Node {
    immediate: Option<Block>,
    /// The places in `order` of the blocks that it dominates, itself first.
    subtree: Range<u32>,
}

impl Dominators {
    pub fn new(graph: &Graph) -> Self {
        let mut nodes = graph.beside(Node::default());
        let immediate = immediate_dominators(graph);
        for (&(block, _), &above) in graph.search.iter().zip(&immediate).skip(1) {
            nodes[block].immediate = Some(graph.search[above as usize].0);
        }
        // Each subtree's `end` is first its size, and then, as it fills, its first free place.
        for &block in graph.order().iter().rev() {
            nodes[block].subtree.end += 1;
            if let Some(above) = nodes[block].immediate {
                nodes[above].subtree.end += nodes[block].subtree.end;
            }
        }
        let mut order = graph.order().to_vec();
        for &block in graph.order() {
            let size = nodes[block].subtree.end;
            let start = nodes[block].immediate.map_or(0, |above| {
                nodes[above].subtree.end += size;
                nodes[above].subtree.end - size
            });
            nodes[block].subtree = start..start + 1;
            order[start as usize] = block;
        }
        Self { nodes, order }
    }

    /// Only the entry has none.
    pub fn immediate(&self, block: Block) -> Option<Block> {
        self.nodes[block].immediate
    }

    /// Every block dominates itself.
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let place = self.nodes[below].subtree.start;
        self.nodes[above].subtree.contains(&place)
    }

    /// The tree in preorder, siblings in the graph's order. So a block comes after all its
    /// predecessors, but for those whose edges close a cycle.
    pub fn order(&self) -> &[Block] {
        &self.order
    }
}

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Vertex {
    semidominator: u32,
    /// Its parent in the compressed forest of finished vertices.
    ancestor: u32,
    /// The vertex with the least semidominator on the path to `ancestor`.
    least: u32,
    /// A linked list of the vertices whose semidominator it is.
    first_waiting: u32,
    next_waiting: u32,
}

fn immediate_dominators(graph: &Graph) -> Vec<u32> {
    let count = graph.search.len();
    let mut places = graph.beside(NONE);
    let mut vertices = Vec::with_capacity(count);
    for (place, &(block, _)) in (0..).zip(&graph.search) {
        places[block] = place;
        vertices.push(Vertex {
            semidominator: place,
            ancestor: NONE,
            least: place,
            first_waiting: NONE,
            next_waiting: NONE,
        });
    }
    let mut immediate = vec![0; count];
    let mut path = Vec::new();
    for place in (1..count).rev() {
        let (block, parent) = graph.search[place];
        let mut semidominator = parent;
        for from in graph.predecessors(block) {
            let least = least_above(&mut vertices, places[from.block], &mut path);
            semidominator = semidominator.min(vertices[least as usize].semidominator);
        }
        vertices[place].semidominator = semidominator;
        vertices[place].ancestor = parent;
        vertices[place].next_waiting = vertices[semidominator as usize].first_waiting;
        vertices[semidominator as usize].first_waiting = place as u32;

        let mut waiting = std::mem::replace(&mut vertices[parent as usize].first_waiting, NONE);
        while waiting != NONE {
            let least = least_above(&mut vertices, waiting, &mut path);
            let is_lower = vertices[least as usize].semidominator < parent;
            immediate[waiting as usize] = if is_lower { least } else { parent };
            waiting = vertices[waiting as usize].next_waiting;
        }
    }
    for place in 1..count {
        if immediate[place] != vertices[place].semidominator {
            immediate[place] = immediate[immediate[place] as usize];
        }
    }
    immediate
}

/// The vertex with the least semidominator from `start` up to, but without, the root of its tree.
fn least_above(vertices: &mut [Vertex], start: u32, path: &mut Vec<usize>) -> u32 {
    let mut place = start as usize;
    while let Some(above) = vertices.get(vertices[place].ancestor as usize)
        && above.ancestor != NONE
    {
        path.push(place);
        place = vertices[place].ancestor as usize;
    }
    while let Some(place) = path.pop() {
        let above = vertices[vertices[place].ancestor as usize];
        let semidominator = |least: u32| vertices[least as usize].semidominator;
        if semidominator(above.least) < semidominator(vertices[place].least) {
            vertices[place].least = above.least;
        }
        vertices[place].ancestor = above.ancestor;
    }
    vertices[start as usize].least
}
