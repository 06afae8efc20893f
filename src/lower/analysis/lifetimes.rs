//! When each variable of a function is last read, and last changed.
//!
//! Collections are copied when they are nested, and a count of references tells whether a copy can
//! be skipped. So a reference that is held too long costs a whole copy. This backward analysis finds:
//!
//! | Where | So that |
//! |---|---|
//! | A read that keeps something is the variable's last | it is moved |
//! | A variable is never changed after it is put in a collection, or read out of one | the two share it |
//! | A field of a thing is never read after the variable is given it | it is not held |
//! | A variable that shares an element is dead, and an element is about to change | it is let go first |
//! | A call is about to make what replaces a collection | the old one is let go first |
//!
//! Each counted word of a variable is followed by itself. Only so many are, those in loops first,
//! and any other is simply held to the end.
//!
//! A debugger may read any variable at any sentence, so for one only what is replaced or returned is moved.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::accesses::{self, Access, Use, may_change_in_place};
use super::summary::{Summary, changes_nested};
use super::takeouts::runs_function;
use crate::check::paths::{is_nested, unwrapped};
use crate::check::tree::{
    Expression, ExpressionKind, FunctionId, Program, Statement, StatementKind, Type, Variable,
    VariableId,
};
use crate::check::walk;
use crate::lower::memory::shape::Shapes;

/// A set of the words that are followed.
type Words = u128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transfer {
    Move,
    Share,
}

/// A counted word of a variable, by its index among the variable's words.
#[derive(Clone, Copy)]
pub struct Word {
    pub variable: VariableId,
    pub index: usize,
    pub ty: Type,
}

#[derive(Clone, Copy, Default)]
struct Plan {
    dropped: Words,
    moved: Words,
    /// Those of the variable that it sets which are not read afterwards.
    unread: Words,
    /// Whether that variable is not changed afterwards.
    only_looks: bool,
}

#[derive(Default)]
pub struct Lifetimes {
    words: Vec<Word>,
    transfers: FxHashMap<*const Expression, Transfer>,
    plans: FxHashMap<*const Statement, Plan>,
}

impl Lifetimes {
    /// `is_own` says whether a variable has references of its own, and no other function can see it.
    pub fn new(
        program: &Program,
        summary: &Summary,
        shapes: &Shapes,
        function: Option<FunctionId>,
        is_inspected: bool,
        is_own: impl Fn(VariableId) -> bool,
    ) -> Self {
        let tree = function.map_or(&program.main, |id| &program.functions[id.0 as usize]);
        let mut analysis = Analysis {
            summary,
            shapes,
            function,
            variable: &|variable| program.variable(tree, variable),
            followed: FxHashMap::default(),
            sharers: 0,
            lent: Later::default(),
            exposed: FxHashMap::default(),
            loops: Vec::new(),
            stopped: Later::default(),
            pinned: 0,
            watched: if is_inspected { Words::MAX } else { 0 },
            records: true,
            found: Lifetimes::default(),
        };
        analysis.choose_words(&tree.body, is_own);
        if !analysis.found.words.is_empty() {
            analysis.block(&tree.body, analysis.lent);
        }
        analysis.found
    }

    pub fn transfer(&self, read: &Expression) -> Option<Transfer> {
        self.transfers.get(&std::ptr::from_ref(read)).copied()
    }

    fn plan(&self, statement: &Statement) -> Plan {
        self.plans
            .get(&std::ptr::from_ref(statement))
            .copied()
            .unwrap_or_default()
    }

    fn each(&self, set: Words) -> Vec<Word> {
        let words = self
            .words
            .iter()
            .enumerate()
            .take((Words::BITS - set.leading_zeros()) as usize);
        words
            .filter(|(bit, _)| set >> bit & 1 != 0)
            .map(|(_, &word)| word)
            .collect()
    }

    /// To be let go before the statement.
    pub fn dropped(&self, statement: &Statement) -> Vec<Word> {
        self.each(self.plan(statement).dropped)
    }

    /// Those that the statement leaves empty.
    pub fn emptied(&self, statement: &Statement) -> Vec<Word> {
        let plan = self.plan(statement);
        self.each(plan.dropped | plan.moved)
    }

    /// Those of the variable that the statement sets, which nothing will read.
    pub fn unread(&self, statement: &Statement) -> Vec<Word> {
        self.each(self.plan(statement).unread)
    }

    /// Whether nothing will change, or hand on, what the statement gives its variable.
    pub fn only_looks(&self, statement: &Statement) -> bool {
        self.plan(statement).only_looks
    }
}

/// What may yet be done, before the words are next set.
#[derive(Clone, Copy, Default)]
struct Later {
    read: Words,
    /// Changed in place, or given a name through which they might be.
    changed: Words,
}

impl Later {
    fn or(self, other: Later) -> Later {
        Later {
            read: self.read | other.read,
            changed: self.changed | other.changed,
        }
    }

    fn without(self, set: Words) -> Later {
        Later {
            read: self.read & !set,
            changed: self.changed & !set,
        }
    }
}

struct Analysis<'a> {
    summary: &'a Summary,
    shapes: &'a Shapes<'a>,
    function: Option<FunctionId>,
    variable: &'a dyn Fn(VariableId) -> &'a Variable,
    /// The bits of each variable that is followed.
    followed: FxHashMap<VariableId, Range<usize>>,
    /// Those that may share what lies in a collection.
    sharers: Words,
    /// Those of changeable variables, which go back to their places as a call or a round ends.
    lent: Later,
    /// What a round of each loop may do before setting it.
    exposed: FxHashMap<*const Statement, Later>,
    /// What follows a `Continue` and a `Break` in each open loop.
    loops: Vec<(Later, Later)>,
    /// What follows the innermost `Try`, which any statement in it may stop.
    stopped: Later,
    /// What the open loops are walking.
    pinned: Words,
    /// What a debugger may read.
    watched: Words,
    /// Unset while a loop is only being summarised.
    records: bool,
    found: Lifetimes,
}

impl Analysis<'_> {
    /// Follows the variables that stand to gain.
    fn choose_words(&mut self, body: &[Statement], is_own: impl Fn(VariableId) -> bool) {
        let mut chosen = Vec::new();
        self.candidates(body, 0, &mut chosen);
        chosen.sort_by_key(|&(depth, ..)| std::cmp::Reverse(depth));
        for (_, variable, shares) in chosen
            .into_iter()
            .filter(|&(_, variable, _)| is_own(variable))
        {
            if !self.followed.contains_key(&variable) {
                self.follow(variable);
            }
            let words = self.words_of(variable, &[]);
            if (self.variable)(variable).is_changeable {
                self.lent.read |= words;
                self.lent.changed |= words;
            } else if shares {
                self.sharers |= words;
            }
        }
    }

    /// Each with its depth in loops, and whether it may come to share an element.
    fn candidates(
        &self,
        block: &[Statement],
        depth: usize,
        found: &mut Vec<(usize, VariableId, bool)>,
    ) {
        for statement in block {
            accesses::each(statement, &mut |access| {
                if self.keeps(access) {
                    found.push((depth, access.place.variable, access.used == Use::Encloses));
                }
            });
            let depth = depth + usize::from(walk::loop_body(statement).is_some());
            let may_be_element = |value| {
                is_nested(value)
                    || matches!(
                        unwrapped(value).kind,
                        ExpressionKind::Call { .. } | ExpressionKind::Thing(_)
                    )
            };
            match &statement.kind {
                StatementKind::Declare { variable, value } if may_be_element(value) => {
                    found.push((depth, *variable, true))
                }
                StatementKind::Assign { place, value } if may_be_element(value) => {
                    found.push((depth, place.variable, true))
                }
                StatementKind::Each { variable, .. } => found.push((depth, *variable, true)),
                _ => {}
            }
            walk::blocks(statement, &mut |inner| self.candidates(inner, depth, found));
        }
    }

    fn follow(&mut self, variable: VariableId) {
        let (words, ty) = (&mut self.found.words, (self.variable)(variable).ty);
        let first = words.len();
        // A file closes with its last name, so when that goes can be seen.
        let is_followed = |(part, _): &(Type, _)| {
            matches!(
                part,
                Type::Text | Type::List | Type::Map | Type::Buffer | Type::Value
            ) && ty != Type::Buffer
        };
        let parts = self.shapes.parts(ty).filter(is_followed);
        words.extend(parts.map(|(ty, range)| Word {
            variable,
            index: range.start,
            ty,
        }));
        if words.len() > Words::BITS as usize {
            words.truncate(first);
        }
        self.followed.insert(variable, first..words.len());
    }

    fn words_of(&self, variable: VariableId, fields: &[u32]) -> Words {
        let Some(bits) = self.followed.get(&variable).filter(|bits| !bits.is_empty()) else {
            return 0;
        };
        let (_, range) = self.shapes.field((self.variable)(variable).ty, fields);
        let within = bits
            .clone()
            .filter(|&bit| range.contains(&self.found.words[bit].index));
        within.fold(0, |set, bit| set | 1 << bit)
    }

    /// Whether what is read gets a reference of its own.
    fn keeps(
        &self,
        Access {
            read,
            used,
            is_certain,
            ..
        }: Access,
    ) -> bool {
        let keeps = match used {
            Use::Encloses | Use::Fills | Use::Extends | Use::Narrows | Use::Names(_) => true,
            Use::Passes(callee, index) => self
                .summary
                .usages
                .parameter(callee, index)
                .takes_over(read.ty),
            Use::Looks | Use::Changes | Use::Lends | Use::Keeps | Use::Returns => false,
        };
        keeps && is_certain && read.ty != Type::Buffer && self.shapes.is_counted(read.ty)
    }

    fn changes(
        &self,
        Access {
            read, place, used, ..
        }: Access,
    ) -> bool {
        let usages = &self.summary.usages;
        let is_copied = matches!(read.ty, Type::Thing(_));
        may_change_in_place(read.ty)
            && match used {
                Use::Looks | Use::Encloses | Use::Fills | Use::Extends | Use::Narrows => false,
                Use::Changes | Use::Lends | Use::Keeps | Use::Returns => true,
                Use::Names(other) => {
                    !is_copied && place.fields.is_empty() && {
                        let outlives_call =
                            self.function.is_some() && matches!(other, VariableId::Global(_));
                        outlives_call || usages.usage(self.function, other).escapes
                    }
                }
                Use::Passes(callee, index) => !is_copied && usages.parameter(callee, index).escapes,
            }
    }

    fn block(&mut self, block: &[Statement], after: Later) -> Later {
        block
            .iter()
            .rev()
            .fold(after, |after, statement| self.statement(statement, after))
    }

    fn statement(&mut self, statement: &Statement, mut after: Later) -> Later {
        use StatementKind::*;
        after = after.or(self.stopped);
        after.read |= self.watched;
        match &statement.kind {
            Try(body) => {
                let outer = std::mem::replace(&mut self.stopped, after.or(self.lent));
                let before = self.block(body, after);
                self.stopped = outer;
                return before;
            }
            If {
                branches,
                otherwise,
            } => {
                let taken: Vec<_> = branches
                    .iter()
                    .map(|branch| self.block(&branch.body, after))
                    .collect();
                after = taken
                    .into_iter()
                    .fold(self.block(otherwise, after).or(self.stopped), Later::or);
            }
            OnError(handler) => after = after.or(self.block(handler, after)),
            While { body, .. } | Repeat { body, .. } | Range { body, .. } | Each { body, .. } => {
                return self.repeated(statement, body, after);
            }
            Continue => return self.loops.last().map_or(after, |open| open.0),
            Break => return self.loops.last().map_or(after, |open| open.1),
            Return(_) | Exit(_) | Fail(_) | PassOn(_) => {
                after = self.stopped.or(self.lent);
                if self.watched != 0 && runs_function(statement) {
                    after.read = self.watched;
                }
            }
            ParseFlags(flags) => flags
                .iter()
                .for_each(|flag| after.read |= self.words_of(flag.variable, &[])),
            _ => {}
        }
        let set = match &statement.kind {
            Declare { variable, .. } => self.words_of(*variable, &[]),
            Assign { place, value } if !self.may_store_nothing(statement, value) => {
                self.words_of(place.variable, &place.fields)
            }
            _ => 0,
        };
        let (own, repeated) = self.own_accesses(statement);
        if self.records {
            self.plan(statement, set, after, own, repeated);
        }
        after.without(set).or(own)
    }

    /// A `Value` keeps what it had if a cast fails, and anything does if its sentence halts.
    fn may_store_nothing(&self, assignment: &Statement, value: &Expression) -> bool {
        value.ty == Type::Value || self.summary.failures.may_halt(assignment)
    }

    /// What the statement itself does, and the words that it reads more than once.
    fn own_accesses(&self, statement: &Statement) -> (Later, Words) {
        let (mut own, mut repeated) = (Later::default(), 0);
        if let StatementKind::Assign { place, value } = &statement.kind
            && self.may_store_nothing(statement, value)
        {
            own.read = self.words_of(place.variable, &place.fields);
        }
        accesses::each(statement, &mut |access| {
            let words = self.words_of(access.place.variable, &access.place.fields);
            repeated |= own.read & words;
            own.read |= words;
            own.changed |= if words != 0 && self.changes(access) {
                words
            } else {
                0
            };
        });
        (own, repeated)
    }

    fn repeated(&mut self, statement: &Statement, body: &[Statement], after: Later) -> Later {
        let (own, _) = self.own_accesses(statement);
        let set = match statement.kind {
            StatementKind::Each { variable, .. } => self.words_of(variable, &[]),
            _ => 0,
        };
        let key = std::ptr::from_ref(statement);
        if !self.exposed.contains_key(&key) {
            let records = std::mem::replace(&mut self.records, false);
            let exposed = self.round(body, Later::default(), Later::default());
            self.records = records;
            self.exposed.insert(key, exposed.without(set));
        }
        let mut head = after.or(own).or(self.exposed[&key]);
        if self.records {
            let pinned = self.pinned;
            if let StatementKind::Each { .. } = statement.kind {
                self.pinned |= own.read;
                head.changed |= own.changed;
            }
            let start = self.round(body, head, after);
            self.note(
                statement,
                Plan {
                    unread: set & !start.read,
                    only_looks: set != 0 && set & start.changed == 0,
                    ..Plan::default()
                },
            );
            self.pinned = pinned;
        }
        head
    }

    fn round(&mut self, body: &[Statement], head: Later, after: Later) -> Later {
        let (head, after) = (head.or(self.lent), after.or(self.lent));
        self.loops.push((head, after));
        let start = self.block(body, head);
        self.loops.pop();
        start
    }

    fn plan(
        &mut self,
        statement: &Statement,
        set: Words,
        after: Later,
        own: Later,
        repeated: Words,
    ) {
        let old = after.without(set);
        let mut plan = Plan {
            unread: set & !after.read,
            only_looks: set != 0 && set & after.changed == 0,
            ..Plan::default()
        };
        accesses::each(statement, &mut |access| {
            let words = self.words_of(access.place.variable, &access.place.fields);
            let held = match access.used {
                Use::Narrows => self.pinned,
                _ => self.pinned | repeated,
            };
            if words == 0 || words & held != 0 || !self.keeps(access) {
                return;
            }
            let transfer = if words & old.read == 0 {
                plan.moved |= words;
                Transfer::Move
            } else if words & old.changed == 0
                && access.used == Use::Encloses
                && access.read.ty != Type::Value
            {
                Transfer::Share
            } else {
                return;
            };
            self.found.transfers.insert(access.read, transfer);
        });
        let dead = self.sharers & !(old.read | own.read | self.pinned);
        if dead != 0
            && !matches!(
                statement.kind,
                StatementKind::If { .. } | StatementKind::OnError(_)
            )
        {
            if self.summary.takeouts.happens_in(statement) {
                plan.dropped = dead;
            } else if changes_nested(statement) || self.summary.calls_nested_change(statement) {
                plan.dropped = dead & !self.texts();
            }
        }
        if set != 0 && is_set_by_call(statement) {
            plan.dropped |= set & !(own.read | self.pinned | self.texts());
        }
        self.note(statement, plan);
    }

    fn texts(&self) -> Words {
        let words = self.found.words.iter().enumerate();
        words
            .filter(|(_, word)| word.ty == Type::Text)
            .fold(0, |set, (bit, _)| set | 1 << bit)
    }

    fn note(&mut self, statement: &Statement, mut plan: Plan) {
        plan.dropped &= !self.watched;
        plan.unread &= !self.watched;
        if plan.only_looks || plan.dropped | plan.moved | plan.unread != 0 {
            self.found.plans.insert(statement, plan);
        }
    }
}

fn is_set_by_call(statement: &Statement) -> bool {
    matches!(
        &statement.kind,
        StatementKind::Declare { value, .. } | StatementKind::Assign { value, .. }
            if matches!(value.kind, ExpressionKind::Call { .. })
    )
}
