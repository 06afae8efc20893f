//! Literals and format strings.

use super::Generator;
use crate::program::{Expression, Form, Operator, Specifier, Style, Type};

const FLOATS: [f64; 14] = [
    0.0,
    -0.0,
    0.1,
    0.5,
    1.0,
    -1.0,
    2.0,
    19.99,
    0.999_999_999_999_999_9,
    1e-17,
    1e15,
    9_223_372_036_854_775_808.0,
    -9_223_372_036_854_775_808.0,
    1e160,
];

const TEXTS: &[&str] = &[
    "",
    "a",
    "b",
    "key",
    "two words",
    "naïve",
    "日本",
    "q\"\\\n",
    "{x}",
    "TRUE",
    "true",
    "0",
    "7",
    "-12",
    "007",
    "2.75",
    "-0.5",
    "0x1F",
    "-0b101",
    "3.",
    "+7",
    "1e5",
    " -.25E+2\r\n",
    " ",
    "-0",
    "1e999",
    "aaa",
    "a,b,,a",
    " Two\tlines\r\nend\r \x0B\n",
    "[1, -2.5e0, \"\\u00e9\\n\", [null]]",
    "{\"a\": true, \"b\": {}, \"a\": \"7\"}",
    "9223372036854775807",
    "9223372036854775808",
    "-9223372036854775808",
    "a text that is longer than thirty-two bytes",
];

impl Generator<'_> {
    pub fn small(&mut self, least: i64, greatest: i64) -> Expression {
        Expression::number(self.random.between(least, greatest))
    }

    /// The same number, in a form that the compiler cannot fold.
    pub fn hidden(&mut self, number: i64) -> Expression {
        let one = Form::ArgumentCount.of(Type::Number, []);
        match self.random.percent(50) {
            true => one.with(Operator::Multiply, Expression::number(number)),
            false => one.with(Operator::Add, Expression::number(number.wrapping_sub(1))),
        }
    }

    pub fn sometimes_hidden(&mut self, number: i64) -> Expression {
        match self.random.percent(50) {
            true => self.hidden(number),
            false => Expression::number(number),
        }
    }

    pub fn any_number(&mut self) -> i64 {
        match self.random.below(10) {
            0..5 => self.random.between(-1, 9),
            5..7 => self.random.between(-300, 300),
            _ => self.random.edge_number(),
        }
    }

    pub fn scalar_literal(&mut self, ty: &Type) -> Expression {
        let form = match ty {
            Type::Float if self.random.percent(40) => Form::Float(self.random.pick(&FLOATS)),
            Type::Float => {
                Form::Float(self.any_number() as f64 / self.random.pick(&[1.0, 4.0, 10.0, 1000.0]))
            }
            Type::Boolean => Form::Boolean(self.random.percent(50)),
            Type::Text => Form::Text(self.random.pick(TEXTS).into()),
            _ => return Expression::number(self.any_number()),
        };
        form.of(ty.clone(), [])
    }

    pub fn field_default(&mut self, ty: &Type) -> Option<Expression> {
        match ty {
            Type::Buffer => Some(Form::FixedBuffer.of(Type::Buffer, [self.small(1, 20)])),
            Type::List(element) if element.is_scalar() => {
                let items: Vec<_> = (0..self.random.below(5))
                    .map(|_| self.scalar_literal(element))
                    .collect();
                Some(Form::List.of(ty.clone(), items))
            }
            _ => ty.is_scalar().then(|| self.scalar_literal(ty)),
        }
    }

    /// A list or a map.
    pub fn collection_literal(&mut self, ty: &Type) -> Option<Expression> {
        let element = ty.element()?;
        let is_map = matches!(ty, Type::Map(_));
        if self.in_hole {
            return None;
        }
        let count = self.random.pick(if element.is_scalar() {
            &[0, 1, 2, 3, 4, 5, 9][..]
        } else {
            &[0, 1, 2, 3]
        });
        let mut items = (0..count)
            .map(|_| self.deeper(|this| this.item(element)))
            .collect::<Option<Vec<_>>>()?;
        if *element == Type::Value && !items.is_empty() {
            // A misuse of a literal that is plainly of one type would be a compile error.
            items.insert(self.random.below(count), self.small(0, 9));
            items.push(self.scalar_literal(&Type::Text));
        }
        if !is_map {
            return Some(Form::List.of(ty.clone(), items));
        }
        let entries = items.into_iter().flat_map(|item| [self.key(), item]);
        Some(Form::Map.of(ty.clone(), entries.collect::<Vec<_>>()))
    }

    pub fn format(&mut self) -> Option<Expression> {
        if self.in_hole {
            return None;
        }
        let mut parts = Vec::new();
        for _ in 0..self.random.between(1, 3) {
            if self.random.percent(50) {
                parts.push(Expression::text(
                    self.random.pick(&[" ", ":", "é", "-", "1", "."]),
                ));
            }
            let ty = self.any_type(|ty| !ty.holds_things());
            parts.push(self.hole(&ty)?);
        }
        Some(Form::Format.of(Type::Text, parts))
    }

    pub fn hole(&mut self, ty: &Type) -> Option<Expression> {
        self.in_hole = true;
        let value = self.deeper(|this| this.expression(ty));
        self.in_hole = false;
        let value = value.filter(|value| !value.is_literal())?;
        let specifier = match self.has_specifiers && !self.is_inferred(&value) {
            true => self.specifier(&value.ty),
            false => Specifier::default(),
        };
        Some(value.in_hole(specifier))
    }

    fn specifier(&mut self, ty: &Type) -> Specifier {
        let places = Style::Places(self.random.pick(&[0, 1, 2, 6, 20]));
        let style = match ty {
            Type::Number | Type::Boolean => self.random.pick(&[
                Style::Plain,
                places,
                Style::LowerHex,
                Style::UpperHex,
                Style::Octal,
                Style::Binary,
            ]),
            Type::Float => self.random.pick(&[Style::Plain, places]),
            Type::Text | Type::Buffer => Style::Plain,
            _ => return Specifier::default(),
        };
        let zero_padded = matches!(ty, Type::Number | Type::Float) && self.random.percent(40);
        Specifier {
            width: self.random.pick(&[0, 0, 1, 4, 9, 30]),
            zero_padded,
            style,
        }
    }
}
