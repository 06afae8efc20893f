//! Expressions of a wanted type.

use super::Generator;
use crate::program::Comparison::{self, *};
use crate::program::Operator::{self, *};
use crate::program::{Expression, Form, OPTIONS, Property, Quality, Specifier, Type};

pub const COMPARISONS: [Comparison; 6] =
    [Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual];
const ON_FLOATS: [(usize, Operator); 5] = [
    (4, Add),
    (4, Subtract),
    (4, Multiply),
    (3, Divide),
    (1, Modulo),
];
const ON_NUMBERS: [(usize, Operator); 10] = [
    (8, Add),
    (6, Subtract),
    (5, Multiply),
    (3, Divide),
    (3, Modulo),
    (3, And),
    (1, Or),
    (2, Xor),
    (2, ShiftLeft),
    (2, ShiftRight),
];

impl Generator<'_> {
    /// Builds an operand, which has one level less to use.
    pub fn deeper<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.depth;
        self.depth = depth.saturating_sub(1);
        let built = build(self);
        self.depth = depth;
        built
    }

    /// There is always one for a number, a float or a boolean.
    pub fn expression(&mut self, ty: &Type) -> Option<Expression> {
        if *ty == Type::Number && !self.in_hole && self.random.percent(self.readings) {
            return Some(self.reading());
        }
        if self.depth > 0 && self.random.percent(75) {
            let compound = (0..3).find_map(|_| self.deeper(|this| this.compound(ty)));
            if compound.is_some() {
                return compound;
            }
        }
        let place = self.place(ty);
        if place.is_some() && self.random.percent(75) {
            return place;
        }
        self.literal(ty).or(place)
    }

    /// A cast of a text that the compiler cannot see to be a number or not.
    fn reading(&mut self) -> Expression {
        let digits = self.place(&Type::Number).unwrap_or_else(|| self.hidden(7));
        let before = Expression::text(self.random.pick(&["", "x", "-", "1e", "0b", " ."]));
        let text = Form::Format.of(Type::Text, [before, digits.in_hole(Specifier::default())]);
        text.cast(Type::Number)
    }

    fn literal(&mut self, ty: &Type) -> Option<Expression> {
        match ty {
            Type::Number if self.random.percent(30) => {
                let number = self.any_number();
                Some(self.hidden(number))
            }
            Type::Text if self.in_hole => None,
            Type::Number | Type::Float | Type::Boolean | Type::Text => {
                Some(self.scalar_literal(ty))
            }
            Type::List(_) | Type::Map(_) => self.collection_literal(ty),
            Type::Choice => Some(Form::Option(self.random.below(OPTIONS)).of(Type::Choice, [])),
            Type::Thing(thing) if !self.in_hole => self.thing_literal(*thing),
            Type::Tuple(parts) if !self.in_hole => self.tuple_literal(parts),
            Type::Buffer | Type::Value | Type::Thing(_) | Type::Tuple(_) => None,
        }
    }

    pub fn number(&mut self) -> Expression {
        self.expression(&Type::Number)
            .expect("a number has literals")
    }

    pub fn condition(&mut self) -> Expression {
        let condition = self.deeper(Self::compound_boolean);
        condition.unwrap_or_else(|| self.number().compared(Less, self.number()))
    }

    fn compound(&mut self, ty: &Type) -> Option<Expression> {
        if self.random.percent(self.attempts) {
            return self.with_fallback(ty);
        }
        if self.random.percent(self.standard) {
            return self.query(ty);
        }
        match (self.random.below(10), ty) {
            (0..2, _) => self.call_giving(ty),
            (2..5, _) => self.lookup(ty),
            (_, Type::Number) => Some(self.compound_number()),
            (_, Type::Float) => self.compound_float(),
            (_, Type::Boolean) => self.compound_boolean(),
            (5..8, Type::Text) => self.format(),
            (_, Type::Text) => self.cast(ty),
            (5, Type::Value) => self.dynamic_arithmetic(),
            (5, Type::List(element)) => self.keys_or_values(element),
            _ => None,
        }
    }

    fn compound_number(&mut self) -> Expression {
        self.choose(&[
            (24, |this| Some(this.arithmetic())),
            (4, |this| Some(this.narrow_arithmetic())),
            (1, |this| {
                Some(Form::Complement.of(Type::Number, [this.number()]))
            }),
            (1, |this| Some(this.condition().cast(Type::Number))),
            (1, |this| Some(this.number().with(Add, this.condition()))),
            (4, |this| this.cast(&Type::Number)),
            (4, |this| Some(this.sized_place()?.length())),
            (6, Self::byte),
            (1, |this| {
                let property = this.random.pick(&[Property::Absolute, Property::Sign]);
                this.property(property, &Type::Number, Type::Number)
            }),
            (1, |this| {
                this.property(Property::Capacity, &Type::Buffer, Type::Number)
            }),
            (1, |this| {
                let digits = this.stated_place(|ty| matches!(ty, Type::Text | Type::Buffer))?;
                Some(Form::Radix(this.random.pick(&[2, 8, 10, 16, 36])).of(Type::Number, [digits]))
            }),
        ])
    }

    fn arithmetic(&mut self) -> Expression {
        let operator = self.random.weighted(&ON_NUMBERS);
        let left = self.number();
        let right = match operator {
            ShiftLeft | ShiftRight if self.random.percent(70) => self.small(0, 65),
            ShiftLeft | ShiftRight if self.random.percent(70) => {
                self.number().with(And, Expression::number(63))
            }
            Divide | Modulo | Multiply | And if self.random.percent(55) => {
                self.scalar_literal(&Type::Number)
            }
            _ if self.random.percent(8) => left.clone(),
            _ => self.number(),
        };
        left.with(operator, right)
    }

    /// On operands that are known to be short, which a target may work on in halves of registers.
    fn narrow_arithmetic(&mut self) -> Expression {
        let [left, right] = [(); 2].map(|()| {
            let bits = self.random.pick(&[8, 16, 31, 32, 32, 32, 33]);
            let wide = match self.random.percent(50) {
                true => Form::Complement.of(Type::Number, [self.hidden(bits)]),
                false => self.number(),
            };
            wide.with(And, Expression::number((1 << bits) - 1))
        });
        left.with(self.random.weighted(&ON_NUMBERS), right)
    }

    fn compound_float(&mut self) -> Option<Expression> {
        let operator = self.random.weighted(&ON_FLOATS);
        match self.random.below(10) {
            0..2 => self.cast(&Type::Float),
            2 => self.property(Property::Absolute, &Type::Float, Type::Float),
            3 => Some(self.number().with(operator, self.expression(&Type::Float)?)),
            4 => Some(self.expression(&Type::Float)?.with(operator, self.number())),
            _ => Some(
                self.expression(&Type::Float)?
                    .with(operator, self.expression(&Type::Float)?),
            ),
        }
    }

    fn compound_boolean(&mut self) -> Option<Expression> {
        let boolean =
            |form: Form, operands: Vec<Expression>| Some(form.of(Type::Boolean, operands));
        match self.random.below(20) {
            0..3 if self.depth > 0 => {
                let form = self.random.pick(&[Form::And, Form::Or]);
                boolean(form, vec![self.condition(), self.condition()])
            }
            3 if self.depth > 0 => boolean(Form::Not, vec![self.condition()]),
            4 | 5 => {
                use Quality::*;
                boolean(
                    Form::Test(self.random.pick(&[Even, Odd, Positive, Negative, Zero])),
                    vec![self.number()],
                )
            }
            6 => boolean(Form::Test(Quality::Empty), vec![self.sized_place()?]),
            7 => self.property(Property::Full, &Type::Buffer, Type::Boolean),
            8 | 9 => {
                let asked = self.any_type(|ty| *ty != Type::Buffer && !ty.holds_things());
                let asked = (asked != Type::Value).then_some(asked);
                boolean(Form::Holds(asked), vec![self.expression(&Type::Value)?])
            }
            10 => self.cast(&Type::Boolean),
            11 => self.place(&Type::Boolean),
            _ => self.comparison(),
        }
    }

    fn comparison(&mut self) -> Option<Expression> {
        let things = self.program.things.clone();
        let ty = self.any_type(|ty| match ty {
            Type::Thing(thing) => things[*thing].iter().all(|field| field.ty.is_scalar()),
            _ => ty.is_thing() || !ty.holds_things(),
        });
        let has_order = matches!(ty, Type::Number | Type::Float | Type::Choice);
        let comparison = self
            .random
            .pick(&COMPARISONS[..if has_order { 6 } else { 2 }]);
        let other = match ty {
            Type::Float if self.random.percent(20) => Type::Number,
            Type::Buffer if self.random.percent(50) => Type::Text,
            Type::Value => self.any_type(|ty| ty.is_scalar() || *ty == Type::Value),
            _ if ty.is_thing() => {
                let mut side = || self.stated_place(|other| *other == ty);
                return Some(side()?.compared(comparison, side()?));
            }
            _ => ty.clone(),
        };
        Some(
            self.expression(&ty)?
                .compared(comparison, self.expression(&other)?),
        )
    }

    fn cast(&mut self, to: &Type) -> Option<Expression> {
        let from = self.any_type(|ty| {
            ty != to && (ty.is_scalar() || matches!(ty, Type::Buffer | Type::Value))
        });
        let value = self.expression(&from).filter(|_| from != *to)?;
        // Casting a literal that is bound to fail is a compile error, and a property has its own rule.
        let is_special = value.is_literal() || value.form == Form::Property(Property::Full);
        (!is_special).then(|| value.cast(to.clone()))
    }

    fn property(&mut self, property: Property, owner: &Type, ty: Type) -> Option<Expression> {
        Some(Form::Property(property).of(ty, [self.stated_place(|ty| ty == owner)?]))
    }

    fn sized_place(&mut self) -> Option<Expression> {
        self.stated_place(|ty| {
            matches!(ty, Type::Text | Type::Buffer | Type::List(_) | Type::Map(_))
        })
    }

    /// Arithmetic on an element that may be of any type.
    fn dynamic_arithmetic(&mut self) -> Option<Expression> {
        let operator = self.random.weighted(&ON_FLOATS);
        let left = self.lookup(&Type::Value)?;
        let right = match self.random.percent(30) {
            true => self.lookup(&Type::Value)?,
            false => self.number(),
        };
        Some(left.with(operator, right))
    }

    fn keys_or_values(&mut self, element: &Type) -> Option<Expression> {
        let list = Type::List(Box::new(element.clone()));
        let key = if self.number_keys == 0 {
            Type::Text
        } else {
            Type::Value
        };
        if *element == key && self.random.percent(60) {
            let map = self.stated_place(|ty| matches!(ty, Type::Map(_)))?;
            return Some(Form::Property(Property::Keys).of(list, [map]));
        }
        self.property(
            Property::Values,
            &Type::Map(Box::new(element.clone())),
            list,
        )
    }

    /// What to put in a collection whose elements are meant to have this type.
    pub fn item(&mut self, ty: &Type) -> Option<Expression> {
        if *ty != Type::Value {
            // A collection that never holds a thing gives only `value`s, which cannot join things.
            let item = self.expression(ty)?;
            let is_unproven = ty.holds_things() && (item.is_lookup() || self.is_inferred(&item));
            return (!is_unproven).then_some(item);
        }
        let held = self.any_type(|ty| !ty.holds_things());
        match held {
            _ if self.random.percent(8) => Some(Form::Nothing.of(Type::Value, [])),
            Type::Buffer => Some(self.expression(&held)?.taken_as(Type::Text)),
            // A mixed list within a mixed list must end somewhere.
            Type::List(_) | Type::Map(_) if self.depth == 0 => {
                self.place(&held).or_else(|| Some(self.number()))
            }
            _ => self.expression(&held).or_else(|| Some(self.number())),
        }
    }

    /// What to give a variable, a parameter or a result, which converts some things by itself.
    pub fn given_to(&mut self, ty: &Type) -> Option<Expression> {
        if let Some(found) = self.lookup_with_fallback(ty) {
            return Some(found);
        }
        let is_mixed = ty.element() == Some(&Type::Value);
        let from = match ty {
            Type::Value => return self.item(ty),
            _ if (ty.is_scalar() || is_mixed)
                && self.uses(&Type::Value)
                && self.random.percent(20) =>
            {
                &Type::Value
            }
            Type::Text if self.uses(&Type::Buffer) && self.random.percent(20) => &Type::Buffer,
            Type::List(_) if is_mixed && self.random.percent(10) => {
                // Through this name, a list that looked uniform can be given anything.
                return self.stated_place(|ty| matches!(ty, Type::List(_)) && !ty.holds_things());
            }
            _ => ty,
        };
        let value = self.expression(from)?;
        // A literal subscript that is plainly absent would be a compile error here.
        if value.is_lookup()
            && !matches!(ty, Type::Number | Type::Float)
            && self.may_be_plainly_absent(&value)
        {
            return ty.is_scalar().then(|| value.cast(ty.clone()));
        }
        // What is proven a float goes to a number only by a cast, and a mixed collection may be so.
        if (from, ty) == (&Type::Value, &Type::Number)
            && (value.is_lookup() || self.is_inferred(&value))
        {
            return Some(value.cast(Type::Number));
        }
        Some(if from != ty || value.is_lookup() {
            value.taken_as(ty.clone())
        } else {
            value
        })
    }
}
