//! Sockets and waiting. Every address that is used is on loopback or in the test's own folder.

use std::net::SocketAddr;

use serde_json::json;

use super::assert_answers;
use crate::harness::{Folder, MODES, run};

const CONNECTED: &str = "Listen on a socket called server at \"127.0.0.1:0\".\n\
    Connect a socket called near to server's local address.\n\
    Accept a connection called far from server.\na buffer called heard.\n";

fn run_connected(source: &str) -> String {
    run(&format!("{CONNECTED}{source}"))
}

#[test]
fn streams_carry_bytes_both_ways_in_every_family() {
    let abstract_name = format!("@vox-test-{}", std::process::id());
    for address in ["127.0.0.1:0", "[::1]:0", "./stream", &abstract_name] {
        let source = format!(
            r#"Listen on a socket called server at "{address}".
            On error print the error's reason, exit 1.
            Connect a socket called near to server's local address.
            Accept a connection called far from server.
            Print near's peer address is server's local address and far's peer address is near's local address.
            Write "one\ntwo" to near.
            Finish writing to near.
            a buffer called heard.
            Repeat 3 times, read line from far into heard, print "[{{heard trimmed}}]".
            Write "back" to far.
            Read from near into heard.
            Print heard."#
        );
        assert_eq!(run(&source), "1\n[one]\n[two]\n[]\nback\n", "{address}");
    }
}

#[test]
fn datagrams_keep_their_bounds_and_name_their_sender() {
    for (first, second) in [
        ("127.0.0.1:0", "127.0.0.1:0"),
        ("[::1]:0", "[::1]:0"),
        ("./a", "./b"),
    ] {
        let source = format!(
            r#"Listen on a datagram socket called one at "{first}".
            Listen on a datagram socket called two at "{second}".
            a buffer called big.
            Set byte 60000 of big to 1.
            Send the datagram big to two's local address through one.
            Send the datagram each words from ["", "too long", "ok"] to two's local address through one.
            a buffer called heard.
            Repeat 2 times, receive a datagram from two into heard, print heard's size.
            Print the datagram's sender is one's local address.
            a buffer called small is 3 bytes in size.
            Receive a datagram from two into small.
            On error print "{{small}}: {{the error's reason}}".
            Receive a datagram from two into small.
            Print small."#
        );
        assert_eq!(
            run(&source),
            "60000\n0\n1\ntoo: no room in the buffer\nok\n",
            "{first}"
        );
    }
}

#[test]
fn writing_to_a_peer_that_hung_up_raises_the_flag_and_does_not_kill() {
    let source = r#"Close far.
        Open a file for writing called adopted at near's descriptor.
        While true,
            Write "x" to near,
            On error break..
        Write "x" to near.
        On error print the error's reason.
        Write "x" to adopted.
        On error print the error's reason.
        Print send "x" to near without waiting.
        On error write "{the error's reason}\n" to standard output."#;
    assert_eq!(
        run_connected(source),
        "broken pipe\nbroken pipe\n0\nbroken pipe\n"
    );
}

#[test]
fn a_failed_sentence_leaves_a_closed_handle_and_a_reason() {
    let source = r#"Listen on a socket called second at server's local address.
        On error print "{the error's reason} {second's descriptor}".
        Accept a connection called none from server without waiting.
        On error print the error's reason.
        Accept a connection called none from second.
        On error print the error's reason.
        Connect a socket called lost to "./absent".
        On error print "{the error's reason} {lost's descriptor}".
        Print server's peer address.
        On error print the error's reason."#;
    assert_eq!(
        run_connected(source),
        "address already in use -1\nresource temporarily unavailable\nbad file descriptor\n\
         no such file or directory -1\n\ntransport endpoint is not connected\n"
    );
}

/// The datagram goes through a closed handle, so an address is only read and nothing is sent.
#[test]
fn addresses_are_numeric_and_read_as_rust_reads_them() {
    let hosts = "127.0.0.1 0.0.0.0 255.255.255.255 256.0.0.1 1.2.3 1.2.3.4.5 1.2.3. .1.2.3 01.2.3.4 1.2.3.a localhost \
        [::] [::1] [1::] [1::2] [1:2:3:4:5:6:7:8] [1:2:3:4:5:6:7::] [::2:3:4:5:6:7:8] [1:2:3:4:5:6:7] \
        [1:2:3:4:5:6:7:8:9] [1:2:3:4::5:6:7:8] [1::2::3] [:::] [:1] [1:] [1::2:] [12345::] [g::] [ABCD::ef] [] [ ] \
        [::ffff:1.2.3.4] [1:2:3:4:5:6:1.2.3.4] [1:2:3:4:5:6:7:1.2.3.4] [1.2.3.4::] [::1.2.3] ::1 [::1";
    let mut addresses: Vec<_> = hosts.split(' ').map(|host| format!("{host}:80")).collect();
    addresses.extend(
        [
            "",
            ":",
            ":80",
            "1.2.3.4",
            "1.2.3.4:",
            "1.2.3.4:65535",
            "1.2.3.4:65536",
            "1.2.3.4:-1",
            "[::1]",
            "1.2.3.4:8\0",
        ]
        .map(String::from),
    );
    let mut cases: Vec<_> = addresses
        .iter()
        .map(|it| (it.clone(), it.parse::<SocketAddr>().is_ok()))
        .collect();
    cases.extend([
        ("/".repeat(107), true),
        ("/".repeat(108), false),
        ("./a\0b".into(), false),
    ]);
    let reason = |is_good| {
        if is_good {
            "bad file descriptor"
        } else {
            "not a numeric address or a socket path"
        }
    };
    assert_answers(
        "a file called shut is \"absent\".\nSend the datagram \"\" to case's first through shut.\nOn error print the error's reason.",
        cases
            .iter()
            .map(|(address, is_good)| (json!([address]).to_string(), reason(*is_good).into())),
    );
}

#[test]
fn an_address_is_written_in_its_shortest_form() {
    let source = r#"For each address in ["[0:0:0:0:0:0:0:0001]:0", "[::ffff:7f00:1]:0", "127.0.10.200:0"],
        Listen on a socket called bound at address,
        Print bound's local address replacing ":{bound's local port}" with " port"."#;
    assert_eq!(
        run(source),
        "[::1] port\n[::ffff:127.0.0.1] port\n127.0.10.200 port\n"
    );
}

#[test]
fn sending_without_waiting_stops_when_full_and_loses_nothing() {
    let source = r#"a text called whole is 20000000 random bytes.
        a buffer called copied.
        a number called sent is 0.
        a boolean called filled is false.
        While copied's size is less than whole's length,
            a number called taken is send whole from byte sent add 1 to near without waiting,
            On error exit 1.
            Set sent to sent add taken,
            If taken is 0 then,
                If sent is less than whole's length then, set filled to true.
                Read from far into heard,
                Append heard to copied..
        Print "{filled} {copied is whole}"."#;
    assert_eq!(run_connected(source), "1 1\n");
}

const SHOW_READY: &str = "To 'show ready'.\n    Wait at most 0 seconds for ready files called ready.\n\
    Print \"{ready's length}{ready contains far's descriptor} \" without newline.\n\n";

#[test]
fn a_file_is_ready_while_it_would_not_wait() {
    let source = r#"Watch far for reading. Watch near for reading. 'show ready'.
        Write "a\nb\n" to near.
        Wait for ready files called ready. 'show ready'.
        Read line from far into heard. 'show ready'.
        Read line from far into heard. 'show ready'.
        Watch far for writing. 'show ready'.
        Stop watching far. 'show ready'.
        Watch far for reading. Close near.
        Wait at most 60 seconds for ready files called ready. 'show ready'.
        Close far. 'show ready'."#;
    assert_eq!(
        run_connected(&format!("{SHOW_READY}{source}")),
        "00 11 11 00 11 00 11 00 "
    );
}

#[test]
fn a_regular_file_is_always_ready() {
    let source = r#"a file called plain is "main.vox".
        Watch plain for reading.
        Wait for ready files called ready.
        Print ready is [plain's descriptor].
        Close plain.
        Wait at most 1.5 milliseconds for ready files called ready.
        Print ready.
        Watch plain for reading.
        On error print the error's reason."#;
    assert_eq!(run(source), "1\n[]\nbad file descriptor\n");
}

#[test]
fn a_forked_child_leaves_its_parents_watches_alone() {
    let source = r#"Watch far for writing.
        Set child to fork the process.
        If child is 0 then, 'show ready', close far, exit.
        Set ended to reap child child.
        'show ready'."#;
    assert_eq!(run_connected(&format!("{SHOW_READY}{source}")), "00 11 ");
}

#[test]
fn a_path_opened_inside_a_folder_cannot_leave_it() {
    let source = r#"For each path in ["in", "sub/../in", "near", "../out", "far", "absolute", "sub", "pipe", "in\0"],
        Open a file for reading called page at path inside "site",
        On error print "{page's readable} {the error's reason}", continue.
        Print page's size."#;
    for flags in MODES {
        let folder = Folder::new();
        let setup = "mkdir -p site/sub && echo in > site/in && echo out > out && cd site && mkfifo pipe \
            && ln -s in near && ln -s ../out far && ln -s \"$PWD/../out\" absolute";
        folder.shell(setup).run().success();
        let left = "0 invalid cross-device link\n".repeat(3);
        assert_eq!(
            folder.build(source, flags).run().success(),
            format!("3\n3\n3\n{left}0 is a directory\n0 invalid argument\n0 invalid argument\n")
        );
    }
}
