//! Which texts spell numbers: the runtime and the checker agree with the generator's evaluator, which
//! leans on Rust's parsers.

use vox_generator::{Random, float_of, number_in, number_of, spell_float};

use crate::harness::{Folder, run};

const CASTS: [&str; 3] = ["a number", "a float", "a hex number"];

/// Mostly numerals, and near misses.
fn texts(count: usize) -> Vec<String> {
    const PIECES: [&[&str]; 7] = [
        &["", "", "", " ", "\t\x0B", "_"],
        &["", "", "-", "+", "+-", "- "],
        &[
            "",
            "0",
            "7",
            "012",
            "0x",
            "0x1e",
            "0B11",
            "0o8",
            "inf",
            "922337203685477580",
            "9223372036854775807",
            "9223372036854775808",
            "100000000000000000000",
        ],
        &[
            "",
            "",
            "",
            ".",
            ".0",
            ".5",
            ".79",
            ".8",
            ".00000000000000000000123",
            "..",
        ],
        &[
            "",
            "",
            "",
            "",
            "e",
            "e+",
            "e0",
            "E1",
            "e+2",
            "e-1",
            "e-19",
            "e18",
            "e23",
            "e307",
            "e-330",
            "e99999999999999999999",
            "e-99999999999999999999",
        ],
        &["", "", "", "", "", "", "", "", "x", " 1", ".", "\0"],
        &["", "", "", " ", "\n", "\r\n", "\x0C"],
    ];
    let mut random = Random::new(5);
    let text = |_| PIECES.map(|choices| random.pick(choices)).concat();
    (0..count).map(text).collect()
}

/// What each of the casts gives, if it succeeds.
fn answers(text: &str) -> [Option<String>; 3] {
    [
        number_of(text).ok().map(|number| number.to_string()),
        float_of(text).ok().map(spell_float),
        number_in(text, 16).ok().map(|number| number.to_string()),
    ]
}

fn literal(text: &str) -> String {
    let escapes: String = text.bytes().map(|byte| format!("\\x{byte:02X}")).collect();
    format!("\"{escapes}\"")
}

#[test]
fn a_text_and_a_buffer_are_read_as_the_evaluator_reads_them() {
    let texts = texts(4000);
    let read = |subject| {
        CASTS.map(|cast| {
            format!("Set shown to \"{{{subject} as {cast}}}\".\nOn error set shown to \"no\".\nPrint shown.\n")
        })
    };
    let source = format!(
        "a text called shown.\nTo read_all with a text called entry.\na buffer called row is entry.\n{}\n\
         read_all of each cell from {} split by \"|\".",
        [read("entry"), read("row")].concat().concat(),
        literal(&texts.join("|")),
    );
    let printed = run(&source);
    let lines: Vec<_> = printed.lines().collect();
    assert_eq!(lines.len(), texts.len() * 6);
    for (text, found) in texts.iter().zip(lines.chunks(6)) {
        let expected = answers(text).map(|answer| answer.unwrap_or("no".into()));
        assert_eq!(found, [&expected[..], &expected].concat(), "for {text:?}");
    }
}

#[test]
fn a_literal_is_refused_just_when_its_cast_would_fail() {
    let mut cases = Vec::new();
    for text in texts(1500) {
        for (cast, answer) in CASTS.iter().zip(answers(&text)) {
            cases.push((
                format!("Print {} as {cast}.\n", literal(&text)),
                answer.is_none(),
            ));
        }
    }
    let folder = Folder::new();
    folder.write(
        "main.vox",
        cases.iter().map(|(line, _)| &**line).collect::<String>(),
    );
    let checked = folder
        .vox(&["check", "--message-format=short", "main.vox"])
        .run();
    for (number, (line, fails)) in (1..).zip(&cases) {
        let is_refused = checked.stderr.contains(&format!("main.vox:{number}:"));
        assert_eq!(is_refused, *fails, "{line}");
    }
}
