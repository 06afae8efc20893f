//! The example key-value server, on loopback: killed, out of room, and beset by clients.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process_group};

use super::{Dice, build_example};
use crate::harness::{Folder, MODES};

const START: &str = "exec ./main 127.0.0.1:0 log";

struct Client(BufReader<TcpStream>);

impl Client {
    fn new(address: &str) -> Self {
        Self(BufReader::new(TcpStream::connect(address).unwrap()))
    }

    fn send(&mut self, bytes: &str) -> io::Result<()> {
        self.0.get_mut().write_all(bytes.as_bytes())
    }

    /// `None` once the server has hung up.
    fn answer(&mut self) -> Option<String> {
        let mut line = String::new();
        self.0.read_line(&mut line).ok()?;
        line.strip_suffix('\n').map(str::to_owned)
    }

    fn try_asking(&mut self, request: &str) -> Option<String> {
        self.send(&format!("{request}\n")).ok()?;
        self.answer()
    }

    #[track_caller]
    fn ask(&mut self, request: &str) -> String {
        self.try_asking(request).unwrap()
    }
}

fn built(flags: &[&str]) -> Folder {
    let folder = Folder::new();
    drop(build_example(&folder, "kv", flags));
    folder
}

/// Runs `script`, which starts a server, and then `visit` with the address and a way to kill it. It is
/// killed after that in any case. Gives what it wrote to standard error.
fn serve(folder: &Folder, script: &str, visit: impl FnOnce(&str, &dyn Fn())) -> String {
    let ran = folder.shell(script).time_limit(900).run_while(|child| {
        let group = Pid::from_child(child);
        let kill = || kill_process_group(group, Signal::KILL).unwrap();
        let mut line = String::new();
        let output = child.stdout.as_mut().unwrap();
        BufReader::new(output).read_line(&mut line).unwrap();
        if let Some(address) = line.split_whitespace().last() {
            visit(address, &kill);
            kill();
        }
    });
    ran.stderr
}

/// As [`serve`], with one client, which must be served.
fn converse(folder: &Folder, script: &str, talk: impl FnOnce(&mut Client)) -> String {
    let mut talk = Some(talk);
    let said = serve(folder, script, |address, _| {
        talk.take().unwrap()(&mut Client::new(address))
    });
    assert!(talk.is_none(), "it did not start: {said}");
    said
}

#[test]
fn it_answers_requests_and_remembers_them() {
    let wrong = "ERROR expected GET key, SET key value or DELETE key";
    for flags in MODES {
        let folder = built(flags);
        let said = converse(&folder, START, |client| {
            #[rustfmt::skip]
            let exchanges = [
                ("GET a", "NONE"), ("SET a two  words ", "OK"), ("GET a\r", "VALUE two  words "),
                ("SET b COMMIT 0", "OK"), ("SET c ", "OK"), ("SET d 1", "OK"), ("DELETE d", "OK"),
                ("DELETE d", "OK"), ("", wrong), ("SET e", wrong), ("COMMIT 0 0x0", wrong),
            ];
            for (request, answer) in exchanges {
                assert_eq!(client.ask(request), answer);
            }
            client.send("SET f 1\nGET f\nSET f 2\nGET f\n").unwrap();
            let answers = [(); 4].map(|()| client.answer().unwrap());
            assert_eq!(answers, ["OK", "VALUE 1", "OK", "VALUE 2"]);
            let rival = serve(&folder, START, |_, _| panic!("two servers have one log"));
            assert!(rival.starts_with("kv: cannot lock log: "), "{rival}");
        });
        assert_eq!(said, "");
        converse(&folder, START, |client| {
            let found = ["a", "b", "c", "d"].map(|key| client.ask(&format!("GET {key}")));
            assert_eq!(
                found,
                ["VALUE two  words ", "VALUE COMMIT 0", "VALUE ", "NONE"]
            );
        });
    }
}

/// The values are long, so that kills fall in compactions too.
#[test]
fn no_acknowledged_write_is_lost_to_a_kill() {
    let (folder, mut dice) = (built(&[]), Dice::new());
    let padding = "x".repeat(20_000);
    let mut acknowledged: HashMap<String, usize> = HashMap::new();
    let written = AtomicUsize::new(0);
    let write_until_killed = |address: &str, writer: usize| {
        let (mut client, mut done) = (Client::new(address), Vec::new());
        loop {
            let serial = written.fetch_add(1, Ordering::SeqCst);
            let key = format!("{writer}-{}", serial % 5);
            match client.try_asking(&format!("SET {key} {serial} {padding}")) {
                Some(answer) => assert_eq!(answer, "OK"),
                None => return done,
            }
            done.push((key, serial));
        }
    };
    for _ in 0..25 {
        let said = serve(&folder, START, |address, kill| {
            let mut reader = Client::new(address);
            for (key, &least) in &acknowledged {
                let answer = reader.ask(&format!("GET {key}"));
                let words: Vec<_> = answer.split(' ').collect();
                assert!(words[1].parse::<usize>().unwrap() >= least && words[2] == padding);
            }
            let enough = written.load(Ordering::SeqCst) + 20 + dice.below(60);
            thread::scope(|scope| {
                let writers =
                    [0, 1, 2, 3].map(|it| scope.spawn(move || write_until_killed(address, it)));
                while written.load(Ordering::SeqCst) < enough {
                    reader.ask("GET absent");
                }
                kill();
                acknowledged.extend(writers.into_iter().flat_map(|it| it.join().unwrap()));
            });
        });
        assert!(
            said.is_empty() || said.starts_with("kv: dropping a torn record"),
            "{said}"
        );
    }
    assert!(written.into_inner() > 500 && acknowledged.len() == 20);
    assert!(folder.read("log").len() < 2 << 20);
}

#[test]
fn a_torn_last_record_is_dropped_and_other_damage_is_refused() {
    let folder = built(&[]);
    let mut first = 0;
    converse(&folder, START, |client| {
        client.ask("SET a 1");
        first = folder.read("log").len();
        client.ask("SET a 2");
    });
    let whole = folder.read("log");
    let cut = (first + 1..whole.len()).map(|length| whole[..length].to_vec());
    let holed = [&whole[..first], &[0; 3], &whole[first + 3..]].concat();
    for torn in cut.chain([holed]) {
        fs::write(folder.path("log"), torn).unwrap();
        let said = converse(&folder, START, |client| {
            assert_eq!(
                [client.ask("GET a"), client.ask("SET a 2")],
                ["VALUE 1", "OK"]
            );
        });
        assert_eq!(said, "kv: dropping a torn record at the end of log\n");
        assert_eq!(folder.read("log"), whole);
    }
    for place in 0..first - 1 {
        let mut damaged = whole.clone();
        damaged[place] ^= 1;
        fs::write(folder.path("log"), &damaged).unwrap();
        let said = serve(&folder, START, |_, _| panic!("damage at {place} is taken"));
        assert_eq!(said, "kv: cannot load log: it is damaged after byte 0\n");
        assert_eq!(folder.read("log"), damaged);
    }
}

/// Writes until one is refused for this reason, and gives how many were not.
fn fill(client: &mut Client, reason: &str) -> usize {
    let value = "v".repeat(3000);
    let answers = (0..1000).map(|key| (key, client.ask(&format!("SET {key} {value}"))));
    let (count, refusal) = { answers }.find(|(_, answer)| answer != "OK").unwrap();
    assert_eq!(refusal, format!("ERROR {reason}"));
    assert!(count > 0);
    assert_eq!(client.ask("SET small 1"), "OK");
    assert_holds_just(client, count);
    count
}

fn assert_holds_just(client: &mut Client, count: usize) {
    for key in 0..count {
        assert_eq!(
            client.ask(&format!("GET {key}")).len(),
            "VALUE ".len() + 3000
        );
    }
    assert_eq!(client.ask(&format!("GET {count}")), "NONE");
    assert_eq!(client.ask("GET small"), "VALUE 1");
}

#[test]
fn a_write_that_does_not_fit_is_refused_and_leaves_no_trace() {
    let (folder, mut count) = (built(&[]), 0);
    let limited = format!("trap '' XFSZ; ulimit -f 40; {START}");
    converse(&folder, &limited, |client| {
        count = fill(client, "file too large")
    });
    assert_eq!(
        converse(&folder, START, |client| assert_holds_just(client, count)),
        ""
    );
}

#[test]
#[ignore = "needs user namespaces"]
fn a_full_disk_loses_nothing() {
    let (folder, mut count) = (built(&[]), 0);
    // The server ends when the client has no more to say, and its log is copied out of the namespace.
    let script = "mkdir disk; mkfifo done; exec unshare --map-root-user --mount sh -ec '
        mount -t tmpfs -o size=64k none disk; ./main 127.0.0.1:0 disk/log &
        read _ <done; kill -9 $!; cp disk/log log; echo >done; read _'";
    converse(&folder, script, |client| {
        count = fill(client, "no space left on device");
        fs::write(folder.path("done"), "\n").unwrap();
        folder.read("done");
    });
    assert_eq!(
        converse(&folder, START, |client| assert_holds_just(client, count)),
        ""
    );
}

#[test]
#[ignore = "needs strace"]
fn a_write_is_acknowledged_only_once_it_is_synced() {
    let folder = built(&[]);
    converse(&folder, START, |client| {
        assert_eq!(client.ask("SET a 1"), "OK")
    });
    // The first sync is that of the log as it was found.
    let refused = |when: &str| {
        format!("exec strace -o trace -e inject=fsync:error=EIO:when={when} ./main 127.0.0.1:0 log")
    };
    converse(&folder, &refused("2"), |client| {
        let answers = ["SET a 2", "GET a", "SET b 3"].map(|request| client.ask(request));
        assert_eq!(answers, ["ERROR input/output error", "VALUE 1", "OK"]);
    });
    let said = converse(&folder, &refused("2+"), |client| {
        assert_eq!(client.try_asking("SET a 4"), None)
    });
    assert_eq!(said, "kv: cannot repair log: input/output error\n");
    converse(&folder, START, |client| {
        assert_eq!(
            [client.ask("GET a"), client.ask("GET b")],
            ["VALUE 1", "VALUE 3"]
        );
    });
}

#[test]
fn no_client_can_stall_another() {
    let folder = built(&["--check-heap"]);
    let said = serve(
        &folder,
        "exec ./main --clients 8 127.0.0.1:0 log",
        |address, _| {
            let [mut steady, mut halting, mut deaf, mut wordy, mut hasty] =
                [(); 5].map(|()| Client::new(address));
            let big = "b".repeat(60_000);
            assert_eq!(steady.ask(&format!("SET big {big}")), "OK");
            halting.send("SET slow ").unwrap();
            deaf.send(&"GET big\n".repeat(500)).unwrap();
            assert_eq!(wordy.try_asking(&format!("SET long {big}{big}")), None);
            hasty.send("SET half a val").unwrap();
            hasty.0.get_ref().shutdown(Shutdown::Write).unwrap();
            assert_eq!(hasty.answer(), None);
            for _ in 0..600 {
                assert_eq!(
                    [steady.ask("GET long"), steady.ask("GET half")],
                    ["NONE", "NONE"]
                );
            }
            assert_eq!(halting.ask("value"), "OK");
            assert!((0..500).all(|_| deaf.answer() == Some(format!("VALUE {big}"))));

            // Those that say nothing make way for those that do.
            let crowd: Vec<_> = (0..30).map(|_| Client::new(address)).collect();
            assert_eq!(Client::new(address).ask("GET slow"), "VALUE value");
            drop(crowd);
        },
    );
    assert_eq!(said, "");
}
