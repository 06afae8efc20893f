//! Makes random modules in the shapes that the lowering does: checked lists, guarded divisions,
//! loops, chains of tests, globals, calls and recursion. None traps, but some never end.
//!
//! Every variable is a parameter of every block, which gives the optimiser plenty to remove.

use vox::ir::{
    Binary, Block, Condition, Data, DataContents, Edge, Function, FunctionId, Global, GlobalId, Id,
    Linkage, Module, Op, Regions, StackGuard, Symbol, Terminator, Type, Unary, Value,
};
use vox::source::Span;

use super::interpreter::EXIT;

pub const EDGES: [i64; 14] = [
    i64::MIN,
    i64::MIN + 1,
    -(1 << 32),
    -8,
    -2,
    -1,
    63,
    64,
    255,
    1000,
    0xFFFF_FFFF,
    1 << 62,
    i64::MAX - 1,
    i64::MAX,
];
const WORDS: usize = 5;
const GLOBALS: usize = 3;
const ROOM: i64 = 12;
const LENGTH: (i32, Regions) = (8, Regions::LENGTH);
const STORAGE: (i32, Regions) = (16, Regions(0x400));
const ELEMENTS: Regions = Regions(1);

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.next() % count as u64) as usize
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn word(&mut self) -> i64 {
        match self.below(6) {
            0 => self.pick(&EDGES),
            _ => self.below(9) as i64,
        }
    }
}

/// Every function takes two words and a list, and gives two words. The last is the entry.
pub fn module(seed: u64) -> Module {
    let mut random = Random(seed);
    let mut module = Module::default();
    for _ in 0..GLOBALS {
        let name = format!("global {}", module.globals.len());
        module.globals.push(Global {
            name,
            ty: Type::Word,
        });
    }
    let contents = DataContents::Zeroed(512);
    let heap = Symbol::Data(module.data.push(Data {
        name: "heap".into(),
        contents,
    }));
    let mut add = |parameters: usize, results: usize, write: fn(&mut Writer)| {
        let id = module.functions.next_id();
        let (parameters, results) = (vec![Type::Word; parameters], vec![Type::Word; results]);
        let function = Function::new(
            format!("f{}", id.index()),
            Linkage::Program,
            parameters,
            results,
        );
        let mut writer = Writer::new(function, id, heap, Random(random.next()));
        write(&mut writer);
        module.functions.push(writer.function)
    };
    let exhausted = add(0, 0, Writer::exit);
    for _ in 0..seed % 4 {
        add(3, 2, Writer::routine);
    }
    let entry = add(1, 0, Writer::entry);
    (module.entry, module.stack_guard) = (Some(entry), Some(StackGuard { exhausted }));
    module
}

struct Writer {
    function: Function,
    id: FunctionId,
    heap: Symbol,
    random: Random,
    block: Block,
    /// [`WORDS`] words, then a list, then a float.
    variables: Vec<Value>,
    /// The ends of the loops around the present block.
    loop_ends: Vec<Block>,
}

impl Writer {
    fn new(mut function: Function, id: FunctionId, heap: Symbol, mut random: Random) -> Self {
        let block = function.add_block();
        let mut variables: Vec<_> = (0..WORDS).map(|_| function.word(random.word())).collect();
        variables.extend([function.address(heap, 0), function.float(1.5)]);
        for place in [0, 1, WORDS].into_iter().take(function.parameters.len()) {
            variables[place] = function.add_parameter(block, Type::Word);
        }
        Self {
            function,
            id,
            heap,
            random,
            block,
            variables,
            loop_ends: Vec::new(),
        }
    }

    fn exit(&mut self) {
        let number = self.function.word(EXIT);
        self.add(Op::SystemCall(vec![number]), Type::Word);
    }

    fn entry(&mut self) {
        for start in [0, 256] {
            let (list, storage) = (
                self.function.address(self.heap, start),
                self.function.address(self.heap, start + 32),
            );
            let length = self.function.word(self.random.below(8) as i64);
            self.store(list, STORAGE, storage);
            self.store(list, LENGTH, length);
        }
        (0..3).for_each(|_| self.sentences(3));
        (0..WORDS).for_each(|place| self.print(self.variables[place]));
        self.exit();
    }

    fn routine(&mut self) {
        if self.random.below(3) > 0 {
            self.sentences(2);
            return self.give_back();
        }
        let depth = self.variables[0];
        let is_deep = self.with_word(Binary::And, depth, !7);
        self.choose(is_deep, false, Self::give_back, |_| {});
        let is_last = self.compare_word(Condition::Less, depth, 2);
        self.choose(is_last, false, Self::give_back, |_| {});
        for step in 1..=1 + self.random.below(2) as i64 {
            let (less, other) = (
                self.with_word(Binary::Subtract, depth, step),
                self.expression(1),
            );
            let (operation, operand) = (
                self.random
                    .pick(&[Binary::Add, Binary::Multiply, Binary::Subtract]),
                self.expression(0),
            );
            let [first, second] = self.call(self.id, [less, other]);
            self.variables[0] = self.binary(operation, first, operand);
            self.variables[1] = second;
        }
        self.give_back();
    }

    fn give_back(&mut self) {
        self.end(Terminator::Return(self.variables[..2].to_vec()));
    }

    fn sentences(&mut self, depth: u32) {
        (0..=self.random.below(3)).for_each(|_| self.sentence(depth));
    }

    fn sentence(&mut self, depth: u32) {
        let (place, value) = (self.random.below(WORDS), self.expression(2));
        match self.random.below(if depth == 0 { 11 } else { 20 }) {
            0..3 => self.variables[place] = value,
            3 => self.variables[place] = self.with_word(Binary::Add, self.variables[place], 1),
            4 => self.print(value),
            5 => {
                _ = self.add(
                    Op::WriteGlobal(GlobalId::new(place % GLOBALS), value),
                    Type::Void,
                )
            }
            6 | 7 => self.element(place, value),
            8 => self.append(value),
            9 if self.id.index() > 1 => {
                let callee = FunctionId::new(1 + self.random.below(self.id.index() - 1));
                [self.variables[place], self.variables[1]] =
                    self.call(callee, [value, self.variables[0]]);
            }
            9 | 10 => self.seldom_seen(place, value),
            11..15 => {
                let (condition, has_otherwise) = (self.condition(), self.random.below(2) == 0);
                let otherwise = |writer: &mut Self| {
                    (0..u32::from(has_otherwise)).for_each(|_| writer.sentence(depth - 1))
                };
                self.choose(
                    condition,
                    false,
                    |writer| writer.sentence(depth - 1),
                    otherwise,
                );
            }
            15 => self.chain(value, place + 3),
            _ => self.counted_loop(place, depth - 1),
        }
    }

    fn seldom_seen(&mut self, place: usize, value: Value) {
        match self.random.below(4) {
            0 => {
                self.variables[WORDS] = self
                    .function
                    .address(self.heap, self.random.pick(&[0, 256]))
            }
            1 => {
                let operation = self
                    .random
                    .pick(&[Binary::Add, Binary::Multiply, Binary::Divide]);
                let operand = self.add(Op::Unary(Unary::ToFloat, value), Type::Float);
                self.variables[WORDS + 1] =
                    self.binary(operation, self.variables[WORDS + 1], operand);
                self.variables[place] = self.add(
                    Op::Unary(Unary::Truncate, self.variables[WORDS + 1]),
                    Type::Word,
                );
            }
            2 if !self.loop_ends.is_empty() => {
                let (condition, end) = (self.condition(), self.random.pick(&self.loop_ends));
                self.choose(condition, false, |writer| writer.jump(end), |_| {});
            }
            _ => {
                let above = self.with_word(Binary::Add, value, 1);
                let is_special = self.compare_word(Condition::BelowOrEqual, above, 1);
                let operation = self.random.pick(&[Binary::Divide, Binary::Remainder]);
                let divide = |writer: &mut Self| {
                    writer.variables[place] =
                        writer.binary(operation, writer.variables[place], value)
                };
                self.choose(is_special, true, |_| {}, divide);
            }
        }
    }

    fn chain(&mut self, tested: Value, cases: usize) {
        if cases > 0 {
            let constant = cases as i64 - self.random.below(2) as i64;
            let condition = self.compare_word(Condition::Equal, tested, constant);
            self.choose(
                condition,
                false,
                |writer| writer.sentence(0),
                |writer| writer.chain(tested, cases - 1),
            );
        }
    }

    fn counted_loop(&mut self, place: usize, depth: u32) {
        use Condition::*;
        let (test, step) = self.random.pick(&[
            (Less, 1),
            (LessOrEqual, 1),
            (NotEqual, 1),
            (Less, 3),
            (Greater, -1),
            (GreaterOrEqual, -2),
        ]);
        let (mut first, mut last) = (
            self.function.word(self.random.below(3) as i64),
            self.expression(0),
        );
        if self.random.below(2) == 0 {
            last = self.load(self.variables[WORDS], LENGTH);
        }
        if step < 0 {
            (first, last) = (last, first);
        }
        if self.random.below(4) == 0 {
            first = self.expression(0);
        }
        let other = self.expression(0);
        self.variables[place] = first;
        let (header, end, tests_first) = (
            self.new_block(),
            self.new_block(),
            self.random.below(2) == 0,
        );
        let check = |writer: &mut Self, test| {
            let goes_on = writer.add(Op::Compare(test, writer.variables[place], last), Type::Word);
            writer.choose(goes_on, false, |_| {}, |writer| writer.jump(end));
        };
        check(
            self,
            if step < 0 {
                GreaterOrEqual
            } else {
                LessOrEqual
            },
        );
        self.jump(header);
        self.enter(header);
        let counter = self.variables[place];
        if tests_first {
            check(self, test);
        }
        self.loop_ends.push(end);
        for _ in 0..=self.random.below(2) {
            let operation = self
                .random
                .pick(&[Binary::Add, Binary::Subtract, Binary::Multiply]);
            let position = match self.random.below(3) {
                0 => counter,
                1 => self.binary(operation, other, counter),
                _ => self.with_word(operation, counter, step),
            };
            self.element((place + 1) % WORDS, position);
        }
        (0..self.random.below(3)).for_each(|_| self.sentence(depth));
        self.loop_ends.pop();
        self.variables[place] = counter;
        if !tests_first {
            check(self, test);
        }
        self.variables[place] = self.with_word(Binary::Add, self.variables[place], step);
        self.jump(header);
        self.enter(end);
    }

    /// Reads into a variable, or writes it. A failed check shows in the trace.
    fn element(&mut self, place: usize, position: Value) {
        let list = self.variables[WORDS];
        let (offset, length) = (
            self.with_word(Binary::Add, position, -1),
            self.load(list, LENGTH),
        );
        let is_outside = self.add(
            Op::Compare(Condition::AboveOrEqual, offset, length),
            Type::Word,
        );
        let access = |writer: &mut Self| {
            let slot = writer.slot(list, offset);
            match writer.random.below(3) {
                0 => writer.store(slot, (0, ELEMENTS), writer.variables[place]),
                _ => writer.variables[place] = writer.load(slot, (0, ELEMENTS)),
            }
        };
        let fail = |writer: &mut Self| match writer.random.below(2) {
            0 => writer.print(position),
            _ => writer.variables[place] = writer.function.word(0),
        };
        self.choose(is_outside, true, fail, access);
    }

    /// A full list starts again, in other storage.
    fn append(&mut self, value: Value) {
        let list = self.variables[WORDS];
        let length = self.load(list, LENGTH);
        let is_full = self.compare_word(Condition::Equal, length, ROOM);
        let restart = |writer: &mut Self| {
            let (storage, length) = (
                writer.with_word(Binary::Add, list, 136),
                writer.function.word(2),
            );
            writer.store(list, STORAGE, storage);
            let same_list = writer.add(Op::Unary(Unary::Guarded, list), Type::Word);
            writer.store(same_list, LENGTH, length);
        };
        self.choose(is_full, true, restart, |_| {});
        let length = self.load(list, LENGTH);
        let (slot, longer) = (
            self.slot(list, length),
            self.with_word(Binary::Add, length, 1),
        );
        self.store(slot, (0, ELEMENTS), value);
        self.store(list, LENGTH, longer);
    }

    fn slot(&mut self, list: Value, offset: Value) -> Value {
        let (storage, distance) = (
            self.load(list, STORAGE),
            self.with_word(Binary::Multiply, offset, 8),
        );
        self.binary(Binary::Add, storage, distance)
    }

    fn condition(&mut self) -> Value {
        use Condition::*;
        let test = self.random.pick(&[
            Equal,
            Equal,
            NotEqual,
            Less,
            LessOrEqual,
            Greater,
            GreaterOrEqual,
            Below,
            Above,
        ]);
        let (left, right) = (self.expression(1), self.expression(0));
        let truth = self.add(Op::Compare(test, left, right), Type::Word);
        if self.random.below(4) > 0 {
            return truth;
        }
        let short = self.function.word(self.random.below(2) as i64);
        self.choose(
            truth,
            false,
            |writer| writer.variables[4] = short,
            |writer| writer.variables[4] = writer.compare_word(test, right, 3),
        );
        self.variables[4]
    }

    fn expression(&mut self, depth: u32) -> Value {
        use Binary::*;
        match self.random.below(if depth == 0 { 7 } else { 14 }) {
            0..4 => self.random.pick(&self.variables[..WORDS]),
            4 | 5 => self.function.word(self.random.word()),
            6 => {
                let global = GlobalId::new(self.random.below(GLOBALS));
                self.add(Op::ReadGlobal(global), Type::Word)
            }
            7 => {
                let (operation, dividend) = (
                    self.random.pick(&[
                        Divide,
                        Remainder,
                        Remainder,
                        UnsignedDivide,
                        UnsignedRemainder,
                    ]),
                    self.expression(depth - 1),
                );
                let divisor = self
                    .random
                    .pick(&[2, 2, 2, 3, 4, 7, 10, -2, -5, 1 << 40, i64::MIN]);
                self.with_word(operation, dividend, divisor)
            }
            8 => {
                let (left, constant) = (self.expression(depth - 1), self.random.word());
                let test = self.random.pick(&[
                    Condition::Equal,
                    Condition::NotEqual,
                    Condition::Less,
                    Condition::BelowOrEqual,
                ]);
                self.compare_word(test, left, constant)
            }
            _ => {
                let operation = self.random.pick(&[
                    Add,
                    Add,
                    Add,
                    Subtract,
                    Subtract,
                    Multiply,
                    Multiply,
                    And,
                    And,
                    Or,
                    Xor,
                    ShiftLeft,
                    ShiftRight,
                    SignedShiftRight,
                ]);
                let (left, right) = (self.expression(depth - 1), self.expression(depth - 1));
                self.binary(operation, left, right)
            }
        }
    }
}

/// Writing single instructions and blocks.
impl Writer {
    fn add(&mut self, op: Op, ty: Type) -> Value {
        self.function.append(self.block, op, ty, Span::default())
    }

    fn binary(&mut self, operation: Binary, left: Value, right: Value) -> Value {
        self.add(Op::Binary(operation, left, right), self.function.ty(left))
    }

    fn with_word(&mut self, operation: Binary, left: Value, right: i64) -> Value {
        let right = self.function.word(right);
        self.binary(operation, left, right)
    }

    fn compare_word(&mut self, test: Condition, left: Value, right: i64) -> Value {
        let right = self.function.word(right);
        self.add(Op::Compare(test, left, right), Type::Word)
    }

    fn load(&mut self, address: Value, (offset, mut regions): (i32, Regions)) -> Value {
        if regions != ELEMENTS {
            regions = regions | Regions::SURE;
        }
        self.add(
            Op::Load {
                width: 8,
                regions,
                address,
                offset,
            },
            Type::Word,
        )
    }

    fn store(&mut self, address: Value, (offset, regions): (i32, Regions), value: Value) {
        self.add(
            Op::Store {
                width: 8,
                regions,
                address,
                offset,
                value,
            },
            Type::Void,
        );
    }

    fn print(&mut self, value: Value) {
        let number = self.function.word(1);
        self.add(Op::SystemCall(vec![number, value]), Type::Word);
    }

    fn call(&mut self, function: FunctionId, [first, second]: [Value; 2]) -> [Value; 2] {
        let arguments = vec![first, second, self.variables[WORDS]];
        let call = self.add(
            Op::Call {
                function,
                arguments,
            },
            Type::Void,
        );
        [0, 1].map(|index| self.add(Op::Result { call, index }, Type::Word))
    }

    fn new_block(&mut self) -> Block {
        let block = self.function.add_block();
        for &variable in &self.variables {
            self.function
                .add_parameter(block, self.function.ty(variable));
        }
        block
    }

    fn enter(&mut self, block: Block) {
        self.block = block;
        self.variables = self.function.blocks[block].parameters.clone();
    }

    fn edge(&self, block: Block) -> Edge {
        Edge {
            block,
            arguments: self.variables.clone(),
        }
    }

    /// What is written next is never reached, until a block is entered.
    fn end(&mut self, terminator: Terminator) {
        self.function.blocks[self.block].terminator = terminator;
        self.block = self.function.add_block();
    }

    fn jump(&mut self, block: Block) {
        self.end(Terminator::Jump(self.edge(block)));
    }

    fn choose(
        &mut self,
        condition: Value,
        is_rare: bool,
        yes: impl FnOnce(&mut Self),
        no: impl FnOnce(&mut Self),
    ) {
        let [first, second, join] = [(); 3].map(|()| self.new_block());
        self.function.blocks[first].cold = is_rare;
        let edges = [self.edge(first), self.edge(second)];
        self.end(Terminator::Branch { condition, edges });
        self.enter(first);
        yes(self);
        self.jump(join);
        self.enter(second);
        no(self);
        self.jump(join);
        self.enter(join);
    }
}
