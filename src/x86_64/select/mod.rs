//! Instruction selection: from IR to x86-64 operations on virtual registers.
//!
//! Blocks and their instructions are walked backwards, so every user of a value comes before it.
//! A user either asks for the value's register, or folds the value's operation into its own: an
//! address, a memory operand, the flags. A value whose register nobody asked for is never made.

mod arithmetic;
mod call;
mod condition;
mod facts;
mod operand;
mod vector;

use rustc_hash::FxHashMap;

use self::facts::{Facts, has_effect};
use super::convention::class_of;
use super::flow::Flow;
use super::instruction::{Flag, Instruction, Memory, Mnemonic, Operand, Width};
use super::label::Target;
use super::machine::{self, BlockData, Edge, Exit, Step, Virtual};
use super::register::{Class, Register};
use super::{Context, take_exactly};
use crate::ir::{self, Binary, Block, FunctionId, Op, Table, Terminator, Value};
use crate::source::Span;

struct Selector<'a, 'm> {
    context: &'a mut Context<'m>,
    function: &'m ir::Function,
    flow: &'a Flow,
    facts: Facts,
    /// The register of each value that somebody has asked for.
    registers: Table<Value, Option<Register>>,
    virtuals: Vec<Virtual>,
    areas: FxHashMap<Value, i32>,
    area_bytes: i32,
    /// Where an export's results go, if not to registers.
    hidden_pointer: Option<Register>,
    /// The results of the call that the walk is about to meet.
    results: Vec<(usize, Register)>,
    /// The block's steps so far. Each instruction's are made forwards, and then reversed.
    steps: Vec<(Step, Span)>,
    /// The register from which the stores just selected, and those just before them, take zero.
    zero: Option<Register>,
    block: Block,
    /// The instruction before the one being selected.
    previous: Option<Value>,
    epoch: u32,
    span: Span,
}

/// Also gives the function's [`narrow_results`](super::convention::Summary::narrow_results).
pub fn select(context: &mut Context, id: FunctionId, flow: Flow) -> (machine::Function, u32) {
    let function = &context.module.functions[id];
    let facts = Facts::new(function, &flow, &context.summaries);
    let narrow_results = facts.narrow_results(function, &flow);
    let mut selector = Selector {
        context,
        function,
        flow: &flow,
        facts,
        registers: function.values.beside(None),
        virtuals: Vec::new(),
        areas: FxHashMap::default(),
        area_bytes: 0,
        hidden_pointer: None,
        results: Vec::new(),
        steps: Vec::new(),
        block: function.entry(),
        zero: None,
        previous: None,
        epoch: 0,
        span: function.span,
    };

    let mut blocks = function.blocks.beside(BlockData::default());
    for &block in flow.order().iter().rev() {
        blocks[block] = selector.block(block);
    }
    let selected = machine::Function {
        blocks,
        virtuals: selector.virtuals,
        area_bytes: selector.area_bytes,
        span: function.span,
        flow,
    };
    (selected, narrow_results)
}

impl Selector<'_, '_> {
    fn block(&mut self, block: Block) -> BlockData {
        let data = &self.function.blocks[block];
        self.block = block;
        self.epoch = self.facts.last_epochs[block];
        self.span = data.span;
        let edges = data.terminator.edges().iter();
        let edges = edges.map(|edge| self.edge(edge)).collect();
        let exit = self.exit(&data.terminator);
        self.step_after_test(&data.terminator);
        self.steps.reverse();
        for (place, &value) in data.body.iter().enumerate().rev() {
            if self.registers[value].is_some() || has_effect(self.function.op(value)) {
                let start = self.steps.len();
                self.epoch = self.facts.values[value].epoch;
                self.span = self.function.values[value].span;
                self.previous = data.body[..place].last().copied();
                self.instruction(value);
                self.steps[start..].reverse();
            }
        }
        let mut parameters = Vec::new();
        if block == Block::ENTRY {
            self.enter(&data.parameters);
        } else {
            for &parameter in &data.parameters {
                if self.facts.values[parameter].uses > 0 {
                    parameters.push(self.register(parameter));
                }
            }
        }
        self.steps.reverse();
        BlockData {
            parameters,
            steps: take_exactly(&mut self.steps),
            exit,
            edges,
            span: data.span,
            weight: self.flow.weights[block],
        }
    }

    /// A loop that tests its counter's old value steps it after the test, and so needs no copy.
    fn step_after_test(&mut self, terminator: &Terminator) {
        let Terminator::Branch { condition, edges } = terminator else {
            return;
        };
        let Op::Compare(_, tested, _) = *self.function.op(*condition) else {
            return;
        };
        for &next in edges.iter().flat_map(|edge| &edge.arguments) {
            let fact = self.facts.values[next];
            if let Op::Binary(Binary::Add, counter, step) = *self.function.op(next)
                && counter == tested
                && fact.uses == 1
                && fact.block == self.block
                && let Some(Ok(step)) = self.function.as_word(step).map(i32::try_from)
                && let Some(result) = self.registers[next].take()
            {
                let sum = Memory::at(self.register(counter), step);
                self.define(Mnemonic::Lea, self.width(next), result, sum.into());
            }
        }
    }

    fn edge(&mut self, edge: &ir::Edge) -> Edge {
        let parameters = &self.function.blocks[edge.block].parameters;
        let mut arguments = Vec::new();
        for (&parameter, &argument) in parameters.iter().zip(&edge.arguments) {
            if self.facts.values[parameter].uses > 0 {
                arguments.push(self.source(argument));
            }
        }
        Edge {
            block: edge.block,
            arguments,
        }
    }

    fn exit(&mut self, terminator: &Terminator) -> Exit {
        match terminator {
            Terminator::Jump(_) => Exit::Jump,
            Terminator::Branch { condition, .. } => Exit::Branch(self.condition(*condition)),
            Terminator::Switch { edges, .. } if edges.len() == 1 => Exit::Jump,
            Terminator::Switch { index, edges } => self.switch(*index, edges.len() as i64 - 1),
            Terminator::Return(results) => self.leave(results),
            Terminator::Unreachable => Exit::Unreachable,
        }
    }

    fn switch(&mut self, index: Value, cases: i64) -> Exit {
        let bits = self.facts.values[index].bits;
        let index = self.register(index);
        if bits >= 32 || 1 << bits > cases {
            let width = if bits <= 32 {
                Width::Dword
            } else {
                Width::Qword
            };
            self.effect(Mnemonic::Cmp, width, index.into(), cases.into());
            self.push(Step::Guard(Flag::AboveOrEqual));
        }
        let table = self.context.labels.fresh(Target::JumpTable);
        let mut entry = Memory {
            index: Some(index),
            shift: 2,
            ..Memory::default()
        };
        let [start, distance, target] = [(); 3].map(|()| self.temporary(Class::Word));
        if self.context.position_independent {
            entry.base = Some(start);
            self.define(Mnemonic::Mov, Width::Qword, start, Operand::label(table));
            self.define(Mnemonic::Movsxd, Width::Qword, distance, entry.into());
            let sum = Instruction::new(Mnemonic::Add, Width::Qword, distance, start);
            self.update(target, sum);
        } else {
            entry.label = Some(table);
            self.define(Mnemonic::Mov, Width::Dword, target, entry.into());
        }
        Exit::Switch { target, table }
    }

    fn instruction(&mut self, value: Value) {
        match *self.function.op(value) {
            Op::Word(_) | Op::Float(_) | Op::Address { .. } | Op::Parameter | Op::StackArea(_) => {}
            Op::Unary(unary, only) => self.unary(value, unary, only),
            Op::Binary(binary, left, right) => self.binary(value, binary, left, right),
            Op::Compare(condition, left, right) => {
                let flag = self.compare(condition, left, right);
                let result = self.register(value);
                self.define(Mnemonic::Set(flag), Width::Byte, result, Operand::None);
            }
            Op::Select { condition, yes, no } => self.select(value, condition, yes, no),
            Op::Load { .. } | Op::ReadGlobal(_) => self.load(value),
            Op::Store { value: stored, .. } | Op::WriteGlobal(_, stored) => {
                self.store(value, stored);
            }
            Op::Call {
                function,
                ref arguments,
            } => self.call(function, arguments),
            Op::Result { index, .. } => {
                let result = self.register(value);
                self.results.push((index as usize, result));
            }
            Op::SystemCall(ref arguments) => self.system_call(value, arguments),
        }
    }

    fn class(&self, value: Value) -> Class {
        class_of(self.function.ty(value))
    }

    fn width(&self, value: Value) -> Width {
        match self.facts.values[value].is_narrow() {
            true => Width::Dword,
            false => Width::Qword,
        }
    }

    fn temporary(&mut self, class: Class) -> Register {
        self.add_virtual(Virtual::scalar(class, false))
    }

    fn add_virtual(&mut self, kind: Virtual) -> Register {
        self.virtuals.push(kind);
        Register::new_virtual(self.virtuals.len() - 1)
    }

    fn push(&mut self, step: Step) {
        self.steps.push((step, self.span));
    }

    fn define(&mut self, mnemonic: Mnemonic, width: Width, result: Register, source: Operand) {
        self.push(Step::Define(Instruction::new(
            mnemonic, width, result, source,
        )));
    }

    fn update(&mut self, result: Register, instruction: Instruction) {
        self.push(Step::Update {
            result,
            instruction,
        });
    }

    fn effect(&mut self, mnemonic: Mnemonic, width: Width, left: Operand, right: Operand) {
        self.push(Step::Effect(Instruction::new(mnemonic, width, left, right)));
    }
}
