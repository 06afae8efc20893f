//! System sentences and properties: chooses a row's routine, and types the call from its signature.

mod elements;
mod overloads;
mod support;
mod system_call;

use crate::check::infer::expressions::keys::search_in_map;
use crate::check::infer::{Checker, Finding};
use crate::runtime::routine;

use crate::abi::{Routine, Typing};
use crate::check::resolve::Lookup;
use crate::check::symbols::Origin;
use crate::check::tree::{
    Block, Expression, ExpressionKind, Place, Statement, StatementKind, Type,
};
use crate::check::typed::{Destination, Trust, Typed};
use crate::check::wording::listed;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{self, Argument, Name, PhraseUse};
use crate::syntax::phrases::{BARE_REMOVAL, Phrase};
use elements::amount_node;
use overloads::{candidates, sole_type};
pub use overloads::{cost, overload, takes_subject};

/// A call to a support routine, with arguments of its parameters' types.
pub fn call_of(routine: &'static Routine, arguments: Vec<Expression>) -> Expression {
    ExpressionKind::Routine { routine, arguments }.of(routine.result)
}

impl Checker<'_> {
    /// A phrase that is a whole sentence, whose result may go to a name.
    pub fn sentence(&mut self, source: &PhraseUse, span: Span, block: &mut Block) -> StatementKind {
        let value = self.phrase(source, span, block);
        let Some(name) = &source.result else {
            return StatementKind::Evaluate(value.tree);
        };
        let descriptor = match &value.tree.kind {
            ExpressionKind::Routine { routine, arguments } => match routine.contract.typing {
                Some(Typing::Adopts(index)) => match arguments[index].kind {
                    ExpressionKind::Number(number) => Some(number),
                    _ => None,
                },
                _ => None,
            },
            _ => None,
        };
        let existing = match self.resolver.lookup(name) {
            Lookup::Visible(id) => Some(self.binding(id).slot),
            Lookup::Hidden(..) | Lookup::Absent => None,
        };
        let id = match existing {
            _ if value.is_broken() => {
                self.resolver
                    .introduce(name, value.slot(), Origin::Declaration)
            }
            // A number can take a time, as the seconds since 1970.
            Some(old)
                if (old.ty, value.ty(), old.trust) == (Type::Number, Type::Time, Trust::Stated) =>
            {
                let id = self.declare(name, Type::Number, Origin::Declaration);
                let seconds = Typed::plain(value.tree.converted(Type::Number), span);
                return self.initialise(id, seconds, name);
            }
            // `Allocate` may name a number, as if for an address.
            Some(old) if (old.ty, value.ty()) == (Type::Number, Type::Buffer) => self
                .resolver
                .introduce(name, value.slot(), Origin::Declaration),
            _ => self.declare(name, value.ty(), Origin::Declaration),
        };
        self.usage(id).descriptor = descriptor;
        self.initialise(id, value, name)
    }

    pub fn phrase(&mut self, source: &PhraseUse, span: Span, block: &mut Block) -> Typed {
        if let (BARE_REMOVAL, [Argument::Value { value, .. }]) =
            (source.phrase.pattern, &source.arguments[..])
        {
            return self.removal(value, span);
        }
        if let Some(typed) = self.thread_phrase(source, span) {
            return typed;
        }
        let check = |argument: &Argument| match argument {
            Argument::Value { value, bounds } => {
                if let Some(bounds) = bounds {
                    self.defer_bounds(value, *bounds);
                }
                Some(self.value(value))
            }
            Argument::Declared(_) => None,
        };
        let mut values: Vec<_> = source.arguments.iter().map(check).collect();
        self.suggest_declarations(source);
        if let Some(Some(subject)) = values.first_mut()
            && let Some(closing) = self.as_a_file(source.phrase, subject, span)
        {
            return closing;
        }
        if source.phrase.routines == [routine!("raw system call").name] {
            return self.system_call(values.into_iter().flatten(), span);
        }
        let given: Vec<_> = values.iter().map(Option::as_ref).collect();
        let Some(routine) = overload(source.phrase, &given) else {
            if !self.regroups_phrase(source, &given, span) {
                self.report_unsuitable(source.phrase, &given, span);
            }
            return Typed::broken(span);
        };
        if let Some(Typing::Closes(index)) = routine.contract.typing
            && let Argument::Value { value, .. } = &source.arguments[index]
            && let Some(variable) = self.resolver.named_by(value)
            && let Some(descriptor) = self.binding(variable).usage.descriptor
        {
            let operand = value.span;
            self.findings.push(Finding::ClosedDescriptor {
                operand,
                variable,
                descriptor,
            });
        }
        let mut arguments = Vec::with_capacity(values.len());
        for ((argument, value), &ty) in source.arguments.iter().zip(values).zip(routine.parameters)
        {
            arguments.extend(match argument {
                Argument::Value { .. } => value,
                Argument::Declared(name) => Some(self.declare_empty(name, ty, block)),
            });
        }
        self.call_routine(routine, arguments, span)
    }

    /// For an argument that is an unknown name, where only a buffer or only a list can stand.
    fn suggest_declarations(&mut self, source: &PhraseUse) {
        for (index, argument) in source.arguments.iter().enumerate() {
            if let Argument::Value { value, .. } = argument
                && let ast::ExpressionKind::Name(name) = &value.kind
                && self.resolver.is_unknown(name)
                && let Some(ty @ (Type::Buffer | Type::List)) = sole_type(source.phrase, index)
            {
                self.resolver.suggest_declaration(name, ty);
            }
        }
    }

    /// Declares a name for a routine to fill.
    fn declare_empty(&mut self, name: &Name, ty: Type, block: &mut Block) -> Typed {
        let (id, span) = (self.declare(name, ty, Origin::Declaration), name.span);
        let kind = self.initialise(id, Typed::plain(ExpressionKind::Empty.of(ty), span), name);
        block.push(Statement { span, kind });
        let usage = self.usage(id);
        usage.declared_for_effect = true;
        usage.writes += 1;
        let (variable, slot) = (self.binding(id).variable, self.binding(id).slot);
        slot.typed(ExpressionKind::Read(Place::whole(variable)), span)
    }

    pub fn call_routine(
        &mut self,
        routine: &'static Routine,
        mut values: Vec<Typed>,
        span: Span,
    ) -> Typed {
        let typing = routine.contract.typing;
        match typing {
            Some(Typing::Writes(index)) => self.require_known_type(&values[index]),
            Some(typing) => self.pass_item(typing, &mut values),
            None => {}
        }
        let nodes = match typing {
            Some(Typing::DispatchesOnAmounts) => values.iter().map(amount_node).collect(),
            _ => values.iter().map(|value| value.node).collect::<Vec<_>>(),
        };
        let argument = |(value, &ty)| self.convert(value, ty, Destination::Operand("this"));
        let arguments = values
            .into_iter()
            .zip(routine.parameters)
            .map(argument)
            .collect();
        self.result_of(
            search_in_map(call_of(routine, arguments)),
            typing,
            &nodes,
            span,
        )
    }

    fn require_known_type(&mut self, value: &Typed) {
        if value.ty() == Type::Value && !value.is_inferred() {
            let help = format!("render it first: {}", self.words().in_a_hole(value));
            let diagnostic =
                Diagnostic::error(value.span, "this must be a text or a buffer, not a value");
            self.report(
                diagnostic
                    .label("its type is known only at run time")
                    .help(help),
            );
        }
    }

    /// As [`Self::report_regrouping`], for the last argument of a phrase that gives a value.
    fn regroups_phrase(
        &mut self,
        source: &PhraseUse,
        given: &[Option<&Typed>],
        span: Span,
    ) -> bool {
        let (Some(Argument::Value { value: operand, .. }), Some(Some(value))) =
            (source.arguments.last(), given.last())
        else {
            return false;
        };
        let uses: Vec<_> = candidates(source.phrase, given)
            .filter_map(|routine| Some((*routine.parameters.last()?, routine.result)))
            .collect();
        source.phrase.is_operand() && self.report_regrouping(span, operand, value, &uses)
    }

    /// Reports each argument that no routine of the row takes.
    fn report_unsuitable(&mut self, row: &Phrase, arguments: &[Option<&Typed>], span: Span) {
        let before = self.errors.len();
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
            wanted.sort_by_key(|&ty| self.words().noun(ty));
            wanted.dedup();
            let wanted = listed(wanted.iter().map(|&ty| self.words().a(ty)), "or");
            let message = format!(
                "this must be {wanted}, not {}",
                self.words().described(argument)
            );
            let diagnostic =
                Diagnostic::error(argument.span, message).label(self.words().this_is(argument));
            let calls = |routine: &Routine| row.routines.contains(&routine.name);
            let help = match (argument.ty(), sole_type(row, index)) {
                // To wipe a converted copy would leave the secret where it is.
                _ if calls(routine!("wipe buffer")) => {
                    "keep the secret in a buffer from the start".into()
                }
                (Type::Text, Some(Type::Buffer)) => {
                    "a text cannot change; declare a buffer in its place: `a buffer called NAME.`"
                        .into()
                }
                (Type::Text, Some(Type::File)) if calls(routine!("write buffer")) => format!(
                    "to write a whole file by its path, say `to the file {}`",
                    self.words().spelled(argument)
                ),
                _ => self.words().conversion_help(argument, first),
            };
            self.report(diagnostic.help(help));
        }
        if self.errors.len() == before {
            let types = arguments
                .iter()
                .flatten()
                .map(|argument| self.words().described(argument));
            let message = format!("this does not work on {} together", listed(types, "and"));
            self.report(Diagnostic::error(span, message).help("convert one of them with `as`"));
        }
    }

    /// `a file called source is "path".`
    pub fn open_for_reading(&mut self, path: Typed) -> Typed {
        let span = path.span;
        let opener = match path.ty() == Type::Number {
            true => routine!("open descriptor for reading"),
            false => routine!("open path for reading"),
        };
        let path = self.convert(
            path,
            opener.parameters[0],
            Destination::Operand("a file's path"),
        );
        Typed::plain(call_of(opener, vec![path]), span)
    }
}
