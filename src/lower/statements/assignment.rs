//! Declaring and assigning.

use crate::check::tree::{Expression, ExpressionKind, Place, Statement, Type, VariableId};
use crate::lower::analysis::usage::Usage;
use crate::lower::function::body::Body;
use crate::lower::function::builder::Words;
use crate::lower::function::variables::whole;
use crate::lower::memory::ownership::{Nesting, Operand};

impl Body<'_, '_> {
    pub fn declare(&mut self, statement: &Statement, variable: VariableId, value: &Expression) {
        let place = whole(variable);
        let (mut operand, casts_hold) = self.value_to_store(value);
        if matches!(
            (variable, value.ty),
            (VariableId::Local(_), Type::List | Type::Map)
        ) && operand.nesting == Nesting::Field
            && matches!(&value.kind, ExpressionKind::Read(field) if self.variables.is_borrowed(field.variable))
        {
            // A borrowed thing stays as it is for as long as the local lives.
            operand.nesting = Nesting::Element;
        }
        let keep = |body: &mut Self| match value.ty {
            Type::Buffer => body.buffer_of_its_own(operand.clone()),
            _ => body.for_variable_at(statement, variable, operand.clone()),
        };
        let words = self.either(casts_hold, keep, |body| {
            body.discard(operand.clone());
            body.empty(value.ty).words
        });
        self.replace(&place, &words);
    }

    pub fn assign(&mut self, statement: &Statement, place: &Place, value: &Expression) {
        if self.extend_text(place, value) || self.narrow_text(place, value) {
            return;
        }
        let (operand, casts_hold) = match (&value.kind, value.ty) {
            (
                ExpressionKind::Call {
                    function,
                    arguments,
                },
                Type::Thing(_),
            ) if !self.unit.summary.failures.may_halt(statement) => {
                let result = self.call(*function, arguments, value.ty, Some(place));
                (result, self.code.word(1))
            }
            _ => self.value_to_store(value),
        };
        let keep = |body: &mut Self| match place.fields[..] {
            [] => body.for_variable_at(statement, place.variable, operand.clone()),
            _ => body.unshare(operand.clone()).words,
        };
        let words = self.either(casts_hold, keep, |body| {
            body.discard(operand.clone());
            let unchanged = body.read(place);
            body.own(unchanged).words
        });
        self.replace(place, &words);
    }

    /// What a variable or a parameter that is used so is to own.
    pub fn for_variable(&mut self, usage: Usage, operand: Operand) -> Words {
        if operand.nesting == Nesting::Element && usage.only_looks() {
            self.own(operand).words
        } else {
            self.name(operand)
        }
    }
}
