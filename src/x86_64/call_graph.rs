//! Which functions are reached, in what order to compile them, and which of them run often.

use super::flow::Flow;
use crate::ir::{Block, Function, FunctionId, Module, Op, Symbol, Table, Value};

pub struct CallGraph {
    /// Callees first, as far as recursion allows.
    pub order: Vec<FunctionId>,
    /// The control flow of each reached function that has a body.
    pub flows: Table<FunctionId, Option<Flow>>,
}

/// A function that another names, and the block that calls it, unless only its address is taken.
type Reference = (FunctionId, Option<Block>);

impl CallGraph {
    pub fn new(module: &Module) -> Self {
        let functions = &module.functions;
        let mut graph = CallGraph {
            order: Vec::new(),
            flows: functions.beside(None),
        };
        let mut references = functions.beside(Vec::new());
        // Hot is recursive, exported, or called where speed counts.
        let [mut seen, mut open, mut hot, mut slow] = [(); 4].map(|()| functions.beside(false));
        let mut stack = Vec::new();
        for (id, function) in functions.iter() {
            if function.linkage.is_entered_from_outside() {
                stack.push((id, false));
                hot[id] = true;
            }
        }
        stack.extend(module.entry.map(|entry| (entry, false)));
        while let Some((id, finished)) = stack.pop() {
            if finished {
                open[id] = false;
                graph.order.push(id);
                if let Some(flow) = &mut graph.flows[id] {
                    slow[id] = flow.weigh(&functions[id], |callee| slow[callee]);
                }
            } else if std::mem::replace(&mut seen[id], true) {
                hot[id] |= open[id];
            } else {
                open[id] = true;
                stack.push((id, true));
                if functions[id].has_body() {
                    let flow = graph.flows[id].insert(Flow::new(&functions[id]));
                    references[id] = references_of(&functions[id], flow);
                    stack.extend(references[id].iter().map(|&(callee, _)| (callee, false)));
                }
            }
        }
        graph.spread_heat(&references, hot);
        graph
    }

    fn spread_heat(
        &mut self,
        references: &Table<FunctionId, Vec<Reference>>,
        mut hot: Table<FunctionId, bool>,
    ) {
        for &caller in self.order.iter().rev() {
            let Some(flow) = &mut self.flows[caller] else {
                continue;
            };
            if !hot[caller] {
                flow.cool();
            }
            for &(callee, block) in &references[caller] {
                hot[callee] |= block.is_some_and(|block| flow.weights[block] > 0);
            }
        }
    }
}

fn references_of(function: &Function, flow: &Flow) -> Vec<Reference> {
    let mut references = Vec::new();
    for &block in flow.order() {
        let data = &function.blocks[block];
        let mut visit = |value: Value| match *function.op(value) {
            Op::Call { function, .. } => references.push((function, Some(block))),
            Op::Address {
                symbol: Symbol::Function(function),
                ..
            } => references.push((function, None)),
            _ => {}
        };
        for &value in &data.body {
            visit(value);
            function.op(value).each_operand(&mut visit);
        }
        data.terminator.each_operand(&mut visit);
    }
    references
}
