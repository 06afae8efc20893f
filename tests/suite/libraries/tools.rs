//! The tools that packagers run over libraries and executables accept ours.

use goblin::elf::Elf;
use goblin::elf::note::NT_GNU_BUILD_ID;

use super::{SHAPES, USES_SHAPES, build_library, with_shapes};
use crate::harness::Folder;

/// It has variables, but no data in the file for them.
const COUNTS: &str = "Print \"{arguments's count} and {arguments's count add 1}\".\n";

#[test]
#[ignore = "needs patchelf, elfutils, llvm and binutils"]
fn a_library_and_its_caller_still_load_after_each_tool() {
    for tool in [
        "patchelf --set-rpath /a/folder/with/a/name/that/is/longer/than/any/it/had:$PWD",
        "patchelf --add-needed libc.so.6",
        "eu-strip",
        "llvm-strip",
        "strip",
        "objcopy",
    ] {
        for flags in [&[][..], &["-g"]] {
            let folder = Folder::new();
            build_library(&folder, "shapes", SHAPES, flags);
            drop(folder.build(USES_SHAPES, &["-g"]));
            let script = format!("{tool} libshapes.so 2>&1 && {tool} main 2>&1");
            let said = folder.tool("sh").args(["-c", &script]).run().success();
            assert_eq!(said, "", "{tool}");
            assert_eq!(folder.program("main").run().success(), "3.0\n", "{tool}");
            assert_eq!(folder.build(USES_SHAPES, &[]).run().success(), "3.0\n");
        }
    }
}

#[test]
#[ignore = "needs elfutils, llvm and binutils"]
fn an_executable_still_runs_after_it_is_stripped() {
    for (tool, flags) in [
        ("llvm-strip", &[][..]),
        ("llvm-strip", &["-g"]),
        ("eu-strip", &["-g"]),
        ("strip", &["-g"]),
    ] {
        let folder = Folder::new();
        let expected = folder.build(COUNTS, flags).run().success();
        assert_eq!(folder.tool(tool).arg("main").run().stderr, "", "{tool}");
        assert_eq!(folder.program("main").run().success(), expected, "{tool}");
    }
}

#[test]
fn every_segment_starts_within_the_file() {
    for length in 0..16 {
        let folder = Folder::new();
        drop(folder.build(&format!("{COUNTS}Print \"{}\".", "x".repeat(length)), &[]));
        let bytes = folder.read("main");
        for segment in Elf::parse(&bytes).unwrap().program_headers {
            assert!(segment.file_range().end <= bytes.len(), "{segment:?}");
        }
    }
}

fn build_id(folder: &Folder, name: &str) -> Vec<u8> {
    let bytes = folder.read(name);
    let elf = Elf::parse(&bytes).unwrap();
    let notes = elf.iter_note_sections(&bytes, Some(".note.gnu.build-id"));
    let note = notes.unwrap().next().unwrap().unwrap();
    assert_eq!((note.name, note.n_type), ("GNU", NT_GNU_BUILD_ID));
    note.desc.to_vec()
}

#[test]
fn a_build_id_changes_when_the_code_does_and_only_then() {
    let folder = with_shapes();
    let library = |source: &str, flags: &[&str]| {
        build_library(&folder, "shapes", source, flags);
        build_id(&folder, "libshapes.so")
    };
    let first = library(SHAPES, &[]);
    assert_eq!(library(SHAPES, &["-g"]), first);
    assert_ne!(library(&SHAPES.replace("multiply", "add"), &[]), first);
    let program = |source: &str| {
        drop(folder.build(source, &["-g"]));
        build_id(&folder, "main")
    };
    assert_eq!(program("Print 1."), program("Print 1."));
    assert_ne!(program("Print 1."), program("Print 2."));
}
