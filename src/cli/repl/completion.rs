//! What Tab offers: what an editor would, in a file that holds the session's outline and then the entry.

use std::io;
use std::path::Path;

use rustyline::completion::{Completer, Pair};
use rustyline::{Context, Helper, highlight, hint, validate};
use vox::compile::Options;
use vox::ide;
use vox::source::{Loaded, Loader};

use crate::cli::loader::FileLoader;

const NAME: &str = "the entry";
const INDENT: &str = "    ";

pub struct Completion {
    pub options: Options,
    /// All that comes before the line which is being typed.
    pub before: String,
}

struct Text(String);

impl Loader for Text {
    fn load(&self, path: &Path) -> io::Result<Loaded> {
        if path != Path::new(NAME) {
            return FileLoader::new(&[]).load(path);
        }
        let (identity, bytes) = (path.into(), self.0.clone().into());
        Ok(Loaded { identity, bytes })
    }
}

impl Completer for Completion {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let pair = |display, replacement| Pair {
            display,
            replacement,
        };
        let typed = &line[..at];
        if typed.rsplit('\n').take(1).all(|it| it.trim().is_empty()) {
            return Ok((at, vec![pair(String::new(), INDENT.into())]));
        }
        let text = Text(format!("{}{typed}", self.before));
        let program = ide::Program::new(Path::new(NAME), &text, &self.options);
        let (file, end) = (program.root(), program.root().text().len());
        let completions = file.completions(end);
        let word = file.text().get(completions.range.start..);
        let Some(start) = word.and_then(|word| Some(typed.strip_suffix(word)?.len())) else {
            return Ok((at, Vec::new()));
        };
        let word = typed[start..].to_lowercase();
        let fits = |it: &ide::Completion| {
            let text = it.text.to_lowercase();
            text.starts_with(&word) || text.trim_start_matches('\'').starts_with(&word)
        };
        let fitting = completions.items.into_iter().filter(fits);
        Ok((start, fitting.map(|it| pair(it.label, it.text)).collect()))
    }
}

impl hint::Hinter for Completion {
    type Hint = String;
}
impl highlight::Highlighter for Completion {}
impl validate::Validator for Completion {}
impl Helper for Completion {}
