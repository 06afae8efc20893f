//! Finding a key's entry in a map, with as little work repeated as can be.
//!
//! A lookup of a text has two steps. Its code depends on the text alone, and is worked out once on each
//! path. The probe then depends only on the region of keys, so the optimiser makes one of any two that
//! no key comes or goes between.

use smallvec::smallvec;

use super::views::is_view;
use crate::abi::{Feature, Routine};
use crate::check::tree::{Expression, ExpressionKind, Part, Specifier, Style, Type};
use crate::check::walk;
use crate::ir::{Binary, Condition, DataContents, Op, Symbol, Value};
use crate::lower::function::available::Subject;
use crate::lower::function::body::Body;
use crate::lower::memory::ownership::{Hold, Operand};
use crate::lower::module::unit::Role;
use crate::runtime::{constant, routine};

/// The number that the key is the numeral of, or else the key itself. Both find the same entry.
pub fn bare_key(key: &Expression) -> &Expression {
    use ExpressionKind::{Convert, Element, Format, Key, Last};
    let inner = match &key.kind {
        // A read that fails gives an empty text, and not "0".
        Convert(inner) if !matches!(inner.kind, Element { .. } | Last(_) | Key { .. }) => inner,
        Format(parts) => match &parts[..] {
            [
                Part::Hole(
                    only,
                    Specifier {
                        width: 0,
                        style: Style::Plain,
                        ..
                    },
                ),
            ] => only,
            _ => key,
        },
        _ => key,
    };
    match (key.ty, inner.ty) {
        (Type::Text, Type::Number) => inner,
        _ => key,
    }
}

/// Such a routine takes a key and then a map.
pub fn removes_key(routine: &'static Routine) -> bool {
    [routine!("remove key"), routine!("remove number key")].contains(&routine)
}

/// The code of a text that is all in its code, as 'text code' works it out.
pub fn short_code(text: &[u8]) -> Option<i64> {
    let may_be_numeral = matches!(text.first(), Some(b'-' | b'0'..=b'9'));
    if may_be_numeral || text.len() as i64 > constant!("longest short key") {
        return None;
    }
    let mut packed = [0; 8];
    packed[..text.len()].copy_from_slice(text);
    packed[7] = text.len() as u8;
    Some(i64::from_le_bytes(packed))
}

/// Whether two expressions are sure to give the same, with no call or cast, if nothing changes between.
fn is_same_value(one: &Expression, other: &Expression) -> bool {
    use ExpressionKind::*;
    let is_same_part = |(one, other): (&Part, &Part)| match (one, other) {
        (Part::Literal(one), Part::Literal(other)) => one == other,
        (Part::Hole(_, one), Part::Hole(_, other)) => one == other,
        _ => false,
    };
    let is_same_node = match (&one.kind, &other.kind) {
        (Read(one), Read(other)) => one == other,
        (Number(one), Number(other)) => one == other,
        (Text(one), Text(other)) => one == other,
        (Field { field: one, .. }, Field { field: other, .. }) => one == other,
        (Element { .. }, Element { .. }) | (Byte { .. }, Byte { .. }) => true,
        (Format(one), Format(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(is_same_part)
        }
        (Arithmetic { steps: one, .. }, Arithmetic { steps: other, .. }) => one
            .iter()
            .map(|step| step.0)
            .eq(other.iter().map(|step| step.0)),
        (Routine { routine: one, .. }, Routine { routine: other, .. }) => {
            one == other && *one == routine!("slice of text")
        }
        _ => false,
    };
    if !is_same_node || one.ty != other.ty {
        return false;
    }
    let [mut mine, mut theirs] = [Vec::new(), Vec::new()];
    walk::children(one, &mut |child| mine.push(child));
    walk::children(other, &mut |child| theirs.push(child));
    mine.into_iter()
        .zip(theirs)
        .all(|(one, other)| is_same_value(one, other))
}

impl Body<'_, '_> {
    /// Works out a key that is only looked up. Gives the address of its entry, or 0.
    pub fn look_up_key(&mut self, map: Value, key: &Expression) -> Value {
        let key = bare_key(key);
        if let Some(text) = self.code.available.get(Subject::Key(key)) {
            return self.find_entry(map, &Operand::new(Type::Text, text, Hold::Borrowed));
        }
        match &key.kind {
            ExpressionKind::Format(parts) if parts.len() > 1 => {
                let scratch = self.in_scratch(parts);
                self.support_word(routine!("find scratch"), &[map, scratch])
            }
            _ if is_view(key) => {
                let view = self.view(key);
                let entry = if view.part.is_none() && view.owner.ty == Type::Text {
                    self.find_entry(map, &view.owner)
                } else {
                    let [start, length] = self.bytes_in(&view);
                    self.support(routine!("expect long pass"), &[length]);
                    self.support_word(routine!("find uncoded"), &[map, start, length])
                };
                self.discard(view.owner);
                entry
            }
            _ => self.inspect(key, |body, key| body.find_entry(map, key)),
        }
    }

    /// Lets the lookups in `item` use the text that was made for a key, where they spell it alike.
    pub fn share_key(&mut self, written: &Expression, key: &Operand, item: &Expression) {
        if key.ty != Type::Text || key.hold != Hold::Owned || self.unit.summary.may_mutate(item) {
            return;
        }
        walk::subtree(item, &mut |inner| {
            if let ExpressionKind::Key { key: other, .. } = &inner.kind
                && is_same_value(written, other)
            {
                self.code
                    .available
                    .add(Subject::Key(&**other), key.words.clone());
            }
        });
    }

    /// The address of the key's entry, or 0.
    pub fn find_entry(&mut self, map: Value, key: &Operand) -> Value {
        if key.ty != Type::Text {
            self.use_feature(Feature::NumberKeys);
        }
        if let Some(entry) = self.code.available.get(Subject::Entry {
            map,
            key: key.word(),
        }) {
            return entry[0];
        }
        match key.ty {
            Type::Text => {
                self.flush_if_long(key.word());
                let [code, start, length] = self.text_code(map, key);
                self.support_word(routine!("find text"), &[map, code, start, length])
            }
            Type::Value => {
                self.support_word(routine!("find value"), &[map, key.words[0], key.word()])
            }
            _ => self.support_word(routine!("find number"), &[map, key.word()]),
        }
    }

    /// The text's code, start and length.
    fn text_code(&mut self, map: Value, text: &Operand) -> [Value; 3] {
        if let Some(code) = self.literal_text(text.word()).and_then(short_code) {
            // A short key's bytes are never read.
            return [code, 0, 0].map(|word| self.code.word(word));
        }
        let subject = Subject::Code(text.word());
        if let Some(known) = self.code.available.get(subject) {
            return [known[0], known[1], known[2]];
        }
        let [start, length] = self.bytes_of(text);
        let settled = self.start_in_source(text.word()).unwrap_or(start);
        let code = self.support_word(routine!("text code"), &[map, settled, length]);
        // Maps that different libraries made may have different secrets.
        if self.unit.role == Role::Alone {
            self.code
                .available
                .add(subject, smallvec![code, start, length]);
        }
        [code, start, length]
    }

    fn literal_text(&self, text: Value) -> Option<&[u8]> {
        let Op::Address {
            symbol: Symbol::Data(data),
            offset: 0,
        } = *self.code.function.op(text)
        else {
            return None;
        };
        match &self.unit.module.data[data].contents {
            DataContents::Constant { bytes, .. } => bytes.strip_suffix(b"\0"),
            DataContents::Zeroed(_) => None,
        }
    }

    /// Notes where the bytes of a call's result came from, if it is a slice.
    pub fn note_slice(
        &mut self,
        routine: &'static Routine,
        arguments: &[Expression],
        words: &[Value],
        result: &[Value],
    ) {
        if routine == routine!("slice of text")
            && let ExpressionKind::Read(place) = &arguments[2].kind
        {
            let source = smallvec![words[2], words[0]];
            self.code
                .available
                .add_held(Subject::Source(result[0]), source, Some(place.clone()));
        }
    }

    /// Where a slice's bytes lie in the text that it was copied from. A processor reads a fresh copy
    /// only once all before it is done, which would keep the cache misses of two lookups from overlapping.
    fn start_in_source(&mut self, slice: Value) -> Option<Value> {
        let subject = Subject::Source(slice);
        let known = self.code.available.get(subject)?;
        let source = self.read(&self.code.available.holder(subject)?);
        (source.word() == known[0]).then(|| {
            let [start, count] = self.bytes_of(&source);
            let passed = self.support_word(routine!("bytes before"), &[known[1], count]);
            self.code.binary(Binary::Add, start, passed)
        })
    }

    /// The key's entry. If it is new, it has this tag and contents of 0. `written` is the key's type
    /// before it was made bare.
    pub fn find_or_add_entry(
        &mut self,
        map: Value,
        key: &Operand,
        written: Type,
        tag: Value,
    ) -> Value {
        let entry = self.find_entry(map, key);
        let add = |body: &mut Self| match key.ty {
            Type::Text => {
                let [code, ..] = body.text_code(map, key);
                body.support(routine!("add text key"), &[map, code, key.word(), tag])
            }
            Type::Value => body.support(
                routine!("add value key"),
                &[map, key.words[0], key.word(), tag],
            ),
            _ => {
                let form = body.code.word(match written {
                    Type::Text => constant!("numeral key"),
                    _ => constant!("number key"),
                });
                body.support(routine!("add entry"), &[map, key.word(), form, tag])
            }
        };
        self.either(entry, |_| smallvec![entry], add)[0]
    }

    /// Lowers a call of a routine that asks for a key or removes one, if this is one.
    pub fn keyed_routine(
        &mut self,
        routine: &'static Routine,
        arguments: &[Expression],
    ) -> Option<Operand> {
        let asks = [routine!("map contains"), routine!("map contains number")];
        match arguments {
            [map, key] if asks.contains(&routine) => {
                let map = self.expression_before(map, [key]);
                let entry = self.look_up_key(map.word(), key);
                self.discard(map);
                let is_there = self.code.compare_word(Condition::NotEqual, entry, 0);
                Some(Operand::owned(Type::Boolean, is_there))
            }
            [key, map] if removes_key(routine) => {
                let key = self.expression_before(bare_key(key), [map]);
                let map = self.target(map, &[]);
                let map = self.reach(map);
                let entry = self.find_entry(map.word(), &key);
                self.discard(key);
                self.support_unless_halted(routine!("remove entry"), &[map.word(), entry]);
                self.discard(map);
                Some(self.empty(Type::Void))
            }
            _ => None,
        }
    }
}
