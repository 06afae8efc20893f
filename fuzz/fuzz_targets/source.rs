//! Any bytes, as a source, through the whole compiler. What follows a form feed is `other.vox`.

#![no_main]

use vox::compile::{Options, Product};
use vox_fuzz::{Files, on_a_deep_stack};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut files = input.splitn(2, |&byte| byte == b'\x0C');
    let files = ["main.vox", "other.vox"].map(|name| (name, files.next().unwrap_or_default()));
    // The length picks the mode, so that every input stays a plain source.
    let options = Options {
        optimise: !input.len().is_multiple_of(4),
        checked_heap: input.len() % 8 == 1,
        debug_folder: (input.len() % 8 == 2).then(|| "/".into()),
        ..Options::default()
    };
    let other = if input.len() % 8 == 3 {
        Product::Assembly
    } else {
        Product::SystemCalls
    };
    on_a_deep_stack(|| drop(Files(&files).compile(&options, &[Product::Executable, other])));
});
