//! The examples that stand in for wc, grep, sort, ls and sha256sum.

use super::{Dice, build_example};
use crate::harness::{Folder, Job, MODES};

const INPUTS: [&str; 6] = ["empty", "unended", "prose", "binary", "high", "long"];

fn folder_of_inputs() -> Folder {
    let (folder, mut dice) = (Folder::new(), Dice::new());
    let prose: String = (0..20_000)
        .map(|_| dice.word("abc  \t", 30) + "\n")
        .collect();
    let binary: Vec<u8> = (0..300_000).map(|_| dice.bits() as u8).collect();
    folder.write("empty", "");
    folder.write("unended", "b ab\n\na ab");
    folder.write("prose", prose);
    folder.write(
        "high",
        binary.iter().map(|byte| *byte.max(&1)).collect::<Vec<_>>(),
    );
    folder.write("binary", binary);
    folder.write("long", format!("ab\n{} ab\nlast\n", "x".repeat(10_000_000)));
    folder
}

/// Runs the example and the GNU tool with each set of arguments, and with each input on a pipe.
fn assert_matches_gnu(folder: &Folder, tool: &[&str], opening: &[&str], runs: &[&[&str]]) {
    let outcome = |job: Job, arguments: &[&str], input: &[u8]| {
        let ran = job
            .args(opening)
            .args(arguments)
            .env("LC_ALL", "C")
            .stdin(input)
            .run();
        (ran.status.code(), ran.stderr.lines().count(), ran.stdout)
    };
    let piped = INPUTS.map(|name| (&[][..], folder.read(name)));
    let named = runs
        .iter()
        .map(|&arguments| (arguments, b"piped ab\n".to_vec()));
    let cases: Vec<_> = named.chain(piped).collect();
    for flags in MODES {
        drop(build_example(folder, tool[0], flags));
        for (arguments, input) in &cases {
            let theirs = outcome(folder.tool(tool[0]).args(&tool[1..]), arguments, input);
            let ours = outcome(folder.program("main"), arguments, input);
            let case = format!(
                "{opening:?} {arguments:?}, {} bytes piped, {flags:?}",
                input.len()
            );
            assert_eq!((ours.0, ours.1), (theirs.0, theirs.1), "{case}");
            assert!(
                ours.2 == theirs.2,
                "{case}: {:.300}",
                String::from_utf8_lossy(&ours.2)
            );
        }
    }
}

const FILES: &[&[&str]] = &[
    &["empty"],
    &["--", "unended"],
    &INPUTS,
    &["unended", "-"],
    &["absent", "unended"],
    &["."],
];

#[test]
#[ignore = "needs GNU coreutils"]
fn wc_prints_what_gnu_wc_prints() {
    assert_matches_gnu(&folder_of_inputs(), &["wc"], &[], FILES);
}

#[test]
#[ignore = "needs GNU coreutils"]
fn sort_prints_what_gnu_sort_prints() {
    assert_matches_gnu(&folder_of_inputs(), &["sort"], &[], FILES);
}

#[test]
#[ignore = "needs GNU grep"]
fn grep_prints_what_gnu_grep_prints() {
    let folder = folder_of_inputs();
    for opening in [
        &["ab"][..],
        &["-a", "ab"],
        &["cab abc"],
        &[""],
        &["ccc\nb a"],
    ] {
        assert_matches_gnu(&folder, &["grep", "-F"], opening, FILES);
    }
}

#[test]
#[ignore = "needs GNU coreutils"]
fn ls_prints_what_gnu_ls_prints() {
    let folder = folder_of_inputs();
    let setup = "mkdir bare full && ln -s full link && ln -s absent dangling && ln -s loop loop && cd full \
        && touch .hidden B a 'two words' é \"$(printf '\\377')\" $(seq 3000)";
    folder.shell(setup).run().success();
    let runs: &[&[&str]] = &[
        &["bare"],
        &["full"],
        &["link", "prose", "bare", "dangling", "empty"],
        &["absent", "loop", "bare"],
        &["-1", "--", "bare"],
    ];
    assert_matches_gnu(&folder, &["ls", "-1"], &[], runs);
}

#[test]
fn the_tools_work_on_a_small_input() {
    let folder = Folder::new();
    let ran = |name, arguments: &[&str]| {
        let job = build_example(&folder, name, &["--check-heap"]);
        job.args(arguments)
            .stdin("pear tree\nfig\napple tree")
            .run()
            .success()
    };
    assert_eq!(ran("wc", &[]), "      2       5      24\n");
    assert_eq!(ran("grep", &["tree"]), "pear tree\napple tree\n");
    assert_eq!(ran("sort", &[]), "apple tree\nfig\npear tree\n");
    assert_eq!(ran("ls", &[]), "main\n");
}

#[test]
#[ignore = "needs GNU coreutils"]
fn sha256sum_prints_what_gnu_sha256sum_prints() {
    let folder = folder_of_inputs();
    let odd = ["back\\slash", "new\nline", "return\r", "sp ace"];
    odd.iter().for_each(|name| folder.write(name, name));
    let runs = [FILES, &[&odd, &["-", "-"]]].concat();
    assert_matches_gnu(&folder, &["sha256sum"], &[], &runs);
}
