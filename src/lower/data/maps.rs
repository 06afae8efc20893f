//! Maps: making them, finding their entries and storing into them.

use crate::check::tree::{Expression, Type};
use crate::ir::{self, Unary, Value};
use crate::lower::function::body::Body;
use crate::lower::memory::ownership::Operand;
use crate::runtime::routine;

impl Body<'_, '_> {
    pub fn map(&mut self, entries: &[(Expression, Expression)]) -> Operand {
        let map = self.empty(Type::Map);
        for (key, item) in entries {
            let key = self.expression_before(key, [item]);
            let [tag, contents] = self.evaluate_item(item);
            self.flush_if_long(key.word());
            self.support(
                routine!("set key"),
                &[map.word(), key.word(), tag, contents],
            );
            self.discard(key);
        }
        map
    }

    /// The key's entry, or 0. It stays where it is until the map gains or loses a key.
    pub fn find_entry(&mut self, map: Value, key: &Operand) -> Value {
        self.flush_if_long(key.word());
        self.support_word(routine!("find entry"), &[map, key.word()])
    }

    /// The address of the word that is an entry's contents.
    pub fn entry_slot(&mut self, entry: Value) -> Value {
        self.support_word(routine!("entry slot"), &[entry])
    }

    pub fn entry_tag(&mut self, _map: Value, entry: Value) -> Value {
        self.support_word(routine!("entry tag"), &[entry])
    }

    pub fn entry_item(&mut self, map: Value, entry: Value, ty: Type) -> Operand {
        let mut contents = self.support_word(routine!("entry contents"), &[entry]);
        if ty == Type::Float {
            contents = self
                .code
                .unary(Unary::FloatFromBits, contents, ir::Type::Float);
        }
        self.borrowed_item(ty, contents, |body| body.entry_tag(map, entry))
    }

    pub fn set_key(&mut self, map: &Expression, key: &Expression, item: &Expression) {
        let map = self.target(map, &[key, item]);
        let key = self.expression_before(key, [item]);
        let (item, casts_hold) = self.value_to_store(item);
        let [tag, contents] = self.item(item);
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
