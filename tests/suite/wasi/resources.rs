//! Memory that can only grow, the engine's stack, and streams that fail.

use vox::abi::Machine::Wasm32;

use super::launch;
use crate::harness::{Folder, Outcome, WASM_LAUNCHER};

/// Runs it with a memory of at most 80 MiB.
#[track_caller]
fn in_little_memory(source: &str) -> Outcome {
    let folder = Folder::new();
    drop(launch(&folder, source));
    let limited = WASM_LAUNCHER.replace("exec node", "exec node --wasm-max-mem-pages=1280");
    folder.shell(&limited).args(["run-wasm", "main"]).run()
}

#[test]
#[ignore = "needs Node"]
fn large_blocks_of_every_size_are_used_again() {
    // This makes 600 MB of texts, and holds at most 16.
    let source = r#"
a list called held is ["", "", "", "", "", "", "", ""].
a text called model is 2100000 random bytes.
a number called seed is 1.
Repeat 600 times,
    Set seed to {seed multiply 48271} modulo 2147483647,
    a number called place is 1 add {seed modulo 8},
    a text called old is element place of held,
    If not model starts with old then, Print "damaged".
    Set element place of held to the first {131072 add {seed modulo 1900000}} bytes of model.
Print "done".
"#;
    assert_eq!(in_little_memory(source).success(), "done\n");
}

#[test]
#[ignore = "needs Node"]
fn a_block_grows_where_it_lies() {
    // Its last two sizes, 32 and 64 MiB, would not fit together.
    let source = r#"
a list called items is [].
For each index from 1 to 5000000, append index to items.
Print "{items's first} {items's last} {items's length}".
"#;
    assert_eq!(in_little_memory(source).success(), "1 5000000 5000000\n");
}

#[test]
#[ignore = "needs Node"]
fn memory_that_is_not_there_is_reported() {
    let source = r#"
For each size in [100000000, 4294967296, 1099511627776],
    a text called drawn is size random bytes,
    On error print the error's reason..
a text called all is "x".
While true, set all to "{all}{all}".
"#;
    let ran = in_little_memory(source);
    assert_eq!(ran.printed(), "cannot allocate memory\n".repeat(3));
    assert_eq!(ran.failure(), "out of memory\n");
}

#[test]
#[ignore = "needs Node"]
fn memory_ends_below_the_addresses_that_node_refuses() {
    let source = r#"
a buffer called low is 1073741824 bytes in size.
a buffer called high is 1073741824 bytes in size.
On error print the error's reason.
Append "x" to low.
Print "{low} {high's capacity}".
"#;
    let printed = launch(&Folder::new(), source).run().success();
    assert_eq!(printed, "cannot allocate memory\nx 0\n");
}

#[test]
#[ignore = "needs Node"]
fn endless_recursion_is_reported_after_what_was_printed() {
    let source = r#"
To descend with a number called depth.
    If depth is 3 then, Print "deeper".
    descend of depth add 1.
    Print depth.

descend of 1.
"#;
    let folder = Folder::new();
    for ran in [
        launch(&folder, source).run(),
        folder.run_on(Wasm32, &[], &[]),
    ] {
        assert_eq!(ran.printed(), "deeper\n");
        assert_eq!(ran.failure(), "out of stack: the recursion is too deep\n");
    }
}

#[test]
#[ignore = "needs Node"]
fn a_program_ends_when_its_reader_does() {
    let job = launch(&Folder::new(), "While true, print \"y\".");
    let ran = job.run_while(|child| drop(child.stdout.take()));
    assert_eq!((ran.status.code(), &*ran.stderr), (Some(141), ""));
}

#[test]
#[ignore = "needs Node"]
fn output_that_is_lost_is_reported() {
    let folder = Folder::new();
    drop(launch(&folder, "Print \"hello\"."));
    let job = folder.shell(&format!("exec >/dev/full\n{WASM_LAUNCHER}"));
    assert_eq!(
        job.args(["run-wasm", "main"]).run().failure(),
        "output was lost\n"
    );
}
