//! Division by a constant, made into multiplications and shifts, gives what dividing gives.

use proptest::prelude::*;
use vox::ir::{Binary, Edge, Function, Linkage, Module, Op, Terminator, Type};
use vox::opt;
use vox::source::Span;

use crate::ir::generator::EDGES;
use crate::ir::interpreter::{Interpreter, binary};

const DIVISIONS: [Binary; 4] = [
    Binary::Divide,
    Binary::Remainder,
    Binary::UnsignedDivide,
    Binary::UnsignedRemainder,
];

/// An export that divides its masked argument in a loop, where division is hot. The loop's second
/// argument says whether to go round again.
fn dividing(operation: Binary, mask: i64, divisor: i64) -> Function {
    let mut function = Function::new(
        "divide".into(),
        Linkage::Export,
        vec![Type::Word; 2],
        vec![Type::Word],
    );
    let [entry, body, end] = [(); 3].map(|()| function.add_block());
    let [first, condition] = [(); 2].map(|()| function.add_parameter(entry, Type::Word));
    let mut value = function.add_parameter(body, Type::Word);
    for (operation, word) in [(Binary::And, mask), (operation, divisor)] {
        let op = Op::Binary(operation, value, function.word(word));
        value = function.append(body, op, Type::Word, Span::default());
    }
    let edge = |block, arguments: &[_]| Edge {
        block,
        arguments: arguments.into(),
    };
    let edges = [edge(body, &[value]), edge(end, &[])];
    function.blocks[entry].terminator = Terminator::Jump(edge(body, &[first]));
    function.blocks[body].terminator = Terminator::Branch { condition, edges };
    function.blocks[end].terminator = Terminator::Return(vec![value]);
    function
}

fn check(operation: Binary, mask: i64, divisor: i64, dividend: i64) {
    let mut module = Module::default();
    let id = module.functions.push(dividing(operation, mask, divisor));
    opt::optimise(&mut module, super::OPTIONS).unwrap();
    if divisor > 0 {
        let text = module.to_string();
        assert!(
            !text.contains("divide ") && !text.contains("remainder "),
            "{text}"
        );
    }
    // An inexact factor shows first just under the largest multiples of the divisor.
    let multiples = [dividend, mask, i64::MAX, i64::MIN + 1].map(|near| near / divisor * divisor);
    let unsigned_multiple = (u64::MAX / divisor as u64 * divisor as u64) as i64;
    let centres = multiples
        .into_iter()
        .chain([unsigned_multiple, dividend, mask, divisor, 0]);
    for dividend in centres
        .flat_map(|centre| [-1, 0, 1].map(|step| centre.wrapping_add(step)))
        .chain(EDGES)
    {
        let found = Interpreter::new(&module, 100)
            .call(id, vec![dividend, 0])
            .unwrap();
        let expected = binary(operation, Type::Word, dividend & mask, divisor);
        assert_eq!(
            found,
            [expected],
            "{operation:?} of {dividend} & {mask} by {divisor}\n{module}"
        );
    }
}

#[test]
fn small_divisors_and_those_near_powers_of_two_are_exact() {
    let near_powers = (2..63).flat_map(|power| [-1, 0, 1].map(|step| (1_i64 << power) + step));
    for divisor in (2..40)
        .chain(near_powers)
        .flat_map(|divisor| [divisor, -divisor])
        .chain([1, i64::MAX, i64::MIN])
    {
        for operation in DIVISIONS {
            check(operation, -1, divisor, 1_000_000_007);
            check(operation, i64::MAX, divisor, 1_000_000_007);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        failure_persistence: None,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_divisor_is_exact_on_dividends_of_any_width(
        operation in proptest::sample::select(&DIVISIONS),
        (divisor, dropped) in (any::<i64>(), 0..63),
        masked in prop_oneof![Just(0), 1..64],
        dividend in any::<i64>(),
    ) {
        let divisor = divisor >> dropped;
        prop_assume!(divisor != 0 && divisor != -1);
        check(operation, (u64::MAX >> masked) as i64, divisor, dividend);
    }
}
