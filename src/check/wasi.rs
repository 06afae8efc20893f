//! Refuses each sentence that WASI cannot do, if the program can reach it.
//!
//! The build has found which routines those are. One that is called within a standard module is put down
//! to the program's own sentence that leads there.

use super::tree::{Expression, ExpressionKind, Function, Program, Statement};
use super::walk;
use crate::abi::Intrinsic;
use crate::diagnostic::Diagnostic;
use crate::ir::CallGraph;
use crate::runtime;
use crate::source::{Sources, Span};

const HELP: &str = "build for a Linux target; WASI has plain files, arguments, the environment, clocks and random \
                    numbers, but no processes, signals, sockets, threads, permissions or system calls";
/// Of a sentence, in a message.
const MOST_CHARACTERS: usize = 60;

pub fn refusals(program: &Program, sources: &Sources) -> Vec<Diagnostic> {
    let functions = &program.functions;
    let calls = CallGraph::new(functions.len(), callees(&program.main), |index, found| {
        found.extend(callees(&functions[index]))
    });
    let is_own = |index: usize| !functions[index].is_standard && !functions[index].forwards;
    // For each function that is not the program's own, a sentence that it leads to and WASI cannot do.
    let mut causes = vec![None; functions.len()];
    for component in calls.components() {
        let members = || component.iter().copied().filter(|&index| !is_own(index));
        let first = |index: usize| needs(&functions[index], &causes).first().map(|it| it.cause);
        let cause = members().find_map(first);
        members().for_each(|index| causes[index] = cause);
    }
    let own = calls.order().iter().filter(|&&index| is_own(index));
    let own = own.map(|&index| &functions[index]).chain([&program.main]);
    let mut all: Vec<_> = own.flat_map(|it| needs(it, &causes)).collect();
    // The checker writes one sentence as several.
    all.sort_by_key(|need| need.site.start);
    all.dedup_by_key(|need| need.site.start);
    all.iter().map(|need| need.refusal(sources)).collect()
}

fn callees(function: &Function) -> Vec<usize> {
    let mut found = Vec::new();
    walk::expressions(&function.body, &mut |expression| {
        found.extend(walk::function_run(expression).map(|it| it.0 as usize));
    });
    found
}

/// A use of something that only Linux has.
struct Need {
    site: Span,
    /// The site itself, or the sentence of a standard module that it leads to.
    cause: Span,
}

/// The first in each statement.
fn needs(function: &Function, causes: &[Option<Span>]) -> Vec<Need> {
    let need = |expression: &Expression, statement: &Statement| {
        let is_written = expression.span != Span::default();
        let site = if is_written {
            expression.span
        } else {
            statement.span
        };
        let cause = match expression.kind {
            ExpressionKind::Routine { routine, .. } if runtime::wasi_lacks(routine) => site,
            ExpressionKind::Intrinsic {
                intrinsic: Intrinsic::CallC(_),
                ..
            } => site,
            ExpressionKind::Call { function, .. } => causes[function.0 as usize]?,
            _ => return None,
        };
        Some(Need { site, cause })
    };
    let mut found = Vec::new();
    walk::statements(&function.body, &mut |statement| {
        let mut first = None;
        walk::expressions_of(statement, &mut |it| {
            first = first.take().or_else(|| need(it, statement))
        });
        found.extend(first);
    });
    found
}

impl Need {
    fn refusal(&self, sources: &Sources) -> Diagnostic {
        let written = sources.file(self.site).map_or("", |it| it.slice(self.site));
        let written = written.trim_end_matches(['.', ',']);
        let first_line = written.lines().next().unwrap_or_default();
        let shown = String::from_iter(first_line.chars().take(MOST_CHARACTERS));
        let cut = if shown == written { "" } else { "…" };
        let error =
            Diagnostic::error(self.site, format!("WASI cannot do `{shown}{cut}`")).help(HELP);
        match self.cause {
            cause if self.site.covers(cause) || sources.file(cause).is_none() => {
                error.label("this needs Linux")
            }
            cause => (error.label("this leads to something that needs Linux"))
                .related(cause, "which is this"),
        }
    }
}
