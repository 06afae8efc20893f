//! Calling C, and the header through which C calls Vox.

pub mod conventions;
mod examples;
pub mod header;
mod refusals;

use crate::harness::{Folder, MODES, Outcome};

const ALLOW: &str = "--allow-c";

/// It must do the same in every mode.
#[track_caller]
fn run(source: &str) -> Outcome {
    let run = |flags: &&[&str]| {
        Folder::new()
            .build(source, &[flags, &[ALLOW][..]].concat())
            .run()
    };
    let mut outcomes: Vec<_> = MODES.iter().map(run).collect();
    for outcome in &outcomes {
        assert_eq!(outcome.printed(), outcomes[0].printed());
    }
    outcomes.swap_remove(0)
}

#[test]
fn output_stays_in_order() {
    let source = r#"A C function called puts takes a text.
For each round from 1 to 2, Print "vox {round}", puts of "c {round}".
Print the output of the command "echo" with arguments ["child"] without newline.
puts of "last".
"#;
    assert_eq!(
        run(source).success(),
        "vox 1\nc 1\nvox 2\nc 2\nchild\nlast\n"
    );
}

#[test]
fn the_files_of_c_are_flushed_once_by_a_fork_and_an_exit() {
    let source = r#"A C handle called stream.
A C function called fdopen takes an int and a text, and gives a stream.
A C function called fputs takes a text and a stream.
a stream called out is fdopen of 1 and "w".
fputs of "once, " and out.
a number called child is fork the process.
If child is 0 then, Exit 0.
Set _reaped to reap child child.
fputs of "kept" and out.
Exit 3.
"#;
    let ran = run(source);
    assert_eq!(
        (ran.status.code(), &*ran.printed()),
        (Some(3), "once, kept")
    );
}

#[test]
fn both_sides_have_one_environment() {
    let source = r#"A C function called getenv takes a text and gives a text.
A C function called setenv takes a text, a text and an int.
A C function called clearenv.
For each round from 1 to 2,
    Set the environment variable "FROM_VOX" to "v{round}",
    setenv of "FROM_C{round}" and "c{round}" and 1,
    Print getenv of "FROM_VOX",
    Print the environment variable "FROM_C{round}".
Print the output of the command "printenv" with arguments ["FROM_C1"] without newline.
clearenv.
Print environment's count.
"#;
    assert_eq!(run(source).success(), "v1\nc1\nv2\nc2\nc1\n0\n");
}

#[test]
fn an_unhandled_failure_is_reported_at_the_call() {
    let source = r#"A C function called rmdir takes a text called path and gives an int, failing with errno if it is -1.
rmdir of "absent".
rmdir of "cut\0short".
"#;
    assert_eq!(
        run(source).failure(),
        "main.vox:2: rmdir failed: no such file or directory\nmain.vox:3: cannot call rmdir: path holds a NUL\n"
    );
}

#[test]
fn errno_alone_can_show_a_failure() {
    let source = r#"A C function called strtoll takes a text, a null pointer and an int, and gives a long long, failing with errno.
Print {strtoll of "99999999999999999999" and 10} or else -1.
Print strtoll of "ff" and 16.
"#;
    assert_eq!(run(source).success(), "-1\n255\n");
}

#[test]
fn a_function_that_is_never_called_costs_nothing() {
    let built = |source| {
        let folder = Folder::new();
        drop(folder.build(source, &[ALLOW]));
        folder.read("main")
    };
    let declared = "Print 1.\nA C function called _unused, which is \"puts\", takes a text.\n";
    assert!(built(declared) == built("Print 1.\n"));
}

#[test]
fn its_words_are_not_reserved() {
    let source = "A thing called c has a number called handle.\na c called takes with handle 2.\n\
        a number called double is takes's handle.\nPrint double.\n";
    assert_eq!(crate::harness::run(source), "2\n");
}

#[test]
fn the_audit_names_each_function() {
    let folder = Folder::new();
    folder.write("main.vox", "A C function called cbrt from \"m\" takes a double and gives a double.\nPrint cbrt of 8.0.\n");
    let emit = |what| {
        folder
            .vox(&["main.vox", ALLOW, what, "-o", "-"])
            .run()
            .success()
    };
    assert!(emit("--emit=syscalls").contains("\nany (through the C function cbrt)\n"));
    assert!(emit("--emit=asm").contains("It calls the C function cbrt, outside memory safety."));
}

#[test]
fn a_part_of_a_text_ends_where_it_should() {
    let source = r#"A C function called strlen takes a text and gives a size_t.
a text called line is "  {arguments's count}bc  ".
Print strlen of {line trimmed}.
"#;
    assert_eq!(run(source).success(), "3\n");
}

#[test]
fn a_buffer_is_filled_where_it_lies_and_not_in_its_copies() {
    let source = r#"A C function called memset takes a buffer filled to its capacity, an int and a size_t.
A thing called box has a buffer called data is 2 bytes in size.
a box called one.
memset of one's data and 'A' and 2.
a list called boxes is [one].
a list called copies is [boxes].
memset of {element 1 of boxes}'s data and 'B' and 2.
Print "{one} {boxes} {copies}".
"#;
    assert_eq!(
        run(source).success(),
        "{data: \"AA\"} [{data: \"BB\"}] [[{data: \"AA\"}]]\n"
    );
}
