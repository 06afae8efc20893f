//! Warns of a change to a copy that nothing reads afterwards.
//!
//! **Problem.** A thing that is passed, a loop's variable, and whatever is read out of a collection
//! or a field are copies. A change to one is lost unless the copy is then read, returned or put back.
//!
//! **Method.** `changes` finds the sentences that change a variable while it holds a copy, leaving
//! out any variable whose collection may have a second name (`aliases`) and any global that a
//! function names. `liveness` then finds those changes from which no path leads to a read.

mod aliases;
mod changes;
mod liveness;

use rustc_hash::FxHashSet;

use crate::check::tree::{ExpressionKind, Function, Program, Type, Variable, VariableId};
use crate::check::walk;
use crate::check::wording::Wording;
use crate::diagnostic::Diagnostic;
use crate::syntax::spelling;
use aliases::Callees;
use changes::{Change, Source};

/// A body, and the variables that live only while it runs: its locals, or the top level's globals.
#[derive(Clone, Copy)]
struct Frame<'a> {
    function: &'a Function,
    globals: Option<&'a [Variable]>,
}

impl<'a> Frame<'a> {
    fn variables(self) -> &'a [Variable] {
        self.globals.unwrap_or(&self.function.locals)
    }

    /// An index into [`Self::variables`].
    fn index(self, variable: VariableId) -> Option<usize> {
        match (variable, self.globals) {
            (VariableId::Local(index), None) | (VariableId::Global(index), Some(_)) => {
                Some(index as usize)
            }
            (VariableId::Local(_), Some(_)) | (VariableId::Global(_), None) => None,
        }
    }
}

pub fn in_program(program: &Program, words: Wording) -> Vec<Diagnostic> {
    let mut callees = Callees::new(&program.functions);
    let main = Frame {
        function: &program.main,
        globals: Some(&program.globals),
    };
    let functions = program.functions.iter().map(|function| Frame {
        function,
        globals: None,
    });
    let mut warnings = Vec::new();
    for frame in functions.chain([main]) {
        let mut lost = lost_changes(frame, &mut callees);
        if frame.globals.is_some() && !lost.is_empty() {
            let shared = globals_named_by(&program.functions);
            lost.retain(|change| !shared.contains(&change.variable));
        }
        warnings.extend(lost.iter().map(|change| warning(change, frame, words)));
    }
    warnings
}

pub fn in_support_routine(function: &Function, words: Wording) -> Vec<Diagnostic> {
    let frame = Frame {
        function,
        globals: None,
    };
    let lost = lost_changes(frame, &mut Callees::new(&[]));
    lost.iter()
        .map(|change| warning(change, frame, words))
        .collect()
}

fn lost_changes<'a>(frame: Frame<'a>, callees: &mut Callees) -> Vec<Change<'a>> {
    let mut changes = changes::to_copies(frame, callees);
    if changes.is_empty() {
        return changes;
    }
    changes = liveness::never_read(frame, changes);
    if !changes.is_empty() {
        let aliased = aliases::aliased(frame, callees);
        changes.retain(|change| !aliased.contains(&change.variable));
    }
    changes
}

/// The globals, by index, that some function reads or gives a value to.
fn globals_named_by(functions: &[Function]) -> FxHashSet<usize> {
    let mut globals = FxHashSet::default();
    let mut note = |variable| {
        if let VariableId::Global(index) = variable {
            globals.insert(index as usize);
        }
    };
    for function in functions {
        walk::statements(&function.body, &mut |statement| {
            walk::targets(statement, &mut note)
        });
        walk::expressions(&function.body, &mut |expression| {
            if let ExpressionKind::Read(place) = &expression.kind {
                note(place.variable);
            }
        });
    }
    globals
}

fn warning(change: &Change, frame: Frame, words: Wording) -> Diagnostic {
    let variable = &frame.variables()[change.variable];
    let name = spelling(&variable.name);
    let message = format!("this changes `{name}`, a copy that nothing reads afterwards");
    let warning = Diagnostic::warning(change.statement.span, message);
    match change.source {
        Source::Parameter => {
            let (noun, thing) = (words.noun(variable.ty), words.a(variable.ty));
            let mut help = format!(
                "to change the caller's own, declare it `a changeable {noun} called {name}`"
            );
            if frame.function.result == variable.ty {
                help += &format!("; or return the copy: `Return {thing}, {name}.`");
            }
            warning
                .related(variable.span, "a thing is copied when it is passed")
                .help(help)
        }
        Source::Loop(collection) => {
            let whole = words.quoted(collection.span);
            let help = match collection.unconverted().kind {
                ExpressionKind::Routine { .. }
                | ExpressionKind::Call { .. }
                | ExpressionKind::List(_) => format!(
                    "change it where it is kept, by its key or position, or append `{name}` to a new list"
                ),
                _ if collection.ty == Type::Buffer => format!(
                    "loop over the positions, `For each index from 1 to {whole}'s length`, and change `{{byte index of {whole}}}`"
                ),
                _ => format!("to change the elements themselves, write `each changeable {name}`"),
            };
            warning
                .related(collection.span, "the loop gives a copy of each of these")
                .help(help)
        }
        Source::Read(original) => {
            let place = words.quoted(original);
            let help =
                format!("change `{place}` itself, or put the copy back: `Set {place} to {name}.`");
            warning
                .related(original, "it is copied from here")
                .help(help)
        }
    }
}
