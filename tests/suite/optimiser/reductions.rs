//! Vectorised sums, counts and extremes give what one element at a time gives.

use std::fmt::Write;

use crate::harness::{Folder, run};

pub const SOURCE: &str = "
To sum of a list called items and a number called mask.
    a number called total is 5.
    For each item in items, Set total to total add {item bit-xor mask}.
    Return a number, total.

To describe of a buffer called levels and a number called wanted.
    a number called total is 0.
    a number called low is wanted.
    a number called high is wanted.
    For each level in levels,
        Set total to total add level,
        Set high to the greatest of high and level,
        If level is less than low then, Set low to level..
    a number called same is 0.
    a number called other is 0.
    For each level in levels,
        If level is wanted then, increment same.
        If level is not 200 then, increment other..
    Print \"{total} {low} {high} {same} {other}\".

a list called items is [].
a buffer called levels.
For each step from 1 to 70,
    Print sum of items and step,
    For each wanted in [-56, 0, 7, 200, 456], describe of levels and wanted.
    Append step multiply 0x1234567890ABCDEF to items,
    Append byte {{step multiply step multiply 50 add 7 multiply {step modulo 2}} modulo 256} to levels.
";

#[test]
fn every_length_gives_the_same_as_single_steps() {
    let (mut items, mut levels) = (Vec::<i64>::new(), Vec::<i64>::new());
    let mut expected = String::new();
    for step in 1..=70 {
        let add = |total: i64, item: &i64| total.wrapping_add(item ^ step);
        writeln!(expected, "{}", items.iter().fold(5, add)).unwrap();
        for wanted in [-56, 0, 7, 200, 456] {
            let levels = || levels.iter().copied();
            let total: i64 = levels().sum();
            let [low, high] = [i64::min, i64::max].map(|pick| levels().fold(wanted, pick));
            let same = levels().filter(|&level| level == wanted).count();
            let other = levels().filter(|&level| level != 200).count();
            writeln!(expected, "{total} {low} {high} {same} {other}").unwrap();
        }
        items.push(step.wrapping_mul(0x1234_5678_90AB_CDEF));
        levels.push((step * step * 50 + 7 * (step % 2)) % 256);
    }
    assert_eq!(run(SOURCE), expected);
}

#[test]
fn each_kind_is_vectorised() {
    let folder = Folder::new();
    folder.write("main.vox", SOURCE);
    let ir = folder
        .vox(&["main.vox", "--emit=ir", "-o", "-"])
        .run()
        .success();
    let counts =
        ["sum.lanes", "zero.lanes", "least.lane", "greatest.lane"].map(|op| ir.matches(op).count());
    assert_eq!(counts, [4, 2, 1, 1], "{ir}");
}
