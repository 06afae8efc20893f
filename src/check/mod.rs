//! Syntax tree to typed tree: names, types, errors and warnings.
//!
//! One [`Checker`] makes one pass over a program. A program whose collections are read takes a
//! further pass with the element types that the first one found; `elements` explains why.

mod elements;
mod infer;
mod lint;
mod resolve;
mod routines;
pub mod tree;
mod typed;
pub mod walk;
mod wording;

pub use infer::definitions::libraries::{Borders, Imported};
pub use routines::support_routine;

use std::ops::RangeInclusive;

use crate::diagnostic::Diagnostic;
use crate::source::{Sources, Span};
use crate::syntax::ast;
use elements::{Answers, Solution};
use infer::{Checker, Mode};

/// Each pass after the second finds things one level deeper in lists of things, or little at all.
/// A program gets as many passes as it takes to read this much source, within [`PASSES`].
const BYTES_CHECKED: usize = 32 << 20;
const PASSES: RangeInclusive<usize> = 12..=200;

/// The typed tree, if there is no error, and every diagnostic in the order of the source.
pub fn check(
    program: &ast::Program,
    borders: &Borders,
    sources: &Sources,
) -> (Option<tree::Program>, Vec<Diagnostic>) {
    let size: usize = sources.files().iter().map(|file| file.text.len()).sum();
    let most_passes = (BYTES_CHECKED / size.max(1)).clamp(*PASSES.start(), *PASSES.end());
    let mut answers = Answers::default();
    let mut passes = 0;
    loop {
        passes += 1;
        let mut checker = Checker::new(Mode::Program, sources, answers);
        checker.allows_system_calls = borders.allows_system_calls;
        let tree = checker.program(program, borders);
        let mut solution = checker.graph.solve();
        answers = match solution.better.take() {
            Some(better) if passes < most_passes => better,
            Some(better) if passes == most_passes => better.cautious(),
            _ => return conclude(tree, checker.diagnostics, &solution),
        };
    }
}

fn conclude(
    tree: tree::Program,
    mut diagnostics: Vec<Diagnostic>,
    solution: &Solution,
) -> (Option<tree::Program>, Vec<Diagnostic>) {
    if let Some(span) = solution.missed_thing {
        // What was said from here on rests on a wrong type.
        diagnostics.retain(|diagnostic| diagnostic.primary.span.start < span.start);
        diagnostics.push(too_deep(span));
    } else if !diagnostics.iter().any(Diagnostic::is_error) {
        diagnostics.extend(solution.clash.map(infer::expressions::collections::clash));
    }
    diagnostics.sort_by_key(|diagnostic| diagnostic.primary.span.start);
    diagnostics.dedup();
    let is_sound = !diagnostics.iter().any(Diagnostic::is_error);
    (is_sound.then_some(tree), diagnostics)
}

fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(
        span,
        "this lies too deep in collections of things for its type to be found",
    )
    .help("give one of the things on the way a variable with a stated type")
}
