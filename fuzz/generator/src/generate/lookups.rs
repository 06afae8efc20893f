//! Elements, keys and bytes, at positions that are mostly in range and sometimes just outside.

use super::Generator;
use crate::program::Operator::{Add, And, Modulo, Subtract};
use crate::program::{Expression, Form, Specifier, Type};

impl Generator<'_> {
    pub fn position(&mut self, owner: &Expression) -> Expression {
        let counter = self
            .random
            .pick_if_any(&self.counters)
            .map(|counter| self.program.read(counter));
        let can_measure = matches!(owner.form, Form::Variable(_) | Form::Field(_));
        match (self.random.below(20), counter) {
            (0..8, Some(counter)) => counter,
            (8..11, Some(counter)) => {
                counter.with(self.random.pick(&[Add, Subtract]), self.small(1, 2))
            }
            (11, _) if can_measure => owner.clone().length(),
            (12, _) if can_measure => owner.clone().length().with(Add, self.small(-1, 1)),
            (13, _) if can_measure => self
                .deeper(Self::number)
                .with(Modulo, owner.clone().length())
                .with(Add, Expression::number(1)),
            (14 | 15, _) => self
                .deeper(Self::number)
                .with(And, Expression::number(3))
                .with(Add, Expression::number(1)),
            (16, _) => self.deeper(Self::number),
            _ => {
                let position = self.random.pick(&[0, 1, 1, 1, 1, 2, 2, 2, 3, 3, 5]);
                self.sometimes_hidden(position)
            }
        }
    }

    pub fn key(&mut self) -> Expression {
        if self.random.percent(self.number_keys) {
            // A number whose type is inferred may be a `value`, and is then cast to a text.
            let place = self.stated_place(|ty| *ty == Type::Number);
            let number = self.random.pick(&[0, 1, 1, 2, -1, 0x0100_0000_0000_0061]);
            let place = place.filter(|_| self.random.percent(45));
            return place.unwrap_or_else(|| self.sometimes_hidden(number));
        }
        let ty = self.any_type(|ty| matches!(ty, Type::Number | Type::Text));
        match self.place(&ty).filter(|_| self.random.percent(45)) {
            Some(place) => Form::Format.of(Type::Text, [place.in_hole(Specifier::default())]),
            None => Expression::text(self.random.pick(&[
                "a",
                "a",
                "b",
                "1",
                "2",
                "",
                "-1",
                "eight by",
                "a key of more than sixteen bytes",
            ])),
        }
    }

    /// An element or an entry of a list or map.
    pub fn within(&mut self, collection: Expression) -> Option<Expression> {
        let ty = collection.ty.element()?.clone();
        Some(match collection.ty {
            Type::Map(_) if self.in_hole => return None,
            Type::Map(_) => Form::Key.of(ty, [collection, self.key()]),
            _ => Form::Element.of(ty, [self.position(&collection), collection]),
        })
    }

    /// A read out of a collection whose elements have this type.
    pub fn lookup(&mut self, ty: &Type) -> Option<Expression> {
        let holder = self.any_type(|holder| holder.element() == Some(ty));
        holder.element()?;
        let mut collection = match self.random.percent(20) {
            true => self.call_giving(&holder).or_else(|| self.lookup(&holder))?,
            false => self.place(&holder)?,
        };
        if collection.is_lookup() {
            if self.may_be_plainly_absent(&collection) {
                return None;
            }
            collection = collection.taken_as(holder.clone());
        } else if matches!(holder, Type::List(_))
            && !ty.holds_things()
            && self.random.percent(self.standard)
        {
            let greatest = self.random.percent(50);
            return Some(Form::Extreme { greatest }.of(ty.clone(), [collection]));
        } else if matches!(holder, Type::List(_)) && self.random.percent(15) {
            return Some(
                self.random
                    .pick(&[Form::First, Form::Last])
                    .of(ty.clone(), [collection]),
            );
        }
        self.within(collection)
    }

    pub fn may_be_plainly_absent(&self, lookup: &Expression) -> bool {
        let is_variable = |operand: &Expression| matches!(operand.form, Form::Variable(_));
        let is_plain = |operand: &Expression| {
            operand.is_literal() || operand.ty.element().is_some() && is_variable(operand)
        };
        lookup.operands.iter().all(is_plain)
    }

    pub fn byte(&mut self) -> Option<Expression> {
        let owner = self.stated_place(|ty| matches!(ty, Type::Text | Type::Buffer))?;
        Some(Form::Byte.of(Type::Number, [self.position(&owner), owner]))
    }

    /// A list or map to change, which may lie inside another.
    pub fn changeable(&mut self) -> Option<Expression> {
        let mut collection = self.place_where(|this, place| {
            place.ty.element().is_some() && !(this.is_inferred(place) && place.ty.holds_things())
        })?;
        while collection.ty.element().and_then(Type::element).is_some() && self.random.percent(40) {
            let inner = self.within(collection.clone())?;
            if self.may_be_plainly_absent(&inner) {
                break;
            }
            collection = inner;
        }
        Some(collection)
    }
}
