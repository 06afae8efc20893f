//! Processes, signals and the machine.

use super::{Phrase, sentence, value};

#[rustfmt::skip]
pub const ROWS: &[Phrase] = &[
    sentence("execute <path>", &["execute alone"]),
    sentence("execute <path> with arguments <list>", &["execute program"]),

    value("fork [[the] process]", &["fork process"]),
    value("reap any [child] [process] (without waiting {false}|{true})", &["reap any child"]),
    value(
        "reap any [child] [process] in my process group (without waiting {false}|{true})",
        &["reap in my group"],
    ),
    value(
        "reap any [child] [process] in process group <process group: 1 to 2147483647> \
         (without waiting {false}|{true})",
        &["reap in group"],
    ),
    value(
        "reap (process|child) <process number: 1 to 2147483647> (without waiting {false}|{true})",
        &["reap process"],
    ),
    value("the reaped status", &["reaped status"]),

    sentence(
        "send signal <signal: 0 to 64> to (process|child) <process number: 1 to 2147483647>",
        &["signal process"],
    ),
    sentence(
        "send signal <signal: 0 to 64> to process group <process group: 1 to 2147483647>",
        &["signal group"],
    ),
    sentence("send signal <signal: 0 to 64> to my process group", &["signal my group"]),
    sentence("send signal <signal: 0 to 64> to every process", &["signal every process"]),

    sentence("(shutdown|poweroff)", &["power off"]),
    sentence("(reboot|restart)", &["restart machine"]),
    sentence("halt", &["halt machine"]),
];
