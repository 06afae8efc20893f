//! Labels, and the joins at which slots become block parameters.
//!
//! Each jump to a label records only the slots that have changed since the jump before it. Those
//! that differ among the jumps become parameters of the label's block.
//!
//! One block would need an argument for every such slot on every edge, which is quadratic where
//! thousands of exits each follow a change to another variable. So a wide join is made as a tree:
//! neighbouring jumps differ in few slots, and meet first. That takes O(n log n) arguments.

use std::ops::{Index, IndexMut, Range};
use std::rc::Rc;

use smallvec::SmallVec;

use super::available::Point;
use crate::ir::{Block, Edge, Function, Terminator, Value};

/// A join with more edges than this, and more parameters too, is made as a tree.
const WIDEST: usize = 16;
/// How many joins meet in the next.
const BRANCHING: usize = 4;

/// The slots that a label carries, in ascending order.
pub type Slots = Rc<[usize]>;

/// The present value of each slot.
#[derive(Default)]
pub struct SlotValues {
    values: Vec<Value>,
    /// The slots that have been written, in order.
    log: Vec<usize>,
}

impl SlotValues {
    pub fn count(&self) -> usize {
        self.values.len()
    }

    pub fn add(&mut self, value: Value) -> usize {
        self.values.push(value);
        self.values.len() - 1
    }

    pub fn truncate(&mut self, count: usize) {
        self.values.truncate(count);
    }

    pub fn run(&self, slots: Range<usize>) -> &[Value] {
        &self.values[slots]
    }
}

impl Index<usize> for SlotValues {
    type Output = Value;

    fn index(&self, slot: usize) -> &Value {
        &self.values[slot]
    }
}

impl IndexMut<usize> for SlotValues {
    fn index_mut(&mut self, slot: usize) -> &mut Value {
        self.log.push(slot);
        &mut self.values[slot]
    }
}

/// The values that a jump brings, in columns: the label's slots, and then what the jump passes.
pub type Row = SmallVec<[Value; 4]>;

/// A place ahead, which any number of jumps may lead to.
pub struct Label {
    slots: Slots,
    arrivals: SmallVec<[Arrival; 2]>,
    /// What the latest jump brought, and the length of the slots' log at that time.
    latest: Row,
    logged: usize,
    /// Each column in which a jump differed from the one before it, and what that one had there.
    changes: Vec<(usize, Value)>,
    /// What is available on all the jumps so far.
    pub known: Option<Point>,
}

#[derive(Clone, Copy)]
struct Arrival {
    from: Block,
    edge: usize,
    /// Where its part of `changes` ends.
    changes: usize,
}

/// An edge to a join, and what it brings in the columns that its block has parameters for.
struct Inlet {
    from: Block,
    edge: usize,
    columns: Vec<usize>,
}

impl Label {
    pub fn new(slots: &Slots) -> Self {
        Self {
            slots: Rc::clone(slots),
            arrivals: SmallVec::new(),
            latest: Row::new(),
            logged: 0,
            changes: Vec::new(),
            known: None,
        }
    }

    /// Takes time in proportion to the label's slots or to the writes since its last jump, whichever
    /// are fewer.
    pub fn arrive(&mut self, from: Block, edge: usize, values: &SlotValues, passed: &[Value]) {
        let written = &values.log[std::mem::replace(&mut self.logged, values.log.len())..];
        let mut bring = |column: usize, value: Value| match self.latest.get_mut(column) {
            None => self.latest.push(value),
            Some(latest) if *latest == value => {}
            Some(latest) => self
                .changes
                .push((column, std::mem::replace(latest, value))),
        };
        if self.arrivals.is_empty() || self.slots.len() <= written.len() {
            for (column, &slot) in self.slots.iter().enumerate() {
                bring(column, values[slot]);
            }
        } else {
            for column in written
                .iter()
                .flat_map(|slot| self.slots.binary_search(slot))
            {
                bring(column, values[self.slots[column]]);
            }
        }
        for (column, &value) in (self.slots.len()..).zip(passed) {
            bring(column, value);
        }
        let changes = self.changes.len();
        self.arrivals.push(Arrival {
            from,
            edge,
            changes,
        });
    }

    /// Leads the jumps to one block and sets the slots for it. Gives the block and what the jumps
    /// passed, unless there were none. A lone jump is undone, and its own block goes on.
    pub fn place(
        mut self,
        function: &mut Function,
        values: &mut SlotValues,
    ) -> Option<(Block, Row)> {
        let first = self.arrivals.first()?.from;
        let is_jump = matches!(function.blocks[first].terminator, Terminator::Jump(_));
        let (block, columns) = match self.arrivals.len() {
            1 if is_jump => (first, Vec::new()),
            count => self.join(function, 0..count),
        };
        for (column, &parameter) in columns.into_iter().zip(&function.blocks[block].parameters) {
            self.latest[column] = parameter;
        }
        for (&slot, value) in self.slots.iter().zip(self.latest.drain(..self.slots.len())) {
            if values[slot] != value {
                values[slot] = value;
            }
        }
        Some((block, self.latest))
    }

    /// Leads these arrivals to a new block. Gives it, and the column of each of its parameters.
    /// `latest` must be what the last of them brought, and is wound back to what the first did.
    fn join(&mut self, function: &mut Function, arrivals: Range<usize>) -> (Block, Vec<usize>) {
        let changes =
            self.arrivals[arrivals.start].changes..self.arrivals[arrivals.end - 1].changes;
        let mut columns: Vec<_> = self.changes[changes]
            .iter()
            .map(|change| change.0)
            .collect();
        columns.sort_unstable();
        columns.dedup();
        let block = function.add_block();
        for &column in &columns {
            function.add_parameter(block, function.ty(self.latest[column]));
        }
        let stride = match arrivals.len().min(columns.len()) {
            ..=WIDEST => 1,
            _ => arrivals.len().div_ceil(BRANCHING),
        };
        for start in arrivals.clone().step_by(stride).rev() {
            let inlet = self.inlet(function, start..arrivals.end.min(start + stride));
            let argument = |column: &usize| match inlet.columns.binary_search(column) {
                Ok(place) => function.blocks[inlet.from].parameters[place],
                Err(_) => self.latest[*column],
            };
            let arguments = columns.iter().map(argument).collect();
            function.blocks[inlet.from].terminator.edges_mut()[inlet.edge] =
                Edge { block, arguments };
            if start > arrivals.start {
                let undone = self.arrivals[start - 1].changes..self.arrivals[start].changes;
                for &(column, before) in &self.changes[undone] {
                    self.latest[column] = before;
                }
            }
        }
        (block, columns)
    }

    /// The one edge by which these arrivals go on: their own, or that of a join of them.
    fn inlet(&mut self, function: &mut Function, arrivals: Range<usize>) -> Inlet {
        let Arrival {
            mut from, mut edge, ..
        } = self.arrivals[arrivals.start];
        let mut columns = Vec::new();
        if arrivals.len() > 1 {
            let span = function.blocks[from].span;
            ((from, columns), edge) = (self.join(function, arrivals), 0);
            let data = &mut function.blocks[from];
            (data.terminator, data.span) = (Terminator::Jump(Edge::to(from)), span);
        }
        Inlet {
            from,
            edge,
            columns,
        }
    }
}
