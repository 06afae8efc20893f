//! The stack frame: from the top, saved registers, stack areas and spill slots.
//!
//! The frame is made as late as one edge allows, so that an early return need not pay for it.

use super::Emitter;
use crate::ir::{Block, Table};
use crate::x86_64::allocate::{Allocation, Home};
use crate::x86_64::convention::CALLEE_SAVED;
use crate::x86_64::instruction::{Instruction, Memory, Mnemonic, Operand, Width};
use crate::x86_64::machine::Function;
use crate::x86_64::register::{LOCALS, RAX, RSP, RegisterSet};

const PAGE: i32 = 4096;

pub struct Frame {
    saved: RegisterSet,
    local_bytes: i32,
    /// The blocks that run with the frame in place. Whatever follows one of them does too.
    covered: Table<Block, bool>,
}

impl Frame {
    pub fn new(function: &Function, allocation: &Allocation) -> Self {
        let mut frame = Frame {
            saved: match function.returns() {
                true => allocation.used & CALLEE_SAVED,
                false => RegisterSet::NONE,
            },
            local_bytes: function.area_bytes + 8 * allocation.slots as i32,
            covered: function.blocks.beside(true),
        };
        if function.returns() && frame.saved_bytes() + frame.local_bytes > 0 {
            frame.shrink(function, allocation);
        }
        frame
    }

    fn shrink(&mut self, function: &Function, allocation: &Allocation) {
        let flow = &function.flow;
        let mut covered = function.blocks.beside(false);
        for &block in flow.order().iter().rev() {
            covered[block] = covered[block] || self.is_needed(function, allocation, block);
            let outermost = flow.loops_around(block).last();
            if let Some(outermost) = outermost.filter(|_| covered[block]) {
                covered[flow.loops.header(outermost)] = true;
            }
        }
        for &block in flow.order() {
            for edge in &function.blocks[block].edges {
                covered[edge.block] |= covered[block];
            }
        }
        let uncovered = flow.order().iter().filter(|&&block| !covered[block]);
        let edges = uncovered.flat_map(|&block| &function.blocks[block].edges);
        if edges.filter(|edge| covered[edge.block]).count() == 1 {
            self.covered = covered;
        }
    }

    fn is_needed(&self, function: &Function, allocation: &Allocation, block: Block) -> bool {
        let data = &function.blocks[block];
        let in_frame = |register| match allocation.home(register) {
            Some(Home::Register(real)) => self.saved.contains(real),
            Some(Home::Slot(_)) => true,
            None => register == LOCALS,
        };
        let mut needed = data.parameters.iter().copied().any(in_frame);
        let mut visit = |operand: &Operand| needed |= operand.registers().any(in_frame);
        data.each_exit_operand(&mut visit);
        for (step, _) in &data.steps {
            step.each_operand(&mut visit);
            step.each_access(|access| visit(&access.register.into()));
        }
        needed
    }

    pub fn covers(&self, block: Block) -> bool {
        self.covered[block]
    }

    pub fn saved_bytes(&self) -> i32 {
        8 * self.saved.len() as i32
    }

    /// How far below its place on entry the stack pointer is between the block's steps.
    pub fn depth_in(&self, block: Block) -> i32 {
        i32::from(self.covers(block)) * (self.saved_bytes() + self.local_bytes)
    }
}

impl Emitter<'_> {
    pub(super) fn prologue(&mut self) {
        self.depth = 0;
        for register in self.frame.saved {
            self.run(Instruction::unary(Mnemonic::Push, register));
        }
        self.reserve(self.frame.local_bytes);
    }

    pub(super) fn epilogue(&mut self) {
        if self.frame.covers(self.block) {
            self.release(self.frame.local_bytes);
            for register in self.frame.saved.into_iter().rev() {
                self.run(Instruction::unary(Mnemonic::Pop, register));
            }
        }
    }

    /// Touches every page on the way down, so as not to step over the stack's guard.
    pub(super) fn reserve(&mut self, mut bytes: i32) {
        while bytes >= PAGE {
            self.move_stack(Mnemonic::Sub, PAGE - 8);
            self.run(Instruction::unary(Mnemonic::Push, RAX));
            bytes -= PAGE;
        }
        match bytes {
            8 | 16 | 24 => {
                (0..bytes / 8).for_each(|_| self.run(Instruction::unary(Mnemonic::Push, RAX)))
            }
            _ => self.move_stack(Mnemonic::Sub, bytes),
        }
    }

    pub(super) fn release(&mut self, bytes: i32) {
        self.move_stack(Mnemonic::Add, bytes);
    }

    fn move_stack(&mut self, mnemonic: Mnemonic, bytes: i32) {
        if bytes != 0 {
            self.run(Instruction::new(
                mnemonic,
                Width::Qword,
                RSP,
                i64::from(bytes),
            ));
            self.depth += if mnemonic == Mnemonic::Sub {
                bytes
            } else {
                -bytes
            };
        }
    }

    /// Pushes any register or place in memory.
    pub(super) fn push(&mut self, source: Operand) {
        if source
            .as_register()
            .is_some_and(|register| register.is_xmm())
        {
            self.reserve(8);
            return self.copy(Memory::at(RSP, 0).into(), source, false);
        }
        self.run(Instruction::unary(Mnemonic::Push, source));
    }

    pub(super) fn pop(&mut self, target: Operand) {
        if target
            .as_register()
            .is_some_and(|register| register.is_xmm())
        {
            self.copy(target, Memory::at(RSP, 0).into(), false);
            return self.release(8);
        }
        self.run(Instruction::unary(Mnemonic::Pop, target));
    }
}
