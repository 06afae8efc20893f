//! `Try`, `Fail` and `or else`.

use super::Generator;
use crate::program::{Action, Expression, Form, Operator, Sentence, Specifier, Type};

impl Generator<'_> {
    pub fn attempt(&mut self) -> Sentence {
        let mut body = self.body();
        if self.random.percent(30) {
            body.push(self.guarded_failure());
        }
        let handler = match self.random.percent(85) {
            true => self.handler_body(),
            false => Vec::new(),
        };
        self.clause(Action::Try, [], vec![body, handler])
    }

    pub fn guarded_failure(&mut self) -> Sentence {
        let detail = self.place(&Type::Number).unwrap_or_else(|| self.hidden(3));
        let parts = [
            Expression::text("why "),
            detail.in_hole(Specifier::default()),
        ];
        let failure = self.sentence(Action::Fail, [Form::Format.of(Type::Text, parts)]);
        let condition = self.condition();
        self.clause(Action::If, [condition], vec![vec![failure]])
    }

    /// An attempt whose type is stated.
    pub fn with_fallback(&mut self, ty: &Type) -> Option<Expression> {
        let attempt = match ty {
            Type::Buffer | Type::Value => return None,
            Type::Number if self.random.percent(50) => self
                .number()
                .with(Operator::Divide, self.number())
                .cast(Type::Number),
            _ => self.call_giving(ty)?,
        };
        self.or_else(attempt)
    }

    /// Its type is inferred, so it may go only where one is stated.
    pub fn lookup_with_fallback(&mut self, ty: &Type) -> Option<Expression> {
        if self.depth == 0 || *ty == Type::Value || !self.random.percent(2 * self.attempts) {
            return None;
        }
        let attempt = self.deeper(|this| this.lookup(ty))?;
        Some(self.or_else(attempt)?.taken_as(ty.clone()))
    }

    fn or_else(&mut self, attempt: Expression) -> Option<Expression> {
        let ty = attempt.ty.clone();
        let fallback = self
            .deeper(|this| this.expression(&ty))
            .filter(|it| !it.is_lookup())?;
        Some(Form::OrElse.of(ty, [attempt, fallback]))
    }
}
