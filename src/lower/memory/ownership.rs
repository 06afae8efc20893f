//! Who owns what.
//!
//! An expression gives an [`Operand`], which says whether it holds a reference of its own. Reading a
//! variable or an element only borrows, and a count changes only when something is kept. Parameters
//! borrow from the caller, but for a thing that the callee changes, and results belong to the caller.
//!
//! A copy of a collection shares the collections inside it. One of those is copied only when it is
//! about to be changed (see `targets`), or gets a name through which it might be.

use super::shape::{release_routine, unshare_routine};
use crate::abi::Routine;
use crate::check::tree::{Expression, ExpressionKind, Type};
use crate::check::walk;
use crate::ir::Value;
use crate::lower::function::body::Body;
use crate::lower::function::builder::Words;
use crate::runtime::routine;

#[derive(Clone)]
pub struct Operand {
    pub ty: Type,
    pub words: Words,
    pub hold: Hold,
    pub nesting: Nesting,
}

/// What keeps an operand alive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hold {
    /// It must be kept or discarded.
    Owned,
    /// Its owner lasts to the end of the sentence.
    Borrowed,
    /// Borrowed from something that a call to one of the program's functions could change.
    Volatile,
}

/// Who else may see a collection, and so whether it is copied before it is kept or changed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Nesting {
    /// Nothing else refers to it.
    Fresh,
    /// Variables may share it.
    Named,
    /// It lies in a collection, or in a thing that shares its own, and must not be changed.
    Element,
    /// It belongs to a thing, and may be changed there. A call may have kept a name for it.
    Field,
}

impl Operand {
    pub fn new(ty: Type, words: impl Into<Words>, hold: Hold) -> Self {
        Self {
            ty,
            words: words.into(),
            hold,
            nesting: Nesting::Named,
        }
    }

    /// One word that needs no counting, or whose reference is the operand's own.
    pub fn owned(ty: Type, word: Value) -> Self {
        Self::new(ty, &[word][..], Hold::Owned)
    }

    pub fn fresh(ty: Type, words: impl Into<Words>) -> Self {
        Self {
            nesting: Nesting::Fresh,
            ..Self::new(ty, words, Hold::Owned)
        }
    }

    /// Its only word, or a `Value`'s contents.
    pub fn word(&self) -> Value {
        self.words[self.words.len() - 1]
    }
}

impl Body<'_, '_> {
    fn retain(&mut self, ty: Type, words: &[Value]) {
        for (part, range) in self.unit.shapes.parts(ty) {
            let routine = match part {
                Type::Value => Some(routine!("retain tagged")),
                _ => release_routine(part).map(|_| routine!("retain")),
            };
            self.count(routine, &words[range]);
        }
    }

    pub fn release(&mut self, ty: Type, words: &[Value]) {
        for (part, range) in self.unit.shapes.parts(ty) {
            let routine = match part {
                Type::Value => Some(routine!("release tagged")),
                _ => release_routine(part),
            };
            self.count(routine, &words[range]);
        }
    }

    /// A constant has no count.
    fn count(&mut self, routine: Option<&'static Routine>, words: &[Value]) {
        if let Some(routine) = routine.filter(|_| !self.code.is_constant(words[words.len() - 1])) {
            self.support(routine, words);
        }
    }

    /// The operand has been used.
    pub fn discard(&mut self, operand: Operand) {
        if operand.hold == Hold::Owned {
            self.release(operand.ty, &operand.words);
        }
    }

    /// The same thing, with a reference of its own.
    pub fn own(&mut self, operand: Operand) -> Operand {
        if operand.hold != Hold::Owned {
            self.retain(operand.ty, &operand.words);
        }
        Operand {
            hold: Hold::Owned,
            ..operand
        }
    }

    /// An equal thing that nothing else can see.
    pub fn unshare(&mut self, operand: Operand) -> Operand {
        let Operand {
            ty,
            mut words,
            nesting,
            ..
        } = self.own(operand);
        if nesting == Nesting::Fresh {
            return Operand::fresh(ty, words);
        }
        for (part, range) in self.unit.shapes.parts(ty) {
            let last = range.end - 1;
            let routine = match part {
                Type::Value if self.code.is_constant(words[last]) => None,
                Type::Value => Some(routine!("unshared tagged")),
                // A field that will never be read has been left out.
                _ => unshare_routine(part).filter(|_| self.code.as_word(words[last]).is_none()),
            };
            if let Some(routine) = routine {
                words[last] = self.support_word(routine, &words[range]);
            }
        }
        Operand::fresh(ty, words)
    }

    /// What a variable, or the caller, is to own: a list or map that has a name is shared, and all
    /// that is nested, like any thing, is copied.
    pub fn name(&mut self, operand: Operand) -> Words {
        let is_nested = matches!(operand.nesting, Nesting::Element | Nesting::Field);
        let is_thing = matches!(operand.ty, Type::Thing(_));
        let copied = is_nested || is_thing && operand.hold != Hold::Owned;
        if copied {
            self.unshare(operand).words
        } else {
            self.own(operand).words
        }
    }

    /// What a collection is to own.
    pub fn enclose(&mut self, operand: Operand) -> Words {
        let enclosed = match operand.nesting {
            Nesting::Element => self.own(operand),
            Nesting::Fresh | Nesting::Named | Nesting::Field => self.unshare(operand),
        };
        self.mark_nested(enclosed.ty, &enclosed.words);
        enclosed.words
    }

    pub fn is_frozen_operand(&self, operand: &Operand) -> bool {
        operand.nesting == Nesting::Element && self.unit.shapes.is_changeable(operand.ty)
    }

    /// Something that may be changed in place: a copy, if the operand lies in a collection.
    pub fn changeable(&mut self, operand: Operand) -> Operand {
        if self.is_frozen_operand(&operand) {
            self.unshare(operand)
        } else {
            operand
        }
    }

    /// Makes the operand outlast a call that may mutate what it was borrowed from.
    pub fn secure(&mut self, operand: Operand) -> Operand {
        match (operand.hold, operand.ty) {
            (Hold::Owned | Hold::Borrowed, _) => operand,
            (Hold::Volatile, Type::Thing(_)) if operand.nesting != Nesting::Element => {
                self.unshare(operand)
            }
            (Hold::Volatile, _) => self.own(operand),
        }
    }

    /// Works out an operand that must outlast some later expressions.
    pub fn expression_before<'tree>(
        &mut self,
        expression: &Expression,
        later: impl IntoIterator<Item = &'tree Expression>,
    ) -> Operand {
        let operand = self.expression(expression);
        let (summary, shapes) = (self.unit.summary, &self.unit.shapes);
        let is_at_risk = match (operand.hold, operand.ty) {
            (Hold::Volatile, ty) if shapes.is_counted(ty) => {
                later.into_iter().any(|later| summary.may_mutate(later))
            }
            (Hold::Borrowed, ty @ Type::Thing(_)) if shapes.is_changeable(ty) => {
                let mut later = later.into_iter();
                later.any(|later| summary.may_mutate(later) && names_field(later, expression))
            }
            _ => false,
        };
        if !is_at_risk {
            return operand;
        }
        self.secure(Operand {
            hold: Hold::Volatile,
            ..operand
        })
    }

    /// Works out expressions from left to right, so that all are still good at the end.
    pub fn expressions(&mut self, all: &[Expression]) -> Vec<Operand> {
        let each = |(index, expression)| self.expression_before(expression, &all[index + 1..]);
        all.iter().enumerate().map(each).collect()
    }
}

/// Whether it names a field of this thing that a function could change in place.
pub fn names_field(expression: &Expression, thing: &Expression) -> bool {
    let ExpressionKind::Read(whole) = &thing.kind else {
        return false;
    };
    walk::holds(expression, |inner| {
        matches!(
            inner.ty,
            Type::List | Type::Map | Type::Buffer | Type::Value
        ) && matches!(&inner.kind, ExpressionKind::Read(place) if place.overlaps(whole))
    })
}
