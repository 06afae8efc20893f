//! Alignment, signs, and widths from a variable.

use vox_generator::Random;

use super::assert_answers;

#[test]
fn numbers_are_laid_out_as_rust_lays_them_out() {
    let mut random = Random::new(5);
    let case = |_| {
        let (n, w) = (random.edge_number(), random.below(30));
        let answer = format!(
            "{n:<w$}|{n:^w$}|{n:é>w$}|{n:w$}|{n:0w$}|{n:+}|{n:+0w$}|{n:*^+9}|{n:0w$x}|{n:<w$X}|{n:o}|{n:<#w$x}|"
        );
        (format!("{n} {w}"), answer)
    };
    let body = r#"a list called words is entry split into words.
        a number called n is words's first as a number.
        a number called w is words's last as a number.
        Print "{n:<{w}}|{n:^{w}}|{n:é>{w}}|{n:{w}}|{n:0{w}}|{n:+}|{n:+0{w}}|{n:*^+9}|" without newline.
        Print "{n:0{w}h}|{n:<{w}H}|{n:q}|{n:<{w}x}|"."#;
    assert_answers("", body, &(0..300).map(case).collect::<Vec<_>>());
}
