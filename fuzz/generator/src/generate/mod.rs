//! Builds a well-typed program at random.
//!
//! Each program uses only some of the language, chosen by its seed. That keeps it small, and lets
//! the features that it does have meet each other far more often than an even mix would.

mod changes;
mod control;
mod expressions;
mod failures;
mod functions;
mod keeping;
mod literals;
mod loans;
mod lookups;
mod nests;
mod records;
mod shapes;
mod standard;
mod sweeps;
mod walks;

use crate::program::{
    Action, Block, Expression, Field, Form, Program, Sentence, Serial, Type, Variable,
};
use crate::random::Random;

/// One way to make something. It gives `None` where the names in scope do not allow for it.
type Maker<'a, T> = fn(&mut Generator<'a>) -> Option<T>;

struct Generator<'a> {
    random: &'a mut Random,
    program: Program,
    /// The types that this program's variables have.
    palette: Vec<Type>,
    /// How often, in percent, a handler follows a sentence.
    handlers: usize,
    /// How often, in percent, a `Try`, a `Fail` or an `or else` is tried first.
    attempts: usize,
    /// The percentage of parameters that are changeable.
    loans: usize,
    has_specifiers: bool,
    /// The percentage of keys that are numbers.
    number_keys: usize,
    /// How often, in percent, a standard sentence is tried first.
    standard: usize,
    /// How often, in percent, a number is read from a text, which as a rule fails and is reported.
    readings: usize,
    visible: Vec<usize>,
    /// The counters of open loops, and the depth of a recursion. They are seldom set.
    counters: Vec<usize>,
    /// The function being built.
    function: Option<usize>,
    /// For each function, whether its first parameter bounds a recursion.
    recurses: Vec<bool>,
    keepers: Option<keeping::Keepers>,
    loops: usize,
    clauses: usize,
    /// How many more levels the expression being built may have.
    depth: usize,
    /// A hole cannot hold a text literal.
    in_hole: bool,
    /// How many more sentences the body being built should have.
    room: usize,
    serials: u32,
}

pub fn program(random: &mut Random) -> Program {
    let mut generator = Generator {
        program: Program::default(),
        palette: vec![Type::Number; 2],
        handlers: random.pick(&[0, 0, 15, 40]),
        attempts: random.pick(&[0, 0, 0, 10, 30]),
        loans: random.pick(&[0, 0, 30, 60]),
        has_specifiers: random.percent(20),
        number_keys: random.pick(&[0, 0, 40, 100]),
        standard: random.pick(&[0, 0, 0, 15, 40]),
        readings: random.pick(&[0, 0, 0, 0, 5, 20]),
        visible: Vec::new(),
        counters: Vec::new(),
        function: None,
        recurses: Vec::new(),
        keepers: None,
        loops: 0,
        clauses: 0,
        depth: random.pick(&[1, 2, 2, 3]),
        in_hole: false,
        room: 0,
        serials: 0,
        random,
    };
    generator.choose_palette();
    generator.top_level();
    generator.program
}

impl<'a> Generator<'a> {
    fn choose_palette(&mut self) {
        let simple = [
            (20, Type::Float),
            (25, Type::Boolean),
            (30, Type::Text),
            (20, Type::Buffer),
            (15, Type::Value),
            (15, Type::Choice),
        ];
        for (chance, ty) in simple {
            if self.random.percent(chance) {
                self.palette.push(ty);
            }
        }
        if self.standard > 0 {
            self.palette
                .extend(self.random.percent(30).then_some(Type::Buffer));
            let element = self.any_type(|ty| *ty != Type::Buffer);
            let element = self.random.pick(&[Type::Text, element]);
            self.palette
                .extend([Type::Text, Type::Boolean, Type::List(Box::new(element))]);
        }
        for _ in 0..self.random.pick(&[0, 0, 1, 1, 1, 2, 2, 3]) {
            let inner = Box::new(self.any_type(|ty| *ty != Type::Buffer));
            let ty = match self.random.below(10) {
                0..5 => Type::List(inner),
                5..7 => Type::Map(inner),
                _ => self.thing(),
            };
            self.palette.extend([ty.clone(), ty]);
        }
    }

    fn thing(&mut self) -> Type {
        let mut fields = Vec::new();
        for _ in 0..self.random.pick(&[1, 2, 2, 3, 4, 7]) {
            let ty = self.any_type(|_| true);
            let default = self
                .random
                .percent(50)
                .then(|| self.field_default(&ty))
                .flatten();
            fields.push(Field { ty, default });
        }
        self.program.things.push(fields);
        Type::Thing(self.program.things.len() - 1)
    }

    /// `Number` always suits.
    fn any_type(&mut self, suits: impl Fn(&Type) -> bool) -> Type {
        let suiting: Vec<_> = self
            .palette
            .iter()
            .filter(|ty| suits(ty))
            .cloned()
            .collect();
        self.random.pick_if_any(&suiting).unwrap_or(Type::Number)
    }

    fn uses(&self, ty: &Type) -> bool {
        self.palette.contains(ty)
    }

    fn top_level(&mut self) {
        let mut main = Vec::new();
        let holder = self.random.percent(20).then(|| self.holder());
        if self.random.percent(15) {
            self.add_tuples();
        }
        for ty in self.palette.clone() {
            if self.random.percent(60) {
                main.push(self.declaration(ty));
            }
        }
        if let Some(holder) = holder {
            main.extend(self.define_keepers(holder));
        }
        // Functions may use this one, and may be called before it is declared.
        let late_type = self.any_type(|_| true);
        let late = self.random.percent(15).then(|| self.variable(late_type));
        for _ in 0..self.random.pick(&[0, 0, 1, 1, 2, 3]) {
            self.define_function(late);
        }
        self.room = self.random.pick(&[2, 3, 5, 9]);
        main.extend(self.main_sentences());
        main.extend(self.keeping().unwrap_or_default());
        if let Some(late) = late {
            let place = self.random.below(main.len());
            main.insert(place, self.sentence(Action::Declare(late), []));
            self.visible.push(late);
        }
        main.extend(self.closing_calls());
        main.extend(self.show(0));
        self.program.main = main;
    }

    /// Prints most of the variables from this index of `visible` on. The rest may be dead.
    fn show(&mut self, first: usize) -> Block {
        let mut shown = self.visible[first..].to_vec();
        shown.retain(|_| self.random.percent(85));
        shown
            .into_iter()
            .map(|variable| self.print(self.program.read(variable)))
            .collect()
    }

    fn print(&mut self, value: Expression) -> Sentence {
        self.sentence(Action::Print { newline: true }, [value])
    }

    fn sentence(&mut self, action: Action, operands: impl Into<Vec<Expression>>) -> Sentence {
        self.clause(action, operands, Vec::new())
    }

    fn clause(
        &mut self,
        action: Action,
        operands: impl Into<Vec<Expression>>,
        blocks: Vec<Block>,
    ) -> Sentence {
        self.serials += 1;
        Sentence {
            serial: Serial(self.serials),
            action,
            operands: operands.into(),
            blocks,
        }
    }

    /// A new variable, not yet in scope.
    fn variable(&mut self, ty: Type) -> usize {
        self.program.variables.push(Variable {
            ty,
            is_global: self.function.is_none(),
            is_inferred: false,
            is_changeable: false,
        });
        self.program.variables.len() - 1
    }

    /// Tries makers, by their weights, until one succeeds. One of them always must.
    fn choose<T>(&mut self, makers: &[(usize, Maker<'a, T>)]) -> T {
        loop {
            if let Some(made) = self.random.weighted(makers)(self) {
                return made;
            }
        }
    }

    /// A variable in scope, or a field of one, that suits.
    fn place_where(&mut self, suits: impl Fn(&Self, &Expression) -> bool) -> Option<Expression> {
        let mut places: Vec<_> = self
            .visible
            .iter()
            .map(|&variable| self.program.read(variable))
            .collect();
        let mut next = 0;
        while let Some(owner) = places.get(next).cloned() {
            if let Type::Thing(thing) = owner.ty
                && !self.is_inferred(&owner)
            {
                let fields = self.program.things[thing].iter().enumerate();
                places.extend(fields.map(|(index, field)| {
                    Form::Field(index).of(field.ty.clone(), [owner.clone()])
                }));
            }
            next += 1;
        }
        places.retain(|place| suits(self, place));
        self.random.pick_if_any(&places)
    }

    fn place(&mut self, ty: &Type) -> Option<Expression> {
        self.place_where(|_, place| place.ty == *ty)
    }

    /// A place whose type is stated, so that it may be set or asked for a property.
    fn stated_place(&mut self, suits: impl Fn(&Type) -> bool) -> Option<Expression> {
        self.place_where(|this, place| suits(&place.ty) && !this.is_inferred(place))
    }

    fn is_inferred(&self, expression: &Expression) -> bool {
        matches!(expression.form, Form::Variable(variable) if self.program.variables[variable].is_inferred)
    }
}
