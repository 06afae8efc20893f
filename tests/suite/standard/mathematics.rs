//! Roots, rounding, powers and random numbers.

use std::collections::BTreeSet;

use super::{Dice, answers, assert_answers};
use crate::harness::{Folder, run};

/// JSON has no infinity or nan, so floats travel as texts where they must.
const FLOAT_OF: &str = "\n\nTo 'float of' with a value called given.\n\
    If given is \"inf\" then, return a float, 1.0 divide 0.0.\n\
    If given is \"-inf\" then, return a float, -1.0 divide 0.0.\n\
    If given is \"NaN\" then, return a float, 0.0 divide 0.0.\n\
    Return a float, given.";

fn written(amount: f64) -> String {
    match amount.is_finite() {
        true => format!("{amount:e}"),
        false => format!("\"{amount}\""),
    }
}

fn powers(cases: &[(f64, f64)]) -> Vec<f64> {
    let body = "a float called result is {'float of' of case's first} raised to {'float of' of case's last}.\n\
        a text called shown is result formatted as JSON.\nOn error set shown to \"{result}\".\nPrint shown.";
    let line = |&(base, power): &(f64, f64)| format!("[{},{}]", written(base), written(power));
    let lines: Vec<_> = cases.iter().map(line).collect();
    let answers = answers(&format!("{body}{FLOAT_OF}"), &lines);
    answers
        .iter()
        .map(|answer| answer.parse().unwrap())
        .collect()
}

#[test]
fn a_float_power_is_within_one_unit_of_its_last_place() {
    let mut dice = Dice::new();
    let case = |round: usize| {
        let base = match round % 3 {
            0 => dice.fraction() * 10.0,
            1 => 1.0 + (dice.fraction() - 0.5) / (1_u64 << dice.below(50)) as f64,
            _ => f64::from_bits(dice.bits() % f64::MAX.to_bits()),
        };
        // The results cover the whole range, and a little beyond.
        (
            base,
            (dice.fraction() - 0.5) * [1500.0, 20.0][round % 2] / base.ln(),
        )
    };
    let cases: Vec<_> = (0..6000).map(case).collect();
    for (&(base, power), result) in cases.iter().zip(powers(&cases)) {
        let distance = result.to_bits().abs_diff(base.powf(power).to_bits());
        assert!(distance <= 1, "{base:e} to the {power:e} gave {result:e}");
    }
}

#[test]
fn exact_and_special_powers_are_those_of_ieee_754() {
    let sizes = [0.0, 0.25, 1.0, 4.0, 1e300, f64::INFINITY, f64::NAN];
    let signed =
        |sizes: &[f64]| -> Vec<f64> { sizes.iter().flat_map(|&size| [size, -size]).collect() };
    let mut cases: Vec<_> = (0..=22).map(|power| (10.0, f64::from(power))).collect();
    cases.extend([
        (2.0, -1074.0),
        (2.0, 1023.0),
        (2.0, 1024.0),
        (-3.0, 33.0),
        (27.0, 5.0),
    ]);
    for base in signed(&sizes)
        .into_iter()
        .filter(|base| base.abs() != 1e300)
    {
        cases.extend(
            signed(&[&sizes[..], &[0.5, 2.0, 3.0]].concat())
                .into_iter()
                .map(|power| (base, power)),
        );
    }
    cases.retain(|&(base, power)| power.abs() != 0.25 || !base.is_normal());
    for (&(base, power), result) in cases.iter().zip(powers(&cases)) {
        assert_eq!(
            written(result),
            written(base.powf(power)),
            "{base} to the {power}"
        );
    }
}

#[test]
fn a_power_of_numbers_wraps_and_a_negative_one_divides() {
    let source = "Print [3 raised to 4, -2 raised to 63, 3 raised to 41, 0 raised to 0, 2 raised to -1, -1 raised to -3].\n\
        Print 0 raised to the power of -1.\nOn error print the error's reason.";
    let wrapped = 3_i64.wrapping_pow(41);
    assert_eq!(
        run(source),
        format!(
            "[81, {}, {wrapped}, 1, 0, -1]\n0\nimpossible division\n",
            i64::MIN
        )
    );
}

#[test]
fn rounding_agrees_with_rust_and_fails_where_no_number_fits() {
    let sizes = [
        0.0,
        0.49999999999999994,
        0.5,
        1.0,
        1.5,
        2.5,
        4503599627370495.5,
        4503599627370497.0,
        9.2e18,
    ];
    let fitting = sizes
        .into_iter()
        .flat_map(|size| [size, -size])
        .map(|amount: f64| {
            let [floor, ceiling, rounded] =
                [amount.floor(), amount.ceil(), amount.round()].map(|it| it as i64);
            (amount, format!("[{floor}, {ceiling}, {rounded}]"))
        });
    let failing =
        [9.3e18, -1e300, f64::INFINITY, f64::NAN].map(|amount| (amount, "no [0, 0, 0]".into()));
    let body = "a float called amount is 'float of' of case's first.\n\
        a list called results is [the floor of amount, the ceiling of amount, amount rounded].\n\
        On error print \"no \" without newline.\nPrint results.";
    let cases = fitting
        .chain(failing)
        .map(|(amount, expected)| (format!("[{}]", written(amount)), expected));
    assert_answers(&format!("{body}{FLOAT_OF}"), cases);
}

#[test]
fn numbers_keep_every_digit_and_nan_gives_way() {
    let source = "a float called none is 0.0 divide 0.0.\n\
        Print [the floor of 9007199254740993, the greatest of 9007199254740993 and 1, the least of -1 and 1].\n\
        Print [the least of none and 1, the least of 1 and none, the greatest of none and 1, the greatest of 1 and none].\n\
        Print [the square root of 16, the square root of -1].";
    assert_eq!(
        run(source),
        "[9007199254740993, 9007199254740993, -1]\n[1.0, 1.0, 1.0, 1.0]\n[4.0, nan]\n"
    );
}

/// By chance alone, this fails less than once in 10^30 runs.
#[test]
fn random_numbers_fill_their_range_and_random_bytes_differ() {
    let source = r#"a map called seen is {}.
        Repeat 2000 times, set seen's "{a random number from -2 to 2}" to true.
        Print seen's keys sorted.
        a number called lowest is -9223372036854775808.
        a number called below is 0.
        Repeat 2000 times, set below to below add {{a random number from lowest to 9223372036854775807} is negative}.
        Print below is greater than 700 and below is less than 1300.
        Print a random number between 7 and 7.
        Print 32 random bytes is 32 random bytes.
        Print {1000000 random bytes}'s length.
        For each count in [-1, 4611686018427387904, 9223372036854775807],
            a text called drawn is count random bytes,
            On error print "{drawn's length} {the error's reason}"..
        Print a random number from 2 to 1.
        On error print the error's reason."#;
    assert_eq!(
        run(source),
        "[\"-1\", \"-2\", \"0\", \"1\", \"2\"]\n1\n7\n0\n1000000\n0 invalid argument\n\
         0 cannot allocate memory\n0 cannot allocate memory\n2\ninvalid argument\n"
    );
}

#[test]
fn an_amount_known_only_at_run_time_keeps_its_type() {
    let source = r#"a list called amounts is "[2.5, 3, 9007199254740993, null]" parsed as JSON.
        For each amount in amounts,
            Print [the greatest of amount and 0, the least of 4 and amount, amount raised to 1],
            On error print the error's reason.
            Print [the floor of amount, the ceiling of amount, amount rounded].
        Print "{the least of element 2 of amounts and 4.0:.2}"."#;
    let big = "9007199254740993";
    assert_eq!(
        run(source),
        format!(
            "[2.5, 2.5, 2.5]\n[2, 3, 3]\n[3, 3, 3]\n[3, 3, 3]\n[{big}, 4, {big}]\n[{big}, {big}, {big}]\n\
             [0, 0, 0]\nwrong type\n[0, 0, 0]\n3.00\n"
        )
    );
}

#[test]
fn a_forked_child_repeats_none_of_its_parents_random_numbers() {
    let source = "To draw. Print a random number from 0 to 9223372036854775807.\n\n\
        draw.\nSet child to fork the process.\nIf child is not 0 then, reap child child.\n\
        Repeat 40 times, draw.";
    let printed = Folder::new().build(source, &[]).run().success();
    assert_eq!(printed.lines().collect::<BTreeSet<_>>().len(), 81);
}
