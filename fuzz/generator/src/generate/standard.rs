//! The standard sentences and expressions.

use super::Generator;
use crate::program::{Action, Expression, Form, Sentence, Type};
use crate::standard::{Edit, Packing, Part, Query};

impl Generator<'_> {
    /// An edit, or a query whose answer is shown.
    pub fn standard_sentence(&mut self) -> Option<Sentence> {
        if self.random.percent(50) {
            let (edit, operands) = self.edit()?;
            return Some(self.sentence(Action::Edit(edit), operands)).filter(Sentence::has_a_place);
        }
        let ty = match self.random.below(8) {
            0 => Type::Value,
            1 => Type::List(Box::new(Type::Text)),
            _ => self.any_type(|_| true),
        };
        let query = self.deeper(|this| this.query(&ty))?;
        Some(self.print(query))
    }

    fn edit(&mut self) -> Option<(Edit, Vec<Expression>)> {
        if self.uses(&Type::Buffer) && self.random.percent(40) {
            return self.buffer_edit();
        }
        let subject = self
            .changeable()
            .filter(|subject| !self.is_inferred(subject))?;
        let descending = self.random.percent(50);
        Some(match (&subject.ty, self.random.below(12)) {
            // What lies in another collection may be taken for a list.
            (Type::Map(_), 0) if !subject.is_lookup() => (Edit::Clear, vec![subject]),
            (Type::Map(_), _) => (Edit::RemoveKey, vec![self.key(), subject]),
            (Type::List(element), 0..4) => {
                let (item, position) = (self.item(element)?, self.position(&subject));
                (Edit::Insert, vec![item, subject, position])
            }
            (_, 4) => (
                self.random.pick(&[Edit::RemoveFirst, Edit::RemoveLast]),
                vec![subject],
            ),
            (_, 5 | 6) => self.part_of(subject, Edit::RemovePart),
            (_, 7) => (
                self.random
                    .pick(&[Edit::Clear, Edit::Reverse, Edit::Reverse]),
                vec![subject],
            ),
            (_, 8 | 9) => (Edit::Sort { descending }, vec![subject]),
            _ => {
                let ranks = match self.random.percent(50) {
                    true => Form::Query(Query::Reversed).of(subject.ty.clone(), [subject.clone()]),
                    false => self.list(|_| true)?,
                };
                (Edit::Sort { descending }, vec![subject, ranks])
            }
        })
    }

    fn buffer_edit(&mut self) -> Option<(Edit, Vec<Expression>)> {
        let (buffer, packing) = (self.place(&Type::Buffer)?, self.packing());
        Some(match self.random.below(7) {
            0 => (Edit::Reverse, vec![buffer]),
            1 | 2 => self.part_of(buffer, Edit::RemovePart),
            3 | 4 => (Edit::Extend(packing), vec![buffer, self.number()]),
            _ => (
                Edit::Pack(packing),
                vec![self.position(&buffer), buffer, self.number()],
            ),
        })
    }

    pub fn query(&mut self, ty: &Type) -> Option<Expression> {
        let (query, operands) = match ty {
            Type::Number if self.random.percent(50) => self.number_from_bytes()?,
            Type::Number | Type::Float => self.mathematics(ty)?,
            Type::Boolean => self.test()?,
            Type::Text => self.new_text()?,
            Type::Value => (Query::ParsedAsJson, vec![self.json()?]),
            Type::List(element) if **element == Type::Text && self.random.percent(60) => {
                self.pieces()?
            }
            Type::List(_) => {
                let (list, descending) = (self.list(|other| other == ty)?, self.random.percent(50));
                match self.random.below(4) {
                    0 => (Query::Reversed, vec![list]),
                    1 => (Query::Sorted { descending }, vec![list]),
                    _ => self.part_of(list, Query::Slice),
                }
            }
            Type::Buffer | Type::Map(_) | Type::Thing(_) | Type::Choice | Type::Tuple(_) => {
                return None;
            }
        };
        Some(Form::Query(query).of(ty.clone(), operands))
    }

    fn number_from_bytes(&mut self) -> Option<(Query, Vec<Expression>)> {
        if self.random.percent(20) {
            let (subject, packing, signed) =
                (self.bytes()?, self.packing(), self.random.percent(50));
            return Some((
                Query::Unpacked { packing, signed },
                vec![self.position(&subject), subject],
            ));
        }
        let (subject, part) = self.search()?;
        let bound = self.random.percent(50).then(|| self.position(&subject));
        let query = self.random.pick(&[Query::Position, Query::LastPosition]);
        Some((query, [part, subject].into_iter().chain(bound).collect()))
    }

    fn mathematics(&mut self, ty: &Type) -> Option<(Query, Vec<Expression>)> {
        let extreme = self.random.pick(&[Query::Least, Query::Greatest]);
        let either = self.any_type(|ty| matches!(ty, Type::Number | Type::Float));
        Some(match (ty, self.random.below(3)) {
            (Type::Float, 0) => (Query::SquareRoot, vec![self.stated(&either)?]),
            (Type::Float, _) => (extreme, vec![self.stated(&either)?, self.stated(ty)?]),
            (_, 0) => (extreme, vec![self.stated(ty)?, self.stated(ty)?]),
            (_, 1) => (Query::Power, vec![self.stated(ty)?, self.stated(ty)?]),
            _ => (
                self.random
                    .pick(&[Query::Floor, Query::Ceiling, Query::Rounded]),
                vec![self.stated(&either)?],
            ),
        })
    }

    fn test(&mut self) -> Option<(Query, Vec<Expression>)> {
        Some(match self.random.below(5) {
            0 if !self.in_hole => (
                Query::Contains,
                vec![
                    self.stated_place(|ty| matches!(ty, Type::Map(_)))?,
                    self.key(),
                ],
            ),
            0..3 => (Query::Contains, <[_; 2]>::from(self.search()?).into()),
            3 => (
                self.random.pick(&[Query::StartsWith, Query::EndsWith]),
                vec![self.bytes()?, self.short_text()?],
            ),
            _ => (
                self.random.pick(&[Query::ComesBefore, Query::ComesAfter]),
                vec![self.bytes()?, self.bytes()?],
            ),
        })
    }

    fn new_text(&mut self) -> Option<(Query, Vec<Expression>)> {
        Some(match self.random.below(10) {
            0 | 1 => (
                Query::Joined,
                vec![self.list(|_| true)?, self.short_text()?],
            ),
            2 | 3 => (Query::FormattedAsJson, vec![self.data()?]),
            4 => (
                self.random.pick(&[Query::Uppercased, Query::Lowercased]),
                vec![self.bytes()?],
            ),
            5 => {
                let (start, end) = self
                    .random
                    .pick(&[(true, true), (true, false), (false, true)]);
                (Query::Trimmed { start, end }, vec![self.bytes()?])
            }
            6 | 7 => (
                Query::Replacing,
                vec![self.bytes()?, self.short_text()?, self.short_text()?],
            ),
            _ => {
                let subject = self.bytes()?;
                self.part_of(subject, Query::Slice)
            }
        })
    }

    fn pieces(&mut self) -> Option<(Query, Vec<Expression>)> {
        Some(match self.random.percent(40) {
            true => (Query::SplitBy, vec![self.bytes()?, self.short_text()?]),
            false => (
                self.random
                    .pick(&[Query::Lines, Query::Words, Query::Characters]),
                vec![self.bytes()?],
            ),
        })
    }

    /// Something to search, and something that may well be in it.
    fn search(&mut self) -> Option<(Expression, Expression)> {
        if self.random.percent(50) {
            return Some((
                self.bytes().filter(|subject| self.is_stated(subject))?,
                self.short_text()?,
            ));
        }
        let list = self.list(|ty| !ty.holds_things())?;
        let item = self.item(list.ty.element()?)?;
        Some((list, item))
    }

    /// A text that often spells JSON.
    fn json(&mut self) -> Option<Expression> {
        match self.random.percent(50) {
            true => Some(Form::Query(Query::FormattedAsJson).of(Type::Text, [self.data()?])),
            false => self.bytes(),
        }
    }

    fn data(&mut self) -> Option<Expression> {
        let ty = self.any_type(|ty| *ty != Type::Buffer && !ty.is_thing());
        self.stated(&ty)
    }

    fn short_text(&mut self) -> Option<Expression> {
        if self.in_hole || self.random.percent(30) {
            // A buffer is copied first.
            let part = self.bytes()?;
            return Some(if part.ty == Type::Buffer {
                part.taken_as(Type::Text)
            } else {
                part
            });
        }
        Some(Expression::text(
            self.random.pick(&["", "a", "aa", ",", " ", "2", "t ", "ï"]),
        ))
    }

    fn list(&mut self, suits: impl Fn(&Type) -> bool) -> Option<Expression> {
        let ty = self.any_type(|ty| matches!(ty, Type::List(_)) && suits(ty));
        ty.element()?;
        self.stated(&ty)
    }

    /// An expression whose type does not rest on what a compiler can prove.
    fn stated(&mut self, ty: &Type) -> Option<Expression> {
        self.expression(ty)
            .filter(|expression| self.is_stated(expression))
    }

    fn is_stated(&self, expression: &Expression) -> bool {
        match expression.form {
            Form::Arithmetic(_) => expression
                .operands
                .iter()
                .all(|operand| self.is_stated(operand)),
            _ => !expression.is_lookup() && !self.is_inferred(expression),
        }
    }

    fn part_of<T>(&mut self, subject: Expression, make: fn(Part) -> T) -> (T, Vec<Expression>) {
        let part = self
            .random
            .pick(&[Part::Between, Part::Onward, Part::First, Part::Last]);
        let mut operands = vec![self.position(&subject)];
        if part == Part::Between {
            operands.push(self.position(&subject));
        }
        operands.push(subject);
        (make(part), operands)
    }

    fn packing(&mut self) -> Packing {
        Packing {
            bytes: self.random.pick(&[1, 2, 4, 8]),
            big_endian: self.random.percent(50),
        }
    }
}
