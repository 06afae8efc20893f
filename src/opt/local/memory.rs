//! Tells a walk over a function whether what it read earlier may have been written since.
//!
//! The walk takes each block after its forward predecessors, and a clock ticks at every write. Each
//! place bears the time of its latest write on any path to here: the maximum over the edges that
//! meet. A loop's header writes all that the loop does. So a read made at time `t`, at a point that
//! dominates this one, still holds unless one of its places bears a later time.

use std::rc::Rc;

use crate::ir::{Block, Cfg, Function, FunctionId, Loop, Table};
use crate::opt::analysis::{Effects, Places};

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(u32);

type Times = Rc<[Time; Places::COUNT]>;

pub struct Memory {
    now: Time,
    written: Times,
    /// What the edges followed so far bring to each block.
    arriving: Table<Block, Option<Times>>,
    loop_writes: Table<Loop, Places>,
}

impl Memory {
    pub fn new(function: &Function, cfg: &Cfg, effects: &Table<FunctionId, Effects>) -> Self {
        let written = Rc::new([Time::default(); Places::COUNT]);
        let mut arriving = function.blocks.beside(None);
        arriving[function.entry()] = Some(Rc::clone(&written));
        Self {
            now: Time::default(),
            written,
            arriving,
            loop_writes: loop_writes(function, cfg, effects),
        }
    }

    /// Says whether any edge to the block has been followed.
    pub fn enter(&mut self, block: Block, cfg: &Cfg) -> bool {
        let Some(written) = self.arriving[block].take() else {
            return false;
        };
        self.written = written;
        if cfg.has_cycle
            && let Some(this) = cfg.loops().headed_by(block)
        {
            self.write(self.loop_writes[this]);
        }
        true
    }

    /// Follows a forward edge from the present block.
    pub fn leave_for(&mut self, block: Block) {
        let arriving = self.arriving[block].get_or_insert_with(|| Rc::clone(&self.written));
        if !Rc::ptr_eq(arriving, &self.written) {
            for (theirs, &ours) in Rc::make_mut(arriving).iter_mut().zip(self.written.iter()) {
                *theirs = ours.max(*theirs);
            }
        }
    }

    pub fn write(&mut self, places: Places) {
        if places != Places::NONE {
            self.now.0 += 1;
            let written = Rc::make_mut(&mut self.written);
            places.members().for_each(|place| written[place] = self.now);
        }
    }

    pub fn now(&self) -> Time {
        self.now
    }

    pub fn is_unchanged(&self, places: Places, since: Time) -> bool {
        places.members().all(|place| self.written[place] <= since)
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
            for &value in &function.blocks[block].body {
                writes[this] |= Effects::of(function.op(value), effects).writes;
            }
        }
    }
    for this in loops.all() {
        if let Some(parent) = loops.parent(this) {
            writes[parent] = writes[parent] | writes[this];
        }
    }
    writes
}
