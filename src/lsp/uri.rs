//! Paths to and from URIs.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use serde_json::Value;

/// A document that is no file, such as `untitled:1`, gets a name in no folder.
pub fn path_of(uri: &str) -> PathBuf {
    let after_scheme = uri.strip_prefix("file:");
    let path = after_scheme.map(|it| {
        it.strip_prefix("//localhost")
            .or(it.strip_prefix("//"))
            .unwrap_or(it)
    });
    match path.filter(|it| it.starts_with('/')) {
        Some(path) => OsStr::from_bytes(&Vec::from_iter(percent_decode_str(path))).into(),
        None => uri.replace('/', "%2F").into(),
    }
}

/// A relative path has none.
pub fn uri_of(path: &Path) -> Option<Uri> {
    const ENCODED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'.')
        .remove(b'-')
        .remove(b'_')
        .remove(b'~');
    let encoded = percent_encode(path.as_os_str().as_bytes(), ENCODED);
    format!("file://{encoded}")
        .parse()
        .ok()
        .filter(|_| path.is_absolute())
}

/// Encodes what some editors leave bare in a document's URI, and a strict parser would refuse.
pub fn mended(mut params: Value) -> Value {
    #[rustfmt::skip]
    const ILLEGAL: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'[').add(b']')
        .add(b'\\').add(b'^').add(b'`').add(b'{').add(b'|').add(b'}');
    if let Some(Value::String(uri)) = params.pointer_mut("/textDocument/uri") {
        *uri = percent_encode(uri.as_bytes(), ILLEGAL).to_string();
    }
    params
}
