//! Lending a place to a changeable parameter or loop variable, and giving it back.
//!
//! The variable takes over the place's words and references, and the place keeps stale copies of them
//! until the loan ends. So nothing is copied or counted, but nothing else may look at the place.
//!
//! The checker sees to that for a variable or a field. What lies in a collection may also be reached
//! through another name for the collection, or be lent twice to one call. Where that cannot be ruled
//! out the variable is given a copy, which replaces what the place then holds.

use super::ownership::{Hold, Nesting, Operand};
use super::targets::Target;
use crate::abi::layout;
use crate::check::paths::{Path, is_nested, lent};
use crate::check::tree::{
    Expression, ExpressionKind, FunctionId, Place, Statement, Type, VariableId,
};
use crate::check::walk;
use crate::ir::{Binary, Condition, Value};
use crate::lower::analysis::accesses::may_change_in_place;
use crate::lower::analysis::summary::global_bit;
use crate::lower::data::items::{Holder, Slot};
use crate::lower::function::body::{Body, Origin};
use crate::lower::function::builder::Words;
use crate::lower::function::variables::whole;
use crate::runtime::routine;

/// What a call is lent, once the indices and keys on the way to it have been worked out.
pub enum Lent<'tree> {
    Variable(&'tree Place),
    /// With what [`Body::pin`] gave.
    Item(Target, Vec<Operand>),
}

/// An element or a key that has been lent.
#[derive(Clone)]
pub struct Loan {
    target: Target,
    ty: Type,
    /// What the variable was given.
    pub words: Words,
    /// Where it lay, or 0 if it was not there.
    address: Value,
    /// Whether the variable has the place's references, and not a copy.
    is_taken: Value,
}

/// The element that a loop's variable stands for in this round.
#[derive(Clone)]
pub struct RoundLoan {
    /// How many loops are open round its own.
    depth: usize,
    variable: VariableId,
    /// The variable in which the list lies.
    holder: Option<VariableId>,
    loan: Loan,
    held: Vec<Operand>,
}

impl Body<'_, '_> {
    /// Lowers a statement, within whose expressions the places that it lends may change.
    pub fn with_loans_of(&mut self, statement: &Statement, lower: impl FnOnce(&mut Self)) {
        let mut places = Vec::new();
        walk::expressions_of(statement, &mut |expression| {
            places.extend(
                lent(expression)
                    .and_then(Path::of)
                    .map(|path| path.holder()),
            );
        });
        if places.is_empty() && self.lent.is_empty() {
            return lower(self);
        }
        // What only holds a lent item keeps its words, and the labels round this statement count on that.
        let mut slots = self.sentence_slots.to_vec();
        walk::lent_places(statement, &mut |place| {
            slots.extend(self.slots_of(place.variable, &place.fields))
        });
        slots.sort_unstable();
        slots.dedup();
        let outer_slots = std::mem::replace(&mut self.sentence_slots, slots.into());
        let outer = std::mem::replace(&mut self.lent, places);
        lower(self);
        (self.sentence_slots, self.lent) = (outer_slots, outer);
    }

    pub fn locate<'tree>(&mut self, place: &'tree Expression, later: &[Expression]) -> Lent<'tree> {
        if let ExpressionKind::Read(place) = &place.kind {
            return Lent::Variable(place);
        }
        // What is only lent later cannot replace the collection, as the two would overlap.
        let later: Vec<_> = later.iter().map(|it| lent(it).unwrap_or(it)).collect();
        let mut target = self.target(place, &later);
        let held = self.pin(&mut target);
        Lent::Item(target, held)
    }

    /// Lends what lies in a collection to an argument of a call. `earlier` has the other loans so far.
    pub fn lend_argument(
        &mut self,
        target: &Target,
        (function, arguments): (FunctionId, &[Expression]),
        index: usize,
        earlier: &[(usize, Loan)],
    ) -> Loan {
        let path_of = |index: usize| lent(&arguments[index]).and_then(Path::of);
        let is_alone = path_of(index).is_some_and(|path| {
            let names_it = |other: &Expression| match Path::of(lent(other).unwrap_or(other)) {
                _ if lent(other).is_none() && !is_name(other) => false,
                Some(other) => self.may_share(path.root, other.root),
                None => !matches!(other.kind, ExpressionKind::List(_) | ExpressionKind::Map(_)),
            };
            !arguments.iter().any(names_it) && !self.callee_may_share(function, path.root)
        });
        let is_rival = |other: &&(usize, Loan)| {
            path_of(index)
                .zip(path_of(other.0))
                .is_some_and(|(one, other)| one.may_overlap(&other))
        };
        let rivals: Vec<_> = earlier
            .iter()
            .filter(is_rival)
            .map(|it| it.1.address)
            .collect();
        let ty = arguments[index].ty;
        self.lend_item(target, ty, is_alone, &rivals, |body| body.empty(ty).words)
    }

    /// Whether a collection that one variable holds may be reached through the other too.
    pub fn may_share(&self, one: VariableId, other: VariableId) -> bool {
        let Origin::Program(function) = self.origin else {
            return true;
        };
        let types = [one, other].map(|it| self.variable_type(it));
        one != other
            && types.into_iter().all(may_change_in_place)
            && !matches!(types, [Type::Thing(_), Type::Thing(_)])
            && self.unit.summary.usages.may_alias(function, one, other)
    }

    /// Whether a function may reach, through a global, a collection that the variable holds.
    fn callee_may_share(&self, function: FunctionId, variable: VariableId) -> bool {
        let named = self.unit.summary.function(function).globals;
        let mut globals = (0..self.unit.program.globals.len() as u32).map(VariableId::Global);
        named != 0 && globals.any(|it| named & global_bit(it) != 0 && self.may_share(variable, it))
    }

    /// `rivals` are the addresses of places that are lent already, any of which may be this one.
    fn lend_item(
        &mut self,
        target: &Target,
        ty: Type,
        is_alone: bool,
        rivals: &[Value],
        missing: impl FnOnce(&mut Self) -> Words,
    ) -> Loan {
        let is_alone = is_alone && !self.is_inspected();
        let is_taken = |body: &mut Self, address| {
            rivals
                .iter()
                .fold(body.code.word(is_alone.into()), |all, &rival| {
                    let differs = body.code.compare(Condition::NotEqual, address, rival);
                    body.code.select(all, differs, all)
                })
        };
        let found = |body: &mut Self, slot: Slot| {
            let take = |body: &mut Self| {
                body.make_own(slot);
                body.load_item(slot, &[]).words
            };
            let copy = |body: &mut Self| {
                let item = body.load_item(slot, &[]);
                body.unshare(item).words
            };
            let is_taken = is_taken(body, slot.address);
            let mut words = body.either(is_taken, take, copy);
            words.push(slot.address);
            words
        };
        let mut words = self.with_slot(target.clone(), found, |body| {
            let mut words = missing(body);
            words.push(body.code.word(0));
            words
        });
        let address = words.remove(words.len() - 1);
        Loan {
            target: target.clone(),
            ty,
            words,
            address,
            is_taken: is_taken(self, address),
        }
    }

    /// Makes each list, map and buffer of an item the slot's own.
    fn make_own(&mut self, slot: Slot) {
        match slot.ty {
            Type::Thing(_) => {
                let fields = self.enter(slot);
                for (ty, words) in self.unit.shapes.parts(slot.ty) {
                    let address =
                        self.code
                            .binary_word(Binary::Add, fields, 8 * (words.end as i64 - 1));
                    let holder = Holder::Thing;
                    self.make_own(Slot {
                        address,
                        holder,
                        ty,
                    });
                }
            }
            Type::Value => {
                let tag = self.slot_tag(slot);
                self.support(routine!("own slot"), &[slot.address, tag]);
            }
            ty if self.unit.shapes.is_changeable(ty) => drop(self.enter(slot)),
            _ => {}
        }
    }

    /// Ends a loan, with what the variable holds now. If the place has gone, so has that.
    pub fn repay(&mut self, loan: &Loan, words: &[Value]) {
        let ty = loan.ty;
        // The variable may have given its collections other names.
        let nesting = Nesting::Field;
        let words = self.enclose(Operand {
            nesting,
            ..Operand::new(ty, words, Hold::Owned)
        });
        let found = |body: &mut Self, slot| {
            let put_back = |body: &mut Self| body.store_item(slot, &words, Some(&loan.words));
            body.either(loan.is_taken, put_back, |body| {
                body.store_item(slot, &words, None)
            })
        };
        let missing = |body: &mut Self| {
            body.release(ty, &words);
            Words::new()
        };
        self.unfailing(|body| body.with_slot(loan.target.clone(), found, missing));
    }

    /// Replaces an item. `stale` is what the slot holds, if its references have been taken.
    fn store_item(&mut self, slot: Slot, words: &[Value], stale: Option<&[Value]>) -> Words {
        if let (Type::Value, &[tag, contents]) = (slot.ty, words) {
            if stale.is_some() {
                let zero = self.code.word(0);
                self.code.store(8, slot.region(), slot.address, 0, zero);
            }
            return match slot.holder {
                Holder::List { list, offset } => {
                    self.support(routine!("replace tagged"), &[list, offset, tag, contents])
                }
                Holder::Entry(entry) => {
                    self.support(routine!("replace contents"), &[entry, tag, contents])
                }
                Holder::Thing => {
                    let old = self.load_item(slot, &[]);
                    self.store_fields(slot.address, -8, slot.ty, words);
                    self.release(old.ty, &old.words);
                    Words::new()
                }
            };
        }
        let is_thing = matches!(slot.ty, Type::Thing(_));
        let address = if is_thing {
            self.enter(slot)
        } else {
            slot.address
        };
        let old = stale.is_none().then(|| self.load_item(slot, &[]));
        for (part, range) in self.unit.shapes.parts(slot.ty) {
            match slot.holder {
                _ if stale.is_some_and(|stale| stale[range.clone()] == words[range.clone()]) => {}
                _ if is_thing => {
                    self.store_fields(address, 8 * range.start as i32, part, &words[range])
                }
                // The runtime stores an entry's contents as a word.
                Holder::Entry(_) => {
                    let bits = self.as_bits(words[0]);
                    self.code.store(8, slot.region(), address, 0, bits);
                }
                Holder::List { .. } | Holder::Thing => {
                    self.code.store(8, slot.region(), address, 0, words[0])
                }
            }
        }
        old.iter().for_each(|old| self.release(old.ty, &old.words));
        Words::new()
    }

    /// The words of this function's changeable parameters that go back to its caller.
    pub fn returned_loans(&mut self) -> Words {
        let Origin::Program(Some(function)) = self.origin else {
            return Words::new();
        };
        let mut returned = Words::new();
        for index in 0..self.function.parameters as u32 {
            let mut words = self.unit.summary.loans.returned(function, index).peekable();
            if words.peek().is_some() {
                let held = self.read(&whole(VariableId::Local(index)));
                returned.extend(words.map(|word| held.words[word]));
            }
        }
        returned
    }

    /// `For each changeable`.
    pub fn each_lent(
        &mut self,
        statement: &Statement,
        variable: VariableId,
        list: &Expression,
        body: &[Statement],
    ) {
        let mut target = self.target(list, &[]);
        let held = self.pin(&mut target);
        let list_block = self.reach(target.clone()).word();
        self.stop_if_failed(&held);
        let count = self.header(list_block, layout::USED);
        let ty = self.variable_type(variable);
        let holder = Path::of(list).map(|path| path.root);
        let is_alone = holder.is_some_and(|holder| !self.block_may_share(body, holder));
        let depth = self.loops.len();
        self.count_up_to(statement, count, body, None, &[], |this, offset, exit| {
            let zeros = |body: &mut Self| {
                body.unit
                    .shapes
                    .ir_types(ty)
                    .map(|it| body.code.zero(it))
                    .collect()
            };
            let element = target.element(offset, ty);
            let loan = this.unfailing(|body| body.lend_item(&element, ty, is_alone, &[], zeros));
            // The body may have shortened the list, through another name.
            this.code.require(loan.address, exit);
            this.write(&whole(variable), &loan.words);
            this.count_loans(holder, 1);
            let held = held.clone();
            this.round_loans.push(RoundLoan {
                depth,
                variable,
                holder,
                loan,
                held,
            });
        });
        self.round_loans.pop();
        held.into_iter().for_each(|it| self.discard(it));
    }

    /// Whether these statements may reach, by another name, a collection that the variable holds.
    fn block_may_share(&self, block: &[Statement], variable: VariableId) -> bool {
        let mut found = false;
        walk::expressions(block, &mut |expression| {
            found = found
                || match &expression.kind {
                    ExpressionKind::Read(place) => {
                        may_change_in_place(expression.ty)
                            && self.may_share(variable, place.variable)
                    }
                    &ExpressionKind::Call { function, .. } => {
                        self.callee_may_share(function, variable)
                    }
                    _ => false,
                };
        });
        found
    }

    /// Ends the round of the loop that has so many others open round it.
    pub fn end_round(&mut self, depth: usize) {
        if let Some(round) = self
            .round_loans
            .last()
            .filter(|it| it.depth == depth)
            .cloned()
        {
            self.repay_round(&round);
        }
    }

    /// Ends the rounds of all the loops but the outermost `depth`, which control is about to leave.
    pub fn leave_rounds(&mut self, depth: usize) {
        let left = self
            .round_loans
            .iter()
            .rev()
            .take_while(|it| it.depth >= depth);
        for round in left.cloned().collect::<Vec<_>>() {
            self.repay_round(&round);
            round.held.into_iter().for_each(|it| self.discard(it));
        }
    }

    fn repay_round(&mut self, round: &RoundLoan) {
        let held = self.read(&whole(round.variable));
        self.mark_unset(round.variable);
        self.repay(&round.loan, &held.words);
        self.count_loans(round.holder, -1);
    }
}

/// Whether an argument may give its parameter a name for a collection that has others.
pub fn is_name(argument: &Expression) -> bool {
    matches!(
        argument.ty,
        Type::List | Type::Map | Type::Buffer | Type::Value
    ) && !is_nested(argument)
}
