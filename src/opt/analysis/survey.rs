//! A summary of every reached function, for use where it is called.

use crate::ir::{Block, Function, FunctionId, Module, Op, Table, Terminator};

use super::{Calls, Effects, Shape, Site};

pub struct Survey {
    pub calls: Calls,
    pub effects: Table<FunctionId, Effects>,
    pub summaries: Table<FunctionId, Summary>,
}

#[derive(Clone, Default)]
pub struct Summary {
    /// How many sites call it, and one more if it is exposed.
    pub callers: u32,
    /// It is called from a loop or from a hot function, other than on a cold path, or it recurses.
    pub is_hot: bool,
    /// Roughly, in machine instructions.
    pub size: u32,
    /// The part of `size` that is not cold.
    pub warm_size: u32,
    pub has_stack_area: bool,
    /// The most times that any of its instructions has been moved from function to function.
    pub moves: u32,
    /// For each result, the parameter that it always is.
    pub echoes: Vec<Option<u32>>,
}

impl Survey {
    /// Also drops the bodies of the functions that are not reached.
    pub fn new(module: &mut Module, shapes: &mut Table<FunctionId, Option<Shape>>) -> Self {
        let calls = Calls::new(module, shapes);
        for id in module.functions.ids().filter(|&id| !calls.is_reached(id)) {
            module.functions[id].drop_body();
            shapes[id] = None;
        }
        let mut effects = module.functions.beside(Effects::default());
        let mut summaries = module.functions.beside(Summary::default());
        for group in calls.groups() {
            let mut shared = Effects::default();
            for &id in group {
                let function = &module.functions[id];
                let Some(shape) = &shapes[id] else {
                    effects[id] = Effects::of_external(function);
                    continue;
                };
                summaries[id].measure(function, shape);
                effects[id] = Effects::of_body(function, shape, &effects);
                shared.include(effects[id]);
            }
            shared.may_not_return = true;
            for &id in group.iter().filter(|&&id| calls.nodes[id].is_recursive) {
                effects[id].include(shared);
            }
        }
        for &id in calls.order.iter().rev() {
            let (node, Some(shape)) = (&calls.nodes[id], &shapes[id]) else {
                continue;
            };
            summaries[id].callers += u32::from(node.is_exposed);
            summaries[id].is_hot |= node.is_recursive;
            summaries[id].is_hot &= !effects[id].always_waits;
            for site in &node.sites {
                let around = shape.busy_loop(&module.functions[id], &effects, site.block);
                let repeats =
                    around.is_some() || (summaries[id].is_hot && shape.depth(site.block) == 0);
                summaries[site.callee].is_hot |= repeats && !shape.cold[site.block];
                summaries[site.callee].callers += 1;
            }
        }
        Self {
            calls,
            effects,
            summaries,
        }
    }

    /// Takes in the changes that passes have made to one function. Gives those no longer called.
    pub fn refresh(
        &mut self,
        id: FunctionId,
        function: &Function,
        shape: &Shape,
    ) -> Vec<FunctionId> {
        self.summaries[id].measure(function, shape);
        if !self.calls.nodes[id].is_recursive {
            self.effects[id] = Effects::of_body(function, shape, &self.effects);
        }
        let sites = Site::all(function, shape);
        for site in &sites {
            self.summaries[site.callee].callers += 1;
        }
        let mut gone = std::mem::replace(&mut self.calls.nodes[id].sites, sites);
        let mut uncalled = Vec::new();
        while let Some(Site { callee, .. }) = gone.pop() {
            self.summaries[callee].callers -= 1;
            if self.summaries[callee].callers == 0 {
                gone.append(&mut self.calls.nodes[callee].sites);
                let moves = self.summaries[callee].moves + 1;
                self.summaries[id].moves = self.summaries[id].moves.max(moves);
                uncalled.push(callee);
            }
        }
        uncalled
    }
}

impl Summary {
    fn measure(&mut self, function: &Function, shape: &Shape) {
        (self.size, self.warm_size, self.has_stack_area) = (0, 0, false);
        let mut returned: Option<Vec<_>> = None;
        for &block in shape.order() {
            let size = size_of_block(function, block);
            self.size += size;
            self.warm_size += if shape.cold[block] { 0 } else { size };
            let data = &function.blocks[block];
            let is_area = |&value: &_| matches!(function.op(value), Op::StackArea(_));
            self.has_stack_area |= data.body.iter().any(is_area);
            if let Terminator::Return(results) = &data.terminator {
                let agreed =
                    returned.get_or_insert_with(|| results.iter().copied().map(Some).collect());
                for (agreed, result) in agreed.iter_mut().zip(results) {
                    agreed.take_if(|agreed| agreed != result);
                }
            }
        }
        let parameters = &function.blocks[function.entry()].parameters;
        let place = |result: Option<_>| Some(parameters.binary_search(&result?).ok()? as u32);
        self.echoes = returned.into_iter().flatten().map(place).collect();
    }
}

pub fn size_of_call(arguments: usize) -> u32 {
    2 + arguments as u32
}

/// Roughly, in machine instructions.
pub fn size_of_block(function: &Function, block: Block) -> u32 {
    let data = &function.blocks[block];
    let instructions = data.body.iter().map(|&value| match function.op(value) {
        Op::Call { arguments, .. } | Op::SystemCall(arguments) => size_of_call(arguments.len()),
        Op::Result { .. } | Op::Unary(crate::ir::Unary::Guarded, _) => 0,
        Op::Select { .. } | Op::ReadGlobal(_) | Op::WriteGlobal(..) => 2,
        _ => 1,
    });
    let terminator = match &data.terminator {
        Terminator::Jump(edge) => edge.arguments.len().min(1) as u32,
        Terminator::Branch { .. } => 1,
        Terminator::Switch { edges, .. } => 4 + edges.len() as u32,
        Terminator::Return(_) | Terminator::Unreachable => 0,
    };
    instructions.sum::<u32>() + terminator
}
