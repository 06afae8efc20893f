//! Calls to the program's own functions, by name, on a thing, or on a type.

use crate::check::infer::choices::option;
use crate::check::infer::conversions::with_destination;
use crate::check::infer::{Checker, Finding, Mode};
use crate::check::symbols::Member;
use crate::check::tree::{ExpressionKind, FunctionId, Place, Type, VariableId};
use crate::check::typed::{Destination, Typed};
use crate::check::wording::{code, counted, few, listed};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{self, Name};
use crate::syntax::spelling;

impl Checker<'_> {
    pub fn call(&mut self, call: &ast::Call, span: Span) -> Typed {
        let name = &call.name;
        if let Some(held) = self.held_function(name, call.arguments.len()) {
            return self.call_held(held, name, &call.arguments, span);
        }
        if let Some(id) = self.resolver.callee(name) {
            return self.call_function(id, span, None, &call.arguments);
        }
        if self.mode == Mode::Support
            && let Some(found) = self.support_name(name, &call.arguments, span)
        {
            return found;
        }
        let arguments: Vec<_> = call.arguments.iter().map(|it| self.value(it)).collect();
        let as_property = match &arguments[..] {
            [owner] => self.property_as_call(name, owner, span),
            _ => None,
        };
        self.resolver.report_unknown_function(call, as_property);
        Typed::broken(span)
    }

    /// `a THING's MEMBER with ...`.
    pub fn maker(&mut self, thing: &Name, call: &ast::Call, span: Span) -> Typed {
        let owner = self.resolver.resolve_thing(thing);
        let member = owner.and_then(|id| self.resolver.member(id, &call.name));
        if let (Some(id), Some(Member::Option(index)), []) = (owner, member, &call.arguments[..]) {
            return option(id, index, span);
        }
        match member {
            Some(Member::Declared(Some(id))) => {
                return self.call_function(id, span, None, &call.arguments);
            }
            Some(Member::Field(_) | Member::Option(_) | Member::Receiver(_)) => {
                let (thing, member) = (code(&thing.text), spelling(&call.name.text));
                let message = format!("`{member}` is not a function that {thing} declares");
                let help = format!("use it on a variable of that type: `mine's {member}`");
                self.report(Diagnostic::error(call.name.span, message).help(help));
            }
            Some(Member::Declared(None)) | None => {}
        }
        self.check_arguments(&call.arguments);
        Typed::broken(span)
    }

    /// Checks the arguments of a call that is already in error, for faults of their own.
    pub fn check_arguments(&mut self, arguments: &[ast::Expression]) {
        for argument in arguments {
            self.value(argument);
        }
    }

    pub fn call_function(
        &mut self,
        id: FunctionId,
        span: Span,
        receiver: Option<Typed>,
        sources: &[ast::Expression],
    ) -> Typed {
        let mut values = Vec::from_iter(receiver);
        for source in sources {
            let is_lent = self.signature(id).changeable.contains(&values.len());
            values.push(self.value(source));
            if is_lent {
                self.note_loan(source);
            }
            if let Some(variable) = self.resolver.named_by(source) {
                self.usage(variable).passed = true;
            }
        }
        let recursive = self.note_call(id);
        let signature = self.signature(id);
        let result = signature.result;
        if values.len() != signature.parameters.len() {
            return self.refuse(self.wrong_count(id, values.len(), span));
        }
        if let (Some(operand), Some(value), Some((_, last))) =
            (sources.last(), values.last(), signature.parameters.last())
            && !last.is_inferred()
            && result.ty != Type::Void
        {
            let uses = [(last.ty, result.ty)];
            if self.report_regrouping(span, operand, value, &uses) {
                return Typed::broken(span);
            }
        }
        if recursive && self.signature(id).changeable.is_empty() {
            self.note_recursion(id, &values, span);
        }
        self.call_with(id, values, span)
    }

    /// Notes that a function is used, and says whether that is by itself.
    pub fn note_call(&mut self, id: FunctionId) -> bool {
        let recursive = self.resolver.current_function() == Some(id);
        self.resolver.symbols.function_mut(id).called |= !recursive;
        recursive
    }

    /// There is a value for each parameter.
    pub fn call_with(&mut self, id: FunctionId, values: Vec<Typed>, span: Span) -> Typed {
        let result = self.signature(id).result;
        let argument = |(index, value)| {
            let (name, slot) = &self.signature(id).parameters[index];
            let (name, slot) = (Name::clone(name), *slot);
            match self.signature(id).changeable.contains(&index) {
                true => self.lend(value, slot, &name),
                false => self.store(with_destination(value), slot, Destination::Parameter(&name)),
            }
        };
        let arguments = values.into_iter().enumerate().map(argument).collect();
        result.typed(
            ExpressionKind::Call {
                function: id,
                arguments,
            },
            span,
        )
    }

    fn note_recursion(&mut self, function: FunctionId, arguments: &[Typed], call: Span) {
        let is_passed_on = |(index, argument): (u32, &Typed)| {
            let parameter = Place::whole(VariableId::Local(index));
            argument.ty().is_scalar()
                && matches!(&argument.tree.kind, ExpressionKind::Read(place) if *place == parameter)
        };
        if !arguments.is_empty() && (0..).zip(arguments).all(is_passed_on) {
            self.findings
                .push(Finding::RepeatingCall { function, call });
        }
    }

    pub fn no_result(&self, id: FunctionId, span: Span) -> Diagnostic {
        let name = &self.signature(id).name;
        let message = format!("{} gives no result to use here", code(&name.text));
        Diagnostic::error(span, message)
            .related(name.span, "it never returns a value")
            .help("call it as a sentence of its own, or end it with `Return a number, ...`")
    }

    pub fn wrong_count(&self, id: FunctionId, given: usize, span: Span) -> Diagnostic {
        let signature = self.signature(id);
        let (spelled, wanted) = (spelling(&signature.name.text), signature.parameters.len());
        let names = signature
            .parameters
            .iter()
            .map(|(name, _)| spelling(&name.text));
        let help = match wanted {
            0 => format!("call it by its name alone: `{spelled}`"),
            _ if given > wanted => format!(
                "it takes only {}; a call takes every `and` after it, unless it is in braces",
                listed(few(names.map(|name| format!("`{name}`"))), "and")
            ),
            _ => {
                let call = format!("`{spelled} with {}`", few(names).join(" and "));
                match self.words().has_parentheses(span) {
                    true => format!("parentheses make a comment, so write {call}"),
                    false => format!("write {call}"),
                }
            }
        };
        let given = if given == 0 {
            "none".into()
        } else {
            given.to_string()
        };
        let message = format!(
            "`{spelled}` takes {}, but is given {given}",
            counted(wanted, "argument")
        );
        Diagnostic::error(span, message)
            .related(signature.name.span, "it is defined here")
            .help(help)
    }
}
