//! What follows the colon in a hole: `[[FILL]ALIGN][+][0][WIDTH][SEPARATOR][.PLACES][LETTER]`.

use std::ops::Range;

use super::failures::fail;
use super::{Parsed, Parser};
use crate::syntax::ast::*;

const HELP: &str = "after the colon come, in this order, any of: an alignment (`<`, `^`, `*>`), `+`, \
    a width (`6`, `06`, `{width}`), `,`, places (`.2`), and a base (`x`, `X`, `o`, `b`, `h`, `H`, `q`) \
    or a form of float (`e`, `E`, `r`)";

/// A width, or a number of places.
enum Count {
    Absent,
    Written(i64),
    Computed(Expression),
}

fn alignment(mark: char) -> Option<Alignment> {
    match mark {
        '<' => Some(Alignment::Left),
        '^' => Some(Alignment::Centre),
        '>' => Some(Alignment::Right),
        _ => None,
    }
}

impl Parser<'_> {
    /// There is a layout only if the specifier alone cannot say it all.
    pub(super) fn specifier(
        &mut self,
        written: Range<usize>,
    ) -> Parsed<(Specifier, Option<Box<Layout>>)> {
        let (mut specifier, mut layout) = (Specifier::default(), Layout::default());
        let mut rest = written.clone();

        let mut opening = self.text[rest.clone()].chars();
        if let Some(first) = opening.next() {
            if let Some(side) = opening.next().and_then(alignment) {
                (layout.fill, layout.alignment) = (Some(first), Some(side));
                rest.start += first.len_utf8() + 1;
            } else if let Some(side) = alignment(first) {
                layout.alignment = Some(side);
                rest.start += 1;
            }
        }
        layout.shows_plus = self.take_mark(&mut rest, "+").is_some();
        specifier.zero_padded = self.take_mark(&mut rest, "0").is_some();
        match self.count(&mut rest, &written)? {
            Count::Absent | Count::Written(0) => specifier.zero_padded = false,
            Count::Written(width) => specifier.width = width,
            Count::Computed(width) => layout.width = Some(width),
        }
        layout.separator = self.take_mark(&mut rest, ",_");

        let has_places = self.take_mark(&mut rest, ".").is_some();
        let places = match has_places {
            true => self.count(&mut rest, &written)?,
            false => Count::Absent,
        };
        let letter = self.take_mark(&mut rest, if has_places { "eE" } else { "xXobhHqeEr" });
        if !rest.is_empty() || has_places && matches!(places, Count::Absent) {
            let message = format!(
                "`{}` is not a format specifier",
                &self.text[written.clone()]
            );
            return fail(self.span_of(written), message, HELP);
        }
        specifier.style = match (letter, places) {
            (_, Count::Written(places)) => Style::Places(places),
            (_, Count::Computed(places)) => {
                layout.places = Some(places);
                Style::Places(0)
            }
            (Some('x' | 'h'), Count::Absent) => Style::LowerHex,
            (Some('X' | 'H'), Count::Absent) => Style::UpperHex,
            (Some('o' | 'q'), Count::Absent) => Style::Octal,
            (Some('b'), Count::Absent) => Style::Binary,
            (_, Count::Absent) => Style::Plain,
        };
        layout.notation = match letter {
            Some('h' | 'H' | 'q') => Notation::NoPrefix,
            Some(letter @ ('e' | 'E')) => Notation::Exponent(letter),
            Some('r') => Notation::RoundTrip,
            _ => Notation::Usual,
        };

        let is_needed = layout.alignment.is_some()
            || layout.shows_plus
            || layout.separator.is_some()
            || layout.notation != Notation::Usual
            || layout.width.is_some()
            || layout.places.is_some();
        Ok((specifier, is_needed.then(|| Box::new(layout))))
    }

    /// Takes the next character if it is one of these, which are ASCII.
    fn take_mark(&self, rest: &mut Range<usize>, marks: &str) -> Option<char> {
        let next = self.text[rest.clone()].chars().next();
        let mark = next.filter(|&it| marks.contains(it))?;
        rest.start += 1;
        Some(mark)
    }

    fn count(&mut self, rest: &mut Range<usize>, written: &Range<usize>) -> Parsed<Count> {
        let text = &self.text[rest.clone()];
        if text.starts_with('{') {
            let (hole, after) = self.nested(|parser| parser.hole(rest.start, rest.end))?;
            if hole.specifier != Specifier::default() || hole.layout.is_some() {
                let message = "a width or a number of places has no specifier of its own";
                return fail(hole.specifier_span, message, "leave it out");
            }
            rest.start = after;
            return Ok(Count::Computed(hole.value));
        }
        let digits = &text[..text.bytes().take_while(u8::is_ascii_digit).count()];
        rest.start += digits.len();
        match digits.parse() {
            Ok(count) => Ok(Count::Written(count)),
            Err(_) if digits.is_empty() => Ok(Count::Absent),
            Err(_) => fail(
                self.span_of(written.clone()),
                format!("{digits} is too large a count"),
                format!("the largest is {}", i64::MAX),
            ),
        }
    }
}

/// The offset of the brace that closes a hole, in what follows the hole's expression.
pub(super) fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 0;
    text.bytes().position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth < 0
    })
}
