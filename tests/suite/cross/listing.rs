//! binutils, as an independent encoder, must make our bytes of our listing.

use std::collections::BTreeSet;
use std::path::Path;

use goblin::elf::Elf;
use goblin::elf::program_header::PT_LOAD;
use vox::abi::Machine;
use vox::codegen::{Target, compile};
use vox::source::Sources;

use crate::harness::{Folder, project, sources_in};
use crate::ir::seeds;
use crate::target;

/// Runs the commands that `FILE.asm` gives in its preface, and compares their `a.out` with `ours`.
#[track_caller]
pub fn assert_reassembles(folder: &Folder, machine: Machine, ours: &[u8]) {
    let listing = String::from_utf8(folder.read("FILE.asm")).unwrap();
    let commands = listing
        .lines()
        .filter_map(|line| line.get(line.find(machine.triple())?..));
    let script = Vec::from_iter(commands.take(2)).join(" && ");
    let ran = folder.tool("sh").args(["-c", &script]).run();
    assert!(
        ran.status.success() && ran.stderr.is_empty(),
        "{script}: {ran:?}"
    );

    let again = folder.read("a.out");
    let linked = Elf::parse(&again).unwrap();
    let segments = Elf::parse(ours).unwrap().program_headers;
    let loaded = segments.iter().find(|it| it.p_type == PT_LOAD).unwrap();
    // A library may have been moved by whole pages, and an executable starts on one.
    let (mut origin, mut end) = (None, 0);
    for section in &linked.section_headers {
        if matches!(&linked.shdr_strtab[section.sh_name], ".text" | ".rodata") {
            let origin = *origin.get_or_insert(section.sh_addr & !0xFFFF);
            let start = (section.sh_addr - origin) as usize;
            let theirs = &again[section.file_range().unwrap()];
            let difference = theirs
                .iter()
                .zip(&ours[start..])
                .position(|(left, right)| left != right);
            assert_eq!(
                difference.map(|at| format!("{:#x}", origin as usize + start + at)),
                None
            );
            end = end.max(start + theirs.len());
        }
    }
    assert_eq!(end as u64, loaded.p_filesz);
}

/// Builds `main` and its listing, and holds binutils to the same bytes.
#[track_caller]
pub fn rebuild(folder: &Folder, machine: Machine, source: &Path, flags: &[&str]) {
    println!("{} {flags:?}", source.display());
    if machine == Machine::Wasm32 {
        return drop(target::wasm::rebuild(folder, source, flags));
    }
    let vox = folder.vox(&["--target", machine.name(), "--keep-asm", "-o", "main"]);
    vox.args(flags).arg(source).run().success();
    let listing = format!("{}.asm", source.file_stem().unwrap().display());
    std::fs::rename(folder.path(&listing), folder.path("FILE.asm")).unwrap();
    assert_reassembles(folder, machine, &folder.read("main"));
}

/// Not run: some of them are meant to be process 1.
pub fn binutils_rebuilds_examples_and_benchmarks(machine: Machine) {
    for source in ["examples", "benches/programs"]
        .map(|it| sources_in(&project(it)))
        .concat()
    {
        let folder = Folder::new();
        rebuild(&folder, machine, &source, &["--allow-system-calls"]);
    }
}

pub fn binutils_rebuilds_random_modules<T: Target>() {
    for seed in seeds(40) {
        println!("seed {seed}");
        let (folder, options) = (Folder::new(), target::verified());
        let (module, _) = target::ending_module::<T>(seed, false);
        let program = compile::<T>(&module, &options).unwrap();
        folder.write("FILE.asm", program.listing(&Sources::default()));
        assert_reassembles(&folder, T::MACHINE, &program.elf());
    }
}

pub fn no_name_or_text_can_break_out_of_the_listing(machine: Machine) {
    let folder = Folder::new();
    let source = "To 'x0 é' with a number called n. If n is 0 then, Return a number, 0. \
        Return a number, {'x0 é' of {n subtract 1}} multiply n.\n\n\
        Print \"/* \\\"q\\\" é\u{202E}\t; \\01 # @ // \\\\\". (ends in /* \\\n\
        ) Print {'x0 é' of arguments's count}.\n";
    let name = "a\nret ; \\.vox";
    folder.write(name, source);
    rebuild(&folder, machine, &folder.path(name), &["-O0"]);
    let printed = folder.program_for(machine, "a.out").run().success();
    assert_eq!(printed, "/* \"q\" é\u{202E}\t; \x001 # @ // \\\n0\n");
}

pub fn the_emulator_sees_just_the_listed_system_calls(machine: Machine) {
    let source = "Catch signal SIGTERM.\n\
        Send signal SIGTERM to process my process number.\n\
        Open a file for writing called notes at \"notes\".\nWrite \"one\" to notes.\nClose notes.\n\
        Execute \"./notes\".\nOn error ignore it.\nWait 1 millisecond.\nPrint \"done\".";
    let folder = Folder::new();
    let ran = folder
        .build_for(machine, source, &[])
        .env("QEMU_STRACE", "1")
        .run();
    let flags = ["main.vox", "--emit=syscalls", "--target", machine.name()];
    let listed = folder.vox(&flags).run().success();
    let calls = ran
        .stderr
        .lines()
        .filter_map(|line| line.split_once(' ')?.1.split_once('('));
    let seen: BTreeSet<_> = calls.map(|(name, _)| name).collect();
    assert!(
        seen.contains("rt_sigreturn") && seen.contains("openat"),
        "{ran:?}"
    );
    for name in seen {
        assert!(
            listed.lines().any(|line| line == name),
            "{name} is not in\n{listed}"
        );
    }
    folder.write("main.vox", "Print \"Hello\".");
    assert_eq!(folder.vox(&flags).run().success(), "exit_group\nwrite\n");
}
