//! Value numbering: one walk down the dominator tree that folds, simplifies and shares instructions.
//!
//! A table maps each operation to the value that last held its result, and to the block from which
//! that is so. The walk is in preorder, so an entry whose block does not dominate the present one
//! will never serve again, and is overwritten. Three more kinds of fact live in the same table:
//!
//! - A store enters the load that would read it back. [`Memory`] says whether a load still holds.
//! - The one edge into a block enters the outcome of the test that chose it.
//! - A call that only reads enters its one result.
//!
//! A branch on a known outcome becomes a jump, and the walk skips the blocks that this cuts off.

use std::collections::hash_map::Entry;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::algebra::{self, Rewrite};
use super::memory::{Memory, Time};
use crate::ir::{
    Access, Binary, Block, Condition, Function, Op, Predecessor, Regions, Table, Terminator, Type,
    Value,
};
use crate::opt::analysis::{Effects, Places};
use crate::opt::edit::{self, Builder, Replacements};
use crate::opt::evaluate::{Constant, evaluate};
use crate::opt::{Change, Context};

pub fn run(function: &mut Function, context: &Context) -> Change {
    let cfg = context.cfg;
    let bodies = function.blocks.values().map(|block| block.body.len());
    let mut walk = Walk {
        context,
        table: FxHashMap::with_capacity_and_hasher(bodies.sum(), FxBuildHasher),
        memory: Memory::new(function, cfg, &context.summaries.effects),
        replacements: Replacements::new(function),
        arrivals: function.blocks.beside(Arrivals::None),
        block: function.entry(),
        change: Change::Nothing,
    };
    for &block in cfg.dominators().order() {
        if walk.memory.enter(block, cfg) {
            walk.block = block;
            walk.enter(function);
            walk.body(function);
            walk.terminator(function);
        }
    }
    walk.change
}

struct Walk<'a> {
    context: &'a Context<'a>,
    table: FxHashMap<Op, Known>,
    memory: Memory,
    replacements: Replacements,
    arrivals: Table<Block, Arrivals>,
    block: Block,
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
    fn enter(&mut self, function: &mut Function) {
        let Arrivals::One(from) = self.arrivals[self.block] else {
            return;
        };
        if !self.context.cfg.graph.is_header(self.block) {
            let parameters = &function.blocks[self.block].parameters;
            for (&parameter, &argument) in parameters.iter().zip(&function.edge(from).arguments) {
                self.replacements.set(parameter, argument);
            }
        }
        if let Terminator::Branch { condition, .. } = function.blocks[from.block].terminator {
            let holds = from.edge == 0;
            let (test, opposite) = tests(function, condition);
            self.record(test, function.word(holds.into()));
            if let Some(opposite) = opposite {
                self.record(opposite, function.word((!holds).into()));
            }
        }
    }

    fn record(&mut self, op: Op, value: Value) {
        let known = self.known_here(value);
        self.table.insert(op, known);
    }

    fn known_here(&self, value: Value) -> Known {
        Known {
            value,
            from: self.block,
            since: self.memory.now(),
        }
    }

    fn recall(&self, op: &Op, reads: Places) -> Option<Value> {
        let known = self.table.get(op)?;
        let dominators = self.context.cfg.dominators();
        (dominators.dominates(known.from, self.block)
            && self.memory.is_unchanged(reads, known.since))
        .then_some(known.value)
    }

    fn body(&mut self, function: &mut Function) {
        let old = std::mem::take(&mut function.blocks[self.block].body);
        let mut body = Vec::with_capacity(old.len());
        for value in old {
            let op = &mut function.values[value].op;
            op.each_operand_mut(|operand| *operand = self.replacements.resolve(*operand));
            if let Some(same) = self.simplify(function, &mut body, value) {
                self.replacements.set(value, same);
                self.change = self.change.max(Change::Instructions);
                continue;
            }
            body.push(value);
            if let Op::Call {
                function: callee, ..
            } = *function.op(value)
                && self.context.summaries.effects[callee].never_returns
            {
                let terminator = &mut function.blocks[self.block].terminator;
                if std::mem::take(terminator) != Terminator::Unreachable {
                    self.change = Change::Edges;
                }
                break;
            }
        }
        function.blocks[self.block].body = body;
    }

    /// Gives the value to use instead, if the instruction can go.
    fn simplify(
        &mut self,
        function: &mut Function,
        body: &mut Vec<Value>,
        value: Value,
    ) -> Option<Value> {
        let (ty, span) = (function.ty(value), function.values[value].span);
        loop {
            let known = |operand| Constant::of(function.op(operand));
            if let Some(constant) =
                evaluate(function.op(value), ty, &self.context.module.data, known)
            {
                return Some(constant.intern(function));
            }
            if let Op::Select { condition, yes, no } = *function.op(value)
                && let Some(outcome) = self.outcome(function, condition)
            {
                return Some(if outcome == 0 { no } else { yes });
            }
            match algebra::rewrite(
                &mut Builder {
                    function,
                    body,
                    span,
                },
                value,
            ) {
                Some(Rewrite::Value(same)) => return Some(same),
                Some(Rewrite::Op(op)) => function.values[value].op = op,
                None => return self.number(function, value),
            }
            self.change = self.change.max(Change::Instructions);
        }
    }

    fn number(&mut self, function: &Function, value: Value) -> Option<Value> {
        let op = function.op(value);
        let effects = Effects::of(op, &self.context.summaries.effects);
        match *op {
            Op::Store { value: stored, .. } | Op::WriteGlobal(_, stored) => {
                let read_back = key(op, Type::Void);
                // Not so for a store: its block may have been freed and used for other regions.
                let is_global = matches!(op, Op::WriteGlobal(..));
                if is_global && self.recall(&read_back, effects.writes) == Some(stored) {
                    return Some(stored);
                }
                self.memory.write(effects.writes);
                if !matches!(op, Op::Store { width: ..8, .. }) {
                    self.record(read_back, stored);
                }
                None
            }
            Op::Call {
                function: callee, ..
            } => {
                self.memory.write(effects.writes);
                self.is_repeatable(callee)
                    .then(|| self.recall(op, effects.reads))?
            }
            Op::Result { call, index } => self.result(function, value, call, index),
            Op::SystemCall(_) | Op::StackArea(_) => {
                self.memory.write(effects.writes);
                None
            }
            _ => self.share(function, value, effects.reads),
        }
    }

    fn share(&mut self, function: &Function, value: Value, reads: Places) -> Option<Value> {
        let here = self.known_here(value);
        match self
            .table
            .entry(key(function.op(value), function.ty(value)))
        {
            Entry::Vacant(entry) => _ = entry.insert(here),
            Entry::Occupied(mut entry) => {
                let known = *entry.get();
                if self
                    .context
                    .cfg
                    .dominators()
                    .dominates(known.from, self.block)
                    && self.memory.is_unchanged(reads, known.since)
                    && function.ty(known.value) == function.ty(value)
                {
                    return Some(known.value);
                }
                entry.insert(here);
            }
        }
        None
    }

    fn is_repeatable(&self, callee: crate::ir::FunctionId) -> bool {
        self.context.summaries.effects[callee].only_reads()
            && self.context.summaries[callee].returned_parameters.len() == 1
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
        let echoes = &self.context.summaries[*callee].returned_parameters;
        if let Some(&Some(parameter)) = echoes.get(index as usize) {
            return Some(arguments[parameter as usize]);
        }
        if self.is_repeatable(*callee) {
            self.record(op.clone(), value);
        }
        None
    }

    /// What a condition is known to be here, or another word that selects the same.
    fn outcome(&self, function: &mut Function, condition: Value) -> Option<i64> {
        if let Some(constant) = Constant::of(function.op(condition)) {
            return Some(constant.as_selector());
        }
        let (test, _) = tests(function, condition);
        function.as_word(self.recall(&test, Places::NONE)?)
    }

    fn terminator(&mut self, function: &mut Function) {
        let block = self.block;
        let terminator = &mut function.blocks[block].terminator;
        terminator.each_operand_mut(|operand| *operand = self.replacements.resolve(*operand));
        if strip_negation(function, block) {
            self.change = Change::Edges;
        }
        let outcome = match function.blocks[block].terminator {
            Terminator::Branch { condition, .. } => self.outcome(function, condition),
            Terminator::Switch { index, .. } => function.as_word(index),
            Terminator::Jump(_) | Terminator::Return(_) | Terminator::Unreachable => None,
        };
        if let Some(word) = outcome {
            let edge = edit::selected_edge(&function.blocks[block].terminator, word);
            edit::take_edge(function, block, edge);
            self.change = Change::Edges;
        }
        for (edge, target) in (0..).zip(function.blocks[block].terminator.edges()) {
            if !self.context.cfg.graph.leads_backwards(block, target.block) {
                self.memory.leave_for(target.block);
                self.arrivals[target.block] = match self.arrivals[target.block] {
                    Arrivals::None => Arrivals::One(Predecessor { block, edge }),
                    Arrivals::One(_) | Arrivals::Many => Arrivals::Many,
                };
            }
        }
    }
}

/// The one form in which the table holds an operation. A write is held as the read of its place.
fn key(op: &Op, ty: Type) -> Op {
    match *op {
        Op::Binary(binary, left, right)
            if right < left && ty == Type::Word && algebra::commutes(binary) =>
        {
            Op::Binary(binary, right, left)
        }
        Op::WriteGlobal(global, _) => Op::ReadGlobal(global),
        _ => op.access().map_or_else(
            || op.clone(),
            |access| {
                Op::from(Access {
                    regions: Regions::NONE,
                    stored: None,
                    ..access
                })
            },
        ),
    }
}

/// The comparison that a branch on this condition makes, and its opposite if it has one.
fn tests(function: &mut Function, condition: Value) -> (Op, Option<Op>) {
    if let compare @ Op::Compare(..) = function.op(condition) {
        return (compare.clone(), algebra::opposite(function, condition));
    }
    let zero = function.word(0);
    let against_zero = |test| Op::Compare(test, condition, zero);
    (
        against_zero(Condition::NotEqual),
        Some(against_zero(Condition::Equal)),
    )
}

/// A branch on a negated truth becomes one on the truth itself, with its edges exchanged.
fn strip_negation(function: &mut Function, block: Block) -> bool {
    let Terminator::Branch { condition, .. } = function.blocks[block].terminator else {
        return false;
    };
    let inner = match *function.op(condition) {
        Op::Compare(Condition::Equal, inner, zero) if function.as_word(zero) == Some(0) => inner,
        Op::Binary(Binary::Xor, inner, one) if function.as_word(one) == Some(1) => inner,
        _ => return false,
    };
    let is_negation = matches!(function.op(inner), Op::Compare(..));
    if is_negation
        && let Terminator::Branch { condition, edges } = &mut function.blocks[block].terminator
    {
        *condition = inner;
        edges.swap(0, 1);
    }
    is_negation
}
