//! Which registers are taken at each point.
//!
//! A step's demand is the number of its operands that need a register and have none yet. The
//! invariant is that so many registers are free throughout the step. A step that has none to
//! spare is marked full, and no value may pass through it in a register.

use super::liveness::Range;
use super::survey::{Occurrence, Position, Survey};
use crate::x86_64::machine::Function;
use crate::x86_64::register::{Class, RSP, Register, RegisterSet};

/// How many points one summary covers.
const CHUNK: usize = 64;
/// A wish for a register is not announced over a longer range than this.
const LONGEST_WISH: u32 = 256;

pub struct Occupancy {
    /// The taken registers in the low half, and those wished for in the high half. Nobody has or
    /// wants `rsp`, so its two bits mark the step as full of words and of floats.
    points: Vec<u64>,
    /// The union of each chunk of points.
    summaries: Vec<u64>,
    demands: Vec<[u8; 2]>,
}

fn full_mark(class: Class) -> u64 {
    1 << (RSP.number() + 32 * class as usize)
}

impl Occupancy {
    pub fn new(function: &Function, survey: &Survey) -> Self {
        let positions = survey.positions();
        let mut demands = vec![[0; 2]; positions];
        for (index, register) in (0..).zip(&function.virtuals) {
            for one in survey
                .occurrences
                .of(index)
                .filter(|one| one.needs_register)
            {
                demands[one.point as usize / 2][register.class as usize] += 1;
            }
        }
        Self {
            points: vec![0; 2 * positions],
            summaries: vec![0; (2 * positions).div_ceil(CHUNK)],
            demands,
        }
    }

    pub fn at(&self, point: u32) -> RegisterSet {
        RegisterSet(self.points[point as usize] as u32) - RegisterSet::of(&[RSP])
    }

    /// The registers free in all the ranges, and those that somebody would like there.
    pub fn free(&self, ranges: &[Range], class: Class) -> (RegisterSet, RegisterSet) {
        let union = |masks: &[u64]| masks.iter().fold(0, |all, mask| all | mask);
        let mut all = 0;
        for range in ranges {
            let (start, end) = (range.start as usize, range.end as usize);
            let (first, last) = (start.div_ceil(CHUNK), end / CHUNK);
            if first >= last {
                all |= union(&self.points[start..end]);
                continue;
            }
            all |=
                union(&self.points[start..first * CHUNK]) | union(&self.points[last * CHUNK..end]);
            for summaries in self.summaries[first..last].chunks(CHUNK) {
                all |= union(summaries);
                if unclaimed(all, class).is_empty() {
                    break;
                }
            }
        }
        (unclaimed(all, class), RegisterSet((all >> 32) as u32))
    }

    pub fn occupy(&mut self, ranges: &[Range], register: Register, class: Class) {
        for &range in ranges {
            self.mark(range, 1 << register.number());
            for position in range.start as usize / 2..range.end.div_ceil(2) as usize {
                if self.demands[position][class as usize] > 0 {
                    self.review(position, class);
                }
            }
        }
    }

    pub fn wish(&mut self, ranges: &[Range], register: Register) {
        for &range in ranges
            .iter()
            .filter(|range| range.end - range.start <= LONGEST_WISH)
        {
            self.mark(range, 1 << (32 + register.number()));
        }
    }

    fn mark(&mut self, range: Range, mark: u64) {
        let (start, end) = (range.start as usize, range.end as usize);
        let summaries = &mut self.summaries[start / CHUNK..end.div_ceil(CHUNK)];
        summaries.iter_mut().for_each(|mask| *mask |= mark);
        self.points[start..end]
            .iter_mut()
            .for_each(|mask| *mask |= mark);
    }

    pub fn change_demand(&mut self, occurrences: &[Occurrence], class: Class, change: i8) {
        for one in occurrences.iter().filter(|one| one.needs_register) {
            let position = one.point as usize / 2;
            let demand = &mut self.demands[position][class as usize];
            *demand = demand.wrapping_add_signed(change);
            self.review(position, class);
        }
    }

    /// Marks a step as full, or as full no longer.
    fn review(&mut self, position: usize, class: Class) {
        let (read, write) = (2 * position, 2 * position + 1);
        let taken = RegisterSet((self.points[read] | self.points[write]) as u32);
        let demand = usize::from(self.demands[position][class as usize]);
        let is_full = demand > 0 && demand >= (class.registers() - taken).len();
        if is_full != (self.points[read] & full_mark(class) != 0) {
            self.points[read] ^= full_mark(class);
            self.points[write] ^= full_mark(class);
            let chunk = self.points[read / CHUNK * CHUNK..].iter().take(CHUNK);
            self.summaries[read / CHUNK] = chunk.fold(0, |all, mask| all | mask);
        }
    }

    /// The steps that need scratch registers, and how many.
    pub fn demands(&self) -> Vec<(Position, Class, usize)> {
        let mut all = Vec::new();
        for (position, demands) in (0..)
            .zip(&self.demands)
            .filter(|(_, both)| **both != [0; 2])
        {
            for class in [Class::Word, Class::Float] {
                all.push((Position(position), class, demands[class as usize].into()));
            }
        }
        all
    }
}

fn unclaimed(mask: u64, class: Class) -> RegisterSet {
    match mask & full_mark(class) {
        0 => class.registers() - RegisterSet(mask as u32),
        _ => RegisterSet::NONE,
    }
}
