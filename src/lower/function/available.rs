//! What has been worked out on every path to the present point, for work that the optimiser cannot
//! tell is the same.
//!
//! The facts form a tree, and a point in the code is a node of it: what holds there is the path to the
//! root. Where jumps meet, their common ancestor holds.

use super::builder::Words;
use crate::check::tree::{Expression, Place};
use crate::ir::Value;

/// A longer path is dropped, which bounds the cost of a search and of a join.
const DEEPEST: usize = 16;

/// A node, counted from 1. The root is 0, and every node comes after its parent.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point(usize);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// The code, the start and the length of this text, as a key.
    Code(Value),
    /// The text that this one was sliced from, and the position at which it starts there.
    Source(Value),
    /// The text that this key would be worked out to.
    Key(*const Expression),
    /// The entry that the map has for the key.
    Entry { map: Value, key: Value },
}

struct Fact {
    parent: Point,
    subject: Subject,
    words: Words,
    /// The first word is good only while this place holds it.
    holder: Option<Place>,
}

#[derive(Default)]
pub struct Available {
    facts: Vec<Fact>,
    pub here: Point,
}

impl Available {
    fn fact(&self, point: Point) -> Option<&Fact> {
        self.facts.get(point.0.checked_sub(1)?)
    }

    fn path(&self) -> impl Iterator<Item = &Fact> {
        std::iter::successors(self.fact(self.here), |fact| self.fact(fact.parent))
    }

    pub fn get(&self, subject: Subject) -> Option<Words> {
        let fact = self.path().find(|fact| fact.subject == subject)?;
        Some(fact.words.clone())
    }

    pub fn holder(&self, subject: Subject) -> Option<Place> {
        self.path()
            .find(|fact| fact.subject == subject)?
            .holder
            .clone()
    }

    pub fn add(&mut self, subject: Subject, words: Words) {
        self.add_held(subject, words, None);
    }

    pub fn add_held(&mut self, subject: Subject, words: Words, holder: Option<Place>) {
        let parent = match self.path().count() {
            DEEPEST.. => Point::default(),
            _ => self.here,
        };
        self.facts.push(Fact {
            parent,
            subject,
            words,
            holder,
        });
        self.here = Point(self.facts.len());
    }

    /// What holds both here and at the other point.
    pub fn shared_with(&self, mut other: Point) -> Point {
        let mut one = self.here;
        while let Some(later) = self.fact(one.max(other)).filter(|_| one != other) {
            (one, other) = (one.min(other), later.parent);
        }
        one
    }
}
