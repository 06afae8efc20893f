//! Erases [`Unary::Guarded`], once nothing more will be hoisted.

use crate::ir::{Function, Op, Unary};
use crate::opt::edit::Replacements;
use crate::opt::{Change, Context};

pub fn run(function: &mut Function, context: &Context) -> Change {
    let mut replacements = Replacements::default();
    for &block in context.cfg.order() {
        for &value in &function.blocks[block].body {
            if let Op::Unary(Unary::Guarded, operand) = *function.op(value) {
                replacements.set(value, operand);
            }
        }
    }
    replacements.apply(function, context.cfg.order());
    Change::Instructions.only_if(!replacements.is_empty())
}
