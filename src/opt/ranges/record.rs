//! The findings of the range analysis as a table, for those who ask which words fit in 32 bits.

use rustc_hash::FxHashMap;

use super::guess::Guess;
use super::interval::Interval;
use super::known::KnownRanges;
use super::{guess_all, walk};
use crate::ir::{Block, Cfg, Function, Op, Table, Value};

/// A guess that fails is widened by several small steps.
const MOST_WALKS: usize = 12;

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
            let mut note = |block, known: &KnownRanges| ranges.note(function, block, known);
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

    fn note(&mut self, function: &Function, block: Block, known: &KnownRanges) {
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
