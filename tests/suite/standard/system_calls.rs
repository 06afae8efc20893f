//! The raw system call.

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
        Make system call 63 with names.                                 (uname)
        Print the first 5 bytes of names.
        Make system call 1 with true and "{names's size}\n" and 4.      (write)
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
