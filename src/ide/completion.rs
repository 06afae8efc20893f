//! What can be written at a place: names, members, types and whole sentences.
//!
//! The sentence at the cursor seldom parses, so the words before the cursor say what is wanted.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::names::is_assumed;
use super::{File, forms};
use crate::abi::Type;
use crate::check::index::{DefinitionId, DefinitionKind};
use crate::check::{BUILT_IN_TYPES, property_names, takes_subject};
use crate::descriptions::{self, Description, Place};
use crate::syntax::lexer::Kind;
use crate::syntax::{continues_word, spelling, standard_modules};

#[derive(Clone, Debug, Default)]
pub struct Completions {
    /// What an item replaces: the word at the cursor, if there is one.
    pub range: Range<usize>,
    /// The likeliest come first. It is for the editor to filter them by what has been typed.
    pub items: Vec<Completion>,
}

#[derive(Clone, Debug)]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    /// One line, such as a type.
    pub detail: String,
    /// In Markdown.
    pub docs: String,
    /// What to insert, up to its first gap.
    pub text: String,
    /// All of it, if it has gaps, which are written `${1:name}`.
    pub snippet: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Name(DefinitionKind),
    Property,
    Type,
    Module,
    /// A sentence, an operator or some other form of the manual.
    Phrase,
}

impl Completion {
    fn word(label: String, kind: CompletionKind) -> Self {
        Completion {
            text: label.clone(),
            label,
            kind,
            detail: String::new(),
            docs: String::new(),
            snippet: None,
        }
    }

    /// `words` are the whole of a form, or the end of it.
    fn phrase(words: &str, description: &Description) -> Self {
        let snippet = descriptions::template(words);
        let text = snippet.split("${").next().unwrap_or_default().to_owned();
        Completion {
            detail: description.form.into(),
            docs: forms::documentation(description),
            snippet: (snippet != text).then_some(snippet),
            text,
            ..Completion::word(words.into(), CompletionKind::Phrase)
        }
    }
}

/// The list for one cursor.
struct Completer<'a> {
    file: File<'a>,
    range: Range<usize>,
    /// The index of the lexeme that is being written, which may not exist yet.
    at: usize,
    items: Vec<Completion>,
}

impl File<'_> {
    pub fn completions(self, offset: usize) -> Completions {
        let Some(range) = self.word_at(self.clamp(offset)) else {
            return Completions::default();
        };
        let mut completer = Completer {
            file: self,
            at: self.lexemes().first_from(range.start),
            range,
            items: Vec::new(),
        };
        completer.complete();
        let Completer {
            range, mut items, ..
        } = completer;
        let mut labels = FxHashSet::default();
        items.retain(|it| labels.insert(it.label.clone()));
        Completions { range, items }
    }

    /// The name that a cursor is in or after. In a comment, a string or a number there is none.
    fn word_at(self, offset: usize) -> Option<Range<usize>> {
        let (lexemes, text) = (self.lexemes(), self.text());
        let started = lexemes.first_from(offset);
        let last = lexemes[..started]
            .last()
            .filter(|it| offset <= it.range.end);
        let line = lexemes.first_from(self.lines().line_start(offset));
        let is_plain = |&at: &usize| {
            matches!(
                lexemes.kind(at),
                Kind::Word | Kind::Reserved(_) | Kind::Number
            )
        };
        let opener = (line..started).rfind(|at| !is_plain(at));
        // A quoted name that is not closed yet reads as a stray mark, or as `'s`, and some words.
        let unclosed = opener.map(|at| &lexemes[at]).filter(|it| {
            let (before, after) = text.split_at(it.range.start);
            let follows_owner = before.ends_with(|it| continues_word(it) || "'\"]}".contains(it));
            matches!(it.kind, Kind::Invalid | Kind::Possessive)
                && after.starts_with('\'')
                && !follows_owner
        });
        match last.map(|it| (it.kind, it.range.clone())) {
            _ if lexemes.in_comment(offset) => None,
            _ if let Some(opener) = unclosed => Some(opener.range.start..offset),
            Some((Kind::Word | Kind::Reserved(_), range)) => Some(range.start..offset),
            Some((Kind::Quoted | Kind::Character, range)) => Some(range),
            Some((Kind::Text | Kind::Number | Kind::Possessive | Kind::Invalid, _)) => None,
            _ => Some(offset..offset),
        }
    }
}

impl Completer<'_> {
    fn complete(&mut self) {
        use DefinitionKind::{Choice, Field, Function, Option, Parameter, Thing, Variable};
        let (file, lexemes, at) = (self.file, self.file.lexemes(), self.at);
        let action = lexemes.action(at).start;
        let opening = lexemes.word(action).to_lowercase();
        self.add_continuations(action);
        match lexemes.word_before(at, 1) {
            "'s" => self.add_members(at - 1),
            "called" | "each" => {}
            "to" if action + 1 == at => {}
            "see" => {
                let modules = standard_modules()
                    .map(|it| Completion::word(spelling(it), CompletionKind::Module));
                self.items.extend(modules);
            }
            "a" | "an" | "changeable" => {
                self.add_names(&[Thing, Choice], false);
                let types =
                    BUILT_IN_TYPES.map(|it| Completion::word(it.into(), CompletionKind::Type));
                self.items.extend(types);
            }
            _ if action < at
                && lexemes
                    .word(lexemes.sentence(at).start)
                    .eq_ignore_ascii_case("offer") =>
            {
                self.add_names(&[Function, Thing, Choice, Variable], false);
            }
            "of" | "or" if opening == "in" => self.add_names(&[Option], false),
            _ if action == at => {
                self.add_names(&[Function], true);
                self.add_forms(Place::Sentence);
                self.add_names(&[Variable, Parameter], false);
            }
            "with" | "and" if let Some(ty) = self.literal(action) => {
                self.add_members_of(ty, |kind| kind == Field);
                if lexemes.word_before(at, 1) == "and" {
                    self.add_names(&[Variable, Parameter, Function], true);
                }
            }
            word => {
                let before = at.wrapping_sub(1);
                let name = file
                    .name_of(before)
                    .map(|it| file.program.definition(it.definition).kind);
                let is_value = matches!(
                    lexemes.kind(before),
                    Kind::Text | Kind::Number | Kind::Character
                ) || matches!(word, "}" | "]")
                    || lexemes.word_before(at, 2) == "'s"
                    || name.is_some();
                if !is_value || name == Some(Field) && lexemes.word_before(at, 2) != "'s" {
                    self.add_names(&[Variable, Parameter, Function, Option], true);
                    self.add_forms(Place::Value);
                } else {
                    self.add_forms(Place::AfterValue);
                }
            }
        }
    }

    /// The type of the latest `a THING with` in this action.
    fn literal(&self, action: usize) -> Option<Type> {
        let (file, lexemes) = (self.file, self.file.lexemes());
        let mut starts = (action..self.at)
            .rev()
            .filter(|&at| lexemes.word(at) == "with");
        starts.find_map(|with| {
            let is_declared = lexemes.word_before(with, 2) == "called";
            let name = file.name_of(with.wrapping_sub(if is_declared { 3 } else { 1 }))?;
            let definition = file.program.definition(name.definition);
            definition
                .ty
                .filter(|_| definition.kind == DefinitionKind::Thing)
        })
    }

    fn add_names(&mut self, kinds: &[DefinitionKind], are_called: bool) {
        let (file, offset, index) = (self.file, self.range.start, self.file.program.index());
        let here = file.span(offset..offset);
        let is_declared_later = |id| {
            let definition = file.program.definition(id);
            definition.kind != DefinitionKind::Function
                && file.function_at(offset).is_none()
                && file.holds(definition.span)
                && definition.span.start >= here.start
        };
        let mut top_level: Vec<_> = index
            .all_top_level(here)
            .filter(|&id| !is_declared_later(id))
            .collect();
        top_level.sort();
        let choices = top_level.iter().map(|&id| file.program.definition(id));
        let choices = choices
            .filter(|it| it.kind == DefinitionKind::Choice)
            .filter_map(|it| it.ty);
        let members = choices
            .flat_map(|ty| index.members(ty, here))
            .filter_map(|it| it.1);
        for id in file
            .variables_at(offset)
            .chain(top_level.iter().copied())
            .chain(members)
        {
            let definition = file.program.definition(id);
            // The counter of `For each number` has a name that no program can write.
            if kinds.contains(&definition.kind)
                && !is_assumed(definition)
                && definition.name != "the number"
            {
                self.add_name(id, are_called.then_some(0));
            }
        }
        if are_called {
            let sees = file.module().into_iter().flat_map(|it| &it.sees);
            let modules =
                sees.map(|it| Completion::word(spelling(&it.name.text), CompletionKind::Module));
            self.items.extend(modules);
        }
    }

    /// A function that is being called gets a gap for each argument after so many that are `given`.
    fn add_name(&mut self, id: DefinitionId, given: Option<usize>) {
        let (program, lexemes) = (self.file.program, self.file.lexemes());
        let definition = program.definition(id);
        let mut item = Completion::word(
            spelling(&definition.name),
            CompletionKind::Name(definition.kind),
        );
        item.docs = program.documentation(id);
        item.detail = definition
            .ty
            .map(|ty| program.index().type_name(ty))
            .unwrap_or_default();
        if definition.kind == DefinitionKind::Function {
            item.detail = program.declaration(id);
            let next = lexemes.word(lexemes.first_from(self.range.end));
            let given = given.filter(|_| !matches!(next, "of" | "with" | "on"));
            let parameters = program.index().parameters(id);
            let wanted = parameters.iter().skip(given.unwrap_or(usize::MAX)).zip(1..);
            let gaps: Vec<_> = wanted
                .map(|(it, stop)| format!("${{{stop}:{}}}", escaped(it.0)))
                .collect();
            item.snippet = (!gaps.is_empty())
                .then(|| format!("{} of {}", escaped(&item.text), gaps.join(" and ")));
        }
        self.items.push(item);
    }

    fn add_members(&mut self, possessive: usize) {
        let (file, program) = (self.file, self.file.program);
        let owner = possessive.wrapping_sub(1);
        if let Some(seen) = file.module_at(owner) {
            let mut offered: Vec<_> = program.index().offered_by(seen.module).collect();
            offered.sort();
            return offered
                .into_iter()
                .for_each(|id| self.add_name(id, Some(0)));
        }
        if let Some(named) = file
            .name_of(owner)
            .map(|it| program.definition(it.definition))
            && let (DefinitionKind::Thing | DefinitionKind::Choice, Some(ty)) =
                (named.kind, named.ty)
        {
            let members = program
                .index()
                .members(ty, named.span)
                .into_iter()
                .filter_map(|it| it.1);
            for id in members.filter(|&id| program.definition(id).kind != DefinitionKind::Field) {
                self.add_name(id, Some(0));
            }
            return;
        }
        let Some(ty) = file.owner_type(possessive) else {
            return;
        };
        self.add_members_of(ty, |kind| kind != DefinitionKind::Option);
        for name in property_names(ty, |row| takes_subject(row, ty)) {
            let description = forms::property(&name, &program.index().type_name(ty));
            self.items.push(Completion {
                docs: description.map(forms::documentation).unwrap_or_default(),
                ..Completion::word(name, CompletionKind::Property)
            });
        }
        if ty == Type::Map {
            self.add_names(
                &[DefinitionKind::Variable, DefinitionKind::Parameter],
                false,
            );
        }
    }

    fn add_members_of(&mut self, ty: Type, is_wanted: impl Fn(DefinitionKind) -> bool) {
        let program = self.file.program;
        for (name, id) in program
            .index()
            .members(ty, self.file.span(self.range.clone()))
        {
            let Some(id) = id else {
                self.items
                    .push(Completion::word(name.into(), CompletionKind::Property));
                continue;
            };
            let kind = program.definition(id).kind;
            let takes_owner = || {
                program
                    .index()
                    .parameters(id)
                    .first()
                    .is_some_and(|it| it.1 == Some(ty))
            };
            if is_wanted(kind) && (kind != DefinitionKind::Function || takes_owner()) {
                self.add_name(id, Some(1));
            }
        }
    }

    fn add_forms(&mut self, place: Place) {
        let (text, lexemes) = (self.file.text(), self.file.lexemes());
        let before = lexemes.get(self.at.wrapping_sub(1));
        let is_within_line = before.is_some_and(|it| {
            !matches!(&text[it.range.clone()], "." | "")
                && !text[it.range.end..self.range.start.max(it.range.end)].contains('\n')
        });
        for description in descriptions::all().iter().filter(|it| it.place == place) {
            let mut words = forms::label(description).to_owned();
            if let Some(initial) = words
                .get_mut(..1)
                .filter(|_| is_within_line && description.template.starts_with(char::is_uppercase))
            {
                initial.make_ascii_lowercase();
            }
            self.items.push(Completion::phrase(&words, description));
        }
    }

    /// The rest of each form whose first words stand before the cursor.
    fn add_continuations(&mut self, action: usize) {
        const MOST_TYPED: usize = 8;
        let lexemes = self.file.lexemes();
        for first in action.max(self.at.saturating_sub(MOST_TYPED))..self.at {
            // Forms that match fewer words are no longer likely.
            if !self.items.is_empty() {
                break;
            }
            let mut typed = Vec::<String>::new();
            for at in first..self.at {
                match typed.last_mut() {
                    Some(owner) if lexemes.kind(at) == Kind::Possessive => owner.push_str("'s"),
                    _ => typed.push(forms::key(lexemes.word(at))),
                }
            }
            for description in descriptions::all() {
                let fits = match description.place {
                    Place::Sentence => first == action,
                    Place::Value | Place::AfterValue => first > action,
                    Place::Property => false,
                };
                // A placeholder in the template matches no word, and the label has as many words.
                let words = description.template.split(' ').map(forms::key);
                if fits
                    && words.take(typed.len()).eq(typed.iter().cloned())
                    && let Some(rest) = forms::label(description)
                        .splitn(typed.len() + 1, ' ')
                        .nth(typed.len())
                    && !descriptions::template(rest).starts_with('$')
                {
                    self.items.push(Completion::phrase(rest, description));
                }
            }
        }
    }
}

/// A name as text in a snippet.
fn escaped(name: &str) -> String {
    name.replace('\\', "\\\\")
        .replace('$', "\\$")
        .replace('}', "\\}")
}
