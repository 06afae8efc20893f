//! Warnings: programs that are valid, but probably not what was meant.
//!
//! The lints run once, after inference, and change nothing. Those that need the whole typed tree
//! are skipped if there is an error.

mod copies;
mod findings;
mod grouping;
mod literals;
mod unused;

use super::Options;
use super::infer::Inferred;
use super::resolve::Resolution;
use super::tree;
use super::wording::Wording;
use crate::diagnostic::Diagnostic;
use crate::source::Sources;
use crate::syntax::ast::{self, Item};
use crate::syntax::visit;

struct Linter<'a> {
    names: &'a Resolution,
    words: Wording<'a>,
    /// Whether there is no error.
    is_sound: bool,
    warnings: Vec<Diagnostic>,
}

pub fn program(
    source: &ast::Program,
    inferred: &Inferred<tree::Program>,
    options: &Options,
    sources: &Sources,
) -> Vec<Diagnostic> {
    let mut linter = Linter::new(inferred, sources);
    linter.is_sound &= !source.has_errors;
    for item in &source.items {
        match item {
            Item::Statement(statement) => linter.syntax(std::slice::from_ref(statement)),
            Item::Function(function) => linter.syntax(&function.body),
            Item::Thing(_) | Item::Library(_) | Item::Import(_) => {}
        }
    }
    (source.tests.iter()).for_each(|test| linter.syntax(&test.body));
    linter.findings(&inferred.findings, source, &inferred.tree);
    // At the prompt, any name may yet be used.
    if linter.is_sound && options.prompt.is_none() {
        linter.unused_names(source, options);
        let lost = copies::in_program(&inferred.tree, linter.words);
        linter.warnings.extend(lost);
    }
    linter.warnings
}

/// What a support routine would be warned of in a program.
pub fn support_routine(
    source: &ast::Function,
    inferred: &Inferred<tree::Function>,
    sources: &Sources,
) -> Vec<Diagnostic> {
    let mut linter = Linter::new(inferred, sources);
    linter.syntax(&source.body);
    linter
        .warnings
        .extend(copies::in_support_routine(&inferred.tree, linter.words));
    linter.warnings
}

impl<'a> Linter<'a> {
    fn new<Tree>(inferred: &'a Inferred<Tree>, sources: &'a Sources) -> Self {
        Linter {
            names: &inferred.names,
            words: Wording::new(sources, &inferred.names.symbols),
            is_sound: inferred.errors.is_empty(),
            warnings: Vec::new(),
        }
    }

    fn warn(&mut self, warning: Diagnostic) {
        self.warnings.push(warning);
    }

    /// Runs the lints that read the syntax tree.
    fn syntax(&mut self, block: &[ast::Statement]) {
        visit::statements(block, &mut |statement| match &statement.kind {
            // A call that is a whole sentence has no result for its last words to be meant for.
            ast::StatementKind::Evaluate(call) => {
                visit::children(call, &mut |it| self.expression(it))
            }
            kind => {
                if let ast::StatementKind::ForEach(each) = kind {
                    self.backward_range(&each.sequence);
                }
                visit::operands(statement, &mut |operand| self.expression(operand));
            }
        });
    }

    fn expression(&mut self, source: &ast::Expression) {
        use ast::ExpressionKind::{All, Any, Arithmetic, Byte, Call, Element, OrElse, Possessive};
        match &source.kind {
            Arithmetic { first, steps } => self.bit_operators(first, steps),
            Call(call) => self.greedy_argument(source.span, &call.name, &call.arguments),
            Possessive(call) => self.greedy_argument(source.span, &call.member, &call.arguments),
            OrElse { attempt, fallback } => self.loose_fallback(attempt, fallback),
            All(parts) | Any(parts) => self.bare_alternatives(parts),
            Element { index, .. } | Byte { index, .. } => self.position_zero(index),
            _ => {}
        }
        visit::children(source, &mut |child| self.expression(child));
    }
}
