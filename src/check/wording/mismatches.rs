//! Words for a value of the wrong type, and for the way to the right one.

use super::Wording;
use crate::check::numerals::is_no_number;
use crate::check::tree::{ExpressionKind, Type};
use crate::check::typed::{Destination, Typed};
use crate::check::wording::{code, few, listed};
use crate::diagnostic::Diagnostic;
use crate::syntax::spelling;

impl Wording<'_> {
    /// Says how to use a part of something that cannot be used whole.
    pub fn parts_help(&self, value: &Typed, verb: &str) -> String {
        let owner = self.spelled(value);
        if let Some(id) = self.symbols.choice(value.ty()) {
            let first = spelling(&self.symbols.thing(id).options[0].text);
            return format!("a choice is compared with its options, as in `{owner} is {first}`");
        }
        if self.symbols.kind(value.ty()).is_some() {
            return format!(
                "to call it, write `{owner} of ARGUMENT`, or `{owner} with nothing` if it takes none"
            );
        }
        let parts = match value.ty() {
            Type::Thing(id) => {
                let fields = self.symbols.thing(id).fields.iter().take(4);
                fields.map(|field| spelling(&field.name.text)).collect()
            }
            Type::File => vec!["size".into(), "descriptor".into()],
            Type::Timer => vec!["elapsed in seconds".into(), "running".into()],
            Type::Text | Type::Buffer | Type::List | Type::Map | Type::Value => {
                vec!["length".into()]
            }
            Type::Time => vec!["unix".into()],
            Type::Number | Type::Float | Type::Boolean | Type::Void => vec!["type".into()],
        };
        let parts = parts.iter().map(|part| format!("`{owner}'s {part}`"));
        format!("{verb} {} instead", listed(parts, "or"))
    }

    pub fn mismatch(&self, value: &Typed, ty: Type, destination: Destination) -> Diagnostic {
        let (wanted, found) = (self.a(ty), self.described(value));
        let (message, declared) = match destination {
            Destination::Declaration(name) => {
                let quoted = code(&name.text);
                (
                    format!("{quoted} is {wanted}, so it cannot start as {found}"),
                    None,
                )
            }
            Destination::Assignment(name) => (
                format!(
                    "{} is {wanted}, so it cannot be set to {found}",
                    code(&name.text)
                ),
                Some((name.span, "its type is fixed here")),
            ),
            Destination::Parameter(name) => (
                format!("{} must be {wanted}, not {found}", code(&name.text)),
                Some((name.span, "the parameter is declared here")),
            ),
            Destination::Result(name, stated) => (
                format!("{} returns {wanted}, not {found}", code(&name.text)),
                Some((stated, "its result is declared here")),
            ),
            Destination::Owner(parts) => (format!("{found} has no {parts}"), None),
            Destination::Operand(role) => (format!("{role} must be {wanted}, not {found}"), None),
        };
        let mut diagnostic = Diagnostic::error(value.span, message).label(self.this_is(value));
        if let Some((span, text)) = declared {
            diagnostic = diagnostic.related(span, text);
        }
        if let (ExpressionKind::Number(whole), Type::Float) = (&value.tree.kind, ty) {
            diagnostic = diagnostic.edit(value.span, format!("{whole}.0"));
        }
        diagnostic.help(match (destination, ty) {
            (Destination::Owner(parts), Type::Text) => {
                format!("only a text or a buffer has {parts}")
            }
            (Destination::Owner(_), Type::Map) if value.ty() == Type::List => format!(
                "only a map has keys; for an element's, brace the element: `{{element 1 of {}}}'s \"key\"`",
                self.spelled(value)
            ),
            (Destination::Owner(_), Type::List) if value.ty().is_bytes() => format!(
                "write `byte 1 of {0}` for a number, or `bytes 1 to 1 of {0}` for a text",
                self.spelled(value)
            ),
            (Destination::Owner(parts), _) if value.ty() != Type::Map => {
                format!("only {wanted} has {parts}")
            }
            _ => self.conversion_help(value, ty),
        })
    }

    pub fn conversion_help(&self, value: &Typed, ty: Type) -> String {
        let (spelled, wanted) = (self.spelled(value), self.a(ty));
        match (value.ty(), ty) {
            _ if value.tree.is_nothing() => "only a `value` or an element can be `nothing`".into(),
            (Type::Number, Type::Float) if matches!(value.tree.kind, ExpressionKind::Number(_)) => {
                format!("write `{spelled}.0`")
            }
            (Type::Text, Type::Number | Type::Float) if is_no_number(&value.tree, ty) => {
                format!("give it {wanted}; this text is not one, so no cast would help")
            }
            (Type::Float, Type::Number) => {
                format!("`{spelled} as a number` drops the fraction; a float would keep it")
            }
            (from, _) if (from.is_scalar() || from == Type::Buffer) && ty.is_scalar() => {
                format!("convert it: `{spelled} as {wanted}`")
            }
            (from, _) if self.symbols.kind(from).is_some() && self.symbols.kind(ty).is_none() => {
                self.parts_help(value, "use")
            }
            _ if self.symbols.kind(ty).is_some() => {
                "give it a function's name, with no arguments".into()
            }
            (from, Type::Text) if self.symbols.choice(from).is_some() => {
                format!("convert it: `{spelled} as a text`")
            }
            (from, Type::Thing(id)) if self.symbols.choice(ty).is_some() => {
                let options = self
                    .symbols
                    .thing(id)
                    .options
                    .iter()
                    .map(|it| code(&it.text));
                let options = listed(few(options), "or");
                match from {
                    Type::Text => {
                        format!("write {options}, or convert it: `{spelled} as {wanted}`")
                    }
                    _ => format!("write {options}"),
                }
            }
            (from, _) if self.symbols.tuple(from).is_some() && self.symbols.tuple(ty).is_none() => {
                format!("take it apart first, as in `Set one and other to {spelled}.`")
            }
            (Type::List | Type::Map | Type::Thing(_), Type::Text) => {
                format!("render it: {}", self.in_a_hole(value))
            }
            (Type::Time, _) => format!("read one of its properties, such as `{spelled}'s unix`"),
            (Type::List | Type::Map | Type::File | Type::Timer | Type::Thing(_), Type::Number) => {
                self.parts_help(value, "use")
            }
            (Type::Text, Type::Buffer) => {
                format!("put it in one first: `a buffer called data is {spelled}.`")
            }
            (Type::Map, Type::List) => {
                format!("its parts are `{spelled}'s keys` and `{spelled}'s values`")
            }
            (Type::Text | Type::Buffer, Type::List) => format!(
                "split it, as in `{spelled} split into characters`; a list of one item is `[{spelled}]`"
            ),
            (from, Type::List) if from.has_tag() => format!("a list of one item is `[{spelled}]`"),
            (Type::Value, Type::Thing(_)) => {
                format!("only a collection that holds nothing else can give {wanted}")
            }
            (_, Type::File) => {
                "open one first: `open a file for reading called source at \"path\".`".into()
            }
            (Type::Map, Type::Thing(_)) => {
                format!("name its fields: `{wanted} with FIELD VALUE and FIELD VALUE`")
            }
            _ => format!("use {wanted} here"),
        }
    }
}
