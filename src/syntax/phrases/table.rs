//! Finds the rows that start with a word.

use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::pattern::{self, Element};
use super::{Phrase, Position};
use crate::syntax::words::Key;

/// A phrase, whose pattern is read when it is first needed.
#[derive(Debug)]
pub struct Row {
    pub phrase: &'static Phrase,
    elements: OnceLock<Vec<Element>>,
}

impl Row {
    pub fn elements(&self) -> &[Element] {
        self.elements
            .get_or_init(|| pattern::read(self.phrase.pattern).0)
    }

    pub fn usage(&self) -> String {
        pattern::usage(self.elements())
    }
}

struct Table {
    rows: Vec<Row>,
    by_first_word: FxHashMap<(Position, Key), SmallVec<[u16; 8]>>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let rows: Vec<Row> = super::all()
        .map(|phrase| Row {
            phrase,
            elements: OnceLock::new(),
        })
        .collect();
    let mut by_first_word = FxHashMap::<_, SmallVec<_>>::default();
    by_first_word.reserve(rows.len());
    for (number, Row { phrase, .. }) in (0..).zip(&rows) {
        pattern::first_words(phrase.pattern, &mut |word| {
            let numbers = by_first_word
                .entry((phrase.position, Key::of(word)))
                .or_default();
            if numbers.last() != Some(&number) {
                numbers.push(number);
            }
        });
    }
    Table {
        rows,
        by_first_word,
    }
});

/// The rows whose first word, not counting `the`, can be `word`; nothing if there is none.
pub(in crate::syntax) fn rows_starting(
    position: Position,
    word: &str,
) -> Option<impl Iterator<Item = &'static Row> + Clone + use<>> {
    let numbers = TABLE.by_first_word.get(&(position, Key::of(word)))?;
    Some(
        numbers
            .iter()
            .map(|&number| &TABLE.rows[usize::from(number)]),
    )
}

/// The longest property that these canonical words start with, and how many of them it takes.
pub fn property_starting(words: &[&str]) -> Option<(&'static Phrase, usize)> {
    let rows = rows_starting(Position::Property, words.first()?)?;
    let matches =
        rows.filter_map(|row| Some((row.phrase, pattern::words_matched(row.elements(), words)?)));
    matches.max_by_key(|found| found.1)
}

/// Each property's usual spelling, in the table's order.
pub fn properties() -> impl Iterator<Item = (String, &'static Phrase)> {
    let rows = TABLE
        .rows
        .iter()
        .filter(|row| row.phrase.position == Position::Property);
    rows.map(|row| (row.usage(), row.phrase))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_property_is_found_by_its_usual_spelling() {
        for (spelling, phrase) in properties() {
            let words: Vec<_> = spelling.split(' ').collect();
            assert_eq!(property_starting(&words), Some((phrase, words.len())));
        }
    }

    #[test]
    fn a_row_is_indexed_under_every_word_that_can_come_first() {
        let mut words = Vec::new();
        let pattern = "[the] [very] (big|small thing|[quite] at <x>) one";
        pattern::first_words(pattern, &mut |word| words.push(word));
        assert_eq!(words, ["very", "big", "small", "quite", "on"]);
    }
}
