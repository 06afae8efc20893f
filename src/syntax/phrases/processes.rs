//! Processes, signals and the machine.

use super::{Phrase, condition, sentence, value};

#[rustfmt::skip]
pub const ROWS: &[Phrase] = &[
    sentence("execute <path>", &["execute alone"]),
    sentence("execute <path> with arguments <list>", &["execute program"]),
    sentence("execute [the] command <name>", &["execute command alone"]),
    sentence("execute [the] command <name> with arguments <list>", &["execute command"]),
    sentence("run [the] command <name>", &["run command alone"]),
    sentence("run [the] command <name> given <text>", &["run command alone given"]),
    sentence("run [the] command <name> with arguments <list>", &["run command"]),
    sentence("run [the] command <name> with arguments <list> given <text>", &["run command given"]),
    value(
        "the output of the command <name> (given <text>|{\"\"}) (keeping its errors {true}|{false})",
        &["output of command alone"],
    ),
    value(
        "the output of the command <name> with arguments <list> (given <text>|{\"\"}) \
         (keeping its errors {true}|{false})",
        &["command output"],
    ),
    value("the exit status", &["exit status"]),
    value("the error output", &["error output"]),
    sentence(
        "pass <file> to the next program as descriptor <descriptor: 0 to 2147483646>",
        &["pass file"],
    ),

    value("fork [[the] process]", &["fork process"]),
    value(
        "reap any [child] [process] (noting stops {true}|{false}) (without waiting {false}|{true})",
        &["reap any child"],
    ),
    value(
        "reap any [child] [process] in my process group \
         (noting stops {true}|{false}) (without waiting {false}|{true})",
        &["reap in my group"],
    ),
    value(
        "reap any [child] [process] in process group <process group: 1 to 2147483647> \
         (noting stops {true}|{false}) (without waiting {false}|{true})",
        &["reap in group"],
    ),
    value(
        "reap (process|child) <process number: 1 to 2147483647> \
         (noting stops {true}|{false}) (without waiting {false}|{true})",
        &["reap process"],
    ),
    value("the reaped status", &["reaped status"]),
    value("the stopping signal", &["stopping signal"]),
    sentence("adopt orphans", &["adopt orphans"]),

    value("my [own] process number", &["own process number"]),
    value("my parent 's process number", &["parent process number"]),
    value("my process group number", &["own process group"]),
    value("my user number", &["own user number"]),
    value("my group number", &["own group number"]),
    sentence("change user to <user number: 0 to 4294967294>", &["change user"]),
    sentence("change group to <group number: 0 to 4294967294>", &["change group"]),
    value("my supplementary groups", &["supplementary groups"]),
    sentence("change [the|my] supplementary groups to <list>", &["change supplementary groups"]),
    sentence("start [a] new process group", &["start process group"]),
    sentence("start [a] new session", &["start session"]),
    sentence("start [a] new session with [the] terminal <file>", &["start session with terminal"]),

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
    sentence("catch signal <signal: 1 to 64>", &["catch signal"]),
    sentence("catch every signal", &["catch every signal"]),
    sentence("ignore signal <signal: 1 to 64>", &["ignore signal"]),
    sentence("restore signal <signal: 1 to 64>", &["restore signal"]),
    condition("is [not] being ignored", &["signal is ignored"]),
    sentence("wait for a signal [called <result>]", &["wait for signal"]),
    sentence(
        "wait at most <amount> \
         ((seconds|second) {1000000000}|(milliseconds|millisecond) {1000000}) \
         for a signal [called <result>]",
        &["wait for signal within", "wait for signal within fraction"],
    ),
    value(
        "(sighup {1}|sigint {2}|sigquit {3}|sigabrt {6}|sigkill {9}|sigusr1 {10}|sigusr2 {12}\
         |sigpipe {13}|sigalrm {14}|sigterm {15}|sigchld {17}|sigcont {18}|sigstop {19}\
         |sigtstp {20}|sigttin {21}|sigttou {22}|sigwinch {28}|sigpwr {30})",
        &["named signal"],
    ),

    sentence("load [the] kernel module <path> (with options <options>|{\"\"})", &["load module"]),
    sentence("(shutdown|poweroff)", &["power off"]),
    sentence("(reboot|restart)", &["restart machine"]),
    sentence("halt", &["halt machine"]),
];
