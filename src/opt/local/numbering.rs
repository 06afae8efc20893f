//! Value numbering: one walk down the dominator tree that folds, simplifies and shares instructions.
//!
//! A table maps each operation to the value that last held its result, and to the block from which
//! that is so. The walk is in preorder, so an entry whose block does not dominate the present one
//! will never serve again, and is overwritten. Three more kinds of fact are kept in the same way:
//!
//! - A store enters the load that would read it back. [`Memory`] says whether a load still holds.
//! - The one edge into a block enters the outcome of the test that chose it.
//! - A call that only reads enters its one result.
//!
//! A branch on a known outcome becomes a jump, and the walk skips the blocks that this cuts off.
//! Block parameters that always have one value are replaced by it, and left to `dead`.

use std::collections::hash_map::Entry;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::algebra::{self, Rewrite};
use super::keys::{Key, Test};
use super::memory::{Memory, Time};
use super::parameters;
use crate::ir::{
    Binary, Block, Condition, Dominators, Function, FunctionId, Op, Predecessor, Table, Terminator,
    Type, Value,
};
use crate::opt::analysis::Places;
use crate::opt::edit::{self, Builder, Replacements};
use crate::opt::evaluate::{Constant, evaluate};
use crate::opt::{Change, Context};

pub fn run(function: &mut Function, context: &Context) -> Change {
    let cfg = context.cfg;
    let replacements = parameters::find_redundant(function, cfg);
    let mut walk = Walk {
        context,
        dominators: cfg.dominators(),
        table: FxHashMap::with_capacity_and_hasher(function.values.len() / 2, FxBuildHasher),
        calls: FxHashMap::default(),
        memory: Memory::new(function, cfg, &context.summaries.effects),
        change: Change::Instructions.only_if(!replacements.is_empty()),
        replacements,
        arrivals: function.blocks.beside(Arrivals::None),
        truths: [function.word(0), function.word(1)],
        block: Block::ENTRY,
        body: Vec::with_capacity(32),
    };
    walk.arrivals[Block::ENTRY] = Arrivals::Many;
    for &block in walk.dominators.order() {
        walk.block = block;
        match walk.arrivals[block] {
            Arrivals::None => continue,
            Arrivals::One(from) => walk.arrive(function, from),
            Arrivals::Many => {}
        }
        walk.memory.enter(block, cfg);
        walk.body(function);
        walk.terminator(function);
    }
    walk.change
}

struct Walk<'a> {
    context: &'a Context<'a>,
    dominators: &'a Dominators,
    /// Under a [`Test`]'s key lies either a comparison, or the outcome of the test not negated.
    table: FxHashMap<Key, Known>,
    calls: FxHashMap<Op, Known>,
    memory: Memory,
    replacements: Replacements,
    arrivals: Table<Block, Arrivals>,
    /// The constants 0 and 1.
    truths: [Value; 2],
    block: Block,
    /// What is kept of the block so far.
    body: Vec<Value>,
    change: Change,
}

#[derive(Clone, Copy)]
struct Known {
    value: Value,
    from: Block,
    since: Time,
}

/// The forward edges to a block that can still be taken.
#[derive(Clone, Copy)]
enum Arrivals {
    None,
    One(Predecessor),
    Many,
}

impl Walk<'_> {
    /// Learns what follows from there being one way into the block.
    fn arrive(&mut self, function: &Function, from: Predecessor) {
        let parameters = &function.blocks[self.block].parameters;
        if !parameters.is_empty() && !self.context.cfg.graph.is_header(self.block) {
            for (&parameter, &argument) in parameters.iter().zip(&function.edge(from).arguments) {
                self.replacements.set(parameter, argument);
            }
        }
        if let Terminator::Branch { condition, .. } = function.blocks[from.block].terminator {
            let test = self.test(function, condition);
            let holds = (from.edge == 0) != test.is_negated;
            self.record(test.key, self.truths[usize::from(holds)]);
        }
    }

    /// The comparison that a branch on this condition makes.
    fn test(&self, function: &Function, condition: Value) -> Test {
        match *function.op(condition) {
            Op::Compare(test, left, right) => Test::new(test, function.ty(left), left, right),
            _ => Test::new(Condition::NotEqual, Type::Word, condition, self.truths[0]),
        }
    }

    fn record(&mut self, key: Key, value: Value) {
        let known = self.known_here(value);
        self.table.insert(key, known);
    }

    fn known_here(&self, value: Value) -> Known {
        Known {
            value,
            from: self.block,
            since: self.memory.now(),
        }
    }

    fn still_held(&self, known: Option<&Known>, reads: Places) -> Option<Value> {
        let known = known?;
        (self.dominators.dominates(known.from, self.block)
            && self.memory.is_unchanged(reads, known.since))
        .then_some(known.value)
    }

    fn body(&mut self, function: &mut Function) {
        if function.blocks[self.block].body.is_empty() {
            return;
        }
        let mut old = std::mem::take(&mut function.blocks[self.block].body);
        self.body.clear();
        for &value in &old {
            if !self.replacements.is_empty() {
                let op = &mut function.values[value].op;
                op.each_operand_mut(|operand| *operand = self.replacements.resolve(*operand));
            }
            if let Some(same) = self.simplify(function, value) {
                self.replacements.set(value, same);
                self.change = self.change.max(Change::Instructions);
                continue;
            }
            self.body.push(value);
            if let Op::Call {
                function: callee, ..
            } = *function.op(value)
                && self.context.summaries.effects[callee].never_returns
            {
                let terminator = std::mem::take(&mut function.blocks[self.block].terminator);
                if !matches!(terminator, Terminator::Unreachable) {
                    self.change = Change::Edges;
                }
                break;
            }
        }
        old.clone_from(&self.body);
        function.blocks[self.block].body = old;
    }

    /// Gives the value to use instead, if the instruction can go.
    fn simplify(&mut self, function: &mut Function, value: Value) -> Option<Value> {
        let (ty, span) = (function.ty(value), function.values[value].span);
        loop {
            let op = function.op(value);
            match *op {
                Op::Call { .. } | Op::Result { .. } | Op::ReadGlobal(_) | Op::WriteGlobal(..) => {
                    return self.number(function, value);
                }
                Op::Select { condition, yes, no } => {
                    if let Some(holds) = self.outcome(function, condition) {
                        return Some(if holds { yes } else { no });
                    }
                }
                _ => {}
            }
            let known = |operand| Constant::of(function.op(operand));
            if let Some(constant) = evaluate(op, ty, &self.context.module.data, known) {
                return Some(constant.intern(function));
            }
            let mut build = Builder {
                function,
                body: &mut self.body,
                span,
            };
            match algebra::rewrite(&mut build, value) {
                Some(Rewrite::Value(same)) => return Some(same),
                Some(Rewrite::Op(op)) => function.values[value].op = op,
                None => return self.number(function, value),
            }
            self.change = self.change.max(Change::Instructions);
        }
    }

    fn number(&mut self, function: &Function, value: Value) -> Option<Value> {
        let (op, ty) = (function.op(value), function.ty(value));
        let effects = &self.context.summaries.effects;
        let (key, reads) = match *op {
            Op::Unary(operation, only) => (Key::unary(operation, only), Places::NONE),
            Op::Binary(operation, left, right) => {
                (Key::binary(operation, ty, left, right), Places::NONE)
            }
            Op::Select { condition, yes, no } => (Key::select(condition, yes, no), Places::NONE),
            Op::Load { regions, .. } => (Key::access(op.access()?), Places::of_regions(regions)),
            Op::ReadGlobal(global) => (Key::global(global), Places::of_global(global)),
            Op::Compare(..) => return self.comparison(function, value),
            Op::Result { call, index } => return self.result(function, value, call, index),
            // A store stays even if it writes what is there: the block may have been freed since,
            // and used for other regions.
            Op::Store {
                value: stored,
                regions,
                width,
                ..
            } => {
                self.memory.write(Places::of_regions(regions));
                if width >= 8 {
                    self.record(Key::access(op.access()?), stored);
                }
                return None;
            }
            Op::WriteGlobal(global, stored) => {
                let (key, place) = (Key::global(global), Places::of_global(global));
                if self.still_held(self.table.get(&key), place) == Some(stored) {
                    return Some(stored);
                }
                self.memory.write(place);
                self.record(key, stored);
                return None;
            }
            Op::Call { function, .. } if self.is_repeatable(function) => {
                let stated = self.context.module.functions[function].depends_on;
                let reads = stated.map_or(effects[function].reads, Places::of_regions);
                return self.still_held(self.calls.get(op), reads);
            }
            _ => {
                self.memory.write(Places::written_by(op, effects));
                return None;
            }
        };
        self.share(key, value, reads, |known| {
            (function.ty(known) == ty).then_some(known)
        })
    }

    /// Gives what `reuse` makes of the value that is known under the key, or else enters this one.
    fn share(
        &mut self,
        key: Key,
        value: Value,
        reads: Places,
        reuse: impl FnOnce(Value) -> Option<Value>,
    ) -> Option<Value> {
        let here = self.known_here(value);
        match self.table.entry(key) {
            Entry::Vacant(entry) => _ = entry.insert(here),
            Entry::Occupied(mut entry) => {
                let known = *entry.get();
                if self.dominators.dominates(known.from, self.block)
                    && self.memory.is_unchanged(reads, known.since)
                    && let same @ Some(_) = reuse(known.value)
                {
                    return same;
                }
                entry.insert(here);
            }
        }
        None
    }

    fn comparison(&mut self, function: &Function, value: Value) -> Option<Value> {
        let (test, truths) = (self.test(function, value), self.truths);
        self.share(test.key, value, Places::NONE, |known| {
            match function.as_word(known) {
                Some(outcome) => Some(truths[usize::from((outcome != 0) != test.is_negated)]),
                None => (function.op(known) == function.op(value)).then_some(known),
            }
        })
    }

    fn is_repeatable(&self, callee: FunctionId) -> bool {
        let summaries = self.context.summaries;
        summaries.effects[callee].only_reads() && summaries[callee].returned_parameters.len() == 1
    }

    /// A call that was replaced has been replaced by its one result.
    fn result(
        &mut self,
        function: &Function,
        value: Value,
        call: Value,
        index: u32,
    ) -> Option<Value> {
        let op @ Op::Call {
            function: callee,
            arguments,
        } = function.op(call)
        else {
            return Some(call);
        };
        let returned = &self.context.summaries[*callee].returned_parameters;
        if let Some(&Some(parameter)) = returned.get(index as usize) {
            return Some(arguments[parameter as usize]);
        }
        if self.is_repeatable(*callee) {
            self.calls.insert(op.clone(), self.known_here(value));
        }
        None
    }

    /// Whether a condition is known to hold here, or not to.
    fn outcome(&self, function: &Function, condition: Value) -> Option<bool> {
        if let Some(constant) = Constant::of(function.op(condition)) {
            return Some(constant.as_selector() != 0);
        }
        // What the block has only just computed cannot have been tested.
        if function.blocks[self.block].body.last() == Some(&condition) {
            return None;
        }
        let test = self.test(function, condition);
        let known = self.still_held(self.table.get(&test.key), Places::NONE)?;
        Some((function.as_word(known)? != 0) != test.is_negated)
    }

    fn terminator(&mut self, function: &mut Function) {
        let (block, cfg) = (self.block, self.context.cfg);
        let terminator = &mut function.blocks[block].terminator;
        if !self.replacements.is_empty() {
            terminator.each_operand_mut(|operand| *operand = self.replacements.resolve(*operand));
        }
        let selector = match *terminator {
            Terminator::Branch { condition, .. } => {
                let condition = self.strip_negation(function, condition);
                self.outcome(function, condition).map(i64::from)
            }
            Terminator::Switch { index, .. } => function.as_word(index),
            Terminator::Jump(_) | Terminator::Return(_) | Terminator::Unreachable => None,
        };
        if let Some(word) = selector {
            let edge = edit::selected_edge(&function.blocks[block].terminator, word);
            edit::take_edge(function, block, edge);
            self.change = Change::Edges;
        }
        for (edge, target) in (0..).zip(function.blocks[block].terminator.edges()) {
            if !cfg.graph.leads_backwards(block, target.block) {
                self.memory.leave_for(target.block, cfg);
                self.arrivals[target.block] = match self.arrivals[target.block] {
                    Arrivals::None => Arrivals::One(Predecessor { block, edge }),
                    Arrivals::One(_) | Arrivals::Many => Arrivals::Many,
                };
            }
        }
    }

    /// A branch on a negated truth becomes one on the truth itself, with its edges exchanged. Gives
    /// the branch's condition.
    fn strip_negation(&mut self, function: &mut Function, outer: Value) -> Value {
        let inner = match *function.op(outer) {
            Op::Compare(Condition::Equal, inner, zero) if zero == self.truths[0] => inner,
            Op::Binary(Binary::Xor, inner, one) if one == self.truths[1] => inner,
            _ => return outer,
        };
        if matches!(function.op(inner), Op::Compare(..))
            && let Terminator::Branch { condition, edges } =
                &mut function.blocks[self.block].terminator
        {
            *condition = inner;
            edges.swap(0, 1);
            self.change = Change::Edges;
            return inner;
        }
        outer
    }
}
