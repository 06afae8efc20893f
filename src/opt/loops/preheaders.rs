//! Gives every warm loop a block that alone enters it, where other passes can put what runs once.

use crate::ir::Function;
use crate::opt::{Change, Context, edit};

pub fn run(function: &mut Function, context: &Context) -> Change {
    let cfg = context.cfg;
    if !cfg.has_cycle {
        return Change::Nothing;
    }
    let mut change = Change::Nothing;
    for this in cfg.loops().all() {
        let header = cfg.loops().header(this);
        if cfg.cold[header] || cfg.preheader(function, this).is_some() {
            continue;
        }
        let preheader = function.add_block();
        let (entries, _) = cfg.graph.entries_and_latches(header);
        let arguments = if let [only] = *entries {
            std::mem::take(&mut function.edge_mut(only).arguments)
        } else {
            let parameters = function.blocks[header].parameters.clone().into_iter();
            parameters
                .map(|old| function.add_parameter(preheader, function.ty(old)))
                .collect()
        };
        let span = function.blocks[header].span;
        let data = &mut function.blocks[preheader];
        (data.terminator, data.span) = (edit::jump(header, arguments), span);
        for &from in entries {
            function.edge_mut(from).block = preheader;
        }
        change = Change::Edges;
    }
    change
}
