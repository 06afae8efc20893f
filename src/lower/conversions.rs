//! Casts, and conversions into and out of a `Value`.

use super::body::Body;
use super::ownership::{Hold, Nesting, Operand};
use crate::check::tree::{Expression, ExpressionKind, Specifier, Type};
use crate::ir::{self, Condition, Unary, Value};

impl Body<'_, '_> {
    pub fn conversion(&mut self, from: &Expression, to: Type) -> Operand {
        use ExpressionKind::{Element, Key, Last};
        if to != Type::Value && matches!(from.kind, Element { .. } | Last(_) | Key { .. }) {
            return self.look_up(from, to);
        }
        let operand = self.expression(from);
        self.convert(operand, to)
    }

    pub fn convert(&mut self, operand: Operand, to: Type) -> Operand {
        if operand.ty == to {
            return operand;
        }
        if to == Type::Value {
            return self.wrap(operand);
        }
        let word = operand.word();
        let converted = match (operand.ty, to) {
            (Type::Value, _) => self.unwrap(&operand, to),
            (Type::Buffer, Type::Text) => self.support_word("buffer as text", &[word]),
            (Type::Text | Type::Buffer, _) => self.parse(&operand, to),
            (Type::Boolean, Type::Text) => self.support_word("boolean as text", &[word]),
            (_, Type::Text) => self.render(&operand, Specifier::default()),
            (_, Type::Boolean) => {
                let zero = self.code.zero(self.code.function.ty(word));
                self.code.compare(Condition::NotEqual, word, zero)
            }
            (Type::Float, _) => self.cast("float as number", &[word]),
            (_, Type::Float) => self.code.unary(Unary::ToFloat, word, ir::Type::Float),
            // Numbers, booleans and times are the same word.
            _ => word,
        };
        // A collection that a value held is the same collection, wherever it lay.
        let nesting = match operand.nesting {
            Nesting::Element | Nesting::Field => operand.nesting,
            Nesting::Fresh | Nesting::None => Nesting::None,
        };
        self.discard(operand);
        Operand {
            nesting,
            ..Operand::owned(to, converted)
        }
    }

    fn wrap(&mut self, operand: Operand) -> Operand {
        if let Type::Thing(_) = operand.ty {
            return Operand::new(Type::Value, self.item(operand), Hold::Owned);
        }
        let operand = if operand.ty == Type::Buffer {
            self.convert(operand, Type::Text)
        } else {
            operand
        };
        let words = [self.tag(operand.ty), self.as_bits(operand.word())].into();
        // What needs no counting need not be released or copied.
        let (hold, nesting) = match operand.ty {
            ty if !self.unit.shapes.is_counted(ty) => (Hold::Borrowed, Nesting::Fresh),
            Type::Text => (operand.hold, Nesting::Fresh),
            _ => (operand.hold, operand.nesting),
        };
        Operand {
            ty: Type::Value,
            words,
            hold,
            nesting,
        }
    }

    pub fn as_bits(&mut self, word: Value) -> Value {
        match *self.code.function.op(word) {
            ir::Op::Float(bits) => self.code.word(bits as i64),
            _ if self.code.function.ty(word) == ir::Type::Float => {
                self.code.unary(Unary::FloatBits, word, ir::Type::Word)
            }
            _ => word,
        }
    }

    fn unwrap(&mut self, value: &Operand, to: Type) -> Value {
        let routine = match to {
            Type::Float => "value as float",
            Type::Boolean => "value as boolean",
            Type::Text => "value as text",
            Type::List => "value as list",
            Type::Map => "value as map",
            _ => "value as number",
        };
        self.cast(routine, &value.words)
    }

    fn parse(&mut self, source: &Operand, to: Type) -> Value {
        let routine = match to {
            Type::Float => "bytes as float",
            Type::Boolean => "bytes as boolean",
            _ => return self.number_in(source, 0),
        };
        let bytes = self.bytes_of(source);
        self.cast(routine, &bytes)
    }

    /// A base of 0 reads any literal.
    pub fn number_in(&mut self, digits: &Operand, base: u32) -> Value {
        let [start, count] = self.bytes_of(digits);
        let base = self.code.word(base.into());
        self.cast("bytes as number", &[start, count, base])
    }
}
