//! Making a channel, sending and receiving, and the sentences for files that take one too.

use super::{Draft, call, handle};
use crate::check::infer::Checker;
use crate::check::infer::conversions::with_destination;
use crate::check::infer::phrases::call_of;
use crate::check::infer::tuples::Form;
use crate::check::resolve::LoopVariable;
use crate::check::tree::{Block, Expression, ExpressionKind, StatementKind, Type};
use crate::check::typed::{Destination, Slot, Typed};
use crate::diagnostic::Diagnostic;
use crate::runtime::{constant, routine};
use crate::source::Span;
use crate::syntax::ast::{self, Name, Possessive, TypeKind};
use crate::syntax::phrases::{Bounds, Phrase};

const USUAL_ROOM: i64 = 64;

/// Whether an item goes as one word, with no parcel.
fn is_bare(ty: Type) -> bool {
    matches!(ty, Type::Number | Type::Float)
}

impl Checker<'_> {
    pub fn channel_type(&mut self, item: &ast::Type, span: Span) -> Option<Type> {
        let mut item = item.clone();
        if let TypeKind::Named(plural) = &mut item.kind {
            let endings = [("s", ""), ("es", ""), ("ies", "y")].into_iter();
            let mut singulars = endings.filter_map(|(ending, instead)| {
                let text = format!("{}{instead}", plural.strip_suffix(ending)?).into();
                Some(Name { text, span })
            });
            if let Some(singular) = singulars.find(|it| self.resolver.is_thing(it)) {
                *plural = singular.text;
            }
        }
        self.require_program(span);
        let item = self.resolve_type(&item)?;
        Some(self.structural(Form::Channel, vec![item], span))
    }

    pub fn new_channel(&mut self, ty: Type, room: Option<&ast::Expression>, span: Span) -> Typed {
        let room = room.map_or(Expression::number(USUAL_ROOM), |room| {
            let bounds = Bounds {
                noun: "number of items for a channel",
                least: 1,
                greatest: constant!("most channel room"),
            };
            self.defer_bounds(room, bounds);
            self.operand(room, Type::Number, "the room of a channel")
        });
        let has_parcels = self.conduit(ty).is_some_and(|it| !is_bare(it.item.ty));
        let file = call_of(
            routine!("new channel"),
            vec![room, Expression::boolean(has_parcels)],
        );
        Typed::plain(ExpressionKind::Thing(vec![(0, file)]).of(ty), span)
    }

    /// What a channel carries. Anything else is reported.
    fn item_of(&mut self, channel: &Typed) -> Option<Slot> {
        let conduit = self.conduit(channel.ty()).filter(|it| !it.is_thread);
        if conduit.is_none() {
            let help = match channel.ty() {
                Type::File => "a file or a socket takes `Write` and `Read`",
                _ => "one is made by `a channel of numbers called NAME`",
            };
            self.refuse_other_than("a channel", channel, help);
        }
        conduit.map(|it| it.item)
    }

    pub(super) fn send(
        &mut self,
        item: &ast::Expression,
        channel: &ast::Expression,
        span: Span,
    ) -> Typed {
        let (item, channel) = (with_destination(self.value(item)), self.value(channel));
        let Some(slot) = self.item_of(&channel) else {
            return Typed::broken(span);
        };
        let item = self.store(
            item,
            slot,
            Destination::Operand("what is sent on this channel"),
        );
        let file = handle(channel.tree);
        let sending = match slot.ty {
            Type::Number => call_of(routine!("send number"), vec![item, file]),
            Type::Float => call_of(routine!("send float"), vec![item, file]),
            _ => call_of(
                routine!("send parcel"),
                vec![file, self.parcel(vec![item], span).1],
            ),
        };
        Typed::plain(sending, span)
    }

    /// The item that has just been taken from a channel.
    fn item_in_hand(&mut self, item: Slot, span: Span) -> Expression {
        match item.ty {
            Type::Number => call_of(routine!("number in hand"), Vec::new()),
            Type::Float => call_of(routine!("float in hand"), Vec::new()),
            ty => {
                let (mut draft, []) = Draft::new([], span);
                self.return_arrival(&mut draft, ty);
                call(
                    self.written("open a parcel", draft, item, true),
                    Vec::new(),
                    ty,
                )
            }
        }
    }

    pub(super) fn receive(
        &mut self,
        channel: &ast::Expression,
        waits: &ast::Expression,
        span: Span,
    ) -> Typed {
        let (channel, waits) = (self.value(channel), self.value(waits));
        let Some(item) = self.item_of(&channel) else {
            return Typed::broken(span);
        };
        let (mut draft, parameters) = Draft::new([Type::File, Type::Boolean], span);
        draft.attempt(routine!("receive item"), parameters.into());
        draft.add(StatementKind::Return(Some(self.item_in_hand(item, span))));
        let function = self.written("receive", draft, item, true);
        item.typed(
            call(function, vec![handle(channel.tree), waits.tree], item.ty).kind,
            span,
        )
    }

    /// A `While` that receives in its condition.
    pub fn for_each_arrival(
        &mut self,
        name: &Name,
        channel: Typed,
        body: &[ast::Statement],
        block: &mut Block,
    ) -> StatementKind {
        let (item, span) = (self.item_of(&channel).unwrap_or(Slot::BROKEN), name.span);
        let id = self.loop_variable(name, item, block);
        self.usage(id).writes += 2;
        let (variable, value) = (self.resolver.hidden(Type::File, span), handle(channel.tree));
        block.push(StatementKind::Declare { variable, value }.at(span));
        let condition = call_of(
            routine!("advance to item"),
            vec![Expression::read(variable, Type::File)],
        );

        let (variable, value) = (self.binding(id).variable, self.item_in_hand(item, span));
        let mut round = vec![StatementKind::Declare { variable, value }.at(span)];
        let counts_a_range = false;
        round.extend(self.loop_body(Some(LoopVariable { id, counts_a_range }), body));
        StatementKind::While {
            condition,
            body: round,
        }
    }

    /// Closes a channel, or has a channel or a thread watched by way of its bell. `None` leaves the rest
    /// to the row's own routines.
    pub fn as_a_file(&mut self, row: &Phrase, subject: &mut Typed, span: Span) -> Option<Typed> {
        let conduit = self.conduit(subject.ty())?;
        if row.routines == [routine!("close file").name] && !conduit.is_thread {
            let file = handle(subject.tree.clone());
            return Some(Typed::plain(
                call_of(routine!("close channel"), vec![file]),
                span,
            ));
        }
        let watching = [routine!("watch file"), routine!("stop watching")];
        if watching.iter().any(|it| row.routines == [it.name]) {
            *subject = bell(subject.clone());
        }
        None
    }

    /// `THREAD's result`, and the descriptor of either.
    pub fn conduit_member(&mut self, owner: Typed, source: &Possessive, span: Span) -> Typed {
        match &*source.member.text {
            "result" => self.await_thread(owner, true, span),
            "descriptor" => self.member_of(bell(owner), source, span),
            other => {
                let message = format!("{} has no `{other}`", self.words().a(owner.ty()));
                let help = "a thread has a `result`, and it or a channel a `descriptor` to watch";
                self.refuse(Diagnostic::error(source.member.span, message).help(help))
            }
        }
    }
}

fn bell(conduit: Typed) -> Typed {
    Typed::plain(
        call_of(routine!("bell of"), vec![handle(conduit.tree)]),
        conduit.span,
    )
}
