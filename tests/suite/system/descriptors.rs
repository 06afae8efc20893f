//! Which descriptor a new file gets, what it is made with, and what a socket's peer can do to us.

use super::{assert_lines, run_in_shell, run_isolated};

const CONNECTED: &str = r#"
Listen on a socket called server at "./server".
Connect a socket called caller to "./server".
Accept a connection called answerer from server.
"#;

#[test]
fn nothing_that_is_opened_fills_a_stream_that_was_closed_at_the_start() {
    let source = CONNECTED.to_owned()
        + r#"
Open a file for writing called data at "data".
Open a file for reading called inner at "main.vox" inside ".".
Create a pipe with a reader called outlet and a writer called inlet.
Watch outlet for reading.
Print "stray".
a list called handles is [server's descriptor, caller's descriptor, answerer's descriptor, data's descriptor,
    inner's descriptor, outlet's descriptor, inlet's descriptor].
Write "{handles}\n" to data."#;
    let printed = run_in_shell("./main <&- >&- 2>&-; echo $?; cat data", &source);
    assert_lines(&printed, &["1", "[3, 4, 5, 6, 7, 8, 9]"]);
}

#[test]
fn a_file_takes_the_place_of_a_stream_that_the_program_closed() {
    let source = r#"
Close descriptor 1.
Open a file for writing called log at "log".
Print "printed at {log's descriptor}".
Execute "/bin/echo" with arguments ["executed"]."#;
    for script in ["./main; cat log", "./main <&-; cat log"] {
        assert_lines(&run_in_shell(script, source), &["printed at 1", "executed"]);
    }
}

#[test]
fn a_socket_that_fills_a_closed_stream_outlasts_execute() {
    let source = CONNECTED.to_owned()
        + r#"
Write "heard\n" to caller.
Close caller.
Redirect standard input from answerer.
Execute "/bin/cat"."#;
    assert_eq!(run_in_shell("./main <&-", &source), "heard\n");
}

#[test]
fn a_stream_that_is_a_socket_raises_no_signal() {
    let source = CONNECTED.to_owned()
        + r#"
Write "first\n" to standard output.
Close caller.
Redirect standard output to answerer.
Write "lost" to standard output.
On error write "{the error's reason}\n" to standard error.
Print "lost"."#;
    let expected = ["first", "broken pipe", "output was lost", "1"];
    assert_lines(&run_in_shell("./main 2>&1; echo $?", &source), &expected);
}

#[test]
fn an_inherited_socket_raises_no_signal() {
    let launcher = CONNECTED.to_owned()
        + r#"
Close caller.
Redirect standard output to answerer.
Execute "./writer"."#;
    for file in ["1", "\"/dev/stdout\""] {
        let writer = format!(
            "Open a file for writing called output at {file}.\n\
             Write \"lost\" to output.\nOn error exit the error's number."
        );
        let folder = crate::harness::Folder::new();
        drop(folder.build(&writer, &[]));
        std::fs::rename(folder.path("main"), folder.path("writer")).unwrap();
        assert_eq!(folder.build(&launcher, &[]).run().status.code(), Some(32));
    }
}

#[test]
fn files_are_made_for_all_and_nodes_for_their_owner() {
    let source = r#"
Open a file for writing called one at "one".
Open a file for appending called two at "two".
Open a file for reading and writing called three at "three".
Create a device node called "queue" with type "p" major 0 minor 0."#;
    let printed = run_in_shell("umask 2; ./main; stat -c %a one two three queue", source);
    assert_lines(&printed, &["664", "664", "664", "600"]);
}

#[test]
#[ignore = "needs user namespaces and mount"]
fn no_file_is_made_directly_in_dev_by_any_path() {
    let source = r#"
For each path in ["/dev/watchdog", "//dev/./a", "/dev/shm/../b", "link", "/dev/present", "/dev/shm/c", "near"],
    Open a file for writing called f at path,
    On error print "{path}: {the error's number}"..
Change directory to "/dev".
Open a file for appending called f at "d".
On error print "d: {the error's number}"."#;
    let script = "mount -t tmpfs none /dev; mkdir /dev/shm; touch /dev/present
        ln -s /dev/e onward; ln -s onward link; ln -s /dev/shm/f near
        ./main; find /dev -type f | sort";
    let expected = [
        "/dev/watchdog: 2",
        "//dev/./a: 2",
        "/dev/shm/../b: 2",
        "link: 2",
        "d: 2",
        "/dev/present",
        "/dev/shm/c",
        "/dev/shm/f",
    ];
    assert_lines(&run_isolated(script, source), &expected);
}

#[test]
#[ignore = "needs user namespaces and ip"]
fn a_link_local_address_keeps_its_zone() {
    let source = r#"
Listen on a datagram socket called server at "[fe80::1%lo]:80".
Print server's local address.
Connect a datagram socket called caller to "[fe80::1%1]:80".
Write "ping" to caller.
a buffer called got.
Receive a datagram from server into got.
Send the datagram "pong" to the datagram's sender through server.
Read from caller into got.
Print got.
For each address in ["[fe80::1%absent]:80", "[fe80::1%]:80", "127.0.0.1%lo:80"],
    Connect a socket called lost to address,
    On error print the error's number."#;
    let script = "unshare --net sh -ec 'PATH=$PATH:/sbin; ip link set lo up
        ip address add fe80::1/64 dev lo nodad; ./main'";
    let expected = ["[fe80::1%1]:80", "pong", "19", "209", "209"];
    assert_lines(&run_isolated(script, source), &expected);
}
