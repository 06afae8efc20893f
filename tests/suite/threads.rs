//! What `tests/programs/threads` cannot show: limits, memory, system calls, barriers, and C's threads.

use vox::abi::Machine;

use crate::cross::listing::rebuild;
use crate::harness::{Folder, project};

/// Runs it with so many KiB of address space.
fn run_within(kibibytes: u32, source: &str) -> String {
    let folder = Folder::new();
    drop(folder.build(source, &[]));
    let script = format!("ulimit -v {kibibytes} && exec ./main");
    folder.shell(&script).time_limit(120).run().success()
}

#[test]
fn finished_threads_leave_no_memory_behind() {
    let source = r#"
To label with a text called name. Return a list, ["{name}{name}", name].

a number called total is 0.
For each n from 1 to 100000,
    Start a thread called worker running label of "{n:600}",
    a list called made is worker's result,
    Set total to total add made's length.
Print total."#;
    assert_eq!(run_within(100_000, source), "200000\n");
}

#[test]
fn blocks_that_a_receiver_frees_get_back_to_the_sender() {
    let source = r#"
To produce with a channel of texts called out.
    For each n from 1 to 400000, send "{n:900}" to out.
    Close out.

a channel of texts called lines.
Start a thread running produce of lines.
a number called total is 0.
For each line in lines, set total to total add line's length.
Print total."#;
    assert_eq!(run_within(40_000, source), "360000000\n");
}

/// The list takes 64 MiB, and there is no room for a second.
#[test]
fn a_large_list_is_handed_over_without_a_copy() {
    let source = "
To finish with a list called items and a channel of lists called out.
    Set element 1 of items to 7.
    Send items to out.

To bounce with a channel of lists called source.
    Receive items from source.
    Set element 2 of items to 8.
    Return a list, items.

a list called big is [].
For each n from 1 to 8000000, append n to big.
a channel of lists called pipe.
Start a thread running finish of big and pipe.
Start a thread called last running bounce of pipe.
a list called back is last's result.
Set element 3 of back to 9.
Print [back's length, element 1 of back, element 2 of back, element 3 of back].";
    assert_eq!(run_within(110_000, source), "[8000000, 7, 8, 9]\n");
}

#[test]
fn the_heap_check_finds_no_leak_at_an_exit_beside_a_working_thread() {
    let source = r#"
To linger with a list called kept and a channel of numbers called never.
    For each n in never, print kept.

a channel of numbers called never.
Start a thread running linger of ["{arguments's count}"] and never.
Exit 0."#;
    let folder = Folder::new();
    folder.build(source, &["--check-heap"]).run().success();
}

/// A helper says that it has finished a moment before it hands in its count of blocks.
#[test]
fn the_heap_check_finds_no_leak_at_an_exit_just_after_a_parallel_loop() {
    let source = r#"
a list called lines is [].
For each n from 1 to 200 in parallel, append "{n:20000}" to lines.
Exit 0."#;
    let folder = Folder::new();
    drop(folder.build(source, &["--check-heap"]));
    let script = "for round in $(seq 100); do ./main || exit; done";
    folder.shell(script).time_limit(120).run().success();
}

#[test]
fn a_thread_that_cannot_start_raises_the_flag() {
    let source = r#"
To answer with a text called given. Return a text, given.

Start a thread called worker running answer of "{arguments's count}".
On error print the error's reason.
Print worker's result or else the error's reason.
a list called squares is [].
For each n from 1 to 4 in parallel, append n multiply n to squares.
Print squares."#;
    let printed = "cannot allocate memory\nthe thread never started\n[1, 4, 9, 16]\n";
    assert_eq!(run_within(6_000, source), printed);
}

#[test]
fn printed_lines_never_tear() {
    let source = r#"
To chatter with a text called letter.
    a text called run is "".
    Repeat 700 times, append letter to run.
    a text called long is "".
    Repeat 100 times, append run to long.
    For each n from 1 to 600,
        Print "{letter}{run}{letter}",
        If n modulo 100 is 0 then, print "{long}{letter}{long}".

For each letter in ["a", "b", "c", "d"], start a thread running chatter of letter."#;
    let folder = Folder::new();
    drop(folder.build(source, &[]));
    let printed = folder.shell("./main | cat").run().success();
    for line in printed.lines() {
        let is_whole = line.bytes().all(|it| it == line.as_bytes()[0]);
        assert!(
            is_whole && matches!(line.len(), 702 | 140_001),
            "{line:.80}"
        );
    }
    assert_eq!(printed.lines().count(), 4 * 606);
}

#[test]
fn execute_ends_other_threads_and_a_command_gets_a_clean_mask() {
    let source = r#"
To ask. Return a text, the output of the command "grep" with arguments ["SigBlk", "/proc/self/status"].

To linger. Wait 1000 seconds.

Start a thread called asker running ask.
Print asker's result without newline.
Start a thread running linger.
Execute "/bin/echo" with arguments ["replaced"]."#;
    let printed = Folder::new().build(source, &[]).run().success();
    assert_eq!(printed, "SigBlk:\t0000000000000000\nreplaced\n");
}

#[test]
#[ignore = "needs strace"]
fn a_channel_calls_the_kernel_only_to_sleep_and_one_core_starts_no_helper() {
    let source = "a channel of numbers called ring.\na list called all is [].\n\
        For each n from 1 to 1000, send n to ring, receive _back from ring.\n\
        For each n from 1 to 1000 in parallel, append n to all.\nPrint all's length.";
    let folder = Folder::new();
    drop(folder.build(source, &[]));
    let script = "exec taskset -c \"$(cut -d' ' -f39 /proc/self/stat)\" strace -f ./main";
    let ran = folder.shell(script).run();
    assert_eq!(ran.printed(), "1000\n");
    assert!(
        !ran.stderr.contains("futex") && !ran.stderr.contains("clone"),
        "{ran:?}"
    );
}

const WORKERS: &str = "tests/programs/threads/workers_share_channels_and_unchanged_variables.vox";

/// An emulator on a strongly ordered host would show no missing barrier.
#[test]
fn weakly_ordered_machines_have_their_barriers() {
    for (machine, barrier, load, store) in [
        (Machine::Aarch64, "dmb ish", "ldxr", "stxr"),
        (Machine::Riscv64, "fence rw, rw", "lr.w", "sc.w"),
        (Machine::Arm, "dmb ish", "ldrex", "strex"),
    ] {
        let folder = Folder::new();
        let build = folder.vox(&["--emit=asm", "-o", "-", "--target", machine.name()]);
        let listing = build.arg(project(WORKERS)).run().success();
        let routine = |name: &str| {
            let lines = listing
                .lines()
                .skip_while(|it| !it.ends_with(&format!("{name}:")));
            let lines = lines.take_while(|it| !it.is_empty());
            let kinds = lines.filter_map(|it| {
                [barrier, load, store]
                    .into_iter()
                    .find(|kind| it.trim().starts_with(kind))
            });
            Vec::from_iter(kinds)
        };
        assert_eq!(routine("compare_and_swap"), [barrier, load, store, barrier]);
        assert_eq!(routine("memory_fence"), [barrier]);
    }
}

pub fn binutils_rebuilds_a_threaded_program(machine: Machine) {
    rebuild(&Folder::new(), machine, &project(WORKERS), &[]);
}

const CALLER: &str = r#"
    #include <pthread.h>
    #include <stdint.h>
    #include <stdio.h>
    #include <string.h>
    const char *words_1_0_label(int64_t, const char *);
    static void *work(void *argument) {
        long own = (long)argument, wrong = 0;
        char name[16], wanted[64];
        sprintf(name, "t%ld", own);
        for (int n = 0; n < 5000; n++) {
            const char *got = words_1_0_label(n, name);
            sprintf(wanted, "%s %s %d", n % 2 ? "odd 1" : "even 1", name, n);
            wrong += strncmp(got, wanted, strlen(wanted)) != 0;
        }
        return (void *)wrong;
    }
    int main(void) {
        long wrong = 0;
        for (int round = 0; round < 3; round++) {
            pthread_t threads[4];
            for (long i = 0; i < 4; i++) pthread_create(&threads[i], 0, work, (void *)i);
            for (long i = 0; i < 4; i++) { void *count; pthread_join(threads[i], &count); wrong += (long)count; }
        }
        printf("%ld %s\n", wrong, words_1_0_label(0, "main"));
    }"#;

const NAMES: &str = "a number called one is \"1\" as a number.\n\
    a list called names is [\"even {one}\", \"odd {one}\"].\n";

pub fn many_c_threads_call_a_library(machine: Machine) {
    let reentrant = "\nTo label with a number called n and a text called who.\n    \
        a text called name is element {n modulo 2 add 1} of names.\n    Return a text, \"{name} {who} {n}\".";
    let changing = "a list called log is [].\n\n\
        To label with a number called n and a text called who.\n    Append who to log.\n    \
        Return a text, \"{element {n modulo 2 add 1} of names} {who} {n} {log's length}\".";
    for (functions, printed) in [
        (reentrant, "0 even 1 main 0\n"),
        (changing, "0 even 1 main 0 60001\n"),
    ] {
        let folder = Folder::new();
        folder.write("words.vox", format!("{NAMES}{functions}"));
        let build = folder.vox(&["words.vox", "--shared", "--target", machine.name()]);
        build.run().success();
        folder.write("host.c", CALLER);
        let compiler = folder.tool(&format!("{}-gcc", machine.triple()));
        let flags = [
            "-O2",
            "-pthread",
            "host.c",
            "-o",
            "host",
            "-L.",
            "-lwords",
            "-Wl,-rpath,$ORIGIN",
        ];
        compiler.args(flags).run().success();
        assert_eq!(folder.program_for(machine, "host").run().success(), printed);
    }
}

#[test]
#[ignore = "needs gcc"]
fn many_c_threads_call_a_library_here() {
    many_c_threads_call_a_library(Machine::HOST);
}

#[test]
#[ignore = "needs the C library"]
fn only_the_first_thread_calls_c() {
    let source = r#"
A C function called labs takes a long and gives a long.

To twice with a number called n. Return a text, "{n multiply 2} {environment's count is positive}".

To size with a number called n. Return a number, labs of n.

Start a thread called worker running twice of 4.
Print "{size of -3} {worker's result}".
"#;
    let folder = Folder::new();
    let job = folder.build(source, &["--allow-c"]).env("SOME", "thing");
    assert_eq!(job.run().success(), "3 8 1\n");
    folder.write("main.vox", source.replace("running twice", "running size"));
    let error = folder.vox(&["--allow-c", "main.vox"]).run().failure();
    assert!(
        error.contains("a thread cannot call `labs`, which is a C function"),
        "{error}"
    );
}
