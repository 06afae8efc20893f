//! Reads the entries of `vox repl`. Each is a source of its own, and together they are one open module.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Reader;
use crate::diagnostic::Diagnostic;
use crate::source::{Loader, SourceFile, Sources, Span};
use crate::syntax::ast::{Access, Expression, Item, Module, Statement, StatementKind};
use crate::syntax::decode::decode;
use crate::syntax::indentation;
use crate::syntax::limits::SOURCE_BYTES;
use crate::syntax::parser::{OwnNames, Parser, See, Source, TopLevel, leave_open};

/// What the entries so far mean for how the next is read.
#[derive(Clone)]
pub struct Entries {
    seen: FxHashMap<PathBuf, usize>,
    given: FxHashMap<usize, OwnNames>,
    /// The first is the prompt's.
    modules: Vec<Module>,
    /// The text of each `see` that has been entered.
    pub sees: Vec<Span>,
    names: OwnNames,
    /// Whether the last ended with an `If` that has no `Otherwise`.
    is_continuable: bool,
}

#[derive(Default)]
pub struct Entry {
    /// With those of the files that it sees. Each of its own has the span of all its text.
    pub items: Vec<(Item, Option<Span>)>,
    /// The sentence whose value is to be printed.
    pub echoed: Option<Span>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Entries {
    pub fn new(sources: &mut Sources) -> Self {
        let name = "the prompt";
        let span = Span::within(sources.add(name.into(), "".into()).base, 0..0);
        Entries {
            seen: FxHashMap::default(),
            given: FxHashMap::default(),
            modules: vec![Module::new(span, name.into(), Access::Open)],
            sees: Vec::new(),
            names: OwnNames::default(),
            is_continuable: false,
        }
    }

    pub fn modules(&self) -> Vec<Rc<Module>> {
        self.modules.iter().cloned().map(Rc::new).collect()
    }

    fn parser<'a>(&self, file: &'a SourceFile) -> Parser<'a> {
        Parser::new(file, 0..file.text.len()).after(&self.names, &self.modules[0].sees)
    }

    /// Whether these whole lines are an entry: an expression, or text after which nothing is open.
    pub fn is_complete(&self, lines: &[u8]) -> bool {
        const NEXT: &str = "Print 0.";
        let mut sources = Sources::default();
        let Ok(file) = decode(Path::new(""), lines.to_vec(), &mut sources) else {
            return true;
        };
        let parser = self.parser(&file);
        if parser.is_bare_exit() || parser.sole_expression().is_ok() {
            return true;
        }
        let longer = sources.add(PathBuf::new(), format!("{}{NEXT}", file.text).into());
        let next = longer.base + file.text.len() as u32;
        self.parser(&longer).ends_before(next)
    }

    /// Reads the next entry, which messages call by `name`, and takes it in.
    pub fn read(
        &mut self,
        name: &Path,
        bytes: Vec<u8>,
        loader: &dyn Loader,
        sources: &mut Sources,
    ) -> Entry {
        let file = match bytes.len() {
            ..=SOURCE_BYTES => decode(name, bytes, sources),
            _ => {
                let limit = SOURCE_BYTES >> 20;
                let message = format!("this entry is past the limit of {limit} MiB of source");
                Err(Diagnostic::error(Span::default(), message))
            }
        };
        let file = match file {
            Ok(file) => file,
            Err(error) => return Entry::refused(vec![error]),
        };
        let parser = self.parser(&file);
        let (is_sentence, is_exit) = (parser.ends_with_period(), parser.is_bare_exit());
        let mut entry = match parser.sole_expression() {
            Ok((value, warnings)) if !is_sentence && !is_exit => Entry::echoing(value, warnings),
            expression => {
                let sentences = self.sentences(&file, loader, sources);
                match (first_error(&sentences.diagnostics), expression) {
                    (Some(_), Ok((value, warnings))) => Entry::echoing(value, warnings),
                    // The reading that got further is the one that was meant.
                    (Some(at), Err(errors)) if first_error(&errors) > Some(at) => {
                        Entry::refused(errors)
                    }
                    _ => sentences,
                }
            }
        };
        self.is_continuable = match entry.items.last_mut() {
            Some((Item::Statement(last), Some(_))) => leave_open(last),
            _ => false,
        };
        entry
    }

    fn sentences(
        &mut self,
        file: &SourceFile,
        loader: &dyn Loader,
        sources: &mut Sources,
    ) -> Entry {
        let mut parser = self.parser(file);
        let mut reader = Reader {
            seen: std::mem::take(&mut self.seen),
            given: std::mem::take(&mut self.given),
            modules: std::mem::take(&mut self.modules),
            ..Reader::new(loader, sources)
        };
        let mut entry = Entry::default();
        let rest = self.is_continuable.then(|| parser.rest_of_conditional());
        let mut next = (rest.flatten().map(Item::Statement).map(TopLevel::Item))
            .or_else(|| parser.top_level());
        let mut start = file.base;
        while let Some(found) = next {
            let end = parser.read_so_far().end;
            let text = Span { start, end };
            match found {
                TopLevel::See(see) => {
                    self.sees.push(text);
                    reader.follow_from_prompt(see, file, parser.own_names());
                    let seen = reader.program.items.drain(..);
                    entry.items.extend(seen.map(|item| (item, None)));
                }
                TopLevel::Item(item) => entry.items.push((item, Some(text))),
                TopLevel::Offer(names) => entry.diagnostics.extend(
                    (names.first()).map(|it| out_of_place(it.span, "nothing can be offered")),
                ),
                TopLevel::Test(test) => entry.diagnostics.push(
                    Diagnostic::warning(test.header, "a test is left out at the prompt")
                        .help("enter its sentences by themselves; `Expect` works here"),
                ),
            }
            (start, next) = (end, parser.top_level());
        }
        (self.seen, self.given, self.modules) = (reader.seen, reader.given, reader.modules);
        self.names = std::mem::take(parser.own_names());

        let (outline, mut diagnostics) = parser.finish();
        if first_error(&diagnostics).is_none() {
            diagnostics.extend(indentation::warnings(file, &outline));
        }
        diagnostics.extend(entry.items.iter().filter_map(|(item, own)| {
            match item {
                Item::Import(import) => Some(
                    out_of_place(import.library.span, "a shared library cannot be seen")
                        .help("see its source instead, as in `see \"./shapes.vox\".`"),
                ),
                Item::Library(library) if own.is_some() => {
                    Some(out_of_place(library.span, "a library cannot be started"))
                }
                _ => None,
            }
        }));
        entry.diagnostics.extend(diagnostics);
        entry.diagnostics.extend(reader.diagnostics);
        if let [(Item::Statement(only), Some(_))] = &entry.items[..] {
            entry.echoed = matches!(only.kind, StatementKind::Evaluate(_)).then_some(only.span);
        }
        entry
    }
}

impl Reader<'_> {
    fn follow_from_prompt(&mut self, see: See, file: &SourceFile, names: &mut OwnNames) {
        let path = match &see.source {
            Source::File(path) => Some(path.span),
            Source::Standard(_) => None,
        };
        let before = self.modules[0].sees.len();
        self.follow(see, file, 0, names, 0);
        if let (earlier, [now]) = self.modules[0].sees.split_at(before)
            && let Some(path) = path.filter(|_| earlier.iter().any(|it| it.module == now.module))
        {
            let warning = Diagnostic::warning(path, "this file is not read again");
            let help = "to take in a change, enter the new definition here, or start a new session";
            self.diagnostics.push(warning.help(help));
        }
    }
}

impl Entry {
    fn refused(diagnostics: Vec<Diagnostic>) -> Entry {
        Entry {
            diagnostics,
            ..Entry::default()
        }
    }

    fn echoing(value: Expression, diagnostics: Vec<Diagnostic>) -> Entry {
        let (span, kind) = (value.span, StatementKind::Evaluate(value.into()));
        Entry {
            items: vec![(Item::Statement(Statement { span, kind }), Some(span))],
            echoed: Some(span),
            diagnostics,
        }
    }
}

fn first_error(diagnostics: &[Diagnostic]) -> Option<u32> {
    let errors = diagnostics.iter().filter(|it| it.is_error());
    errors.map(|it| it.primary.span.start).min()
}

fn out_of_place(span: Span, what: &str) -> Diagnostic {
    Diagnostic::error(span, format!("{what} at the prompt"))
}
