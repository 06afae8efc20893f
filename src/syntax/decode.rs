//! A file's bytes to the one form of text that the lexer reads: UTF-8, no byte order mark, and
//! `\n` for every line ending.

use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::source::{SourceFile, Sources, Span};

pub fn decode(
    path: &Path,
    bytes: Vec<u8>,
    sources: &mut Sources,
) -> Result<Arc<SourceFile>, Diagnostic> {
    if bytes.starts_with(b"\x7FELF") {
        let file = sources.add(path.to_owned(), " ".into());
        let message = "this file is a compiled program, not a source";
        let help = "name the `.vox` file that it was built from";
        return Err(Diagnostic::error(Span::within(file.base, 0..1), message).help(help));
    }
    let (text, fault) = if is_utf16(&bytes) {
        let message = "this file is saved as UTF-16, and Vox reads only UTF-8".to_owned();
        (" ".to_owned(), Some((0..1, message)))
    } else {
        match String::from_utf8(with_plain_line_endings(bytes)) {
            Ok(text) => (text, None),
            Err(error) => {
                let at = error.utf8_error().valid_up_to();
                let byte = error.as_bytes()[at];
                let message = format!(
                    "this file is not UTF-8: the byte {byte:#04X} would be {:?} in Latin-1",
                    char::from(byte)
                );
                let place = at..at + char::REPLACEMENT_CHARACTER.len_utf8();
                let text = String::from_utf8_lossy(error.as_bytes()).into_owned();
                (text, Some((place, message)))
            }
        }
    };
    let file = sources.add(path.to_owned(), text.into());
    let Some((place, message)) = fault else {
        return Ok(file);
    };
    Err(Diagnostic::error(Span::within(file.base, place), message).help("save the file as UTF-8"))
}

/// With no byte order mark, UTF-16 still shows as a zero beside each ASCII character.
fn is_utf16(bytes: &[u8]) -> bool {
    matches!(
        bytes,
        [0xFF, 0xFE, ..]
            | [0xFE, 0xFF, ..]
            | [1..=127, 0, 1..=127, 0, ..]
            | [0, 1..=127, 0, 1..=127, ..]
    )
}

const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// Where each byte of the decoded text starts in the file.
pub fn saved_offsets(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let start = BYTE_ORDER_MARK.len() * usize::from(bytes.starts_with(BYTE_ORDER_MARK));
    (start..bytes.len()).filter(|&offset| !bytes[..=offset].ends_with(b"\r\n"))
}

fn with_plain_line_endings(mut bytes: Vec<u8>) -> Vec<u8> {
    if bytes.starts_with(BYTE_ORDER_MARK) {
        bytes.drain(..BYTE_ORDER_MARK.len());
    }
    if memchr::memchr(b'\r', &bytes).is_some() {
        let mut after_return = false;
        bytes.retain_mut(|byte| {
            let second_half = after_return && *byte == b'\n';
            after_return = *byte == b'\r';
            if after_return {
                *byte = b'\n';
            }
            !second_half
        });
    }
    bytes
}
