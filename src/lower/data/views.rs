//! Views: part of a text or a buffer that is only read, and so is never made into a text.
//!
//! A slice, a trimmed text and a buffer taken as a text are all runs of the bytes of something else.
//! Where one is compared, cast, measured, written out, searched or split, its owner is kept alive and
//! the run is read in place. A text that is replaced by a view of itself is narrowed where it lies.

use smallvec::smallvec;

use crate::abi::{Routine, layout};
use crate::check::tree::{Expression, ExpressionKind, Part, Place, Specifier, Type};
use crate::ir::{self, Binary, Condition, Value};
use crate::lower::function::body::Body;
use crate::lower::memory::ownership::{Hold, Operand};
use crate::lower::memory::regions;
use crate::runtime::routine;

/// The longest literal whose bytes are compared as constants in the code.
const LONGEST_MATCHED: usize = 16;

#[derive(Clone)]
pub struct View {
    /// A text or a buffer, to be discarded once the view has been read.
    pub owner: Operand,
    /// An offset and a count, unless it is all of the owner.
    pub part: Option<[Value; 2]>,
}

/// How an expression picks its bytes out of another.
enum Cut<'tree> {
    Whole,
    Between(&'tree Expression, &'tree Expression),
    Last(&'tree Expression),
    Trimmed(&'tree Expression),
}

/// The expression whose bytes this one is a run of. It is worked out after all of the cut but a constant.
fn cut_of(expression: &Expression) -> Option<(&Expression, Cut<'_>)> {
    use ExpressionKind::{Convert, Element, Format, Key, Last, Routine};
    if expression.ty != Type::Text {
        return None;
    }
    match &expression.kind {
        // A look-up that is converted fails in its own way.
        Convert(from) if matches!(from.kind, Element { .. } | Last(_) | Key { .. }) => None,
        Convert(from) => Some((&**from, Cut::Whole)),
        Format(parts) => match &parts[..] {
            [Part::Hole(only, Specifier { width: 0, .. })] => Some((only, Cut::Whole)),
            _ => None,
        },
        Routine { routine, arguments } => {
            let is = |pair: [&'static self::Routine; 2]| pair.contains(routine);
            match &arguments[..] {
                [first, last, whole]
                    if is([routine!("slice of text"), routine!("slice of buffer")]) =>
                {
                    Some((whole, Cut::Between(first, last)))
                }
                [wanted, whole] if is([routine!("end of text"), routine!("end of buffer")]) => {
                    Some((whole, Cut::Last(wanted)))
                }
                [whole, ends] if is([routine!("trimmed text"), routine!("trimmed buffer")]) => {
                    Some((whole, Cut::Trimmed(ends)))
                }
                _ => None,
            }
        }
        _ => None,
    }
    .filter(|(whole, _)| matches!(whole.ty, Type::Text | Type::Buffer))
}

pub fn is_view(expression: &Expression) -> bool {
    cut_of(expression).is_some()
}

/// What a view of the expression is owned by.
pub fn owner_of(mut expression: &Expression) -> &Expression {
    while let Some((whole, _)) = cut_of(expression) {
        expression = whole;
    }
    expression
}

/// The text that the expression is a tail of, as a program writes that uses one up from the front.
pub fn tail_owner(mut expression: &Expression) -> Option<&Expression> {
    let mut is_tail = false;
    while let Some((whole, cut)) = cut_of(expression) {
        is_tail |= match cut {
            Cut::Between(_, last) => matches!(
                last.kind,
                ExpressionKind::Number(i64::MAX) | ExpressionKind::Length(_)
            ),
            Cut::Last(wanted) => !matches!(wanted.kind, ExpressionKind::Number(_)),
            Cut::Whole | Cut::Trimmed(_) => false,
        };
        expression = whole;
    }
    (is_tail && expression.ty == Type::Text).then_some(expression)
}

fn short_literal(expression: &Expression) -> Option<&[u8]> {
    match &expression.kind {
        ExpressionKind::Text(bytes) if bytes.len() <= LONGEST_MATCHED => Some(bytes),
        _ => None,
    }
}

/// For a routine that only reads a text: which argument that is, and a twin that takes its start and
/// count, and then the other arguments.
fn twin_for_bytes(routine: &'static Routine) -> Option<(usize, &'static Routine)> {
    #[rustfmt::skip]
    let twins = [
        (routine!("slice of text"), 2, routine!("slice of bytes")),
        (routine!("end of text"), 1, routine!("end of bytes")),
        (routine!("trimmed text"), 0, routine!("trimmed bytes")),
        (routine!("recased text"), 0, routine!("recased bytes")),
        (routine!("replaced text"), 0, routine!("replaced bytes")),
        (routine!("position in text"), 1, routine!("position among bytes")),
        (routine!("last position in text"), 1, routine!("last position among bytes")),
        (routine!("text contains"), 0, routine!("bytes contain")),
        (routine!("text starts with"), 0, routine!("bytes start with")),
        (routine!("text ends with"), 0, routine!("bytes end with")),
        (routine!("split text"), 0, routine!("split bytes")),
        (routine!("lines of text"), 0, routine!("lines among bytes")),
        (routine!("words of text"), 0, routine!("words among bytes")),
        (routine!("characters of text"), 0, routine!("characters among bytes")),
    ];
    let found = twins.into_iter().find(|row| row.0 == routine);
    found.map(|(_, subject, twin)| (subject, twin))
}

/// For a routine that seeks one argument in another: which those are, and a twin for when the part is
/// one byte. That takes a start, a count and the byte, and then the other arguments.
fn twin_for_one_byte(routine: &'static Routine) -> Option<(usize, usize, &'static Routine)> {
    #[rustfmt::skip]
    let twins = [
        ([routine!("position in text"), routine!("position in buffer")], 1, 0, routine!("position of byte")),
        ([routine!("text contains"), routine!("buffer contains")], 0, 1, routine!("bytes contain byte")),
        ([routine!("split text"), routine!("split buffer")], 0, 1, routine!("split at byte")),
    ];
    let found = twins.into_iter().find(|row| row.0.contains(&routine));
    found.map(|(_, subject, part, twin)| (subject, part, twin))
}

impl Body<'_, '_> {
    /// The expression is a text or a buffer. No code of the program's may run before the view is read.
    pub fn view(&mut self, expression: &Expression) -> View {
        let Some((whole, cut)) = cut_of(expression) else {
            let owner = self.expression(expression);
            return View { owner, part: None };
        };
        match cut {
            Cut::Whole => self.view(whole),
            Cut::Between(first, last) => {
                let (first, last) = (self.scalar(first), self.scalar(last));
                self.narrow(whole, |body, [_, count]| {
                    let passed = body.support_word(routine!("bytes before"), &[first, count]);
                    let stop = body.support_word(routine!("bytes up to"), &[last, count, passed]);
                    [passed, stop]
                })
            }
            Cut::Last(wanted) => {
                let wanted = self.scalar(wanted);
                self.narrow(whole, |body, [_, count]| {
                    let routine = routine!("bytes before the last");
                    [body.support_word(routine, &[wanted, count]), count]
                })
            }
            Cut::Trimmed(ends) => {
                let ends = self.scalar(ends);
                self.narrow(whole, |body, [start, count]| {
                    let stop = body.support_word(routine!("trimmed stop"), &[start, count, ends]);
                    let passed = body.support_word(routine!("trimmed start"), &[start, stop, ends]);
                    [passed, stop]
                })
            }
        }
    }

    /// `bounds` is given the start and count of `whole`, and says between which offsets the view lies.
    fn narrow(
        &mut self,
        whole: &Expression,
        bounds: impl FnOnce(&mut Self, [Value; 2]) -> [Value; 2],
    ) -> View {
        let view = self.view(whole);
        let bytes = self.bytes_in(&view);
        let [passed, stop] = bounds(self, bytes);
        let offset = match view.part {
            Some([offset, _]) => self.code.binary(Binary::Add, offset, passed),
            None => passed,
        };
        let part = Some([offset, self.code.binary(Binary::Subtract, stop, passed)]);
        View { part, ..view }
    }

    /// A view that outlasts some later expressions: of a new text, if they could change its owner.
    fn view_before(&mut self, expression: &Expression, later: &[Expression]) -> View {
        let summary = self.unit.summary;
        if !later.iter().any(|later| summary.may_mutate(later)) {
            return self.view(expression);
        }
        let owner = self.expression_before(expression, later);
        View { owner, part: None }
    }

    /// Where its bytes start, and how many they are.
    pub fn bytes_in(&mut self, view: &View) -> [Value; 2] {
        let [start, all] = self.bytes_of(&view.owner);
        match view.part {
            Some([offset, count]) => [self.code.binary(Binary::Add, start, offset), count],
            None => [start, all],
        }
    }

    /// Works out a text or a buffer, reads its start and count, and lets it go.
    pub fn inspect_bytes<T>(
        &mut self,
        subject: &Expression,
        read: impl FnOnce(&mut Self, [Value; 2]) -> T,
    ) -> T {
        let view = self.view(subject);
        let bytes = self.bytes_in(&view);
        let result = read(self, bytes);
        self.discard(view.owner);
        result
    }

    pub fn length(&mut self, subject: &Expression) -> Value {
        if is_view(subject) {
            return self.inspect_bytes(subject, |_, [_, count]| count);
        }
        self.inspect(subject, |body, subject| {
            body.header(subject.word(), layout::USED)
        })
    }

    /// Whether two texts or buffers are equal, if one is a view or a short literal.
    pub fn equality_in_place(&mut self, left: &Expression, right: &Expression) -> Option<Value> {
        if !matches!(left.ty, Type::Text | Type::Buffer) {
            return None;
        }
        for (subject, other) in [(left, right), (right, left)] {
            if let Some(literal) = short_literal(other) {
                return Some(self.inspect_bytes(subject, |body, [start, count]| {
                    let length = literal.len() as i64;
                    let fits = body.code.compare_word(Condition::Equal, count, length);
                    body.matches(fits, start, literal)
                }));
            }
        }
        (is_view(left) || is_view(right)).then(|| {
            let left = self.view_before(left, std::slice::from_ref(right));
            let equal = self.inspect_bytes(right, |body, right| {
                let both = [body.bytes_in(&left), right].concat();
                body.support_word(routine!("bytes are equal"), &both)
            });
            self.discard(left.owner);
            equal
        })
    }

    /// Whether the literal fits, and is what lies at `start`. Its last piece may overlap the one before.
    fn matches(&mut self, fits: Value, start: Value, literal: &[u8]) -> Value {
        if literal.is_empty() {
            return fits;
        }
        let (mut yes, mut no) = (self.label(), self.label());
        self.code.require(fits, &mut no);
        let mut offset = 0;
        while offset < literal.len() {
            let left = (literal.len() - offset).next_power_of_two();
            let width = left.min(1 << literal.len().min(8).ilog2());
            offset = offset.min(literal.len() - width);
            let mut wanted = [0; 8];
            wanted[..width].copy_from_slice(&literal[offset..][..width]);
            let (ty, wanted) = (ir::Type::Word, i64::from_le_bytes(wanted));
            let found = (self.code).load(ty, width as u8, regions::BYTES, start, offset as i32);
            let is_same = self.code.compare_word(Condition::Equal, found, wanted);
            self.code.require(is_same, &mut no);
            offset += width;
        }
        self.code.jump(&mut yes, &[]);
        let constant = |word| move |body: &mut Self| smallvec![body.code.word(word)];
        self.join_arms(yes, no, constant(1), constant(0))[0]
    }

    /// A call of a routine, if it can read a view in place or is a match against a short literal.
    pub fn routine_in_place(
        &mut self,
        routine: &'static Routine,
        arguments: &[Expression],
    ) -> Option<Operand> {
        if let Some(truth) = self.affix(routine, arguments) {
            return Some(Operand::owned(Type::Boolean, truth));
        }
        if let Some(text) = self.one_byte_slice(routine, arguments) {
            return Some(Operand::owned(Type::Text, text));
        }
        let one_byte = twin_for_one_byte(routine).and_then(|(subject, part, twin)| {
            let &[byte] = short_literal(&arguments[part])? else {
                return None;
            };
            Some((subject, twin, Some((part, byte))))
        });
        let (subject, twin, sought) = one_byte.or_else(|| {
            let (subject, twin) = twin_for_bytes(routine)?;
            is_view(&arguments[subject]).then_some((subject, twin, None))
        })?;
        let (mut view, mut others) = (None, Vec::new());
        for (index, argument) in arguments.iter().enumerate() {
            let later = &arguments[index + 1..];
            match sought {
                _ if index == subject => view = Some(self.view_before(argument, later)),
                Some((part, byte)) if index == part => {
                    others.push(Operand::owned(Type::Number, self.code.word(byte.into())));
                }
                _ => others.push(self.expression_before(argument, later)),
            }
        }
        let view = view.expect("the subject is an argument");
        let mut words = self.bytes_in(&view).to_vec();
        words.extend(others.iter().map(Operand::word));
        let result = self.support_word(twin, &words);
        others.push(view.owner);
        others.into_iter().for_each(|it| self.discard(it));
        Some(Operand::owned(routine.result, result))
    }

    /// `bytes n to n of` something.
    fn one_byte_slice(
        &mut self,
        routine: &'static Routine,
        arguments: &[Expression],
    ) -> Option<Value> {
        let [first, last, whole] = arguments else {
            return None;
        };
        let (ExpressionKind::Read(one), ExpressionKind::Read(other)) = (&first.kind, &last.kind)
        else {
            return None;
        };
        let slices = [routine!("slice of text"), routine!("slice of buffer")];
        (one == other && slices.contains(&routine)).then(|| {
            let offset = self.offset(first);
            self.inspect_bytes(whole, |body, [start, count]| {
                let is_there = body.code.compare(Condition::Below, offset, count);
                let single = |body: &mut Self| {
                    let address = body.code.binary(Binary::Add, start, offset);
                    body.support(routine!("text of the byte at"), &[address])
                };
                body.either(is_there, single, |body| smallvec![body.text(b"")])[0]
            })
        })
    }

    /// `starts with` or `ends with` a short literal.
    fn affix(&mut self, routine: &'static Routine, arguments: &[Expression]) -> Option<Value> {
        let starts = [routine!("text starts with"), routine!("buffer starts with")];
        let ends = [routine!("text ends with"), routine!("buffer ends with")];
        let [subject, part] = arguments else {
            return None;
        };
        let is_suffix = ends.contains(&routine);
        let literal = short_literal(part).filter(|_| is_suffix || starts.contains(&routine))?;
        Some(self.inspect_bytes(subject, |body, [mut start, count]| {
            let length = literal.len() as i64;
            if is_suffix {
                let offset = body.code.binary_word(Binary::Add, count, -length);
                start = body.code.binary(Binary::Add, start, offset);
            }
            let fits = (body.code).compare_word(Condition::GreaterOrEqual, count, length);
            body.matches(fits, start, literal)
        }))
    }

    /// Lowers `Set t to bytes 2 onward of t` and the like as narrowing the text, if that is what the
    /// assignment is.
    pub fn narrow_text(&mut self, place: &Place, value: &Expression) -> bool {
        if !is_view(value)
            || !matches!(&owner_of(value).kind, ExpressionKind::Read(read) if read == place)
        {
            return false;
        }
        let view = self.view(value);
        let skipped = self.skip_if_halted(|_| smallvec![view.owner.word()]);
        let text = self.narrowed(&view);
        let text = self.rejoin(skipped, smallvec![text])[0];
        match view.owner.hold {
            Hold::Owned => self.replace(place, &[text]),
            Hold::Borrowed | Hold::Volatile => self.write(place, &[text]),
        }
        true
    }

    /// Lowers a tail of a text that is given up, if this is one. That text can then be cut where it lies.
    pub fn narrowing(&mut self, slice: &Expression) -> Option<Operand> {
        let owner = tail_owner(slice).filter(|owner| self.is_transferred(owner))?;
        if matches!(&owner.kind, ExpressionKind::Read(place) if self.usage(place.variable).walks) {
            // The list holds it too, so the program need not carry the code that cuts it.
            return None;
        }
        let mut view = self.view(slice);
        view.owner = self.own(view.owner);
        Some(Operand::owned(Type::Text, self.narrowed(&view)))
    }

    /// Trades a reference to the text that owns the view for one to a text of the view's bytes.
    fn narrowed(&mut self, view: &View) -> Value {
        let text = view.owner.word();
        view.part.map_or(text, |[offset, count]| {
            self.support_word(routine!("narrowed text"), &[text, offset, count])
        })
    }
}
