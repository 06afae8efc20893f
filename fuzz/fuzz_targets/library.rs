//! A program that sees a library whose two files are damaged.
//!
//! The input is the `.lib`. After a NUL come changes to a freshly built `.so`, three bytes each: an
//! offset and a new byte. So the seeds stay text, and never go stale.

#![no_main]

use std::sync::LazyLock;

use vox::compile::{Options, Product};
use vox_fuzz::{Files, on_a_deep_stack};

const LIBRARY: &[u8] = b"Library kit version \"1.0\".
To twice with a number called n. Return a number, n multiply 2.
To 'words of' with a text called line. Return a list, [line].
To relay with a value called item and a float called weight. Return a value, item.
To rest. Return.";

const PROGRAM: &[u8] = b"see kit version \"1.0\" from \"./libkit.lib\". Print twice of 4.";

static SHARED_OBJECT: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let options = Options {
        shared_object: Some("libkit.so".into()),
        ..Options::default()
    };
    let built = Files(&[("kit.vox", LIBRARY)]).compile(&options, &[Product::Executable]);
    built.expect("the library is sound").remove(0)
});

fn damaged(changes: &[u8]) -> Vec<u8> {
    let mut bytes = SHARED_OBJECT.clone();
    for change in changes.chunks(3) {
        match *change {
            [low, high, byte] => {
                bytes[usize::from(u16::from_le_bytes([low, high])) % SHARED_OBJECT.len()] = byte
            }
            [low, high] => bytes.truncate(u16::from_le_bytes([low, high]).into()),
            _ => {}
        }
    }
    bytes
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    on_a_deep_stack(|| {
        let mut parts = input.splitn(2, |&byte| byte == 0);
        let interface = parts.next().unwrap_or_default();
        let object = damaged(parts.next().unwrap_or_default());
        let files = [
            ("main.vox", PROGRAM),
            ("libkit.lib", interface),
            ("libkit.so", &object),
        ];
        // Only a `.lib` can change what is compiled, so a damaged `.so` is only checked.
        let products = if object == *SHARED_OBJECT {
            &[Product::Executable][..]
        } else {
            &[]
        };
        Files(&files).compile(&Options::default(), products);
    });
});
