//! Expressions: which part of the lowering each one goes to, and literals.

mod arguments;
pub mod arithmetic;
pub mod calls;
pub mod conditions;
pub mod conversions;
pub mod formulas;
pub mod intrinsics;

use crate::abi::layout::Field;
use crate::check::tree::{Expression, ExpressionKind, Type};
use crate::ir::{self, Regions, Symbol, Value};
use crate::lower::function::body::Body;
use crate::lower::function::builder::Words;
use crate::lower::memory::ownership::{Hold, Nesting, Operand};
use crate::lower::memory::regions;
use crate::lower::memory::shape;
use crate::runtime::routine;

impl Body<'_, '_> {
    /// Works out a number, float, boolean or time.
    pub fn scalar(&mut self, expression: &Expression) -> Value {
        self.expression(expression).word()
    }

    pub fn expression(&mut self, expression: &Expression) -> Operand {
        if let Some(taken) = self.taken(expression) {
            return taken;
        }
        let operand = self.glance(expression);
        // A call may give a field itself, which could be changed while the operand is held.
        match (&expression.kind, operand.nesting) {
            (ExpressionKind::Call { .. }, Nesting::Field) => self.unshare(operand),
            _ => operand,
        }
    }

    /// Works out something that will be done with before any more of the program runs.
    pub fn glance(&mut self, expression: &Expression) -> Operand {
        use ExpressionKind::*;
        if let Some(row) = self.hoisted_row(expression) {
            return row;
        }
        let ty = expression.ty;
        let word = match &expression.kind {
            Number(number) => self.code.word(*number),
            Float(float) => self.code.function.float(*float),
            Boolean(truth) => self.code.word((*truth).into()),
            Text(bytes) => self.text(bytes),
            Empty => return self.empty(ty),
            Format(parts) => {
                let extended = self.extension(expression);
                return extended.unwrap_or_else(|| self.format(ty, parts));
            }
            FixedBuffer(size) => {
                let size = self.scalar(size);
                return Operand::fresh(ty, self.support(routine!("new fixed buffer"), &[size]));
            }
            List(items) => return self.list(items),
            Map(entries) => return self.map(entries),
            Thing(fields) => return self.thing(ty, fields),
            Read(place) => return self.read(place),
            Lend(place) => return self.glance(place),
            Field { .. } => return self.field(expression),
            Element { .. } | Last(_) | Key { .. } => return self.look_up(expression, &[], ty),
            Byte { index, bytes } => self.byte(index, bytes),
            Length(subject) => self.length(subject),
            Arithmetic { first, steps } => return self.arithmetic(first, steps),
            Compare {
                comparison,
                left,
                right,
            } => self.comparison(*comparison, left, right),
            Not(_) | All(_) | Any(_) => self.truth(expression),
            Choose { condition, yes, no } => return self.choose(ty, condition, yes, no),
            OrElse { attempt, fallback } => return self.or_else(attempt, fallback),
            Holds { value, ty } => self.inspect(value, |body, value| body.holds(value, *ty)),
            Convert(from) => return self.conversion(from, ty),
            Radix { digits, base } => {
                self.inspect_bytes(digits, |body, bytes| body.number_in(bytes, *base))
            }
            Call {
                function,
                arguments,
            } => return self.call(*function, arguments, ty, None),
            Routine { routine, arguments } => {
                let narrowed = self.narrowing(expression);
                return narrowed.unwrap_or_else(|| self.routine(routine, arguments));
            }
            Intrinsic {
                intrinsic,
                arguments,
            } => return self.intrinsic(*intrinsic, arguments, ty),
            State(state) => self.read_state(state),
            Area(area) => self.code.address(self.unit.area(area)),
            MachineConstant(constant) => self.code.function.constant(ir::Op::Linked(constant.id)),
            Uses(query) => self.uses(*query),
            ThreadEntry(function) => self.thread_entry(*function),
            RoutineAddress(routine) => {
                let function = Symbol::Function(self.unit.routine(routine));
                self.code.function.address(function, 0)
            }
            BlockField { block, field } => self.inspect(block, |body, block| match block.ty {
                // A bare address may be one only under a guard.
                Type::Number => body.code.load(
                    ir::Type::Word,
                    field.width,
                    regions::of_field(*field),
                    block.word(),
                    field.offset,
                ),
                _ => body.header(block.word(), *field),
            }),
        };
        Operand::owned(ty, word)
    }

    /// Works something out, reads a word from it, and lets it go.
    pub fn inspect(
        &mut self,
        subject: &Expression,
        read: impl FnOnce(&mut Self, &Operand) -> Value,
    ) -> Value {
        let subject = self.glance(subject);
        let word = read(self, &subject);
        self.discard(subject);
        word
    }

    /// A word of the header of a text, buffer, list or map.
    pub fn header(&mut self, block: Value, field: Field) -> Value {
        self.code.load(
            ir::Type::Word,
            field.width,
            regions::of_field(field) | Regions::SURE,
            block,
            field.offset,
        )
    }

    pub fn text(&mut self, bytes: &[u8]) -> Value {
        let data = self.unit.text(bytes);
        self.code.address(data)
    }

    /// The tag for something of this type that is being put in a collection or a value.
    pub fn tag(&mut self, ty: Type) -> Value {
        let (tag, feature) = shape::tag(ty);
        feature.into_iter().for_each(|it| self.use_feature(it));
        self.code.word(tag)
    }

    pub fn empty(&mut self, ty: Type) -> Operand {
        let words: Words = match ty {
            Type::Void => Words::new(),
            Type::Number | Type::Float | Type::Boolean | Type::Time => {
                [self.code.zero(shape::ir_type(ty))][..].into()
            }
            Type::Text => [self.text(b"")][..].into(),
            Type::Value => [self.tag(Type::Void), self.code.word(0)].into(),
            Type::Buffer => self.support(routine!("new buffer"), &[]),
            Type::List => self.support(routine!("new list"), &[]),
            Type::Map => self.support(routine!("new map"), &[]),
            Type::File => self.support(routine!("closed file"), &[]),
            Type::Timer => self.support(routine!("new timer"), &[]),
            Type::Thing(_) => return self.thing(ty, &[]),
        };
        Operand::fresh(ty, words)
    }

    /// Only the field itself is read out of a thing in a collection.
    fn field(&mut self, read: &Expression) -> Operand {
        let (mut thing, mut path) = (read, Vec::new());
        while let ExpressionKind::Field {
            thing: outer,
            field,
        } = &thing.kind
        {
            thing = outer;
            path.insert(0, *field);
        }
        if let ExpressionKind::Element { .. }
        | ExpressionKind::Last(_)
        | ExpressionKind::Key { .. } = thing.kind
        {
            return self.look_up(thing, &path, read.ty);
        }
        let whole = self.expression(thing);
        let (ty, range) = self.unit.shapes.field(whole.ty, &path);
        let nesting = if whole.nesting == Nesting::Element {
            Nesting::Element
        } else {
            Nesting::Field
        };
        let part = Operand {
            ty,
            words: whole.words[range].into(),
            hold: Hold::Volatile,
            nesting,
        };
        self.outliving(part, whole)
    }

    /// Lets `whole` go, and keeps a part that was borrowed from it.
    pub fn outliving(&mut self, part: Operand, whole: Operand) -> Operand {
        let part = if whole.hold == Hold::Owned {
            self.own(part)
        } else {
            part
        };
        self.discard(whole);
        part
    }

    fn choose(
        &mut self,
        ty: Type,
        condition: &Expression,
        yes: &Expression,
        no: &Expression,
    ) -> Operand {
        let (mut on_yes, mut on_no) = (self.label(), self.label());
        self.condition(condition, &mut on_yes, &mut on_no);
        let arm = |chosen| {
            move |body: &mut Self| {
                let operand = body.perhaps(|body| body.expression(chosen));
                body.name(operand)
            }
        };
        Operand::new(
            ty,
            self.join_arms(on_yes, on_no, arm(yes), arm(no)),
            Hold::Owned,
        )
    }
}
