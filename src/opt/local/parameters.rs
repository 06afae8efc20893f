//! Finds each block parameter that is always the same other value.
//!
//! In a reducible graph it is enough to replace, again and again, those whose arguments are all one
//! value or the parameter itself. A sweep forwards settles joins, and one backwards settles nests
//! of loop headers from the inside.

use crate::ir::{Block, Cfg, Function};
use crate::opt::edit::Replacements;

const MOST_SWEEPS: usize = 4;

pub fn find_redundant(function: &Function, cfg: &Cfg) -> Replacements {
    let mut replacements = Replacements::default();
    let blocks = &cfg.order()[1..];
    for _ in 0..MOST_SWEEPS {
        let mut has_changed_header = false;
        for &block in blocks
            .iter()
            .filter(|&&block| !function.blocks[block].parameters.is_empty())
        {
            has_changed_header |= settle(function, cfg, block, &mut replacements);
        }
        if cfg.has_cycle && !replacements.is_empty() {
            for &block in blocks
                .iter()
                .rev()
                .filter(|&&block| cfg.graph.is_header(block))
            {
                has_changed_header |= settle(function, cfg, block, &mut replacements);
            }
        }
        if !has_changed_header {
            break;
        }
    }
    replacements
}

/// Says whether it replaced a parameter of a loop's header.
fn settle(function: &Function, cfg: &Cfg, block: Block, replacements: &mut Replacements) -> bool {
    let mut has_replaced = false;
    for (place, &parameter) in function.blocks[block].parameters.iter().enumerate() {
        if replacements.replaces(parameter) {
            continue;
        }
        let edges = cfg.graph.predecessors(block).iter();
        let arguments = edges.map(|&from| function.edge(from).arguments[place]);
        let resolved = arguments.map(|argument| replacements.resolve(argument));
        let mut others = resolved.filter(|&value| value != parameter);
        if let Some(first) = others.next()
            && others.all(|value| value == first)
        {
            replacements.set(parameter, first);
            has_replaced = true;
        }
    }
    has_replaced && cfg.graph.is_header(block)
}
