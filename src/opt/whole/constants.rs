//! Sparse conditional constant propagation over the whole program.
//!
//! Every value, result and global starts as [`Lattice::Unset`] and only ever falls, to one constant
//! and then to [`Lattice::Varies`]. A block counts only once an edge that can be taken leads to it, and
//! a function only once such a block calls it. So a support routine is cut down to the cases that
//! this program uses, and an error number that is always 0 vanishes with all its tests.

use std::collections::VecDeque;

use super::globals;
use crate::ir::{
    Block, Function, FunctionId, Global, GlobalId, Module, Op, Predecessor, Table, Terminator,
    Type, Value,
};
use crate::opt::evaluate::{Constant, evaluate};
use crate::opt::{Change, Program, edit};

pub fn run(program: &mut Program) {
    let module = &*program.module;
    let starts_set = globals::set_before_read(program);
    let initial = |(id, global): (GlobalId, &Global)| match global.ty {
        _ if starts_set[id] => Lattice::Unset,
        Type::Float => Lattice::Is(Constant::Float(0)),
        Type::Word | Type::Vector(_) | Type::Void => Lattice::Is(Constant::Word(0)),
    };
    let mut solver = Solver {
        module,
        states: module.functions.ids().map(|_| State::default()).collect(),
        globals: module.globals.iter().map(initial).collect(),
        readers: module.globals.beside(Vec::new()),
        pending: VecDeque::new(),
    };
    for &id in program.summaries.calls.order() {
        if program.summaries[id].is_exposed && module.functions[id].has_body() {
            solver.reach_function(id);
            for &parameter in parameters(&module.functions[id]) {
                solver.lower(id, parameter, Lattice::Varies);
            }
        }
    }
    solver.solve();
    let states = solver.states;
    for (id, state) in states.iter() {
        if !state.is_reached.is_empty() {
            let change = state.rewrite(&mut program.module.functions[id]);
            program.note(id, change);
        }
    }
}

fn parameters(function: &Function) -> &[Value] {
    &function.blocks[function.entry()].parameters
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Lattice {
    /// No run has been found that gives it a value.
    Unset,
    Is(Constant),
    Varies,
}

impl Lattice {
    /// Lowers it to allow for `other` too, and says whether it fell.
    fn allow(&mut self, other: Lattice) -> bool {
        let falls = other != Lattice::Unset && other != *self && *self != Lattice::Varies;
        if falls {
            *self = if *self == Lattice::Unset {
                other
            } else {
                Lattice::Varies
            };
        }
        falls
    }

    fn constant(self) -> Option<Constant> {
        match self {
            Lattice::Is(constant) => Some(constant),
            Lattice::Unset | Lattice::Varies => None,
        }
    }
}

#[derive(Clone, Copy)]
enum Task {
    /// Visit all of a block that has just been reached.
    Block(Block),
    Instruction(Value),
    Terminator(Block),
    /// Pass on one argument of an edge, which may have very many.
    Argument(Predecessor, u32),
}

/// Empty until its function is reached.
#[derive(Default)]
struct State {
    values: Table<Value, Lattice>,
    is_reached: Table<Block, bool>,
    /// Each result, with the instructions that read it.
    results: Vec<(Lattice, Vec<(FunctionId, Value)>)>,
    /// Each value's visited users, as a list linked through `users`.
    last_user: Table<Value, Option<u32>>,
    users: Vec<(Task, Option<u32>)>,
    /// So that a task with many operands is not visited once for each.
    is_instruction_pending: Table<Value, bool>,
    is_terminator_pending: Table<Block, bool>,
}

struct Solver<'a> {
    module: &'a Module,
    states: Table<FunctionId, State>,
    globals: Table<GlobalId, Lattice>,
    readers: Table<GlobalId, Vec<(FunctionId, Value)>>,
    pending: VecDeque<(FunctionId, Task)>,
}

impl Solver<'_> {
    fn solve(&mut self) {
        while let Some((id, task)) = self.pending.pop_front() {
            match task {
                Task::Block(block) => self.first_visit(id, block),
                Task::Instruction(value) => {
                    self.states[id].is_instruction_pending[value] = false;
                    self.instruction(id, value);
                }
                Task::Terminator(block) => {
                    self.states[id].is_terminator_pending[block] = false;
                    self.terminator(id, block);
                }
                Task::Argument(from, place) => self.argument(id, from, place as usize),
            }
        }
    }

    fn reach_function(&mut self, id: FunctionId) {
        if !self.states[id].is_reached.is_empty() {
            return;
        }
        let function = &self.module.functions[id];
        let fact = |op| Constant::of(op).map_or(Lattice::Unset, Lattice::Is);
        self.states[id] = State {
            values: function
                .values
                .values()
                .map(|value| fact(&value.op))
                .collect(),
            is_reached: function.blocks.beside(false),
            results: vec![(Lattice::Unset, Vec::new()); function.results.len()],
            last_user: function.values.beside(None),
            users: Vec::with_capacity(function.values.len()),
            is_instruction_pending: function.values.beside(false),
            is_terminator_pending: function.blocks.beside(false),
        };
        self.reach_block(id, function.entry());
    }

    fn reach_block(&mut self, id: FunctionId, block: Block) {
        if !std::mem::replace(&mut self.states[id].is_reached[block], true) {
            self.pending.push_back((id, Task::Block(block)));
        }
    }

    fn first_visit(&mut self, id: FunctionId, block: Block) {
        let function = &self.module.functions[id];
        let data = &function.blocks[block];
        for &value in &data.body {
            let op = function.op(value);
            op.each_operand(|operand| self.states[id].watch(operand, Task::Instruction(value)));
            match *op {
                Op::ReadGlobal(global) => self.readers[global].push((id, value)),
                Op::Result { call, index } => {
                    let results = &mut self.states[function.callee(call)].results;
                    if let Some((_, readers)) = results.get_mut(index as usize) {
                        readers.push((id, value));
                    }
                }
                _ => {}
            }
            self.instruction(id, value);
        }
        let state = &mut self.states[id];
        let mut watch = |operand| state.watch(operand, Task::Terminator(block));
        match &data.terminator {
            Terminator::Return(results) => results.iter().copied().for_each(watch),
            other => edit::selector(other).into_iter().for_each(&mut watch),
        }
        for (edge, target) in (0..).zip(data.terminator.edges()) {
            for (place, &argument) in (0..).zip(&target.arguments) {
                state.watch(argument, Task::Argument(Predecessor { block, edge }, place));
            }
        }
        self.terminator(id, block);
    }

    fn lower(&mut self, id: FunctionId, value: Value, fact: Lattice) {
        let state = &mut self.states[id];
        if !state.values[value].allow(fact) {
            return;
        }
        let mut next = state.last_user[value];
        while let Some(place) = next {
            let task;
            (task, next) = state.users[place as usize];
            let is_pending = match task {
                Task::Instruction(user) => &mut state.is_instruction_pending[user],
                Task::Argument(..) => &mut false,
                Task::Terminator(block) | Task::Block(block) => {
                    &mut state.is_terminator_pending[block]
                }
            };
            if !std::mem::replace(is_pending, true) {
                self.pending.push_back((id, task));
            }
        }
    }

    fn instruction(&mut self, id: FunctionId, value: Value) {
        let module = self.module;
        let function = &module.functions[id];
        let fact = match *function.op(value) {
            Op::Call {
                function: callee,
                ref arguments,
            } if module.functions[callee].has_body() => {
                self.reach_function(callee);
                for (&parameter, &argument) in
                    parameters(&module.functions[callee]).iter().zip(arguments)
                {
                    self.lower(callee, parameter, self.states[id].values[argument]);
                }
                return;
            }
            Op::Result { call, index } => {
                let results = &self.states[function.callee(call)].results;
                results
                    .get(index as usize)
                    .map_or(Lattice::Varies, |result| result.0)
            }
            Op::ReadGlobal(global) => self.globals[global],
            Op::WriteGlobal(global, written) => {
                if self.globals[global].allow(self.states[id].values[written]) {
                    for place in 0..self.readers[global].len() {
                        let (reader, read) = self.readers[global][place];
                        self.lower(reader, read, self.globals[global]);
                    }
                }
                return;
            }
            Op::Store { .. } | Op::Call { .. } => return,
            Op::SystemCall(_) => Lattice::Varies,
            ref op => self.states[id].compute(op, function.ty(value), module),
        };
        self.lower(id, value, fact);
    }

    fn argument(&mut self, id: FunctionId, from: Predecessor, place: usize) {
        let (function, state) = (&self.module.functions[id], &self.states[id]);
        let possible = state.possible_edges(&function.blocks[from.block].terminator);
        if possible.contains(&(from.edge as usize)) {
            let edge = function.edge(from);
            let parameter = function.blocks[edge.block].parameters[place];
            self.lower(id, parameter, state.values[edge.arguments[place]]);
        }
    }

    fn terminator(&mut self, id: FunctionId, block: Block) {
        let function = &self.module.functions[id];
        let terminator = &function.blocks[block].terminator;
        if let Terminator::Return(results) = terminator {
            for (index, &result) in results.iter().enumerate() {
                let fact = self.states[id].values[result];
                if self.states[id].results[index].0.allow(fact) {
                    for place in 0..self.states[id].results[index].1.len() {
                        let (reader, read) = self.states[id].results[index].1[place];
                        self.lower(reader, read, fact);
                    }
                }
            }
        }
        for edge in &terminator.edges()[self.states[id].possible_edges(terminator)] {
            let parameters = &function.blocks[edge.block].parameters;
            for (&parameter, &argument) in parameters.iter().zip(&edge.arguments) {
                self.lower(id, parameter, self.states[id].values[argument]);
            }
            self.reach_block(id, edge.block);
        }
    }
}

impl State {
    /// Has the task done again whenever the value's fact falls.
    fn watch(&mut self, value: Value, task: Task) {
        if self.values[value] != Lattice::Varies {
            let previous = self.last_user[value].replace(self.users.len() as u32);
            self.users.push((task, previous));
        }
    }

    fn compute(&self, op: &Op, ty: Type, module: &Module) -> Lattice {
        let mut is_unset = false;
        op.each_operand(|operand| is_unset |= self.values[operand] == Lattice::Unset);
        if is_unset {
            return Lattice::Unset;
        }
        let known = |operand: Value| self.values[operand].constant();
        evaluate(op, ty, &module.data, known).map_or(Lattice::Varies, Lattice::Is)
    }

    fn possible_edges(&self, terminator: &Terminator) -> std::ops::Range<usize> {
        match edit::selector(terminator).map(|selector| self.values[selector]) {
            Some(Lattice::Unset) => 0..0,
            Some(Lattice::Is(constant)) => {
                let edge = edit::selected_edge(terminator, constant.as_selector());
                edge..edge + 1
            }
            Some(Lattice::Varies) | None => 0..terminator.edges().len(),
        }
    }

    fn rewrite(&self, function: &mut Function) -> Change {
        let blocks: Vec<_> = function
            .blocks
            .ids()
            .filter(|&block| self.is_reached[block])
            .collect();
        let mut replacements = edit::Replacements::default();
        let mut change = Change::Nothing;
        for &block in &blocks {
            let terminator = &function.blocks[block].terminator;
            let possible = self.possible_edges(terminator);
            if possible.len() < terminator.edges().len() {
                match possible.clone().next() {
                    Some(edge) => edit::take_edge(function, block, edge),
                    None => function.blocks[block].terminator = Terminator::Unreachable,
                }
                change = Change::Edges;
            }
        }
        for (value, &fact) in self.values.iter() {
            if let Lattice::Is(constant) = fact
                && !function.op(value).is_constant()
            {
                replacements.set(value, constant.intern(function));
                change = change.max(Change::Instructions);
            }
        }
        replacements.apply(function, &blocks);
        change
    }
}
