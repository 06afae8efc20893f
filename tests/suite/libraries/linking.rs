//! `--link`: at run time, the loader finds the very library that the compiler did.

use std::fs;
use std::os::unix::fs::symlink;

use super::{SHAPES, USES_SHAPES};
use crate::harness::Folder;

fn build_at(folder: &Folder, path: &str) {
    folder.write("shapes.vox", SHAPES);
    fs::create_dir_all(folder.path(path).parent().unwrap()).unwrap();
    let flags = ["shapes.vox", "--shared", "-o", path];
    folder.vox(&flags).run().success();
}

/// The files, from the folder on, that the loader brings in when the program is run from `elsewhere`.
fn loaded(folder: &Folder, source: &str, flags: &[&str]) -> Vec<String> {
    drop(folder.build(source, flags));
    folder.write("elsewhere/lib/libfoo.so", "not a library");
    let script = "cd elsewhere && ../main >&2 && LD_TRACE_LOADED_OBJECTS=1 ../main";
    let trace = folder.shell(script).run().success();
    let root = folder.path("").canonicalize().unwrap();
    let paths = trace
        .split_whitespace()
        .filter(|word| word.starts_with('/'));
    let paths = paths.filter(|path| !path.contains("ld-linux"));
    let short = |path: &str| path.replace(&format!("{}/", root.display()), "");
    paths.map(short).collect()
}

const PLAIN: &str = "Print 1.\n";
const FOO: [&str; 4] = ["--link", "foo", "--lib-path", "missing,lib"];

#[test]
fn a_relative_folder_means_the_same_wherever_the_program_runs() {
    let folder = Folder::new();
    build_at(&folder, "lib/libfoo.so");
    assert_eq!(loaded(&folder, PLAIN, &FOO), ["lib/libfoo.so"]);
}

#[test]
fn a_library_goes_by_its_soname_if_a_file_does() {
    for (real, expected) in [
        ("lib/libfoo-1.2.so", "lib/libfoo-1.2.so"),
        ("real/libother.so", "real/libother.so"),
    ] {
        let folder = Folder::new();
        build_at(&folder, real);
        fs::create_dir_all(folder.path("lib")).unwrap();
        symlink(folder.path(real), folder.path("lib/libfoo.so")).unwrap();
        assert_eq!(loaded(&folder, PLAIN, &FOO), [expected]);
        fs::rename(folder.path(real), folder.path("lib/libfoo.so")).unwrap();
        assert_eq!(loaded(&folder, PLAIN, &FOO), ["lib/libfoo.so"]);
    }
}

#[test]
fn a_namesake_beside_another_library_is_not_taken() {
    let folder = Folder::new();
    for path in ["lib/libfoo.so", "libfoo.so", "libshapes.so"] {
        build_at(&folder, path);
    }
    let expected = ["libshapes.so", "lib/libfoo.so"];
    assert_eq!(loaded(&folder, USES_SHAPES, &FOO), expected);
}

#[test]
fn a_linker_script_leads_to_its_libraries() {
    let folder = Folder::new();
    build_at(&folder, "lib/libfoo.so.1");
    build_at(&folder, "lib/libbar.so");
    folder.write(
        "lib/libfoo.so",
        "GROUP ( libfoo.so.1 -lbar AS_NEEDED ( gone.so ) )",
    );
    let expected = ["lib/libfoo.so.1", "lib/libbar.so"];
    assert_eq!(loaded(&folder, PLAIN, &FOO), expected);
    folder.write("lib/libfoo.so", "INPUT(-lfoo)");
    let said = folder.vox(&["main.vox"]).args(FOO).run().failure();
    assert!(said.contains("leads to no library"), "{said}");
}

#[test]
#[ignore = "needs glibc's development files"]
fn the_mathematics_library_of_c_can_be_linked() {
    let loaded = loaded(&Folder::new(), PLAIN, &["--link", "m"]);
    assert!(loaded[0].ends_with("/libm.so.6"), "{loaded:?}");
}

#[test]
fn a_library_may_be_larger_than_a_source() {
    let folder = Folder::new();
    build_at(&folder, "lib/libfoo.so");
    // The section headers, which the reader must reach, move beyond the limit.
    let mut bytes = folder.read("lib/libfoo.so");
    let start = u64::from_le_bytes(bytes[40..48].try_into().unwrap());
    let (headers, far) = (bytes.split_off(start as usize), 17u64 << 20);
    bytes.resize(far as usize, 0);
    bytes[40..48].copy_from_slice(&far.to_le_bytes());
    folder.write("lib/libfoo.so", [bytes, headers].concat());
    assert_eq!(loaded(&folder, PLAIN, &FOO), ["lib/libfoo.so"]);
}

#[test]
fn a_folder_that_the_loader_would_misread_is_refused() {
    for (name, why) in [
        ("$LIB", "`$LIB`"),
        ("a${ORIGIN}b", "`$ORIGIN`"),
        ("a:b", "colon"),
    ] {
        let folder = Folder::new();
        build_at(&folder, &format!("{name}/libshapes.so"));
        for (source, flags) in [(PLAIN, &["--link", "shapes"][..]), (USES_SHAPES, &[])] {
            folder.write("main.vox", source);
            let job = folder.vox(&["main.vox", "--lib-path", name]).args(flags);
            let said = job.run().failure();
            assert!(said.contains(why), "{said}");
        }
    }
    let folder = Folder::new();
    build_at(&folder, "$LIBS/libfoo.so");
    let flags = ["--link", "foo", "--lib-path", "$LIBS"];
    assert_eq!(loaded(&folder, PLAIN, &flags), ["$LIBS/libfoo.so"]);
}
