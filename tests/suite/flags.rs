//! What a program that declares flags makes of its command line.

use crate::harness::{Folder, MODES, Outcome};

const FLAGS: &str = r#"a flag called 'dry run' is "-n" or "--dry-run", it is a boolean.
a flag called top is "-t" or "--top", it is a number with default 8.
a flag called title is "--title", it is a text with default "none".
"#;
const SHOW: &str = "Print \"{'dry run'} {top} {title} {arguments's all}\".\n";

/// Builds the source in every mode, and holds each to the status, output and complaint of each line.
#[track_caller]
fn assert_runs(source: &str, runs: &[(&str, i32, &str, &str)]) {
    for mode in MODES {
        let folder = Folder::new();
        drop(folder.build(source, mode));
        for &(line, status, output, complaint) in runs {
            let ran: Outcome = folder.shell(&format!("./main {line}")).run();
            let found = (ran.status.code(), &*ran.printed(), &*ran.stderr);
            assert_eq!(
                found,
                (Some(status), output, complaint),
                "for {line} with {mode:?}"
            );
        }
    }
}

#[test]
fn a_value_follows_its_flag_or_an_equals_sign() {
    assert_runs(
        &format!("{FLAGS}{SHOW}"),
        &[
            ("", 0, "0 8 none []\n", ""),
            ("--top=2 --title=a=b -n x=y", 0, "1 2 a=b [\"x=y\"]\n", ""),
            ("-t -3 --title --help", 0, "0 -3 --help []\n", ""),
            ("--title one --title= -t=' +2e1'", 0, "0 20  []\n", ""),
            (
                "- -5 -.5 -1e99 -0x1F",
                0,
                "0 8 none [\"-\", \"-5\", \"-.5\", \"-1e99\", \"-0x1F\"]\n",
                "",
            ),
            (
                "-- --help -n --",
                0,
                "0 8 none [\"--help\", \"-n\", \"--\"]\n",
                "",
            ),
        ],
    );
}

#[test]
fn a_mistake_ends_the_program_before_it_does_more() {
    let complaint = |words| format!("./main: {words}; try --help\n");
    assert_runs(
        &format!("Print \"before\".\n{FLAGS}{SHOW}On error print \"too late\"."),
        &[
            (
                "--dryrun",
                2,
                "before\n",
                &complaint("--dryrun is not a flag"),
            ),
            ("--to=1", 2, "before\n", &complaint("--to=1 is not a flag")),
            ("-5x", 2, "before\n", &complaint("-5x is not a flag")),
            ("-n --top", 2, "before\n", &complaint("--top needs a value")),
            ("-t 4x", 2, "before\n", &complaint("-t needs a number")),
            ("--top=", 2, "before\n", &complaint("--top needs a number")),
            (
                "--dry-run=no",
                2,
                "before\n",
                &complaint("--dry-run takes no value"),
            ),
        ],
    );
}

#[test]
fn a_handler_straight_after_takes_the_mistake() {
    for parsing in ["", "Parse flags.\n"] {
        assert_runs(
            &format!("{FLAGS}{parsing}On error print the error's reason.\n{SHOW}"),
            &[
                ("-t 1", 0, "0 1 none []\n", ""),
                (
                    "--other -n",
                    0,
                    "invalid argument\n1 8 none [\"--other\"]\n",
                    "",
                ),
                ("-t 4x memo", 0, "not a number\n0 8 none [\"memo\"]\n", ""),
                ("--title", 0, "no such argument\n0 8 none []\n", ""),
            ],
        );
    }
}

#[test]
fn help_lists_the_flags_even_when_a_required_one_is_missing() {
    let help = "usage: ./main [FLAG...] [ARGUMENT...]\n  \
        -n, --dry-run     dry run\n  \
        -t, --top NUMBER  top (default 8)\n  \
        --title TEXT      title (default \"none\")\n  \
        -k, --key TEXT    secret key (required)\n";
    let required =
        "a flag called secret_key is \"-k\" or \"--key\", it is a text and is required.\n";
    assert_runs(
        &format!("{FLAGS}{required}Print secret_key."),
        &[
            ("-n --help", 0, help, ""),
            ("-n", 1, "", "./main: --key is required\n"),
            ("-k=z", 0, "z\n", ""),
        ],
    );
}

#[test]
fn a_declared_spelling_wins_over_every_other_reading() {
    let source = "a flag called asked is \"--help\" or \"-1\" or \"--form=long\", it is a boolean.\nPrint asked.";
    let runs = ["--help", "-1", "--form=long"].map(|line| (line, 0, "1\n", ""));
    assert_runs(source, &runs);
}

#[test]
fn a_program_that_declares_no_flag_refuses_no_word() {
    let printed = "[\"-x\", \"--help\"]\n";
    assert_runs(
        "Parse flags.\nPrint arguments's all.",
        &[("-x --help", 0, printed, "")],
    );
}

#[test]
fn code_grows_in_step_with_the_number_of_flags() {
    let size = |count: usize| {
        let declare =
            |n| format!("a flag called f{n} is \"--f{n}\", it is a number with default 1.\n");
        let add = |n| format!("Set total to total add f{n}.\n");
        let declarations: String = (0..count).map(declare).collect();
        let sums: String = (0..count).map(add).collect();
        let folder = Folder::new();
        let source = format!("{declarations}a number called total is 0.\n{sums}Print total.");
        let printed = folder.build(&source, &[]).arg("--f77=3").run().success();
        assert_eq!(printed, format!("{}\n", count + 2));
        folder.read("main").len()
    };
    assert!(size(2000) < size(500) * 4);
}
