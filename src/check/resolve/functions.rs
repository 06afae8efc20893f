//! The names of functions: the program's own, and those that libraries supply.

use super::Resolver;
use super::offers::standard_hint;
use crate::check::symbols::{Member, Symbol};
use crate::check::tree::{FunctionId, ThingId, Type};
use crate::check::wording::code;
use crate::diagnostic::{Diagnostic, Edit};
use crate::syntax::ast::{self, Name};
use crate::syntax::{foreign_hints, spelling, typo_hints};

impl Resolver<'_> {
    /// Gives a function the name in its definition.
    pub fn name_function(&mut self, source: &ast::Function, id: FunctionId) {
        let (name, module) = (&source.name, self.modules.at(source.header));
        if let Some(owner) = &source.owner {
            if let Some(owner) = self.resolve_thing(owner) {
                self.define_member(owner, id);
            }
        } else if let Some(first) = self
            .modules
            .defined_in(module, &name.text, Symbol::function)
        {
            self.report_defined_twice(name, first);
        } else {
            self.require_not_a_thing(name, "function");
            self.modules
                .define(module, &name.text, Symbol::Function(id));
            self.add_receiver(name, id);
        }
    }

    /// Gives a function to the library whose `.lib` has this entry.
    pub fn name_import(&mut self, entry: &ast::Entry, id: FunctionId) {
        let Some(owner) = &entry.owner else {
            let library = self.modules.at(entry.name.span);
            self.modules
                .define(library, &entry.name.text, Symbol::Function(id));
            return self.add_receiver(&entry.name, id);
        };
        let thing = self.thing_named(owner).map(|it| self.symbols.thing_mut(it));
        if let Some((_, Member::Declared(definition))) =
            thing.and_then(|it| it.members.get_mut(&entry.name.text))
        {
            definition.get_or_insert(id);
        }
    }

    /// Makes a function a member of the thing that it takes first, if it takes one.
    fn add_receiver(&mut self, name: &Name, id: FunctionId) {
        let first = self.symbols.function(id).parameters.first();
        if let Some(Type::Thing(receiver)) = first.map(|(_, slot)| slot.ty)
            // A parameter with no type may be inferred to take a tuple that this pass has yet to make.
            && let Some(thing) = self.symbols.things.get(receiver.0 as usize)
            && !thing.is_tuple
            && thing.option(&name.text).is_none()
        {
            self.add_member(receiver, name, Member::Receiver(id));
        }
    }

    pub fn function_named(&self, name: &Name) -> Option<FunctionId> {
        self.modules.find(name, Symbol::function)
    }

    /// As [`Self::function_named`], for a name that is being called.
    pub fn callee(&mut self, name: &Name) -> Option<FunctionId> {
        let id = self.function_named(name)?;
        self.note_reference(name.span, Symbol::Function(id));
        Some(id)
    }

    fn define_member(&mut self, owner: ThingId, id: FunctionId) {
        let signature = self.symbols.function(id);
        let (name, result, stated) = (
            signature.name.clone(),
            signature.result,
            signature.result_span,
        );
        let (thing, member) = (self.words().a(Type::Thing(owner)), spelling(&name.text));
        let defined = self.symbols.thing(owner).name.span;
        match self.symbols.thing_mut(owner).members.get_mut(&name.text) {
            Some((_, Member::Declared(Some(first)))) => {
                let first = *first;
                self.report_defined_twice(&name, first);
            }
            Some((promise, Member::Declared(definition))) => {
                *definition = Some(id);
                let promise = *promise;
                self.note_reference(promise, Symbol::Function(id));
                if !result.is_broken() && (result.ty != Type::Thing(owner) || result.is_inferred())
                {
                    let message =
                        format!("`{member}` is a member of {thing}, so it must return one");
                    let help = format!(
                        "end it with `Return {thing}, ...`, or make it an ordinary function"
                    );
                    let diagnostic =
                        Diagnostic::error(stated, message).related(promise, "it is declared here");
                    self.report(diagnostic.help(help));
                }
            }
            _ => {
                let message = format!("{thing} does not declare a function called `{member}`");
                let help = format!("add `a function called {member}` to its definition");
                let diagnostic =
                    Diagnostic::error(name.span, message).related(defined, "it is defined here");
                self.report(diagnostic.help(help));
            }
        }
    }

    fn report_defined_twice(&mut self, name: &Name, first: FunctionId) {
        let diagnostic =
            Diagnostic::error(name.span, format!("{} is defined twice", code(&name.text))).related(
                self.symbols.function(first).name.span,
                "it is first defined here",
            );
        self.report(diagnostic.help("remove or rename one of the two"));
    }

    /// Reports a call to a name that is no function. `as_property` is the fix if a property was meant.
    pub fn report_unknown_function(
        &mut self,
        call: &ast::Call,
        as_property: Option<(String, Option<Edit>)>,
    ) {
        let variable = self
            .visible(&call.name)
            .map(|id| self.symbols.binding(id).slot);
        if !variable.map_or(self.is_incomplete, |slot| slot.is_broken()) {
            self.report(self.unknown_function(call, as_property));
        }
    }

    fn unknown_function(
        &self,
        call: &ast::Call,
        as_property: Option<(String, Option<Edit>)>,
    ) -> Diagnostic {
        let name = &call.name;
        let (quoted, spelled) = (code(&name.text), spelling(&name.text));
        let is_function = |symbol: Symbol| symbol.function().is_some();
        if let Some(id) = self.visible(name) {
            let help = match call.arguments.is_empty() {
                true => format!("say what to do with it, as in `Print {spelled}.`"),
                false => "`of`, `with`, `to` or `on` after a name makes a call, unless the sentence has a use for that word".into(),
            };
            return Diagnostic::error(name.span, format!("{quoted} is a variable, not a function"))
                .related(self.symbols.binding(id).name.span, "it is declared here")
                .help(help);
        }
        if let Some(diagnostic) = self.out_of_reach(name, is_function) {
            return diagnostic;
        }
        let diagnostic =
            Diagnostic::error(name.span, format!("there is no function called {quoted}"));
        if let Some(&id) = self.member_owners.get(&name.text)
            && let Some((_, Member::Declared(_))) = self.symbols.thing(id).members.get(&name.text)
        {
            let thing = self.words().a(Type::Thing(id));
            return diagnostic.help(format!(
                "it is a member: write `{thing}'s {spelled} with ...`"
            ));
        }
        let functions = self.modules.names_at(name.span, is_function);
        let typo_hint = (self.symbols.nearest(&name.text, functions))
            .map(|it| format!("did you mean {}?", code(it)));
        if let (None, Some((help, edit))) = (&typo_hint, as_property) {
            return Diagnostic {
                edits: edit.into_iter().collect(),
                ..diagnostic.help(help)
            };
        }
        let help = typo_hint
            .or_else(|| foreign_hints::value(&name.text).map(String::from))
            .or_else(|| standard_hint(name))
            .or_else(|| typo_hints::opening_word(&name.text));
        diagnostic.help(
            help.unwrap_or_else(|| format!("define it in a paragraph that starts `To {spelled}`")),
        )
    }
}
