//! The points at which each virtual register is live.
//!
//! A walk back from each use to the definition is exact, but many registers that each live through
//! many blocks would make it quadratic. So the walks share a budget, and a register that overruns
//! its part gets one range without holes, from its definition to its last use or that use's loop.

use smallvec::{SmallVec, smallvec};

use super::survey::{Occurrence, Position, Survey};
use crate::ir::{Block, Table};
use crate::x86_64::machine::Function;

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

pub fn ranges(function: &Function, survey: &Survey) -> Vec<Ranges> {
    let mut walker = Walker {
        function,
        survey,
        ends: function.blocks.beside(0),
        visited: Vec::new(),
        budget: 32 * LONGEST_WALK,
    };
    let registers = 0..function.virtuals.len() as u32;
    registers.map(|register| walker.ranges(register)).collect()
}

/// Whether one of the ranges holds a value from before a step until after it.
pub fn crosses(ranges: &[Range], step: Position) -> bool {
    let after = ranges.partition_point(|range| range.start <= step.read());
    ranges[..after]
        .last()
        .is_some_and(|range| range.end > step.write())
}

struct Walker<'a> {
    function: &'a Function,
    survey: &'a Survey,
    /// Where the register stops being live in each block; 0 in a block not visited.
    ends: Table<Block, u32>,
    visited: Vec<Block>,
    budget: usize,
}

impl Walker<'_> {
    fn ranges(&mut self, register: u32) -> Ranges {
        let occurrences = self.survey.occurrences.of(register);
        let Some(definition) = occurrences.clone().find(|one| one.defines) else {
            return Ranges::new();
        };
        self.budget += ALLOWANCE;
        for one in occurrences.clone() {
            self.reach(one.block, one.point + 1);
        }
        let ranges = match self.walk(definition.block) {
            true => self.visited_ranges(definition),
            false => {
                let end = occurrences
                    .map(|one| self.safe_end(one, definition.block))
                    .max();
                smallvec![Range {
                    start: definition.point,
                    end: end.unwrap_or_default(),
                }]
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
            let predecessors = self.function.flow.graph.predecessors(block);
            spent += predecessors.len();
            if spent > limit {
                self.budget -= limit;
                return false;
            }
            for from in predecessors {
                self.reach(from.block, self.survey.blocks[from.block].end);
            }
        }
        self.budget -= spent;
        true
    }

    fn visited_ranges(&mut self, definition: &Occurrence) -> Ranges {
        self.visited.sort_unstable_by_key(|&block| self.ends[block]);
        let mut ranges = Ranges::new();
        for &block in &self.visited {
            let start = self.survey.blocks[block].start.max(definition.point);
            let end = self.ends[block];
            match ranges.last_mut() {
                Some(last) if last.end == start => last.end = end,
                _ => ranges.push(Range { start, end }),
            }
        }
        ranges
    }

    fn safe_end(&self, occurrence: &Occurrence, home: Block) -> u32 {
        let around = self.function.flow.loop_left(occurrence.block, home);
        around.map_or(occurrence.point + 1, |around| self.survey.loops[around].end)
    }
}
