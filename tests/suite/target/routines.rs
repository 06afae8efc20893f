//! The routines of `runtime-asm/`, on a page whose neighbours are not mapped.

use vox::codegen::x86_64::X86_64;
use vox::ir::{
    Binary, Data, DataContents, Function, FunctionId, Linkage, Module, Op, Regions, Symbol, Type,
    Value,
};
use vox::source::Span;

use vox_generator::Random;

const PAGE: usize = 4096;

/// A program that calls one routine many times, and writes out each result or changed range.
struct Script {
    module: Module,
    main: Function,
    routine: FunctionId,
    page: Value,
    /// What the page holds by now.
    model: Vec<u8>,
}

impl Script {
    fn new(name: &str, parameters: usize, results: Vec<Type>, model: Vec<u8>) -> Self {
        let mut module = Module::default();
        let routine = Function::new(
            name.into(),
            Linkage::Assembly,
            vec![Type::Word; parameters],
            results,
        );
        let mut main = Function::new("main".into(), Linkage::Program, vec![Type::Word], vec![]);
        let entry = main.add_block();
        let page = main.add_parameter(entry, Type::Word);
        let routine = module.functions.push(routine);
        let mut script = Script {
            module,
            main,
            routine,
            page,
            model,
        };
        let arguments = [9, 0, 3 * PAGE as i64, 0, 0x22, -1, 0].map(|word| script.main.word(word));
        script.page = script.add(Op::SystemCall(arguments.into()), Type::Word);
        script.page = script.at(PAGE);
        let [protect, size, access] = [10, PAGE as i64, 3].map(|word| script.main.word(word));
        script.add(
            Op::SystemCall(vec![protect, script.page, size, access]),
            Type::Word,
        );
        for offset in (0..PAGE).step_by(8) {
            let word = i64::from_le_bytes(script.model[offset..][..8].try_into().unwrap());
            let (address, value) = (script.at(offset), script.main.word(word));
            script.store(address, value);
        }
        script
    }

    fn add(&mut self, op: Op, ty: Type) -> Value {
        self.main.append(self.main.entry(), op, ty, Span::default())
    }

    fn number(&mut self, number: usize) -> Value {
        self.main.word(number as i64)
    }

    fn at(&mut self, offset: usize) -> Value {
        let offset = self.number(offset);
        self.add(Op::Binary(Binary::Add, self.page, offset), Type::Word)
    }

    fn store(&mut self, address: Value, value: Value) {
        let (width, regions, offset) = (8, Regions::CONTENTS, 0);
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

    fn write(&mut self, address: Value, count: usize) {
        let (one, count) = (self.number(1), self.number(count));
        self.add(Op::SystemCall(vec![one, one, address, count]), Type::Word);
    }

    fn call<const COUNT: usize>(&mut self, arguments: [Value; COUNT]) {
        let (function, arguments) = (self.routine, arguments.into());
        let call = self.add(
            Op::Call {
                function,
                arguments,
            },
            Type::Void,
        );
        if self.module.functions[function].results.is_empty() {
            return self.write(self.page, PAGE);
        }
        let result = self.add(Op::Result { call, index: 0 }, Type::Word);
        let cell = self.module.data.push(Data {
            name: "result".into(),
            contents: DataContents::Zeroed(8),
        });
        let cell = self.main.address(Symbol::Data(cell), 0);
        self.store(cell, result);
        self.write(cell, 8);
    }

    fn run(mut self) -> Vec<u8> {
        let arguments = vec![self.number(60), self.number(0)];
        self.add(Op::SystemCall(arguments), Type::Word);
        self.module.entry = Some(self.module.functions.push(self.main));
        super::output::<X86_64>(&self.module).unwrap()
    }

    fn results(self) -> Vec<i64> {
        let written = self.run();
        written
            .as_chunks()
            .0
            .iter()
            .map(|&word| i64::from_le_bytes(word))
            .collect()
    }
}

/// Two starts and a count: near each other, and near one end of the page or the other.
fn ranges() -> impl Iterator<Item = (usize, usize, usize)> {
    let counts = (0..50).chain([63, 64, 65, 1000]);
    counts.flat_map(|count| {
        let pairs = [(0, 0), (0, 1), (1, 0), (0, 15), (17, 0), (3, 40), (1200, 5)].into_iter();
        let last = PAGE - count;
        pairs.flat_map(move |(to, from)| [(to, from, count), (last - to, last - from, count)])
    })
}

fn page_of(mut byte: impl FnMut(&mut Random) -> usize) -> Vec<u8> {
    let mut random = Random::new(1);
    (0..PAGE).map(|_| byte(&mut random) as u8).collect()
}

#[test]
fn copying_is_right_for_every_size_and_overlap() {
    for cases in ranges().collect::<Vec<_>>().chunks(14) {
        let mut script = Script::new("copy_bytes", 3, vec![], page_of(|random| random.below(256)));
        let mut expected = Vec::new();
        for &(to, from, count) in cases {
            let arguments = [script.at(to), script.at(from), script.number(count)];
            script.call(arguments);
            script.model.copy_within(from..from + count, to);
            expected.extend_from_slice(&script.model);
        }
        assert!(script.run() == expected, "{cases:?}");
    }
}

#[test]
fn filling_stays_within_its_range() {
    let mut script = Script::new("fill_bytes", 3, vec![], page_of(|_| 0));
    let mut expected = Vec::new();
    for (byte, (to, _, count)) in ranges().enumerate() {
        let arguments = [script.at(to), script.number(byte), script.number(count)];
        script.call(arguments);
        script.model[to..to + count].fill(byte as u8);
        expected.extend_from_slice(&script.model);
    }
    assert!(script.run() == expected);
}

#[test]
fn the_first_bytes_that_differ_decide_a_comparison() {
    let model = page_of(|random| if random.below(25) == 0 { 200 } else { 7 });
    let mut script = Script::new("compare_bytes", 3, vec![Type::Word], model);
    let mut expected = Vec::new();
    for (left, right, count) in ranges() {
        let arguments = [script.at(left), script.at(right), script.number(count)];
        script.call(arguments);
        expected.push(script.model[left..][..count].cmp(&script.model[right..][..count]));
    }
    let signs: Vec<_> = script
        .results()
        .iter()
        .map(|result| result.cmp(&0))
        .collect();
    assert_eq!(signs, expected);
}

#[test]
fn a_search_sees_only_its_own_range() {
    let model = page_of(|random| 200 + random.below(24));
    let mut script = Script::new("find_byte", 3, vec![Type::Word], model);
    let mut expected = Vec::new();
    for (byte, (start, _, count)) in (200..225).cycle().zip(ranges()) {
        let arguments = [script.at(start), script.number(count), script.number(byte)];
        script.call(arguments);
        let mut range = script.model[start..][..count].iter();
        expected.push(
            range
                .position(|&one| usize::from(one) == byte)
                .unwrap_or(count) as i64,
        );
    }
    assert_eq!(script.results(), expected);
}

#[test]
fn a_search_for_a_pair_finds_the_first() {
    let mut script = Script::new(
        "find_pair",
        4,
        vec![Type::Word],
        page_of(|random| 200 + random.below(5)),
    );
    let mut expected = Vec::new();
    for (last, (start, part, span)) in (0..5)
        .cycle()
        .zip(ranges())
        .filter(|&(last, range)| range.2 > last)
    {
        let count = span - last;
        let arguments = [
            script.at(start),
            script.number(count),
            script.at(part),
            script.number(last),
        ];
        script.call(arguments);
        let ends = |at: usize| (script.model[at], script.model[at + last]);
        expected.push(
            (0..count)
                .find(|offset| ends(start + offset) == ends(part))
                .unwrap_or(count) as i64,
        );
    }
    assert_eq!(script.results(), expected);
}

#[test]
fn marking_gives_a_bit_for_each_byte_within_the_span() {
    let page = page_of(|random| 125 + random.below(6));
    let mut script = Script::new("mark_bytes", 4, vec![Type::Word], page);
    let mut expected = Vec::new();
    let short = ranges().filter(|range| (1..=48).contains(&range.2));
    for (span, (start, _, count)) in (0..3).cycle().zip(short) {
        let arguments = [
            script.at(start),
            script.number(count),
            script.main.word(i64::from_le_bytes([127; 8])),
            script.main.word(i64::from_le_bytes([span; 8])),
        ];
        script.call(arguments);
        let bytes = script.model[start..][..count].iter().rev();
        let mark = |marks, byte| 2 * marks + i64::from((127..=127 + span).contains(byte));
        expected.push(bytes.fold(0, mark));
    }
    assert_eq!(script.results(), expected);
}
