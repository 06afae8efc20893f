//! Each name in a file, with what it stands for.

use std::ops::Range;

use super::{File, touches};
use crate::check::index::{Definition, DefinitionId, DefinitionKind};
use crate::syntax::ast::Seen;
use crate::syntax::lexer::Kind;
use crate::syntax::outline::ClauseKind;

#[derive(Clone, Debug)]
pub struct Occurrence {
    /// With any quotes, and without any module.
    pub range: Range<usize>,
    pub definition: DefinitionId,
    pub is_definition: bool,
}

impl<'a> File<'a> {
    /// Where the name at this offset is defined, or the file that a `see` or a module's name stands for.
    pub fn definition(self, offset: usize) -> Option<(File<'a>, Range<usize>)> {
        let program = self.program;
        let span = match self.name_at(offset) {
            Some(name) => program.definition(name.definition).span,
            None => {
                let seen = self.module_at(self.lexemes().at(self.clamp(offset))?)?;
                program.analysis.ast.modules[seen.module].span.before()
            }
        };
        program.file_at(span).map(|file| (file, file.range(span)))
    }

    /// Each place in this file that names the same as the one at this offset, and whether it defines it.
    pub fn occurrences(self, offset: usize) -> Vec<(Range<usize>, bool)> {
        let wanted = self.name_at(offset).map(|it| it.definition);
        let same = self
            .names()
            .iter()
            .filter(|it| Some(it.definition) == wanted);
        same.map(|it| (it.range.clone(), it.is_definition))
            .collect()
    }

    pub(super) fn name_at(self, offset: usize) -> Option<&'a Occurrence> {
        let started = self.names().partition_point(|it| it.range.start <= offset);
        self.names()[..started]
            .last()
            .filter(|it| offset <= it.range.end)
    }

    /// The name that a lexeme is, or is a word of.
    pub(super) fn name_of(self, index: usize) -> Option<&'a Occurrence> {
        let start = self.lexemes().get(index)?.range.start;
        self.name_at(start).filter(|it| start < it.range.end)
    }

    /// The module that a lexeme names, in a `see` or before `'s`.
    pub(super) fn module_at(self, index: usize) -> Option<&'a Seen> {
        let (lexemes, sees) = (self.lexemes(), &self.module()?.sees);
        let sentence = lexemes.sentence(index);
        if lexemes.word(sentence.start) == "see" {
            let whole = lexemes.range_of(sentence);
            let is_name = lexemes.name(index).is_some() || lexemes.kind(index) == Kind::Text;
            return (sees.iter())
                .find(|it| is_name && touches(&whole, self.range(it.name.span).start));
        }
        let qualifies = lexemes.kind(index + 1) == Kind::Possessive
            && lexemes.word_before(index, 1) != "'s"
            && self.name_of(index).is_none();
        (sees.iter()).find(|it| qualifies && lexemes.name(index) == Some(&it.name.text))
    }

    /// In order.
    pub(super) fn names(self) -> &'a [Occurrence] {
        self.data.names.get_or_init(|| {
            let (all, base) = (self.program.index().names(), self.data.source.base);
            let own = &all[all.partition_point(|it| it.0.start < base)..];
            let own = own.iter().take_while(|it| self.holds(it.0));
            let written = own.filter_map(|&(span, id)| {
                let definition = self.program.definition(id);
                Some(Occurrence {
                    range: self.name_within(self.range(span), &definition.name)?,
                    definition: id,
                    is_definition: span == definition.span,
                })
            });
            let mut names: Vec<_> = written.collect();
            let tidy = |names: &mut Vec<Occurrence>| {
                names.sort_by_key(|it| it.range.start);
                names.dedup_by(|next, kept| next.range.start < kept.range.end);
            };
            tidy(&mut names);
            for sentence in self.faulty_sentences() {
                self.guess_names(sentence, &mut names);
            }
            names
        })
    }

    /// The checker's span may take in a module or braces, and `the number` does not spell its variable.
    fn name_within(self, range: Range<usize>, name: &str) -> Option<Range<usize>> {
        if self.text().get(range.clone())? == name {
            return Some(range);
        }
        let lexemes = self.lexemes();
        let mut within = lexemes.first_from(range.start)..lexemes.first_from(range.end);
        let only = (within.len() == 1).then_some(within.start);
        let found = within.rfind(|&it| lexemes.text(it).trim_matches(['\'', '"', '\\']) == name);
        Some(lexemes[found.or(only)?].range.clone())
    }

    fn faulty_sentences(self) -> Vec<Range<usize>> {
        let lexemes = self.lexemes();
        let errors = self.program.errors().map(|it| it.primary.span);
        let sentence = |span| lexemes.sentence(lexemes.first_from(self.range(span).start));
        let mut sentences: Vec<_> = errors.filter(|&it| self.holds(it)).map(sentence).collect();
        sentences.dedup();
        sentences
    }

    /// Looks up by spelling the names of a sentence that the checker may not have read.
    fn guess_names(self, sentence: Range<usize>, names: &mut Vec<Occurrence>) {
        let (lexemes, index) = (self.lexemes(), self.program.index());
        let whole = lexemes.range_of(sentence.clone());
        let place = |offset| names.partition_point(|it| it.range.start < offset);
        let places = place(whole.start)..place(whole.end);
        let mut known = names[places.clone()].iter().peekable();
        let mut guessed = Vec::<Occurrence>::new();
        for at in sentence {
            let range = lexemes[at].range.clone();
            let resolved = known.next_if(|it| it.range.start <= range.start);
            let is_real = |it: &&Occurrence| {
                !is_assumed(self.program.definition(it.definition))
                    || lexemes.word_before(at, 1) == "called"
            };
            if let Some(resolved) = resolved.filter(is_real) {
                guessed.push(resolved.clone());
                continue;
            }
            let is_taken = guessed.last().is_some_and(|it| range.start < it.range.end);
            let Some(name) = lexemes.name(at).filter(|_| !is_taken) else {
                continue;
            };
            let found = if lexemes.word_before(at, 1) == "'s" {
                let owner = lexemes.get(at.wrapping_sub(2)).map(|it| it.range.end);
                let owner = guessed.last().filter(|it| Some(it.range.end) == owner);
                match owner.and_then(|it| self.program.definition(it.definition).ty) {
                    Some(ty) => (index.members(ty, self.span(range.clone())).into_iter())
                        .find_map(|(member, id)| id.filter(|_| member == name)),
                    None => self.in_module(lexemes.name(at.wrapping_sub(2)), name),
                }
            } else {
                let mut variables = self.variables_at(range.start);
                let variable = variables.find(|&id| self.program.definition(id).name == name);
                variable.or_else(|| index.top_level(name, self.span(range.clone())))
            };
            let found = (found.filter(|&id| !is_assumed(self.program.definition(id))))
                .or_else(|| self.sole_member(name, lexemes.word_before(at, 1)));
            guessed.extend(found.map(|definition| Occurrence {
                range,
                definition,
                is_definition: false,
            }));
        }
        names.splice(places, guessed);
    }

    /// The one option or field that has a name, if it could follow this word.
    fn sole_member(self, name: &str, before: &str) -> Option<DefinitionId> {
        let fits = |it: &Definition| match it.kind {
            DefinitionKind::Field => matches!(before, "'s" | "with" | "and"),
            kind => kind == DefinitionKind::Option,
        };
        let all = self.program.index().definitions().iter().zip(0..);
        let mut named = all
            .filter(|(it, _)| fits(it) && it.name == name)
            .map(|it| it.1);
        named.next().filter(|_| named.next().is_none())
    }

    fn in_module(self, module: Option<&str>, name: &str) -> Option<DefinitionId> {
        let seen = (self.module()?.sees.iter()).find(|it| Some(&*it.name.text) == module)?;
        let mut offered = self.program.index().offered_by(seen.module);
        offered.find(|&id| self.program.definition(id).name == name)
    }

    /// Each function and test, to where the next sentence would no longer be its own.
    fn functions(self) -> &'a [Range<usize>] {
        self.data.functions.get_or_init(|| {
            let (lexemes, clauses) = (self.lexemes(), self.module().map(|it| &it.clauses));
            let functions = clauses
                .into_iter()
                .flatten()
                .filter(|it| it.kind == ClauseKind::Function);
            let extent = |Range { start, end }| match lexemes.get(lexemes.first_from(end)) {
                Some(next) if next.kind == Kind::BlankLine => start..next.range.start,
                Some(next) => start..end.max(next.range.start - 1),
                None => start..self.text().len(),
            };
            functions.map(|it| extent(self.range(it.whole))).collect()
        })
    }

    pub(super) fn function_at(self, offset: usize) -> Option<&'a Range<usize>> {
        let started = self.functions().partition_point(|it| it.start < offset);
        self.functions()[..started]
            .last()
            .filter(|it| offset <= it.end)
    }

    /// Those that the function at this offset, or else this file's top level, has declared so far. The
    /// latest comes first.
    pub(super) fn variables_at(self, offset: usize) -> impl Iterator<Item = DefinitionId> + 'a {
        let (definitions, function) =
            (self.program.index().definitions(), self.function_at(offset));
        let body = self.span(function.map_or(0, |it| it.start)..offset);
        let [first, end] =
            [body.start, body.end].map(|at| definitions.partition_point(|it| it.span.start < at));
        (first..end).rev().filter(move |&id| {
            let (definition, span) = (&definitions[id], definitions[id].span);
            matches!(
                definition.kind,
                DefinitionKind::Variable | DefinitionKind::Parameter
            ) && self.function_at(self.range(span).start) == function
        })
    }
}

/// The checker takes every unknown word of a sentence that it cannot read for a new variable.
pub fn is_assumed(definition: &Definition) -> bool {
    definition.kind == DefinitionKind::Variable
        && definition.ty.is_none()
        && definition.references.is_empty()
}
