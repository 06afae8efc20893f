//! Catching, ignoring and waiting for signals, as process 1 and as any other.

use super::{assert_lines, run_isolated};

/// Runs the program as an ordinary process, and then as process 1.
#[track_caller]
fn assert_both_ways(source: &str, expected: &[&str]) {
    assert_lines(
        &run_isolated("./main; exec ./main", source),
        &expected.repeat(2),
    );
}

#[test]
#[ignore = "needs user namespaces"]
fn a_caught_signal_is_held_until_it_is_waited_for() {
    let source = r#"
Catch signal SIGTERM.
Catch signal SIGCHLD.
Catch signal 64.
Send signal each sent from [64, SIGCHLD, SIGTERM, 64] to process my process number.
Catch signal SIGCHLD.
Wait 1 millisecond.
Repeat 4 times,
    Wait for a signal called caught,
    Print caught.
Wait at most 0 seconds for a signal called caught.
Print caught."#;
    assert_both_ways(source, &["15", "17", "64", "64", "0"]);
}

#[test]
#[ignore = "needs user namespaces"]
fn a_wait_lasts_to_its_limit_even_if_the_process_is_stopped_and_continued() {
    let source = r#"
Catch signal SIGUSR1.
If fork the process is 0 then,
    Wait 20 milliseconds,
    Send signal each sent from [SIGSTOP, SIGCONT] to process my parent's process number.
    Exit.
a timer called watch.
Start watch.
Wait at most 0.2 seconds for a signal called caught.
Print "{caught} {watch's elapsed in milliseconds is greater than 199}".
reap any child.
Wait at most -5 milliseconds for a signal called caught.
Print caught.
Send signal SIGUSR1 to process my process number.
Wait at most 9223372036854775807 seconds for a signal called caught.
Print caught."#;
    assert_both_ways(source, &["0 1", "0", "10"]);
}

#[test]
#[ignore = "needs user namespaces"]
fn an_ignored_signal_does_nothing_until_it_is_restored() {
    let source = r#"
Ignore signal SIGPIPE.
Create a pipe with a reader called outlet and a writer called inlet.
Close outlet.
Write "x" to inlet.
On error print the error's reason.
Restore signal SIGPIPE.
Write "x" to inlet.
Print "survived"."#;
    assert_lines(
        &run_isolated("./main || echo $?", source),
        &["broken pipe", "141"],
    );
}

#[test]
#[ignore = "needs user namespaces"]
fn three_signals_cannot_be_changed() {
    let source = r#"
For each signal from 0 to 65,
    Catch signal signal,
    On error print signal."#;
    assert_both_ways(source, &["0", "9", "11", "19", "65"]);
}

#[test]
#[ignore = "needs user namespaces"]
fn children_start_with_a_clean_mask_and_default_actions() {
    let source = r#"
Catch every signal.
Ignore signal SIGINT.
For each sent in [SIGINT, SIGTERM],
    Repeat 200 times,
        Set child to fork the process,
        If child is 0 then, wait 60 seconds, exit.
        Send signal sent to process child,
        reap child child,
        If the reaped status is not sent then, print "{sent} was lost"...
Send signal SIGTERM to process my process number.
Execute the command "grep" with arguments ["-E", "^(SigBlk|SigIgn|ShdPnd)", "/proc/self/status"]."#;
    let clean = ["ShdPnd", "SigBlk", "SigIgn"].map(|name| format!("{name}:\t{:016}", 0));
    assert_both_ways(source, &clean.each_ref().map(String::as_str));
}

#[test]
#[ignore = "needs user namespaces"]
fn a_failed_execute_leaves_signals_as_they_were() {
    let source = r#"
Open a file for writing called junk at "junk".
Close junk.
Change the permissions of "junk" to 0o755.
Catch signal SIGTERM.
Ignore signal SIGINT.
For each path in ["./absent", "./junk"],
    Send signal SIGTERM to process my process number,
    Execute path,
    On error set _failed to true.
    Send signal SIGINT to process my process number,
    Wait at most 0 seconds for a signal called caught,
    Print "{the error's reason}, {caught}"."#;
    assert_both_ways(
        source,
        &["no such file or directory, 15", "exec format error, 15"],
    );
}

#[test]
#[ignore = "needs user namespaces"]
fn no_signal_slips_in_while_an_execute_fails() {
    let source = r#"
Open a file for writing called junk at "junk".
Close junk.
Change the permissions of "junk" to 0o755.
Catch signal SIGTERM.
Catch signal SIGUSR1.
Ignore signal SIGINT.
Set parent to my process number.
Set child to fork the process.
If child is 0 then,
    Repeat 2000 times,
        Send signal each sent from [SIGINT, SIGTERM, SIGUSR1] to process parent..
    Exit.
While {reap child child without waiting} is 0,
    Execute "./junk",
    On error continue..
Repeat 3 times,
    Wait at most 0 seconds for a signal called caught,
    Print caught."#;
    assert_both_ways(source, &["10", "15", "0"]);
}

#[test]
#[ignore = "needs user namespaces"]
fn children_can_be_reaped_once_sigchld_is_caught_even_if_it_came_ignored() {
    let source = r#"
Catch signal SIGCHLD.
If fork the process is 0 then, exit 3.
Wait for a signal.
reap any child without waiting.
Print the reaped status divide 256."#;
    assert_eq!(
        run_isolated("env --ignore-signal=CHLD ./main", source),
        "3\n"
    );
}
