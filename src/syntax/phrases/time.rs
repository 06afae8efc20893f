//! Clocks, timers and waiting.

use super::{Phrase, sentence, value};

#[rustfmt::skip]
pub const ROWS: &[Phrase] = &[
    value("[the] current time", &["current time"]),
    value("[the] current time in nanoseconds", &["current nanoseconds"]),
    value("the steady time in nanoseconds", &["steady nanoseconds"]),
    sentence("get [the] current time into <result>", &["current time"]),
    sentence("(start|begin) <timer>", &["start timer"]),
    sentence("(stop|finish) <timer>", &["stop timer"]),
    sentence(
        "(wait|sleep) [for] <amount> (seconds|second)",
        &["wait seconds", "wait fractional seconds"],
    ),
    sentence(
        "(wait|sleep) [for] <amount> (milliseconds|millisecond)",
        &["wait milliseconds", "wait fractional milliseconds"],
    ),
];
