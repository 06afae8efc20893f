//! On 32-bit ARM, numbers, files and dates keep their 64 bits, and what fits 32 takes no more.

use std::fmt::Write;

use vox::abi::Machine;
use vox_generator::Random;

use crate::harness::{Folder, modes_for};

/// What the program prints, which must be the same optimised and not.
#[track_caller]
fn printed(source: &str, input: &str) -> String {
    let run = |flags: &&[&str]| {
        let folder = Folder::new();
        let job = folder.build_for(Machine::Arm, source, flags);
        job.stdin(input).run().success()
    };
    let all: Vec<_> = modes_for(Machine::Arm).iter().map(run).collect();
    assert!(all.iter().all(|other| *other == all[0]), "the modes differ");
    all[0].clone()
}

#[track_caller]
fn assert_lines(printed: &str, inputs: &str, expected: &str) {
    assert_eq!(printed.lines().count(), expected.lines().count());
    for ((found, expected), input) in printed.lines().zip(expected.lines()).zip(inputs.lines()) {
        assert_eq!(found, expected, "for {input}");
    }
}

/// Beside each power of two, or with any number of random bits, and of either sign.
fn number(random: &mut Random) -> i64 {
    let (bits, shift) = (random.bits(), random.bits() % 64);
    let size = match random.bits() % 4 {
        0 => (1u64 << [31, 32, 50, 53, 63][shift as usize % 5])
            .wrapping_add(bits % 5)
            .wrapping_sub(2),
        1 => (1u64 << shift).wrapping_add(bits % 3).wrapping_sub(1),
        _ => bits >> shift,
    };
    (size as i64).wrapping_mul([1, 1, -1][random.bits() as usize % 3])
}

/// Each as Vox spells it, and as Rust works it out.
type Operand = (&'static str, fn(i64) -> i64);
type Operation = (&'static str, fn(i64, i64) -> i64);

/// Operands as they come, and as the optimiser can tell that they fit a half, unsigned and signed.
const OPERANDS: [Operand; 3] = [
    ("N", |n| n),
    ("{N bit-and 0xFFFFFFFF}", |n| n & 0xFFFF_FFFF),
    ("{{N bit-and 0xFFFFFFFF} subtract 0x80000000}", |n| {
        (n & 0xFFFF_FFFF) - 0x8000_0000
    }),
];

const OPERATIONS: [Operation; 15] = [
    ("L add R", i64::wrapping_add),
    ("L subtract R", i64::wrapping_sub),
    ("L multiply R", i64::wrapping_mul),
    ("L divide {R bit-or 1}", |l, r| {
        l.checked_div(r | 1).unwrap_or(0)
    }),
    ("L divide R or else 0", |l, r| l.checked_div(r).unwrap_or(0)),
    ("L modulo R or else 0", |l, r| l.checked_rem(r).unwrap_or(0)),
    ("L divide 1000000007", |l, _| l / 1_000_000_007),
    ("L divide -5000000000", |l, _| l / -5_000_000_000),
    ("L bit-shift-left {R bit-and 63}", |l, r| l << (r & 63)),
    ("L bit-shift-right {R bit-and 63}", |l, r| {
        (l as u64 >> (r & 63)) as i64
    }),
    ("L bit-shift-right {R bit-and 31}", |l, r| {
        (l as u64 >> (r & 31)) as i64
    }),
    ("{L is less than R} as a number", |l, r| (l < r).into()),
    ("{L is at most 0xFFFFFFFF} as a number", |l, _| {
        (l <= 0xFFFF_FFFF).into()
    }),
    ("{L is R} as a number", |l, r| (l == r).into()),
    ("{{L as a float} divide 2.0} as a number", |l, _| {
        (l as f64 / 2.0) as i64
    }),
];

#[test]
#[ignore = "needs qemu-user"]
fn arithmetic_agrees_with_rust_whatever_is_known_of_its_operands() {
    let pairs = OPERANDS
        .iter()
        .flat_map(|left| OPERANDS.iter().map(move |right| (left, right)));
    let cases: Vec<_> = pairs
        .flat_map(|pair| OPERATIONS.iter().map(move |it| (pair, it)))
        .collect();
    let mut source = String::from("To answer with a number called x and a number called y.\n");
    for (index, (((left, _), (right, _)), (operation, _))) in cases.iter().enumerate() {
        let (left, right) = (left.replace('N', "x"), right.replace('N', "y"));
        let expression = operation.replace('L', &left).replace('R', &right);
        writeln!(source, "    a number called r{index} is {expression}.").unwrap();
        writeln!(source, "    Print \"{{r{index}}} \" without newline.").unwrap();
    }
    source += r#"    Print "".

For each line in standard input,
    a list called words is line split by " ",
    answer of {{element 1 of words} as a number} and {{element 2 of words} as a number}.
"#;
    let (mut random, mut input, mut expected) = (Random::new(32), String::new(), String::new());
    for round in 0..3000 {
        let (mut x, y) = (number(&mut random), number(&mut random));
        // A quotient is likeliest to be wrong where the dividend is next to a multiple.
        if round % 2 == 0 && y != 0 {
            x = x
                .wrapping_div(y)
                .wrapping_mul(y)
                .wrapping_add(round % 3 - 1);
        }
        writeln!(input, "{x} {y}").unwrap();
        for (((_, left), (_, right)), (_, operation)) in &cases {
            write!(expected, "{} ", operation(left(x), right(y))).unwrap();
        }
        expected.push('\n');
    }
    assert_lines(&printed(&source, &input), &input, &expected);
}

#[test]
#[ignore = "needs qemu-user"]
fn a_file_may_pass_4_gib_and_a_date_2038() {
    let source = r#"Open a file for writing called big at "big".
Seek big to byte 5000000001.
Write "far\nend\n" to big.
Close big.
Print the file size of "big".
Open a file for reading called again at "big".
Seek again to byte 5000000001.
a buffer called line.
Read line from again into line.
Print "{line trimmed} of {again's size}".
Truncate "big" to 4294967299 bytes.
Print the file size of "big".
Change the modification time of "big" to 7258118400 as a time.
a time called written is the modification time of "big".
Print "{written's unix} {written's year}".
Delete the file "big".
"#;
    let expected = "5000000008\nfar of 5000000008\n4294967299\n7258118400 2200\n";
    assert_eq!(printed(source, ""), expected);
}

#[test]
#[ignore = "needs qemu-user"]
fn a_size_that_does_not_fit_is_out_of_memory() {
    let source = r#"a buffer called small is "kept".
a buffer called large is 200000 bytes in size.
For each line in standard input,
    a number called wanted is line as a number,
    Resize small to wanted bytes,
    On error print "{the error's reason}, " without newline.
    Resize large to wanted bytes,
    On error print "{the error's reason}, " without newline.
    Print "{small} {large's capacity}".
"#;
    let sizes = [
        1 << 31,
        1 << 32,
        (1 << 32) + 16,
        (1 << 32) + 300_000,
        i64::MAX,
    ];
    let input = sizes.map(|size| format!("{size}\n")).concat();
    let expected =
        "cannot allocate memory, cannot allocate memory, kept 200000\n".repeat(sizes.len());
    assert_eq!(printed(source, &input), expected);
}

#[test]
fn only_what_may_pass_32_bits_has_a_high_half() {
    let folder = Folder::new();
    let source = "Library sums version \"1.0\".

To total of a buffer called data.
    a number called sum is 0.
    a number called hash is 0.
    For each position from 1 to data's size,
        Set sum to sum add {byte position of data},
        Set hash to {{hash multiply 31} add position} bit-and 0xFFFFFFFF.
    Return a number, sum bit-xor hash.
";
    folder.write("main.vox", source);
    let flags = [
        "main.vox",
        "--shared",
        "--target=arm",
        "--emit=ir",
        "-o",
        "-",
    ];
    let ir = folder.vox(&flags).run().success();
    let block = ir.split("\n  b").find(|block| block.contains("multiply"));
    let body = block.unwrap().lines();
    let wide: Vec<_> = body
        .filter(|it| it.contains("high") || it.contains("halves"))
        .collect();
    assert!(
        matches!(wide[..], [sum] if sum.contains("high.of.sum")),
        "{ir}"
    );
}
