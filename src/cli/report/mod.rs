//! Writes diagnostics to standard error, for people or for editors.

mod excerpt;
mod human;
mod machine;

use std::io::{self, BufWriter, Write};

use vox::diagnostic::Diagnostic;
use vox::source::{Sources, Span};

use super::arguments::MessageFormat;
use super::failure::Failure;

pub struct Reporter {
    format: MessageFormat,
}

impl Reporter {
    pub fn new(format: MessageFormat) -> Self {
        Self { format }
    }

    pub fn diagnostics(&self, sources: &Sources, diagnostics: &[Diagnostic]) {
        if diagnostics.is_empty() {
            return;
        }
        let mut stream = BufWriter::new(io::stderr().lock());
        let write = match self.format {
            MessageFormat::Human => human::write,
            MessageFormat::Short => machine::write_short,
            MessageFormat::Json => machine::write_json,
        };
        // If standard error cannot be written, there is nowhere left to say so.
        let _ = write(&mut stream, sources, diagnostics).and_then(|()| stream.flush());
    }

    pub fn failure(&self, failure: Failure) {
        match failure {
            Failure::Reported => {}
            Failure::Because(why) => {
                let diagnostic = Diagnostic::error(Span::default(), why);
                self.diagnostics(&Sources::default(), &[diagnostic]);
            }
        }
    }

    /// The text that `--dump-after` asked for.
    pub fn dump(&self, text: &str) {
        let _ = io::stderr().write_all(text.as_bytes());
    }

    /// A line of progress for `--verbose`.
    pub fn note(&self, line: &str) {
        let _ = writeln!(io::stderr(), "vox: {}", printable(line));
    }

    /// Attempts every item, reporting each failure as it comes, and fails if any did.
    pub fn try_each<T>(
        &self,
        items: &[T],
        attempt: impl Fn(&T) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let mut outcome = Ok(());
        for failure in items.iter().filter_map(|item| attempt(item).err()) {
            self.failure(failure);
            outcome = Err(Failure::Reported);
        }
        outcome
    }
}

fn severity_word(diagnostic: &Diagnostic) -> &'static str {
    if diagnostic.is_error() {
        "error"
    } else {
        "warning"
    }
}

/// One line of `text` with nothing in it that a terminal would obey rather than show.
pub fn printable(text: &str) -> String {
    let reorders =
        |character| matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let shown = |character: char| match character {
        '\t' => character,
        '\n' | '\r' => ' ',
        _ if character.is_control() || reorders(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(shown).collect()
}
