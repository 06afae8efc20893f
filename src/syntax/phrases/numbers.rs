//! Mathematics and random numbers.

use super::{Phrase, suffix, value};

#[rustfmt::skip]
pub const ROWS: &[Phrase] = &[
    value("the square root of <amount>", &["square root"]),
    value("the floor of <amount>", &["same number", "floor of float", "floor of value"]),
    value("the ceiling of <amount>", &["same number", "ceiling of float", "ceiling of value"]),
    suffix("rounded", &["same number", "rounded float", "rounded value"]),
    suffix("raised to [the power [of]] <exponent>", &["number power", "float power", "value power"]),
    value("the least of <amount> and <amount>", &["lesser", "least float", "least value"]),
    value("the greatest of <amount> and <amount>", &["greatest number", "greatest float", "greatest value"]),

    value("pi", &["pi"]),
    value("the exponential of <amount>", &["e to the"]),
    value("the [natural] logarithm of <amount>", &["natural logarithm"]),
    value("the logarithm of <amount> to [the] base <base>", &["logarithm to base"]),
    value("the sine of <angle>", &["sine"]),
    value("the cosine of <angle>", &["cosine"]),
    value("the tangent of <angle>", &["tangent"]),
    value("the arcsine of <amount>", &["arcsine"]),
    value("the arccosine of <amount>", &["arccosine"]),
    value("the arctangent of <amount>", &["arctangent"]),
    value("the arctangent of <amount> over <amount>", &["arctangent of ratio"]),

    suffix("random bytes", &["random bytes"]),
    value("a random number (from <lowest> to|between <lowest> and) <highest>", &["random number"]),
];
