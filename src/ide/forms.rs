//! Matches the words of a program to the forms that the manual describes.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::descriptions::{self, Description, Place};
use crate::syntax::{canonical, continues_word};

/// As the grammar knows it, whatever its spelling and case.
pub fn key(word: &str) -> String {
    canonical(word).to_lowercase()
}

/// The keys of a form's words, without its placeholders and articles.
fn keys(description: &Description) -> Vec<String> {
    let fixed = descriptions::fill(description.form, |_| String::new()).replace("'s", "");
    let words = fixed.split(|it| !continues_word(it) && it != '-').map(key);
    words.filter(|it| !is_filler(it)).collect()
}

fn is_filler(key: &str) -> bool {
    matches!(key, "" | "a" | "an" | "the")
}

static KEYS: LazyLock<Vec<(&Description, Vec<String>)>> = LazyLock::new(|| {
    descriptions::all()
        .iter()
        .map(|it| (it, keys(it)))
        .collect()
});

/// Whether any form has this word.
pub fn has_word(word: &str) -> bool {
    static ALL: LazyLock<FxHashSet<&String>> =
        LazyLock::new(|| KEYS.iter().flat_map(|it| &it.1).collect());
    ALL.contains(&key(word))
}

/// Of the forms that are `wanted`, the one that best fits these words. One that starts as they do comes
/// first. Among equals, it is one that names the type of the `operand`, and then the manual's first.
pub fn best(
    words: &[String],
    operand: Option<&str>,
    wanted: impl Fn(&Description, &[String]) -> bool,
) -> Option<&'static Description> {
    let first = words.iter().find(|it| !is_filler(it));
    let fit = |(description, keys): &&(&Description, Vec<String>)| {
        let score = keys
            .iter()
            .map(|it| if words.contains(it) { 1 } else { -2 });
        let names_type = operand.is_some_and(|it| description.form.contains(&it.to_uppercase()));
        (keys.first() == first, score.sum::<i32>(), names_type)
    };
    let candidates = KEYS.iter().filter(|(it, keys)| wanted(it, keys));
    candidates.rev().max_by_key(fit).map(|it| it.0)
}

/// Several types may have a property of one name. The manual calls the owner by its type.
pub fn property(name: &str, owner_type: &str) -> Option<&'static Description> {
    let all = descriptions::of_words(Place::Property, name);
    all.min_by_key(|it| {
        (
            !it.form.starts_with(&owner_type.to_uppercase()),
            it.form.len(),
        )
    })
}

/// A form as it is written at its place, with no subject and no period.
pub fn label(description: &Description) -> &'static str {
    let form = description.form;
    match description.place {
        Place::Sentence => form.trim_end_matches('.'),
        Place::Value => form,
        Place::AfterValue | Place::Property => form.split_once(' ').map_or(form, |it| it.1),
    }
}

/// Its meaning, and where to read more.
pub fn documentation(description: &Description) -> String {
    format!("{}\n\nSee `{}`.", description.text, description.page)
}
