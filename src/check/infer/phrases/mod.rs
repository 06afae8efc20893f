//! System sentences and properties: chooses a row's routine, and types the call from its signature.

pub mod effects;
pub mod support;
pub mod system_call;

use crate::check::elements::UNKNOWABLE;
use crate::check::infer::Checker;
use crate::check::infer::conversions::Destination;
use crate::check::infer::proofs::Descriptor;
use crate::check::resolve::scope::{Lookup, Origin};
use crate::check::tree::{
    Block, Expression, ExpressionKind, Place, Statement, StatementKind, Type,
};
use crate::check::typed::{Trust, Typed};
use crate::check::wording::listed;
use crate::diagnostic::Diagnostic;
use crate::runtime::{self, Routine};
use crate::source::Span;
use crate::syntax::ast::{Argument, Name, PhraseUse};
use crate::syntax::phrases::{BARE_REMOVAL, Phrase};
use effects::Effect;

/// A call to a support routine of one parameter, whose types the caller knows.
pub fn routine(name: &'static str, argument: Expression, result: Type) -> Expression {
    let arguments = vec![argument];
    ExpressionKind::Routine { name, arguments }.of(result)
}

/// A call to a support routine that is made for its effect.
pub fn effect(name: &'static str, arguments: Vec<Expression>) -> Expression {
    let result = runtime::routine(name).map_or(Type::Number, |routine| routine.result);
    ExpressionKind::Routine { name, arguments }.of(result)
}

/// How poorly an argument suits a parameter, if it does at all.
fn cost(argument: &Typed, parameter: Type) -> Option<u32> {
    let dynamic = argument.is_dynamic() && !argument.tree.is_nothing();
    match (argument.ty(), parameter) {
        (from, to) if from == to || argument.is_broken() => Some(0),
        (Type::Buffer, Type::Text) | (Type::Number, Type::Float) => Some(1),
        (from, Type::Value) if from.has_tag() || matches!(from, Type::Buffer | Type::Time) => {
            Some(2)
        }
        (Type::Value, _) | (_, Type::Value) if !dynamic => None,
        // Of the types that a `value` might hold, a whole number is the one that can lose something.
        (Type::Value, Type::Number) => Some(4),
        (Type::Value, to) if to.has_tag() => Some(3),
        (_, to) if dynamic && to.has_tag() => Some(5),
        _ => None,
    }
}

/// A row's routines, without one that is for a `value` where the type is stated.
fn candidates(
    row: &Phrase,
    arguments: &[Option<&Typed>],
) -> impl Iterator<Item = &'static Routine> {
    row.routines
        .iter()
        .copied()
        .filter(|name| match effects::of(name) {
            Some(Effect::DispatchesOn(index)) => arguments[index].is_none_or(Typed::is_dynamic),
            Some(Effect::DispatchesOnAmounts) => {
                let given = || arguments.iter().flatten();
                given().any(|it| it.is_dynamic()) && given().all(|it| it.ty() != Type::Float)
            }
            _ => true,
        })
        .filter_map(runtime::routine)
}

impl Checker<'_> {
    /// The row's routine that best suits the arguments, and the first of several that do equally.
    /// An argument that is `None` takes any type.
    pub fn overload(&self, row: &Phrase, arguments: &[Option<&Typed>]) -> Option<&'static Routine> {
        let mut best: Option<(u32, &Routine)> = None;
        for routine in candidates(row, arguments) {
            let item = effects::of(routine.name).and_then(Effect::item);
            let pairs = arguments.iter().zip(routine.parameters).enumerate();
            let costs = pairs.map(|(index, (argument, &ty))| match argument {
                Some(argument)
                    if item == Some(index) && matches!(argument.ty(), Type::Thing(_)) =>
                {
                    Some(2)
                }
                Some(argument) => cost(argument, ty),
                None => Some(0),
            });
            match costs.sum::<Option<u32>>() {
                _ if routine.parameters.len() != arguments.len() => {}
                Some(0) => return Some(routine),
                Some(total) if best.as_ref().is_none_or(|(least, _)| total < *least) => {
                    best = Some((total, routine));
                }
                _ => {}
            }
        }
        best.map(|(_, routine)| routine)
    }

    /// A phrase that is a whole sentence, whose result may go to a name.
    pub fn sentence(&mut self, source: &PhraseUse, span: Span, block: &mut Block) -> StatementKind {
        let value = self.phrase(source, span, block);
        let Some(name) = &source.result else {
            return StatementKind::Evaluate(value.tree);
        };
        let descriptor = match &value.tree.kind {
            ExpressionKind::Routine { name, arguments }
                if effects::of(name) == Some(Effect::AdoptsDescriptor) =>
            {
                Some(match arguments[0].kind {
                    ExpressionKind::Number(number) => Descriptor::Known(number),
                    _ => Descriptor::Computed,
                })
            }
            _ => None,
        };
        let existing = match self.body.scope.lookup(&name.text) {
            Lookup::Visible(id) => Some(self.binding(id).slot),
            Lookup::Hidden(..) | Lookup::Absent => None,
        };
        let id = match existing {
            _ if value.is_broken() => self.introduce(name, value.slot(), Origin::Declaration),
            // A number can take a time, as the seconds since 1970.
            Some(old)
                if (old.ty, value.ty(), old.trust) == (Type::Number, Type::Time, Trust::Stated) =>
            {
                let id = self.declare(name, Type::Number, Origin::Declaration);
                let seconds = Typed::plain(value.tree.converted(Type::Number), span);
                return self.initialise(id, seconds, name);
            }
            // `Allocate` may name a number, as if for an address.
            Some(old) if (old.ty, value.ty()) == (Type::Number, Type::Buffer) => {
                self.introduce(name, value.slot(), Origin::Declaration)
            }
            _ => self.declare(name, value.ty(), Origin::Declaration),
        };
        self.facts(id).descriptor = descriptor;
        self.initialise(id, value, name)
    }

    pub fn phrase(&mut self, source: &PhraseUse, span: Span, block: &mut Block) -> Typed {
        if let (BARE_REMOVAL, [Argument::Value { value, .. }]) =
            (source.phrase.pattern, &source.arguments[..])
        {
            return self.removal(value, span);
        }
        let check = |argument: &Argument| match argument {
            Argument::Value { value, bounds } => {
                if let Some(bounds) = bounds {
                    self.doubt_bounds(value, *bounds);
                }
                Some(self.value(value))
            }
            Argument::Declared(_) => None,
        };
        let values: Vec<_> = source.arguments.iter().map(check).collect();
        if source.phrase.routines == [system_call::ROUTINE] {
            return self.system_call(values.into_iter().flatten(), span);
        }
        let given: Vec<_> = values.iter().map(Option::as_ref).collect();
        let Some(routine) = self.overload(source.phrase, &given) else {
            self.report_unsuitable(source.phrase, &given, span);
            return Typed::broken(span);
        };
        if let (Some(Effect::Closes), Some(Argument::Value { value, .. })) =
            (effects::of(routine.name), source.arguments.first())
        {
            self.warn_of_closed_descriptor(value);
        }
        let mut arguments = Vec::with_capacity(values.len());
        for ((argument, value), &ty) in source.arguments.iter().zip(values).zip(routine.parameters)
        {
            arguments.extend(match argument {
                Argument::Value { .. } => value,
                Argument::Declared(name) => Some(self.declare_empty(name, ty, block)),
            });
        }
        self.body.reaches_outside = true;
        self.call_routine(routine, arguments, span)
    }

    /// Declares a name for a routine to fill.
    fn declare_empty(&mut self, name: &Name, ty: Type, block: &mut Block) -> Typed {
        let (id, span) = (self.declare(name, ty, Origin::Declaration), name.span);
        let kind = self.initialise(id, Typed::plain(ExpressionKind::Empty.of(ty), span), name);
        block.push(Statement { span, kind });
        let facts = self.facts(id);
        facts.declared_for_effect = true;
        facts.writes += 1;
        let (variable, slot) = (self.binding(id).variable, self.binding(id).slot);
        if let Some(node) = slot.node {
            self.graph.share(node, UNKNOWABLE);
        }
        slot.typed(ExpressionKind::Read(Place::whole(variable)), span)
    }

    pub fn call_routine(&mut self, routine: &Routine, mut values: Vec<Typed>, span: Span) -> Typed {
        let effect = effects::of(routine.name);
        match effect {
            Some(Effect::WritesBytes) => self.require_known_type(&values[0]),
            Some(effect) => self.pass_item(effect, &mut values),
            None => {}
        }
        let nodes: Vec<_> = values.iter().map(|value| value.node).collect();
        let argument = |(value, &ty)| self.convert(value, ty, Destination::Operand("this"));
        let arguments = values
            .into_iter()
            .zip(routine.parameters)
            .map(argument)
            .collect();
        let call = ExpressionKind::Routine {
            name: routine.name,
            arguments,
        };
        self.result_of(call.of(routine.result), effect, &nodes, span)
    }

    fn require_known_type(&mut self, value: &Typed) {
        if value.ty() == Type::Value && !value.is_inferred() {
            let help = format!("render it first: {}", self.in_a_hole(value));
            let diagnostic =
                Diagnostic::error(value.span, "this must be a text or a buffer, not a value");
            self.report(
                diagnostic
                    .label("its type is known only at run time")
                    .help(help),
            );
        }
    }

    /// Reports each argument that no routine of the row takes.
    fn report_unsuitable(&mut self, row: &Phrase, arguments: &[Option<&Typed>], span: Span) {
        let before = self.diagnostics.len();
        let routines: Vec<_> = candidates(row, arguments).collect();
        for (index, argument) in arguments.iter().enumerate() {
            let mut wanted: Vec<_> = routines
                .iter()
                .filter_map(|routine| routine.parameters.get(index).copied())
                .collect();
            let (Some(argument), Some(&first)) = (argument, wanted.first()) else {
                continue;
            };
            if wanted.iter().any(|&ty| cost(argument, ty).is_some()) {
                continue;
            }
            wanted.sort_by_key(|&ty| self.noun(ty));
            wanted.dedup();
            let wanted = listed(wanted.iter().map(|&ty| self.a(ty)), "or");
            let message = format!("this must be {wanted}, not {}", self.described(argument));
            let diagnostic =
                Diagnostic::error(argument.span, message).label(self.this_is(argument));
            self.report(diagnostic.help(self.conversion_help(argument, first)));
        }
        if self.diagnostics.len() == before {
            let types = arguments
                .iter()
                .flatten()
                .map(|argument| self.described(argument));
            let message = format!("this does not work on {} together", listed(types, "and"));
            self.report(Diagnostic::error(span, message).help("convert one of them with `as`"));
        }
    }

    /// `a file called source is "path".`
    pub fn open_for_reading(&mut self, path: Typed) -> Typed {
        let span = path.span;
        let (name, ty) = match path.ty() == Type::Number {
            true => ("open descriptor for reading", Type::Number),
            false => ("open path for reading", Type::Text),
        };
        let path = self.convert(path, ty, Destination::Operand("a file's path"));
        Typed::plain(routine(name, path, Type::File), span)
    }
}
