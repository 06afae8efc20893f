//! Sentences that change something: `Set`, `Increment` and `Decrement`.

use crate::check::elements::UNKNOWABLE;
use crate::check::infer::expressions::keys::Key;
use crate::check::infer::expressions::properties::Property;
use crate::check::infer::{Checker, Mode};
use crate::check::symbols::Member;
use crate::check::tree::{
    Block, Expression, ExpressionKind, Operator, Place, Statement, StatementKind, Type,
};
use crate::check::typed::{Destination, Trust, Typed};
use crate::check::wording::code;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{self, Name};

const WHAT_CAN_BE_SET: &str = "a variable, a field, an element, a key or a byte can be set";

/// Something to be changed, as the expression that would read it.
pub struct Target {
    pub read: Typed,
    /// The declaration of the variable or field.
    pub declared: Option<Name>,
}

impl Checker<'_> {
    pub fn assignment(
        &mut self,
        target: &ast::Expression,
        source: &ast::Expression,
        block: &mut Block,
    ) -> Option<StatementKind> {
        if let ast::ExpressionKind::Name(name) = &target.kind {
            self.declare_if_self_counting(name, None, source);
        }
        let value = self.value(source);
        let new = self.new_name_in(target);
        let constant = new
            .filter(|_| value.ty() == Type::Number)
            .and_then(|_| self.constant(source));
        let statement = self.assign_value(target, value, block);
        if let Some(id) = new.and_then(|name| self.resolver.visible(name)) {
            self.usage(id).constant = constant;
        }
        statement
    }

    pub fn assign_value(
        &mut self,
        target: &ast::Expression,
        value: Typed,
        block: &mut Block,
    ) -> Option<StatementKind> {
        if let Some(name) = self.new_name_in(target) {
            return Some(self.declare_by_assignment(name, value));
        }
        let target = self.target(target)?;
        self.write(target, value, block)
    }

    /// The name that setting this target declares.
    fn new_name_in<'t>(&self, target: &'t ast::Expression) -> Option<&'t Name> {
        let ast::ExpressionKind::Name(name) = &target.kind else {
            return None;
        };
        let is_runtime = || {
            self.mode == Mode::Support
                && crate::runtime::interface().definition(&name.text).is_some()
        };
        (self.resolver.visible(name).is_none() && !is_runtime()).then_some(name)
    }

    pub fn step(
        &mut self,
        source: &ast::Expression,
        operator: Operator,
        block: &mut Block,
    ) -> Option<StatementKind> {
        let mut target = self.target(source)?;
        let ty = target.read.ty();
        if !ty.is_numeric() && !target.read.is_dynamic() {
            let verb = if operator == Operator::Add {
                "incremented"
            } else {
                "decremented"
            };
            let message = format!("{} cannot be {verb}", self.words().a(ty));
            let mut diagnostic =
                Diagnostic::error(source.span, message).label(self.words().this_is(&target.read));
            if let Some(declared) = &target.declared {
                diagnostic = diagnostic.related(declared.span, "it is declared here");
            }
            self.report(diagnostic.help(match ty {
                Type::Thing(_) => self.words().parts_help(&target.read, "change"),
                Type::Number
                | Type::Float
                | Type::Boolean
                | Type::Text
                | Type::Buffer
                | Type::List
                | Type::Map
                | Type::File
                | Type::Time
                | Type::Timer
                | Type::Value
                | Type::Void => "only a number or a float can be".into(),
            }));
            return None;
        }
        self.spill_operands(&mut target.read.tree, source.span, block);
        let mut old = target.read.clone();
        if ty == Type::Value && !old.is_inferred() {
            (old.trust, old.node) = (Trust::Inferred, Some(UNKNOWABLE));
        }
        let one = Typed::plain(Expression::number(1), source.span);
        let mut new = self.apply(old, operator, one);
        if matches!(ty, Type::Boolean | Type::Time) && !new.is_inferred() {
            new.tree = new.tree.converted(ty);
        }
        self.write(target, new, block)
    }

    fn target(&mut self, source: &ast::Expression) -> Option<Target> {
        let (read, declared) = match &source.kind {
            ast::ExpressionKind::Name(name) => match self.resolver.visible(name) {
                Some(id) => {
                    let read = self.read(id, name.span);
                    let usage = self.usage(id);
                    // Filling a buffer uses it, as it may be the caller's.
                    usage.reads -= u32::from(read.ty() != Type::Buffer);
                    usage.writes += 1;
                    usage.proof = None;
                    let binding = self.binding(id);
                    (
                        binding.slot.typed(read.tree.kind, name.span),
                        Some(binding.name.clone()),
                    )
                }
                None if self.mode == Mode::Support => (self.name(name), None),
                None => {
                    self.resolver.report_unknown(name);
                    return None;
                }
            },
            ast::ExpressionKind::Possessive(possessive) => {
                self.possessive_target(possessive, source.span)
            }
            _ => (self.value(source), None),
        };
        self.note_change(source);
        self.note_type(&read);
        (!read.is_broken()).then_some(Target { read, declared })
    }

    fn possessive_target(&mut self, source: &ast::Possessive, span: Span) -> (Typed, Option<Name>) {
        let (owner, name) = (self.value(&source.owner), &source.member);
        let member = if let Type::Thing(id) = owner.ty() {
            let found = self.thing(id).members.get(&name.text);
            found.map(|&(_, member)| (id, member))
        } else {
            None
        };
        if let Some((id, Member::Field(index))) = member {
            let declared = self.thing(id).fields[index as usize].name.clone();
            return (self.member_of(owner, source, span), Some(declared));
        }
        let fixed = |property| !matches!(property, Property::First | Property::Last);
        if member.is_none() && !Property::of(owner.ty(), &name.text).is_some_and(fixed) {
            return (self.member_of(owner, source, span), None);
        }
        if !self.require_no_rival_key(&owner, source) {
            return (Typed::broken(span), None);
        }
        let kind = if member.is_some() {
            "a function"
        } else {
            "a property"
        };
        let message = format!("{} is {kind}, so it cannot be set", code(&name.text));
        (
            self.refuse(Diagnostic::error(name.span, message).help(WHAT_CAN_BE_SET)),
            None,
        )
    }

    /// Notes that a part of `source` changes, so that no literal proves what its collection holds.
    pub fn note_change(&mut self, mut source: &ast::Expression) {
        use ast::ExpressionKind::{Element, Key, Possessive};
        let whole = source.span;
        while let Element { list: owner, .. } | Key { map: owner, .. } = &source.kind {
            source = owner;
        }
        if let Possessive(possessive) = &source.kind {
            return match self.resolver.named_by(&possessive.owner) {
                Some(id) => self.usage(id).reads += 1,
                None => self.note_change(&possessive.owner),
            };
        }
        if let Some(id) = self
            .resolver
            .named_by(source)
            .filter(|_| source.span != whole)
        {
            self.usage(id).reads += 1;
        }
    }

    /// Turns the expression that reads a target into the statement that writes it.
    pub fn write(
        &mut self,
        target: Target,
        value: Typed,
        block: &mut Block,
    ) -> Option<StatementKind> {
        let Target { read, declared } = target;
        let (slot, span) = (read.slot(), read.span);
        let destination = declared
            .as_ref()
            .map_or(Destination::Operand("this"), Destination::Assignment);
        Some(match read.tree.kind {
            ExpressionKind::Read(_)
                if slot.ty == Type::Buffer && !value.tree.is_nothing() && !slot.is_inferred() =>
            {
                let (buffer, parts) = (read.tree, self.contents(value));
                StatementKind::Fill {
                    buffer,
                    parts,
                    append: false,
                }
            }
            ExpressionKind::Read(place) if slot.ty == Type::Buffer && place.fields.is_empty() => {
                let (variable, value) = (place.variable, self.store(value, slot, destination));
                StatementKind::Declare { variable, value }
            }
            ExpressionKind::Read(place) => {
                let value = self.store(value, slot, destination);
                StatementKind::Assign { place, value }
            }
            ExpressionKind::Element { index, list } => {
                let (index, list, item) = (*index, *list, self.nest(value, slot));
                StatementKind::SetElement { index, list, item }
            }
            ExpressionKind::Last(mut list) => {
                self.spill_operands(&mut list, span, block);
                let (index, list, item) = (list.clone().length(), *list, self.nest(value, slot));
                StatementKind::SetElement { index, list, item }
            }
            ExpressionKind::Key { map, key } => {
                let key = Key {
                    tree: *key,
                    source: read.key_source,
                };
                self.note_key(&key, slot.node.unwrap_or(UNKNOWABLE));
                let (map, key, item) = (*map, key.tree, self.nest(value, slot));
                StatementKind::SetKey { map, key, item }
            }
            ExpressionKind::Byte { index, bytes } => self.set_byte(*index, *bytes, value, span),
            ExpressionKind::Field { .. } => {
                self.write_within_element(read, value, destination, block)
            }
            ExpressionKind::State(state) => {
                let value = self.convert(value, Type::Number, destination);
                StatementKind::SetState { state, value }
            }
            ExpressionKind::BlockField { block, field } => {
                let value = self.convert(value, Type::Number, destination);
                StatementKind::SetField {
                    block: *block,
                    field,
                    value,
                }
            }
            _ => {
                self.report(Diagnostic::error(span, "this cannot be set").help(WHAT_CAN_BE_SET));
                return None;
            }
        })
    }

    fn set_byte(
        &mut self,
        index: Expression,
        buffer: Expression,
        value: Typed,
        span: Span,
    ) -> StatementKind {
        if buffer.ty != Type::Buffer {
            let help = "make a buffer from it, and change that: `a buffer called data is ...`";
            self.report(
                Diagnostic::error(span, "the bytes of a text cannot be changed").help(help),
            );
        }
        let byte = self.convert(value, Type::Number, Destination::Operand("a byte"));
        StatementKind::SetByte {
            index,
            buffer,
            byte,
        }
    }

    /// Sets a field of a thing that is in a collection.
    fn write_within_element(
        &mut self,
        mut field: Typed,
        value: Typed,
        destination: Destination,
        block: &mut Block,
    ) -> StatementKind {
        let slot = field.slot();
        if slot.ty == Type::Buffer && !value.tree.is_nothing() {
            // `Fill` evaluates its buffer after its parts, and the target must come first.
            self.spill_operands(&mut field.tree, field.span, block);
            return StatementKind::Fill {
                buffer: field.tree,
                parts: self.contents(value),
                append: false,
            };
        }
        let (mut thing, mut fields) = (field.tree, Vec::new());
        while let ExpressionKind::Field {
            thing: outer,
            field,
        } = thing.kind
        {
            fields.insert(0, field);
            thing = *outer;
        }
        StatementKind::SetInThing {
            thing,
            fields,
            value: self.store(value, slot, destination),
        }
    }

    /// Moves whatever a target works out into temporaries, so that it can be named twice.
    pub fn spill_operands(&mut self, target: &mut Expression, span: Span, block: &mut Block) {
        use ExpressionKind::{BlockField, Byte, Convert, Element, Field, Key, Last, State};
        match &mut target.kind {
            Element {
                index: subscript,
                list: owner,
            }
            | Key {
                key: subscript,
                map: owner,
            }
            | Byte {
                index: subscript,
                bytes: owner,
            } => {
                self.spill(subscript, span, block);
                self.spill_operands(owner, span, block);
            }
            Last(owner)
            | Convert(owner)
            | Field { thing: owner, .. }
            | BlockField { block: owner, .. } => {
                self.spill_operands(owner, span, block);
            }
            State(_) => {}
            _ => self.spill(target, span, block),
        }
    }

    /// Works `value` out now, and leaves in its place a read of the result.
    pub fn spill(&mut self, value: &mut Expression, span: Span, block: &mut Block) {
        if value.is_trivial() || value.is_nothing() {
            return;
        }
        let variable = self.resolver.temporary(value.ty, span);
        let read = ExpressionKind::Read(Place::whole(variable)).of(value.ty);
        let value = std::mem::replace(value, read);
        block.push(Statement {
            span,
            kind: StatementKind::Declare { variable, value },
        });
    }
}
