//! When printed output must stop waiting.
//!
//! Output may wait to be joined, but never through work of unbounded length. The runtime flushes it
//! before each system call; here that is done for loops and recursion:
//!
//! - Before a loop that prints nothing, or a call that may take long, output is flushed. Such code
//!   then runs with no checks at all.
//! - A loop that prints is *budgeted*, and so is all that it runs: each round spends a little of a fixed
//!   budget, and output is flushed when that is gone. So a report is written in large pieces, and a
//!   line still appears promptly when the next is slow to come.
//!
//! A routine that may take long flushes for itself, but for comparing texts and looking up keys. Those
//! must have no effect if they are to be optimised, so the text is measured here, where output may wait.

use crate::runtime::routine;
use std::slice::from_ref;

use crate::abi::layout;
use crate::check::tree::{Expression, ExpressionKind, FunctionId, Statement, StatementKind, Type};
use crate::check::walk;
use crate::ir::Value;
use crate::lower::function::body::{Body, Origin};

#[derive(Clone, Copy, Default)]
pub struct Flushing {
    is_budgeted: bool,
    /// Whether output may be waiting here.
    may_wait: bool,
    /// A text that has been measured since output last began to wait.
    measured: Option<Value>,
}

#[derive(Clone, Copy)]
pub struct LoopFlushing {
    spends_each_round: bool,
    was_budgeted: bool,
}

impl Flushing {
    /// Where two paths meet.
    pub fn or(self, other: Flushing) -> Flushing {
        Flushing {
            may_wait: self.may_wait || other.may_wait,
            measured: self.measured.filter(|_| self.measured == other.measured),
            ..self
        }
    }
}

/// Whether the statement itself may compare or look up a text of any length.
pub fn passes_over_text(statement: &Statement) -> bool {
    use ExpressionKind::{Compare, Key, Map, Routine, Text};
    let varies = |text: &Expression| text.ty == Type::Text && !matches!(text.kind, Text(_));
    let passes = |expression: &Expression| match &expression.kind {
        Compare { left, right, .. } => varies(left) && varies(right),
        Key { key, .. } => varies(key),
        Map(entries) => entries.iter().any(|(key, _)| varies(key)),
        Routine { routine, arguments }
            if [routine!("map contains"), routine!("remove key")].contains(routine) =>
        {
            arguments.iter().any(varies)
        }
        _ => false,
    };
    let mut found = matches!(&statement.kind, StatementKind::SetKey { key, .. } if varies(key));
    walk::operands(statement, &mut |operand| {
        found = found || walk::holds(operand, passes)
    });
    found
}

impl Body<'_, '_> {
    fn places_flushes(&self) -> bool {
        self.unit.summary.joins_output && !self.is_routine()
    }

    pub fn start_flushing(&mut self) {
        let Origin::Program(Some(function)) = self.origin else {
            return;
        };
        let effects = self.unit.summary.function(function);
        self.flushing.is_budgeted = effects.is_budgeted;
        if effects.is_budgeted && effects.recurses {
            let one = self.code.word(1);
            self.support(routine!("charge flush budget"), &[one]);
        }
    }

    /// Lowers code that may be skipped, and with it any flush that it holds.
    pub fn perhaps<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.flushing;
        let lowered = lower(self);
        self.flushing = self.flushing.or(before);
        lowered
    }

    pub fn note_print(&mut self) {
        self.flushing.may_wait = true;
        self.flushing.measured = None;
    }

    /// Comes before comparing this text, or looking it up as a key.
    pub fn flush_if_long(&mut self, text: Value) {
        let may_wait = self.flushing.may_wait || self.flushing.is_budgeted;
        if self.places_flushes()
            && may_wait
            && !self.code.is_constant(text)
            && self.flushing.measured.replace(text) != Some(text)
        {
            let length = self.header(text, layout::USED);
            self.support(routine!("expect long pass"), &[length]);
        }
    }

    fn flush_if_waiting(&mut self) {
        if self.places_flushes() && (self.flushing.may_wait || self.flushing.is_budgeted) {
            self.support(routine!("flush output"), &[]);
        }
        self.flushing.may_wait = false;
    }

    pub fn flush_for_call(&mut self, function: FunctionId) {
        let effects = self.unit.summary.function(function);
        if effects.takes_long && !effects.is_budgeted {
            self.flush_if_waiting();
        }
        if effects.prints {
            self.note_print();
        }
    }

    /// `rounds` is about how many there will be, if that is known as the loop starts.
    pub fn enter_loop(&mut self, statement: &Statement, rounds: Option<Value>) -> LoopFlushing {
        let mut flushing = LoopFlushing {
            spends_each_round: false,
            was_budgeted: self.flushing.is_budgeted,
        };
        if !self.places_flushes() {
            return flushing;
        }
        let summary = self.unit.summary;
        let prints = summary.effects(from_ref(statement)).prints;
        if !prints && !self.flushing.is_budgeted {
            self.flush_if_waiting();
            return flushing;
        }
        let is_plain = |body: &Vec<_>| !prints && !summary.effects(body).takes_long;
        match rounds.filter(|_| walk::loop_body(statement).is_some_and(is_plain)) {
            Some(rounds) => drop(self.support(routine!("charge flush budget"), &[rounds])),
            None => flushing.spends_each_round = true,
        }
        self.flushing = Flushing {
            is_budgeted: true,
            may_wait: true,
            measured: None,
        };
        flushing
    }

    pub fn charge_round(&mut self, flushing: LoopFlushing) {
        if flushing.spends_each_round {
            let one = self.code.word(1);
            self.support(routine!("charge flush budget"), &[one]);
        }
    }

    pub fn leave_loop(&mut self, flushing: LoopFlushing) {
        self.flushing.may_wait |= self.flushing.is_budgeted;
        self.flushing.is_budgeted = flushing.was_budgeted;
        self.flushing.measured = None;
    }
}
