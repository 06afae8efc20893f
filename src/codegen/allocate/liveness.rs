//! The points at which each virtual register is live.
//!
//! A walk back from each use to the definition is exact, but many registers that each live through
//! many blocks would make it quadratic. So the walks share a budget, and a register that overruns
//! its part gets one range without holes, from its definition to its last use or that use's loop.

use smallvec::SmallVec;

use super::uses::{Occurrence, Position, Uses};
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
    let mut walker = Walker {
        cfg,
        uses,
        ends: uses.blocks.beside(0),
        visited: Vec::with_capacity(cfg.order().len()),
        budget: 32 * LONGEST_WALK,
    };
    let registers = 0..uses.extents.len() as u32;
    registers.map(|register| walker.ranges(register)).collect()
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

struct Walker<'a> {
    cfg: &'a Cfg,
    uses: &'a Uses,
    /// Where the register stops being live in each block; 0 in a block not visited.
    ends: Table<Block, u32>,
    visited: Vec<Block>,
    budget: usize,
}

impl Walker<'_> {
    #[inline]
    fn ranges(&mut self, register: u32) -> Ranges {
        let extent = &self.uses.extents[register as usize];
        let Some(((home, start), (block, last))) = extent.definition.zip(extent.last) else {
            return Ranges::new();
        };
        self.budget += ALLOWANCE;
        match block == home {
            true => single(start, last + 1),
            false => self.ranges_across_blocks(register, home, start),
        }
    }

    fn ranges_across_blocks(&mut self, register: u32, home: Block, start: u32) -> Ranges {
        let occurrences = &self.uses.occurrences;
        occurrences.each(register, |one| self.reach(one.block, one.point + 1));
        let ranges = match self.walk(home) {
            true => self.visited_ranges(start),
            false => {
                let mut end = 0;
                occurrences.each(register, |one| end = end.max(self.safe_end(one, home)));
                single(start, end)
            }
        };
        for block in self.visited.drain(..) {
            self.ends[block] = 0;
        }
        ranges
    }

    fn reach(&mut self, block: Block, end: u32) {
        if self.ends[block] == 0 {
            self.visited.push(block);
        }
        self.ends[block] = self.ends[block].max(end);
    }

    /// Fails if it takes too long.
    fn walk(&mut self, home: Block) -> bool {
        let limit = self.budget.min(LONGEST_WALK);
        let (mut next, mut spent) = (0, 0);
        while let Some(&block) = self.visited.get(next) {
            next += 1;
            if block == home {
                continue;
            }
            let predecessors = self.cfg.graph.predecessors(block);
            spent += predecessors.len();
            if spent > limit {
                self.budget -= limit;
                return false;
            }
            for from in predecessors {
                self.reach(from.block, self.uses.blocks[from.block].end);
            }
        }
        self.budget -= spent;
        true
    }

    fn visited_ranges(&mut self, definition: u32) -> Ranges {
        // The walk mostly went backwards.
        self.visited.reverse();
        self.visited.sort_unstable_by_key(|&block| self.ends[block]);
        let mut ranges = Ranges::new();
        for &block in &self.visited {
            let start = self.uses.blocks[block].start.max(definition);
            let end = self.ends[block];
            match ranges.last_mut() {
                Some(last) if last.end == start => last.end = end,
                _ => ranges.push(Range { start, end }),
            }
        }
        ranges
    }

    fn safe_end(&self, occurrence: &Occurrence, home: Block) -> u32 {
        let around = self.cfg.loop_left(occurrence.block, home);
        around.map_or(occurrence.point + 1, |around| self.uses.loops[around].end)
    }
}
