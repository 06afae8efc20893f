//! The arguments of a call to one of the program's functions: borrowed, given up or lent.

use crate::check::paths::{Path, lent};
use crate::check::tree::{Expression, ExpressionKind, FunctionId, Place, Type};
use crate::check::walk;
use crate::ir::Value;
use crate::lower::analysis::summary::global_bit;
use crate::lower::function::body::Body;
use crate::lower::function::builder::Words;
use crate::lower::memory::loans::{Lent, Loan, is_name};
use crate::lower::memory::ownership::{Hold, Nesting, Operand, names_field};

/// What a call is given, and what must be done once it returns.
#[derive(Clone, Default)]
pub struct Passed<'tree> {
    pub words: Vec<Value>,
    pub borrowed_things: Vec<Operand>,
    /// Those that the callee is to own.
    given: Vec<Operand>,
    held: Vec<Operand>,
    /// These two have each argument's index.
    variables: Vec<(usize, &'tree Place)>,
    items: Vec<(usize, Loan)>,
}

enum Argument<'tree> {
    Value(Operand),
    Lent(Lent<'tree>),
}

impl Body<'_, '_> {
    /// `replaced` is a place that the result is certain to be stored in.
    pub fn pass<'tree>(
        &mut self,
        function: FunctionId,
        arguments: &'tree [Expression],
        replaced: Option<&Place>,
    ) -> Passed<'tree> {
        let work_out = |(index, argument)| match lent(argument) {
            Some(place) => Argument::Lent(self.locate(place, &arguments[index + 1..])),
            None => {
                let later = arguments[index + 1..].iter();
                Argument::Value(
                    self.expression_before(argument, later.map(|it| lent(it).unwrap_or(it))),
                )
            }
        };
        let mut all: Vec<_> = arguments.iter().enumerate().map(work_out).collect();
        if let Some(place) = replaced {
            self.give_up(place, arguments, &mut all);
        }
        // Whatever is borrowed from a place is made safe before the place is lent.
        for (index, argument) in all.iter_mut().enumerate() {
            if let Argument::Value(operand) = argument {
                *operand = self.for_callee(function, arguments, index, operand.clone());
            }
        }
        let mut passed = Passed::default();
        for (index, argument) in all.into_iter().enumerate() {
            match argument {
                Argument::Value(operand) => {
                    let usage = self.unit.summary.usages.parameter(function, index as u32);
                    passed.words.extend(&operand.words);
                    if usage.takes_over(operand.ty) {
                        passed.given.push(operand);
                        continue;
                    }
                    if let Type::Thing(_) = operand.ty {
                        passed.borrowed_things.push(operand.clone());
                    }
                    passed.held.push(operand);
                }
                Argument::Lent(Lent::Variable(place)) => {
                    passed.words.extend(self.read(place).words);
                    passed.variables.push((index, place));
                }
                Argument::Lent(Lent::Item(target, held)) => {
                    let loan =
                        self.lend_argument(&target, (function, arguments), index, &passed.items);
                    passed.words.extend(&loan.words);
                    passed.held.extend(held);
                    passed.items.push((index, loan));
                }
            }
        }
        passed
    }

    /// Undoes [`Self::pass`], for a call that is not made after all.
    pub fn withdraw(&mut self, passed: Passed) {
        for (_, loan) in passed.items {
            self.repay(&loan, &loan.words);
        }
        let operands = passed.given.into_iter().chain(passed.held);
        operands.for_each(|it| self.discard(it));
    }

    /// Ends a call's loans, with the words that it `returned` for them, and lets its arguments go.
    pub fn take_back(&mut self, function: FunctionId, passed: Passed, returned: &[Value]) {
        let loans = &self.unit.summary.loans;
        let updated = |index: usize, mut words: Words| {
            let before = (0..index as u32)
                .flat_map(|it| loans.returned(function, it))
                .count();
            for (word, &value) in loans
                .returned(function, index as u32)
                .zip(&returned[before..])
            {
                words[word] = value;
            }
            words
        };
        for (index, place) in passed.variables {
            let old = self.read(place);
            let mut words = updated(index, old.words.clone());
            if words != old.words && !place.fields.is_empty() && !matches!(old.ty, Type::Thing(_)) {
                // The callee may have set it to a collection with other names, which no field shares.
                words = self.unshare(Operand::new(old.ty, words, Hold::Owned)).words;
            }
            self.write_changes(place, &old.words, &words);
        }
        for (index, loan) in passed.items {
            self.repay(&loan, &updated(index, loan.words.clone()));
        }
        passed.held.into_iter().for_each(|it| self.discard(it));
    }

    /// Moves a thing out of the place that the call replaces, so that `Set pile to pile's push of 3`
    /// copies nothing.
    fn give_up(&mut self, place: &Place, arguments: &[Expression], all: &mut [Argument]) {
        let names_it = |inner: &Expression| match &inner.kind {
            ExpressionKind::Read(read) => read.variable == place.variable,
            _ => false,
        };
        let mut borrowers = arguments.iter().zip(all).filter(|(argument, _)| {
            (self.unit.shapes.is_counted(argument.ty) || lent(argument).is_some())
                && walk::holds(argument, names_it)
        });
        if let (Some((argument, Argument::Value(operand))), None) =
            (borrowers.next(), borrowers.next())
            && matches!(&argument.kind, ExpressionKind::Read(read) if read == place)
            && operand.hold != Hold::Owned
            && self.is_private(place.variable)
        {
            operand.hold = Hold::Owned;
            if operand.nesting == Nesting::Named {
                // A loop may still be walking one of its lists, which must then be copied.
                operand.nesting = Nesting::Field;
            }
            let types = self.unit.shapes.ir_types(operand.ty);
            let zeros: Words = types.map(|ty| self.code.zero(ty)).collect();
            self.write(place, &zeros);
            self.mark_unset(place.variable);
            if self.usage(place.variable).is_kept {
                // Through a name that it has kept, the callee could change the thing that it is given.
                *operand = self.unshare(operand.clone());
            }
        }
    }

    /// Makes an argument safe for the callee to borrow, or to take over.
    fn for_callee(
        &mut self,
        function: FunctionId,
        arguments: &[Expression],
        index: usize,
        mut operand: Operand,
    ) -> Operand {
        let summary = self.unit.summary;
        let usage = summary.usages.parameter(function, index as u32);
        let (ty, is_thing) = (operand.ty, matches!(operand.ty, Type::Thing(_)));
        if !is_thing && !usage.only_looks() {
            operand = self.changeable(operand);
        }
        if usage.takes_over(ty) {
            let words = match is_thing {
                true => self.for_variable(usage, operand),
                false => self.own(operand).words,
            };
            return Operand::new(ty, words, Hold::Owned);
        }
        if !summary.function(function).may_mutate {
            return operand;
        }
        if is_thing
            && operand.hold != Hold::Owned
            && let ExpressionKind::Read(place) = &arguments[index].kind
        {
            operand.hold =
                match self.may_change_during(function, arguments, &arguments[index], place) {
                    true => Hold::Volatile,
                    false => Hold::Borrowed,
                };
        }
        self.secure(operand)
    }

    /// Whether a call could change the thing that it borrows from this place: as a global, through a
    /// name for one of its fields, or because it is lent too.
    fn may_change_during(
        &self,
        function: FunctionId,
        arguments: &[Expression],
        thing: &Expression,
        place: &Place,
    ) -> bool {
        let summary = self.unit.summary;
        // Only then can a caller further up have given one of its fields a name.
        let is_exposed =
            !self.is_private(place.variable) || self.usage(place.variable).is_changeable;
        let reaches_it = |(index, argument): (u32, &Expression)| {
            let path = Path::of(lent(argument).unwrap_or(argument));
            let is_aliased = || {
                is_exposed
                    && path
                        .as_ref()
                        .is_none_or(|it| self.may_share(place.variable, it.root))
            };
            match lent(argument) {
                Some(_) => {
                    path.as_ref().is_some_and(|it| it.holder().overlaps(place)) || is_aliased()
                }
                None => {
                    is_name(argument)
                        && summary.usages.parameter(function, index).escapes
                        && (names_field(argument, thing) || is_aliased())
                }
            }
        };
        self.usage(place.variable).is_kept
            || summary.function(function).globals & global_bit(place.variable) != 0
                && !self.is_private(place.variable)
            || (0..).zip(arguments).any(reaches_it)
    }
}
