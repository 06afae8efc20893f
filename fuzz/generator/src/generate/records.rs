//! Literals of things, choices and their cases, and tuples.

use super::Generator;
use crate::program::{Action, Block, Expression, Form, OPTIONS, Sentence, Type};

impl Generator<'_> {
    /// Nothing but a list or a map holds one, so these are the last types of a palette.
    pub fn add_tuples(&mut self) {
        let parts = (0..self.random.pick(&[2, 2, 3, 5]))
            .map(|_| self.any_type(|ty| !matches!(ty, Type::Buffer | Type::Value)));
        let tuple = Type::Tuple(parts.collect());
        if self.random.percent(40) {
            self.palette.push(Type::List(Box::new(tuple.clone())));
        }
        self.palette.extend([tuple.clone(), tuple]);
    }

    pub fn thing_literal(&mut self, thing: usize) -> Option<Expression> {
        let (mut named, mut values) = (Vec::new(), Vec::new());
        for (index, field) in self.program.things[thing].clone().iter().enumerate() {
            if field.ty != Type::Buffer
                && self.random.percent(70)
                && let Some(value) = self.deeper(|this| this.given_to(&field.ty))
            {
                let place = self.random.below(named.len() + 1);
                named.insert(place, index);
                values.insert(place, value);
            }
        }
        (!named.is_empty()).then(|| Form::Thing(named).of(Type::Thing(thing), values))
    }

    pub fn tuple_literal(&mut self, parts: &[Type]) -> Option<Expression> {
        let values = parts.iter().map(|ty| self.deeper(|this| this.certain(ty)));
        let values = values.collect::<Option<Vec<_>>>()?;
        Some(Form::Tuple.of(Type::Tuple(parts.to_vec()), values))
    }

    /// An expression that has this type whatever the compiler can prove of collections.
    fn certain(&mut self, ty: &Type) -> Option<Expression> {
        self.expression(ty)
            .filter(|value| !value.any(&|it| it.is_lookup() || self.is_inferred(it)))
    }

    pub fn unpacking(&mut self) -> Option<Sentence> {
        let tuple = self.any_type(|ty| matches!(ty, Type::Tuple(_)));
        let Type::Tuple(parts) = &tuple else {
            return None;
        };
        let places = parts.iter().map(|ty| self.settable(ty));
        let mut operands = places.collect::<Option<Vec<_>>>()?;
        operands.insert(0, self.certain(&tuple)?);
        Some(self.sentence(Action::Unpack, operands))
    }

    pub fn depending(&mut self) -> Option<Block> {
        let subject = self
            .uses(&Type::Choice)
            .then(|| self.certain(&Type::Choice))??;
        let count = self.random.pick(&[2, 2, 3, OPTIONS]);
        let first = self.random.below(OPTIONS);
        let action = Action::Depending {
            case_of: std::array::from_fn(|option| (first + option) % OPTIONS % count),
            has_otherwise: self.random.percent(30),
        };
        let cases = (0..count).map(|_| self.branch()).collect();
        Some(vec![self.clause(action, [subject], cases)])
    }
}
