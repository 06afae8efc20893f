//! Backward liveness over the typed tree, for the places that some sentence changes.
//!
//! A place is a variable, or one outermost field of it. A read that serves only to update a dead
//! place does not bring it to life. Each pass goes through the body once, taking what is live at a
//! loop's head from the pass before, until no head grows.

use std::ptr;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::Frame;
use super::changes::Change;
use crate::check::tree::{Expression, ExpressionKind, Statement, StatementKind, VariableId};
use crate::check::walk;

/// Later places in one body go unchecked, which keeps the work linear.
const MOST_PLACES: usize = 4096;

#[derive(Clone)]
struct Places(SmallVec<[u64; 2]>);

impl Places {
    fn contains(&self, place: usize) -> bool {
        self.0[place / 64] & 1 << (place % 64) != 0
    }

    fn insert(&mut self, place: usize) {
        self.0[place / 64] |= 1 << (place % 64);
    }

    fn remove(&mut self, place: usize) {
        self.0[place / 64] &= !(1 << (place % 64));
    }

    /// Tells whether that added any.
    fn extend(&mut self, other: &Places) -> bool {
        let mut grew = false;
        for (word, more) in self.0.iter_mut().zip(&other.0) {
            grew |= more & !*word != 0;
            *word |= more;
        }
        grew
    }
}

/// The field that a place is, unless it is a whole variable, and the place's number.
type Tracked = (Option<u32>, usize);

/// Where a sentence changes a place.
struct Write {
    place: usize,
    only_updates: bool,
    is_read: bool,
}

struct OpenLoop {
    after: Places,
    head: Places,
}

struct Liveness<'a> {
    frame: Frame<'a>,
    /// For each variable, the places within it.
    places: Vec<SmallVec<[Tracked; 1]>>,
    writes: FxHashMap<*const Statement, Write>,
    heads: FxHashMap<*const Statement, Places>,
    loops: Vec<OpenLoop>,
    /// What is live after each open `Try`, which any sentence may go on to.
    tries: Vec<Places>,
    grew: bool,
}

/// The changes from which no path leads to a read of what they changed.
pub fn never_read<'a>(frame: Frame<'a>, mut changes: Vec<Change<'a>>) -> Vec<Change<'a>> {
    let mut liveness = Liveness {
        frame,
        places: vec![SmallVec::new(); frame.variables().len()],
        writes: FxHashMap::default(),
        heads: FxHashMap::default(),
        loops: Vec::new(),
        tries: Vec::new(),
        grew: true,
    };
    let mut count = 0;
    for change in &changes {
        let places = &mut liveness.places[change.variable];
        let place = match places.iter().find(|(field, _)| *field == change.field) {
            Some(&(_, place)) => place,
            None if count == MOST_PLACES => continue,
            None => {
                places.push((change.field, count));
                count += 1;
                count - 1
            }
        };
        let write = Write {
            place,
            only_updates: change.only_updates,
            is_read: false,
        };
        liveness.writes.insert(change.statement, write);
    }
    while std::mem::take(&mut liveness.grew) {
        liveness.block(
            &frame.function.body,
            &mut Places(smallvec![0; count.div_ceil(64)]),
        );
    }
    changes.retain(|change| {
        liveness
            .writes
            .get(&ptr::from_ref(change.statement))
            .is_some_and(|write| !write.is_read)
    });
    changes
}

impl Liveness<'_> {
    /// Turns what is live after a block into what is live before it.
    fn block(&mut self, block: &[Statement], live: &mut Places) {
        for statement in block.iter().rev() {
            match walk::loop_body(statement) {
                Some(body) => self.repeat(statement, body, live),
                None => self.statement(statement, live),
            }
            if let Some(stopped) = self.tries.last() {
                live.extend(stopped);
            }
        }
    }

    fn statement(&mut self, statement: &Statement, live: &mut Places) {
        let mut stays_dead = None;
        if let Some(write) = self.writes.get_mut(&ptr::from_ref(statement)) {
            write.is_read = live.contains(write.place);
            stays_dead = (!write.is_read && write.only_updates).then_some(write.place);
        }
        match (&statement.kind, self.loops.last()) {
            (StatementKind::Declare { variable, .. }, _) => self.kill(*variable, live),
            // If a cast in the value fails, the variable keeps what it had.
            (StatementKind::Assign { place, value }, _)
                if place.fields.is_empty()
                    && !self.places_of(place.variable).is_empty()
                    && !walk::holds(value, is_cast) =>
            {
                self.kill(place.variable, live)
            }
            (StatementKind::Return(_) | StatementKind::Exit(_), _) => live.0.fill(0),
            (StatementKind::Fail(_) | StatementKind::PassOn(_), _) => live.0.fill(0),
            (StatementKind::Try(body), _) => {
                self.tries.push(live.clone());
                self.block(body, live);
                self.tries.pop();
            }
            (StatementKind::Break, Some(open)) => live.clone_from(&open.after),
            (StatementKind::Continue, Some(open)) => live.clone_from(&open.head),
            (StatementKind::OnError(handler), _) => self.branch(handler, live.clone(), live),
            (
                StatementKind::If {
                    branches,
                    otherwise,
                },
                _,
            ) => {
                let after = live.clone();
                self.block(otherwise, live);
                for branch in branches {
                    self.branch(&branch.body, after.clone(), live);
                }
            }
            _ => {}
        }
        self.add_reads(statement, live);
        if let Some(place) = stays_dead {
            live.remove(place);
        }
    }

    fn branch(&mut self, body: &[Statement], mut after: Places, live: &mut Places) {
        self.block(body, &mut after);
        live.extend(&after);
    }

    fn repeat(&mut self, statement: &Statement, body: &[Statement], live: &mut Places) {
        let after = live.clone();
        if let Some(head) = self.heads.get(&ptr::from_ref(statement)) {
            live.extend(head);
        }
        // A list is read for as long as a loop walks it.
        self.add_reads(statement, live);
        let mut round = live.clone();
        self.loops.push(OpenLoop {
            after,
            head: live.clone(),
        });
        self.block(body, &mut round);
        self.loops.pop();
        walk::own_targets(statement, &mut |variable| self.kill(variable, &mut round));
        self.grew |= live.extend(&round);
        self.heads.insert(statement, live.clone());
    }

    fn places_of(&self, variable: VariableId) -> &[Tracked] {
        self.frame
            .index(variable)
            .map_or(&[], |index| &self.places[index])
    }

    fn kill(&self, variable: VariableId, live: &mut Places) {
        for &(_, place) in self.places_of(variable) {
            live.remove(place);
        }
    }

    fn add_reads(&self, statement: &Statement, live: &mut Places) {
        walk::expressions_of(statement, &mut |expression| {
            let ExpressionKind::Read(read) = &expression.kind else {
                return;
            };
            for &(field, place) in self.places_of(read.variable) {
                if field
                    .zip(read.fields.first())
                    .is_none_or(|(changed, &read)| changed == read)
                {
                    live.insert(place);
                }
            }
        });
    }
}

fn is_cast(expression: &Expression) -> bool {
    matches!(
        expression.kind,
        ExpressionKind::Convert(_) | ExpressionKind::Radix { .. }
    )
}
