//! Removes the instructions and block parameters that nothing with an effect depends on.
//!
//! Every branch counts as an effect, so a loop that may not end stays. One sweep backwards meets
//! each use before its definition, but for the arguments of edges that close a loop. What those
//! turn out to need is revived from a worklist.

use crate::ir::{Block, Cfg, Function, Op, Table, Terminator, Value};
use crate::opt::analysis::Effects;
use crate::opt::{Change, Context, edit};

pub fn run(function: &mut Function, context: &Context) -> Change {
    let cfg = context.cfg;
    let mut liveness = Liveness::unvisited(function);
    for &block in cfg.order().iter().rev() {
        let data = &function.blocks[block];
        match &data.terminator {
            Terminator::Return(results) => results.iter().for_each(|&value| liveness.mark(value)),
            other => edit::selector(other)
                .into_iter()
                .for_each(|value| liveness.mark(value)),
        }
        for &value in data.body.iter().rev() {
            let op = function.op(value);
            if liveness.is_live(value) || Effects::must_run(op, &context.summaries.effects) {
                liveness.states[value] = State::Live;
                op.each_operand(|operand| liveness.mark(operand));
            } else {
                liveness.bury(value, block);
            }
        }
        if block == Block::ENTRY {
            break;
        }
        for (place, &parameter) in data.parameters.iter().enumerate() {
            match liveness.is_live(parameter) {
                true => liveness.mark_arguments(function, cfg, block, place),
                false => liveness.bury(parameter, block),
            }
        }
    }
    while let Some(value) = liveness.pending.pop() {
        liveness.mark_sources(function, cfg, value);
    }
    liveness.sweep(function, cfg)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// Its sources will be marked when the sweep comes to it, if it is live by then.
    Unvisited,
    Dead,
    Live,
}

pub struct Liveness {
    states: Table<Value, State>,
    /// The block of each value that is or was dead.
    homes: Table<Value, Block>,
    /// How many dead values each block holds.
    dead: Table<Block, u32>,
    /// Live values whose sources are not marked yet.
    pub pending: Vec<Value>,
}

impl Liveness {
    /// With every instruction and parameter dead.
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        let mut liveness = Self::unvisited(function);
        for &block in cfg.order() {
            let data = &function.blocks[block];
            for &value in data.parameters.iter().chain(&data.body) {
                liveness.bury(value, block);
            }
        }
        liveness
    }

    fn unvisited(function: &Function) -> Self {
        Self {
            states: function.values.beside(State::Unvisited),
            homes: function.values.beside(Block::ENTRY),
            dead: function.blocks.beside(0),
            pending: Vec::new(),
        }
    }

    pub fn is_live(&self, value: Value) -> bool {
        self.states[value] == State::Live
    }

    fn bury(&mut self, value: Value, home: Block) {
        (self.states[value], self.homes[value]) = (State::Dead, home);
        self.dead[home] += 1;
    }

    #[inline]
    pub fn mark(&mut self, value: Value) {
        if std::mem::replace(&mut self.states[value], State::Live) == State::Dead {
            self.revive(value);
        }
    }

    fn revive(&mut self, value: Value) {
        self.dead[self.homes[value]] -= 1;
        self.pending.push(value);
    }

    /// The block of a pending parameter, and its place there.
    pub fn home(&self, function: &Function, parameter: Value) -> (Block, usize) {
        let block = self.homes[parameter];
        let parameters = &function.blocks[block].parameters;
        (
            block,
            parameters.partition_point(|&other| other < parameter),
        )
    }

    /// Marks a pending instruction's operands, or a pending parameter's arguments.
    pub fn mark_sources(&mut self, function: &Function, cfg: &Cfg, value: Value) {
        match function.op(value) {
            Op::Parameter => {
                let (block, place) = self.home(function, value);
                self.mark_arguments(function, cfg, block, place);
            }
            op => op.each_operand(|operand| self.mark(operand)),
        }
    }

    fn mark_arguments(&mut self, function: &Function, cfg: &Cfg, block: Block, place: usize) {
        for &from in cfg.graph.predecessors(block) {
            self.mark(function.edge(from).arguments[place]);
        }
    }

    /// Removes all that is dead, but for the entry's parameters.
    pub fn sweep(&self, function: &mut Function, cfg: &Cfg) -> Change {
        let mut change = Change::Nothing;
        for &block in cfg.order().iter().filter(|&&block| self.dead[block] > 0) {
            let body = &mut function.blocks[block].body;
            let before = body.len();
            body.retain(|&value| self.is_live(value));
            let lost = before - body.len();
            if lost < self.dead[block] as usize && block != Block::ENTRY {
                edit::retain_parameters(function, cfg, block, |value| self.is_live(value));
            } else if lost == 0 {
                continue;
            }
            change = Change::Instructions;
        }
        change
    }
}
