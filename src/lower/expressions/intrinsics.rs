//! The operations that only support routines have.

use crate::abi::Feature;
use crate::abi::Intrinsic;
use crate::check::tree::{Expression, Type};
use crate::ir::{self, Binary, Condition, Op, Regions, Terminator, Unary, Value};
use crate::lower::function::body::{Body, FLAG};
use crate::lower::function::builder::Words;
use crate::lower::function::labels::{Label, Slots};
use crate::lower::memory::ownership::{Hold, Operand};
use crate::lower::memory::shape;
use crate::runtime::{self, constant, routine};

impl Body<'_, '_> {
    pub fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        arguments: &[Expression],
        ty: Type,
    ) -> Operand {
        let mut operands = self.expressions(arguments);
        let words: Words = operands
            .iter()
            .flat_map(|operand| operand.words.clone())
            .collect();
        let result = match intrinsic {
            Intrinsic::Adopt(_) => Operand::new(ty, words, Hold::Owned),
            Intrinsic::Borrow(Type::Value) => Operand::new(ty, words, Hold::Borrowed),
            Intrinsic::Borrow(_) => {
                let block = self.code.unary(Unary::Guarded, words[0], ir::Type::Word);
                Operand::new(ty, &[block][..], Hold::Borrowed)
            }
            Intrinsic::KeptAddress => Operand::owned(ty, self.own(operands.remove(0)).word()),
            _ => {
                let result: Words = self
                    .machine_intrinsic(intrinsic, &words, ty)
                    .into_iter()
                    .collect();
                Operand::new(ty, result, Hold::Owned)
            }
        };
        operands
            .into_iter()
            .for_each(|operand| self.discard(operand));
        result
    }

    fn restarted_system_call(&mut self, words: &[Value]) -> Value {
        let no_slots = Slots::default();
        let (header, mut answered) = (self.code.begin_loop(&no_slots), Label::new(&no_slots));
        let call = Op::SystemCall(words.to_vec());
        let answer = self.code.emit(call, ir::Type::Word);
        let interrupted = constant!("was interrupted");
        let again = self
            .code
            .compare_word(Condition::Equal, answer, interrupted);
        self.code.require(again, &mut answered);
        self.code.repeat(&header);
        self.code.place(answered);
        answer
    }

    /// The greatest value that a constant has on any machine.
    fn greatest(&self, constant: Value) -> Option<i64> {
        let Op::Linked(id) = *self.code.function.op(constant) else {
            return self.code.as_word(constant);
        };
        let constant = &runtime::interface().machine_constants[usize::from(id)];
        constant.values.into_iter().max()
    }

    fn machine_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        words: &[Value],
        ty: Type,
    ) -> Option<Value> {
        use Intrinsic::*;
        let result = shape::ir_type(ty);
        let op = match intrinsic {
            Load(width) => Op::Load {
                width,
                regions: Regions::CONTENTS,
                address: words[0],
                offset: 0,
            },
            Store(width) => {
                self.code
                    .store(width, Regions::CONTENTS, words[0], 0, words[1]);
                return None;
            }
            SystemCall | RestartedSystemCall | QuietSystemCall => {
                if intrinsic != QuietSystemCall {
                    let joins_output = self.uses(Feature::JoinedOutput);
                    let flush = |body: &mut Self| body.support(routine!("flush output"), &[]);
                    self.either(joins_output, flush, |_| Words::new());
                }
                if intrinsic == RestartedSystemCall {
                    return Some(self.restarted_system_call(words));
                }
                Op::SystemCall(words.to_vec())
            }
            Assembly(routine) => {
                let routine = self.unit.assembly(routine);
                return self.call_function(routine, words.to_vec()).pop();
            }
            CallC(index) => return Some(self.call_c(index, words)),
            StackArea => Op::StackArea(self.greatest(words[0])? as u32),
            HighProduct => Op::Binary(Binary::UnsignedMultiplyHigh, words[0], words[1]),
            UnsignedQuotient => Op::Binary(Binary::UnsignedDivide, words[0], words[1]),
            UnsignedRemainder => Op::Binary(Binary::UnsignedRemainder, words[0], words[1]),
            UnsignedBelow => Op::Compare(Condition::Below, words[0], words[1]),
            HighestBit => Op::Unary(Unary::HighestBit, words[0]),
            LowestBit => Op::Unary(Unary::LowestBit, words[0]),
            SwapBytes => Op::Unary(Unary::SwapBytes, words[0]),
            FloatBits => Op::Unary(Unary::FloatBits, words[0]),
            FloatFromBits => Op::Unary(Unary::FloatFromBits, words[0]),
            SquareRoot => Op::Unary(Unary::SquareRoot, words[0]),
            Truncate => Op::Unary(Unary::Truncate, words[0]),
            Address | Tag => return Some(words[0]),
            Payload => return Some(words[1]),
            Failure => return Some(self.code.slots[FLAG]),
            Fail => {
                self.note_failure(words[0]);
                return None;
            }
            Rare => {
                self.code.mark_cold();
                return None;
            }
            Unreachable => {
                self.code.terminate(Terminator::Unreachable);
                return None;
            }
            Borrow(_) | Adopt(_) | KeptAddress => return None,
        };
        Some(self.code.emit(op, result))
    }
}
