//! Gives something a new name wherever it is used, or says why it cannot.
//!
//! Which names clash, hide one another or turn into a phrase is the compiler's to say. So every program
//! that the edits touch is checked again, and each of its names must mean what it meant before.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use super::loaders::{Overlay, Texts};
use super::references::Uses;
use super::{File, Location, Program, TextEdit, Workspace};
use crate::check::index::{Definition, DefinitionKind};
use crate::diagnostic::Diagnostic;
use crate::syntax::lexer::Kind;
use crate::syntax::spelling;

impl<'a> File<'a> {
    /// Where the name at this offset is written and what it is, or why it cannot be renamed.
    pub fn renamable(self, offset: usize) -> Result<(Range<usize>, &'a Definition), String> {
        let name = self
            .name_at(offset)
            .ok_or("only a name that the program defines can be renamed")?;
        let definition = self.program.definition(name.definition);
        let quoted = format!("`{}`", spelling(&definition.name));
        match self.program.file_at(definition.span) {
            Some(home) if home.is_standard() => {
                Err(format!("{quoted} belongs to a standard module"))
            }
            Some(home) if home.module().is_some() => {
                match self.spells(&name.range, &definition.name) {
                    true => Ok((name.range.clone(), definition)),
                    false => Err("this stands for a loop's variable, and is not a name".into()),
                }
            }
            _ => Err(format!("{quoted} belongs to a shared library")),
        }
    }

    fn spells(self, range: &Range<usize>, name: &str) -> bool {
        self.text()[range.clone()].trim_matches(['\'', '"', '\\']) == name
    }

    /// Puts a name, with any quotes that it needs, in place of another. Before `'s`, one quote serves twice.
    pub(super) fn replace_name(self, mut range: Range<usize>, spelled: &str) -> TextEdit {
        let lexemes = self.lexemes();
        let (first, next) = (
            lexemes.first_from(range.start),
            lexemes.first_from(range.end),
        );
        let mut text = spelled.to_owned();
        if lexemes.kind(first) == Kind::Text {
            // The name of an option, which is cast to its choice.
            let quote = if lexemes[first].in_hole { "\\\"" } else { "\"" };
            text = format!("{quote}{}{quote}", spelled.trim_matches('\''));
        } else if lexemes.kind(next) == Kind::Possessive && lexemes[next].range.start == range.end {
            let shares_quote = lexemes[next].range.len() == 1;
            match (shares_quote, spelled.ends_with('\'')) {
                (true, false) => range.end -= 1,
                (false, true) => drop(text.pop()),
                _ => {}
            }
        }
        TextEdit { range, text }
    }
}

impl Workspace<'_> {
    /// `written` may have its quotes or not. The edits are in order.
    pub fn rename(
        &self,
        file: &Path,
        offset: usize,
        written: &str,
    ) -> Result<Vec<(Location, String)>, String> {
        let new = name_in(written)?;
        let uses = self.uses(file, offset);
        let old = self.ask(file, |file| {
            let (_, definition) = file.renamable(offset)?;
            require_free(file.program, definition, new)?;
            Ok::<_, String>(definition.name.clone())
        })?;
        let (mut edits, mut files) = (Vec::new(), BTreeMap::new());
        for (file, range, _) in uses
            .all()
            .filter(|(file, range, _)| file.spells(range, &old))
        {
            file.renamable(range.start)?;
            let TextEdit { range, text } = file.replace_name(range, &spelling(new));
            let (_, changed, done) =
                files
                    .entry(file.identity())
                    .or_insert((file, String::new(), 0));
            changed.extend([&file.text()[*done..range.start], &text]);
            *done = range.end;
            edits.push((file.location(range), text));
        }
        let texts = files.into_iter().map(|(identity, (file, changed, done))| {
            (identity.to_owned(), (changed + &file.text()[done..]).into())
        });
        self.require_same_meaning(&uses, &texts.collect(), [&old, new])?;
        Ok(edits)
    }

    fn require_same_meaning(
        &self,
        uses: &Uses,
        texts: &Texts,
        [old, new]: [&str; 2],
    ) -> Result<(), String> {
        let under = &self.loader();
        for (root, before) in &uses.programs {
            let file = root.file_name().unwrap_or_default().display();
            if before.errors().next().is_some()
                && before.files().any(|it| has_unresolved(it, old, uses))
            {
                return Err(format!(
                    "an error in {file} could hide a use of `{}`: mend that first",
                    spelling(old)
                ));
            }
            let after = Program::new(root, &Overlay { texts, under }, &self.options);
            let new = spelling(new);
            if after.errors().count() > before.errors().count() {
                let is_new =
                    |it: &&Diagnostic| before.errors().all(|old| old.message != it.message);
                let why = after
                    .errors()
                    .find(is_new)
                    .map_or("an error", |it| &it.message);
                return Err(format!("`{new}` would break {file}: {why}"));
            }
            let [before, after] =
                [&**before, &after].map(|it| it.index().names().iter().map(|it| it.1));
            if !before.eq(after) {
                return Err(format!(
                    "`{new}` would be mistaken for another name in {file}"
                ));
            }
        }
        Ok(())
    }
}

fn name_in(written: &str) -> Result<&str, String> {
    let written = written.trim();
    let quoted = written
        .strip_prefix('\'')
        .and_then(|it| it.strip_suffix('\''));
    let name = quoted.unwrap_or(written);
    // The double quote, the braces and the backslash could not stand in a string's hole.
    if let Some(bad) = name
        .chars()
        .find(|&it| it.is_control() || "'\"{}\\".contains(it))
    {
        return Err(format!("a name cannot hold `{}`", bad.escape_debug()));
    }
    match name.chars().count() {
        _ if name.trim().is_empty() => Err("a name cannot be empty".into()),
        1 if name == "_" || spelling(name) != name => Err(format!("`{name}` cannot be a name")),
        _ if quoted.is_none() && !name.starts_with(|it: char| it.is_alphabetic() || it == '_') => {
            Err(format!(
                "a name starts with a letter, unless it is quoted: `'{name}'`"
            ))
        }
        _ => Ok(name),
    }
}

/// Refuses a name that the same function, or the same file's top level, has already, even where the
/// compiler could tell the two apart.
fn require_free(program: &Program, renamed: &Definition, new: &str) -> Result<(), String> {
    use DefinitionKind::{Field, Function, Option};
    let scope = |it: &Definition| {
        let file = program
            .file_at(it.span)
            .filter(|_| !matches!(it.kind, Field | Option))?;
        let function = file.function_at(file.range(it.span).start);
        // A thing's own function is no name of the top level.
        let is_top_level = program.index().top_level(&it.name, it.span).is_some();
        (it.kind != Function || is_top_level)
            .then(|| (file.identity(), function.filter(|_| it.kind != Function)))
    };
    let others = program
        .index()
        .definitions()
        .iter()
        .filter(|it| it.name == new && it.span != renamed.span);
    let own = scope(renamed);
    match others
        .into_iter()
        .find(|it| own.is_some() && scope(it) == own)
    {
        None => Ok(()),
        Some(other) => {
            let line = program
                .analysis
                .sources
                .file(other.span)
                .map_or(0, |it| it.line(other.span));
            Err(format!(
                "`{}` is already defined, on line {line}",
                spelling(new)
            ))
        }
    }
}

/// Whether the file has this word at a place where no program knows what it means.
fn has_unresolved(file: File, name: &str, uses: &Uses) -> bool {
    let lexemes = file.lexemes();
    let readings = || {
        uses.programs
            .values()
            .filter_map(|it| it.file(file.identity()))
    };
    let mut places = (0..lexemes.len()).filter(|&at| lexemes.name(at) == Some(name));
    !file.is_standard() && places.any(|at| readings().all(|it| it.name_of(at).is_none()))
}
