//! Every Vox example in the documentation compiles, and prints what is shown after it.
//!
//! | Fence | Means |
//! |---|---|
//! | `vox` | a program that gets no warning; it is run, and an `output` block must follow |
//! | `vox c`, `vox system-calls` | the same, built with `--allow-c` or `--allow-system-calls` |
//! | `vox warns` | the same, but it must get a warning |
//! | `vox refused` | it must not compile |
//! | `vox no-run` | it is only compiled, as it needs privileges or never ends |
//! | `vox file=NAME` | a file for the next program to `see` |
//! | `arguments`, `input`, `output` | for the program before: its words, its standard input and output |

use std::{fs, thread};

use super::pages;
use crate::harness::{Folder, MODES};

struct Block<'a> {
    line: usize,
    fence: &'a str,
    text: String,
}

fn blocks(page: &str) -> Vec<Block<'_>> {
    let mut blocks = Vec::new();
    let mut lines = page.lines().zip(1..);
    while let Some((opening, line)) = lines.next() {
        if let Some(fence) = opening.strip_prefix("```") {
            let body = lines.by_ref().take_while(|(text, _)| *text != "```");
            let text = body.flat_map(|(text, _)| [text, "\n"]).collect();
            blocks.push(Block { line, fence, text });
        }
    }
    blocks
}

fn is_program(block: &Block) -> bool {
    block.fence.split(' ').next() == Some("vox")
}

fn check_example(folder: &Folder, program: &Block, after: &[Block]) -> Result<(), String> {
    folder.write("main.vox", &program.text);
    let allowed = match program.fence {
        "vox c" => vec!["--allow-c"],
        "vox system-calls" => vec!["--allow-system-calls"],
        _ => Vec::new(),
    };
    let checked = folder.vox(&["main.vox", "--verify"]).args(&allowed).run();
    let verdict = (checked.status.code(), !checked.stderr.is_empty());
    match (program.fence, verdict) {
        ("vox refused", (Some(1), true)) | ("vox no-run", (Some(0), false)) => return Ok(()),
        ("vox" | "vox c" | "vox system-calls", (Some(0), false))
        | ("vox warns", (Some(0), true)) => {}
        _ => return Err(format!("the compiler gave {checked:?}")),
    }
    let find = |fence| Some(&*after.iter().find(|block| block.fence == fence)?.text);
    let expected = find("output").ok_or("no output is shown")?;
    let given = folder.names();
    for flags in MODES {
        for made in folder.names().iter().filter(|name| !given.contains(name)) {
            let path = folder.path(made);
            let removed = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
            removed.unwrap();
        }
        let ran = folder
            .build(&program.text, &[flags, &allowed[..]].concat())
            .args(find("arguments").unwrap_or_default().split_whitespace())
            .stdin(find("input").unwrap_or_default())
            .run();
        if !ran.status.success() || ran.printed() != expected {
            return Err(format!("with {flags:?} it gave {ran:?}"));
        }
    }
    Ok(())
}

/// Gives how many programs the page has.
fn check_page(name: &str, page: &str) -> usize {
    let blocks = blocks(page);
    let examples = blocks.chunk_by(|_, next| !is_program(next));
    let mut folder = Folder::new();
    let (mut checked, mut failures) = (0, String::new());
    for example in examples.filter(|example| is_program(&example[0])) {
        let program = &example[0];
        if let Some(file) = program.fence.strip_prefix("vox file=") {
            folder.write(file, &program.text);
            continue;
        }
        if let Err(why) = check_example(&folder, program, &example[1..]) {
            failures += &format!("\n=== {name}:{}: {why}\n", program.line);
        }
        folder = Folder::new();
        checked += 1;
    }
    assert!(failures.is_empty(), "{failures}");
    checked
}

#[test]
fn every_example_prints_what_is_shown() {
    let pages = pages();
    let checked: usize = thread::scope(|scope| {
        let threads: Vec<_> = pages
            .iter()
            .map(|(name, page)| scope.spawn(move || check_page(name, page)))
            .collect();
        threads.into_iter().map(|it| it.join().unwrap()).sum()
    });
    assert!(checked > 100, "only {checked} examples were found");
}
