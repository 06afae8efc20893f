//! Gathers the constants whose values depend on the machine.
//!
//! `'sys NAME'` is the number of that system call, and needs no definition. Any other is defined in the
//! machines' own files, which can also give a call another's number. A file may name one only if it has
//! a value on each machine that the file is for.

use std::collections::{BTreeMap, HashMap};

use crate::abi::{Machine, MachineConstant};
use crate::diagnostic::Diagnostic;
use crate::kernels::Kernel;
use crate::source::{SourceFile, Sources, Span};
use crate::syntax::ast::{self, ExpressionKind, Name};

const CALL_PREFIX: &str = "sys ";

type Values = [Option<i64>; Machine::ALL.len()];

/// The machine that the file is for, if it is for one alone.
pub fn owner(file: &SourceFile) -> Option<Machine> {
    let is_own = |machine: &Machine| file.path.ends_with(own_file(*machine));
    Machine::ALL.into_iter().find(is_own)
}

fn own_file(machine: Machine) -> String {
    format!("{}/{}.vox", Kernel::of(machine).folder(), machine.name())
}

pub struct Gatherer {
    calls: [HashMap<&'static str, u32>; Machine::ALL.len()],
    defined: BTreeMap<String, Values>,
}

impl Gatherer {
    pub fn new() -> Self {
        Self {
            calls: Machine::ALL.map(|machine| machine.system_calls().collect()),
            defined: BTreeMap::new(),
        }
    }

    fn call(&self, machine: Machine, constant: &str) -> Option<i64> {
        let number = self.calls[machine as usize].get(constant.strip_prefix(CALL_PREFIX)?)?;
        Some((*number).into())
    }

    /// Takes a constant of the machine's own file.
    pub fn define(
        &mut self,
        machine: Machine,
        name: &Name,
        source: &ast::Expression,
    ) -> Result<(), Diagnostic> {
        let value = match &source.kind {
            ExpressionKind::Number(number) => Some(*number),
            ExpressionKind::Name(call) => self.call(machine, &call.text),
            _ => None,
        };
        let unknown = || format!("this is no number, nor a call of {}", machine.name());
        let value = value.ok_or_else(|| Diagnostic::error(source.span, unknown()))?;
        let values = self.defined.entry(name.text.to_string()).or_default();
        match values[machine as usize].replace(value) {
            None => Ok(()),
            Some(_) => Err(crate::definitions::defined_twice(name)),
        }
    }

    /// Those that some file names, in the order of their names.
    pub fn finish(self, sources: &Sources, errors: &mut Vec<Diagnostic>) -> Vec<MachineConstant> {
        let mut named = BTreeMap::new();
        for file in sources.files() {
            let (owner, kernel) = (owner(file), Kernel::owning(file));
            for (name, span) in between_quotes(file) {
                let defined = self.defined.get(name);
                if defined.is_none() && !name.starts_with(CALL_PREFIX) {
                    continue;
                }
                let values = Machine::ALL.map(|machine| {
                    let own = defined.and_then(|values| values[machine as usize]);
                    own.or_else(|| self.call(machine, name))
                });
                let lacks = |machine: &Machine| {
                    owner.is_none_or(|owner| owner == *machine)
                        && kernel.is_none_or(|kernel| kernel == Kernel::of(*machine))
                        && values[*machine as usize].is_none()
                };
                if let Some(machine) = Machine::ALL.into_iter().find(lacks) {
                    let message = format!("{} has no '{name}'", machine.name());
                    let help = format!("say in {} what stands for it", own_file(machine));
                    errors.push(Diagnostic::error(span, message).help(help));
                }
                named.insert(name, values.map(|value| value.unwrap_or(-1)));
            }
        }
        let constant = |(id, (name, values)): (_, (&str, _))| MachineConstant {
            name: name.to_owned().leak(),
            id,
            values,
        };
        (0..).zip(named).map(constant).collect()
    }
}

/// Every quoted name of the file is among these.
fn between_quotes(file: &SourceFile) -> impl Iterator<Item = (&str, Span)> {
    let mut start = 0;
    file.text.split('\'').map(move |piece| {
        let range = start..start + piece.len();
        start = range.end + 1;
        (piece, Span::within(file.base, range))
    })
}
