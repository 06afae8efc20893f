//! What is done, through each variable, to the collections that it holds.
//!
//! A collection taken out of another is a copy, and so is a thing that is assigned or passed. If
//! the variable that receives it never changes it in place and never hands it on, nobody can tell
//! whether it was copied, so it is not.
//!
//! A thing can also be moved or lent in place of a copy, since nothing but the thing reaches its
//! fields. That is untrue once a field has been passed to a function that keeps it, so this finds
//! those things too, and which variables may name one collection.

use super::accesses::{self, Access, Use, may_change_in_place};
use super::results::Results;
use super::viewers;
use crate::check::paths::{lent, unwrapped};
use crate::check::tree::{
    Expression, ExpressionKind, Function, FunctionId, Program, Statement, StatementKind, Type,
    VariableId,
};
use crate::check::walk;

pub struct Usages {
    /// For every variable: globals, then each function's locals, then those of the top level.
    usage: Vec<Usage>,
    first_local: Vec<usize>,
    /// Equal for two variables that may name one collection.
    alias_class: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
pub struct Usage {
    /// A sentence sets the variable, or a field of it.
    pub is_set: bool,
    /// A loop gives it each element of a list.
    pub walks: bool,
    /// What it holds may be changed in place, or get a name that outlives the call.
    pub escapes: bool,
    /// What it holds, or a field of that, may get a name that outlives the call.
    pub is_kept: bool,
    /// What it holds may be put in a collection, made longer or cut, which costs no copy if it is given up.
    pub is_consumed: bool,
    /// It stands for another place, which gets back what it holds.
    pub is_changeable: bool,
}

impl Usage {
    pub fn only_looks(self) -> bool {
        !self.escapes
    }

    /// Whether a parameter of this type is given a reference of its own. Any other borrows.
    pub fn takes_over(self, ty: Type) -> bool {
        match ty {
            _ if self.is_changeable => false,
            Type::Thing(_) => self.is_set || self.escapes,
            _ => self.is_consumed && matches!(ty, Type::Text | Type::List | Type::Map),
        }
    }
}

impl Usages {
    pub fn new(program: &Program, results: &Results) -> Self {
        let bodies = || program.functions.iter().chain([&program.main]);
        let mut count = program.globals.len();
        let mut place = |function: &Function| {
            count += function.locals.len();
            count - function.locals.len()
        };
        let first_local = bodies().map(&mut place).collect();
        // One more stands for every name that cannot be followed.
        let mut scan = Scan {
            usages: Usages {
                usage: vec![Usage::default(); count + 1],
                first_local,
                alias_class: (0..=count).collect(),
            },
            sources: vec![Vec::new(); count + 1],
            passed: vec![Vec::new(); count + 1],
            function: None,
            result: Type::Void,
            lends_result: false,
        };
        let variables = program
            .globals
            .iter()
            .chain(bodies().flat_map(|it| &it.locals));
        for (usage, variable) in scan.usages.usage.iter_mut().zip(variables) {
            (usage.is_changeable, usage.escapes) = (variable.is_changeable, variable.is_changeable);
        }
        for (index, function) in bodies().enumerate() {
            scan.function = (index < program.functions.len()).then_some(FunctionId(index as u32));
            scan.result = function.result;
            scan.lends_result = scan.function.is_some_and(|id| results.loan(id).is_some());
            walk::statements(&function.body, &mut |statement| scan.statement(statement));
        }
        let Scan {
            mut usages,
            mut sources,
            passed,
            ..
        } = scan;
        // A thing crosses a library's border as a loan, and no name for a field comes back with it.
        let is_shared = |it: &(usize, Type)| !matches!(it.1, Type::Thing(_));
        for import in &program.imports {
            for (at, _) in usages
                .parameters(program, import.function)
                .filter(is_shared)
            {
                (usages.usage[at].escapes, usages.usage[at].is_kept) = (true, true);
            }
        }
        // Another entry of `vox repl` may do anything with a variable, and give it any other name.
        let viewers = viewers::find(program);
        for lasting in program.lasting() {
            let usage = &mut usages.usage[lasting.global as usize];
            (usage.is_set, usage.is_kept) = (true, true);
            usage.escapes |= !viewers.contains(&lasting.variable());
        }
        usages.spread(&sources, |usage| &mut usage.escapes);
        usages.spread(&sources, |usage| &mut usage.is_kept);
        usages.spread(&passed, |usage| &mut usage.is_consumed);
        // Another module's callers only lend, and may have any names for what they do.
        for export in &program.exports {
            for parameter @ (at, _) in usages.parameters(program, export.function) {
                usages.usage[at].is_consumed = false;
                usages.usage[at].is_kept |= is_shared(&parameter);
                sources[at].push(usages.unknown());
            }
        }
        usages.classify(&sources);
        usages
    }

    /// The position and the type of each.
    fn parameters<'a>(
        &self,
        program: &'a Program,
        id: FunctionId,
    ) -> impl Iterator<Item = (usize, Type)> + use<'a> {
        let function = &program.functions[id.0 as usize];
        let types = function.locals[..function.parameters]
            .iter()
            .map(|it| it.ty);
        (self.first_local[id.0 as usize]..).zip(types)
    }

    /// What befalls a collection through a variable befalls it through all that variable's sources.
    fn spread(&mut self, sources: &[Vec<usize>], fact: fn(&mut Usage) -> &mut bool) {
        let variables = 0..self.usage.len();
        let mut pending: Vec<_> = variables.filter(|&at| *fact(&mut self.usage[at])).collect();
        while let Some(variable) = pending.pop() {
            for &source in &sources[variable] {
                if !std::mem::replace(fact(&mut self.usage[source]), true) {
                    pending.push(source);
                }
            }
        }
    }

    /// Joins each variable with its sources, by union and find.
    fn classify(&mut self, sources: &[Vec<usize>]) {
        let unknown = self.unknown();
        for (variable, sources) in sources.iter().enumerate() {
            let kept = self.usage[variable].is_kept.then_some(&unknown);
            for &source in sources.iter().chain(kept) {
                let root = self.find(variable);
                self.alias_class[root] = self.find(source);
            }
        }
        for variable in 0..sources.len() {
            self.alias_class[variable] = self.find(variable);
        }
    }

    fn find(&mut self, mut variable: usize) -> usize {
        while self.alias_class[variable] != variable {
            self.alias_class[variable] = self.alias_class[self.alias_class[variable]];
            variable = self.alias_class[variable];
        }
        variable
    }

    fn unknown(&self) -> usize {
        self.usage.len() - 1
    }

    /// `function` is `None` for the top level.
    fn position(&self, function: Option<FunctionId>, variable: VariableId) -> usize {
        let owner = function.map_or(self.first_local.len() - 1, |function| function.0 as usize);
        match variable {
            VariableId::Global(index) => index as usize,
            VariableId::Local(index) => self.first_local[owner] + index as usize,
        }
    }

    pub fn usage(&self, function: Option<FunctionId>, variable: VariableId) -> Usage {
        self.usage[self.position(function, variable)]
    }

    pub fn parameter(&self, function: FunctionId, index: u32) -> Usage {
        self.usage(Some(function), VariableId::Local(index))
    }

    pub fn may_alias(
        &self,
        function: Option<FunctionId>,
        one: VariableId,
        other: VariableId,
    ) -> bool {
        let class = |variable| self.alias_class[self.position(function, variable)];
        class(one) == class(other)
    }
}

struct Scan {
    usages: Usages,
    /// For each variable, the variables whose collections it is given.
    sources: Vec<Vec<usize>>,
    /// For each parameter, the variables that are passed to it whole.
    passed: Vec<Vec<usize>>,
    function: Option<FunctionId>,
    result: Type,
    lends_result: bool,
}

impl Scan {
    fn statement(&mut self, statement: &Statement) {
        walk::targets(statement, &mut |variable| {
            let variable = self.usages.position(self.function, variable);
            self.usages.usage[variable].is_set = true;
            self.usages.usage[variable].walks |=
                matches!(statement.kind, StatementKind::Each { .. });
        });
        accesses::each(statement, &mut |access| self.access(access));
        match &statement.kind {
            StatementKind::Declare { variable, value } => {
                self.give(self.function, *variable, value)
            }
            StatementKind::Assign { place, value } => {
                self.give(self.function, place.variable, value)
            }
            _ => {}
        }
        walk::operands(statement, &mut |operand| {
            walk::subtree(operand, &mut |inner| {
                if let ExpressionKind::Call {
                    function,
                    arguments,
                } = &inner.kind
                {
                    for (index, argument) in (0..).zip(arguments) {
                        self.give(Some(*function), VariableId::Local(index), argument);
                    }
                }
            });
        });
    }

    /// Notes a collection that comes from no variable, and may have other names.
    fn give(&mut self, owner: Option<FunctionId>, variable: VariableId, value: &Expression) {
        if let Some(lent) = lent(value) {
            return self.lend(self.usages.position(owner, variable), lent);
        }
        let may_have_names = match &unwrapped(value).kind {
            ExpressionKind::Routine { routine, .. } => !routine.contract.keeps.is_empty(),
            kind => matches!(
                kind,
                ExpressionKind::Call { .. }
                    | ExpressionKind::Choose { .. }
                    | ExpressionKind::OrElse { .. }
            ),
        };
        if may_have_names && matches!(value.ty, Type::List | Type::Map | Type::Value) {
            self.sources[self.usages.position(owner, variable)].push(self.usages.unknown());
        }
    }

    /// A changeable parameter is its argument's variable under another name.
    fn lend(&mut self, parameter: usize, argument: &Expression) {
        let ExpressionKind::Read(place) = &argument.kind else {
            return;
        };
        let variable = self.usages.position(self.function, place.variable);
        if may_change_in_place(argument.ty) {
            self.sources[parameter].push(variable);
        }
        if let Type::Thing(_) = argument.ty {
            self.sources[variable].push(parameter);
        }
    }

    fn access(
        &mut self,
        Access {
            read, place, used, ..
        }: Access,
    ) {
        let variable = self.usages.position(self.function, place.variable);
        let is_whole = place.fields.is_empty();
        match used {
            Use::Encloses | Use::Fills => {
                self.usages.usage[variable].is_consumed |= is_whole && may_change_in_place(read.ty)
            }
            Use::Extends | Use::Narrows => {
                self.usages.usage[variable].is_consumed |= is_whole && self.result == Type::Text
            }
            Use::Passes(callee, index) if is_whole => {
                self.passed[self.usages.position(Some(callee), VariableId::Local(index))]
                    .push(variable);
            }
            _ => {}
        }
        // A whole thing is copied by whoever needs to.
        if !may_change_in_place(read.ty) || matches!(read.ty, Type::Thing(_)) {
            return;
        }
        let receiver = match used {
            Use::Looks | Use::Encloses | Use::Fills | Use::Extends | Use::Narrows => return,
            Use::Returns if self.lends_result => return,
            Use::Passes(callee, index) => {
                self.usages.position(Some(callee), VariableId::Local(index))
            }
            Use::Changes | Use::Lends => return self.usages.usage[variable].escapes = true,
            // A field that gets a name of its own is copied.
            Use::Returns | Use::Names(_) if !is_whole => return,
            Use::Names(other) => self.usages.position(self.function, other),
            Use::Keeps | Use::Returns => self.usages.unknown(),
        };
        // The stand-in has no sources, or what befalls any call's result would befall them all.
        let is_unknown = receiver == self.usages.unknown();
        self.sources[receiver].extend((!is_unknown).then_some(variable));
        let outlives_call = is_unknown
            || matches!(used, Use::Names(_)) && self.usages.usage[receiver].is_changeable
            || self.function.is_some() && matches!(used, Use::Names(VariableId::Global(_)));
        if outlives_call {
            let usage = &mut self.usages.usage[variable];
            (usage.escapes, usage.is_kept) = (true, true);
        }
    }
}
