//! What colour each part of a file takes.

use std::ops::Range;

use super::{File, forms};
use crate::check::BUILT_IN_TYPES;
use crate::check::index::DefinitionKind;
use crate::syntax::lexer::Kind;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Highlight {
    pub range: Range<usize>,
    pub kind: HighlightKind,
    pub is_definition: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HighlightKind {
    Keyword,
    Comment,
    Text,
    Number,
    Operator,
    Type,
    Thing,
    Choice,
    Option,
    Function,
    Parameter,
    Variable,
    Property,
    Module,
}

impl HighlightKind {
    /// What editors call each, in the order of the variants.
    #[rustfmt::skip]
    pub const NAMES: [&str; Self::Module as usize + 1] = [
        "keyword", "comment", "string", "number", "operator", "type", "struct", "enum", "enumMember",
        "function", "parameter", "variable", "property", "namespace",
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl From<DefinitionKind> for HighlightKind {
    fn from(kind: DefinitionKind) -> Self {
        match kind {
            DefinitionKind::Variable => Self::Variable,
            DefinitionKind::Parameter => Self::Parameter,
            DefinitionKind::Function => Self::Function,
            DefinitionKind::Thing => Self::Thing,
            DefinitionKind::Choice => Self::Choice,
            DefinitionKind::Field => Self::Property,
            DefinitionKind::Option => Self::Option,
        }
    }
}

impl File<'_> {
    /// In order. None overlaps another, is empty, or spans lines.
    pub fn highlights(self) -> Vec<Highlight> {
        let lexemes = self.lexemes();
        let is_sound = self.program.errors().next().is_none();
        let mut all = Vec::new();
        let mut add = |range: &Range<usize>, kind, is_definition| {
            let mut start = range.start;
            for line in self.text()[range.clone()].split('\n') {
                let range = start..start + line.len();
                start = range.end + 1;
                all.extend((!line.is_empty()).then_some(Highlight {
                    range,
                    kind,
                    is_definition,
                }));
            }
        };
        for (index, lexeme) in lexemes.iter().enumerate() {
            if let Some(name) = self.name_of(index).filter(|_| lexeme.kind != Kind::Text) {
                let kind = self.program.definition(name.definition).kind;
                add(&lexeme.range, kind.into(), name.is_definition);
            } else if let Some(kind) = self.kind_of_other(index, is_sound) {
                add(&lexeme.range, kind, false);
            }
        }
        for comment in &lexemes.comments {
            add(comment, HighlightKind::Comment, false);
        }
        all.sort_by_key(|it| it.range.start);
        all
    }

    /// For a lexeme that is none of the program's names. If that `is_sound`, any such word is grammar.
    fn kind_of_other(self, index: usize, is_sound: bool) -> Option<HighlightKind> {
        let lexemes = self.lexemes();
        let (word, before) = (lexemes.word(index), lexemes.word_before(index, 1));
        let is_type = (BUILT_IN_TYPES.contains(&word)
            || matches!(word, "int" | "tuple" | "channel"))
            && matches!(before, "a" | "an" | "as" | "changeable");
        let is_operator = matches!(word, "add" | "subtract" | "multiply" | "divide" | "modulo")
            || word.starts_with("bit-");
        Some(match lexemes.kind(index) {
            Kind::Text => HighlightKind::Text,
            Kind::Number | Kind::Character => HighlightKind::Number,
            Kind::Symbol if lexemes[index].in_hole && matches!(word, "{" | "}") => {
                HighlightKind::Operator
            }
            Kind::Word | Kind::Quoted if self.module_at(index).is_some() => HighlightKind::Module,
            Kind::Word | Kind::Quoted | Kind::Reserved(_) if before == "'s" => {
                HighlightKind::Property
            }
            Kind::Word | Kind::Reserved(_) if is_type => HighlightKind::Type,
            Kind::Reserved(_) if is_operator => HighlightKind::Operator,
            Kind::Reserved(_) => HighlightKind::Keyword,
            Kind::Word if word != "_" && (is_sound || forms::has_word(word)) => {
                HighlightKind::Keyword
            }
            Kind::Word | Kind::Quoted | Kind::Qualified => HighlightKind::Variable,
            Kind::Symbol | Kind::Possessive | Kind::BlankLine | Kind::Invalid | Kind::End => {
                return None;
            }
        })
    }
}
