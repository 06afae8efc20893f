//! When printed output must stop waiting.
//!
//! Output may wait to be joined, but never through work of unbounded length. The runtime flushes it
//! before each system call; here that is done for loops and recursion:
//!
//! - Before a loop that prints nothing, or a call that may take long, output is flushed. Such code
//!   then runs with no checks at all.
//! - A loop that prints is *patient*, and so is all that it runs: each round spends a little of a fixed
//!   budget, and output is flushed when that is gone. So a report is written in large pieces, and a
//!   line still appears promptly when the next is slow to come.

use std::slice::from_ref;

use super::body::{Body, Origin};
use crate::check::tree::{FunctionId, Statement};
use crate::check::walk;
use crate::ir::Value;

#[derive(Clone, Copy, Default)]
pub struct Pace {
    is_patient: bool,
    /// Whether output may be waiting here.
    may_wait: bool,
}

#[derive(Clone, Copy)]
pub struct LoopPacing {
    spends_each_round: bool,
    was_patient: bool,
}

impl Pace {
    /// Where two paths meet.
    pub fn or(self, other: Pace) -> Pace {
        Pace {
            may_wait: self.may_wait || other.may_wait,
            ..self
        }
    }
}

impl Body<'_, '_> {
    fn is_paced(&self) -> bool {
        self.unit.survey.joins_output && !self.is_routine()
    }

    pub fn start_pacing(&mut self) {
        let Origin::Program(Some(function)) = self.origin else {
            return;
        };
        let effects = self.unit.survey.function(function);
        self.pace.is_patient = effects.is_patient;
        if effects.is_patient && effects.recurses {
            let one = self.code.word(1);
            self.support("spend patience", &[one]);
        }
    }

    /// Lowers code that may be skipped, and with it any flush that it holds.
    pub fn perhaps<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.pace;
        let lowered = lower(self);
        self.pace = self.pace.or(before);
        lowered
    }

    pub fn note_print(&mut self) {
        self.pace.may_wait = true;
    }

    fn flush_if_waiting(&mut self) {
        if self.is_paced() && (self.pace.may_wait || self.pace.is_patient) {
            self.support("flush output", &[]);
        }
        self.pace.may_wait = false;
    }

    pub fn pace_call(&mut self, function: FunctionId) {
        let effects = self.unit.survey.function(function);
        if effects.takes_long && !effects.is_patient {
            self.flush_if_waiting();
        }
        self.pace.may_wait |= effects.prints;
    }

    /// `rounds` is about how many there will be, if that is known as the loop starts.
    pub fn enter_loop(&mut self, statement: &Statement, rounds: Option<Value>) -> LoopPacing {
        let mut pacing = LoopPacing {
            spends_each_round: false,
            was_patient: self.pace.is_patient,
        };
        if !self.is_paced() {
            return pacing;
        }
        let survey = self.unit.survey;
        let prints = survey.effects(from_ref(statement)).prints;
        if !prints && !self.pace.is_patient {
            self.flush_if_waiting();
            return pacing;
        }
        let is_plain = |body: &Vec<_>| !prints && !survey.effects(body).takes_long;
        match rounds.filter(|_| walk::loop_body(statement).is_some_and(is_plain)) {
            Some(rounds) => drop(self.support("spend patience", &[rounds])),
            None => pacing.spends_each_round = true,
        }
        self.pace = Pace {
            is_patient: true,
            may_wait: true,
        };
        pacing
    }

    pub fn pace_round(&mut self, pacing: LoopPacing) {
        if pacing.spends_each_round {
            let one = self.code.word(1);
            self.support("spend patience", &[one]);
        }
    }

    pub fn leave_loop(&mut self, pacing: LoopPacing) {
        self.pace.may_wait |= self.pace.is_patient;
        self.pace.is_patient = pacing.was_patient;
    }
}
