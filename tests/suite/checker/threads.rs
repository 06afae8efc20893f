//! What would let threads race, and other mistakes with threads and channels.

#[test]
fn a_thread_uses_no_variable_that_changes() {
    assert_diagnostics!(
        r#"
A kind of function called job takes nothing.

a number called count is 0.
a list called names is ["ada"].
a list called alias is names.
a list called table is [].
Append 1 to table.
Open a file for writing called log at "log".

To bump.
    increment count.

To relay with a job called work.
    work.

To inspect.
    Print "{names} {table} {late}".
    Write "x" to log.

Start a thread running relay of bump.
Start a thread running inspect.
Append "bob" to alias.
a text called late is "late".
"#
    );
}

#[test]
fn a_parallel_loop_only_reads_and_appends() {
    assert_diagnostics!(
        r#"
To extend with a list called items.
    Append 1 to items.

a number called total is 0.
a list called seen is [].
a list called out is [].
For each n from 1 to 9 in parallel,
    Set total to total add n,
    extend of seen,
    Append out's length to out.
"#
    );
}

#[test]
fn a_parallel_loop_has_no_way_out_and_takes_a_list_or_a_range() {
    assert_diagnostics!(
        r#"
For each n from 1 to 9 in parallel,
    Repeat n times, break.,
    If n is 2 then, break..
For each letter in "word" in parallel, print letter.
"#
    );
}

#[test]
fn only_the_first_thread_handles_signals() {
    assert_diagnostics!(
        r#"
To guard.
    Catch signal SIGTERM.

Start a thread running guard.
"#
    );
}

#[test]
fn thread_and_channel_sentences_want_the_right_things() {
    assert_diagnostics!(
        r#"
To bump with a changeable number called n.
    increment n.

A thing called desk has a channel of texts called tray with room for 2.

To idle.
    Print "idle".

a number called count is 0.
a channel of numbers called jobs with room for 0.
Start a thread running count.
Start a thread running bump of count.
Start a thread called worker running idle.
Print worker's result.
Send "one" to jobs.
Send 1 to count.
Wait until jobs has finished.
Print worker.
"#
    );
}
