//! Searching, slicing, splitting and packing, on texts and buffers alike.

use serde_json::json;

use super::{Dice, assert_answers};
use crate::harness::{Folder, run};

/// Runs `body` with `whole` as a text, and then as a buffer.
fn assert_on_both(body: &str, cases: &[(String, String)]) {
    for ty in ["text", "buffer"] {
        let opening =
            format!("a text called given is case's first.\na {ty} called whole is given.");
        assert_answers(&format!("{opening}\n{body}"), cases.to_vec());
    }
}

#[test]
fn searches_agree_with_a_plain_scan() {
    let mut dice = Dice::new();
    let case = |round: usize| {
        // Long runs of one letter defeat the filter, so the steady search is reached too.
        let alphabet = ["ab", "aaaaaaaaaaaaaaab", "ab\0"][round % 3];
        let (whole, part) = (
            dice.word(alphabet, 150),
            dice.word(alphabet, [3, 40][round % 2]),
        );
        let limit = dice.below(160) as i64 - 3;
        let starts =
            (1..=whole.len() as i64 + 1).filter(|&at| whole[at as usize - 1..].starts_with(&part));
        let expected = json!([
            whole.contains(&part),
            whole.starts_with(&part),
            !whole.ends_with(&part),
            starts.clone().next().unwrap_or(0),
            starts.clone().find(|&at| at >= limit).unwrap_or(0),
            starts.clone().next_back().unwrap_or(0),
            starts
                .clone()
                .rfind(|&at| at + part.len() as i64 <= limit.max(1))
                .unwrap_or(0),
            whole < part,
            whole <= part,
            part < whole,
        ]);
        (
            json!([whole, part, limit]).to_string(),
            expected.to_string(),
        )
    };
    assert_on_both(
        "a text called part is element 2 of case.\na number called limit is case's last.\n\
         a buffer called other is part.\n\
         Print [whole contains part, whole starts with part, whole does not end with other,\n\
         the position of part in whole, the position of other in whole from limit,\n\
         the last position of part in whole, the last position of part in whole before limit,\n\
         whole comes before part, whole does not come after other, other comes before whole] formatted as JSON.",
        &(0..3000).map(case).collect::<Vec<_>>(),
    );
}

#[test]
fn a_slice_holds_those_of_its_positions_that_exist() {
    let bounds = [i64::MIN, -1, 0, 1, 2, 4, 5, 6, i64::MAX];
    let mut cases = Vec::new();
    for whole in ["", "abcde"] {
        let keep = |wanted: &dyn Fn(i64) -> bool| -> String {
            let letters = whole.chars().zip(1..).filter(|&(_, at)| wanted(at));
            letters.map(|(letter, _)| letter).collect()
        };
        for (first, last) in bounds
            .iter()
            .flat_map(|&first| bounds.map(|last| (first, last)))
        {
            let expected = json!([
                keep(&|at| first <= at && at <= last),
                keep(&|at| first <= at),
                keep(&|at| at <= last),
                keep(&|at| whole.len() as i64 - at < last),
                keep(&|at| at < first || last < at),
            ]);
            cases.push((
                json!([whole, first, last]).to_string(),
                expected.to_string(),
            ));
        }
    }
    assert_on_both(
        "a number called low is element 2 of case.\na number called high is case's last.\n\
         a buffer called rest is whole.\nRemove bytes low to high of rest.\n\
         Print [bytes low to high of whole, bytes low onward of whole, the first high bytes of whole,\n\
         the last high bytes of whole, rest] formatted as JSON.",
        &cases,
    );
}

#[test]
fn splitting_and_changing_agree_with_rust() {
    let mut dice = Dice::new();
    let is_space = |letter| matches!(letter, ' ' | '\t'..='\r');
    let case = |_| {
        let whole = dice.word("aazZ@[`{é,, \n\t\x0B", 24);
        let separator = dice.word("a,", 1) + ["a", ","][dice.below(2)];
        let words = whole.split(is_space).filter(|word| !word.is_empty());
        let expected = json!([
            whole.split(&separator).collect::<Vec<_>>(),
            whole.split_terminator('\n').collect::<Vec<_>>(),
            words.collect::<Vec<_>>(),
            whole.chars().collect::<Vec<_>>(),
            whole,
            whole.replace(&separator, "<>"),
            whole.trim_matches(is_space),
            whole.trim_start_matches(is_space),
            whole.trim_end_matches(is_space),
            whole.to_ascii_uppercase(),
            whole.to_ascii_lowercase(),
        ]);
        (json!([whole, separator]).to_string(), expected.to_string())
    };
    assert_on_both(
        "a text called mark is case's last.\n\
         Print [whole split by mark, whole split into lines, whole split into words, whole split into characters,\n\
         whole split by mark joined with mark, whole replacing mark with \"<>\", whole trimmed,\n\
         whole trimmed at the start, whole trimmed at the end, whole uppercased, whole lowercased] formatted as JSON.",
        &(0..500).map(case).collect::<Vec<_>>(),
    );
}

#[test]
fn an_empty_separator_splits_and_replaces_nothing() {
    let source = r#"Print "ab" split by "". Print "ab" replacing "" with "x". Print [] joined with ",".
        Print [1, 2.5, "a", [nothing]] joined with ""."#;
    assert_eq!(run(source), "[\"ab\"]\nab\n\n12.5a[nothing]\n");
}

/// A search that compared the part at each place would need 10^13 steps here.
#[test]
fn no_search_takes_quadratic_time() {
    let source = r#"a buffer called run.
        Repeat 2000000 times, extend run with byte 'a'.
        a text called part is "{run}b{run}".
        a text called whole is "{run}{run}{run}{run}{run}{part}".
        Print the position of part in whole.
        Print the last position of "{run}c{run}" in whole.
        Print {whole split by part}'s length.
        Print {whole replacing "a" with ""}'s length."#;
    assert_eq!(run(source), "10000001\n0\n2\n1\n");
}

#[test]
fn removing_a_slice_never_deletes_a_file() {
    let folder = Folder::new();
    folder.write("ab", "kept");
    let source = "a buffer called b is \"abababab\".\nRemove the first 2 bytes of b.\n\
        Remove the last 2 bytes of b.\nRemove bytes 1 to 2 of b.\nRemove bytes 1 onward of b.\nPrint b's size.";
    assert_eq!(folder.build(source, &[]).run().success(), "0\n");
    assert_eq!(folder.read("ab"), b"kept");
}

#[test]
fn packed_numbers_have_their_width_order_and_sign() {
    let mut dice = Dice::new();
    let case = |round: usize| {
        let (size, amount) = (1 << (round % 4), dice.bits() as i64);
        let spare = 64 - 8 * size;
        let little = &amount.to_le_bytes()[..size];
        let big = &amount.to_be_bytes()[8 - size..];
        let unsigned = ((amount as u64) << spare >> spare) as i64;
        let octets = [&[0, 0], big, little].concat();
        let expected = json!([octets, unsigned, amount << spare >> spare]);
        (json!([size * 8, amount]).to_string(), expected.to_string())
    };
    assert_answers(
        "a number called bits is case's first.\na number called amount is case's last.\na buffer called b.\n\
         Set the big-endian bits - bit number at byte 3 of b to amount.\n\
         Extend b with the little-endian bits - bit number amount.\n\
         a list called octets is [].\nAppend each octet from b to octets.\n\
         Print [octets, the big-endian bits - bit number at byte 3 of b,\n\
         the signed little-endian bits - bit number at byte 3 add bits divide 8 of {b as a text}] formatted as JSON.",
        (0..200).map(case),
    );
}

#[test]
fn a_packed_number_stays_inside_its_buffer() {
    let source = r#"a buffer called b is 5 bytes in size.
        Append "abcd" to b.
        For each place in [-9223372036854775808, 0, 1, 2, 3, 9223372036854775807],
            a number called found is the big-endian 32-bit number at byte place of b,
            On error print "no read, " without newline.
            Set the big-endian 32-bit number at byte place of b to 0x31323334,
            On error print "no write, " without newline.
            Print "{found:x} {b}".
        a number called odd_width is 24.
        Extend b with the big-endian odd_width - bit number 1.
        On error print the error's reason."#;
    assert_eq!(
        run(source),
        "no read, no write, 0x0 abcd\nno read, no write, 0x0 abcd\n0x61626364 1234\nno read, 0x0 11234\n\
         no read, no write, 0x0 11234\nno read, no write, 0x0 11234\ninvalid argument\n"
    );
}

#[test]
fn the_words_of_the_sentences_stay_free_as_names() {
    let source = "To sort with a number called position.\n    Return a number, position add 1.\n\n\
        To floor of a number called split.\n    Return a number, split multiply 2.\n\n\
        a text called trimmed is \" a \" trimmed.\na list called sorted is [2, 1] sorted.\n\
        a number called first is sort of 1.\na number called position is the floor of first.\n\
        a number called contains is element first of sorted.\n\
        Print \"{trimmed} {sorted} {the first} {the position} {contains}\".";
    assert_eq!(run(source), "a [1, 2] 2 4 2\n");
}
