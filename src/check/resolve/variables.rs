//! Finds what a name means, and gives new names their variables.

use std::rc::Rc;

use super::scope::{Binding, BindingId, Lookup, Origin};
use crate::check::infer::proofs::Facts;
use crate::check::infer::{Checker, Mode};
use crate::check::tree::{ExpressionKind, Place, Variable, VariableId};
use crate::check::typed::{Slot, Trust, Typed};
use crate::source::Span;
use crate::syntax::ast::{self, Name};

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
        let counting = loops().find(|it| it.counts_a_range || Some(it.id) == counter);
        counting
            .or(loops().next())
            .map(|it| it.id)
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
}
