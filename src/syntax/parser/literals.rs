//! The values of numbers, characters and escapes.

use std::num::IntErrorKind;

use super::failures::fail;
use super::{Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::ExpressionKind;

impl Parser<'_> {
    pub(super) fn number(&mut self, is_negative: bool) -> Parsed<ExpressionKind> {
        let (span, written) = (self.span(), self.source(self.span()));
        let (base, digits) = match written.as_bytes() {
            [b'0', b'x' | b'X', ..] => (16, &written[2..]),
            [b'0', b'o' | b'O', ..] => (8, &written[2..]),
            [b'0', b'b' | b'B', ..] => (2, &written[2..]),
            _ => (10, written),
        };
        let float = written
            .parse::<f64>()
            .ok()
            .filter(|_| written.contains(['.', 'e', 'E']));
        let sign = if is_negative { -1 } else { 1 };
        let whole = u64::from_str_radix(digits, base).map_err(|error| *error.kind());
        let kind = match whole.map(|size| i64::try_from(i128::from(size) * i128::from(sign))) {
            Ok(Ok(number)) => ExpressionKind::Number(number),
            _ if let Some(float) = float => match float.is_finite() {
                true => ExpressionKind::Float(float * f64::from(sign)),
                false => {
                    return fail(
                        span,
                        "this is too large for a float",
                        "a float is below 1.8 times 10 to the 308th",
                    );
                }
            },
            Ok(Err(_)) | Err(IntErrorKind::PosOverflow) => {
                let help = format!(
                    "numbers run from {} to {}; a float, with a decimal point, goes further",
                    i64::MIN,
                    i64::MAX
                );
                return fail(span, format!("{written} is too large for a number"), help);
            }
            Err(_) => {
                let help = "numbers look like `1000`, `2.5`, `6.02e23`, `0xFF`, `0o17` or `0b101`, with no separator";
                return fail(span, format!("`{written}` is not a number"), help);
            }
        };
        self.advance();
        Ok(kind)
    }

    pub(super) fn character(&mut self) -> ExpressionKind {
        let span = self.advance();
        let written = self.source(span);
        let contents = &written[1..written.len() - 1];
        let escaped = contents.strip_prefix('\\').filter(|rest| !rest.is_empty());
        let code = match escaped.and_then(escape) {
            Some((byte, _)) => u32::from(byte),
            None => {
                if let Some(rest) = escaped {
                    self.warn_of_escape(span.start + 1, rest);
                }
                contents.chars().next_back().map_or(0, u32::from)
            }
        };
        ExpressionKind::Number(code.into())
    }

    /// `rest` follows the backslash that lies at `offset`.
    pub(super) fn warn_of_escape(&mut self, offset: u32, rest: &str) {
        let next = rest.chars().next().unwrap_or(' ');
        let span = Span::within(offset, 0..1 + next.len_utf8());
        let shown = next.escape_debug();
        let help = match next {
            '{' | '}' => format!("for a brace that is no part of a hole, double it: `{next}{next}`"),
            'x' => "a byte takes two hexadecimal digits, as in `\\x1B`".to_owned(),
            _ => "the escapes are `\\n`, `\\t`, `\\r`, `\\0`, `\\\"`, `\\'`, `\\xNN`, and `\\\\` for a backslash".to_owned(),
        };
        let warning = Diagnostic::warning(span, format!("`\\{shown}` is not an escape"))
            .label("the backslash is dropped")
            .help(help);
        self.remark(warning);
    }
}

/// The byte that an escape stands for, and how much of `rest`, which follows the backslash, it takes.
pub(super) fn escape(rest: &str) -> Option<(u8, usize)> {
    let hexadecimal = |digit: u8| char::from(digit).to_digit(16);
    Some(match *rest.as_bytes() {
        [b'n', ..] => (b'\n', 1),
        [b't', ..] => (b'\t', 1),
        [b'r', ..] => (b'\r', 1),
        [b'0', ..] => (0, 1),
        [quoted @ (b'\\' | b'"' | b'\''), ..] => (quoted, 1),
        [b'x', high, low, ..] => ((hexadecimal(high)? * 16 + hexadecimal(low)?) as u8, 3),
        _ => return None,
    })
}
