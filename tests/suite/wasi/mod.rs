//! Under WASI a program does what it does on Linux, or is refused.

mod paths;
mod refusals;
mod resources;

use std::fs;

use vox::abi::Machine::Wasm32;

use crate::harness::{Folder, Job, project};
use crate::{generated, programs};

/// The job that runs `source` by the launcher of the docs.
#[track_caller]
fn launch(folder: &Folder, source: &str) -> Job {
    folder.build_for(Wasm32, source, &["--verify"])
}

#[test]
#[ignore = "needs Node"]
fn test_programs_print_what_they_must() {
    programs::run_all_on(Wasm32);
}

#[test]
#[ignore = "needs Node"]
fn generated_programs_run_as_evaluated() {
    generated::try_seeds(0..200, Wasm32);
}

#[test]
#[ignore = "needs Node"]
fn standard_modules_pass_their_own_tests() {
    let folder = Folder::new();
    for module in ["dates", "matrix", "priority_queue", "sha256", "yaml"] {
        let name = format!("{module}_test.vox");
        folder.write(&name, fs::read(project("src/modules").join(&name)).unwrap());
    }
    let copy = folder.tool("install").arg(project("examples/run-wasm"));
    copy.arg(".").run().success();
    let job = folder.vox_without_root(&["test", "--verify", "--target", "wasm32"]);
    job.args(["--launcher", "./run-wasm"]).run().success();
}

#[test]
#[ignore = "needs Node"]
fn arguments_variables_and_input_arrive_and_the_status_returns() {
    let source = r#"
Print arguments's all.
Print the environment variable "GREETING".
Set the environment variable "GREETING" to "goodbye".
Print the environment variable "GREETING".
a buffer called all.
Read from standard input into all.
Print all's length.
Exit 7.
"#;
    let job = launch(&Folder::new(), source).args(["one", "", "--três"]);
    let ran = job.env("GREETING", "hello").stdin([b'x'; 300_000]).run();
    assert_eq!(
        ran.printed(),
        "[\"one\", \"\", \"--três\"]\nhello\ngoodbye\n300000\n"
    );
    assert_eq!(ran.status.code(), Some(7));
}

#[test]
#[ignore = "needs Node"]
fn a_wait_is_never_cut_short() {
    let source = r#"
For each amount in [0.4, 1.9, 30.0],
    a number called before is the steady time in nanoseconds,
    Wait amount milliseconds,
    Print {the steady time in nanoseconds subtract before} is at least amount multiply 999999.
Wait -1 seconds.
"#;
    assert_eq!(launch(&Folder::new(), source).run().success(), "1\n1\n1\n");
}

#[test]
#[ignore = "needs Node"]
fn random_bytes_fill_all_that_is_asked_for() {
    let source = r#"
a text called drawn is 200000 random bytes.
Print drawn's length.
Print drawn contains "\0\0\0\0\0\0\0\0".
"#;
    assert_eq!(
        launch(&Folder::new(), source).run().success(),
        "200000\n0\n"
    );
}
