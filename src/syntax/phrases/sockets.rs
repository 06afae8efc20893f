//! What a server needs: sockets, waiting on many files, and opening a path that a stranger chose.

use super::{Phrase, property, sentence, value};

#[rustfmt::skip]
pub const ROWS: &[Phrase] = &[
    sentence(
        "listen on [a] (datagram {true}|{false}) socket called <result> at <address>",
        &["listening socket"],
    ),
    sentence(
        "connect [a] (datagram {true}|{false}) socket called <result> to <address>",
        &["connected socket"],
    ),
    sentence(
        "connect [a] (datagram {true}|{false}) socket called <result> to <address> waiting at most \
         <amount> ((seconds|second) {1000000000}|(milliseconds|millisecond) {1000000})",
        &["connected socket within"],
    ),
    sentence(
        "accept [a] connection called <result> from <socket> (without waiting {false}|{true})",
        &["accepted connection"],
    ),
    sentence("close [the] descriptor <descriptor>", &["close descriptor"]),
    sentence("finish writing to <socket>", &["finish writing"]),
    value(
        "send <text> (from byte <position>|{1}) to <socket> without waiting",
        &["offer text", "offer buffer"],
    ),
    sentence("read from <file> into <buffer> without waiting", &["read without waiting"]),
    sentence(
        "read [a] line from <file> into <buffer> without waiting",
        &["read line without waiting"],
    ),
    sentence(
        "set the (time-out|timeout) of <file> to \
         <amount> ((seconds|second) {1000000000}|(milliseconds|millisecond) {1000000})",
        &["set time-out"],
    ),

    sentence(
        "send [the] datagram <text> to <address> through <socket>",
        &["send datagram text", "send datagram buffer"],
    ),
    sentence("receive [a] datagram from <socket> into <buffer>", &["receive datagram"]),
    value("the datagram 's sender", &["datagram sender"]),

    property("local address", &["local address"]),
    property("local port", &["local port"]),
    property("peer address", &["peer address"]),

    sentence(
        "watch <file> for (reading and writing {true} {true}|reading {true} {false} \
         |writing {false} {true})",
        &["watch file"],
    ),
    sentence("stop watching <file>", &["stop watching"]),
    sentence("wait {-1} for [the] ready files called <result>", &["ready files"]),
    sentence(
        "wait at most <amount> ((seconds|second) {1000}|(milliseconds|millisecond) {1}) \
         for [the] ready files called <result>",
        &["ready files within"],
    ),
    sentence(
        "wait {-1} for [the] ready files called <new list> or a signal called <result>",
        &["ready files or signal"],
    ),
    sentence(
        "wait at most <amount> ((seconds|second) {1000}|(milliseconds|millisecond) {1}) \
         for [the] ready files called <new list> or a signal called <result>",
        &["ready files or signal within"],
    ),

    sentence(
        "open [a] [file] (for reading & called <result> & at <path> inside <folder>)",
        &["open inside"],
    ),
];
