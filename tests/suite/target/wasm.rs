//! The WebAssembly back end. An engine's validator and an assembler check what needs no engine.

use vox::abi::Machine;
use vox::codegen::wasm;
use vox::ir::{Data, DataContents, Function, Module, Op, Regions, Symbol, Type};
use vox::opt;
use vox::source::{Sources, Span};
use wasmparser::{Parser, Payload, Validator, WasmFeatures};

use super::interpreted_module;
use crate::harness::Folder;
use crate::ir::interpreter::WRITE;
use crate::ir::seeds;

/// The module must be valid WebAssembly 2.0, and the text must assemble to the very same bytes, but for names.
#[track_caller]
fn assert_sound(binary: &[u8], text: &str) {
    let validated = Validator::new_with_features(WasmFeatures::WASM2).validate_all(binary);
    if let Err(why) = validated {
        panic!("{why}\n{text}");
    }
    let again = wat::parse_str(text).unwrap();
    let sections = Parser::new(0).parse_all(&again).map(Result::unwrap);
    let sections = sections.filter(|it| !matches!(it, Payload::CustomSection(_)));
    let end = sections
        .filter_map(|it| it.as_section())
        .last()
        .unwrap()
        .1
        .end;
    assert!(again[..end as usize] == *binary, "{text}");
}

/// The generator writes and exits as on x86-64.
fn call_wasi(function: &mut Function) {
    for block in function.blocks.ids() {
        for value in std::mem::take(&mut function.blocks[block].body) {
            if let Op::SystemCall(words) = function.op(value).clone() {
                let is_write = function.as_word(words[0]) == Some(WRITE);
                let name = if is_write { "fd_write" } else { "proc_exit" };
                let number = function.word(Machine::Wasm32.system_call(name).unwrap().into());
                let mut arguments = vec![number, words[1]];
                if is_write {
                    let address =
                        function.append(block, Op::StackArea(8), Type::Word, Span::default());
                    for (offset, value) in [(0, words[2]), (4, words[3])] {
                        let (width, regions) = (4, Regions::CONTENTS);
                        let store = Op::Store {
                            width,
                            regions,
                            address,
                            offset,
                            value,
                        };
                        function.append(block, store, Type::Void, Span::default());
                    }
                    arguments.extend([address, function.word(1), address]);
                }
                function.values[value].op = Op::SystemCall(arguments);
            }
            function.blocks[block].body.push(value);
        }
    }
}

/// The entry reads a 1 where its parameter points, as if that were the count of a process's arguments.
fn give_input(module: &mut Module) {
    let (words, bytes) = (vec![1], Vec::new());
    let (name, contents) = ("input".into(), DataContents::Constant { words, bytes });
    let input = module.data.push(Data { name, contents });
    let entry = &mut module.functions[module.entry.unwrap()];
    let parameter = entry.blocks[entry.entry()].parameters[0];
    let address = entry.address(Symbol::Data(input), 0);
    for block in entry.blocks.ids() {
        entry.each_use_in_mut(block, |used| {
            *used = if *used == parameter { address } else { *used }
        });
    }
}

/// Its bytes, its text, and what it must write. One in two has been optimised.
fn random_module(seed: u64) -> (Vec<u8>, String, Vec<u8>) {
    let (mut module, written) = interpreted_module(seed, false);
    module.functions.values_mut().for_each(call_wasi);
    give_input(&mut module);
    let options = opt::Options {
        optimise: seed % 2 == 1,
        verify: false,
        vector_registers: wasm::VECTOR_REGISTERS,
        has_high_product: seed % 4 == 1,
    };
    let cfgs = opt::optimise(&mut module, options).unwrap();
    wasm::legalise(&mut module);
    module.verify("legalising").unwrap();
    let program = wasm::compile(&module, cfgs).unwrap();
    (
        program.binary(false).unwrap(),
        program.listing(&Sources::default()),
        written,
    )
}

#[test]
fn random_modules_are_valid_and_reassemble() {
    for seed in seeds(60) {
        let (binary, text, _) = random_module(seed);
        assert_sound(&binary, &text);
    }
}

#[test]
#[ignore = "needs Node"]
fn random_modules_do_what_an_interpreter_does() {
    for seed in seeds(100) {
        let (folder, (binary, text, expected)) = (Folder::new(), random_module(seed));
        folder.write("main", binary);
        let ran = folder.program_for(Machine::Wasm32, "main").run();
        assert!(
            ran.status.success() && ran.stdout == expected,
            "seed {seed}: {}\n{text}",
            ran.stderr
        );
    }
}
