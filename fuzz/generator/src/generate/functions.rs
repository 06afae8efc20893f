//! Functions, calls and returns. A function calls those before it, and perhaps itself, with a first
//! parameter that counts down to the end of the recursion.

use super::Generator;
use crate::program::Comparison::Less;
use crate::program::Operator::{Add, Multiply, Subtract, Xor};
use crate::program::{Action, Block, Expression, Form, Function, Sentence, Type};

impl Generator<'_> {
    pub fn define_function(&mut self, late_global: Option<usize>) {
        let index = self.program.functions.len();
        let globals = self.visible.clone();
        let share = self.random.pick(&[0, 50, 100]);
        self.visible.retain(|_| self.random.percent(share));
        self.visible.extend(late_global);
        self.function = Some(index);

        let recurses = self.random.percent(30);
        let count = self.random.pick(&[0, 1, 1, 1, 2, 2, 2, 3, 3, 7, 11]);
        let mut types = Vec::from_iter(recurses.then_some(Type::Number));
        types.extend((0..count).map(|_| self.any_type(|_| true)));
        let parameters: Vec<_> = types.into_iter().map(|ty| self.variable(ty)).collect();
        let result = self.random.percent(80).then(|| self.any_type(|_| true));
        let first_local = self.visible.len();
        self.visible.extend(&parameters);
        let mut changeable = parameters[usize::from(recurses)..].to_vec();
        changeable.retain(|_| self.random.percent(self.loans));
        for &parameter in &changeable {
            self.program.variables[parameter].is_changeable = true;
        }
        let has_tuples = self.palette.iter().any(|ty| matches!(ty, Type::Tuple(_)));
        // With two of one kind, what their lists hold would be mixed.
        let may_be_held = count > 0 && index == 0 && changeable.is_empty() && !has_tuples;
        let is_held = may_be_held && self.random.percent(25);
        self.program.functions.push(Function {
            is_held,
            parameters,
            result,
            body: Vec::new(),
        });

        let mut body = Vec::new();
        if recurses {
            body.extend(self.base_case(index));
        }
        // Only from here on may it call itself.
        self.recurses.push(recurses);
        self.room = self.random.pick(&[0, 1, 2, 4, 6]);
        while self.room > 0 {
            body.extend(self.sentences());
        }
        body.extend(changeable.into_iter().filter_map(|it| self.change_of(it)));
        if self.random.percent(3 * self.attempts) {
            body.push(self.guarded_failure());
        }
        if body.is_empty() || self.random.percent(25) {
            body.extend(self.show(first_local));
        }
        body.extend(self.ending(index));
        self.program.functions[index].body = body;
        (self.visible, self.function) = (globals, None);
        self.counters.clear();
    }

    fn base_case(&mut self, function: usize) -> Option<Sentence> {
        let depth = self.program.functions[function].parameters[0];
        self.counters.push(depth);
        let condition = self
            .program
            .read(depth)
            .compared(Less, Expression::number(1));
        let body = vec![self.returning()?];
        Some(self.clause(Action::If, [condition], vec![body]))
    }

    /// Often a call in or near tail position, which may become a loop.
    fn ending(&mut self, function: usize) -> Block {
        let result = self.program.functions[function].result.clone();
        let again = (self.recurses[function] && self.random.percent(75))
            .then(|| self.call(function))
            .flatten();
        let Some(result) = result else {
            let last = again.map(|call| self.sentence(Action::Perform, [call]));
            return vec![last.unwrap_or_else(|| self.simple_sentence())];
        };
        // It may reach its end, and then gives its type's default.
        if again.is_none()
            && self.random.percent(20)
            && let Some(returning) = self.returning()
        {
            let condition = self.condition();
            return vec![self.clause(Action::If, [condition], vec![vec![returning]])];
        }
        let operator = self.random.pick(&[Add, Add, Multiply, Subtract, Xor]);
        let value = match (again, result, self.random.below(4)) {
            (Some(call), Type::Number, 0) => self.number().with(operator, call),
            (Some(call), Type::Number, 1) => call.with(operator, self.number()),
            (Some(call), Type::Number, 2) => call.with(
                operator,
                self.call(function).unwrap_or_else(|| self.number()),
            ),
            (Some(call), _, _) => call,
            (None, ty, _) => match self.given_to(&ty) {
                Some(value) => value,
                None => {
                    let (variable, declaration) = self.declare(ty, None);
                    return vec![
                        declaration,
                        self.sentence(Action::Return, [self.program.read(variable)]),
                    ];
                }
            },
        };
        vec![self.sentence(Action::Return, [value])]
    }

    pub fn returning(&mut self) -> Option<Sentence> {
        let value = match self.program.functions[self.function?].result.clone() {
            Some(ty) => vec![self.given_to(&ty)?],
            None => Vec::new(),
        };
        Some(self.sentence(Action::Return, value))
    }

    pub fn call_giving(&mut self, ty: &Type) -> Option<Expression> {
        self.call_where(|function| function.result.as_ref() == Some(ty))
    }

    pub fn call_where(&mut self, suits: impl Fn(&Function) -> bool) -> Option<Expression> {
        let may_call = |&index: &usize| {
            suits(&self.program.functions[index])
                && (self.function != Some(index) || self.recurses[index] && self.loops == 0)
        };
        let callable: Vec<_> = (0..self.recurses.len()).filter(may_call).collect();
        let function = self.random.pick_if_any(&callable)?;
        self.call(function)
    }

    fn call(&mut self, function: usize) -> Option<Expression> {
        let Function {
            parameters, result, ..
        } = &self.program.functions[function];
        let (parameters, ty) = (parameters.clone(), result.clone().unwrap_or(Type::Number));
        let mut arguments = Vec::new();
        if self.function == Some(function) {
            arguments.push(
                self.program
                    .read(parameters[0])
                    .with(Subtract, self.small(1, 2)),
            );
        } else if self.recurses[function] {
            let depth = self.random.between(0, 5);
            arguments.push(self.sometimes_hidden(depth));
        }
        for &parameter in &parameters[arguments.len()..] {
            let parameter = self.program.variables[parameter].clone();
            arguments.push(self.deeper(|this| match parameter.is_changeable {
                true => this.loan(&parameter.ty, function),
                false => this.given_to(&parameter.ty),
            })?);
        }
        Some(Form::Call(function).of(ty, arguments)).filter(|it| !it.has_overlapping_arguments())
    }

    /// Calls that see to it that most functions run at least once.
    pub fn closing_calls(&mut self) -> Block {
        let mut block = Vec::new();
        for function in 0..self.program.functions.len() {
            for parameter in self.program.functions[function].parameters.clone() {
                let parameter = self.program.variables[parameter].clone();
                if parameter.is_changeable && self.random.percent(50) {
                    block.push(self.declaration(parameter.ty));
                }
            }
            if let Some(call) = self.call(function).filter(|_| self.random.percent(75)) {
                block.push(match self.program.functions[function].result.clone() {
                    Some(ty) => self.declare(ty, Some(call)).1,
                    None => self.sentence(Action::Perform, [call]),
                });
            }
        }
        block
    }
}
