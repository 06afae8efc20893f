//! Code in the shapes that the lowering makes: checked lists, guarded divisions, loops, chains of
//! tests, globals, calls and recursion.
//!
//! Every variable is a parameter of every block, which gives the optimiser plenty to remove.

use vox::ir::{
    Binary, Block, Condition, Edge, FunctionId, GlobalId, Id, Op, Regions, Terminator, Type, Unary,
    Value,
};

use super::{DATA_BYTES, EDGES, GLOBALS, Generator, Piece};

/// The name of every function that takes two words and a list, and gives two words.
pub const ROUTINE: &str = "routine";
const WORDS: usize = 5;
const ROOM: i64 = 12;
const LENGTH: (i32, Regions) = (8, Regions::LENGTH);
const STORAGE: (i32, Regions) = (16, Regions(0x400));
const ELEMENTS: Regions = Regions(1);

impl Generator<'_> {
    fn word(&mut self) -> i64 {
        match self.random.below(6) {
            0 => self.random.pick(&EDGES),
            _ => self.random.below(9) as i64,
        }
    }

    fn start_variables(&mut self) {
        for _ in 0..WORDS {
            let word = self.word();
            self.variables.push(self.function.word(word));
        }
        let (list, float) = (self.data(Piece::Lists, 0), self.function.float(1.5));
        self.variables.extend([list, float]);
    }

    /// Its input is the word that its parameter points to, which in a process counts the arguments.
    /// It prints that first, so that even a module that never ends has some output.
    pub(super) fn entry(&mut self) {
        self.start_variables();
        if let Some(stack) = self.available.pop() {
            self.variables[0] = self.load_from((stack, 0), 4, Regions::CONTENTS, Type::Word);
        }
        self.print(self.variables[0]);
        self.perhaps_add_area();
        for start in [0, 256] {
            let (list, storage) = (
                self.data(Piece::Lists, start),
                self.data(Piece::Lists, start + 32),
            );
            let length = self.function.word(self.random.below(8) as i64);
            self.store(list, STORAGE, storage);
            self.store(list, LENGTH, length);
        }
        (0..3).for_each(|_| self.sentences(3));
        if self.random.percent(50) {
            self.press(0, 3);
            self.record_many();
        }
        (0..WORDS).for_each(|place| self.print(self.variables[place]));
        self.write(Piece::Scratch, DATA_BYTES);
        self.exit();
    }

    pub(super) fn routine(&mut self) {
        self.function.name = ROUTINE.into();
        self.start_variables();
        for (place, &parameter) in [0, 1, WORDS].into_iter().zip(&self.available) {
            self.variables[place] = parameter;
        }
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
            let [first, second] = self.call_routine(self.module.functions.next_id(), [less, other]);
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
        match self.random.below(if depth == 0 { 11 } else { 21 }) {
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
            9 => match self.callee(true) {
                Some(callee) => {
                    [self.variables[place], self.variables[1]] =
                        self.call_routine(callee, [value, self.variables[0]]);
                }
                None => self.seldom_seen(place, value),
            },
            10 => self.seldom_seen(place, value),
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
            16 => self.press(place, depth as usize - 1),
            _ => self.counted_loop(place, depth - 1),
        }
    }

    /// Sets a variable by code under pressure, which starts from all but the list.
    fn press(&mut self, place: usize, depth: usize) {
        self.available = self.variables.clone();
        self.available.remove(WORDS);
        self.region(depth);
        self.variables[place] = self.value(Type::Word);
    }

    fn seldom_seen(&mut self, place: usize, value: Value) {
        match self.random.below(4) {
            0 => {
                let start = self.random.pick(&[0, 256]);
                self.variables[WORDS] = self.data(Piece::Lists, start);
            }
            1 => {
                let operation = self
                    .random
                    .pick(&[Binary::Add, Binary::Multiply, Binary::Divide]);
                let operand = self.add(Op::Unary(Unary::ToFloat, value), Type::Float);
                self.variables[WORDS + 1] =
                    self.binary(operation, self.variables[WORDS + 1], operand);
                self.variables[place] = self.truncate(self.variables[WORDS + 1]);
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
            self.block_for_variables(),
            self.block_for_variables(),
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
            4 | 5 => {
                let word = self.word();
                self.function.word(word)
            }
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
                let (left, constant) = (self.expression(depth - 1), self.word());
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

    fn load(&mut self, address: Value, (offset, mut regions): (i32, Regions)) -> Value {
        if regions != ELEMENTS {
            regions = regions | Regions::SURE;
        }
        self.load_from((address, offset), 8, regions, Type::Word)
    }

    fn store(&mut self, address: Value, (offset, regions): (i32, Regions), value: Value) {
        self.store_to((address, offset), 8, regions, value);
    }

    fn call_routine(&mut self, function: FunctionId, [first, second]: [Value; 2]) -> [Value; 2] {
        let arguments = vec![first, second, self.variables[WORDS]];
        let results = self.call(function, arguments, &[Type::Word; 2]);
        [results[0], results[1]]
    }

    fn block_for_variables(&mut self) -> Block {
        let types = self.variables.iter().map(|&value| self.function.ty(value));
        self.new_block(types.collect())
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
        let [first, second, join] = [(); 3].map(|()| self.block_for_variables());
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
