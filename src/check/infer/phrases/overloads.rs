//! Chooses among the routines of a row of the phrase table.

use crate::abi::{Routine, Typing};
use crate::check::tree::{ExpressionKind, Place, Type, VariableId};
use crate::check::typed::Typed;
use crate::runtime;
use crate::source::Span;
use crate::syntax::phrases::Phrase;

/// How poorly an argument suits a parameter, if it does at all.
pub fn cost(argument: &Typed, parameter: Type) -> Option<u32> {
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

/// The build has seen to it that they all exist.
fn routines(row: &Phrase) -> impl Iterator<Item = &'static Routine> {
    let names = row.routines.iter();
    names.filter_map(|name| runtime::interface().routine(name))
}

/// A row's routines, without one that is for a `value` where the type is stated.
pub fn candidates(
    row: &Phrase,
    arguments: &[Option<&Typed>],
) -> impl Iterator<Item = &'static Routine> {
    routines(row).filter(|routine| match routine.contract.typing {
        Some(Typing::DispatchesOn(index)) => arguments[index].is_none_or(Typed::is_dynamic),
        Some(Typing::DispatchesOnAmounts) => {
            let given = || arguments.iter().flatten();
            given().any(|it| it.is_dynamic()) && given().all(|it| it.ty() != Type::Float)
        }
        _ => true,
    })
}

/// The type that every routine of the row takes for this argument, if they agree.
pub fn sole_type(row: &Phrase, index: usize) -> Option<Type> {
    let mut types = routines(row).map(|routine| routine.parameters.get(index).copied());
    let first = types.next()?;
    first.filter(|_| types.all(|other| other == first))
}

/// The row's routine that best suits the arguments, and the first of several that do equally.
/// An argument that is `None` takes any type.
pub fn overload(row: &Phrase, arguments: &[Option<&Typed>]) -> Option<&'static Routine> {
    let mut best: Option<(u32, &Routine)> = None;
    for routine in candidates(row, arguments) {
        let item = routine.contract.item();
        let pairs = arguments.iter().zip(routine.parameters).enumerate();
        let costs = pairs.map(|(index, (argument, &ty))| match argument {
            Some(argument) if item == Some(index) && matches!(argument.ty(), Type::Thing(_)) => {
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

/// Whether a suffix or a property can follow an operand of this type.
pub fn takes_subject(row: &Phrase, ty: Type) -> bool {
    let variable = ExpressionKind::Read(Place::whole(VariableId::Local(0)));
    let subject = Typed::plain(variable.of(ty), Span::default());
    let first = routines(row).next();
    let mut arguments = vec![Some(&subject)];
    arguments.resize(first.map_or(1, |routine| routine.parameters.len()), None);
    overload(row, &arguments).is_some()
}
