//! Runs IR, sharing no code with the compiler. It panics wherever the machine could trap.

use vox::ir::{
    Binary, Condition, DataContents, Function, FunctionId, GlobalId, Id, Lane, Module, Op, Symbol,
    Table, Terminator, Type, Unary, VECTOR_BYTES, Value,
};

pub struct Interpreter<'a> {
    module: &'a Module,
    /// An address is one more than a place here, above 32 bits of offset.
    memory: Vec<Vec<u8>>,
    globals: Table<GlobalId, i64>,
    /// All that it has written.
    pub output: Vec<u8>,
    pub steps_left: u64,
}

/// Why a call did not return.
#[derive(Debug, PartialEq, Eq)]
pub enum Stop {
    Exited,
    OutOfSteps,
}

pub const WRITE: i64 = 1;
pub const EXIT: i64 = 231;

/// What the module's last function writes in so many steps, and whether it exits. It is given the
/// address of `input`, as a process is given that of the count of its arguments.
pub fn run(module: &Module, input: i64, steps: u64) -> (Vec<u8>, bool) {
    let mut interpreter = Interpreter::new(module, steps);
    let address = interpreter.allocate(input.to_le_bytes().into());
    let last = FunctionId::new(module.functions.len() - 1);
    let outcome = interpreter.call(last, vec![address]);
    (interpreter.output, outcome == Err(Stop::Exited))
}

impl<'a> Interpreter<'a> {
    pub fn new(module: &'a Module, steps: u64) -> Self {
        let contents = module.data.values().map(|data| match &data.contents {
            DataContents::Zeroed(size) => vec![0; *size as usize],
            DataContents::Constant { words, bytes } => {
                let words = words.iter().flat_map(|word| word.to_le_bytes());
                words.chain(bytes.iter().copied()).collect()
            }
        });
        Self {
            module,
            memory: contents.collect(),
            globals: module.globals.beside(0),
            output: Vec::new(),
            steps_left: steps,
        }
    }

    /// Floats are passed as their bits.
    pub fn call(&mut self, id: FunctionId, mut arguments: Vec<i64>) -> Result<Vec<i64>, Stop> {
        let function = &self.module.functions[id];
        let constant = |op: &Op| match *op {
            Op::Word(word) => word,
            Op::Float(bits) => bits as i64,
            Op::Address {
                symbol: Symbol::Data(data),
                offset,
            } => ((data.index() as i64 + 1) << 32) + i64::from(offset),
            _ => 0,
        };
        let mut values: Table<Value, i64> = function
            .values
            .values()
            .map(|value| constant(&value.op))
            .collect();
        let mut vectors = function.values.beside([0; 16]);
        let mut block = &function.blocks[function.entry()];
        loop {
            let steps = block.body.len() as u64 + 1;
            self.steps_left = self.steps_left.checked_sub(steps).ok_or(Stop::OutOfSteps)?;
            for (&parameter, argument) in block.parameters.iter().zip(arguments) {
                values[parameter] = argument;
            }
            let mut results = Vec::new();
            for &value in &block.body {
                if !self.step_on_vectors(function, value, &mut values, &mut vectors) {
                    values[value] = self.step(function, value, &values, &mut results)?;
                }
            }
            let edge = match &block.terminator {
                Terminator::Jump(edge) => edge,
                Terminator::Branch { condition, edges } => {
                    &edges[usize::from(values[*condition] == 0)]
                }
                Terminator::Switch { index, edges } => {
                    &edges[(values[*index] as usize).min(edges.len() - 1)]
                }
                Terminator::Return(results) => {
                    return Ok(results.iter().map(|&result| values[result]).collect());
                }
                Terminator::Unreachable => panic!("'{}' reached the unreachable", function.name),
            };
            arguments = edge
                .arguments
                .iter()
                .map(|&argument| values[argument])
                .collect();
            block = &function.blocks[edge.block];
        }
    }

    fn step(
        &mut self,
        function: &Function,
        value: Value,
        values: &Table<Value, i64>,
        results: &mut Vec<i64>,
    ) -> Result<i64, Stop> {
        let all = |operands: &[Value]| {
            operands
                .iter()
                .map(|&operand| values[operand])
                .collect::<Vec<_>>()
        };
        match *function.op(value) {
            Op::Unary(operation, only) => return Ok(unary(operation, values[only])),
            Op::Binary(operation, left, right) => {
                return Ok(binary(
                    operation,
                    function.ty(left),
                    values[left],
                    values[right],
                ));
            }
            Op::Compare(test, left, right) => {
                return Ok(compare(test, function.ty(left), values[left], values[right]).into());
            }
            Op::Select { condition, yes, no } => {
                return Ok(values[if values[condition] != 0 { yes } else { no }]);
            }
            Op::Load {
                width,
                address,
                offset,
                ..
            } => {
                return Ok(word_of(self.bytes(values[address], offset, width)));
            }
            Op::ReadGlobal(global) => return Ok(self.globals[global]),
            Op::Result { index, .. } => return Ok(results[index as usize]),
            Op::Store {
                width,
                address,
                offset,
                value,
                ..
            } => {
                let bytes = &values[value].to_le_bytes()[..width.into()];
                self.bytes(values[address], offset, width)
                    .copy_from_slice(bytes);
            }
            Op::WriteGlobal(global, written) => self.globals[global] = values[written],
            Op::Call {
                function,
                ref arguments,
            } => *results = self.call(function, all(arguments))?,
            Op::SystemCall(ref arguments) => match all(arguments)[..] {
                [WRITE, 1, address, count] => {
                    let bytes = self.bytes(address, 0, count as usize).to_vec();
                    self.output.extend(bytes);
                }
                [EXIT, 0] => return Err(Stop::Exited),
                ref other => panic!("cannot make the system call {other:?}"),
            },
            Op::StackArea(size) => return Ok(self.allocate(vec![0xAA; size as usize])),
            ref other => panic!("cannot run {other:?}"),
        }
        Ok(0)
    }

    /// Says whether the instruction is one that makes or uses a vector.
    fn step_on_vectors(
        &mut self,
        function: &Function,
        value: Value,
        values: &mut Table<Value, i64>,
        vectors: &mut Table<Value, [u8; 16]>,
    ) -> bool {
        match (function.op(value).clone(), function.ty(value)) {
            (Op::Unary(Unary::ZeroLanes, only), _) => {
                vectors[value] = vectors[only].map(|byte| (byte == 0).into());
            }
            (Op::Unary(across, only), _) if matches!(function.ty(only), Type::Vector(_)) => {
                let is_bytes = function.ty(only) == Type::Vector(Lane::Byte);
                let lanes = vectors[only]
                    .chunks(if is_bytes { 1 } else { 8 })
                    .map(word_of);
                let combine = match across {
                    Unary::LeastLane => i64::min,
                    Unary::GreatestLane => i64::max,
                    _ => i64::wrapping_add,
                };
                values[value] = lanes.reduce(combine).unwrap();
            }
            (Op::Unary(Unary::Spread, word), _) => {
                vectors[value].copy_from_slice(&values[word].to_le_bytes().repeat(2));
            }
            (
                Op::Load {
                    address, offset, ..
                },
                Type::Vector(_),
            ) => {
                vectors[value].copy_from_slice(self.bytes(values[address], offset, VECTOR_BYTES));
            }
            (
                Op::Store {
                    width: 16,
                    address,
                    offset,
                    value,
                    ..
                },
                _,
            ) => {
                self.bytes(values[address], offset, VECTOR_BYTES)
                    .copy_from_slice(&vectors[value]);
            }
            (Op::Binary(operation, left, right), Type::Vector(lane)) => {
                vectors[value] = on_lanes(operation, lane, vectors[left], vectors[right]);
            }
            _ => return false,
        }
        true
    }

    fn allocate(&mut self, bytes: Vec<u8>) -> i64 {
        self.memory.push(bytes);
        (self.memory.len() as i64) << 32
    }

    fn bytes(&mut self, address: i64, offset: i32, width: impl Into<usize>) -> &mut [u8] {
        let address = address + i64::from(offset);
        &mut self.memory[(address >> 32) as usize - 1][address as u32 as usize..][..width.into()]
    }
}

fn word_of(bytes: &[u8]) -> i64 {
    let bytes = bytes.iter().rev();
    bytes.fold(0, |word, &byte| word << 8 | i64::from(byte))
}

fn on_lanes(operation: Binary, lane: Lane, mut left: [u8; 16], right: [u8; 16]) -> [u8; 16] {
    let (width, ty) = match lane {
        Lane::Byte => (1, Type::Word),
        Lane::Word => (8, Type::Word),
        Lane::Float => (8, Type::Float),
    };
    for (left, right) in left.chunks_mut(width).zip(right.chunks(width)) {
        let result = binary(operation, ty, word_of(left), word_of(right));
        left.copy_from_slice(&result.to_le_bytes()[..width]);
    }
    left
}

fn float(bits: i64) -> f64 {
    f64::from_bits(bits as u64)
}

fn bits(float: f64) -> i64 {
    if float.is_nan() { f64::NAN } else { float }.to_bits() as i64
}

fn unary(operation: Unary, word: i64) -> i64 {
    match operation {
        Unary::HighestBit => 63 - i64::from(word.leading_zeros()),
        Unary::LowestBit => word.trailing_zeros().into(),
        Unary::SwapBytes => word.swap_bytes(),
        Unary::SquareRoot => bits(float(word).sqrt()),
        Unary::ToFloat => bits(word as f64),
        Unary::Truncate if float(word).abs() < 2_f64.powi(63) => float(word) as i64,
        Unary::Truncate => panic!("{} has no whole part that fits", float(word)),
        Unary::FloatBits | Unary::FloatFromBits | Unary::Guarded => word,
        other => panic!("{other:?} is for vectors"),
    }
}

pub fn binary(operation: Binary, ty: Type, left: i64, right: i64) -> i64 {
    match (operation, ty) {
        (Binary::Add, Type::Float) => bits(float(left) + float(right)),
        (Binary::Subtract, Type::Float) => bits(float(left) - float(right)),
        (Binary::Multiply, Type::Float) => bits(float(left) * float(right)),
        (Binary::Divide, Type::Float) => bits(float(left) / float(right)),
        (Binary::Add, _) => left.wrapping_add(right),
        (Binary::Subtract, _) => left.wrapping_sub(right),
        (Binary::Multiply, _) => left.wrapping_mul(right),
        (Binary::Divide, _) => left / right,
        (Binary::Remainder, _) => left % right,
        (Binary::UnsignedDivide, _) => (left as u64 / right as u64) as i64,
        (Binary::UnsignedRemainder, _) => (left as u64 % right as u64) as i64,
        (Binary::MultiplyHigh, _) => ((left as i128 * right as i128) >> 64) as i64,
        (Binary::UnsignedMultiplyHigh, _) => {
            ((left as u64 as u128 * right as u64 as u128) >> 64) as i64
        }
        (Binary::And, _) => left & right,
        (Binary::Or, _) => left | right,
        (Binary::Xor, _) => left ^ right,
        (Binary::ShiftLeft, _) => left << (right & 63),
        (Binary::ShiftRight, _) => (left as u64 >> (right & 63)) as i64,
        (Binary::SignedShiftRight, _) => left >> (right & 63),
    }
}

fn compare(test: Condition, ty: Type, left: i64, right: i64) -> bool {
    use std::cmp::Ordering::{Equal, Greater, Less};
    let order = match ty {
        Type::Float => float(left).partial_cmp(&float(right)),
        _ if test.is_unsigned() => Some((left as u64).cmp(&(right as u64))),
        Type::Word | Type::Vector(_) | Type::Void => Some(left.cmp(&right)),
    };
    match test {
        Condition::Equal => order == Some(Equal),
        Condition::NotEqual => order != Some(Equal),
        Condition::Less | Condition::Below => order == Some(Less),
        Condition::LessOrEqual | Condition::BelowOrEqual => matches!(order, Some(Less | Equal)),
        Condition::Greater | Condition::Above => order == Some(Greater),
        Condition::GreaterOrEqual | Condition::AboveOrEqual => {
            matches!(order, Some(Greater | Equal))
        }
    }
}
