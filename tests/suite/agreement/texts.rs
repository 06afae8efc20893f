//! Parts of texts and buffers: read in place, split, and used up from the front.

use super::assert_answers;
use crate::harness::{Folder, MODES};

/// A generator whose twin is written in Vox below.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0 * 48271 % 2147483647;
        self.0 as usize % limit
    }

    fn text(&mut self, length: usize, letters: &[u8]) -> String {
        let mut letter = |_| char::from(letters[self.below(letters.len())]);
        (0..length).map(&mut letter).collect()
    }
}

const DICE: &str = "a number called seed is 7.

To below of a number called limit.
    Set seed to {seed multiply 48271} modulo 2147483647.
    Return a number, seed modulo limit.
";

/// Lines of every length up to 150, between brackets, with the answer to what is inside those.
fn lines(letters: &[u8], answer: impl Fn(&str) -> String) -> Vec<(String, String)> {
    let mut dice = Dice(1);
    let case = |length: usize| {
        let text = dice.text(length % 150, letters);
        (format!("<{text}>"), answer(&text))
    };
    (0..600).map(case).collect()
}

#[test]
fn splitting_and_recasing_agree_at_every_length() {
    let cases = lines(b"aZ@[`{z,, \t\x0b\x08\x0e", |text| {
        let is_space = |it: char| matches!(it, ' ' | '\t'..='\r');
        let fields: Vec<_> = text.trim_matches(is_space).split(',').collect();
        let words: Vec<_> = text.split(is_space).filter(|it| !it.is_empty()).collect();
        let cased = [text.to_ascii_uppercase(), text.to_ascii_lowercase()];
        [fields.join("|"), words.join("|"), cased.join("|")].join("#")
    });
    let body = r##"a number called stop is entry's length subtract 1.
a list called fields is {bytes 2 to stop of entry} trimmed split by ",".
a list called words is {bytes 2 to stop of entry} split into words.
a text called bar is "|".
Print "{fields joined with bar}#{words joined with bar}#" without newline.
a text called upper is {bytes 2 to stop of entry} uppercased.
Print "{upper}|{upper lowercased}"."##;
    assert_answers("", body, &cases);
}

#[test]
fn a_literal_of_any_length_is_matched_by_every_byte() {
    let alphabet = "abcdefghijklmnopqr";
    let literals = || (0..=alphabet.len()).map(|length| &alphabet[..length]);
    let mut body = String::new();
    for literal in literals() {
        for test in ["is", "starts with", "ends with"] {
            body += &format!("Print entry {test} \"{literal}\" without newline.\n");
        }
    }
    let mut entries = Vec::new();
    for literal in literals() {
        entries.extend([literal.into(), format!("-{literal}"), format!("{literal}-")]);
        let spoilt = |at| format!("{}-{}", &literal[..at], &literal[at + 1..]);
        entries.extend((0..literal.len()).map(spoilt));
    }
    let case = |entry: String| {
        let truths = |it| [entry == it, entry.starts_with(it), entry.ends_with(it)];
        let digit = |truth| if truth { '1' } else { '0' };
        let answer = literals().flat_map(truths).map(digit).collect();
        (entry, answer)
    };
    let cases: Vec<_> = entries.into_iter().map(case).collect();
    assert_answers("", &(body + "Print \"\"."), &cases);
}

#[test]
fn a_slice_read_in_place_is_the_slice() {
    let text = " 1234 ";
    let (mut body, mut answer) = (String::from("Set held to \" {entry} \".\n"), String::new());
    for (first, last) in [i64::MIN + 1, 0, 2, 4, 7, i64::MAX]
        .into_iter()
        .flat_map(|first| [i64::MIN + 1, 0, 2, 5, 9].map(|last| (first, last)))
    {
        let positions = (1..).zip(text.chars());
        let within = positions.filter(|(at, _)| (first..=last).contains(at));
        let part: String = within.map(|(_, letter)| letter).collect();
        let slice = format!("{{bytes {first} to {last} of held}}");
        body += &format!(
            "Print {slice} without newline.\nPrint {slice}'s length without newline.\n\
             Print {slice} trimmed is entry without newline.\n\
             Print {{{slice} trimmed}} as a number without newline.\n"
        );
        let (is_all, amount) = (part.trim() == "1234", part.trim().parse().unwrap_or(0));
        answer += &format!("{part}{}{}{amount}", part.len(), u8::from(is_all));
    }
    let cases = [("1234".into(), answer)];
    body += "Print \"\".";
    for held in ["a buffer called held.", "a text called held."] {
        assert_answers(held, &body, &cases);
    }
}

/// A literal of one byte is sought by other code than any other part is.
#[test]
fn one_byte_is_found_alike_as_a_literal_and_as_a_variable() {
    let cases = lines(b"abcdefghijklmnopqrstuvwxyz,", |text| {
        let text = format!("<{text}>");
        let from = |passed: usize| Some(text.get(passed..)?.find(',')? + passed + 1);
        let [first, later] = [0, 40].map(|passed| from(passed).unwrap_or(0));
        let (is_there, count) = (u8::from(first != 0), text.split(',').count());
        let single = text.get(39..40).unwrap_or("");
        format!("{first} {later} {is_there} {count} {single};").repeat(2)
    });
    let ask = |part| {
        format!(
            "Set found to [the position of {part} in entry, the position of {part} in entry from 41].\n\
             Set present to entry contains {part}.\n\
             Set total to {{entry split by {part}}}'s length.\n\
             Print \"{{found joined with space}} {{present}} {{total}} {{bytes spot to spot of entry}};\" \
             without newline.\n"
        )
    };
    let globals = "a text called comma is \",\".\na text called space is \" \".\na number called spot is 40.\n\
                   a list called found.\na boolean called present.\na number called total.";
    let body = ask("\",\"") + &ask("comma") + "Print \"\".";
    assert_answers(globals, &body, &cases);
}

/// Random cuts and additions at both ends, with a copy kept now and then.
#[test]
fn a_text_and_a_buffer_serve_as_queues() {
    let source = format!(
        r#"{DICE}
a text called rest is "".
a text called kept is "".
a buffer called waiting.
For each round from 1 to 6000,
    a number called amount is below of 40,
    a number called choice is below of 12,
    If choice is less than 4 or round modulo 1000 is less than 60 then,
        Append "{{round}}:abcdefghijklmnopqrstuvwxyz " to rest,
        Append "{{round}}:abcdefghijklmnopqrstuvwxyz " to waiting.
    But if choice is 4 then,
        Append the first amount bytes of rest to rest,
        Append the first amount bytes of waiting to waiting.
    But if choice is 5 then,
        Set rest to {{bytes 2 to rest's length subtract amount of rest}} trimmed,
        Set waiting to {{bytes 2 to waiting's length subtract amount of waiting}} trimmed.
    But if choice is 6 then,
        Set kept to rest.
    But if choice is 7 then,
        Set rest to "{{the first 3 bytes of rest}}{{bytes amount add 4 onward of rest}}",
        Remove bytes 4 to amount add 3 of waiting.
    But if choice is at least 8 then,
        Set rest to bytes amount add 1 onward of rest,
        Remove the first amount bytes of waiting.
    If rest is not waiting then, print "they differ in round {{round}}".
    If round modulo 50 is 0 then, print "{{rest}}|{{kept}}".
"#
    );
    let (mut dice, mut expected) = (Dice(7), String::new());
    let (mut rest, mut kept) = (String::new(), String::new());
    for round in 1..=6000 {
        let (amount, choice) = (dice.below(40), dice.below(12));
        let within = |count: usize| count.min(rest.len());
        rest = match if round % 1000 < 60 { 0 } else { choice } {
            0..4 => format!("{rest}{round}:abcdefghijklmnopqrstuvwxyz "),
            4 => format!("{rest}{}", &rest[..within(amount)]),
            5 => (rest.get(1..rest.len().saturating_sub(amount)))
                .map_or(String::new(), |part| part.trim().into()),
            6 => {
                kept = rest.clone();
                rest
            }
            7 => [&rest[..within(3)], &rest[within(amount + 3)..]].concat(),
            _ => rest[within(amount)..].into(),
        };
        if round % 50 == 0 {
            expected += &format!("{rest}|{kept}\n");
        }
    }
    for flags in MODES {
        let printed = Folder::new().build(&source, flags).run().success();
        assert!(printed == expected, "with {flags:?}: {printed:.2000}");
    }
}
