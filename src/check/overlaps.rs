//! Refuses a second way to what is being changed through a changeable parameter or loop variable.
//!
//! Such a variable holds its place's contents until the call or the round ends, so anything else that
//! reached the place would see, or change, what is out of date. What only run time can tell, as with
//! two elements of one list or two names for one, the lowering makes safe.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::paths::{Path, is_nested, lent};
use super::tree::{
    Expression, ExpressionKind, Function, FunctionId, Place, Program, Statement, StatementKind,
    Type, VariableId,
};
use super::walk;
use super::wording::{Wording, code};
use crate::diagnostic::Diagnostic;
use crate::source::Span;

pub fn find(program: &Program, words: Wording) -> Vec<Diagnostic> {
    let bodies = || program.functions.iter().chain([&program.main]);
    let mut variables = bodies().flat_map(|it| &it.locals).chain(&program.globals);
    if !variables.any(|variable| variable.is_changeable) {
        return Vec::new();
    }
    let mut search = Search {
        program,
        words,
        uses: GlobalUses::new(&program.functions),
        errors: Vec::new(),
    };
    for function in bodies() {
        walk::statements(&function.body, &mut |statement| {
            walk::expressions_of(statement, &mut |expression| search.call(expression));
            search.changeable_loop(statement);
        });
    }
    search.errors
}

struct Search<'a> {
    program: &'a Program,
    words: Wording<'a>,
    uses: GlobalUses,
    errors: Vec<Diagnostic>,
}

impl Search<'_> {
    fn call(&mut self, call: &Expression) {
        let ExpressionKind::Call {
            function,
            arguments,
        } = &call.kind
        else {
            return;
        };
        for (index, argument) in arguments.iter().enumerate() {
            let Some(path) = lent(argument).and_then(Path::of) else {
                continue;
            };
            let mut others = arguments.iter().enumerate();
            let rival = others.find(|&(position, other)| match lent(other) {
                Some(other) => position < index && is_lent_twice(&path, other),
                None => is_shared_with(&path, other),
            });
            if let Some((_, rival)) = rival {
                self.errors.push(self.overlapping(argument, rival));
            } else if let Some(used) = self.uses.reached_from(*function, path.holder()) {
                self.errors
                    .push(self.used_by_callee(argument, *function, used));
            }
        }
    }

    fn overlapping(&self, argument: &Expression, rival: &Expression) -> Diagnostic {
        let changed = self.words.quoted(argument.span);
        let message = format!("`{changed}` is changeable here, and another argument overlaps it");
        Diagnostic::error(argument.span, message)
            .related(
                rival.span,
                "this may be the same, or lie within it, or hold it",
            )
            .help(
                "pass just the one that holds the other, or a copy of the one that need not change",
            )
    }

    fn used_by_callee(&self, argument: &Expression, callee: FunctionId, used: Span) -> Diagnostic {
        let changed = self.words.quoted(argument.span);
        let callee = code(&self.program.functions[callee.0 as usize].name);
        let message = format!("`{changed}` is changeable here, but {callee} also uses it by name");
        Diagnostic::error(argument.span, message)
            .related(used, "the call can get here")
            .help("use only the parameter there, and pass it on to any function that needs it")
    }

    fn changeable_loop(&mut self, statement: &Statement) {
        let StatementKind::Each {
            collection, body, ..
        } = &statement.kind
        else {
            return;
        };
        let Some(path) = lent(collection).and_then(Path::of) else {
            return;
        };
        let mut found = None;
        walk::statements(body, &mut |inner| {
            let mut note = |span| found = found.or(Some(span));
            places_set(inner, &mut |place| {
                if path.may_overlap(&Path::to(&place)) {
                    note(inner.span);
                }
            });
            walk::operands(inner, &mut |operand| {
                self.reads_of(&path, operand, &mut note)
            });
        });
        if let Some(span) = found {
            let list = self.words.quoted(collection.span);
            let message = format!("`{list}` cannot be used while a loop changes its elements");
            let help = format!(
                "to reach several at once, loop over the positions, `For each index from 1 to {list}'s length`, and change `{{element index of {list}}}`"
            );
            let diagnostic =
                Diagnostic::error(span, message).related(collection.span, "the loop takes it here");
            self.errors.push(diagnostic.help(help));
        }
    }

    /// Visits each place at which working out an expression may reach the list's elements.
    fn reads_of(&mut self, list: &Path, expression: &Expression, visit: &mut impl FnMut(Span)) {
        let (read, is_length) = match &expression.kind {
            ExpressionKind::Length(inner) => (&**inner, true),
            _ => (expression, false),
        };
        if let Some(path) = Path::of(read) {
            if list.may_overlap(&path) && !(is_length && path.steps.len() <= list.steps.len()) {
                visit(read.span);
            }
            return path
                .selectors()
                .for_each(|it| self.reads_of(list, it, visit));
        }
        if let ExpressionKind::Call { function, .. } = expression.kind {
            self.uses
                .reached_from(function, list.holder())
                .into_iter()
                .for_each(&mut *visit);
        }
        walk::children(expression, &mut |child| self.reads_of(list, child, visit));
    }
}

/// Two elements that lie equally deep are either one or apart, and that is left to run time.
fn is_lent_twice(path: &Path, other: &Expression) -> bool {
    Path::of(other).is_some_and(|other| {
        path.may_overlap(&other) && (path.is_same(&other) || path.steps.len() != other.steps.len())
    })
}

/// Whether an argument that is not changeable gives the callee a name for the place, or for a part.
fn is_shared_with(path: &Path, argument: &Expression) -> bool {
    matches!(
        argument.ty,
        Type::List | Type::Map | Type::Buffer | Type::Value
    ) && matches!(
        argument.unconverted().ty,
        Type::List | Type::Map | Type::Buffer | Type::Value
    ) && !is_nested(argument)
        && Path::of(argument).is_some_and(|other| path.may_overlap(&other))
}

fn places_set(statement: &Statement, visit: &mut impl FnMut(Place)) {
    match &statement.kind {
        StatementKind::Assign { place, .. } => visit(place.clone()),
        _ => walk::own_targets(statement, &mut |variable| visit(Place::whole(variable))),
    }
}

/// Where the functions name each global, and who calls whom.
struct GlobalUses {
    named: FxHashMap<VariableId, Vec<(Place, FunctionId, Span)>>,
    callers: Vec<Vec<FunctionId>>,
    /// For each place that has been asked about, a use of it that each function can get to.
    reached: FxHashMap<Place, FxHashMap<FunctionId, Span>>,
}

impl GlobalUses {
    fn new(functions: &[Function]) -> Self {
        let mut named = FxHashMap::<_, Vec<_>>::default();
        let mut callers = vec![Vec::new(); functions.len()];
        for (id, function) in (0..).map(FunctionId).zip(functions) {
            let mut note = |place: &Place, span| {
                if let VariableId::Global(_) = place.variable {
                    named
                        .entry(place.variable)
                        .or_default()
                        .push((place.clone(), id, span));
                }
            };
            walk::statements(&function.body, &mut |statement| {
                places_set(statement, &mut |place| note(&place, statement.span));
                walk::expressions_of(statement, &mut |expression| match &expression.kind {
                    ExpressionKind::Read(place) => note(place, statement.span),
                    ExpressionKind::Call { function, .. } => callers[function.0 as usize].push(id),
                    _ => {}
                });
            });
        }
        let reached = FxHashMap::default();
        Self {
            named,
            callers,
            reached,
        }
    }

    /// A sentence that names the place, in the function or in one that it calls.
    fn reached_from(&mut self, function: FunctionId, place: Place) -> Option<Span> {
        let named = self.named.get(&place.variable)?;
        let reached = self.reached.entry(place).or_insert_with_key(|place| {
            let overlapping = named.iter().filter(|(other, ..)| place.overlaps(other));
            let mut pending: Vec<_> = overlapping
                .rev()
                .map(|&(_, user, span)| (user, span))
                .collect();
            let mut reached = FxHashMap::default();
            while let Some((user, span)) = pending.pop() {
                if let Entry::Vacant(entry) = reached.entry(user) {
                    entry.insert(span);
                    pending.extend(self.callers[user.0 as usize].iter().map(|&it| (it, span)));
                }
            }
            reached
        });
        reached.get(&function).copied()
    }
}
