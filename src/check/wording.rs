//! The words that diagnostics share.

use super::checker::Checker;
use super::tree::{Expression, ExpressionKind, Type};
use super::typed::Typed;
use crate::syntax::spelling;

/// A search compares every name, so a program with many faults gets one for its first few only.
const MOST_SEARCHES: usize = 100;

pub const BUILT_IN_TYPES: [&str; 11] = [
    "number", "float", "boolean", "text", "buffer", "list", "map", "file", "time", "timer", "value",
];

/// A name as a program would write it, between backticks.
pub fn code(name: &str) -> String {
    format!("`{}`", spelling(name))
}

/// "`a`", "`a` and `b`", "`a`, `b` and `c`".
pub fn listed(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    let items: Vec<_> = items.into_iter().collect();
    match items.as_slice() {
        [] => String::new(),
        [only] => only.clone(),
        [most @ .., last] => format!("{} {conjunction} {last}", most.join(", ")),
    }
}

/// "no arguments", "1 argument", "2 arguments".
pub fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}

impl Checker<'_> {
    /// The candidate that `name` is most likely a slip for.
    pub fn nearest<'n>(
        &self,
        name: &str,
        candidates: impl IntoIterator<Item = &'n str>,
    ) -> Option<&'n str> {
        if self.diagnostics.len() >= MOST_SEARCHES {
            return None;
        }
        let most_edits = (name.chars().count() / 3).min(3);
        let lowered = name.to_lowercase();
        let edits = |candidate: &str| strsim::osa_distance(&lowered, &candidate.to_lowercase());
        let close = |other: &&str| *other != name && other.len().abs_diff(name.len()) <= 3;
        let scored = candidates.into_iter().filter(close);
        let (distance, best) = scored.map(|other| (edits(other), other)).min()?;
        (distance <= most_edits).then_some(best)
    }

    /// The noun for a type, as a program writes it.
    pub fn noun(&self, ty: Type) -> String {
        let noun = match ty {
            Type::Number => "number",
            Type::Float => "float",
            Type::Boolean => "boolean",
            Type::Text => "text",
            Type::Buffer => "buffer",
            Type::List => "list",
            Type::Map => "map",
            Type::File => "file",
            Type::Time => "time",
            Type::Timer => "timer",
            Type::Value => "value",
            Type::Void => "nothing",
            Type::Thing(id) => return spelling(&self.thing(id).name.text),
        };
        noun.into()
    }

    /// The noun with its article.
    pub fn a(&self, ty: Type) -> String {
        let noun = self.noun(ty);
        let initial = noun.trim_start_matches('\'').to_ascii_lowercase();
        let vowel = initial.starts_with(['a', 'e', 'i', 'o', 'u']);
        format!("{} {noun}", if vowel { "an" } else { "a" })
    }

    /// What an expression is, such as "a text".
    pub fn described(&self, value: &Typed) -> String {
        if value.tree.is_nothing() {
            "`nothing`".into()
        } else {
            self.a(value.ty())
        }
    }

    pub fn this_is(&self, value: &Typed) -> String {
        format!("this is {}", self.described(value))
    }

    /// An expression as a fix would spell it, if that is short; otherwise a gap.
    pub fn spelled(&self, expression: &Expression) -> String {
        match &expression.kind {
            ExpressionKind::Number(number) => number.to_string(),
            ExpressionKind::Float(float) if (0.001..1e9).contains(&float.abs()) => {
                format!("{float:?}")
            }
            ExpressionKind::Boolean(truth) => truth.to_string(),
            ExpressionKind::Text(text) if text.len() < 20 && text.iter().all(is_plain) => {
                format!("\"{}\"", String::from_utf8_lossy(text))
            }
            ExpressionKind::Read(place) => {
                let variable = self.variable(place.variable);
                let (mut spelled, mut ty) = (spelling(&variable.name), variable.ty);
                for &index in &place.fields {
                    if let Type::Thing(id) = ty {
                        let field = &self.thing(id).fields[index as usize];
                        spelled = format!("{spelled}'s {}", spelling(&field.name.text));
                        ty = field.slot.ty;
                    }
                }
                spelled
            }
            ExpressionKind::Arithmetic { .. } => "{...}".into(),
            _ => "...".into(),
        }
    }
}

fn is_plain(byte: &u8) -> bool {
    (byte.is_ascii_graphic() || *byte == b' ') && !b"\"\\{}".contains(byte)
}
