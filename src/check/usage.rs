//! What inference notes about each variable, for deferred diagnostics and lints to judge later.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::symbols::BindingId;
use super::tree::{Expression, ExpressionKind, Type};

/// What the program does with a variable.
#[derive(Default)]
pub struct Usage {
    pub writes: u32,
    pub reads: u32,
    /// How many of the reads cannot change or share a collection.
    pub inspections: u32,
    /// It is an argument somewhere.
    pub passed: bool,
    /// It is a `value` that has been given a type in place.
    pub retyped: bool,
    /// Its declaration has a side effect, such as raising the error flag, so it may go unread.
    pub declared_for_effect: bool,
    pub constant: Option<Constant>,
    pub literal: Option<Rc<Literal>>,
    /// For a loop variable, what is known of the elements.
    pub proof: Option<Proof>,
    /// For a file opened at a literal number, that descriptor.
    pub descriptor: Option<i64>,
}

/// A number that the compiler can work out, provided that these variables never change.
#[derive(Clone)]
pub struct Constant {
    pub value: i64,
    pub names: Vec<BindingId>,
}

/// A list or map as it was written.
pub struct Literal {
    length: usize,
    /// A map's keys, if none is computed.
    keys: Option<FxHashSet<Vec<u8>>>,
    /// The type of every item, or `Value` if they plainly differ.
    pub element: Option<Type>,
}

/// What a literal tells about one read from it.
#[derive(Clone, Copy)]
pub struct Proof {
    /// The variable that holds the literal.
    pub holder: Option<BindingId>,
    pub element: Option<Type>,
    pub absent: bool,
    pub of_map: bool,
    /// The read is that of a `For each`.
    pub looped: bool,
}

/// Which element a read asks for.
pub enum Subscript<'a> {
    Index(&'a Expression),
    Key(&'a Expression),
    Last,
    Each,
}

impl Literal {
    pub fn of(collection: &Expression) -> Option<Rc<Literal>> {
        let (items, keys): (Vec<_>, _) = match &collection.kind {
            ExpressionKind::List(items) => (items.iter().collect(), None),
            ExpressionKind::Map(entries) => {
                let keys = entries.iter().map(|(key, _)| match &key.kind {
                    ExpressionKind::Text(key) => Some(key.clone()),
                    _ => None,
                });
                (
                    entries.iter().map(|(_, item)| item).collect(),
                    keys.collect(),
                )
            }
            _ => return None,
        };
        let types: Option<Vec<_>> = items.iter().map(|item| literal_type(item)).collect();
        let join = |one, other| if one == other { one } else { Type::Value };
        Some(Rc::new(Literal {
            length: items.len(),
            keys,
            element: types.and_then(|types| types.into_iter().reduce(join)),
        }))
    }

    pub fn lacks(&self, subscript: &Subscript) -> bool {
        match subscript {
            Subscript::Index(index) => matches!(
                index.kind,
                ExpressionKind::Number(index) if index < 1 || index > self.length as i64
            ),
            Subscript::Key(key) => match (&key.kind, &self.keys) {
                (ExpressionKind::Text(key), Some(keys)) => !keys.contains(key),
                _ => false,
            },
            Subscript::Last => self.length == 0,
            Subscript::Each => false,
        }
    }
}

fn literal_type(item: &Expression) -> Option<Type> {
    use ExpressionKind::{Boolean, Convert, Float, Format, Number, Text};
    match &item.kind {
        Number(_) | Float(_) | Boolean(_) | Text(_) | Format(_) => Some(item.ty),
        Convert(inner) if item.ty == Type::Value => literal_type(inner),
        _ => None,
    }
}
