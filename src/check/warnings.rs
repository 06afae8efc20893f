//! Warnings: programs that are valid, but probably not what was meant.

use super::checker::{Checker, Mode};
use super::control::departure;
use super::proofs::Descriptor;
use super::scope::{Binding, Origin};
use super::tree::{Block, ExpressionKind, StatementKind};
use super::typed::Typed;
use super::wording::code;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{self, Item};
use crate::syntax::spelling;

/// Whether control can reach the next sentence of a block.
#[derive(Default)]
pub enum Reach {
    #[default]
    Reached,
    /// It always leaves at this sentence, in this way.
    Left(Span, &'static str),
    Reported,
}

impl Checker<'_> {
    /// Checks the next sentence of a block, and warns of the first that can never run.
    pub fn reached_statement(
        &mut self,
        source: &ast::Statement,
        block: &mut Block,
        reach: &mut Reach,
    ) {
        if let Reach::Left(span, how) = *reach
            && !self.incomplete
        {
            let diagnostic =
                Diagnostic::warning(source.span, "this can never run").related(span, how);
            self.report(
                diagnostic.help("remove it, or check which clause the periods above it close"),
            );
            *reach = Reach::Reported;
        }
        let before = block.len();
        self.statement(source, block);
        if let (Reach::Reached, Some(last)) = (&reach, block[before..].last().and_then(departure)) {
            let how = match last.kind {
                StatementKind::Exit(_) => "the program always ends here",
                StatementKind::Return(_) => "the function always returns here",
                StatementKind::Break => "the loop always ends here",
                StatementKind::Continue => "the loop always goes on to its next round here",
                _ => "no branch of this carries on",
            };
            *reach = Reach::Left(last.span, how);
        }
    }

    /// Notes a call of the current function that passes on its own parameters.
    pub fn note_recursion(&mut self, arguments: &[Typed], span: Span) {
        let unchanged = arguments.iter().zip(&self.body.parameters).all(
            |(argument, &parameter)| {
                let variable = self.binding(parameter).variable;
                let whole = |place: &super::tree::Place| {
                    place.variable == variable && place.fields.is_empty()
                };
                argument.ty().is_scalar()
                    && matches!(&argument.tree.kind, ExpressionKind::Read(place) if whole(place))
            },
        );
        if unchanged && !arguments.is_empty() {
            self.body.repeating_calls.push(span);
        }
    }

    pub fn warn_of_endless_recursion(&mut self) {
        let parameters = self.body.parameters.iter().map(|&id| self.binding(id));
        let (Some(function), Some(first)) = (self.body.function, parameters.clone().next()) else {
            return;
        };
        if self.body.reaches_outside
            || parameters
                .clone()
                .any(|parameter| parameter.facts.writes > 1)
        {
            return;
        }
        let name = spelling(&self.functions[function.0 as usize].name.text);
        let first = spelling(&first.name.text);
        for span in std::mem::take(&mut self.body.repeating_calls) {
            let message =
                format!("`{name}` calls itself with the same arguments, so it will never finish");
            self.report(Diagnostic::warning(span, message).label("the call ends here").help(format!(
                "a call's first argument stops before an operator, so brace it: `{name} of {{{first} subtract 1}}`"
            )));
        }
    }

    pub fn warn_of_closed_descriptor(&mut self, source: &ast::Expression) {
        let Some(binding) = self.named_by(source).map(|id| self.binding(id)) else {
            return;
        };
        let Some(descriptor) = &binding.facts.descriptor else {
            return;
        };
        let closed = match descriptor {
            Descriptor::Known(0) => "standard input".into(),
            Descriptor::Known(1) => "standard output".into(),
            Descriptor::Known(2) => "standard error".into(),
            Descriptor::Known(other) => format!("descriptor {other}"),
            Descriptor::Computed => "the descriptor that it was opened at".into(),
        };
        let message = format!(
            "closing {} closes {closed} for the rest of the program",
            code(&binding.name.text)
        );
        let diagnostic = Diagnostic::warning(source.span, message)
            .related(binding.name.span, "it is opened at a number here")
            .help("remove the `Close` unless that is what you mean");
        self.report(diagnostic);
    }

    pub fn warn_of_unused_names(&mut self, program: &ast::Program) {
        if self.mode == Mode::Support
            || self.incomplete
            || self.diagnostics.iter().any(Diagnostic::is_error)
        {
            return;
        }
        // What a library or an included file defines is there for other programs too.
        let is_library = program
            .items
            .iter()
            .any(|item| matches!(item, Item::Library(_)));
        let own = |name: &ast::Name| {
            program.file.to(name.span) == program.file && !name.text.starts_with('_')
        };
        for index in 0..self.bindings.len() {
            let binding = &self.bindings[index];
            if binding.facts.reads == 0 && own(&binding.name) {
                let warning = self.unused_variable(binding, &self.bindings[..index]);
                self.diagnostics.extend(warning);
            }
        }
        for function in &self.functions {
            if !function.called && !is_library && own(&function.name) {
                let message = format!("{} is never called", code(&function.name.text));
                let help = "remove it, or check that a blank line ends it before the sentences that call it";
                self.diagnostics
                    .push(Diagnostic::warning(function.name.span, message).help(help));
            }
        }
    }

    fn unused_variable(&self, binding: &Binding, earlier: &[Binding]) -> Option<Diagnostic> {
        let name = &binding.name;
        let quoted = code(&name.text);
        let recent = || earlier.iter().rev();
        if binding.origin == Origin::Assignment
            && let Some(meant) = self.nearest(&name.text, recent().map(|other| &*other.name.text))
            && let Some(meant) = recent().find(|other| *other.name.text == *meant)
            && (meant.facts.reads > 0 || !binding.facts.declared_for_effect)
        {
            let message = format!("this makes a new variable, {quoted}, which is never read");
            let diagnostic = Diagnostic::warning(name.span, message).related(
                meant.name.span,
                format!("{} does not change", code(&meant.name.text)),
            );
            return Some(diagnostic.help(format!("did you mean {}?", code(&meant.name.text))));
        }
        if binding.facts.declared_for_effect
            || matches!(binding.origin, Origin::Loop | Origin::Flag)
        {
            return None;
        }
        let help = format!(
            "remove it, or call it {} to keep it",
            code(&format!("_{}", name.text))
        );
        Some(Diagnostic::warning(name.span, format!("{quoted} is never read")).help(help))
    }
}
