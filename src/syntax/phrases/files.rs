//! Files, paths and filesystems.

use super::{Phrase, condition, sentence, value};

/// With no word to say what goes, the checker takes a key or an element out of its collection.
pub const BARE_REMOVAL: &str = "delete [the] <path>";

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
    sentence(
        "open [a] [file] (for reading and writing & called <result> \
         & at <path or descriptor: 0 to 2147483647>)",
        &["open path for both", "open descriptor for both"],
    ),
    sentence("close [the file] <file>", &["close file"]),
    value("[the] (standard input|input|stdin)", &["standard input"]),
    value("[the] standard (output {1}|error {2})", &["standard stream"]),
    sentence(
        "redirect [the] standard (input {0}|output {1}|error {2}) (to|from) <file>",
        &["redirect stream"],
    ),
    sentence(
        "create [a] pipe with [a] reader called <new reader> and [a] writer called <new writer>",
        &["make pipe"],
    ),

    sentence("read from <file> into <buffer>", &["read into"]),
    sentence("read [a] line from <file> into <buffer>", &["read line into"]),
    sentence("write <text> to <file>", &["write text", "write buffer"]),
    sentence("write (a|an) newline {\"\n\"} to <file>", &["write text"]),
    sentence("seek <file> to line <line>", &["seek to line"]),
    sentence("seek <file> to (byte|bytes) <position>", &["seek to byte"]),

    condition("is [not] available", &["path is available"]).claiming_its_words(),
    sentence("delete [the] file [called] <path>", &["delete file"]),
    // This ties with the next, which would take it for a call, and so must come before it.
    sentence("remove the (time-out|timeout) (of|from) <file>", &["remove time-out"]),
    sentence(BARE_REMOVAL, &["delete file"]),
    sentence("create [a|the] directory called <path>", &["make directory"]),
    sentence("create [a|the] directory called <path> with [its] parents", &["make directories"]),
    sentence("remove [the] directory [called] <path>", &["remove directory"]),
    sentence("change [the] directory to <path>", &["change directory"]),
    sentence("create [a] symbolic link from <target> to <path>", &["make symbolic link"]),
    sentence(
        "create [a] device node called <path> with type <type> major <major> minor <minor>",
        &["make device node"],
    ),
    sentence("rename [the file] <path> to <other path>", &["rename path"]),

    value("[the] current directory", &["current directory"]),
    value("[the] entries of <path>", &["directory entries"]),
    value("[the] kind of <path> (following links {true}|{false})", &["path kind"]),
    value("[the] link target of <path>", &["link target"]),
    value("[the] permissions of <path>", &["path permissions"]),
    value("[the] owner of <path>", &["path owner"]),
    value("[the] group of <path>", &["path group"]),
    sentence("change [the] permissions of <path> to <mode: 0 to 4095>", &["change permissions"]),
    sentence("change [the] owner of <path> to <user number: 0 to 4294967294>", &["change owner"]),
    sentence(
        "change [the] group of <path> to <group number: 0 to 4294967294>",
        &["change owning group"],
    ),
    sentence("sync [[the] disks]", &["sync disks"]),
    sentence("sync <file>", &["sync file"]),

    sentence("mount <source> at <target> with type <type>", &["mount filesystem"]),
    sentence(
        "mount <source> at <target> with type <type> with options <options>",
        &["mount with options"],
    ),
    sentence("(unmount|umount) <target>", &["unmount filesystem"]),
    sentence("(unmount|umount) <target> lazily", &["unmount lazily"]),
    sentence("pivot root to <path> with old root <old path>", &["pivot root"]),
    sentence("change root to <path>", &["change root"]),
    sentence("switch root to <path>", &["switch root"]),
];
