//! One walk over a function, which numbers its steps and notes where each virtual register occurs,
//! which registers it would like, and what crossing each call would cost.
//!
//! Costs are in bytes of code. A block's weight is what one cycle in it is worth.

use super::liveness::Range;
use crate::ir::{Block, Loop, Table};
use crate::x86_64::instruction::{Mnemonic, Operand};
use crate::x86_64::machine::{Access, Exit, Fixed, Function, Step, Timing};
use crate::x86_64::register::{Register, RegisterSet};

/// A block's entry, a step or a block's exit. Each has two points: one to read and one to write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position(pub u32);

impl Position {
    pub fn next(self) -> Position {
        Position(self.0 + 1)
    }

    pub fn read(self) -> u32 {
        2 * self.0
    }

    pub fn write(self) -> u32 {
        2 * self.0 + 1
    }
}

/// What a first spill may add: making and dropping a frame.
pub const FRAME_COST: i64 = 4;

pub fn crossing_cost(weight: u32) -> i64 {
    2 * i64::from(weight) + 3
}

fn move_cost(weight: u32) -> u32 {
    weight / 2 + 3
}

#[derive(Clone, Copy, Debug)]
pub struct Occurrence {
    pub block: Block,
    pub point: u32,
    pub weight: u32,
    pub defines: bool,
    pub needs_register: bool,
}

impl Occurrence {
    /// What it costs if the register lives in memory.
    pub fn spill_cost(&self) -> i64 {
        i64::from(self.weight) + if self.needs_register { 5 } else { 3 }
    }
}

/// A move that goes away if the register's home is `register`, or is that one's home too.
#[derive(Clone, Copy, Debug)]
pub struct Hint {
    pub register: Register,
    pub saving: u32,
    /// A step that changes `register` only to put this value there, and the cost of crossing it.
    pub spared: Option<(Position, u32)>,
}

/// A move between two virtual registers that joining them would remove.
#[derive(Clone, Copy, Debug)]
pub struct Affinity {
    pub between: [u32; 2],
    pub importance: u32,
}

/// A list for each virtual register, newest first, all in one array.
pub struct Lists<T> {
    heads: Vec<u32>,
    nodes: Vec<(T, u32)>,
}

impl<T> Lists<T> {
    fn new(count: usize, capacity: usize) -> Self {
        Self {
            heads: vec![u32::MAX; count],
            nodes: Vec::with_capacity(capacity),
        }
    }

    fn push(&mut self, register: Register, item: T) {
        if let Some(index) = register.virtual_index() {
            let next = std::mem::replace(&mut self.heads[index], self.nodes.len() as u32);
            self.nodes.push((item, next));
        }
    }

    pub fn of(&self, index: u32) -> impl Iterator<Item = &T> + Clone {
        let first = self.nodes.get(self.heads[index as usize] as usize);
        let nodes = std::iter::successors(first, |(_, next)| self.nodes.get(*next as usize));
        nodes.map(|(item, _)| item)
    }
}

pub struct Survey {
    pub starts: Table<Block, Position>,
    /// The points of each block, and of each loop.
    pub blocks: Table<Block, Range>,
    pub loops: Table<Loop, Range>,
    pub is_innermost: Table<Loop, bool>,
    pub occurrences: Lists<Occurrence>,
    pub hints: Lists<Hint>,
    pub affinities: Vec<Affinity>,
    /// For each position, how many fixed steps come before it.
    fixed_before: Vec<u32>,
    /// For each register, the cost of crossing the first so many fixed steps.
    crossing_costs: Vec<[u32; 32]>,
}

impl Survey {
    pub fn new(function: &Function) -> Self {
        let (count, loops) = (function.virtuals.len(), &function.flow.loops);
        let mut survey = Survey {
            starts: function.blocks.beside(Position::default()),
            blocks: function.blocks.beside(Range::default()),
            loops: loops.beside(Range::default()),
            is_innermost: loops.beside(true),
            occurrences: Lists::new(count, 3 * count),
            hints: Lists::new(count, 2 * count),
            affinities: Vec::new(),
            fixed_before: Vec::with_capacity(4 * count),
            crossing_costs: vec![[0; 32]],
        };
        for &block in function.flow.order() {
            survey.block(function, block);
        }
        survey.advance();
        for this in loops.all() {
            let last = loops
                .blocks(this)
                .last()
                .copied()
                .unwrap_or(loops.header(this));
            survey.loops[this] = Range {
                start: survey.blocks[loops.header(this)].start,
                end: survey.blocks[last].end,
            };
            if let Some(parent) = loops.parent(this) {
                survey.is_innermost[parent] = false;
            }
        }
        survey
    }

    pub fn positions(&self) -> usize {
        self.fixed_before.len()
    }

    fn advance(&mut self) -> Position {
        self.fixed_before.push(self.crossing_costs.len() as u32 - 1);
        Position(self.fixed_before.len() as u32 - 1)
    }

    fn block(&mut self, function: &Function, block: Block) {
        let data = &function.blocks[block];
        let (start, weight) = (self.advance(), data.weight);
        for &parameter in &data.parameters {
            let definition = Occurrence {
                block,
                point: start.read(),
                weight,
                defines: true,
                needs_register: false,
            };
            self.occurrences.push(parameter, definition);
        }
        for (step, _) in &data.steps {
            let position = self.advance();
            step.each_access(|access| self.occur(access, block, position, weight));
            self.note_moves(step, position, weight);
        }
        let exit = self.advance();
        data.each_exit_access(|access| self.occur(access, block, exit, weight));
        if let Exit::Return(results) = &data.exit {
            for &(place, result) in results {
                self.hint(result, place, move_cost(weight));
            }
        }
        for edge in &data.edges {
            let target = &function.blocks[edge.block];
            // A move on one of several edges may need a jump as well.
            let cost = move_cost(weight.min(target.weight)) + u32::from(data.edges.len() > 1);
            for (&parameter, &argument) in target.parameters.iter().zip(&edge.arguments) {
                self.relate(parameter, argument, cost, Some(4 * cost));
            }
        }
        self.starts[block] = start;
        self.blocks[block] = Range {
            start: start.read(),
            end: exit.next().read(),
        };
    }

    fn occur(&mut self, access: Access, block: Block, position: Position, weight: u32) {
        let occurrence = Occurrence {
            block,
            point: position.read() + u32::from(access.timing != Timing::Read),
            weight,
            defines: access.timing == Timing::Write,
            needs_register: access.needs_register,
        };
        self.occurrences.push(access.register, occurrence);
    }

    fn note_moves(&mut self, step: &Step, position: Position, weight: u32) {
        match step {
            Step::Update {
                result,
                instruction,
            } => {
                let [left, right] = instruction.operands;
                // `lea` adds into any register, for a byte more.
                let is_sum = instruction.mnemonic == Mnemonic::Add && !right.is_memory();
                let cost = if is_sum { 1 } else { move_cost(weight) };
                let importance = (!is_sum).then_some(cost);
                self.relate(*result, left, cost, importance);
                if instruction.mnemonic.commuted().is_some() {
                    self.relate(*result, right, cost, importance.map(|cost| cost - 1));
                }
            }
            Step::Fixed(fixed) => self.note_fixed(fixed, position, weight),
            Step::Define(_) | Step::Effect(_) | Step::Guard(_) => {}
        }
    }

    fn note_fixed(&mut self, fixed: &Fixed, position: Position, weight: u32) {
        let cost = crossing_cost(weight) as u32;
        let mut changed: RegisterSet = fixed.clobbers;
        for &(place, input) in &fixed.inputs {
            let Operand::Register(register) = place else {
                continue;
            };
            changed.insert(register);
            if let Operand::Register(input) = input {
                let hint = Hint {
                    register,
                    saving: move_cost(weight),
                    spared: (!fixed.clobbers.contains(register)).then_some((position, cost)),
                };
                self.hints.push(input, hint);
            }
        }
        for &(output, place) in &fixed.outputs {
            self.hint(output.into(), place, move_cost(weight));
        }
        let mut costs = self.crossing_costs.last().copied().unwrap_or_default();
        for register in changed {
            // There is no push for an SSE register.
            let cost = cost + if register.is_xmm() { 12 } else { 0 };
            costs[register.number()] = costs[register.number()].wrapping_add(cost);
        }
        self.crossing_costs.push(costs);
    }

    fn hint(&mut self, value: Operand, place: Operand, saving: u32) {
        if let (Operand::Register(value), Operand::Register(register)) = (value, place) {
            let hint = Hint {
                register,
                saving,
                spared: None,
            };
            self.hints.push(value, hint);
        }
    }

    /// Notes a move between virtual registers, and with an `importance`, that they may be joined.
    fn relate(&mut self, to: Register, from: Operand, cost: u32, importance: Option<u32>) {
        self.hint(to.into(), from, cost);
        self.hint(from, to.into(), cost);
        let from = from.as_register().and_then(Register::virtual_index);
        if let (Some(to), Some(from), Some(importance)) = (to.virtual_index(), from, importance) {
            self.affinities.push(Affinity {
                between: [to as u32, from as u32],
                importance,
            });
        }
    }

    /// Adds, for each register, the cost of keeping a value in it through the ranges.
    pub fn add_crossing_costs(&self, ranges: &[Range], costs: &mut [i64; 32]) {
        for range in ranges {
            let first = self.fixed_before[range.start.div_ceil(2) as usize] as usize;
            let last = self.fixed_before[range.end as usize / 2] as usize;
            if first < last {
                let sums = self.crossing_costs[first]
                    .iter()
                    .zip(&self.crossing_costs[last]);
                for (cost, (before, after)) in costs.iter_mut().zip(sums) {
                    *cost += i64::from(after.wrapping_sub(*before));
                }
            }
        }
    }
}
