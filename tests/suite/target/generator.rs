//! Random modules that press on the back end: many live values, long signatures, every shape of
//! control flow. Each ends by writing its memory to standard output, and does nothing else.

use vox::ir::{
    Binary, Block, Condition, Data, DataContents, DataId, Edge, Function, FunctionId, Global,
    GlobalId, Id, Linkage, Module, Op, Regions, Symbol, Terminator, Type, Unary, Value,
};
use vox::source::Span;

pub const MEMORY_BYTES: u32 = 512;

pub struct Random(pub u64);

impl Random {
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (self.next() % limit as u64) as usize
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn types(&mut self) -> Vec<Type> {
        let most = self.pick(&[2, 4, 4, 30]);
        let ty = |random: &mut Self| random.pick(&[Type::Word, Type::Word, Type::Float]);
        (0..self.below(most)).map(|_| ty(self)).collect()
    }
}

struct Generator<'a> {
    random: &'a mut Random,
    module: &'a Module,
    function: Function,
    block: Block,
    /// The values that dominate the end of `block`.
    available: Vec<Value>,
    area: Option<Value>,
    /// One operand in so many comes from far back, which makes values live long.
    reach: usize,
}

/// With `library`, the last function is an export that takes and gives nothing, and no entry.
pub fn module(seed: u64, library: bool) -> Module {
    let mut random = Random(seed);
    let mut module = Module::default();
    module.data.push(Data {
        name: "memory".into(),
        contents: DataContents::Zeroed(MEMORY_BYTES),
    });
    for ty in [Type::Word, Type::Word, Type::Float] {
        let name = "global".into();
        module.globals.push(Global { name, ty });
    }
    for index in 0..random.below(5) {
        let linkage = match random.below(3) {
            0 => Linkage::Export,
            1 => Linkage::Support,
            _ => Linkage::Program,
        };
        let function = Function::new(format!("f{index}"), linkage, random.types(), random.types());
        let mut generator = Generator::new(&mut random, &module, function);
        generator.region(3);
        generator.leave();
        module.functions.push(generator.function);
    }
    let function = match library {
        true => Function::new("run".into(), Linkage::Export, vec![], vec![]),
        false => Function::new("run".into(), Linkage::Program, vec![Type::Word], vec![]),
    };
    let mut generator = Generator::new(&mut random, &module, function);
    generator.available.clear();
    (0..3).for_each(|_| generator.region(3));
    generator.finish();
    let entry = module.functions.push(generator.function);
    module.entry = Some(entry).filter(|_| !library);
    module
}

impl<'a> Generator<'a> {
    fn new(random: &'a mut Random, module: &'a Module, mut function: Function) -> Self {
        let block = function.add_block();
        let types = function.parameters.clone();
        let available = types
            .iter()
            .map(|&ty| function.add_parameter(block, ty))
            .collect();
        let mut generator = Generator {
            reach: random.pick(&[1, 2, 8]),
            random,
            module,
            function,
            block,
            available,
            area: None,
        };
        if generator.random.below(3) == 0 {
            let bytes = generator.random.pick(&[96, 96, 9000]);
            let area = generator.add(Op::StackArea(bytes), Type::Word);
            for offset in (0..96).step_by(8) {
                let zero = generator.function.word(offset.into());
                generator.store(area, offset, 8, zero);
            }
            generator.area = Some(area);
        }
        generator
    }

    fn add(&mut self, op: Op, ty: Type) -> Value {
        self.function.append(self.block, op, ty, Span::default())
    }

    fn with_constant(&mut self, binary: Binary, left: Value, right: i64) -> Value {
        let right = self.function.word(right);
        self.add(Op::Binary(binary, left, right), Type::Word)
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
            0 => self.random.next() as i64 >> self.random.below(64),
            _ => self.random.pick(&EDGES),
        };
        match ty {
            Type::Float => self.function.float(word as f64 / 4.0),
            Type::Word | Type::Vector(_) | Type::Void => self.function.word(word),
        }
    }

    fn value(&mut self, ty: Type) -> Value {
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
            0 => self.expression(ty),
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
        let memory = self.function.address(Symbol::Data(DataId::new(0)), 64);
        let (base, mask, offset) = match self.area.filter(|_| self.random.below(2) == 0) {
            Some(area) => (area, 7, self.random.below(28) as i32),
            None => (memory, 31, self.random.below(190) as i32 - 64),
        };
        if self.random.below(3) == 0 {
            return (base, offset);
        }
        let (index, shift) = (self.value(Type::Word), self.random.below(4) as i64);
        let index = self.with_constant(Binary::And, index, mask);
        let index = self.with_constant(Binary::ShiftLeft, index, shift);
        (
            self.add(Op::Binary(Binary::Add, base, index), Type::Word),
            offset,
        )
    }

    fn load(&mut self, (address, offset): (Value, i32), width: u8, ty: Type) -> Value {
        let regions = Regions::CONTENTS;
        self.add(
            Op::Load {
                width,
                regions,
                address,
                offset,
            },
            ty,
        )
    }

    fn store(&mut self, address: Value, offset: i32, width: u8, value: Value) {
        let regions = Regions::CONTENTS;
        self.add(
            Op::Store {
                width,
                regions,
                address,
                offset,
                value,
            },
            Type::Void,
        );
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

    fn condition(&mut self) -> Value {
        match self.random.below(4) {
            0 => self.operand(Type::Word),
            _ => self.comparison(),
        }
    }

    fn expression(&mut self, ty: Type) -> Value {
        let op = match (self.random.below(12), ty) {
            (0, _) => Op::Select {
                condition: self.condition(),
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
                return self.load(address, width, ty);
            }
            (3, Type::Float) => Op::ReadGlobal(GlobalId::new(2)),
            (3, _) => Op::ReadGlobal(GlobalId::new(self.random.below(2))),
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
                Op::Unary(unary, self.with_constant(Or, left, 0x100))
            }
            1 => {
                let (unary, float) = (
                    self.random.pick(&[Unary::Truncate, Unary::FloatBits]),
                    self.operand(Type::Float),
                );
                Op::Unary(unary, self.without_nan(float))
            }
            2 => {
                let even = self.with_constant(And, right, -2);
                let binary =
                    self.random
                        .pick(&[Divide, Remainder, UnsignedDivide, UnsignedRemainder]);
                Op::Binary(binary, left, self.with_constant(Or, even, 2))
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
        let old = self.load(place, width, Type::Word);
        let binary = self
            .random
            .pick(&[Binary::Add, Binary::Subtract, Binary::Xor]);
        let new = self.add(Op::Binary(binary, old, word), Type::Word);
        self.store(place.0, place.1, width, new);
    }

    fn region(&mut self, depth: usize) {
        for _ in 0..self.random.below(4 + 4 * depth) {
            let ty = self.random.pick(&[Type::Word, Type::Word, Type::Float]);
            match self.random.below(20) {
                0 | 1 if depth > 0 => self.choice(depth - 1),
                2 if depth > 0 => self.repeat(depth - 1),
                3 if !self.module.functions.is_empty() => self.call(),
                4..=6 => {
                    let value = self.operand(ty);
                    self.record(value);
                }
                7 => {
                    let ((address, offset), value) = (self.address(), self.operand(ty));
                    let value = self.without_nan(value);
                    self.store(address, offset, 8, value);
                }
                9 => {
                    let ((address, offset), zero) = (self.address(), self.function.word(0));
                    for step in 0..self.random.below(4) as i32 {
                        let width = self.random.pick(&[1, 2, 4, 8]);
                        self.store(address, offset + step, width, zero);
                    }
                }
                8 => {
                    let global = if ty == Type::Float {
                        2
                    } else {
                        self.random.below(2)
                    };
                    let value = self.operand(ty);
                    self.add(Op::WriteGlobal(GlobalId::new(global), value), Type::Void);
                }
                _ => {
                    let value = self.expression(ty);
                    self.available.push(value);
                }
            }
        }
    }

    fn call(&mut self) {
        let function = FunctionId::new(self.random.below(self.module.functions.len()));
        let callee = &self.module.functions[function];
        let arguments = self.values(&callee.parameters);
        let call = self.add(
            Op::Call {
                function,
                arguments,
            },
            Type::Void,
        );
        for (index, &ty) in (0..).zip(&callee.results) {
            let result = self.add(Op::Result { call, index }, ty);
            self.available.push(result);
        }
    }

    fn edge(&mut self, block: Block) -> Edge {
        let parameters = self.function.blocks[block].parameters.iter();
        let types: Vec<Type> = parameters.map(|&value| self.function.ty(value)).collect();
        Edge {
            block,
            arguments: self.values(&types),
        }
    }

    fn new_block(&mut self, types: Vec<Type>) -> Block {
        let block = self.function.add_block();
        for ty in types {
            self.function.add_parameter(block, ty);
        }
        block
    }

    fn enter(&mut self, block: Block) {
        self.block = block;
        self.available
            .extend(&self.function.blocks[block].parameters);
    }

    fn end(&mut self, terminator: Terminator) {
        self.function.blocks[self.block].terminator = terminator;
    }

    fn leave(&mut self) {
        let results = self.values(&self.function.results.clone());
        self.end(Terminator::Return(results));
    }

    fn choice(&mut self, depth: usize) {
        let (types, count) = (self.random.types(), self.random.pick(&[2, 2, 2, 5]));
        let join = self.new_block(types);
        let arm = |this: &mut Self| {
            if this.random.below(3) == 0 {
                join
            } else {
                this.new_block(vec![])
            }
        };
        let arms: Vec<Block> = (0..count).map(|_| arm(self)).collect();
        let edges: Vec<Edge> = arms.iter().map(|&arm| self.edge(arm)).collect();
        let terminator = match <[Edge; 2]>::try_from(edges) {
            Ok(edges) => Terminator::Branch {
                condition: self.condition(),
                edges,
            },
            Err(edges) => {
                let (index, mask) = (self.value(Type::Word), self.random.pick(&[3, 7, -1]));
                Terminator::Switch {
                    index: self.with_constant(Binary::And, index, mask),
                    edges,
                }
            }
        };
        self.end(terminator);
        let outside = self.available.len();
        for (place, arm) in arms.into_iter().enumerate().filter(|&(_, arm)| arm != join) {
            self.function.blocks[arm].cold = self.random.below(4) == 0;
            self.enter(arm);
            self.region(depth);
            if place > 0 && self.function.name != "run" && self.random.below(5) == 0 {
                self.leave();
            } else {
                let edge = self.edge(join);
                self.end(Terminator::Jump(edge));
            }
            self.available.truncate(outside);
        }
        self.enter(join);
    }

    fn repeat(&mut self, depth: usize) {
        let (carried, kept) = (self.random.types(), self.random.types());
        let (header, exit) = (self.new_block(carried), self.new_block(kept));
        let mut first = self.edge(header);
        first.arguments.push(self.function.word(3));
        self.end(Terminator::Jump(first));
        let turns = self.function.add_parameter(header, Type::Word);
        self.enter(header);
        self.region(depth);
        let (next, one) = (
            self.with_constant(Binary::Add, turns, -1),
            self.function.word(1),
        );
        let old_test = self.add(Op::Compare(Condition::Greater, turns, one), Type::Word);
        let condition = self.random.pick(&[next, old_test]);
        let mut edges = [self.edge(header), self.edge(exit)];
        edges[0].arguments.pop();
        edges[0].arguments.push(next);
        self.end(Terminator::Branch { condition, edges });
        self.enter(exit);
    }

    fn finish(&mut self) {
        for _ in 0..self.random.below(40) {
            let ty = self.random.pick(&[Type::Word, Type::Float]);
            let value = self.value(ty);
            self.record(value);
        }
        let [write, exit, zero, one, count] =
            [1, 60, 0, 1, MEMORY_BYTES.into()].map(|word| self.function.word(word));
        let memory = self.function.address(Symbol::Data(DataId::new(0)), 0);
        self.add(Op::SystemCall(vec![write, one, memory, count]), Type::Word);
        self.add(Op::SystemCall(vec![exit, zero]), Type::Word);
    }
}
