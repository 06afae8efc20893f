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
mod uses;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use self::bundles::Bundles;
pub use self::check::check;
use self::liveness::Range;
use self::occupancy::Occupancy;
pub use self::uses::Position;
use self::uses::{CostTable, Hint, Occurrence, Uses, Worth};
use super::machine::{Function, Virtual};
use super::register::{Class, Register, RegisterFile, RegisterSet};
use super::target::Target;
use crate::ir::{Block, Loop, Loops, Table};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Home {
    Register(Register),
    Slot(u32),
}

pub struct Allocation {
    registers: &'static RegisterFile,
    /// The bundle of each virtual register, and its home.
    bundles: Vec<u32>,
    homes: Vec<Option<Home>>,
    /// Each loop's cached bundles.
    caches: Table<Loop, Vec<(u32, Register)>>,
    occupancy: Occupancy,
    blocks: Table<Block, Range>,
    pub slots: u32,
    /// Every register that holds a value or serves as scratch.
    pub used: RegisterSet,
    /// The blocks that name a value whose home is a spill slot or a register saved for the caller.
    pub needs_frame: Table<Block, bool>,
}

impl Allocation {
    /// Only a virtual register has one.
    #[inline]
    pub fn home(&self, register: Register) -> Option<Home> {
        self.homes[register.virtual_index()?]
    }

    #[inline]
    pub fn cache(&self, register: Register, within: Option<Loop>) -> Option<Register> {
        let mut caches = self.caches[within?].iter();
        let bundle = self.bundles[register.virtual_index()?];
        caches.find(|cache| cache.0 == bundle).map(|cache| cache.1)
    }

    /// The registers to load on the way into a loop, each with its source.
    pub fn caches(&self, this: Loop) -> impl Iterator<Item = (Register, Home)> {
        let caches = self.caches[this].iter();
        caches.filter_map(|&(bundle, cache)| Some((cache, self.homes[bundle as usize]?)))
    }

    /// The position of a block's entry. Its steps follow, and then its exit.
    pub fn start(&self, block: Block) -> Position {
        Position(self.blocks[block].start / 2)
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
        let taken = self.live_before(position) | self.live_after(position);
        let (free, kept) = (
            self.registers.usable(class) - taken,
            self.registers.callee_saved,
        );
        (free - kept).into_iter().chain(free & kept)
    }
}

/// A bundle, or a spilled bundle within one loop, waiting for its turn. The greatest goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    /// How hot its hottest use is, and in the lower bits, the worth of its uses over its length.
    priority: u64,
    bundle: Reverse<u32>,
}

impl Claim {
    const RANK_SHIFT: u32 = 56;

    fn new(bundle: u32, worth: Worth, ranges: &[Range]) -> Self {
        let length: u32 = ranges.iter().map(|range| range.end - range.start).sum();
        let rank = worth.hottest.checked_ilog2().map_or(0, |it| it.div_ceil(3));
        let density = (u64::from(worth.spill_cost) << 16) / u64::from(length.max(1));
        Self {
            priority: u64::from(rank) << Self::RANK_SHIFT | density,
            bundle: Reverse(bundle),
        }
    }
}

/// The occurrences of a spilled bundle within one loop.
#[derive(Default)]
struct CacheUses {
    occurrences: Vec<Occurrence>,
    worth: Worth,
}

struct Allocator<'a> {
    registers: &'static RegisterFile,
    virtuals: &'a [Virtual],
    loops: &'a Loops,
    weights: &'a Table<Block, u32>,
    uses: &'a Uses,
    bundles: &'a Bundles,
    occupancy: Occupancy,
    /// For each bundle.
    homes: Vec<Option<Home>>,
    caches: Table<Loop, Vec<(u32, Register)>>,
    used: RegisterSet,
    cache_claims: BinaryHeap<(Claim, Loop)>,
    cache_uses: FxHashMap<(u32, Loop), CacheUses>,
    /// What it costs to save and restore a register for the caller.
    saving_cost: i64,
}

pub fn allocate<T: Target>(function: &Function<T>) -> Allocation {
    let registers: &RegisterFile = &const { T::REGISTERS };
    let mut uses = Uses::new(function);
    let ranges = liveness::ranges(function.cfg, &uses);
    let bundles = Bundles::new(std::mem::take(&mut uses.affinities), &uses.extents, ranges);
    let saving = (registers.costs).crossing(Class::Word, function.weights[Block::ENTRY]);
    let mut allocator = Allocator {
        registers,
        virtuals: &function.virtuals,
        loops: function.loops,
        weights: function.weights,
        occupancy: Occupancy::new(std::mem::take(&mut uses.demands)),
        uses: &uses,
        bundles: &bundles,
        homes: vec![None; function.virtuals.len()],
        caches: function.loops.beside(Vec::new()),
        used: function.lent,
        cache_claims: BinaryHeap::new(),
        cache_uses: FxHashMap::default(),
        saving_cost: i64::from(function.returns) * i64::from(saving),
    };
    allocator.run();
    let slots = allocator.assign_slots();
    allocator.spread_homes();
    let needs_frame = allocator.find_frame_users(slots > 0, function.returns);
    let mut allocation = Allocation {
        registers,
        homes: allocator.homes,
        caches: allocator.caches,
        occupancy: allocator.occupancy,
        used: allocator.used,
        bundles: bundles.leaders,
        blocks: uses.blocks,
        slots,
        needs_frame,
    };
    if slots > 0 {
        let demands = allocation.occupancy.demands();
        let scratch =
            demands.flat_map(|(at, class, count)| allocation.scratch(at, class).take(count));
        allocation.used |= scratch.collect();
    }
    allocation
}

impl Allocator<'_> {
    fn run(&mut self) {
        let bundles = self.bundles;
        let mut claims = Vec::with_capacity(self.virtuals.len());
        for bundle in bundles.all() {
            let mut claim = Claim::new(bundle, bundles.worth(bundle), bundles.ranges(bundle));
            if self.virtuals[bundle as usize].is_vector {
                claim.priority |= u64::MAX << Claim::RANK_SHIFT;
            }
            claims.push(claim);
            self.announce_wish(bundle);
        }
        claims.sort_unstable();
        loop {
            let next = claims.last();
            match self.cache_claims.peek() {
                Some(&(claim, this)) if Some(&claim) >= next => {
                    self.cache_claims.pop();
                    self.try_cache(claim.bundle.0, this);
                }
                _ => match claims.pop() {
                    Some(claim) => self.find_home(claim.bundle.0),
                    None => return,
                },
            }
        }
    }

    /// Lets the bundles that choose earlier know which register this one would like.
    fn announce_wish(&mut self, bundle: u32) {
        let mut best: Option<Hint> = None;
        self.bundles.each_in(bundle, &self.uses.hints, |hint| {
            let is_real = hint.register.virtual_index().is_none();
            if is_real && best.is_none_or(|best| hint.saving >= best.saving) {
                best = Some(*hint);
            }
        });
        if let Some(hint) = best {
            let ranges = self.bundles.ranges(bundle);
            self.occupancy.wish(ranges, hint.register);
        }
    }

    fn find_home(&mut self, bundle: u32) {
        let (bundles, occurrences) = (self.bundles, &self.uses.occurrences);
        let (ranges, worth) = (bundles.ranges(bundle), bundles.worth(bundle));
        let class = self.virtuals[bundle as usize].class;
        let change_demands = |occupancy: &mut Occupancy, change| {
            bundles.each_in(bundle, occurrences, |one| {
                if one.needs_register {
                    occupancy.change_demand(one.point, class, change);
                }
            })
        };
        match self.take_register(bundle, true, ranges, worth, change_demands) {
            Some(register) => self.homes[bundle as usize] = Some(Home::Register(register)),
            None => self.claim_caches(bundle),
        }
    }

    fn try_cache(&mut self, bundle: u32, this: Loop) {
        let uses = self.cache_uses.remove(&(bundle, this)).unwrap_or_default();
        let class = self.virtuals[bundle as usize].class;
        let change_demands = |occupancy: &mut Occupancy, change| {
            for one in uses.occurrences.iter().filter(|one| one.needs_register) {
                occupancy.change_demand(one.point, class, change);
            }
        };
        let ranges = [self.uses.loops[this]];
        let taken = self.take_register(bundle, false, &ranges, uses.worth, change_demands);
        self.caches[this].extend(taken.map(|register| (bundle, register)));
    }

    /// Gives out the cheapest free register, unless staying in memory is cheaper still.
    fn take_register(
        &mut self,
        bundle: u32,
        follows_hints: bool,
        ranges: &[Range],
        worth: Worth,
        change_demands: impl Fn(&mut Occupancy, i8),
    ) -> Option<Register> {
        let kind = self.virtuals[bundle as usize];
        let usable = self.registers.usable(kind.class);
        let claims = self.occupancy.within(ranges);
        let free = usable - claims.taken;
        if free.is_empty() {
            return None;
        }
        let mut costs = CostTable::default();
        let greatest_saving = match follows_hints {
            true => self.subtract_savings(bundle, free, &mut costs),
            false => 0,
        };
        self.uses.add_crossing_costs(ranges, kind.class, &mut costs);
        let unsaved = self.registers.callee_saved - self.used;
        let mut best = (i64::MAX, None);
        for &register in self.registers.order(kind.class) {
            if free.contains(register) {
                let saving = i64::from(unsaved.contains(register)) * self.saving_cost;
                let cost = 2 * (i64::from(costs[register.index()] as i32) + saving)
                    + i64::from(claims.wished.contains(register));
                if cost < best.0 {
                    best = (cost, Some(register));
                }
                if cost == -2 * greatest_saving {
                    break;
                }
            }
        }
        let spill_cost = i64::from(worth.spill_cost) + i64::from(self.registers.costs.frame);
        let register = best
            .1
            .filter(|_| kind.is_vector || best.0 <= 2 * spill_cost)?;
        change_demands(&mut self.occupancy, -1);
        if !self.occupancy.has_room(ranges, (kind.class, usable), free) {
            change_demands(&mut self.occupancy, 1);
            return None;
        }
        self.occupancy.occupy(ranges, register);
        self.used.insert(register);
        Some(register)
    }

    /// Takes from each free register's cost that of the moves which it would save. Gives the most.
    fn subtract_savings(&self, bundle: u32, free: RegisterSet, costs: &mut CostTable) -> i64 {
        let mut greatest = 0;
        self.bundles.each_in(bundle, &self.uses.hints, |hint| {
            let register = match hint.register.virtual_index() {
                Some(index) => match self.homes[self.bundles.leaders[index] as usize] {
                    Some(Home::Register(register)) => register,
                    Some(Home::Slot(_)) | None => return,
                },
                None => hint.register,
            };
            if free.contains(register) {
                let ranges = self.bundles.ranges(bundle);
                let spared = hint.spared.filter(|&(at, _)| liveness::crosses(ranges, at));
                let cost = &mut costs[register.index()];
                *cost = cost.wrapping_sub(hint.saving + spared.map_or(0, |(_, cost)| cost));
                greatest = greatest.max(cost.wrapping_neg());
            }
        });
        greatest.into()
    }

    fn claim_caches(&mut self, bundle: u32) {
        let mut loops = Vec::new();
        self.bundles.each_in(bundle, &self.uses.occurrences, |one| {
            let innermost = self.loops.innermost(one.block);
            if let Some(this) = innermost.filter(|&this| self.uses.is_innermost[this]) {
                let uses = self.cache_uses.entry((bundle, this)).or_default();
                loops.extend(uses.occurrences.is_empty().then_some(this));
                uses.occurrences.push(*one);
                let costs = &self.registers.costs;
                (uses.worth).count(self.weights[one.block], one.needs_register, costs);
            }
        });
        let hull = self.bundles.hull(bundle);
        for this in loops {
            let (worth, range) = (
                self.cache_uses[&(bundle, this)].worth,
                self.uses.loops[this],
            );
            let is_local = range.start <= hull.start && hull.end <= range.end;
            if worth.hottest > 0 && !is_local {
                let claim = Claim::new(bundle, worth, &[range]);
                self.cache_claims.push((claim, this));
            }
        }
    }

    /// A linear scan, which takes each bundle to live from its first point to its last. Gives the
    /// number of slots.
    fn assign_slots(&mut self) -> u32 {
        let spilled = self.bundles.all();
        let spilled = spilled.filter(|&bundle| self.homes[bundle as usize].is_none());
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
            self.homes[bundle as usize] = Some(Home::Slot(slot));
        }
        ends.len() as u32
    }

    /// Gives every member of a bundle the home of its leader.
    fn spread_homes(&mut self) {
        for (member, &leader) in self.bundles.leaders.iter().enumerate() {
            self.homes[member] = self.homes[leader as usize];
        }
    }

    /// A function that never returns saves nothing for its caller, and makes its frame at once.
    fn find_frame_users(&self, has_slots: bool, returns: bool) -> Table<Block, bool> {
        let mut needs_frame = self.weights.beside(!returns);
        let kept = self.registers.callee_saved;
        if returns && (has_slots || self.used.meets(kept)) {
            for (index, home) in (0..).zip(&self.homes) {
                if !matches!(home, Some(Home::Register(real)) if !kept.contains(*real)) {
                    (self.uses.occurrences).each(index, |one| needs_frame[one.block] = true);
                }
            }
        }
        needs_frame
    }
}
