//! Where the lines come from: a terminal, with editing and history, or else a pipe or a file.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::{env, fs};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{Behavior, CompletionType, Config, Editor};
use signal_hook::consts::SIGINT;
use vox::compile::Options;
use vox::repl::Session;
use vox::syntax::limits::SOURCE_BYTES;

use super::completion::Completion;

const PROMPT: &str = "vox> ";
const CONTINUATION: &str = "...> ";
const HISTORY_LENGTH: usize = 1000;

pub enum Input {
    Terminal(Box<Editor<Completion, FileHistory>>),
    /// While this is set, Ctrl-C ends the command, as it does any other that waits for a pipe.
    Stream(Arc<AtomicBool>),
}

pub enum Line {
    /// With its newline.
    Text(Vec<u8>),
    /// Ctrl-C: the entry that was being typed is dropped.
    Cancelled,
    End,
}

impl Input {
    pub fn new(options: &Options) -> io::Result<Input> {
        if !io::stdin().is_terminal() {
            let is_waiting = Arc::default();
            signal_hook::flag::register_conditional_default(SIGINT, Arc::clone(&is_waiting))?;
            return Ok(Input::Stream(is_waiting));
        }
        // The prompts stay on the terminal if what is printed goes elsewhere.
        let behaviour = match io::stdout().is_terminal() {
            true => Behavior::Stdio,
            false => Behavior::PreferTerm,
        };
        let config = Config::builder()
            .behavior(behaviour)
            .completion_type(CompletionType::List)
            .max_history_size(HISTORY_LENGTH);
        let editor = config.and_then(|it| Editor::with_config(it.build()));
        let mut editor = editor.map_err(io::Error::other)?;
        let (options, before) = (options.clone(), String::new());
        editor.set_helper(Some(Completion { options, before }));
        // A first session has no history.
        let _ = history_file().map(|path| editor.load_history(&path));
        Ok(Input::Terminal(editor.into()))
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self, Input::Terminal(_))
    }

    /// `before` is the earlier lines of the entry.
    pub fn line(&mut self, session: &Session, before: &[u8]) -> io::Result<Line> {
        let editor = match self {
            Input::Terminal(editor) => editor,
            Input::Stream(is_waiting) => {
                is_waiting.store(true, SeqCst);
                let line = unbuffered_line();
                is_waiting.store(false, SeqCst);
                return line;
            }
        };
        if let Some(completion) = editor.helper_mut() {
            completion.before = session.outline() + &String::from_utf8_lossy(before);
        }
        match editor.readline(if before.is_empty() {
            PROMPT
        } else {
            CONTINUATION
        }) {
            Ok(line) => Ok(Line::Text((line + "\n").into())),
            Err(ReadlineError::Interrupted) => Ok(Line::Cancelled),
            Err(ReadlineError::Eof) => Ok(Line::End),
            Err(ReadlineError::Io(error)) if error.kind() == ErrorKind::InvalidData => {
                Ok(Line::Cancelled)
            }
            Err(error) => Err(io::Error::other(error)),
        }
    }

    /// Adds an entry to the history, and to its file at once, since a session may never end well.
    pub fn remember(&mut self, entry: &[u8]) {
        let Input::Terminal(editor) = self else {
            return;
        };
        let added = editor.add_history_entry(String::from_utf8_lossy(entry).trim_end());
        // A session is of use even where its history cannot be kept.
        if let (Ok(true), Some(path)) = (added, history_file()) {
            let mut folders = fs::DirBuilder::new();
            let _ = (path.parent()).map(|it| folders.recursive(true).mode(0o700).create(it));
            let _ = editor.append_history(&path);
        }
    }

    /// Starts a new line unless the cursor is at the start of one, so that the prompt erases nothing that
    /// was printed. A line's worth of spaces wraps in just that case.
    pub fn fresh_line(&self) {
        let mut screen = io::stdout();
        if let (true, Ok(size)) = (self.is_terminal(), rustix::termios::tcgetwinsize(&screen)) {
            let _ = write!(screen, "{:1$}\r", "", size.ws_col.into()).and_then(|()| screen.flush());
        }
    }
}

fn history_file() -> Option<PathBuf> {
    let given = env::var_os("XDG_STATE_HOME").map(PathBuf::from);
    let usual = || Some(PathBuf::from(env::var_os("HOME")?).join(".local/state"));
    let folder = given.filter(|it| it.is_absolute()).or_else(usual)?;
    Some(folder.join("vox/history"))
}

/// Reads a byte at a time, as a shell does, so that an entry which reads standard input gets the lines
/// that follow it.
fn unbuffered_line() -> io::Result<Line> {
    let (input, mut line, mut byte) = (io::stdin(), Vec::new(), [0]);
    while line.last() != Some(&b'\n') {
        match rustix::io::read(&input, &mut byte) {
            Ok(0) if line.is_empty() => return Ok(Line::End),
            Ok(0) => line.push(b'\n'),
            Ok(_) if line.len() > SOURCE_BYTES => {
                let limit = SOURCE_BYTES >> 20;
                return Err(io::Error::other(format!(
                    "a line is longer than {limit} MiB"
                )));
            }
            Ok(_) => line.extend(byte),
            Err(Errno::AGAIN) => drop(poll(&mut [PollFd::new(&input, PollFlags::IN)], None)),
            Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(Line::Text(line))
}
