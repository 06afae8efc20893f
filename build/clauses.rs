//! Reads a routine's contract from the clauses that open its body.

use crate::abi::{Contract, Failure, Parameters, Type, Typing};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast;

/// Also gives the parameters whose references the routine takes over.
pub fn read(routine: &ast::Function, errors: &mut Vec<Diagnostic>) -> (Contract, Parameters) {
    let mut reader = Reader {
        routine,
        contract: Contract::default(),
        consumes: Parameters::default(),
    };
    for clause in &routine.contract {
        let words: Vec<&str> = clause.words.iter().map(|word| &**word).collect();
        if let Err(message) = reader.clause(&words) {
            errors.push(Diagnostic::error(clause.span, message));
        }
    }
    (reader.contract, reader.consumes)
}

struct Reader<'a> {
    routine: &'a ast::Function,
    contract: Contract,
    consumes: Parameters,
}

impl Reader<'_> {
    fn clause(&mut self, words: &[&str]) -> Result<(), String> {
        match *words {
            ["can", "fail"] => self.contract.failure = Failure::Quiet,
            ["can", "fail", "to", action] => {
                self.contract.failure = Failure::Reported(action.to_owned().leak());
            }
            ["changes", ref names @ ..] => self.contract.changes |= self.parameters(names)?,
            ["keeps", ref names @ ..] => self.contract.keeps |= self.parameters(names)?,
            ["takes", "over", ref names @ ..] => self.consumes |= self.parameters(names)?,
            ["gives", "what", "lasts", "for", "ever"] => self.contract.is_lasting = true,
            _ => {
                let typing = self.typing(words)?;
                if self.contract.typing.replace(typing).is_some() {
                    return Err("a routine can say only one thing about types".into());
                }
                self.contract.changes |= self.contract.adds_to();
            }
        }
        Ok(())
    }

    fn typing(&self, words: &[&str]) -> Result<Typing, String> {
        Ok(match *words {
            ["gives", "texts"] => Typing::Gives(Type::Text),
            ["gives", "numbers"] => Typing::Gives(Type::Number),
            ["gives", "elements", "of", name] => Typing::GivesElementsOf(self.parameter(name)?),
            ["gives", "keys", "of", name] => Typing::GivesKeysOf(self.parameter(name)?),
            ["stores", item, "in", collection] => Typing::Stores {
                item: self.parameter(item)?,
                collection: self.parameter(collection)?,
            },
            ["fills", name] => Typing::Fills(self.parameter(name)?),
            ["fills", name, "with", "numbers"] => Typing::FillsWithNumbers(self.parameter(name)?),
            ["seeks", item, "in", collection] => Typing::Seeks {
                item: self.parameter(item)?,
                collection: self.parameter(collection)?,
            },
            ["picks", "from", name] => Typing::PicksFrom(self.parameter(name)?),
            ["writes", name] => Typing::Writes(self.parameter(name)?),
            ["adopts", name] => Typing::Adopts(self.parameter(name)?),
            ["closes", name] => Typing::Closes(self.parameter(name)?),
            ["dispatches", "on", "amounts"] => Typing::DispatchesOnAmounts,
            ["dispatches", "on", name] => Typing::DispatchesOn(self.parameter(name)?),
            _ => {
                return Err(format!(
                    "`It {}` is no clause of a contract",
                    words.join(" ")
                ));
            }
        })
    }

    /// Names joined by `and`.
    fn parameters(&self, names: &[&str]) -> Result<Parameters, String> {
        let mut all = Parameters::default();
        for name in names.iter().filter(|&&word| word != "and") {
            all |= Parameters::only(self.parameter(name)?);
        }
        Ok(all)
    }

    fn parameter(&self, name: &str) -> Result<usize, String> {
        let mut parameters = self.routine.parameters.iter();
        let found = parameters.position(|parameter| *parameter.name.text == *name);
        found.ok_or_else(|| format!("the routine has no parameter called `{name}`"))
    }
}
