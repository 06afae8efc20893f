//! Any text, as a routine of `runtime-asm/`, to machine code. Comments must not change the code.

#![no_main]

use vox::codegen::x86_64::assemble;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(code) = assemble(text) {
        let commented = assemble(&text.replace('\n', " ; jmp .away\n\n"));
        assert_eq!(commented.ok(), Some(code));
    }
});
