//! Guesses at what holds of a loop's variable on every trip, from how the loop is written.

use super::interval::Interval;
use crate::ir::{Binary, Block, Cfg, Condition, Function, Op, Terminator, Type, Value};
use crate::opt::edit::split_offset;
use crate::opt::loops::{Counter, Invariance};

/// No loop makes more trips than this: at one a nanosecond, they would take 73 years.
const MOST_TRIPS: i64 = 1 << 61;

/// The variable stays within the interval that it starts in, widened to take in `floor` and `ceiling`.
#[derive(Clone, Copy)]
pub struct Guess {
    floor: i64,
    ceiling: i64,
    /// It is at most this invariant plus this slack.
    pub limit: Option<(Value, i64)>,
    /// It goes up or down by one on every trip. That is no guess.
    unit_step: Option<i64>,
    /// It stops at the limits of 32 bits as it widens.
    tries_halves: bool,
}

/// As a floor and as a ceiling, these widen nothing.
const NEVER_FALLS: i64 = i64::MAX;
const NEVER_RISES: i64 = i64::MIN;

impl Guess {
    pub fn new(
        function: &Function,
        cfg: &Cfg,
        invariance: &Invariance,
        header: Block,
        place: usize,
    ) -> Guess {
        let parameter = function.blocks[header].parameters[place];
        let counter = Counter::at(function, cfg, header, place);
        let latch = cfg.graph.entries_and_latches(header).1[0];
        let next = function.edge(latch).arguments[place];
        let (floor, ceiling) = match *function.op(next) {
            _ if counter.is_some_and(|counter| counter.step < 0) => (0, NEVER_RISES),
            Op::Binary(Binary::Add, ..) | Op::Parameter => (NEVER_FALLS, i64::MAX),
            Op::Binary(Binary::And | Binary::Remainder, _, right) => {
                (0, function.as_word(right).unwrap_or(i64::MAX))
            }
            _ => (0, i64::MAX),
        };
        let limit = counter.and_then(|counter| match counter.step {
            ..0 => Some((counter.initial?, 0)),
            _ => {
                let last_test = match function.blocks[latch.block].terminator {
                    Terminator::Jump(_) => cfg.only_predecessor(latch.block)?.block,
                    _ => latch.block,
                };
                let (limit, slack) = tested_limit(function, last_test, parameter, next)?;
                invariance
                    .holds(function, cfg.loops().headed_by(header)?, limit)
                    .then_some((limit, slack))
            }
        });
        let unit_step = counter
            .map(|counter| counter.step)
            .filter(|step| matches!(step, 1 | -1));
        Guess {
            floor,
            ceiling,
            limit,
            unit_step,
            tries_halves: false,
        }
    }

    pub fn try_halves(&mut self) {
        self.ceiling = self.ceiling.min(i32::MAX.into());
        self.tries_halves = true;
    }

    /// The interval of the variable, given that of its first value, and whether that is certain.
    pub fn interval(&self, first: Interval) -> (Interval, bool) {
        let travelled = self
            .unit_step
            .and_then(|step| first.shifted(step * MOST_TRIPS));
        let guessed = Interval::new(first.low.min(self.floor), first.high.max(self.ceiling));
        match travelled.map(|travelled| travelled.hull(first)) {
            Some(certain) if self.tries_halves => {
                let both = certain.meet(guessed).unwrap_or(certain);
                (both, both == certain)
            }
            Some(certain) => (certain, true),
            None => (guessed, false),
        }
    }

    /// Widens the guess to allow for a value that came round the loop.
    pub fn allow(&mut self, assumed: Interval, found: Interval) {
        let (floors, ceilings): (&[i64], &[i64]) = match self.tries_halves {
            true => (&[0, i32::MIN as i64], &[i32::MAX as i64, u32::MAX as i64]),
            false => (&[0], &[]),
        };
        if found.low < assumed.low {
            let floor = floors.iter().find(|&&floor| floor <= found.low);
            self.floor = floor.copied().unwrap_or(i64::MIN);
        }
        if found.high > assumed.high {
            let ceiling = ceilings.iter().find(|&&ceiling| ceiling >= found.high);
            self.ceiling = ceiling.copied().unwrap_or(i64::MAX);
        }
    }

    pub fn give_up(&mut self) {
        (self.floor, self.ceiling, self.limit) = (i64::MIN, i64::MAX, None);
    }
}

/// What a counter stays under, if the block's branch compares it or its next value with something.
fn tested_limit(
    function: &Function,
    block: Block,
    parameter: Value,
    next: Value,
) -> Option<(Value, i64)> {
    let Terminator::Branch { condition, .. } = function.blocks[block].terminator else {
        return None;
    };
    let (test, counted, limit) = match *function.op(condition) {
        Op::Compare(_, left, _) if function.ty(left) != Type::Word => return None,
        Op::Compare(test, left, right) if split_offset(function, left).0 == parameter => {
            (test, left, right)
        }
        Op::Compare(test, left, right) if split_offset(function, right).0 == parameter => {
            (test.swapped(), right, left)
        }
        _ => return None,
    };
    let is_strict = !matches!(test, Condition::LessOrEqual | Condition::Greater);
    Some((limit, -i64::from(is_strict && counted == next)))
}
