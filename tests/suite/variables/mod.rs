//! What a plain gdb shows of a program's variables, with `-g -O0`. `emulated` runs the checks that
//! take a machine on the others too.

use goblin::elf::Elf;
use vox::abi::Machine;

use crate::cross::debugging::gdb_for;
use crate::harness::Folder;

const EVERY_TYPE: &str = include_str!("every_type.vox");
const CALLS: &str = include_str!("calls.vox");
const GONE: &str = "<optimized out>";

/// The checking allocator spoils what is freed, so a stale value cannot pass for a right one.
const FLAGS: &[&str] = &["-g", "-O0", "--check-heap", "--verify"];

/// Goes through pairs of a command and what it must print, in any order of lines. `at WORDS` runs to
/// the line that holds those words. What a command that moves prints is not compared.
fn assert_session(machine: Machine, source: &str, session: &[(&str, &str)]) {
    let mut commands = String::from("set print address off\nset width 0\n");
    for (command, _) in session {
        let command = match command.strip_prefix("at ") {
            Some(words) => {
                let line = source.lines().position(|it| it.contains(words)).unwrap();
                format!("tbreak main.vox:{}\ncontinue", line + 1)
            }
            None => command.replace("print ", "output "),
        };
        commands += &format!("echo \\n@\\n\n{command}\n");
    }
    let said = gdb_for(machine, source, FLAGS, &(commands + "echo \\n@\\n\nkill\n"));
    let answers: Vec<_> = said.split("\n@\n").skip(1).collect();
    assert_eq!(answers.len(), session.len() + 1, "{said}");
    fn lines(text: &str) -> Vec<&str> {
        let mut lines: Vec<_> = text.lines().collect();
        lines.sort_unstable();
        lines
    }
    for (&(command, wanted), answer) in session.iter().zip(answers) {
        if !wanted.is_empty() {
            assert_eq!(lines(answer), lines(wanted), "{command}\n{said}");
        }
    }
}

pub fn gdb_shows_every_type(machine: Machine) {
    let numbered = (1..=100).map(|n| format!("[{n}] = \"{n}\", "));
    let lines = format!(
        "{{length = 101, {}... = {{<No data fields>}}}}",
        String::from_iter(numbered)
    );
    #[rustfmt::skip]
    let session = [
        ("print ann", "{value = unavailable}"),
        ("tbreak main", ""),
        ("continue", ""),
        ("print 'big total'", GONE),
        ("at done", ""),
        ("set charset UTF-8", ""),
        ("print 'big total'", "5000000000"),
        ("print ratio", "-2.5"),
        ("print ready", "true"),
        ("print title", r#""café 1""#),
        ("print blank", r#""""#),
        ("print data", r#"{length = 3, bytes = "abc"}"#),
        ("print drained", "{length = 0}"),
        ("print anything", r#"{text = "some"}"#),
        ("print absent", "{value = nothing}"),
        ("print shade", "green"),
        ("print pair", r#"{first = 1, second = "a"}"#),
        ("print spot", "{x = 0, y = 4}"),
        ("print ann", r#"{name = "Ann", full age = 30, home = {x = 0, y = 4}, extra = {float = 1.5}, friends = {length = 1, [1] = {name = "Bob", full age = 0, home = {x = 0, y = 0}, extra = {value = nothing}, friends = {length = 0}}}}"#),
        ("print ann.'full age' + ann.home.y", "34"),
        ("print ann.friends.'[1]'.name", r#""Bob""#),
        ("print unfilled", "{length = 0}"),
        ("print scores", "{length = 3, elements = {1, 2, 3}}"),
        ("print scores.elements[1]", "1"),
        ("print names", r#"{length = 2, [1] = "ann", [2] = "bob"}"#),
        ("print grid", "{length = 2, [1] = {length = 1, elements = {1.5}}, [2] = {length = 0}}"),
        ("print mixed", r#"{length = 6, [1] = {number = 1}, [2] = {text = "two"}, [3] = {float = 3.5}, [4] = {boolean = true}, [5] = {list = {length = 2, [1] = {number = 4}, [2] = {text = "five"}}}, [6] = {value = nothing}}"#),
        ("print grown", r#"{length = 2, [1] = {number = 1}, [2] = {text = "two"}}"#),
        ("print queue", r#"{length = 3, [1] = {text = "one"}, [2] = {number = 2}, [3] = {text = "three"}}"#),
        ("print points", "{length = 2, elements = {{x = 0, y = 4}, {x = 0, y = 4}}}"),
        ("print shades", "{length = 2, elements = {green, red}}"),
        ("print ages", r#"{length = 4, [1] = {key = "ann", number = 3}, [2] = {key = "a long key here", text = "x"}, [3] = {key = "", float = 2.5}, [4] = {key = "seven77", list = {length = 1, elements = {1}}}}"#),
        ("print places", "{length = 1, [1] = {key = 12, thing = {point = {x = 0, y = 4}}}}"),
        ("print source", "{state = closed}"),
        ("print lines", &lines),
    ];
    assert_session(machine, EVERY_TYPE, &session);
}

pub fn gdb_shows_what_is_in_scope_and_nothing_stale(machine: Machine) {
    let (label, seen) = (
        r#"label = "n7! and more""#,
        "seen = {length = 1, elements = {1}}",
    );
    let arguments = "the name = \"n7\"\nratio = 2.5";
    let holder = r#"holder = {length = 2, [1] = {list = {length = 1, elements = {1}}}, [2] = {text = "n7! and more"}}"#;
    let earlier = format!("total = 1\n{label}\n{seen}\n{holder}");
    let withheld = |name| format!("{name} = {{value = unavailable}}");
    #[rustfmt::skip]
    let session = [
        ("at work of", ""),
        ("step", ""),
        ("info args", arguments),
        ("info locals", "No locals."),
        ("print total", "7"),

        ("at in extend", ""),
        ("info args", &format!("{label}\n{seen}")),
        ("print words", r#"{length = 2, [1] = "one", [2] = "two"}"#),
        ("up", ""),
        ("print 'the name'", r#""n7""#),
        ("info locals", &format!("total = 1\nlabel = {GONE}\n{seen}")),

        ("at in the branch", ""),
        ("info locals", &format!("{earlier}\ninner = \"inside\"")),
        ("at in pushed", ""),
        ("up", ""),
        ("info locals", &format!("{earlier}\n{}", withheld("pile"))),
        ("at after the last uses", ""),
        ("info locals", &format!("{earlier}\npile = {{items = {{length = 1, elements = {{2}}}}}}")),

        ("at in the second loop", ""),
        ("print item", r#""one""#),
        ("at in the changeable loop", ""),
        ("info locals -q ^word", &format!("word = \"one 7\"\n{}", withheld("words"))),
        ("print alias.'[1]'", r#""one""#),
        ("at after the loops", ""),
        ("info locals -q ^word", r#"words = {length = 2, [1] = "one 7", [2] = "two 7"}"#),

        ("tbreak depth if level == 0", ""),
        ("continue", ""),
        ("backtrace 3", "#0  depth (level=0) at main.vox:32\n#1  depth (level=1) at main.vox:33\n#2  depth (level=2) at main.vox:33"),

        ("at in longer", ""),
        ("info args", r#"start = "once""#),
        ("print story", GONE),
        ("at in longer", ""),
        ("print story", r#""once more""#),
        ("up", ""),
        ("info args", r#"middle = "once more""#),
    ];
    assert_session(machine, CALLS, &session);
}

#[test]
#[ignore = "needs gdb"]
fn every_type() {
    gdb_shows_every_type(Machine::HOST);
}

#[test]
#[ignore = "needs gdb"]
fn scopes_and_loans() {
    gdb_shows_what_is_in_scope_and_nothing_stale(Machine::HOST);
}

#[test]
#[ignore = "needs gdb"]
fn a_thread_shows_its_own_variables_and_a_channel_shows_none() {
    let source = "To work with a list called words.\n    a channel of texts called pipe with room for 1.\n    \
        Send words's first to pipe. (here)\n\nStart a thread called one running work of [\"fig\"].\nWait until one has finished.\n";
    let session = [
        ("at here", ""),
        ("info args", r#"words = {length = 1, [1] = "fig"}"#),
        ("info locals", "pipe = {<No data fields>}"),
    ];
    assert_session(Machine::HOST, source, &session);
}

#[test]
#[ignore = "needs gdb"]
fn a_name_that_two_files_have_means_the_one_in_sight() {
    let folder = Folder::new();
    let units =
        "Offer inches.\na number called factor is 12.\n\nTo inches. Return a number, factor.\n";
    folder.write("units.vox", units);
    let main = "see \"./units.vox\".\na text called factor is \"mine\".\nTo go. Print \"{inches} {factor}\".\n\ngo.\n";
    drop(folder.build(main, FLAGS));
    let commands = ["break inches", "run", "print factor", "up", "print factor"];
    let commands = commands.into_iter().flat_map(|it| ["-ex", it]);
    let gdb = folder.tool("gdb").args(["-nx", "-batch", "./main"]);
    let said = gdb.args(commands).run().success();
    assert!(
        said.contains("$1 = 12\n") && said.contains("$2 = \"mine\"\n"),
        "{said}"
    );
}

#[test]
#[ignore = "needs gdb"]
fn the_program_sees_what_gdb_sets() {
    let source = "a number called x is 1.\nSet x to x add 1.\nPrint x.\n";
    let session = [
        ("at add", ""),
        ("set var x = 40", ""),
        ("next", ""),
        ("print x", "41"),
    ];
    assert_session(Machine::HOST, source, &session);
}

/// From before its prologue until it has returned.
#[test]
#[ignore = "needs gdb"]
fn at_every_instruction_a_variable_is_right_or_withheld() {
    let source = "To shout with a number called n.\n    a text called word is \"w{n}\".\n    Return a number, word's length.\n\n\
        Print shout of 1.\nPrint shout of 2.\n";
    let commands = "break main.vox:6\ncontinue\ntbreak *shout\ncontinue\n\
        while $_caller_is(\"shout\", 0)\ninfo args\ninfo locals\nnexti\nend\nkill\n";
    let said = gdb_for(Machine::HOST, source, FLAGS, commands);
    for (start, right) in [("n = ", "2"), ("word = ", "\"w2\"")] {
        let mut shown: Vec<_> = said
            .lines()
            .filter_map(|it| it.strip_prefix(start))
            .collect();
        shown.dedup();
        assert!(shown.ends_with(&[right, GONE]), "{said}");
        assert!(shown.iter().all(|it| [right, GONE].contains(it)), "{said}");
    }
}

#[test]
fn each_global_has_a_symbol_on_every_machine() {
    let source = "a number called 'the count' is arguments's count.\n\n\
        To grow-by with a number called n.\n    Set 'the count' to 'the count' multiply 3.\n    \
        If n is greater than 0 then, grow-by of {n subtract 1}.\n    Print 'the count'.\n\ngrow-by of 'the count'.\n";
    for machine in Machine::LINUX {
        let folder = Folder::new();
        drop(folder.build_for(machine, source, &["-g"]));
        let bytes = folder.read("main");
        let elf = Elf::parse(&bytes).unwrap();
        let mut symbols = elf.syms.iter();
        let symbol = symbols.find(|it| &elf.strtab[it.st_name] == "the count");
        assert!(symbol.is_some_and(|it| it.st_size >= 8), "{machine:?}");
    }
}
