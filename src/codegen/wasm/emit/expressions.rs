//! Trees of operations, worked out on the operand stack.

use wasm_encoder::ValType;

use super::Emitter;
use crate::abi::wasi::Kind;
use crate::codegen::wasm::instruction::Instruction::{self, *};
use crate::codegen::wasm::instruction::{Access, accesses};
use crate::codegen::wasm::symbols::{DATA_START, Variable};
use crate::ir::{Binary, Condition, DataId, Lane, Op, Symbol, Type, Unary, Value};

const NOT_HERE: &str = "it needs an operation that WebAssembly does not have";

impl Emitter<'_, '_> {
    /// Puts an operand on the stack.
    pub(super) fn value(&mut self, value: Value) {
        if let Some(local) = self.locals.of(value) {
            return self.push(LocalGet(local));
        }
        if let Some((word, data)) = self.constant(value) {
            return self.push_constant(I64Const(word), data);
        }
        self.within(value, |emitter| emitter.operation(value));
    }

    /// As an `i32`.
    pub(super) fn low_half(&mut self, value: Value) {
        if let Some((word, data)) = self.constant(value) {
            return self.push_constant(I32Const(word as i32), data);
        }
        self.value(value);
        self.push(I32WrapI64);
    }

    /// An `i32` that is 1 if whether the word is other than 0 is as `holds` says, and else 0.
    pub(super) fn condition(&mut self, value: Value, holds: bool) {
        match *self.function.op(value) {
            Op::Compare(test, left, right) if self.trees.is_folded(value) => {
                self.within(value, |emitter| emitter.compare(test, left, right, holds));
            }
            Op::Binary(binary, left, right)
                if self.trees.is_folded(value) && self.is_truth(value, 0) =>
            {
                self.within(value, |emitter| {
                    emitter.condition(left, holds);
                    emitter.condition(right, holds);
                    emitter.push(if (binary == Binary::And) == holds {
                        I32And
                    } else {
                        I32Or
                    });
                });
            }
            _ if holds && self.is_truth(value, 0) => self.low_half(value),
            _ => {
                self.value(value);
                self.push(I64Eqz);
                self.extend(holds.then_some(I32Eqz));
            }
        }
    }

    /// Whether a look at it, and a little way into its operands, shows it to be 0 or 1.
    fn is_truth(&self, value: Value, depth: u8) -> bool {
        match *self.function.op(value) {
            Op::Compare(..) => true,
            Op::Binary(Binary::And | Binary::Or, left, right) if depth < 3 => {
                self.is_truth(left, depth + 1) && self.is_truth(right, depth + 1)
            }
            _ => false,
        }
    }

    /// Writes code that belongs to the sentence of a folded value.
    fn within(&mut self, value: Value, write: impl FnOnce(&mut Self)) {
        let outer = self.span;
        if self.trees.is_folded(value) {
            self.span = self.function.values[value].span;
        }
        write(self);
        self.span = outer;
    }

    /// A word that is known by now, and the data that it points into.
    fn constant(&mut self, value: Value) -> Option<(i64, Option<DataId>)> {
        match *self.function.op(value) {
            Op::Word(word) => Some((word, None)),
            Op::Address {
                symbol: Symbol::Data(id),
                offset,
            } => Some((
                i64::from(self.symbols.address(id)) + i64::from(offset),
                Some(id),
            )),
            Op::StackArea(_) if self.frame.is_none() => Some((self.areas[&value].into(), None)),
            Op::Binary(Binary::Add, start, offset) if self.trees.is_folded(value) => {
                let offset = self.function.as_word(offset)?;
                let (start, data) = self.constant(start)?;
                Some((start.wrapping_add(offset), data))
            }
            _ => None,
        }
    }

    fn push_constant(&mut self, instruction: Instruction, data: Option<DataId>) {
        self.push(instruction);
        if let Some(line) = self.lines.last_mut() {
            line.data = data;
        }
    }

    pub(super) fn operation(&mut self, value: Value) {
        let ty = self.function.ty(value);
        match *self.function.op(value) {
            Op::Float(bits) => self.push(F64Const(bits)),
            Op::StackArea(_) => {
                self.push(I64Const(self.areas[&value].into()));
                if let Some(frame) = self.frame {
                    self.extend([LocalGet(frame.local), I64Add]);
                }
            }
            Op::Unary(unary, operand) => {
                self.value(operand);
                self.unary(unary, self.function.ty(operand));
            }
            Op::Binary(binary, left, right) => {
                self.value(left);
                self.value(right);
                match arithmetic(binary, ty) {
                    Some(instruction) => self.push(instruction),
                    None => self.refuse(NOT_HERE),
                }
            }
            Op::Compare(test, left, right) => {
                self.compare(test, left, right, true);
                self.push(I64ExtendI32U);
            }
            Op::Select { condition, yes, no } => {
                self.value(yes);
                self.value(no);
                self.condition(condition, true);
                self.push(Select);
            }
            Op::Load {
                width,
                address,
                offset,
                ..
            } => {
                let offset = self.address(address, offset);
                self.push(typed_accesses(ty, width).0(offset));
            }
            Op::Store {
                width,
                address,
                offset,
                value,
                ..
            } => {
                let offset = self.address(address, offset);
                self.value(value);
                self.push(typed_accesses(self.function.ty(value), width).1(offset));
            }
            Op::ReadGlobal(global) => self.read(Variable::Own(global)),
            Op::WriteGlobal(global, value) => {
                self.value(value);
                self.write(Variable::Own(global));
            }
            Op::Call {
                function,
                ref arguments,
            } => self.call(function, arguments),
            Op::Result { call, .. } => self.operation(call),
            Op::SystemCall(ref arguments) => match self.system_call(arguments) {
                Kind::Exit => self.push(Unreachable),
                Kind::Function | Kind::MemoryGrow | Kind::MemorySize => self.push(I64ExtendI32S),
            },
            Op::Word(_) | Op::Address { .. } | Op::Linked(_) | Op::Parameter | Op::Halves(..) => {
                self.refuse(NOT_HERE);
            }
        }
    }

    /// Puts an address on the stack, and gives what the access must add to it.
    ///
    /// An access adds its offset without wrapping, so the rest of the address must not be negative. That
    /// is sure only if the offset is less than every address in use.
    fn address(&mut self, address: Value, offset: i32) -> u32 {
        if let Some((word, data)) = self.constant(address) {
            self.push_constant(I32Const((word as i32).wrapping_add(offset)), data);
            return 0;
        }
        self.low_half(address);
        if (offset as u32) < DATA_START {
            return offset as u32;
        }
        self.extend([I32Const(offset), I32Add]);
        0
    }

    fn compare(&mut self, test: Condition, left: Value, right: Value, holds: bool) {
        use Condition::*;
        let is_float = self.function.ty(left) == Type::Float;
        let has_opposite = !is_float || matches!(test, Equal | NotEqual);
        let test = if !holds && has_opposite {
            test.negated()
        } else {
            test
        };
        self.value(left);
        if self.function.as_word(right) == Some(0) && matches!(test, Equal | NotEqual) {
            self.push(I64Eqz);
            return self.extend((test == NotEqual).then_some(I32Eqz));
        }
        self.value(right);
        let of = |words, floats| if is_float { floats } else { words };
        self.push(match test {
            Equal => of(I64Eq, F64Eq),
            NotEqual => of(I64Ne, F64Ne),
            Less => of(I64LtS, F64Lt),
            LessOrEqual => of(I64LeS, F64Le),
            Greater => of(I64GtS, F64Gt),
            GreaterOrEqual => of(I64GeS, F64Ge),
            Below => I64LtU,
            BelowOrEqual => I64LeU,
            Above => I64GtU,
            AboveOrEqual => I64GeU,
        });
        self.extend((!holds && !has_opposite).then_some(I32Eqz));
    }

    /// Its operand, of type `given`, is on the stack.
    fn unary(&mut self, unary: Unary, given: Type) {
        match unary {
            Unary::HighestBit => self.extend([I64Clz, I64Const(63), I64Xor]),
            Unary::LowestBit => self.push(I64Ctz),
            Unary::SquareRoot => self.push(F64Sqrt),
            Unary::ToFloat => self.push(F64ConvertI64S),
            // The other truncation traps on what does not fit.
            Unary::Truncate => self.push(I64TruncSatF64S),
            Unary::FloatBits => self.push(I64ReinterpretF64),
            Unary::FloatFromBits => self.push(F64ReinterpretI64),
            Unary::Spread => self.push(I64x2Splat),
            Unary::SumLanes if given == Type::Vector(Lane::Word) => {
                self.reduce(I64x2Add, &[8]);
                self.push(I64x2ExtractLane);
            }
            Unary::SumLanes => {
                self.push(I16x8ExtAddPairwiseI8x16U);
                self.reduce(I16x8Add, &[8, 4, 2]);
                self.extend([I16x8ExtractLaneU, I64ExtendI32U]);
            }
            Unary::LeastLane | Unary::GreatestLane => {
                let choice = if unary == Unary::LeastLane {
                    I8x16MinU
                } else {
                    I8x16MaxU
                };
                self.reduce(choice, &[8, 4, 2, 1]);
                self.extend([I8x16ExtractLaneU, I64ExtendI32U]);
            }
            Unary::ZeroLanes => self.extend([I32Const(0), I8x16Splat, I8x16Eq, I8x16Neg]),
            Unary::Guarded => {}
            Unary::SwapBytes => self.refuse(NOT_HERE),
        }
    }

    /// Combines a vector with itself rotated by each of these many bytes.
    fn reduce(&mut self, combine: Instruction, rotations: &[u8]) {
        let scratch = *self
            .scratch
            .get_or_insert_with(|| self.locals.add(ValType::V128));
        for &count in rotations {
            self.extend([LocalTee(scratch), LocalGet(scratch), LocalGet(scratch)]);
            self.extend([RotateLanes(count), combine.clone()]);
        }
    }
}

fn typed_accesses(ty: Type, width: u8) -> (Access, Access) {
    match ty {
        Type::Float => (F64Load, F64Store),
        Type::Word | Type::Vector(_) | Type::Void => accesses(width),
    }
}

/// Shifts take their counts modulo 64, and divisions trap only where the IR's may.
fn arithmetic(binary: Binary, ty: Type) -> Option<Instruction> {
    use Binary::*;
    use Type::{Float, Vector, Word};
    Some(match (ty, binary) {
        (Word, Add) => I64Add,
        (Word, Subtract) => I64Sub,
        (Word, Multiply) => I64Mul,
        (Word, Divide) => I64DivS,
        (Word, Remainder) => I64RemS,
        (Word, UnsignedDivide) => I64DivU,
        (Word, UnsignedRemainder) => I64RemU,
        (Word, And) => I64And,
        (Word, Or) => I64Or,
        (Word, Xor) => I64Xor,
        (Word, ShiftLeft) => I64Shl,
        (Word, ShiftRight) => I64ShrU,
        (Word, SignedShiftRight) => I64ShrS,
        (Float, Add) => F64Add,
        (Float, Subtract) => F64Sub,
        (Float, Multiply) => F64Mul,
        (Float, Divide) => F64Div,
        (Vector(Lane::Byte), Add) => I8x16Add,
        (Vector(Lane::Byte), Subtract) => I8x16Sub,
        (Vector(Lane::Word), Add) => I64x2Add,
        (Vector(Lane::Word), Subtract) => I64x2Sub,
        (Vector(Lane::Float), Add) => F64x2Add,
        (Vector(Lane::Float), Subtract) => F64x2Sub,
        (Vector(Lane::Float), Multiply) => F64x2Mul,
        (Vector(Lane::Float), Divide) => F64x2Div,
        (Vector(_), And) => V128And,
        (Vector(_), Or) => V128Or,
        (Vector(_), Xor) => V128Xor,
        _ => return None,
    })
}
