//! Jump threading: where the edge into a block already decides the block's branch, that edge gets
//! its own copy of the block, without the branch.
//!
//! An edge decides it by its constant arguments, or by having just made the same test. This is what
//! removes the truths that `and`, `or` and error numbers carry from one branch to the next. Loop
//! headers are never copied, so the graph stays reducible.

use smallvec::SmallVec;

use crate::ir::{Block, Condition, Function, Op, Predecessor, Terminator, Type, Value};
use crate::opt::analysis::size_of_block;
use crate::opt::copy::Copier;
use crate::opt::evaluate::{Constant, evaluate};
use crate::opt::{Change, Context, edit};

/// The largest block that is copied where it is hot, and elsewhere, counting its test and branch.
const HOT_LIMIT: u32 = 8;
const LIMIT: u32 = 3;

pub fn run(function: &mut Function, context: &Context) -> Change {
    let shape = context.shape;
    let mut copier = Copier::default();
    for &block in shape.order() {
        let entries = shape.graph.predecessors(block);
        if entries.len() < 2
            || shape.graph.is_header(block)
            || !is_small_test(function, context, block)
        {
            continue;
        }
        // One copy serves all the entries that leave by the same edge.
        let mut copies = [None; 2];
        for &from in entries {
            let Some(edge) = decided_edge(function, context, block, from) else {
                continue;
            };
            function.edge_mut(from).block = *copies[edge].get_or_insert_with(|| {
                let copy = copier.copy(function, &[block])[0];
                let terminator = &mut function.blocks[copy].terminator;
                *terminator = Terminator::Jump(terminator.edges()[edge].clone());
                copy
            });
        }
    }
    Change::Unfinished.only_if(copier.finish(function, shape) == Change::Edges)
}

fn is_small_test(function: &Function, context: &Context, block: Block) -> bool {
    let data = &function.blocks[block];
    let is_area = |&value: &Value| matches!(function.op(value), Op::StackArea(_));
    matches!(data.terminator, Terminator::Branch { .. })
        && data.body.len() < HOT_LIMIT as usize
        && !data.body.iter().any(is_area)
        && match size_of_block(function, block) {
            ..=LIMIT => true,
            size => size <= HOT_LIMIT && context.is_hot(function, block),
        }
}

/// The edge by which `block` is left whenever it is entered by `from`.
fn decided_edge(
    function: &Function,
    context: &Context,
    block: Block,
    from: Predecessor,
) -> Option<usize> {
    let data = &function.blocks[block];
    let condition = edit::selector(&data.terminator)?;
    let incoming = |value: Value| function.edge(from).pass(data, value);

    let mut computed = SmallVec::<[(Value, Constant); HOT_LIMIT as usize]>::new();
    let known = |computed: &[(Value, Constant)], value: Value| {
        let found = computed.iter().find(|(other, _)| *other == value);
        found.map_or_else(
            || Constant::of(function.op(incoming(value))),
            |found| Some(found.1),
        )
    };
    for &value in &data.body {
        let (op, ty) = (function.op(value), function.ty(value));
        let constant = evaluate(op, ty, &context.module.data, |operand| {
            known(&computed, operand)
        });
        computed.extend(constant.map(|constant| (value, constant)));
    }
    if let Some(constant) = known(&computed, condition) {
        return Some(edit::selected_edge(
            &data.terminator,
            constant.as_selector(),
        ));
    }

    let (earlier, held) = last_test(function, context, from)?;
    let (test, left, right) = as_test(function, incoming(condition));
    let (earlier_test, earlier_left, earlier_right) = as_test(function, earlier);
    if (incoming(left), right.map(incoming)) != (earlier_left, earlier_right) {
        return None;
    }
    let is_opposite = function.ty(left) == Type::Word && test == earlier_test.negated();
    (test == earlier_test || is_opposite).then_some(usize::from(held == is_opposite))
}

/// The condition of the branch that last led to this edge, and whether it held.
fn last_test(function: &Function, context: &Context, from: Predecessor) -> Option<(Value, bool)> {
    let chosen = match function.blocks[from.block].terminator {
        Terminator::Jump(_) => context.shape.only_predecessor(from.block)?,
        _ => from,
    };
    match function.blocks[chosen.block].terminator {
        Terminator::Branch { condition, .. } => Some((condition, chosen.edge == 0)),
        _ => None,
    }
}

/// A condition as a comparison. No right operand means zero.
fn as_test(function: &Function, condition: Value) -> (Condition, Value, Option<Value>) {
    match *function.op(condition) {
        Op::Compare(test, left, right) => (
            test,
            left,
            (function.as_word(right) != Some(0)).then_some(right),
        ),
        _ => (Condition::NotEqual, condition, None),
    }
}
