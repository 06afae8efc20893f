//! Tight loops over long lists and buffers, which the optimiser may strip of their checks, do in
//! vectors, or carry an element round. Their ends and their aliases are where that can go wrong.

use super::Generator;
use crate::program::Comparison::{Less, LessOrEqual};
use crate::program::Operator::{self, Add, And, Divide, Multiply, Or, Subtract, Xor};
use crate::program::{Action, Block, Expression, Form, Type};

struct Sweep {
    /// What the rows hold.
    ty: Type,
    rows: Vec<Expression>,
    counter: Expression,
}

impl Generator<'_> {
    pub fn sweep(&mut self) -> Block {
        let visible = self.visible.len();
        let length = self.random.pick(&[2, 3, 7, 16, 17, 18, 33, 40]);
        let row_type = self.random.pick(&[
            Type::Buffer,
            Type::List(Box::new(Type::Number)),
            Type::List(Box::new(Type::Float)),
        ]);
        let (mut block, mut rows) = (Vec::new(), Vec::new());
        for _ in 0..self.random.between(1, 2) {
            rows.push(self.row(&row_type, length, &mut block));
        }
        if row_type != Type::Buffer && self.random.percent(40) {
            let (alias, declaration) = self.declare(row_type.clone(), Some(rows[0].clone()));
            block.push(declaration);
            rows.push(self.program.read(alias));
        }
        let (first, short) = (self.random.between(1, 4), self.random.between(-1, 3));
        let first = self.sometimes_hidden(first);
        let last = self.sometimes_hidden(length - short);
        let counter = self.variable(Type::Number);
        let sweep = Sweep {
            ty: row_type.element().cloned().unwrap_or(Type::Number),
            rows,
            counter: self.program.read(counter),
        };
        let mut body = Vec::new();
        for _ in 0..self.random.pick(&[1, 1, 1, 2]) {
            let (place, value) = (self.cell(&sweep), self.formula(&sweep, 2));
            body.push(self.set(place, value));
        }
        let mut pass = Vec::new();
        if self.random.percent(70) {
            pass.push(self.clause(Action::Range(counter), [first, last], vec![body]));
        } else {
            let comparison = self.random.pick(&[Less, LessOrEqual]);
            let condition = sweep.counter.clone().compared(comparison, last);
            body.push(self.sentence(Action::Step(1), [sweep.counter.clone()]));
            pass.push(self.sentence(Action::Declare(counter), [first]));
            pass.push(self.clause(Action::While, [condition], vec![body]));
        }
        // Only a loop that is itself repeated is worth a second copy to the optimiser.
        let passes = self.hidden(2);
        block.push(self.clause(Action::Repeat, [passes], vec![pass]));
        block.push(self.print(sweep.counter));
        block.extend(sweep.rows.into_iter().map(|row| self.print(row)));
        self.visible.truncate(visible);
        block
    }

    /// Declares a list or buffer, and fills it with items that differ.
    fn row(&mut self, ty: &Type, length: i64, block: &mut Block) -> Expression {
        let (variable, declaration) = self.declare(ty.clone(), Expression::simplest(ty));
        let (row, counter) = (self.program.read(variable), self.variable(Type::Number));
        let position = self.program.read(counter);
        let item = position.clone().with(Multiply, self.small(3, 99));
        let filling = match ty.element() {
            None => self.set(Form::Byte.of(Type::Number, [position, row.clone()]), item),
            Some(Type::Float) => {
                self.sentence(Action::Append, [item.cast(Type::Float), row.clone()])
            }
            Some(_) => self.sentence(Action::Append, [item, row.clone()]),
        };
        let bounds = [Expression::number(1), self.sometimes_hidden(length)];
        block.push(declaration);
        block.push(self.clause(Action::Range(counter), bounds, vec![vec![filling]]));
        row
    }

    /// An element or byte at, or near, the counter.
    fn cell(&mut self, sweep: &Sweep) -> Expression {
        let row = self.random.pick(&sweep.rows);
        let position = match self.random.pick(&[0, 0, 0, 0, -1, -1, 1, 1, -2, 2, -3]) {
            0 => sweep.counter.clone(),
            distance => sweep
                .counter
                .clone()
                .with(Add, self.sometimes_hidden(distance)),
        };
        let form = if row.ty == Type::Buffer {
            Form::Byte
        } else {
            Form::Element
        };
        form.of(sweep.ty.clone(), [position, row])
    }

    fn formula(&mut self, sweep: &Sweep, depth: usize) -> Expression {
        let operators: &[Operator] = match sweep.ty {
            Type::Float => &[Add, Subtract, Multiply, Divide],
            _ => &[Add, Add, Subtract, And, Or, Xor, Multiply],
        };
        match self.random.below(10) {
            0..5 if depth > 0 => {
                let [left, right] = [(); 2].map(|()| self.formula(sweep, depth - 1));
                left.with(self.random.pick(operators), right)
            }
            5 => self.scalar_literal(&sweep.ty),
            6 => {
                let place = self.stated_place(|ty| *ty == sweep.ty);
                place.unwrap_or_else(|| self.scalar_literal(&sweep.ty))
            }
            _ => self.cell(sweep),
        }
    }
}
