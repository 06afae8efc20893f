//! The changes that a diagnostic proposes.

use super::{File, TextEdit};
use crate::diagnostic::Diagnostic;
use crate::syntax::lexer::Kind;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    /// In this file.
    pub edits: Vec<TextEdit>,
    /// Whether `vox fix` would make it too.
    pub is_certain: bool,
}

impl File<'_> {
    /// A diagnostic's own edits, or else what its help suggests.
    pub fn fix(self, diagnostic: &Diagnostic) -> Option<Fix> {
        let help = diagnostic.help.as_deref().unwrap_or(&diagnostic.message);
        let quoted = |before: &str| Some(help.split_once(before)?.1.split_once('`')?.0);
        let meant = quoted("did you mean `");
        let mut title = meant.map_or(help.to_owned(), |meant| format!("Change to `{meant}`"));
        if let Some(initial) = title.get_mut(..1) {
            initial.make_ascii_uppercase();
        }
        let edits = if !diagnostic.edits.is_empty() {
            let edits = diagnostic.edits.iter().map(|it| {
                let (range, text) = (self.range(it.span), it.text.clone());
                self.holds(it.span).then_some(TextEdit { range, text })
            });
            edits.collect::<Option<_>>()?
        } else if let Some(meant) = meant {
            vec![self.respelling(diagnostic, meant)?]
        } else {
            let sentence = format!("see {}", quoted("add `see ")?);
            title = format!("Add `{sentence}`");
            vec![self.addition_at_top(&sentence)]
        };
        Some(Fix {
            title,
            edits,
            is_certain: !diagnostic.edits.is_empty() && !diagnostic.is_guess,
        })
    }

    /// For a diagnostic about one name, which may be qualified.
    fn respelling(self, diagnostic: &Diagnostic, meant: &str) -> Option<TextEdit> {
        let (lexemes, range) = (self.lexemes(), self.range(diagnostic.primary.span));
        let within = lexemes.first_from(range.start)..lexemes.first_from(range.end);
        let last = within.clone().next_back()?;
        let is_one = within.len() == 1 || within.len() == 3 && lexemes.word_before(last, 1) == "'s";
        let is_word = matches!(
            lexemes.kind(last),
            Kind::Word | Kind::Quoted | Kind::Reserved(_)
        );
        (is_one && is_word).then(|| self.replace_name(lexemes[last].range.clone(), meant))
    }

    /// Below any comment that introduces the file, and above one that belongs to its first sentence.
    fn addition_at_top(self, sentence: &str) -> TextEdit {
        let (lexemes, text) = (self.lexemes(), self.text());
        let after_line = |offset: usize| text[offset..].find('\n').map_or(0, |at| offset + at + 1);
        let start = match lexemes.first() {
            Some(first) if first.kind == Kind::BlankLine => after_line(first.range.start),
            _ if text.starts_with("#!") => after_line(0),
            _ => 0,
        };
        let joins_others = lexemes.word(lexemes.first_from(start)) == "see";
        TextEdit {
            range: start..start,
            text: format!("{sentence}{}", if joins_others { "\n" } else { "\n\n" }),
        }
    }
}
