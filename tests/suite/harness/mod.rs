//! Compiling and running Vox programs, safely even when the tests run as root.
//!
//! - [`run`] gives what a source prints, once every one of the [`MODES`] agrees.
//! - [`assert_diagnostics!`] snapshots a source together with what the compiler says of it.
//! - [`Folder`] is a temporary folder in which to write files and start a [`Job`].

mod folder;
mod job;

use std::fs;
use std::path::{Path, PathBuf};

use vox::abi::Machine;

pub use folder::{Folder, WASM_LAUNCHER};
pub use job::{Job, Outcome};

/// Every way in which a test program is built. All must behave alike.
pub const MODES: [&[&str]; 3] = [
    &["--verify"],
    &["--verify", "-O0"],
    &["--verify", "--check-heap"],
];

/// Under an emulator, all but the heap check, which has the same IR to check on every 64-bit machine.
pub fn modes_for(machine: Machine) -> &'static [&'static [&'static str]] {
    match machine {
        Machine::HOST => &MODES,
        // On ARM, poison shows up a high half that is read but was never written. WASI has its own runtime.
        Machine::Arm | Machine::Wasm32 => &[&["--verify"], &["--verify", "-O0", "--check-heap"]],
        _ => &MODES[..2],
    }
}

/// Whether the compiler has refused a program, and only for what WASI cannot do.
pub fn needs_linux(built: &Outcome) -> bool {
    let mut errors = built
        .stderr
        .lines()
        .filter(|line| line.contains("error: "))
        .peekable();
    errors.peek().is_some() && errors.all(|line| line.contains("error: WASI cannot do `"))
}

/// What `source` prints. It must succeed, and print the same, in every mode.
#[track_caller]
pub fn run(source: &str) -> String {
    let mut printed = Vec::new();
    for flags in MODES {
        printed.push(Folder::new().build(source, flags).run().success());
    }
    for (flags, output) in MODES.iter().zip(&printed) {
        assert_eq!(*output, printed[0], "the output differs with {flags:?}");
    }
    printed.swap_remove(0)
}

/// The sources, then what `vox check` says of the first. There must be something to say.
#[track_caller]
pub fn diagnostics(files: &[(&str, &str)]) -> String {
    let folder = Folder::new();
    let mut snapshot = String::new();
    for (name, source) in files {
        folder.write(name, source);
        snapshot += &format!("----- {name}\n{}\n\n", source.trim_end());
    }
    let checked = folder.vox(&["check", files[0].0]).run();
    let status = checked.status.code();
    assert!(matches!(status, Some(0 | 1)), "{checked:?}");
    assert!(!checked.stderr.is_empty(), "no diagnostic for\n{snapshot}");
    let verdict = if status == Some(0) {
        "accepted"
    } else {
        "refused"
    };
    format!("{snapshot}----- {verdict}\n{}", checked.stderr)
}

/// Snapshots a source, or several as `"name" => source`, with its errors and warnings.
macro_rules! assert_diagnostics {
    ($($name:literal => $source:expr),+ $(,)?) => {{
        let rendered = $crate::harness::diagnostics(&[$(($name, $source)),+]);
        insta::with_settings!({ omit_expression => true }, { insta::assert_snapshot!(rendered) });
    }};
    ($source:expr $(,)?) => {
        assert_diagnostics!("main.vox" => $source)
    };
}

/// A path in the repository.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The `.vox` files directly in `folder`, in order of name.
pub fn sources_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap();
    let mut sources: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    sources.retain(|path| path.extension().is_some_and(|extension| extension == "vox"));
    sources.sort();
    sources
}
