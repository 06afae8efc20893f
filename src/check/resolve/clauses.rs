//! How branches and loops bear on names.

use super::Resolver;
use super::scope::Declared;
use crate::check::symbols::BindingId;
use crate::source::Span;
use crate::syntax::ast;

#[derive(Clone, Copy)]
pub struct LoopVariable {
    pub id: BindingId,
    pub counts_a_range: bool,
}

/// An `If` whose branches are being checked.
#[derive(Default)]
pub struct Conditional {
    /// The names that every branch which carries on has declared; `None` until one carries on.
    common: Option<Declared>,
    headers: Vec<Span>,
}

impl Resolver<'_> {
    pub fn enter_block(&mut self) {
        self.body.depth += 1;
    }

    pub fn leave_block(&mut self) {
        self.body.depth -= 1;
    }

    pub fn enter_loop(&mut self, variable: Option<LoopVariable>) {
        self.body.loops.push(variable);
    }

    pub fn leave_loop(&mut self) {
        self.body.loops.pop();
    }

    pub fn is_in_loop(&self) -> bool {
        !self.body.loops.is_empty()
    }

    pub fn enter_branch(&mut self, condition: Option<&ast::Expression>) {
        self.body.scope.open_branch(condition);
    }

    /// `carries_on` is whether control can reach the branch's end.
    pub fn leave_branch(&mut self, conditional: &mut Conditional, header: Span, carries_on: bool) {
        let declared = self.body.scope.close_branch(header);
        self.body.sibling_branches.insert(header);
        conditional.headers.push(header);
        if !carries_on {
            return;
        }
        let Some(common) = &mut conditional.common else {
            conditional.common = Some(declared);
            return;
        };
        common.retain(|(name, id)| {
            let found = declared.binary_search_by(|(other, _)| other.cmp(name));
            found.is_ok_and(|index| {
                let (one, other) = (
                    self.symbols.binding(*id),
                    self.symbols.binding(declared[index].1),
                );
                one.variable == other.variable || one.slot.is_broken() || other.slot.is_broken()
            })
        });
    }

    /// Shows the names that its branches have in common, and tells whether any branch carries on.
    pub fn leave_conditional(&mut self, Conditional { common, headers }: Conditional) -> bool {
        for header in headers {
            self.body.sibling_branches.remove(&header);
        }
        for (name, id) in common.iter().flatten() {
            self.bind(name, *id);
        }
        common.is_some()
    }

    /// Whether this is the header of an earlier branch of an `If` that is still open.
    pub fn is_sibling_branch(&self, header: Span) -> bool {
        self.body.sibling_branches.contains(&header)
    }
}
