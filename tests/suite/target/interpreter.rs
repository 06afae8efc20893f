//! Works out what a generated module must write. Every value is held as its 64 bits.

use vox::ir::{Binary, Condition, Function, Id, Module, Op, Table, Terminator, Type, Unary, Value};

use super::generator::MEMORY_BYTES;

struct Machine<'a> {
    module: &'a Module,
    /// The module's one piece of data, and then the stack areas.
    memory: Vec<u8>,
    globals: Vec<u64>,
    results: Vec<u64>,
}

pub fn output(module: &Module) -> Vec<u8> {
    let mut machine = Machine {
        module,
        memory: vec![0; MEMORY_BYTES as usize],
        globals: vec![0; module.globals.len()],
        results: Vec::new(),
    };
    machine.call(module.functions.values().last().unwrap(), vec![0]);
    machine.memory
}

impl Machine<'_> {
    fn call(&mut self, function: &Function, mut arguments: Vec<u64>) {
        let constant = |op: &Op| match *op {
            Op::Word(word) => word as u64,
            Op::Float(bits) => bits,
            Op::Address { offset, .. } => offset as u64,
            _ => 0,
        };
        let mut values: Table<Value, u64> = function
            .values
            .values()
            .map(|one| constant(&one.op))
            .collect();
        let (mut block, frame) = (function.entry(), self.memory.len());
        loop {
            let data = &function.blocks[block];
            for (&parameter, &argument) in data.parameters.iter().zip(&arguments) {
                values[parameter] = argument;
            }
            for &value in &data.body {
                values[value] = self.run(function, function.op(value), &values);
            }
            let edge = match &data.terminator {
                Terminator::Jump(edge) => edge,
                Terminator::Branch { condition, edges } => {
                    &edges[usize::from(values[*condition] == 0)]
                }
                Terminator::Switch { index, edges } => {
                    &edges[(values[*index] as usize).min(edges.len() - 1)]
                }
                Terminator::Return(results) => {
                    self.results = results.iter().map(|&result| values[result]).collect();
                    break;
                }
                Terminator::Unreachable => break,
            };
            block = edge.block;
            arguments = edge
                .arguments
                .iter()
                .map(|&argument| values[argument])
                .collect();
        }
        self.memory.truncate(frame);
    }

    fn run(&mut self, function: &Function, op: &Op, values: &Table<Value, u64>) -> u64 {
        let bytes = |address: Value, offset: i32, width: u8| {
            let start = values[address].wrapping_add_signed(offset.into()) as usize;
            start..start + usize::from(width)
        };
        let float = |value: Value| f64::from_bits(values[value]);
        match *op {
            Op::Unary(unary, only) => run_unary(unary, values[only]),
            Op::Binary(binary, left, right) if function.ty(left) == Type::Float => {
                run_float(binary, float(left), float(right)).to_bits()
            }
            Op::Binary(binary, left, right) => run_binary(binary, values[left], values[right]),
            Op::Compare(condition, left, right) => u64::from(match function.ty(left) {
                Type::Float => holds(condition, float(left), float(right)),
                _ if condition.is_unsigned() => holds(condition, values[left], values[right]),
                _ => holds(condition, values[left] as i64, values[right] as i64),
            }),
            Op::Select { condition, yes, no } => {
                values[if values[condition] == 0 { no } else { yes }]
            }
            Op::Load {
                width,
                address,
                offset,
                ..
            } => {
                let loaded = self.memory[bytes(address, offset, width)].iter().rev();
                loaded.fold(0, |word, &byte| word << 8 | u64::from(byte))
            }
            Op::ReadGlobal(global) => self.globals[global.index()],
            Op::Result { index, .. } => self.results[index as usize],
            Op::StackArea(size) => {
                self.memory.resize(self.memory.len() + size as usize, 0);
                self.memory.len() as u64 - u64::from(size)
            }
            Op::Store {
                width,
                address,
                offset,
                value,
                ..
            } => {
                let stored = &values[value].to_le_bytes()[..width.into()];
                self.memory[bytes(address, offset, width)].copy_from_slice(stored);
                0
            }
            Op::WriteGlobal(global, value) => {
                std::mem::replace(&mut self.globals[global.index()], values[value])
            }
            Op::Call {
                function,
                ref arguments,
            } => {
                let arguments = arguments.iter().map(|&argument| values[argument]).collect();
                self.call(&self.module.functions[function], arguments);
                0
            }
            Op::SystemCall(_) | Op::Word(_) | Op::Float(_) | Op::Address { .. } | Op::Parameter => {
                0
            }
        }
    }
}

fn run_unary(unary: Unary, only: u64) -> u64 {
    let float = f64::from_bits(only);
    match unary {
        Unary::HighestBit => only.ilog2().into(),
        Unary::LowestBit => only.trailing_zeros().into(),
        Unary::SwapBytes => only.swap_bytes(),
        Unary::SquareRoot => float.sqrt().to_bits(),
        Unary::ToFloat => (only as i64 as f64).to_bits(),
        Unary::Truncate if float.abs() < 2f64.powi(63) => float as i64 as u64,
        Unary::Truncate => 1 << 63,
        Unary::FloatBits | Unary::FloatFromBits | Unary::Guarded | Unary::Spread => only,
    }
}

fn run_float(binary: Binary, left: f64, right: f64) -> f64 {
    match binary {
        Binary::Add => left + right,
        Binary::Subtract => left - right,
        Binary::Multiply => left * right,
        _ => left / right,
    }
}

fn run_binary(binary: Binary, left: u64, right: u64) -> u64 {
    let (signed_left, signed_right) = (left as i64, right as i64);
    match binary {
        Binary::Add => left.wrapping_add(right),
        Binary::Subtract => left.wrapping_sub(right),
        Binary::Multiply => left.wrapping_mul(right),
        Binary::Divide => (signed_left / signed_right) as u64,
        Binary::Remainder => (signed_left % signed_right) as u64,
        Binary::UnsignedDivide => left / right,
        Binary::UnsignedRemainder => left % right,
        Binary::MultiplyHigh => ((i128::from(signed_left) * i128::from(signed_right)) >> 64) as u64,
        Binary::UnsignedMultiplyHigh => ((u128::from(left) * u128::from(right)) >> 64) as u64,
        Binary::And => left & right,
        Binary::Or => left | right,
        Binary::Xor => left ^ right,
        Binary::ShiftLeft => left << (right % 64),
        Binary::ShiftRight => left >> (right % 64),
        Binary::SignedShiftRight => (signed_left >> (right % 64)) as u64,
    }
}

fn holds<T: PartialOrd>(condition: Condition, left: T, right: T) -> bool {
    match condition {
        Condition::Equal => left == right,
        Condition::NotEqual => left != right,
        Condition::Less | Condition::Below => left < right,
        Condition::LessOrEqual | Condition::BelowOrEqual => left <= right,
        Condition::Greater | Condition::Above => left > right,
        Condition::GreaterOrEqual | Condition::AboveOrEqual => left >= right,
    }
}
