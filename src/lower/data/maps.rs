//! Maps: making them, finding their entries and storing into them.

use super::items::{Holder, Slot};
use crate::check::tree::{Expression, Type};
use crate::ir::Value;
use crate::lower::function::body::Body;
use crate::lower::memory::ownership::Operand;
use crate::runtime::routine;

impl Body<'_, '_> {
    pub fn map(&mut self, entries: &[(Expression, Expression)]) -> Operand {
        let map = self.empty(Type::Map);
        for (key, item) in entries {
            let key = self.expression_before(key, [item]);
            let words = self.enclosed(item);
            let [tag, contents] = self.tagged(item.ty, &words);
            self.flush_if_long(key.word());
            self.support(
                routine!("set key"),
                &[map.word(), key.word(), tag, contents],
            );
            self.discard(key);
        }
        map
    }

    /// The address of the key's entry, or 0.
    pub fn find_entry(&mut self, map: Value, key: &Operand) -> Value {
        self.flush_if_long(key.word());
        self.support_word(routine!("find entry"), &[map, key.word()])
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

    pub fn set_key(&mut self, map: &Expression, key: &Expression, item: &Expression) {
        let map = self.target(map, &[key, item]);
        let key = self.expression_before(key, [item]);
        let (operand, casts_hold) = self.value_to_store(item);
        let words = self.enclose(operand);
        let [tag, contents] = self.tagged(item.ty, &words);
        self.flush_if_long(key.word());
        let map = self.reach(map);
        self.either(
            casts_hold,
            |body| {
                body.support(
                    routine!("set key"),
                    &[map.word(), key.word(), tag, contents],
                )
            },
            |body| body.support(routine!("release tagged"), &[tag, contents]),
        );
        self.discard(key);
        self.discard(map);
    }
}
