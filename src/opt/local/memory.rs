//! Tells a walk over a function whether what it read earlier may have been written since.
//!
//! The walk takes each block after its forward predecessors, and a clock ticks at every write. Each
//! place bears the time of its latest write on any path to here: the maximum over the edges that
//! meet. A loop's header writes all that the loop does. So a read made at time `t`, at a point that
//! dominates this one, still holds if each of its places bears an earlier time.
//!
//! Times are narrow, so that edges are cheap to follow. Once the clock has run out it stands still,
//! and no read of a place that is written after that is ever found to hold.

use crate::ir::{Block, Cfg, Function, FunctionId, Loop, Table};
use crate::opt::analysis::{Effects, Places};

pub type Time = u16;

type Times = [Time; Places::COUNT];

pub struct Memory {
    now: Time,
    written: Times,
    /// What the edges followed so far bring to each block, by its place in the graph's order.
    arriving: Vec<Times>,
    loop_writes: Table<Loop, Places>,
}

impl Memory {
    pub fn new(function: &Function, cfg: &Cfg, effects: &Table<FunctionId, Effects>) -> Self {
        Self {
            now: 1,
            written: [0; Places::COUNT],
            arriving: vec![[0; Places::COUNT]; cfg.order().len()],
            loop_writes: loop_writes(function, cfg, effects),
        }
    }

    pub fn enter(&mut self, block: Block, cfg: &Cfg) {
        self.written = self.arriving[cfg.graph.position(block)];
        if cfg.graph.is_header(block)
            && let Some(this) = cfg.innermost_loop(block)
        {
            self.write(self.loop_writes[this]);
        }
    }

    /// Follows a forward edge from the present block.
    pub fn leave_for(&mut self, block: Block, cfg: &Cfg) {
        let arriving = &mut self.arriving[cfg.graph.position(block)];
        *arriving = std::array::from_fn(|place| arriving[place].max(self.written[place]));
    }

    pub fn write(&mut self, places: Places) {
        if places != Places::NONE {
            let now = self.now;
            places.members().for_each(|place| self.written[place] = now);
            self.now = now.saturating_add(1);
        }
    }

    pub fn now(&self) -> Time {
        self.now
    }

    pub fn is_unchanged(&self, places: Places, since: Time) -> bool {
        places.members().all(|place| self.written[place] < since)
    }
}

/// What each loop may write, its inner loops included.
pub fn loop_writes(
    function: &Function,
    cfg: &Cfg,
    effects: &Table<FunctionId, Effects>,
) -> Table<Loop, Places> {
    if !cfg.has_cycle {
        return Table::default();
    }
    let loops = cfg.loops();
    let mut writes = loops.beside(Places::NONE);
    for &block in cfg.order() {
        if let Some(this) = loops.innermost(block) {
            let body = function.blocks[block].body.iter();
            let written = body.map(|&value| Places::written_by(function.op(value), effects));
            writes[this] |= written.fold(Places::NONE, |all, more| all | more);
        }
    }
    for this in loops.all() {
        if let Some(parent) = loops.parent(this) {
            writes[parent] = writes[parent] | writes[this];
        }
    }
    writes
}
