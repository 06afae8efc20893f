//! From steps and an allocation to real instructions, in fragments of straight code.
//!
//! Each block becomes a fragment, and so does each edge that has moves to make. The walk, edges,
//! parallel moves and the shape of the frame are shared. A target adds methods to its own
//! `Emitter<T>` for the rest, and those may use whatever is public here.

mod edges;
mod fixed;
mod frame;
mod moves;
mod places;

use self::frame::Frame;
use self::moves::ParallelMove;
use super::allocate::{Allocation, Position};
use super::fragment::{Code, End, Fragment, FragmentId};
use super::label::Label;
use super::machine::{Edge, Exit, Function, Run, Step};
use super::operand::Operand;
use super::register::{Register, RegisterSet};
use super::routine::Line;
use super::target::{Control, Instruction, Target};
use crate::ir::{Block, Id, Loop, Table};
use crate::source::Span;

pub struct Emitter<'a, T: Target> {
    function: &'a Function<'a, T>,
    allocation: &'a Allocation,
    pub position_independent: bool,
    frame: Frame,
    moves: ParallelMove,
    code: Code<T>,
    /// The fragment being written, whose lines are the last, from `first_line` on.
    current: FragmentId,
    first_line: usize,
    /// Where the block's guard left off, to be finished along with the block's edges.
    guard: Option<(FragmentId, T::Condition, FragmentId)>,
    block: Block,
    within: Option<Loop>,
    position: Position,
    span: Span,
    /// How far below its place on entry the stack pointer is, and `OUTGOING`. Whatever moves the
    /// stack pointer must keep these true.
    pub depth: i32,
    pub outgoing_depth: i32,
    scratch_taken: RegisterSet,
    /// A slot, and the scratch register that still holds the same.
    reloaded: Option<(Operand, Register)>,
    clobbers: RegisterSet,
}

/// Also gives the registers that a call of the function changes.
pub fn emit<T: Target>(
    function: &Function<T>,
    allocation: &Allocation,
    position_independent: bool,
) -> (Code<T>, RegisterSet) {
    let moves = function.bindings.len() + function.arguments.len();
    let frame = Frame::new(function, allocation);
    let area = frame.locals() + function.area;
    let mut emitter = Emitter {
        function,
        allocation,
        position_independent,
        frame,
        moves: ParallelMove::default(),
        code: Code {
            fragments: block_fragments(function),
            lines: Vec::with_capacity(function.steps.len() * 5 / 4 + moves + 16),
            tables: Vec::new(),
            ranked: Vec::new(),
            area,
        },
        current: FragmentId::new(0),
        first_line: 0,
        guard: None,
        block: Block::ENTRY,
        within: None,
        position: Position::default(),
        span: function.span,
        depth: 0,
        outgoing_depth: 0,
        scratch_taken: RegisterSet::NONE,
        reloaded: None,
        clobbers: RegisterSet::NONE,
    };
    for &block in function.order() {
        emitter.block(block);
    }
    (emitter.code, emitter.clobbers & T::REGISTERS.caller_saved())
}

/// An empty fragment for each block, under the block's own number.
fn block_fragments<T: Target>(function: &Function<T>) -> Table<FragmentId, Fragment<T::Condition>> {
    let (cfg, loops) = (function.cfg, function.loops);
    let mut fragments = Table::filled(function.blocks.len(), Fragment::default());
    for (place, &block) in (0..).zip(function.order()) {
        let interrupts = |from| function.weights[from] > 0 || fragments[fragment_of(from)].aside;
        let mut predecessors = cfg.graph.predecessors(block).iter();
        fragments[fragment_of(block)] = Fragment {
            rank: 4 * place + 1,
            weight: function.weights[block],
            aside: cfg.cold[block] && predecessors.any(|from| interrupts(from.block)),
            in_loop: loops.depth(block) > u32::from(loops.headed_by(block).is_some()),
            ..Fragment::default()
        };
    }
    fragments
}

fn fragment_of(block: Block) -> FragmentId {
    FragmentId::new(block.index())
}

impl<T: Target> Emitter<'_, T> {
    fn block(&mut self, block: Block) {
        let function = self.function;
        self.block = block;
        self.within = function.loops.innermost(block);
        self.current = fragment_of(block);
        self.position = self.allocation.start(block);
        self.depth = self.frame.depth_in(block);
        let clobbers = self.clobbers;
        if block == Block::ENTRY && self.frame.covers(block) {
            self.make_frame();
        }
        let steps = function.steps_of(block);
        for (place, (step, span)) in (1..).zip(steps) {
            self.advance(*span);
            match step {
                Step::Operation(operation) => T::emit(self, operation),
                Step::Fixed(fixed) => self.fixed(fixed, place == steps.len()),
                Step::Guard(condition) => {
                    let (condition, rest) = (T::emit_condition(self, *condition), self.sequel());
                    self.finish(End::Stop);
                    self.guard = Some((self.current, condition, rest));
                    self.current = rest;
                }
            }
        }
        let (data, edges) = (&function.blocks[block], function.edges_of(block));
        self.advance(data.span);
        match data.exit {
            Exit::Jump => {
                self.cross(&edges[0]);
                self.finish(End::Jump(fragment_of(edges[0].block)));
            }
            Exit::Branch(condition) => self.branch(condition, edges),
            Exit::Switch(table) => self.switch(table, edges),
            Exit::Return(results) => self.leave(results),
            Exit::TailCall => self.finish(End::Stop),
            Exit::Unreachable => {
                self.finish(End::Stop);
                self.clobbers = clobbers;
            }
        }
    }

    fn advance(&mut self, span: Span) {
        self.position = self.position.next();
        self.span = span;
        self.scratch_taken = RegisterSet::NONE;
    }

    fn switch(&mut self, table: Label, edges: &[Edge]) {
        self.finish(End::Table(self.code.tables.len() as u32));
        let mut targets: Vec<_> = edges.iter().map(|edge| self.edge(edge, false)).collect();
        if let (Some(default), Some((guard, condition, rest))) = (targets.pop(), self.guard.take())
        {
            self.code.fragments[guard].end = End::Branch(condition, [default, rest]);
        }
        self.code.tables.push((table, targets));
    }

    fn leave(&mut self, results: Run) {
        for result in results.of(&self.function.bindings) {
            self.add_move(result.place, result.value);
        }
        self.make_moves(RegisterSet::NONE);
        self.drop_frame();
        self.append(T::Instruction::RETURN);
        self.finish(End::Stop);
    }

    fn finish(&mut self, end: End<T::Condition>) {
        let fragment = &mut self.code.fragments[self.current];
        fragment.lines = Run::since(self.first_line, &self.code.lines);
        fragment.end = end;
        fragment.span = self.span;
        fragment.depth = self.depth;
        self.first_line = self.code.lines.len();
        self.reloaded = None;
    }

    /// A fragment to lie right after the current one.
    fn sequel(&mut self) -> FragmentId {
        let current = &self.code.fragments[self.current];
        self.code.fragments.push(Fragment {
            rank: current.rank,
            weight: current.weight,
            aside: current.aside,
            in_loop: self.within.is_some(),
            ..Fragment::default()
        })
    }

    /// Branches over what `write` writes, unless the condition holds.
    pub fn only_if(&mut self, condition: T::Condition, write: impl FnOnce(&mut Self)) {
        let (taken, rest) = (self.sequel(), self.sequel());
        self.finish(End::Branch(condition, [taken, rest]));
        self.current = taken;
        write(self);
        self.finish(End::Jump(rest));
        self.current = rest;
    }

    #[inline]
    pub fn append(&mut self, instruction: T::Instruction) {
        let written = instruction.written();
        if let Some((_, register)) = self.reloaded
            && (written.contains(register) || matches!(instruction.control(), Control::Call(_)))
        {
            self.reloaded = None;
        }
        self.clobbers |= written;
        let span = self.span;
        self.code.lines.push(Line { instruction, span });
    }

    /// Takes back the last instruction of the current fragment, if it is this one.
    pub fn retract(&mut self, instruction: &T::Instruction) -> bool {
        let lines = &mut self.code.lines;
        let is_own = lines.len() > self.first_line;
        (lines.pop_if(|last| is_own && last.instruction == *instruction)).is_some()
    }
}
