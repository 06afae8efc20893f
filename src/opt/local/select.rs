//! If-conversion: where both ways from a hot branch do a little harmless work and then meet, both
//! are done, and selects choose between their results. Nothing is then left to mispredict.
//!
//! A branch stays if it steers a walk through memory, as in a binary search: predicting it starts the
//! next load early, which gains more than the wrong predictions lose.

use smallvec::SmallVec;

use crate::ir::{Block, Cfg, Condition, Edge, Function, Op, Table, Terminator, Type, Value};
use crate::opt::edit::{self, Builder, extend_block};
use crate::opt::loops::hoist::is_slow;
use crate::opt::loops::{Counter, Invariance};
use crate::opt::{Change, Context};

/// The most instructions that may be run in place of a branch.
const BUDGET: usize = 10;

/// One way from a branch: an edge, or a block of harmless instructions and its jump.
#[derive(Clone)]
struct Arm {
    body: Vec<Value>,
    edge: Edge,
    /// Other edges lead to its block too.
    is_shared: bool,
}

/// Goes backwards, so that a converted branch can be an arm of the one before it.
pub fn run(function: &mut Function, context: &Context) -> Change {
    let mut change = Change::Nothing;
    let mut sources = None;
    for &block in context.cfg.order().iter().rev() {
        if let Terminator::Branch { condition, .. } = function.blocks[block].terminator
            && let Some(arms) = meeting_arms(function, context.cfg, block)
            && cost(function, condition, &arms).is_some_and(|cost| cost <= BUDGET)
            && context.is_hot(function, block)
        {
            let sources = sources.get_or_insert_with(|| find_sources(function, context));
            if sources.get(condition) == Some(&Source::LoadAtPosition) {
                continue;
            }
            let target = arms[0].edge.block;
            let arguments = extend_block(function, block, |build| convert(build, condition, arms));
            function.blocks[block].terminator = edit::jump(target, arguments);
            change = Change::Edges;
        }
    }
    change
}

/// What a value is computed from within its own loop, in order of how hard that is to predict.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Other,
    /// A variable of the loop that is no counter.
    Position,
    LoadAtPosition,
}

fn find_sources(function: &Function, context: &Context) -> Table<Value, Source> {
    let cfg = context.cfg;
    let loops = context.hot_inner_loops(function);
    if loops.is_empty() {
        return Table::default();
    }
    let mut sources = function.values.beside(Source::Other);
    let invariance = Invariance::new(function, cfg);
    for this in loops {
        let blocks = cfg.loops().blocks(this);
        for (place, &parameter) in function.blocks[blocks[0]].parameters.iter().enumerate() {
            if Counter::at(function, cfg, blocks[0], place).is_none() {
                sources[parameter] = Source::Position;
            }
        }
        for &block in blocks {
            let of = |sources: &Table<_, _>, value| match invariance.holds(function, this, value) {
                true => Source::Other,
                false => sources[value],
            };
            for &value in &function.blocks[block].body {
                let mut source = Source::Other;
                function
                    .op(value)
                    .each_operand(|operand| source = source.max(of(&sources, operand)));
                let follows =
                    source == Source::Position && matches!(function.op(value), Op::Load { .. });
                sources[value] = if follows {
                    Source::LoadAtPosition
                } else {
                    source
                };
            }
            for edge in function.blocks[block]
                .terminator
                .edges()
                .iter()
                .filter(|edge| !cfg.graph.is_header(edge.block))
            {
                for (&parameter, &argument) in function.blocks[edge.block]
                    .parameters
                    .iter()
                    .zip(&edge.arguments)
                {
                    sources[parameter] = sources[parameter].max(of(&sources, argument));
                }
            }
        }
    }
    sources
}

fn meeting_arms(function: &Function, cfg: &Cfg, block: Block) -> Option<[Arm; 2]> {
    let [yes, no] = function.blocks[block].terminator.edges() else {
        return None;
    };
    if cfg.cold[yes.block] || cfg.cold[no.block] {
        return None;
    }
    let through = |edge: &Edge| {
        let data = &function.blocks[edge.block];
        let is_harmless =
            |&value: &Value| edit::is_speculable(function, value) && !is_slow(function.op(value));
        let is_arm = data.parameters.is_empty()
            && data.body.len() < BUDGET
            && !cfg.graph.is_header(edge.block)
            && data.body.iter().all(is_harmless);
        match &data.terminator {
            Terminator::Jump(next) if is_arm => Some(Arm {
                body: data.body.clone(),
                edge: next.clone(),
                is_shared: cfg.only_predecessor(edge.block).is_none(),
            }),
            _ => None,
        }
    };
    let direct = |edge: &Edge| Arm {
        body: Vec::new(),
        edge: edge.clone(),
        is_shared: false,
    };
    match (through(yes), through(no)) {
        _ if yes.block == no.block => Some([direct(yes), direct(no)]),
        (Some(first), Some(second)) if first.edge.block == second.edge.block => {
            Some([first, second])
        }
        (Some(first), _) if first.edge.block == no.block => Some([first, direct(no)]),
        (_, Some(second)) if second.edge.block == yes.block => Some([direct(yes), second]),
        _ => None,
    }
}

/// Gives nothing if the target would have to branch for one of the selects.
fn cost(function: &Function, condition: Value, [yes, no]: &[Arm; 2]) -> Option<usize> {
    let mut cost = yes.body.len() + no.body.len();
    for (&one, &other) in yes.edge.arguments.iter().zip(&no.edge.arguments) {
        if one != other
            && function.ty(one) == Type::Float
            && !is_extreme(function, condition, one, other)
        {
            return None;
        }
        cost += usize::from(one != other);
    }
    Some(cost)
}

/// Whether the select is the lesser or the greater of the two floats that it compares.
fn is_extreme(function: &Function, condition: Value, yes: Value, no: Value) -> bool {
    matches!(*function.op(condition), Op::Compare(Condition::Less | Condition::Greater, left, right)
        if (left, right) == (yes, no) || (left, right) == (no, yes))
}

/// Gives the arguments for the block where the arms meet.
fn convert(build: &mut Builder, condition: Value, arms: [Arm; 2]) -> Vec<Value> {
    let [yes, no] = arms.map(|arm| take_over(build, arm));
    let choose = |(yes, no): (Value, Value)| match build.function.ty(yes) {
        _ if yes == no => yes,
        ty => build.add(Op::Select { condition, yes, no }, ty),
    };
    yes.into_iter().zip(no).map(choose).collect()
}

/// Does the arm's work, and gives its arguments.
fn take_over(build: &mut Builder, mut arm: Arm) -> Vec<Value> {
    if !arm.is_shared {
        build.body.extend(arm.body);
        return arm.edge.arguments;
    }
    let mut copies = SmallVec::<[Value; BUDGET]>::new();
    let rename = |copies: &[Value], operand: &mut Value| {
        if let Some(place) = arm.body.iter().position(|value| value == operand) {
            *operand = copies[place];
        }
    };
    for &value in &arm.body {
        let mut op = build.function.op(value).clone();
        op.each_operand_mut(|operand| rename(&copies, operand));
        copies.push(build.add(op, build.function.ty(value)));
    }
    arm.edge
        .arguments
        .iter_mut()
        .for_each(|argument| rename(&copies, argument));
    arm.edge.arguments
}
