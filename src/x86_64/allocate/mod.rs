//! Register allocation, in time linear in the function.
//!
//! Virtual registers that are copied to each other and never live at once are joined into a bundle,
//! and a bundle has one home for all its life: a register or a spill slot. Bundles choose in order
//! of importance, each the free register that costs it least, and none is ever evicted.
//!
//! - A call forbids nothing. It saves and restores the live registers that it would change, so
//!   crossing one is only a cost, and next to none in a cold block.
//! - A spilled bundle may still get a register for the length of an innermost loop. That cache is
//!   loaded on the way in, and every write goes to the slot too.
//! - Vectors choose first, and are few enough that each gets a register.
//! - [`Occupancy`] keeps enough registers free at each step for the operands that end up spilled.

mod bundles;
mod check;
mod liveness;
mod occupancy;
mod survey;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use self::bundles::Bundles;
pub use self::check::check;
use self::liveness::Range;
use self::occupancy::Occupancy;
pub use self::survey::Position;
use self::survey::{Occurrence, Survey};
use super::convention::CALLEE_SAVED;
use super::machine::{Function, Virtual};
use super::register::{Class, Register, RegisterSet};
use crate::ir::{Block, Loop, Table};

/// Registers without a prefix byte come first, and among them those that calls change anyway.
const WORD_ORDER: [usize; 15] = [0, 1, 2, 6, 7, 3, 5, 8, 9, 10, 11, 12, 13, 14, 15];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Home {
    Register(Register),
    Slot(u32),
}

pub struct Allocation {
    /// The bundle of each virtual register.
    bundles: Vec<u32>,
    homes: Vec<Option<Home>>,
    /// Each loop's cached bundles.
    caches: Table<Loop, Vec<(u32, Register)>>,
    occupancy: Occupancy,
    /// The position of each block's entry. Its steps follow, and then its exit.
    pub starts: Table<Block, Position>,
    pub slots: u32,
    /// Every register that holds a value or serves as scratch.
    pub used: RegisterSet,
}

impl Allocation {
    fn bundle(&self, register: Register) -> Option<u32> {
        Some(self.bundles[register.virtual_index()?])
    }

    /// Only a virtual register has one.
    pub fn home(&self, register: Register) -> Option<Home> {
        self.homes[self.bundle(register)? as usize]
    }

    pub fn cache(&self, register: Register, within: Option<Loop>) -> Option<Register> {
        let bundle = self.bundle(register)?;
        let mut caches = self.caches[within?].iter();
        caches.find(|cache| cache.0 == bundle).map(|cache| cache.1)
    }

    /// The registers to load on the way into a loop, each with its source.
    pub fn caches(&self, this: Loop) -> impl Iterator<Item = (Register, Home)> {
        let caches = self.caches[this].iter();
        caches.filter_map(|&(bundle, cache)| Some((cache, self.homes[bundle as usize]?)))
    }

    pub fn live_before(&self, position: Position) -> RegisterSet {
        self.occupancy.at(position.read())
    }

    pub fn live_after(&self, position: Position) -> RegisterSet {
        self.occupancy.at(position.write())
    }

    /// The registers that a step may use for its spilled operands, the first to take first.
    pub fn scratch(
        &self,
        position: Position,
        class: Class,
    ) -> impl Iterator<Item = Register> + use<> {
        let free = class.registers() - self.live_before(position) - self.live_after(position);
        (free - CALLEE_SAVED).into_iter().chain(free & CALLEE_SAVED)
    }
}

/// A bundle, or a spilled bundle within one loop, waiting for its turn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    /// How hot its hottest use is.
    rank: u32,
    /// The worth of its uses over its length.
    density: u64,
    bundle: Reverse<u32>,
    within: Option<Loop>,
}

struct Allocator<'a> {
    function: &'a Function,
    survey: &'a Survey,
    bundles: &'a Bundles,
    allocation: Allocation,
    /// The occurrences that each waiting claim to a cache would serve.
    cache_uses: FxHashMap<(u32, Loop), Vec<Occurrence>>,
    /// What it costs to save and restore a register for the caller.
    saving_cost: i64,
}

pub fn allocate(function: &Function) -> Allocation {
    let survey = Survey::new(function);
    let bundles = Bundles::new(&survey, liveness::ranges(function, &survey));
    let entry_weight = function
        .blocks
        .values()
        .next()
        .map_or(0, |entry| entry.weight);
    let mut allocator = Allocator {
        function,
        survey: &survey,
        bundles: &bundles,
        allocation: Allocation {
            bundles: bundles.leaders.clone(),
            homes: vec![None; function.virtuals.len()],
            caches: function.flow.loops.beside(Vec::new()),
            occupancy: Occupancy::new(function, &survey),
            starts: survey.starts.clone(),
            slots: 0,
            used: RegisterSet::NONE,
        },
        cache_uses: FxHashMap::default(),
        saving_cost: i64::from(function.returns()) * survey::crossing_cost(entry_weight).max(3),
    };
    allocator.run();
    allocator.assign_slots();
    let mut allocation = allocator.allocation;
    for (position, class, count) in allocation.occupancy.demands() {
        let scratch: RegisterSet = allocation.scratch(position, class).take(count).collect();
        allocation.used |= scratch;
    }
    allocation
}

impl Allocator<'_> {
    fn run(&mut self) {
        let bundles = self.bundles;
        let mut uses = Vec::new();
        let mut claims = Vec::new();
        for bundle in bundles.all() {
            self.gather_uses(bundle, &mut uses);
            let mut claim = claim(bundle, None, &uses, bundles.ranges(bundle));
            if self.function.virtuals[bundle as usize].is_vector {
                claim.rank = u32::MAX;
            }
            claims.push(claim);
            self.announce_wish(bundle);
        }
        let mut claims = BinaryHeap::from(claims);
        while let Some(Claim { bundle, within, .. }) = claims.pop() {
            let Reverse(bundle) = bundle;
            if let Some(this) = within {
                self.try_cache(bundle, this);
                continue;
            }
            self.gather_uses(bundle, &mut uses);
            let costs = self.move_savings(bundle);
            match self.take_register(bundle, bundles.ranges(bundle), &uses, costs) {
                Some(register) => {
                    self.allocation.homes[bundle as usize] = Some(Home::Register(register))
                }
                None => self.claim_caches(bundle, &uses, &mut claims),
            }
        }
    }

    fn gather_uses(&self, bundle: u32, uses: &mut Vec<Occurrence>) {
        uses.clear();
        for member in self.bundles.members(bundle) {
            uses.extend(self.survey.occurrences.of(member));
        }
    }

    /// Lets the bundles that choose earlier know which register this one would like.
    fn announce_wish(&mut self, bundle: u32) {
        let hints = self
            .bundles
            .members(bundle)
            .flat_map(|member| self.survey.hints.of(member));
        let real = hints.filter(|hint| hint.register.virtual_index().is_none());
        if let Some(hint) = real.max_by_key(|hint| hint.saving) {
            let ranges = self.bundles.ranges(bundle);
            self.allocation.occupancy.wish(ranges, hint.register);
        }
    }

    /// For each register, less the cost of the moves that choosing it would save.
    fn move_savings(&self, bundle: u32) -> [i64; 32] {
        let mut costs = [0; 32];
        for member in self.bundles.members(bundle) {
            for hint in self.survey.hints.of(member) {
                let register = match self.allocation.home(hint.register) {
                    Some(Home::Register(register)) => register,
                    _ => hint.register,
                };
                let ranges = self.bundles.ranges(bundle);
                let spared = hint.spared.filter(|&(at, _)| liveness::crosses(ranges, at));
                if let Some(cost) = costs.get_mut(register.number()) {
                    *cost -= i64::from(hint.saving + spared.map_or(0, |(_, cost)| cost));
                }
            }
        }
        costs
    }

    /// Gives out the cheapest free register, unless staying in memory is cheaper still.
    fn take_register(
        &mut self,
        bundle: u32,
        ranges: &[Range],
        uses: &[Occurrence],
        mut costs: [i64; 32],
    ) -> Option<Register> {
        let Virtual {
            class, is_vector, ..
        } = self.function.virtuals[bundle as usize];
        let occupancy = &mut self.allocation.occupancy;
        occupancy.change_demand(uses, class, -1);
        let (free, wished) = occupancy.free(ranges, class);
        self.survey.add_crossing_costs(ranges, &mut costs);
        let unsaved = CALLEE_SAVED - self.allocation.used;
        let cost = |register: Register| {
            let saving = i64::from(unsaved.contains(register)) * self.saving_cost;
            2 * (costs[register.number()] + saving) + i64::from(wished.contains(register))
        };
        let order = WORD_ORDER.into_iter().chain(16..32).map(Register::new);
        let best = order
            .filter(|&register| free.contains(register))
            .min_by_key(|&free| cost(free));
        let spill_cost: i64 = uses.iter().map(Occurrence::spill_cost).sum();
        let best =
            best.filter(|&best| is_vector || cost(best) <= 2 * (spill_cost + survey::FRAME_COST));
        match best {
            Some(register) => {
                occupancy.occupy(ranges, register, class);
                self.allocation.used.insert(register);
            }
            None => occupancy.change_demand(uses, class, 1),
        }
        best
    }

    fn claim_caches(&mut self, bundle: u32, uses: &[Occurrence], claims: &mut BinaryHeap<Claim>) {
        let mut loops = Vec::new();
        for &one in uses {
            let innermost = self.function.flow.loops.innermost(one.block);
            if let Some(this) = innermost.filter(|&this| self.survey.is_innermost[this]) {
                let uses = self.cache_uses.entry((bundle, this)).or_default();
                loops.extend(uses.is_empty().then_some(this));
                uses.push(one);
            }
        }
        for this in loops {
            let (uses, range) = (&self.cache_uses[&(bundle, this)], self.survey.loops[this]);
            let is_local = |all: &[Range]| {
                all.iter()
                    .all(|part| range.start <= part.start && part.end <= range.end)
            };
            if uses.iter().any(|one| one.weight > 0) && !is_local(self.bundles.ranges(bundle)) {
                claims.push(claim(bundle, Some(this), uses, &[range]));
            }
        }
    }

    fn try_cache(&mut self, bundle: u32, this: Loop) {
        let uses = self.cache_uses.remove(&(bundle, this)).unwrap_or_default();
        let range = self.survey.loops[this];
        if let Some(register) = self.take_register(bundle, &[range], &uses, [0; 32]) {
            self.allocation.caches[this].push((bundle, register));
        }
    }

    /// A linear scan, which takes each bundle to live from its first point to its last.
    fn assign_slots(&mut self) {
        let allocation = &mut self.allocation;
        let spilled = self.bundles.all();
        let spilled = spilled.filter(|&bundle| allocation.homes[bundle as usize].is_none());
        let mut spilled: Vec<_> = spilled
            .map(|bundle| (self.bundles.hull(bundle), bundle))
            .collect();
        spilled.sort_unstable();
        let mut ends = BinaryHeap::new();
        for (hull, bundle) in spilled {
            let slot = match ends.peek() {
                Some(&Reverse((end, slot))) if end <= hull.start => {
                    ends.pop();
                    slot
                }
                _ => ends.len() as u32,
            };
            ends.push(Reverse((hull.end, slot)));
            allocation.homes[bundle as usize] = Some(Home::Slot(slot));
        }
        allocation.slots = ends.len() as u32;
    }
}

fn claim(bundle: u32, within: Option<Loop>, uses: &[Occurrence], ranges: &[Range]) -> Claim {
    let hottest = uses.iter().map(|one| one.weight).max().unwrap_or(0);
    let worth: i64 = uses.iter().map(Occurrence::spill_cost).sum();
    let length: u32 = ranges.iter().map(|range| range.end - range.start).sum();
    Claim {
        rank: hottest.checked_ilog2().map_or(0, |power| power.div_ceil(3)),
        density: ((worth as u64) << 16) / u64::from(length.max(1)),
        bundle: Reverse(bundle),
        within,
    }
}
