//! Calls to the program's own functions, by name, on a thing, or on a type.

use super::properties::Property;
use crate::check::infer::conversions::{Destination, with_destination};
use crate::check::infer::definitions::things::Member;
use crate::check::infer::{Checker, Mode};
use crate::check::tree::{ExpressionKind, FunctionId, Type};
use crate::check::typed::Typed;
use crate::check::wording::{code, counted, few, listed};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{self, Name};
use crate::syntax::{foreign_hints, spelling, typo_hints};

impl Checker<'_> {
    pub fn call(&mut self, call: &ast::Call, span: Span) -> Typed {
        let name = &call.name;
        if let Some(&id) = self.function_names.get(&name.text) {
            return self.call_function(id, span, None, &call.arguments);
        }
        if self.mode == Mode::Support
            && let Some(found) = self.support_name(name, &call.arguments, span)
        {
            return found;
        }
        self.discard(&call.arguments);
        match self.visible(name) {
            Some(id) if self.binding(id).slot.is_broken() => Typed::broken(span),
            _ => self.refuse(self.unknown_function(call)),
        }
    }

    fn unknown_function(&self, call: &ast::Call) -> Diagnostic {
        let name = &call.name;
        let (quoted, spelled) = (code(&name.text), spelling(&name.text));
        if let Some(id) = self.visible(name) {
            let help = match call.arguments.is_empty() {
                true => format!("say what to do with it, as in `Print {spelled}.`"),
                false => "`of`, `with`, `to` or `on` after a name makes a call, unless the sentence has a use for that word".into(),
            };
            return Diagnostic::error(name.span, format!("{quoted} is a variable, not a function"))
                .related(self.binding(id).name.span, "it is declared here")
                .help(help);
        }
        let diagnostic =
            Diagnostic::error(name.span, format!("there is no function called {quoted}"));
        if let Some(&id) = self.member_owners.get(&name.text)
            && let Some((_, Member::Declared(_))) = self.thing(id).members.get(&name.text)
        {
            let thing = self.a(Type::Thing(id));
            return diagnostic.help(format!(
                "it is a member: write `{thing}'s {spelled} with ...`"
            ));
        }
        let functions = self.function_names.keys().map(|name| &**name);
        let typo_hint =
            (self.nearest(&name.text, functions)).map(|it| format!("did you mean {}?", code(it)));
        let help = typo_hint
            .or_else(|| self.property_as_call(call))
            .or_else(|| foreign_hints::value(&name.text).map(String::from))
            .or_else(|| typo_hints::opening_word(&name.text));
        diagnostic.help(
            help.unwrap_or_else(|| format!("define it in a paragraph that starts `To {spelled}`")),
        )
    }

    /// Advice for `the length of items`.
    fn property_as_call(&self, call: &ast::Call) -> Option<String> {
        let [owner] = &call.arguments[..] else {
            return None;
        };
        let (name, owner) = (&*call.name.text, self.quoted(owner.span));
        let is_property = Property::called(name).is_some() || self.member_owners.contains_key(name);
        is_property.then(|| format!("write `{owner}'s {}`", spelling(name)))
    }

    /// `a THING's MEMBER with ...`.
    pub fn maker(&mut self, thing: &Name, call: &ast::Call, span: Span) -> Typed {
        let member = self
            .resolve_thing(thing)
            .and_then(|id| self.member(id, &call.name));
        match member {
            Some(Member::Declared(Some(id))) => {
                return self.call_function(id, span, None, &call.arguments);
            }
            Some(Member::Field(_) | Member::Receiver(_)) => {
                let (thing, member) = (code(&thing.text), spelling(&call.name.text));
                let message = format!("`{member}` is not a function that {thing} declares");
                let help = format!("use it on a variable of that type: `mine's {member}`");
                self.report(Diagnostic::error(call.name.span, message).help(help));
            }
            Some(Member::Declared(None)) | None => {}
        }
        self.discard(&call.arguments);
        Typed::broken(span)
    }

    /// Checks the arguments of a call that is already in error, for faults of their own.
    pub fn discard(&mut self, arguments: &[ast::Expression]) {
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
            values.push(self.value(source));
            if let Some(variable) = self.named_by(source) {
                self.facts(variable).passed = true;
            }
        }
        self.report_rivals(id, span);
        let recursive = self.body.function == Some(id);
        let signature = &mut self.functions[id.0 as usize];
        signature.called |= !recursive;
        let result = signature.result;
        if values.len() != signature.parameters.len() {
            return self.refuse(self.wrong_count(id, values.len(), span));
        }
        if recursive {
            self.note_recursion(&values, span);
        }
        let argument = |(index, value)| {
            let (name, slot) = &self.functions[id.0 as usize].parameters[index];
            let (name, slot) = (Name::clone(name), *slot);
            self.store(with_destination(value), slot, Destination::Parameter(&name))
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

    fn wrong_count(&self, id: FunctionId, given: usize, span: Span) -> Diagnostic {
        let signature = &self.functions[id.0 as usize];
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
                match self.has_parentheses(span) {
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
