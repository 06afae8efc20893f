//! Finds what a name means, gives new names their variables, and explains unknown ones.

use std::rc::Rc;

use super::checker::{Checker, Mode};
use super::functions::each_statement;
use super::proofs::Facts;
use super::scope::{Binding, BindingId, Lookup, Origin};
use super::tree::{ExpressionKind, Place, Type, Variable, VariableId};
use super::typed::{Slot, Trust, Typed};
use super::wording::code;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{self, Ending, Name, StatementKind};
use crate::syntax::spelling;

/// What the variable of `For each number` is called, apart from any variable called `'number'`.
pub const COUNTER: &str = "the number";

impl Checker<'_> {
    pub fn binding(&self, id: BindingId) -> &Binding {
        &self.bindings[id.0 as usize]
    }

    pub fn facts(&mut self, id: BindingId) -> &mut Facts {
        &mut self.bindings[id.0 as usize].facts
    }

    /// The variable that a name stands for here.
    pub fn visible(&self, name: &Name) -> Option<BindingId> {
        if &*name.text != "number" {
            return self.variable_called(&name.text);
        }
        let (own, counter) = (
            self.variable_called("number"),
            self.variable_called(COUNTER),
        );
        if !self.is_counter(name) {
            return own.or(counter);
        }
        let loops = || self.body.loops.iter().rev().flatten();
        let counting = loops().find(|(id, over_range)| *over_range || Some(*id) == counter);
        counting
            .or(loops().next())
            .map(|&(id, _)| id)
            .or(own)
            .or(counter)
    }

    /// Whether this is `the number`, which belongs to a loop, and not a variable called `'number'`.
    pub fn is_counter(&self, name: &Name) -> bool {
        &*name.text == "number" && !self.quoted(name.span).starts_with('\'')
    }

    fn variable_called(&self, name: &str) -> Option<BindingId> {
        let global = self
            .body
            .function
            .and_then(|_| self.global_names.get(name).copied());
        match self.body.scope.lookup(name) {
            Lookup::Visible(id) => Some(id),
            // A local that shadows a global goes on doing so after its branch.
            Lookup::Hidden(id, _) => global.map(|global| {
                let same_type = self.binding(id).slot.ty == self.binding(global).slot.ty;
                if same_type { id } else { global }
            }),
            Lookup::Absent => global,
        }
    }

    /// The variable that an expression consists of.
    pub fn named_by(&self, expression: &ast::Expression) -> Option<BindingId> {
        match &expression.kind {
            ast::ExpressionKind::Name(name) => self.visible(name),
            _ => None,
        }
    }

    /// A name as an expression: a variable, or else a call with no arguments.
    pub fn name(&mut self, name: &Name) -> Typed {
        if let Some(id) = self.visible(name) {
            return self.read(id, name.span);
        }
        if let Some(&id) = self.function_names.get(&name.text) {
            return self.call_function(id, name.span, None, &[]);
        }
        if self.mode == Mode::Support
            && let Some(found) = self.support_name(name, &[], name.span)
        {
            return found;
        }
        self.report_unknown(name);
        Typed::broken(name.span)
    }

    pub fn read(&mut self, id: BindingId, span: Span) -> Typed {
        self.facts(id).reads += 1;
        self.require_parsed_flags(id, span);
        let binding = self.binding(id);
        let place = Place::whole(binding.variable);
        let mut value = binding.slot.typed(ExpressionKind::Read(place), span);
        value.proof = binding.facts.proof;
        if binding.facts.retyped {
            value.trust = Trust::Inferred;
        }
        self.body.reaches_outside |= matches!(binding.variable, VariableId::Global(_));
        value
    }

    /// Makes a new variable, and binds the name to it.
    pub fn introduce(&mut self, name: &Name, slot: Slot, origin: Origin) -> BindingId {
        let variable = Variable {
            name: name.text.to_string(),
            ty: slot.ty,
            span: name.span,
        };
        let variable = if self.body.function.is_some() {
            self.body.locals.push(variable);
            VariableId::Local(self.body.locals.len() as u32 - 1)
        } else {
            self.globals.push(variable);
            VariableId::Global(self.globals.len() as u32 - 1)
        };
        self.alias(name, variable, slot, origin)
    }

    /// Binds the name anew to a variable that exists.
    pub fn alias(
        &mut self,
        name: &Name,
        variable: VariableId,
        slot: Slot,
        origin: Origin,
    ) -> BindingId {
        self.require_not_a_thing(name, "variable");
        self.bindings.push(Binding {
            name: name.clone(),
            variable,
            slot,
            origin,
            facts: Facts::default(),
        });
        let id = BindingId(self.bindings.len() as u32 - 1);
        self.bind(&name.text, id);
        self.explain_early_use(name);
        id
    }

    pub fn bind(&mut self, name: &Rc<str>, id: BindingId) {
        self.body.scope.bind(name, id);
        let at_top = self.body.function.is_none() && self.body.depth == 0;
        if at_top && self.binding(id).origin != Origin::Loop {
            self.global_names.entry(name.clone()).or_insert(id);
        }
    }

    /// Reports a name that is no variable, once in each body.
    pub fn report_unknown(&mut self, name: &Name) {
        if self.body.scope.unknown.contains_key(&name.text) {
            return;
        }
        if self
            .function_above
            .is_some_and(|(_, above)| self.declares(above, name))
        {
            let message = format!("{} exists only inside its function", code(&name.text));
            self.report_outside_function(Diagnostic::error(name.span, message));
            return;
        }
        let diagnostic = self.unknown(name);
        let index = self.diagnostics.len();
        self.body.scope.unknown.insert(name.text.clone(), index);
        self.report(diagnostic);
    }

    fn unknown(&self, name: &Name) -> Diagnostic {
        let (quoted, spelled) = (code(&name.text), spelling(&name.text));
        if let Lookup::Hidden(id, header) = self.body.scope.lookup(&name.text) {
            return Diagnostic::error(name.span, format!("{quoted} may not exist here"))
                .related(self.binding(id).name.span, "it is declared here")
                .related(header, "but only in this branch")
                .help(format!(
                    "declare {quoted} above the `If`, or in every branch of it"
                ));
        }
        if let Some(&id) = self.thing_names.get(&name.text) {
            let thing = self.a(Type::Thing(id));
            return Diagnostic::error(name.span, format!("{quoted} is a type, not a variable"))
                .related(self.thing(id).name.span, "it is defined here")
                .help(format!("make one first: `{thing} called mine.`"));
        }
        if self.function_names.contains_key(&name.text) {
            return Diagnostic::error(name.span, format!("{quoted} is a function, not a variable"))
                .help("keep its result in a variable, and change that");
        }
        let diagnostic =
            Diagnostic::error(name.span, format!("there is no variable called {quoted}"));

        if let Some(diagnostic) = self.unshared_global(name) {
            return diagnostic;
        }
        let others = self.global_names.keys().chain(self.function_names.keys());
        let candidates = self.body.scope.names().chain(others.map(|name| &**name));
        match self.nearest(&name.text, candidates) {
            Some(meant) => diagnostic.help(format!("did you mean {}?", code(meant))),
            None if &*name.text == "number" => {
                diagnostic.help("`the number` stands for the variable of a `For each` loop")
            }
            None => diagnostic.help(format!(
                "declare it first, as in `a number called {spelled} is 0.`, \
                 or write \"{}\" if you meant a text",
                name.text
            )),
        }
    }

    /// For a function that names a top-level variable which is declared inside a clause.
    fn unshared_global(&self, name: &Name) -> Option<Diagnostic> {
        self.body.function?;
        let mut searched = self.globals.iter().take_while(|_| self.may_search());
        let global = searched.find(|global| global.name == *name.text)?;
        let message = format!("a function cannot see {}", code(&name.text));
        let diagnostic = Diagnostic::error(name.span, message)
            .related(global.span, "it belongs to a loop, a branch or a handler");
        Some(diagnostic.help("pass it as an argument, or declare it outside every clause"))
    }

    /// Rewords the error about an unknown name, now that its declaration has turned up.
    fn explain_early_use(&mut self, name: &Name) {
        let Some(index) = self.body.scope.unknown.remove(&name.text) else {
            return;
        };
        let earlier = &mut self.diagnostics[index];
        if earlier.related.is_empty() {
            let message = format!("{} is used before it is declared", code(&name.text));
            *earlier = Diagnostic::error(earlier.primary.span, message)
                .related(name.span, "it is declared here")
                .help("sentences run in order, so move the declaration above this one");
        }
    }

    /// Whether a function has a parameter or variable of this name.
    fn declares(&self, function: &ast::Function, name: &Name) -> bool {
        let mut parameters = function.parameters.iter();
        let mut found = parameters.any(|parameter| parameter.name.text == name.text);
        if self.may_search() {
            each_statement(&function.body, &mut |statement| {
                if self.may_search()
                    && let StatementKind::Declare(declaration) = &statement.kind
                {
                    found |= declaration.name.text == name.text;
                }
            });
        }
        found
    }

    /// Reports a sentence that seems to belong to the function above it, with why it does not.
    /// One report covers the function, whose result is not to be trusted either.
    pub fn report_outside_function(&mut self, diagnostic: Diagnostic) {
        let Some((id, function)) = self.function_above else {
            return self.report(diagnostic);
        };
        let result = &mut self.functions[id.0 as usize].result;
        if std::mem::replace(result, Slot::BROKEN).is_broken() {
            return;
        }
        let name = code(&function.name.text);
        let diagnostic = diagnostic.label(format!("this is outside {name}"));
        self.report(match function.ending {
            Ending::BlankLine(span) => diagnostic
                .related(span, format!("this blank line ends {name}"))
                .help("remove the blank line if this sentence belongs to the function"),
            Ending::Return(span) => diagnostic
                .related(span, format!("this `Return` ends {name}"))
                .help("move this sentence above the `Return` if it belongs to the function"),
            Ending::Definition(_) | Ending::EndOfFile => diagnostic,
        });
    }
}
