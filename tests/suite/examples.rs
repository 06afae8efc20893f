//! The first examples, and what holds for all of them.

use std::fs;

use crate::harness::{Folder, MODES, project, run, sources_in};

fn example(name: &str) -> String {
    fs::read_to_string(project("examples").join(name)).unwrap()
}

#[test]
fn no_example_gets_a_warning() {
    let folder = Folder::new();
    let check = folder.vox(&["check", "--deny-warnings"]);
    check.args(sources_in(&project("examples"))).run().success();
}

#[test]
fn hello_greets_in_at_most_297_bytes() {
    let folder = Folder::new();
    assert_eq!(
        folder.build(&example("hello.vox"), &[]).run().success(),
        "Hello, World!\n"
    );
    assert!(folder.read("main").len() <= 297);
}

/// It opens, reads, writes and closes by path, so it carries the reports for all four.
#[test]
fn a_plain_cat_takes_at_most_4000_bytes() {
    let source = r#"a buffer called everything.
Open a file for writing called screen at "/dev/stdout".
If arguments's count is 1 then,
    Open a file for reading called piped at "/dev/stdin",
    Read from piped into everything,
    Write everything to screen,
    Close piped,
    Exit 0.
For each path in arguments's all,
    If path is "-" then, set path to "/dev/stdin".
    Open a file for reading called given at path,
    Read from given into everything,
    Write everything to screen,
    Close given.
"#;
    let folder = Folder::new();
    folder.write("first", "one\n");
    let cat = folder.build(source, &[]).args(["first", "-"]);
    assert_eq!(cat.stdin("two\n").run().success(), "one\ntwo\n");
    let size = folder.read("main").len();
    assert!(size <= 4000, "{size} bytes");
}

#[test]
fn fizzbuzz_follows_the_rules() {
    let line = |n: u32| match (n % 3, n % 5) {
        (0, 0) => "FizzBuzz\n".to_owned(),
        (0, _) => "Fizz\n".to_owned(),
        (_, 0) => "Buzz\n".to_owned(),
        _ => format!("{n}\n"),
    };
    assert_eq!(
        run(&example("fizzbuzz.vox")),
        (1..=100).map(line).collect::<String>()
    );
}

fn ten_megabytes() -> Vec<u8> {
    (0..10_000_000_u32).map(|n| (n % 251) as u8).collect()
}

#[test]
fn cat_passes_every_byte_of_files_and_pipes() {
    let bytes = ten_megabytes();
    for flags in MODES {
        let folder = Folder::new();
        folder.write("big", &bytes);
        folder.write("empty", "");
        let job = folder.build(&example("cat.vox"), flags);
        let ran = job.args(["big", "empty", "-", "big"]).stdin(&*bytes).run();
        assert!(
            ran.status.success() && ran.stdout == bytes.repeat(3),
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn cat_reports_what_it_cannot_read_and_goes_on() {
    let folder = Folder::new();
    folder.write("present", "text");
    let ran = folder
        .build(&example("cat.vox"), &[])
        .args(["absent", ".", "present"])
        .run();
    assert_eq!(ran.printed(), "text");
    assert_eq!(
        ran.failure(),
        "cat: cannot open absent\ncat: cannot read .\n"
    );
}

#[test]
fn one_read_and_write_by_path_take_a_whole_pipe_and_keep_a_log() {
    let source = "Open a file for reading called given at \"/dev/stdin\".\n\
        Open a file for writing called result at \"/dev/stdout\".\n\
        a buffer called all.\nRead from given into all.\nWrite all to result.";
    let (folder, bytes) = (Folder::new(), ten_megabytes());
    drop(folder.build(source, &[]));
    folder.write("log", "earlier\n");
    folder.shell("./main >> log").stdin(&*bytes).run().success();
    assert!(folder.read("log") == [b"earlier\n", &*bytes].concat());
}

#[test]
fn the_lisp_passes_its_own_tests() {
    let folder = Folder::new();
    folder.write("lisp.vox", example("lisp.vox"));
    folder.vox(&["test", "lisp.vox"]).run().success();
}

#[test]
fn the_lisp_runs_programs_in_turn_and_stops_at_an_error() {
    let library = "(define (map f items)
  (if (null? items) '() (cons (f (car items)) (map f (cdr items)))))
(define (upto n items) (if (= n 0) items (upto (- n 1) (cons n items))))
";
    let program = "(map (lambda (n) (* n n)) (upto 4 '()))\n(car (upto 5000 '()))\n";
    for flags in MODES {
        let folder = Folder::new();
        folder.write("library", library);
        folder.write("program", program);
        let lisp = folder.build(&example("lisp.vox"), flags);
        let ran = lisp.args(["library", "program"]).run();
        assert_eq!(ran.success(), "(1 4 9 16)\n1\n");

        let ran = folder.shell("./main").stdin("1\n(car 1)\n2").run();
        assert_eq!(ran.printed(), "1\n");
        assert_eq!(
            ran.failure(),
            "lisp: /dev/stdin: line 2: car takes a pair, not 1\n"
        );
    }
}
