//! Variables that are never read, and functions that are never called.

use super::Linter;
use crate::check::Options;
use crate::check::symbols::{Binding, Origin};
use crate::check::tree::VariableId;
use crate::check::wording::code;
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{self, Item};
use crate::syntax::foreign_hints;

impl Linter<'_> {
    pub fn unused_names(&mut self, source: &ast::Program, options: &Options) {
        // What a library, a module or an included file defines is there for other programs too.
        let is_own =
            |name: &ast::Name| source.file.covers(name.span) && !name.text.starts_with('_');
        let is_library = source
            .items
            .iter()
            .any(|item| matches!(item, Item::Library(_)));
        let is_module = options.may_be_module && ast::is_module(&source.items);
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
            || matches!(binding.origin, Origin::Loop | Origin::Flag)
        {
            return None;
        }
        let kept = code(&format!("_{}", name.text));
        Some(warning.help(format!("remove it, or call it {kept} to keep it")))
    }
}
