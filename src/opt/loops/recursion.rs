//! Turns a function's last call of itself into a loop, also where the result is still to be added
//! to or multiplied by something, which an accumulator then gathers.
//!
//! Endless recursion must still end the program, so the loop counts its trips and reports an
//! exhausted stack when no stack could have held them. For that to happen soon, each trip must be
//! short: a function with loops, or that calls out or calls others, is left as it is. Where a
//! parameter goes down on every trip, it serves as the count, and a real call is made if it is not
//! within the depth.

use crate::ir::{
    Binary, Block, BlockData, Condition, Edge, Function, FunctionId, Op, Terminator, Type, Value,
};
use crate::opt::analysis::Site;
use crate::opt::edit::{self, extend_block};
use crate::opt::{Change, Context};

/// A stack of 1 GiB holds so many of the smallest frames.
const DEEPEST: i64 = 1 << 26;
const LARGEST: u32 = 120;

struct TailCall {
    block: Block,
    /// The call's place in the block.
    place: usize,
    /// The call, and what is made from its results.
    dependents: Vec<Value>,
    pending: Option<Pending>,
}

/// What is still to be done to one result of the call.
#[derive(Clone, Copy)]
struct Pending {
    index: usize,
    operation: Binary,
    operand: Value,
}

pub fn run(function: &mut Function, context: &Context) -> Change {
    let (summaries, cfg) = (context.summaries, context.cfg);
    let Some(guard) = context.module.stack_guard else {
        return Change::Nothing;
    };
    if !summaries.calls.is_recursive(context.id)
        || summaries[context.id].size > LARGEST
        || !has_short_trips(function, context)
    {
        return Change::Nothing;
    }
    let mut calls: Vec<_> = cfg
        .order()
        .iter()
        .filter_map(|&block| tail_call(function, context.id, block))
        .collect();
    let kind = |pending: Pending| (pending.index, pending.operation);
    let gathered = calls.iter().find_map(|call| call.pending).map(kind);
    calls.retain(|call| {
        call.pending
            .is_none_or(|pending| Some(kind(pending)) == gathered)
    });
    if calls.is_empty() {
        return Change::Nothing;
    }
    let is_bounded = is_bounded_by_other_call(function, context, &calls);
    let falling = falling_parameter(function, context, &calls).filter(|_| !is_bounded);
    let is_counted = !is_bounded && falling.is_none();

    let header = open_loop(function);
    let moved = |block: Block| if block == Block::ENTRY { header } else { block };
    let accumulator = gathered.map(|(_, operation)| {
        add_loop_variable(function, header, i64::from(operation == Binary::Multiply))
    });
    let depth_left = is_counted.then(|| add_loop_variable(function, header, DEEPEST));
    let mut blocks: Vec<_> = cfg.order().iter().map(|&block| moved(block)).collect();
    for call in &calls {
        let block = moved(call.block);
        let as_written = close_loop(function, call, block, header, accumulator);
        if let Some(depth_left) = depth_left {
            count_trip(function, block, depth_left, guard.exhausted);
        } else if let Some(place) = falling {
            blocks.push(call_unless_shallow(function, block, place, as_written));
        }
    }
    if let Some(((index, operation), accumulator)) = gathered.zip(accumulator) {
        for block in blocks {
            if let Terminator::Return(mut results) = function.blocks[block].terminator.clone() {
                results[index] = extend_block(function, block, |build| {
                    build.binary(operation, accumulator, results[index])
                });
                function.blocks[block].terminator = Terminator::Return(results);
            }
        }
    }
    Change::Edges
}

fn has_short_trips(function: &Function, context: &Context) -> bool {
    let cfg = context.cfg;
    let is_short = |block: Block, op: &Op| match *op {
        Op::Call {
            function: callee, ..
        } => callee == context.id || cfg.cold[block],
        Op::SystemCall(_) | Op::StackArea(_) => false,
        _ => true,
    };
    let mut blocks = cfg.order().iter();
    !cfg.has_cycle
        && blocks.all(|&block| function.operations(&[block]).all(|op| is_short(block, op)))
}

fn tail_call(function: &Function, id: FunctionId, block: Block) -> Option<TailCall> {
    let returned = returned_after(function, block)?;
    let body = &function.blocks[block].body;
    let is_inert = |&value: &Value| {
        matches!(function.op(value), Op::Result { .. }) || edit::is_speculable(function, value)
    };
    let place = body.iter().rposition(|value| !is_inert(value))?;
    if !matches!(*function.op(body[place]), Op::Call { function, .. } if function == id) {
        return None;
    }
    let mut dependents = vec![body[place]];
    for &value in &body[place + 1..] {
        let mut depends = false;
        function
            .op(value)
            .each_operand(|operand| depends |= dependents.contains(&operand));
        dependents.extend(depends.then_some(value));
    }
    let mut pending = None;
    for (index, &value) in returned.iter().enumerate() {
        let result = Op::Result {
            call: body[place],
            index: index as u32,
        };
        let (operation, operand) = match *function.op(value) {
            ref op if *op == result => continue,
            Op::Binary(operation, left, right) if *function.op(left) == result => {
                (operation, right)
            }
            Op::Binary(operation, left, right) if *function.op(right) == result => {
                (operation, left)
            }
            _ => return None,
        };
        let associates =
            matches!(operation, Binary::Add | Binary::Multiply) && function.ty(value) == Type::Word;
        if !associates || pending.is_some() || dependents.contains(&operand) {
            return None;
        }
        pending = Some(Pending {
            index,
            operation,
            operand,
        });
    }
    Some(TailCall {
        block,
        place,
        dependents,
        pending,
    })
}

/// What the function returns, if that is the next thing it does after the block's body.
fn returned_after(function: &Function, block: Block) -> Option<Vec<Value>> {
    match &function.blocks[block].terminator {
        Terminator::Return(results) => Some(results.clone()),
        Terminator::Jump(edge) => match &function.blocks[edge.block] {
            next @ BlockData {
                terminator: Terminator::Return(results),
                ..
            } if next.body.is_empty() => Some(
                results
                    .iter()
                    .map(|&result| edge.pass(next, result))
                    .collect(),
            ),
            _ => None,
        },
        Terminator::Branch { .. } | Terminator::Switch { .. } | Terminator::Unreachable => None,
    }
}

/// Whether the loop is sure to end, and a real call before it goes as deep as it does. That is so if
/// both lower a parameter by a little, and the function returns at once when it is below a constant.
fn is_bounded_by_other_call(function: &Function, context: &Context, calls: &[TailCall]) -> bool {
    const LITTLE: i64 = 8;
    let entry = &function.blocks[Block::ENTRY];
    let (Terminator::Branch { condition, edges }, [call]) = (&entry.terminator, calls) else {
        return false;
    };
    let Op::Compare(test, parameter, bound) = *function.op(*condition) else {
        return false;
    };
    let onward = match test {
        Condition::Less | Condition::LessOrEqual => edges[1].block,
        Condition::Greater | Condition::GreaterOrEqual => edges[0].block,
        _ => return false,
    };
    let Ok(place) = entry.parameters.binary_search(&parameter) else {
        return false;
    };
    let descends = |value: &Value| match function.op(*value) {
        Op::Call {
            function: callee,
            arguments,
        } if *callee == context.id => {
            let (base, step) = edit::split_offset(function, arguments[place]);
            base == parameter && (-LITTLE..0).contains(&step)
        }
        _ => false,
    };
    let body = &function.blocks[call.block].body;
    function
        .as_word(bound)
        .is_some_and(|bound| bound > i64::MIN + LITTLE)
        && context.cfg.only_predecessor(onward).is_some()
        && context.cfg.dominators().dominates(onward, call.block)
        && descends(&body[call.place])
        && body[..call.place].iter().any(descends)
}

/// The place of a parameter that each of the calls lowers. It is sought only in a function that will
/// recurse anyway, since a real call is kept for it.
fn falling_parameter(function: &Function, context: &Context, calls: &[TailCall]) -> Option<usize> {
    let sites = Site::all(function, context.cfg).into_iter();
    let own_calls = sites.filter(|site| site.callee == context.id).count();
    let falls = |(place, &parameter): (usize, &Value)| {
        calls
            .iter()
            .all(|call| match function.op(call.dependents[0]) {
                Op::Call { arguments, .. } => {
                    let (base, step) = edit::split_offset(function, arguments[place]);
                    base == parameter && (-DEEPEST..0).contains(&step)
                }
                _ => false,
            })
    };
    let mut parameters = function.blocks[Block::ENTRY].parameters.iter().enumerate();
    parameters
        .position(falls)
        .filter(|_| own_calls > calls.len())
}

/// Moves the entry's contents to a new block, to which the entry jumps.
fn open_loop(function: &mut Function) -> Block {
    let data = std::mem::take(&mut function.blocks[Block::ENTRY]);
    let header = function.blocks.push(data);
    let types = function.parameters.clone().into_iter();
    let arguments = types
        .map(|ty| function.add_parameter(Block::ENTRY, ty))
        .collect();
    function.blocks[Block::ENTRY].terminator = edit::jump(header, arguments);
    function.blocks[Block::ENTRY].span = function.span;
    header
}

fn add_loop_variable(function: &mut Function, header: Block, initial: i64) -> Value {
    let initial = function.word(initial);
    function.blocks[Block::ENTRY].terminator.edges_mut()[0]
        .arguments
        .push(initial);
    function.add_parameter(header, Type::Word)
}

/// Gives what it takes out of the block: the call and all that follows from it.
fn close_loop(
    function: &mut Function,
    call: &TailCall,
    block: Block,
    header: Block,
    accumulator: Option<Value>,
) -> BlockData {
    let mut arguments = Vec::new();
    function
        .op(call.dependents[0])
        .each_operand(|argument| arguments.push(argument));
    function.blocks[block]
        .body
        .retain(|value| !call.dependents.contains(value));
    arguments.extend(accumulator.map(|accumulator| match call.pending {
        Some(pending) => extend_block(function, block, |build| {
            build.binary(pending.operation, accumulator, pending.operand)
        }),
        None => accumulator,
    }));
    let data = &mut function.blocks[block];
    BlockData {
        parameters: Vec::new(),
        body: call.dependents.clone(),
        terminator: std::mem::replace(&mut data.terminator, edit::jump(header, arguments)),
        span: data.span,
        cold: true,
    }
}

/// Makes the block's jump round the loop depend on an argument's being within the depth. Gives the
/// block that makes the call otherwise.
fn call_unless_shallow(
    function: &mut Function,
    block: Block,
    place: usize,
    as_written: BlockData,
) -> Block {
    let again = function.blocks[block].terminator.edges()[0].clone();
    let condition = extend_block(function, block, |build| {
        build.compare_word(Condition::Below, again.arguments[place], DEEPEST)
    });
    let call = function.blocks.push(as_written);
    let edges = [again, Edge::to(call)];
    function.blocks[block].terminator = Terminator::Branch { condition, edges };
    call
}

/// Makes the block's jump round the loop depend on there being depth left.
fn count_trip(function: &mut Function, block: Block, depth_left: Value, exhausted: FunctionId) {
    let left = extend_block(function, block, |build| {
        build.with_word(Binary::Add, depth_left, -1)
    });
    let mut again = function.blocks[block].terminator.edges()[0].clone();
    again.arguments.push(left);
    let (failure, span) = (function.add_block(), function.blocks[block].span);
    let report = Op::Call {
        function: exhausted,
        arguments: Vec::new(),
    };
    function.append(failure, report, Type::Void, span);
    function.blocks[failure].cold = true;
    function.blocks[block].terminator = Terminator::Branch {
        condition: left,
        edges: [again, Edge::to(failure)],
    };
}
