//! Types a bare name: a variable, a function, or a call with no arguments.

use crate::check::infer::{Checker, Mode};
use crate::check::symbols::{BindingId, Symbol};
use crate::check::tree::{ExpressionKind, Place};
use crate::check::typed::{Trust, Typed};
use crate::source::Span;
use crate::syntax::ast::Name;

impl Checker<'_> {
    /// A name as an expression: a variable, an option, or else a call with no arguments.
    pub fn name(&mut self, name: &Name) -> Typed {
        if let Some(id) = self.resolver.visible(name) {
            return self.read(id, name.span);
        }
        if self.is_option(name) {
            return self.option(name);
        }
        if let Some(id) = self.resolver.callee(name) {
            let takes_arguments = !self.signature(id).parameters.is_empty();
            let held = takes_arguments
                .then(|| self.function_value(id, name.span))
                .flatten();
            return held.unwrap_or_else(|| self.call_function(id, name.span, None, &[]));
        }
        if self.mode == Mode::Support
            && let Some(found) = self.support_name(name, &[], name.span)
        {
            return found;
        }
        self.resolver.report_unknown(name);
        Typed::broken(name.span)
    }

    pub fn read(&mut self, id: BindingId, span: Span) -> Typed {
        self.usage(id).reads += 1;
        self.resolver.note_reference(span, Symbol::Variable(id));
        self.require_parsed_flags(id, span);
        let binding = self.binding(id);
        let place = Place::whole(binding.variable);
        let mut value = binding.slot.typed(ExpressionKind::Read(place), span);
        value.proof = binding.usage.proof;
        if binding.usage.retyped {
            value.trust = Trust::Inferred;
        }

        value
    }
}
