//! Instruction selection: from IR to a target's operations on virtual registers.
//!
//! Blocks and their instructions are walked backwards, so every user of a value comes before it.
//! A user either asks for the value's register, or folds the value's operation into its own: an
//! address, a memory operand, a condition. A value whose register nobody asked for is never made.
//!
//! The walk, edges, constants and calls are shared. A target adds methods to its own `Selector<T>`
//! for the rest, and those may use whatever is public here.

mod calls;
mod invariants;
mod values;

use rustc_hash::FxHashMap;

use self::invariants::Invariants;
use self::values::{Analysis, ValueInfo, has_effect};
use super::Context;
use super::label::{Labels, Referent};
use super::machine::{self, BlockData, Edge, Exit, Role, Run, Step, Virtual};
use super::operand::{Memory, Operand};
use super::register::{Class, LOCALS, Register, RegisterSet};
use super::target::{Operation, Target};
use crate::ir::{self, Binary, Block, Cfg, FunctionId, Op, Symbol, Table, Terminator, Type, Value};
use crate::source::Span;

pub struct Selector<'a, T: Target> {
    context: &'a Context<'a>,
    id: FunctionId,
    pub function: &'a ir::Function,
    pub labels: Labels,
    pub position_independent: bool,
    pub values: Table<Value, ValueInfo>,
    /// The register of each value that somebody has asked for.
    pub registers: Table<Value, Option<Register>>,
    pub state: T::Selection,
    /// The block, the instruction before the one being selected, and the epoch of memory.
    pub block: Block,
    pub previous: Option<Value>,
    pub epoch: u32,
    span: Span,
    needs_frame: bool,
    areas: FxHashMap<Value, i32>,
    invariants: Invariants,
    /// The call with which the block ends, if that needs no return address.
    last_call: Option<Value>,
    /// Where an export's results go, if not to registers.
    hidden_pointer: Option<Register>,
    /// The results of the call that the walk is about to meet.
    results: Vec<(usize, Register)>,
    /// Its steps lie backwards until the end. Each instruction's are made forwards, and then reversed.
    selected: machine::Function<'a, T>,
}

/// Also gives the function's [`narrow_results`](super::convention::Summary::narrow_results).
pub fn select<'a, T: Target>(
    context: &'a Context,
    labels: &mut Labels,
    id: FunctionId,
    cfg: &'a Cfg,
    weights: &'a Table<Block, u32>,
) -> (machine::Function<'a, T>, u32) {
    let function = &context.module.functions[id];
    let analysis = Analysis::new(function, cfg, &context.summaries);
    let narrow_results = analysis.narrow_results(function, cfg);
    let unreached = BlockData {
        parameters: Run::default(),
        steps: Run::default(),
        exit: Exit::Unreachable,
        edges: Run::default(),
        span: Span::default(),
        needs_frame: false,
    };
    let (blocks, size) = (cfg.order().len(), analysis.size);
    let mut selector = Selector {
        context,
        id,
        function,
        labels: std::mem::take(labels),
        position_independent: context.position_independent,
        values: analysis.values,
        registers: function.values.beside(None),
        state: T::Selection::default(),
        block: Block::ENTRY,
        previous: None,
        epoch: 0,
        span: function.span,
        needs_frame: false,
        areas: FxHashMap::default(),
        invariants: Invariants::default(),
        last_call: None,
        hidden_pointer: None,
        results: Vec::new(),
        selected: machine::Function {
            cfg,
            loops: cfg.loops(),
            weights,
            blocks: function.blocks.beside(unreached),
            virtuals: Vec::with_capacity(size),
            steps: Vec::with_capacity(size),
            parameters: Vec::with_capacity(blocks),
            edges: Vec::with_capacity(2 * blocks),
            arguments: Vec::with_capacity(blocks),
            bindings: Vec::with_capacity(size / 2),
            area_bytes: 0,
            area: 0,
            lent: RegisterSet::NONE,
            returns: false,
            role: match super::is_program(context.module, id) {
                _ if context.module.entry == Some(id) => Role::Entry,
                true => Role::Program,
                false => Role::Support,
            },
            span: function.span,
        },
    };
    for &block in cfg.loops().order().iter().rev() {
        selector.epoch = analysis.last_epochs[block];
        selector.block(block);
    }
    *labels = selector.labels;
    let mut selected = selector.selected;
    for data in selected.blocks.values() {
        data.steps.of_mut(&mut selected.steps).reverse();
    }
    (selected, narrow_results)
}

impl<T: Target> Selector<'_, T> {
    fn block(&mut self, block: Block) {
        let data = &self.function.blocks[block];
        (self.block, self.span, self.needs_frame) = (block, data.span, false);
        self.last_call = self.find_last_call(data);
        let first_step = self.selected.steps.len();
        let (edges, exit) = match self
            .last_call
            .is_some_and(|call| self.is_tail_call(call, data))
        {
            true => (Run::default(), Exit::TailCall),
            false => {
                self.last_call
                    .take_if(|_| !matches!(data.terminator, Terminator::Unreachable));
                (
                    self.edges(data.terminator.edges()),
                    self.exit(&data.terminator),
                )
            }
        };
        self.selected.returns |= matches!(exit, Exit::Return(_) | Exit::TailCall);
        self.selected.steps[first_step..].reverse();
        let first_invariant = self.selected.steps.len();
        self.make_invariants();
        self.selected.steps[first_invariant..].reverse();
        for (place, &value) in data.body.iter().enumerate().rev() {
            let instruction = &self.function.values[value];
            if self.registers[value].is_some() || has_effect(&instruction.op) {
                let start = self.selected.steps.len();
                self.epoch = self.values[value].epoch;
                self.span = instruction.span;
                self.previous = data.body[..place].last().copied();
                self.instruction(value, &instruction.op);
                self.selected.steps[start..].reverse();
            }
        }
        let first_parameter = self.selected.parameters.len();
        if block == Block::ENTRY {
            self.enter(&data.parameters);
        } else {
            for &parameter in &data.parameters {
                if self.values[parameter].uses > 0 {
                    let register = self.register(parameter);
                    self.selected.parameters.push(register);
                }
            }
        }
        self.selected.blocks[block] = BlockData {
            parameters: Run::since(first_parameter, &self.selected.parameters),
            steps: Run::since(first_step, &self.selected.steps),
            exit,
            edges,
            span: data.span,
            needs_frame: self.needs_frame,
        };
    }

    fn edges(&mut self, edges: &[ir::Edge]) -> Run {
        let first_edge = self.selected.edges.len();
        for edge in edges {
            let first_argument = self.selected.arguments.len();
            let parameters = &self.function.blocks[edge.block].parameters;
            for (&parameter, &argument) in parameters.iter().zip(&edge.arguments) {
                if self.values[parameter].uses > 0 {
                    let argument = self.source(argument);
                    self.selected.arguments.push(argument);
                }
            }
            self.selected.edges.push(Edge {
                block: edge.block,
                arguments: Run::since(first_argument, &self.selected.arguments),
            });
        }
        Run::since(first_edge, &self.selected.edges)
    }

    fn exit(&mut self, terminator: &Terminator) -> Exit<T::Condition> {
        match terminator {
            Terminator::Jump(_) => Exit::Jump,
            Terminator::Branch { condition, edges } => {
                Exit::Branch(T::select_branch(self, *condition, edges))
            }
            Terminator::Switch { edges, .. } if edges.len() == 1 => Exit::Jump,
            Terminator::Switch { index, edges } => {
                let table = self.labels.fresh(Referent::JumpTable);
                T::select_switch(self, *index, edges.len() as i64 - 1, table);
                Exit::Switch(table)
            }
            Terminator::Return(results) => Exit::Return(self.leave(results)),
            Terminator::Unreachable => Exit::Unreachable,
        }
    }

    fn instruction(&mut self, value: Value, op: &Op) {
        match *op {
            Op::Word(_) | Op::Float(_) | Op::Address { .. } | Op::Linked(_) => {}
            Op::Parameter | Op::StackArea(_) => {}
            Op::Call {
                function,
                ref arguments,
            } => self.call(function, arguments, self.last_call == Some(value)),
            Op::Result { index, .. } => {
                let result = self.register(value);
                self.results.push((index as usize, result));
            }
            Op::SystemCall(ref arguments) => self.system_call(value, arguments),
            Op::Unary(..)
            | Op::Binary(..)
            | Op::Halves(..)
            | Op::Compare(..)
            | Op::Select { .. }
            | Op::Load { .. }
            | Op::Store { .. }
            | Op::ReadGlobal(_)
            | Op::WriteGlobal(..) => T::select(self, value),
        }
    }

    /// Any operand that a copy can read. It takes no step.
    #[inline]
    pub fn source(&mut self, value: Value) -> Operand {
        match self.registers[value] {
            Some(register) => register.into(),
            None => self.new_source(value),
        }
    }

    fn new_source(&mut self, value: Value) -> Operand {
        let instruction = &self.function.values[value];
        match instruction.op {
            Op::Word(word) => word.into(),
            Op::Float(0) => 0.into(),
            Op::Float(bits) => Memory::labelled(self.labels.of(Referent::Float(bits)), 0).into(),
            Op::Address { symbol, offset } => {
                let (referent, offset) = match symbol {
                    Symbol::Data(data) => (Referent::Data(data), offset),
                    Symbol::Function(id) => {
                        (Referent::Function(id), offset + T::ELF.mode_bit as i32)
                    }
                };
                Operand::Address(Memory::labelled(self.labels.of(referent), offset))
            }
            Op::StackArea(bytes) => {
                let known = self.areas.get(&value).copied();
                let offset = known.unwrap_or_else(|| self.new_area(bytes));
                self.areas.insert(value, offset);
                self.selected.area = offset;
                self.needs_frame = true;
                Operand::Address(Memory::at(LOCALS, offset))
            }
            _ => {
                let register = self.add_virtual(match instruction.ty {
                    Type::Vector(_) => Virtual::VECTOR,
                    Type::Word | Type::Float | Type::Void => {
                        let is_half = instruction.ty == Type::Word && !T::ELF.is_64;
                        let is_narrow = is_half || self.values[value].is_narrow();
                        Virtual::scalar(Class::of(instruction.ty), is_narrow)
                    }
                });
                self.registers[value] = Some(register);
                register.into()
            }
        }
    }

    fn new_area(&mut self, bytes: u32) -> i32 {
        self.needs_frame = true;
        self.selected.area_bytes += bytes.next_multiple_of(8) as i32;
        -self.selected.area_bytes
    }

    /// A constant gets a new register each time, unless it is hoisted.
    #[inline]
    pub fn register(&mut self, value: Value) -> Register {
        if let Some(register) = self.registers[value] {
            return register;
        }
        let op = self.function.op(value);
        let hoisted =
            (op.is_constant() && T::is_worth_hoisting(op)).then(|| self.hoisted(value, 0));
        hoisted
            .flatten()
            .unwrap_or_else(|| self.register_here(value))
    }

    fn register_here(&mut self, value: Value) -> Register {
        let source = self.source(value);
        source.as_register().unwrap_or_else(|| {
            let register = self.temporary(self.class(value));
            let ty = self.function.ty(value);
            self.operate(T::Operation::copy(register.into(), source, ty));
            register
        })
    }

    pub fn class(&self, value: Value) -> Class {
        Class::of(self.function.ty(value))
    }

    /// Whether doing the value's operation here would not move it into a loop.
    pub fn is_near(&self, value: Value) -> bool {
        let (loops, home) = (self.selected.loops, self.values[value].block);
        home == self.block || loops.innermost(home) == loops.innermost(self.block)
    }

    /// Whether its only user may as well do the value's operation.
    pub fn is_private(&self, value: Value) -> bool {
        self.values[value].uses == 1 && self.is_near(value)
    }

    /// What is rotated to the right and how far, if the two values are the two parts of that in
    /// their lowest `bits`.
    pub fn rotation(&self, first: Value, second: Value, bits: u8) -> Option<(Value, u8)> {
        let by_constant = |value| match *self.function.op(value) {
            Op::Binary(binary, source, count) => {
                Some((binary, source, self.function.as_word(count)?))
            }
            _ => None,
        };
        let parts = |high, low| {
            let high = match by_constant(high)? {
                (Binary::And, inner, 0xFFFF_FFFF) if bits == 32 => by_constant(inner)?,
                other => other,
            };
            let up = match high {
                (Binary::ShiftLeft, _, count) => count & 63,
                (Binary::Multiply, _, factor) if factor.count_ones() == 1 => {
                    factor.trailing_zeros().into()
                }
                _ => return None,
            };
            let (shift, source, down) = by_constant(low)?;
            let width = self.values[source].bits;
            let brings_zeros =
                shift == Binary::ShiftRight || shift == Binary::SignedShiftRight && width < 64;
            let is_whole = up != 0 && down & 63 != 0 && up + (down & 63) == i64::from(bits);
            (brings_zeros && is_whole && source == high.1 && width <= bits)
                .then_some((source, down as u8 & 63))
        };
        parts(first, second).or_else(|| parts(second, first))
    }

    pub fn temporary(&mut self, class: Class) -> Register {
        self.add_virtual(Virtual::scalar(class, false))
    }

    pub fn add_virtual(&mut self, kind: Virtual) -> Register {
        self.selected.virtuals.push(kind);
        Register::new_virtual(self.selected.virtuals.len() - 1)
    }

    #[inline]
    pub fn push(&mut self, step: Step<T>) {
        self.selected.steps.push((step, self.span));
    }

    #[inline]
    pub fn operate(&mut self, operation: T::Operation) {
        self.push(Step::Operation(operation));
    }
}
