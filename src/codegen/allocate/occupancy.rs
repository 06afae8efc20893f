//! Which registers are taken at each point.
//!
//! A step's demand is the number of its operands that need a register and have none yet. The
//! invariant is that so many registers are free throughout the step. A step that has none to spare
//! is full, and no value may pass through it in a register.

use std::collections::BTreeSet;
use std::ops::BitOr;

use super::liveness::Range;
use super::uses::Position;
use crate::codegen::register::{Class, Register, RegisterSet};

/// How many entries of one level an entry of the next covers.
const CHUNK: usize = 32;
/// A wish for a register is not announced over a longer range than this.
const LONGEST_WISH: u32 = 256;

#[derive(Clone, Copy, Default)]
pub struct Claims {
    pub taken: RegisterSet,
    /// Those that a bundle which has yet to choose would like.
    pub wished: RegisterSet,
}

impl BitOr for Claims {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            taken: self.taken | other.taken,
            wished: self.wished | other.wished,
        }
    }
}

fn union(claims: &[Claims]) -> Claims {
    claims.iter().fold(Claims::default(), |all, &one| all | one)
}

pub struct Occupancy {
    points: Vec<Claims>,
    /// The union of each whole chunk of points, then of each whole chunk of those, and so on.
    summaries: Vec<Vec<Claims>>,
    demands: Vec<[u8; 2]>,
    greatest_demand: u8,
    /// Steps that were full when last looked at. One that stops many long ranges is found only once.
    suspects: BTreeSet<u32>,
}

impl Occupancy {
    pub fn new(demands: Vec<[u8; 2]>) -> Self {
        let points = 2 * demands.len();
        let lengths = std::iter::successors(Some(points / CHUNK), |length| Some(length / CHUNK));
        let lengths = lengths.take_while(|&length| length > 0);
        Self {
            points: vec![Claims::default(); points],
            summaries: lengths.map(|it| vec![Claims::default(); it]).collect(),
            greatest_demand: demands.as_flattened().iter().copied().max().unwrap_or(0),
            demands,
            suspects: BTreeSet::new(),
        }
    }

    pub fn at(&self, point: u32) -> RegisterSet {
        self.points[point as usize].taken
    }

    /// The claims anywhere in the ranges.
    pub fn within(&self, ranges: &[Range]) -> Claims {
        let mut all = Claims::default();
        for range in ranges {
            let (mut start, mut end) = (range.start as usize, range.end as usize);
            let mut level = &self.points;
            for above in &self.summaries {
                let (first, last) = (start.div_ceil(CHUNK), end / CHUNK);
                if first >= last {
                    break;
                }
                all = all | union(&level[start..first * CHUNK]) | union(&level[last * CHUNK..end]);
                (level, start, end) = (above, first, last);
            }
            all = all | union(&level[start..end]);
        }
        all
    }

    /// Whether no step in the ranges is full. `free` are the registers that no point in them has taken.
    pub fn has_room(
        &mut self,
        ranges: &[Range],
        (class, usable): (Class, RegisterSet),
        mut free: RegisterSet,
    ) -> bool {
        for range in ranges {
            free = free - self.at(range.start & !1) - self.at((range.end - 1) | 1);
        }
        if free.into_iter().nth(self.greatest_demand.into()).is_some() {
            return true;
        }
        let is_full = |&position: &u32| {
            let demand = usize::from(self.demands[position as usize][class as usize]);
            let at = Position(position);
            demand > 0 && demand >= (usable - self.at(at.read()) - self.at(at.write())).len()
        };
        let steps = ranges.iter().map(|it| it.start / 2..it.end.div_ceil(2));
        let mut suspects = steps.clone().flat_map(|steps| self.suspects.range(steps));
        if suspects.any(is_full) {
            return false;
        }
        let full = steps.flatten().find(is_full);
        self.suspects.extend(full);
        full.is_none()
    }

    pub fn occupy(&mut self, ranges: &[Range], register: Register) {
        let claim = Claims {
            taken: RegisterSet::only(register),
            wished: RegisterSet::NONE,
        };
        ranges.iter().for_each(|&range| self.mark(range, claim));
    }

    pub fn wish(&mut self, ranges: &[Range], register: Register) {
        let claim = Claims {
            taken: RegisterSet::NONE,
            wished: RegisterSet::only(register),
        };
        for &range in ranges {
            if range.end - range.start <= LONGEST_WISH {
                self.mark(range, claim);
            }
        }
    }

    #[inline]
    fn mark(&mut self, range: Range, claim: Claims) {
        let (mut start, mut end) = (range.start as usize, range.end as usize);
        let add = |claims: &mut [Claims]| claims.iter_mut().for_each(|it| *it = *it | claim);
        add(&mut self.points[start..end]);
        for level in &mut self.summaries {
            (start, end) = (start / CHUNK, end.div_ceil(CHUNK).min(level.len()));
            if start >= end {
                break;
            }
            add(&mut level[start..end]);
        }
    }

    pub fn change_demand(&mut self, point: u32, class: Class, change: i8) {
        let demand = &mut self.demands[point as usize / 2][class as usize];
        *demand = demand.wrapping_add_signed(change);
    }

    /// The steps that need scratch registers, and how many.
    pub fn demands(&self) -> impl Iterator<Item = (Position, Class, usize)> {
        let demands = (0..)
            .zip(&self.demands)
            .filter(|(_, both)| **both != [0; 2]);
        demands.flat_map(|(position, both)| {
            Class::ALL.map(|class| (Position(position), class, both[class as usize].into()))
        })
    }
}
