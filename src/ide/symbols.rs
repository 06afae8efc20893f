//! A file's outline: what it defines, and what can be folded.

use std::ops::Range;

use super::File;
use crate::check::index::DefinitionKind;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub name: String,
    pub kind: DefinitionKind,
    /// Its type, or a function's header.
    pub detail: String,
    /// The whole definition.
    pub range: Range<usize>,
    pub name_range: Range<usize>,
    /// Fields or options.
    pub children: Vec<Symbol>,
}

impl File<'_> {
    /// Its functions, tests, things and top-level variables, in order.
    pub fn symbols(self) -> Vec<Symbol> {
        use DefinitionKind::{Choice, Field, Function, Option, Parameter, Thing, Variable};
        let (lexemes, program) = (self.lexemes(), self.program);
        let mut symbols = Vec::<Symbol>::new();
        for name in self.names().iter().filter(|it| it.is_definition) {
            let (definition, range) = (program.definition(name.definition), &name.range);
            let function = self.function_at(range.start);
            let index = lexemes.first_from(range.start);
            let whole = match (definition.kind, function) {
                (Variable, Some(_)) | (Parameter, _) => continue,
                (Function, Some(whole)) => {
                    whole.start
                        ..whole.start
                            + self.text()[whole.start..self.clamp(whole.end)]
                                .trim_end()
                                .len()
                }
                (Function | Thing | Choice, _) => lexemes.range_of(lexemes.sentence(index)),
                (Variable | Field | Option, _) => range.clone(),
            };
            let symbol = Symbol {
                name: definition.name.clone(),
                kind: definition.kind,
                detail: match (definition.kind, definition.ty) {
                    (Function, _) => program.declaration(name.definition),
                    (Variable | Field, Some(ty)) => program.index().type_name(ty),
                    _ => String::new(),
                },
                range: whole.start.min(range.start)..whole.end.max(range.end),
                name_range: range.clone(),
                children: Vec::new(),
            };
            match symbols.last_mut() {
                Some(thing)
                    if matches!(symbol.kind, Field | Option) && range.end <= thing.range.end =>
                {
                    thing.children.push(symbol);
                }
                _ => symbols.push(symbol),
            }
        }
        symbols
    }

    /// Each clause, function, thing and comment that spans lines.
    pub fn folds(self) -> Vec<Range<usize>> {
        let clauses = self.module().into_iter().flat_map(|it| &it.clauses);
        let things = self
            .symbols()
            .into_iter()
            .filter(|it| !it.children.is_empty());
        let all = (clauses.map(|it| self.range(it.whole)))
            .chain(things.map(|it| it.range))
            .chain(self.lexemes().comments.iter().cloned());
        let trimmed = all.map(|it| it.start..it.start + self.text()[it].trim_end().len());
        let line = |offset| self.lines().position(offset).line;
        let mut folds: Vec<_> = trimmed.filter(|it| line(it.start) < line(it.end)).collect();
        folds.sort_by_key(|it| it.start);
        folds
    }
}
