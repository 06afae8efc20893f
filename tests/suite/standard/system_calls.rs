//! The raw system call.

use std::io;
use std::path::Path;

use vox::abi::Machine;
use vox::source::{Loaded, Loader, Sources};
use vox::{check, syntax};

use crate::harness::{Folder, MODES};

const ALLOW: &str = "--allow-system-calls";

#[test]
fn a_raw_system_call_is_refused_unless_allowed() {
    assert_diagnostics!("Make system call 39.\nMake system call 1 with 1 and [2].");
}

#[test]
fn numbers_texts_and_buffers_reach_the_kernel() {
    let source = r#"a buffer called names is 390 bytes in size.
        Set byte 390 of names to 0.
        Make system call "uname" with names.
        Print the first 5 bytes of names.
        Make system call "write" with true and "{names's size}\n" and 4.
        Print the system call's result.
        Make system call 9 with 0 and 4096 and 3 and 0x22 and -1 and 0. (mmap)
        On error print "not mapped".
        Make system call 3 with 999.                                    (close)
        On error print "{the system call's result} {the error's reason}"."#;
    for flags in MODES {
        let job = Folder::new().build(source, &[flags, &[ALLOW]].concat());
        assert_eq!(
            job.run().success(),
            "Linux\n390\n4\n-9 bad file descriptor\n"
        );
    }
}

#[test]
fn a_name_is_looked_up_for_the_target() {
    let said = |machine, call: &str| {
        let options = check::Options {
            machine,
            allows_system_calls: true,
            ..Default::default()
        };
        let mut sources = Sources::default();
        let source = OneFile(format!("Set chosen to \"read\".\nMake system call {call}."));
        let (program, _) = syntax::parse(Path::new("main.vox"), &source, &mut sources);
        let mut said = check::check(&program, &options, &sources).1.into_iter();
        let error = said.find(|it| it.is_error())?;
        Some(format!("{}; {}", error.message, error.help?))
    };
    assert_eq!(said(Machine::X86_64, r#""open""#), None);
    assert_eq!(said(Machine::Aarch64, r#""newfstatat""#), None);
    for (machine, name, meant) in [
        (Machine::Riscv64, "open", "openat"),
        (Machine::Riscv64, "rename", "renameat2"),
        (Machine::Aarch64, "chmod", "fchmodat"),
        (Machine::Aarch64, "clock_gettime64", "clock_gettime"),
        (Machine::Arm, "mmap", "mmap2"),
        (Machine::X86_64, "getpdi", "getpid"),
    ] {
        let expected = format!(
            "{} has no system call called {name:?}; did you mean {meant:?}?",
            machine.name()
        );
        assert_eq!(said(machine, &format!("{name:?}")), Some(expected));
    }
    assert!(
        said(Machine::Arm, "chosen")
            .unwrap()
            .contains("must be written out")
    );
}

struct OneFile(String);

impl Loader for OneFile {
    fn load(&self, path: &Path) -> io::Result<Loaded> {
        let (identity, bytes) = (path.into(), self.0.clone().into());
        Ok(Loaded { identity, bytes })
    }
}

#[test]
fn the_audit_listing_shows_a_raw_system_call() {
    let listing = |source| {
        let folder = Folder::new();
        folder.write("main.vox", source);
        folder
            .vox(&["main.vox", ALLOW, "--emit=syscalls", "-o", "-"])
            .run()
            .success()
    };
    assert!(listing("Make system call 39.").contains("getpid"));
    assert!(listing("Make system call arguments's count.").contains("any"));
}

/// The program has the kernel refuse `getppid` with each number in turn, by a seccomp filter.
#[test]
fn every_error_number_has_the_c_librarys_words() {
    let source = r#"a buffer called filter is 64 bytes in size.
        Make system call 157 with 38 and 1 and 0 and 0 and 0.           (prctl: no new privileges)
        Make system call 9 with 0 and 4096 and 3 and 0x22 and -1 and 0. (mmap)
        Set page to the system call's result.
        a buffer called program.
        Extend program with the little-endian 64-bit number each field from [4, page].
        Create a pipe with a reader called outlet and a writer called inlet.
        For each code from 1 to 133,
            Clear filter,
            Set refusal to {0x50000 add code} bit-shift-left 32,
            For each step in [0x20, 0x6E01000015, refusal add 6, 0x7FFF000000000006],
                Extend filter with the little-endian 64-bit number step.
            Write filter to inlet,
            Make system call 0 with outlet's descriptor and page and 32, (read)
            Make system call 157 with 22 and 2 and program,              (prctl: seccomp)
            Make system call 110,                                        (getppid)
            On error print the error's reason."#;
    let printed = Folder::new().build(source, &[ALLOW]).run().success();
    assert_eq!(printed.lines().count(), 133);
    for (code, reason) in (1..).zip(printed.lines()) {
        let expected = match io::Error::from_raw_os_error(code).to_string() {
            unassigned if unassigned.starts_with("Unknown") => format!("error {code}"),
            words => words.replace(&format!(" (os error {code})"), ""),
        };
        assert!(reason.eq_ignore_ascii_case(&expected), "{reason}");
    }
}
