//! Formatting changes nothing the second time, and never changes what a program compiles to.

#![no_main]

use std::path::Path;

use vox::compile::{Options, Product};
use vox::source::Sources;
use vox_fuzz::{Files, on_a_deep_stack};

fn format(source: &[u8]) -> Option<String> {
    let files = Files(&[("main.vox", source)]);
    vox::syntax::format(Path::new("main.vox"), &files, &mut Sources::default()).ok()
}

fn build(source: &[u8]) -> Option<Vec<Vec<u8>>> {
    let options = Options {
        optimise: false,
        ..Options::default()
    };
    Files(&[("main.vox", source)]).compile(&options, &[Product::Executable])
}

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    on_a_deep_stack(|| {
        if let Some(formatted) = format(source).filter(|formatted| formatted.as_bytes() != source) {
            assert_eq!(format(formatted.as_bytes()).as_ref(), Some(&formatted));
            assert!(
                build(source) == build(formatted.as_bytes()),
                "the meaning has changed:\n{formatted}"
            );
        }
    });
});
