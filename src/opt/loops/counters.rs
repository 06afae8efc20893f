//! Lets a loop's counter and its next value share a register, by keeping them from being live at once.
//!
//! The addition moves down to the foot of the loop, and code after the loop that wants the old count
//! works it out from the new. Value numbering would undo this, so it comes last.

use super::Counter;
use crate::ir::{Binary, Block, Cfg, Edge, Function, Predecessor, Table, Terminator, Value};
use crate::opt::edit::Builder;
use crate::opt::{Change, Context};

#[derive(Clone, Copy)]
struct Advance {
    counter: Counter,
    next: Value,
    /// The block of `next`.
    home: Block,
    latch: Block,
    /// The latch dominates every use of `next`.
    can_sink: bool,
}

pub fn run(function: &mut Function, context: &Context) -> Change {
    let cfg = context.cfg;
    let mut advances = find_advances(function, context);
    if advances.is_empty() {
        return Change::Nothing;
    }
    // For each counter and each next value, its place in `advances`.
    let mut places = function.values.beside(None);
    for (place, advance) in (0..).zip(&advances) {
        (places[advance.counter.parameter], places[advance.next]) = (Some(place), Some(place));
    }
    for &block in cfg.order() {
        function.each_use_in(block, |operand| {
            if let Some(advance) = places[operand].map(|place| &mut advances[place as usize]) {
                advance.can_sink &=
                    operand != advance.next || cfg.dominators().dominates(advance.latch, block);
            }
        });
    }
    for advance in advances.iter_mut().filter(|advance| advance.can_sink) {
        sink(function, advance);
    }
    let recounter = Recounter {
        cfg,
        advances,
        places,
    };
    let changes = cfg
        .order()
        .iter()
        .map(|&block| recounter.block(function, block));
    changes.fold(Change::Instructions, Change::max)
}

fn find_advances(function: &Function, context: &Context) -> Vec<Advance> {
    const MOST_COUNTERS: usize = 4;
    let cfg = context.cfg;
    let mut advances = Vec::new();
    for this in context.hot_inner_loops(function) {
        let blocks = cfg.loops().blocks(this);
        let (_, &[latch]) = cfg.graph.entries_and_latches(blocks[0]) else {
            continue;
        };
        let nexts = function.edge(latch).arguments.iter().enumerate();
        let found = nexts.filter_map(|(place, &next)| {
            let counter = Counter::at(function, cfg, blocks[0], place)?;
            let &home = blocks
                .iter()
                .find(|&&block| function.blocks[block].body.contains(&next))?;
            Some(Advance {
                counter,
                next,
                home,
                latch: latch.block,
                can_sink: true,
            })
        });
        advances.extend(found.take(MOST_COUNTERS));
    }
    advances
}

/// Moves the addition into the latch, as late as its uses allow.
fn sink(function: &mut Function, advance: &mut Advance) {
    function.blocks[advance.home]
        .body
        .retain(|&value| value != advance.next);
    let is_before_use = |value: &&Value| {
        let mut is_use = false;
        function
            .op(**value)
            .each_operand(|operand| is_use |= operand == advance.next);
        !is_use
    };
    let place = function.blocks[advance.latch]
        .body
        .iter()
        .take_while(is_before_use)
        .count();
    function.blocks[advance.latch]
        .body
        .insert(place, advance.next);
    advance.home = advance.latch;
}

struct Recounter<'a> {
    cfg: &'a Cfg,
    advances: Vec<Advance>,
    places: Table<Value, Option<u32>>,
}

impl Recounter<'_> {
    /// The advance of `value`, if it is a counter that has advanced by the end of `from`, and `to`
    /// is in fewer loops than it.
    fn outrun(&self, value: Value, from: Block, to: Block) -> Option<&Advance> {
        let advance = &self.advances[(*self.places.get(value)?)? as usize];
        let is_outrun = value == advance.counter.parameter
            && self.cfg.depth(to) < self.cfg.depth(advance.latch)
            && !self.cfg.cold[to]
            && self.cfg.dominators().dominates(advance.home, from);
        is_outrun.then_some(advance)
    }

    fn block(&self, function: &mut Function, block: Block) -> Change {
        let (mut wanted, mut uses_counter) = (Vec::new(), false);
        function.each_use_in(block, |operand| {
            if let Some(Some(_)) = self.places.get(operand) {
                uses_counter = true;
                wanted.extend(self.outrun(operand, block, block));
            }
        });
        if !uses_counter {
            return Change::Nothing;
        }
        self.recount(function, block, &wanted);

        let mut change = Change::Nothing;
        for edge in 0..function.blocks[block].terminator.edges().len() as u32 {
            let from = Predecessor { block, edge };
            let Edge {
                block: to,
                arguments,
            } = function.edge(from);
            let wanted: Vec<_> = arguments
                .iter()
                .filter_map(|&argument| self.outrun(argument, block, *to))
                .collect();
            if !wanted.is_empty() {
                let between = function.add_block();
                let onward = std::mem::replace(function.edge_mut(from), Edge::to(between));
                function.blocks[between].terminator = Terminator::Jump(onward);
                function.blocks[between].span = function.blocks[block].span;
                self.recount(function, between, &wanted);
                change = Change::Edges;
            }
        }
        change
    }

    fn recount(&self, function: &mut Function, block: Block, wanted: &[&Advance]) {
        let mut body = Vec::new();
        let mut recounted: Vec<(Value, Value)> = Vec::new();
        let mut build = Builder {
            span: function.blocks[block].span,
            function,
            body: &mut body,
        };
        for Advance { counter, next, .. } in wanted {
            if let Err(place) = recounted.binary_search_by_key(&counter.parameter, |pair| pair.0) {
                let count = build.with_word(Binary::Add, *next, counter.step.wrapping_neg());
                recounted.insert(place, (counter.parameter, count));
            }
        }
        if !recounted.is_empty() {
            function.each_use_in_mut(block, |operand| {
                if let Ok(place) = recounted.binary_search_by_key(operand, |pair| pair.0) {
                    *operand = recounted[place].1;
                }
            });
            function.blocks[block].body.splice(..0, body);
        }
    }
}
