//! A function's instructions: here its statements, its calls and its stack areas.
//!
//! No address of a local can be taken, so a stack area lies in memory. With no threads and no signals,
//! only a recursive function can be running twice, so any other's areas have fixed addresses. The rest
//! lie on a shadow stack, whose limit is checked.

mod control;
mod expressions;
mod restarts;

use rustc_hash::FxHashMap;
use wasm_encoder::ValType;

use self::restarts::Restart;
use super::instruction::Callee;
use super::instruction::Instruction::{self, *};
use super::locals::Locals;
use super::symbols::{STACK_BYTES, Symbols, Variable};
use super::trees::Trees;
use super::{Context, Line, MOST_LOCALS, MOST_PASSED, Routine, Signature, too_large, value_type};
use crate::abi::wasi::{self, Kind};
use crate::ir::{self, Cfg, Function, FunctionId, Module, Op, Table, Type, Value};
use crate::source::Span;

struct Emitter<'a, 'module> {
    module: &'a Module,
    symbols: &'a mut Symbols<'module>,
    function: &'a Function,
    cfg: &'a Cfg,
    trees: Trees<'a>,
    locals: Locals,
    /// Each stack area's address, less the depth of the shadow stack if there is a frame.
    areas: FxHashMap<Value, u32>,
    frame: Option<Frame>,
    /// Holds a vector while its lanes are reduced.
    scratch: Option<u32>,
    restarts: Vec<Restart>,
    /// How many scopes are open.
    depth: u32,
    /// The `depth` inside the scope that a branch to each block now leaves or repeats.
    labels: Table<ir::Block, u32>,
    span: Span,
    lines: Vec<Line>,
    /// Why the function cannot be compiled, if it cannot.
    problem: Option<String>,
}

#[derive(Clone, Copy)]
struct Frame {
    /// Holds the depth of the shadow stack on entry.
    local: u32,
    size: u32,
}

/// The function's routine, after its trampoline if it has one.
pub fn function(
    context: &Context,
    symbols: &mut Symbols,
    id: FunctionId,
    cfg: &Cfg,
) -> Result<Vec<Routine>, String> {
    let (module, function) = (context.module, &context.module.functions[id]);
    let signature = Signature::of_function(module, id);
    let passed = signature.parameters.len();
    let trees = Trees::new(module, function, cfg.order());
    let mut emitter = Emitter {
        module,
        symbols,
        function,
        cfg,
        locals: Locals::new(function, cfg, &trees, passed),
        trees,
        areas: FxHashMap::default(),
        frame: None,
        scratch: None,
        restarts: Vec::new(),
        depth: 0,
        labels: function.blocks.beside(0),
        span: function.span,
        lines: Vec::new(),
        problem: None,
    };
    emitter.place_areas(context.calls.is_recursive(id));
    emitter.choose_restarts(context, id);
    let (mut routines, mut callee) = (Vec::new(), Callee::Function(id));
    if !emitter.restarts.is_empty() {
        routines.push(emitter.trampoline(id, &signature));
        callee = Callee::Restartable(id);
    }
    emitter.prologue();
    emitter.blocks();
    if emitter.locals.types.len() > MOST_LOCALS {
        emitter.refuse(too_large("values live at once", MOST_LOCALS));
    }
    routines.push(Routine {
        callee,
        function: id,
        signature,
        locals: emitter.locals.types.split_off(passed),
        lines: emitter.lines,
    });
    emitter.problem.map_or(Ok(routines), Err)
}

impl Emitter<'_, '_> {
    fn push(&mut self, instruction: Instruction) {
        if let (LocalGet(local), Some(last)) = (&instruction, self.lines.last_mut())
            && last.instruction == LocalSet(*local)
        {
            last.instruction = LocalTee(*local);
            return;
        }
        match instruction {
            Block | Loop | If => self.depth += 1,
            End => self.depth -= 1,
            _ => {}
        }
        self.lines.push(Line {
            instruction,
            span: self.span,
            data: None,
        });
    }

    fn extend(&mut self, instructions: impl IntoIterator<Item = Instruction>) {
        instructions.into_iter().for_each(|it| self.push(it));
    }

    fn refuse(&mut self, problem: impl Into<String>) {
        self.problem.get_or_insert(problem.into());
    }

    fn read(&mut self, variable: Variable) {
        let index = self.symbols.variable(variable);
        self.push(GlobalGet(index));
    }

    fn write(&mut self, variable: Variable) {
        let index = self.symbols.variable(variable);
        self.push(GlobalSet(index));
    }

    /// Takes the top of the stack as this value, if it is one that anything reads.
    fn define(&mut self, value: Option<Value>) {
        self.push(
            value
                .and_then(|it| self.locals.of(it))
                .map_or(Drop, LocalSet),
        );
    }

    fn place_areas(&mut self, is_recursive: bool) {
        let function = self.function;
        let mut size = 0;
        for &value in self
            .cfg
            .order()
            .iter()
            .flat_map(|&it| &function.blocks[it].body)
        {
            if let Op::StackArea(bytes) = *function.op(value) {
                self.areas.insert(value, size);
                size += bytes.next_multiple_of(8);
            }
        }
        if self.areas.is_empty() {
            return;
        }
        let start = match is_recursive {
            true => self.symbols.stack(),
            false => self.symbols.reserve(size),
        };
        self.areas.values_mut().for_each(|area| *area += start);
        self.frame = is_recursive.then(|| Frame {
            local: self.locals.add(ValType::I64),
            size,
        });
    }

    fn prologue(&mut self) {
        let function = self.function;
        let parameters = &function.blocks[ir::Block::ENTRY].parameters;
        self.receive_excess(&function.parameters);
        for &parameter in parameters.iter().skip(MOST_PASSED).rev() {
            self.define(Some(parameter));
        }
        let Some(Frame { local, size }) = self.frame else {
            return;
        };
        self.read(Variable::StackDepth);
        let room = i64::from(STACK_BYTES) - i64::from(size);
        self.extend([LocalTee(local), I64Const(room), I64GtS, If]);
        let exhausted = self.module.stack_guard.map(|guard| guard.exhausted);
        self.extend(exhausted.map(|id| Call(Callee::Function(id))));
        self.extend([
            Unreachable,
            End,
            LocalGet(local),
            I64Const(size.into()),
            I64Add,
        ]);
        self.write(Variable::StackDepth);
    }

    fn leave(&mut self, results: &[Value]) {
        self.pass(results);
        if let Some(frame) = self.frame {
            self.push(LocalGet(frame.local));
            self.write(Variable::StackDepth);
        }
        self.push(Return);
    }

    /// Puts arguments or results on the stack, and those that a signature has no room for in globals.
    fn pass(&mut self, values: &[Value]) {
        values.iter().for_each(|&value| self.value(value));
        for (place, &value) in values.iter().skip(MOST_PASSED).enumerate().rev() {
            self.write(Variable::Transfer(
                value_type(self.function.ty(value)),
                place,
            ));
        }
    }

    /// Puts on the stack what `pass` took off it.
    fn receive_excess(&mut self, types: &[Type]) {
        for (place, &ty) in types.iter().skip(MOST_PASSED).enumerate() {
            self.read(Variable::Transfer(value_type(ty), place));
        }
    }

    fn statement(&mut self, root: Value, yielded: &[Value]) {
        let function = self.function;
        self.span = function.values[root].span;
        match *function.op(root) {
            Op::SystemCall(ref arguments) if self.locals.of(root).is_none() => {
                if self.system_call(arguments) != Kind::Exit {
                    self.push(Drop);
                }
            }
            Op::Call {
                function: callee, ..
            } => {
                self.operation(root);
                let mut results = vec![None; self.module.functions[callee].results.len()];
                for &result in yielded {
                    if let Op::Result { index, .. } = *function.op(result) {
                        results[index as usize] = Some(result);
                    }
                }
                results.into_iter().rev().for_each(|it| self.define(it));
            }
            _ => {
                self.operation(root);
                if function.ty(root) != Type::Void {
                    self.define(Some(root));
                }
            }
        }
    }

    /// Leaves all its results on the stack.
    fn call(&mut self, callee: FunctionId, arguments: &[Value]) {
        self.pass(arguments);
        self.push(Call(Callee::Function(callee)));
        self.receive_excess(&self.module.functions[callee].results);
    }

    /// Leaves an `i32`, unless it never returns.
    fn system_call(&mut self, words: &[Value]) -> Kind {
        let number = self.function.as_word(words[0]);
        let number = number.and_then(|number| usize::try_from(number).ok());
        let found = number.and_then(|number| Some((number, wasi::CALLS.get(number)?)));
        let arguments = &words[1..];
        let Some((number, call)) = found.filter(|it| arguments.len() <= it.1.parameters.len())
        else {
            self.refuse("it makes a system call that WASI does not have");
            return Kind::Exit;
        };
        for (place, &bits) in call.parameters.iter().enumerate() {
            match (arguments.get(place), bits) {
                (Some(&argument), 64) => self.value(argument),
                (Some(&argument), _) => self.low_half(argument),
                (None, 64) => self.push(I64Const(0)),
                (None, _) => self.push(I32Const(0)),
            }
        }
        let instruction = match call.kind {
            Kind::Function | Kind::Exit => Call(self.symbols.import(number)),
            Kind::MemoryGrow => MemoryGrow,
            Kind::MemorySize => MemorySize,
        };
        self.push(instruction);
        call.kind
    }
}
