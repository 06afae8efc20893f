//! Vectors. An SSE2 operation reads memory only if it is aligned, so no load is folded into one.

use crate::codegen::machine::Virtual;
use crate::codegen::x86_64::Selector;
use crate::codegen::x86_64::instruction::{Instruction, Mnemonic, Width};
use crate::ir::{Binary, Lane, Value};

impl Selector<'_> {
    pub(super) fn spread(&mut self, value: Value, word: Value) {
        let source = self.register_or_memory(word, Width::Qword);
        let (low, result) = (self.add_virtual(Virtual::VECTOR), self.register(value));
        self.define(Mnemonic::Movq, Width::Qword, low, source);
        let both = Instruction::new(Mnemonic::Punpcklqdq, Width::Qword, low, low);
        self.update(result, both);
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
