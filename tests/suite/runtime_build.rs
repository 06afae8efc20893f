//! The build refuses a runtime that breaks what it and the compiler agree on.
//!
//! Each test runs the build script itself, on a copy of the runtime with one mistake in it.

use std::fs;
use std::path::Path;

use crate::harness::{Folder, Outcome, project};

/// Builds the runtime with `edit` applied to every file, and with `more` as a file of its own.
fn build(edit: impl Fn(String) -> String, more: &str) -> Outcome {
    fn copy(from: &Path, to: &str, folder: &Folder, edit: &dyn Fn(String) -> String) {
        for entry in fs::read_dir(from).unwrap() {
            let path = entry.unwrap().path();
            let to = format!("{to}/{}", path.file_name().unwrap().display());
            match path.is_dir() {
                true => copy(&path, &to, folder, edit),
                false => folder.write(&to, edit(fs::read_to_string(&path).unwrap())),
            }
        }
    }
    let folder = Folder::new();
    copy(&project("src/runtime"), "src/runtime", &folder, &edit);
    folder.write("src/runtime/more.vox", more);
    folder.write("src/modules/mod.rs", "");
    let compiler = folder.tool(env!("RUNTIME_COMPILER"));
    compiler.env("OUT_DIR", ".").time_limit(120).run()
}

#[track_caller]
fn refuses(routine: &str, message: &str) {
    let built = build(|text| text, routine);
    assert_eq!(built.failure(), format!("src/runtime/more.vox:{message}\n"));
}

#[test]
fn a_routine_that_keeps_its_contract_is_accepted() {
    let routine = "To 'empty it' of a list called items.\n    It changes items.\n    \
                   If 'the program uses' of \"held lists\" then, 'clear list' of items.";
    build(|text| text, routine).success();
}

#[test]
fn a_misspelled_feature() {
    refuses(
        "To 'ask'.\n    Return a boolean, 'the program uses' of \"held list\".",
        "2: there is no feature or routine called `'held list'`",
    );
}

#[test]
fn a_misspelled_routine() {
    let built = build(
        |text| text,
        "To 'slip' of a number called block.\n    'retian' of block.",
    );
    let said = built.failure();
    assert!(
        said.starts_with("src/runtime/more.vox:2: ") && said.contains("retian"),
        "{said}"
    );
}

#[test]
fn a_routine_that_a_phrase_misspells() {
    let built = build(|text| text.replace("'reversed list'", "'reverse copy'"), "");
    let said = built.failure();
    assert!(
        said.contains("calls 'reversed list', which the runtime does not define"),
        "{said}"
    );
}

#[test]
fn a_change_that_is_not_declared() {
    refuses(
        "To 'poke' of a list called items.\n    a number called slot is 'slot at' of items and 0.\n    \
         'store word' of {slot add 8} and 1.",
        "1: 'poke' must declare `It changes items.`",
    );
}

#[test]
fn a_change_by_another_routine_that_is_not_declared() {
    refuses(
        "To 'wipe' of a buffer called target.\n    'clear buffer' of target.",
        "1: 'wipe' must declare `It changes target.`",
    );
}

#[test]
fn a_change_that_is_declared_but_not_made() {
    refuses(
        "To 'measure' of a list called items.\n    It changes items.\n    Return a number, items's used.",
        "1: 'measure' wrongly declares `It changes items.`",
    );
}

#[test]
fn an_argument_that_is_kept_without_saying_so() {
    refuses(
        "a number called 'hoard'.\nTo 'stash' of a map called table.\n    Set 'hoard' to 'kept address' of table.",
        "2: 'stash' must declare `It keeps table.`",
    );
    refuses(
        "To 'same' of a list called items.\n    Return a list, items.",
        "1: 'same' must declare `It keeps items.`",
    );
}

#[test]
fn an_element_that_is_stored_without_saying_so() {
    refuses(
        "To 'pad' of a list called items.\n    It can fail.\n    It changes items.\n    \
         'append tagged' of items and 'number tag' and 0.",
        "1: 'pad' must declare `It stores ... in items.`",
    );
}

#[test]
fn a_failure_that_would_be_dropped() {
    refuses(
        "To 'refuse it'.\n    'fail with' of 'no room'.",
        "1: 'refuse it' must declare `It can fail.`",
    );
}

#[test]
fn a_field_of_the_wrong_block() {
    refuses(
        "To 'peek' of a map called table.\n    Return a number, table's kind.",
        "2: a map block has no `kind`",
    );
    refuses(
        "To 'peek' of a number called block.\n    Return a number, block's room.",
        "2: a bare number has no `room`; declare it as a block",
    );
    refuses(
        "To 'drop it' of a 'map block' called block.\n    'release list' of block.",
        "2: a map block is given where a list block is wanted",
    );
}

#[test]
fn a_system_call_outside_sys() {
    refuses(
        "To 'who am i'.\n    Return a number, 'system call' of 39.",
        "1: only the routines in sys/ make system calls",
    );
}

#[test]
fn a_system_call_that_some_machine_lacks() {
    refuses(
        "To 'old way'.\n    Return a number, 'sys open'.",
        "2: aarch64 has no 'sys open'; say in sys/linux/aarch64.vox what stands for it",
    );
}

#[test]
fn a_stand_in_with_another_signature() {
    let stand_in = "To 'can seal pages'.\n    Return a boolean, false.";
    let other = "To 'can seal pages'.\n    Return a number, 0.";
    let said = build(|text| text.replace(stand_in, other), "").failure();
    assert!(
        said.contains("'can seal pages' has another signature or contract on Linux"),
        "{said}"
    );
}

#[test]
fn a_stand_in_for_nothing() {
    let stand_in = "To 'guard the stack'.\n    Return.";
    let said = build(
        |text| {
            text.replace(
                stand_in,
                &format!("{stand_in}\n\nTo 'guard the heap'.\n    Return."),
            )
        },
        "",
    );
    assert!(said.failure().contains("nothing calls 'guard the heap'"));
}

#[test]
fn a_routine_that_needs_linux_only_beside_another_sentence() {
    let head = "To 'no arguments'.\n";
    let guarded =
        format!("{head}    If 'the program uses' of \"current time\" then, 'sync disks'.\n");
    let said = build(|text| text.replace(head, &guarded), "").failure();
    assert!(
        said.contains("in some programs WASI would need 'no arguments', which calls 'sync disks'"),
        "{said}"
    );
}
