//! The example web server and client, on loopback.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::os::unix::fs::symlink;

use super::build_example;
use crate::harness::{Folder, MODES};

struct Server<'a> {
    folder: &'a Folder,
    address: String,
    process: u32,
}

impl Server<'_> {
    fn send(&self, request: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    fn ask(&self, request: &str) -> String {
        answer(self.send(request))
    }

    fn get(&self, target: &str) -> String {
        self.ask(&format!("GET {target} HTTP/1.0\r\n\r\n"))
    }

    fn kibibytes(&self) -> usize {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process)).unwrap();
        let line = status
            .lines()
            .find(|line| line.starts_with("RssAnon:"))
            .unwrap();
        line.split_whitespace().nth(1).unwrap().parse().unwrap()
    }
}

fn answer(mut stream: TcpStream) -> String {
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    let lines = answer.split_inclusive('\n');
    lines.filter(|line| !line.starts_with("Date: ")).collect()
}

fn big_page() -> String {
    (0..2_000_000).map(|line| format!("{line}\n")).collect()
}

/// The server must still be running when `visit` is done.
fn with_server(flags: &[&str], limits: &str, visit: impl FnOnce(&Server)) {
    let folder = Folder::new();
    folder.write("site/index.html", "<p>home");
    folder.write("site/sub/two words.txt", "two");
    folder.write("site/big", big_page());
    folder.write("secret", "secret");
    symlink("../secret", folder.path("site/link")).unwrap();
    drop(build_example(&folder, "httpd", flags));
    let ran = folder
        .shell(&format!("{limits}\nexec ./main 0 site"))
        .time_limit(900)
        .run_while(|child| {
            let mut line = String::new();
            BufReader::new(child.stdout.as_mut().unwrap())
                .read_line(&mut line)
                .unwrap();
            let address = line.split('/').nth(2).unwrap().to_owned();
            assert!(address.starts_with("127.0.0.1:"), "{line}");
            visit(&Server {
                folder: &folder,
                address,
                process: child.id(),
            });
            assert!(child.try_wait().unwrap().is_none());
            child.kill().unwrap();
        });
    assert_eq!(ran.stderr, "");
}

const HOME: &str = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 7\r\nConnection: close\r\n\r\n<p>home";

#[test]
fn it_serves_files_and_refuses_what_is_no_request_for_one() {
    for flags in MODES {
        with_server(flags, "", |server| {
            assert_eq!(server.get("/"), HOME);
            assert_eq!(
                server.ask("GET /index.html?q=%zz HTTP/1.1\nHost: h\nConnection: close\n\n"),
                HOME
            );
            assert_eq!(server.ask("HEAD / HTTP/1.0\r\n\r\n") + "<p>home", HOME);
            assert!(server.get("/sub/two%20words.txt").ends_with("\r\n\r\ntwo"));
            assert!(
                server
                    .get("/big")
                    .ends_with(&format!("\r\n\r\n{}", big_page()))
            );
            assert!(server.get("/absent").starts_with("HTTP/1.1 404"));
            assert!(
                server
                    .ask("PUT / HTTP/1.0\r\n\r\n")
                    .starts_with("HTTP/1.1 501")
            );
            for request in [
                "\r\n \r\n",
                "GET\r\n\r\n",
                "GET /%2 HTTP/1.0\r\n\r\n",
                "GET /%-1 HTTP/1.0\r\n\r\n",
                "GET / FTP\r\n\r\n",
                "GET index.html HTTP/1.0\r\n\r\n",
            ] {
                assert!(server.ask(request).starts_with("HTTP/1.1 400"), "{request}");
            }
            assert!(
                server
                    .get(&"/x".repeat(100_000))
                    .starts_with("HTTP/1.1 431")
            );
        });
    }
}

#[test]
fn a_body_counts_toward_no_limit_and_every_request_gets_an_answer() {
    with_server(&[], "", |server| {
        let body = "x".repeat(9000);
        assert_eq!(server.ask(&format!("GET / HTTP/1.0\r\n\r\n{body}")), HOME);
        assert!(
            server
                .ask("GET /index.html\r\n")
                .starts_with("HTTP/1.1 400")
        );
        let unfinished = server.send("GET /index.html");
        unfinished.shutdown(Shutdown::Write).unwrap();
        assert!(answer(unfinished).starts_with("HTTP/1.1 400"));
    });
}

#[test]
fn with_no_descriptor_to_spare_it_is_unavailable_and_denies_no_file() {
    with_server(&[], "ulimit -n 32", |server| {
        let clients: Vec<_> = (0..60).map(|_| server.send("GET / HTTP/1.0\r\n")).collect();
        let descriptors = format!("/proc/{}/fd", server.process);
        while fs::read_dir(&descriptors).unwrap().count() < 32 {
            std::thread::yield_now();
        }
        let finish = |mut client: TcpStream| {
            client.write_all(b"\r\n").unwrap();
            answer(client)
        };
        let answers: Vec<_> = clients.into_iter().map(finish).collect();
        let is_refusal = |answer: &String| answer.starts_with("HTTP/1.1 503");
        assert!(is_refusal(&answers[0]), "{}", answers[0]);
        assert!(
            answers
                .iter()
                .all(|answer| answer == HOME || is_refusal(answer))
        );
        assert_eq!(server.get("/"), HOME);
    });
}

#[test]
fn it_serves_nothing_outside_its_folder() {
    with_server(&[], "", |server| {
        let absolute = format!("/{}", server.folder.path("secret").display());
        let targets = [
            "/../secret",
            "/sub/../../secret",
            "/%2e%2e%2fsecret",
            "/link",
            &absolute,
            "/sub",
            "/index.html%00",
        ];
        for target in targets {
            assert!(server.get(target).starts_with("HTTP/1.1 404"), "{target}");
        }
    });
}

#[test]
fn slow_and_vanishing_clients_hold_up_no_other() {
    with_server(&["--check-heap"], "", |server| {
        let mut writing_slowly = server.send("GET / HT");
        let reading_slowly = server.send("GET /big HTTP/1.0\r\n\r\n");
        for _ in 0..20 {
            drop(server.send("GET /big HTTP/1.0\r\n\r\n"));
            drop(server.send(""));
            assert_eq!(server.get("/"), HOME);
        }
        writing_slowly.write_all(b"TP/1.0\r\n\r\n").unwrap();
        assert_eq!(answer(writing_slowly), HOME);
        assert!(answer(reading_slowly).ends_with(&big_page()));
    });
}

#[test]
fn requests_use_up_neither_descriptors_nor_memory() {
    with_server(&[], "ulimit -n 64", |server| {
        let ask = |times| (0..times).for_each(|_| assert_eq!(server.get("/"), HOME));
        ask(1000);
        let before = server.kibibytes();
        ask(5000);
        assert!(server.kibibytes() <= before + 16);
    });
}

#[test]
fn connection_stays_open_for_one_file_after_another() {
    with_server(&["--check-heap"], "ulimit -n 16", |server| {
        let requests = "GET / HTTP/1.1\r\nHost: h\r\n\r\n".repeat(100) + "GET / HTTP/1.0\r\n\r\n";
        let kept = HOME.replace("Connection: close\r\n", "");
        assert_eq!(server.ask(&requests), kept.repeat(100) + HOME);
    });
}

#[test]
fn fetch_streams_a_page_or_says_why_not() {
    with_server(&[], "", |server| {
        let folder = Folder::new();
        drop(build_example(&folder, "fetch", &[]));
        let fetch = |words: &str| {
            let words = words.replace("HOST", &server.address);
            folder
                .shell(&format!("ulimit -d 4096; exec ./main {words}"))
                .run()
        };
        assert!(fetch("http://HOST/big").success() == big_page());
        assert_eq!(
            fetch("'http://HOST/sub/two words.txt#top'").success(),
            "two"
        );
        let refusals = [
            ("http://HOST/absent", "the server answered with status 404"),
            (
                "--max-filesize 6 http://HOST",
                "the body is longer than 6 bytes",
            ),
            (
                "https://HOST/",
                "https is not supported: this program has no TLS",
            ),
            ("http://HOST/ > /dev/full", "no space left on device"),
        ];
        for (words, why) in refusals {
            assert_eq!(fetch(words).failure(), format!("fetch: {why}\n"));
        }
    });
}

#[test]
#[ignore = "needs curl and wrk"]
fn it_serves_curl_and_stays_flat_under_100000_requests_from_wrk() {
    with_server(&[], "", |server| {
        let url = format!("http://{}/", server.address);
        let curl = server
            .folder
            .tool("curl")
            .args(["--noproxy", "*", "-sf", &format!("{url}big")]);
        assert!(curl.run().success() == big_page());
        let load = || -> usize {
            let report = server
                .folder
                .tool("wrk")
                .args(["-t1", "-c32", "-d1s", &url])
                .run()
                .success();
            assert!(!report.contains("Non-2xx"), "{report}");
            let line = report
                .lines()
                .find(|line| line.contains("requests in"))
                .unwrap();
            line.split_whitespace().next().unwrap().parse().unwrap()
        };
        load();
        let (before, mut served) = (server.kibibytes(), 0);
        while served < 100_000 {
            served += load();
        }
        assert!(server.kibibytes() <= before + 128);
    });
}
