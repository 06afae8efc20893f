//! Jump threading: where the edge into a block already decides the block's branch, that edge gets
//! its own copy of the block, without the branch.
//!
//! An edge decides it by its constant arguments, or by having just made a test that implies it. This is what
//! removes the truths that `and`, `or` and error numbers carry from one branch to the next. Loop
//! headers are never copied, so the graph stays reducible.

use smallvec::SmallVec;

use crate::ir::{Block, Condition, Function, Op, Predecessor, Terminator, Type, Value};
use crate::opt::analysis::size_of_block;
use crate::opt::copy::{Copier, MOST_PARAMETERS};
use crate::opt::evaluate::{Constant, compare_words, evaluate};
use crate::opt::{Change, Context, edit};

/// The largest block that is copied where it is hot, and elsewhere, counting its test and branch.
const HOT_LIMIT: u32 = 8;
const LIMIT: u32 = 3;

pub fn run(function: &mut Function, context: &Context) -> Change {
    let cfg = context.cfg;
    let mut copier = Copier::default();
    for &block in cfg.order() {
        let entries = cfg.graph.predecessors(block);
        if entries.len() < 2 || cfg.graph.is_header(block) || !is_small_test(function, block) {
            continue;
        }
        // One copy serves all the entries that leave by the same edge.
        let mut copies = [None; 2];
        for &from in entries {
            let Some(edge) = decided_edge(function, context, block, from) else {
                continue;
            };
            let size = size_of_block(function, block);
            if size > LIMIT && (size > HOT_LIMIT || !context.is_hot(function, block)) {
                break;
            }
            function.edge_mut(from).block = *copies[edge].get_or_insert_with(|| {
                let copy = copier.copy(function, &[block])[0];
                let terminator = &mut function.blocks[copy].terminator;
                *terminator = Terminator::Jump(terminator.edges()[edge].clone());
                copy
            });
        }
    }
    Change::Unfinished.only_if(copier.finish(function, context) == Change::Edges)
}

fn is_small_test(function: &Function, block: Block) -> bool {
    let data = &function.blocks[block];
    let is_area = |&value: &Value| matches!(function.op(value), Op::StackArea(_));
    matches!(data.terminator, Terminator::Branch { .. })
        && data.parameters.len() <= MOST_PARAMETERS
        && data.body.len() < HOT_LIMIT as usize
        && !data.body.iter().any(is_area)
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
    // Numbering has folded all that does not depend on a constant argument.
    let mut arguments = function.edge(from).arguments.iter();
    let has_constant = arguments.any(|&argument| function.op(argument).is_constant());
    for &value in data.body.iter().filter(|_| has_constant) {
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

    // A run of such tests would become a ladder, with every value a parameter of every later rung.
    let (earlier, held) = last_test(function, context, from).filter(|_| !context.cfg.is_vast())?;
    let (mut test, earlier) = (
        Test::of(function, incoming(condition)),
        Test::of(function, earlier),
    );
    test.left = incoming(test.left);
    if let Operand::Value(right) = &mut test.right {
        *right = incoming(*right);
    }
    test.given(function, earlier, held)
        .map(|holds| usize::from(!holds))
}

/// The condition of the branch that last led to this edge, and whether it held.
fn last_test(function: &Function, context: &Context, from: Predecessor) -> Option<(Value, bool)> {
    let chosen = match function.blocks[from.block].terminator {
        Terminator::Jump(_) => context.cfg.only_predecessor(from.block)?,
        _ => from,
    };
    match function.blocks[chosen.block].terminator {
        Terminator::Branch { condition, .. } => Some((condition, chosen.edge == 0)),
        _ => None,
    }
}

/// A condition, as a comparison.
#[derive(Clone, Copy)]
struct Test {
    condition: Condition,
    left: Value,
    right: Operand,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operand {
    Word(i64),
    Value(Value),
}

impl Test {
    fn of(function: &Function, value: Value) -> Test {
        let Op::Compare(condition, left, right) = *function.op(value) else {
            return Test {
                condition: Condition::NotEqual,
                left: value,
                right: Operand::Word(0),
            };
        };
        let right = function
            .as_word(right)
            .map_or(Operand::Value(right), Operand::Word);
        Test {
            condition,
            left,
            right,
        }
    }

    /// Its outcome, if that of an earlier test decides it.
    fn given(self, function: &Function, earlier: Test, held: bool) -> Option<bool> {
        match (self.right, earlier.right) {
            _ if self.left != earlier.left => None,
            (Operand::Word(own), Operand::Word(other)) => {
                // Neither outcome changes except next to one of these.
                let turns = [own, other, 0, i64::MIN].into_iter();
                let samples =
                    turns.flat_map(|turn| [turn.wrapping_sub(1), turn, turn.wrapping_add(1)]);
                let possible =
                    samples.filter(|&word| compare_words(earlier.condition, word, other) == held);
                let mut outcomes = possible.map(|word| compare_words(self.condition, word, own));
                let first = outcomes.next()?;
                outcomes.all(|outcome| outcome == first).then_some(first)
            }
            (own, other) if own != other => None,
            _ if self.condition == earlier.condition => Some(held),
            _ => (function.ty(self.left) == Type::Word
                && self.condition == earlier.condition.negated())
            .then_some(!held),
        }
    }
}
