//! `vox repl`: reads an entry, compiles it, has the worker run it, and says what went wrong.

mod completion;
mod input;
mod worker;

use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::rc::Rc;

use clap::Args;
use signal_hook::consts::SIGPIPE;
use signal_hook::low_level::signal_name;
use vox::compile::Options;
use vox::repl::{Compiled, Session};
use vox::syntax::limits::SOURCE_BYTES;

use super::arguments::Reach;
use super::failure::{Context, Failure};
use super::loader::FileLoader;
use super::output;
use super::report::Reporter;
use input::{Input, Line};
use worker::{Outcome, Worker};

/// Of those that do not end with a comma. After each of them the whole entry is read again.
const MOST_LINES: usize = 1000;

const HELP: &str = "\
Enter sentences, definitions or an expression, whose value is printed.
A period ends a sentence, and a blank line ends a function and every open clause.

  Tab              Complete a name or a sentence
  Up, Ctrl-R       Bring back an earlier entry
  Ctrl-C           Drop what is being typed, or stop and undo the entry that is running
  :forget NAME...  Drop variables, functions or things
  :quit, Ctrl-D    Leave
";

#[derive(Debug, Args)]
pub struct Repl {
    #[command(flatten)]
    reach: Reach,

    /// Verify the compiler's IR after every pass
    #[arg(long)]
    verify: bool,

    /// Report a double release or a use after release, and at the end a leak
    #[arg(long)]
    check_heap: bool,
}

/// Gives the command's exit status.
pub fn repl(arguments: &Repl, reporter: &Reporter) -> Result<i32, Failure> {
    let options = Options {
        verify: arguments.verify,
        checked_heap: arguments.check_heap,
        ..arguments.reach.options()
    };
    let starting = || "cannot start the session".to_owned();
    let session = Session::new(options.clone());
    let (socket, theirs) = worker::connection().context(starting)?;
    let executable = session.worker(theirs.as_raw_fd(), &FileLoader::new(&[]));
    let executable = executable.map_err(|errors| {
        reporter.diagnostics(session.sources(), &errors);
        Failure::Reported
    })?;
    let worker = Worker::start(&executable, socket).context(starting)?;
    drop(theirs);
    let prompt = Prompt {
        input: Input::new(&options).context(starting)?,
        session,
        worker,
        reporter,
        has_failed: false,
    };
    prompt.run()
}

struct Prompt<'a> {
    input: Input,
    session: Session,
    worker: Worker,
    reporter: &'a Reporter,
    /// Whether an entry has been refused or undone.
    has_failed: bool,
}

impl Prompt<'_> {
    fn run(mut self) -> Result<i32, Failure> {
        if self.input.is_terminal() {
            let version = env!("CARGO_PKG_VERSION");
            let _ = writeln!(
                io::stderr(),
                "Vox {version}. Enter :help for help, or Ctrl-D to leave."
            );
        }
        let loader = FileLoader::new(&[]);
        while let Some(entry) = self.entry()? {
            self.input.remember(&entry);
            let words = command(&entry);
            let compiled = match words.as_ref().map(|it| (&*it[0], &it[1..])) {
                None => self.session.compile(entry, &loader),
                Some((":forget", names @ [_, ..])) => self.session.forget(names, &loader),
                Some((":quit" | ":q", [])) => break,
                Some((":help" | ":h", [])) => {
                    output::print(HELP.as_bytes())?;
                    continue;
                }
                Some(_) => {
                    self.fail("the commands are `:forget NAME...`, `:help` and `:quit`".into());
                    continue;
                }
            };
            if let Some(status) = self.carry_out(compiled)? {
                return Ok(self.status(status));
            }
        }
        let (last, waiting) = self.session.end(&loader);
        if !self.input.is_terminal() {
            self.reporter.diagnostics(self.session.sources(), &waiting);
            self.has_failed |= !waiting.is_empty();
        }
        if let Some(status) = self.carry_out(last)? {
            return Ok(self.status(status));
        }
        let status = self.worker.finish();
        let status = status.context(|| "cannot end the session".into())?;
        Ok(self.status(status))
    }

    /// `None` at the end of the input.
    fn entry(&mut self) -> Result<Option<Vec<u8>>, Failure> {
        let (mut entry, mut blank_lines, mut tries) = (Vec::new(), 0, 0);
        self.worker.take_interrupt();
        loop {
            let line = self.input.line(&self.session, &entry);
            // Where lines cannot be edited, Ctrl-C is a signal, and the terminal has dropped only its own line.
            if self.worker.take_interrupt() {
                entry.clear();
            }
            let line = match line.context(|| "cannot read the next entry".into())? {
                Line::Text(line) => line,
                Line::Cancelled => {
                    entry.clear();
                    continue;
                }
                Line::End => return Ok(Some(entry).filter(|it| !it.is_empty())),
            };
            blank_lines = if line.trim_ascii().is_empty() {
                blank_lines + 1
            } else {
                0
            };
            if blank_lines > 0 && entry.is_empty() {
                continue;
            }
            entry.extend(&line);
            if entry.len() > SOURCE_BYTES || tries > MOST_LINES {
                return Err(Failure::Because(format!(
                    "an entry has not ended within {MOST_LINES} lines or {} MiB; close what is open, or put it in a file and `see` that",
                    SOURCE_BYTES >> 20
                )));
            }
            if line.trim_ascii_end().ends_with(b",") {
                continue;
            }
            tries += 1;
            // Whoever is typing needs a way out of a text or a comment that was never closed.
            let is_insistent = blank_lines == 2 && self.input.is_terminal();
            if is_insistent || command(&entry).is_some() || self.session.is_complete(&entry) {
                return Ok(Some(entry));
            }
        }
    }

    /// Gives the worker's status if the entry has ended the session.
    fn carry_out(
        &mut self,
        Compiled { diagnostics, step }: Compiled,
    ) -> Result<Option<ExitStatus>, Failure> {
        (self.reporter).diagnostics(self.session.sources(), &diagnostics);
        let Some(step) = step else {
            self.has_failed = true;
            return Ok(None);
        };
        let mut outcome = Outcome::Finished;
        if let Some(image) = &step.image {
            let ran = self.worker.run(image, self.input.is_terminal());
            outcome = ran.context(|| "cannot run the entry".into())?;
            self.input.fresh_line();
        }
        let how = match outcome {
            Outcome::Finished => {
                self.session.commit(step);
                return Ok(None);
            }
            Outcome::Exited(status) => return Ok(Some(status)),
            Outcome::Interrupted => "was interrupted".into(),
            Outcome::Died(status) => match status.signal() {
                // Nobody is reading what is printed.
                Some(SIGPIPE) if !self.input.is_terminal() => return Ok(Some(status)),
                Some(signal) => match signal_name(signal) {
                    Some(name) => format!("was ended by {name}"),
                    None => format!("was ended by signal {signal}"),
                },
                None => "did not finish".into(),
            },
        };
        self.fail(format!(
            "the entry {how}, so every variable is as it was before it"
        ));
        Ok(None)
    }

    fn fail(&mut self, why: String) {
        self.reporter.failure(Failure::Because(why));
        self.has_failed = true;
    }

    /// At a terminal each mistake has been seen, so only a pipe's count.
    fn status(&self, worker: ExitStatus) -> i32 {
        match worker.code() {
            Some(0) => (self.has_failed && !self.input.is_terminal()).into(),
            Some(code) => code,
            None => 128 + worker.signal().unwrap_or_default(),
        }
    }
}

/// The words of an entry that starts with a colon. A name with spaces is in quotes.
fn command(entry: &[u8]) -> Option<Vec<Rc<str>>> {
    let text = str::from_utf8(entry.trim_ascii()).ok();
    let pieces = text.filter(|it| it.starts_with(':'))?.split('\'');
    let words = pieces.enumerate().flat_map(|(index, piece)| {
        piece.split(move |it: char| index % 2 == 0 && (it.is_whitespace() || ",.".contains(it)))
    });
    Some(words.filter(|it| !it.is_empty()).map(Rc::from).collect())
}
