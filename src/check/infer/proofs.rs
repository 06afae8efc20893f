//! Faults that can be proven from a literal: a number out of range, an absent key, a wrong element.
//!
//! Such a proof holds only if the variable that carries the literal is left alone, which is known
//! only when the whole program has been seen. Until then its diagnostic waits as a [`Doubt`].

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::constants::Constant;
use crate::check::infer::Checker;
use crate::check::resolve::scope::BindingId;
use crate::check::tree::{Expression, ExpressionKind, Type};
use crate::check::typed::Typed;
use crate::diagnostic::Diagnostic;
use crate::syntax::ast;

/// What the program does with a variable.
#[derive(Default)]
pub struct Facts {
    pub writes: u32,
    pub reads: u32,
    /// The reads that cannot change or share a collection.
    pub inspections: u32,
    /// It is an argument somewhere.
    pub passed: bool,
    /// It is a `value` that has been given a type in place.
    pub retyped: bool,
    /// Something but its value may be the point of its declaration, such as the error flag.
    pub declared_for_effect: bool,
    pub constant: Option<Constant>,
    pub literal: Option<Rc<Literal>>,
    /// For a loop variable, what is known of the elements.
    pub proof: Option<Proof>,
    /// For a file, the descriptor that it was opened at.
    pub descriptor: Option<Descriptor>,
}

#[derive(Clone, Copy)]
pub enum Descriptor {
    Known(i64),
    Computed,
}

/// A list or map as it was written.
pub struct Literal {
    length: usize,
    /// A map's keys, if none is computed.
    keys: Option<FxHashSet<Vec<u8>>>,
    /// The type of every item, or `Value` if they plainly differ.
    element: Option<Type>,
}

/// What a literal tells about one read from it.
#[derive(Clone, Copy)]
pub struct Proof {
    /// The variable that holds the literal.
    pub holder: Option<BindingId>,
    pub element: Option<Type>,
    pub absent: bool,
    pub of_map: bool,
    /// The read is a loop's.
    pub looped: bool,
}

#[derive(Clone, Copy)]
pub enum Need {
    /// It is given a value once.
    Constant,
    /// Also, its collection is never changed or shared.
    Sealed,
    /// It is given a value once, and no function receives it.
    Kept,
    /// It is kept but not sealed.
    Changed,
}

pub struct Doubt {
    needs: Vec<(BindingId, Need)>,
    diagnostic: Diagnostic,
}

/// Which element a read asks for.
pub enum Subscript<'a> {
    Index(&'a Expression),
    Key(&'a Expression),
    Last,
    Each,
}

impl Facts {
    fn meet(&self, need: Need) -> bool {
        let sealed = self.reads == self.inspections;
        self.writes == 1
            && match need {
                Need::Constant => true,
                Need::Sealed => sealed,
                Need::Kept => !self.passed,
                Need::Changed => !self.passed && !sealed,
            }
    }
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

    fn lacks(&self, subscript: &Subscript) -> bool {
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

impl Checker<'_> {
    /// Notes that `source`, just checked, is only looked at.
    pub fn inspect(&mut self, source: &ast::Expression) {
        if let Some(id) = self.named_by(source) {
            self.facts(id).inspections += 1;
        }
    }

    /// What is known of a read from `collection`, which is `source` checked.
    pub fn prove(
        &mut self,
        source: &ast::Expression,
        collection: &Expression,
        subscript: Subscript,
    ) -> Option<Proof> {
        self.inspect(source);
        let holder = self.named_by(source);
        let literal = match holder {
            Some(id) => self.binding(id).facts.literal.clone(),
            None => Literal::of(collection),
        }?;
        Some(Proof {
            holder,
            element: literal.element,
            absent: literal.lacks(&subscript),
            of_map: collection.ty == Type::Map,
            looped: matches!(subscript, Subscript::Each),
        })
    }

    pub fn doubt(
        &mut self,
        names: impl IntoIterator<Item = BindingId>,
        need: Need,
        diagnostic: Diagnostic,
    ) {
        let needs = names.into_iter().map(|id| (id, need)).collect();
        self.doubts.push(Doubt { needs, diagnostic });
    }

    /// Reports a misuse of an element, if its literal turns out to prove the element's type.
    pub fn doubt_element(&mut self, value: &Typed, diagnostic: impl Fn(&Self) -> Diagnostic) {
        let Some(proof) = value
            .proof
            .filter(|proof| proof.element == Some(value.ty()))
        else {
            return;
        };
        let need = match (proof.of_map, proof.absent) {
            (true, true) => Need::Changed,
            (true, false) => Need::Kept,
            (false, true) => return,
            (false, false) => Need::Sealed,
        };
        let mut diagnostic = diagnostic(self);
        if let Some(id) = proof.holder {
            let holds = match value.ty() {
                Type::Value => "this holds several types".into(),
                ty => format!("this holds only {}s", self.noun(ty)),
            };
            diagnostic = diagnostic.related(self.binding(id).name.span, holds);
        }
        self.doubt(proof.holder, need, diagnostic);
    }

    /// A read that is bound to fail gives the number 0, which is no text, list or map.
    pub fn doubt_presence(&mut self, value: &Typed, wanted: Type) {
        let Some(proof) = value.proof.filter(|proof| proof.absent) else {
            return;
        };
        if !matches!(wanted, Type::Text | Type::List | Type::Map) {
            return;
        }
        let (what, help) = match &value.tree.kind {
            ExpressionKind::Key { .. } => (
                "the map has no such key",
                "check the key's spelling, or add it to the map",
            ),
            _ => (
                "the list has no such element",
                "elements are counted from 1 to the list's length",
            ),
        };
        let message = format!("{what}, so this can never be {}", self.a(wanted));
        let mut diagnostic = Diagnostic::error(value.span, message).help(help);
        if let Some(id) = proof.holder {
            let span = self.binding(id).name.span;
            diagnostic = diagnostic.related(span, "nothing changes this after it is declared");
        }
        self.doubt(proof.holder, Need::Sealed, diagnostic);
    }

    pub fn settle_doubts(&mut self) {
        for Doubt { needs, diagnostic } in std::mem::take(&mut self.doubts) {
            let met = |&(id, need): &(BindingId, Need)| self.binding(id).facts.meet(need);
            if needs.iter().all(met) {
                self.report(diagnostic);
            }
        }
    }
}
