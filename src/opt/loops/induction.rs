//! Which values stay the same round a loop, and which count.

use crate::ir::{Block, Cfg, Function, Loop, Loops, Table, Value};
use crate::opt::{Context, edit};

pub struct Invariance<'a> {
    loops: &'a Loops,
    /// The block of each value in a loop. Every other has the entry, which is in none.
    homes: Table<Value, Block>,
}

impl<'a> Invariance<'a> {
    pub fn new(function: &Function, cfg: &'a Cfg) -> Self {
        let loops = cfg.loops();
        let mut homes = function.values.beside(Block::ENTRY);
        for outermost in loops.all().filter(|&this| loops.parent(this).is_none()) {
            for &block in loops.blocks(outermost) {
                let data = &function.blocks[block];
                for values in [&data.parameters, &data.body] {
                    values.iter().for_each(|&value| homes[value] = block);
                }
            }
        }
        Self { loops, homes }
    }

    /// With the hot inner loops. It is worked out only if there are any.
    pub fn for_hot_loops(function: &Function, context: &Context<'a>) -> Option<(Self, Vec<Loop>)> {
        let loops = context.hot_inner_loops(function);
        (!loops.is_empty()).then(|| (Self::new(function, context.cfg), loops))
    }

    /// Of a value made since, nothing is known, unless it is a constant.
    pub fn holds(&self, function: &Function, this: Loop, value: Value) -> bool {
        match self.homes.get(value) {
            Some(&home) => !self.loops.contains(this, home),
            None => function.op(value).is_constant(),
        }
    }

    pub fn note_move(&mut self, value: Value, to: Block) {
        self.homes[value] = to;
    }
}

/// A parameter of a loop's header to which every trip adds the same constant.
#[derive(Clone, Copy)]
pub struct Counter {
    pub parameter: Value,
    /// What it starts as, if there is one way into the loop.
    pub initial: Option<Value>,
    pub step: i64,
}

impl Counter {
    pub fn at(function: &Function, cfg: &Cfg, header: Block, place: usize) -> Option<Counter> {
        let parameter = function.blocks[header].parameters[place];
        let (entries, latches) = cfg.graph.entries_and_latches(header);
        let argument = |&from: &_| function.edge(from).arguments[place];
        let mut nexts = latches
            .iter()
            .map(|from| edit::split_offset(function, argument(from)));
        let (base, step) = nexts.next()?;
        (base == parameter && step != 0 && nexts.all(|next| next == (base, step))).then(|| {
            Counter {
                parameter,
                initial: (entries.len() == 1).then(|| argument(&entries[0])),
                step,
            }
        })
    }

    pub fn all(function: &Function, cfg: &Cfg, header: Block) -> Vec<Counter> {
        let places = 0..function.blocks[header].parameters.len();
        places
            .filter_map(|place| Counter::at(function, cfg, header, place))
            .collect()
    }
}
