//! Parses and checks the support routines, each once in a process, and only when it is asked for.

use std::sync::OnceLock;

use super::infer;
use super::tree::Function;

use crate::diagnostic::Diagnostic;
use crate::runtime::{self, DEFINITION_COUNT, Routine};
use crate::syntax;

type Checked = Result<Function, Vec<Diagnostic>>;

/// A routine's typed tree. Errors are faults of the compiler.
pub fn support_routine(routine: &Routine) -> Result<&'static Function, &'static [Diagnostic]> {
    static CHECKED: [OnceLock<Box<Checked>>; DEFINITION_COUNT] =
        [const { OnceLock::new() }; DEFINITION_COUNT];
    let checked = CHECKED[routine.number].get_or_init(|| Box::new(check(routine)));
    checked.as_ref().as_ref().map_err(Vec::as_slice)
}

fn check(routine: &Routine) -> Checked {
    let sources = runtime::sources();
    let source = syntax::parse_routine(&sources.files()[routine.file], routine.range.clone())?;
    let inferred = infer::support_routine(&source, sources);
    match inferred.errors.is_empty() {
        true => Ok(inferred.tree),
        false => Err(inferred.errors),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::lint;

    #[test]
    fn every_support_routine_checks_cleanly_and_is_what_the_index_says() {
        let routines = runtime::definitions().filter_map(|found| runtime::routine(found.name));
        let routines: Vec<_> = routines.collect();
        assert!(!routines.is_empty());
        let mut report = String::new();
        for routine in routines {
            match support_routine(routine) {
                Ok(function) => {
                    let parameters = function.locals[..function.parameters].iter();
                    let types: Vec<_> = parameters.map(|local| local.ty).collect();
                    let indexed = (routine.parameters, routine.result);
                    assert_eq!((&types[..], function.result), indexed, "{}", routine.name);
                }
                Err(errors) => report.extend(errors.iter().map(placed)),
            }
        }
        assert!(report.is_empty(), "{report}");
    }

    #[test]
    fn no_support_routine_draws_a_warning() {
        let sources = runtime::sources();
        let mut report = String::new();
        for routine in runtime::definitions().filter_map(|found| runtime::routine(found.name)) {
            let file = &sources.files()[routine.file];
            let source = syntax::parse_routine(file, routine.range.clone()).unwrap();
            let inferred = infer::support_routine(&source, sources);
            report.extend(
                lint::support_routine(&source, &inferred, sources)
                    .iter()
                    .map(placed),
            );
        }
        assert!(report.is_empty(), "{report}");
    }

    fn placed(error: &Diagnostic) -> String {
        let span = error.primary.span;
        let file = runtime::sources().file(span);
        let place = file.map(|file| (&file.path, file.line(span), file.slice(span)));
        format!("{place:?}: {}\n", error.message)
    }
}
