//! Visiting the typed tree.

use super::tree::{
    Block, Expression, ExpressionKind, FunctionId, Part, Place, Statement, StatementKind,
    VariableId,
};

/// Visits each statement of a block, then those within it.
pub fn statements<'tree>(block: &'tree [Statement], visit: &mut impl FnMut(&'tree Statement)) {
    for statement in block {
        visit(statement);
        blocks(statement, &mut |inner| statements(inner, visit));
    }
}

/// Visits every expression within a block, at any depth.
pub fn expressions<'tree>(block: &'tree [Statement], visit: &mut impl FnMut(&'tree Expression)) {
    statements(block, &mut |statement| expressions_of(statement, visit));
}

/// Visits every expression that a statement holds outside its blocks, at any depth.
pub fn expressions_of<'tree>(
    statement: &'tree Statement,
    visit: &mut impl FnMut(&'tree Expression),
) {
    operands(statement, &mut |operand| subtree(operand, visit));
}

pub fn subtree<'tree>(expression: &'tree Expression, visit: &mut impl FnMut(&'tree Expression)) {
    visit(expression);
    children(expression, &mut |child| subtree(child, visit));
}

/// Whether the expression, or any within it, passes the test.
pub fn holds(expression: &Expression, test: impl Fn(&Expression) -> bool) -> bool {
    let mut found = false;
    subtree(expression, &mut |inner| found = found || test(inner));
    found
}

/// Visits the blocks directly within a statement.
pub fn blocks<'tree>(statement: &'tree Statement, visit: &mut impl FnMut(&'tree Block)) {
    match &statement.kind {
        StatementKind::If {
            branches,
            otherwise,
        } => {
            branches.iter().for_each(|branch| visit(&branch.body));
            visit(otherwise);
        }
        StatementKind::OnError(body) | StatementKind::Try(body) => visit(body),
        _ => loop_body(statement).into_iter().for_each(visit),
    }
}

pub fn loop_body(statement: &Statement) -> Option<&Block> {
    match &statement.kind {
        StatementKind::While { body, .. }
        | StatementKind::Repeat { body, .. }
        | StatementKind::Range { body, .. }
        | StatementKind::Each { body, .. } => Some(body),
        _ => None,
    }
}

/// Visits the variables that a statement may give a value to, whole or in a field: by itself, or by
/// lending them to a call.
pub fn targets(statement: &Statement, visit: &mut impl FnMut(VariableId)) {
    own_targets(statement, visit);
    lent_places(statement, &mut |place| visit(place.variable));
}

/// Visits the variables and fields that are themselves lent, outside a statement's blocks.
pub fn lent_places<'tree>(statement: &'tree Statement, visit: &mut impl FnMut(&'tree Place)) {
    expressions_of(statement, &mut |expression| {
        if let ExpressionKind::Lend(lent) = &expression.kind
            && let ExpressionKind::Read(place) = &lent.kind
        {
            visit(place);
        }
    });
}

/// Visits the variables that a statement itself gives a value to, whole or in a field.
pub fn own_targets(statement: &Statement, visit: &mut impl FnMut(VariableId)) {
    match &statement.kind {
        StatementKind::Declare { variable, .. }
        | StatementKind::Range { variable, .. }
        | StatementKind::Each { variable, .. } => visit(*variable),
        StatementKind::Assign { place, .. } => visit(place.variable),
        StatementKind::ParseFlags(flags) => flags.iter().for_each(|flag| visit(flag.variable)),
        _ => {}
    }
}

/// Visits the expressions that a statement holds outside its blocks, in the order they run.
pub fn operands<'tree>(statement: &'tree Statement, visit: &mut impl FnMut(&'tree Expression)) {
    use StatementKind::*;
    match &statement.kind {
        Declare { value: only, .. }
        | Assign { value: only, .. }
        | Evaluate(only)
        | While {
            condition: only, ..
        }
        | Repeat { count: only, .. }
        | Each {
            collection: only, ..
        }
        | Return(Some(only))
        | Exit(only)
        | Fail(only)
        | PassOn(only)
        | SetState { value: only, .. } => visit(only),
        Print { parts, .. } => holes(parts).for_each(visit),
        Fill { buffer, parts, .. } => holes(parts).chain([buffer]).for_each(visit),
        Append {
            item: first,
            list: second,
        }
        | SetInThing {
            thing: first,
            value: second,
            ..
        }
        | SetField {
            block: first,
            value: second,
            ..
        } => [first, second].into_iter().for_each(visit),
        Range { from, to, step, .. } => [from, to]
            .into_iter()
            .chain(step.as_deref())
            .for_each(visit),
        SetElement {
            index: first,
            list: second,
            item: third,
        }
        | SetKey {
            map: first,
            key: second,
            item: third,
        }
        | SetByte {
            index: first,
            buffer: second,
            byte: third,
        } => {
            [first, second, third].into_iter().for_each(visit);
        }
        If { branches, .. } => branches.iter().for_each(|branch| visit(&branch.condition)),
        Break | Continue | Return(None) | OnError(_) | Try(_) | ParseFlags(_) => {}
    }
}

pub fn children<'tree>(expression: &'tree Expression, visit: &mut impl FnMut(&'tree Expression)) {
    use ExpressionKind::*;
    match &expression.kind {
        Number(_) | Float(_) | Boolean(_) | Text(_) | Empty | Read(_) | State(_) | Area(_)
        | MachineConstant(_) | Uses(_) | RoutineAddress(_) | ThreadEntry(_) => {}
        FixedBuffer(only)
        | Field { thing: only, .. }
        | Lend(only)
        | Last(only)
        | Length(only)
        | Not(only)
        | Holds { value: only, .. }
        | Convert(only)
        | Radix { digits: only, .. }
        | BlockField { block: only, .. } => visit(only),
        Element {
            index: first,
            list: second,
        }
        | Key {
            map: first,
            key: second,
        }
        | Byte {
            index: first,
            bytes: second,
        }
        | OrElse {
            attempt: first,
            fallback: second,
        }
        | Compare {
            left: first,
            right: second,
            ..
        } => {
            visit(first);
            visit(second);
        }
        Choose { condition, yes, no } => [condition, yes, no].into_iter().for_each(|e| visit(e)),
        Format(parts) => holes(parts).for_each(visit),
        List(all)
        | All(all)
        | Any(all)
        | Call { arguments: all, .. }
        | Routine { arguments: all, .. }
        | Intrinsic { arguments: all, .. } => all.iter().for_each(visit),
        Thing(fields) => fields.iter().for_each(|(_, value)| visit(value)),
        Map(entries) => entries
            .iter()
            .flat_map(|(key, item)| [key, item])
            .for_each(visit),
        Arithmetic { first, steps } => {
            visit(first);
            steps.iter().for_each(|(_, operand)| visit(operand));
        }
    }
}

pub fn holes(parts: &[Part]) -> impl DoubleEndedIterator<Item = &Expression> {
    parts.iter().filter_map(|part| match part {
        Part::Hole(expression, _) => Some(expression),
        Part::Literal(_) => None,
    })
}

/// The function that an expression calls, or starts on a thread.
pub fn function_run(expression: &Expression) -> Option<FunctionId> {
    match expression.kind {
        ExpressionKind::Call { function, .. } | ExpressionKind::ThreadEntry(function) => {
            Some(function)
        }
        _ => None,
    }
}
