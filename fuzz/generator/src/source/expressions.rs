//! Writes expressions, leaving braces out where precedence alone gives the same tree.

use super::{Writer, fill_in, noun, unit};
use crate::program::{
    Comparison, Expression, Form, Operator, Property, Quality, Specifier, Style, Type,
};

impl Writer<'_> {
    pub fn expression(&self, expression: &Expression) -> String {
        let operands = &expression.operands;
        let whole = |index: usize| self.expression(&operands[index]);
        let part = |index: usize| self.operand(&operands[index]);
        let parts = || {
            operands
                .iter()
                .map(|operand| self.operand(operand))
                .collect::<Vec<_>>()
        };
        match &expression.form {
            Form::Number(number) => number.to_string(),
            Form::Float(float) if float.fract() == 0.0 => format!("{float}.0"),
            Form::Float(float) => float.to_string(),
            Form::Boolean(truth) => truth.to_string(),
            Form::Text(_) | Form::Format | Form::Hole(_) => {
                format!("\"{}\"", self.inside_quotes(expression))
            }
            Form::Nothing => "nothing".into(),
            Form::List => format!("[{}]", parts().join(", ")),
            Form::Map => {
                let entries: Vec<_> = parts().chunks(2).map(|entry| entry.join(": ")).collect();
                format!("{{{}}}", entries.join(", "))
            }
            Form::FixedBuffer => format!("{} bytes in size", part(0)),
            Form::Thing(named) => {
                let fields = named.iter().zip(parts());
                let fields: Vec<_> = fields
                    .map(|(index, value)| format!("part{index} {value}"))
                    .collect();
                format!("a {} with {}", noun(&expression.ty), fields.join(" and "))
            }
            Form::Tuple => format!("{{{}}}", parts().join(", ")),
            Form::Option(option) => format!("option{option}"),
            Form::Variable(variable) => self.name(*variable),
            Form::Field(index) => format!("{}'s part{index}", part(0)),
            Form::ArgumentCount => "arguments's count".into(),
            Form::Element => format!("element {} of {}", part(0), self.owner(&operands[1])),
            Form::Byte => format!("byte {} of {}", part(0), self.owner(&operands[1])),
            Form::First => format!("{}'s first", part(0)),
            Form::Last => format!("{}'s last", part(0)),
            Form::Extreme { greatest: true } => format!("the greatest of {}", part(0)),
            Form::Extreme { greatest: false } => format!("the least of {}", part(0)),
            Form::Query(query) => fill_in(&query.words(operands.len(), unit(operands)), parts()),
            Form::Key if operands[1].ty == Type::Number => {
                format!("{}'s {{{}}}", part(0), whole(1))
            }
            Form::Key => format!("{}'s {}", part(0), whole(1)),
            Form::Property(property) => format!("{}'s {}", part(0), property_word(*property)),
            Form::Arithmetic(operator) => {
                let (word, level) = operator_word(*operator);
                format!(
                    "{} {word} {}",
                    self.term(&operands[0], level),
                    self.term(&operands[1], level + 1)
                )
            }
            Form::Complement => format!("bit-not {}", part(0)),
            Form::Compare(comparison) => {
                let words = comparison_words(*comparison);
                format!(
                    "{} {words} {}",
                    self.term(&operands[0], 0),
                    self.term(&operands[1], 0)
                )
            }
            Form::Test(quality) => format!("{} is {}", part(0), quality_word(*quality)),
            Form::Holds(Some(ty)) => format!("{} is a {}", part(0), noun(ty)),
            Form::Holds(None) => format!("{} is nothing", part(0)),
            Form::Not => format!("not {}", part(0)),
            Form::And => parts().join(" and "),
            Form::Or => parts().join(" or "),
            Form::OrElse => parts().join(" or else "),
            Form::Cast { written: true } => format!("{} as a {}", part(0), noun(&expression.ty)),
            Form::Cast { written: false } | Form::Lend => whole(0),
            Form::Radix(base) => format!("{} as a base {base} number", part(0)),
            Form::Call(function) if operands.is_empty() => format!("work{function}"),
            Form::Call(function) if self.program.functions[*function].is_held => {
                format!("held of {}", parts().join(" and "))
            }
            Form::Call(function) => format!("work{function} of {}", parts().join(" and ")),
        }
    }

    /// As a primary, which nothing around it can split.
    pub fn operand(&self, expression: &Expression) -> String {
        use Form::*;
        match expression.form {
            Cast { written: false } | Lend => self.operand(&expression.operands[0]),
            _ if expression.is_literal() => self.expression(expression),
            Format | List | Map | Tuple | Option(_) | Variable(_) | Field(_) | ArgumentCount
            | Key => self.expression(expression),
            _ => format!("{{{}}}", self.expression(expression)),
        }
    }

    /// What follows `of`. An element there stays bare, since a place may not hold braces.
    fn owner(&self, expression: &Expression) -> String {
        match expression.form {
            Form::Cast { written: false } => self.owner(&expression.operands[0]),
            Form::Element => self.expression(expression),
            _ => self.operand(expression),
        }
    }

    fn term(&self, expression: &Expression, least_level: u8) -> String {
        match expression.form {
            Form::Arithmetic(operator) if operator_word(operator).1 >= least_level => {
                self.expression(expression)
            }
            _ => self.operand(expression),
        }
    }

    fn inside_quotes(&self, expression: &Expression) -> String {
        match &expression.form {
            Form::Text(text) => text.chars().map(escaped).collect(),
            Form::Hole(specifier) => {
                let inner = self.expression(&expression.operands[0]);
                // Two opening braces together would be an escape.
                let space = if inner.starts_with('{') { " " } else { "" };
                format!("{{{space}{inner}{}}}", specifier_text(*specifier))
            }
            _ => expression
                .operands
                .iter()
                .map(|part| self.inside_quotes(part))
                .collect(),
        }
    }
}

fn escaped(character: char) -> String {
    match character {
        '{' | '}' => format!("{character}{character}"),
        '"' | '\\' | '\n' | '\r' | '\t' => character.escape_default().to_string(),
        '\0'..' ' => format!("\\x{:02X}", u32::from(character)),
        _ => character.to_string(),
    }
}

fn specifier_text(specifier: Specifier) -> String {
    let width = match specifier {
        Specifier {
            width: 0,
            style: Style::Plain,
            ..
        } => return String::new(),
        Specifier { width: 0, .. } => String::new(),
        Specifier {
            width,
            zero_padded: true,
            ..
        } => format!("0{width}"),
        Specifier { width, .. } => width.to_string(),
    };
    match specifier.style {
        Style::Plain => format!(":{width}"),
        Style::Places(places) => format!(":{width}.{places}"),
        Style::LowerHex => format!(":{width}x"),
        Style::UpperHex => format!(":{width}X"),
        Style::Octal => format!(":{width}o"),
        Style::Binary => format!(":{width}b"),
    }
}

/// With how tightly it binds.
fn operator_word(operator: Operator) -> (&'static str, u8) {
    match operator {
        Operator::Add => ("add", 0),
        Operator::Subtract => ("subtract", 0),
        Operator::Multiply => ("multiply", 1),
        Operator::Divide => ("divide", 1),
        Operator::Modulo => ("modulo", 1),
        Operator::And => ("bit-and", 2),
        Operator::Or => ("bit-or", 2),
        Operator::Xor => ("bit-xor", 2),
        Operator::ShiftLeft => ("bit-shift-left", 2),
        Operator::ShiftRight => ("bit-shift-right", 2),
    }
}

fn comparison_words(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal => "is",
        Comparison::NotEqual => "is not",
        Comparison::Less => "is less than",
        Comparison::LessOrEqual => "is less than or equal to",
        Comparison::Greater => "is greater than",
        Comparison::GreaterOrEqual => "is greater than or equal to",
    }
}

fn property_word(property: Property) -> &'static str {
    match property {
        Property::Length => "length",
        Property::Capacity => "capacity",
        Property::Full => "full",
        Property::Absolute => "absolute",
        Property::Sign => "sign",
        Property::Keys => "keys",
        Property::Values => "values",
    }
}

fn quality_word(quality: Quality) -> &'static str {
    match quality {
        Quality::Even => "even",
        Quality::Odd => "odd",
        Quality::Positive => "positive",
        Quality::Negative => "negative",
        Quality::Zero => "zero",
        Quality::Empty => "empty",
    }
}
