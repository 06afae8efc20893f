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

use std::slice::from_ref;

use crate::check::tree::{FunctionId, Statement};
use crate::check::walk;
use crate::ir::Value;
use crate::lower::function::body::{Body, Origin};

#[derive(Clone, Copy, Default)]
pub struct Flushing {
    is_budgeted: bool,
    /// Whether output may be waiting here.
    may_wait: bool,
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
            ..self
        }
    }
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
            self.support("charge flush budget", &[one]);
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
    }

    fn flush_if_waiting(&mut self) {
        if self.places_flushes() && (self.flushing.may_wait || self.flushing.is_budgeted) {
            self.support("flush output", &[]);
        }
        self.flushing.may_wait = false;
    }

    pub fn flush_for_call(&mut self, function: FunctionId) {
        let effects = self.unit.summary.function(function);
        if effects.takes_long && !effects.is_budgeted {
            self.flush_if_waiting();
        }
        self.flushing.may_wait |= effects.prints;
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
            Some(rounds) => drop(self.support("charge flush budget", &[rounds])),
            None => flushing.spends_each_round = true,
        }
        self.flushing = Flushing {
            is_budgeted: true,
            may_wait: true,
        };
        flushing
    }

    pub fn charge_round(&mut self, flushing: LoopFlushing) {
        if flushing.spends_each_round {
            let one = self.code.word(1);
            self.support("charge flush budget", &[one]);
        }
    }

    pub fn leave_loop(&mut self, flushing: LoopFlushing) {
        self.flushing.may_wait |= self.flushing.is_budgeted;
        self.flushing.is_budgeted = flushing.was_budgeted;
    }
}
