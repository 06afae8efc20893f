//! `vox fix`: what it changes, what it leaves, and what it says.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use serde_json::Value;

use crate::harness::Folder;

const NAMES: &str = "A thing called point has a number called x is 1.\n\n\
    Create a point called spot.\na number called n is 7.\na float called ratio is 0.5.\na list called 'all items' is [1].\n";

fn text_of(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

#[test]
fn certain_fixes_mend_the_program() {
    #[rustfmt::skip]
    let cases = [
        ("If n % 2 == 1 && n>=3 || n != 4, print n*2+1.", "If n modulo 2 is 1 and n is greater than or equal to 3 or n is not 4, print n multiply 2 add 1."),
        ("If n is > 1, print \"{n / 2}\".", "If n is greater than 1, print \"{n divide 2}\"."),
        ("Print n - {1 - 2}.", "Print n subtract {1 subtract 2}."),
        ("If n greater than 1, print n....", "If n is greater than 1, print n.."),
        ("If n is less then 9, print spot.x.", "If n is less than 9, print spot's x."),
        ("For every item in all items, print item.", "For each item in 'all items', print item."),
        ("Set n to zero. // a (small) note", "Set n to 0. (a (small) note)"),
        ("# one\n//\n/* two\n\nthree */", "(one)\n()\n(two\n\nthree)"),
        ("Print “é”. Print spot’s x. Print ‘all items’.", "Print \"é\". Print spot's x. Print 'all items'."),
        ("Set ratio to 2. Print the size of 'all items'.", "Set ratio to 2.0. Print 'all items''s size."),
    ];
    for (wrong, right) in cases {
        let folder = Folder::new();
        folder.write("main.vox", format!("{NAMES}{wrong}\n"));
        let fixed = folder.vox(&["fix", "main.vox"]).run();
        assert_eq!(text_of(&folder, "main.vox"), format!("{NAMES}{right}\n"));
        assert_eq!(fixed.status.code(), Some(0), "{fixed:?}");
    }
}

#[test]
fn a_guess_is_offered_but_not_made() {
    for wrong in [
        "a number caled m is 1.",
        "Print n ^ 2.",
        "If !n, print n.",
        "n = 2.",
        "Print n // 2.",
        "Print notes.txt.",
        "Print usr/bin.",
        "Print \"a\" + \"b\".",
        "If n => 1, print n.",
        "For each index, item in 'all items', print item.",
        "(a comment) n + 1 is its own)",
    ] {
        let (folder, source) = (Folder::new(), format!("{NAMES}{wrong}\n"));
        folder.write("main.vox", &source);
        let fixed = folder
            .vox(&["fix", "main.vox", "--message-format=json"])
            .run();
        assert_eq!(text_of(&folder, "main.vox"), source);
        assert_eq!(fixed.printed(), "");
        let said = fixed.failure();
        let objects: Vec<Value> = said.lines().map(|it| it.parse().unwrap()).collect();
        assert!(objects.iter().all(|it| it["edits"][0].is_null()), "{said}");
        assert!(
            objects.iter().any(|it| it["guess"][0].is_object()),
            "{said}"
        );
    }
}

#[test]
fn it_says_what_it_changed_and_reports_what_is_left() {
    let folder = Folder::new();
    folder.write("main.vox", "Print 1..\nPrint 1 + absent.\n");
    let fix = || {
        folder
            .vox(&["fix", "main.vox", "--message-format=short"])
            .run()
    };
    let first = fix();
    let account = "main.vox:1: removed `.` (this period has nothing left to close)\n\
        main.vox:2: changed `+` to `add` (Vox writes `+` in words)\n";
    assert_eq!(first.printed(), account);
    let left = "main.vox:2:13: error: there is no variable called `absent`\n";
    assert_eq!(first.failure(), left);

    let inode = || fs::metadata(folder.path("main.vox")).unwrap().ino();
    let (before, second) = (inode(), fix());
    assert_eq!((second.printed(), inode()), (String::new(), before));
    assert_eq!(second.failure(), left);
}

#[test]
fn a_file_keeps_its_line_endings_mark_permissions_and_links() {
    let folder = Folder::new();
    folder.write(
        "real.vox",
        "\u{FEFF}// é\r\nPrint 1 + 2.\rPrint 3..\n\tPrint 4+5. # end\r\n",
    );
    fs::set_permissions(folder.path("real.vox"), Permissions::from_mode(0o750)).unwrap();
    symlink("real.vox", folder.path("soft.vox")).unwrap();
    fs::hard_link(folder.path("real.vox"), folder.path("hard.vox")).unwrap();
    folder.vox(&["fix", "soft.vox"]).run().success();
    let mended = "\u{FEFF}(é)\r\nPrint 1 add 2.\rPrint 3.\n\tPrint 4 add 5. (end)\r\n";
    assert_eq!(text_of(&folder, "hard.vox"), mended);
    assert_eq!(
        fs::metadata(folder.path("real.vox")).unwrap().mode() & 0o777,
        0o750
    );
    assert!(folder.path("soft.vox").is_symlink());
}

#[test]
fn a_file_that_is_seen_is_fixed_as_part_of_its_program() {
    let folder = Folder::new();
    // Alone, this would be taken for the list's own size.
    let part = "a list called items is [1].\nPrint size of items add 1 + 1.\n";
    folder.write("src/a.vox", part);
    let main = "see \"a.vox\".\n\nTo size with a list called _all. Return a number, 9.\n";
    folder.write("src/main.vox", main);
    let said = folder.vox(&["fix", "src"]).run().success();
    assert_eq!(said.lines().count(), 1, "{said}");
    assert_eq!(text_of(&folder, "src/a.vox"), part.replace('+', "add"));
}

#[test]
fn a_read_only_file_is_left_and_its_errors_are_reported() {
    let folder = Folder::new();
    folder.write("main.vox", "Print 1..\n");
    fs::set_permissions(folder.path("main.vox"), Permissions::from_mode(0o444)).unwrap();
    let fixed = folder.vox(&["fix", "main.vox"]).run();
    assert_eq!(fixed.printed(), "");
    let said = fixed.failure();
    assert!(
        said.contains("read-only") && said.contains("nothing left to close"),
        "{said}"
    );
}

#[test]
fn more_mistakes_than_one_check_reports_are_all_fixed() {
    let folder = Folder::new();
    folder.write("main.vox", "Print 1 + 2.\n".repeat(2500));
    folder.vox(&["fix", "main.vox"]).run().success();
    assert_eq!(
        text_of(&folder, "main.vox"),
        "Print 1 add 2.\n".repeat(2500)
    );
}
