//! Branches, loops, handlers and the ways out of them.

use super::Generator;
use crate::program::Comparison::{Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
use crate::program::Operator::{Add, And, Subtract};
use crate::program::{Action, Block, Expression, Form, Sentence, Type};

const MOST_CLAUSES: usize = 4;
pub const MOST_LOOPS: usize = 3;

impl Generator<'_> {
    /// One sentence with what it needs before it, and perhaps a handler after it.
    pub fn sentences(&mut self) -> Block {
        self.room = self.room.saturating_sub(1);
        let may_nest = self.room > 0 && self.clauses < MOST_CLAUSES;
        let mut block = match may_nest && self.random.percent(40) {
            true => self.compound_sentence(),
            false => vec![self.simple_sentence()],
        };
        if self.random.percent(self.handlers) {
            block.push(self.handler());
        }
        block
    }

    fn compound_sentence(&mut self) -> Block {
        if self.random.percent(self.attempts) {
            return vec![self.attempt()];
        }
        let may_loop = usize::from(self.loops < MOST_LOOPS);
        self.choose(&[
            (10, |this| Some(vec![this.conditional()])),
            (8, Self::guarded_departure),
            (12, Self::depending),
            (3, Self::if_chain),
            (3, Self::clamp),
            (2, Self::related_tests),
            (2, Self::rotation),
            (1, Self::retyping),
            (12, Self::keeping),
            (12, Self::nested_change),
            (6, Self::nesting),
            (may_loop, Self::crowd),
            (6 * may_loop, |this| Some(this.sweep())),
            (7 * may_loop, |this| Some(vec![this.range()])),
            (3 * may_loop, |this| Some(vec![this.stride()])),
            (9 * may_loop, Self::each),
            (self.loans / 4 * may_loop, Self::each_changeable),
            (2 * may_loop, Self::each_character),
            (6 * may_loop, Self::each_entry),
            (6, Self::sort_by_field),
            (6 * may_loop, |this| Some(this.while_loop())),
            (2 * may_loop, |this| {
                let (count, body) = (this.round_count(), this.loop_body(None));
                Some(vec![this.clause(Action::Repeat, [count], vec![body])])
            }),
        ])
    }

    /// The body of a clause. What it declares goes out of scope after it.
    pub fn branch(&mut self) -> Block {
        let visible = self.visible.len();
        let body = self.body();
        self.visible.truncate(visible);
        body
    }

    pub fn body(&mut self) -> Block {
        self.clauses += 1;
        let mut body = self.sentences();
        while self.room > 0 && self.random.percent(55) {
            body.extend(self.sentences());
        }
        self.clauses -= 1;
        body
    }

    pub fn loop_body(&mut self, counter: Option<usize>) -> Block {
        let (visible, counters) = (self.visible.len(), self.counters.len());
        self.counters.extend(counter);
        self.loops += 1;
        let mut body = self.body();
        if self.random.percent(50) {
            body.extend(self.accumulation());
        }
        self.loops -= 1;
        self.counters.truncate(counters);
        // A name declared in a loop outlives it.
        if self.random.percent(75) {
            self.visible.truncate(visible);
        }
        body
    }

    /// Sentences for all the room that is left, and for some programs in a loop: much of the
    /// optimiser works only on what is repeated.
    pub fn main_sentences(&mut self) -> Block {
        let depth = usize::from(self.random.percent(30));
        (self.loops, self.clauses) = (depth, depth);
        let mut block = Vec::new();
        while self.room > 0 {
            block.extend(self.sentences());
        }
        (self.loops, self.clauses) = (0, 0);
        if depth == 0 {
            return block;
        }
        let rounds = self.hidden(2);
        vec![self.clause(Action::Repeat, [rounds], vec![block])]
    }

    fn conditional(&mut self) -> Sentence {
        let count = self.random.pick(&[1, 1, 1, 2, 3]);
        let (conditions, mut blocks): (Vec<_>, Vec<_>) = (0..count)
            .map(|_| (self.condition(), self.branch()))
            .unzip();
        if self.random.percent(45) {
            blocks.push(self.branch());
        }
        self.clause(Action::If, conditions, blocks)
    }

    fn handler(&mut self) -> Sentence {
        let body = self.handler_body();
        self.clause(Action::OnError, [], vec![body])
    }

    pub fn handler_body(&mut self) -> Block {
        let mut body = vec![self.print(Expression::text(format!("failed {}", self.serials)))];
        if self.clauses < MOST_CLAUSES && self.room > 0 && self.random.percent(20) {
            body.extend(self.branch());
        }
        if self.function.is_some() && self.random.percent(self.attempts) {
            body.push(self.sentence(Action::PassOn, []));
        } else if self.random.percent(15) {
            body.extend(self.departure());
        }
        body
    }

    pub fn guarded_departure(&mut self) -> Option<Block> {
        let departure = self.departure()?;
        let condition = self.condition();
        let mut body = if self.random.percent(30) {
            self.branch()
        } else {
            Vec::new()
        };
        body.push(departure);
        Some(vec![self.clause(Action::If, [condition], vec![body])])
    }

    fn departure(&mut self) -> Option<Sentence> {
        match self.random.below(20) {
            0..6 if self.loops > 0 => Some(self.sentence(Action::Break, [])),
            6..12 if self.loops > 0 => Some(self.sentence(Action::Continue, [])),
            19 => {
                let status = Form::ArgumentCount
                    .of(Type::Number, [])
                    .with(Add, self.number().with(And, Expression::number(7)));
                Some(self.sentence(Action::Exit, [status]))
            }
            _ => self.returning(),
        }
    }

    pub fn round_count(&mut self) -> Expression {
        let count = self.random.pick(&[-1, 0, 1, 2, 3, 3, 4, 5, 8, 9, 17, 70]);
        let sized = self.stated_place(|ty| matches!(ty, Type::List(_) | Type::Buffer | Type::Text));
        match (self.random.below(10), sized) {
            (0 | 1, _) => self.deeper(Self::number).with(And, Expression::number(7)),
            (2..5, Some(sized)) => sized.length(),
            (5, Some(sized)) => sized.length().with(Add, self.small(-1, 1)),
            _ => self.sometimes_hidden(count),
        }
    }

    fn range(&mut self) -> Sentence {
        let bounds = if self.random.percent(12) {
            let edge = self.random.pick(&[
                i64::MAX,
                i64::MAX - 1,
                i64::MIN + 4,
                (1 << 31) + 1,
                (1 << 32) + 1,
                1,
            ]);
            [self.sometimes_hidden(edge - 4), self.sometimes_hidden(edge)]
        } else {
            let first = self.random.pick(&[1, 1, 1, 1, 0, 2, -2]);
            [self.sometimes_hidden(first), self.round_count()]
        };
        let (visible, counter) = (self.visible.len(), self.variable(Type::Number));
        self.visible.push(counter);
        let body = self.loop_body(Some(counter));
        if self.random.percent(70) {
            self.visible.truncate(visible);
        }
        self.clause(Action::Range(counter), bounds, vec![body])
    }

    fn each(&mut self) -> Option<Block> {
        let ty = match self.any_type(|ty| *ty == Type::Buffer || ty.element().is_some()) {
            Type::Map(element) => Type::List(if self.random.percent(50) {
                element
            } else {
                Box::new(Type::Text)
            }),
            Type::Number => return None,
            ty => ty,
        };
        // A list with no name must be released by whatever leaves the loop.
        let collection = match ty != Type::Buffer && self.random.percent(30) {
            true => self.collection_literal(&ty),
            false => self.expression(&ty),
        };
        let collection = collection.filter(|collection| !collection.is_lookup())?;
        let (visible, item) = (
            self.visible.len(),
            self.variable(ty.element().cloned().unwrap_or(Type::Number)),
        );
        self.program.variables[item].is_inferred = ty != Type::Buffer;
        self.visible.push(item);
        let mut body = match self.random.percent(12) {
            true => vec![self.print(self.program.read(item))],
            false => self.loop_body(None),
        };
        if let Some(returning) = self.returning().filter(|_| self.random.percent(40)) {
            let condition = self.condition();
            body.push(self.clause(Action::If, [condition], vec![vec![returning]]));
        }
        self.visible.truncate(visible);
        Some(vec![self.clause(
            Action::Each(item),
            [collection],
            vec![body],
        )])
    }

    /// Counts up or down, by a step at the head or at the foot of the body.
    fn while_loop(&mut self) -> Block {
        let (near, far) = (self.small(0, 1), self.round_count());
        let stride = self.random.pick(&[1, 1, 1, 2, 3]);
        let (start, comparison, bound, operator) = match self.random.below(10) {
            0..6 => (near, self.random.pick(&[Less, LessOrEqual]), far, Add),
            6 if stride == 1 => (near, NotEqual, far, Add),
            _ => (
                far,
                self.random.pick(&[Greater, GreaterOrEqual]),
                near,
                Subtract,
            ),
        };
        let (counter, declaration) = self.declare(Type::Number, Some(start));
        let read = self.program.read(counter);
        let mut condition = read.clone().compared(comparison, bound);
        if self.random.percent(20) {
            condition = Form::And.of(Type::Boolean, [condition, self.condition()]);
        }
        let mut body = self.loop_body(Some(counter));
        let continues = body
            .iter()
            .any(|sentence| sentence.any(&|inner| inner.action == Action::Continue));
        let place = if continues || self.random.percent(20) {
            0
        } else {
            body.len()
        };
        body.insert(
            place,
            self.set(
                read.clone(),
                read.with(operator, Expression::number(stride)),
            ),
        );
        vec![
            declaration,
            self.clause(Action::While, [condition], vec![body]),
        ]
    }
}
