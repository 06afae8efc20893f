//! Joins virtual registers that are copied to each other and never live at once.

use std::cmp::Reverse;

use super::liveness::{Range, Ranges};
use super::uses::{Affinity, Extent, Lists, Worth};

/// Joining takes time in proportion to the ranges, so a bundle with this many stops growing.
const MOST_RANGES: usize = 256;

/// A bundle goes by the index of one of its registers, its leader.
pub struct Bundles {
    pub leaders: Vec<u32>,
    /// Each bundle's members form a ring.
    next: Vec<u32>,
    /// Empty but for leaders. Ranges that touch stay apart: no value crosses the step between.
    ranges: Vec<Ranges>,
    worths: Vec<Worth>,
}

impl Bundles {
    pub fn new(mut affinities: Vec<Affinity>, extents: &[Extent], ranges: Vec<Ranges>) -> Self {
        let mut bundles = Bundles {
            leaders: (0..ranges.len() as u32).collect(),
            next: (0..ranges.len() as u32).collect(),
            ranges,
            worths: extents.iter().map(|extent| extent.worth).collect(),
        };
        affinities.sort_by_key(|affinity| Reverse(affinity.importance));
        for affinity in affinities {
            let [first, second] = affinity
                .between
                .map(|member| bundles.leaders[member as usize]);
            if first != second {
                bundles.try_join(first as usize, second as usize);
            }
        }
        bundles
    }

    fn try_join(&mut self, first: usize, second: usize) {
        let (small, large) = match self.ranges[first].len() < self.ranges[second].len() {
            true => (first, second),
            false => (second, first),
        };
        let overlaps = |range: &Range| {
            let others = &self.ranges[large];
            let later = others.partition_point(|other| other.end <= range.start);
            others
                .get(later)
                .is_some_and(|other| other.start < range.end)
        };
        if self.ranges[large].len() >= MOST_RANGES || self.ranges[small].iter().any(overlaps) {
            return;
        }
        for range in std::mem::take(&mut self.ranges[small]) {
            let place = self.ranges[large].partition_point(|other| *other < range);
            self.ranges[large].insert(place, range);
        }
        let mut member = small;
        while self.leaders[member] != large as u32 {
            self.leaders[member] = large as u32;
            member = self.next[member] as usize;
        }
        self.next.swap(small, large);
        let worth = self.worths[small];
        self.worths[large].add(worth);
    }

    pub fn all(&self) -> impl Iterator<Item = u32> {
        (0..self.ranges.len() as u32).filter(|&bundle| !self.ranges(bundle).is_empty())
    }

    /// Visits the lists of all its members.
    #[inline]
    pub fn each_in<T>(&self, bundle: u32, lists: &Lists<T>, mut visit: impl FnMut(&T)) {
        let mut member = bundle;
        loop {
            lists.each(member, &mut visit);
            member = self.next[member as usize];
            if member == bundle {
                return;
            }
        }
    }

    pub fn worth(&self, bundle: u32) -> Worth {
        self.worths[bundle as usize]
    }

    pub fn ranges(&self, bundle: u32) -> &[Range] {
        &self.ranges[bundle as usize]
    }

    /// From its first point to its last.
    pub fn hull(&self, bundle: u32) -> Range {
        let ranges = self.ranges(bundle);
        Range {
            start: ranges.first().map_or(0, |range| range.start),
            end: ranges.last().map_or(0, |range| range.end),
        }
    }
}
