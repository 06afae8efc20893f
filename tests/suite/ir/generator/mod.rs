//! Random modules. None traps, but some never end. Their only system calls write and exit.
//!
//! Two kinds of code are mixed: `sentences`, which the optimiser's passes look for, and `pressure`,
//! which is hard on a back end.

mod pressure;
mod sentences;

use vox::ir::{
    Binary, Block, Condition, Data, DataContents, DataId, Function, FunctionId, Global, Id,
    Linkage, Module, Op, Regions, StackGuard, Symbol, Terminator, Type, Unary, Value,
};
use vox::source::Span;
use vox_generator::Random;

use super::interpreter::{EXIT, WRITE};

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
/// So many globals are words, and one more is a float.
const GLOBALS: usize = 3;
const DATA_BYTES: u32 = 512;

/// The module's pieces of data.
#[derive(Clone, Copy)]
enum Piece {
    /// Read and written anywhere, and written out at the end.
    Scratch,
    Lists,
    /// The word being printed.
    Printed,
}

/// The last function is the entry. With `library`, it is an export that takes and gives nothing.
pub fn module(seed: u64, library: bool) -> Module {
    let mut random = Random::new(seed);
    let mut module = Module::default();
    for name in ["scratch", "lists", "printed"].map(String::from) {
        let contents = DataContents::Zeroed(DATA_BYTES);
        module.data.push(Data { name, contents });
    }
    for ty in [Type::Word; GLOBALS].into_iter().chain([Type::Float]) {
        let name = format!("global {}", module.globals.len());
        module.globals.push(Global { name, ty });
    }
    let words = |count| vec![Type::Word; count];
    let mut add =
        |random: &mut Random, linkage, [parameters, results]: [_; 2], write: fn(&mut Generator)| {
            let name = format!("f{}", module.functions.len());
            let function = Function::new(name, linkage, parameters, results);
            let mut generator = Generator::new(random, &module, function);
            write(&mut generator);
            let function = generator.function;
            module.functions.push(function)
        };
    let exhausted = add(&mut random, Linkage::Program, [vec![], vec![]], |it| {
        it.exit()
    });
    for _ in 0..random.below(4) {
        let linkage = random.pick(&[Linkage::Export, Linkage::Support, Linkage::Program]);
        let signature = [types(&mut random), types(&mut random)];
        add(&mut random, linkage, signature, |it| it.under_pressure());
    }
    for _ in 0..random.below(4) {
        add(&mut random, Linkage::Program, [words(3), words(2)], |it| {
            it.routine()
        });
    }
    let linkage = if library {
        Linkage::Export
    } else {
        Linkage::Program
    };
    let entry = add(
        &mut random,
        linkage,
        [words((!library).into()), vec![]],
        |it| it.entry(),
    );
    module.functions[entry].name = "run".into();
    module.entry = Some(entry).filter(|_| !library);
    module.stack_guard = Some(StackGuard { exhausted });
    module
}

fn types(random: &mut Random) -> Vec<Type> {
    let most = random.pick(&[2, 4, 4, 30]);
    let count = random.below(most);
    let ty = |_| random.pick(&[Type::Word, Type::Word, Type::Float]);
    (0..count).map(ty).collect()
}

/// Writes one function.
struct Generator<'a> {
    random: &'a mut Random,
    /// The functions before this one.
    module: &'a Module,
    function: Function,
    block: Block,
    /// What sentences work on: some words, then a list, then a float.
    variables: Vec<Value>,
    /// The ends of the sentences' loops around the present block.
    loop_ends: Vec<Block>,
    /// What code under pressure works on: values that dominate the end of `block`.
    available: Vec<Value>,
    area: Option<Value>,
    /// One operand in so many comes from far back, which makes values live long.
    reach: usize,
}

impl<'a> Generator<'a> {
    fn new(random: &'a mut Random, module: &'a Module, mut function: Function) -> Self {
        let block = function.add_block();
        let types = function.parameters.clone().into_iter();
        Self {
            available: types.map(|ty| function.add_parameter(block, ty)).collect(),
            reach: random.pick(&[1, 2, 8]),
            random,
            module,
            function,
            block,
            variables: Vec::new(),
            loop_ends: Vec::new(),
            area: None,
        }
    }

    /// One of the earlier functions that take a list, or of those that do not and can return.
    fn callee(&mut self, takes_list: bool) -> Option<FunctionId> {
        let suits =
            |(_, function): &(_, &Function)| (function.name == sentences::ROUTINE) == takes_list;
        let functions = self.module.functions.iter().skip(1).filter(suits);
        let ids: Vec<_> = functions.map(|(id, _)| id).collect();
        self.random.pick_if_any(&ids)
    }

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

    /// The whole part of a float, or of another if it has none that fits.
    fn truncate(&mut self, mut yes: Value) -> Value {
        for (test, bound) in [(Condition::Less, 9e18), (Condition::Greater, -9e18)] {
            let [bound, no] = [bound, 2.5].map(|float| self.function.float(float));
            let condition = self.add(Op::Compare(test, yes, bound), Type::Word);
            yes = self.add(Op::Select { condition, yes, no }, Type::Float);
        }
        self.add(Op::Unary(Unary::Truncate, yes), Type::Word)
    }

    fn data(&mut self, piece: Piece, offset: i32) -> Value {
        let symbol = Symbol::Data(DataId::new(piece as usize));
        self.function.address(symbol, offset)
    }

    fn load_from(
        &mut self,
        (address, offset): (Value, i32),
        width: u8,
        regions: Regions,
        ty: Type,
    ) -> Value {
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

    fn store_to(
        &mut self,
        (address, offset): (Value, i32),
        width: u8,
        regions: Regions,
        value: Value,
    ) {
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

    fn call(
        &mut self,
        function: FunctionId,
        arguments: Vec<Value>,
        results: &[Type],
    ) -> Vec<Value> {
        let call = self.add(
            Op::Call {
                function,
                arguments,
            },
            Type::Void,
        );
        let result = |(index, &ty)| self.add(Op::Result { call, index }, ty);
        (0..).zip(results).map(result).collect()
    }

    fn write(&mut self, piece: Piece, count: u32) {
        let [number, output, count] = [WRITE, 1, count.into()].map(|word| self.function.word(word));
        let arguments = vec![number, output, self.data(piece, 0), count];
        self.add(Op::SystemCall(arguments), Type::Word);
    }

    fn print(&mut self, value: Value) {
        let place = (self.data(Piece::Printed, 0), 0);
        self.store_to(place, 8, Regions::CONTENTS, value);
        self.write(Piece::Printed, 8);
    }

    fn exit(&mut self) {
        let arguments = [EXIT, 0].map(|word| self.function.word(word));
        self.add(Op::SystemCall(arguments.into()), Type::Word);
    }

    fn new_block(&mut self, types: Vec<Type>) -> Block {
        let block = self.function.add_block();
        for ty in types {
            self.function.add_parameter(block, ty);
        }
        block
    }

    /// What is written next is never reached, until a block is entered.
    fn end(&mut self, terminator: Terminator) {
        self.function.blocks[self.block].terminator = terminator;
        self.block = self.function.add_block();
    }
}
