//! Diagnostics for editors: every one, each on a line of its own.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::iter;

use serde_json::{Value, json};
use vox::diagnostic::{Diagnostic, Edit, Label};
use vox::source::{Position, Sources, Span};

use super::{printable, severity_word};

pub fn write_short(
    stream: &mut dyn Write,
    sources: &Sources,
    diagnostics: &[Diagnostic],
) -> io::Result<()> {
    let positions = positions(sources, diagnostics);
    for diagnostic in diagnostics {
        let span = diagnostic.primary.span;
        if let Some(file) = sources.file(span) {
            let Position { line, column } = positions[&span.start];
            let path = printable(&file.path.to_string_lossy());
            write!(stream, "{path}:{line}:{column}: ")?;
        }
        let (severity, message) = (severity_word(diagnostic), printable(&diagnostic.message));
        writeln!(stream, "{severity}: {message}")?;
    }
    Ok(())
}

pub fn write_json(
    stream: &mut dyn Write,
    sources: &Sources,
    diagnostics: &[Diagnostic],
) -> io::Result<()> {
    let positions = positions(sources, diagnostics);
    let place = |span: Span, key: &str, text: &str| {
        let file = sources.file(span);
        let start = positions.get(&span.start);
        let end = positions.get(&span.end);
        json!({
            "file": file.map(|file| file.path.to_string_lossy()),
            "line": start.map(|start| start.line),
            "column": start.map(|start| start.column),
            "end_line": end.map(|end| end.line),
            "end_column": end.map(|end| end.column),
            key: text,
        })
    };
    let labelled = |label: &Label| place(label.span, "label", &label.text);
    let edit = |edit: &Edit| place(edit.span, "text", &edit.text);
    for diagnostic in diagnostics {
        let mut object = labelled(&diagnostic.primary);
        object["severity"] = json!(severity_word(diagnostic));
        object["message"] = json!(diagnostic.message);
        object["help"] = json!(diagnostic.help);
        object["related"] = Value::from_iter(diagnostic.related.iter().map(labelled));
        for (key, is_guess) in [("edits", false), ("guess", true)] {
            let edits = diagnostic
                .edits
                .iter()
                .filter(|_| diagnostic.is_guess == is_guess);
            object[key] = Value::from_iter(edits.map(edit));
        }
        writeln!(stream, "{object}")?;
    }
    Ok(())
}

/// The position of both ends of every label and edit, by offset. Each column is counted on from the one
/// before, so that many errors on one long line do not take quadratic time.
fn positions(sources: &Sources, diagnostics: &[Diagnostic]) -> BTreeMap<u32, Position> {
    let labels = diagnostics
        .iter()
        .flat_map(|diagnostic| iter::once(&diagnostic.primary).chain(&diagnostic.related));
    let edits = diagnostics.iter().flat_map(|diagnostic| &diagnostic.edits);
    let spans = labels
        .map(|label| label.span)
        .chain(edits.map(|edit| edit.span));
    let mut offsets: Vec<u32> = spans.flat_map(|span| [span.start, span.end]).collect();
    offsets.sort_unstable();

    let mut positions: BTreeMap<u32, Position> = BTreeMap::new();
    for end in offsets {
        let here = Span { start: end, end };
        let Some(file) = sources.file(here) else {
            continue;
        };
        let line = file.line(here);
        let position = match positions.last_key_value() {
            Some((&start, before)) if start >= file.base && before.line == line => {
                let column = before.column + file.slice(Span { start, end }).chars().count();
                Position { line, column }
            }
            _ => file.position(here),
        };
        positions.insert(end, position);
    }
    positions
}
