//! What each built-in sentence, operator and property means, for an editor to show.
//!
//! The manual is the one source. Each table in it that is headed `| Form | Meaning |` gives a
//! [`Description`] for every form in its first column, and the parser says which row of the phrase
//! table a form is. The tests hold that every row has a form, and that every form compiles.
//!
//! The pages are read when they are first asked for, so a compile does not touch them.

mod forms;
mod markdown;

use std::sync::LazyLock;

use crate::syntax::canonical;
use crate::syntax::phrases::Phrase;
pub use forms::{fill, template};
pub use markdown::anchor;

macro_rules! pages {
    ($($path:literal),*) => { [$(($path, include_str!(concat!("../../", $path)))),*] };
}

/// Each page that has tables of forms, with its text.
pub const PAGES: [(&str, &str); 7] = pages![
    "LANGUAGE.md",
    "docs/standard-sentences.md",
    "docs/files.md",
    "docs/processes.md",
    "docs/sockets.md",
    "docs/threads.md",
    "docs/system.md"
];

#[derive(Debug)]
pub struct Description {
    /// As the manual has it, with placeholders in capitals: `Close FILE.`
    pub form: &'static str,
    /// What to insert at its place, as an LSP snippet with no final period: `Close ${1:file}`.
    pub template: String,
    pub place: Place,
    /// Markdown with no links.
    pub text: String,
    /// Its section of the manual, such as `docs/files.md#locks`.
    pub page: String,
    /// Nothing for the core of the language, which the parser knows by itself.
    pub phrase: Option<&'static Phrase>,
}

/// Where a form can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Sentence,
    Value,
    /// An operator, a test, or words such as `trimmed`.
    AfterValue,
    /// After `'s`.
    Property,
}

/// In the order of the manual.
pub fn all() -> &'static [Description] {
    static ALL: LazyLock<Vec<Description>> = LazyLock::new(|| {
        let mut all = Vec::new();
        for (path, text) in PAGES {
            for row in markdown::rows(text) {
                all.extend(row.forms().map(|form| describe(form, &row, path)));
            }
        }
        all
    });
    &ALL
}

fn describe(form: &'static str, row: &markdown::Row, path: &str) -> Description {
    let (place, words) = forms::place(form);
    Description {
        form,
        template: forms::template(words),
        place,
        text: markdown::without_links(row.meaning),
        page: format!("{path}#{}", anchor(row.heading)),
        phrase: forms::phrase(form, place),
    }
}

/// The forms of a row of the phrase table. Each row has at least one.
pub fn of_phrase(phrase: &Phrase) -> impl Iterator<Item = &'static Description> {
    all().iter().filter(move |it| it.phrase == Some(phrase))
}

/// The forms at a place that start with these words, in any of their spellings.
pub fn of_words(place: Place, words: &str) -> impl Iterator<Item = &'static Description> {
    all().iter().filter(move |it| {
        let mut own = it.template.split([' ', ',']).map(canonical);
        let is_next = |word: &str| own.next().is_some_and(|it| it.eq_ignore_ascii_case(word));
        it.place == place && words.split(' ').map(canonical).all(is_next)
    })
}
