//! Reading and writing JSON.

use serde_json::{Value, json};

use super::{Dice, answers, assert_answers, build_example};
use crate::harness::{Folder, MODES, run};

/// Parses a list of bytes, from a buffer with no room to spare, so that reading on would be caught.
const REWRITE: &str = "a buffer called source.\n\
    For each octet in case, extend source with byte octet.\nResize source to source's size.\n\
    a value called document is source parsed as JSON.\n\
    On error print \"{the error's position}: {the error's reason}\", return.\n\
    Print document formatted as JSON.";

fn assert_rewrites<Given: AsRef<[u8]>>(cases: &[(Given, &str)]) {
    let case = |(given, expected): &(Given, &str)| {
        (json!(given.as_ref()).to_string(), (*expected).to_owned())
    };
    assert_answers(REWRITE, cases.iter().map(case));
}

#[test]
fn values_come_back_compact() {
    assert_rewrites(&[
        (
            " \t\r\n[ true , false,null , { } , [ ] ] \n",
            "[true,false,null,{},[]]",
        ),
        (
            r#"{"b": 1, "a": {"b": [2]}, "b": {"": 3}}"#,
            r#"{"b":{"":3},"a":{"b":[2]}}"#,
        ),
        (
            r#"[{"a":1},{"\u0061":2,"a":3},{"é":4}]"#,
            r#"[{"a":1},{"a":3},{"é":4}]"#,
        ),
        (
            r#""\"\\\/\b\f\n\r\t\u000B\u0000\u007f""#,
            "\"\\\"\\\\/\\b\\f\\n\\r\\t\\u000b\\u0000\x7f\"",
        ),
        (
            r#""\u0080\u07FF\u0800\uD7FF\uE000\ud83d\uDE00\uDBFF\uDFFF""#,
            "\"\u{80}\u{7ff}\u{800}\u{d7ff}\u{e000}😀\u{10ffff}\"",
        ),
        (
            "[0,-0,-0.0,1.0,1E2,1e+2,0e999999999999999999999,1e-999]",
            "[0,-0.0,-0.0,1.0,100.0,100.0,0.0,0.0]",
        ),
        (
            "[9223372036854775807,-9223372036854775808]",
            "[9223372036854775807,-9223372036854775808]",
        ),
        (
            "[9223372036854775808,-9223372036854775809]",
            "[9.223372036854776e18,-9.223372036854776e18]",
        ),
        (
            "[0.0001,0.00001,1e15,1e16,123.456,5e-324]",
            "[0.0001,1e-5,1000000000000000.0,1e16,123.456,5e-324]",
        ),
    ]);
}

#[test]
fn each_fault_has_its_reason_and_position() {
    assert_rewrites(&[
        ("", "1: the JSON ends too soon"),
        ("[1, [\"a\", {\"k\": ", "17: the JSON ends too soon"),
        ("\"abc", "5: the JSON ends too soon"),
        ("[1,]", "4: expected a value"),
        ("[tru]", "2: expected a value"),
        ("\u{feff}1", "1: expected a value"),
        ("[\x0c1]", "2: expected a value"),
        ("+1", "1: expected a value"),
        ("{\"a\":1,}", "8: expected a key in double quotes"),
        ("{\"a\" 1}", "6: expected a colon"),
        ("[1 2]", "4: expected a comma or a closing bracket"),
        ("[1}", "3: expected a comma or a closing bracket"),
        ("[] []", "4: more follows the value"),
        ("1\0", "2: more follows the value"),
        ("\"a\tb\"", "3: a control character in a string"),
        (r#""a\x""#, "3: a bad escape"),
        (r#""\u12g4""#, "2: a bad escape"),
        (r#""\ud83d""#, "2: a bad escape"),
        (r#""\ude00\ud83d""#, "2: a bad escape"),
        ("01", "2: a bad number"),
        ("[-]", "3: a bad number"),
        ("[1.]", "4: a bad number"),
        ("[1e+]", "5: a bad number"),
        ("[1.8e308]", "2: a number too big for a float"),
    ]);
}

#[test]
fn only_utf8_is_read() {
    let edges = [0x41, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0];
    let mut cases = Vec::new();
    for lead in [
        0x80, 0xC1, 0xC2, 0xDF, 0xE0, 0xE1, 0xED, 0xEF, 0xF0, 0xF1, 0xF4, 0xF5, 0xFF,
    ] {
        for (second, length) in edges
            .into_iter()
            .flat_map(|second| (1..=4).map(move |length| (second, length)))
        {
            let given = [b"\"", &[lead, second, 0x80, 0xBF][..length], b"\""].concat();
            let expected = match std::str::from_utf8(&given) {
                Ok(text) => text.to_owned(),
                Err(error) => format!("{}: not UTF-8", error.valid_up_to() + 1),
            };
            cases.push((json!(given).to_string(), expected));
        }
    }
    assert_answers(REWRITE, cases);
}

fn document(dice: &mut Dice, depth: usize) -> Value {
    let text = |dice: &mut Dice| dice.word("abcdefgh\"\\\n\x01é€😀", 12);
    let length = 0..dice.below(6);
    match dice.below(if depth == 0 { 5 } else { 8 }) {
        0 => json!(null),
        1 => json!(dice.below(2) == 0),
        2 => json!(dice.bits() as i64 >> dice.below(64)),
        3 => json!(dice.below(4000) as f64 / 8.0),
        4 => json!(text(dice)),
        5 => length.map(|_| document(dice, depth - 1)).collect(),
        _ => length
            .map(|_| (text(dice), document(dice, depth - 1)))
            .collect(),
    }
}

#[test]
fn generated_documents_survive_and_damaged_ones_are_judged_as_serde_judges_them() {
    let mut dice = Dice::new();
    let documents: Vec<_> = (0..400).map(|_| document(&mut dice, 3)).collect();
    let whole = |it: &Value| {
        (
            json!(format!("{it:#}").as_bytes()).to_string(),
            it.to_string(),
        )
    };
    assert_answers(REWRITE, documents.iter().map(whole));

    let damage = |round: usize| {
        let mut bytes = documents[round % documents.len()].to_string().into_bytes();
        let (place, marks) = (dice.below(bytes.len()), b"[]{}\",:\\u0-.e \xC3");
        match round % 3 {
            0 => bytes.truncate(place),
            1 => drop(bytes.remove(place)),
            _ => bytes[place] = marks[dice.below(marks.len())],
        }
        bytes
    };
    let damaged: Vec<_> = (0..3000).map(damage).collect();
    let cases: Vec<_> = damaged
        .iter()
        .map(|bytes| json!(bytes).to_string())
        .collect();
    for (bytes, answer) in damaged.iter().zip(answers(REWRITE, &cases)) {
        let is_json = |bytes| serde_json::from_slice::<Value>(bytes).is_ok();
        assert_eq!(
            is_json(answer.as_bytes()),
            is_json(bytes),
            "{}",
            bytes.escape_ascii()
        );
    }
}

/// The digits of the point halfway to the next float, times ten to the 1101st.
fn halfway_above(float: f64) -> String {
    let [low, high] =
        [float, float.next_up()].map(|it| format!("{it:01411.1100}").replace('.', ""));
    let (mut digits, mut carry) = (Vec::new(), 0);
    for (low, high) in low.bytes().zip(high.bytes()).rev() {
        carry += (low - b'0' + high - b'0') * 5;
        digits.push(char::from(b'0' + carry % 10));
        carry /= 10;
    }
    digits.iter().rev().skip_while(|&&it| it == '0').collect()
}

#[test]
fn floats_are_read_correctly_rounded_and_written_so_as_to_read_back() {
    let mut dice = Dice::new();
    let mut written: Vec<String> = [
        "1.7976931348623157e308",
        "1.7976931348623158e308",
        "2.2250738585072011e-308",
        "2.2250738585072014e-308",
        "2.4703282292062327e-324",
        "2.4703282292062328e-324",
        "9007199254740993.0",
        "9007199254740993.0000000000000000000001",
        "9223372036854775807.0",
        "1e23",
    ]
    .map(String::from)
    .into();
    written.extend(
        (-1074..1024)
            .step_by(7)
            .map(|power| format!("{:e}", 2_f64.powf(power.into()))),
    );
    written.extend((-323..309).map(|power| format!("1e{power}")));
    for _ in 0..1500 {
        let any = f64::from_bits(dice.bits() % 1e308_f64.to_bits());
        written.extend([format!("{any:e}"), format!("{any:.*e}", dice.below(25))]);
        written.push(format!(
            "{:.*e}",
            dice.below(20),
            f64::from_bits(dice.bits() >> (11 + dice.below(50)) | 1)
        ));
        written.push(format!("{:?}", dice.fraction() * 1000.0));
    }
    for _ in 0..200 {
        let below = f64::from_bits((dice.bits() % 1e308_f64.to_bits()) >> (dice.below(8) / 7 * 12));
        let tie = halfway_above(below);
        let kept = tie.len().min(17 + dice.below(40));
        let (head, rest) = (&tie[..kept], tie.len() - kept);
        written.extend([
            format!("{tie}e-1101"),
            format!("{tie}.000001e-1101"),
            format!("{head}e{}", rest as i32 - 1101),
        ]);
    }
    let digits = |text: &str| {
        text.split('e')
            .next()
            .unwrap()
            .replace('.', "")
            .trim_matches('0')
            .len()
    };
    let cases: Vec<_> = written.iter().map(|text| format!("[{text}]")).collect();
    for (text, answer) in written
        .iter()
        .zip(answers("Print case's first formatted as JSON.", &cases))
    {
        let nearest: f64 = text.parse().unwrap();
        assert_eq!(answer.parse(), Ok(nearest), "for {text}");
        // Just below a power of two floats lie closer, so a shorter form may not be the rounded one.
        let slack = usize::from(nearest.to_bits() << 12 == 0);
        assert!(
            digits(&answer) <= digits(&format!("{nearest:e}")) + slack,
            "{answer}"
        );
    }
}

#[test]
fn what_would_not_read_back_is_not_written() {
    let source = r#"a list called deep is [].
        Repeat 1000 times, set deep to [deep].
        For each item in [[1.0 divide 0.0], {"k": 0.0 divide 0.0}, "\xFF", {"\xC3": 1}, deep],
            a text called written is item formatted as JSON,
            On error print "[{written}] {the error's reason}"."#;
    assert_eq!(
        run(source),
        "[] not a number\n[] not a number\n[] not UTF-8\n[] not UTF-8\n[] nested more than 1000 deep\n"
    );
}

#[test]
fn a_thing_is_written_as_an_object() {
    let source = "A thing called point has\n    a float called x is 0.5,\n    a boolean called seen.\n\n\
        A thing called route has\n    a point called 'starts at',\n    a text called name is \"a, b: c\",\n\
        a buffer called notes,\n    a list called stops.\n\n\
        a route called one.\nAppend 3 to one's stops.\nPrint [one] formatted as JSON.";
    assert_eq!(
        run(source),
        "[{\"starts at\":{\"x\":0.5,\"seen\":false},\"name\":\"a, b: c\",\"notes\":\"\",\"stops\":[3]}]\n"
    );
}

#[test]
fn the_example_takes_nesting_up_to_the_limit_and_says_what_is_wrong() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    for flags in MODES {
        let folder = Folder::new();
        let deepest = build_example(&folder, "json", flags).stdin(nested(1000));
        assert_eq!(deepest.run().success(), nested(1000) + "\n");
        let deeper = folder.program("main").stdin(nested(1_000_000)).run();
        assert_eq!(
            deeper.failure(),
            "json: byte 1001: nested more than 1000 deep\n"
        );
    }
}

#[test]
fn running_out_of_memory_raises_the_flag() {
    let folder = Folder::new();
    drop(build_example(&folder, "json", &[]));
    for item in ["[]", "[1,null]", "{\"a\":1}", "\"text\"", "7"] {
        let input = format!(
            "[{}0]",
            format!("{item},").repeat(8_000_000 / (item.len() + 1))
        );
        let ran = folder
            .shell("ulimit -d 40000 && exec ./main")
            .stdin(input)
            .run();
        let said = ran.failure();
        assert!(
            said.starts_with("json: byte") && said.ends_with("cannot allocate memory\n"),
            "{said}"
        );
    }
}
