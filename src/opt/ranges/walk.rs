//! One walk of the range analysis.

use super::interval::{Interval, low_bits_covering};
use super::known::{KnownRanges, Mark};
use super::{Findings, Guesses};
use crate::ir::{
    Binary, Block, Cfg, Condition, Edge, Function, Op, Regions, Table, Terminator, Type, Unary,
    Value,
};
use crate::opt::edit::split_offset;
use crate::opt::local::division::{Dividend, constant_divisor};

const LENGTHS: Interval = Interval::new(0, 1 << 48);

/// Gives nothing if a guess failed, and weakens each that did. It takes the `given` intervals on
/// trust, and shows what it knows at the end of each block's body, where more can be added.
pub(super) fn walk(
    function: &Function,
    cfg: &Cfg,
    guesses: &mut Guesses,
    given: &[(Value, Interval)],
    show: &mut dyn FnMut(Block, &mut KnownRanges),
) -> Option<Findings> {
    let mut walk = Walk {
        function,
        cfg,
        guesses,
        known: KnownRanges::new(function),
        is_reached: function.blocks.beside(false),
        incoming: function.values.beside(None),
        findings: Findings::default(),
        guesses_hold: true,
    };
    walk.is_reached[Block::ENTRY] = true;
    for &(value, interval) in given {
        walk.known.define(value, interval);
    }
    let mut scopes: Vec<(Block, Mark)> = Vec::new();
    for &block in cfg.dominators().order() {
        if !walk.is_reached[block] {
            continue;
        }
        while let Some((_, mark)) =
            scopes.pop_if(|scope| !cfg.dominators().dominates(scope.0, block))
        {
            walk.known.forget_since(mark);
        }
        scopes.push((block, walk.known.mark()));
        walk.enter(block);
        for &value in &function.blocks[block].body {
            if function.ty(value) == Type::Word {
                walk.instruction(value);
            }
        }
        show(block, &mut walk.known);
        walk.leave(block);
    }
    walk.guesses_hold.then_some(walk.findings)
}

struct Walk<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    guesses: &'a mut Guesses,
    known: KnownRanges<'a>,
    is_reached: Table<Block, bool>,
    /// For a parameter, the hull of the arguments that forward edges have brought.
    incoming: Table<Value, Option<Interval>>,
    findings: Findings,
    guesses_hold: bool,
}

impl Walk<'_> {
    fn enter(&mut self, block: Block) {
        let function = self.function;
        if let ([from], _) = self.cfg.graph.entries_and_latches(block)
            && let Terminator::Branch { condition, .. } = function.blocks[from.block].terminator
        {
            self.known.assume(condition, from.edge == 0);
        }
        let is_header = self.cfg.graph.is_header(block);
        for &parameter in &function.blocks[block].parameters {
            let Some(first) = self.incoming[parameter] else {
                continue;
            };
            if !is_header {
                self.known.define(parameter, first);
            } else if let Some(guess) = self.guesses.get(&parameter) {
                self.known.define(parameter, guess.interval(first).0);
                if let Some((limit, slack)) = guess.limit {
                    self.known.learn_at_most(parameter, limit, slack);
                }
            }
        }
    }

    fn instruction(&mut self, value: Value) {
        let (function, known) = (self.function, &self.known);
        let interval = match *function.op(value) {
            Op::Compare(..) => known
                .decide(value)
                .map_or(Interval::new(0, 1), |holds| Interval::only(holds.into())),
            Op::Select { yes, no, .. } => known.interval(yes).hull(known.interval(no)),
            Op::Load {
                width: width @ ..8, ..
            } => Interval::new(0, (1 << (8 * width)) - 1),
            Op::Load { regions, .. } if regions.memory() == Regions::LENGTH => {
                known.interval(value).meet(LENGTHS).unwrap_or(LENGTHS)
            }
            Op::Binary(operation, left, right) => self.binary(operation, left, right),
            Op::Unary(Unary::Guarded, only) => known.interval(only),
            _ => known.interval(value),
        };
        self.known.define(value, interval);
        if let Some(word) = interval.as_word() {
            self.findings.constants.push((value, word));
        } else if let Some(operand) = self.unchanged_operand(value) {
            self.findings.copies.push((value, operand));
        } else if let Some((_, dividend, _)) = constant_divisor(function, value) {
            let (interval, low_zeros) = (
                self.known.interval(dividend),
                self.known.low_zeros(dividend),
            );
            let most = interval.is_natural().then_some(interval.high);
            if most.is_some() || low_zeros > 0 {
                self.findings
                    .dividends
                    .insert(value, Dividend { most, low_zeros });
            }
        }
        if let Op::Binary(operation, left, right) = *function.op(value) {
            self.bound_result(value, operation, left, right);
        }
    }

    fn binary(&self, operation: Binary, left: Value, right: Value) -> Interval {
        let (left_interval, right_interval) =
            (self.known.interval(left), self.known.interval(right));
        let interval =
            Interval::binary(operation, left_interval, right_interval).unwrap_or(Interval::ANY);
        if operation == Binary::Subtract
            && right_interval.is_natural()
            && let Some(least) = [1, 0]
                .into_iter()
                .find(|&least| self.known.is_at_most(right, left, -least))
        {
            return interval
                .meet(Interval::new(least, left_interval.high))
                .unwrap_or(interval);
        }
        interval
    }

    /// Learns which operand the result of an operation on natural numbers cannot exceed.
    fn bound_result(&mut self, value: Value, operation: Binary, left: Value, right: Value) {
        use Binary::*;
        let right_interval = self.known.interval(right);
        if !self.known.interval(left).is_natural() || !right_interval.is_natural() {
            return;
        }
        match operation {
            Remainder | UnsignedRemainder => self.known.learn_at_most(value, right, -1),
            Subtract => self.known.learn_at_most(value, left, -right_interval.low),
            Divide | UnsignedDivide | ShiftRight | SignedShiftRight => {
                self.known.learn_at_most(value, left, 0)
            }
            And => self.known.learn_at_most(value, right, 0),
            _ => {}
        }
    }

    fn unchanged_operand(&self, value: Value) -> Option<Value> {
        match *self.function.op(value) {
            Op::Select { condition, yes, no } => Some(if self.known.decide(condition)? {
                yes
            } else {
                no
            }),
            Op::Binary(operation @ (Binary::And | Binary::Remainder), left, right) => {
                let (interval, constant) =
                    (self.known.interval(left), self.function.as_word(right)?);
                let is_within = match operation {
                    Binary::And => low_bits_covering(interval.high) & !constant == 0,
                    _ => interval.high < constant,
                };
                (interval.is_natural() && is_within).then_some(left)
            }
            _ => None,
        }
    }

    fn leave(&mut self, block: Block) {
        let terminator = &self.function.blocks[block].terminator;
        let Terminator::Branch { condition, edges } = terminator else {
            return terminator
                .edges()
                .iter()
                .for_each(|edge| self.follow(block, edge));
        };
        // A comparison at the end of the block has only just been decided.
        let outcome = match self.function.blocks[block].body.last() {
            Some(last)
                if last == condition && matches!(self.function.op(*last), Op::Compare(..)) =>
            {
                self.known.interval(*last).as_word().map(|word| word != 0)
            }
            _ => self.known.decide(*condition),
        };
        self.findings
            .edges
            .extend(outcome.map(|holds| (block, usize::from(!holds))));
        if let Op::Compare(Condition::Less, counter, limit) = *self.function.op(*condition)
            && self.cfg.graph.leads_backwards(block, edges[0].block)
            && self.known.interval(counter).high < i64::MAX
        {
            let is_next = |next: &&Value| split_offset(self.function, **next) == (counter, 1);
            let next = edges[0].arguments.iter().find(is_next);
            self.findings
                .latches
                .extend(next.map(|&next| (block, next, limit)));
        }
        for (edge, holds) in edges.iter().zip([true, false]) {
            if outcome != Some(!holds) {
                let mark = self.known.mark();
                if !edge.arguments.is_empty() {
                    self.known.assume(*condition, holds);
                }
                self.follow(block, edge);
                self.known.forget_since(mark);
            }
        }
    }

    fn follow(&mut self, block: Block, edge: &Edge) {
        self.is_reached[edge.block] = true;
        let closes_loop = self.cfg.graph.leads_backwards(block, edge.block);
        let is_header = self.cfg.graph.is_header(edge.block);
        for (&parameter, &argument) in self.function.blocks[edge.block]
            .parameters
            .iter()
            .zip(&edge.arguments)
        {
            let found = self.known.interval(argument);
            let first = &mut self.incoming[parameter];
            if !closes_loop {
                *first = Some(first.map_or(found, |first| first.hull(found)));
            }
            let (true, Some(guess), Some(first)) =
                (is_header, self.guesses.get_mut(&parameter), *first)
            else {
                continue;
            };
            // A limit that fails on the way in has not been assumed yet.
            let fails =
                |&mut (limit, slack): &mut _| !self.known.is_at_most(argument, limit, slack);
            if guess.limit.take_if(fails).is_some() && closes_loop {
                self.guesses_hold = false;
            }
            let (assumed, is_certain) = guess.interval(first);
            if closes_loop && !is_certain && assumed.hull(found) != assumed {
                guess.allow(assumed, found);
                self.guesses_hold = false;
            }
        }
    }
}
