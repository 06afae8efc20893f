//! Finds the rows that start with a word.

use std::sync::{LazyLock, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::pattern::{self, Element};
use super::{Phrase, Position, TOPICS};
use crate::syntax::words::in_lower_case;

/// A phrase with its pattern read.
#[derive(Debug)]
pub struct Row {
    pub phrase: &'static Phrase,
    pub elements: Vec<Element>,
}

impl Row {
    pub fn usage(&self) -> String {
        pattern::usage(&self.elements)
    }
}

fn rows(position: Position) -> impl Iterator<Item = Row> {
    let phrases = TOPICS.iter().copied().flatten();
    (phrases.filter(move |phrase| phrase.position == position)).map(|phrase| Row {
        phrase,
        elements: pattern::read(phrase.pattern).0,
    })
}

/// The rows of one position, and which of them start with each word.
struct Index {
    rows: Vec<Row>,
    by_first_word: FxHashMap<&'static [u8], Vec<usize>>,
}

impl Index {
    fn new(position: Position) -> Self {
        let rows: Vec<Row> = rows(position).collect();
        let mut by_first_word = FxHashMap::<_, Vec<usize>>::default();
        for (number, row) in rows.iter().enumerate() {
            pattern::first_words(&row.elements, &mut |word| {
                let numbers = by_first_word.entry(word.as_bytes()).or_default();
                if numbers.last() != Some(&number) {
                    numbers.push(number);
                }
            });
        }
        Self {
            rows,
            by_first_word,
        }
    }
}

/// The rows whose first word, not counting `the`, can be `word`; nothing if there is none.
pub(in crate::syntax) fn rows_starting(
    position: Position,
    word: &str,
) -> Option<impl Iterator<Item = &'static Row> + use<>> {
    static INDEXES: [OnceLock<Index>; 5] = [const { OnceLock::new() }; 5];
    let index = INDEXES[position as usize].get_or_init(|| Index::new(position));
    let numbers = in_lower_case(word, |word| index.by_first_word.get(word))?;
    Some(numbers.iter().map(|&number| &index.rows[number]))
}

#[derive(Default)]
struct Properties {
    by_spelling: FxHashMap<Vec<u8>, &'static Phrase>,
    /// The first words of those that have several.
    openings: FxHashSet<Vec<u8>>,
}

static PROPERTIES: LazyLock<Properties> = LazyLock::new(|| {
    let mut properties = Properties::default();
    for row in rows(Position::Property) {
        for spelling in pattern::spellings(&row.elements) {
            if let Some((opening, _)) = spelling.split_once(' ') {
                properties.openings.insert(opening.into());
            }
            properties.by_spelling.insert(spelling.into(), row.phrase);
        }
    }
    properties
});

/// The property with these canonical words, joined by spaces.
pub fn property_spelled(words: &str) -> Option<&'static Phrase> {
    in_lower_case(words, |words| PROPERTIES.by_spelling.get(words).copied())
}

/// Whether a property of several words starts with this one.
pub fn starts_property(word: &str) -> bool {
    in_lower_case(word, |word| PROPERTIES.openings.get(word)).is_some()
}

/// Each property's usual spelling, in the table's order.
pub fn properties() -> impl Iterator<Item = (String, &'static Phrase)> {
    rows(Position::Property).map(|row| (row.usage(), row.phrase))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::{self, DefinitionKind};
    use crate::source::Sources;

    fn parameters_of(routine: &str) -> usize {
        let kind = runtime::definition(routine).map(|definition| &definition.kind);
        let Some(DefinitionKind::Routine { file, range }) = kind else {
            panic!("there is no routine '{routine}'");
        };
        let file = &runtime::files()[*file];
        let file = Sources::default().add(file.name.into(), file.text.into());
        let function = crate::syntax::parse_routine(&file, range.clone()).unwrap();
        function.parameters.len()
    }

    #[test]
    fn every_row_supplies_the_arguments_that_its_routines_take() {
        for phrase in TOPICS.iter().copied().flatten() {
            let (elements, slots) = pattern::read(phrase.pattern);
            assert!(!pattern::first_words(&elements, &mut |_| ()));
            let has_subject = !matches!(phrase.position, Position::Sentence | Position::Value);
            for routine in phrase.routines {
                let supplied = slots + usize::from(has_subject);
                assert_eq!(supplied, parameters_of(routine), "{}", phrase.pattern);
            }
        }
    }

    #[test]
    fn every_spelling_of_a_property_finds_its_own_row() {
        for row in rows(Position::Property) {
            for spelling in pattern::spellings(&row.elements) {
                assert_eq!(property_spelled(&spelling), Some(row.phrase), "{spelling}");
            }
        }
    }
}
