//! Variables that are never read, and functions that are never called.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::Linter;
use crate::check::Options;
use crate::check::symbols::{Binding, Origin};
use crate::check::tree::VariableId;
use crate::check::wording::code;
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{self, Item};
use crate::syntax::{foreign_hints, visit};

impl Linter<'_> {
    pub fn unused_names(&mut self, source: &ast::Program, options: &Options) {
        // What a library, a module or an included file defines is there for other programs too.
        let modules = &self.names.modules;
        let is_sealed = modules.is_sealed(0);
        let tested = tested_names(source, options);
        let is_for_others = |name: &ast::Name| {
            tested.contains(&name.text) || is_sealed && modules.offers(0, &name.text)
        };
        let is_own = |name: &ast::Name| {
            source.file.covers(name.span) && !name.text.starts_with('_') && !is_for_others(name)
        };
        let is_library = !is_sealed
            && (options.is_library || source.items.iter().any(|it| matches!(it, Item::Library(_))));
        let is_module = !is_sealed && options.may_be_module && ast::is_module(&source.items);
        let symbols = &self.names.symbols;
        for (index, binding) in symbols.bindings.iter().enumerate() {
            let is_offered = is_module && matches!(binding.variable, VariableId::Global(_));
            if binding.usage.reads == 0 && is_own(&binding.name) && !is_offered {
                self.warnings
                    .extend(self.unused_variable(binding, &symbols.bindings[..index]));
            }
        }
        for function in &symbols.functions {
            if !function.called && !is_library && !is_module && is_own(&function.name) {
                let message = format!("{} is never called", code(&function.name.text));
                let help = "remove it, or check that a blank line ends it before the sentences that call it";
                self.warn(Diagnostic::warning(function.name.span, message).help(help));
            }
        }
    }

    fn unused_variable(&self, binding: &Binding, earlier: &[Binding]) -> Option<Diagnostic> {
        let (name, quoted) = (&binding.name, code(&binding.name.text));
        let is_set = binding.origin == Origin::Assignment;
        let warning = Diagnostic::warning(
            name.span,
            match is_set {
                true => format!("this makes a new variable, {quoted}, which is never read"),
                false => format!("{quoted} is never read"),
            },
        );
        let recent = || earlier.iter().rev();
        if is_set
            && let Some(meant) = self
                .names
                .symbols
                .nearest(&name.text, recent().map(|other| &*other.name.text))
            && let Some(meant) = recent().find(|other| *other.name.text == *meant)
            && (meant.usage.reads > 0 || !binding.usage.declared_for_effect)
        {
            let other = code(&meant.name.text);
            let warning = warning.related(meant.name.span, format!("{other} does not change"));
            return Some(warning.help(format!("did you mean {other}?")));
        }
        if is_set && let Some(advice) = foreign_hints::setting(&name.text) {
            return Some(
                warning
                    .label("this changes no setting of the system")
                    .help(advice),
            );
        }
        if binding.usage.declared_for_effect
            || binding.origin == Origin::ChangeableParameter && binding.usage.writes > 1
            || matches!(
                binding.origin,
                Origin::Loop | Origin::ChangeableLoop | Origin::Flag
            )
        {
            return None;
        }
        let kept = code(&format!("_{}", name.text));
        Some(warning.help(format!("remove it, or call it {kept} to keep it")))
    }
}

/// The names in the tests and the `Expect`s that a build has left out.
fn tested_names(source: &ast::Program, options: &Options) -> FxHashSet<Rc<str>> {
    let mut names = FxHashSet::default();
    if options.builds_tests {
        return names;
    }
    let mut note = |statement| visit::operands(statement, &mut |it| note_names(it, &mut names));
    for test in &source.tests {
        visit::statements(&test.body, &mut note);
    }
    for block in source.items.iter().filter_map(Item::sentences) {
        visit::statements(block, &mut |statement| {
            if let ast::StatementKind::Expect(_) = statement.kind {
                note(statement);
            }
        });
    }
    names
}

fn note_names(source: &ast::Expression, names: &mut FxHashSet<Rc<str>>) {
    let name = match &source.kind {
        ast::ExpressionKind::Name(name) => Some(name),
        ast::ExpressionKind::Call(call) => Some(&call.name),
        ast::ExpressionKind::Possessive(possessive) => Some(&possessive.member),
        _ => None,
    };
    names.extend(name.map(|name| name.text.clone()));
    visit::children(source, &mut |child| note_names(child, names));
}
