//! However an editor saved a program, it is the same program, or is refused with the cause.

use super::{messages, tree};

const CLEAN: &str = "Repeat 2 times,\n    If true then, print \"one\ntwo\".\n\nPrint 3.\n";

#[test]
fn line_endings_marks_and_spaces_change_nothing() {
    for saved in [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace("    ", "\t"),
        CLEAN.replace(' ', "\u{A0}"),
        CLEAN.replace(".\n\n", ". \n \u{A0}\t\n"),
        CLEAN.trim_end().to_owned(),
        format!("\u{FEFF}{CLEAN}"),
        format!("#!/usr/bin/env -S vox run (\n{CLEAN}"),
    ] {
        assert_eq!(tree(&saved), tree(CLEAN), "{saved:?}");
    }
}

#[test]
fn utf16_is_named_with_or_without_its_mark() {
    for text in [CLEAN.to_owned(), format!("\u{FEFF}{CLEAN}")] {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<u8> = text.encode_utf16().flat_map(order).collect();
            assert_eq!(
                messages(bytes),
                ["this file is saved as UTF-16, and Vox reads only UTF-8"]
            );
        }
    }
}

#[test]
fn latin_1_is_named() {
    let expected = "this file is not UTF-8: the byte 0xE9 would be 'é' in Latin-1";
    assert_eq!(messages(b"(caf\xE9)\nPrint 1."), [expected]);
}

#[test]
fn an_invisible_character_is_named_by_its_code() {
    let expected = "the invisible character U+200B has no meaning in Vox";
    assert_eq!(messages("Print\u{200B} 1."), [expected]);
}
