//! Reading, formatting and dividing numbers.

use vox_generator::Random;

use super::assert_answers;

fn numbers(seed: u64, count: usize) -> Vec<i64> {
    let mut random = Random::new(seed);
    let edges = [0, 1, -1, i64::MAX, i64::MIN, i64::MIN + 1];
    edges
        .into_iter()
        .chain((0..count).map(|_| random.edge_number()))
        .collect()
}

#[test]
fn every_specifier_formats_a_number_as_rust_does() {
    let case = |n: i64| {
        let answer =
            format!("{n} {n:7} {n:022} {n:#x} {n:#X} {n:#o} {n:b} 0x{n:09x} 0o{n:9o} {n}.00");
        (n.to_string(), answer)
    };
    let body = r#"a number called n is entry as a number.
        Print "{n} {n:7} {n:022} {n:x} {n:X} {n:o} {n:b} {n:09x} {n:9o} {n:.2}"."#;
    assert_answers(
        "",
        body,
        &numbers(1, 3000).into_iter().map(case).collect::<Vec<_>>(),
    );
}

#[test]
fn digits_in_any_base_are_read_as_rust_reads_them() {
    const BASES: [u32; 6] = [2, 7, 8, 10, 16, 36];
    let spellings = |n: i64| {
        let (sign, size) = (if n < 0 { "-" } else { "" }, n.unsigned_abs());
        [
            format!("{n}"),
            format!("{n}0"),
            format!("{sign}{size:X}"),
            format!("{sign}{size:o}"),
            format!("{sign}{size:b}"),
            format!("{n:x}"),
        ]
    };
    let case = |text: String| {
        let read =
            |base| i64::from_str_radix(&text, base).map_or("no ".into(), |n| format!("{n} "));
        (text.clone(), BASES.map(read).concat())
    };
    let read = |base| {
        format!(
            r#"Set shown to "{{entry as a base {base} number}} ".
            On error set shown to "no ".
            Print shown without newline.
            "#
        )
    };
    let body = BASES.map(read).concat() + "Print \"\".";
    let cases: Vec<_> = numbers(2, 300)
        .into_iter()
        .flat_map(spellings)
        .map(case)
        .collect();
    assert_answers("a text called shown.", &body, &cases);
}

#[test]
fn division_by_a_constant_gives_what_dividing_gives() {
    let divisors: Vec<i64> = (-12..=25)
        .chain([641, 1_000_000_007])
        .chain(numbers(3, 50))
        .collect();
    let mut dividends = numbers(4, 200);
    for &divisor in divisors.iter().filter(|&&divisor| divisor != 0) {
        // A wrong multiplier shows first beside the largest multiples.
        for limit in [i64::MAX, -i64::MAX, u32::MAX.into()] {
            let multiple = limit / divisor * divisor;
            dividends.extend([-1, 0, 1].map(|step| multiple.wrapping_add(step)));
        }
    }
    let case = |n: i64| {
        let pair = |n: i64, d| {
            format!(
                "{} {} ",
                n.checked_div(d).unwrap_or(0),
                n.checked_rem(d).unwrap_or(0)
            )
        };
        (
            n.to_string(),
            divisors
                .iter()
                .map(|&d| pair(n, d) + &pair(n & 0xFFFF_FFFF, d))
                .collect(),
        )
    };
    let divide = |d| {
        format!(
            "Print \"{{n divide {d}}} {{n modulo {d}}} {{low divide {d}}} {{low modulo {d}}} \" without newline.\n"
        )
    };
    let body = format!(
        "a number called n is entry as a number.\na number called low is n bit-and 0xFFFFFFFF.\n{}Print \"\".",
        divisors.iter().map(divide).collect::<String>()
    );
    assert_answers(
        "",
        &body,
        &dividends.into_iter().map(case).collect::<Vec<_>>(),
    );
}
