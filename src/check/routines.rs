//! Parses and checks the support routines, each only when it is first asked for.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::checker::{Checker, Mode};
use super::elements::Answers;
use super::functions::Returns;
use super::things::built_in;
use super::tree::{self, Type};
use crate::diagnostic::Diagnostic;
use crate::runtime::{self, DefinitionKind};
use crate::source::{SourceFile, Sources, Span};
use crate::syntax::{self, ast};

pub struct Routines {
    /// Whether a program may use the raw system call.
    pub allows_system_calls: bool,
    files: Vec<Arc<SourceFile>>,
    parsed: FxHashMap<&'static str, Rc<Routine>>,
    checked: FxHashMap<&'static str, Rc<tree::Function>>,
}

/// A routine as its callers see it.
pub(super) struct Routine {
    pub name: &'static str,
    pub parameters: Vec<Type>,
    pub result: Type,
    source: ast::Function,
}

impl Routines {
    pub fn new(sources: &mut Sources) -> Self {
        let add = |file: &runtime::File| sources.add(file.name.into(), file.text.into());
        Routines {
            allows_system_calls: false,
            files: runtime::files().iter().map(add).collect(),
            parsed: FxHashMap::default(),
            checked: FxHashMap::default(),
        }
    }

    pub fn get(&mut self, name: &str) -> Result<Rc<tree::Function>, Vec<Diagnostic>> {
        if let Some(function) = self.checked.get(name) {
            return Ok(Rc::clone(function));
        }
        let routine = self.routine(name)?;
        let quotable = Sources::default();
        let mut checker = Checker::new(
            Mode::Support,
            &quotable,
            self,
            Answers::default().cautious(),
        );
        let id = checker.sign(&routine.source);
        let function = Rc::new(checker.function(id, &routine.source));
        if checker.diagnostics.iter().any(Diagnostic::is_error) {
            return Err(checker.diagnostics);
        }
        self.checked.insert(routine.name, Rc::clone(&function));
        Ok(function)
    }

    pub(super) fn routine(&mut self, name: &str) -> Result<Rc<Routine>, Vec<Diagnostic>> {
        if let Some(routine) = self.parsed.get(name) {
            return Ok(Rc::clone(routine));
        }
        let found = runtime::definition(name).map(|found| (found.name, &found.kind));
        let Some((name, DefinitionKind::Routine { file, range, .. })) = found else {
            let message = format!("the compiler has no support routine called '{name}'");
            return Err(vec![Diagnostic::error(Span::default(), message)]);
        };
        let source = syntax::parse_routine(&self.files[*file], range.clone())?;
        let stated = |ty: &ast::Type| built_in(&ty.kind).unwrap_or(Type::Value);
        let parameter =
            |parameter: &ast::Parameter| parameter.ty.as_ref().map_or(Type::Value, stated);
        let routine = Rc::new(Routine {
            name,
            parameters: source.parameters.iter().map(parameter).collect(),
            result: match Returns::of(&source.body) {
                Returns::Nothing => Type::Void,
                Returns::Stated(ty) => stated(ty),
                Returns::Undeclared => Type::Value,
            },
            source,
        });
        self.parsed.insert(name, Rc::clone(&routine));
        Ok(routine)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_support_routine_checks_cleanly() {
        let mut sources = Sources::default();
        let mut routines = Routines::new(&mut sources);
        let is_routine =
            |found: &&runtime::Definition| matches!(found.kind, DefinitionKind::Routine { .. });
        let names: Vec<_> = runtime::definitions()
            .filter(is_routine)
            .map(|found| found.name)
            .collect();
        assert!(!names.is_empty());
        let errors = names
            .iter()
            .filter_map(|name| routines.get(name).err())
            .flatten();
        let placed = |error: Diagnostic| {
            let span = error.primary.span;
            let place = sources
                .file(span)
                .map(|file| (file.path.clone(), file.line(span), file.slice(span)));
            format!("{place:?}: {}\n", error.message)
        };
        let report: String = errors.map(placed).collect();
        assert!(report.is_empty(), "{report}");
    }
}
