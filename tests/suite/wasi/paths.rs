//! Paths are resolved against the folders that the host has opened.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use super::launch;
use crate::harness::Folder;

/// What the module prints in a folder that holds `one/name` and `two/name`, given these preopens.
#[track_caller]
fn given(preopens: &str, source: &str) -> String {
    let folder = Folder::new();
    for name in ["one", "two"] {
        folder.write(&format!("{name}/name"), name);
        fs::set_permissions(folder.path(name), Permissions::from_mode(0o777)).unwrap();
    }
    let tell = "To tell with a text called path.\n    \
                a text called found is the contents of path.\n    \
                On error set found to the error's reason.\n    Print found.\n\n";
    drop(launch(&folder, &format!("{tell}{source}")));
    let script = format!(
        "const host = new wasi.WASI({{ version: 'preview1', preopens: {preopens} }}); \
         host.start(new WebAssembly.Instance(new WebAssembly.Module(fs.readFileSync('main')), host.getImportObject()))"
    );
    let node = folder.shell("exec node --no-warnings -e \"$0\"");
    node.arg(script).run().success()
}

#[test]
#[ignore = "needs Node"]
fn the_longest_name_wins_and_only_by_whole_names() {
    let source = r#"
tell of each path from ["name", "/a/name", "/a/b/name", "//a/./b//name", "b/name", "/a/bname", "/name"].
Print the current directory.
"#;
    let printed = given("{ '/a/': 'one', '/a/b': 'two' }", source);
    let absent = "no such file or directory";
    assert_eq!(
        printed,
        format!("one\none\ntwo\ntwo\ntwo\n{absent}\n{absent}\n/a\n")
    );
}

#[test]
#[ignore = "needs Node"]
fn a_relative_name_counts_from_the_root() {
    let source = r#"
tell of each path from ["name", "/name", "data/name", "../two/name"].
Print the current directory.
Change directory to "data".
tell of each path from ["name", "../name"].
"#;
    let printed = given("{ '/data': 'two', '.': 'one' }", source);
    assert_eq!(printed, "one\none\ntwo\npermission denied\n/\ntwo\none\n");
}

#[test]
#[ignore = "needs Node"]
fn with_no_folder_every_path_is_absent() {
    let printed = given("{}", "tell of \"name\".\nPrint the current directory.");
    assert_eq!(printed, "no such file or directory\n/\n");
}

#[test]
#[ignore = "needs Node"]
fn a_file_moves_between_folders_whose_parents_are_not_given() {
    let source = r#"
Create a directory called "/far/away/two/a/b" with its parents.
Rename "name" to "../away/two/a/b/moved".
tell of each path from ["name", "/far/away/two/a/b/moved"].
"#;
    let printed = given("{ '/far/one': 'one', '/far/away/two': 'two' }", source);
    assert_eq!(printed, "no such file or directory\none\n");
}

#[test]
#[ignore = "needs Node"]
fn a_link_to_an_absolute_path_takes_the_way_within_its_folder() {
    let source = r#"
Create a directory called "b/c" with its parents.
Create symbolic link from "b/c" to "short".
Write "deep" to the file "b/c/name".
For each path in ["top", "/a/b/middle", "short/bottom", "top"],
    Create symbolic link from "/a/b/c/name" to path,
    Print "{the link target of path}: {the contents of path}".
Create symbolic link from "/a" to "self".
Print the link target of "self".
Create symbolic link from "/other/name" to "across".
On error print the error's reason.
"#;
    assert_eq!(
        given("{ '/a': 'one', '/other': 'two' }", source),
        "b/c/name: deep\nc/name: deep\nname: deep\nb/c/name: deep\n.\noperation not permitted\n"
    );
}

#[test]
#[ignore = "needs Node"]
fn the_launcher_gives_only_the_folders_that_it_is_told_to() {
    let (here, there) = (Folder::new(), Folder::new());
    there.write("name", "there");
    let source = "Print the contents of arguments's first or else \"unseen\".";
    let job = || launch(&here, source).arg(there.path("name"));
    assert_eq!(job().run().success(), "unseen\n");
    assert_eq!(
        job().env("WASI_FOLDERS", there.path("")).run().success(),
        "there\n"
    );
}
