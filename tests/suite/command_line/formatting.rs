//! `vox fmt` as a command: which files it touches, and how.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use crate::harness::Folder;

const FLAT: &str = "Repeat 2 times,\nPrint 1.\n";
const INDENTED: &str = "Repeat 2 times,\n    Print 1.\n";

#[test]
fn check_lists_the_files_under_a_folder_and_changes_none() {
    let folder = Folder::new();
    for name in [
        "src/b.vox",
        "src/deep/a.vox",
        "src/.hidden/c.vox",
        "src/notes.txt",
    ] {
        folder.write(name, FLAT);
    }
    folder.write("src/tidy.vox", INDENTED);
    let checked = folder.vox(&["fmt", "--check", "src"]).run();
    assert_eq!(checked.printed(), "src/b.vox\nsrc/deep/a.vox\n");
    checked.failure();
    assert_eq!(folder.read("src/b.vox"), FLAT.as_bytes());

    folder.vox(&["fmt", "src"]).run().success();
    assert_eq!(folder.read("src/deep/a.vox"), INDENTED.as_bytes());
    assert_eq!(folder.read("src/notes.txt"), FLAT.as_bytes());
    folder.vox(&["fmt", "--check", "src"]).run().success();
}

#[test]
fn rewriting_keeps_permissions_and_links_and_spares_a_tidy_file() {
    let folder = Folder::new();
    folder.write("script.vox", FLAT);
    fs::set_permissions(folder.path("script.vox"), Permissions::from_mode(0o775)).unwrap();
    symlink("script.vox", folder.path("link.vox")).unwrap();
    let format = || {
        folder.vox(&["fmt", "link.vox"]).run().success();
        fs::metadata(folder.path("script.vox")).unwrap()
    };
    let rewritten = format();
    assert_eq!(folder.read("script.vox"), INDENTED.as_bytes());
    assert_eq!(rewritten.mode() & 0o777, 0o775);
    assert!(folder.path("link.vox").is_symlink());
    assert_eq!(format().ino(), rewritten.ino());
}

#[test]
fn file_with_errors_is_untouched_and_the_others_are_formatted() {
    let folder = Folder::new();
    let broken = format!("{FLAT}Print \"unclosed.\n");
    folder.write("a.vox", &broken);
    folder.write("b.vox", FLAT);
    let message = folder.vox(&["fmt", "a.vox", "b.vox"]).run().failure();
    assert!(message.contains("a.vox:3:"), "{message}");
    assert_eq!(folder.read("a.vox"), broken.as_bytes());
    assert_eq!(folder.read("b.vox"), INDENTED.as_bytes());
}

#[test]
fn dash_filters_standard_input() {
    let folder = Folder::new();
    for source in [FLAT, INDENTED] {
        assert_eq!(
            folder.vox(&["fmt", "-"]).stdin(source).run().success(),
            INDENTED
        );
    }
}

#[test]
fn rewriting_keeps_the_owner_and_hard_links() {
    let folder = Folder::new();
    let spaced = "Repeat 2 times,\n            Print 1.\n";
    for (name, text) in [
        ("alone.vox", FLAT),
        ("grows.vox", FLAT),
        ("shrinks.vox", spaced),
    ] {
        folder.write("model", text);
        // Where the tests run as root, the copy is another user's.
        folder.shell(&format!("cp model {name}")).run().success();
        let other = format!("{name}.link");
        if name != "alone.vox" {
            fs::hard_link(folder.path(name), folder.path(&other)).unwrap();
        }
        let identity = || {
            let file = fs::metadata(folder.path(name)).unwrap();
            (file.uid(), file.gid(), file.mode(), file.nlink())
        };
        let before = identity();
        folder.vox(&["fmt", name]).run().success();
        assert_eq!(identity(), before, "{name}");
        assert_eq!(folder.read(name), INDENTED.as_bytes());
        assert!(name == "alone.vox" || folder.read(&other) == INDENTED.as_bytes());
    }
    assert!(!folder.names().iter().any(|name| name.starts_with('.')));
}

#[test]
fn read_only_file_is_refused() {
    let folder = Folder::new();
    folder.write("locked.vox", FLAT);
    fs::set_permissions(folder.path("locked.vox"), Permissions::from_mode(0o444)).unwrap();
    let message = folder.vox(&["fmt", "locked.vox"]).run().failure();
    super::assert_one_line(&message, &["cannot write locked.vox", "read-only"]);
    assert_eq!(folder.read("locked.vox"), FLAT.as_bytes());
}
