//! Functions as values.
//!
//! The whole program is known, so a kind of function is a choice among the functions that are ever given
//! to it. Each call through one gets a forwarder of its own, which tests the choice and calls directly.
//! So no later stage meets a call to an unknown function, and where the choice is a constant the
//! optimiser is left with one call, which it may inline.

use rustc_hash::FxHashMap;

use super::Checker;
use super::choices::option;
use super::definitions::Target;
use crate::check::symbols::Kind;
use crate::check::tree::{Expression, ExpressionKind, FunctionId, ThingId, Type};
use crate::check::typed::{Slot, Typed};
use crate::check::wording::{code, counted, listed};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{self, Item, Name};

#[derive(Default)]
pub struct FunctionValues {
    kinds: Vec<ThingId>,
    /// The functions that are named where no one kind fits, and whether each has since been given a
    /// kind by where it goes.
    open: FxHashMap<Span, (FunctionId, bool)>,
    /// The value that stands for each function of each kind.
    positions: FxHashMap<(ThingId, FunctionId), u32>,
}

impl Checker<'_> {
    /// Enough of it for things to hold one.
    pub fn begin_kind(&mut self, id: ThingId, source: &ast::Thing) {
        self.give_hidden_field(id, source);
        self.function_values.kinds.push(id);
    }

    /// Comes after all things, as a function may take the very thing that holds it.
    pub fn define_kinds(&mut self, items: &[Item]) {
        self.resolver.enter_item(items.len());
        for id in self.function_values.kinds.clone() {
            let Item::Thing(ast::Thing {
                signature: Some(source),
                ..
            }) = &items[self.thing(id).position]
            else {
                continue;
            };
            let parameter = |(index, ty): (usize, &ast::Type)| {
                let (text, span) = (format!("argument_{index}").into(), ty.span);
                (Name { text, span }, self.slot_of(ty))
            };
            let parameters = (1..).zip(&source.parameters).map(parameter).collect();
            let result = match &source.result {
                _ if source.is_invalid => Slot::BROKEN,
                Some(ty) => self.slot_of(ty),
                None => self.stated_slot(Type::Void),
            };
            let functions = Vec::new();
            self.resolver.symbols.thing_mut(id).kind = Some(Kind {
                parameters,
                result,
                functions,
            });
        }
    }

    /// A function whose name stands where it cannot be a call. `None` if the program has no kinds.
    pub fn function_value(&mut self, id: FunctionId, span: Span) -> Option<Typed> {
        let kinds = &self.function_values.kinds;
        if kinds.is_empty() {
            return None;
        }
        self.note_call(id);
        if let [only] = self.kinds_fitting(id)[..] {
            return Some(self.hold(id, only, span));
        }
        self.function_values.open.entry(span).or_insert((id, false));
        Some(Typed::broken(span))
    }

    /// The function, if this is a call that is written as its name alone.
    pub fn bare_call(&self, value: &Typed) -> Option<FunctionId> {
        match &value.tree.kind {
            ExpressionKind::Call {
                function,
                arguments,
            } if arguments.is_empty() => Some(*function),
            _ => None,
        }
    }

    /// Where this kind is wanted, `nothing` and a function's name are values of it.
    pub fn settle_function(&mut self, value: Typed, kind: ThingId) -> Typed {
        if value.tree.is_nothing() {
            return option(kind, 0, value.span);
        }
        let named = match self.function_values.open.get_mut(&value.span) {
            _ if value.ty() == Type::Thing(kind) => None,
            Some((id, is_settled)) if value.is_broken() => {
                *is_settled = true;
                Some(*id)
            }
            _ => self
                .bare_call(&value)
                .or_else(|| self.held_literally(&value)),
        };
        match named {
            Some(id) if self.fits(id, kind) => self.hold(id, kind, value.span),
            Some(id) => self.refuse(self.misfit(id, kind, value.span)),
            None => value,
        }
    }

    fn held_literally(&self, value: &Typed) -> Option<FunctionId> {
        let (_, kind) = self.resolver.symbols.kind(value.ty())?;
        let ExpressionKind::Thing(fields) = &value.tree.kind else {
            return None;
        };
        let ExpressionKind::Number(position @ 1..) = fields.first()?.1.kind else {
            return None;
        };
        Some(kind.functions[position as usize - 1].0)
    }

    fn kinds_fitting(&self, id: FunctionId) -> Vec<ThingId> {
        let kinds = self.function_values.kinds.iter().copied();
        kinds.filter(|&kind| self.fits(id, kind)).collect()
    }

    fn fits(&self, id: FunctionId, kind: ThingId) -> bool {
        let (function, Some(kind)) = (self.signature(id), &self.thing(kind).kind) else {
            return false;
        };
        let agrees = |(own, wanted): (Slot, Slot)| {
            own.is_broken() || wanted.is_broken() || own.ty == wanted.ty && !own.is_inferred()
        };
        kind.result.is_broken()
            || function.parameters.len() == kind.parameters.len()
                && function.changeable.is_empty()
                && slots(&function.parameters, function.result)
                    .zip(slots(&kind.parameters, kind.result))
                    .all(agrees)
    }

    fn hold(&mut self, id: FunctionId, kind: ThingId, span: Span) -> Typed {
        let function = self.signature(id);
        let (name, own) = (
            function.name.text.clone(),
            Vec::from_iter(slots(&function.parameters, function.result)),
        );
        let Some(held) = &mut self.resolver.symbols.thing_mut(kind).kind else {
            return Typed::broken(span);
        };
        let position = self
            .function_values
            .positions
            .entry((kind, id))
            .or_insert_with(|| {
                for (own, common) in own.into_iter().zip(slots(&held.parameters, held.result)) {
                    if let Some((own, common)) = own.node.zip(common.node) {
                        self.graph.share(own, common);
                    }
                }
                held.functions.push((id, name));
                held.functions.len() as u32
            });
        option(kind, *position, span)
    }

    /// Gives a kind the next of the functions that an earlier entry of `vox repl` gave it, if that still fits.
    pub fn hold_again(&mut self, id: FunctionId, kind: ThingId) -> bool {
        self.note_call(id);
        self.fits(id, kind) && !self.hold(id, kind, Span::default()).is_broken()
    }

    fn misfit(&self, id: FunctionId, kind: ThingId, span: Span) -> Diagnostic {
        let (function, thing) = (self.signature(id), self.thing(kind));
        let (name, wanted) = (code(&function.name.text), self.words().a(Type::Thing(kind)));
        let mut error = Diagnostic::error(span, format!("{name} is not {wanted}")).related(
            function.name.span,
            format!(
                "it {}",
                self.spelled_signature(&function.parameters, function.result)
            ),
        );
        if let Some(kind) = &thing.kind {
            let signature = self.spelled_signature(&kind.parameters, kind.result);
            error = error.related(thing.name.span, format!("{wanted} {signature}"));
        }
        error.help(match function.changeable.is_empty() {
            true => "state just those types in its definition, or write a function that does and calls it",
            false => "a function with a changeable parameter cannot be a value; have it return the new value",
        })
    }

    fn spelled_signature(&self, parameters: &[(Name, Slot)], result: Slot) -> String {
        let a = |slot: Slot| match slot.ty {
            _ if slot.is_inferred() => "something of no stated type".into(),
            Type::Void => "nothing".into(),
            ty => self.words().a(ty),
        };
        let taken = match parameters {
            [] => "nothing".into(),
            _ => listed(parameters.iter().map(|&(_, slot)| a(slot)), "and"),
        };
        format!("takes {taken}, and gives {}", a(result))
    }

    pub fn report_open_functions(&mut self) {
        let open = std::mem::take(&mut self.function_values.open).into_iter();
        for (span, (id, _)) in open.filter(|&(_, (_, is_settled))| !is_settled) {
            let function = self.signature(id);
            let error = match self.kinds_fitting(id)[..] {
                [one, other, ..] => {
                    let [one, other] = [one, other].map(|it| self.words().a(Type::Thing(it)));
                    let name = code(&function.name.text);
                    Diagnostic::error(span, format!("{name} could be {one} or {other}")).help(
                        format!("give it to a variable first: `{one} called NAME is ...`"),
                    )
                }
                _ if function.parameters.is_empty() => self.no_result(id, span),
                _ => self.wrong_count(id, 0, span),
            };
            self.report(error);
        }
    }

    /// A read of the variable of this name, if it holds a function, which is to be given so many arguments.
    pub fn held_function(&mut self, name: &Name, count: usize) -> Option<Typed> {
        if self.function_values.kinds.is_empty() {
            return None;
        }
        let id = self.resolver.visible(name)?;
        let slot = self.binding(id).slot;
        if let (Type::Value, true, Some(node)) = (slot.ty, slot.is_inferred(), slot.node) {
            // It may walk a list that nothing ever fills.
            let takes_them = |&&kind: &&ThingId| {
                self.thing(kind)
                    .kind
                    .as_ref()
                    .is_some_and(|it| it.parameters.len() == count)
            };
            let kind = self.function_values.kinds.iter().find(takes_them).copied();
            kind.into_iter()
                .for_each(|kind| self.graph.guess(node, Type::Thing(kind)));
        }
        self.resolver.symbols.kind(slot.ty)?;
        Some(self.read(id, name.span))
    }

    /// A forwarder for one call, which takes the function and then its arguments.
    pub fn dispatcher(&mut self, held: &Typed, name: &Name) -> Option<FunctionId> {
        let (id, kind) = self.resolver.symbols.kind(held.ty())?;
        let (mut parameters, result) = (kind.parameters.clone(), kind.result);
        parameters.insert(0, (name.clone(), self.stated_slot(Type::Thing(id))));
        Some(self.forwarder(name, parameters, result, Target::Held(id)))
    }

    pub fn call_held(
        &mut self,
        held: Typed,
        name: &Name,
        sources: &[ast::Expression],
        span: Span,
    ) -> Typed {
        let Some((id, kind)) = self
            .resolver
            .symbols
            .kind(held.ty())
            .filter(|it| !it.1.result.is_broken())
        else {
            self.check_arguments(sources);
            return Typed::broken(span);
        };
        let wanted = kind.parameters.len();
        let sources = match sources {
            [only] if wanted == 0 && matches!(only.kind, ast::ExpressionKind::Nothing) => &[],
            _ => sources,
        };
        if sources.len() != wanted {
            let (quoted, noun) = (code(&name.text), self.words().a(held.ty()));
            let message = format!(
                "{quoted} takes {}, but is given {}",
                counted(wanted, "argument"),
                sources.len()
            );
            let help = format!(
                "{noun} {}",
                self.spelled_signature(&kind.parameters, kind.result)
            );
            let error = Diagnostic::error(span, message)
                .related(self.thing(id).name.span, "its kind is defined here");
            self.check_arguments(sources);
            return self.refuse(error.help(help));
        }
        match self.dispatcher(&held, name) {
            Some(function) => self.call_function(function, span, Some(held), sources),
            None => Typed::broken(span),
        }
    }

    /// An expression that is a whole sentence. If it only reads a function from a field, that is called.
    pub fn performed(&mut self, source: &ast::Expression) -> Expression {
        let value = self.expression(source);
        let is_read = matches!(
            value.tree.kind,
            ExpressionKind::Read(_) | ExpressionKind::Field { .. }
        );
        match &source.kind {
            ast::ExpressionKind::Possessive(field)
                if is_read && self.resolver.symbols.kind(value.ty()).is_some() =>
            {
                self.call_held(value, &field.member, &[], source.span).tree
            }
            _ => value.tree,
        }
    }
}

fn slots(parameters: &[(Name, Slot)], result: Slot) -> impl Iterator<Item = Slot> {
    parameters.iter().map(|&(_, slot)| slot).chain([result])
}
