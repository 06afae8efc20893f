//! Loops over a map's keys or values that go through the map itself.
//!
//! The language has such a loop walk a list made as it starts. No list is needed where no round can
//! change what a later one would find. A loop over keys may add keys, which puts them last, or else
//! remove the one that it has reached. A loop over values may change no map at all.

use std::slice::from_ref;

use smallvec::smallvec;

use super::keys::{bare_key, removes_key};
use crate::abi::layout;
use crate::check::tree::{Expression, ExpressionKind, Statement, StatementKind, Type, VariableId};
use crate::check::walk;
use crate::ir::{Binary, Value};
use crate::lower::analysis::summary::{MapChange, Summary};
use crate::lower::function::available::Subject;
use crate::lower::function::body::Body;
use crate::lower::function::variables::whole;
use crate::lower::memory::ownership::Operand;
use crate::runtime::routine;

impl Body<'_, '_> {
    /// Lowers the loop, if it is one that needs no list.
    pub fn each_entry(
        &mut self,
        statement: &Statement,
        variable: VariableId,
        collection: &Expression,
        body: &[Statement],
    ) -> bool {
        let ExpressionKind::Routine { routine, arguments } = &collection.kind else {
            return false;
        };
        let walks_keys = *routine == routine!("map keys");
        let tolerated = match walks_keys {
            true => MapChange::Adds,
            false if *routine == routine!("map values") => MapChange::None,
            false => return false,
        };
        let summary = self.unit.summary;
        let drains = change_between_rounds(summary, body, None) > tolerated;
        if drains
            && (!walks_keys
                || self.may_set(body, variable)
                || change_between_rounds(summary, body, Some(variable)) > MapChange::Alters)
        {
            return false;
        }
        let entries_stay = summary.effects(body).map_change < MapChange::Adds;
        let walked = self.expression(&arguments[0]);
        let walked = self.own(walked);
        self.stop_if_failed(Some(&walked));
        let (map, ty) = (walked.word(), self.variable_type(variable));
        let count = self.header(map, layout::USED);
        let zero = self.code.word(0);
        let cursor = self.code.slots.add(zero);
        let start = |this: &mut Self, mut passed, _: &mut _| {
            if drains {
                let left = this.header(map, layout::USED);
                let gone = this.code.binary(Binary::Subtract, count, left);
                passed = this.code.binary(Binary::Subtract, passed, gone);
            }
            let from = this.code.slots[cursor];
            let offset = this.support_word(routine!("next offset"), &[map, passed, from]);
            this.code.slots[cursor] = this.code.binary_word(Binary::Add, offset, 1);
            let entry = this.support_word(routine!("entry at"), &[map, offset]);
            let item = if walks_keys {
                this.entry_key(entry, ty)
            } else {
                let slot = this.entry_slot(entry, ty);
                this.load_item(slot, &[])
            };
            if walks_keys && entries_stay && ty != Type::Value {
                let key = item.word();
                let subject = Subject::Entry { map, key };
                this.code.available.add(subject, smallvec![entry]);
            }
            let words = this.for_variable_at(statement, variable, item);
            this.replace(&whole(variable), &words);
        };
        self.count_up_to(
            statement,
            count,
            body,
            Some(walked.clone()),
            &[cursor],
            start,
        );
        if !self.is_last_of_program(statement) {
            self.discard(walked);
        }
        true
    }

    fn entry_key(&mut self, entry: Value, ty: Type) -> Operand {
        let routine = match ty {
            Type::Number => routine!("entry code"),
            Type::Text => routine!("key as text"),
            _ => routine!("key as value"),
        };
        Operand::fresh(ty, self.support(routine, &[entry]))
    }
}

/// The most that a round of a loop with this body may do to a map, and then go on to another round.
/// Removing the key that `reached` holds does not count.
fn change_between_rounds(
    summary: &Summary,
    block: &[Statement],
    reached: Option<VariableId>,
) -> MapChange {
    use StatementKind::{Break, Continue, Exit, Fail, If, Return};
    if let Some(Break | Return(_) | Exit(_) | Fail(_)) = block.last().map(|last| &last.kind) {
        let mut continues = false;
        walk::statements(block, &mut |inner| {
            continues |= matches!(inner.kind, Continue)
        });
        if !continues {
            return MapChange::None;
        }
    }
    let of_statement = |statement: &Statement| match &statement.kind {
        If {
            branches,
            otherwise,
        } if !branches.iter().any(|it| summary.may_mutate(&it.condition)) => {
            let blocks = branches.iter().map(|it| &it.body).chain([otherwise]);
            let changes = blocks.map(|block| change_between_rounds(summary, block, reached));
            changes.max().unwrap_or_default()
        }
        _ if reached.is_some() && removed_key(summary, statement) == reached => MapChange::Alters,
        _ => summary.effects(from_ref(statement)).map_change,
    };
    block.iter().map(of_statement).max().unwrap_or_default()
}

/// The variable that holds the key, if all that the statement changes is to remove one.
fn removed_key(summary: &Summary, statement: &Statement) -> Option<VariableId> {
    let StatementKind::Evaluate(call) = &statement.kind else {
        return None;
    };
    let ExpressionKind::Routine { routine, arguments } = &call.kind else {
        return None;
    };
    if !removes_key(routine) || summary.may_mutate(&arguments[1]) {
        return None;
    }
    match &bare_key(&arguments[0]).kind {
        ExpressionKind::Read(place) => Some(place.variable),
        _ => None,
    }
}
