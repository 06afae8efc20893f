//! Moving and sharing in place of copying, where `analysis/lifetimes` and `analysis/takeouts` allow it.
//!
//! A place that has been emptied holds 0, which is safe to release, and which nothing reads.

use std::ops::Range;

use smallvec::smallvec;

use super::ownership::{Hold, Nesting, Operand};
use super::shape::unshare_routine;
use crate::abi::layout;
use crate::check::tree::{Expression, ExpressionKind, Specifier, Statement, Type, VariableId};
use crate::ir::{self, Condition, Value};
use crate::lower::analysis::accesses::as_extension;
use crate::lower::analysis::lifetimes::{Transfer, Word};
use crate::lower::data::items::Slot;
use crate::lower::function::body::Body;
use crate::lower::function::builder::Words;

impl Body<'_, '_> {
    /// Lowers a read that is moved, shared or taken out, if this is one.
    pub fn taken(&mut self, read: &Expression) -> Option<Operand> {
        if !self.is_transferred(read) || !self.unit.shapes.is_counted(read.ty) {
            return None;
        }
        let operand = self.glance(read);
        // Other names may share a thing's fields, so whoever keeps it must check their counts.
        let nesting = match (operand.ty, operand.nesting) {
            (Type::Thing(_), Nesting::Named) => Nesting::Field,
            (_, nesting) => nesting,
        };
        let operand = Operand { nesting, ..operand };
        Some(match (&read.kind, self.lifetimes.transfer(read)) {
            (_, Some(Transfer::Share)) if nesting == Nesting::Element => operand,
            (_, Some(Transfer::Share)) => self.shared(operand),
            (ExpressionKind::Read(place), _) => {
                let emptied = self.emptied(operand.ty, &operand.words);
                self.write(place, &emptied);
                self.mark_unset(place.variable);
                Operand {
                    hold: Hold::Owned,
                    ..operand
                }
            }
            _ => {
                let operand = self.own(operand);
                self.unfailing(|body| body.vacate(read));
                operand
            }
        })
    }

    pub fn is_transferred(&self, read: &Expression) -> bool {
        self.lifetimes.transfer(read).is_some()
            || self.unit.summary.takeouts.takes(read, self.is_inspected())
    }

    /// The words, with 0 for each that is counted. A file closes with its last name, so it stays, and
    /// gets another reference.
    fn emptied(&mut self, ty: Type, words: &[Value]) -> Words {
        let zero = self.code.word(0);
        let leaves = self.unit.shapes.leaves(ty).into_iter().zip(words);
        let left = |(leaf, &word)| match leaf {
            Type::File => self
                .own(Operand::new(leaf, &[word][..], Hold::Borrowed))
                .word(),
            _ if self.unit.shapes.is_counted(leaf) => zero,
            _ => word,
        };
        leaves.map(left).collect()
    }

    /// Lets go of what lies in a collection at this place.
    fn vacate(&mut self, read: &Expression) {
        // A `Value` is taken only to be made a longer text.
        let ty = if read.ty == Type::Value {
            Type::Text
        } else {
            read.ty
        };
        let target = self.target(read, &[]).holding(ty);
        let empty = |body: &mut Self, slot: Slot| {
            if let Type::Thing(_) = ty {
                let address = body.enter(slot);
                let old = body.load_fields(address, 0, ty);
                let emptied = body.emptied(ty, &old);
                body.store_fields(address, 0, ty, &emptied);
                body.release(ty, &old);
            } else {
                let (old, zero) = (body.slot_contents(slot), body.code.word(0));
                body.code.store(8, slot.region(), slot.address, 0, zero);
                body.release(ty, &[old]);
            }
            Words::new()
        };
        self.with_slot(target, empty, |_| Words::new());
    }

    /// A copy that shares each of its collections which has no other reference.
    fn shared(&mut self, operand: Operand) -> Operand {
        let parts = self.unit.shapes.parts(operand.ty);
        let share = |(ty, range): (Type, Range<usize>)| {
            let part = Operand::new(ty, &operand.words[range], Hold::Borrowed);
            if unshare_routine(ty).is_none() {
                return self.unshare(part).words;
            }
            let references = self.header(part.word(), layout::REFERENCES);
            let is_only = self.code.compare_word(Condition::Equal, references, 1);
            let (own, copy) = (part.clone(), part);
            self.either(
                is_only,
                |body| body.own(own).words,
                |body| body.unshare(copy).words,
            )
        };
        Operand::fresh(operand.ty, parts.flat_map(share).collect::<Words>())
    }

    /// Lowers a format string that adds to a text which is given up, if this is one. That text can
    /// then grow where it lies.
    pub fn extension(&mut self, format: &Expression) -> Option<Operand> {
        let (first, rest) = as_extension(format)
            .filter(|(first, rest)| !rest.is_empty() && self.is_transferred(first))?;
        let mut start = self.expression(first);
        if start.ty == Type::Value {
            let is_text = self.holds(&start, Type::Text);
            let render = |body: &mut Self| {
                let text = body.render(&start, Specifier::default());
                body.discard(start.clone());
                smallvec![text]
            };
            start = Operand::fresh(
                Type::Text,
                self.either(is_text, |_| smallvec![start.word()], render),
            );
        }
        let ending = self.ending(rest);
        Some(Operand::fresh(
            Type::Text,
            &[self.extended(start.word(), ending)][..],
        ))
    }

    /// Lets go of the dead variables that would cost the statement a copy, or memory.
    pub fn drop_dead(&mut self, statement: &Statement) {
        for word in self.lifetimes.dropped(statement) {
            let slots = self.slots_of_word(word);
            let held: Words = slots.clone().map(|slot| self.code.slots[slot]).collect();
            self.release(word.ty, &held);
            slots.for_each(|slot| self.code.slots[slot] = self.code.zero(ir::Type::Word));
        }
    }

    pub fn slots_of_word(&self, word: Word) -> Range<usize> {
        let all = self.slots_of(word.variable, &[]);
        let first = all.start + word.index;
        // A cell has none.
        first..all.end.min(first + self.unit.shapes.width(word.ty))
    }

    /// What a variable is to own, when this statement sets the whole of it.
    pub fn for_variable_at(
        &mut self,
        statement: &Statement,
        variable: VariableId,
        mut operand: Operand,
    ) -> Words {
        if matches!(operand.ty, Type::Thing(_)) && operand.hold != Hold::Owned {
            for word in self.lifetimes.unread(statement) {
                operand.words[word.index] = self.code.word(0);
            }
        }
        let mut usage = self.usage(variable);
        usage.escapes &= !self.lifetimes.only_looks(statement);
        self.for_variable(usage, operand)
    }
}
