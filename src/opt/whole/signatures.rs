//! Dead code over the whole program: removes parameters, results and writes to globals that nothing
//! with an effect depends on, even where they are handed round a cycle of calls.
//!
//! This is how the error flag comes to cost nothing in a program that never tests it.

use crate::ir::{Block, Cfg, Function, FunctionId, GlobalId, Module, Op, Table, Terminator, Value};
use crate::opt::analysis::Effects;
use crate::opt::local::dead::Liveness;
use crate::opt::{Change, Program, edit};

pub fn run(program: &mut Program) {
    let module = &*program.module;
    let mut marker = Marker {
        module,
        cfgs: &program.cfgs,
        states: module.functions.ids().map(|_| None).collect(),
        writes: module.globals.beside(Vec::new()),
        pending: Vec::new(),
    };
    for (id, function, cfg) in program.bodies() {
        marker.states[id] = Some(State::new(function, cfg));
    }
    for (id, function, cfg) in program.bodies() {
        marker.mark_roots(id, function, cfg, &program.summaries.effects);
        if program.summaries[id].is_exposed {
            (0..function.results.len()).for_each(|index| marker.need_result(id, index));
            let parameters = &function.blocks[function.entry()].parameters;
            parameters
                .iter()
                .for_each(|&parameter| marker.mark(id, parameter));
        }
    }
    marker.solve();

    let states = marker.states;
    for (id, state) in states.iter() {
        if let (Some(state), Some(cfg)) = (state, &program.cfgs[id]) {
            let function = &mut program.module.functions[id];
            let swept = state.liveness.sweep(function, cfg);
            let trimmed = trim(function, cfg, state, &states);
            program.note(id, swept.max(trimmed));
        }
    }
}

struct State {
    liveness: Liveness,
    needs_parameter: Vec<bool>,
    needs_result: Vec<bool>,
    /// The calls of it that are live.
    callers: Vec<(FunctionId, Value)>,
    returns: Vec<Block>,
}

impl State {
    fn new(function: &Function, cfg: &Cfg) -> Self {
        let returns =
            |&block: &_| matches!(function.blocks[block].terminator, Terminator::Return(_));
        Self {
            liveness: Liveness::new(function, cfg),
            needs_parameter: vec![false; function.parameters.len()],
            needs_result: vec![false; function.results.len()],
            callers: Vec::new(),
            returns: cfg.order().iter().copied().filter(returns).collect(),
        }
    }
}

struct Marker<'a> {
    module: &'a Module,
    cfgs: &'a Table<FunctionId, Option<Cfg>>,
    /// A function without a body has none, and needs all its arguments.
    states: Table<FunctionId, Option<State>>,
    /// The writes of each global, until a read of it is found live.
    writes: Table<GlobalId, Vec<(FunctionId, Value)>>,
    /// Functions that may have pending values.
    pending: Vec<FunctionId>,
}

impl Marker<'_> {
    fn mark_roots(
        &mut self,
        id: FunctionId,
        function: &Function,
        cfg: &Cfg,
        effects: &Table<FunctionId, Effects>,
    ) {
        for &block in cfg.order() {
            let data = &function.blocks[block];
            for &value in &data.body {
                match function.op(value) {
                    Op::WriteGlobal(global, _) => self.writes[*global].push((id, value)),
                    op if Effects::must_run(op, effects) => self.mark(id, value),
                    _ => {}
                }
            }
            if let Some(selector) = edit::selector(&data.terminator) {
                self.mark(id, selector);
            }
        }
    }

    fn mark(&mut self, id: FunctionId, value: Value) {
        if let Some(state) = &mut self.states[id] {
            if state.liveness.pending.is_empty() {
                self.pending.push(id);
            }
            state.liveness.mark(value);
        }
    }

    fn solve(&mut self) {
        while let Some(id) = self.pending.pop() {
            let (function, Some(cfg)) = (&self.module.functions[id], &self.cfgs[id]) else {
                continue;
            };
            while let Some(state) = &mut self.states[id]
                && let Some(value) = state.liveness.pending.pop()
            {
                if let Op::Call {
                    function: callee,
                    ref arguments,
                } = *function.op(value)
                {
                    self.need_call(id, value, callee, arguments);
                    continue;
                }
                state.liveness.mark_sources(function, cfg, value);
                match *function.op(value) {
                    Op::Parameter => {
                        if let (Block::ENTRY, place) = state.liveness.home(function, value) {
                            self.need_parameter(id, place);
                        }
                    }
                    Op::Result { call, index } => {
                        self.need_result(function.callee(call), index as usize)
                    }
                    Op::ReadGlobal(global) => {
                        for (writer, write) in std::mem::take(&mut self.writes[global]) {
                            self.mark(writer, write);
                        }
                    }
                    _ => {}
                }
            }
        }
    }

    fn need_call(
        &mut self,
        caller: FunctionId,
        call: Value,
        callee: FunctionId,
        arguments: &[Value],
    ) {
        if let Some(state) = &mut self.states[callee] {
            state.callers.push((caller, call));
        }
        for (place, &argument) in arguments.iter().enumerate() {
            let state = self.states[callee].as_ref();
            if state.is_none_or(|state| state.needs_parameter[place]) {
                self.mark(caller, argument);
            }
        }
    }

    fn need_parameter(&mut self, id: FunctionId, place: usize) {
        let Some(state) = &mut self.states[id] else {
            return;
        };
        state.needs_parameter[place] = true;
        for (caller, call) in state.callers.clone() {
            if let Op::Call { arguments, .. } = self.module.functions[caller].op(call) {
                self.mark(caller, arguments[place]);
            }
        }
    }

    fn need_result(&mut self, id: FunctionId, index: usize) {
        let Some(state) = &mut self.states[id] else {
            return;
        };
        if std::mem::replace(&mut state.needs_result[index], true) {
            return;
        }
        self.pending.push(id);
        for &block in &state.returns {
            if let Terminator::Return(results) = &self.module.functions[id].blocks[block].terminator
            {
                state.liveness.mark(results[index]);
            }
        }
    }
}

/// Removes what is not needed from the function's own signature and from its calls.
fn trim(
    function: &mut Function,
    cfg: &Cfg,
    own: &State,
    states: &Table<FunctionId, Option<State>>,
) -> Change {
    let entry = function.entry();
    edit::retain_places(&mut function.parameters, |place| own.needs_parameter[place]);
    edit::retain_places(&mut function.results, |index| own.needs_result[index]);
    let parameters = &mut function.blocks[entry].parameters;
    parameters.retain(|&parameter| own.liveness.is_live(parameter));
    for &block in cfg.order() {
        let data = &mut function.blocks[block];
        if let Terminator::Return(results) = &mut data.terminator {
            edit::retain_places(results, |index| own.needs_result[index]);
        }
        // The new index of each result of the latest call.
        let mut indices = Vec::new();
        for &value in &data.body {
            match &mut function.values[value].op {
                Op::Call {
                    function: callee,
                    arguments,
                } => {
                    indices.clear();
                    if let Some(state) = &states[*callee] {
                        edit::retain_places(arguments, |place| state.needs_parameter[place]);
                        indices.extend(state.needs_result.iter().scan(0, |kept, &is_needed| {
                            Some(std::mem::replace(kept, *kept + u32::from(is_needed)))
                        }));
                    }
                }
                Op::Result { index, .. } => *index = *indices.get(*index as usize).unwrap_or(index),
                _ => {}
            }
        }
    }
    Change::Instructions
        .only_if(own.needs_result.contains(&false) || own.needs_parameter.contains(&false))
}
