//! How far a loop's counter goes, and how other values move with it, in terms that can be worked
//! out before the loop.

use super::Invariance;
use crate::ir::{
    Binary, Block, Cfg, Condition, Function, Loop, Op, Regions, Terminator, Type, Value,
};
use crate::opt::edit::{Builder, split_offset};

/// Sums and products of a few words below this do not wrap.
pub const MODEST: i64 = (1 << 31) - 1;
/// How deep an expression is followed.
const DEEPEST: u32 = 6;

/// In some block of a loop, the counter is always from `initial` to `limit + slack`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Reach {
    pub counter: Value,
    initial: Value,
    limit: Value,
    slack: i64,
    /// An invariant, or a constant that is negative if the counter goes down.
    step: Value,
}

impl Reach {
    /// One for each test of a counter that every trip must pass.
    pub fn all(
        function: &Function,
        cfg: &Cfg,
        invariance: &Invariance,
        this: Loop,
        block: Block,
    ) -> Vec<Reach> {
        let ([_], latches) = cfg.graph.entries_and_latches(cfg.loops().header(this)) else {
            return Vec::new();
        };
        let dominators = cfg.dominators();
        let is_passed = |&test: &Block| {
            latches
                .iter()
                .all(|latch| dominators.dominates(test, latch.block))
        };
        let tests = cfg.loops().blocks(this).iter().copied().filter(is_passed);
        tests
            .filter_map(|test| Reach::by_test(function, cfg, invariance, this, test, block))
            .collect()
    }

    fn by_test(
        function: &Function,
        cfg: &Cfg,
        invariance: &Invariance,
        this: Loop,
        test: Block,
        block: Block,
    ) -> Option<Reach> {
        let is_fixed = |value| invariance.holds(function, this, value);
        let (condition, tested, limit) = match condition_to_stay(function, cfg, this, test)? {
            (condition, left, right) if is_fixed(right) => (condition, left, right),
            (condition, left, right) => {
                is_fixed(left).then(|| (condition.swapped(), right, left))?
            }
        };
        let header = cfg.loops().header(this);
        let (entries, latches) = cfg.graph.entries_and_latches(header);
        let parameters = &function.blocks[header].parameters;
        let nexts = &function.edge(latches[0]).arguments;
        let place = parameters
            .binary_search(&tested)
            .ok()
            .or_else(|| nexts.iter().position(|&next| next == tested))?;
        let counter = parameters[place];
        let is_only_next = latches
            .iter()
            .all(|&latch| function.edge(latch).arguments[place] == nexts[place]);
        let step = match *function.op(nexts[place]) {
            _ if !is_only_next => return None,
            Op::Binary(Binary::Add, base, step) if base == counter && is_fixed(step) => step,
            _ => return None,
        };
        let constant_step = function.as_word(step);
        let mut slack = match (condition, constant_step) {
            (Condition::Less, None | Some(1..MODEST)) => -1,
            (Condition::LessOrEqual, None | Some(1..MODEST)) => 0,
            (Condition::Greater, Some(step)) if (-MODEST..0).contains(&step) => 1,
            (Condition::GreaterOrEqual, Some(step)) if (-MODEST..0).contains(&step) => 0,
            _ => return None,
        };
        // Before the test, the counter may be one step past the last that passed.
        if tested == counter && (block == test || !cfg.dominators().dominates(test, block)) {
            slack += constant_step?;
        }
        let initial = function.edge(entries[0]).arguments[place];
        Some(Reach {
            counter,
            initial,
            limit,
            slack,
            step,
        })
    }

    /// Gives the counter's lowest and highest values, which are right if the added tests pass.
    pub fn ends(&self, build: &mut Builder, tests: &mut Vec<Value>) -> (Value, Value) {
        // A limit in the middle half of the words is far from where a step could wrap.
        let (base, offset) = split_offset(build.function, self.limit);
        let is_length = matches!(*build.function.op(base), Op::Load { regions, .. } if regions.memory() == Regions::LENGTH);
        if !is_length || offset.unsigned_abs() > MODEST as u64 {
            let shifted = build.with_word(Binary::Add, self.limit, 1 << 30);
            let top = build.with_word(Binary::ShiftRight, shifted, 62);
            tests.push(build.compare_word(Condition::Equal, top, 0));
        }
        let last = build.with_word(Binary::Add, self.limit, self.slack);
        let (low, high) = match build.function.as_word(self.step) {
            Some(..0) => (last, self.initial),
            Some(_) => (self.initial, last),
            None => {
                tests.push(build.compare_word(Condition::Below, self.step, MODEST));
                (self.initial, last)
            }
        };
        tests.push(build.compare(Condition::LessOrEqual, low, high));
        (low, high)
    }
}

/// The comparison of words that must hold for the block's branch not to leave the loop.
fn condition_to_stay(
    function: &Function,
    cfg: &Cfg,
    this: Loop,
    block: Block,
) -> Option<(Condition, Value, Value)> {
    let Terminator::Branch { condition, edges } = &function.blocks[block].terminator else {
        return None;
    };
    let Op::Compare(test, left, right) = *function.op(*condition) else {
        return None;
    };
    let test = match edges
        .each_ref()
        .map(|edge| cfg.loops().contains(this, edge.block))
    {
        [true, false] => test,
        [false, true] => test.negated(),
        _ => return None,
    };
    (function.ty(left) == Type::Word).then_some((test, left, right))
}

/// How much a value grows when a counter grows by one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slope {
    /// No further from 0 than [`MODEST`].
    Constant(i64),
    Invariant,
}

/// The values of one trip round a loop, seen from before the loop.
#[derive(Clone, Copy)]
pub struct Trip<'a> {
    pub invariance: &'a Invariance<'a>,
    pub this: Loop,
    /// Whether to take it that nothing in the loop changes a length.
    pub lengths_stay: bool,
}

impl<'a> Trip<'a> {
    pub fn new(invariance: &'a Invariance, this: Loop) -> Self {
        Self {
            invariance,
            this,
            lengths_stay: false,
        }
    }

    /// Gives nothing unless the value is made only from invariants and, steadily, from the counter.
    pub fn slope(
        &self,
        function: &Function,
        value: Value,
        counter: Option<Value>,
    ) -> Option<Slope> {
        self.slope_within(function, value, counter, DEEPEST)
    }

    fn slope_within(
        &self,
        function: &Function,
        value: Value,
        counter: Option<Value>,
        depth: u32,
    ) -> Option<Slope> {
        use Slope::{Constant, Invariant};
        if self.invariance.holds(function, self.this, value) || Some(value) == counter {
            return Some(Constant((Some(value) == counter).into()));
        }
        let of = |operand| self.slope_within(function, operand, counter, depth.checked_sub(1)?);
        let modest =
            |slope: i64| (slope.unsigned_abs() <= MODEST as u64).then_some(Constant(slope));
        match *function.op(value) {
            Op::Load {
                regions, address, ..
            } if regions == Regions::LENGTH | Regions::SURE => (self.lengths_stay
                && self.invariance.holds(function, self.this, address))
            .then_some(Constant(0)),
            Op::Compare(_, left, right) => {
                (of(left)? == Constant(0) && of(right)? == Constant(0)).then_some(Constant(0))
            }
            Op::Binary(operation, left, right) if function.ty(value) == Type::Word => {
                match (operation, of(left)?, of(right)?, function.as_word(right)) {
                    (Binary::Add, Constant(left), Constant(right), _) => modest(left + right),
                    (Binary::Subtract, Constant(left), Constant(right), _) => modest(left - right),
                    (Binary::Multiply, Constant(slope), _, Some(factor)) => {
                        modest(slope.checked_mul(factor)?)
                    }
                    (Binary::ShiftLeft, Constant(slope), _, Some(count @ 0..31)) => {
                        modest(slope << count)
                    }
                    (Binary::Multiply, Constant(0), Constant(0), _) => Some(Constant(0)),
                    (Binary::Multiply, Constant(1..) | Invariant, Constant(0), _)
                    | (Binary::Multiply, Constant(0), Constant(1..) | Invariant, _)
                    | (Binary::Subtract, Invariant, Constant(_), _)
                    | (Binary::Add, ..) => Some(Invariant),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// Works out a value that has a slope, with the counter at the given position.
    pub fn evaluate(
        &self,
        build: &mut Builder,
        value: Value,
        counter: Option<(Value, Value)>,
    ) -> Value {
        match counter {
            Some((counter, position)) if counter == value => position,
            _ if self.invariance.holds(build.function, self.this, value) => value,
            _ => {
                let mut op = build.function.op(value).clone();
                op.each_operand_mut(|operand| *operand = self.evaluate(build, *operand, counter));
                build.add(op, build.function.ty(value))
            }
        }
    }
}
