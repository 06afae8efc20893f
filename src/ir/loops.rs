//! Natural loops and how they nest.
//!
//! A loop is a header with the blocks that it dominates and that lead back to it. Headers are taken
//! innermost first, and the walk back from each skips over finished loops, so that every edge is
//! followed once. A cycle with two ways in is not a loop; neither the lowering nor a pass makes one.

use std::ops::Range;

use super::table::id;
use super::{Block, Graph, Table};

id!(Loop);

#[derive(Clone, Debug)]
pub struct Loops {
    loops: Table<Loop, LoopData>,
    innermost: Table<Block, Option<Loop>>,
    order: Vec<Block>,
    places: Table<Block, u32>,
}

#[derive(Clone, Debug)]
struct LoopData {
    header: Block,
    parent: Option<Loop>,
    depth: u32,
    /// Its part of `order`.
    places: Range<u32>,
}

impl Loops {
    pub fn new(graph: &Graph) -> Self {
        let mut loops = Loops {
            loops: Table::default(),
            innermost: graph.beside(None),
            order: graph.order().to_vec(),
            places: graph.beside(u32::MAX),
        };
        loops.find_members(graph);
        loops.arrange(graph);
        loops
    }

    /// Leaves each loop's size as the end of its places.
    fn find_members(&mut self, graph: &Graph) {
        let sources = |block: Block| graph.predecessors(block).iter().map(|from| from.block);
        let mut outermost: Table<Loop, Loop> = Table::default();
        let mut pending = Vec::new();
        for &header in graph.order().iter().rev() {
            let (_, latches) = graph.entries_and_latches(header);
            pending.extend(latches.iter().map(|from| from.block));
            if pending.is_empty() {
                continue;
            }
            let this = self.loops.push(LoopData {
                header,
                parent: None,
                depth: 1,
                places: 0..1,
            });
            outermost.push(this);
            self.innermost[header] = Some(this);
            while let Some(block) = pending.pop() {
                let Some(mut inner) = self.innermost[block] else {
                    self.innermost[block] = Some(this);
                    self.loops[this].places.end += 1;
                    pending.extend(sources(block));
                    continue;
                };
                while outermost[inner] != inner {
                    outermost[inner] = outermost[outermost[inner]];
                    inner = outermost[inner];
                }
                if inner != this {
                    outermost[inner] = this;
                    self.loops[inner].parent = Some(this);
                    self.loops[this].places.end += self.loops[inner].places.end;
                    pending.extend(sources(self.loops[inner].header));
                }
            }
        }
    }

    /// While a loop's places fill, their end is the first that is free.
    fn arrange(&mut self, graph: &Graph) {
        let mut free = 0;
        for &block in graph.order() {
            let headed = self.headed_by(block);
            let (around, size) = match headed {
                Some(this) => (self.loops[this].parent, self.loops[this].places.end),
                None => (self.innermost[block], 1),
            };
            let end = around.map_or(&mut free, |around| &mut self.loops[around].places.end);
            let place = *end;
            *end += size;
            if let Some(this) = headed {
                self.loops[this].places = place..place + 1;
                self.loops[this].depth = around.map_or(1, |around| self.loops[around].depth + 1);
            }
            self.order[place as usize] = block;
            self.places[block] = place;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.loops.is_empty()
    }

    /// Every loop, each before the one around it.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = Loop> + use<> {
        self.loops.ids()
    }

    /// A table with a place for every loop.
    pub fn beside<T: Clone>(&self, fill: T) -> Table<Loop, T> {
        self.loops.beside(fill)
    }

    /// A reverse postorder in which each loop's blocks lie together.
    pub fn order(&self) -> &[Block] {
        &self.order
    }

    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.innermost[block]
    }

    pub fn headed_by(&self, block: Block) -> Option<Loop> {
        self.innermost[block].filter(|&this| self.loops[this].header == block)
    }

    /// How many loops hold the block.
    pub fn depth(&self, block: Block) -> u32 {
        self.innermost[block].map_or(0, |this| self.loops[this].depth)
    }

    pub fn header(&self, this: Loop) -> Block {
        self.loops[this].header
    }

    pub fn parent(&self, this: Loop) -> Option<Loop> {
        self.loops[this].parent
    }

    /// The header first. Inner loops' blocks are among them.
    pub fn blocks(&self, this: Loop) -> &[Block] {
        let Range { start, end } = self.loops[this].places;
        &self.order[start as usize..end as usize]
    }

    /// A block added since the loops were found is in none.
    pub fn contains(&self, this: Loop, block: Block) -> bool {
        let place = self.places.get(block);
        place.is_some_and(|place| self.loops[this].places.contains(place))
    }
}
