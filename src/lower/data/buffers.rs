//! The bytes of buffers and texts.

use crate::runtime::{constant, routine};
use smallvec::smallvec;

use crate::abi::layout;
use crate::check::tree::{Expression, Type};
use crate::ir::{self, Binary, Condition, Regions, Value};
use crate::lower::function::body::Body;
use crate::lower::function::builder::Words;
use crate::lower::memory::ownership::{Hold, Nesting, Operand};
use crate::lower::memory::regions;

impl Body<'_, '_> {
    fn first_byte(&mut self, ty: Type, block: Value) -> Value {
        match ty {
            Type::Text => self
                .code
                .binary_word(Binary::Add, block, layout::TEXT_BYTES.into()),
            _ => self.header(block, layout::STORAGE),
        }
    }

    /// Where a text's or a buffer's bytes start, and how many they are.
    pub fn bytes_of(&mut self, source: &Operand) -> [Value; 2] {
        [
            self.first_byte(source.ty, source.word()),
            self.header(source.word(), layout::USED),
        ]
    }

    /// The offset is within the text or buffer.
    pub fn byte_at(&mut self, ty: Type, block: Value, offset: Value) -> Value {
        let start = self.first_byte(ty, block);
        let address = self.code.binary(Binary::Add, start, offset);
        self.code
            .load(ir::Type::Word, 1, regions::BYTES, address, 0)
    }

    pub fn byte(&mut self, index: &Expression, bytes: &Expression) -> Value {
        let offset = self.offset(index);
        self.inspect(bytes, |body, bytes| {
            let is_there = body.is_within(bytes.word(), offset);
            let read = |body: &mut Self| smallvec![body.byte_at(bytes.ty, bytes.word(), offset)];
            body.guarded(is_there, constant!("no such position"), read, |body| {
                smallvec![body.code.word(0)]
            })[0]
        })
    }

    pub fn set_byte(&mut self, index: &Expression, buffer: &Expression, byte: &Expression) {
        let position = self.scalar(index);
        let buffer = self.target(buffer, &[byte]);
        let (byte, casts_hold) = self.value_to_store(byte);
        let (buffer, byte) = (self.reach(buffer), byte.word());
        let offset = self.code.binary_word(Binary::Add, position, -1);
        let is_there = self.is_within(buffer.word(), offset);
        let block = buffer.word();
        let overwrite = |body: &mut Self| {
            let start = body.first_byte(Type::Buffer, block);
            let address = body.code.binary(Binary::Add, start, offset);
            body.code.store(1, regions::BYTES, address, 0, byte);
            Words::new()
        };
        let lengthen = |body: &mut Self| {
            body.code
                .store(8, Regions::LENGTH, block, layout::USED.offset, position);
            overwrite(body)
        };
        let reach =
            |body: &mut Self| body.support(routine!("set byte beyond"), &[block, position, byte]);
        // Setting the byte after the last is how a buffer is built up, so that needs no call.
        let extend = |body: &mut Self| {
            body.code.mark_cold();
            let [used, room] = [layout::USED, layout::ROOM].map(|field| body.header(block, field));
            let is_next = body.code.compare(Condition::Equal, offset, used);
            let has_room = body.code.compare(Condition::NotEqual, used, room);
            let fits = body.code.binary(Binary::And, is_next, has_room);
            body.either(fits, lengthen, reach)
        };
        self.either(
            casts_hold,
            |body| body.either(is_there, overwrite, extend),
            |_| Words::new(),
        );
        self.discard(buffer);
    }

    /// What a newly declared buffer variable is to own. A copy of another variable is dynamic, and
    /// a function's result keeps its capacity.
    pub fn buffer_of_its_own(&mut self, source: Operand) -> Words {
        if self.is_routine() {
            // A routine names the very buffer that it is given.
            return self.own(source).words;
        }
        if source.hold == Hold::Owned && source.nesting != Nesting::Element {
            return self.unshare(source).words;
        }
        let copy = self.empty(Type::Buffer);
        self.support(routine!("append buffer"), &[copy.word(), source.word()]);
        self.support(routine!("require no overflow"), &[copy.word()]);
        self.discard(source);
        copy.words
    }
}
