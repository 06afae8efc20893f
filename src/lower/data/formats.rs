//! Print, format strings and filling buffers: each writes parts to a sink, which is standard output
//! or a buffer. No part is first made into a text of its own.

use super::things::{self, Piece};
use super::views::{View, is_view, owner_of};
use crate::abi::Feature;
use crate::check::tree::{Expression, ExpressionKind, Part, Place, Specifier, Style, Type};
use crate::check::walk;
use crate::ir::Value;
use crate::lower::analysis::accesses::as_extension;
use crate::lower::function::body::Body;
use crate::lower::function::builder::Words;
use crate::lower::memory::ownership::{Hold, Operand};
use crate::runtime::routine;

/// A part whose hole has been worked out.
enum Ready<'tree> {
    Literal(&'tree [u8]),
    Hole(Operand, Specifier),
    /// Part of a text or a buffer, which is written as it is.
    View(View),
}

/// Where the bytes lie that are to be added to a text.
pub enum Ending {
    Literal([Value; 2]),
    View(View),
    Scratch(Value),
}

impl Body<'_, '_> {
    /// Each part goes out before the next is worked out.
    pub fn print(&mut self, parts: &[Part], newline: bool) {
        self.use_feature(Feature::Printing);
        let sink = self.code.word(0);
        let mut literal = Vec::new();
        for part in parts {
            match part {
                Part::Literal(bytes)
                | Part::Hole(
                    Expression {
                        kind: ExpressionKind::Text(bytes),
                        ..
                    },
                    Specifier { width: 0, .. },
                ) => literal.extend(bytes),
                Part::Hole(expression, specifier) => {
                    self.put_literal(sink, &std::mem::take(&mut literal));
                    self.note_print();
                    let ready = self.ready_hole(expression, *specifier);
                    self.put_ready(sink, ready);
                }
            }
        }
        literal.extend(newline.then_some(b'\n'));
        self.put_literal(sink, &literal);
        self.note_print();
    }

    /// Whether no other thread's output may come between the parts. What a hole itself prints does.
    pub fn prints_whole(&self, parts: &[Part]) -> bool {
        let summary = self.unit.summary;
        let prints = |inner: &Expression| matches!(inner.kind, ExpressionKind::Call { function, .. } if summary.function(function).prints);
        self.unit.has_threads && !walk::holes(parts).any(|hole| walk::holds(hole, prints))
    }

    /// Nothing goes out until every part has been worked out, for the sentence may halt.
    pub fn print_unless_halted(&mut self, parts: &[Part], newline: bool) {
        self.use_feature(Feature::Printing);
        let ready = self.make_ready(parts, None);
        let skipped = self.skip_if_halted(|body| body.discard_ready(&ready));
        let sink = self.code.word(0);
        if self.unit.has_threads {
            self.support(routine!("begin print"), &[]);
        }
        for part in ready
            .into_iter()
            .chain(newline.then_some(Ready::Literal(b"\n")))
        {
            self.put_ready(sink, part);
        }
        if self.unit.has_threads {
            self.support(routine!("end print"), &[]);
        }
        self.note_print();
        self.rejoin(skipped, Words::new());
    }

    fn discard_ready(&mut self, parts: &[Ready]) -> Words {
        for part in parts {
            if let Ready::Hole(owner, _) | Ready::View(View { owner, .. }) = part {
                self.discard(owner.clone());
            }
        }
        Words::new()
    }

    /// A new text or buffer.
    pub fn format(&mut self, ty: Type, parts: &[Part]) -> Operand {
        if let [Part::Hole(only, Specifier { width: 0, .. })] = parts
            && ty == Type::Text
            && matches!(only.ty, Type::Text | Type::Buffer)
        {
            let operand = self.expression(only);
            return self.convert(operand, ty);
        }
        if ty == Type::Buffer {
            let ready = self.make_ready(parts, None);
            let buffer = self.empty(ty);
            self.put_all(buffer.word(), ready);
            self.support(routine!("require no overflow"), &[buffer.word()]);
            return buffer;
        }
        let scratch = self.in_scratch(parts);
        Operand::fresh(ty, self.support(routine!("scratch as text"), &[scratch]))
    }

    /// Writes the parts to the runtime's scratch buffer, and gives that.
    pub fn in_scratch(&mut self, parts: &[Part]) -> Value {
        let ready = self.make_ready(parts, None);
        self.ready_in_scratch(ready)
    }

    fn ready_in_scratch(&mut self, ready: Vec<Ready>) -> Value {
        let scratch = self.support_word(routine!("scratch"), &[]);
        self.put_all(scratch, ready);
        scratch
    }

    /// One thing as a new text.
    pub fn render(&mut self, operand: &Operand, specifier: Specifier) -> Value {
        self.use_feature(Feature::Filling);
        let scratch = self.support_word(routine!("scratch"), &[]);
        self.put(scratch, operand, specifier);
        self.support_word(routine!("scratch as text"), &[scratch])
    }

    /// One thing as a new buffer.
    pub fn render_as_buffer(&mut self, operand: &Operand) -> Value {
        self.use_feature(Feature::Filling);
        let buffer = self.empty(Type::Buffer).word();
        self.put(buffer, operand, Specifier::default());
        self.support(routine!("require no overflow"), &[buffer]);
        buffer
    }

    /// Lowers `Set t to "{t}..."` as adding to the text, if that is what the assignment is.
    pub fn extend_text(&mut self, place: &Place, value: &Expression) -> bool {
        let Some((first, rest)) = as_extension(value) else {
            return false;
        };
        if !matches!(&first.kind, ExpressionKind::Read(read) if read == place) {
            return false;
        }
        let start = self.expression_before(first, walk::holes(rest));
        let mut ending = self.ending(rest);
        if start.hold == Hold::Owned {
            if let Ending::View(view) = &mut ending {
                view.owner = self.own(view.owner.clone());
            }
            // A call may have given the variable something else. If not, this frees it to grow.
            let empty = self.text(b"");
            self.replace(place, &[empty]);
        }
        let skipped = self.skip_if_halted(|body| {
            if let Ending::View(view) = &ending {
                body.discard(view.owner.clone());
            }
            start.words.clone()
        });
        let longer = self.extended(start.word(), ending);
        let longer = self.rejoin(skipped, [longer][..].into());
        self.write(place, &longer);
        true
    }

    /// Works out what is to be added to a text.
    pub fn ending(&mut self, parts: &[Part]) -> Ending {
        let ready = self.make_ready(parts, None);
        match &ready[..] {
            [Ready::Literal(bytes)] => Ending::Literal(self.literal(bytes)),
            [Ready::View(view)] => Ending::View(view.clone()),
            [Ready::Hole(owner, Specifier { width: 0, .. })]
                if matches!(owner.ty, Type::Text | Type::Buffer) =>
            {
                let owner = owner.clone();
                Ending::View(View { owner, part: None })
            }
            _ => Ending::Scratch(self.ready_in_scratch(ready)),
        }
    }

    /// Trades a reference to a text for one to that text with the ending.
    pub fn extended(&mut self, text: Value, ending: Ending) -> Value {
        let extend = |body: &mut Self, [start, count]: [Value; 2]| {
            body.support_word(routine!("extended text"), &[text, start, count])
        };
        match ending {
            Ending::Literal(bytes) => extend(self, bytes),
            Ending::View(view) => {
                let bytes = self.bytes_in(&view);
                let longer = extend(self, bytes);
                self.discard(view.owner);
                longer
            }
            Ending::Scratch(scratch) => {
                self.support_word(routine!("scratch after text"), &[text, scratch])
            }
        }
    }

    pub fn fill(&mut self, buffer: &Expression, parts: &[Part], append: bool) {
        let mut ready = self.make_ready(parts, Some(buffer));
        let buffer = self.target(buffer, &[]);
        if buffer.is_nested() {
            for part in &mut ready {
                // A collection may hold the very buffer. Once a copy shares it, it is not changed.
                if let Ready::Hole(operand, _) = part
                    && matches!(operand.ty, Type::List | Type::Map | Type::Value)
                {
                    *operand = self.unshare(operand.clone());
                }
            }
        }
        let buffer = self.reach(buffer);
        let target = buffer.word();
        let skipped = self.skip_if_halted(|body| body.discard_ready(&ready));
        if let [
            Ready::Hole(
                source @ Operand {
                    ty: Type::Buffer, ..
                },
                Specifier { width: 0, .. },
            ),
        ] = &ready[..]
        {
            self.support(
                if append {
                    routine!("append buffer")
                } else {
                    routine!("copy buffer")
                },
                &[target, source.word()],
            );
            self.discard(source.clone());
        } else if let [Ready::View(view)] = &ready[..]
            && view.owner.ty == Type::Buffer
        {
            let [offset, count] = match view.part {
                Some(part) => part,
                None => [self.code.word(0), self.bytes_in(view)[1]],
            };
            let routine = match append {
                true => routine!("append part of buffer"),
                false => routine!("copy part of buffer"),
            };
            self.support(routine, &[target, view.owner.word(), offset, count]);
            self.discard(view.owner.clone());
        } else {
            ready
                .iter_mut()
                .for_each(|part| self.set_apart(part, target));
            if !append {
                self.support(routine!("clear buffer"), &[target]);
            }
            self.put_all(target, ready);
        }
        self.support(routine!("finish filling"), &[target]);
        self.rejoin(skipped, Words::new());
        self.discard(buffer);
    }

    /// Sees to it that filling the target does not change the part.
    fn set_apart(&mut self, part: &mut Ready, target: Value) {
        match part {
            Ready::Hole(operand, _) if operand.ty == Type::Buffer => {
                let owned = self.own(operand.clone());
                let apart =
                    self.support_word(routine!("buffer apart from"), &[owned.word(), target]);
                *operand = Operand::owned(Type::Buffer, apart);
            }
            Ready::Hole(operand, _)
                if self.unit.shapes.leaves(operand.ty).contains(&Type::Buffer) =>
            {
                *operand = self.unshare(operand.clone());
            }
            Ready::Hole(..) | Ready::Literal(_) | Ready::View(_) => {}
        }
    }

    /// Works out every hole, so that no code of the program's runs while the parts are written.
    /// They outlast `filled`, the buffer that they are for.
    fn make_ready<'tree>(
        &mut self,
        parts: &'tree [Part],
        filled: Option<&Expression>,
    ) -> Vec<Ready<'tree>> {
        let summary = self.unit.summary;
        let mutates = |part: &Part| matches!(part, Part::Hole(hole, _) if summary.may_mutate(hole));
        let last_mutation = if filled.is_some_and(|filled| summary.may_mutate(filled)) {
            parts.len()
        } else {
            parts.iter().rposition(mutates).unwrap_or(0)
        };
        let ready = |(index, part): (usize, &'tree Part)| match part {
            Part::Literal(bytes)
            | Part::Hole(
                Expression {
                    kind: ExpressionKind::Text(bytes),
                    ..
                },
                Specifier { width: 0, .. },
            ) => Ready::Literal(bytes),
            Part::Hole(expression, specifier) if index < last_mutation => {
                // It shows what it held when its turn came.
                let operand = self.expression(expression);
                Ready::Hole(self.unshare(operand), *specifier)
            }
            // Writing the other parts could move the bytes of a view of a buffer.
            Part::Hole(expression, specifier)
                if filled.is_some()
                    && parts.len() > 1
                    && owner_of(expression).ty == Type::Buffer =>
            {
                Ready::Hole(self.expression(expression), *specifier)
            }
            Part::Hole(expression, specifier) => self.ready_hole(expression, *specifier),
        };
        parts.iter().enumerate().map(ready).collect()
    }

    fn ready_hole(&mut self, hole: &Expression, specifier: Specifier) -> Ready<'static> {
        if specifier.width == 0 && is_view(hole) {
            return Ready::View(self.view(hole));
        }
        Ready::Hole(self.expression(hole), specifier)
    }

    fn put_all(&mut self, sink: Value, parts: Vec<Ready>) {
        self.use_feature(Feature::Filling);
        for part in parts {
            self.put_ready(sink, part);
        }
    }

    fn put_ready(&mut self, sink: Value, part: Ready) {
        match part {
            Ready::Literal(bytes) => self.put_literal(sink, bytes),
            Ready::Hole(operand, specifier) => {
                self.put(sink, &operand, specifier);
                self.discard(operand);
            }
            Ready::View(view) => {
                let [start, count] = self.bytes_in(&view);
                self.put_bytes(sink, start, count);
                self.discard(view.owner);
            }
        }
    }

    /// Its start and count.
    fn literal(&mut self, bytes: &[u8]) -> [Value; 2] {
        let data = self.unit.constant("literal", Vec::new(), bytes.to_vec());
        [self.code.address(data), self.code.word(bytes.len() as i64)]
    }

    fn put_literal(&mut self, sink: Value, bytes: &[u8]) {
        if !bytes.is_empty() {
            let [start, count] = self.literal(bytes);
            self.put_bytes(sink, start, count);
        }
    }

    fn put_bytes(&mut self, sink: Value, start: Value, count: Value) -> Words {
        match self.code.as_word(sink) {
            Some(0) => self.support(routine!("print bytes"), &[start, count]),
            _ if self.code.is_constant(count) => {
                self.support(routine!("append bytes"), &[sink, start, count])
            }
            _ => self.support(routine!("append quickly"), &[sink, start, count]),
        }
    }

    fn put(&mut self, sink: Value, operand: &Operand, specifier: Specifier) {
        let Specifier {
            width,
            zero_padded,
            style,
        } = specifier;
        if width != 0 {
            self.use_feature(Feature::Padding);
        }
        let padding = self.code.word(if zero_padded { -width } else { width });
        let word = operand.word();
        match operand.ty {
            Type::Number | Type::Boolean | Type::Time => {
                self.put_number(sink, word, style, padding)
            }
            Type::Float => self.put_float(sink, word, style, padding),
            Type::Text if width == 0 && self.code.as_word(sink).is_none() => {
                self.support(routine!("append text"), &[sink, word]);
            }
            Type::Text | Type::Buffer => {
                let [start, count] = self.bytes_of(operand);
                match width {
                    0 => self.put_bytes(sink, start, count),
                    _ => self.support(routine!("put padded bytes"), &[sink, start, count, padding]),
                };
            }
            Type::List => drop(self.support(routine!("put list"), &[sink, word])),
            Type::Map => drop(self.support(routine!("put map"), &[sink, word])),
            Type::Value => self.put_value(sink, operand, style, padding),
            Type::Thing(thing) => {
                let mut fields = operand.words.iter().copied();
                for piece in things::pieces(&self.unit.program.things, thing) {
                    match piece {
                        Piece::Literal(bytes) => self.put_literal(sink, &bytes),
                        Piece::Field(ty) => {
                            let words: Words =
                                fields.by_ref().take(self.unit.shapes.width(ty)).collect();
                            match ty {
                                Type::Value => {
                                    drop(self.support(
                                        routine!("put nested"),
                                        &[sink, words[0], words[1]],
                                    ))
                                }
                                _ => self.put(
                                    sink,
                                    &Operand::new(ty, words, Hold::Borrowed),
                                    Specifier::default(),
                                ),
                            }
                        }
                        Piece::Choice(choice) => {
                            let names = self.option_names(choice);
                            let arguments: Words =
                                [sink, names].into_iter().chain(fields.next()).collect();
                            self.support(routine!("put option"), &arguments);
                        }
                    }
                }
            }
            Type::File => {
                let shown = self.support_word(routine!("shown descriptor"), &[word]);
                self.put_number(sink, shown, style, padding);
            }
            Type::Timer | Type::Void => {}
        }
    }

    fn put_number(&mut self, sink: Value, number: Value, style: Style, padding: Value) {
        let (prefix, bits, letter): (&[u8], _, _) = match style {
            Style::Plain => {
                return drop(self.support(routine!("put number"), &[sink, number, padding]));
            }
            Style::Places(places) => {
                let arguments = [sink, number, self.code.word(places), padding];
                return drop(self.support(routine!("put number with places"), &arguments));
            }
            Style::LowerHex => (b"0x", 4, b'a'),
            Style::UpperHex => (b"0x", 4, b'A'),
            Style::Octal => (b"0o", 3, b'a'),
            Style::Binary => (b"", 1, b'a'),
        };
        self.put_literal(sink, prefix);
        let arguments = [
            sink,
            number,
            self.code.word(bits),
            self.code.word(letter.into()),
            padding,
        ];
        self.support(routine!("put digits"), &arguments);
    }

    fn put_float(&mut self, sink: Value, float: Value, style: Style, padding: Value) {
        if let Style::Places(places) = style {
            let places = self.code.word(places);
            self.support(
                routine!("put float with places"),
                &[sink, float, places, padding],
            );
        } else {
            self.support(routine!("put float"), &[sink, float, padding]);
        }
    }

    /// A style applies if it suits what the value turns out to hold.
    fn put_value(&mut self, sink: Value, value: &Operand, style: Style, padding: Value) {
        let plain = |body: &mut Self| {
            body.support(
                routine!("put value"),
                &[sink, value.words[0], value.word(), padding],
            )
        };
        if style == Style::Plain {
            plain(self);
            return;
        }
        let as_number = |body: &mut Self| {
            body.put_number(sink, value.word(), style, padding);
            Words::new()
        };
        let as_float = |body: &mut Self| {
            let float = body.support_word(routine!("held float"), &value.words);
            body.put_float(sink, float, style, padding);
            Words::new()
        };
        let is_whole = self.support_word(routine!("holds whole"), &value.words);
        self.either(is_whole, as_number, |body| {
            let is_float = body.support_word(routine!("holds float"), &value.words);
            body.either(is_float, as_float, plain)
        });
    }
}
