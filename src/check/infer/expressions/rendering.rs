//! Types what is printed or formatted, and checks each specifier against its hole.

use crate::check::infer::Checker;
use crate::check::infer::conversions::storable;
use crate::check::infer::phrases::call_of;
use crate::check::tree::{ExpressionKind, Part, Specifier, Style, Type};
use crate::check::typed::Typed;
use crate::diagnostic::Diagnostic;
use crate::runtime::routine;
use crate::syntax::ast;

impl Checker<'_> {
    pub fn parts(&mut self, parts: &[ast::Part]) -> Vec<Part> {
        let part = |part: &ast::Part| match part {
            ast::Part::Literal(bytes) => Part::Literal(bytes.clone()),
            ast::Part::Hole(hole) => self.hole(hole),
        };
        parts.iter().map(part).collect()
    }

    /// A value as the parts that spell it, so that a format string needs no text of its own.
    pub fn rendered(&mut self, value: Typed) -> Vec<Part> {
        match value.tree.kind {
            ExpressionKind::Format(parts) => parts,
            ExpressionKind::Text(bytes) => vec![Part::Literal(bytes)],
            _ => vec![Part::Hole(self.printable(value).tree, Specifier::default())],
        }
    }

    fn printable(&mut self, mut value: Typed) -> Typed {
        self.require_declared_result(&value);
        match value.ty() {
            Type::File => {
                let descriptor = call_of(routine!("file descriptor"), vec![value.tree]);
                return Typed::plain(descriptor, value.span);
            }
            Type::Timer => {
                let message = format!("{} has no printed form", self.words().a(value.ty()));
                let help = self.words().parts_help(&value, "use");
                return self.refuse(Diagnostic::error(value.span, message).help(help));
            }
            ty if self.conduit(ty).is_some() => {
                let message = format!("{} has no printed form", self.words().a(ty));
                let help = "print a thread's `result`, or what is received from a channel";
                return self.refuse(Diagnostic::error(value.span, message).help(help));
            }
            Type::Time => return storable(value),
            // A missing key prints as 0, whatever the map holds.
            Type::Float | Type::Text | Type::List | Type::Map
                if matches!(value.tree.kind, ExpressionKind::Key { .. }) =>
            {
                value.tree = value.tree.tagged();
            }
            Type::Number
            | Type::Float
            | Type::Boolean
            | Type::Text
            | Type::Buffer
            | Type::List
            | Type::Map
            | Type::Value
            | Type::Thing(_)
            | Type::Void => {}
        }
        value
    }

    fn hole(&mut self, hole: &ast::Hole) -> Part {
        let value = self.value(&hole.value);
        self.inspect(&hole.value);
        if let Some(layout) = &hole.layout {
            let value = self.printable(value);
            return Part::Hole(self.laid_out(value, hole, layout), Specifier::default());
        }
        let mut specifier = hole.specifier;
        let ty = value.ty();
        let suits = match specifier.style {
            Style::Plain => true,
            Style::Places(_) => ty.is_numeric(),
            Style::LowerHex | Style::UpperHex | Style::Binary | Style::Octal => ty.is_whole(),
        };
        if !suits && (ty.is_bytes() || ty == Type::Float) {
            if value.is_inferred() {
                self.defer_misuse(&value, |this| this.unsuitable(&value, hole));
            } else {
                self.report(self.unsuitable(&value, hole));
            }
            specifier.style = Style::Plain;
        }
        let mut value = self.printable(value).tree;
        if specifier.width != 0 && self.resolver.symbols.choice(ty).is_some() {
            (value, specifier.style) = (value.converted(Type::Text), Style::Plain);
        }
        // A collection, a thing and a variable that is a `value` ignore their specifier.
        let computed = value.ty == Type::Value
            && !matches!(
                value.kind,
                ExpressionKind::Read(_) | ExpressionKind::Call { .. }
            );
        let obeys = value.ty.is_numeric() || value.ty.is_bytes() || computed;
        Part::Hole(
            value,
            if obeys {
                specifier
            } else {
                Specifier::default()
            },
        )
    }

    fn unsuitable(&self, value: &Typed, hole: &ast::Hole) -> Diagnostic {
        let (found, spelled) = (self.words().a(value.ty()), self.words().spelled(value));
        let (message, cast) = match hole.specifier.style {
            Style::Places(_) => (format!("{found} has no decimal places"), "float"),
            _ => (
                format!("only a whole number has another base, not {found}"),
                "number",
            ),
        };
        Diagnostic::error(hole.specifier_span, message)
            .related(value.span, self.words().this_is(value))
            .help(format!(
                "drop the specifier, or convert first: `{spelled} as a {cast}`"
            ))
    }
}
