//! Casts, and conversions into and out of a `Value`.

use crate::abi::{Routine, Typing};
use crate::check::tree::{Expression, ExpressionKind, Specifier, Type};
use crate::ir::{self, Condition, Unary, Value};
use crate::lower::data::items::absent;
use crate::lower::data::views::is_view;
use crate::lower::function::body::Body;
use crate::lower::memory::ownership::{Hold, Nesting, Operand};
use crate::runtime::routine;

impl Body<'_, '_> {
    pub fn conversion(&mut self, from: &Expression, to: Type) -> Operand {
        use ExpressionKind::{Element, Key, Last};
        if to != Type::Value && matches!(from.kind, Element { .. } | Last(_) | Key { .. }) {
            return self.look_up(from, &[], to);
        }
        if matches!(to, Type::Number | Type::Float)
            && let Some(bytes) = self.bytes_in_place(from)
        {
            // An argument is cast once, so the general routines are quick enough.
            let word = match to {
                Type::Number => self.number_in(bytes, 0),
                _ => self.cast(routine!("bytes as float"), &bytes),
            };
            return Operand::owned(to, word);
        }
        if matches!(to, Type::Number | Type::Float | Type::Boolean) && is_view(from) {
            let word = self.inspect_bytes(from, |body, bytes| body.parse(bytes, to));
            return Operand::owned(to, word);
        }
        if let ExpressionKind::Routine { routine, arguments } = &from.kind
            && matches!(routine.contract.typing, Some(Typing::PicksFrom(_)))
        {
            return self.picked(routine, arguments, to);
        }
        let operand = self.expression(from);
        self.convert(operand, to)
    }

    /// Converts the element that a routine picks. If there is none, there is nothing to cast, and it
    /// gives the default as any missing element does.
    fn picked(&mut self, routine: &'static Routine, arguments: &[Expression], to: Type) -> Operand {
        let operands = self.expressions(arguments);
        let words: Vec<_> = operands.iter().map(Operand::word).collect();
        let results = self.call_routine(routine, &words);
        operands.into_iter().for_each(|it| self.discard(it));
        let (element, reason) = (
            Operand::new(Type::Value, &results[..2], Hold::Owned),
            results[2],
        );
        self.note_routine_failure(routine, reason);
        let missing = |body: &mut Self| body.made_default(&absent(to));
        let words = self.either(reason, missing, |body| body.convert(element, to).words);
        Operand::new(to, words, Hold::Owned)
    }

    /// A routine that copies a text from the kernel has a twin that says where the bytes lie. Casting
    /// those takes no text, so a program that only reads numbers from its arguments needs no heap.
    fn bytes_in_place(&mut self, text: &Expression) -> Option<[Value; 2]> {
        let ExpressionKind::Routine { routine, arguments } = &text.kind else {
            return None;
        };
        let twins = [
            (routine!("argument at"), routine!("argument at in place")),
            (
                routine!("first argument"),
                routine!("first argument in place"),
            ),
            (
                routine!("second argument"),
                routine!("second argument in place"),
            ),
        ];
        let (_, twin) = twins.into_iter().find(|(copier, _)| copier == routine)?;
        let start = self.routine(twin, arguments).word();
        Some([
            start,
            self.support_word(routine!("terminated length"), &[start]),
        ])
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
            (_, Type::Buffer) => self.render_as_buffer(&operand),
            (Type::Value, _) => self.unwrap(&operand, to),
            (Type::Buffer, Type::Text) => self.support_word(routine!("buffer as text"), &[word]),
            (Type::Text, Type::Thing(choice)) => {
                let names = self.option_names(choice);
                self.cast(routine!("option called"), &[names, word])
            }
            (Type::Text | Type::Buffer, _) => {
                let bytes = self.bytes_of(&operand);
                self.parse(bytes, to)
            }
            (Type::Boolean, Type::Text) => self.support_word(routine!("boolean as text"), &[word]),
            (_, Type::Text) => self.render(&operand, Specifier::default()),
            (_, Type::Boolean) => {
                let zero = self.code.zero(self.code.function.ty(word));
                self.code.compare(Condition::NotEqual, word, zero)
            }
            (Type::Float, _) => self.cast(routine!("float as number"), &[word]),
            (_, Type::Float) => self.code.unary(Unary::ToFloat, word, ir::Type::Float),
            // Numbers, booleans and times are the same word.
            _ => word,
        };
        // A collection that a value held is the same collection, wherever it lay.
        let nesting = match operand.nesting {
            Nesting::Element | Nesting::Field => operand.nesting,
            Nesting::Fresh | Nesting::Named => Nesting::Named,
        };
        self.discard(operand);
        Operand {
            nesting,
            ..Operand::owned(to, converted)
        }
    }

    fn wrap(&mut self, operand: Operand) -> Operand {
        if let Type::Thing(_) = operand.ty {
            let (ty, words) = (operand.ty, self.enclose(operand));
            return Operand::new(Type::Value, self.tagged(ty, &words), Hold::Owned);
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
            Type::Float => routine!("value as float"),
            Type::Boolean => routine!("value as boolean"),
            Type::Text => routine!("value as text"),
            Type::List => routine!("value as list"),
            Type::Map => routine!("value as map"),
            _ => routine!("value as number"),
        };
        self.cast(routine, &value.words)
    }

    fn parse(&mut self, bytes: [Value; 2], to: Type) -> Value {
        match to {
            Type::Float => self.cast(routine!("digits as float"), &bytes),
            Type::Boolean => self.cast(routine!("bytes as boolean"), &bytes),
            _ => self.cast(routine!("digits as number"), &bytes),
        }
    }

    /// A base of 0 reads any literal.
    pub fn number_in(&mut self, [start, count]: [Value; 2], base: u32) -> Value {
        let base = self.code.word(base.into());
        self.cast(routine!("bytes as number"), &[start, count, base])
    }
}
