//! The command line, the environment and the latest failure.

use super::{Phrase, sentence, value};

#[rustfmt::skip]
pub const ROWS: &[Phrase] = &[
    value("[the] (arguments|argument) ['s] count", &["argument count"]),
    value("[the] (arguments|argument) 's name", &["program name"]),
    value("[the] (arguments|argument) 's first", &["first argument"]),
    value("[the] (arguments|argument) 's second", &["second argument"]),
    value("[the] (arguments|argument) 's last", &["last argument"]),
    value("[the] (arguments|argument) 's empty", &["no arguments"]),
    value("[the] (arguments|argument) 's all", &["all arguments"]),
    value("[the] (arguments|argument) 's raw", &["raw arguments"]),
    value("[the] (arguments|argument) has <text>", &["arguments have"]),
    value("[the] argument at <position...>", &["argument at"]),

    value("[the] environment ('s|[variable]) count", &["environment count"]),
    value("[the] environment 's first", &["first environment entry"]),
    value("[the] environment 's last", &["last environment entry"]),
    value("[the] environment 's empty", &["environment is empty"]),
    value("[the] environment [variable] at <position...>", &["environment at"]),
    value("[the] environment ('s|[variable]) <name>", &["environment variable"]),
    value("[the] environment ('s|[variable]) <name> exists", &["environment has"]),
    sentence("set [the] environment ('s|[variable]) <name> to <text>", &["set variable"]),
    sentence("unset [the] environment ('s|[variable]) <name>", &["unset variable"]),

    value("[the] error 's reason", &["failure reason"]),
    value("[the] error 's number", &["failure number"]),
];
