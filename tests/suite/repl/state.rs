//! What lasts from one entry to the next, and what survives an entry that goes wrong.

use std::io::{BufRead, BufReader, Write};

use rustix::process::{Pid, Signal, kill_process};

use super::{enter, printed, session, with_mistakes};
use crate::harness::Folder;

const UNDONE: &str = "so every variable is as it was before it";

#[test]
fn a_variable_of_each_type_lasts_and_no_effect_is_repeated() {
    let entries = r#"A thing called parcel has a text called label, a float called mass is 1.5, a value called extra.
A choice called size is small or large.
Print "once". a number called n is 4. a float called f is 0.5. a boolean called b is true. a text called t is "n={n}".
a buffer called raw is "by". a map called m is {"k": [1]}. a value called v is t. a time called epoch is 0 as a time.
a parcel called p with label t and extra [2]. a size called s is large. Set pair to {t, [f]}. a timer called watch.
Append "tes" to raw. Append 2 to m's "k". Start watch.
Print "{n} {f} {b} {t} {raw} {m} {v} {epoch's year} {p} {s} {pair} {watch's running}".
"#;
    let values = r#"4 0.5 1 n=4 bytes {"k": [1, 2]} n=4 1970 {label: "n=4", mass: 1.5, extra: [2]} large ("n=4", [0.5]) 1"#;
    assert_eq!(printed(entries), format!("once\n{values}\n"));
}

#[test]
fn names_stay_shared_and_copies_stay_apart() {
    let entries = "a list called rows is [[1], [2]].
a list called alias is rows.
a list called row is rows's first.
a list called outer is [rows].
Append 9 to row.
Append [3] to alias.
Print \"{rows} {row} {outer}\".
";
    assert_eq!(printed(entries), "[[1], [2], [3]] [1, 9] [[[1], [2]]]\n");
}

#[test]
fn a_variable_that_a_loop_only_looks_through_ends_with_a_copy_of_its_own() {
    let entries = "A thing called box has a list called items.
a list called rows is [[1], [2]]. a list called boxes is [a box with items [3]].
For each row in rows, print row's length. For each one in boxes, print one's items's length.
Append 7 to row. Append 8 to one's items.
a list called alias is row.
If rows is empty then, set row to rows's first.
Append 9 to alias.
Print \"{rows} {boxes} {row} {one}\".
";
    let values = "[[1], [2]] [{items: [3]}] [2, 7, 9] {items: [3, 8]}";
    assert_eq!(printed(entries), format!("1\n1\n1\n{values}\n"));
}

/// A copy in each round would take many times the limit.
#[test]
fn looking_at_an_element_in_a_loop_copies_nothing() {
    let entries = "a list called rows is [[]].
For each n from 1 to 2000000, append n to rows's first.
Repeat 1000000 times, a list called row is rows's first, set n to row's last.
n
";
    let job = Folder::new().vox_without_root(&["repl"]);
    assert_eq!(job.stdin(entries).run().success(), "2000000\n");
}

#[test]
fn a_later_entry_can_put_another_type_where_earlier_ones_knew_only_one() {
    let entries = r#"a list called items is [1, 2].
To 'show last'.
    Print items's last.

a list called alias is items.
Set picked to items's first.
'show last'.
Append "three" to alias.
'show last'.
picked add 1
Set picked to [2.5].
picked
"#;
    assert_eq!(printed(entries), "2\nthree\n2\n[2.5]\n");
}

#[test]
fn an_empty_list_can_take_things_after_it_has_been_read_or_named_in_a_function() {
    let entries = "A thing called point has a number called x.
a list called points is [].
To keep with a list called extra.
    For each one in extra, append one to points.

For each one in points, print one.
keep of [a point with x 3].
points's first's x
";
    assert_eq!(printed(entries), "3\n");
}

#[test]
fn things_never_come_to_share_a_list_with_numbers() {
    let (printed, said) = with_mistakes(
        "A thing called point has a number called x.
a list called items is [1].
Append a point with x 2 to items.
items
",
    );
    assert_eq!(printed, "[1]\n");
    assert!(said.starts_with("entry 3:"), "{said}");
}

#[test]
fn a_file_stays_open_and_an_entry_reads_the_lines_after_it() {
    let entries = r#"Open a file for writing called notes at "notes.txt".
a buffer called row.
Read line from standard input into row.
this is no sentence
Write row to notes.
Write "and more" to notes.
:forget notes
the contents of "notes.txt"
"#;
    assert_eq!(printed(entries), "this is no sentence\nand more\n");
}

#[test]
fn a_modules_top_level_runs_once_and_its_variables_last() {
    let folder = Folder::new();
    let module = "Offer next.\nPrint \"loading\".\na number called count is 10.\n\n\
                  To next.\n    Increment count.\n    Return a number, count.\n";
    folder.write("tickets.vox", module);
    let entries =
        "see \"./tickets.vox\".\na text called count is \"mine\".\nnext\ntickets's next\ncount\n";
    let outcome = session(&folder).stdin(entries).run();
    assert_eq!(outcome.success(), "loading\n11\n12\nmine\n");
}

#[test]
fn a_variable_that_threads_have_shared_can_change_afterwards() {
    let entries = "a list called table is [1, 2].
a list called alias is table.
To total.
    a number called sum is 0.
    For each item in table, set sum to sum add item.
    Return a number, sum.
Start a thread called first running total.
Print first's result.

Append 4 to alias.
Start a thread called second running total.
Print second's result.
";
    assert_eq!(printed(entries), "3\n7\n");
}

#[test]
fn an_entry_that_does_not_finish_is_undone() {
    let (printed, said) = with_mistakes(
        r#"a list called items is ["kept"].
To descend with a number called depth.
    Append "{depth}" to items.
    Return a number, 1 add {descend of {depth add 1}}.
a number called lost is descend of 1.
Free items. Fail with "no".
Append 1 to items. Send signal 15 to process my process number.
Print nonsense. Append 2 to items.
items
lost
"#,
    );
    assert_eq!(printed, "[\"kept\"]\n");
    assert_eq!(said.matches(UNDONE).count(), 3, "{said}");
    for part in ["out of stack", "entry 4:1: no", "SIGTERM", "`lost`"] {
        assert!(said.contains(part), "{said}");
    }
}

#[test]
fn an_interrupt_stops_an_entry_that_came_from_a_pipe() {
    let mut after = String::new();
    let outcome = session(&Folder::new()).run_while(|child| {
        let mut input = child.stdin.take().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        let entries =
            "a number called n is 1.\nPrint \"spinning\". While n is not 0, set n to 2.\n";
        input.write_all(entries.as_bytes()).unwrap();
        output.read_line(&mut String::new()).unwrap();
        kill_process(Pid::from_child(child), Signal::INT).unwrap();
        input.write_all(b"n\n").unwrap();
        output.read_line(&mut after).unwrap();
    });
    assert_eq!(after, "1\n");
    assert!(outcome.failure().contains("interrupted"));
}

#[test]
fn a_forked_child_ends_with_its_entry_and_is_the_only_child() {
    let entries = "Set child to fork the process.
{reap any child process} is child
reap any child process without waiting is negative
";
    assert_eq!(enter(entries).success(), "1\n1\n");
}

#[test]
fn the_status_is_that_of_exit_or_tells_of_a_failure() {
    let outcome = enter("Print 1.\nExit 7.\nPrint 2.\n");
    assert_eq!(
        (outcome.status.code(), &*outcome.printed()),
        (Some(7), "1\n")
    );
    let failing = "a text called words is the contents of \"absent\".\n";
    assert!(enter(failing).failure().starts_with("entry 1:1: cannot"));
    let handled = format!("{failing}On error print the error's reason.\n");
    assert_eq!(printed(&handled), "no such file or directory\n");
}

#[test]
fn c_needs_its_switch_and_keeps_its_handles_through_a_crash() {
    let entries = r#"A C handle called stream.
A C function called fopen takes a text and a text, and gives a stream.
A C function called fputs takes a text and a stream.
A C function called abort.
a stream called notes is fopen of "notes.txt" and "w".
fputs of "before " and notes.
abort.
fputs of "after" and notes.
"#;
    let folder = Folder::new();
    let refused = session(&folder).stdin(entries).run().failure();
    assert!(refused.contains("outside memory safety") && folder.names().is_empty());
    let said = session(&folder)
        .arg("--allow-c")
        .stdin(entries)
        .run()
        .failure();
    assert!(
        said.contains("SIGABRT") && said.lines().count() == 1,
        "{said}"
    );
    assert_eq!(folder.read("notes.txt"), b"before after");
}
