//! An entry of `vox repl`: bringing back what earlier ones left, and saving what this one leaves.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use super::tuples;
use crate::check::earlier::{self, Earlier, Form, stored_size};
use crate::check::elements::{Extraction, Graph, Node};
use crate::check::symbols::{BindingId, Origin};
use crate::check::tree::{
    self, Block, Expression, FunctionId, Lasting, StatementKind, ThingId, Type, VariableId,
};
use crate::check::typed::{Slot, Trust};
use crate::check::wording::{code, few, listed};
use crate::diagnostic::Diagnostic;
use crate::runtime::constant;
use crate::source::Span;
use crate::syntax::{ast, spelling};

#[derive(Default)]
pub struct Session {
    /// The place in the store of each global that starts as an earlier entry left it.
    places: FxHashMap<u32, u32>,
    /// Likewise of each kind of function's names.
    option_tables: FxHashMap<ThingId, u32>,
    /// The variables that have a name as the top level ends.
    pub named: Vec<BindingId>,
    has_echoed: bool,
}

impl<'a> Checker<'a> {
    /// Declares the earlier variables. The block gets the sentences that any of them needs first.
    pub fn recall_earlier(&mut self, earlier: &Earlier, block: &mut Block) {
        let things = self.recall_things(earlier);
        let rename = |ty| renamed(&things, ty);
        let moved = self.graph.recall(&earlier.facts, rename);
        for (old, &new) in &things {
            let both = earlier.things[old].within.iter().zip(self.within(new));
            for (saved, own) in both.filter_map(|(saved, own)| saved.node.zip(own.node)) {
                self.graph.share(moved(saved), own);
            }
        }
        for variable in &earlier.variables {
            let node = variable.slot.node.map(moved);
            self.recall_variable(variable, rename(variable.slot.ty), node, block);
        }
        for &(place, ty) in &earlier.discarded {
            self.stored_global(ty, place);
        }
    }

    /// What each has become. One that has changed is left out, and is an error if a variable holds one.
    fn recall_things(&mut self, earlier: &Earlier) -> FxHashMap<ThingId, ThingId> {
        let mut saved: Vec<_> = earlier.things.iter().collect();
        saved.sort_by_key(|(id, _)| id.0);
        let mut things = FxHashMap::default();
        for (&old, thing) in saved {
            let span = thing.name.span;
            let form = match &thing.form {
                Form::Defined | Form::Kind(..) => {
                    things.extend(self.recall_defined(earlier, old).map(|new| (old, new)));
                    continue;
                }
                Form::Tuple => tuples::Form::Tuple,
                Form::Channel => tuples::Form::Channel,
                Form::Thread(name) => {
                    let function = name
                        .as_ref()
                        .and_then(|it| self.resolver.function_named(it));
                    tuples::Form::Thread(function)
                }
            };
            let parts = thing.within.iter().map(|it| renamed(&things, it.ty));
            if let Some(parts) = parts.collect()
                && let Type::Thing(new) = self.structural(form, parts, span)
            {
                things.insert(old, new);
            }
        }
        things
    }

    fn recall_defined(&mut self, earlier: &Earlier, old: ThingId) -> Option<ThingId> {
        let thing = &earlier.things[&old];
        let now = self.resolver.thing_named(&thing.name);
        let Some(id) = now.filter(|&it| self.thing(it).name.span == thing.name.span) else {
            let change = now.map(|it| self.thing(it).name.span);
            self.refuse_change(earlier, old, &thing.name, change);
            return None;
        };
        if let Form::Kind(functions, place) = &thing.form {
            self.session.option_tables.insert(id, *place);
            for name in functions {
                let now = self.resolver.function_named(name);
                if !now.is_some_and(|function| self.hold_again(function, id)) {
                    let change = now.map(|it| self.signature(it).name.span);
                    self.refuse_change(earlier, old, name, change);
                }
            }
        }
        Some(id)
    }

    /// `name` is that of a thing, or of a function of that kind. `change` is its new definition.
    fn refuse_change(
        &mut self,
        earlier: &Earlier,
        thing: ThingId,
        name: &ast::Name,
        change: Option<Span>,
    ) {
        let holders: Vec<_> = earlier.holders(thing).map(|it| &*it.text).collect();
        if holders.is_empty() {
            return;
        }
        let is_function = name.span != earlier.things[&thing].name.span;
        let what = match (change, is_function) {
            (None, _) => "must stay defined",
            (Some(_), true) => "must keep its types",
            (Some(_), false) => "cannot change",
        };
        let (quoted, held) = (code(&name.text), if is_function { "it" } else { "one" });
        let quoted_holders = listed(few(holders.iter().map(|it| code(it))), "and");
        let message = format!("{quoted} {what} while {quoted_holders} may hold {held}");
        let names: Vec<_> = holders.into_iter().map(spelling).collect();
        let help = format!("enter `:forget {}` first", names.join(" "));
        self.report(Diagnostic::error(change.unwrap_or_default(), message).help(help));
    }

    fn recall_variable(
        &mut self,
        saved: &earlier::Variable,
        ty: Option<Type>,
        node: Option<Node>,
        block: &mut Block,
    ) {
        let name = &saved.name;
        self.resolver.enter_top_level(name.span);
        let Some(ty) = ty else {
            self.resolver.introduce(name, Slot::BROKEN, saved.origin);
            return;
        };
        let mut slot = Slot {
            ty,
            node,
            ..saved.slot
        };
        if let Some(node) = node.filter(|_| slot.is_inferred()) {
            self.graph.add(node, ty);
            slot.ty = self.graph.assume(name.span, node, ty);
        }
        let id = self.resolver.introduce(name, slot, saved.origin);
        let usage = self.usage(id);
        (usage.writes, usage.retyped) = (2, saved.is_retyped);
        match self.binding(id).variable {
            VariableId::Global(global) if slot.ty == ty => {
                self.session.places.insert(global, saved.place);
            }
            // This entry gives it another type too, and so it becomes a `Value`.
            variable => {
                let old = self.stored_global(ty, saved.place);
                let value = Expression::read(old, ty).converted(slot.ty);
                block.push(StatementKind::Declare { variable, value }.at(name.span));
            }
        }
    }

    /// One with no name, which is released as the entry ends.
    fn stored_global(&mut self, ty: Type, place: u32) -> VariableId {
        let global = self.resolver.hidden_global(ty);
        self.session.places.insert(global, place);
        VariableId::Global(global)
    }

    fn within(&self, id: ThingId) -> Vec<Slot> {
        let thing = self.thing(id);
        match thing.conduit {
            Some(conduit) => vec![conduit.item],
            None => thing.fields.iter().map(|field| field.slot).collect(),
        }
    }

    /// The trees of the functions that the top level reaches. Any other is left empty.
    pub fn called_functions(
        &mut self,
        definitions: &[(FunctionId, &'a ast::Function)],
    ) -> Vec<tree::Function> {
        let mut trees = vec![None; definitions.len()];
        let mut has_found = true;
        while std::mem::take(&mut has_found) {
            for (tree, &(id, definition)) in trees.iter_mut().zip(definitions).rev() {
                if tree.is_none() && self.signature(id).called {
                    (*tree, has_found) = (Some(self.function(id, definition)), true);
                }
            }
        }
        trees.into_iter().map(Option::unwrap_or_default).collect()
    }

    pub fn is_echoed(&self, sentence: Span) -> bool {
        (self.options.prompt.as_ref()).is_some_and(|it| it.echoed == Some(sentence))
    }

    /// An expression that is a whole entry prints its value, if it has one.
    pub fn echo(&mut self, source: &ast::Expression) -> StatementKind {
        let mut value = match &source.kind {
            ast::ExpressionKind::Call(call)
                if call.arguments.is_empty() && self.is_only_read(&call.name) =>
            {
                self.name(&call.name)
            }
            _ => self.expression(source),
        };
        if let ast::ExpressionKind::Possessive(field) = &source.kind
            && field.arguments.is_empty()
            && self.takes_nothing(value.ty())
        {
            value = self.call_held(value, &field.member, &[], source.span);
        }
        let is_call = matches!(value.tree.kind, tree::ExpressionKind::Call { .. });
        let has_no_form = value.ty() == Type::Timer || self.conduit(value.ty()).is_some();
        if value.tree.is_nothing() || value.ty() != Type::Void && !(is_call && has_no_form) {
            if let Trust::Undeclared(_) = value.trust {
                value.trust = Trust::Inferred;
            }
            self.session.has_echoed = true;
            let (parts, newline) = (self.rendered(value), true);
            return StatementKind::Print { parts, newline };
        }
        StatementKind::Evaluate(value.tree)
    }

    /// Whether a name that stands as a sentence is no call.
    fn is_only_read(&self, name: &ast::Name) -> bool {
        match self.resolver.visible(name) {
            Some(id) => !self.takes_nothing(self.binding(id).slot.ty),
            None => self.resolver.function_named(name).is_none(),
        }
    }

    fn takes_nothing(&self, ty: Type) -> bool {
        let kind = self.resolver.symbols.kind(ty);
        kind.is_some_and(|(_, kind)| kind.parameters.is_empty())
    }

    /// What the entry leaves, and what its code must do about that. `graph` is not yet solved.
    pub fn save_for_later(&mut self, earlier: &Earlier, graph: Graph) -> (Earlier, tree::Entry) {
        let mut saver = Saver {
            extraction: Extraction::new(graph),
            pending: Vec::new(),
            stored_bytes: (earlier.stored_bytes).max(constant!("first stored variable") as u32),
        };
        let (mut later, mut entry) = (Earlier::default(), tree::Entry::default());
        entry.is_echo = self.session.has_echoed;
        let mut kept = FxHashSet::default();
        for &id in &self.session.named {
            let binding = self.binding(id);
            let VariableId::Global(global) = binding.variable else {
                continue;
            };
            if !kept.insert(global) {
                continue;
            }
            let mut parts = Vec::new();
            self.add_parts(binding.slot.ty, &mut parts);
            let restored = self.session.places.get(&global).copied();
            let size = parts.iter().copied().map(stored_size).sum();
            let place = restored.unwrap_or_else(|| saver.reserve(size));
            entry.variables.push(Lasting {
                global,
                place,
                is_restored: restored.is_some(),
                is_kept: true,
            });
            let modules = &self.resolver.modules;
            later.variables.push(earlier::Variable {
                name: binding.name.clone(),
                slot: saver.slot(binding.slot),
                noun: self.words().a(binding.slot.ty).into(),
                origin: match binding.origin {
                    Origin::Flag => Origin::Declaration,
                    other => other,
                },
                is_retyped: binding.usage.retyped,
                is_sealed: modules.is_sealed(modules.at(binding.name.span)),
                place,
                parts: parts.into(),
            });
        }
        let unnamed = self.session.places.iter().filter(|it| !kept.contains(it.0));
        entry
            .variables
            .extend(unnamed.map(|(&global, &place)| Lasting {
                global,
                place,
                is_restored: true,
                is_kept: false,
            }));
        entry.variables.sort_by_key(|it| it.global);

        let mut visited = FxHashSet::default();
        while let Some((ty, node)) = saver.pending.pop() {
            if let Some(node) = node.filter(|&it| visited.insert(it)) {
                let (ty, links) = saver.extraction.facts.contents(node);
                let links = links.map(|it| (None, Some(it)));
                saver.pending.extend(links.chain([(ty, None)]));
            }
            if let Some(Type::Thing(id)) = ty
                && !later.things.contains_key(&id)
            {
                let thing = self.saved_thing(id, &mut saver);
                if let Form::Kind(_, place) = thing.form {
                    entry.option_tables.push((id, place));
                }
                later.things.insert(id, thing);
            }
        }
        if i64::from(saver.stored_bytes) > constant!("store size") {
            let limit = constant!("store size") >> 20;
            let message = format!("a session's variables may take at most {limit} MiB in all");
            let help = "keep the things in a list, whose elements do not count";
            self.report(Diagnostic::error(Span::default(), message).help(help));
        }
        (later.facts, later.stored_bytes) = (saver.extraction.facts, saver.stored_bytes);
        (later, entry)
    }

    fn saved_thing(&self, id: ThingId, saver: &mut Saver) -> earlier::Thing {
        let name_of = |function| self.signature(function).name.clone();
        let form = match (self.tuples.form_of(id), &self.thing(id).kind) {
            (Some(tuples::Form::Tuple), _) => Form::Tuple,
            (Some(tuples::Form::Channel), _) => Form::Channel,
            (Some(tuples::Form::Thread(function)), _) => Form::Thread(function.map(name_of)),
            (None, Some(kind)) => {
                let names = kind.functions.iter().map(|it| name_of(it.0)).collect();
                let place = self.session.option_tables.get(&id).copied();
                Form::Kind(names, place.unwrap_or_else(|| saver.reserve(8)))
            }
            (None, None) => Form::Defined,
        };
        earlier::Thing {
            name: self.thing(id).name.clone(),
            form,
            within: self
                .within(id)
                .into_iter()
                .map(|it| saver.slot(it))
                .collect(),
        }
    }

    fn add_parts(&self, ty: Type, parts: &mut Vec<Type>) {
        match ty {
            Type::Thing(id) => {
                let fields = self.thing(id).fields.iter();
                fields.for_each(|field| self.add_parts(field.slot.ty, parts))
            }
            _ => parts.push(ty),
        }
    }
}

fn renamed(things: &FxHashMap<ThingId, ThingId>, ty: Type) -> Option<Type> {
    match ty {
        Type::Thing(id) => things.get(&id).copied().map(Type::Thing),
        _ => Some(ty),
    }
}

struct Saver {
    extraction: Extraction,
    /// The types and nodes that have been saved, whose things are yet to be.
    pending: Vec<(Option<Type>, Option<Node>)>,
    stored_bytes: u32,
}

impl Saver {
    fn slot(&mut self, slot: Slot) -> Slot {
        let node = slot.node.map(|it| self.extraction.copy(it));
        self.pending.push((Some(slot.ty), node));
        Slot { node, ..slot }
    }

    fn reserve(&mut self, bytes: u32) -> u32 {
        let place = self.stored_bytes;
        self.stored_bytes = place.saturating_add(bytes);
        place
    }
}
