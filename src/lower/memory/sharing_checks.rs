//! What `--check-heap` adds to hold a program to the sharing invariant of `docs/memory-safety.md`.
//! `runtime/heap/sharing.vox` has the routines.

use super::ownership::Operand;
use super::shape::unshare_routine;
use crate::abi::Routine;
use crate::check::tree::Type;
use crate::ir::Value;
use crate::lower::function::body::Body;
use crate::runtime::routine;

impl Body<'_, '_> {
    /// Calls the routine on each list, map and buffer among these words.
    fn check_each(&mut self, routine: &'static Routine, ty: Type, words: &[Value]) {
        if !self.unit.options.checked_heap || self.is_routine() {
            return;
        }
        for (leaf, &word) in self.unit.shapes.leaves(ty).into_iter().zip(words) {
            if unshare_routine(leaf).is_some() && self.code.as_word(word).is_none() {
                self.support(routine, &[word]);
            }
        }
    }

    /// They are being put in a collection.
    pub fn mark_nested(&mut self, ty: Type, words: &[Value]) {
        if self.unit.options.checked_heap && !self.is_routine() {
            for (_, range) in self.unit.shapes.parts(ty).filter(|it| it.0 == Type::Value) {
                self.support(routine!("mark tagged as nested"), &words[range]);
            }
        }
        self.check_each(routine!("mark as nested"), ty, words);
    }

    /// It is about to be changed in place.
    pub fn check_changeable(&mut self, target: &Operand) {
        self.check_each(routine!("check changeable"), target.ty, &target.words);
    }

    /// Makes a call, during which the things that it borrows must not change.
    pub fn lending<T>(&mut self, things: &[Operand], call: impl FnOnce(&mut Self) -> T) -> T {
        for thing in things {
            self.check_each(routine!("begin borrow"), thing.ty, &thing.words);
        }
        let result = call(self);
        for thing in things {
            self.check_each(routine!("end borrow"), thing.ty, &thing.words);
        }
        result
    }

    pub fn check_returned(&mut self, result: &Operand) {
        if let Type::Thing(_) = result.ty {
            self.check_each(routine!("check unshared"), result.ty, &result.words);
        }
    }
}
