//! Files, paths and filesystems.

use super::{Phrase, condition, destination, sentence, sequence, value};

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
    sentence(
        "open [a] (new {true}|{false}) [file] \
         (for (writing {false} {false}|reading and writing {true} {false}|appending {false} {true}) \
         & called <result> & at <path>) with permissions <mode: 0 to 4095>",
        &["open path with mode"],
    ),
    sentence(
        "open [a] new [file] \
         (for (writing {false} {false}|reading and writing {true} {false}|appending {false} {true}) \
         & called <result> & at <path>)",
        &["open new path"],
    ),
    sentence(
        "open [an] existing [file] \
         (for (writing {false} {false}|reading and writing {true} {false}|appending {false} {true}) \
         & called <result> & at <path>)",
        &["open existing path"],
    ),
    sentence("open [an] existing [file] (for reading & called <result> & at <path>)", &["open path for reading"]),
    sentence("create [a] temporary file called <result>", &["temporary file"]),
    value("a new temporary (file {false}|directory {true})", &["temporary path"]),
    value("a new temporary (file {false}|directory {true}) in <folder>", &["temporary path in"]),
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
    sentence("read exactly <count> (bytes|byte) from <file> into <buffer>", &["read exactly"]),
    sentence(
        "read (at most <count> (bytes|byte)|what has arrived {65536}) from <file> into <buffer>",
        &["read at most"],
    ),
    value("the contents of [the file] <path>", &["contents of path", "rest of file"]),
    sequence("the file <path>", &["file to be read"]),
    sentence("write <text> to the file <path>", &["write to path", "write text"]),
    destination("the file <path>", &["append to path"]),
    sentence("replace the file <path> with <text>", &["replace path"]),
    sentence("write <text> to <file>", &["write text", "write buffer"]),
    sentence("write (a|an) newline {\"\n\"} to <file>", &["write text"]),
    sentence("seek <file> to line <line>", &["seek to line"]),
    sentence("seek <file> to (byte|bytes) <position>", &["seek to byte"]),
    sentence("truncate [the file] <path> to <size> (bytes|byte)", &["truncate path", "truncate file"]),
    sentence(
        "lock <file> (for reading {true}|[for writing] {false}) (without waiting {false}|{true})",
        &["lock file"],
    ),
    sentence("unlock <file>", &["unlock file"]),

    condition("is [not] available", &["path is available"]).claiming_its_words(),
    sentence("delete [the] file [called] <path>", &["delete file"]),
    // This ties with the next, which would take it for a call, and so must come before it.
    sentence("remove the (time-out|timeout) (of|from) <file>", &["remove time-out"]),
    sentence(BARE_REMOVAL, &["delete file"]),
    sentence("create [a|the] directory called <path>", &["make directory"]),
    sentence("create [a|the] directory called <path> with [its] parents", &["make directories"]),
    sentence(
        "create [a|the] directory called <path> with permissions <mode: 0 to 4095>",
        &["make directory with mode"],
    ),
    sentence("open [a] directory called <result> at <path>", &["open directory"]),
    sentence("open [a] directory called <result> at <path> inside <directory>", &["open directory inside"]),
    sentence("open [a] directory called <result> above <directory>", &["open directory above"]),
    sentence("remove [the] directory [called] <path>", &["remove directory"]),
    sentence("change [the] directory to <path>", &["change directory", "enter directory"]),
    sentence("create [a] symbolic link from <target> to <path>", &["make symbolic link"]),
    sentence("create [a] hard link from <target> to <path>", &["make hard link"]),
    sentence(
        "create [a] hard link from <target> inside <directory> to <path>",
        &["make hard link from inside"],
    ),
    sentence(
        "create [a] device node called <path> with type <type> major <major> minor <minor>",
        &["make device node"],
    ),
    sentence("rename [the file] <path> to <other path>", &["rename path"]),

    value("[the] current directory", &["current directory"]),
    value("[the] entries of <path>", &["directory entries", "entries of open directory"]),
    sentence(
        "examine [a] file called <result> at <path> (following links {true}|{false})",
        &["examine path"],
    ),
    sentence("examine [a] file called <result> at <path> inside <directory>", &["examine inside"]),
    value("[the] kind of <path>", &["kind of path", "kind of file"]),
    value("[the] kind of <path> following links", &["kind behind links"]),
    value("[the] link target of <path>", &["link target"]),
    value("the identity of <path>", &["path identity", "file identity"]),
    // The numbers are the facts of `runtime/sys/linux/status.vox`.
    value("the (file size {0}|link count {2}|device {3}) of <path>", &["path fact", "file fact"]),
    value(
        "(the (disk usage {1}|major number {4}|minor number {5})|[the] (permissions {6}|owner {7}|group {8})) \
         of <path>",
        &["path attribute", "file attribute"],
    ),
    value("the (modification {10}|access {12}|change {14}) time of <path>", &["path time", "file time"]),
    value(
        "the (modification {11}|access {13}|change {15}) time of <path> in nanoseconds",
        &["path fact", "file fact"],
    ),
    sentence(
        "change [the] permissions of <path> to <mode: 0 to 4095>",
        &["change permissions", "change file permissions"],
    ),
    sentence(
        "change [the] owner of ({true}|the link {false}) <path> to <user number: 0 to 4294967294>",
        &["change owner", "change file owner"],
    ),
    sentence(
        "change [the] group of ({true}|the link {false}) <path> to <group number: 0 to 4294967294>",
        &["change owning group", "change file group"],
    ),
    sentence(
        "change [the] (modification {false}|access {true}) time of ({true}|the link {false}) <path> to <time>",
        &["change path time", "change file time"],
    ),
    sentence(
        "change [the] (modification {false}|access {true}) time of ({true}|the link {false}) <path> \
         to <amount> nanoseconds",
        &["change path time finely", "change file time finely"],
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
