//! Finds the reads that can take what they read out of its place, and so need not copy it.
//!
//! That is so when the place is certain to be given something else before anything can look at it:
//! by the same sentence, as in `Set pages's name to longer of pages's name`, or by a later one of the
//! same block, which puts back the variable that took it. Only places that `lifetimes` cannot follow
//! count here: those in collections, and the globals that functions share.

use crate::lower::data::views::tail_owner;
use rustc_hash::{FxHashMap, FxHashSet};

use super::accesses::{self, as_extension, may_change_in_place};
use super::summary::{Summary, global_bit};
use crate::check::fallible::is_cast;
use crate::check::paths::{Path, unwrapped};
use crate::check::tree::{
    Expression, ExpressionKind, FunctionId, Program, Statement, StatementKind, Type, VariableId,
};
use crate::check::walk;

/// How many sentences further on a variable may be put back.
const FURTHEST: usize = 64;

#[derive(Default)]
pub struct Takeouts {
    /// Each with whether a debugger could stop while it leaves a gap in a variable that can be shown.
    reads: FxHashMap<*const Expression, bool>,
    statements: FxHashSet<*const Statement>,
}

impl Takeouts {
    pub fn new(program: &Program, summary: &Summary) -> Self {
        let mut takeouts = Takeouts::default();
        for function in summary.reached.iter().copied().map(Some).chain([None]) {
            let tree = function.map_or(&program.main, |id| &program.functions[id.0 as usize]);
            Finder {
                program,
                summary,
                function,
                found: &mut takeouts,
            }
            .block(&tree.body, false);
        }
        takeouts
    }

    pub fn takes(&self, read: &Expression, is_inspected: bool) -> bool {
        let found = self.reads.get(&std::ptr::from_ref(read));
        found.is_some_and(|&shows| !(shows && is_inspected))
    }

    pub fn happens_in(&self, statement: &Statement) -> bool {
        self.statements.contains(&std::ptr::from_ref(statement))
    }
}

/// Outside its blocks.
pub fn runs_function(statement: &Statement) -> bool {
    let mut found = false;
    walk::expressions_of(statement, &mut |it| {
        found |= walk::function_run(it).is_some()
    });
    found
}

struct Finder<'a> {
    program: &'a Program,
    summary: &'a Summary,
    function: Option<FunctionId>,
    found: &'a mut Takeouts,
}

impl Finder<'_> {
    fn block(&mut self, block: &[Statement], is_in_try: bool) {
        for (index, statement) in block.iter().enumerate() {
            // A `Try` may stop before anything is put back.
            let rest = if is_in_try { &[] } else { &block[index + 1..] };
            let updated = self.updated(statement);
            let taken = updated.or_else(|| self.put_back(statement, rest));
            if let Some(read) = taken.filter(|_| !self.summary.failures.may_halt(statement)) {
                let is_variable = matches!(read.kind, ExpressionKind::Read(_));
                let shows = updated.is_none() || !is_variable && runs_function(statement);
                self.found.reads.insert(read, shows);
                self.found.statements.insert(statement);
            }
            let is_in_try = is_in_try || matches!(statement.kind, StatementKind::Try(_));
            walk::blocks(statement, &mut |inner| self.block(inner, is_in_try));
        }
    }

    fn is_shared_global(&self, variable: VariableId) -> bool {
        matches!(variable, VariableId::Global(index) if self.summary.globals[index as usize].shared)
    }

    fn can_take(&self, read: &Expression, path: &Path) -> bool {
        let is_counted = matches!(
            read.ty,
            Type::Text | Type::List | Type::Map | Type::Thing(_) | Type::Value
        );
        // Only a collection checks that it holds what is asked for.
        let is_as_held = path.enters_collection() || matches!(read.kind, ExpressionKind::Read(_));
        is_counted && is_as_held && (path.enters_collection() || self.is_shared_global(path.root))
    }

    /// The read by which a sentence uses up what it replaces.
    fn updated<'tree>(&self, statement: &'tree Statement) -> Option<&'tree Expression> {
        let (path, value) = Path::stored_by(statement)?;
        let mut consumed = None;
        let mut consider = |read: &'tree Expression| {
            let is_it =
                Path::of(read).is_some_and(|own| own.is_same(&path)) && self.can_take(read, &path);
            consumed = consumed.or(is_it.then_some(read));
        };
        let narrowed = tail_owner(unwrapped(value));
        narrowed.into_iter().for_each(&mut consider);
        walk::subtree(value, &mut |inner| {
            as_extension(inner)
                .into_iter()
                .for_each(|(first, _)| consider(first));
            if let ExpressionKind::Call {
                function,
                arguments,
            } = &inner.kind
            {
                let usages = &self.summary.usages;
                let given = (0..)
                    .zip(arguments)
                    .filter(|&(index, it)| usages.parameter(*function, index).takes_over(it.ty));
                given.for_each(|(_, argument)| consider(argument));
            }
        });
        // What says where a tail starts is worked out first, so it is free to look.
        let is_last = |read| {
            narrowed.is_some_and(|owner| std::ptr::eq(owner, read))
                && !walk::holds(value, |inner| {
                    matches!(inner.kind, ExpressionKind::Call { .. })
                })
                && !self.summary.may_mutate(value)
        };
        consumed.filter(|&read| {
            self.is_always_stored(value, Some(read))
                && self.is_steady(&path)
                && (is_last(read) || !self.sees(value, &path, Some(read)))
        })
    }

    /// The read by which a sentence gives a variable what a later one puts back.
    fn put_back<'tree>(
        &self,
        statement: &'tree Statement,
        rest: &[Statement],
    ) -> Option<&'tree Expression> {
        let (variable, read) = match &statement.kind {
            StatementKind::Declare { variable, value } => (*variable, value),
            StatementKind::Assign { place, value } if place.fields.is_empty() => {
                (place.variable, value)
            }
            _ => return None,
        };
        let path = Path::of(read).filter(|path| {
            !path.steps.is_empty() && read.ty != Type::Value && self.can_take(read, path)
        })?;
        if !self.is_steady(&path) || self.is_involved(variable, &path) {
            return None;
        }
        for later in rest.iter().take(FURTHEST) {
            if let Some((stored, value)) = Path::stored_by(later)
                && stored.is_same(&path)
            {
                let is_stored =
                    self.is_always_stored(value, None) && !self.summary.failures.may_halt(later);
                return (is_stored && !self.sees(value, &path, None)).then_some(read);
            }
            if self.disturbs(later, &path, false) {
                return None;
            }
        }
        None
    }

    /// A cast that fails would store nothing. If that is the cast of `taken` to a text, nothing was taken.
    fn is_always_stored(&self, value: &Expression, taken: Option<&Expression>) -> bool {
        let may_fail = |inner: &Expression| {
            is_cast(inner)
                && !taken.is_some_and(|read| read.ty == Type::Text && std::ptr::eq(read, inner))
        };
        unwrapped(value).ty != Type::Value
            && (value.ty != Type::Value || !walk::holds(value, may_fail))
    }

    /// Whether the path's indices and keys depend only on variables that cannot be changed in place.
    fn is_steady(&self, path: &Path) -> bool {
        let is_unsteady = |inner: &Expression| may_change_in_place(inner.ty);
        !path
            .selectors()
            .any(|selector| walk::holds(selector, is_unsteady))
    }

    /// Whether setting the variable would change where the path leads.
    fn is_involved(&self, variable: VariableId, path: &Path) -> bool {
        let reads_it = |inner: &Expression| matches!(&inner.kind, ExpressionKind::Read(place) if place.variable == variable);
        variable == path.root
            || path
                .selectors()
                .any(|selector| walk::holds(selector, reads_it))
    }

    /// Whether a statement could look at the place, change the way to it, or leave the block.
    fn disturbs(&self, statement: &Statement, path: &Path, is_in_loop: bool) -> bool {
        let mut found = match statement.kind {
            StatementKind::Return(_) | StatementKind::Fail(_) | StatementKind::PassOn(_) => true,
            StatementKind::Break | StatementKind::Continue => !is_in_loop,
            _ => false,
        };
        walk::targets(statement, &mut |variable| {
            found |= self.is_involved(variable, path)
        });
        walk::operands(statement, &mut |operand| {
            found = found || self.sees(operand, path, None)
        });
        let is_in_loop = is_in_loop || walk::loop_body(statement).is_some();
        walk::blocks(statement, &mut |block| {
            found = found
                || block
                    .iter()
                    .any(|inner| self.disturbs(inner, path, is_in_loop));
        });
        found
    }

    /// Whether working it out could reach the place, or change the way to it, but by the read `except`.
    fn sees(&self, expression: &Expression, path: &Path, except: Option<&Expression>) -> bool {
        if except.is_some_and(|read| std::ptr::eq(read, expression)) {
            return false;
        }
        let mut found = match &expression.kind {
            ExpressionKind::Read(place) if place.variable == path.root => {
                let is_beside = Path::of(expression).is_some_and(|own| own.is_beside(path));
                !is_beside
            }
            ExpressionKind::Read(place) => {
                accesses::may_change_in_place(expression.ty) && self.may_alias(place.variable, path)
            }
            ExpressionKind::Lend(lent) => Path::of(lent)
                .is_some_and(|lent| self.is_involved(lent.root, path) && !lent.is_beside(path)),
            ExpressionKind::Call { function, .. } => {
                self.summary.function(*function).globals & self.globals_of(path) != 0
            }
            _ => false,
        };
        walk::children(expression, &mut |child| {
            found = found || self.sees(child, path, except)
        });
        found
    }

    fn may_alias(&self, variable: VariableId, path: &Path) -> bool {
        self.summary
            .usages
            .may_alias(self.function, variable, path.root)
    }

    /// The globals through which a function could see the place, or change the way to it.
    fn globals_of(&self, path: &Path) -> u128 {
        let globals = (0..self.program.globals.len() as u32).map(VariableId::Global);
        let matters = |&global: &_| {
            self.is_shared_global(global)
                && (self.may_alias(global, path) || self.is_involved(global, path))
        };
        globals
            .filter(matters)
            .fold(0, |set, global| set | global_bit(global))
    }
}
