//! Removes the instructions and block parameters that nothing with an effect depends on.
//!
//! Every branch counts as an effect, so a loop that may not end stays.

use crate::ir::{Block, Cfg, Function, Op, Table, Terminator, Value};
use crate::opt::analysis::Effects;
use crate::opt::{Change, Context, edit};

pub fn run(function: &mut Function, context: &Context) -> Change {
    let cfg = context.cfg;
    let mut liveness = Liveness::new(function, cfg);
    for &block in cfg.order() {
        let data = &function.blocks[block];
        for &value in &data.body {
            if Effects::must_run(function.op(value), &context.summaries.effects) {
                liveness.mark(value);
            }
        }
        match &data.terminator {
            Terminator::Return(results) => results.iter().for_each(|&value| liveness.mark(value)),
            other => edit::selector(other)
                .into_iter()
                .for_each(|value| liveness.mark(value)),
        }
    }
    while let Some(value) = liveness.pending.pop() {
        liveness.mark_sources(function, cfg, value);
    }
    liveness.sweep(function, cfg)
}

pub struct Liveness {
    live: Table<Value, bool>,
    /// Live values whose sources are not marked yet.
    pub pending: Vec<Value>,
    /// Each parameter's block, and its place there.
    homes: Table<Value, Option<(Block, u32)>>,
}

impl Liveness {
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        let mut homes = function.values.beside(None);
        for &block in cfg.order() {
            for (place, &parameter) in (0..).zip(&function.blocks[block].parameters) {
                homes[parameter] = Some((block, place));
            }
        }
        Self {
            live: function.values.beside(false),
            pending: Vec::with_capacity(64),
            homes,
        }
    }

    pub fn is_live(&self, value: Value) -> bool {
        self.live[value]
    }

    pub fn mark(&mut self, value: Value) {
        if !std::mem::replace(&mut self.live[value], true) {
            self.pending.push(value);
        }
    }

    pub fn home(&self, parameter: Value) -> Option<(Block, u32)> {
        self.homes[parameter]
    }

    /// Marks an instruction's operands, or a parameter's arguments.
    pub fn mark_sources(&mut self, function: &Function, cfg: &Cfg, value: Value) {
        let op = function.op(value);
        if *op != Op::Parameter {
            op.each_operand(|operand| self.mark(operand));
        } else if let Some((block, place)) = self.homes[value] {
            for &from in cfg.graph.predecessors(block) {
                self.mark(function.edge(from).arguments[place as usize]);
            }
        }
    }

    /// Removes all that is not marked, but for the entry's parameters.
    pub fn sweep(&self, function: &mut Function, cfg: &Cfg) -> Change {
        let (mut lost_instruction, mut lost_parameter) = (false, false);
        for &block in cfg.order() {
            let is_entry = block == function.entry();
            let data = &mut function.blocks[block];
            let before = data.body.len();
            data.body.retain(|&value| self.live[value]);
            lost_instruction |= data.body.len() < before;
            lost_parameter |= !is_entry && data.parameters.iter().any(|&value| !self.live[value]);
        }
        if lost_parameter {
            edit::retain_parameters(function, cfg.order(), |value| self.live[value]);
        }
        Change::Instructions.only_if(lost_instruction || lost_parameter)
    }
}
