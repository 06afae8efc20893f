//! Files, paths and filesystems.

use super::{Phrase, condition, sentence, value};

#[rustfmt::skip]
pub const ROWS: &[Phrase] = &[
    sentence(
        "open [a] [file] (for reading & called <result> & at <path or descriptor: 0 to 2147483647>)",
        &["open path for reading", "open descriptor for reading"],
    ),
    sentence(
        "open [a] [file] (for writing & called <result> & at <path or descriptor: 0 to 2147483647>)",
        &["open path for writing", "open descriptor for writing"],
    ),
    sentence(
        "open [a] [file] (for appending & called <result> & at <path or descriptor: 0 to 2147483647>)",
        &["open path for appending", "open descriptor for writing"],
    ),
    sentence("close [the file] <file>", &["close file"]),
    value("[the] (standard input|input|stdin)", &["standard input"]),

    sentence("read from <file> into <buffer>", &["read into"]),
    sentence("read [a] line from <file> into <buffer>", &["read line into"]),
    sentence("write <text> to <file>", &["write text", "write buffer"]),
    sentence("write (a|an) newline {\"\n\"} to <file>", &["write text"]),
    sentence("seek <file> to line <line>", &["seek to line"]),
    sentence("seek <file> to (byte|bytes) <position>", &["seek to byte"]),

    condition("is [not] available", &["path is available"]).claiming_its_words(),
    sentence("delete [the] [file [called]] <path>", &["delete file"]),
    sentence("create [a|the] directory called <path>", &["make directory"]),
    sentence("remove [the] directory [called] <path>", &["remove directory"]),
    sentence("change [the] directory to <path>", &["change directory"]),
    sentence("create [a] symbolic link from <target> to <path>", &["make symbolic link"]),
    sentence(
        "create [a] device node called <path> with type <type> major <major> minor <minor>",
        &["make device node"],
    ),

    sentence("mount <source> at <target> with type <type>", &["mount filesystem"]),
    sentence(
        "mount <source> at <target> with type <type> with options <options>",
        &["mount with options"],
    ),
    sentence("(unmount|umount) <target>", &["unmount filesystem"]),
    sentence("(unmount|umount) <target> lazily", &["unmount lazily"]),
    sentence("pivot root to <path> with old root <old path>", &["pivot root"]),
];
