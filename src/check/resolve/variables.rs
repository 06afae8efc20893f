//! Finds what a name means, and gives new names their variables.

use std::rc::Rc;

use super::Resolver;
use super::scope::{Lookup, Scope, SetAside};
use crate::check::symbols::{Binding, BindingId, Origin, Symbol};
use crate::check::tree::{Type, Variable, VariableId};
use crate::check::typed::Slot;
use crate::check::usage::Usage;
use crate::source::Span;
use crate::syntax::ast::{self, Name};
use crate::syntax::unqualified;

/// What the variable of `For each number` is called, apart from any variable called `'number'`.
const COUNTER: &str = "the number";

impl Resolver<'_> {
    /// The variable that a name stands for here.
    pub fn visible(&self, name: &Name) -> Option<BindingId> {
        if &*name.text != "number" {
            return self.variable_called(name);
        }
        let (text, span) = (COUNTER.into(), name.span);
        let (own, counter) = (
            self.variable_called(name),
            self.variable_called(&Name { text, span }),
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

    /// The name that a `For each` binds.
    pub fn loop_name(&self, written: &Name) -> Name {
        let mut name = written.clone();
        if self.is_counter(&name) {
            name.text = COUNTER.into();
        }
        name
    }

    /// Whether this is `the number`, which belongs to a loop, and not a variable called `'number'`.
    fn is_counter(&self, name: &Name) -> bool {
        &*name.text == "number" && !self.words().quoted(name.span).starts_with('\'')
    }

    fn variable_called(&self, name: &Name) -> Option<BindingId> {
        let global = || self.modules.variable(name);
        match self.body.scope.lookup(&name.text) {
            Lookup::Visible(id) => Some(id),
            // A local that shadows a global goes on doing so after its branch.
            Lookup::Hidden(id, _) => global().map(|global| {
                let same_type =
                    self.symbols.binding(id).slot.ty == self.symbols.binding(global).slot.ty;
                if same_type { id } else { global }
            }),
            Lookup::Absent => global(),
        }
    }

    /// The variable that an expression consists of.
    pub fn named_by(&self, expression: &ast::Expression) -> Option<BindingId> {
        match &expression.kind {
            ast::ExpressionKind::Name(name) => self.visible(name),
            _ => None,
        }
    }

    /// Makes a new variable, and binds the name to it.
    pub fn introduce(&mut self, name: &Name, slot: Slot, origin: Origin) -> BindingId {
        let variable = Variable {
            name: name.text.to_string(),
            ty: slot.ty,
            span: name.span,
            is_changeable: matches!(origin, Origin::ChangeableParameter | Origin::ChangeableLoop),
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
        self.symbols.bindings.push(Binding {
            name: name.clone(),
            variable,
            slot,
            origin,
            usage: Usage::default(),
        });
        let id = BindingId(self.symbols.bindings.len() as u32 - 1);
        self.bind(&name.text, id);
        self.explain_early_use(name);
        if unqualified(&name.text).0.is_some() {
            self.report_unknown(name);
        }
        id
    }

    pub(super) fn bind(&mut self, name: &Rc<str>, id: BindingId) {
        self.body.scope.bind(name, id);
        let at_top = self.body.function.is_none() && self.body.depth == 0;
        let is_new = || (self.modules.defined_in(self.module, name, Symbol::variable)).is_none();
        let origin = self.symbols.binding(id).origin;
        if at_top && !matches!(origin, Origin::Loop | Origin::ChangeableLoop) && is_new() {
            self.modules.define(self.module, name, Symbol::Variable(id));
        }
    }

    /// A variable with no name in the program, which lives in the current body.
    pub fn temporary(&mut self, ty: Type, span: Span) -> VariableId {
        self.body.locals.push(Variable {
            name: String::new(),
            ty,
            span,
            is_changeable: false,
        });
        VariableId::Local(self.body.locals.len() as u32 - 1)
    }

    /// A variable that the program cannot name. Unlike a temporary, it may outlast its sentence.
    pub fn hidden(&mut self, ty: Type, span: Span) -> VariableId {
        let name = Variable::HIDDEN.into();
        self.body.locals.push(Variable {
            name,
            ty,
            span,
            is_changeable: false,
        });
        VariableId::Local(self.body.locals.len() as u32 - 1)
    }

    /// A top-level variable that the program cannot name. Gives its index.
    pub fn hidden_global(&mut self, ty: Type) -> u32 {
        self.globals.push(Variable {
            name: "(hidden)".into(),
            ty,
            span: Span::default(),
            is_changeable: false,
        });
        self.globals.len() as u32 - 1
    }

    /// At the end of the top level, those that a later sentence or any function could name, in order.
    pub fn top_level_bindings(&self) -> Vec<BindingId> {
        let scopes = self.other_scopes.values().chain([&self.body.scope]);
        let mut all: Vec<_> = scopes.flat_map(Scope::bindings).collect();
        all.extend(self.modules.variables());
        all.sort_unstable();
        all.dedup();
        all
    }

    /// Binds the name again to a variable that it has had, as a second declaration does.
    pub fn rebind(&mut self, name: &Name, id: BindingId) {
        self.note_reference(name.span, Symbol::Variable(id));
        self.bind(&name.text, id);
    }

    /// Notes what a name means now, for a variable that will have it only for a while.
    pub fn set_aside(&self, name: &Name) -> SetAside {
        self.body.scope.set_aside(&name.text)
    }

    pub fn restore(&mut self, name: SetAside) {
        self.body.scope.restore(name);
    }

    /// Whether a name that is visible is that of a variable which some other file offers.
    pub fn is_another_modules(&self, name: &Name) -> bool {
        matches!(self.lookup(name), Lookup::Absent) && &*name.text != "number"
    }

    /// What the current body itself declares under this name.
    pub fn lookup(&self, name: &Name) -> Lookup {
        self.body.scope.lookup(&name.text)
    }
}
