//! Declaring and assigning.

use super::body::Body;
use super::builder::Words;
use super::ownership::{Nesting, Operand};
use super::variables::whole;
use crate::check::tree::{Expression, Place, Type, VariableId};

impl Body<'_, '_> {
    pub fn declare(&mut self, variable: VariableId, value: &Expression) {
        let place = whole(variable);
        let (operand, casts_hold) = self.value_to_store(value);
        let keep = |body: &mut Self| match value.ty {
            Type::Buffer => body.buffer_of_its_own(operand.clone()),
            _ => body.for_place(&place, operand.clone()),
        };
        let words = self.either(casts_hold, keep, |body| {
            body.discard(operand.clone());
            body.empty(value.ty).words
        });
        self.replace(&place, &words);
    }

    pub fn assign(&mut self, place: &Place, value: &Expression) {
        if self.extend_text(place, value) {
            return;
        }
        let (operand, casts_hold) = self.value_to_store(value);
        let keep = |body: &mut Self| body.for_place(place, operand.clone());
        let words = self.either(casts_hold, keep, |body| {
            body.discard(operand.clone());
            let unchanged = body.read(place);
            body.own(unchanged).words
        });
        self.replace(place, &words);
    }

    /// What the place is to own.
    pub fn for_place(&mut self, place: &Place, operand: Operand) -> Words {
        if !place.fields.is_empty() {
            return self.unshare(operand).words;
        }
        let may_share = operand.nesting == Nesting::Element
            && !matches!(operand.ty, Type::Thing(_))
            && self.only_looks(place.variable);
        if may_share {
            self.own(operand).words
        } else {
            self.name(operand)
        }
    }
}
