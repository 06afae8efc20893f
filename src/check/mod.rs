//! Syntax tree to typed tree: names, types, errors and warnings.
//!
//! One [`Checker`] makes one pass over a program. A program whose collections are read takes a
//! further pass with the element types that the first one found; `elements` explains why.

mod appends;
mod arithmetic;
mod assignments;
mod calls;
mod casts;
mod checker;
mod collections;
mod comparisons;
mod control;
mod conversions;
mod declarations;
mod effects;
mod elements;
mod expressions;
mod flags;
mod functions;
mod libraries;
mod names;
mod phrases;
mod proofs;
mod properties;
mod rendering;
mod routines;
mod scope;
mod statements;
mod support;
mod system_call;
mod things;
pub mod tree;
mod typed;
pub mod walk;
mod warnings;
mod wording;

pub use libraries::{Borders, Imported};
pub use routines::{prepare_routines, support_routine};

use crate::diagnostic::Diagnostic;
use crate::source::Sources;
use crate::syntax::ast;
use checker::{Checker, Mode};
use elements::{Answers, Solution};

/// Each pass after the second finds things one level deeper in lists of things, or little at all.
const MOST_PASSES: usize = 12;

/// The typed tree, if there is no error, and every diagnostic in the order of the source.
pub fn check(
    program: &ast::Program,
    borders: &Borders,
    sources: &Sources,
) -> (Option<tree::Program>, Vec<Diagnostic>) {
    let mut answers = Answers::default();
    let mut passes = 0;
    loop {
        passes += 1;
        let mut checker = Checker::new(Mode::Program, sources, answers);
        checker.allows_system_calls = borders.allows_system_calls;
        let tree = checker.program(program, borders);
        let mut diagnostics = checker.diagnostics;
        let Solution { better, clash } = checker.graph.solve();
        answers = match better {
            Some(better) if passes < MOST_PASSES => better,
            Some(better) if passes == MOST_PASSES => better.cautious(),
            _ => {
                if !diagnostics.iter().any(Diagnostic::is_error) {
                    diagnostics.extend(clash.map(collections::clash));
                }
                diagnostics.sort_by_key(|diagnostic| diagnostic.primary.span.start);
                diagnostics.dedup();
                let sound = !diagnostics.iter().any(Diagnostic::is_error);
                return (sound.then_some(tree), diagnostics);
            }
        };
    }
}
