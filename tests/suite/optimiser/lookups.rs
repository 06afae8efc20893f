//! How often a key is hashed and probed for, as the optimised IR shows.

use crate::harness::Folder;

const PREAMBLE: &str = "\
A thing called total has
    a number called count,
    a text called note.

a map called table is {}.
a list called seen is [].
(With callers here too, the routines stay calls.)
For each word in arguments's all,
    If table contains word then, print 1.
    If table contains {word's length} then, print 2.

";

/// The calls that a loop's body adds: to code a text, to find a text, and to find a number.
fn calls(body: &str) -> [usize; 3] {
    let count = |body: &str| {
        let folder = Folder::new();
        let source = format!("{PREAMBLE}For each key in arguments's all,\n{body}\n\nPrint seen.\n");
        folder.write("main.vox", source);
        let ir = folder
            .vox(&["main.vox", "--emit=ir", "-o", "-"])
            .run()
            .success();
        ["text code", "find text", "find number"]
            .map(|name| ir.matches(&format!("call '{name}'")).count())
    };
    let (all, without) = (
        count(body),
        count("Increment table's key, increment table's {key's length}."),
    );
    [0, 1, 2].map(|index| all[index] + 1 - without[index])
}

#[test]
fn a_key_is_found_once_across_other_stores() {
    let body = "\
        If table does not contain key then, continue.
        Append key to seen,
        Append table's key to seen,
        Set table's key to key,
        a number called width is key's length,
        Append table's width to seen,
        Set table's width to key.";
    assert_eq!(calls(body), [1, 1, 1]);
}

#[test]
fn a_key_is_found_again_after_one_is_added_but_not_hashed_again() {
    let body = "\
        a total called fresh,
        If table does not contain key then, set table's key to fresh.
        Increment table's key's count,
        Set table's key's note to \"{key}!\",
        Increment table's key's count,
        Set table's {key's length} to fresh.";
    assert_eq!(calls(body), [1, 2, 1]);
}
