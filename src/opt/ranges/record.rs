//! The findings of the range analysis as a table, for a machine whose addresses have 32 bits.

use rustc_hash::{FxHashMap, FxHashSet};

use super::guess::Guess;
use super::interval::Interval;
use super::known::KnownRanges;
use super::{guess_all, walk};
use crate::ir::{Access, Binary, Block, Cfg, Function, Op, Table, Value};
use crate::opt::edit::split_offset;

/// A guess that fails is widened by several small steps.
const MOST_WALKS: usize = 12;

/// Neither the first page nor the last ever is.
pub const MAPPED: Interval = Interval::new(0x1000, 0xFFFF_F000);

pub struct Ranges {
    /// What holds of each word wherever it is used.
    everywhere: Table<Value, Interval>,
    /// What holds in a block that uses the word, where that is more and fits 32 bits.
    locally: FxHashMap<(Block, Value), Interval>,
}

impl Ranges {
    /// The words that are `given` are taken to lie within their intervals.
    pub fn find(function: &Function, cfg: &Cfg, given: &[(Value, Interval)]) -> Self {
        let mut guesses = guess_all(function, cfg);
        guesses.values_mut().for_each(Guess::try_halves);
        let mut walks_left = if cfg.is_vast() { 2 } else { MOST_WALKS };
        loop {
            walks_left -= 1;
            if walks_left == 0 {
                guesses.values_mut().for_each(Guess::give_up);
            }
            let mut ranges = Ranges::at_first(function, given);
            let mut note = |block, known: &mut KnownRanges| ranges.note(function, block, known);
            if walk::walk(function, cfg, &mut guesses, given, &mut note).is_some() {
                return ranges;
            }
        }
    }

    fn at_first(function: &Function, given: &[(Value, Interval)]) -> Self {
        let constant = |op: &Op| match *op {
            Op::Word(word) => Interval::only(word),
            _ => Interval::ANY,
        };
        let mut everywhere: Table<_, _> = function
            .values
            .values()
            .map(|it| constant(&it.op))
            .collect();
        for &(value, interval) in given {
            everywhere[value] = interval;
        }
        let locally = FxHashMap::default();
        Self {
            everywhere,
            locally,
        }
    }

    /// A word that is loaded from or stored to is an address. That holds for all of the block, unless
    /// a call, which may never return, lies between the word's first use and that access.
    fn note(&mut self, function: &Function, block: Block, known: &mut KnownRanges) {
        let (mut since_call, mut deferred) = (None, Vec::new());
        for &value in &function.blocks[block].body {
            let op = function.op(value);
            if op.is_call() {
                since_call = Some(FxHashSet::default());
            }
            since_call.iter_mut().for_each(|it| _ = it.insert(value));
            let Some(access) = op.access() else {
                continue;
            };
            for (word, interval) in implied(function, known, access).into_iter().flatten() {
                let (base, _) = split_offset(function, word);
                match since_call.as_ref().is_none_or(|it| it.contains(&base)) {
                    true => known.confine(word, interval),
                    false => deferred.push((word, interval)),
                }
            }
        }
        self.record(function, block, known);
        for (word, interval) in deferred {
            known.confine(word, interval);
        }
    }

    fn record(&mut self, function: &Function, block: Block, known: &KnownRanges) {
        let data = &function.blocks[block];
        for &value in data.parameters.iter().chain(&data.body) {
            self.everywhere[value] = known.interval(value);
        }
        function.each_use_in(block, |value| {
            let here = known.interval(value);
            let halves = [Interval::UNSIGNED_HALF, Interval::SIGNED_HALF];
            if here != self.everywhere[value] && halves.iter().any(|&half| here.is_within(half)) {
                self.locally.insert((block, value), here);
            }
        });
    }

    /// Of a word that the block defines or uses.
    pub fn at(&self, block: Block, value: Value) -> Interval {
        let here = self.locally.get(&(block, value));
        here.copied().unwrap_or(self.everywhere[value])
    }
}

/// What an access shows of its address, and of the two terms if that is a sum.
fn implied(
    function: &Function,
    known: &KnownRanges,
    access: Access,
) -> [Option<(Value, Interval)>; 3] {
    let Some(address) = MAPPED.shifted(-i64::from(access.offset)) else {
        return [None; 3];
    };
    let rest = |term, other| {
        let interval = Interval::binary(Binary::Subtract, address, known.interval(other))?;
        Some((term, interval))
    };
    let whole = Some((access.address, address));
    match *function.op(access.address) {
        Op::Binary(Binary::Add, left, right) => [whole, rest(left, right), rest(right, left)],
        _ => [whole, None, None],
    }
}
