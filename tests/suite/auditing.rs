//! What a person reads must be what runs: the NASM listing, the list of system calls, and `-g`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::harness::{Folder, project, sources_in};
use crate::target::assert_reassembles;

pub const GREETER: &str = r#"To 'count down' with a number called steps.
    If steps is 0 then,
        Print "lift-off",
        Return a number, 0.
    Print "{steps} to go".
    Return a number, {'count down' of {steps subtract 1}} multiply 3 add 1.

a number called start is arguments's count add 1.
a number called total is 'count down' of start.
Print total.
"#;

/// What a backtrace shows of its two innermost calls, with each set of flags.
pub const GREETER_ARGUMENTS: [(&[&str], [&str; 2]); 2] = [
    (&["-g"], ["", ""]),
    (&["-g", "-O0"], ["steps=0", "steps=1"]),
];

fn emit(source: &str, what: &str) -> String {
    let folder = Folder::new();
    folder.write("main.vox", source);
    folder.vox(&["main.vox", what, "-o", "-"]).run().success()
}

fn test_programs() -> Vec<PathBuf> {
    let topics = fs::read_dir(project("tests/programs")).unwrap();
    let mut sources: Vec<_> = topics
        .flat_map(|topic| sources_in(&topic.unwrap().path()))
        .collect();
    sources.retain(|source| source.with_extension("expected").exists());
    sources.sort();
    sources
}

/// Builds `main` and `main.asm`, holds nasm to the same bytes, and links `linked`.
fn rebuild(folder: &Folder, source: &Path, flags: &[&str]) {
    println!("{} {flags:?}", source.display());
    folder
        .vox(flags)
        .arg(source)
        .args(["--keep-asm", "-o", "main"])
        .run()
        .success();
    let listing = folder
        .names()
        .into_iter()
        .find(|name| name.ends_with(".asm"))
        .unwrap();
    assert_reassembles(folder, &listing, &folder.read("main"));
    let script = r#"nasm -f elf64 -w+error "$0" -o main.o && ld --fatal-warnings main.o -o main"#;
    folder
        .tool("sh")
        .args(["-c", script, &listing])
        .run()
        .success();
}

#[test]
#[ignore = "needs nasm and ld"]
fn nasm_rebuilds_every_test_program() {
    for source in test_programs() {
        let folder = Folder::new();
        rebuild(&folder, &source, &[]);
        let sidecar = |extension| fs::read(source.with_extension(extension)).unwrap_or_default();
        let text = |extension| String::from_utf8(sidecar(extension)).unwrap();
        let job = folder
            .program("main")
            .args(text("args").lines())
            .stdin(sidecar("stdin"));
        let ran = job.time_limit(30).run();
        assert_eq!(
            ran.status.code(),
            Some(text("exit").trim().parse().unwrap_or(0)),
            "{ran:?}"
        );
        assert!(ran.stdout == sidecar("expected"), "{ran:?}");
    }
}

/// Not run: some of them are meant to be process 1.
#[test]
#[ignore = "needs nasm and ld"]
fn nasm_rebuilds_every_example() {
    for source in sources_in(&project("examples")) {
        for flags in [&[][..], &["-O0"]] {
            rebuild(&Folder::new(), &source, flags);
        }
    }
}

#[test]
#[ignore = "needs nasm and ld"]
fn no_name_or_text_can_break_out_of_the_listing() {
    let folder = Folder::new();
    let source = "To rax with a number called n. If n is 0 then, Return a number, 0. \
        Return a number, {rax of {n subtract 1}} multiply n.\n\n\
        Print \"%define \\\"q\\\" `x` é\u{202E}\t; \\\\\". (ends in \\\n\
        ) Print {rax of arguments's count}.\n";
    folder.write("a\nmov eax, 1 \\.vox", source);
    rebuild(&folder, &folder.path("a\nmov eax, 1 \\.vox"), &["-O0"]);
    let printed = folder.program("main").run().success();
    assert_eq!(printed, "%define \"q\" `x` é\u{202E}\t; \\\n0\n");
}

#[test]
fn the_listing_reads_in_the_order_and_words_of_the_source() {
    let listing = emit(GREETER, "--emit=asm");
    let mut rest = listing.as_str();
    for expected in [
        "; The system calls that this code can make:",
        ";     write\n",
        "_start:",
        "; main.vox:9: a number called total is 'count down' of start",
        "\nprogram.count_down:\n",
        "; main.vox:5: Print \"{steps} to go\"",
        "Support routines",
        "; write\n",
        "db \"lift-off",
    ] {
        let found = rest
            .find(expected)
            .unwrap_or_else(|| panic!("no {expected:?} in its place:\n{listing}"));
        rest = &rest[found..];
    }
}

#[test]
fn only_the_system_calls_that_a_program_can_make_are_listed() {
    let listed = emit("Print \"Hello\".", "--emit=syscalls");
    assert_eq!(listed, "exit_group\nwrite\n");
}

#[test]
#[ignore = "needs strace"]
fn strace_sees_no_system_call_that_is_not_listed() {
    let topics = ["files", "time", "memory", "processes", "arguments"];
    let is_chosen = |source: &PathBuf| {
        topics
            .iter()
            .any(|topic| source.parent().unwrap().ends_with(topic))
    };
    let mut all_seen = BTreeSet::new();
    for source in test_programs().into_iter().filter(is_chosen) {
        let folder = Folder::new();
        drop(folder.build_file(&source, &[]));
        let listed = folder
            .vox(&["--emit=syscalls", "-o", "-"])
            .arg(&source)
            .run()
            .success();
        let sidecar =
            |extension| fs::read_to_string(source.with_extension(extension)).unwrap_or_default();
        let strace = folder
            .shell(r#"exec strace -qq -e signal=none -o trace ./main "$@""#)
            .arg("sh");
        // Some programs are meant to fail: only their calls matter here.
        let _ = strace
            .args(sidecar("args").lines())
            .stdin(sidecar("stdin"))
            .time_limit(60)
            .run();
        let trace = String::from_utf8_lossy(&folder.read("trace")).into_owned();
        // The first line is strace starting the program. After another, some other program runs.
        let names = trace
            .lines()
            .skip(1)
            .map(|line| line.split('(').next().unwrap());
        for name in names {
            assert!(
                listed.lines().any(|line| line == name),
                "{}: {name}",
                source.display()
            );
            all_seen.insert(name.to_owned());
            if name == "execve" {
                break;
            }
        }
    }
    assert!(all_seen.len() >= 10, "{all_seen:?}");
}

#[test]
fn debugging_tables_change_nothing_that_is_loaded() {
    const FILE_HEADER: usize = 64;
    let [plain, debuggable] = [&[][..], &["-g"]].map(|flags| {
        let folder = Folder::new();
        assert_eq!(
            folder.build(GREETER, flags).run().success(),
            "2 to go\n1 to go\nlift-off\n4\n"
        );
        folder.read("main")
    });
    assert!(debuggable.len() > plain.len());
    assert!(debuggable[FILE_HEADER..plain.len()] == plain[FILE_HEADER..]);
}

fn gdb(source: &str, flags: &[&str], commands: &[&str]) -> String {
    let folder = Folder::new();
    drop(folder.build(source, flags));
    let commands = commands.iter().flat_map(|command| ["-ex", command]);
    folder
        .shell(r#"exec gdb -nx -batch "$@" ./main"#)
        .arg("sh")
        .args(commands)
        .run()
        .success()
}

#[test]
#[ignore = "needs gdb"]
fn gdb_stops_at_a_line_and_names_the_callers() {
    for (flags, [inner, outer]) in GREETER_ARGUMENTS {
        let said = gdb(GREETER, flags, &["break main.vox:3", "run", "backtrace"]);
        let frames: Vec<_> = said.lines().filter(|line| line.starts_with('#')).collect();
        assert!(
            frames[0].ends_with(&format!("count down ({inner}) at main.vox:3")),
            "{said}"
        );
        assert!(
            frames[1].ends_with(&format!("count down ({outer}) at main.vox:6")),
            "{said}"
        );
        assert!(frames.last().unwrap().ends_with("at main.vox:9"), "{said}");
    }
}

/// The optimiser leaves neither function a symbol.
const INLINED: &str = r#"To inner with a number called amount.
    Print "inner {amount}".

To 'the middle' with a number called amount.
    Print "middle".
    inner of amount add 1.
    Print "done".

'the middle' of arguments's count.
"#;

#[test]
#[ignore = "needs gdb"]
fn gdb_shows_a_frame_for_each_inlined_call() {
    assert!(!emit(INLINED, "--emit=asm").contains("program.inner"));
    for place in ["break main.vox:2", "break inner"] {
        let said = gdb(INLINED, &["-g"], &[place, "run", "backtrace"]);
        let frames = said.lines().filter_map(|line| line.strip_prefix('#'));
        let frames: Vec<_> = frames.collect();
        let expected = [
            "0  inner () at main.vox:2",
            "1  the middle () at main.vox:6",
            "2  start () at main.vox:9",
        ];
        assert_eq!(frames, expected, "{said}");
    }
}

#[test]
fn the_listing_names_inlined_functions() {
    let listing = emit(INLINED, "--emit=asm");
    assert!(
        listing.contains("; in 'inner', inlined\n    ; main.vox:2: Print"),
        "{listing}"
    );
}

#[test]
#[ignore = "needs gdb"]
fn gdb_steps_into_functions_and_over_support_routines() {
    let said = gdb(
        GREETER,
        &["-g", "-O0"],
        &[
            "break main.vox:5",
            "run",
            "delete",
            "step",
            "step",
            "step",
            "step",
        ],
    );
    let lines = said
        .lines()
        .filter_map(|line| line.split_once('\t')?.0.parse().ok());
    let mut lines: Vec<u32> = lines.filter(|&line| line != 1).collect();
    lines.dedup();
    assert_eq!(lines[..4], [5, 6, 2, 5], "{said}");
}

#[test]
#[ignore = "needs gdb"]
fn the_stack_unwinds_from_every_instruction() {
    let folder = Folder::new();
    drop(folder.build(GREETER, &["-g"]));
    folder.write(
        "commands",
        "starti\nwhile $_isvoid($_exitcode)\nbacktrace -1\nstepi\nend\n",
    );
    let said = folder
        .shell("gdb -nx -batch -x commands ./main")
        .time_limit(60)
        .run()
        .success();
    let outermost: Vec<_> = said.lines().filter(|line| line.starts_with('#')).collect();
    assert!(outermost.len() > 100, "{said}");
    let function = |frame: &str| {
        frame
            .split(" (")
            .next()?
            .rsplit(' ')
            .next()
            .map(String::from)
    };
    for frame in &outermost {
        assert_eq!(function(frame), function(outermost[0]), "{frame}");
    }
}

#[test]
#[ignore = "needs objdump"]
fn objdump_names_the_functions() {
    let folder = Folder::new();
    drop(folder.build(GREETER, &["-g"]));
    let dumped = folder.tool("objdump").args(["-d", "--dwarf", "main"]).run();
    assert_eq!(dumped.stderr, "");
    assert!(dumped.success().contains(" <count down>:\n"));
}

#[test]
fn raw_system_calls_are_listed_by_name_unless_chosen_at_run_time() {
    let listed = |source: &str, level: &str| {
        let folder = Folder::new();
        folder.write("main.vox", source);
        let flags = ["main.vox", "--emit=syscalls", "--allow-system-calls", level];
        let listed = folder.vox(&flags).run().success();
        ["any", "getpid", "getuid", "getgid"]
            .map(|name| listed.lines().any(|it| it.starts_with(name)))
    };
    let known = "To ask with a number called code. Make system call code.\n\n\
        Make system call 39.\nMake system call 102.\nask of 39.\nask of 104.\n";
    for level in ["-O0", "-O2"] {
        assert_eq!(listed(known, level), [false, true, true, true]);
        let unknown = format!("{known}ask of arguments's count.\n");
        assert_eq!(listed(&unknown, level), [true; 4]);
    }
}

#[test]
#[ignore = "needs gdb"]
fn gdb_knows_the_unit_by_the_name_of_the_program() {
    let said = gdb(GREETER, &["-g"], &["info sources"]);
    assert!(said.contains("/main.vox"), "{said}");
    assert!(!said.contains("runtime/"), "{said}");
}
