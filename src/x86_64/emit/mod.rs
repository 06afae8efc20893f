//! From steps and an allocation to real instructions, in fragments of straight code.
//!
//! Each block becomes a fragment, and so does each edge that has moves to make.

mod frame;
mod moves;
mod steps;

use self::frame::Frame;
use self::moves::{Move, Shuffle};
use super::allocate::{Allocation, Home, Position};
use super::convention::{CALLEE_SAVED, Summary};
use super::fragment::{End, Fragment, FragmentId, Fragments};
use super::instruction::{Flag, Instruction, Line, Memory, Mnemonic, Operand};
use super::machine::{Edge, Exit, Function};
use super::register::{INCOMING, LOCALS, OUTGOING, RSP, Register, RegisterSet};
use super::take_exactly;
use crate::ir::{Block, Id, Loop};
use crate::source::Span;

struct Emitter<'a> {
    function: &'a Function,
    allocation: &'a Allocation,
    position_independent: bool,
    frame: Frame,
    shuffle: Shuffle,
    fragments: Fragments,
    /// The fragment being written, and its lines so far.
    current: FragmentId,
    lines: Vec<Line>,
    /// Where the block's guard left off, to be finished along with the block's edges.
    guard: Option<(FragmentId, Flag, FragmentId)>,
    block: Block,
    within: Option<Loop>,
    position: Position,
    span: Span,
    /// How far below its place on entry the stack pointer is, and `OUTGOING`.
    depth: i32,
    outgoing_depth: i32,
    scratch_taken: RegisterSet,
    /// A slot, and the scratch register that still holds the same.
    echo: Option<(Operand, Register)>,
    clobbers: RegisterSet,
}

/// Also gives the registers that a call of the function changes.
pub fn emit(
    function: &Function,
    allocation: &Allocation,
    position_independent: bool,
) -> (Fragments, RegisterSet) {
    let mut emitter = Emitter {
        function,
        allocation,
        position_independent,
        frame: Frame::new(function, allocation),
        shuffle: Shuffle::default(),
        fragments: block_fragments(function),
        current: FragmentId::new(0),
        lines: Vec::new(),
        guard: None,
        block: Block::ENTRY,
        within: None,
        position: Position::default(),
        span: function.span,
        depth: 0,
        outgoing_depth: 0,
        scratch_taken: RegisterSet::NONE,
        echo: None,
        clobbers: RegisterSet::NONE,
    };
    for &block in function.flow.order() {
        emitter.block(block);
    }
    let clobbers = emitter.clobbers - CALLEE_SAVED - RegisterSet::of(&[RSP]);
    (emitter.fragments, clobbers)
}

/// An empty fragment for each block, under the block's own number.
fn block_fragments(function: &Function) -> Fragments {
    let flow = &function.flow;
    let mut fragments: Fragments = function
        .blocks
        .values()
        .map(|_| Fragment::default())
        .collect();
    for (place, &block) in (0..).zip(flow.order()) {
        let interrupts =
            |from: Block| function.blocks[from].weight > 0 || fragments[fragment_of(from)].aside;
        let mut predecessors = flow.graph.predecessors(block).iter();
        fragments[fragment_of(block)] = Fragment {
            rank: 4 * place + 1,
            weight: function.blocks[block].weight,
            aside: flow.cold[block] && predecessors.any(|from| interrupts(from.block)),
            in_loop: flow.loops.depth(block) > u32::from(flow.loops.headed_by(block).is_some()),
            ..Fragment::default()
        };
    }
    fragments
}

fn fragment_of(block: Block) -> FragmentId {
    FragmentId::new(block.index())
}

impl Emitter<'_> {
    fn block(&mut self, block: Block) {
        let data = &self.function.blocks[block];
        self.block = block;
        self.within = self.function.flow.loops.innermost(block);
        self.current = fragment_of(block);
        self.position = self.allocation.starts[block];
        self.depth = self.frame.depth_in(block);
        let clobbers = self.clobbers;
        if block == Block::ENTRY && self.frame.covers(block) {
            self.prologue();
        }
        for (step, span) in &data.steps {
            self.position = self.position.next();
            self.span = *span;
            self.scratch_taken = RegisterSet::NONE;
            self.step(step);
        }
        self.span = data.span;
        self.exit(&data.exit, &data.edges);
        if matches!(data.exit, Exit::Unreachable) {
            self.clobbers = clobbers;
        }
    }

    fn exit(&mut self, exit: &Exit, edges: &[Edge]) {
        match *exit {
            Exit::Jump => {
                self.cross(&edges[0]);
                self.finish(End::Jump(fragment_of(edges[0].block)));
            }
            Exit::Branch(flag) => self.branch(flag, edges),
            Exit::Switch { target, table } => {
                self.run(Instruction::unary(Mnemonic::Jmp, self.place(target)));
                self.finish(End::Stop);
                let dispatch = self.current;
                let mut targets: Vec<_> = edges.iter().map(|edge| self.edge(edge, false)).collect();
                if let (Some(default), Some((guard, flag, rest))) =
                    (targets.pop(), self.guard.take())
                {
                    self.fragments[guard].end = End::Branch(flag, [default, rest]);
                }
                self.fragments[dispatch].end = End::Table(table, targets);
            }
            Exit::Return(ref results) => {
                for &(place, result) in results {
                    self.add_move(place, result);
                }
                self.make_moves(RegisterSet::NONE);
                self.epilogue();
                self.run(Instruction::bare(Mnemonic::Ret));
                self.finish(End::Stop);
            }
            Exit::Unreachable => self.finish(End::Stop),
        }
    }

    fn branch(&mut self, flag: Flag, edges: &[Edge]) {
        self.finish(End::Stop);
        let source = self.current;
        let targets = [0, 1].map(|index| self.edge(&edges[index], true));
        for (taken, other) in [(0, 1), (1, 0)] {
            if self.may_run_early(targets[taken], targets[other], edges[other].block) {
                let moves = std::mem::take(&mut self.fragments[targets[taken]].lines);
                self.fragments[source].lines.extend(moves);
            }
        }
        self.fragments[source].end = End::Branch(flag, targets);
    }

    /// Whether an edge's moves can run before the branch, which spares them a jump of their own.
    fn may_run_early(&self, edge: FragmentId, other: FragmentId, other_block: Block) -> bool {
        let (fragment, other_lines) = (&self.fragments[edge], &self.fragments[other].lines);
        let is_edge = |id: FragmentId| id.index() >= self.function.blocks.len();
        let mut needed = self
            .allocation
            .live_before(self.allocation.starts[other_block]);
        if is_edge(other) {
            other_lines
                .iter()
                .for_each(|line| needed |= line.instruction.named());
        }
        needed.insert(RSP);
        if self.frame.covers(self.block) != self.frame.covers(other_block) {
            needed |= CALLEE_SAVED;
        }
        let is_harmless = |line: &Line| {
            let written = line.instruction.written();
            !written.is_empty() && !written.meets(needed)
        };
        let weight = self.function.blocks[self.block].weight;
        let is_cheap = weight == 0 || (2 * fragment.weight >= weight && fragment.lines.len() <= 4);
        is_edge(edge) && is_cheap && fragment.lines.iter().all(is_harmless)
    }

    /// The fragment to jump to for an edge. It lies just before its target, unless `may_follow`
    /// and the way there is likely enough to fall into.
    fn edge(&mut self, edge: &Edge, may_follow: bool) -> FragmentId {
        let (source, target) = (fragment_of(self.block), fragment_of(edge.block));
        self.depth = self.frame.depth_in(self.block);
        self.cross(edge);
        if self.lines.is_empty() {
            return target;
        }
        let (from, to) = (&self.fragments[source], &self.fragments[target]);
        let is_forward = from.rank < to.rank;
        let leaves_loop = self
            .function
            .flow
            .loop_left(self.block, edge.block)
            .is_some();
        let follows = from.aside || (may_follow && is_forward && !leaves_loop && !to.aside);
        let beside = if follows { from } else { to };
        let fragment = Fragment {
            rank: match follows {
                true => from.rank + 1 + u32::from(to.rank == from.rank + 4),
                false => to.rank - 1,
            },
            weight: from.weight.min(to.weight),
            aside: beside.aside,
            in_loop: beside.in_loop || (follows && self.within.is_some()),
            ..Fragment::default()
        };
        self.current = self.fragments.push(fragment);
        self.finish(End::Jump(target));
        self.current
    }

    /// Writes what must happen on the way along an edge.
    fn cross(&mut self, edge: &Edge) {
        if self.frame.covers(edge.block) && !self.frame.covers(self.block) {
            self.prologue();
        }
        let within = self.function.flow.loops.innermost(edge.block);
        let parameters = &self.function.blocks[edge.block].parameters;
        let mut filled = RegisterSet::NONE;
        for (&parameter, &argument) in parameters.iter().zip(&edge.arguments) {
            let home = self.home(parameter);
            if argument.as_register().map(|argument| self.home(argument)) != Some(home) {
                self.add_move(home, argument);
            }
            if let Some(cache) = self.allocation.cache(parameter, within) {
                self.add_move(cache.into(), argument);
                filled.insert(cache);
            }
        }
        if let Some(entered) = within.filter(|_| within != self.within) {
            for (cache, home) in self.allocation.caches(entered) {
                if !filled.contains(cache) {
                    self.add_move(cache.into(), self.operand_of(home));
                }
            }
        }
        let live = self
            .allocation
            .live_before(self.allocation.starts[edge.block]);
        self.make_moves(Summary::unknown().clobbers - live);
    }

    fn finish(&mut self, end: End) {
        let fragment = &mut self.fragments[self.current];
        fragment.lines = take_exactly(&mut self.lines);
        fragment.end = end;
        fragment.span = self.span;
        fragment.depth = self.depth;
        self.echo = None;
    }

    /// A fragment to lie right after the current one.
    fn sequel(&mut self) -> FragmentId {
        let current = &self.fragments[self.current];
        self.fragments.push(Fragment {
            rank: current.rank,
            weight: current.weight,
            aside: current.aside,
            in_loop: self.within.is_some(),
            ..Fragment::default()
        })
    }

    fn operand_of(&self, home: Home) -> Operand {
        match home {
            Home::Register(register) => register.into(),
            Home::Slot(slot) => {
                Memory::at(LOCALS, -self.function.area_bytes - 8 * (slot as i32 + 1)).into()
            }
        }
    }

    /// A real register is its own home.
    fn home(&self, register: Register) -> Operand {
        let home = self.allocation.home(register);
        home.map_or(register.into(), |home| self.operand_of(home))
    }

    /// Where best to find a register's value in this block.
    fn place(&self, register: Register) -> Operand {
        let home = self.home(register);
        let cache = home
            .is_memory()
            .then(|| self.allocation.cache(register, self.within));
        cache.flatten().map_or(home, Operand::Register)
    }

    fn add_move(&mut self, to: Operand, from: Operand) {
        let index = from.as_register().and_then(Register::virtual_index);
        self.shuffle.add(Move {
            to,
            from: from.as_register().map_or(from, |from| self.place(from)),
            narrow: index.is_some_and(|index| self.function.virtuals[index].narrow),
        });
    }

    /// Writes an instruction, with its places in the frame made relative to the stack pointer.
    fn run(&mut self, mut instruction: Instruction) {
        self.echo.take_if(|&mut (slot, register)| {
            instruction.mnemonic == Mnemonic::Call
                || instruction.operands[0] == slot
                || instruction.written().contains(register)
        });
        // `push` finds its operand before it moves the stack pointer, and `pop` after.
        self.depth -= 8 * i32::from(instruction.mnemonic == Mnemonic::Pop);
        for operand in &mut instruction.operands {
            if let Operand::Memory(memory) = operand {
                let below_entry = match memory.base {
                    Some(INCOMING) => 0,
                    Some(LOCALS) => self.frame.saved_bytes(),
                    Some(OUTGOING) => self.outgoing_depth,
                    _ => continue,
                };
                memory.base = Some(RSP);
                memory.offset = memory.offset.wrapping_add(self.depth - below_entry);
            }
        }
        self.depth += 8 * i32::from(instruction.mnemonic == Mnemonic::Push);
        self.clobbers |= instruction.written();
        self.lines.push(Line {
            instruction,
            span: self.span,
        });
    }
}
