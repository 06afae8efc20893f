//! Declaring and assigning.

use super::body::Body;
use super::builder::{Label, Words};
use super::ownership::{Nesting, Operand};
use super::variables::whole;
use crate::check::tree::{Expression, Place, Type, VariableId};

impl Body<'_, '_> {
    pub fn declare(&mut self, variable: VariableId, value: &Expression) {
        let place = whole(variable);
        let mut failed = self.label();
        let operand = self.stored_unless_cast_fails(value, &mut failed);
        let words = match value.ty {
            Type::Buffer => self.buffer_of_its_own(operand),
            _ => self.for_place(&place, operand),
        };
        let mut ready = self.label();
        self.code.jump(&mut ready, &words);
        if self.code.place(failed).is_some() {
            let empty = self.empty(value.ty);
            self.code.jump(&mut ready, &empty.words);
        }
        if let Some(words) = self.code.place(ready) {
            self.replace(&place, &words);
        }
    }

    pub fn assign(&mut self, place: &Place, value: &Expression) {
        if self.extend_text(place, value) {
            return;
        }
        let mut after = Label::new(&self.slots_with(place));
        let operand = self.stored_unless_cast_fails(value, &mut after);
        let words = self.for_place(place, operand);
        self.replace(place, &words);
        self.code.jump(&mut after, &[]);
        self.code.place(after);
    }

    /// What the place is to own.
    pub fn for_place(&mut self, place: &Place, operand: Operand) -> Words {
        if !place.fields.is_empty() {
            return self.unshare(operand).words;
        }
        let may_share = operand.nesting == Nesting::Element
            && !matches!(operand.ty, Type::Thing(_))
            && self.only_looks(place.variable);
        if may_share { self.own(operand).words } else { self.name(operand) }
    }
}
