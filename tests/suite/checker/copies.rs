//! The warning of a change to a copy that nothing reads.

use super::assert_warns_where_marked;

const SETTING: &str = r#"
A thing called stack has a text called name, a list called items, a buffer called log.

a stack called _mine.
a list called _grid is [[1, 2]].
a map called _table is {"k": [1]}.
"#;

#[track_caller]
fn assert_lost_where_marked(source: &str) {
    assert_warns_where_marked(&format!("{SETTING}\n{source}"), "a copy that nothing reads");
}

#[test]
fn each_kind_of_copy_has_its_own_fix() {
    assert_diagnostics!(
        r"
A thing called stack has a list called items.

To stow with a stack called pile.
    Append 1 to pile's items.

a stack called mine.
stow of mine.
a list called grid is [[1, 2]].
a list called row is element 1 of grid.
Set element 1 of row to 9.
For each line in grid, set element 1 of line to 9.
"
    );
}

#[test]
fn every_sentence_that_changes_counts() {
    assert_lost_where_marked(
        r#"
To _spoil with a stack called pile.
    Set pile's name to "x". (!)
    Append "y" to pile's name. (!)
    Insert 1 into pile's items at 1. (!)
    Remove pile's items's last. (!)
    Remove element 1 of pile's items. (!)
    Sort pile's items. (!)
    Reverse pile's items. (!)
    Clear pile's items. (!)
    Copy "z" to pile's log. (!)
    Set byte 1 of pile's log to 0. (!)
    Append byte 1 to pile's log. (!)
"#,
    );
}

#[test]
fn every_way_to_copy_counts() {
    assert_lost_where_marked(
        r#"
a list called keyed is _table's "k".
Append 1 to keyed. (!)
a list called held is _mine's items.
Append 1 to held. (!)
a stack called twin is _mine.
Set twin's name to "x". (!)
a value called boxed is _grid's last.
Append 1 to boxed. (!)
a number called tally is {_grid's first}'s first.
Print tally.
Increment tally. (!)
For each n in [1, 2], set n to n multiply 2. (!)
For each word in ["a"], append "s" to word. (!)
For each pile in [_mine], set pile's name to "x". (!)
"#,
    );
}

#[test]
fn a_copy_that_is_read_returned_or_put_back_is_fine() {
    assert_lost_where_marked(
        r#"
To _stowed with a stack called pile.
    Append 1 to pile's items.
    Return a stack, pile.

a list called row is element 1 of _grid.
Append 1 to row.
Set element 1 of _grid to row.
For each line in _grid, append 1 to line, print line's length.
For each n in [1, 2], increment n.
Print n.
a list called fresh is [].
Append 1 to fresh.
"#,
    );
}

#[test]
fn only_reads_that_can_follow_the_change_count() {
    assert_lost_where_marked(
        r#"
To _pop with a stack called pile.
    a number called top is pile's items's last.
    Remove pile's items's last. (!)
    Print pile's name.
    Return a number, top.

To _early with a stack called pile.
    If pile's name is empty then,
        Append 1 to pile's items, (!)
        Return.
    Append 2 to pile's items.
    On error print pile.

a list called row is element 1 of _grid.
Repeat 2 times, print row, append 1 to row.
For each line in _grid,
    Print line,
    Append 1 to line. (!)
Repeat 2 times,
    a list called again is element 1 of _grid,
    Print again,
    Append 1 to again. (!)
a list called outer is element 1 of _grid.
While _grid's length is 1,
    Print outer,
    Repeat 2 times,
        If _table is empty then,
            Append 1 to outer,
            Break.
        Print 0..
a list called blind is element 1 of _grid.
Repeat 2 times, append blind's length to blind. (!)
"#,
    );
}

#[test]
fn a_second_name_or_a_function_may_see_the_change() {
    assert_lost_where_marked(
        r#"
a list called kept is [].
To keep with a list called items.
    Set kept to items.

To report.
    Print watched.

a list called watched is element 1 of _grid.
Append 1 to watched.
report.
a list called row is element 1 of _grid.
a list called alias is row.
Append 1 to row.
Print alias.
a list called lent is element 1 of _grid.
keep with lent.
Append 1 to lent.
Print kept.
"#,
    );
}

#[test]
fn a_function_that_only_changes_its_argument_does_not_read_it() {
    assert_lost_where_marked(
        r"
To pad with a list called items.
    Append 0 to items.

To list_out with a list called items.
    Print items.

To _stow with a stack called pile.
    pad with pile's items. (!)

a list called row is element 1 of _grid.
pad with row.
list_out with row.
pad with row. (!)
",
    );
}
