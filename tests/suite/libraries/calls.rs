//! Vox calling Vox across a library's border.

use vox::codegen::Target;
use vox::codegen::x86_64::X86_64;

use std::fs;

use super::{SHAPES, USES_SHAPES, build_library, with_shapes};
use crate::harness::{Folder, MODES};
use crate::target::assert_reassembles;

/// What the program prints with the library `kit`, the same in every mode.
#[track_caller]
pub fn run_with(library: &str, program: &str) -> String {
    let mut printed = MODES.map(|flags| {
        let folder = Folder::new();
        build_library(
            &folder,
            "kit",
            &format!("Library kit version \"1\".\n\n{library}"),
            flags,
        );
        let source = format!("see kit version \"1\" from \"./libkit.lib\".\n\n{program}");
        folder
            .build(&source, flags)
            .arg("first")
            .stdin("one\ntwo\nthree\n")
            .run()
            .success()
    });
    assert!(
        printed.iter().all(|output| *output == printed[0]),
        "{printed:?}"
    );
    std::mem::take(&mut printed[0])
}

#[test]
fn every_type_crosses_both_ways() {
    let types = [
        "number", "float", "boolean", "text", "buffer", "list", "map", "file", "time", "timer",
        "value",
    ];
    let echo = |ty| format!("To 'same {ty}' of a {ty} called given. Return a {ty}, given.\n\n");
    let program = "\
a buffer called data is \"raw\".
a timer called watch.
Start watch.
a time called moment is current time.
open a file for writing called out at 1.
a buffer called b is 'same buffer' of data.
a file called f is 'same file' of out.
a time called m is 'same time' of moment.
a timer called w is 'same timer' of watch.
a text called t is 'same text' of \"a\\0b\".
Print \"{'same number' of -7} {'same float' of 2.5} {'same boolean' of true} {t's length} {b}\".
Print 'same list' of [1, \"two\", [3.5]].
Print 'same map' of {\"k\": nothing}.
Print 'same value' of \"dynamic\".
Write \"{m's unix subtract moment's unix} {w's running}\\n\" to f.
";
    assert_eq!(
        run_with(&types.map(echo).concat(), program),
        "-7 2.5 1 3 raw\n[1, \"two\", [3.5]]\n{\"k\": nothing}\ndynamic\n0 1\n"
    );
}

#[test]
fn a_library_changes_its_callers_collections() {
    let library = "\
To stock with a list called items and a map called table and a buffer called data.
    append \"text {items's length}\" to items.
    Set table's \"new\" to [1.5].
    Repeat 5000 times, append \"x\" to data.
";
    let program = "\
a list called items is [1].
a map called table is {\"old\": 1}.
a buffer called data.
stock of items and table and data.
Print element 2 of items.
Print table's \"new\".
Print data's size.
";
    assert_eq!(run_with(library, program), "text 1\n[1.5]\n5000\n");
}

#[test]
fn the_error_flag_goes_in_and_comes_out() {
    let library = "\
To overreach with a list called items. Print element 9 of items.

To notice. On error print \"the library saw it\".
";
    let program = "\
overreach of [1].
On error print \"the program saw it\".
overreach of [1].
notice.
On error print \"seen twice\".
";
    assert_eq!(
        run_with(library, program),
        "0\nthe program saw it\n0\nthe library saw it\n"
    );
}

#[test]
fn a_failure_comes_out_with_its_reason() {
    let library = r#"
To half with a number called n.
    If n is odd then, fail with "{n} is odd".
    Return a number, n divide 2.

To explain. On error print "in the library: {the error's reason}".
"#;
    let program = r#"
To refuse. Fail with "refused".

a number called share is 9.
Set share to half of 7.
On error print "{the error's reason}, so it is still {share}".
Print half of 3 or else -1.
Print 1 divide {share subtract 9}.
Print half of 4.
On error print "not reached".
refuse.
explain.
"#;
    assert_eq!(
        run_with(library, program),
        "7 is odd, so it is still 9\n-1\n0\n2\nin the library: refused\n"
    );
}

#[test]
fn output_input_and_arguments_are_the_programs() {
    let library = "\
To 'next line'.
    a buffer called line.
    Read line from standard input into line.
    Print \"{arguments's first}: {line}\" without newline.
";
    let program = "\
a buffer called line.
Read line from standard input into line.
Print line without newline.
'next line'.
Read line from standard input into line.
Print line without newline.
";
    assert_eq!(run_with(library, program), "one\nfirst: two\nthree\n");
}

#[test]
fn memory_that_a_library_makes_is_reused_once_its_caller_releases_it() {
    let folder = with_shapes();
    let source = "\
see shapes version \"1.0\" from \"./libshapes.lib\".
a text called latest is \"\".
For each round from 1 to 3000000, Set latest to label of \"rounds and more rounds\" and round.
Print latest.
";
    folder.write("main.vox", source);
    folder.vox(&["main.vox"]).run().success();
    let printed = folder.shell("ulimit -v 32768; ./main").run().success();
    assert_eq!(printed, "3000000 rounds and more rounds\n");
}

#[test]
fn one_object_holds_two_versions_as_the_first_format_describes_them() {
    let folder = Folder::new();
    let first = "\
Library 'old kit' version \"1.0\".

To names. Return a list, [\"ann\"].

To fill with a list called out and a number called 'how many'. append 'how many' to out.

To 'number' with a value called given and a map called table. Return a value, table's \"{given}\".
";
    folder.write("one.vox", first);
    folder.write(
        "two.vox",
        "Library 'old kit' version \"2.0\".\n\nTo greet. Print \"second\".\n",
    );
    folder
        .vox(&["one.vox", "two.vox", "--shared", "-o", "libkit.so"])
        .run()
        .success();
    let stored = include_str!("fixtures/first_format.lib");
    assert_eq!(
        String::from_utf8(folder.read("libkit.lib")).unwrap(),
        stored
    );

    folder.write("stored.lib", stored);
    let source = "\
see 'old kit' version \"1.0\" from \"stored.lib\".
see 'old kit' version \"2.0\" from \"stored.lib\".
Print each name from {names}.
greet.
";
    assert_eq!(folder.build(source, &[]).run().success(), "ann\nsecond\n");
}

#[test]
fn a_program_that_sees_a_library_keeps_the_standard_sentences() {
    let library = "To kind with a text called name. Return a text, \"own {name}\".";
    let program = r#"Print {kind of "."} starts with "own".
        Print the kind of "." ends with "ory".
        Print ["a b" split on " " joined with "-", 2 raised to 3].
        Listen on a socket called server at "./socket".
        Catch signal SIGUSR1.
        Send signal SIGUSR1 to process my process number.
        Wait for a signal called caught.
        Print caught."#;
    assert_eq!(run_with(library, program), "1\n1\n[\"a-b\", 8]\n10\n");
}

#[test]
fn a_library_can_see_another() {
    let folder = with_shapes();
    let square = "\
Library square version \"1\".
see shapes version \"1.0\" from \"./libshapes.lib\".

To describe with a number called side. Return a text, label of \"units\" and {area of side and side} as a number.
";
    build_library(&folder, "square", square, &[]);
    let source = "see square version \"1\" from \"./libsquare.lib\".\nPrint describe of 3.\n";
    assert_eq!(folder.build(source, &[]).run().success(), "9 units\n");
}

#[test]
fn a_library_is_found_on_the_library_path() {
    let folder = Folder::new();
    folder.write("shapes.vox", SHAPES);
    fs::create_dir(folder.path("installed")).unwrap();
    folder
        .vox(&["shapes.vox", "--shared", "-o", "installed/libshapes.so"])
        .run()
        .success();
    let program = folder.build(USES_SHAPES, &["--lib-path", "missing,installed"]);
    assert_eq!(program.run().success(), "3.0\n");
}

#[test]
fn only_a_program_that_uses_a_library_has_an_interpreter() {
    let folder = with_shapes();
    folder.write("plain.vox", "Print \"plain\".\n");
    let loads = |flags: &[&str]| {
        folder.vox(&["plain.vox"]).args(flags).run().success();
        assert_eq!(folder.program("plain").run().success(), "plain\n");
        let bytes = folder.read("plain");
        let elf = goblin::elf::Elf::parse(&bytes).unwrap();
        (elf.interpreter.is_some(), elf.libraries.join(" "))
    };
    assert_eq!(loads(&["--lib-path", "."]), (false, String::new()));
    assert_eq!(
        loads(&["--link", "shapes", "--lib-path", "."]),
        (true, "libshapes.so".into())
    );
}

#[test]
fn only_the_mangled_names_are_exported() {
    let bytes = with_shapes().read("libshapes.so");
    let object = vox::elf::SharedObject::read(&bytes, &X86_64::ELF).unwrap();
    assert!(
        object
            .exports
            .keys()
            .eq(["shapes_1_0_area", "shapes_1_0_label"])
    );
}

#[test]
fn a_rebuilt_library_is_used_only_if_its_types_still_agree() {
    let folder = with_shapes();
    folder.write("main.vox", USES_SHAPES);
    folder.vox(&["main.vox"]).run().success();
    build_library(&folder, "shapes", &SHAPES.replace("multiply", "add"), &[]);
    assert_eq!(folder.program("main").run().success(), "3.5\n");
    build_library(
        &folder,
        "shapes",
        &SHAPES.replace("a float", "a number"),
        &[],
    );
    let said = folder.program("main").run().failure();
    assert!(said.contains("shapes_1_0_area has changed"), "{said}");
}

#[test]
#[ignore = "needs nasm and ld"]
fn nasm_rebuilds_a_library_and_its_caller() {
    let folder = Folder::new();
    build_library(&folder, "shapes", SHAPES, &["--keep-asm"]);
    let expected = folder.build(USES_SHAPES, &["--keep-asm"]).run().success();
    assert_reassembles(&folder, "shapes.asm", &folder.read("libshapes.so"));
    assert_reassembles(&folder, "main.asm", &folder.read("main"));

    let relink = "nasm -f elf64 -w+error shapes.asm && ld -shared shapes.o -o libshapes.so";
    folder.tool("sh").args(["-c", relink]).run().success();
    assert_eq!(folder.build(USES_SHAPES, &[]).run().success(), expected);
}

#[test]
fn number_keys_cross_in_both_directions() {
    let library = "\
To doubled with a map called table.
    a map called made is {0: 0}.
    For each key in table's keys, set made's key to table's key multiply 2.
    Set table's 9 to 9.
    Return a map, made.
";
    let program = "\
a map called table is {\"a rather long key\": 1, \"2\": 2}.
a map called once is doubled of table.
Print table's \"9\".
Print table's keys.
Print doubled of once.
";
    assert_eq!(
        run_with(library, program),
        "9\n[\"a rather long key\", \"2\", 9]\n{0: 0, \"a rather long key\": 4, \"2\": 8}\n"
    );
}
