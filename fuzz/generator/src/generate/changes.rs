//! Sentences that open no clause.

use super::Generator;
use crate::program::Operator::{Add, And, Multiply, Subtract, Xor};
use crate::program::{Action, Expression, Form, Sentence, Specifier, Type};

impl Generator<'_> {
    pub fn simple_sentence(&mut self) -> Sentence {
        if self.random.percent(self.standard)
            && let Some(sentence) = self.standard_sentence()
        {
            return sentence;
        }
        self.choose(&[
            (8, |this| {
                let ty = this.any_type(|_| true);
                Some(this.declaration(ty))
            }),
            (14, Self::assignment),
            (12, Self::unpacking),
            (8, Self::accumulation),
            (2, |this| {
                let (place, step) = (this.settable(&Type::Number)?, this.random.pick(&[1, -1]));
                Some(this.sentence(Action::Step(step), [place]))
            }),
            (7, Self::printing),
            (20, |this| {
                this.collection_change().filter(Sentence::has_a_place)
            }),
            (16, Self::buffer_change),
            (5, Self::text_growth),
            (8, |this| {
                let call = this.call_where(|_| true)?;
                Some(this.sentence(Action::Perform, [call]))
            }),
        ])
    }

    pub fn declaration(&mut self, ty: Type) -> Sentence {
        let value = match ty {
            _ if self.random.percent(8) => None,
            Type::Buffer => self.first_bytes(),
            _ => self.given_to(&ty),
        };
        self.declare(ty, value).1
    }

    pub fn declare(&mut self, ty: Type, value: Option<Expression>) -> (usize, Sentence) {
        let variable = self.variable(ty);
        self.visible.push(variable);
        (
            variable,
            self.sentence(Action::Declare(variable), Vec::from_iter(value)),
        )
    }

    fn first_bytes(&mut self) -> Option<Expression> {
        let size = match self.random.below(10) {
            0..3 => self.small(1, 40),
            3 => {
                let size = self.random.pick(&[-1, 0, 1, 16, 5000, (1 << 30) + 1]);
                self.hidden(size)
            }
            _ => return self.bytes(),
        };
        Some(Form::FixedBuffer.of(Type::Buffer, [size]))
    }

    pub fn bytes(&mut self) -> Option<Expression> {
        let ty = self.random.pick(&[Type::Text, Type::Text, Type::Buffer]);
        // A read that is bound to fail can never be a text, so the compiler would refuse it.
        self.expression(&ty)
            .filter(|it| !(it.is_lookup() && self.may_be_plainly_absent(it)))
    }

    pub fn settable(&mut self, ty: &Type) -> Option<Expression> {
        let spares_counters = self.random.percent(93);
        self.place_where(|this, place| {
            let is_counter =
                matches!(place.form, Form::Variable(variable) if this.counters.contains(&variable));
            place.ty == *ty && !this.is_inferred(place) && !(is_counter && spares_counters)
        })
    }

    pub fn set(&mut self, place: Expression, value: Expression) -> Sentence {
        self.sentence(Action::Set, [place, value])
    }

    fn assignment(&mut self) -> Option<Sentence> {
        let ty = self.any_type(|_| true);
        let (place, value) = (self.settable(&ty)?, self.given_to(&ty)?);
        Some(self.set(place, value))
    }

    /// Folds something into a variable, so that every round of a loop shows in the end.
    pub fn accumulation(&mut self) -> Option<Sentence> {
        let ty = self.any_type(|ty| matches!(ty, Type::Number | Type::Float));
        let (place, more) = (self.settable(&ty)?, self.expression(&ty)?);
        let total = match (&ty, self.random.below(4)) {
            (Type::Number, 0) => place
                .clone()
                .with(Multiply, Expression::number(31))
                .with(Add, more),
            (Type::Number, 1) => place.clone().with(Xor, more),
            _ => place
                .clone()
                .with(self.random.pick(&[Add, Add, Subtract]), more),
        };
        Some(self.set(place, total))
    }

    fn printing(&mut self) -> Option<Sentence> {
        let ty = self.any_type(|_| true);
        let value = match ty {
            _ if self.random.percent(30) => self.format()?,
            _ if ty.is_thing() => self.place(&ty)?,
            _ => self.expression(&ty)?,
        };
        let newline = self.random.percent(85);
        Some(self.sentence(Action::Print { newline }, [value]))
    }

    fn text_growth(&mut self) -> Option<Sentence> {
        let (place, mut longer) = (self.settable(&Type::Text)?, self.format()?);
        longer
            .operands
            .insert(0, place.clone().in_hole(Specifier::default()));
        Some(self.set(place, longer))
    }

    fn collection_change(&mut self) -> Option<Sentence> {
        let collection = self.changeable()?;
        let item = self.item(collection.ty.element()?)?;
        let is_list = matches!(collection.ty, Type::List(_));
        let is_named = !collection.is_lookup() && !self.is_inferred(&collection);
        Some(match self.random.below(20) {
            0..9 if is_list => self.sentence(Action::Append, [item, collection]),
            9 if is_list && is_named => self.sentence(Action::Free, [collection]),
            10 | 11 if is_list => {
                let element = self.within(collection)?;
                self.sentence(Action::Remove, [element])
            }
            _ => {
                let place = self.within(collection)?;
                self.set(place, item)
            }
        })
    }

    fn buffer_change(&mut self) -> Option<Sentence> {
        let buffer = self.place(&Type::Buffer)?;
        let (action, operands) = match self.random.below(20) {
            0..7 => (Action::Append, vec![self.bytes()?, buffer]),
            7 | 8 => (Action::Copy, vec![self.bytes()?, buffer]),
            9 => (Action::Set, vec![buffer, self.bytes()?]),
            10 => (Action::Clear, vec![buffer]),
            11 => (Action::Resize, vec![buffer, self.small(1, 24)]),
            12 => (
                Action::Resize,
                vec![
                    buffer,
                    self.number()
                        .with(And, Expression::number(15))
                        .with(Subtract, self.hidden(1)),
                ],
            ),
            13 => (Action::Free, vec![buffer]),
            _ => {
                let byte = Form::Byte.of(Type::Number, [self.position(&buffer), buffer]);
                (Action::Set, vec![byte, self.number()])
            }
        };
        Some(self.sentence(action, operands))
    }
}
