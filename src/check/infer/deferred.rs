//! Errors that a literal proves: a number out of range, an absent key, a wrong element.
//!
//! Such a proof holds only if the variable that carries the literal is left alone, which is known
//! only when the whole program has been seen. Until then it is a [`DeferredDiagnostic`].

use crate::check::infer::Checker;
use crate::check::symbols::BindingId;
use crate::check::tree::{Expression, ExpressionKind, Type};
use crate::check::typed::Typed;
use crate::check::usage::{Literal, Proof, Subscript, Usage};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast;

/// What must be true of a variable for a deferred diagnostic to be reported.
#[derive(Clone, Copy)]
pub enum Premise {
    /// It is given a value once.
    Constant,
    /// Also, its collection is never changed or shared.
    Unchanged,
    /// It is given a value once, and no function receives it.
    NeverPassed,
    /// As `NeverPassed`, and its collection may be changed.
    ChangedInPlace,
}

pub struct DeferredDiagnostic {
    premises: Vec<(BindingId, Premise)>,
    diagnostic: Diagnostic,
}

impl Usage {
    fn meets(&self, premise: Premise) -> bool {
        let unchanged = self.reads == self.inspections;
        self.writes == 1
            && match premise {
                Premise::Constant => true,
                Premise::Unchanged => unchanged,
                Premise::NeverPassed => !self.passed,
                Premise::ChangedInPlace => !self.passed && !unchanged,
            }
    }
}

impl Checker<'_> {
    /// Notes that `source`, just checked, is only looked at.
    pub fn inspect(&mut self, source: &ast::Expression) {
        if let Some(id) = self.resolver.named_by(source) {
            self.usage(id).inspections += 1;
        }
    }

    /// What is known of a read from `collection`, which is `source` checked.
    pub fn prove(
        &mut self,
        source: &ast::Expression,
        collection: &Expression,
        subscript: Subscript,
    ) -> Option<Proof> {
        self.inspect(source);
        let holder = self.resolver.named_by(source);
        let literal = match holder {
            Some(id) => self.binding(id).usage.literal.clone(),
            None => Literal::of(collection),
        }?;
        Some(Proof {
            holder,
            element: literal.element,
            absent: literal.lacks(&subscript),
            of_map: collection.ty == Type::Map,
            looped: matches!(subscript, Subscript::Each),
        })
    }

    pub fn defer(
        &mut self,
        names: impl IntoIterator<Item = BindingId>,
        premise: Premise,
        diagnostic: Diagnostic,
    ) {
        let premises = names.into_iter().map(|id| (id, premise)).collect();
        self.deferred.push(DeferredDiagnostic {
            premises,
            diagnostic,
        });
    }

    /// Reports a misuse of an element, if its literal turns out to prove the element's type.
    pub fn defer_misuse(&mut self, value: &Typed, diagnostic: impl Fn(&Self) -> Diagnostic) {
        let Some(proof) = value
            .proof
            .filter(|proof| proof.element == Some(value.ty()))
        else {
            return;
        };
        let premise = match (proof.of_map, proof.absent) {
            (true, true) => Premise::ChangedInPlace,
            (true, false) => Premise::NeverPassed,
            (false, true) => return,
            (false, false) => Premise::Unchanged,
        };
        let mut diagnostic = diagnostic(self);
        if let Some(id) = proof.holder {
            let holds = match value.ty() {
                Type::Value => "this holds several types".into(),
                ty => format!("this holds only {}s", self.words().noun(ty)),
            };
            diagnostic = diagnostic.related(self.binding(id).name.span, holds);
        }
        self.defer(proof.holder, premise, diagnostic);
    }

    /// A read that is bound to fail gives the number 0, which is no text, list or map.
    pub fn defer_absence(&mut self, value: &Typed, wanted: Type) {
        let Some(proof) = value.proof.filter(|proof| proof.absent) else {
            return;
        };
        if !matches!(wanted, Type::Text | Type::List | Type::Map) {
            return;
        }
        let (what, help) = match &value.tree.kind {
            ExpressionKind::Key { .. } => (
                "the map has no such key",
                "check the key's spelling, or add it to the map",
            ),
            _ => (
                "the list has no such element",
                "elements are counted from 1 to the list's length",
            ),
        };
        let message = format!("{what}, so this can never be {}", self.words().a(wanted));
        let mut diagnostic = Diagnostic::error(value.span, message).help(help);
        if let Some(id) = proof.holder {
            let span = self.binding(id).name.span;
            diagnostic = diagnostic.related(span, "nothing changes this after it is declared");
        }
        self.defer(proof.holder, Premise::Unchanged, diagnostic);
    }

    pub fn report_deferred(&mut self) {
        for DeferredDiagnostic {
            premises,
            diagnostic,
        } in std::mem::take(&mut self.deferred)
        {
            let met = |&(id, premise): &(BindingId, Premise)| self.binding(id).usage.meets(premise);
            if premises.iter().all(met) {
                self.report(diagnostic);
            }
        }
    }
}
