//! A function after selection: x86-64 operations on virtual registers, still in SSA form.
//!
//! No step ties an operand to a real register in a way that allocation could fail to meet. A
//! [`Fixed`] step moves its inputs into place, and saves and restores whatever lives in its way.
//! The flags live only from a comparison to the steps or the exit that directly follow it.

use super::flow::Flow;
use super::instruction::{Flag, Instruction, Mnemonic, Operand, Width};
use super::label::Label;
use super::register::{Class, Register, RegisterSet};
use crate::ir::{Block, Table};
use crate::source::Span;

pub struct Function {
    pub flow: Flow,
    pub blocks: Table<Block, BlockData>,
    pub virtuals: Vec<Virtual>,
    /// The size of its stack areas, which end at `LOCALS`.
    pub area_bytes: i32,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Virtual {
    pub class: Class,
    /// Its low half is all that a copy needs.
    pub narrow: bool,
    /// It fills an SSE register, and no spill slot would hold it.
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

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    pub parameters: Vec<Register>,
    pub steps: Vec<(Step, Span)>,
    pub exit: Exit,
    pub edges: Vec<Edge>,
    pub span: Span,
    /// See [`Flow::weights`].
    pub weight: u32,
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub block: Block,
    pub arguments: Vec<Operand>,
}

#[derive(Clone, Debug, Default)]
pub enum Exit {
    Jump,
    /// Takes the first edge if the flag holds.
    Branch(Flag),
    /// Jumps to an address from the table, which lists every edge but the last.
    Switch {
        target: Register,
        table: Label,
    },
    /// Each result's place, and the result.
    Return(Vec<(Operand, Operand)>),
    #[default]
    Unreachable,
}

#[derive(Clone, Debug)]
pub enum Step {
    /// Writes its first operand, a register, without reading it.
    Define(Instruction),
    /// Copies the instruction's first operand to `result`, and runs on that.
    Update {
        result: Register,
        instruction: Instruction,
    },
    /// Writes only memory or the flags.
    Effect(Instruction),
    /// Takes the last edge of the block's switch if the flag holds.
    Guard(Flag),
    Fixed(Fixed),
}

#[derive(Clone, Debug)]
pub struct Fixed {
    pub action: Action,
    /// Each input's place, and the input.
    pub inputs: Box<[(Operand, Operand)]>,
    /// Each output, and the place where the action leaves it.
    pub outputs: Box<[(Register, Operand)]>,
    pub clobbers: RegisterSet,
    /// The size of the places that lie at `OUTGOING`.
    pub stack_bytes: i32,
}

#[derive(Clone, Copy, Debug)]
pub enum Action {
    /// Nothing runs: the outputs are the function's parameters.
    Enter,
    Call(Label),
    SystemCall(Option<u32>),
    /// Shifts `rax` by `cl`.
    Shift(Mnemonic),
    /// Multiplies or divides `rax` by the last input, which may stay where it is if it is safe there.
    Wide(Mnemonic, Width),
}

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

fn read(operand: &Operand, timing: Timing, needs_register: bool, visit: &mut impl FnMut(Access)) {
    let mut access = |register: Register, needs_register| {
        if register.virtual_index().is_some() {
            visit(Access {
                register,
                timing,
                needs_register,
            });
        }
    };
    match operand {
        Operand::Register(register) => access(*register, needs_register),
        Operand::Memory(memory) | Operand::Address(memory) => {
            memory.registers().for_each(|part| access(part, true));
        }
        Operand::None | Operand::Immediate(_) => {}
    }
}

impl Step {
    /// Reads come before writes.
    pub fn each_access(&self, mut visit: impl FnMut(Access)) {
        let visit = &mut visit;
        match self {
            Step::Define(instruction) => {
                read(&instruction.operands[1], Timing::Read, false, visit);
                read(&instruction.operands[0], Timing::Write, true, visit);
            }
            Step::Update {
                result,
                instruction,
            } => {
                let [left, right] = &instruction.operands;
                let commutes = instruction.mnemonic.commuted().is_some()
                    && matches!(left, Operand::Register(_) | Operand::Memory(_));
                let timing = match commutes || left == right {
                    true => Timing::Read,
                    false => Timing::ReadLate,
                };
                read(left, Timing::Read, false, visit);
                read(right, timing, false, visit);
                read(&(*result).into(), Timing::Write, true, visit);
            }
            Step::Effect(instruction) => {
                let [left, right] = &instruction.operands;
                let is_constant = matches!(right, Operand::Immediate(_));
                read(left, Timing::Read, !is_constant, visit);
                read(right, Timing::Read, left.is_memory(), visit);
            }
            Step::Guard(_) => {}
            Step::Fixed(fixed) => {
                for (_, input) in &fixed.inputs {
                    read(input, Timing::Read, false, visit);
                }
                for &(output, _) in &fixed.outputs {
                    read(&output.into(), Timing::Write, false, visit);
                }
            }
        }
    }

    pub fn each_operand(&self, visit: impl FnMut(&Operand)) {
        match self {
            Step::Define(instruction)
            | Step::Update { instruction, .. }
            | Step::Effect(instruction) => instruction.operands.iter().for_each(visit),
            Step::Guard(_) => {}
            Step::Fixed(fixed) => fixed.inputs.iter().map(|(_, input)| input).for_each(visit),
        }
    }
}

impl BlockData {
    /// What the exit and its edges read.
    pub fn each_exit_operand(&self, mut visit: impl FnMut(&Operand)) {
        match &self.exit {
            Exit::Switch { target, .. } => visit(&(*target).into()),
            Exit::Return(results) => results.iter().for_each(|(_, result)| visit(result)),
            Exit::Jump | Exit::Branch(_) | Exit::Unreachable => {}
        }
        let arguments = self.edges.iter().flat_map(|edge| &edge.arguments);
        arguments.for_each(visit);
    }

    pub fn each_exit_access(&self, mut visit: impl FnMut(Access)) {
        self.each_exit_operand(|operand| read(operand, Timing::Read, false, &mut visit));
    }
}

impl Function {
    pub fn returns(&self) -> bool {
        let mut blocks = self.blocks.values();
        blocks.any(|block| matches!(block.exit, Exit::Return(_)))
    }
}
