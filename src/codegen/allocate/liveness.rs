//! The points at which each virtual register is live.
//!
//! A walk back from each use to the definition is exact, but many registers that each live through
//! many blocks would make it quadratic. So the walks share a budget, and a register that overruns
//! its part gets one range without holes, from its definition to its last use or that use's loop.

use smallvec::SmallVec;

use super::uses::{Occurrence, Position, Uses};
use crate::codegen::machine::Run;
use crate::ir::{Block, Cfg, Table};

/// The end is not part of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Range {
    pub start: u32,
    pub end: u32,
}

/// In order, and apart from each other.
pub type Ranges = SmallVec<[Range; 2]>;

/// In blocks: the most that one walk may visit, and what each register adds to the budget.
const LONGEST_WALK: usize = 2048;
const ALLOWANCE: usize = 24;

pub fn ranges(cfg: &Cfg, uses: &Uses) -> Vec<Ranges> {
    let mut walker = None;
    let mut all = Vec::with_capacity(uses.extents.len());
    for (register, extent) in (0..).zip(&uses.extents) {
        all.push(match extent.definition.zip(extent.last) {
            None => Ranges::new(),
            Some(((home, start), (block, last))) if block == home => single(start, last + 1),
            Some((definition, _)) => {
                let walker = walker.get_or_insert_with(|| Walker::new(cfg, uses));
                walker.ranges(register, definition)
            }
        });
    }
    all
}

fn single(start: u32, end: u32) -> Ranges {
    Ranges::from_buf_and_len([Range { start, end }; 2], 1)
}

/// Whether one of the ranges holds a value from before a step until after it.
pub fn crosses(ranges: &[Range], step: Position) -> bool {
    let after = ranges.partition_point(|range| range.start <= step.read());
    ranges[..after]
        .last()
        .is_some_and(|range| range.end > step.write())
}

/// A block, by its place in the order of the points.
#[derive(Clone, Copy)]
struct Node {
    points: Range,
    predecessors: Run,
    /// Where the register stops being live in it; 0 if it has not been visited.
    live_end: u32,
}

struct Walker<'a> {
    cfg: &'a Cfg,
    uses: &'a Uses,
    places: Table<Block, u32>,
    nodes: Vec<Node>,
    predecessors: Vec<u32>,
    visited: Vec<u32>,
    budget: usize,
}

impl<'a> Walker<'a> {
    fn new(cfg: &'a Cfg, uses: &'a Uses) -> Self {
        let order = cfg.loops().order();
        let mut places = uses.blocks.beside(0);
        (0..)
            .zip(order)
            .for_each(|(place, &block)| places[block] = place);
        let mut predecessors = Vec::with_capacity(2 * order.len());
        let node = |&block: &Block| {
            let start = predecessors.len();
            let edges = cfg.graph.predecessors(block).iter();
            predecessors.extend(edges.map(|from| places[from.block]));
            Node {
                points: uses.blocks[block],
                predecessors: Run::since(start, &predecessors),
                live_end: 0,
            }
        };
        Self {
            cfg,
            uses,
            nodes: order.iter().map(node).collect(),
            places,
            predecessors,
            visited: Vec::with_capacity(order.len()),
            budget: 32 * LONGEST_WALK + ALLOWANCE * uses.extents.len(),
        }
    }

    fn ranges(&mut self, register: u32, (home, start): (Block, u32)) -> Ranges {
        let occurrences = &self.uses.occurrences;
        occurrences.each(register, |one| {
            let place = self.places[one.block];
            let end = &mut self.nodes[place as usize].live_end;
            if *end == 0 {
                self.visited.push(place);
            }
            *end = (one.point + 1).max(*end);
        });
        let home_place = self.places[home];
        if self.walk(home_place) {
            return self.take_ranges(home_place, start);
        }
        for place in self.visited.drain(..) {
            self.nodes[place as usize].live_end = 0;
        }
        let mut end = 0;
        occurrences.each(register, |one| end = end.max(self.safe_end(one, home)));
        single(start, end)
    }

    /// Fails if it takes too long.
    fn walk(&mut self, home: u32) -> bool {
        let (nodes, visited) = (&mut self.nodes[..], &mut self.visited);
        let limit = self.budget.min(LONGEST_WALK);
        let (mut next, mut spent) = (0, 0);
        while let Some(&place) = visited.get(next) {
            next += 1;
            if place == home {
                continue;
            }
            let predecessors = nodes[place as usize].predecessors;
            spent += predecessors.len();
            if spent > limit {
                self.budget -= limit;
                return false;
            }
            for &from in predecessors.of(&self.predecessors) {
                let node = &mut nodes[from as usize];
                if std::mem::replace(&mut node.live_end, node.points.end) == 0 {
                    visited.push(from);
                }
            }
        }
        self.budget -= spent;
        true
    }

    /// The ranges of the visited blocks, which it leaves unvisited. The first is the definition's.
    fn take_ranges(&mut self, home: u32, definition: u32) -> Ranges {
        let mut ranges = Ranges::new();
        let mut open = Range {
            start: definition,
            end: std::mem::take(&mut self.nodes[home as usize].live_end),
        };
        let mut take = |node: &mut Node| {
            if node.live_end != 0 {
                if node.points.start != open.end {
                    ranges.push(open);
                    open.start = node.points.start;
                }
                open.end = std::mem::take(&mut node.live_end);
            }
        };
        // Where the visited blocks lie close together, to pass over the rest is quicker than to sort.
        let last = self.visited.iter().copied().fold(home, u32::max);
        if (last - home) as usize <= 8 * self.visited.len() {
            self.nodes[home as usize..=last as usize]
                .iter_mut()
                .for_each(take);
        } else {
            self.visited.sort_unstable();
            (self.visited.iter()).for_each(|&place| take(&mut self.nodes[place as usize]));
        }
        self.visited.clear();
        ranges.push(open);
        ranges
    }

    fn safe_end(&self, occurrence: &Occurrence, home: Block) -> u32 {
        let around = self.cfg.loop_left(occurrence.block, home);
        around.map_or(occurrence.point + 1, |around| self.uses.loops[around].end)
    }
}
