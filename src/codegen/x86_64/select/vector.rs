//! Vectors. An SSE2 operation reads memory only if it is aligned, so no load is folded into one.

use crate::codegen::machine::Virtual;
use crate::codegen::operand::Operand;
use crate::codegen::register::{Class, Register};
use crate::codegen::x86_64::Selector;
use crate::codegen::x86_64::instruction::{Instruction, Mnemonic, Width};
use crate::ir::{Binary, Lane, Type, VECTOR_BYTES, Value};

const ZERO: Operand = Operand::Immediate(0);

impl Selector<'_> {
    pub(super) fn spread(&mut self, value: Value, word: Value) {
        let source = self.register_or_memory(word, Width::Qword);
        let (low, result) = (self.add_virtual(Virtual::VECTOR), self.register(value));
        self.define(Mnemonic::Movq, Width::Qword, low, source);
        let both = Instruction::new(Mnemonic::Punpcklqdq, Width::Qword, low, low);
        self.update(result, both);
    }

    pub(super) fn sum_lanes(&mut self, value: Value, vector: Value) {
        let mut halves = self.register(vector);
        if self.function.ty(vector) == Type::Vector(Lane::Byte) {
            halves = self.vector(Mnemonic::Psadbw, ZERO, halves);
        }
        let high = self.vector(Mnemonic::Punpckhqdq, halves, halves);
        let (sum, result) = (
            self.vector(Mnemonic::Paddq, high, halves),
            self.register(value),
        );
        self.define(Mnemonic::Movq, Width::Qword, result, sum.into());
    }

    /// Each round picks between the two halves, and then spreads the low half over both.
    pub(super) fn extreme_lane(&mut self, value: Value, vector: Value, pick: Mnemonic) {
        let mut bytes = self.register(vector);
        for round in 0..VECTOR_BYTES.ilog2() {
            if round > 0 {
                bytes = self.vector(Mnemonic::Punpcklbw, bytes, bytes);
            }
            let high = self.vector(Mnemonic::Punpckhqdq, bytes, bytes);
            bytes = self.vector(pick, high, bytes);
        }
        let (low, result) = (self.temporary(Class::Word), self.register(value));
        self.define(Mnemonic::Movq, Width::Qword, low, bytes.into());
        self.define(
            Mnemonic::Movzx(Width::Byte),
            Width::Dword,
            result,
            low.into(),
        );
    }

    pub(super) fn zero_lanes(&mut self, value: Value, vector: Value) {
        let (bytes, result) = (self.register(vector), self.register(value));
        let mask = self.vector(Mnemonic::Pcmpeqb, ZERO, bytes);
        let negation = Instruction::new(Mnemonic::Psubb, Width::Qword, ZERO, mask);
        self.update(result, negation);
    }

    /// A new register that holds the result of an operation.
    fn vector(
        &mut self,
        mnemonic: Mnemonic,
        left: impl Into<Operand>,
        right: Register,
    ) -> Register {
        let result = self.add_virtual(Virtual::VECTOR);
        self.update(
            result,
            Instruction::new(mnemonic, Width::Qword, left, right),
        );
        result
    }

    pub(super) fn on_lanes(&mut self, value: Value, lane: Lane, binary: Binary, pair: [Value; 2]) {
        let mnemonic = match (lane, binary) {
            (Lane::Float, Binary::Add) => Mnemonic::Addpd,
            (Lane::Float, Binary::Subtract) => Mnemonic::Subpd,
            (Lane::Float, Binary::Multiply) => Mnemonic::Mulpd,
            (Lane::Float, _) => Mnemonic::Divpd,
            (Lane::Byte, Binary::Add) => Mnemonic::Paddb,
            (Lane::Byte, Binary::Subtract) => Mnemonic::Psubb,
            (Lane::Word, Binary::Add) => Mnemonic::Paddq,
            (Lane::Word, Binary::Subtract) => Mnemonic::Psubq,
            (Lane::Byte | Lane::Word, Binary::And) => Mnemonic::Pand,
            (Lane::Byte | Lane::Word, Binary::Or) => Mnemonic::Por,
            (Lane::Byte | Lane::Word, _) => Mnemonic::Pxor,
        };
        let [left, right] = pair.map(|operand| self.register(operand));
        let result = self.register(value);
        let operation = Instruction::new(mnemonic, Width::Qword, left, right);
        self.update(result, operation);
    }
}
