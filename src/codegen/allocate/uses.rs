//! One walk over a function, which numbers its steps and notes where each virtual register occurs,
//! which registers it would like, and what crossing each call would cost. The rest of the allocator
//! sees only this, and so is the same code for every target.
//!
//! Costs are in bytes of code. A block's weight is what one cycle in it is worth.

use super::liveness::Range;
use crate::codegen::machine::{Access, Binding, Exit, Fixed, Function, Step, Tie, Timing};
use crate::codegen::operand::Operand;
use crate::codegen::register::{CLASS_SIZE, Class, Costs, Register, RegisterSet};
use crate::codegen::target::{Operation, Target};
use crate::ir::{Block, Loop, Table};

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

/// A cost for each register of one class. Sums wrap, and only their differences mean anything.
pub type CostTable = [u32; CLASS_SIZE];

impl Costs {
    /// Of saving and restoring a register.
    pub(super) fn crossing(&self, class: Class, weight: u32) -> u32 {
        2 * weight + self.save[class as usize]
    }

    fn moving(&self, weight: u32) -> u32 {
        weight / 2 + self.copy
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Occurrence {
    pub block: Block,
    pub point: u32,
    pub needs_register: bool,
}

/// How much some occurrences want a register.
#[derive(Clone, Copy, Debug, Default)]
pub struct Worth {
    /// What they cost if the value lives in memory.
    pub spill_cost: u32,
    /// The greatest of their weights.
    pub hottest: u32,
}

impl Worth {
    pub fn count(&mut self, weight: u32, needs_register: bool, costs: &Costs) {
        let bytes = if needs_register {
            costs.reload
        } else {
            costs.in_slot
        };
        self.add(Worth {
            spill_cost: weight + bytes,
            hottest: weight,
        });
    }

    pub fn add(&mut self, other: Worth) {
        self.spill_cost = self.spill_cost.saturating_add(other.spill_cost);
        self.hottest = self.hottest.max(other.hottest);
    }
}

/// The sum of one virtual register's occurrences.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    /// The block and the point of its definition.
    pub definition: Option<(Block, u32)>,
    /// The block and the point of its last occurrence, in the order of the walk.
    pub last: Option<(Block, u32)>,
    pub worth: Worth,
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

    fn push(&mut self, index: usize, item: T) {
        let next = std::mem::replace(&mut self.heads[index], self.nodes.len() as u32);
        self.nodes.push((item, next));
    }

    #[inline]
    pub fn each(&self, index: u32, mut visit: impl FnMut(&T)) {
        let mut next = self.heads[index as usize];
        while let Some((item, later)) = self.nodes.get(next as usize) {
            visit(item);
            next = *later;
        }
    }
}

pub struct Uses {
    costs: &'static Costs,
    /// The points of each block, and of each loop.
    pub blocks: Table<Block, Range>,
    pub loops: Table<Loop, Range>,
    pub is_innermost: Table<Loop, bool>,
    pub extents: Vec<Extent>,
    pub occurrences: Lists<Occurrence>,
    pub hints: Lists<Hint>,
    pub affinities: Vec<Affinity>,
    /// For each position and class, how many operands need a register.
    pub demands: Vec<[u8; 2]>,
    /// For each position, how many fixed steps come before it.
    fixed_before: Vec<u32>,
    fixed_count: u32,
    /// For each class that is used at all, the cost of crossing the first so many fixed steps.
    crossing_costs: [Vec<CostTable>; 2],
}

impl Uses {
    pub fn new<T: Target>(function: &Function<T>) -> Self {
        let (count, loops) = (function.virtuals.len(), function.loops);
        let positions = function.steps.len() + 2 * function.order().len() + 1;
        let is_fixed = |(step, _): &&(Step<T>, _)| matches!(step, Step::Fixed(_));
        let fixed_steps = function.steps.iter().filter(is_fixed).count();
        let crossing_costs = Class::ALL.map(|class| {
            let mut tables = Vec::new();
            if function.virtuals.iter().any(|kind| kind.class == class) {
                tables.reserve_exact(1 + fixed_steps);
                tables.push(CostTable::default());
            }
            tables
        });
        let mut uses = Uses {
            costs: &const { T::REGISTERS.costs },
            blocks: function.blocks.beside(Range::default()),
            loops: loops.beside(Range::default()),
            is_innermost: loops.beside(true),
            extents: vec![Extent::default(); count],
            occurrences: Lists::new(count, 3 * count + function.arguments.len()),
            hints: Lists::new(count, 2 * count + function.bindings.len()),
            affinities: Vec::with_capacity(count),
            demands: vec![[0; 2]; positions],
            fixed_before: Vec::with_capacity(positions),
            fixed_count: 0,
            crossing_costs,
        };
        for &block in function.order() {
            uses.block(function, block);
        }
        uses.advance();
        for this in loops.all() {
            let header = loops.header(this);
            let last = loops.blocks(this).last().copied().unwrap_or(header);
            uses.loops[this] = Range {
                start: uses.blocks[header].start,
                end: uses.blocks[last].end,
            };
            if let Some(parent) = loops.parent(this) {
                uses.is_innermost[parent] = false;
            }
        }
        uses
    }

    fn advance(&mut self) -> Position {
        self.fixed_before.push(self.fixed_count);
        Position(self.fixed_before.len() as u32 - 1)
    }

    fn block<T: Target>(&mut self, function: &Function<T>, block: Block) {
        let (start, weight) = (self.advance(), function.weights[block]);
        let class_of = |index: usize| function.virtuals[index].class;
        for &register in function.parameters_of(block) {
            let definition = Access {
                register,
                timing: Timing::Write,
                needs_register: false,
            };
            self.occur(definition, (block, start.read()), weight, class_of);
        }
        let point = |at: Position, it: Access| at.read() + u32::from(it.timing != Timing::Read);
        for (step, _) in function.steps_of(block) {
            let at = self.advance();
            function.each_access(step, |access| {
                self.occur(access, (block, point(at, access)), weight, class_of)
            });
            match step {
                Step::Operation(operation) => operation
                    .each_tie(|result, operand, tie| self.tie(result, operand, tie, weight)),
                Step::Fixed(fixed) => self.note_fixed(fixed, &function.bindings, at, weight),
                Step::Guard(_) => {}
            }
        }
        let exit = self.advance();
        function.each_exit_access(block, |access| {
            self.occur(access, (block, exit.read()), weight, class_of)
        });
        if let Exit::Return(results) = function.blocks[block].exit {
            for result in results.of(&function.bindings) {
                self.hint(result.value, result.place, self.costs.moving(weight));
            }
        }
        let edges = function.edges_of(block);
        for edge in edges.iter().filter(|edge| !edge.arguments.is_empty()) {
            // A move on one of several edges may need a jump as well.
            let weight = weight.min(function.weights[edge.block]);
            let cost = self.costs.moving(weight) + u32::from(edges.len() > 1);
            for (parameter, &argument) in function.passes(edge) {
                self.relate(parameter, argument, cost, Some(4 * cost));
            }
        }
        self.blocks[block] = Range {
            start: start.read(),
            end: exit.next().read(),
        };
    }

    #[inline]
    fn occur(
        &mut self,
        access: Access,
        (block, point): (Block, u32),
        weight: u32,
        class_of: impl Fn(usize) -> Class,
    ) {
        let (Some(index), needs_register) =
            (access.register.virtual_index(), access.needs_register)
        else {
            return;
        };
        let extent = &mut self.extents[index];
        if access.timing == Timing::Write {
            extent.definition = Some((block, point));
        }
        // One step may read a register late, and then again early.
        let latest = extent.last.map_or(point, |(_, last)| last.max(point));
        extent.last = Some((block, latest));
        extent.worth.count(weight, needs_register, self.costs);
        if needs_register {
            self.demands[point as usize / 2][class_of(index) as usize] += 1;
        }
        let occurrence = Occurrence {
            block,
            point,
            needs_register,
        };
        self.occurrences.push(index, occurrence);
    }

    fn tie(&mut self, result: Register, operand: Operand, tie: Tie, weight: u32) {
        let cost = self.costs.moving(weight);
        match tie {
            Tie::Copy => self.relate(result, operand, cost, Some(cost)),
            Tie::Alternative => self.relate(result, operand, cost, Some(cost - 1)),
            Tie::Encoding => self.relate(result, operand, 1, None),
        }
    }

    fn note_fixed<T: Target>(
        &mut self,
        fixed: &Fixed<T>,
        bindings: &[Binding],
        position: Position,
        weight: u32,
    ) {
        let (costs, mut changed) = (self.costs, fixed.clobbers);
        for input in fixed.inputs.of(bindings) {
            let Operand::Register(register) = input.place else {
                continue;
            };
            changed.insert(register);
            if let Some(index) = input.value.as_register().and_then(Register::virtual_index) {
                let spared = (position, costs.crossing(Class::Word, weight));
                let hint = Hint {
                    register,
                    saving: costs.moving(weight),
                    spared: (!fixed.clobbers.contains(register)).then_some(spared),
                };
                self.hints.push(index, hint);
            }
        }
        for output in fixed.outputs.of(bindings) {
            self.hint(output.value, output.place, costs.moving(weight));
        }
        self.charge_crossing(changed, weight);
    }

    fn charge_crossing(&mut self, changed: RegisterSet, weight: u32) {
        self.fixed_count += 1;
        for (class, tables) in Class::ALL.into_iter().zip(&mut self.crossing_costs) {
            let Some(mut table) = tables.last().copied() else {
                continue;
            };
            let cost = self.costs.crossing(class, weight);
            for register in changed & class.all() {
                table[register.index()] = table[register.index()].wrapping_add(cost);
            }
            tables.push(table);
        }
    }

    #[inline]
    fn hint(&mut self, value: Operand, place: Operand, saving: u32) {
        if let (Operand::Register(value), Operand::Register(register)) = (value, place)
            && let Some(index) = value.virtual_index()
        {
            let hint = Hint {
                register,
                saving,
                spared: None,
            };
            self.hints.push(index, hint);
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

    /// Adds, for each register of the class, the cost of keeping a value in it through the ranges.
    pub fn add_crossing_costs(&self, ranges: &[Range], class: Class, costs: &mut CostTable) {
        let tables = &self.crossing_costs[class as usize];
        for range in ranges {
            let first = self.fixed_before[range.start.div_ceil(2) as usize] as usize;
            let last = self.fixed_before[range.end as usize / 2] as usize;
            if first < last {
                let sums = tables[first].iter().zip(&tables[last]);
                for (cost, (before, after)) in costs.iter_mut().zip(sums) {
                    *cost = cost.wrapping_add(after.wrapping_sub(*before));
                }
            }
        }
    }
}
