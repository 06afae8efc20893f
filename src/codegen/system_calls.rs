//! The system calls that a program can make, by name.
//!
//! They are read off the finished code. Where an instruction's number is not a constant, as in a
//! routine that makes whichever call it is given, the number is traced back through the IR.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::routine::Routine;
use super::target::{Control, Instruction, Target};
use super::{Program, is_program};
use crate::ir::{Block, Cfg, Function, FunctionId, Op, Value};

/// `None` stands for a number that is not known until the program runs.
type Numbers = BTreeSet<Option<u32>>;

pub fn name<T: Target>(number: Option<u32>) -> String {
    let Some(number) = number else {
        return "any (a raw system call, whose number is chosen at run time)".into();
    };
    let known = T::MACHINE.system_call_name(number);
    known.map_or_else(|| format!("syscall_{number:#x}"), String::from)
}

fn names<T: Target>(numbers: Numbers) -> Vec<String> {
    let mut names: Vec<_> = numbers.into_iter().map(name::<T>).collect();
    names.sort();
    names
}

impl<T: Target> Program<'_, T> {
    /// The C functions that the code calls, in alphabetical order. Their system calls are unknown.
    pub fn c_functions(&self) -> BTreeSet<&str> {
        let functions = self
            .routines
            .iter()
            .map(|it| &self.module.functions[it.function]);
        functions
            .filter(|it| it.is_c_import())
            .map(|it| &*it.name)
            .collect()
    }

    /// Every system call in the code, by name, in alphabetical order.
    pub fn system_calls(&self) -> Vec<String> {
        let (mut numbers, mut unsettled) = (Numbers::new(), Vec::new());
        for routine in &self.routines {
            for control in routine.instructions().map(Instruction::control) {
                match control {
                    Control::SystemCall(None) => unsettled.push(routine.function),
                    Control::SystemCall(number) => drop(numbers.insert(number)),
                    _ => {}
                }
            }
        }
        unsettled.dedup();
        numbers.extend(self.computed_numbers(&unsettled));
        if self.has_returning_handler() {
            numbers.insert(T::MACHINE.system_call("rt_sigreturn"));
        }
        names::<T>(numbers)
    }

    /// Whether a signal handler, which is any support routine whose address is taken, returns to the
    /// kernel's own code. That code makes one more call.
    fn has_returning_handler(&self) -> bool {
        let mut addressed = FxHashSet::default();
        for instruction in self.routines.iter().flat_map(Routine::instructions) {
            if instruction.control() == Control::Next {
                instruction.each_label(|label| _ = addressed.insert(label));
            }
        }
        let mut handlers = self.routines.iter().filter(|routine| {
            addressed.contains(&routine.label) && !is_program(self.module, routine.function)
        });
        handlers.any(|handler| {
            handler
                .instructions()
                .any(|it| it.control() == Control::Return)
        })
    }

    /// The calls that a routine can make with a number that is not a constant there.
    pub(super) fn computed_system_calls(&self, routine: &Routine<T>) -> Vec<String> {
        names::<T>(self.computed_numbers(&[routine.function]))
    }

    fn computed_numbers(&self, functions: &[FunctionId]) -> Numbers {
        if functions.is_empty() {
            return Numbers::new();
        }
        let mut tracer = Tracer::new(self);
        for &id in functions {
            let function = &self.module.functions[id];
            let Some(cfg) = tracer.cfgs.get(&id) else {
                tracer.numbers.insert(None);
                continue;
            };
            for op in function.operations(cfg.order()) {
                if let Op::SystemCall(arguments) = op
                    && function
                        .as_word(arguments[0])
                        .is_none_or(|it| u32::try_from(it).is_err())
                {
                    tracer.pending.push((id, arguments[0]));
                }
            }
        }
        let mut seen = FxHashSet::default();
        while let Some((id, value)) = tracer.pending.pop() {
            if seen.insert((id, value)) {
                tracer.trace(id, &self.module.functions[id], value);
            }
        }
        tracer.numbers
    }
}

/// Follows values back through choices, edges and calls, to the constants that they can be.
#[derive(Default)]
struct Tracer<'a> {
    cfgs: FxHashMap<FunctionId, Cfg>,
    /// The caller and the arguments of each call of a function.
    calls: FxHashMap<FunctionId, Vec<(FunctionId, &'a [Value])>>,
    /// The functions that can also be entered in other ways.
    exposed: FxHashSet<FunctionId>,
    /// The block of each parameter, and its index there.
    parameters: FxHashMap<(FunctionId, Value), (Block, usize)>,
    pending: Vec<(FunctionId, Value)>,
    numbers: Numbers,
}

impl<'a> Tracer<'a> {
    fn new<T: Target>(program: &Program<'a, T>) -> Self {
        let mut tracer = Tracer::default();
        tracer.exposed.extend(program.module.entry);
        for id in program.routines.iter().map(|routine| routine.function) {
            let function = &program.module.functions[id];
            if function.has_body() {
                tracer.add(id, function);
            }
        }
        tracer
    }

    fn add(&mut self, id: FunctionId, function: &'a Function) {
        let cfg = Cfg::new(function);
        if function.linkage.is_entered_from_outside() {
            self.exposed.insert(id);
        }
        let mut addressed = Vec::new();
        function.add_addressed_functions(cfg.order(), &mut addressed);
        self.exposed.extend(addressed);
        for op in function.operations(cfg.order()) {
            if let Op::Call {
                function: callee,
                arguments,
            } = op
            {
                self.calls.entry(*callee).or_default().push((id, arguments));
            }
        }
        for &block in cfg.order() {
            for (index, &parameter) in function.blocks[block].parameters.iter().enumerate() {
                self.parameters.insert((id, parameter), (block, index));
            }
        }
        self.cfgs.insert(id, cfg);
    }

    fn trace(&mut self, id: FunctionId, function: &Function, value: Value) {
        match (function.op(value), self.parameters.get(&(id, value))) {
            (&Op::Word(word), _) => drop(self.numbers.insert(word.try_into().ok())),
            (&Op::Select { yes, no, .. }, _) => self.pending.extend([(id, yes), (id, no)]),
            (_, Some(&(Block::ENTRY, index))) if !self.exposed.contains(&id) => {
                let calls = self.calls.get(&id).into_iter().flatten();
                self.pending
                    .extend(calls.map(|&(caller, given)| (caller, given[index])));
            }
            (_, Some(&(block, index))) if block != Block::ENTRY => {
                let edges = self.cfgs[&id].graph.predecessors(block).iter();
                self.pending
                    .extend(edges.map(|&from| (id, function.edge(from).arguments[index])));
            }
            _ => drop(self.numbers.insert(None)),
        }
    }
}
