//! The reserved words. Every other word with a meaning has it only in its own place.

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

/// A reserved word, however it was spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Keyword(u8);

/// A word's last 16 bytes in lower case, packed so that comparing words is comparing numbers. Every
/// reserved word is shorter than that, so no other word has the key of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(u128);

impl Key {
    pub const fn of(word: &str) -> Key {
        let (mut bytes, mut packed) = (word.as_bytes(), 0);
        while let [byte, rest @ ..] = bytes {
            packed = packed << 8 | byte.to_ascii_lowercase() as u128;
            bytes = rest;
        }
        Key(packed)
    }

    const fn home(self) -> usize {
        let folded = (self.0 >> 64) as u64 ^ self.0 as u64;
        (folded.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as usize % SLOTS
    }
}

const SLOTS: usize = 1024;

/// A hash table with linear probing, built by the Rust compiler so that starting costs nothing.
struct Table {
    /// An index into `spellings`, whose first is unused: 0 marks a free slot.
    slots: [u8; SLOTS],
    spellings: [(Key, Keyword); 256],
    canonical: [&'static str; RESERVED.len()],
}

static TABLE: Table = {
    let mut table = Table {
        slots: [0; SLOTS],
        spellings: [(Key(0), Keyword(0)); 256],
        canonical: [""; RESERVED.len()],
    };
    let (mut index, mut count) = (0, 0u8);
    while index < RESERVED.len() {
        let mut rest = RESERVED[index];
        table.canonical[index] = first_word(rest).0;
        while !rest.is_empty() {
            let (spelling, after) = first_word(rest);
            let mut slot = Key::of(spelling).home();
            while table.slots[slot] != 0 {
                slot = (slot + 1) % SLOTS;
            }
            count += 1;
            table.slots[slot] = count;
            table.spellings[count as usize] = (Key::of(spelling), Keyword(index as u8));
            rest = after.trim_ascii_start();
        }
        index += 1;
    }
    table
};

const fn first_word(words: &str) -> (&str, &str) {
    let mut length = 0;
    while length < words.len() && words.as_bytes()[length] != b' ' {
        length += 1;
    }
    words.split_at(length)
}

impl Keyword {
    pub fn spelled(word: &str) -> Option<Keyword> {
        let key = Key::of(word);
        let slots = (key.home()..).map(|slot| usize::from(TABLE.slots[slot % SLOTS]));
        let mut found = slots
            .take_while(|&index| index != 0)
            .map(|index| TABLE.spellings[index]);
        found
            .find(|spelling| spelling.0 == key)
            .map(|spelling| spelling.1)
    }

    pub fn canonical(self) -> &'static str {
        TABLE.canonical[usize::from(self.0)]
    }
}

/// A reserved word's usual spelling, or any other word as it is.
pub fn canonical(word: &str) -> &str {
    Keyword::spelled(word).map_or(word, |keyword| keyword.canonical())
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
    if is_word && Keyword::spelled(name).is_none() || unqualified(name).0.is_some() {
        name.to_owned()
    } else {
        format!("'{name}'")
    }
}

/// The module that a name is qualified with, if any, and the name without it.
pub fn unqualified(name: &str) -> (Option<&str>, &str) {
    // No name holds an apostrophe, so only a module's opening quote can stand before the `'s`.
    let written = name.trim_start_matches('\'');
    match written.split_once('\'') {
        Some((module, rest)) => {
            let bare = rest.split_once(' ').map_or(rest, |(_, bare)| bare);
            (Some(module), bare.trim_matches('\''))
        }
        None => (None, name),
    }
}
