//! Exponentials, logarithms and trigonometry, to within one unit of the last place.

use std::f64::consts::FRAC_PI_2;

use vox_generator::Random;

use super::answers;

const READER: &str = r#"To amount of a text called word.
    If word is "inf" then, return a float, 1.0 divide 0.0.
    If word is "-inf" then, return a float, -1.0 divide 0.0.
    If word is "NaN" then, return a float, 0.0 divide 0.0.
    If word is "-0e0" then, return a float, 0.0 multiply -1.0.
    Return a float, word as a float."#;

fn special() -> Vec<f64> {
    let sizes = [0.0, 5e-324, 1e-310, 1e-20, 0.5, 1.0, 2.0, 1e300, f64::MAX];
    let sizes = sizes.into_iter().chain([f64::INFINITY, f64::NAN]);
    sizes.flat_map(|size| [size, -size]).collect()
}

/// Floats of every size, many of middling size, and those at which a method is at its weakest.
fn arguments(random: &mut Random) -> Vec<f64> {
    let mut floats = vec![1e22, 709.782712893384];
    for _ in 0..400 {
        let fraction = random.bits() as i64 as f64 / i64::MAX as f64;
        let right_angles = (random.bits() >> random.between(30, 63)) as f64;
        floats.extend([
            f64::from_bits(random.bits()),
            fraction,
            fraction * 10.0,
            fraction * 750.0,
            fraction * 2_f64.powi(random.between(-70, 70) as i32),
            1.0 + fraction / 2_f64.powi(random.between(1, 53) as i32),
            right_angles * FRAC_PI_2,
            (right_angles + 0.5) * FRAC_PI_2,
        ]);
    }
    floats.extend(special());
    floats
}

type Function = (&'static str, fn(f64, f64) -> f64);

#[track_caller]
fn assert_close(functions: &[Function], points: &[(f64, f64)]) {
    let holes = functions.iter().map(|(form, _)| format!("{{{form}:e}} "));
    let body = format!(
        "a list called words is entry split into words.
        a float called x is amount of words's first.
        a float called y is amount of words's last.
        Print \"{}\".",
        holes.collect::<String>()
    );
    let entries: Vec<_> = points.iter().map(|(x, y)| format!("{x:e} {y:e}")).collect();
    for (&(x, y), line) in points.iter().zip(answers(READER, &body, &entries)) {
        for ((form, function), word) in functions.iter().zip(line.split(' ')) {
            let (ours, theirs) = (word.parse::<f64>().unwrap(), function(x, y));
            let allowed = u64::from(theirs != 0.0 && theirs.is_finite());
            assert!(
                ours.to_bits().abs_diff(theirs.to_bits()) <= allowed
                    || ours.is_nan() && theirs.is_nan(),
                "{form} is {ours:e}, not {theirs:e}, for x = {x:e} and y = {y:e}"
            );
        }
    }
}

#[test]
fn functions_of_one_float_are_within_one_unit() {
    let functions: [Function; 10] = [
        ("the exponential of x", |x, _| x.exp()),
        ("the logarithm of x", |x, _| x.ln()),
        ("the logarithm of x to base 2", |x, _| x.log2()),
        ("the logarithm of x to base 10", |x, _| x.log10()),
        ("the sine of x", |x, _| x.sin()),
        ("the cosine of x", |x, _| x.cos()),
        ("the tangent of x", |x, _| x.tan()),
        ("the arcsine of x", |x, _| x.asin()),
        ("the arccosine of x", |x, _| x.acos()),
        ("the arctangent of x", |x, _| x.atan()),
    ];
    let floats = arguments(&mut Random::new(3));
    let points: Vec<_> = floats.into_iter().map(|x| (x, 0.0)).collect();
    assert_close(&functions, &points);
}

#[test]
fn the_angle_of_a_point_is_within_one_unit() {
    let mut random = Random::new(4);
    let floats = arguments(&mut random);
    let mut points = Vec::new();
    for &x in &floats {
        points.push((x, random.pick(&floats)));
        points.push((x, x * random.between(-3000, 3000) as f64 / 1000.0));
    }
    for x in special() {
        points.extend(special().into_iter().map(|y| (x, y)));
    }
    assert_close(
        &[("the arctangent of y over x", |x, y| y.atan2(x))],
        &points,
    );
}

#[test]
fn the_logarithm_of_a_power_of_its_base_is_exact() {
    let tens = (-307..=308).map(|power| (format!("1e{power} 10"), power));
    let twos = (-1022..=1023).map(|power| (format!("{:e} 2", 2_f64.powi(power)), power));
    let threes = (0..=33).map(|power| (format!("{} 3", 3_i64.pow(power as u32)), power));
    let cases = tens.chain(twos).chain(threes);
    let cases: Vec<_> = cases
        .map(|(entry, power)| (entry, format!("{power}.0")))
        .collect();
    let body = r#"a list called words is entry split into words.
        Print "{the logarithm of {words's first as a float} to base {words's last as a float}:r}"."#;
    super::assert_answers("", body, &cases);
}

/// No float is nearer to a multiple of a right angle. glibc's answer is eight units out.
#[test]
fn the_hardest_angle_is_reduced_exactly() {
    let angle = format!("{:e}", 6381956970095103.0 * 2_f64.powi(797));
    let body = r#"Print "{the cosine of {entry as a float}:e}"."#;
    super::assert_answers("", body, &[(angle, "-4.687165924254628e-19".into())]);
}
