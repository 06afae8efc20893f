//! Functions with many variables and many ways out stay right, and grow about linearly.

#[path = "../../benches/compare/wide.rs"]
mod programs;

use crate::harness::{Folder, run};

#[test]
fn every_way_out_brings_its_own_values_and_releases_them() {
    for wide in programs::programs(90) {
        let printed = format!("{}\n", wide.printed);
        assert_eq!(run(&wide.source), printed, "{}", wide.name);
    }
}

#[test]
fn a_variable_that_is_returned_is_not_released_by_the_shared_epilogue() {
    let each = |line: &str| -> String {
        let numbered = |number: usize| line.replace('#', &number.to_string());
        (1..=40).map(numbered).collect()
    };
    let source = format!(
        "To chosen of a number called pick.\n{}\
         For each item in [\"a\", \"b\"],\n{}Print item.\n\
         Return a list, v1.\n\n\
         For each pick in [2, 30, 40, 41], Print chosen of pick.",
        each("a list called v# is [#, \"{pick}\"].\n"),
        each("If pick is # then, Return a list, v#.\n"),
    );
    let printed = "[2, \"2\"]\n[30, \"30\"]\n[40, \"40\"]\na\nb\n[1, \"41\"]\n";
    assert_eq!(run(&source), printed);
}

fn size_of_output(source: &str, flags: &[&str]) -> usize {
    let folder = Folder::new();
    folder.write("main.vox", source);
    let build = folder.vox(flags).args(["main.vox", "-o", "out"]);
    build.run().success();
    folder.read("out").len()
}

/// If growth were quadratic, four times the variables and exits would give sixteen times the text.
#[test]
fn the_lowered_ir_grows_about_linearly() {
    let size = |source| size_of_output(source, &["-O0", "--emit=ir", "--check-heap"]);
    for (small, large) in programs::programs(100).iter().zip(&programs::programs(400)) {
        let (few, many) = (size(&small.source), size(&large.source));
        assert!(many < 7 * few, "{}: {few} bytes became {many}", small.name);
    }
}

#[test]
fn an_exit_takes_less_than_a_byte_of_code_for_each_variable() {
    const COUNT: usize = 400;
    for wide in programs::programs(COUNT) {
        let size = size_of_output(&wide.source, &[]);
        assert!(size < COUNT * COUNT, "{}: {size} bytes", wide.name);
    }
}
