//! Visiting the syntax tree.

use super::ast::*;

/// Visits every statement, however deep.
pub fn statements<'a>(block: &'a [Statement], visit: &mut impl FnMut(&'a Statement)) {
    use StatementKind::{ForEach, If, OnError, Repeat, Try, While};
    for statement in block {
        visit(statement);
        match &statement.kind {
            If {
                branches,
                otherwise,
            } => {
                for body in branches.iter().map(|branch| &branch.body).chain(otherwise) {
                    statements(body, visit);
                }
            }
            While { body, .. } | Repeat { body, .. } | OnError(body) => statements(body, visit),
            StatementKind::Depending(depending) => {
                let cases = depending.cases.iter().map(|case| &case.body);
                cases
                    .chain(&depending.otherwise)
                    .for_each(|body| statements(body, visit));
            }
            ForEach(each) => statements(&each.body, visit),
            Try { body, handler } => {
                statements(body, visit);
                statements(std::slice::from_ref(handler), visit);
            }
            _ => {}
        }
    }
}

/// Visits the expressions that a statement holds outside its blocks.
pub fn operands<'a>(statement: &'a Statement, visit: &mut impl FnMut(&'a Expression)) {
    use StatementKind::*;
    match &statement.kind {
        Declare(declaration) => match &declaration.initial {
            Initial::Value(only) | Initial::Capacity(only) => visit(only),
            Initial::Default => {}
        },
        Assign {
            target: first,
            value: second,
        }
        | Append {
            value: first,
            destination: second,
            ..
        }
        | Copy {
            value: first,
            destination: second,
        } => {
            visit(first);
            visit(second);
        }
        Step { target: only, .. }
        | Print { value: only, .. }
        | Evaluate(only)
        | Expect(only)
        | Fail { reason: only, .. }
        | While {
            condition: only, ..
        }
        | Repeat { count: only, .. } => visit(only),
        Return { value, .. } | Exit(value) => value.as_deref().into_iter().for_each(visit),
        Unpack { targets, value } => targets.iter().chain([&**value]).for_each(visit),
        Depending(depending) => visit(&depending.subject),
        Phrase(phrase) => phrase.values().for_each(visit),
        If { branches, .. } => branches.iter().for_each(|branch| visit(&branch.condition)),
        ForEach(each) => match &each.sequence {
            Sequence::Range { from, to, step, .. } => {
                [from, to].into_iter().chain(step).for_each(visit)
            }
            Sequence::Collection(only) | Sequence::Entries { map: only, .. } => visit(only),
        },
        Flag(flag) => flag.default.iter().for_each(visit),
        Retype { .. } | OnError(_) | Break | Continue | ParseFlags | Invalid(_) => {}
        Try { .. } | PassOn | Ignore => {}
    }
}

/// Visits the expressions directly within an expression.
pub fn children<'a>(expression: &'a Expression, visit: &mut impl FnMut(&'a Expression)) {
    use ExpressionKind::*;
    match &expression.kind {
        Number(_) | Float(_) | Boolean(_) | Nothing | Text(_) | Name(_) | Invalid => {}
        Format(parts) => {
            for part in parts {
                if let Part::Hole(hole) = part {
                    visit(&hole.value);
                    let counts = hole.layout.iter().flat_map(|it| [&it.width, &it.places]);
                    counts.flatten().for_each(&mut *visit);
                }
            }
        }
        List(all) | Tuple(all) | All(all) | Any(all) => all.iter().for_each(visit),
        Map(entries) => entries
            .iter()
            .flat_map(|(key, item)| [key, item])
            .for_each(visit),
        Thing(literal) => literal.fields.iter().for_each(|(_, value)| visit(value)),
        Call(call) | Maker { call, .. } => call.arguments.iter().for_each(visit),
        Possessive(possessive) => {
            visit(&possessive.owner);
            possessive.arguments.iter().for_each(visit);
        }
        Key {
            map: first,
            key: second,
        }
        | Element {
            index: first,
            list: second,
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
        Arithmetic { first, steps } => {
            visit(first);
            steps.iter().for_each(|step| visit(&step.operand));
        }
        Negate(only)
        | Complement(only)
        | Not(only)
        | Test { value: only, .. }
        | Holds { value: only, .. }
        | Cast { value: only, .. }
        | Radix { digits: only, .. } => visit(only),
        Treating(treating) => [&treating.value, &treating.matching, &treating.replacement]
            .into_iter()
            .for_each(visit),
        Phrase(phrase) => phrase.values().for_each(visit),
    }
}
