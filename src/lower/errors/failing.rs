//! `Fail`, `pass it on`, and how the flag crosses a call; `analysis/failures` has the terms.

use crate::check::tree::{Expression, FunctionId};
use crate::ir::{Binary, Value};
use crate::lower::function::body::{Body, FLAG, HALTED, Origin};
use crate::lower::function::builder::Words;
use crate::runtime::{constant, routine};

impl Body<'_, '_> {
    pub fn lower_fail(&mut self, reason: &Expression) {
        let words = self.expression(reason);
        self.support(routine!("state failure"), &[words.word()]);
        let reason = self.code.word(constant!("stated failure"));
        self.raise(reason);
        if let Some(reporter) = self.reporter() {
            let arguments = [reason, self.place(), words.word()];
            self.support(reporter, &arguments);
        }
        self.discard(words);
        self.leave_failing();
    }

    pub fn pass_on(&mut self, caught: &Expression) {
        let caught = self.expression(caught).word();
        let reason = self.support_word(routine!("revived failure"), &[caught]);
        self.raise(reason);
        if let Some(reporter) = self.reporter() {
            let own = self.place();
            let place = self.support_word(routine!("caught place"), &[caught, own]);
            let action = self.support_word(routine!("caught action"), &[caught]);
            self.support(reporter, &[reason, place, action]);
        }
        self.leave_failing();
    }

    /// Whatever else has failed in the sentence, this is its failure.
    fn raise(&mut self, reason: Value) {
        self.code.mark_cold();
        self.code.slots[FLAG] = self.code.word(0);
        self.note_failure(reason);
        self.code.slots[FLAG] =
            self.code
                .binary_word(Binary::Or, reason, constant!("loud failure"));
    }

    fn leave_failing(&mut self) {
        if !self.tries.is_empty() {
            self.leave_try();
        } else if self.origin == Origin::Program(None) {
            if self.unit.program.entry.is_some() {
                self.support(routine!("abandon entry"), &[]);
            }
            let status = self.code.word(1);
            self.exit_with(status);
        } else {
            self.lower_return(None);
        }
    }

    pub fn is_sealed(&self) -> bool {
        matches!(self.origin, Origin::Program(Some(id)) if self.unit.summary.failures.is_sealed(id))
    }

    /// Starts a function that takes the flag.
    pub fn receive_flag(&mut self, flag: Value) {
        match self.is_sealed() {
            true => self.earlier_failure = self.save_failure(),
            false => self.code.slots[FLAG] = flag,
        }
    }

    /// The flag as the function gives it back.
    pub fn returned_flag(&mut self) -> Value {
        let flag = self.code.slots[FLAG];
        if !self.is_sealed() {
            return flag;
        }
        let is_loud = self
            .code
            .binary_word(Binary::And, flag, constant!("loud failure"));
        self.restore_failure(self.earlier_failure, is_loud);
        let zero = self.code.word(0);
        self.code.select(is_loud, flag, zero)
    }

    /// Lowers a call that is given the flag, and gives it back after its results.
    pub fn passing_flag(
        &mut self,
        callee: FunctionId,
        call: impl FnOnce(&mut Self) -> Words,
    ) -> Words {
        let failures = &self.unit.summary.failures;
        // Such a callee cannot take back a failure of this sentence, nor a sealed one any at all.
        let keeps_own = self.sentence_can_fail || failures.is_sealed(callee);
        let mut results = match keeps_own && self.reporting.is_deferred() {
            true => self.holding_failures(call),
            false => call(self),
        };
        let Some(flag) = results.pop() else {
            return results;
        };
        self.code.slots[FLAG] = match keeps_own {
            true => self.code.binary(Binary::Or, self.code.slots[FLAG], flag),
            false => flag,
        };
        if failures.can_fail(callee) {
            self.code.slots[HALTED] = flag;
        }
        results
    }

    /// The latest failure, if the program asks for that, as a word to be restored or dropped.
    pub fn save_failure(&mut self) -> Option<Value> {
        (self.notes_reason).then(|| self.support_word(routine!("saved failure"), &[]))
    }

    /// Makes the saved failure the latest again, unless `has_failed` is not 0.
    pub fn restore_failure(&mut self, saved: Option<Value>, has_failed: Value) {
        if let Some(saved) = saved {
            self.support(routine!("restore failure"), &[saved, has_failed]);
        }
    }

    pub fn drop_failure(&mut self, saved: Option<Value>) {
        if let Some(saved) = saved {
            self.support(routine!("drop failure"), &[saved]);
        }
    }
}
