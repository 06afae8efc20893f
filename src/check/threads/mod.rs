//! Refuses every program in which two threads could race.
//!
//! Arguments, results and items are moved or copied, so threads share only top-level variables. One that
//! a thread names must not change once that thread can have started, which is from the first top-level
//! statement that can reach its start. Just before that statement the variable is frozen, so that reading
//! it changes no count either. A library whose variables all pass the same test is reentrant.

mod changes;

use std::collections::BTreeMap;
use std::mem::replace;

use self::changes::{Change, Changes, Holder};
use super::symbols::Symbols;
use super::tree::{
    Expression, ExpressionKind, FunctionId, Program, Statement, StatementKind, ThingId, Type,
    VariableId,
};
use super::walk;
use super::wording::{Wording, code};
use crate::abi::Routine;
use crate::diagnostic::Diagnostic;
use crate::runtime::routine;
use crate::source::Span;

/// The body of a parallel loop. After its item come the variables that it reads, and then the lists
/// that it appends to.
pub struct Round {
    pub function: FunctionId,
    pub captured: usize,
}

/// These go by what the first thread has noted, or would take the process from under it.
fn is_for_first_thread(routine: &Routine) -> bool {
    [
        routine!("fork process"),
        routine!("execute alone"),
        routine!("execute program"),
        routine!("execute command alone"),
        routine!("execute command"),
        routine!("pass file"),
        routine!("catch signal"),
        routine!("catch every signal"),
        routine!("ignore signal"),
        routine!("restore signal"),
        routine!("wait for signal"),
        routine!("wait for signal within"),
        routine!("wait for signal within fraction"),
        routine!("ready files or signal"),
        routine!("ready files or signal within"),
    ]
    .contains(&routine)
}

pub fn check(
    program: &mut Program,
    rounds: &[Round],
    symbols: &Symbols,
    words: Wording,
) -> Vec<Diagnostic> {
    let entries = entries(program);
    if entries.is_empty() && program.exports.is_empty() {
        return Vec::new();
    }
    let count = program.main.body.len();
    let earliest = reached_during(program, 0..=count);
    let changes = Changes::new(program, &reached_during(program, (0..=count).rev()));
    let mut search = Search {
        program,
        symbols,
        words,
        changes,
        frozen: BTreeMap::new(),
        errors: Vec::new(),
    };
    for (entry, span) in entries {
        if let Some(first) = earliest[entry.0 as usize] {
            search.thread(entry, span, start_of_sentence(program, first));
        }
    }
    rounds.iter().for_each(|round| search.round(round));
    for export in &program.exports {
        search.thread(export.function, export.span, count);
    }
    let Search {
        frozen, mut errors, ..
    } = search;
    if !program.exports.is_empty() {
        let has_file = |index| holds_unshareable(symbols, Type::Thing(ThingId(index)));
        let may_hide_file = !frozen.is_empty() && (0..program.things.len() as u32).any(has_file);
        program.is_reentrant = errors.is_empty() && !may_hide_file;
        errors.clear();
        if !program.is_reentrant {
            return errors;
        }
    }
    freeze(program, frozen);
    errors
}

fn entries(program: &Program) -> Vec<(FunctionId, Span)> {
    let mut found = Vec::new();
    for function in program.functions.iter().chain([&program.main]) {
        walk::expressions(&function.body, &mut |expression| {
            if let ExpressionKind::ThreadEntry(entry) = expression.kind {
                found.push((entry, expression.span));
            }
        });
    }
    found
}

/// For each function, the first of these top-level statements that can run it. The exports count as
/// one more statement, after the last.
fn reached_during(program: &Program, order: impl Iterator<Item = usize>) -> Vec<Option<usize>> {
    let mut reached = vec![None; program.functions.len()];
    for index in order {
        let mut pending = Vec::new();
        match program.main.body.get(index..=index) {
            Some(statement) => {
                walk::expressions(statement, &mut |it| pending.extend(walk::function_run(it)))
            }
            None => pending.extend(program.exports.iter().map(|it| it.function)),
        }
        while let Some(FunctionId(function)) = pending.pop() {
            if reached[function as usize].is_none() {
                reached[function as usize] = Some(index);
                let body = &program.functions[function as usize].body;
                walk::expressions(body, &mut |it| pending.extend(walk::function_run(it)));
            }
        }
    }
    reached
}

/// Nothing may come between a sentence and its temporaries, or its handler.
fn start_of_sentence(program: &Program, mut index: usize) -> usize {
    let body = &program.main.body;
    let is_temporary = |it: &Statement| matches!(it.kind, StatementKind::Declare { variable, .. } if program.variable(&program.main, variable).name.is_empty());
    let is_handler = |it: &Statement| matches!(it.kind, StatementKind::OnError(_));
    while index > 0 && (body.get(index).is_some_and(is_handler) || is_temporary(&body[index - 1])) {
        index -= 1;
    }
    index
}

/// `frozen` has, for each global, the statement before which it is to be.
fn freeze(program: &mut Program, frozen: BTreeMap<u32, usize>) {
    let mut all: Vec<_> = frozen
        .into_iter()
        .map(|(global, at)| (at, global))
        .collect();
    all.sort_unstable();
    for (at, global) in all.into_iter().rev() {
        let variable = &program.globals[global as usize];
        let arguments = vec![Expression::read(VariableId::Global(global), variable.ty)];
        let routine = routine!("freeze");
        let call = ExpressionKind::Routine { routine, arguments }.of(Type::Void);
        program
            .main
            .body
            .insert(at, StatementKind::Evaluate(call).at(variable.span));
    }
}

/// A file or a timer changes as it is used.
fn holds_unshareable(symbols: &Symbols, ty: Type) -> bool {
    match ty {
        Type::Thing(id) if symbols.conduit(ty).is_none() => {
            let mut fields = symbols.thing(id).fields.iter();
            fields.any(|field| holds_unshareable(symbols, field.slot.ty))
        }
        _ => matches!(ty, Type::File | Type::Timer),
    }
}

enum Use {
    Call(FunctionId),
    Routine(&'static Routine),
    Variable(VariableId),
}

fn uses(body: &[Statement]) -> Vec<(Use, Span)> {
    let mut found = Vec::new();
    walk::statements(body, &mut |statement| {
        walk::own_targets(statement, &mut |it| {
            found.push((Use::Variable(it), statement.span))
        });
        walk::expressions_of(statement, &mut |expression| {
            let used = match &expression.kind {
                ExpressionKind::Read(place) => Use::Variable(place.variable),
                ExpressionKind::Call { function, .. } => Use::Call(*function),
                ExpressionKind::Routine { routine, .. } => Use::Routine(routine),
                _ => return,
            };
            let own = Some(expression.span).filter(|&it| it != Span::default());
            found.push((used, own.unwrap_or(statement.span)));
        });
    });
    found
}

struct Search<'a> {
    program: &'a Program,
    symbols: &'a Symbols,
    words: Wording<'a>,
    changes: Changes,
    frozen: BTreeMap<u32, usize>,
    errors: Vec<Diagnostic>,
}

impl Search<'_> {
    /// Goes through all that a thread can run, nearest first. It can start from statement `start` on.
    fn thread(&mut self, entry: FunctionId, span: Span, start: usize) {
        let program = self.program;
        // Each function that is reached, with the place here of its caller.
        let mut reached = vec![(entry, 0)];
        let mut is_reached = vec![false; program.functions.len()];
        let mut is_met = vec![false; program.globals.len()];
        let mut place = 0;
        while let Some(&(function, _)) = reached.get(place) {
            let mut faults = Vec::new();
            for (used, at) in uses(&program.functions[function.0 as usize].body) {
                faults.extend(match used {
                    Use::Call(callee) if !replace(&mut is_reached[callee.0 as usize], true) => {
                        reached.push((callee, place));
                        self.foreign_call(callee, at)
                    }
                    Use::Variable(VariableId::Global(global))
                        if !replace(&mut is_met[global as usize], true) =>
                    {
                        self.global(global, at, start)
                    }
                    Use::Routine(routine)
                        if program.exports.is_empty() && is_for_first_thread(routine) =>
                    {
                        let error =
                            Diagnostic::error(at, "only the program's first thread can do this");
                        Some(error.help("have the thread ask the first one, through a channel"))
                    }
                    Use::Call(_) | Use::Variable(_) | Use::Routine(_) => None,
                });
            }
            for fault in faults {
                let chain = self.chain(&reached, place);
                self.errors.push(fault.related(span, chain));
            }
            place += 1;
        }
    }

    fn chain(&self, reached: &[(FunctionId, usize)], mut place: usize) -> String {
        let mut names = Vec::new();
        while place != 0 {
            let (function, caller) = reached[place];
            let signature = self.symbols.function(function);
            names.extend((!signature.is_generated).then(|| code(&signature.name.text)));
            place = caller;
        }
        names.reverse();
        match names.is_empty() {
            true => "this runs on several threads".into(),
            false => format!("a thread from here calls {}", names.join(", which calls ")),
        }
    }

    fn foreign_call(&self, function: FunctionId, span: Span) -> Option<Diagnostic> {
        let callee = &self.program.functions[function.0 as usize];
        let (what, help) = if !callee.c_calls.is_empty() {
            (
                "a C function",
                "the C library knows only the first thread; call it from there",
            )
        } else if self
            .program
            .imports
            .iter()
            .any(|it| it.function == function)
        {
            (
                "in a shared library",
                "call it from the first thread, or `see` the library's source as a module",
            )
        } else {
            return None;
        };
        let message = format!(
            "a thread cannot call {}, which is {what}",
            code(&callee.name)
        );
        Some(Diagnostic::error(span, message).help(help))
    }

    fn global(&mut self, global: u32, used: Span, start: usize) -> Option<Diagnostic> {
        let variable = &self.program.globals[global as usize];
        let name = code(&variable.name);
        if holds_unshareable(self.symbols, variable.ty) {
            let message = format!(
                "threads cannot share {name}, which is {}",
                self.words.a(variable.ty)
            );
            let help = "a file or a timer changes as it is used; pass a file as an argument, and the thread gets its own handle";
            return Some(Diagnostic::error(used, message).help(help));
        }
        let Some(Change {
            span,
            is_declaration,
            ..
        }) = self.changes.since(Holder::Global(global), start)
        else {
            if !matches!(
                variable.ty,
                Type::Number | Type::Float | Type::Boolean | Type::Time
            ) {
                let at = self.frozen.entry(global).or_insert(start);
                *at = start.min(*at);
            }
            return None;
        };
        let error = Diagnostic::error(
            used,
            format!("a thread uses {name}, which can change while it runs"),
        );
        Some(match is_declaration {
            true => error
                .related(span, "it is given its value here")
                .help("declare it above the sentence that starts the thread"),
            false if span.covers(used) => error
                .label("the thread itself changes it")
                .help(SHARING_HELP),
            false => error.related(span, "it is changed here").help(SHARING_HELP),
        })
    }

    /// A round has only a copy of what it reads, and a part of each list that it appends to.
    fn round(&mut self, &Round { function, captured }: &Round) {
        let round = &self.program.functions[function.0 as usize];
        for (index, variable) in (0..).zip(&round.locals[..round.parameters]).skip(1) {
            let name = code(&variable.name);
            if index as usize <= captured {
                if let Some(change) = self.changes.since(Holder::Local(Some(function), index), 0) {
                    let message = format!("the rounds of a parallel loop cannot all change {name}");
                    let help =
                        "append each round's part to a list, and combine the parts after the loop";
                    let error = Diagnostic::error(change.span, message)
                        .related(round.span, "this runs on several threads");
                    self.errors.push(error.help(help));
                }
                continue;
            }
            let mut other_use = None;
            walk::statements(&round.body, &mut |statement| {
                walk::own_targets(statement, &mut |it| {
                    other_use =
                        other_use.or((it == VariableId::Local(index)).then_some(statement.span));
                });
                walk::expressions_of(statement, &mut |read| {
                    let is_append = matches!(&statement.kind, StatementKind::Append { list, .. } if std::ptr::eq(list, read));
                    if matches!(&read.kind, ExpressionKind::Read(it) if it.variable == VariableId::Local(index))
                        && !is_append
                    {
                        other_use.get_or_insert(read.span);
                    }
                });
            });
            if let Some(span) = other_use {
                let message =
                    format!("a parallel loop that appends to {name} can do nothing else with it");
                let help = "the list gets its new elements, in order, only when the loop ends";
                self.errors
                    .push(Diagnostic::error(span, message).help(help));
            }
        }
    }
}

const SHARING_HELP: &str =
    "pass it as an argument, and get changes back as the thread's result or through a channel";
