//! Changes to what lies inside a collection, which the compiler makes in place if it can.
//!
//! It takes an element out when that is certain to be put back, and finds a row once for a whole
//! loop. Either is wrong if a sentence in between can reach the collection, so some here do.

use super::Generator;
use crate::program::{Action, Block, Expression, Form, Sentence, Specifier, Type};

impl Generator<'_> {
    pub fn nested_change(&mut self) -> Option<Block> {
        let visible = self.visible.len();
        let mut block = Vec::new();
        let outcome = self.change_nest(&mut block);
        if outcome.is_none() || self.random.percent(50) {
            self.visible.truncate(visible);
        }
        outcome.map(|()| block)
    }

    /// Gives a collection to a field, an element or a key, changes one of the two, and shows both.
    pub fn nesting(&mut self) -> Option<Block> {
        let field = self
            .place_where(|_, it| matches!(it.form, Form::Field(_)) && it.ty.element().is_some());
        let place = match field.filter(|_| self.random.percent(60)) {
            Some(field) => field,
            None => {
                let nest =
                    self.stated_place(|ty| ty.element().and_then(Type::element).is_some())?;
                self.within(nest)
                    .filter(|it| it.is_place() && !self.may_be_plainly_absent(it))?
            }
        };
        let literal = self.collection_literal(&place.ty);
        let (given, declaration) = self.declare(place.ty.clone(), literal);
        let given = self.program.read(given);
        let mut block = vec![declaration, self.set(place.clone(), given.clone())];
        let changed = self
            .random
            .pick(&[place.clone(), place.clone(), given.clone()]);
        block.extend(self.growth(changed).filter(Sentence::has_a_place));
        block.extend([self.print(given), self.print(place)]);
        Some(block)
    }

    fn change_nest(&mut self, block: &mut Block) -> Option<()> {
        let nest = self.nest(block)?;
        if self.random.percent(25) {
            let (_, declaration) = self.declare(nest.ty.clone(), Some(nest.clone()));
            block.push(declaration);
        }
        let place = self.steady_place(&nest, block)?;
        let change = match (&place.ty, self.random.below(3)) {
            (Type::List(_), 0) if self.loops < super::control::MOST_LOOPS => {
                self.row_loop(&nest, place)?
            }
            (_, 1) => vec![self.update(place)?],
            _ => self.take_and_put_back(&nest, place)?,
        };
        block.extend(change);
        block.push(self.print(nest));
        Some(())
    }

    /// A collection, of things that are counted, which as a rule has some.
    fn nest(&mut self, block: &mut Block) -> Option<Expression> {
        let is_counted = |ty: &Type| !matches!(ty, Type::Buffer | Type::Value) && !ty.is_scalar();
        let is_nest = |ty: &Type| {
            ty.element()
                .is_some_and(|inner| *inner == Type::Text || is_counted(inner))
        };
        if let Some(nest) = self
            .stated_place(is_nest)
            .filter(|_| self.random.percent(50))
        {
            return Some(nest);
        }
        let inner = match self.any_type(|ty| *ty == Type::Text || is_counted(ty)) {
            Type::Number => Type::List(Box::new(Type::Number)),
            ty => ty,
        };
        let first = self.item(&inner)?;
        let second = self.item(&inner)?;
        let inner = Box::new(inner);
        let literal = match self.random.percent(60) {
            true => Form::List.of(Type::List(inner), [first, second]),
            false => Form::Map.of(
                Type::Map(inner),
                [Expression::text("1"), first, Expression::text("2"), second],
            ),
        };
        let (variable, declaration) = self.declare(literal.ty.clone(), Some(literal));
        block.push(declaration);
        Some(self.program.read(variable))
    }

    /// An element or entry that is chosen by a variable, which other sentences may then set.
    fn steady_place(&mut self, nest: &Expression, block: &mut Block) -> Option<Expression> {
        let number = self.random.pick(&[1, 1, 1, 2, 2, 3]);
        let number = self.hidden(number);
        let (selector, declaration) = self.declare(Type::Number, Some(number));
        block.push(declaration);
        let (selector, ty) = (self.program.read(selector), nest.ty.element()?.clone());
        let place = match nest.ty {
            Type::Map(_) => Form::Key.of(ty, [nest.clone(), selector]),
            _ => Form::Element.of(ty, [selector, nest.clone()]),
        };
        place.is_place().then_some(place)
    }

    /// Sets a place to what is made of it.
    fn update(&mut self, place: Expression) -> Option<Sentence> {
        if place.ty == Type::Text && place.form == Form::Element && self.random.percent(60) {
            let mut longer = self.format()?;
            let first = place.clone().in_hole(Specifier::default());
            longer.operands.insert(0, first);
            return Some(self.set(place, longer));
        }
        let mut call = self.call_giving(&place.ty)?;
        let argument = call
            .operands
            .iter_mut()
            .rfind(|it| it.ty == place.ty && it.form != Form::Lend);
        *argument? = place.clone();
        Some(self.set(place, call))
    }

    fn take_and_put_back(&mut self, nest: &Expression, place: Expression) -> Option<Block> {
        let (taken, declaration) = self.declare(place.ty.clone(), Some(place.clone()));
        let taken = self.program.read(taken);
        let mut block = vec![declaration];
        block.extend(self.growth(taken.clone()));
        block.extend(self.interruption(nest, &place));
        block.push(self.set(place, taken.clone()));
        if self.random.percent(30) {
            block.extend(self.growth(taken));
        }
        Some(block)
    }

    fn row_loop(&mut self, nest: &Expression, row: Expression) -> Option<Block> {
        let counter = self.variable(Type::Number);
        let ty = row.ty.element()?.clone();
        let cell = Form::Element.of(ty.clone(), [self.program.read(counter), row.clone()]);
        let mut body = Vec::new();
        if self.random.percent(60) {
            let item = self.item(&ty)?;
            body.push(self.set(cell.clone(), item));
        }
        self.loops += 1;
        body.extend(self.interruption(nest, &row));
        self.loops -= 1;
        let visible = self.visible.len();
        let (seen, declaration) = self.declare(ty, Some(cell));
        body.extend([declaration, self.print(self.program.read(seen))]);
        self.visible.truncate(visible);
        let bounds = [Expression::number(1), self.hidden(3)];
        let repeated = self.clause(Action::Range(counter), bounds, vec![body]);
        Some(vec![repeated])
    }

    /// What may look at the place, change it, or leave it behind.
    fn interruption(&mut self, nest: &Expression, place: &Expression) -> Block {
        let visible = self.visible.len();
        let sentence = match self.random.below(10) {
            0 => Some(self.print(nest.clone())),
            1 => self.growth(nest.clone()),
            2 => self.growth(place.clone()).filter(Sentence::has_a_place),
            3 => self.item(&place.ty).map(|it| self.set(place.clone(), it)),
            4 => return self.guarded_departure().unwrap_or_default(),
            5..8 => Some(self.simple_sentence()),
            _ => None,
        };
        self.visible.truncate(visible);
        Vec::from_iter(sentence)
    }
}
