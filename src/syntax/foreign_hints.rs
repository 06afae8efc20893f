//! Words that people bring from other languages, or from plain English, and what Vox says instead.
//!
//! None is reserved. A table is consulted only once its word has turned out to mean nothing.

/// Each row is some words, then the advice for any of them.
type Table = &'static [(&'static str, &'static str)];

#[rustfmt::skip]
const SENTENCES: Table = &[
    ("elif elsif elseif", "another branch is written `But if CONDITION then,`"),
    ("end endif endwhile endfor done fi", "remove it: a period closes one clause, and a blank line closes them all"),
    ("do", "a comma comes between a clause's header and its first action"),
    ("unless", "write `If not CONDITION then,`"),
    ("switch case match", "choose among cases with `If`, `But if` and `Otherwise`"),
    ("until", "write `While not CONDITION,`"),
    ("loop forever", "a loop with no end is `While true,`, and `Break` leaves it"),
    ("foreach range", "write `For each NAME from 1 to 10,` or `For each NAME in LIST,`"),
    ("step by down downto", "write `from 0 to 100 in steps of 5`, or `from 10 down to 1`"),
    ("def fn fun func function procedure", "a function is defined as `To NAME with a TYPE called NAME.`"),
    ("call invoke", "a function is called by its name alone: `NAME with ARGUMENT`"),
    ("let const declare", "a variable is declared as `a number called NAME is 0`, or by `Set NAME to 0`"),
    ("class struct record", "a type is defined as `A thing called NAME has a number called FIELD.`"),
    ("increase decrease", "write `Increment x`, `Decrement x` or `Set x to x add 2`"),
    ("echo say output puts printf println", "write `Print \"the total is {total}\"`"),
    ("ask prompt scanf", "a line is read with `Read line from standard input into BUFFER`"),
    ("try attempt", "write `Try, ACTION, ACTION.` and then `On error ACTION.`"),
    ("catch except rescue", "put `On error ACTION.` after the sentence, or the `Try`, that may fail"),
    ("split", "write `Set parts to TEXT split by \",\"`"),
    ("join", "write `Set whole to LIST joined with \", \"`"),
    ("trim strip", "write `Set TEXT to TEXT trimmed`"),
    ("replace", "write `Set TEXT to TEXT replacing \"old\" with \"new\"`"),
    ("prepend", "write `Insert ITEM into LIST at 1`"),
    ("swap", "keep one of the two in a variable, and `Set` each in turn"),
    ("kill", "write `Send signal SIGTERM to process NUMBER`"),
    ("fail throw raise panic", "write `Fail with \"the reason\"`"),
    ("pass rethrow propagate", "write `On error pass it on.`, or `On error ignore it.`"),
];

#[rustfmt::skip]
const VALUES: Table = &[
    ("none undefined", "the absent value is `nothing`"),
    ("len strlen", "write `NAME's length`"),
    ("item index", "an element is read as `element 1 of LIST`, and found by `the position of ITEM in LIST`"),
    ("character char", "a text's characters are the list `TEXT split into characters`, and a byte is `byte 1 of TEXT`"),
    ("pop", "read `LIST's last`, then `Remove the last element of LIST`"),
    ("sum", "add them up in a loop: `For each x in LIST, set total to total add x.`"),
    ("repeated", "build it in a loop: `Repeat 3 times, append TEXT to whole.`"),
    ("padded", "a width in a hole pads it: `\"{name:8}\"`"),
    ("str tostring", "write `VALUE as text`"),
    ("atoi parseint", "write `TEXT as a number`"),
    ("sqrt", "write `the square root of AMOUNT`"),
    ("pow squared cubed", "write `AMOUNT raised to the power of 2`"),
    ("round", "write `AMOUNT rounded`"),
    ("max maximum", "write `the greatest of LIST`, or `the greatest of x and y`"),
    ("min minimum", "write `the least of LIST`, or `the least of x and y`"),
    ("upper uppercase", "write `TEXT uppercased`"),
    ("lower lowercase", "write `TEXT lowercased`"),
    ("trim strip", "write `TEXT trimmed`"),
    ("has includes", "write `COLLECTION contains ITEM`"),
    ("divided multiplied", "the operators are `add`, `subtract`, `multiply`, `divide` and `modulo`, with no `by`"),
    ("divisible", "write `x modulo 2 is 0`"),
];

#[rustfmt::skip]
const TYPES: Table = &[
    ("long short unsigned i32 i64 u8 u64 usize char character", "a whole number, or a character's code, is a `number`"),
    ("double f32 f64", "a number with a fraction is a `float`"),
    ("str word", "write `text`"),
    ("vec vector tuple stack queue", "write `list`"),
    ("dict hash hashmap table object", "write `map`"),
    ("json", "write `TEXT parsed as JSON`, or `VALUE formatted as JSON`"),
    ("directory folder link", "ask of the path: `the kind of PATH is \"directory\"`"),
    ("any auto", "a `value` holds any type"),
    ("function callback lambda closure", "a function is defined as `To NAME with a TYPE called NAME.`; to hold one, first say `A kind of function called KIND takes a TYPE and gives a TYPE.`"),
];

#[rustfmt::skip]
const PROPERTIES: Table = &[
    ("count len", "write `NAME's length`"),
    ("lines words characters", "write `TEXT split into lines`, `words` or `characters`"),
    ("first last", "a text or a buffer has `byte 1 of NAME` and `the last 1 bytes of NAME`"),
    ("sorted reversed trimmed uppercased lowercased", "leave out the `'s`, as in `names sorted`"),
];

#[rustfmt::skip]
const SETTINGS: Table = &[
    ("hostname", "to name the machine, write the name to the file \"/proc/sys/kernel/hostname\""),
    ("umask", "to set a file's mode, write `Change the permissions of PATH to MODE`"),
    ("cwd", "write `Change directory to PATH`"),
    ("timezone locale", "to tell other programs, write `Set the environment variable NAME to TEXT`"),
];

/// For a name that is set and never read, as if it were a setting of the system.
pub fn setting(word: &str) -> Option<&'static str> {
    advice(SETTINGS, word)
}

/// For a word that starts a sentence.
pub fn sentence(word: &str) -> Option<&'static str> {
    advice(SENTENCES, word)
}

/// For a word in an expression.
pub fn value(word: &str) -> Option<&'static str> {
    advice(VALUES, word)
}

/// For a word after `'s`.
pub fn property(word: &str) -> Option<&'static str> {
    advice(PROPERTIES, word).or_else(|| value(word))
}

/// For a word that stands for a type.
pub fn type_name(word: &str) -> Option<&'static str> {
    advice(TYPES, word)
}

fn advice(table: Table, word: &str) -> Option<&'static str> {
    let is_listed = |words: &str| words.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    table.iter().find(|row| is_listed(row.0)).map(|row| row.1)
}
