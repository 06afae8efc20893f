//! Maps: making them, and storing into them.

use rustc_hash::FxHashSet;

use super::items::{Holder, Slot};
use super::keys::{bare_key, short_code};
use crate::check::tree::{Expression, ExpressionKind, Type};
use crate::ir::Value;
use crate::lower::function::body::Body;
use crate::lower::function::builder::Words;
use crate::lower::memory::ownership::Operand;
use crate::runtime::{constant, routine};

impl Body<'_, '_> {
    pub fn map(&mut self, entries: &[(Expression, Expression)]) -> Operand {
        let map = self.empty(Type::Map);
        if let Some(codes) = distinct_codes(entries) {
            let form = self.code.word(constant!("short key"));
            for (code, (_, item)) in codes.into_iter().zip(entries) {
                let words = self.enclosed(item);
                let [tag, contents] = self.tagged(item.ty, &words);
                let arguments = [map.word(), self.code.word(code), form, tag];
                let entry = self.support_word(routine!("add entry"), &arguments);
                self.store_contents(entry, contents);
            }
            return map;
        }
        for (written, item) in entries {
            let key = self.expression_before(bare_key(written), [item]);
            let words = self.enclosed(item);
            let [tag, contents] = self.tagged(item.ty, &words);
            if key.ty == Type::Text {
                // One call is less code, and no lookup comes before this one to share.
                self.flush_if_long(key.word());
                self.support(
                    routine!("set key"),
                    &[map.word(), key.word(), tag, contents],
                );
            } else {
                let entry = self.find_or_add_entry(map.word(), &key, written.ty, tag);
                self.store_in_entry(entry, item.ty, [tag, contents]);
            }
            self.discard(key);
        }
        map
    }

    pub fn entry_slot(&mut self, entry: Value, ty: Type) -> Slot {
        Slot {
            address: self.support_word(routine!("entry slot"), &[entry]),
            holder: Holder::Entry(entry),
            ty,
        }
    }

    pub fn entry_tag(&mut self, entry: Value) -> Value {
        self.support_word(routine!("entry tag"), &[entry])
    }

    pub fn set_key(&mut self, map: &Expression, written: &Expression, item: &Expression) {
        let map = self.target(map, &[written, item]);
        let key = self.expression_before(bare_key(written), [item]);
        self.share_key(written, &key, item);
        let (operand, casts_hold) = self.value_to_store(item);
        let words = self.enclose(operand);
        let tagged = self.tagged(item.ty, &words);
        let map = self.reach(map);
        let store = |body: &mut Self| {
            let entry = body.find_or_add_entry(map.word(), &key, written.ty, tagged[0]);
            body.store_in_entry(entry, item.ty, tagged)
        };
        self.perhaps(|body| {
            body.either(casts_hold, store, |body| {
                body.support(routine!("release tagged"), &tagged)
            })
        });
        self.discard(key);
        self.discard(map);
    }

    fn store_in_entry(&mut self, entry: Value, ty: Type, [tag, contents]: [Value; 2]) -> Words {
        if self.unit.shapes.is_counted(ty) || matches!(ty, Type::Thing(_)) {
            return self.support(routine!("replace contents"), &[entry, tag, contents]);
        }
        self.store_contents(entry, contents);
        Words::new()
    }

    /// The entry has the right tag, and holds nothing to release.
    fn store_contents(&mut self, entry: Value, contents: Value) {
        let slot = self.entry_slot(entry, Type::Value);
        self.code.store(8, slot.region(), slot.address, 0, contents);
    }
}

/// The codes of a literal's keys, if they are short texts that all differ, and so need no lookup.
fn distinct_codes(entries: &[(Expression, Expression)]) -> Option<Vec<i64>> {
    let mut seen = FxHashSet::default();
    let code = |(key, _): &(Expression, _)| match &key.kind {
        ExpressionKind::Text(text) => short_code(text).filter(|&code| seen.insert(code)),
        _ => None,
    };
    entries.iter().map(code).collect()
}
