//! Which names exist at a point in one body.
//!
//! Only an `If` limits a name's life. What a branch declares is hidden after it, unless every
//! branch that carries on declares it too. A hidden name shows again under the same condition.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::check::symbols::BindingId;
use crate::source::Span;
use crate::syntax::ast::{Expression, ExpressionKind};

#[derive(Clone)]
struct Entry {
    binding: BindingId,
    hidden: Option<Hidden>,
}

#[derive(Clone)]
struct Hidden {
    header: Span,
    guard: Option<Guard>,
}

/// Stands for a condition made only of names, `not`, `and` and `or`, wherever it is written.
type Guard = usize;

#[derive(Clone, Copy)]
pub enum Lookup {
    Visible(BindingId),
    /// It was declared only in the branch with this header.
    Hidden(BindingId, Span),
    Absent,
}

/// A name, what it meant, and how long the trail was then.
pub struct SetAside(Rc<str>, Option<Entry>, usize);

/// The names that a branch declared.
pub type Declared = Vec<(Rc<str>, BindingId)>;

#[derive(Default)]
pub struct Scope {
    names: FxHashMap<Rc<str>, Entry>,
    /// Each name bound in an open branch, with the visible binding that it replaced.
    trail: Vec<(Rc<str>, Option<BindingId>)>,
    /// Each open branch's condition, and where its part of the trail starts.
    branches: Vec<(Option<Guard>, usize)>,
    guards: FxHashMap<String, Guard>,
}

impl Scope {
    pub fn lookup(&self, name: &str) -> Lookup {
        let Some(Entry { binding, hidden }) = self.names.get(name) else {
            return Lookup::Absent;
        };
        match hidden {
            Some(Hidden { header, guard }) if !self.is_under(guard) => {
                Lookup::Hidden(*binding, *header)
            }
            _ => Lookup::Visible(*binding),
        }
    }

    fn is_under(&self, guard: &Option<Guard>) -> bool {
        guard.is_some() && self.branches.iter().any(|(open, _)| open == guard)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.keys().map(|name| &**name)
    }

    /// Hidden or not.
    pub fn bindings(&self) -> impl Iterator<Item = BindingId> {
        self.names.values().map(|entry| entry.binding)
    }

    pub fn bind(&mut self, name: &Rc<str>, binding: BindingId) {
        let hidden = None;
        let before = self.names.insert(name.clone(), Entry { binding, hidden });
        let before = before.filter(|entry| entry.hidden.is_none());
        let before = before.map(|entry| entry.binding);
        if !self.branches.is_empty() && before != Some(binding) {
            self.trail.push((name.clone(), before));
        }
    }

    pub fn set_aside(&self, name: &Rc<str>) -> SetAside {
        SetAside(
            name.clone(),
            self.names.get(name).cloned(),
            self.trail.len(),
        )
    }

    /// Undoes all that has bound the name since.
    pub fn restore(&mut self, SetAside(name, entry, start): SetAside) {
        let since = self.trail.split_off(start).into_iter();
        self.trail.extend(since.filter(|(other, _)| *other != name));
        match entry {
            Some(entry) => self.names.insert(name, entry),
            None => self.names.remove(&name),
        };
    }

    pub fn open_branch(&mut self, condition: Option<&Expression>) {
        let next = self.guards.len();
        let guard = (condition.and_then(guard)).map(|it| *self.guards.entry(it).or_insert(next));
        self.branches.push((guard, self.trail.len()));
    }

    /// Hides what the branch declared, and lists it in the order of the names.
    pub fn close_branch(&mut self, header: Span) -> Declared {
        let (guard, start) = self.branches.pop().unwrap_or_default();
        let trail = self.trail.split_off(start);
        let current = |(name, _): &(Rc<str>, _)| (name.clone(), self.names[name].binding);
        let mut declared: Declared = trail.iter().map(current).collect();
        declared.sort();
        declared.dedup();
        for (name, before) in trail.into_iter().rev() {
            let entry = Entry {
                binding: before.unwrap_or(self.names[&name].binding),
                hidden: before.is_none().then_some(Hidden { header, guard }),
            };
            self.names.insert(name, entry);
        }
        declared
    }
}

fn guard(condition: &Expression) -> Option<String> {
    let joined = |word: &str, parts: &[Expression]| {
        let parts: Option<Vec<_>> = parts.iter().map(guard).collect();
        Some(format!("{word}({})", parts?.join(",")))
    };
    match &condition.kind {
        ExpressionKind::Name(name) => Some(format!("'{}'", name.text)),
        ExpressionKind::Boolean(truth) => Some(truth.to_string()),
        ExpressionKind::Not(inner) => joined("not", std::slice::from_ref(inner)),
        ExpressionKind::All(parts) => joined("and", parts),
        ExpressionKind::Any(parts) => joined("or", parts),
        _ => None,
    }
}
