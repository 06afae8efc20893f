//! Diagnostics for people, drawn by miette.

use std::fmt::{self, Display};
use std::io::{self, IsTerminal, Write};
use std::{env, error};

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode, ThemeStyles};
use vox::diagnostic::{Diagnostic, Severity};
use vox::source::Sources;

use super::excerpt::Excerpt;
use super::{printable, severity_word};

/// Nobody reads further than this; the editors' formats give the rest.
const MOST_SHOWN: usize = 100;
/// In characters. Only a message that quotes an absurd name or text is this long.
const LONGEST_MESSAGE_LINE: usize = 600;

pub fn write(
    stream: &mut dyn Write,
    sources: &Sources,
    diagnostics: &[Diagnostic],
) -> io::Result<()> {
    let handler = handler();
    let errors = diagnostics.iter().filter(|each| each.is_error()).count();
    // Warnings never crowd out an error.
    let mut room_for_warnings = 0..MOST_SHOWN.saturating_sub(errors);
    let shown = diagnostics
        .iter()
        .filter(|each| each.is_error() || room_for_warnings.next().is_some());

    for (index, diagnostic) in shown.take(MOST_SHOWN).enumerate() {
        if index > 0 {
            writeln!(stream)?;
        }
        let excerpt = Excerpt::new(sources, diagnostic);
        if excerpt.is_empty() {
            let message = printable(&diagnostic.message);
            writeln!(stream, "{}: {message}", severity_word(diagnostic))?;
            continue;
        }
        let mut text = String::new();
        handler
            .render_report(
                &mut text,
                &Report {
                    diagnostic,
                    excerpt,
                },
            )
            .map_err(io::Error::other)?;
        // miette indents everything by two, which only a heading does not need.
        for line in text.trim_start().lines() {
            writeln!(stream, "{}", line.trim_end())?;
        }
    }
    if diagnostics.len() > MOST_SHOWN {
        let all = diagnostics.len();
        let rest = "--message-format=short lists them all";
        writeln!(
            stream,
            "\nThese are {MOST_SHOWN} of {all} messages; {rest}."
        )?;
    }
    Ok(())
}

fn handler() -> GraphicalReportHandler {
    let terminal = io::stderr().is_terminal();
    let declined = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || env::var_os("TERM").is_some_and(|name| name == "dumb");
    let mut theme = GraphicalTheme::unicode_nocolor();
    if terminal && !declined {
        theme.styles = ThemeStyles::ansi();
    }
    theme.characters.error = "error:".into();
    theme.characters.warning = "warning:".into();
    // A rule under one character is easy to miss.
    theme.characters.underline = '^';
    theme.characters.underbar = '^';
    // Lines are wrapped only for a screen, so that a log can be searched for a phrase.
    let columns = rustix::termios::tcgetwinsize(io::stderr()).map_or(0, |size| size.ws_col);
    GraphicalReportHandler::new_themed(theme)
        .with_wrap_lines(columns > 0)
        .with_width(usize::from(columns).max(40))
        .with_break_words(false)
}

/// Text from a diagnostic, which may quote the source, made safe and short enough to show.
pub fn readable(text: &str) -> String {
    let shortened = |line: &str| match line.char_indices().nth(LONGEST_MESSAGE_LINE) {
        Some((end, _)) => printable(&line[..end]) + "…",
        None => printable(line),
    };
    text.lines().map(shortened).collect::<Vec<_>>().join("\n")
}

#[derive(Debug)]
struct Report<'a> {
    diagnostic: &'a Diagnostic,
    excerpt: Excerpt,
}

impl Display for Report<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&readable(&self.diagnostic.message))
    }
}

impl error::Error for Report<'_> {}

impl miette::Diagnostic for Report<'_> {
    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.diagnostic.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
        })
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(readable(self.diagnostic.help.as_ref()?)))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.excerpt)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.excerpt.labels()))
    }
}
