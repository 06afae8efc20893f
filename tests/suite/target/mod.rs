//! The back end on its own: modules made here, not from Vox, are compiled and run.
//!
//! `SEEDS=100000 cargo test random_modules` runs more of the random ones.

mod generator;
mod interpreter;
mod linking;
mod routines;

use vox::codegen::x86_64::X86_64;
use vox::codegen::{Options, compile};
use vox::ir::Module;
use vox::source::Sources;

use crate::harness::Folder;

fn verified() -> Options {
    Options {
        verify: true,
        ..Options::default()
    }
}

fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(usual, |count| count.parse().unwrap())
}

fn install(folder: &Folder, name: &str, executable: &[u8]) {
    // A file that this process has open for writing, even in another thread's fork, cannot be run.
    folder.write("bytes", executable);
    folder.tool("install").args(["bytes", name]).run().success();
}

fn output(module: &Module) -> Result<Vec<u8>, String> {
    module.verify("the test").unwrap();
    let (folder, options) = (Folder::new(), verified());
    let program = compile::<X86_64>(module, &options).map_err(|error| error.to_string())?;
    install(&folder, "main", &program.elf());
    let ran = folder.program("main").run();
    match ran.status.success() {
        true => Ok(ran.stdout),
        false => Err(ran.status.to_string()),
    }
}

#[test]
fn random_modules_do_what_an_interpreter_does() {
    for seed in seeds(300) {
        let module = generator::module(seed, false);
        let written = output(&module).unwrap_or_else(|why| panic!("seed {seed}: {why}\n{module}"));
        assert!(
            written == interpreter::output(&module),
            "seed {seed}\n{module}"
        );
    }
}

#[test]
#[ignore = "needs nasm and ld"]
fn nasm_agrees_on_every_form_in_random_modules() {
    for seed in seeds(100) {
        let (module, folder, options) = (generator::module(seed, false), Folder::new(), verified());
        let program = compile::<X86_64>(&module, &options).unwrap();
        folder.write("main.asm", program.listing(&Sources::default()));
        assert_reassembles(&folder, "main.asm", &program.elf());
        let script = "nasm -f elf64 -w+error main.asm -o main.o && ld main.o -o linked && ./linked";
        let ran = folder.shell(script).run();
        assert!(
            ran.stdout == interpreter::output(&module),
            "seed {seed}: {}",
            ran.stderr
        );
    }
}

/// `nasm -f bin` must make `expected` of the listing, without a warning.
#[track_caller]
pub fn assert_reassembles(folder: &Folder, listing: &str, expected: &[u8]) {
    let nasm = folder.tool("nasm").args(["-f", "bin", "-w+error", listing]);
    nasm.args(["-o", "again"]).run().success();
    let again = folder.read("again");
    let same = again
        .iter()
        .zip(expected)
        .take_while(|(left, right)| left == right)
        .count();
    let around = |bytes: &[u8]| {
        bytes[same.saturating_sub(6)..]
            .iter()
            .take(12)
            .copied()
            .collect::<Vec<_>>()
    };
    assert!(
        again == expected,
        "at {same:#x}, nasm has {:02x?} and we have {:02x?}",
        around(&again),
        around(expected)
    );
}
