//! What an editor is told: definitions, references, types and edits, even of a broken program.

use std::path::Path;

use vox::check::index::DefinitionKind::{self, Field, Function, Parameter, Thing, Variable};
use vox::compile::{Analysis, Options, analyse};
use vox::source::Span;

use super::Only;

struct Document {
    text: &'static str,
    analysis: Analysis,
    base: u32,
}

impl Document {
    fn new(text: &'static str) -> Self {
        let analysis = analyse(Path::new("main.vox"), &Only(text), &Options::default());
        let base = analysis.sources.files().last().unwrap().base;
        Self {
            text,
            analysis,
            base,
        }
    }

    /// Where this first stands in the text.
    fn offset(&self, words: &str) -> u32 {
        self.base + self.text.find(words).unwrap() as u32
    }

    fn line(&self, span: Span) -> usize {
        self.analysis.sources.file(span).unwrap().line(span)
    }

    /// The kind of the name that starts these words, the line that defines it, and those that use it.
    fn lookup(&self, words: &str) -> Option<(DefinitionKind, usize, Vec<usize>)> {
        let found = self.analysis.index.definition_at(self.offset(words))?;
        let uses = found.references.iter().map(|&span| self.line(span));
        Some((found.kind, self.line(found.span), uses.collect()))
    }

    /// The expression where these words start, and its type.
    fn hover(&self, words: &str) -> Option<String> {
        let (span, ty) = self.analysis.index.type_at(self.offset(words))?;
        let expression = self.analysis.sources.file(span)?.slice(span);
        Some(format!(
            "{expression}: {}",
            self.analysis.index.type_name(ty)
        ))
    }

    fn messages(&self) -> Vec<&str> {
        self.analysis
            .diagnostics
            .iter()
            .map(|it| &*it.message)
            .collect()
    }
}

const BROKEN: &str = r#"A thing called point has a number called across.
To shifted with a point called start and a number called gap.
    Set start's across to start's across add gap.
    Return a point, start.

a point called origin.
a list called trail is [origin].
Print missing add {trail's first}'s across.
a text called title is origin's shifted with 2.
Print ) title.
For each stop in trail, print shifted with stop and 1.5.
a number called gap is 1.
Increment gap.
a number called gap is 2.
"#;

#[test]
fn names_resolve_despite_errors() {
    let document = Document::new(BROKEN);
    assert_eq!(document.messages().len(), 4, "{:?}", document.messages());
    let lookup = |words| document.lookup(words);
    assert_eq!(
        lookup("point called origin"),
        Some((Thing, 1, vec![2, 4, 6]))
    );
    assert_eq!(lookup("across add"), Some((Field, 1, vec![3, 3, 8])));
    assert_eq!(
        lookup("shifted with stop"),
        Some((Function, 2, vec![9, 11]))
    );
    assert_eq!(lookup("origin]"), Some((Variable, 6, vec![7, 9])));
    assert_eq!(lookup("missing"), None);
    assert_eq!(lookup("Increment"), None);
}

#[test]
fn a_local_and_a_global_of_one_name_are_apart() {
    let document = Document::new(BROKEN);
    assert_eq!(document.lookup("gap."), Some((Parameter, 2, vec![3])));
    assert_eq!(
        document.lookup("gap is 2"),
        Some((Variable, 12, vec![13, 14]))
    );
}

#[test]
fn definitions_come_in_the_order_of_the_source() {
    let document = Document::new(BROKEN);
    let definitions = document.analysis.index.definitions().iter();
    let names: Vec<_> = definitions.map(|it| &*it.name).collect();
    assert_eq!(
        names.join(" "),
        "point across shifted start gap origin trail title stop gap"
    );
}

#[test]
fn types_are_known_within_sentences_at_fault() {
    let document = Document::new(BROKEN);
    let hover = |words| document.hover(words).unwrap();
    assert_eq!(hover("trail's first"), "trail: list");
    assert_eq!(hover("first}"), "{trail's first}: point");
    assert_eq!(hover("across.\na text"), "{trail's first}'s across: number");
    assert_eq!(hover("stop in"), "stop: point");
    assert_eq!(hover("1.5"), "1.5: float");
    assert_eq!(document.hover("missing"), None);
}

#[test]
fn a_missing_file_hides_only_its_own_names() {
    for text in [
        "see \"./absent.vox\".\na shape called box is make_box of side.\na number called n is \"x\".\nPrint n.\n",
        "see absent version \"1\" from \"./absent.lib\".\nPrint area of side.\na number called n is \"x\".\nPrint n.\n",
    ] {
        let document = Document::new(text);
        let messages = document.messages();
        assert!(messages[0].contains("absent"), "{messages:?}");
        assert_eq!(
            messages[1..],
            ["`n` is a number, so it cannot start as a text"]
        );
        assert_eq!(document.lookup("n.\n"), Some((Variable, 3, vec![4])));
    }
}

#[test]
fn applying_the_edits_mends_the_program() {
    let document = Document::new(
        r#"To slurp with a text called path.
    Return a text, path.

a float called ratio is 0.5.
Set ratio to 2.
If ratio is greater then 1, print the size of [1].
Print slurp of "x" split into lines..
"#,
    );
    let diagnostics = document.analysis.diagnostics.iter();
    let mut edits: Vec<_> = diagnostics.flat_map(|it| &it.edits).collect();
    edits.sort_by_key(|edit| edit.span);
    let mut text = document.text.to_owned();
    for edit in edits.iter().rev() {
        let file = document.analysis.sources.file(edit.span).unwrap();
        text.replace_range(file.range(edit.span), &edit.text);
    }
    let mended = r#"Set ratio to 2.0.
If ratio is greater than 1, print [1]'s size.
Print {slurp of "x"} split into lines.
"#;
    assert!(text.ends_with(mended), "{text}");
    super::assert_silent(&text);
}
