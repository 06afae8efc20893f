//! Which words of each changeable parameter its function may set.
//!
//! A changeable parameter travels as its words, like any other, and the words that may be set come
//! back as further results. The optimiser drops those that are neither read nor set. So a call costs
//! what the callee uses of a thing, however large that is, and an inlined one costs nothing.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::check::paths::lent;
use crate::check::tree::{
    Expression, ExpressionKind, Function, FunctionId, Program, Statement, StatementKind, VariableId,
};
use crate::check::walk;
use crate::lower::memory::shape::Shapes;

type Parameter = (FunctionId, u32);

#[derive(Default)]
pub struct Loans {
    is_set: FxHashMap<Parameter, Vec<bool>>,
}

impl Loans {
    pub fn new(program: &Program) -> Self {
        let mut scan = Scan {
            shapes: Shapes::new(&program.things),
            loans: Loans::default(),
            lenders: FxHashMap::default(),
            pending: Vec::new(),
        };
        for (id, function) in (0..).map(FunctionId).zip(&program.functions) {
            scan.function(id, function);
        }
        // Neither side of a library's border sees what the other sets.
        let imports = program.imports.iter().map(|it| it.function);
        for id in imports.chain(program.exports.iter().map(|it| it.function)) {
            for index in 0..program.functions[id.0 as usize].parameters as u32 {
                let width = scan.loans.is_set.get(&(id, index)).map_or(0, Vec::len);
                scan.set((id, index), 0..width);
            }
        }
        while let Some((parameter, word)) = scan.pending.pop() {
            for (lender, start) in scan.lenders.get(&parameter).cloned().unwrap_or_default() {
                scan.set(lender, start + word..start + word + 1);
            }
        }
        scan.loans
    }

    /// The words that come back, in order. A parameter that is not changeable has none.
    pub fn returned(&self, function: FunctionId, parameter: u32) -> impl Iterator<Item = usize> {
        let is_set = self
            .is_set
            .get(&(function, parameter))
            .into_iter()
            .flatten();
        is_set
            .enumerate()
            .filter_map(|(word, is_set)| is_set.then_some(word))
    }
}

struct Scan<'a> {
    shapes: Shapes<'a>,
    loans: Loans,
    /// For each parameter, those that are lent to it, and the word at which the part that is lent starts.
    lenders: FxHashMap<Parameter, Vec<(Parameter, usize)>>,
    /// Words that have been found to be set, whose lenders are yet to hear of it.
    pending: Vec<(Parameter, usize)>,
}

impl Scan<'_> {
    fn function(&mut self, id: FunctionId, function: &Function) {
        let known = self.loans.is_set.len();
        for (index, local) in (0..).zip(&function.locals[..function.parameters]) {
            if local.is_changeable {
                let words = vec![false; self.shapes.width(local.ty)];
                self.loans.is_set.insert((id, index), words);
            }
        }
        if self.loans.is_set.len() > known {
            walk::statements(&function.body, &mut |it| self.statement(id, function, it));
        }
    }

    fn statement(&mut self, id: FunctionId, function: &Function, statement: &Statement) {
        let words_of = |shapes: &Shapes, variable, fields: &[u32]| match variable {
            VariableId::Local(index) => Some((
                (id, index),
                shapes.field(function.locals[index as usize].ty, fields).1,
            )),
            VariableId::Global(_) => None,
        };
        let fields = match &statement.kind {
            StatementKind::Assign { place, .. } => &place.fields[..],
            _ => &[],
        };
        walk::own_targets(statement, &mut |variable| {
            if let Some((parameter, words)) = words_of(&self.shapes, variable, fields) {
                self.set(parameter, words);
            }
        });
        walk::expressions_of(statement, &mut |call: &Expression| {
            let ExpressionKind::Call {
                function,
                arguments,
            } = &call.kind
            else {
                return;
            };
            for (index, argument) in (0..).zip(arguments) {
                if let Some(ExpressionKind::Read(place)) = lent(argument).map(|it| &it.kind)
                    && let Some((lender, words)) =
                        words_of(&self.shapes, place.variable, &place.fields)
                {
                    let lenders = self.lenders.entry((*function, index)).or_default();
                    lenders.push((lender, words.start));
                }
            }
        });
    }

    fn set(&mut self, parameter: Parameter, words: Range<usize>) {
        if let Some(is_set) = self.loans.is_set.get_mut(&parameter) {
            let new = words.filter(|&word| !std::mem::replace(&mut is_set[word], true));
            self.pending.extend(new.map(|word| (parameter, word)));
        }
    }
}
