//! What each read of a variable does with what it reads.

use crate::check::tree::{
    Expression, ExpressionKind, FunctionId, Part, Place, Specifier, Statement, StatementKind, Type,
    VariableId,
};
use crate::check::walk;
use crate::lower::data::views::tail_owner;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Looks,
    /// Changes it, or something inside it.
    Changes,
    /// Gives it a name that cannot be followed.
    Keeps,
    Returns,
    /// Gives it to this variable.
    Names(VariableId),
    /// Gives it to this parameter. Unlike a variable, that may change a field in place.
    Passes(FunctionId, u32),
    /// Lends it to a changeable parameter or loop variable, which may change or replace it.
    Lends,
    /// Puts a copy of it in a collection, or in a thing that lies in one.
    Encloses,
    /// Puts a copy of it in a field of a thing that lies in no collection. Such a field is changed
    /// with no look at its count, so it can share with nothing.
    Fills,
    /// Makes a longer text that starts with it.
    Extends,
    /// Names or returns a tail of it. No other read of the statement comes later.
    Narrows,
}

#[derive(Clone, Copy)]
pub struct Access<'tree> {
    pub read: &'tree Expression,
    pub place: &'tree Place,
    pub used: Use,
    /// Whether it happens whenever its statement runs.
    pub is_certain: bool,
}

/// Visits the reads that a statement makes outside its blocks.
pub fn each<'tree>(statement: &'tree Statement, visit: &mut impl FnMut(Access<'tree>)) {
    use StatementKind::*;
    let (stored, target) = match &statement.kind {
        Declare { variable, value } => (Some((value, Use::Names(*variable))), None),
        Assign { place, value } if place.fields.is_empty() => {
            (Some((value, Use::Names(place.variable))), None)
        }
        Assign { value, .. } => (Some((value, Use::Fills)), None),
        Return(Some(value)) => (Some((value, Use::Returns)), None),
        Fill { buffer, .. } | SetByte { buffer, .. } => (None, Some(buffer)),
        Append { item, list: target }
        | SetElement {
            item, list: target, ..
        }
        | SetKey {
            item, map: target, ..
        }
        | SetInThing {
            value: item,
            thing: target,
            ..
        } => (Some((item, Use::Encloses)), Some(target)),
        _ => (None, None),
    };
    let is_certain = walk::loop_body(statement).is_none() && !matches!(statement.kind, If { .. });
    walk::operands(statement, &mut |operand| {
        let used = match (stored, target) {
            (Some((value, used)), _) if std::ptr::eq(value, operand) => used,
            (_, Some(target)) if std::ptr::eq(target, operand) => Use::Changes,
            _ => Use::Looks,
        };
        let narrowed = tail_owner(operand).filter(|_| matches!(used, Use::Names(_) | Use::Returns));
        within(operand, used, is_certain, &mut |mut access: Access<
            'tree,
        >| {
            if narrowed.is_some_and(|owner| std::ptr::eq(owner, access.read)) {
                access.used = Use::Narrows;
            }
            visit(access)
        });
    });
}

fn within<'tree>(
    expression: &'tree Expression,
    used: Use,
    is_certain: bool,
    visit: &mut impl FnMut(Access<'tree>),
) {
    use ExpressionKind::*;
    let extended = as_extension(expression).map(|(first, _)| first);
    let mut index = 0;
    if let Read(place) = &expression.kind {
        return visit(Access {
            read: expression,
            place,
            used,
            is_certain,
        });
    }
    let is_certain = is_certain
        && !matches!(
            expression.kind,
            Choose { .. } | OrElse { .. } | All(_) | Any(_) | Not(_)
        );
    walk::children(expression, &mut |child| {
        let inner = match &expression.kind {
            Call { function, .. } => Use::Passes(*function, index as u32),
            Routine { routine, .. } if routine.contract.keeps.contains(index) => Use::Keeps,
            Routine { routine, .. } if routine.contract.changes.contains(index) => Use::Changes,
            Routine { .. } => Use::Looks,
            List(_) | Map(_) => Use::Encloses,
            Thing(_) => Use::Fills,
            Lend(_) if matches!(child.kind, Read(_)) => Use::Lends,
            Lend(_) => Use::Changes,
            _ if extended.is_some_and(|first| std::ptr::eq(first, child)) => Use::Extends,
            Element { list: owner, .. }
            | Key { map: owner, .. }
            | Field { thing: owner, .. }
            | Last(owner)
            | Convert(owner)
                if used == Use::Changes && std::ptr::eq(&**owner, child) =>
            {
                used
            }
            _ if !may_change_in_place(expression.ty) => Use::Looks,
            Convert(_) => used,
            Choose { .. } | OrElse { .. } => Use::Keeps,
            _ if used == Use::Changes => used,
            _ => Use::Looks,
        };
        index += 1;
        within(child, inner, is_certain, visit);
    });
}

/// A format string that starts with a text, or a `Value` that may be one, as it is: that text, and the parts after it.
pub fn as_extension(value: &Expression) -> Option<(&Expression, &[Part])> {
    let ExpressionKind::Format(parts) = &value.kind else {
        return None;
    };
    let [Part::Hole(first, Specifier { width: 0, .. }), rest @ ..] = &parts[..] else {
        return None;
    };
    (value.ty == Type::Text && matches!(first.ty, Type::Text | Type::Value))
        .then_some((first, rest))
}

pub fn may_change_in_place(ty: Type) -> bool {
    matches!(
        ty,
        Type::List | Type::Map | Type::Buffer | Type::Value | Type::Thing(_)
    )
}
