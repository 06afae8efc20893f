//! Long sources, to show how compile time grows. All of each is reached, and little of it is constant.

/// Writes a program of about so many lines.
type Writer = fn(usize) -> String;

pub const SHAPES: [(&str, Writer); 2] = [
    ("many functions", many_functions),
    ("one top level", one_top_level),
];

const OPENING: &str = "\
a number called total is arguments's count.
a list called scores is [3, 1, 4, 1, 5].
a map called names is {}.
a buffer called page.

";

/// Pieces of ordinary work, in which `#` stands for a number that makes names and constants differ.
const PIECES: [&str; 4] = [
    "\
a number called sum# is 0.
For each step# from 1 to {{total modulo 7} add 3},
    If step# modulo 2 is 0 then, Set sum# to sum# add {step# multiply #}.
    Set sum# to sum# add {element step# of scores}.
Set total to {total add sum#} modulo 1000003.
",
    "\
a number called rest# is total add #.
While rest# is greater than 9,
    append {rest# modulo 10} to scores,
    Set rest# to rest# divide 100.
If rest# is greater than 4 and total is not # then, Print \"piece # leaves {rest#}\".
",
    "\
a text called label# is \"key {total}\".
a number called seen# is names's \"{label#}\".
On error Set seen# to #.
Set names's \"{label#}\" to seen# add 1.
Set total to total bit-xor seen#.
",
    "\
a float called share# is total as a float divide #.5.
If share# is less than 1.0 then, append \"small # \" to page.
But if share# is less than 100.0 then, increment total.
Otherwise, Set total to total subtract #.
Set total to total add page's size.
",
];

fn piece(number: usize) -> String {
    PIECES[number % PIECES.len()].replace('#', &number.to_string())
}

fn one_top_level(lines: usize) -> String {
    let pieces: String = (0..lines / 5).map(piece).collect();
    format!("{OPENING}{pieces}Print total.\n")
}

/// Each function does two pieces. They are called as a tree, each from two places.
fn many_functions(lines: usize) -> String {
    let count = lines / 14;
    let mut source = OPENING.to_string();
    for number in (1..=count).rev() {
        source += &format!("To task{number} with a number called depth.\n");
        for line in (piece(2 * number) + &piece(2 * number + 1)).lines() {
            source += &format!("    {line}\n");
        }
        let callees = [2 * number, 2 * number + 1]
            .into_iter()
            .filter(|&callee| callee <= count);
        for callee in callees {
            source += &format!(
                "    If depth is less than total then, task{callee} of {{depth add 1}}.\n"
            );
        }
        source += &match number < count {
            true => format!("    If depth is 0 then, task{} of 99.\n", number + 1),
            false => "    Print depth.\n".to_owned(),
        };
        source += "\n";
    }
    source + "task1 of 0.\nPrint total.\n"
}
