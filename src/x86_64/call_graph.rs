//! Which functions are reached, in what order to compile them, and which of them run often.

use super::flow::Flow;
use crate::ir::{Function, FunctionId, Module, Op, Symbol, Table, Value};

pub struct CallGraph {
    /// Callees first, as far as recursion allows.
    pub order: Vec<FunctionId>,
    /// The control flow of each reached function that has a body.
    pub flows: Table<FunctionId, Option<Flow>>,
    /// Recursive, exported, or called in a loop, directly or not: worth bytes to make fast.
    pub hot: Table<FunctionId, bool>,
}

#[derive(Clone, Copy)]
struct Reference {
    callee: FunctionId,
    cold: bool,
    in_loop: bool,
}

impl CallGraph {
    pub fn new(module: &Module) -> Self {
        let functions = &module.functions;
        let mut graph = CallGraph {
            order: Vec::new(),
            flows: functions.beside(None),
            hot: functions.beside(false),
        };
        let mut references = functions.beside(Vec::new());
        let mut seen = functions.beside(false);
        let mut open = functions.beside(false);
        let exports = functions
            .ids()
            .filter(|&id| functions[id].linkage.is_entered_from_outside());
        let roots = exports.chain(module.entry);
        let mut stack: Vec<_> = roots.map(|root| (root, false)).collect();
        while let Some((id, finished)) = stack.pop() {
            if finished {
                open[id] = false;
                graph.order.push(id);
                continue;
            }
            if std::mem::replace(&mut seen[id], true) {
                graph.hot[id] |= open[id];
                continue;
            }
            open[id] = true;
            graph.hot[id] = functions[id].linkage.is_entered_from_outside();
            stack.push((id, true));
            if functions[id].has_body() {
                let flow = Flow::new(&functions[id]);
                references[id] = references_of(&functions[id], &flow);
                graph.flows[id] = Some(flow);
                stack.extend(references[id].iter().map(|to| (to.callee, false)));
            }
        }
        for &caller in graph.order.iter().rev() {
            for reference in references[caller].iter().filter(|to| !to.cold) {
                graph.hot[reference.callee] |= reference.in_loop || graph.hot[caller];
            }
        }
        graph
    }
}

fn references_of(function: &Function, flow: &Flow) -> Vec<Reference> {
    let mut references = Vec::new();
    for &block in flow.order() {
        let data = &function.blocks[block];
        let mut visit = |value: Value| {
            let (callee, cold) = match *function.op(value) {
                Op::Call { function, .. } => (function, flow.cold[block]),
                Op::Address {
                    symbol: Symbol::Function(function),
                    ..
                } => (function, true),
                _ => return,
            };
            references.push(Reference {
                callee,
                cold,
                in_loop: flow.loops.depth(block) > 0,
            });
        };
        for &value in &data.body {
            visit(value);
            function.op(value).each_operand(&mut visit);
        }
        data.terminator.each_operand(&mut visit);
    }
    references
}
