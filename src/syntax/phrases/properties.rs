//! The properties that a routine works out. The checker knows the rest, such as a list's `length`.

use super::{Phrase, property};

#[rustfmt::skip]
pub const ROWS: &[Phrase] = &[
    property("absolute", &["absolute number", "absolute float", "absolute value"]),
    property("sign", &["number sign", "float sign"]),

    property("capacity", &["buffer capacity", "list capacity"]),
    property("full", &["buffer is full", "list is full"]),
    property("keys", &["map keys"]),
    property("values", &["map values"]),

    property("(size|length)", &["file size"]),
    property("descriptor", &["file descriptor"]),
    property("readable", &["file is readable"]),
    property("writable", &["file is writable"]),
    property("modified", &["file modified"]),
    property("accessed", &["file accessed"]),
    property("permissions", &["file permissions"]),

    property("year", &["time year"]),
    property("month", &["time month"]),
    property("day", &["time day"]),
    property("hour", &["time hour"]),
    property("minute", &["time minute"]),
    property("(second|seconds)", &["time second"]),
    property("unix", &["time unix"]),

    property("(duration|elapsed) [[in] (seconds|second)]", &["timer seconds"]),
    property("(duration|elapsed) [in] (milliseconds|millisecond)", &["timer milliseconds"]),
    property("(duration|elapsed) [in] microseconds", &["timer microseconds"]),
    property("(duration|elapsed) [in] nanoseconds", &["timer nanoseconds"]),
    property("start [time]", &["timer start time"]),
    property("end [time]", &["timer end time"]),
    property("running", &["timer is running"]),
];
