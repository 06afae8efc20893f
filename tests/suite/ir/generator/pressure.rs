//! Code that presses on the back end: many live values, long signatures, every operation and every
//! shape of control flow. It always ends, and leaves its results in the scratch memory.

use vox::ir::{
    Binary, Block, Condition, Edge, GlobalId, Id, Op, Regions, Terminator, Type, Unary, Value,
};

use super::{GLOBALS, Generator, Piece, types};

const CONTENTS: Regions = Regions::CONTENTS;

impl Generator<'_> {
    pub(super) fn under_pressure(&mut self) {
        self.perhaps_add_area();
        self.region(3);
        self.leave();
    }

    pub(super) fn perhaps_add_area(&mut self) {
        if self.random.below(3) == 0 {
            let bytes = self.random.pick(&[96, 96, 9000]);
            let area = self.add(Op::StackArea(bytes), Type::Word);
            for offset in (0..96).step_by(8) {
                let word = self.function.word(offset.into());
                self.store_to((area, offset), 8, CONTENTS, word);
            }
            self.area = Some(area);
        }
    }

    fn constant(&mut self, ty: Type) -> Value {
        const EDGES: [i64; 22] = [
            0,
            0,
            1,
            1,
            -1,
            2,
            3,
            5,
            8,
            9,
            31,
            32,
            127,
            128,
            -128,
            255,
            0xFFFF,
            0x7FFF_FFFF,
            0x8000_0000,
            0xFFFF_FFFF,
            -0x8000_0000,
            i64::MIN,
        ];
        let word = match self.random.below(4) {
            0 => self.random.bits() as i64 >> self.random.below(64),
            _ => self.random.pick(&EDGES),
        };
        match ty {
            Type::Float => self.function.float(word as f64 / 4.0),
            Type::Word | Type::Vector(_) | Type::Void => self.function.word(word),
        }
    }

    pub(super) fn value(&mut self, ty: Type) -> Value {
        let suitable = self
            .available
            .iter()
            .filter(|&&value| self.function.ty(value) == ty);
        let suitable: Vec<Value> = suitable.copied().collect();
        if suitable.is_empty() || self.random.below(5) == 0 {
            return self.constant(ty);
        }
        let window = if self.random.below(self.reach) == 0 {
            suitable.len()
        } else {
            3
        };
        self.random
            .pick(&suitable[suitable.len().saturating_sub(window)..])
    }

    /// Sometimes a new value that has no other user, as only those are folded.
    fn operand(&mut self, ty: Type) -> Value {
        match self.random.below(4) {
            0 => self.any_expression(ty),
            _ => self.value(ty),
        }
    }

    fn values(&mut self, types: &[Type]) -> Vec<Value> {
        types.iter().map(|&ty| self.value(ty)).collect()
    }

    /// Which NaN an operation gives depends on the order of its operands, so none is ever kept.
    fn without_nan(&mut self, yes: Value) -> Value {
        if self.function.ty(yes) == Type::Word {
            return yes;
        }
        let condition = self.add(Op::Compare(Condition::Equal, yes, yes), Type::Word);
        let no = self.function.float(0.5);
        self.add(Op::Select { condition, yes, no }, Type::Float)
    }

    fn address(&mut self) -> (Value, i32) {
        let memory = self.data(Piece::Scratch, 64);
        let (base, mask, offset) = match self.area.filter(|_| self.random.below(2) == 0) {
            Some(area) => (area, 7, self.random.below(28) as i32),
            None => (memory, 31, self.random.below(190) as i32 - 64),
        };
        if self.random.below(3) == 0 {
            return (base, offset);
        }
        let (index, shift) = (self.value(Type::Word), self.random.below(4) as i64);
        let index = self.with_word(Binary::And, index, mask);
        let index = self.with_word(Binary::ShiftLeft, index, shift);
        (
            self.add(Op::Binary(Binary::Add, base, index), Type::Word),
            offset,
        )
    }

    fn comparison(&mut self) -> Value {
        use Condition::*;
        let all = [
            Equal,
            NotEqual,
            Less,
            LessOrEqual,
            Greater,
            GreaterOrEqual,
            Below,
            BelowOrEqual,
            Above,
            AboveOrEqual,
        ];
        let (ty, conditions) =
            self.random
                .pick(&[(Type::Word, 10), (Type::Word, 4), (Type::Float, 6)]);
        let (left, right) = (self.operand(ty), self.operand(ty));
        let condition = self.random.pick(&all[..conditions]);
        self.add(Op::Compare(condition, left, right), Type::Word)
    }

    fn any_condition(&mut self) -> Value {
        match self.random.below(4) {
            0 => self.operand(Type::Word),
            _ => self.comparison(),
        }
    }

    fn any_expression(&mut self, ty: Type) -> Value {
        let op = match (self.random.below(12), ty) {
            (0, _) => Op::Select {
                condition: self.any_condition(),
                yes: self.operand(ty),
                no: self.operand(ty),
            },
            (1 | 2, _) => {
                let width = if ty == Type::Float {
                    8
                } else {
                    self.random.pick(&[1, 2, 4, 8])
                };
                let address = self.address();
                return self.load_from(address, width, CONTENTS, ty);
            }
            (3, Type::Float) => Op::ReadGlobal(GlobalId::new(GLOBALS)),
            (3, _) => Op::ReadGlobal(GlobalId::new(self.random.below(GLOBALS))),
            (_, Type::Float) => self.float_operation(),
            (4, _) => return self.comparison(),
            _ => self.word_operation(),
        };
        self.add(op, ty)
    }

    fn float_operation(&mut self) -> Op {
        use Binary::*;
        match self.random.below(8) {
            0 | 1 => {
                let unary =
                    self.random
                        .pick(&[Unary::ToFloat, Unary::ToFloat, Unary::FloatFromBits]);
                Op::Unary(unary, self.operand(Type::Word))
            }
            2 => Op::Unary(Unary::SquareRoot, self.operand(Type::Float)),
            3 => {
                let (yes, no) = (self.value(Type::Float), self.value(Type::Float));
                let (left, right) = self.random.pick(&[(yes, no), (no, yes)]);
                let test = self.random.pick(&[Condition::Less, Condition::Greater]);
                let condition = self.add(Op::Compare(test, left, right), Type::Word);
                Op::Select { condition, yes, no }
            }
            _ => {
                let binary = self.random.pick(&[Add, Subtract, Multiply, Divide]);
                Op::Binary(binary, self.operand(Type::Float), self.operand(Type::Float))
            }
        }
    }

    fn word_operation(&mut self) -> Op {
        use Binary::*;
        let (left, right) = (self.operand(Type::Word), self.operand(Type::Word));
        match self.random.below(16) {
            0 => {
                let unary =
                    self.random
                        .pick(&[Unary::HighestBit, Unary::LowestBit, Unary::SwapBytes]);
                Op::Unary(unary, self.with_word(Or, left, 0x100))
            }
            1 => {
                let mut float = self.operand(Type::Float);
                if self.random.percent(50) {
                    let whole = self.truncate(float);
                    return Op::Binary(Xor, whole, right);
                }
                float = self.without_nan(float);
                Op::Unary(Unary::FloatBits, float)
            }
            2 => {
                let even = self.with_word(And, right, -2);
                let binary =
                    self.random
                        .pick(&[Divide, Remainder, UnsignedDivide, UnsignedRemainder]);
                Op::Binary(binary, left, self.with_word(Or, even, 2))
            }
            3 => Op::Binary(
                self.random.pick(&[MultiplyHigh, UnsignedMultiplyHigh]),
                left,
                right,
            ),
            4..=6 => {
                let binary = self.random.pick(&[
                    Add,
                    Multiply,
                    And,
                    And,
                    ShiftLeft,
                    ShiftRight,
                    SignedShiftRight,
                ]);
                Op::Binary(binary, left, self.constant(Type::Word))
            }
            7 => Op::Binary(
                self.random.pick(&[ShiftLeft, ShiftRight, SignedShiftRight]),
                left,
                right,
            ),
            _ => Op::Binary(
                self.random
                    .pick(&[Add, Add, Subtract, Multiply, And, Or, Xor]),
                left,
                right,
            ),
        }
    }

    /// Mixes a value into memory, where the output will show it.
    fn record(&mut self, value: Value) {
        let mut word = self.without_nan(value);
        if self.function.ty(word) == Type::Float {
            word = self.add(Op::Unary(Unary::FloatBits, word), Type::Word);
        }
        let (place, width) = (self.address(), self.random.pick(&[1, 2, 4, 8, 8, 8]));
        let old = self.load_from(place, width, CONTENTS, Type::Word);
        let binary = self
            .random
            .pick(&[Binary::Add, Binary::Subtract, Binary::Xor]);
        let new = self.add(Op::Binary(binary, old, word), Type::Word);
        self.store_to(place, width, CONTENTS, new);
    }

    pub(super) fn region(&mut self, depth: usize) {
        for _ in 0..self.random.below(4 + 4 * depth) {
            let ty = self.random.pick(&[Type::Word, Type::Word, Type::Float]);
            match self.random.below(20) {
                0 | 1 if depth > 0 => self.choice(depth - 1),
                2 if depth > 0 => self.repeat(depth - 1),
                3 => self.any_call(),
                4..=6 => {
                    let value = self.operand(ty);
                    self.record(value);
                }
                7 => {
                    let ((address, offset), value) = (self.address(), self.operand(ty));
                    let value = self.without_nan(value);
                    self.store_to((address, offset), 8, CONTENTS, value);
                }
                9 => {
                    let ((address, offset), zero) = (self.address(), self.function.word(0));
                    for step in 0..self.random.below(4) as i32 {
                        let width = self.random.pick(&[1, 2, 4, 8]);
                        self.store_to((address, offset + step), width, CONTENTS, zero);
                    }
                }
                8 => {
                    let global = if ty == Type::Float {
                        GLOBALS
                    } else {
                        self.random.below(GLOBALS)
                    };
                    let value = self.operand(ty);
                    self.add(Op::WriteGlobal(GlobalId::new(global), value), Type::Void);
                }
                _ => {
                    let value = self.any_expression(ty);
                    self.available.push(value);
                }
            }
        }
    }

    fn any_call(&mut self) {
        if let Some(id) = self.callee(false) {
            let callee = &self.module.functions[id];
            let arguments = self.values(&callee.parameters);
            let results = self.call(id, arguments, &callee.results);
            self.available.extend(results);
        }
    }

    fn any_edge(&mut self, block: Block) -> Edge {
        let parameters = self.function.blocks[block].parameters.iter();
        let types: Vec<Type> = parameters.map(|&value| self.function.ty(value)).collect();
        Edge {
            block,
            arguments: self.values(&types),
        }
    }

    fn enter_with_values(&mut self, block: Block) {
        self.block = block;
        self.available
            .extend(&self.function.blocks[block].parameters);
    }

    fn leave(&mut self) {
        let results = self.values(&self.function.results.clone());
        self.end(Terminator::Return(results));
    }

    fn choice(&mut self, depth: usize) {
        let (joined, count) = (types(self.random), self.random.pick(&[2, 2, 2, 5]));
        let join = self.new_block(joined);
        let arm = |this: &mut Self| {
            if this.random.below(3) == 0 {
                join
            } else {
                this.new_block(vec![])
            }
        };
        let arms: Vec<Block> = (0..count).map(|_| arm(self)).collect();
        let edges: Vec<Edge> = arms.iter().map(|&arm| self.any_edge(arm)).collect();
        let terminator = match <[Edge; 2]>::try_from(edges) {
            Ok(edges) => Terminator::Branch {
                condition: self.any_condition(),
                edges,
            },
            Err(edges) => {
                let (index, mask) = (self.value(Type::Word), self.random.pick(&[3, 7, -1]));
                Terminator::Switch {
                    index: self.with_word(Binary::And, index, mask),
                    edges,
                }
            }
        };
        self.end(terminator);
        let outside = self.available.len();
        for (place, arm) in arms.into_iter().enumerate().filter(|&(_, arm)| arm != join) {
            self.function.blocks[arm].cold = self.random.below(4) == 0;
            self.enter_with_values(arm);
            self.region(depth);
            if place > 0 && !self.function.results.is_empty() && self.random.below(5) == 0 {
                self.leave();
            } else {
                let edge = self.any_edge(join);
                self.end(Terminator::Jump(edge));
            }
            self.available.truncate(outside);
        }
        self.enter_with_values(join);
    }

    fn repeat(&mut self, depth: usize) {
        let (carried, kept) = (types(self.random), types(self.random));
        let (header, exit) = (self.new_block(carried), self.new_block(kept));
        let mut first = self.any_edge(header);
        first.arguments.push(self.function.word(3));
        self.end(Terminator::Jump(first));
        let turns = self.function.add_parameter(header, Type::Word);
        self.enter_with_values(header);
        self.region(depth);
        let (next, one) = (
            self.with_word(Binary::Add, turns, -1),
            self.function.word(1),
        );
        let old_test = self.add(Op::Compare(Condition::Greater, turns, one), Type::Word);
        let condition = self.random.pick(&[next, old_test]);
        let mut edges = [self.any_edge(header), self.any_edge(exit)];
        edges[0].arguments.pop();
        edges[0].arguments.push(next);
        self.end(Terminator::Branch { condition, edges });
        self.enter_with_values(exit);
    }

    pub(super) fn record_many(&mut self) {
        for _ in 0..self.random.below(40) {
            let ty = self.random.pick(&[Type::Word, Type::Float]);
            let value = self.value(ty);
            self.record(value);
        }
    }
}
