//! A person at a real shell, on a pseudo-terminal that `script` provides.

use std::io::{Read, Write};
use std::process::{ChildStdin, ChildStdout};

use crate::harness::Folder;

const PROMPT: &str = "ready> ";

pub struct Terminal {
    keyboard: ChildStdin,
    screen: ChildStdout,
}

impl Terminal {
    /// Starts bash in the folder, and leaves it once `session` has returned.
    #[track_caller]
    pub fn with_shell(folder: &Folder, session: impl FnOnce(&mut Self)) {
        let shell = format!("PS1='{PROMPT}' exec bash --norc --noediting -i -b");
        let script = folder.shell("exec script -qec \"$0\" /dev/null").arg(shell);
        let script = script.env("SHELL", "/bin/sh").env("HISTFILE", "");
        let ran = script.run_while(|child| {
            let mut terminal = Self {
                keyboard: child.stdin.take().unwrap(),
                screen: child.stdout.take().unwrap(),
            };
            terminal.until(PROMPT);
            session(&mut terminal);
            terminal.press("exit 0\n");
            terminal.screen.read_to_end(&mut Vec::new()).unwrap();
        });
        ran.success();
    }

    pub fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// All that is shown until these words are, with them.
    #[track_caller]
    pub fn until(&mut self, words: &str) -> String {
        let mut shown = String::new();
        while !shown.ends_with(words) {
            let mut byte = [0];
            let read = self.screen.read_exact(&mut byte);
            assert!(read.is_ok(), "no {words:?} in {shown:?}");
            shown.extend(Some(char::from(byte[0])).filter(|&letter| letter != '\r'));
        }
        shown
    }

    /// What is shown after the keys are pressed, until the shell prompts.
    #[track_caller]
    pub fn enter(&mut self, keys: &str) -> String {
        self.press(keys);
        self.until(PROMPT)
    }
}

#[test]
#[ignore = "needs script and bash"]
fn the_password_prompt_in_the_docs_shows_nothing_and_gives_the_echo_back() {
    let page = std::fs::read_to_string(crate::harness::project("docs/processes.md")).unwrap();
    let mut blocks = page.split("```");
    let block = blocks.find(|block| block.starts_with("vox") && block.contains("Password: "));
    let folder = Folder::new();
    drop(folder.build(block.unwrap().split_once('\n').unwrap().1, &[]));
    Terminal::with_shell(&folder, |terminal| {
        // Bash itself mends the terminal after a signal has ended a program, but not after an exit.
        for (keys, shown) in [("sesame\n", "\nwelcome\n"), ("ses\x03", "\n")] {
            terminal.press("./main\n");
            terminal.until("Password: ");
            assert_eq!(terminal.enter(keys), format!("{shown}{PROMPT}"));
            assert_eq!(terminal.enter("true\n"), format!("true\n{PROMPT}"));
        }
    });
}

#[test]
#[ignore = "needs script"]
fn a_terminal_that_nobody_reads_cannot_outlast_a_time_out() {
    let source = r#"a buffer called flood is "a line\n".
        Repeat 17 times, append flood to flood.
        Set the time-out of standard output to 1 second.
        Write flood to standard output.
        On error write the error's reason to the file "outcome"."#;
    let folder = Folder::new();
    drop(folder.build(source, &[]));
    let script = "script -qec ./main /dev/null |
        { until [ -s outcome ]; do sleep 0.1; done; cat >/dev/null; cat outcome; }";
    assert_eq!(folder.shell(script).run().success(), "connection timed out");
}
