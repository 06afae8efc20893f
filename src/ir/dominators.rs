//! The dominator tree.
//!
//! Every graph is reducible, so edges that lead backwards make no difference, and one sweep forwards
//! finds each block's immediate dominator: the nearest common ancestor of its predecessors. Jump
//! pointers (Myers, "An applicative random-access stack") keep that search logarithmic where a long
//! chain of blocks all lead to one, as in a long `but if`.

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
        let mut ancestry = Ancestry::with_root(graph.order().len());
        for &block in &graph.order()[1..] {
            let forward = graph.entries_and_latches(block).0.iter();
            let places = forward.map(|from| graph.position(from.block));
            let parent = places.reduce(|one, other| ancestry.nearest_common(one, other));
            ancestry.add_below(parent.unwrap_or_default());
            nodes[block].immediate = parent.map(|parent| graph.order()[parent]);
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

    /// A block's place in [`Dominators::order`].
    pub fn position(&self, block: Block) -> usize {
        self.nodes[block].subtree.start as usize
    }

    /// The tree in preorder, siblings in the graph's order. So a block comes after all its
    /// predecessors, but for those whose edges close a cycle.
    pub fn order(&self) -> &[Block] {
        &self.order
    }
}

/// The tree so far, with blocks named by their places in the graph's order.
struct Ancestry(Vec<Links>);

#[derive(Clone, Copy, Default)]
struct Links {
    depth: usize,
    parent: usize,
    /// An ancestor, perhaps a far one.
    jump: usize,
}

impl Ancestry {
    fn with_root(capacity: usize) -> Self {
        let mut links = Vec::with_capacity(capacity);
        links.push(Links::default());
        Self(links)
    }

    fn add_below(&mut self, parent: usize) {
        let near = self.0[parent];
        let far = self.0[near.jump];
        let is_doubled = near.depth - far.depth == far.depth - self.0[far.jump].depth;
        self.0.push(Links {
            depth: near.depth + 1,
            parent,
            jump: if is_doubled { far.jump } else { parent },
        });
    }

    /// An ancestor comes before its descendants, so the later of the two is the one to move up.
    fn nearest_common(&self, mut one: usize, mut other: usize) -> usize {
        while one != other {
            (one, other) = (one.max(other), one.min(other));
            let Links { parent, jump, .. } = self.0[one];
            one = if jump >= other { jump } else { parent };
        }
        one
    }
}
