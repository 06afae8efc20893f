//! Reading and printing floats.

use vox_generator::{Random, spell_float};

use super::{answers, assert_answers};

/// Floats of every size, short decimals, exact ties, and the neighbours of each.
fn floats() -> Vec<f64> {
    let mut random = Random::new(1);
    let mut floats = vec![
        0.0,
        0.1,
        0.5,
        2.5,
        8.0,
        5e-16,
        1e23,
        f64::MIN_POSITIVE,
        f64::MAX,
    ];
    for _ in 0..150 {
        let digits = random.edge_number() as f64;
        floats.extend([
            f64::from_bits(random.bits()),
            f64::from_bits(random.bits() >> random.between(12, 63)),
            digits / 10_f64.powi(random.below(24) as i32),
            digits / 2_f64.powi(random.below(70) as i32),
            random.between(-99_999, 99_999) as f64 / 1000.0,
            2_f64.powi(random.between(-60, 60) as i32),
        ]);
    }
    let neighbours = floats
        .into_iter()
        .flat_map(|float| [float.next_down(), float, float.next_up()]);
    neighbours.filter(|float| float.is_finite()).collect()
}

/// The shortest decimal that reads as this float.
fn literal(float: f64) -> String {
    let point = if float.fract() == 0.0 { ".0" } else { "" };
    format!("{float}{point}")
}

#[test]
fn a_float_prints_with_the_fewest_places_that_read_back() {
    let cases: Vec<_> = floats()
        .into_iter()
        .map(|float| (literal(float), spell_float(float)))
        .collect();
    assert_answers("", "Print entry as a float.", &cases);
}

#[test]
fn places_are_correctly_rounded_with_ties_to_even() {
    let case = |float: f64| {
        let answer = format!(
            "{0:.0} {0:.1} {0:.2} {0:.17} {0:.60} {0:12.3} {0:012.3}",
            float + 0.0
        );
        (literal(float), answer)
    };
    let body = r#"a float called x is entry as a float.
        Print "{x:.0} {x:.1} {x:.2} {x:.17} {x:.60} {x:12.3} {x:012.3}"."#;
    assert_answers(
        "",
        body,
        &floats().into_iter().map(case).collect::<Vec<_>>(),
    );
}

/// The exact decimal halfway between a positive float and the next.
fn halfway(float: f64) -> String {
    const PLACES: usize = 1080;
    let digits = |float: f64| {
        format!("{float:01400.PLACES$}")
            .replace('.', "")
            .into_bytes()
    };
    let (low, high) = (digits(float), digits(float.next_up()));
    // Five times the sum is half of it, one place further down.
    let mut carry = 0;
    let mut half: Vec<u8> = (low.iter().zip(high).rev())
        .map(|(low, high)| {
            let total = 5 * (low - b'0' + (high - b'0')) + carry;
            carry = total / 10;
            b'0' + total % 10
        })
        .collect();
    half.insert(PLACES + 1, b'.');
    half.reverse();
    String::from_utf8(half).unwrap()
}

#[test]
fn reading_is_correctly_rounded_even_beside_a_tie() {
    let mut random = Random::new(2);
    let mut texts = Vec::new();
    for float in floats()
        .into_iter()
        .step_by(11)
        .map(f64::abs)
        .filter(|&float| float < f64::MAX)
    {
        let tie = halfway(float);
        let exact = tie.trim_end_matches('0');
        let just_below = exact.strip_suffix('5').map(|rest| format!("{rest}49"));
        texts.extend(
            just_below
                .into_iter()
                .chain([format!("{exact}0"), format!("{tie}1")]),
        );
    }
    for _ in 0..500 {
        let zeros = "0".repeat(random.pick(&[0, 0, 1, 7, 22, 300]));
        texts.push(format!(
            "{}.{zeros}{}",
            random.edge_number() / random.pick(&[1, 1 << 40, i64::MAX]),
            random.bits()
        ));
    }
    // This many places show every bit of any float.
    let case = |text: String| {
        (
            text.clone(),
            format!("{:.330}", text.parse::<f64>().unwrap()),
        )
    };
    assert_answers(
        "",
        r#"Print "{entry as a float:.330}"."#,
        &texts.into_iter().map(case).collect::<Vec<_>>(),
    );
}

#[test]
fn exponents_are_correctly_rounded_with_ties_to_even() {
    let case = |(places, float): (usize, f64)| {
        let places = places % 23;
        let answer = format!("{float:.0e} {float:.places$E} {float:+014.3e} {float:.800e}");
        (format!("{} {places}", literal(float)), answer)
    };
    let body = r#"a list called words is entry split into words.
        a float called x is words's first as a float.
        Print "{x:.0e} {x:.{words's last as a number}E} {x:+014.3e} {x:.800e}"."#;
    let cases: Vec<_> = floats().into_iter().enumerate().map(case).collect();
    assert_answers("", body, &cases);
}

#[test]
fn the_short_forms_read_back_equal() {
    let floats = floats();
    let entries: Vec<_> = floats.iter().map(|&float| literal(float)).collect();
    let body = r#"Print "{entry as a float:r} {entry as a float:e}"."#;
    for (float, line) in floats.iter().zip(answers("", body, &entries)) {
        for form in line.split(' ') {
            assert_eq!(form.parse::<f64>().unwrap(), *float);
        }
        // At a power of two, Rust may find a digit fewer by not rounding to the nearest.
        let slack = usize::from(float.to_bits() << 12 == 0);
        let (_, exponent) = line.split_once(' ').unwrap();
        assert!(
            exponent.len() <= format!("{float:e}").len() + slack,
            "{line}"
        );
    }
}
