//! Each of the page's requests, put to `vox::ide` or `vox::compile`. `src/compiler/protocol.ts` gives
//! the shapes of both request and answer.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};
use vox::abi::Machine;
use vox::compile::{Options, Product, compile};
use vox::diagnostic::Diagnostic;
use vox::ide::{CompletionKind, File, HighlightKind, Program, TextEdit};
use vox::source::{Loaded, Loader};

use crate::report;

#[derive(Deserialize)]
pub struct Request {
    kind: Kind,
    #[serde(default)]
    subject: Subject,
    #[serde(default)]
    offset: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Targets,
    Analyse,
    Hover,
    Complete,
    Format,
    Executable,
    Assembly,
}

#[derive(Default, Deserialize, PartialEq)]
struct Subject {
    path: PathBuf,
    source: String,
    target: String,
}

impl Subject {
    /// Those of `vox --target TARGET`, so that the bytes are the same.
    fn options(&self) -> Options {
        let machine = Machine::ALL.into_iter().find(|it| it.name() == self.target);
        Options {
            machine: machine.unwrap_or_default(),
            ..Options::default()
        }
    }

    fn build(&self, product: Product) -> (Value, Option<Vec<u8>>) {
        let built = compile(&self.path, self, &self.options(), &[product]);
        let report = report::write(&built.sources, &built.diagnostics);
        let product = built.outputs.and_then(|mut outputs| outputs.pop());
        (json!({ "report": report, "product": null }), product)
    }
}

impl Loader for Subject {
    fn load(&self, path: &Path) -> io::Result<Loaded> {
        let why = "the playground has only this file and the standard modules";
        match path == self.path {
            true => Ok(Loaded {
                identity: path.to_owned(),
                bytes: self.source.clone().into_bytes(),
            }),
            false => Err(io::Error::new(io::ErrorKind::NotFound, why)),
        }
    }
}

/// Keeps the last analysis, since most questions are about the same text as the one before.
#[derive(Default)]
pub struct Session(Option<(Subject, Program)>);

impl Session {
    pub fn answer(&mut self, request: Request) -> (Value, Option<Vec<u8>>) {
        let (subject, offset) = (request.subject, request.offset);
        let json = match request.kind {
            Kind::Executable => return subject.build(Product::Executable),
            Kind::Assembly => return subject.build(Product::Assembly),
            Kind::Targets => json!(Machine::ALL.map(Machine::name)),
            Kind::Analyse => self.open(subject).analysis(),
            Kind::Hover => self.open(subject).hover(offset),
            Kind::Complete => self.open(subject).completions(offset),
            Kind::Format => self.open(subject).formatting(),
        };
        (json, None)
    }

    fn open(&mut self, subject: Subject) -> Document<'_> {
        self.0.take_if(|(last, _)| *last != subject);
        let (subject, program) = self.0.get_or_insert_with(|| {
            let program = Program::new(&subject.path, &subject, &subject.options());
            (subject, program)
        });
        Document {
            file: program.root(),
            start: usize::from(subject.source.starts_with('\u{feff}')),
        }
    }
}

/// A file, with its offsets counted as the page counts them.
struct Document<'a> {
    file: File<'a>,
    /// The page's offset of the file's text, which leaves out a byte-order mark.
    start: usize,
}

impl Document<'_> {
    fn byte_at(&self, offset: usize) -> usize {
        (self.file.lines()).from_utf16(offset.saturating_sub(self.start))
    }

    /// Adds `from` and `to` to an object.
    fn placed(&self, range: &Range<usize>, mut object: Value) -> Value {
        let units = |offset| self.start + self.file.lines().to_utf16(offset);
        object["from"] = units(range.start).into();
        object["to"] = units(range.end).into();
        object
    }

    fn edits(&self, edits: &[TextEdit]) -> Value {
        let edit = |it: &TextEdit| self.placed(&it.range, json!({ "insert": it.text }));
        edits.iter().map(edit).collect()
    }

    fn analysis(&self) -> Value {
        let highlights = self.file.highlights().into_iter();
        let highlights =
            highlights.map(|it| self.placed(&it.range, json!({ "kind": it.kind.name() })));
        let problems = self
            .file
            .diagnostics()
            .into_iter()
            .map(|it| self.problem(it));
        json!({ "highlights": Value::from_iter(highlights), "problems": Value::from_iter(problems) })
    }

    fn problem(&self, diagnostic: &Diagnostic) -> Value {
        let file = self.file;
        let related = diagnostic.related.iter().filter_map(|label| {
            let range = Some(file.range(label.span)).filter(|it| *it != (0..0))?;
            let line = file.lines().position(range.start).line + 1;
            Some(format!("line {line}: {}", label.text))
        });
        let label = Some(diagnostic.primary.text.clone()).filter(|it| !it.is_empty());
        let notes = label
            .into_iter()
            .chain(related)
            .chain(diagnostic.help.clone());
        let problem = json!({
            "severity": report::severity(diagnostic),
            "message": diagnostic.message,
            "notes": Value::from_iter(notes),
            "fix": self.edits(&file.fix(diagnostic).map(|fix| fix.edits).unwrap_or_default()),
        });
        self.placed(&file.range(diagnostic.primary.span), problem)
    }

    fn hover(&self, offset: usize) -> Value {
        let hover = self.file.hover(self.byte_at(offset));
        let hover =
            hover.map(|it| self.placed(&it.range, json!({ "code": it.code, "markdown": it.text })));
        hover.unwrap_or_default()
    }

    fn completions(&self, offset: usize) -> Value {
        let found = self.file.completions(self.byte_at(offset));
        let items = found.items.iter().map(|item| {
            let kind = match item.kind {
                CompletionKind::Name(kind) => kind.into(),
                CompletionKind::Property => HighlightKind::Property,
                CompletionKind::Type => HighlightKind::Type,
                CompletionKind::Module => HighlightKind::Module,
                CompletionKind::Phrase => HighlightKind::Keyword,
            };
            json!({
                "label": item.label,
                "kind": kind.name(),
                "detail": item.detail,
                "markdown": item.docs,
                "text": item.text,
                "snippet": item.snippet,
            })
        });
        self.placed(&found.range, json!({ "items": Value::from_iter(items) }))
    }

    fn formatting(&self) -> Value {
        let edits = self.file.formatting_edits();
        edits.map(|it| self.edits(&it)).unwrap_or_default()
    }
}
