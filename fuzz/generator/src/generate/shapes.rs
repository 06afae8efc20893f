//! Shapes that an optimiser or a register allocator treats specially, and that chance alone would
//! seldom give.

use super::Generator;
use super::expressions::COMPARISONS;
use crate::program::Comparison::{Equal, Greater, Less};
use crate::program::Operator::{Add, And, Modulo, Multiply, Subtract};
use crate::program::{Action, Block, Expression, Type};

impl Generator<'_> {
    /// One variable against many constants, which may become a jump table.
    pub fn if_chain(&mut self) -> Option<Block> {
        let mut constant = self.random.pick(&[0, 0, 1, -3, i64::MAX - 6, i64::MIN]);
        let spread = match self.random.percent(50) {
            true => self.number().with(And, Expression::number(7)),
            false => self.number().with(Modulo, Expression::number(9)),
        };
        let (subject, declaration) = self.declare(
            Type::Number,
            Some(spread.with(Add, Expression::number(constant))),
        );
        let (mut conditions, mut blocks) = (Vec::new(), Vec::new());
        for _ in 0..self.random.between(3, 8) {
            conditions.push(
                self.program
                    .read(subject)
                    .compared(Equal, Expression::number(constant)),
            );
            constant = constant.wrapping_add(self.random.pick(&[1, 1, 1, 1, 2, 0, -2, 100]));
            blocks.push(self.deeper(Self::branch));
        }
        if self.random.percent(60) {
            blocks.push(self.branch());
        }
        Some(vec![
            declaration,
            self.clause(Action::If, conditions, blocks),
        ])
    }

    /// Tests of the same operands one after another, of which one may decide the next.
    pub fn related_tests(&mut self) -> Option<Block> {
        let ty = self.any_type(|ty| matches!(ty, Type::Number | Type::Float));
        let mut block = Vec::new();
        let [left, right] = [(); 2].map(|()| {
            let number = self.random.between(-2, 2);
            let value = match ty {
                Type::Float => self.hidden(number).cast(Type::Float),
                _ => self.sometimes_hidden(number),
            };
            let (variable, declaration) = self.declare(ty.clone(), Some(value));
            block.push(declaration);
            self.program.read(variable)
        });
        for _ in 0..self.random.between(2, 4) {
            let comparison = self.random.pick(&COMPARISONS);
            let condition = left.clone().compared(comparison, right.clone());
            let body = vec![self.print(Expression::text(format!("held {}", self.serials)))];
            block.push(self.clause(Action::If, [condition], vec![body]));
        }
        Some(block)
    }

    /// A least or a greatest, which may become a conditional move.
    pub fn clamp(&mut self) -> Option<Block> {
        let ty = self.any_type(|ty| matches!(ty, Type::Number | Type::Float));
        let (place, limit) = (
            self.settable(&ty)?,
            self.deeper(|this| this.expression(&ty))?,
        );
        let condition = place
            .clone()
            .compared(self.random.pick(&[Less, Greater]), limit.clone());
        let body = vec![self.set(place, limit)];
        Some(vec![self.clause(Action::If, [condition], vec![body])])
    }

    /// Passes values round among variables, which in a loop is a cycle of moves.
    pub fn rotation(&mut self) -> Option<Block> {
        let ty = self.any_type(|_| true);
        let places: Vec<_> = (0..self.random.between(2, 4))
            .map(|_| self.settable(&ty))
            .collect::<Option<_>>()?;
        let (spare, declaration) = self.declare(ty, Some(places[0].clone()));
        let sources = places[1..]
            .iter()
            .cloned()
            .chain([self.program.read(spare)]);
        let moves = places
            .iter()
            .zip(sources)
            .map(|(place, source)| self.set(place.clone(), source));
        Some([declaration].into_iter().chain(moves).collect())
    }

    /// More variables than there are registers, all live round a loop.
    pub fn crowd(&mut self) -> Option<Block> {
        let ty = self.any_type(|ty| matches!(ty, Type::Number | Type::Float));
        let visible = self.visible.len();
        let mut block = Vec::new();
        for number in 0..self.random.between(9, 19) {
            let hidden = self.hidden(number);
            let value = if ty == Type::Float {
                hidden.cast(Type::Float)
            } else {
                hidden
            };
            block.push(self.declare(ty.clone(), Some(value)).1);
        }
        let crowd: Vec<_> = self.visible[visible..]
            .iter()
            .map(|&variable| self.program.read(variable))
            .collect();
        let mut body = Vec::new();
        for member in &crowd {
            let mixed = member.clone().with(
                self.random.pick(&[Add, Subtract, Multiply]),
                self.random.pick(&crowd),
            );
            body.push(self.set(member.clone(), mixed));
        }
        for _ in 0..2 {
            let (place, more) = (self.random.below(body.len()), self.branch());
            body.splice(place..place, more);
        }
        let count = self.hidden(3);
        block.push(self.clause(Action::Repeat, [count], vec![body]));
        let total = crowd.into_iter().reduce(|total, member| {
            total
                .with(Multiply, Expression::number(3))
                .with(Add, member)
        })?;
        block.push(self.print(total));
        self.visible.truncate(visible);
        Some(block)
    }

    /// A `value` converted in place. It is only printed after that, since its type has changed.
    pub fn retyping(&mut self) -> Option<Block> {
        let first = self
            .item(&Type::Value)
            .filter(|_| self.uses(&Type::Value))?;
        let (variable, declaration) = self.declare(Type::Value, Some(first));
        self.visible.pop();
        let (read, ty) = (self.program.read(variable), self.any_type(Type::is_scalar));
        Some(vec![
            declaration,
            self.sentence(Action::Retype, [read.clone().taken_as(ty)]),
            self.print(read),
        ])
    }
}
