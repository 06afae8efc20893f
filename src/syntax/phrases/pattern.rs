//! Reads the notation in which a row's pattern is written.
//!
//! Patterns are constants of the compiler, and the table's test reads them all, so a malformed one
//! is a panic here and not a diagnostic.

use super::Bounds;
use crate::syntax::words::canonical;

#[derive(Clone, Debug)]
pub enum Element {
    Word {
        canonical: &'static str,
        written: &'static str,
    },
    Slot(Slot),
    /// A name to declare: the argument at this index, or else the receiver of the result.
    Name(Option<usize>),
    Fixed(usize, Literal),
    /// An optional part has an empty last alternative.
    Choice(Vec<Vec<Element>>),
}

#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// Which argument it is, not counting a subject.
    pub index: usize,
    pub label: &'static str,
    pub bounds: Option<Bounds>,
    pub always_takes_arithmetic: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Literal {
    Number(i64),
    Boolean(bool),
    Text(&'static str),
}

/// A pattern's elements, and how many arguments they supply.
pub fn read(pattern: &'static str) -> (Vec<Element>, usize) {
    let mut reader = Reader {
        rest: pattern,
        arguments: 0,
    };
    let elements = reader.sequence();
    assert!(reader.rest.is_empty(), "unbalanced pattern: {pattern}");
    (elements, reader.arguments)
}

struct Reader {
    rest: &'static str,
    arguments: usize,
}

impl Reader {
    fn sequence(&mut self) -> Vec<Element> {
        let mut elements = Vec::new();
        loop {
            self.rest = self.rest.trim_ascii_start();
            elements.push(match self.rest.as_bytes().first() {
                None | Some(b'|' | b'&' | b')' | b']') => return elements,
                Some(b'(') => self.group(b')'),
                Some(b'[') => self.group(b']'),
                Some(b'<') => self.slot(),
                Some(b'{') => self.fixed(),
                Some(_) => self.word(),
            });
        }
    }

    /// Steps over one element, if the sequence has another, and says whether what follows it can
    /// still come first.
    fn first_words(
        &mut self,
        is_first: bool,
        visit: &mut impl FnMut(&'static str),
    ) -> Option<bool> {
        self.rest = self.rest.trim_ascii_start();
        let element = match self.rest.as_bytes().first()? {
            b'|' | b'&' | b')' | b']' => return None,
            b'(' | b'[' => {
                let mut can_pass = self.take(1) == "[" && is_first;
                loop {
                    let mut is_first = is_first;
                    while let Some(still) = self.first_words(is_first, visit) {
                        is_first = still;
                    }
                    can_pass |= is_first;
                    if matches!(self.take(1), ")" | "]") {
                        return Some(can_pass);
                    }
                }
            }
            b'<' => self.slot(),
            b'{' => self.fixed(),
            _ => self.word(),
        };
        Some(match element {
            Element::Word {
                canonical: "the", ..
            }
            | Element::Fixed(..) => is_first,
            Element::Word { canonical, .. } if is_first => {
                visit(canonical);
                false
            }
            _ => false,
        })
    }

    fn take(&mut self, length: usize) -> &'static str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn enclosed(&mut self, close: char) -> &'static str {
        let length = self
            .rest
            .find(close)
            .expect("a pattern closes its brackets");
        &self.take(length + 1)[1..length]
    }

    fn next_argument(&mut self) -> usize {
        self.arguments += 1;
        self.arguments - 1
    }

    fn word(&mut self) -> Element {
        let ends = |byte| matches!(byte, b' ' | b'|' | b')' | b']');
        let written = self.take(self.rest.bytes().position(ends).unwrap_or(self.rest.len()));
        let canonical = canonical(written);
        Element::Word { canonical, written }
    }

    fn group(&mut self, close: u8) -> Element {
        let before = self.arguments;
        let mut after = None;
        let mut parts = Vec::new();
        let mut any_order = false;
        self.take(1);
        loop {
            parts.push(self.sequence());
            let separator = self.take(1).as_bytes()[0];
            if separator == b'&' {
                any_order = true;
                continue;
            }
            assert_eq!(*after.get_or_insert(self.arguments), self.arguments);
            if separator == close {
                break;
            }
            self.arguments = before;
        }
        if any_order {
            parts = orders(&parts);
        }
        if close == b']' {
            assert_eq!(before, self.arguments, "an optional part has no argument");
            parts.push(Vec::new());
        }
        Element::Choice(parts)
    }

    fn slot(&mut self) -> Element {
        let inside = self.enclosed('>');
        if inside == "result" {
            return Element::Name(None);
        }
        let index = self.next_argument();
        if inside.starts_with("new ") {
            return Element::Name(Some(index));
        }
        let (label, range) = inside.split_once(':').unwrap_or((inside, ""));
        let noun = label.trim_end_matches('.');
        let number = |digits: &str| digits.trim().parse().expect("a bound is a number");
        let bounds = range.split_once('t').map(|(least, greatest)| Bounds {
            noun,
            least: number(least),
            greatest: number(&greatest[1..]),
        });
        Element::Slot(Slot {
            index,
            label: noun,
            bounds,
            always_takes_arithmetic: noun != label,
        })
    }

    fn fixed(&mut self) -> Element {
        let literal = match self.enclosed('}') {
            "true" => Literal::Boolean(true),
            "false" => Literal::Boolean(false),
            text if text.starts_with('"') => Literal::Text(&text[1..text.len() - 1]),
            digits => Literal::Number(digits.parse().expect("a fixed argument is a literal")),
        };
        Element::Fixed(self.next_argument(), literal)
    }
}

/// One sequence for each order of the parts.
fn orders(parts: &[Vec<Element>]) -> Vec<Vec<Element>> {
    if parts.len() == 1 {
        return parts.to_vec();
    }
    let starting_with = |first: usize| {
        let mut others = parts.to_vec();
        let mut sequence = others.remove(first);
        sequence.push(Element::Choice(orders(&others)));
        sequence
    };
    (0..parts.len()).map(starting_with).collect()
}

/// Calls `visit` with each word, other than an opening `the`, that a match can start with. It reads
/// no more of the pattern than it must, because every compile does this for every row.
pub fn first_words(pattern: &'static str, visit: &mut impl FnMut(&'static str)) {
    let mut reader = Reader {
        rest: pattern,
        arguments: 0,
    };
    let mut is_first = true;
    while is_first {
        is_first = reader
            .first_words(true, visit)
            .expect("a pattern starts with a word");
    }
}

/// How many of `words` a pattern of nothing but words matches, taking as many as it can.
pub fn words_matched(elements: &[Element], words: &[&str]) -> Option<usize> {
    elements.iter().try_fold(0, |matched, element| {
        let rest = &words[matched..];
        let more = match element {
            Element::Word { canonical, .. } => {
                rest.first()?.eq_ignore_ascii_case(canonical).then_some(1)
            }
            Element::Choice(choices) => choices
                .iter()
                .filter_map(|it| words_matched(it, rest))
                .max(),
            Element::Slot(_) | Element::Name(_) | Element::Fixed(..) => None,
        };
        Some(matched + more?)
    })
}

/// The pattern's fullest first reading, to show in a message.
pub fn usage(elements: &[Element]) -> String {
    let shown = elements.iter().map(|element| match element {
        Element::Word { written, .. } => (*written).to_owned(),
        Element::Slot(slot) => slot.label.to_uppercase(),
        Element::Name(_) => "NAME".to_owned(),
        Element::Fixed(..) => String::new(),
        Element::Choice(alternatives) => usage(&alternatives[0]),
    });
    let words: Vec<String> = shown.filter(|word| !word.is_empty()).collect();
    words.join(" ").replace(" 's", "'s").replace(" - ", "-")
}
