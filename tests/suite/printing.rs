//! Printed bytes reach their descriptor before the program does anything else that can be seen,
//! blocks, or starts work of unbounded length. Within that rule, writes are joined.

use std::io::Read;
use std::os::unix::process::ExitStatusExt;

use crate::harness::Folder;

/// `rest` never ends, so the prompt can be read only if it was written first.
#[track_caller]
fn assert_prompt_arrives_before(rest: &str) {
    let source = format!("Print \"name{{arguments's count}}? \" without newline.\n\n{rest}\n");
    let folder = Folder::new();
    let job = folder.build(&source, &[]).time_limit(20);
    let outcome = job.run_while(|child| {
        let mut prompt = [0; 7];
        let arrived = child.stdout.as_mut().unwrap().read_exact(&mut prompt);
        assert!(
            arrived.is_ok() && &prompt == b"name1? ",
            "held back by: {rest}"
        );
        child.kill().unwrap();
    });
    assert_eq!(outcome.status.signal(), Some(9), "{outcome:?}");
}

#[test]
fn print_arrives_before_the_program_blocks() {
    assert_prompt_arrives_before("a buffer called b.\nRead line from standard input into b.");
    assert_prompt_arrives_before("a buffer called b.\nRead from standard input into b.");
    assert_prompt_arrives_before("Wait 100 seconds.");
}

#[test]
fn print_arrives_before_work_of_unbounded_length() {
    assert_prompt_arrives_before(
        "a number called n is 1.\nWhile n is not 0, set n to n times 3 add 2.\nPrint n.",
    );
    assert_prompt_arrives_before(
        "To count_up with a number called n.\nIf n is less than 2 then, return a number, n.\n\
         Return a number, {count_up of {n subtract 1}} bit-xor {count_up of {n subtract 2}} times 3.\n\n\
         Print count_up of {200 times arguments's count}.",
    );
}

#[test]
fn loop_in_a_handler_that_does_not_run_flushes_nothing() {
    assert_prompt_arrives_before(
        "a number called n is 1.\nOn error while n is less than 9, increment n.\n\n\
         While n is not 0, set n to n times 3 add 2.\nPrint n.",
    );
}

#[test]
fn print_in_a_long_loop_arrives_while_the_loop_runs() {
    let source = "a number called n is arguments's count.\nWhile n is not 0,\n\
        If n is 1 then, print \"found\".\nSet n to n add 1.";
    let folder = Folder::new();
    let outcome = folder.build(source, &[]).time_limit(20).run_while(|child| {
        let mut found = [0; 6];
        child
            .stdout
            .as_mut()
            .unwrap()
            .read_exact(&mut found)
            .unwrap();
        assert_eq!(&found, b"found\n");
        child.kill().unwrap();
    });
    assert_eq!(outcome.status.signal(), Some(9));
}

#[test]
fn prints_and_writes_keep_their_order_across_streams() {
    let source = "Open a file for writing called output at 1.\n\
        Open a file for writing called errors at 2.\n\
        For each n from 1 to 2,\nPrint \"p{n}\",\nWrite \"e{n}\\n\" to errors,\n\
        Print n,\nWrite \"w{n}\\n\" to output.";
    let folder = Folder::new();
    drop(folder.build(source, &[]));
    let printed = folder.shell("./main 2>&1").run().success();
    assert_eq!(printed, "p1\ne1\n1\nw1\np2\ne2\n2\nw2\n");
}

#[test]
fn print_is_in_the_file_when_the_program_looks() {
    let source = "Open a file for reading called log at \"log\".\n\
        For each n from 1 to 3, print log's size.";
    let folder = Folder::new();
    drop(folder.build(source, &[]));
    folder.shell("./main > log").run().success();
    assert_eq!(folder.read("log"), b"0\n2\n4\n");
}

#[test]
fn print_arrives_before_the_program_signals_itself() {
    // The harness gives every job a process group of its own.
    let source = "Print each n from 1 to 3.\nSend signal 9 to my process group.";
    let folder = Folder::new();
    let outcome = folder.build(source, &[]).run();
    assert_eq!(
        (&*outcome.printed(), outcome.status.signal()),
        ("1\n2\n3\n", Some(9))
    );
}

#[test]
fn endless_printing_ends_when_its_reader_goes() {
    let folder = Folder::new();
    drop(folder.build("While true, print \"y\".", &[]));
    assert_eq!(folder.shell("./main | head -n 2").run().success(), "y\ny\n");
}

#[test]
#[ignore = "needs strace"]
fn prints_with_nothing_between_them_share_writes() {
    let folder = Folder::new();
    drop(folder.build(
        "For each n from 1 to 10000, print \"line {n} of {n add 1}\".",
        &[],
    ));
    let traced = folder
        .tool("strace")
        .args(["-e", "trace=write,writev", "./main"])
        .run();
    assert!(traced.stderr.lines().count() < 100, "{traced:?}");
    assert_eq!(traced.success().lines().count(), 10_000);
}

/// Each of these takes time in proportion to what it is given.
const LONG_WORK: &[&str] = &[
    "Set shown to words replacing \"7\" with \"8\"",
    "Set shown to words uppercased",
    "Set shown to words trimmed",
    "Set shown to \"{words}!\"",
    "Set shown to bytes 2 onward of words",
    "Set shown to marks joined with \"\"",
    "Set shown to \"{marks}\"",
    "Set shown to \"{table}\"",
    "Set shown to marks formatted as JSON",
    "Set found to written parsed as JSON",
    "Set found to words split by \"?\"",
    "Set found to words split into lines",
    "Set found to words split into words",
    "Set found to words split into characters",
    "Set found to marks reversed",
    "Set found to [marks]",
    "Set found to table's keys",
    "Set found to table's values",
    "Set found to the position of \"?\" in words",
    "Set found to the last position of \"?\" in words",
    "Set found to the last position of \"??\" in words",
    "Set found to the position of 0 in marks",
    "Set found to the last position of 0 in marks",
    "Set found to the greatest of marks",
    "Set found to words is twin",
    "Set found to words starts with twin",
    "Set found to words comes before twin",
    "Set found to room is words",
    "Set found to marks is marks",
    "Set found to table is table",
    "Set found to table contains words",
    "Set found to zeros as a number",
    "Set found to zeros as a float",
    "Set found to table's {words}",
    "Set table's {twin} to 1",
    "Set found to alike of words and twin",
    "Sort marks",
    "Reverse marks",
    "Reverse room",
    "Insert 0 into marks at 1",
    "Remove bytes 500000 to 500001 of room",
    "Append twin to words",
    "Copy words to room",
    "Clear table",
    "Clear names",
];

#[test]
#[ignore = "needs strace"]
fn print_arrives_before_every_routine_that_may_take_long() {
    let setting = "To alike with a text called one and a text called other.\n\
        Return a boolean, one is other.\n\n\
        a list called marks is [].\nAppend each n from 1 to 200000 to marks.\n\
        a map called table is {}.\nFor each n in marks, set table's \"{n}\" to n.\n\
        a list called names is table's keys.\n\
        a text called words is marks joined with \" \".\na text called twin is \"{words} \" trimmed.\n\
        a text called written is marks formatted as JSON.\na buffer called room is words.\n\
        a text called zeros is \"{arguments's count:0200000}\".\n\
        a text called shown.\na value called found.\n";
    // The words and the marks are used afterwards, so that the work cannot take them over.
    for work in LONG_WORK {
        let source = format!(
            "{setting}Print \"before {{arguments's count}}\".\n{work}.\n\
             Print \"{{shown's length}} {{found is 1}} {{marks's first}} {{room's size}} {{words's length}}\".\n\
             On error exit 0.\nAppend 0 to marks."
        );
        let folder = Folder::new();
        drop(folder.build(&source, &[]));
        let traced = folder
            .tool("strace")
            .args(["-e", "trace=write", "./main"])
            .run();
        assert!(
            traced.stderr.contains(r#"write(1, "before 1\n", 9)"#),
            "{work}: {traced:?}"
        );
    }
}

#[test]
#[ignore = "needs strace"]
fn searches_that_end_early_leave_prints_joined() {
    let source = "a text called long is \"{arguments's count:0900000}\".\nFor each n from 1 to 1000,\n\
        Print the position of \"0\" in long from n,\nPrint the last position of \"0\" in long.";
    let folder = Folder::new();
    drop(folder.build(source, &[]));
    let traced = folder
        .tool("strace")
        .args(["-e", "trace=write", "./main"])
        .run();
    assert_eq!(traced.stderr.matches("write(1").count(), 1, "{traced:?}");
}
