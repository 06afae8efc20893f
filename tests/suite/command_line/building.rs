//! Options, and what a build makes.

use std::collections::BTreeSet;

use goblin::elf::Elf;
use goblin::elf::program_header::{PT_DYNAMIC, PT_GNU_STACK, PT_INTERP};

use super::{assert_one_line, with_sources};
use crate::harness::{Folder, project};

#[test]
fn build_needs_no_path_and_writes_only_its_output() {
    let folder = with_sources();
    let built = folder
        .vox(&["hello.vox", "-o", "out"])
        .env("PATH", "")
        .run();
    assert_eq!((&*built.stderr.clone(), &*built.success()), ("", ""));
    assert_eq!(folder.names(), ["broken.vox", "hello.vox", "out"]);
    assert_eq!(folder.program("out").run().success(), "hello\n");
}

#[test]
#[ignore = "needs strace"]
fn build_starts_no_process() {
    let folder = with_sources();
    let script = "strace -f -e trace=%process \"$VOX\" hello.vox";
    let trace = folder.tool("sh").args(["-c", script]).run().stderr;
    let count = |call: &str| trace.lines().filter(|line| line.contains(call)).count();
    assert_eq!(count("execve("), 1, "{trace}");
    assert_eq!(count("fork("), 0, "{trace}");
    assert_eq!(count("CLONE_VM"), count("CLONE_THREAD"), "{trace}");
    assert_eq!(count("SIGCHLD"), 0, "{trace}");
}

#[test]
fn executable_is_static_and_nothing_is_both_writable_and_executable() {
    for example in ["examples/hello.vox", "examples/cat.vox"] {
        let folder = Folder::new();
        drop(folder.build_file(&project(example), &[]));
        let bytes = folder.read("main");
        let segments = Elf::parse(&bytes).unwrap().program_headers;
        let find = |kind| segments.iter().find(|segment| segment.p_type == kind);
        assert!(find(PT_INTERP).is_none() && find(PT_DYNAMIC).is_none());
        assert!(!find(PT_GNU_STACK).unwrap().is_executable());
        assert!(
            !segments
                .iter()
                .any(|each| each.is_write() && each.is_executable())
        );
    }
}

#[test]
fn same_source_gives_the_same_bytes_wherever_it_lies() {
    let folder = Folder::new();
    let source = std::fs::read(project("examples/cat.vox")).unwrap();
    folder.write("one.vox", &source);
    folder.write("deep/er/one.vox", &source);
    folder.vox(&["one.vox"]).run().success();
    folder
        .vox(&["deep/er/one.vox", "-o", "two"])
        .run()
        .success();
    assert_eq!(folder.read("one"), folder.read("two"));
}

#[test]
fn default_output_is_the_stem_in_the_current_folder() {
    for (flags, names) in [
        (&[][..], &["a.b", "src"][..]),
        (&["--target", "x86_64"], &["a.b", "src"]),
        (&["--emit-asm"], &["a.b.asm", "src"]),
        (&["--emit=asm"], &["a.b.asm", "src"]),
        (&["--emit=ir"], &["a.b.ir", "src"]),
        (&["--emit=syscalls"], &["src"]),
        (&["--keep-asm"], &["a.b", "a.b.asm", "src"]),
        (&["--keep-asm", "-o", "x"], &["a.b.asm", "src", "x"]),
        (&["-o", "first", "-o", "last"], &["last", "src"]),
    ] {
        let folder = Folder::new();
        folder.write("src/a.b.vox", "Print 1.");
        folder.vox(flags).arg("src/a.b.vox").run().success();
        assert_eq!(folder.names(), names, "with {flags:?}");
    }
}

#[test]
fn text_products_go_to_standard_output_with_a_dash() {
    for (flag, name) in [("--emit=asm", "hello.asm"), ("--emit=ir", "hello.ir")] {
        let folder = with_sources();
        let printed = folder.vox(&["hello.vox", flag, "-o", "-"]).run().success();
        assert_eq!(folder.names(), ["broken.vox", "hello.vox"]);
        folder.vox(&["hello.vox", flag]).run().success();
        assert!(printed.contains("hello"), "{printed}");
        assert_eq!(printed.as_bytes(), folder.read(name));
    }
}

#[test]
fn optimiser_can_be_turned_off() {
    let folder = Folder::new();
    folder.write(
        "main.vox",
        "To square of a number called n. Return a number, n times n.\n\nExit square of 7.",
    );
    let ir = |level| {
        folder
            .vox(&["main.vox", level, "--emit=ir", "-o", "-"])
            .run()
            .success()
    };
    assert!(ir("-O0").contains("square"));
    assert!(!ir("-O2").contains("square"));
}

#[test]
fn the_ir_can_be_dumped_after_any_pass() {
    let folder = Folder::new();
    folder.write(
        "main.vox",
        "To square of a number called n.\n    Return a number, n multiply n.\n\n\
         Print square of arguments's count.",
    );
    let dump = |pass| folder.vox(&["main.vox", "--dump-after", pass]).run();
    let passes = |pass| {
        let dump = dump(pass).stderr;
        let named = dump
            .lines()
            .filter_map(|line| line.strip_prefix("; after "));
        named.map(str::to_owned).collect::<BTreeSet<_>>()
    };
    assert_eq!(passes("inline"), ["inline".to_owned()].into());
    assert!(dump("lowering").stderr.contains("call 'square'"));
    assert!(!dump("ranges").stderr.contains("call 'square'"));
    let changing = passes("all");
    assert!(changing.contains("lowering") && changing.contains("inline"));
    assert!(!changing.contains("recursion"), "{changing:?}");
    assert_eq!(folder.program("main").run().success(), "1\n");

    let refused = dump("inlime");
    assert!(!refused.status.success());
    assert!(refused.stderr.contains("all, or one of: lowering, "));
    assert!(refused.stderr.contains(", inline, "));
}

#[test]
fn verbose_keeps_standard_output_clean() {
    let built = with_sources().vox(&["-v", "hello.vox", "-o", "out"]).run();
    assert!(built.stderr.contains("hello.vox") && built.stderr.contains("wrote out"));
    assert_eq!(built.success(), "");
}

#[test]
fn version_and_help_succeed() {
    let folder = Folder::new();
    let version = folder.vox(&["-V"]).run().success();
    assert_eq!(version, format!("vox {}\n", env!("CARGO_PKG_VERSION")));
    let help = folder.vox(&["-h"]).run().success();
    for word in ["--emit-asm", "--keep-asm", "--run", "--target", "fmt"] {
        assert!(help.contains(word), "{help}");
    }
}

#[test]
fn misuse_is_explained_and_writes_nothing() {
    for (arguments, word) in [
        (&[][..], "Usage"),
        (&["hello.vox", "--bogus"], "--bogus"),
        (&["hello.vox", "--target", "sparc"], "aarch64"),
        (&["hello.vox", "--emit-asm", "--run"], "--run"),
        (&["hello.vox", "--", "word"], "--run"),
        (&["hello.vox", "--run", "word"], "after --"),
        (&["hello.vox", "--keep-asm", "-o", "./hello.asm"], "both"),
    ] {
        let folder = with_sources();
        let message = folder.vox(arguments).run().failure();
        assert!(message.contains(word), "{message}");
        assert_eq!(folder.names(), ["broken.vox", "hello.vox"]);
    }
}

#[test]
fn unreadable_source_gets_one_line() {
    let folder = Folder::new();
    folder.write("folder.vox/inside", "");
    let huge = std::fs::File::create(folder.path("huge.vox")).unwrap();
    huge.set_len(1 << 36).unwrap();
    for (name, reason) in [
        ("absent.vox", "No such file"),
        ("folder.vox", "folder"),
        ("/dev/zero", "device"),
        ("huge.vox", "MiB"),
    ] {
        let message = folder.vox(&[name, "-o", "out"]).run().failure();
        assert_one_line(&message, &[name, reason]);
    }
}

#[test]
fn see_refuses_folders_devices_and_pipes_at_once() {
    let folder = Folder::new();
    folder.write("folder.vox/inside", "");
    folder
        .shell("mkfifo pipe.vox && ln -s /dev/zero endless.vox")
        .run()
        .success();
    for (name, reason) in [
        ("folder", "folder"),
        ("pipe", "pipe"),
        ("endless", "device"),
    ] {
        folder.write("main.vox", format!("see \"./{name}.vox\".\n"));
        let message = folder.vox(&["main.vox"]).run().failure();
        assert!(
            message.contains("main.vox:1:") && message.contains(reason),
            "{message}"
        );
    }
}

#[test]
fn main_source_may_be_a_pipe() {
    let folder = Folder::new();
    let job = folder.vox(&["run", "/dev/stdin"]).stdin("Print 6 times 7.");
    assert_eq!(job.run().success(), "42\n");
}

#[test]
fn deepest_nesting_compiles_with_a_small_stack_in_a_gibibyte() {
    let depth = vox::syntax::limits::NESTING - 10;
    let folder = Folder::new();
    let (open, close) = ("{1 add ".repeat(depth), "}".repeat(depth));
    folder.write("main.vox", format!("Print {open}arguments's count{close}."));
    let script = "ulimit -s 256 && ulimit -v 1048576 && \"$VOX\" main.vox";
    folder.tool("sh").args(["-c", script]).run().success();
    assert_eq!(
        folder.program("main").run().success(),
        format!("{}\n", depth + 1)
    );
}

#[test]
fn running_out_of_memory_is_one_line_and_status_1() {
    let folder = Folder::new();
    folder.write("main.vox", "Print 1.\n".repeat(1_000_000));
    let script = "ulimit -v 300000 && \"$VOX\" main.vox";
    let message = folder.tool("sh").args(["-c", script]).run().failure();
    assert_one_line(&message, &["out of memory"]);
}

#[test]
fn completions_and_man_page_cover_the_commands() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish"] {
        let script = folder.vox(&["completions", shell]).run().success();
        assert!(script.contains("deny-warnings") && script.contains("fmt"));
    }
    let page = folder.vox(&["man"]).run().success();
    for part in [
        ".TH vox 1",
        "emit\\-asm",
        "VOX RUN",
        "VOX FMT",
        "\\-\\-check",
    ] {
        assert!(page.contains(part), "{page}");
    }
}

#[test]
fn a_mistaken_command_or_an_executable_as_the_source_is_named_as_such() {
    let folder = Folder::new();
    folder.write("hello.vox", "Print 1.\n");
    let message = folder.vox(&["build", "hello.vox"]).run().failure();
    assert_one_line(&message, &["build is neither a file nor a command"]);

    folder.vox(&["hello.vox"]).run().success();
    let message = folder.vox(&["check", "hello"]).run().failure();
    assert!(message.contains("is a compiled program"), "{message}");
}
