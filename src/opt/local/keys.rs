//! The keys under which value numbering holds operations: small, quick to hash, and the same for
//! operations that are plainly equal.

use super::algebra;
use crate::ir::{Access, Binary, Condition, GlobalId, Id, Type, Unary, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(u64, u64);

enum Kind {
    Unary,
    Binary,
    Compare,
    Select,
    Memory,
    Global,
}

impl Key {
    fn new(kind: Kind, variant: u8, [first, second, third]: [usize; 3]) -> Key {
        let pair = |high: usize, low: usize| (high as u64) << 32 | low as u64;
        let head = (kind as usize) << 8 | usize::from(variant);
        Key(pair(head, first), pair(second, third))
    }

    pub fn unary(operation: Unary, only: Value) -> Key {
        Key::new(Kind::Unary, operation as u8, [only.index(), 0, 0])
    }

    pub fn binary(operation: Binary, ty: Type, mut left: Value, mut right: Value) -> Key {
        if right < left && ty == Type::Word && algebra::commutes(operation) {
            (left, right) = (right, left);
        }
        Key::new(
            Kind::Binary,
            operation as u8,
            [left.index(), right.index(), 0],
        )
    }

    pub fn select(condition: Value, yes: Value, no: Value) -> Key {
        Key::new(Kind::Select, 0, [condition, yes, no].map(Id::index))
    }

    /// A store has the key of the load that would read it back.
    pub fn access(access: Access) -> Key {
        let place = [access.address.index(), access.offset as u32 as usize, 0];
        Key::new(Kind::Memory, access.width, place)
    }

    pub fn global(global: GlobalId) -> Key {
        Key::new(Kind::Global, 0, [global.index(), 0, 0])
    }
}

/// A comparison, which shares its key with its opposite.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Test {
    pub key: Key,
    pub is_negated: bool,
}

impl Test {
    /// `ty` is the type of the operands.
    pub fn new(mut condition: Condition, ty: Type, mut left: Value, mut right: Value) -> Test {
        use Condition::*;
        if right < left {
            (condition, left, right) = (condition.swapped(), right, left);
        }
        let is_negated = match condition {
            NotEqual => true,
            Greater | GreaterOrEqual | Above | AboveOrEqual => ty == Type::Word,
            Equal | Less | LessOrEqual | Below | BelowOrEqual => false,
        };
        if is_negated {
            condition = condition.negated();
        }
        let key = Key::new(
            Kind::Compare,
            condition as u8,
            [left.index(), right.index(), 0],
        );
        Test { key, is_negated }
    }
}
