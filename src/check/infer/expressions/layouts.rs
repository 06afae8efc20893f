//! A hole with a layout becomes a chain of calls, each of which makes a text of the one before:
//! the digits, their groups, a sign, and the padding.

use crate::check::infer::Checker;
use crate::check::infer::phrases::call_of;
use crate::check::tree::{Expression, ExpressionKind, Part, Specifier, Style, Type};
use crate::check::typed::{Destination, Typed};
use crate::diagnostic::Diagnostic;
use crate::runtime::routine;
use crate::syntax::ast::{self, Alignment, Layout, Notation};

fn text(bytes: impl Into<Vec<u8>>) -> Expression {
    ExpressionKind::Text(bytes.into()).of(Type::Text)
}

fn after(prefix: &str, rest: Expression) -> Expression {
    if prefix.is_empty() {
        return rest;
    }
    let rest = Part::Hole(rest, Specifier::default());
    ExpressionKind::Format(vec![Part::Literal(prefix.into()), rest]).of(Type::Text)
}

/// The bits in a digit, the digit for ten, and the prefix.
fn base(style: Style) -> Option<(i64, u8, &'static str)> {
    match style {
        Style::Plain | Style::Places(_) => None,
        Style::LowerHex => Some((4, b'a', "0x")),
        Style::UpperHex => Some((4, b'A', "0x")),
        Style::Octal => Some((3, b'a', "0o")),
        Style::Binary => Some((1, b'a', "")),
    }
}

impl Checker<'_> {
    /// `value` is printable.
    pub fn laid_out(&mut self, value: Typed, hole: &ast::Hole, layout: &Layout) -> Expression {
        let Specifier {
            width,
            zero_padded,
            style,
        } = hole.specifier;
        let is_amount = value.ty().is_numeric() || value.ty() == Type::Value;
        let needs_amount = style != Style::Plain
            || layout.shows_plus
            || layout.separator.is_some()
            || layout.notation != Notation::Usual;
        if needs_amount && !is_amount && !value.is_inferred() && !value.is_broken() {
            let message = format!(
                "this specifier is for a number or a float, not {}",
                self.words().a(value.ty())
            );
            let diagnostic = Diagnostic::error(hole.specifier_span, message)
                .related(value.span, self.words().this_is(&value))
                .help("anything else takes only an alignment and a width");
            return self.refuse(diagnostic).tree;
        }
        let has_exponent = matches!(layout.notation, Notation::Exponent(_));
        if has_exponent && value.ty().is_whole() && !value.is_inferred() {
            let message = "only a float is shown with an exponent";
            let help = format!(
                "convert first: `{} as a float`",
                self.words().spelled(&value)
            );
            let diagnostic = Diagnostic::error(hole.specifier_span, message)
                .related(value.span, self.words().this_is(&value));
            return self.refuse(diagnostic.help(help)).tree;
        }
        if layout.shows_plus && base(style).is_some() {
            let diagnostic = Diagnostic::error(hole.specifier_span, "another base has no sign")
                .help("it shows all 64 bits as unsigned, so leave out the `+`");
            return self.refuse(diagnostic).tree;
        }

        let mut width = match &layout.width {
            Some(width) => Some(self.operand(width, Type::Number, "a width")),
            None => (width != 0).then(|| Expression::number(width)),
        };
        let mut places = (layout.places.as_ref())
            .map(|places| self.operand(places, Type::Number, "a number of places"));
        // The width is written before the places, and so is worked out first, but is needed last.
        if layout.width.is_some() && places.is_some() {
            let both = width.into_iter().chain(places).collect();
            places = Some(call_of(routine!("places after width"), both));
            width = Some(call_of(routine!("noted width"), Vec::new()));
        }
        let mut shown = self.digits(value, style, layout.notation, places);
        if layout.shows_plus {
            shown = call_of(routine!("with plus sign"), vec![shown]);
        }
        let zeros_follow_sign = zero_padded && is_amount && layout.alignment.is_none();
        if zeros_follow_sign || layout.separator.is_some() {
            let group = match (layout.separator, base(style)) {
                (None, _) => i64::MAX,
                (Some(_), None) => 3,
                (Some(_), Some(_)) => 4,
            };
            let arguments = vec![
                shown,
                width
                    .take_if(|_| zeros_follow_sign)
                    .unwrap_or(Expression::number(0)),
                Expression::number(group),
                Expression::number(layout.separator.map_or(0, |mark| mark as i64)),
                ExpressionKind::Boolean(base(style).is_some()).of(Type::Boolean),
            ];
            shown = call_of(routine!("grouped digits"), arguments);
        }

        // As with a plain width, one with no alignment leaves the prefix out.
        let prefix = base(style).filter(|_| layout.notation == Notation::Usual);
        let prefix = prefix.map_or("", |base| base.2);
        let (inner, outer) = match layout.alignment {
            Some(_) => (prefix, ""),
            None => ("", prefix),
        };
        shown = after(inner, shown);
        if let Some(width) = width {
            let fill = layout.fill.unwrap_or(if zero_padded { '0' } else { ' ' });
            let halves_before = Expression::number(match layout.alignment {
                Some(Alignment::Left) => 0,
                Some(Alignment::Centre) => 1,
                Some(Alignment::Right) | None => 2,
            });
            let arguments = vec![shown, width, text(fill.to_string()), halves_before];
            shown = call_of(routine!("aligned text"), arguments);
        }
        after(outer, shown)
    }

    /// The value as a text with no prefix and no padding.
    fn digits(
        &mut self,
        value: Typed,
        style: Style,
        notation: Notation,
        places: Option<Expression>,
    ) -> Expression {
        let destination = Destination::Operand("what this specifier shows");
        if let Some((bits, ten, _)) = base(style) {
            let number = self.convert(value, Type::Number, destination);
            let arguments = vec![
                number,
                Expression::number(bits),
                Expression::number(ten.into()),
            ];
            return call_of(routine!("digits in base"), arguments);
        }
        let is_whole = value.ty().is_whole();
        let mut as_float = |value: Typed| match is_whole {
            true => value.tree.converted(Type::Float),
            false => self.convert(value, Type::Float, destination),
        };
        let (routine, mut arguments) = match notation {
            Notation::Exponent(letter) => {
                let arguments = vec![as_float(value), Expression::number(letter as i64)];
                match style {
                    Style::Places(_) => (routine!("exponent form with places"), arguments),
                    _ => (routine!("shortest exponent form"), arguments),
                }
            }
            Notation::RoundTrip if !is_whole => (routine!("exact form"), vec![as_float(value)]),
            _ if places.is_some() && is_whole => {
                let number = self.convert(value, Type::Number, destination);
                (routine!("number with places"), vec![number])
            }
            _ if places.is_some() => (routine!("float with places"), vec![as_float(value)]),
            _ => {
                let specifier = Specifier {
                    style,
                    ..Specifier::default()
                };
                return ExpressionKind::Format(vec![Part::Hole(value.tree, specifier)])
                    .of(Type::Text);
            }
        };
        if let Style::Places(written) = style {
            arguments.push(places.unwrap_or(Expression::number(written)));
        }
        call_of(routine, arguments)
    }
}
