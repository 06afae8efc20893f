//! Work that is linear is not made quadratic by copying.
//!
//! Each program runs half a million rounds. That takes moments, or else far more than its time limit.

use crate::harness::Folder;

const PRELUDE: &str = "
A thing called node has a number called weight, a text called name, a list called kids.
A thing called tree has a node called root, a list called rows, a map called index.
a number called rounds is arguments's first as a number.
";

/// The source prints a length, which must be the number of rounds. It also runs a few rounds with the
/// checking allocator.
#[track_caller]
fn is_linear(source: &str) {
    let source = format!("{PRELUDE}{source}");
    for (flags, rounds) in [(&["--verify"][..], "500000"), (&["--check-heap"], "300")] {
        let program = Folder::new().build(&source, flags).arg(rounds);
        assert_eq!(
            program.time_limit(20).run().success(),
            format!("{rounds}\n")
        );
    }
}

macro_rules! linear {
    ($($name:ident: $source:literal;)*) => {
        $(#[test] fn $name() { is_linear($source) })*
    };
}

linear! {
    a_copy_that_is_no_longer_used: "
a node called seed. a list called nodes is [seed].
For each item from 1 to rounds,
    a node called here is element 1 of nodes,
    If here's weight is 0 then, append item to {element 1 of nodes}'s kids.

Print {element 1 of nodes}'s kids's length.";

    a_row_that_was_looked_at_before_a_call_changes_it: "
a map called groups is {\"k\": []}.
To enlarge with a number called item. Append item to groups's \"k\".

For each item from 1 to rounds,
    a list called members is groups's \"k\",
    If members's length is less than item then, enlarge of item.

Print {groups's \"k\"}'s length.";

    a_returned_element_is_only_read: "
a list called grid is [[]].
Repeat rounds times, append 1 to element 1 of grid.
To row with a number called place.
    a list called found is element place of grid.
    Return a list, found.

a number called sum is 0.
For each place from 1 to rounds,
    a list called line is row of 1,
    Set sum to sum add element place of line.
Print sum.";

    a_returned_field_is_only_read: "
To 'rows of' with a tree called whole. Return a list, whole's rows.

a tree called oak.
Repeat rounds times, append 1 to oak's rows.
a number called sum is 0.
For each place from 1 to rounds, set sum to sum add element place of {'rows of' of oak}.
Print sum.";

    a_returned_thing_is_only_read: "
a node called seed. a list called nodes is [seed].
Repeat rounds times, append 1 to {element 1 of nodes}'s kids.
To 'node at' with a number called place. Return a node, element place of nodes.

a number called sum is 0.
For each place from 1 to rounds,
    a node called here is 'node at' of 1,
    Set sum to sum add element place of here's kids.
Print sum.";

    a_shared_global_goes_through_a_function: "
To stacked with a node called heap and a number called item.
    Append item to heap's kids.
    Return a node, heap.

a node called kept.
To depth. Return a number, kept's kids's length.

For each item from 1 to rounds, set kept to stacked of kept and item.
Print depth.";

    an_element_goes_through_a_function: "
To stacked with a node called heap and a number called item.
    Append item to heap's kids.
    Return a node, heap.

a node called seed. a list called nodes is [seed]. a map called labelled is {\"a\": seed}. a tree called oak.
For each item from 1 to rounds,
    Set element 1 of nodes to stacked of {element 1 of nodes} and item,
    Set labelled's \"a\" to stacked of {labelled's \"a\"} and item,
    Set oak's root to stacked of oak's root and item.
Print {{element 1 of nodes}'s kids's length add labelled's \"a\"'s kids's length add oak's root's kids's length} divide 3.";

    a_list_grows_at_both_ends: "
a list called line is [].
For each item from 1 to rounds divide 2, insert item into line at 1, append \"x\" to line.
Print line's length.";

    a_list_of_things_grows_at_the_front: "
a node called seed. a list called nodes is [].
Repeat rounds times, insert seed into nodes at 1.
Print nodes's length.";

    a_key_is_taken_out_and_put_back: "
a map called groups is {}.
For each item from 1 to rounds,
    a text called key is \"k{item modulo 1}\",
    a list called members is groups's key,
    Append item to members,
    Set groups's key to members,
    If members's length is rounds then, print members's length.";

    an_element_is_taken_out_changed_by_a_call_and_put_back: "
To enlarge with a list called items. Append 1 to items.

To run with a list called grid and a number called place.
    a list called line is element place of grid.
    enlarge of line.
    Set element place of grid to line.

a list called table is [[], []].
Repeat rounds times, run of table and 2.
Print {element 2 of table}'s length.";

    a_thing_is_taken_out_and_put_back: "
a node called seed. a map called labelled is {\"a\": seed}. a list called nodes is [seed].
For each item from 1 to rounds,
    a node called one is labelled's \"a\",
    Append item to one's kids,
    Set labelled's \"a\" to one,
    a node called other is element 1 of nodes,
    Append \"abcdefgh\" to other's name,
    Set element 1 of nodes to other.
Print {labelled's \"a\"'s kids's length add {element 1 of nodes}'s name's length} divide 9.";

    a_field_is_taken_out_and_put_back: "
a tree called own. a tree called common.
To touch.
    a list called rows is common's rows.
    Append 1 to rows.
    Set common's rows to rows.

Repeat rounds times,
    a list called kids is own's root's kids,
    Append 1 to kids,
    Set own's root's kids to kids,
    touch.
Print {own's root's kids's length add common's rows's length} divide 2.";

    a_text_grows_through_functions: "
To longer with a text called words. Return a text, \"{words}abcdefgh\".
To 'still longer' with a text called words. Return a text, longer of words.

a text called story is \"\". a text called common is \"\". a list called pages is [\"\"]. a node called leaf.
To step. Set common to longer of common.

Repeat rounds times,
    Set story to 'still longer' of story,
    Set leaf's name to longer of leaf's name,
    Set element 1 of pages to longer of {element 1 of pages},
    step.
Print {story's length add common's length add {element 1 of pages}'s length add leaf's name's length} divide 32.";

    a_text_grows_where_it_lies: "
a map called pages is {\"k\": \"\", \"j\": \"\"}. a list called lines is [\"\", \"\"].
a node called seed. a list called nodes is [seed].
Repeat rounds times,
    Set pages's \"k\" to \"{pages's \\\"k\\\"}abcdefgh\",
    Append \"abcdefgh\" to pages's \"j\",
    Set element 1 of lines to \"{element 1 of lines}abcdefgh\",
    Append \"abcdefgh\" to element 2 of lines,
    Append \"abcdefgh\" to {element 1 of nodes}'s name.
a text called k is pages's \"k\". a text called j is pages's \"j\".
Print {k's length add j's length add {element 1 of lines}'s length add {element 2 of lines}'s length
    add {element 1 of nodes}'s name's length} divide 40.";

    a_text_grows_in_a_mixed_collection: "
a map called record is {\"count\": 1, \"page\": \"\"}. a list called cells is [1, \"\"].
Repeat rounds times,
    Append \"abcdefgh\" to record's \"page\",
    Append \"abcdefgh\" to element 2 of cells.
a text called page is record's \"page\". a text called cell is element 2 of cells.
Print {page's length add cell's length} divide 16.";

    a_text_is_used_up_through_functions_and_other_names: "
To 'past a field' of a text called words.
    Return a text, bytes {the position of \",\" in words} add 1 onward of words.

a text called rest is \"\".
Repeat rounds times, append \"abcdefg,abcdefg,abcdefg,\" to rest.
a text called common is rest. a text called other is rest.
To step. Set common to 'past a field' of common.

a number called steps is 0.
While rest is not empty,
    Set rest to 'past a field' of rest,
    step,
    a text called next is bytes 9 to other's length of other,
    Set other to next,
    Increment steps.
Print {steps add common's length add other's length} divide 3.";

    a_text_is_used_up_where_it_lies: "
a node called seed.
Repeat rounds times, append \"abcdefghijklmno,\" to seed's name.
a map called pages is {\"k\": seed's name}. a list called lines is [seed's name]. a list called nodes is [seed].
a number called steps is 0.
While element 1 of lines is not \"\",
    Set pages's \"k\" to bytes 17 onward of pages's \"k\",
    Set element 1 of lines to bytes {the position of \",\" in {element 1 of lines}} add 1 onward of {element 1 of lines},
    Set {element 1 of nodes}'s name to bytes 17 onward of {element 1 of nodes}'s name,
    Increment steps.
a text called k is pages's \"k\".
Print steps add k's length add {element 1 of nodes}'s name's length.";

    rows_change_places: "
a list called grid is [[], []].
For each item from 1 to rounds,
    a list called spare is element 1 of grid,
    Set element 1 of grid to element 2 of grid,
    Set element 2 of grid to spare,
    Append item to element 2 of grid.
Print {element 1 of grid}'s length add {element 2 of grid}'s length.";
}
