//! `--run` and `vox run`.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;

use rustix::process::{Pid, Signal, kill_process};

use super::with_sources;
use crate::harness::Folder;

const ECHO: &str = "Print \"{arguments's name} {arguments's raw}\".\nExit 7.\n";

#[test]
fn run_flag_keeps_the_output_and_passes_arguments_and_status() {
    let folder = Folder::new();
    folder.write("echo.vox", ECHO);
    let ran = folder
        .vox(&["echo.vox", "--run", "--", "-o", "two words"])
        .run();
    assert_eq!(ran.printed(), "./echo [\"-o\", \"two words\"]\n");
    assert_eq!(ran.status.code(), Some(7));
    assert_eq!(folder.names(), ["echo", "echo.vox"]);
}

#[test]
fn run_passes_every_word_after_the_source_and_leaves_no_file() {
    let folder = Folder::new();
    folder.write("echo.vox", ECHO);
    for words in [&["--help", "-O0", ""][..], &["--", "-g", "--"], &[]] {
        let job = folder.vox(&["run", "-O0", "echo.vox"]).args(words);
        let ran = job.env("TMPDIR", folder.path("")).run();
        assert_eq!(ran.printed(), format!("echo.vox {words:?}\n"));
        assert_eq!(ran.status.code(), Some(7));
        assert_eq!(folder.names(), ["echo.vox"]);
    }
}

#[test]
fn run_passes_the_streams_and_no_other_descriptor() {
    let folder = Folder::new();
    let source = "a buffer called said.\nRead from standard input into said.\nPrint said.\n\
        Open a file for writing called errors at 2.\nWrite \"aside\" to errors.\n\
        Open a file for reading called next at \"main.vox\".\nPrint next's descriptor.\n";
    let direct = folder.build(source, &[]).stdin("input").run().success();
    let ran = folder.vox(&["run", "main.vox"]).stdin("input").run();
    assert_eq!(ran.stderr, "aside");
    assert!(direct.starts_with("input\n"));
    assert_eq!(ran.success(), direct);
}

#[test]
fn signals_reach_the_program_and_end_the_command() {
    let folder = Folder::new();
    folder.write("main.vox", "Print \"ready\".\nWait 100 seconds.\n");
    for signal in [Signal::TERM, Signal::PIPE] {
        let ran = folder.vox(&["run", "main.vox"]).run_while(|child| {
            let mut stdout = BufReader::new(child.stdout.as_mut().unwrap());
            stdout.read_line(&mut String::new()).unwrap();
            kill_process(Pid::from_child(child), signal).unwrap();
        });
        assert_eq!(ran.status.signal(), Some(signal.as_raw()));
    }
}

#[test]
fn program_with_errors_is_not_run() {
    let folder = with_sources();
    for arguments in [["run", "broken.vox"], ["broken.vox", "--run"]] {
        let ran = folder.vox(&arguments).run();
        assert_eq!(ran.printed(), "");
        assert!(ran.failure().contains("broken.vox:2:7"));
    }
}

#[test]
fn source_with_a_shebang_is_a_script() {
    let folder = Folder::new();
    folder.write("script", format!("#!/usr/bin/env -S vox run\n{ECHO}"));
    let compiler = Path::new(env!("CARGO_BIN_EXE_vox")).parent().unwrap();
    let script = "install script tool && PATH=\"$0\" ./tool -v";
    let ran = folder.tool("sh").args(["-c", script]).arg(compiler).run();
    assert_eq!(ran.printed(), "./tool [\"-v\"]\n");
    assert_eq!(ran.status.code(), Some(7));
}
