//! Reads messages from a stream, and finds its place again after anything that is not one.
//!
//! `lsp_server::Message::read` cannot: it gives up at a bad header, and allocates whatever length it is told.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

use crate::syntax::limits::SOURCE_BYTES;

/// Enough for the longest source with every byte escaped.
const LONGEST: u64 = 8 * SOURCE_BYTES as u64;

/// The next message, or `None` at the end. What cannot be read on the way is answered with an error.
pub fn read(input: &mut impl BufRead, output: &mut impl Write) -> io::Result<Option<Message>> {
    while let Some(length) = read_headers(input)? {
        let (code, why) = if length > LONGEST {
            (
                ErrorCode::InvalidRequest,
                format!("a message may have at most {LONGEST} bytes"),
            )
        } else {
            let mut body = Vec::new();
            input.take(length).read_to_end(&mut body)?;
            let body = String::from_utf8_lossy(&body);
            let value = serde_json::from_str(&body)
                .or_else(|_| serde_json::from_str(&without_lone_surrogates(&body)));
            match value.map(message_in) {
                Ok(Some(message)) => return Ok(Some(message)),
                Ok(None) => (
                    ErrorCode::InvalidRequest,
                    "this is no request, response or notification".into(),
                ),
                Err(error) => (ErrorCode::ParseError, error.to_string()),
            }
        };
        let error = json!({ "jsonrpc": "2.0", "id": null, "error": { "code": code as i32, "message": why } });
        let error = error.to_string();
        write!(output, "Content-Length: {}\r\n\r\n{error}", error.len())?;
        output.flush()?;
    }
    Ok(None)
}

/// Gives the length that they state. What is left of an earlier message may come before it on its line.
fn read_headers(input: &mut impl BufRead) -> io::Result<Option<u64>> {
    let (mut line, mut length) = (Vec::new(), None);
    while input.take(LONGEST).read_until(b'\n', &mut line)? > 0 {
        let header = String::from_utf8_lossy(&line).to_ascii_lowercase();
        match header.rsplit_once("content-length:") {
            Some((_, digits)) => length = digits.trim().parse().ok(),
            None if header.trim().is_empty() && length.is_some() => return Ok(length),
            None => {}
        }
        line.clear();
    }
    Ok(None)
}

/// A request whose `id` is of no use would pass for a notification, and never be answered.
fn message_in(value: Value) -> Option<Message> {
    let has_id = value.as_object()?.contains_key("id");
    let message = serde_json::from_value(value).ok();
    message.filter(|it| !(has_id && matches!(it, Message::Notification(_))))
}

/// An editor can hold half of a surrogate pair, which no Rust string can. U+FFFD is as wide in UTF-16.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let (mut mended, mut at) = (json.to_owned(), 0);
    while let Some(found) = json
        .as_bytes()
        .get(at..)
        .and_then(|rest| memchr::memchr(b'\\', rest))
    {
        at += found;
        match (unit(at), unit(at + 6)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => at += 6,
            (Some(0xD800..0xE000), _) => mended.replace_range(at + 2..at + 6, "FFFD"),
            _ => {}
        }
        at += 2;
    }
    mended
}
