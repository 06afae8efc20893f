//! Warnings: programs that are valid, but probably not what was meant.

use crate::check::infer::proofs::Descriptor;
use crate::check::infer::{Checker, Mode};
use crate::check::resolve::scope::{Binding, Origin};
use crate::check::tree::{Expression, ExpressionKind, Place, Type};
use crate::check::typed::Typed;
use crate::check::wording::code;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{self, Item};
use crate::syntax::spelling;

impl Checker<'_> {
    /// Notes a call of the current function that passes on its own parameters.
    pub fn note_recursion(&mut self, arguments: &[Typed], span: Span) {
        let unchanged = arguments.iter().zip(&self.body.parameters).all(
            |(argument, &parameter)| {
                let variable = self.binding(parameter).variable;
                let whole = |place: &Place| place.variable == variable && place.fields.is_empty();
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

    /// Every text and collection is true, even an empty one.
    pub fn warn_of_constant_condition(&mut self, value: &Typed) {
        if value.is_inferred() {
            return;
        }
        let help = match value.tree.kind {
            ExpressionKind::Text(_) | ExpressionKind::Format(_) => {
                "compare something with it, as in `x is \"a\" or x is \"b\"`; to join texts, write `\"{one}{other}\"`".into()
            }
            _ => format!("to ask what it holds, write `{} is not empty`", self.spelled(value)),
        };
        let message = format!("{} always counts as true", self.described(value));
        self.report(Diagnostic::warning(value.span, message).help(help));
    }

    /// `x is 2 or 3`.
    pub fn warn_of_bare_alternatives(&mut self, parts: &[ast::Expression]) {
        for pair in parts.windows(2) {
            let ast::ExpressionKind::Number(_) = pair[1].kind else {
                continue;
            };
            let number = self.quoted(pair[1].span);
            let help = match &pair[0].kind {
                ast::ExpressionKind::Compare { left, .. } => {
                    format!(
                        "name the subject again: `{} is {number}`",
                        self.quoted(left.span)
                    )
                }
                ast::ExpressionKind::Phrase(_) => {
                    format!("write the whole test again for {number}")
                }
                _ => continue,
            };
            let message = "this number is a condition of its own, and is compared with nothing";
            self.report(Diagnostic::warning(pair[1].span, message).help(help));
        }
    }

    /// For an equality whose sides have types that are not alike.
    pub fn warn_of_unlike_sides(&mut self, left: &Typed, right: &Typed) {
        if left.is_dynamic() || right.is_dynamic() {
            return;
        }
        let (one, other) = (self.described(left), self.described(right));
        let (changed, kept) = if left.ty().is_bytes() {
            (left, right)
        } else {
            (right, left)
        };
        let help = match &changed.tree.kind {
            ExpressionKind::Text(bytes) if bytes.len() == 1 && kept.ty() == Type::Number => {
                let character = bytes.escape_ascii();
                format!("a character's code is written in single quotes: `'{character}'`")
            }
            _ => self.conversion_help(changed, kept.ty()),
        };
        let message = format!("{one} is never equal to {other}");
        self.report(Diagnostic::warning(left.span.to(right.span), message).help(help));
    }

    pub fn warn_of_backward_range(&mut self, from: &Expression, to: &Expression, span: Span) {
        if let (ExpressionKind::Number(first), ExpressionKind::Number(last)) =
            (&from.kind, &to.kind)
            && first > last
        {
            let warning =
                Diagnostic::warning(span, "a range never counts down, so this loop never runs");
            self.report(warning.help("to count down, use `While` and `Decrement`"));
        }
    }

    pub fn warn_of_position_zero(&mut self, position: &ast::Expression) {
        if let ast::ExpressionKind::Number(0) = position.kind {
            let warning = Diagnostic::warning(
                position.span,
                "positions count from 1, so this always fails",
            );
            self.report(warning.help("the first is at position 1"));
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
            || program.has_errors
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
