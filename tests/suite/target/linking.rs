//! Shared objects, and executables that load them.

use proptest::prelude::*;
use vox::codegen::x86_64::X86_64;
use vox::codegen::{Options, Target, compile};
use vox::elf::{Library, Linking, ReadError, SharedObject};
use vox::ir::{Linkage, Module};
use vox::source::Sources;

use super::{assert_reassembles, ending_module, install};
use crate::harness::Folder;
use crate::ir::seeds;

fn read(bytes: &[u8]) -> Result<SharedObject, ReadError> {
    SharedObject::read(bytes, &X86_64::ELF)
}

fn library_options() -> Options {
    let library = Library {
        soname: "librandom.so".into(),
        layout_version: 7,
    };
    let linking = Linking {
        library: Some(library),
        ..Linking::default()
    };
    Options {
        verify: true,
        inspections: Vec::new(),
        linking,
    }
}

fn user_options() -> Options {
    let linking = Linking {
        versions: Default::default(),
        library: None,
        needed: vec!["librandom.so".into()],
        search_path: vec!["/nowhere".into(), "$ORIGIN".into()],
    };
    Options {
        verify: true,
        inspections: Vec::new(),
        linking,
    }
}

fn library(seed: u64) -> Vec<u8> {
    let (module, _) = ending_module::<X86_64>(seed, true);
    compile::<X86_64>(&module, &library_options())
        .unwrap()
        .elf()
}

/// A program that only calls the library's `run`.
fn user() -> Module {
    use vox::ir::{Function, Op, Type};
    let mut module = Module::default();
    let function =
        module
            .functions
            .push(Function::new("run".into(), Linkage::Import, vec![], vec![]));
    let mut main = Function::new("main".into(), Linkage::Program, vec![Type::Word], vec![]);
    let entry = main.add_block();
    main.add_parameter(entry, Type::Word);
    let arguments = Vec::new();
    main.append(
        entry,
        Op::Call {
            function,
            arguments,
        },
        Type::Void,
        Default::default(),
    );
    module.entry = Some(module.functions.push(main));
    module
}

#[test]
#[ignore = "needs glibc's loader"]
fn random_modules_do_the_same_as_shared_objects() {
    let folder = Folder::new();
    install(
        &folder,
        "main",
        &compile::<X86_64>(&user(), &user_options()).unwrap().elf(),
    );
    for seed in seeds(100) {
        folder.write("librandom.so", library(seed));
        let ran = folder.program("main").run();
        let expected = ending_module::<X86_64>(seed, true).1;
        assert!(
            ran.stdout == expected,
            "seed {seed}: {} {}",
            ran.status,
            ran.stderr
        );
    }
}

#[test]
#[ignore = "needs nasm and ld"]
fn nasm_rebuilds_a_library_and_its_user() {
    for seed in seeds(20) {
        let folder = Folder::new();
        let (module, expected) = ending_module::<X86_64>(seed, true);
        for (name, module, options) in [
            ("lib.asm", &module, library_options()),
            ("main.asm", &user(), user_options()),
        ] {
            let program = compile::<X86_64>(module, &options).unwrap();
            folder.write(name, program.listing(&Sources::default()));
            assert_reassembles(&folder, name, &program.elf());
        }
        let script = "nasm -f elf64 lib.asm -o lib.o && ld -shared -Bsymbolic lib.o -o librandom.so \
            && nasm -f elf64 main.asm -o main.o \
            && ld -dynamic-linker /lib64/ld-linux-x86-64.so.2 -rpath . main.o librandom.so -o main && ./main";
        let ran = folder.shell(script).run();
        assert!(ran.stdout == expected, "seed {seed}: {}", ran.stderr);
    }
}

#[test]
fn a_library_lists_its_exports_and_its_layout_version() {
    let (module, _) = ending_module::<X86_64>(3, true);
    let exports = module
        .functions
        .values()
        .filter(|function| function.linkage == Linkage::Export);
    let mut names: Vec<_> = exports.map(|function| &function.name).collect();
    names.sort();
    let read = read(&library(3)).unwrap();
    assert!(read.exports.keys().eq(names));
    assert_eq!(read.soname.as_deref(), Some("librandom.so"));
    assert_eq!(read.layout_version, Some(7));
}

#[test]
fn what_is_not_a_library_is_told_apart() {
    let executable = compile::<X86_64>(&user(), &user_options()).unwrap().elf();
    assert_eq!(read(&executable), Err(ReadError::NotShared));
    assert_eq!(read(b"INPUT(libc.so.6)"), Err(ReadError::NotElf));
    let mut for_arm = library(3);
    for_arm[18] = 183;
    assert_eq!(read(&for_arm), Err(ReadError::OtherMachine("x86-64")));
}

#[test]
fn a_library_cut_short_anywhere_is_damaged() {
    let whole = library(3);
    for length in 4..whole.len() {
        assert_eq!(read(&whole[..length]), Err(ReadError::Damaged), "{length}");
    }
}

proptest! {
    #[test]
    fn the_reader_survives_damage_to_the_tables(changes: Vec<(prop::sample::Index, u8)>) {
        static WHOLE: std::sync::LazyLock<Vec<u8>> = std::sync::LazyLock::new(|| library(3));
        let mut bytes = WHOLE.clone();
        for (place, byte) in changes.into_iter().take(8) {
            bytes[place.index(600)] = byte;
        }
        if let Ok(read) = read(&bytes) {
            prop_assert!(read.exports.keys().all(|name| name.len() < bytes.len()));
        }
    }
}
