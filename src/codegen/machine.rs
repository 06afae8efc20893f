//! A function after selection: a target's operations on virtual registers, still in SSA form.
//!
//! No step ties an operand to a real register in a way that allocation could fail to meet. A
//! [`Fixed`] step moves its inputs into place, and saves and restores whatever lives in its way.
//! Flags, where a machine has them, live only from a comparison to the steps or the exit that directly
//! follow it. Steps, edges and moves lie in flat arrays, of which each block or step holds a [`Run`].

use super::label::Label;
use super::operand::Operand;
use super::register::{Class, Register, RegisterSet};
use super::target::{Condition, Operation, Target};
use crate::ir::{Block, Cfg, Loops, Table};
use crate::source::Span;

/// A part of an array.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Run {
    pub start: u32,
    pub end: u32,
}

impl Run {
    /// All that has been added to `items` since its length was `start`.
    pub fn since<T>(start: usize, items: &[T]) -> Run {
        Run {
            start: start as u32,
            end: items.len() as u32,
        }
    }

    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub fn of<T>(self, items: &[T]) -> &[T] {
        &items[self.start as usize..self.end as usize]
    }

    pub fn of_mut<T>(self, items: &mut [T]) -> &mut [T] {
        &mut items[self.start as usize..self.end as usize]
    }
}

pub struct Function<'a, T: Target> {
    pub cfg: &'a Cfg,
    pub loops: &'a Loops,
    /// What a cycle spent in each block is worth, in bytes of code: 0 where only size counts.
    pub weights: &'a Table<Block, u32>,
    pub blocks: Table<Block, BlockData<T::Condition>>,
    pub virtuals: Vec<Virtual>,
    pub steps: Vec<(Step<T>, Span)>,
    pub parameters: Vec<Register>,
    pub edges: Vec<Edge>,
    pub arguments: Vec<Operand>,
    pub bindings: Vec<Binding>,
    /// The size of its stack areas, which end at `LOCALS`.
    pub area_bytes: i32,
    /// The offset from `LOCALS` of its `StackArea`, if it has just one.
    pub area: i32,
    /// The registers that its own caller keeps, but that carry the arguments of its calls.
    pub lent: RegisterSet,
    /// Whether any block does.
    pub returns: bool,
    pub role: Role,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It has no caller.
    Entry,
    Program,
    Support,
}

#[derive(Clone, Copy, Debug)]
pub struct Virtual {
    pub class: Class,
    /// Its low half is all that a copy needs.
    pub narrow: bool,
    /// It fills a vector register, and no spill slot would hold it.
    pub is_vector: bool,
}

impl Virtual {
    pub const VECTOR: Virtual = Virtual {
        class: Class::Float,
        narrow: false,
        is_vector: true,
    };

    pub fn scalar(class: Class, narrow: bool) -> Virtual {
        Virtual {
            class,
            narrow,
            is_vector: false,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct BlockData<C> {
    pub parameters: Run,
    pub steps: Run,
    pub exit: Exit<C>,
    pub edges: Run,
    pub span: Span,
    /// It names a stack area, or makes a call that changes the link register.
    pub needs_frame: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub block: Block,
    pub arguments: Run,
}

#[derive(Clone, Copy, Debug)]
pub enum Exit<C> {
    Jump,
    /// Takes the first edge if the condition holds.
    Branch(C),
    /// The last step jumps through this table, which lists every edge but the last.
    Switch(Label),
    /// With a binding for each result.
    Return(Run),
    /// The last step is a call, whose callee returns for this function.
    TailCall,
    Unreachable,
}

/// A value, and the real register or the place on the stack where a convention has it.
#[derive(Clone, Copy, Debug)]
pub struct Binding {
    pub place: Operand,
    pub value: Operand,
}

pub enum Step<T: Target> {
    Operation(T::Operation),
    /// Takes the last edge of the block's switch if the condition holds.
    Guard(T::Condition),
    Fixed(Fixed<T>),
}

pub struct Fixed<T: Target> {
    pub action: Action<T>,
    /// Bindings. The value of each output is a virtual register.
    pub inputs: Run,
    pub outputs: Run,
    pub clobbers: RegisterSet,
    /// The size of the places that lie at `OUTGOING`.
    pub stack_bytes: i32,
    /// The last input may stay wherever it is, unless that is clobbered.
    pub last_may_stay: bool,
}

pub enum Action<T: Target> {
    /// Nothing runs: the outputs are the function's parameters.
    Enter,
    Call(Label),
    SystemCall(Option<u32>),
    Special(T::Special),
}

impl<T: Target> Clone for Action<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Target> Copy for Action<T> {}

/// How a step touches a virtual register.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub register: Register,
    pub timing: Timing,
    /// A spill slot cannot take its place in the instruction.
    pub needs_register: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    Read,
    /// Read after the result has been written, so the two cannot share a place.
    ReadLate,
    Write,
}

/// What an operation costs if its result and an operand are in different registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tie {
    /// A copy.
    Copy,
    /// A copy, unless the result shares with the operation's other tied operand.
    Alternative,
    /// Only a longer encoding.
    Encoding,
}

impl Access {
    /// Visits the virtual registers of an operand. Those of an address always need real ones.
    #[inline]
    pub fn each_in(
        operand: &Operand,
        timing: Timing,
        needs_register: bool,
        visit: &mut impl FnMut(Access),
    ) {
        let (registers, needs_register) = match operand {
            Operand::Register(register) => ([Some(*register), None], needs_register),
            Operand::Memory(memory) | Operand::Address(memory) => {
                ([memory.base, memory.index], true)
            }
            Operand::None | Operand::Immediate(_) => return,
        };
        for register in registers {
            if let Some(register) = register.filter(|it| it.virtual_index().is_some()) {
                visit(Access {
                    register,
                    timing,
                    needs_register,
                });
            }
        }
    }
}

fn read_condition(condition: &impl Condition, visit: &mut impl FnMut(Access)) {
    condition.each_register(|it| Access::each_in(&it.into(), Timing::Read, true, visit));
}

impl<'a, T: Target> Function<'a, T> {
    /// Definitions come before their uses, and each loop's blocks lie together.
    pub fn order(&self) -> &'a [Block] {
        self.loops.order()
    }

    pub fn steps_of(&self, block: Block) -> &[(Step<T>, Span)] {
        self.blocks[block].steps.of(&self.steps)
    }

    pub fn parameters_of(&self, block: Block) -> &[Register] {
        self.blocks[block].parameters.of(&self.parameters)
    }

    pub fn edges_of(&self, block: Block) -> &[Edge] {
        self.blocks[block].edges.of(&self.edges)
    }

    /// Each parameter that the edge leads to, with its argument.
    pub fn passes(&self, edge: &Edge) -> impl Iterator<Item = (Register, &Operand)> {
        let parameters = self.parameters_of(edge.block).iter().copied();
        parameters.zip(edge.arguments.of(&self.arguments))
    }

    /// Reads come before writes.
    #[inline]
    pub fn each_access(&self, step: &Step<T>, mut visit: impl FnMut(Access)) {
        match step {
            Step::Operation(operation) => operation.each_access(visit),
            Step::Guard(condition) => read_condition(condition, &mut visit),
            Step::Fixed(fixed) => {
                for (run, timing) in [(fixed.inputs, Timing::Read), (fixed.outputs, Timing::Write)]
                {
                    for binding in run.of(&self.bindings) {
                        Access::each_in(&binding.value, timing, false, &mut visit);
                    }
                }
            }
        }
    }

    /// What a block's exit and its edges read.
    #[inline]
    pub fn each_exit_access(&self, block: Block, mut visit: impl FnMut(Access)) {
        match &self.blocks[block].exit {
            Exit::Branch(condition) => read_condition(condition, &mut visit),
            Exit::Return(results) => {
                for result in results.of(&self.bindings) {
                    Access::each_in(&result.value, Timing::Read, false, &mut visit);
                }
            }
            Exit::Jump | Exit::Switch(_) | Exit::TailCall | Exit::Unreachable => {}
        }
        for edge in self.edges_of(block) {
            for argument in edge.arguments.of(&self.arguments) {
                Access::each_in(argument, Timing::Read, false, &mut visit);
            }
        }
    }
}
