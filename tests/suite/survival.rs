//! Compiled programs under low limits, full disks, closed streams and signals.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Child;

use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

use crate::harness::{Folder, Outcome};

/// The outcomes of `script`, with `source` built as `./main` both optimised and not.
fn under(script: &str, source: &str) -> [Outcome; 2] {
    ["-O2", "-O0"].map(|level| {
        let folder = Folder::new();
        drop(folder.build(source, &[level]));
        folder.shell(script).run()
    })
}

const LOW_MEMORY: &str = "ulimit -v 30000 && exec ./main";

#[test]
fn growth_past_the_memory_limit_raises_the_flag_and_keeps_the_contents() {
    for (declaration, growth) in [
        ("a list called pile is []", "Append 7 to pile"),
        ("a buffer called pile", "Append \"0123456789\" to pile"),
    ] {
        let source = format!(
            "{declaration}.\nWhile true,\n{growth},\nOn error break.\n\n\
             If pile's length is greater than 100000 then, print \"kept\".\n\
             Free pile.\nPrint \"carried on {{arguments's all}}\".\n"
        );
        for outcome in under(LOW_MEMORY, &source) {
            assert_eq!(outcome.success(), "kept\ncarried on []\n");
        }
    }
}

#[test]
fn small_piece_after_one_that_found_no_memory_leaves_the_flag_raised() {
    let source = "a buffer called vast is 17000000 bytes in size.\n\
        Set byte 17000000 of vast to 1.\na buffer called pile.\n\
        Append \"{vast}!\" to pile.\nOn error print \"cut at {pile's size}\".";
    for outcome in under(LOW_MEMORY, source) {
        assert_eq!(outcome.success(), "cut at 4096\n");
    }
}

#[test]
fn fixed_buffer_past_the_memory_limit_raises_the_flag() {
    let source = "a buffer called vast is 1000000000 times arguments's count bytes in size.\n\
        On error print \"refused {vast's capacity}\".";
    for outcome in under(LOW_MEMORY, source) {
        assert_eq!(outcome.success(), "refused 0\n");
    }
}

#[test]
fn running_out_of_memory_elsewhere_is_a_message_and_status_1() {
    for source in [
        "a text called t is \"ab\".\nWhile t's length is positive, set t to \"{t}{t}\".",
        "a list called l is [].\nWhile l's length is less than 9, set l to [l, 1].\nPrint l.",
    ] {
        for outcome in under(LOW_MEMORY, &format!("Print \"started\".\n{source}")) {
            assert_eq!(outcome.printed(), "started\n");
            assert!(outcome.failure().contains("memory"));
        }
    }
}

#[test]
fn map_that_outgrows_memory_never_ends_in_a_signal() {
    let source = "a map called m is {}.\nFor each n from 1 to 100000000,\n\
        Set m's \"key {n}\" to n,\nOn error exit 1.";
    for outcome in under(LOW_MEMORY, source) {
        outcome.failure();
    }
}

#[test]
fn opening_past_the_descriptor_limit_raises_the_flag() {
    let source = "To hold with a number called depth.\n\
        Open a file for reading called source at \"main.vox\".\n\
        On error print \"refused\", return.\n\
        hold of depth add 1.\nClose source.\n\n\
        Repeat 2 times, hold of 1.\n\
        Open a file for reading called again at \"main.vox\".\nPrint again's readable.";
    for outcome in under("ulimit -n 12 && exec ./main", source) {
        assert_eq!(outcome.success(), "refused\nrefused\n1\n");
    }
}

const DESCENT: &str = "To descend with a number called n.\n\
    If n is 0 then, return a text, \"bottom\".\n\
    a text called below is descend of {n subtract 1}.\n\
    If below is \"\" then, print n.\nReturn a text, below.\n\n\
    Print \"started\".\nPrint descend of {arguments's first as a number}.";

#[test]
fn recursion_past_any_stack_limit_is_a_message_and_status_1() {
    for limits in [
        "ulimit -s 64",
        "ulimit -s 256 && export WIDE=$(printf %50000s)",
        "ulimit -s 8192",
        "ulimit -s 8192 && ulimit -v 4000",
        "ulimit -s $(ulimit -Hs) && ulimit -v 200000",
    ] {
        for outcome in under(&format!("{limits} && exec ./main -1"), DESCENT) {
            assert_eq!(outcome.printed(), "started\n", "{limits}: {outcome:?}");
            assert!(outcome.failure().contains("stack"), "{limits}");
        }
    }
}

#[test]
fn recursion_is_a_message_even_if_its_signal_is_inherited_as_blocked() {
    let script = "ulimit -s 256 && exec env --block-signal=SEGV ./main -1";
    for outcome in under(script, DESCENT) {
        assert!(outcome.failure().contains("stack"));
    }
}

#[test]
fn recursion_uses_the_stack_that_it_is_given() {
    for (kibibytes, depth) in [(64, 100), (8000, 40_000)] {
        for outcome in under(
            &format!("ulimit -s {kibibytes} && exec ./main {depth}"),
            DESCENT,
        ) {
            assert_eq!(outcome.success(), "started\nbottom\n");
        }
    }
}

#[test]
fn deeply_nested_list_is_released_on_a_small_stack() {
    let source = "a list called chain is [].\nRepeat 20000 times, set chain to [chain].\n\
        Print chain's length.\nSet chain to [].\nPrint chain.";
    for outcome in under("ulimit -s 64 && exec ./main", source) {
        assert_eq!(outcome.success(), "1\n[]\n");
    }
}

const FULL_DISK: &str = "ln -s /dev/full full && exec ./main > full";

#[test]
fn lost_print_turns_only_success_into_failure() {
    for script in [FULL_DISK, "exec ./main >&-"] {
        for (ending, status) in [("", 1), ("Exit 0.", 1), ("Exit 3.", 3)] {
            let source = format!("Print \"lost\".\nOn error exit 9.\n{ending}");
            for outcome in under(script, &source) {
                assert_eq!(outcome.status.code(), Some(status), "{outcome:?}");
                assert!(status != 1 || !outcome.stderr.is_empty());
            }
        }
    }
}

#[test]
fn write_to_a_full_disk_raises_the_flag() {
    let source = "Open a file for writing called output at 1.\n\
        Write \"lost\" to output.\nOn error exit 9.";
    for outcome in under(FULL_DISK, source) {
        assert_eq!(outcome.status.code(), Some(9));
    }
}

#[test]
fn write_that_fits_only_in_part_raises_the_flag() {
    let source = "Open a file for writing called output at \"out\".\n\
        Write \"{arguments's count:2000}\" to output.\nOn error print output's size.";
    for outcome in under("trap '' XFSZ; ulimit -f 1; exec ./main", source) {
        assert!(matches!(&*outcome.success(), "512\n" | "1024\n"));
    }
}

#[test]
fn closed_streams_raise_the_flag_and_never_hang() {
    let source = "a buffer called row.\na number called failures is 10.\n\
        Read line from standard input into row.\nOn error increment failures.\n\
        Read from standard input into row.\nOn error increment failures.\n\
        Open a file for writing called errors at 2.\n\
        Write \"lost\" to errors.\nOn error increment failures.\nExit failures.";
    for outcome in under("exec ./main <&- >&- 2>&-", source) {
        assert_eq!(outcome.status.code(), Some(13));
    }
}

/// Stops the child and lets it go on, which cuts short whatever system call it is in.
fn interrupt(child: &Child) {
    let pid = Pid::from_child(child);
    kill_process(pid, Signal::STOP).unwrap();
    waitpid(Some(pid), WaitOptions::UNTRACED).unwrap();
    kill_process(pid, Signal::CONT).unwrap();
}

#[test]
fn interrupted_prints_and_writes_lose_nothing() {
    const SIZE: usize = 2_000_000;
    let source = format!(
        "a buffer called page is \"{{arguments's count:{SIZE}}}\".\nPrint page without newline.\n\
         Open a file for writing called output at 1.\nWrite page to output.\nOn error exit 2."
    );
    let folder = Folder::new();
    let mut received = Vec::new();
    let outcome = folder.build(&source, &[]).run_while(|child| {
        for _ in 0..38 {
            let stdout = child.stdout.as_mut().unwrap();
            stdout.take(100_000).read_to_end(&mut received).unwrap();
            interrupt(child);
        }
    });
    received.extend(outcome.success().bytes());
    assert!(received == (" ".repeat(SIZE - 1) + "1").repeat(2).as_bytes());
}

#[test]
fn interrupted_reads_lose_nothing() {
    let source = "a buffer called got.\nRead line from standard input into got.\nOn error exit 2.\n\
        Print got without newline.\nRead from standard input into got.\nOn error exit 3.\nPrint got.";
    let folder = Folder::new();
    let outcome = folder.build(source, &[]).run_while(|child| {
        for piece in ["o", "n", "e\nt", "w", "o\n", "three"] {
            child
                .stdin
                .as_mut()
                .unwrap()
                .write_all(piece.as_bytes())
                .unwrap();
            interrupt(child);
        }
    });
    assert_eq!(outcome.success(), "one\ntwo\nthree\n");
}

#[test]
fn interrupted_wait_is_not_cut_short() {
    let source = "a timer called watch.\nStart watch.\nPrint \"waiting\".\nWait 300 milliseconds.\n\
        Print watch's elapsed in milliseconds is less than 300.\n\
        a buffer called rest.\nRead from standard input into rest.";
    let folder = Folder::new();
    let mut printed = String::new();
    let outcome = folder.build(source, &[]).run_while(|child| {
        let mut stdout = BufReader::new(child.stdout.take().unwrap());
        stdout.read_line(&mut printed).unwrap();
        (0..5).for_each(|_| interrupt(child));
        stdout.read_line(&mut printed).unwrap();
    });
    outcome.success();
    assert_eq!(printed, "waiting\n0\n");
}
