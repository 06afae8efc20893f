//! Sentences that bring a variable into being. A name keeps one type for as long as it is visible.

use crate::check::infer::{Checker, Finding, Mode};
use crate::check::resolve::Lookup;
use crate::check::symbols::{BindingId, Origin};
use crate::check::tree::{Expression, ExpressionKind, Operator, Part, StatementKind, Type};
use crate::check::typed::{Destination, Slot, Trust, Typed};
use crate::check::usage::Literal;
use crate::check::wording::code;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{self, Initial, Name};
use crate::syntax::phrases::Bounds;
use crate::syntax::spelling;

const BUFFER_SIZES: Bounds = Bounds {
    noun: "buffer size",
    least: 1,
    greatest: 1 << 30,
};

impl Checker<'_> {
    pub fn declaration(&mut self, source: &ast::Declaration) -> StatementKind {
        let (name, ty) = (&source.name, self.resolve_type(&source.ty));
        let channel = ty.filter(|&ty| self.conduit(ty).is_some());
        let (value, constant) = match &source.initial {
            Initial::Capacity(room) if let Some(ty) = channel => {
                (self.new_channel(ty, Some(room), name.span), None)
            }
            Initial::Default if let Some(ty) = channel => {
                (self.new_channel(ty, None, name.span), None)
            }
            Initial::Value(value) => {
                if matches!(ty, Some(Type::Number | Type::Float)) {
                    self.declare_if_self_counting(name, ty, value);
                }
                (self.value(value), self.constant(value))
            }
            Initial::Capacity(size) => (Typed::plain(self.fixed_buffer(size), size.span), None),
            Initial::Default => (self.default_value(ty, name), None),
        };
        let (id, value) = match (ty, value.ty()) {
            (None, _) => (
                self.resolver
                    .introduce(name, Slot::BROKEN, Origin::Declaration),
                value,
            ),
            (Some(Type::Number), Type::Float) if !value.is_inferred() => (
                self.declare(name, Type::Float, Origin::FractionalNumber),
                value,
            ),
            (Some(Type::File), from) if from != Type::File && !value.is_broken() => {
                let file = self.open_for_reading(value);
                (self.declare(name, Type::File, Origin::Declaration), file)
            }
            (Some(ty), _) => (self.declare(name, ty, Origin::Declaration), value),
        };
        self.usage(id).constant = constant;
        self.initialise(id, value, name)
    }

    /// `Set total to total add 1`, where the name is new, counts from 0.
    pub fn declare_if_self_counting(
        &mut self,
        name: &Name,
        ty: Option<Type>,
        value: &ast::Expression,
    ) {
        let is_new = self.mode == Mode::Program
            && matches!(value.kind, ast::ExpressionKind::Arithmetic { .. })
            && matches!(self.resolver.lookup(name), Lookup::Absent)
            && self.resolver.visible(name).is_none()
            && self.resolver.function_named(name).is_none();

        let Some(read) = is_new.then(|| operand_called(name, value)).flatten() else {
            return;
        };
        let meant = self.resolver.nearest_name(name).map(String::from);
        let slot = match ty {
            Some(ty) => self.stated_slot(ty),
            None => self.inferred_slot(name.span),
        };
        let variable = self.resolver.introduce(name, slot, Origin::Assignment);
        self.usage(variable).writes += 1;
        self.findings.push(Finding::ReadBeforeSet {
            read,
            variable,
            meant,
        });
    }

    fn default_value(&mut self, ty: Option<Type>, name: &Name) -> Typed {
        let example = match ty {
            Some(Type::File) => "open a file for reading called NAME at \"path\"",
            Some(Type::Time) => "a time called NAME is current time",
            Some(ty) => return Typed::plain(ExpressionKind::Empty.of(ty), name.span),
            None => return Typed::broken(name.span),
        };
        let message = format!("{} needs a value to start with", code(&name.text));
        let example = example.replace("NAME", &spelling(&name.text));
        self.refuse(Diagnostic::error(name.span, message).help(format!("write `{example}.`")))
    }

    pub fn fixed_buffer(&mut self, size: &ast::Expression) -> Expression {
        self.defer_bounds(size, BUFFER_SIZES);
        let size = self.operand(size, Type::Number, "a buffer's size");
        ExpressionKind::FixedBuffer(Box::new(size)).of(Type::Buffer)
    }

    /// Gives a variable its first value.
    pub fn initialise(&mut self, id: BindingId, value: Typed, name: &Name) -> StatementKind {
        let binding = self.binding(id);
        let (variable, slot) = (binding.variable, binding.slot);
        let value = self.initial_value(value, slot, name);
        let literal = Literal::of(&value).filter(|_| self.mode == Mode::Program);
        let usage = self.usage(id);
        usage.writes += 1;
        usage.literal = literal;
        usage.declared_for_effect |= !is_inert(&value);
        StatementKind::Declare { variable, value }
    }

    /// What a variable or field starts as. A buffer starts as the printed form of anything.
    pub fn initial_value(&mut self, value: Typed, slot: Slot, name: &Name) -> Expression {
        match (slot.ty, value.ty()) {
            (Type::Buffer, from) if from != Type::Buffer && !value.tree.is_nothing() => {
                ExpressionKind::Format(self.contents(value)).of(Type::Buffer)
            }
            _ => self.store(value, slot, Destination::Declaration(name)),
        }
    }

    /// The variable for a declaration: the one that the name already has, if its type is the same.
    pub fn declare(&mut self, name: &Name, ty: Type, origin: Origin) -> BindingId {
        let (Lookup::Visible(id) | Lookup::Hidden(id, _)) = self.resolver.lookup(name) else {
            let slot = self.stated_slot(ty);
            return self.resolver.introduce(name, slot, origin);
        };
        let old = self.binding(id);
        if old.slot.trust == Trust::Stated && old.slot.ty == ty {
            if old.origin == Origin::Loop {
                self.resolver.symbols.binding_mut(id).origin = origin;
            }
            self.resolver.rebind(name, id);
            return id;
        }
        let noun = |ty, origin| {
            if origin == Origin::FractionalNumber {
                Type::Number
            } else {
                ty
            }
        };
        let (was, is) = (noun(old.slot.ty, old.origin), noun(ty, origin));
        let binds = match self.resolver.lookup(name) {
            Lookup::Hidden(_, header) => {
                self.resolver.is_sibling_branch(header)
                    && old.origin != Origin::Loop
                    && origin != Origin::Loop
            }
            Lookup::Visible(_) | Lookup::Absent => true,
        };
        let yields = origin == Origin::Loop && was == Type::Value;
        if binds && old.slot.trust == Trust::Stated && was != is && !yields {
            let (quoted, was, is) = (code(&name.text), self.words().a(was), self.words().a(is));
            let diagnostic = Diagnostic::error(name.span, format!("{quoted} is already {was}"))
                .label(format!("this would make it {is}"))
                .related(old.name.span, "its type is fixed here")
                .help("a variable keeps its type, even inside a clause, so choose another name");
            self.report(diagnostic);
            return self.resolver.introduce(name, Slot::BROKEN, origin);
        }
        let slot = self.stated_slot(ty);
        self.resolver.introduce(name, slot, origin)
    }

    /// `Set NAME to ...` where the name is new: the variable takes the value's type.
    pub fn declare_by_assignment(&mut self, name: &Name, value: Typed) -> StatementKind {
        let hidden = match self.resolver.lookup(name) {
            Lookup::Hidden(id, _) => Some((id, self.binding(id).slot)),
            Lookup::Visible(_) | Lookup::Absent => None,
        };
        let id = match hidden {
            _ if value.is_broken() => {
                self.resolver
                    .introduce(name, Slot::BROKEN, Origin::Assignment)
            }
            Some((id, old)) if old.is_inferred() || (value.is_inferred() && old.ty.has_tag()) => {
                self.resolver.rebind(name, id);
                id
            }
            _ if value.is_inferred() => {
                let slot = self.inferred_slot(name.span);
                self.resolver.introduce(name, slot, Origin::Assignment)
            }
            _ => self.declare(name, value.ty(), Origin::Assignment),
        };
        let slot = self.binding(id).slot;
        if slot.ty == Type::Buffer {
            return self.initialise(id, value, name);
        }
        let value = self.store(value, slot, Destination::Declaration(name));
        let variable = self.binding(id).variable;
        let usage = self.usage(id);
        usage.writes += 1;
        usage.declared_for_effect |= !is_inert(&value);
        StatementKind::Declare { variable, value }
    }
}

/// Where arithmetic has the name itself as an operand.
fn operand_called(name: &Name, source: &ast::Expression) -> Option<Span> {
    match &source.kind {
        ast::ExpressionKind::Name(read) => (read.text == name.text).then_some(read.span),
        ast::ExpressionKind::Arithmetic { first, steps } => {
            operand_called(name, first).or_else(|| {
                steps
                    .iter()
                    .find_map(|it| operand_called(name, &it.operand))
            })
        }
        _ => None,
    }
}

/// Whether a first value plainly cannot fail, call anything or reserve anything.
fn is_inert(value: &Expression) -> bool {
    match &value.kind {
        ExpressionKind::Empty => value.ty != Type::Buffer,
        ExpressionKind::List(items) => items.iter().all(is_inert),
        ExpressionKind::Thing(fields) => fields.iter().all(|(_, item)| is_inert(item)),
        ExpressionKind::Map(entries) => entries.iter().all(|(_, item)| is_inert(item)),
        ExpressionKind::Convert(inner) => value.ty == Type::Value && is_inert(inner),
        ExpressionKind::Length(inner) => is_inert(inner),
        ExpressionKind::Format(parts) => parts.iter().all(|part| match part {
            Part::Literal(_) => true,
            Part::Hole(hole, _) => is_inert(hole),
        }),
        ExpressionKind::Arithmetic { first, steps } => {
            let safe = |operator| !matches!(operator, Operator::Divide | Operator::Modulo);
            value.ty != Type::Value
                && is_inert(first)
                && steps
                    .iter()
                    .all(|(operator, operand)| safe(*operator) && is_inert(operand))
        }
        _ => value.is_trivial(),
    }
}
