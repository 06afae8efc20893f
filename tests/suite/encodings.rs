//! How an editor saved a source makes no difference, or gets a message that names the cause.

use crate::harness::Folder;

const CLEAN: &str = "\
(Two lines
 of comment, café.)
To greet with a text called who.
    Print \"héllo,{who}\".

For each n from 1 to 2,
    If n is 2 then,
        greet of \"first\nsecond\".

Print \"done\".
";

fn executable(source: &str) -> Vec<u8> {
    let folder = Folder::new();
    let printed = folder.build(source, &["--deny-warnings"]).run().success();
    assert_eq!(printed, "héllo,first\nsecond\ndone\n", "from {source:?}");
    folder.read("main")
}

#[test]
fn every_way_of_saving_gives_the_same_bytes() {
    let clean = executable(CLEAN);
    let trailing = CLEAN
        .replace(".\n", ". \t\n")
        .replace(",\n", ",  \n")
        .replace("\n\n", "\n \t\n");
    for saved in [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        format!("\u{feff}{CLEAN}"),
        format!("#!/usr/bin/env -S vox run\n{CLEAN}"),
        CLEAN.replace("    ", "\t"),
        CLEAN.replace(' ', "\u{a0}").replace("\n\n", "\n\u{a0}\n"),
        CLEAN.trim_end().to_owned(),
        format!("\u{feff}{}", trailing.replace('\n', "\r\n")),
        trailing,
    ] {
        assert!(executable(&saved) == clean, "{saved:?}");
    }
}

#[test]
fn other_encodings_are_named() {
    let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| -> Vec<u8> {
        text.encode_utf16().flat_map(order).collect()
    };
    let marked = format!("\u{feff}{CLEAN}");
    let latin1 = CLEAN.chars().map(|character| character as u8).collect();
    for (bytes, cause) in [
        (utf16(&marked, u16::to_le_bytes), "UTF-16"),
        (utf16(&marked, u16::to_be_bytes), "UTF-16"),
        (utf16(CLEAN, u16::to_le_bytes), "UTF-16"),
        (latin1, "Latin-1"),
    ] {
        let folder = Folder::new();
        folder.write("saved.vox", bytes);
        folder.write("main.vox", "see \"./saved.vox\".\n");
        for source in ["saved.vox", "main.vox"] {
            let message = folder.vox(&[source]).run().failure();
            assert!(
                message.contains(cause) && message.contains("saved.vox"),
                "{message}"
            );
            assert_eq!(message.matches("error: ").count(), 1, "{message}");
        }
    }
}

#[test]
fn empty_source_is_a_program_that_does_nothing() {
    for source in ["", "\u{feff}", "\n\n", "(only a comment)"] {
        assert_eq!(crate::harness::run(source), "");
    }
}
