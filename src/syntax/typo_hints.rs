//! Which known word a misspelled one was most likely meant to be.

/// Comparing two words takes the product of their lengths, so longer ones get no suggestion.
const LONGEST_WORD: usize = 64;

/// The words that most often open a sentence.
#[rustfmt::skip]
const OPENING_WORDS: &[&str] = &[
    "Append", "Break", "Close", "Continue", "Copy", "Create", "Decrement", "Delete", "Exit", "For",
    "If", "Increment", "Open", "Otherwise", "Print", "Read", "Repeat", "Return", "Set", "Wait",
    "While", "Write",
];

/// The candidate closest to `word`, if one is close enough.
pub fn nearest<'c>(word: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    if word.len() > LONGEST_WORD {
        return None;
    }
    let most_edits = (word.chars().count() / 3).min(3);
    let lowered = word.to_lowercase();
    let edits = |candidate: &str| strsim::osa_distance(&lowered, &candidate.to_lowercase());
    let is_close = |other: &&str| *other != word && other.len().abs_diff(word.len()) <= 3;
    let close = candidates.into_iter().filter(is_close);
    let (distance, best) = close.map(|other| (edits(other), other)).min()?;
    (distance <= most_edits).then_some(best)
}

/// Advice for a word that starts a sentence and means nothing there.
pub fn opening_word(word: &str) -> Option<String> {
    let foreign_hint = super::foreign_hints::sentence(word).map(String::from);
    let typo_hint = || nearest(word, OPENING_WORDS.iter().copied());
    foreign_hint.or_else(|| Some(format!("did you mean `{}`?", typo_hint()?)))
}
