//! Each way in which a library can be wrong has a message of its own.

use std::fs;

use super::{SHAPES, USES_SHAPES, build_library, with_shapes};
use crate::harness::Folder;

/// The source, then why it is refused.
fn refusal(folder: &Folder, source: &str, flags: &[&str]) -> String {
    folder.write("main.vox", source);
    let before = folder.names();
    let said = folder.vox(&["main.vox"]).args(flags).run().failure();
    assert_eq!(folder.names(), before);
    format!("{source}\n{said}")
}

fn edit_interface(folder: &Folder, from: &str, to: &str) {
    let text = String::from_utf8(folder.read("libshapes.lib")).unwrap();
    folder.write("libshapes.lib", text.replace(from, to));
}

/// One test for each thing that is done to the library before `USES_SHAPES` is compiled.
macro_rules! spoiled {
    ($($name:ident: $spoil:expr;)*) => {$(
        #[test]
        fn $name() {
            let folder = with_shapes();
            let spoil: fn(&Folder) = $spoil;
            spoil(&folder);
            insta::assert_snapshot!(refusal(&folder, USES_SHAPES, &[]));
        }
    )*};
}

spoiled! {
    a_missing_interface: |folder| fs::remove_file(folder.path("libshapes.lib")).unwrap();
    a_missing_object: |folder| fs::remove_file(folder.path("libshapes.so")).unwrap();
    another_library: |folder| edit_interface(folder, "Library shapes", "Library solids");
    another_version: |folder| edit_interface(folder, "\"1.0\"", "\"2.0\"");
    an_entry_that_is_not_exported: |folder| edit_interface(folder, "To label", "To caption");
    an_entry_with_other_types: |folder| edit_interface(folder, "a text called", "a list called");
    an_entry_with_no_such_type: |folder| edit_interface(folder, "a text called", "a point called");
    a_truncated_object: |folder| folder.write("libshapes.so", &folder.read("libshapes.so")[..600]);
    an_object_that_is_no_elf: |folder| folder.write("libshapes.so", "INPUT(libc.so.6)\n");
    an_object_with_the_checking_allocator: |folder| build_library(folder, "shapes", SHAPES, &["--check-heap"]);
    an_object_of_another_compiler: |folder| {
        let mut bytes = folder.read("libshapes.so");
        let owner = bytes.windows(4).position(|four| four.eq_ignore_ascii_case(b"vox\0")).unwrap();
        bytes[owner] = b'?';
        folder.write("libshapes.so", bytes);
    };
}

#[test]
fn calls_of_the_wrong_arity_or_type() {
    let source = format!("{USES_SHAPES}Print area of 2.0.\nPrint label of [] and 1.\n");
    insta::assert_snapshot!(refusal(&with_shapes(), &source, &[]));
}

#[test]
fn a_name_that_two_libraries_supply() {
    let folder = with_shapes();
    build_library(&folder, "plots", &SHAPES.replace("shapes", "plots"), &[]);
    let source = format!("see plots version \"1.0\" from \"./libplots.lib\".\n{USES_SHAPES}");
    insta::assert_snapshot!(refusal(&folder, &source, &[]));
}

#[test]
fn a_link_that_cannot_be_found() {
    insta::assert_snapshot!(refusal(
        &Folder::new(),
        "Print 1.\n",
        &["--link", "no-such-thing"]
    ));
}

/// One test for each source that `--shared` refuses.
macro_rules! not_a_library {
    ($($name:ident: $source:expr;)*) => {$(
        #[test]
        fn $name() {
            insta::assert_snapshot!(refusal(&Folder::new(), $source, &["--shared"]));
        }
    )*};
}

not_a_library! {
    flags_and_an_untyped_variable:
        "Offer greet and count.\na flag called loud is \"-l\", it is a boolean.\nSet count to 1.\n\nTo greet.\n    Print loud.\n";
    a_library_with_no_function: "Library kit version \"1\".\n";
    a_sentence_outside_any_function: "Library kit version \"1\".\n\nTo greet. Print 1.\n\ngreet.\n";
    two_names_with_one_symbol: "Library kit version \"1\".\n\nTo 'a b'. Print 1.\n\nTo a_b. Print 2.\n";
    things_that_cross_in_a_list_of_lists:
        "Library kit version \"1\".\n\nA thing called point has a number called x.\n\nTo grid. Return a list, [[a point with x 1]].\n";
}

#[test]
fn one_library_given_twice() {
    let folder = with_shapes();
    insta::assert_snapshot!(refusal(&folder, SHAPES, &["shapes.vox", "--shared"]));
}

#[test]
fn neither_file_is_replaced_if_one_cannot_be() {
    let folder = with_shapes();
    let object = folder.read("libshapes.so");
    fs::remove_file(folder.path("libshapes.lib")).unwrap();
    fs::create_dir(folder.path("libshapes.lib")).unwrap();
    folder.write("shapes.vox", SHAPES.replace("multiply", "add"));
    folder.vox(&["shapes.vox", "--shared"]).run().failure();
    assert_eq!(folder.read("libshapes.so"), object);
}

#[test]
fn a_function_does_not_cross() {
    let source = "\
A kind of function called action takes nothing.
A thing called button has an action called press.

To run with an action called act. act.

To click with a button called this. this's press.
";
    insta::assert_snapshot!(refusal(&Folder::new(), source, &["--shared"]));
}
