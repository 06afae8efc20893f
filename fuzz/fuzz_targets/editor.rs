//! The editor server answers every request about any text, with places that lie in it.

#![no_main]

#[allow(dead_code, reason = "the suite uses the rest")]
#[path = "../../tests/suite/editor/client.rs"]
mod client;
#[path = "../../tests/suite/editor/interrogation.rs"]
mod interrogation;

use client::{Editor, Files};
use vox_fuzz::on_a_deep_stack;

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    let text = String::from_utf8_lossy(source);
    // The cursor is where the typing stopped, and at a place that any change to the text moves.
    let sum: usize = source.iter().map(|&byte| usize::from(byte)).sum();
    let cursors = [text.len(), sum % (text.len() + 1)];
    on_a_deep_stack(|| {
        interrogation::interrogate(&mut Editor::new(&Files::new(&[])), &text, &cursors)
    });
});
