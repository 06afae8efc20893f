//! Directories, what a path names, and why a sentence failed.

use super::{assert_lines, run_in_shell};
use crate::harness::{Folder, run};

#[test]
fn the_latest_failure_has_a_number_and_a_reason_until_the_next() {
    let source = r#"
To explain.
    Print "{the error's number} {the error's reason}".

explain.
Delete the file "absent".
On error explain.
Create a directory called "made".
explain.
Create a directory called "made".
On error explain.
a list called lanes is [0].
Print element 2 of lanes.
On error explain.
Print 1 divide element 1 of lanes.
On error explain.
Print environment's "VOX_NOT_SET".
On error explain."#;
    let expected = [
        "0 no error",
        "2 no such file or directory",
        "2 no such file or directory",
        "17 file exists",
        "0",
        "200 no such position",
        "0",
        "203 impossible division",
        "",
        "208 no such environment variable",
    ];
    assert_lines(&run(source), &expected);
}

#[test]
fn reasons_are_the_c_librarys_words() {
    let runtime = include_str!("../../../src/runtime/sys/errors.vox");
    let numbered = runtime.lines().filter_map(|line| {
        let (number, words) = line
            .trim_start_matches("    Return a text, \"")
            .split_once(' ')?;
        Some((
            number.parse::<i32>().ok().filter(|&number| number < 200)?,
            words,
        ))
    });
    let numbered: Vec<_> = numbered.collect();
    assert!(numbered.len() > 40);
    for (number, words) in numbered {
        let theirs = std::io::Error::from_raw_os_error(number)
            .to_string()
            .to_lowercase();
        assert_eq!(
            theirs,
            format!("{words} (os error {number})").to_lowercase()
        );
    }
}

#[test]
fn entries_are_every_name_but_the_two_dots() {
    let mut names: Vec<_> = (0..1500).map(|number| format!("entry {number}")).collect();
    names.extend([".hidden", "..also", "...", "x"].map(String::from));
    names.push("n".repeat(255));
    let folder = Folder::new();
    for name in &names {
        folder.write(&format!("many/{name}"), "");
    }
    let source = "Print each name from the entries of \"many\".";
    let printed = folder.build(source, &["--check-heap"]).run().success();
    let mut listed: Vec<_> = printed.lines().collect();
    listed.sort_unstable();
    names.sort();
    assert_eq!(listed, names);
}

#[test]
fn only_a_directory_has_entries() {
    let source = r#"
For each path in ["absent", "main", "hollow"],
    Print the entries of path,
    On error print the error's reason."#;
    let expected = [
        "[]",
        "no such file or directory",
        "[]",
        "not a directory",
        "[]",
    ];
    assert_lines(&run_in_shell("mkdir hollow; ./main", source), &expected);
}

#[test]
fn a_kind_is_the_links_own_unless_links_are_followed() {
    let source = r#"
For each path in ["main", ".", "/dev/null", "queue", "near", "broken", "absent"],
    Print "{the kind of path}/{the kind of path following links}".
Print the link target of "broken".
Print the link target of "main".
On error print the error's reason."#;
    let script = "mkfifo queue; ln -s . near; ln -s 'no where' broken; ./main";
    let expected = [
        "file/file",
        "directory/directory",
        "character device/character device",
        "pipe/pipe",
        "link/directory",
        "link/",
        "/",
        "no where",
        "",
        "invalid argument",
    ];
    assert_lines(&run_in_shell(script, source), &expected);
}

#[test]
fn parents_are_made_as_needed_and_may_exist() {
    let source = r#"
For each path in ["a/b//c/", "a/b/c", "a/../d", "/", "main", "main/e", ""],
    Create a directory called path with its parents,
    On error print "{path}: {the error's reason}"."#;
    let expected = [
        "main: file exists",
        "main/e: not a directory",
        ": no such file or directory",
        "a",
        "a/b",
        "a/b/c",
        "d",
    ];
    assert_lines(&run_in_shell("./main; find a d", source), &expected);
}

#[test]
fn a_file_is_renamed_given_permissions_and_synced() {
    let source = r#"
Open a file for writing called draft at "draft".
Write "kept\n" to draft.
Sync draft.
On error print "cannot sync".
Rename "draft" to "final".
Change the permissions of "final" to 0o4510.
Change the owner of "final" to my user number.
On error print "cannot keep the owner".
Change the permissions of "final" to 0o640.
Print the permissions of "final".
If the owner of "final" is my user number and the group of "final" is my group number then, print "mine".
Change the owner of "final" to 0.
On error print the error's reason.
Print the permissions of "draft".
On error print the error's reason."#;
    let expected = [
        "416",
        "mine",
        "operation not permitted",
        "-1",
        "no such file or directory",
        "640",
        "kept",
    ];
    assert_lines(
        &run_in_shell("./main; stat -c %a final; cat final", source),
        &expected,
    );
}

#[test]
fn a_path_with_a_nul_fails_in_every_sentence() {
    let sentences = [
        "Rename path to \"other\"",
        "Rename \"main\" to path",
        "Create a directory called path with its parents",
        "Set listed to the entries of path",
        "Set said to the kind of path",
        "Set said to the link target of path",
        "Set amount to the owner of path",
        "Change the permissions of path to 0",
        "Change the group of path to my group number",
        "Open a file for reading and writing called both at path",
        "Execute the command path",
        "Set the environment variable path to \"x\"",
        "Set the environment variable \"X\" to path",
    ];
    let mut source = "a buffer called path is \"main\".\nSet byte 6 of path to 'x'.\n".to_owned();
    for sentence in sentences {
        source += &format!("{sentence}.\nOn error print the error's reason.\n");
    }
    assert_lines(&run(&source), &["invalid argument"; 13]);
}

#[test]
fn a_programs_own_names_win_over_the_new_words() {
    let source = r#"
To kind of a number called code.
    Return a number, code add 1.

To sync.
    Print "own sync".

a number called SIGTERM is 7.
a text called command is "/no/such/file".
Print kind of SIGTERM.
sync.
Execute command.
On error print the error's number."#;
    assert_lines(&run(source), &["8", "own sync", "2"]);
}
