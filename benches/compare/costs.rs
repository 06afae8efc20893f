//! Holds each operation to the cost that docs/performance.md gives it.
//!
//! Each runs on something of one size, and then of ten times that. What a step costs may rise as the
//! data leaves the caches, but a cost of the next order would multiply it by ten.

use std::fs;
use std::path::Path;

use crate::measure::{self, Program};
use crate::table::Table;
use crate::{Outcome, VOX};

const SIZES: [u32; 2] = [30_000, 300_000];
const MOST_RISE: f64 = 6.0;
/// How often an operation that goes through everything is done.
const PASSES: u32 = 20;

#[derive(Clone, Copy)]
enum Cost {
    Constant,
    Linear,
}
use Cost::{Constant, Linear};

/// Each makes `it`, of size `n`.
const TEXT: &str = "a text called it. Repeat n times, append \"a,\" to it.";
const BUFFER: &str = "a buffer called it. Repeat n times, append \"a,\" to it.";
const LIST: &str = "a list called it. For each k from 1 to n, append k to it.";
const THINGS: &str = "a list called it. a node called seed. Repeat n times, append seed to it.";
const MAP: &str = "a map called it. For each k from 1 to n, set it's \"k{k}\" to k.";
const NESTED: &str =
    "a map called it is {\"row\": [], \"page\": \"\"}. Repeat n times, append 1 to it's \"row\".";
const THING: &str = "a node called it. Repeat n times, append 1 to it's kids.";

/// An operation may use the round, `i`, and add to `sum`.
#[rustfmt::skip]
const OPERATIONS: &[(&str, &str, Cost, &str)] = &[
    ("text: read a byte", TEXT, Constant, "set sum to sum add byte i of it"),
    ("text: append", TEXT, Constant, "append \"x\" to it"),
    ("text: grow through a call", TEXT, Constant, "set it to longer of it"),
    ("text: keep its tail", TEXT, Constant, "set it to bytes 3 onward of it"),
    ("text: search", TEXT, Linear, "set sum to sum add the position of \"{i}\" in it"),
    ("text: split", TEXT, Linear, "set sum to sum add {it split by \",\"}'s length"),
    ("buffer: set a byte", BUFFER, Constant, "set byte i of it to i"),
    ("buffer: append", BUFFER, Constant, "append \"x\" to it"),
    ("buffer: remove from the front", BUFFER, Constant, "remove the first 2 bytes of it"),
    ("list: set an element", LIST, Constant, "set element i of it to sum"),
    ("list: append", LIST, Constant, "append i to it"),
    ("list: insert at the front", LIST, Constant, "insert i into it at 1"),
    ("list: remove the first", LIST, Constant, "remove it's first"),
    ("list: insert in the middle", LIST, Linear, "insert i into it at n divide 2"),
    ("list: reversed", LIST, Linear, "set sum to sum add {it reversed}'s first"),
    ("things: set a field", THINGS, Constant, "set {element i of it}'s weight to i"),
    ("things: append", THINGS, Constant, "append seed to it"),
    ("map: read a key", MAP, Constant, "set sum to sum add it's \"k{i}\""),
    ("map: add a key", MAP, Constant, "set it's \"j{i}\" to i"),
    ("map: remove a key", MAP, Constant, "remove it's \"k{i}\""),
    ("map: find the oldest key", MAP, Constant, "a text called old is it's keys's first, remove key old from it"),
    ("nested: change in place", NESTED, Constant, "append i to it's \"row\""),
    ("nested: grow a text", NESTED, Constant, "append \"x\" to it's \"page\""),
    ("nested: read out to look", NESTED, Constant, "a list called row is it's \"row\", set sum to sum add row's length"),
    ("nested: change and put back", NESTED, Constant, "a list called row is it's \"row\", append i to row, set it's \"row\" to row"),
    ("thing: pass to look", THING, Constant, "set sum to sum add {breadth of it}"),
    ("thing: grow through a call", THING, Constant, "set it to fuller of it"),
    ("thing: copy and change", THING, Linear, "a node called twin is it, append i to twin's kids, set sum to sum add twin's kids's length"),
];

/// Each by its name. Only those that an operation calls are given to it.
#[rustfmt::skip]
const FUNCTIONS: [(&str, &str); 3] = [
    ("longer", "with a text called words. Return a text, \"{words}x\"."),
    ("breadth", "with a node called whole. Return a number, whole's kids's length."),
    ("fuller", "with a node called whole. Append 1 to whole's kids. Return a node, whole."),
];

const DEFINITIONS: &str = "\
A thing called node has a number called weight, a list called kids.

a number called n is arguments's first as a number.
a number called rounds is arguments's second as a number.
a number called sum is 0.";

/// Making `it` is linear too, and is counted in.
pub fn operations(runs: u32, work: &Path) -> Outcome<()> {
    let mut table = Table::new(
        "Operation",
        vec![("ns a step", 1), ("At ten times the size", 2)],
    );
    let (source, path) = (work.join("cost.vox"), work.join("cost"));
    for &(name, making, cost, operation) in OPERATIONS {
        let size = if making == THING {
            "it's kids's length"
        } else {
            "it's length"
        };
        let called = FUNCTIONS
            .iter()
            .filter(|(name, _)| operation.contains(name));
        let functions: String = called
            .map(|(name, rest)| format!("To {name} {rest}\n\n"))
            .collect();
        let text = format!(
            "{DEFINITIONS}\n\n{functions}{making}\nFor each i from 1 to rounds, {operation}.\nPrint \"{{sum}} {{{size}}}\".\n"
        );
        fs::write(&source, text)?;
        measure::build(Path::new(VOX), &source, &path, 1)?;
        let step = |size: u32| -> Outcome<f64> {
            let (rounds, steps) = match cost {
                Constant => (size, size),
                Linear => (PASSES, PASSES * size),
            };
            let program = Program {
                path: path.clone(),
                arguments: &format!("{size}\n{rounds}"),
                input: &source,
            };
            Ok(1e9 * program.least_seconds(runs)? / f64::from(steps))
        };
        let (small, large) = (step(SIZES[0])?, step(SIZES[1])?);
        table.row(name, vec![small, large / small]);
        if large / small > MOST_RISE {
            return Err(format!("`{name}` costs more than the docs say").into());
        }
    }
    Ok(())
}
