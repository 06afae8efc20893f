//! A summary of every reached function, for use where it is called.
//!
//! A function's body is read only when it has changed. The call graph and the effects of calls are
//! worked out from the summaries alone.

use std::borrow::Cow;
use std::ops::Index;

use super::{Effects, Places};
use crate::ir::{
    Block, CallGraph, Cfg, Cfgs, Function, FunctionId, Module, Op, Table, Terminator, Unary, Value,
};

pub struct Summaries {
    pub calls: CallGraph<FunctionId>,
    pub effects: Table<FunctionId, Effects>,
    functions: Table<FunctionId, Summary>,
    roots: Vec<FunctionId>,
    /// No function has changed since the last update.
    is_current: bool,
}

#[derive(Clone, Default)]
pub struct Summary {
    pub sites: Vec<Site>,
    /// The functions whose addresses it uses.
    addressed: Vec<FunctionId>,
    /// Without those of its callees.
    own_effects: Effects,
    /// How many sites call it, and one more if it is exposed.
    pub callers: u32,
    /// It may be entered from outside, so it keeps its signature and its body.
    pub is_exposed: bool,
    /// Roughly, in machine instructions.
    pub size: u32,
    /// The part of `size` that is not cold.
    pub warm_size: u32,
    /// The size of the largest, or 0.
    pub stack_area: u32,
    /// The most times that any of its instructions has been moved from function to function.
    pub moves: u32,
    /// For each result, the parameter that it always is.
    pub returned_parameters: Vec<Option<u32>>,
    /// The function has not changed since it was read.
    is_current: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub callee: FunctionId,
    pub block: Block,
    pub call: Value,
}

impl Site {
    pub fn all(function: &Function, cfg: &Cfg) -> Vec<Site> {
        let mut sites = Vec::new();
        for &block in cfg.order() {
            for &call in &function.blocks[block].body {
                if let Op::Call {
                    function: callee, ..
                } = *function.op(call)
                {
                    sites.push(Site {
                        callee,
                        block,
                        call,
                    });
                }
            }
        }
        sites
    }
}

impl Index<FunctionId> for Summaries {
    type Output = Summary;

    fn index(&self, id: FunctionId) -> &Summary {
        &self.functions[id]
    }
}

impl Summaries {
    /// Of no function yet.
    pub fn new(module: &Module, roots: Vec<FunctionId>) -> Self {
        Self {
            calls: CallGraph::new(0, [], |_, _| {}),
            effects: module.functions.beside(Effects::default()),
            functions: module.functions.beside(Summary::default()),
            roots,
            is_current: false,
        }
    }

    pub fn invalidate(&mut self, id: FunctionId) {
        (self.is_current, self.functions[id].is_current) = (false, false);
    }

    /// The function's calls as they are now.
    pub fn sites(&self, id: FunctionId, function: &Function, cfg: &Cfg) -> Cow<'_, [Site]> {
        match &self.functions[id] {
            summary if summary.is_current => Cow::Borrowed(&summary.sites),
            _ => Cow::Owned(Site::all(function, cfg)),
        }
    }

    /// Takes in every change. Reached functions get a [`Cfg`], and the others lose their bodies.
    pub fn update(&mut self, module: &mut Module, cfgs: &mut Cfgs) {
        if std::mem::replace(&mut self.is_current, true) {
            return;
        }
        let count = module.functions.len();
        self.calls = CallGraph::new(count, self.roots.iter().copied(), |id, callees| {
            let (function, summary) = (&module.functions[id], &mut self.functions[id]);
            if !function.has_body() {
                summary.own_effects = Effects::of_external(function);
            } else if !summary.is_current {
                summary.read(function, cfgs[id].get_or_insert_with(|| Cfg::new(function)));
            }
            (summary.callers, summary.moves, summary.is_exposed) = (0, 0, false);
            callees.extend(summary.sites.iter().map(|site| site.callee));
            callees.extend(&summary.addressed);
        });
        for id in module.functions.ids() {
            if !self.calls.is_reached(id) && module.functions[id].has_body() {
                module.functions[id].drop_body();
                cfgs[id] = None;
            }
        }
        self.count_callers();
        self.find_effects(module);
    }

    fn count_callers(&mut self) {
        let mut exposed = self.roots.clone();
        for &id in self.calls.order() {
            exposed.extend(&self.functions[id].addressed);
            for &callee in &self.calls.callees(id)[..self.functions[id].sites.len()] {
                self.functions[callee].callers += 1;
            }
        }
        for id in exposed {
            let summary = &mut self.functions[id];
            summary.callers += u32::from(!std::mem::replace(&mut summary.is_exposed, true));
        }
    }

    fn find_effects(&mut self, module: &Module) {
        for component in self.calls.components() {
            for &id in component {
                self.effects[id] = Effects::default();
            }
            let mut shared = Effects::default();
            for &id in component {
                self.effects[id] = self.functions[id].effects(&module.functions[id], &self.effects);
                shared.include(self.effects[id]);
            }
            shared.may_not_return = true;
            for &id in component.iter().filter(|&&id| self.calls.is_recursive(id)) {
                self.effects[id].include(shared);
            }
        }
    }

    /// Takes in the changes that passes have made to one function. Gives those no longer called.
    pub fn refresh(&mut self, id: FunctionId, function: &Function, cfg: &Cfg) -> Vec<FunctionId> {
        let mut gone = Vec::new();
        if !self.functions[id].is_current {
            gone = std::mem::take(&mut self.functions[id].sites);
            self.functions[id].read(function, cfg);
            for place in 0..self.functions[id].sites.len() {
                let callee = self.functions[id].sites[place].callee;
                self.functions[callee].callers += 1;
            }
        }
        if !self.calls.is_recursive(id) {
            self.effects[id] = self.functions[id].effects(function, &self.effects);
        }
        let mut uncalled = Vec::new();
        while let Some(Site { callee, .. }) = gone.pop() {
            let summary = &mut self.functions[callee];
            summary.callers -= 1;
            if summary.callers == 0 {
                gone.append(&mut summary.sites);
                let moves = summary.moves + 1;
                self.functions[id].moves = self.functions[id].moves.max(moves);
                uncalled.push(callee);
            }
        }
        uncalled
    }
}

impl Summary {
    fn read(&mut self, function: &Function, cfg: &Cfg) {
        (self.size, self.warm_size, self.stack_area) = (0, 0, 0);
        self.sites.clear();
        self.addressed.clear();
        function.add_addressed_functions(cfg.order(), &mut self.addressed);
        self.own_effects = Effects {
            may_not_return: cfg.has_cycle,
            never_returns: true,
            ..Effects::default()
        };
        self.returned_parameters.clear();
        let no_callees = Table::default();
        for &block in cfg.order() {
            let data = &function.blocks[block];
            let (mut size, mut effects) =
                (size_of_terminator(&data.terminator), Effects::default());
            for &value in &data.body {
                let op = function.op(value);
                size += size_of(op);
                match *op {
                    Op::Call {
                        function: callee, ..
                    } => self.sites.push(Site {
                        callee,
                        block,
                        call: value,
                    }),
                    Op::StackArea(size) => self.stack_area = self.stack_area.max(size),
                    Op::Binary(..) | Op::Compare(..) | Op::Result { .. } => {}
                    _ => effects.include(Effects::of(op, &no_callees)),
                }
            }
            self.size += size;
            self.warm_size += if cfg.cold[block] { 0 } else { size };
            self.own_effects.include(effects.before(&data.terminator));
            if let Terminator::Return(results) = &data.terminator {
                self.note_return(function, results);
            }
        }
        self.is_current = true;
    }

    fn note_return(&mut self, function: &Function, results: &[Value]) {
        let parameters = &function.blocks[Block::ENTRY].parameters;
        let place = |result| Some(parameters.binary_search(result).ok()? as u32);
        let places = results.iter().map(place);
        if std::mem::take(&mut self.own_effects.never_returns) {
            return self.returned_parameters.extend(places);
        }
        for (agreed, place) in self.returned_parameters.iter_mut().zip(places) {
            agreed.take_if(|agreed| Some(*agreed) != place);
        }
    }

    fn effects(&self, function: &Function, callees: &Table<FunctionId, Effects>) -> Effects {
        let mut total = self.own_effects;
        // A write that tells of a change must not be moved past the call.
        total.reads |= Places::of_regions(function.depends_on.unwrap_or_default());
        for site in &self.sites {
            let callee = callees[site.callee];
            total.include(match callee.never_returns {
                true => callee.before(&Terminator::Unreachable),
                false => callee.before(&function.blocks[site.block].terminator),
            });
        }
        total
    }
}

pub fn size_of_call(arguments: usize) -> u32 {
    2 + arguments as u32
}

/// Roughly, in machine instructions.
pub fn size_of_block(function: &Function, block: Block) -> u32 {
    let data = &function.blocks[block];
    let instructions = data.body.iter().map(|&value| size_of(function.op(value)));
    instructions.sum::<u32>() + size_of_terminator(&data.terminator)
}

#[inline]
fn size_of(op: &Op) -> u32 {
    match op {
        Op::Call { arguments, .. } | Op::SystemCall(arguments) => size_of_call(arguments.len()),
        Op::Result { .. } | Op::Unary(Unary::Guarded, _) => 0,
        Op::Select { .. } | Op::ReadGlobal(_) | Op::WriteGlobal(..) => 2,
        _ => 1,
    }
}

fn size_of_terminator(terminator: &Terminator) -> u32 {
    match terminator {
        Terminator::Jump(edge) => edge.arguments.len().min(1) as u32,
        Terminator::Branch { .. } => 1,
        Terminator::Switch { edges, .. } => 4 + edges.len() as u32,
        Terminator::Return(_) | Terminator::Unreachable => 0,
    }
}
