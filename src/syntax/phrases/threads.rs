//! Threads and channels. The checker types these rows itself, in `check/infer/threads/`.

use super::{Phrase, sentence, value};

#[rustfmt::skip]
pub const ROWS: &[Phrase] = &[
    sentence("start [a] thread called <result> running <call> {0}", &["start thread"]),
    sentence("start [a] thread running <call> {0}", &["start thread"]),
    sentence("wait until <thread> has finished", &["await thread"]),
    // It is a value so that `send ... without waiting`, which is longer, can win.
    value("send <item> to <channel...>", &["send number"]),
    sentence("receive <result> from <channel> (without waiting {false}|{true})", &["receive item"]),
];
