//! The reserved words. Every other word with a meaning has it only in its own place.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// Each entry is one word: its canonical spelling, then its other spellings.
#[rustfmt::skip]
const RESERVED: &[&str] = &[
    "a", "absolute abs", "accessed", "add plus", "allocate", "an", "and", "append push",
    "appending", "are", "argument arg param parameter", "arguments args parameters params", "as",
    "between", "bit-and", "bit-not", "bit-or", "bit-shift-left", "bit-shift-right", "bit-xor",
    "boolean bool", "break", "buffer", "but", "byte", "bytes", "called named", "clear",
    "close closed", "continue skip", "copy", "create define make", "current", "day days",
    "decrement", "default", "delete remove", "descriptor fd", "divide", "duration", "each",
    "elapsed", "element", "empty", "environment env", "equal equals", "error", "even",
    "exists exist", "exit quit terminate", "false no", "file", "flag", "float decimal real", "for",
    "free deallocate release", "from starting", "full", "get fetch retrieve",
    "greater bigger larger more", "hour hours", "if when", "in inside within", "increment", "input",
    "int integer", "into", "is", "keys", "less fewer smaller", "library lib",
    "list array collection", "map dictionary", "millisecond", "milliseconds ms", "minute minutes",
    "modified", "modulo mod remainder", "month months", "multiply", "negative", "not",
    "nothing nil null", "number numbers", "odd", "of", "on at", "open opened", "or",
    "otherwise else", "parse", "permissions perms", "positive", "print display prints show", "read",
    "readable", "reading", "repeat", "required", "resize grow reallocate shrink",
    "return give returns", "running", "seconds", "see import include require", "seek",
    "set assign store", "sign", "sleep delay", "standard", "subtract minus", "text message string",
    "than", "the", "then", "time", "timer stopwatch", "times", "to up", "treating treat",
    "true yes", "unix timestamp unixtime", "values", "variable var", "ver", "wait pause", "while",
    "with", "without", "writable", "write", "writing", "year years", "zero",
];

/// No word with a meaning, reserved or not, is longer.
const LONGEST: usize = 32;

/// A reserved word, however it was spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Keyword(u8);

/// The length of each entry's canonical spelling.
const CANONICAL_LENGTHS: [usize; RESERVED.len()] = {
    let mut lengths = [0; RESERVED.len()];
    let mut index = 0;
    while index < RESERVED.len() {
        let entry = RESERVED[index].as_bytes();
        while lengths[index] < entry.len() && entry[lengths[index]] != b' ' {
            lengths[index] += 1;
        }
        index += 1;
    }
    lengths
};

impl Keyword {
    pub fn spelled(word: &str) -> Option<Keyword> {
        static KEYWORDS: LazyLock<FxHashMap<&[u8], Keyword>> = LazyLock::new(|| {
            let mut keywords = FxHashMap::default();
            keywords.reserve(2 * RESERVED.len());
            for (index, entry) in (0..).zip(RESERVED) {
                let spellings = entry.as_bytes().split(|&byte| byte == b' ');
                keywords.extend(spellings.map(|spelling| (spelling, Keyword(index))));
            }
            keywords
        });
        in_lower_case(word, |word| KEYWORDS.get(word).copied())
    }

    pub fn canonical(self) -> &'static str {
        let index = usize::from(self.0);
        &RESERVED[index][..CANONICAL_LENGTHS[index]]
    }
}

/// Looks a word up in a table whose keys are in lower case, without allocating.
pub fn in_lower_case<T>(word: &str, look_up: impl FnOnce(&[u8]) -> Option<T>) -> Option<T> {
    let mut room = [0; LONGEST];
    let folded = room.get_mut(..word.len())?;
    folded.copy_from_slice(word.as_bytes());
    folded.make_ascii_lowercase();
    look_up(folded)
}

pub fn starts_word(character: char) -> bool {
    character.is_alphabetic() || character == '_'
}

/// A hyphen continues a word too, but only before one of these.
pub fn continues_word(character: char) -> bool {
    const COMBINING_ACCENTS: std::ops::RangeInclusive<char> = '\u{300}'..='\u{36F}';
    character.is_alphanumeric() || character == '_' || COMBINING_ACCENTS.contains(&character)
}

/// A name as a program must write it: in single quotes, unless it is one unreserved word.
pub fn spelling(name: &str) -> String {
    let is_word = name.starts_with(starts_word)
        && (name.split('-')).all(|part| !part.is_empty() && part.chars().all(continues_word));
    if is_word && Keyword::spelled(name).is_none() {
        name.to_owned()
    } else {
        format!("'{name}'")
    }
}
