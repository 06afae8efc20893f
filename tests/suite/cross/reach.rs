//! Branches, frames, data and constants past the reach of the instructions that usually serve.
//! Each program is run, and also goes through binutils.

use std::fmt::Write;
use std::path::Path;

use vox::abi::Machine;

use super::listing::rebuild;
use crate::harness::Folder;

/// In every program here, `one` is 1, though the compiler cannot know it.
const ONE: &str = "a number called one is arguments's count.\n";

/// Gives the size of the executable.
#[track_caller]
fn assert_prints(machine: Machine, source: &str, level: &str, expected: &str) -> usize {
    let folder = Folder::new();
    folder.write("far.vox", source);
    rebuild(&folder, machine, Path::new("far.vox"), &[level]);
    let printed = folder.program_for(machine, "main").run().success();
    assert!(
        printed == expected,
        "{:?}",
        printed
            .lines()
            .zip(expected.lines())
            .enumerate()
            .find(|(_, (left, right))| left != right)
    );
    folder.read("main").len()
}

/// No part of it is all zeros or all ones.
fn scattered(index: usize) -> i64 {
    (index as i64 + 1).wrapping_mul(0x2545_F491_4F6C_DD1D) >> 1
}

/// Each kind of branch, forwards and backwards, over ever more code. A call comes after the longest.
pub fn branches_reach_past_a_megabyte(machine: Machine) {
    let mut source = format!("To report with a number called total. Print total.\n\n{ONE}");
    source += "a number called total is one.\na number called turn is 0.\n";
    let (mut total, mut expected) = (1i64, String::new());
    for steps in [20, 400, 3000, 20_000] {
        source += "Set turn to -3.\nWhile turn is less than 5,\n    increment turn,\n    \
            If turn is less than 0 then, continue.\n    If turn is 0 then, continue.\n    \
            If turn is one then, continue.\n    If turn bit-and 4 is not 0 then, continue.\n";
        let step = |index: usize| [0, 1, 2].map(|part| scattered(3 * index + part));
        for [first, second, third] in (0..steps).map(step) {
            writeln!(
                source,
                "    Set total to {{{{total add {first}}} bit-xor {second}}} subtract {third},"
            )
            .unwrap();
        }
        source += "    report of total.\n";
        for _turn in [2, 3] {
            for [first, second, third] in (0..steps).map(step) {
                total = (total.wrapping_add(first) ^ second).wrapping_sub(third);
            }
            writeln!(expected, "{total}").unwrap();
        }
    }
    assert!(assert_prints(machine, &source, "-O0", &expected) > 1_300_000);
}

/// The values of each class are all live at once, across a call whose arguments fill the stack.
pub fn frames_may_be_huge(machine: Machine) {
    const VALUES: usize = 2500;
    const ARGUMENTS: usize = 600;
    let each = |count, part: &dyn Fn(usize) -> String| Vec::from_iter((0..count).map(part));
    let parameters = each(ARGUMENTS, &|n| format!("a number called p{n}")).join(" and ");
    let arguments = each(ARGUMENTS, &|n| format!("n{}", VALUES - 1 - n)).join(" and ");
    let source = [
        format!("To ends with {parameters}. Return a number, p0 subtract p{}.\n\n", ARGUMENTS - 1),
        "To crowded with a number called one.\n    a float called unit is one as a float.\n".into(),
        each(VALUES, &|n| format!("    a number called n{n} is one add {n}.\n    a float called f{n} is unit add {n}.5.\n")).concat(),
        format!("    a number called total is ends of {arguments}.\n    a float called sum is 0.0.\n"),
        each(VALUES, &|n| format!("    Set total to {{total multiply 3}} add n{n}.\n    Set sum to f{n} subtract sum.\n")).concat(),
        format!("    Print \"{{total}} {{sum}}\".\n\n{ONE}crowded of one.\nPrint one.\n"),
    ];
    let total = (0..VALUES as i64).fold(ARGUMENTS as i64 - 1, |total, n| {
        total.wrapping_mul(3).wrapping_add(n + 1)
    });
    let sum = (0..VALUES).fold(0.0, |sum, n| n as f64 + 1.5 - sum);
    assert_prints(
        machine,
        &source.concat(),
        "-O0",
        &format!("{total} {sum:?}\n1\n"),
    );
}

/// A long text lies between the code and its other constants and its variables.
pub fn data_may_be_far_from_the_code(machine: Machine) {
    let padding = "x".repeat(2_200_000);
    let source = format!(
        "a float called share is 0.0.\n\n\
         To halve with a number called depth.\n    Set share to share multiply 0.37 add 1.25.\n    \
         If depth is greater than 0 then, halve of {{depth subtract 1}}.\n    Print \"{{depth}}\".\n\n\
         {ONE}If one is 2 then, Print \"{padding}\".\nhalve of one.\nPrint share.\nPrint \"end\".\n"
    );
    assert!(assert_prints(machine, &source, "-O2", "0\n1\n1.7125\nend\n") > padding.len());
}

/// Those at the edge of every field, runs of ones that repeat, and words with some parts empty or full.
pub fn every_shape_of_constant_is_exact(machine: Machine) {
    let edges = (0..64).flat_map(|bit| [-1, 0, 1].map(|step| (1i64 << bit).wrapping_add(step)));
    let runs = [2, 4, 8, 16, 32, 64].into_iter().flat_map(|size| {
        let lowest = (u128::from(u64::MAX) / ((1 << size) - 1)) as i64;
        [1, size / 2, size - 1].map(|ones| {
            lowest
                .wrapping_mul((1i64 << ones).wrapping_sub(1))
                .rotate_right(size / 4)
        })
    });
    let parts = (0..81).map(|choice: usize| {
        let part = |place: u32| {
            [0, 0xFFFF, 0x89AB + i64::from(place)][choice / 3usize.pow(place) % 3] << (16 * place)
        };
        (0..4).map(part).sum()
    });
    let others = [
        0xFFF000,
        0xFF_FF00,
        0xAB00_AB00,
        0xAB_00AB,
        0xABAB_ABAB,
        0x7FFF_F800,
        0x7FFF_F7FF,
    ];
    let words = edges
        .chain(runs)
        .chain(parts)
        .chain(others)
        .flat_map(|word: i64| [word, word.wrapping_neg()]);

    let given = scattered(0);
    let (mut source, mut expected) = (
        format!("{ONE}a number called x is one multiply {given}.\n"),
        String::new(),
    );
    source += "To tell with a number called p and a number called q and a number called r and a number called s\n    \
        and a number called t and a boolean called u and a boolean called v.\n    Print \"{p} {q} {r} {s} {t} {u} {v}\".\n\n";
    for word in words.filter(|&word| word != i64::MIN) {
        let operations = ["add", "bit-and", "bit-or", "bit-xor", "multiply"]
            .map(|it| format!("{{x {it} {word}}}"));
        let tests = format!(
            "{{one is less than {word}}} and {{{{one add {}}} is {word}}}",
            word - 1
        );
        writeln!(source, "tell of {} and {tests}.", operations.join(" and ")).unwrap();
        let (sum, product, is_less) = (
            given.wrapping_add(word),
            given.wrapping_mul(word),
            u8::from(1 < word),
        );
        writeln!(
            expected,
            "{sum} {} {} {} {product} {is_less} 1",
            given & word,
            given | word,
            given ^ word
        )
        .unwrap();
    }
    assert_prints(machine, &source, "-O0", &expected);
}
