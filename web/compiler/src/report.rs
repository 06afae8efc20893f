//! Diagnostics as plain text, for where a program's output or listing would have been.

use vox::diagnostic::Diagnostic;
use vox::source::{Position, Sources};

pub fn severity(diagnostic: &Diagnostic) -> &'static str {
    match diagnostic.is_error() {
        true => "error",
        false => "warning",
    }
}

/// Only the errors: the warnings are under the source already, and stop nothing.
pub fn write(sources: &Sources, diagnostics: &[Diagnostic]) -> String {
    let describe = |error: &Diagnostic| {
        let span = error.primary.span;
        let place = sources.file(span).map(|file| {
            let Position { line, column } = file.position(span);
            format!("{}:{line}:{column}: ", file.path.display())
        });
        let help = error.help.as_ref().map(|help| format!("  help: {help}\n"));
        let (place, help) = (place.unwrap_or_default(), help.unwrap_or_default());
        format!("{place}error: {}\n{help}", error.message)
    };
    let errors = diagnostics.iter().filter(|it| it.is_error());
    errors.map(describe).collect()
}
