//! Operations on two words, two floats or two vectors.

use crate::codegen::aarch64::emit::add_immediate;
use crate::codegen::aarch64::instruction::{Detail, Instruction, Shift, Width};
use crate::codegen::aarch64::opcode::Opcode;
use crate::codegen::aarch64::{Selector, immediate};
use crate::codegen::register::Class;
use crate::ir::{Binary, Lane, Op, Type, Value};

/// The instruction for floats or vectors.
fn simd_opcode(ty: Type, binary: Binary) -> Option<Opcode> {
    use Opcode::*;
    let [add, subtract, multiply, divide] = match ty {
        Type::Word | Type::Void => return None,
        Type::Float => [Fadd, Fsub, Fmul, Fdiv].map(Some),
        Type::Vector(Lane::Float) => {
            [AddFloats, SubtractFloats, MultiplyFloats, DivideFloats].map(Some)
        }
        Type::Vector(Lane::Byte) => [Some(AddBytes), Some(SubtractBytes), None, None],
        Type::Vector(Lane::Word) => [Some(AddWords), Some(SubtractWords), None, None],
    };
    match binary {
        Binary::Add => add,
        Binary::Subtract => subtract,
        Binary::Multiply => multiply,
        Binary::Divide => divide,
        Binary::And => Some(AndBytes),
        Binary::Or => Some(OrBytes),
        _ => Some(XorBytes),
    }
}

impl Selector<'_> {
    pub(super) fn binary(&mut self, value: Value, binary: Binary, left: Value, right: Value) {
        if let Some(opcode) = simd_opcode(self.function.ty(value), binary) {
            return self.apply(value, opcode, Width::X, [left, right]);
        }
        match binary {
            Binary::Add => self.add(value, left, right),
            Binary::Subtract => self.subtract(value, left, right),
            Binary::Multiply => self.multiply(value, left, right),
            Binary::And => self.and(value, left, right),
            Binary::Or => self.logical(value, [Opcode::Orr, Opcode::Orn], left, right),
            Binary::Xor => self.logical(value, [Opcode::Eor, Opcode::Eon], left, right),
            Binary::ShiftLeft => self.shift(value, Opcode::Lsl, left, right),
            Binary::ShiftRight => self.shift(value, Opcode::Lsr, left, right),
            Binary::SignedShiftRight => self.shift(value, Opcode::Asr, left, right),
            Binary::MultiplyHigh => self.apply(value, Opcode::Smulh, Width::X, [left, right]),
            Binary::UnsignedMultiplyHigh => {
                self.apply(value, Opcode::Umulh, Width::X, [left, right])
            }
            Binary::Divide
            | Binary::Remainder
            | Binary::UnsignedDivide
            | Binary::UnsignedRemainder => self.divide(value, binary, left, right),
        }
    }

    /// With a register and a last operand that may be shifted.
    fn with_shifted(&mut self, value: Value, opcode: Opcode, left: Option<Value>, right: Value) {
        let width = self.width(value);
        let (left, (right, detail)) = (left.map(|it| self.input(it)), self.shifted(right, width));
        match left {
            Some(left) => self.define(value, opcode, width, &[left, right], detail),
            None => self.define(value, opcode, width, &[right], detail),
        }
    }

    /// Says whether the constant fitted.
    fn add_constant(&mut self, value: Value, left: Value, word: Option<i64>) -> bool {
        let width = self.width(value);
        let word = word.map(|word| width.signed(word));
        let fits = |word: &i64| word.checked_abs().and_then(immediate::arithmetic).is_some();
        let Some(word) = word.filter(fits) else {
            return false;
        };
        let (result, left) = (self.register(value), self.register(left));
        add_immediate(width, result, left, word)
            .into_iter()
            .for_each(|it| self.run(it));
        true
    }

    /// The factors of a product that is best made as part of a sum.
    fn product(&self, value: Value, width: Width) -> Option<(Value, Value)> {
        let factors = self.folded(value, Binary::Multiply)?;
        let is_cheap =
            self.as_shift(value, width).is_some() || self.one_more_than_power(factors.1).is_some();
        (!is_cheap).then_some(factors)
    }

    fn one_more_than_power(&self, factor: Value) -> Option<u8> {
        let power = u32::try_from(self.function.as_word(factor)?.checked_sub(1)?).ok()?;
        power.is_power_of_two().then(|| power.ilog2() as u8)
    }

    fn add(&mut self, value: Value, left: Value, right: Value) {
        let width = self.width(value);
        let (left, right) = self.ordered(left, right, width);
        if self.add_constant(value, left, self.function.as_word(right)) {
            return;
        }
        for (term, addend) in [(left, right), (right, left)] {
            if let Some((first, second)) = self.product(term, width) {
                return self.apply(value, Opcode::Madd, width, [first, second, addend]);
            }
            if matches!(self.function.op(term), Op::Compare(..)) && self.is_private(term) {
                let (addend, flag) = (self.input(addend), self.flag(term).negated());
                return self.define(
                    value,
                    Opcode::Csinc,
                    width,
                    &[addend; 2],
                    Detail::Flag(flag),
                );
            }
        }
        self.with_shifted(value, Opcode::Add, Some(left), right);
    }

    fn subtract(&mut self, value: Value, left: Value, right: Value) {
        let width = self.width(value);
        if self.add_constant(
            value,
            left,
            self.function.as_word(right).map(i64::wrapping_neg),
        ) {
            return;
        }
        match (self.product(right, width), self.function.as_word(left)) {
            (Some((first, second)), _) => {
                self.apply(value, Opcode::Msub, width, [first, second, left])
            }
            (None, Some(0)) => self.with_shifted(value, Opcode::Neg, None, right),
            (None, _) => self.with_shifted(value, Opcode::Sub, Some(left), right),
        }
    }

    fn multiply(&mut self, value: Value, left: Value, right: Value) {
        let width = self.width(value);
        if self.as_shift(value, width).is_some() {
            return self.shift(value, Opcode::Lsl, left, right);
        }
        let Some(count) = self.one_more_than_power(right) else {
            return self.apply(value, Opcode::Mul, width, [left, right]);
        };
        let left = self.input(left);
        self.define(
            value,
            Opcode::Add,
            width,
            &[left, left],
            Detail::Shifted(Shift::Lsl, count),
        );
    }

    fn and(&mut self, value: Value, left: Value, right: Value) {
        let mask = self.function.as_word(right).unwrap_or(0);
        if mask == 0xFFFF_FFFF && self.clears_upper_half(left) {
            self.registers[left] = Some(self.register(value));
        } else if let Some((source, Shift::Lsr | Shift::Asr, lowest)) =
            self.folds_as_shift(left, Width::X)
            && mask > 0
            && (mask as u64 + 1).is_power_of_two()
            && lowest + mask.count_ones() as u8 <= 64
        {
            let (source, field) = (
                self.input(source),
                Detail::Field(lowest, mask.count_ones() as u8),
            );
            self.define(value, Opcode::Ubfx, Width::X, &[source], field);
        } else if mask == 0xFFFF_FFFF {
            self.apply(value, Opcode::Mov, Width::W, [left]);
        } else {
            self.logical(value, [Opcode::And, Opcode::Bic], left, right);
        }
    }

    /// Whether a value that only a mask reads will be made by a 32-bit instruction. A test of the
    /// masked value may have asked for it too.
    fn clears_upper_half(&self, value: Value) -> bool {
        use Binary::{Add, Multiply, Or, Subtract, Xor};
        let mut operations = [Add, Subtract, Multiply, Or, Xor].into_iter();
        self.registers[value].is_none()
            && self.width(value) == Width::W
            && operations.any(|binary| self.folded(value, binary).is_some())
    }

    /// The value whose bits are all turned over to give this one.
    pub(super) fn inverse(&self, value: Value) -> Option<Value> {
        let (source, mask) = self.folded(value, Binary::Xor)?;
        (self.function.as_word(mask) == Some(-1)).then_some(source)
    }

    /// The second opcode turns its last operand over first.
    fn logical(
        &mut self,
        value: Value,
        [plain, inverting]: [Opcode; 2],
        left: Value,
        right: Value,
    ) {
        let width = self.width(value);
        let (left, right) = self.ordered(left, right, width);
        if let Some(word) = self.function.as_word(right) {
            if plain == Opcode::Eor && width.signed(word) == -1 {
                return self.with_shifted(value, Opcode::Mvn, None, left);
            }
            if immediate::bitmask(word, width).is_some() {
                let left = self.input(left);
                return self.define(value, plain, width, &[left], Detail::Immediate(word));
            }
        }
        if plain != Opcode::And
            && let Some((source, count)) = self.rotation(left, right, width as u8)
        {
            let source = self.input(source);
            return self.define(
                value,
                Opcode::Ror,
                width,
                &[source],
                Detail::Immediate(count.into()),
            );
        }
        match (self.inverse(left), self.inverse(right)) {
            (_, Some(inverse)) => self.with_shifted(value, inverting, Some(left), inverse),
            (Some(inverse), _) => self.with_shifted(value, inverting, Some(right), inverse),
            (None, None) => self.with_shifted(value, plain, Some(left), right),
        }
    }

    fn shift(&mut self, value: Value, opcode: Opcode, left: Value, count: Value) {
        let in_width = |width| Some((self.as_shift(value, width)?.2, width));
        let Some((count, width)) = in_width(self.width(value)).or_else(|| in_width(Width::X))
        else {
            return self.apply(value, opcode, Width::X, [left, count]);
        };
        // What has only 32 bits is not negative.
        let opcode = if (opcode, width) == (Opcode::Asr, Width::W) {
            Opcode::Lsr
        } else {
            opcode
        };
        let left = self.input(left);
        self.define(
            value,
            opcode,
            width,
            &[left],
            Detail::Immediate(count.into()),
        );
    }

    fn divide(&mut self, value: Value, binary: Binary, left: Value, right: Value) {
        let (opcode, width) = match self.values[left].bits.max(self.values[right].bits) {
            ..=32 => (Opcode::Udiv, Width::W),
            64 if matches!(binary, Binary::Divide | Binary::Remainder) => (Opcode::Sdiv, Width::X),
            _ => (Opcode::Udiv, Width::X),
        };
        if matches!(binary, Binary::Divide | Binary::UnsignedDivide) {
            return self.apply(value, opcode, width, [left, right]);
        }
        let (left, right, quotient) = (
            self.input(left),
            self.input(right),
            self.temporary(Class::Word),
        );
        self.run(Instruction::compute(
            opcode,
            width,
            quotient,
            &[left, right],
        ));
        self.define(
            value,
            Opcode::Msub,
            width,
            &[quotient, right, left],
            Detail::None,
        );
    }
}
