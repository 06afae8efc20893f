//! A session on a pseudo-terminal: continuation, Ctrl-C, history, completion and pasting.

use std::fs::{self, File, Permissions};
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::pty::{OpenptFlags, openpt, ptsname, unlockpt};

use crate::harness::Folder;

/// Runs `vox repl` as a shell would, with the terminal for its own. If the test ends first, the
/// terminal hangs up, and that ends the session.
const LAUNCHER: &str = r#"If fork the process is 0 then,
    Open a file for reading and writing called terminal at arguments's first,
    Start a new session with the terminal terminal,
    Change the terminal size of terminal to 200 by 50,
    Redirect standard input from terminal,
    Redirect standard output to terminal,
    Redirect standard error to terminal,
    Execute arguments's second with arguments ["repl"],
    Exit 127.

Set _child to reap any child process.
Exit the reaped status divide 256 add the reaped status modulo 256.
"#;

/// The line editor turns this on just before it draws a prompt, once the terminal is raw.
const READY: &str = "\x1b[?2004h";

/// Only there to end a hang.
const HANG: Timespec = Timespec {
    tv_sec: 60,
    tv_nsec: 0,
};

struct Terminal {
    master: File,
    unread: Vec<u8>,
}

impl Terminal {
    /// What is shown up to the end of the next `wanted`.
    #[track_caller]
    fn until(&mut self, wanted: &str) -> String {
        loop {
            if let Some(at) = memchr::memmem::find(&self.unread, wanted.as_bytes()) {
                let shown: Vec<_> = self.unread.drain(..at + wanted.len()).collect();
                return String::from_utf8_lossy(&shown).into_owned();
            }
            let mut piece = [0; 4096];
            let ready = poll(&mut [PollFd::new(&self.master, PollFlags::IN)], Some(&HANG));
            assert_ne!(
                ready,
                Ok(0),
                "no {wanted:?} in {}",
                self.unread.escape_ascii()
            );
            let Ok(count @ 1..) = self.master.read(&mut piece) else {
                panic!(
                    "no {wanted:?} in {:?}",
                    String::from_utf8_lossy(&self.unread)
                );
            };
            self.unread.extend(&piece[..count]);
        }
    }

    fn press(&mut self, keys: &str) {
        self.master.write_all(keys.as_bytes()).unwrap();
    }

    /// The lines that are shown before the next prompt, and that prompt.
    #[track_caller]
    fn answer(&mut self) -> (Vec<String>, &'static str) {
        let shown = self.until(READY).replace(READY, "");
        let lines = shown.lines().skip(1).map(|line| line.trim().to_owned());
        let is_first = self.until("> ").ends_with("vox> ");
        let lines = lines.filter(|line| !line.is_empty()).collect();
        (lines, if is_first { "vox>" } else { "...>" })
    }

    /// Presses the keys, and holds what comes of that to these lines and then this prompt.
    #[track_caller]
    fn expect(&mut self, keys: &str, lines: &[&str], prompt: &str) {
        self.press(keys);
        let (shown, next) = self.answer();
        assert_eq!(
            (shown, next),
            (lines.iter().map(|&it| it.into()).collect(), prompt)
        );
    }
}

/// The history is kept in the folder. The session is ended by Ctrl-D.
fn at_a_terminal(folder: &Folder, interact: impl FnOnce(&mut Terminal)) {
    let master = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    unlockpt(&master).unwrap();
    let path = ptsname(&master, Vec::new()).unwrap().into_string().unwrap();
    fs::set_permissions(&path, Permissions::from_mode(0o666)).unwrap();
    let job = (folder
        .build(LAUNCHER, &[])
        .arg(path)
        .arg(folder.vox_for_anyone()))
    .env("TERM", "xterm")
    .env("XDG_STATE_HOME", folder.path("state"));
    let mut terminal = Terminal {
        master: master.into(),
        unread: Vec::new(),
    };
    let outcome = job.run_while(|_| {
        terminal.answer();
        interact(&mut terminal);
        terminal.press("\x04");
    });
    assert_eq!(outcome.success(), "");
}

#[test]
fn lines_continue_until_the_entry_is_complete_or_dropped() {
    at_a_terminal(&Folder::new(), |terminal| {
        terminal.expect("For each n from 1 to 2,\r", &[], "...>");
        terminal.expect("print n.\r", &["1", "2"], "vox>");
        terminal.expect("To greet.\r", &[], "...>");
        terminal.expect("Print \"hi\" without newline.\r", &[], "...>");
        terminal.expect("\r", &[], "vox>");
        terminal.expect("Print 5 add\r", &[], "...>");
        terminal.expect("6\x03", &[], "vox>");
        terminal.expect("greet\r", &["hi"], "vox>");
        let failure = "entry 4:1: cannot delete the file: is a directory";
        terminal.expect("Delete the file \".\".\r", &[failure], "vox>");
    });
}

#[test]
fn ctrl_c_stops_an_endless_loop_and_undoes_it() {
    at_a_terminal(&Folder::new(), |terminal| {
        terminal.expect("a list called items is [1].\r", &[], "vox>");
        for _ in 0..2 {
            terminal.press("Print 6 multiply 7. While true, append \"{items}\" to items, remove items's last.\r");
            terminal.until("42\r\n");
            terminal.press("\x03");
            let shown = terminal.until(READY);
            assert!(shown.contains("the entry was interrupted"), "{shown}");
            terminal.until("vox> ");
            terminal.expect("items\r", &["[1]"], "vox>");
        }
    });
}

#[test]
fn an_entry_comes_back_whole_from_the_history_of_an_earlier_session() {
    let folder = Folder::new();
    at_a_terminal(&folder, |terminal| {
        terminal.expect("Repeat 2 times,\r", &[], "...>");
        terminal.expect("print 8.\r", &["8", "8"], "vox>");
    });
    at_a_terminal(&folder, |terminal| {
        terminal.press("\x1b[A");
        terminal.until("print 8.");
        terminal.expect("\r", &["8", "8"], "vox>");
    });
}

#[test]
fn a_pasted_program_is_one_entry_and_typing_ahead_loses_nothing() {
    at_a_terminal(&Folder::new(), |terminal| {
        let program = "Print later.\r\rTo later.\r\tReturn a number, 9.";
        terminal.press(&format!("\x1b[200~{program}\x1b[201~"));
        terminal.until("number, 9.");
        terminal.expect("\r", &["9"], "vox>");
        terminal.expect("later add 1\rlater add 2\r", &["10"], "vox>");
        terminal.expect("", &["11"], "vox>");
    });
}

#[test]
fn tab_completes_names_fields_and_sentences() {
    at_a_terminal(&Folder::new(), |terminal| {
        terminal.expect(
            "A thing called crate has a number called weight is 3.\r",
            &[],
            "vox>",
        );
        terminal.expect("a number called shipment is 0.\r", &[], "vox>");
        terminal.expect("a crate called shipment.\r", &[], "vox>");
        terminal.expect("a number called 'loose ends' is 1.\r", &[], "vox>");
        terminal.expect("Incre\tshipm\t's wei\t.\r", &[], "vox>");
        terminal.expect("shipment's weight add loos\t\r", &["5"], "vox>");
    });
}
