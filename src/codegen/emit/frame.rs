//! The stack frame: from the top, saved registers, stack areas and spill slots.
//!
//! The frame is shrink-wrapped: it is made as late as one edge allows, so that an early return need
//! not pay for it.

use super::Emitter;
use crate::codegen::allocate::Allocation;
use crate::codegen::machine::{Function, Role};
use crate::codegen::operand::Memory;
use crate::codegen::register::{INCOMING, LOCALS, OUTGOING, Register, RegisterSet};
use crate::codegen::target::{Mover, Target};
use crate::ir::{Block, Table};

pub struct Frame {
    saved: RegisterSet,
    /// Each is a multiple of the stack's alignment.
    saved_bytes: i32,
    local_bytes: i32,
    /// The blocks that run with the frame in place. Whatever follows one of them does too.
    covered: Table<Block, bool>,
}

impl Frame {
    pub fn new<T: Target>(function: &Function<T>, allocation: &Allocation) -> Self {
        let mut saved = match function.returns {
            true => allocation.used & T::REGISTERS.callee_saved,
            false => RegisterSet::NONE,
        };
        if let Some(link) = T::REGISTERS.link
            && function.role != Role::Entry
            && function.blocks.values().any(|block| block.needs_frame)
        {
            saved.insert(link);
        }
        let mut frame = Frame {
            saved,
            saved_bytes: T::saved_bytes(saved),
            local_bytes: T::aligned(function.area_bytes + 8 * allocation.slots as i32),
            covered: function.blocks.beside(true),
        };
        if function.returns && frame.saved_bytes + frame.local_bytes > 0 {
            frame.shrink_wrap(function, allocation);
        }
        frame
    }

    fn shrink_wrap<T: Target>(&mut self, function: &Function<T>, allocation: &Allocation) {
        let mut covered = allocation.needs_frame.clone();
        for &block in function.order() {
            covered[block] |= function.blocks[block].needs_frame;
            if covered[block]
                && let Some(outermost) = function.cfg.loops_around(block).last()
            {
                covered[function.loops.header(outermost)] = true;
            }
        }
        for &block in function.order() {
            for edge in function.edges_of(block) {
                covered[edge.block] |= covered[block];
            }
        }
        let uncovered = function.order().iter().filter(|&&block| !covered[block]);
        let edges = uncovered.flat_map(|&block| function.edges_of(block));
        if edges.filter(|edge| covered[edge.block]).count() == 1 {
            self.covered = covered;
        }
    }

    /// The offset of `LOCALS` from the stack pointer on entry.
    pub fn locals(&self) -> i32 {
        -self.saved_bytes
    }

    pub fn covers(&self, block: Block) -> bool {
        self.covered[block]
    }

    /// How far below its place on entry the stack pointer is between the block's steps.
    pub fn depth_in(&self, block: Block) -> i32 {
        i32::from(self.covers(block)) * (self.saved_bytes + self.local_bytes)
    }
}

impl<T: Target> Emitter<'_, T> {
    pub(super) fn make_frame(&mut self) {
        self.depth = 0;
        T::Mover::prologue(self, self.frame.saved, self.frame.local_bytes);
    }

    /// The link register, if a call here must first save it. That call never returns, and so has no
    /// frame made for it, but a debugger still wants the way back.
    pub(super) fn unsaved_link(&self) -> Option<Register> {
        let is_wanted = match self.function.role {
            Role::Entry => false,
            Role::Program => true,
            // With no frame, the call becomes a jump.
            Role::Support => self.depth > 0,
        };
        let is_saved = |link| self.frame.covers(self.block) && self.frame.saved.contains(link);
        (T::REGISTERS.link).filter(|&link| is_wanted && !is_saved(link))
    }

    pub(super) fn drop_frame(&mut self) {
        if self.frame.covers(self.block) {
            T::Mover::epilogue(self, self.frame.saved, self.frame.local_bytes);
        }
    }

    pub fn resolved(&self, mut memory: Memory) -> Memory {
        self.resolve(&mut memory);
        memory
    }

    /// Makes a place at `INCOMING`, `LOCALS` or `OUTGOING` relative to the stack pointer as it is now.
    #[inline]
    pub fn resolve(&self, memory: &mut Memory) {
        let below_entry = match memory.base {
            Some(INCOMING) => 0,
            Some(LOCALS) => self.frame.saved_bytes,
            Some(OUTGOING) => self.outgoing_depth,
            _ => return,
        };
        memory.base = Some(T::REGISTERS.stack_pointer);
        memory.offset = memory.offset.wrapping_add(self.depth - below_entry);
    }
}
