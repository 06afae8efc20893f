//! The words that diagnostics share.

mod mismatches;

use super::symbols::Symbols;
use crate::check::tree::{ExpressionKind, ThingId, Type};
use crate::check::typed::Typed;
use crate::source::{Sources, Span};
use crate::syntax::spelling;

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

/// The first few of what may be very many, with an ellipsis for the rest.
pub fn few(items: impl Iterator<Item = String>) -> Vec<String> {
    const MOST: usize = 12;
    let mut items: Vec<_> = items.take(MOST + 1).collect();
    if let Some(rest) = items.get_mut(MOST) {
        *rest = "...".into();
    }
    items
}

/// "no arguments", "1 argument", "2 arguments".
pub fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}

/// The noun for a type, as a program writes it.
pub fn noun(ty: Type, thing_noun: impl FnOnce(ThingId) -> String) -> String {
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
        Type::Thing(id) => return thing_noun(id),
    };
    noun.into()
}

/// Describes types and quotes the program.
#[derive(Clone, Copy)]
pub struct Wording<'a> {
    sources: &'a Sources,
    symbols: &'a Symbols,
}

impl<'a> Wording<'a> {
    pub fn new(sources: &'a Sources, symbols: &'a Symbols) -> Self {
        Self { sources, symbols }
    }

    pub fn noun(&self, ty: Type) -> String {
        noun(ty, |id| self.symbols.thing(id).noun())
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

    /// The program's own words, if they are short enough to quote in a fix; otherwise a gap.
    pub fn quoted(&self, span: Span) -> &'a str {
        let words = self.sources.file(span).map(|file| file.slice(span));
        let short = |words: &&str| (1..=40).contains(&words.len()) && !words.contains('\n');
        words.filter(short).unwrap_or("...")
    }

    /// Whether parentheses touch the end of `span`, as those of a call do in other languages.
    pub fn has_parentheses(&self, span: Span) -> bool {
        let (start, end) = (span.end, span.end + 1);
        self.quoted(Span { start, end }) == "("
    }

    /// An expression as a fix would spell it before `as` or `'s`.
    pub fn spelled(&self, value: &Typed) -> String {
        use ExpressionKind::{All, Any, Arithmetic, Call, Compare, Not};
        let words = self.quoted(value.span);
        let compound = match &value.tree.kind {
            Arithmetic { .. } | All(_) | Any(_) => true,
            // A property such as `x's even` is a comparison too.
            Compare { .. } | Not(_) => !words.contains("'s ") || words.contains(" is "),
            Call { arguments, .. } => !arguments.is_empty(),
            _ => words.starts_with("element ") || words.starts_with("byte "),
        };
        let braced =
            words.starts_with('{') && words.matches('{').count() == 1 && words.ends_with('}');
        if compound && !braced {
            format!("{{{words}}}")
        } else {
            words.into()
        }
    }

    /// A format string that renders an expression.
    pub fn in_a_hole(&self, value: &Typed) -> String {
        let words = self.quoted(value.span);
        if matches!(
            value.tree.kind,
            ExpressionKind::Number(_) | ExpressionKind::Float(_)
        ) {
            let character = words
                .strip_prefix('\'')
                .and_then(|it| it.strip_suffix('\''));
            return format!("`\"{}\"`", character.unwrap_or(words));
        }
        format!(
            "`\"{{{}}}\"`",
            if words.contains(['"', '{']) {
                "..."
            } else {
                words
            }
        )
    }
}
