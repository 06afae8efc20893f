//! What an init sets up: the host name, limits, the umask, terminals, loop devices and the network.

use super::{Phrase, condition, sentence, suffix, value};

/// Puts the kernel's numbers for what can be limited between two parts of a pattern.
macro_rules! around_resources {
    ($before:literal, $after:literal) => {
        concat!(
            $before,
            " (processor time {0}|file size {1}|data size {2}|stack size {3}|core size {4}\
             |processes {6}|open files {7}|locked memory {8}|address space {9}|pending signals {11}\
             |message queues {12}|niceness {13}|real-time priority {14}) ",
            $after
        )
    };
}

#[rustfmt::skip]
pub const ROWS: &[Phrase] = &[
    value("the (host name|hostname)", &["host name"]),
    sentence("change [the] (host name|hostname) to <name>", &["change host name"]),
    value(around_resources!("the (hard {true}|[soft] {false}) limit on", ""), &["limit on"]),
    sentence(
        around_resources!(
            "change the (soft {true} {false}|hard {false} {true}|{true} {true}) limit on",
            "to <limit: -1 to 9223372036854775807>"
        ),
        &["change limit"],
    ),
    value("(my|the) umask", &["own umask"]),
    sentence("change [my|the] umask to <umask: 0 to 511>", &["change umask"]),

    condition("is [not] attached to a terminal", &["is a terminal"]),
    sentence("turn (on {true}|off {false}) the echo of <file>", &["set echo"]),
    value("the terminal (width {true}|height {false}) of <file>", &["terminal size"]),
    sentence(
        "change the terminal size of <file> to <width: 0 to 65535> by <height: 0 to 65535>",
        &["resize terminal"],
    ),
    value("the foreground group of <file>", &["foreground group"]),
    sentence("take [the] foreground of <file>", &["take foreground"]),
    sentence(
        "hand [the] foreground of <file> to process group <process group: 1 to 2147483647>",
        &["hand foreground"],
    ),

    sentence(
        "attach a (read-only {true}|{false}) loop device called <result> to <path>",
        &["attach loop device"],
    ),
    sentence("detach the loop device <path>", &["detach loop device"]),

    suffix("parsed as an IP address", &["parsed ip address"]),
    suffix("formatted as an IP address", &["formatted ip address"]),
    value(
        "the rtnetlink reply to type <type: 0 to 65535> with flags <flags: 0 to 65535> and body <text>",
        &["routing reply"],
    ),
];
