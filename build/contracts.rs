//! Holds each routine's body to its contract.
//!
//! A routine reaches its arguments through bare addresses, so this works out where each word comes
//! from: which parameters it may be, and which it may point into. The analysis ignores the order of
//! sentences, and repeats over all routines until no summary grows. It follows variables, fields,
//! loads, sums and calls, but not an address that is stored and loaded again.

use crate::abi::{Intrinsic, Parameters, Routine, Type, layout};
use crate::check::tree::{
    Expression, ExpressionKind, Function, Operator, Statement, StatementKind, VariableId,
};
use crate::check::walk;
use crate::definitions::{RoutineSource, is_shared};
use crate::diagnostic::Diagnostic;
use crate::runtime;

pub fn check(sources: &[RoutineSource], trees: &[Function]) -> Vec<Diagnostic> {
    let mut summaries = vec![Summary::default(); trees.len()];
    let routines = runtime::interface().routines;
    loop {
        let each = routines.iter().zip(sources).zip(trees);
        let summarise = |((routine, source), tree): ((_, &RoutineSource), _)| {
            Analysis::run(routine, tree, &summaries).without(source.consumes)
        };
        let grown: Vec<_> = each.map(summarise).collect();
        if grown == summaries {
            break;
        }
        summaries = grown;
    }
    let each = routines.iter().zip(trees).zip(summaries);
    each.flat_map(|((routine, tree), summary)| breaches(routine, tree, summary))
        .collect()
}

fn breaches(routine: &Routine, tree: &Function, summary: Summary) -> Vec<Diagnostic> {
    let contract = routine.contract;
    let mut messages = Vec::new();
    let mut compare = |does: bool, says: bool, clause: String| match (does, says) {
        (true, false) => messages.push(format!("'{}' must declare `It {clause}.`", routine.name)),
        (false, true) => messages.push(format!(
            "'{}' wrongly declares `It {clause}.`",
            routine.name
        )),
        _ => {}
    };
    for (index, parameter) in tree.locals[..tree.parameters].iter().enumerate() {
        let mut clause = |verb, does: Parameters, says: Parameters| {
            let clause = format!("{verb} {}", parameter.name);
            compare(does.contains(index), says.contains(index), clause);
        };
        if is_shared(parameter.ty) {
            clause("changes", summary.changes, contract.changes);
            clause("keeps", summary.keeps, contract.keeps);
            clause("stores ... in", summary.stores, contract.adds_to());
        }
    }
    // A routine with a handler may or may not let a failure out.
    if !(summary.fails && summary.handles) {
        compare(summary.fails, contract.can_fail(), "can fail".into());
    }
    let is_text = |&index: &usize| routine.parameters[index] == Type::Text;
    if let Some(index) = summary.changes.iter().find(is_text) {
        messages.push(format!(
            "'{}' changes the text `{}`",
            routine.name, tree.locals[index].name
        ));
    }
    let error = |message| Diagnostic::error(tree.span, message);
    messages.into_iter().map(error).collect()
}

/// Where a word may come from.
#[derive(Clone, Copy, Default, PartialEq)]
struct Origin {
    itself: Parameters,
    /// It points into their storage, or at something that they hold.
    inside: Parameters,
}

impl Origin {
    fn any(mut self) -> Parameters {
        self.itself |= self.inside;
        self.itself
    }

    /// That of a word loaded from here.
    fn loaded(self) -> Origin {
        Origin {
            itself: Parameters::default(),
            inside: self.any(),
        }
    }

    fn add(&mut self, other: Origin) {
        self.itself |= other.itself;
        self.inside |= other.inside;
    }
}

/// What a routine does with its parameters, of whatever type.
#[derive(Clone, Copy, Default, PartialEq)]
struct Summary {
    changes: Parameters,
    keeps: Parameters,
    /// It adds elements to them.
    stores: Parameters,
    result: Origin,
    fails: bool,
    handles: bool,
}

impl Summary {
    /// What is done to a block through its last reference, nobody else can see.
    fn without(mut self, consumed: Parameters) -> Summary {
        let Origin { itself, inside } = &mut self.result;
        for set in [&mut self.changes, &mut self.keeps, itself, inside] {
            set.0 &= !consumed.0;
        }
        self
    }
}

struct Analysis<'a> {
    summaries: &'a [Summary],
    result: Type,
    locals: Vec<Origin>,
    summary: Summary,
}

impl Analysis<'_> {
    fn run(routine: &Routine, tree: &Function, summaries: &[Summary]) -> Summary {
        let mut analysis = Analysis {
            summaries,
            result: tree.result,
            locals: vec![Origin::default(); tree.locals.len()],
            summary: summaries[routine.id],
        };
        for index in 0..tree.parameters {
            analysis.locals[index].itself = Parameters::only(index);
        }
        loop {
            let before = analysis.locals.clone();
            walk::statements(&tree.body, &mut |statement| analysis.statement(statement));
            if analysis.locals == before {
                break;
            }
        }
        // The routines that add an element by hand are taken at their word.
        if !analysis.summary.changes.is_empty() {
            analysis.summary.stores |= routine.contract.adds_to();
        }
        analysis.summary
    }

    fn statement(&mut self, statement: &Statement) {
        use StatementKind::*;
        let mut operands = Vec::new();
        walk::operands(statement, &mut |operand| {
            operands.push(self.origin(operand))
        });
        match (&statement.kind, &operands[..]) {
            (Declare { variable, .. }, &[value]) => self.assign(*variable, value),
            (Assign { place, .. }, &[value]) => self.assign(place.variable, value),
            (Range { variable, .. }, &[from, ..]) => self.assign(*variable, from),
            (Each { variable, .. }, &[collection]) => self.assign(*variable, collection.loaded()),
            (Return(_), &[value]) => {
                self.summary.result.add(value);
                if is_shared(self.result) {
                    self.summary.keeps |= value.itself;
                }
            }
            (SetState { .. }, &[value]) => self.summary.keeps |= value.itself,
            (SetField { field, .. }, &[block, value]) if *field != layout::REFERENCES => {
                let is_address = field.is_address;
                self.store(block, if is_address { value } else { Origin::default() });
            }
            (Fill { .. }, &[.., buffer]) | (SetByte { .. }, &[_, buffer, _]) => {
                self.summary.changes |= buffer.any();
                self.summary.fails = true;
            }
            (Append { .. }, &[_, collection])
            | (SetElement { .. }, &[_, collection, _])
            | (SetKey { .. }, &[collection, ..]) => {
                self.summary.changes |= collection.any();
                self.summary.stores |= collection.itself;
                self.summary.fails |= !matches!(statement.kind, SetKey { .. });
            }
            (OnError(_), _) => self.summary.handles = true,
            _ => {}
        }
    }

    fn assign(&mut self, variable: VariableId, value: Origin) {
        if let VariableId::Local(index) = variable {
            self.locals[index as usize].add(value);
        }
    }

    fn store(&mut self, address: Origin, value: Origin) {
        self.summary.changes |= address.any();
        // A block may point into itself.
        self.summary.keeps |= Parameters(value.itself.0 & !address.itself.0);
    }

    fn origin(&mut self, expression: &Expression) -> Origin {
        use ExpressionKind::*;
        let mut parts = Vec::new();
        walk::children(expression, &mut |child| parts.push(self.origin(child)));
        let mut origin = Origin::default();
        match &expression.kind {
            Read(place) => {
                if let VariableId::Local(index) = place.variable {
                    origin = self.locals[index as usize];
                }
            }
            BlockField { field, .. } if field.is_address => origin = parts[0].loaded(),
            Element { .. } => origin = parts[1].loaded(),
            Last(_) | Key { .. } => origin = parts[0].loaded(),
            Convert(_) if is_shared(expression.ty) => origin = parts[0],
            Choose { .. } => parts[1..].iter().for_each(|&part| origin.add(part)),
            // An address comes first in a sum, and what is added to it is a distance.
            Arithmetic { steps, .. } => {
                let moves =
                    |(operator, _): &(_, _)| matches!(operator, Operator::Add | Operator::Subtract);
                if steps.iter().all(moves) {
                    origin = parts[0];
                }
            }
            Routine { routine, .. } => origin = self.call(routine, &parts),
            Intrinsic { intrinsic, .. } => origin = self.intrinsic(*intrinsic, &parts),
            _ => {}
        }
        origin
    }

    fn call(&mut self, routine: &Routine, arguments: &[Origin]) -> Origin {
        let (callee, own) = (self.summaries[routine.id], &mut self.summary);
        let each = |set: Parameters| set.iter().map(|index| arguments[index]);
        each(callee.changes).for_each(|argument| own.changes |= argument.any());
        each(callee.keeps).for_each(|argument| own.keeps |= argument.itself);
        each(callee.stores).for_each(|argument| own.stores |= argument.itself);
        own.fails |= routine.contract.can_fail();
        let mut result = Origin::default();
        each(callee.result.itself).for_each(|argument| result.add(argument));
        each(callee.result.inside).for_each(|argument| result.add(argument.loaded()));
        result
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic, arguments: &[Origin]) -> Origin {
        use Intrinsic::*;
        match (intrinsic, arguments) {
            (Load(8), &[address]) => return address.loaded(),
            (Address | KeptAddress | Payload | Borrow(_) | Adopt(_), &[.., block]) => return block,
            (Store(8), &[address, value]) => self.store(address, value),
            (Store(_), &[address, _]) => self.store(address, Origin::default()),
            (Assembly(routine), &[target, ..]) if routine.writes => {
                self.store(target, Origin::default())
            }
            (Fail, _) => self.summary.fails = true,
            _ => {}
        }
        Origin::default()
    }
}
