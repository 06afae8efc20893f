//! What selection needs to know of each value before it starts: its uses, its place and its width.
//!
//! An operation may use its 32-bit form if its result is below 2³², or if nobody reads the upper
//! half. So every register's low half is exact, and the whole is exact unless `low_only` is set and
//! `bits` is above 32.

use crate::codegen::convention::Summary;
use crate::ir::{
    Binary, Block, Cfg, Function, FunctionId, Instruction, Op, Regions, Table, Terminator, Type,
    Value,
};

#[derive(Clone, Copy)]
pub struct ValueInfo {
    pub uses: u32,
    pub block: Block,
    /// Memory is the same at any two instructions of one epoch.
    pub epoch: u32,
    /// The value is below 2 to this power, as an unsigned number.
    pub bits: u8,
    pub low_only: bool,
}

impl ValueInfo {
    pub fn is_narrow(&self) -> bool {
        self.low_only || self.bits <= 32
    }
}

pub struct Analysis {
    pub values: Table<Value, ValueInfo>,
    /// The epoch of each block's terminator.
    pub last_epochs: Table<Block, u32>,
    /// How many instructions and terminators there are.
    pub size: usize,
}

impl Analysis {
    pub fn new(
        function: &Function,
        cfg: &Cfg,
        summaries: &Table<FunctionId, Option<Summary>>,
    ) -> Self {
        let start = |instruction: &Instruction| ValueInfo {
            uses: 0,
            block: function.entry(),
            epoch: 0,
            bits: match instruction.op {
                Op::Word(word) => (64 - word.leading_zeros()) as u8,
                _ => 64,
            },
            low_only: instruction.ty == Type::Word && !instruction.op.is_constant(),
        };
        let mut analysis = Analysis {
            values: function.values.values().map(start).collect(),
            last_epochs: function.blocks.beside(0),
            size: 0,
        };
        analysis.find_places(function, cfg);
        // The second round learns of a loop's parameters from what the first found in its body.
        for _ in 0..1 + u8::from(cfg.has_cycle) {
            analysis.find_bits(function, cfg, summaries);
        }
        analysis.find_uses(function, cfg);
        analysis
    }

    fn find_places(&mut self, function: &Function, cfg: &Cfg) {
        let mut epoch = 0;
        for &block in cfg.order() {
            let data = &function.blocks[block];
            epoch += 1;
            for &value in data.parameters.iter().chain(&data.body) {
                self.values[value].block = block;
                self.values[value].epoch = epoch;
                epoch += u32::from(has_effect(function.op(value)));
            }
            self.last_epochs[block] = epoch;
            self.size += data.body.len() + 1;
        }
    }

    fn find_bits(
        &mut self,
        function: &Function,
        cfg: &Cfg,
        summaries: &Table<FunctionId, Option<Summary>>,
    ) {
        for &block in cfg.order() {
            let data = &function.blocks[block];
            for (index, &parameter) in data.parameters.iter().enumerate() {
                let edges = cfg.graph.predecessors(block).iter();
                let arguments = edges.map(|&from| function.edge(from).arguments[index]);
                let bits = arguments.map(|argument| self.values[argument].bits).max();
                self.values[parameter].bits = bits.unwrap_or(64);
            }
            for &value in &data.body {
                if function.ty(value) == Type::Word {
                    self.values[value].bits = self.bits_of(function, value, summaries);
                }
            }
        }
    }

    fn bits_of(
        &self,
        function: &Function,
        value: Value,
        summaries: &Table<FunctionId, Option<Summary>>,
    ) -> u8 {
        let bits = |value: Value| self.values[value].bits;
        match *function.op(value) {
            Op::Compare(..) => 1,
            Op::Load { regions, .. } if regions.memory() == Regions::LENGTH => 49,
            Op::Load { width, .. } => width * 8,
            Op::Select { yes, no, .. } => bits(yes).max(bits(no)),
            Op::Binary(binary, left, right) => {
                let count = function.as_word(right).map(|count| count as u8 & 63);
                binary_bits(binary, bits(left), bits(right), count).min(64)
            }
            Op::Result { call, index } => match *function.op(call) {
                Op::Call { function, .. }
                    if index < 32
                        && summaries[function].map_or(0, |known| known.narrow_results) >> index
                            & 1
                            != 0 =>
                {
                    32
                }
                _ => 64,
            },
            _ => 64,
        }
    }

    /// Backwards, so that a value's users come first, and a dead one counts for nothing.
    fn find_uses(&mut self, function: &Function, cfg: &Cfg) {
        for &block in cfg.order().iter().rev() {
            let data = &function.blocks[block];
            data.terminator
                .each_operand(|operand| self.add_use(operand, false));
            for &value in data.body.iter().rev() {
                let op = function.op(value);
                if self.values[value].uses == 0 && !has_effect(op) {
                    continue;
                }
                let narrow = self.values[value].is_narrow();
                match *op {
                    Op::Binary(binary, left, right) => {
                        use Binary::*;
                        let is_ring = matches!(binary, Add | Subtract | Multiply | And | Or | Xor);
                        let is_shift = matches!(binary, ShiftLeft | ShiftRight | SignedShiftRight);
                        self.add_use(left, narrow && (is_ring || binary == ShiftLeft));
                        self.add_use(right, (narrow && is_ring) || is_shift);
                    }
                    Op::Select { condition, yes, no } => {
                        self.add_use(condition, false);
                        self.add_use(yes, narrow);
                        self.add_use(no, narrow);
                    }
                    Op::Store {
                        width,
                        address,
                        value,
                        ..
                    } => {
                        self.add_use(address, false);
                        self.add_use(value, width <= 4);
                    }
                    _ => op.each_operand(|operand| self.add_use(operand, false)),
                }
            }
        }
    }

    fn add_use(&mut self, value: Value, low_only: bool) {
        self.values[value].uses += 1;
        self.values[value].low_only &= low_only;
    }

    /// See [`Summary::narrow_results`].
    pub fn narrow_results(&self, function: &Function, cfg: &Cfg) -> u32 {
        let mut narrow = u32::MAX;
        for &block in cfg.order() {
            if let Terminator::Return(results) = &function.blocks[block].terminator {
                for (index, &result) in (0..32).zip(results) {
                    narrow &= !(u32::from(self.values[result].bits > 32) << index);
                }
            }
        }
        narrow
    }
}

fn binary_bits(binary: Binary, left: u8, right: u8, count: Option<u8>) -> u8 {
    let is_natural = left < 64 && right < 64;
    match binary {
        Binary::Add => left.max(right) + 1,
        Binary::Multiply => left + right,
        Binary::And => left.min(right),
        Binary::Or | Binary::Xor => left.max(right),
        Binary::ShiftLeft => count.map_or(64, |count| left + count),
        Binary::SignedShiftRight if left == 64 => 64,
        Binary::ShiftRight | Binary::SignedShiftRight => left.saturating_sub(count.unwrap_or(0)),
        Binary::Divide | Binary::Remainder if !is_natural => 64,
        Binary::Divide | Binary::UnsignedDivide => left,
        Binary::Remainder | Binary::UnsignedRemainder => left.min(right),
        Binary::UnsignedMultiplyHigh => (left + right).saturating_sub(64),
        Binary::Subtract | Binary::MultiplyHigh => 64,
    }
}

pub fn has_effect(op: &Op) -> bool {
    matches!(
        op,
        Op::Store { .. } | Op::WriteGlobal(..) | Op::Call { .. } | Op::SystemCall(_)
    )
}
