//! Removes each block parameter that is always the same other value.
//!
//! In a reducible graph it is enough to remove, again and again, those whose arguments are all one
//! value or the parameter itself. A sweep forwards settles joins, and one backwards settles nests
//! of loop headers from the inside.

use crate::ir::{Block, Function, Value};
use crate::opt::edit::{self, Replacements};
use crate::opt::{Change, Context};

const MOST_SWEEPS: usize = 4;

pub fn run(function: &mut Function, context: &Context) -> Change {
    let cfg = context.cfg;
    let has_parameters = |block: &Block| !function.blocks[*block].parameters.is_empty();
    let joins: Vec<_> = cfg.order()[1..]
        .iter()
        .copied()
        .filter(has_parameters)
        .collect();
    if joins.is_empty() {
        return Change::Nothing;
    }
    let mut replacements = Replacements::new(function);
    for _ in 0..MOST_SWEEPS {
        let before = replacements.len();
        let headers = joins
            .iter()
            .rev()
            .filter(|&&block| cfg.graph.is_header(block));
        for &block in joins.iter().chain(headers) {
            for (place, &parameter) in function.blocks[block].parameters.iter().enumerate() {
                if replacements.resolve(parameter) != parameter {
                    continue;
                }
                let edges = cfg.graph.predecessors(block).iter();
                let arguments = edges.map(|&from| function.edge(from).arguments[place]);
                let resolved = arguments.map(|argument| replacements.resolve(argument));
                if let Some(only) = only_value(resolved.filter(|&value| value != parameter)) {
                    replacements.set(parameter, only);
                }
            }
        }
        if replacements.len() == before || !cfg.has_cycle {
            break;
        }
    }
    if replacements.is_empty() {
        return Change::Nothing;
    }
    edit::retain_parameters(function, cfg.order(), |value| !replacements.replaces(value));
    replacements.apply(function, cfg.order());
    Change::Instructions
}

fn only_value(mut values: impl Iterator<Item = Value>) -> Option<Value> {
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}
