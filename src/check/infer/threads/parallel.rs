//! `For each ... in parallel`.
//!
//! The body becomes a function, the round. Its parameters are the item, the outer variables that it
//! reads, and in place of each outer list that it appends to, a list of the batch's own. A second
//! function, which every thread runs, claims batches and calls the round. Afterwards the batches' lists
//! are appended in order.

use super::outer::Outer;
use super::{Draft, call, parcel_in_hand, parcel_of, part, unwrapped};
use crate::check::infer::Checker;
use crate::check::infer::definitions::Target;
use crate::check::infer::phrases::call_of;
use crate::check::resolve::LoopVariable;
use crate::check::symbols::{BindingId, Origin};
use crate::check::threads::Round;
use crate::check::tree::{
    self, Block, Branch, Comparison, Expression, ExpressionKind, FunctionId, StatementKind, Type,
    VariableId,
};
use crate::check::typed::Slot;
use crate::check::walk;
use crate::diagnostic::Diagnostic;
use crate::runtime::routine;
use crate::source::Span;
use crate::syntax::ast::{self, Name, Sequence};

impl Checker<'_> {
    pub fn parallel_loop(&mut self, source: &ast::ForEach, span: Span, block: &mut Block) {
        let name = self.resolver.loop_name(&source.variable);
        let (item, begin) = self.parallel_sequence(source, &name, span);
        let outer = self.outer_variables(source);
        let counts_a_range = matches!(source.sequence, Sequence::Range { .. });
        let round = self.round(source, (name, item), counts_a_range, &outer, span);
        let Some(begin) = begin else {
            return;
        };

        let mut read = |(name, id): &(Name, BindingId)| self.read(*id, name.span).tree;
        let captured: Vec<_> = outer.read.iter().map(&mut read).collect();
        let lists: Vec<_> = outer.appended_to.iter().map(&mut read).collect();
        let types = captured.iter().map(|it| it.ty).collect();
        let (carrier, parcel) = self.parcel(captured, span);
        let worker = self.worker(
            round,
            (item.ty, counts_a_range),
            (carrier, types),
            lists.len(),
            span,
        );
        let (worker, entry) = self.thread_entry(worker);

        let variable = self.resolver.hidden(Type::Number, span);
        let record = || Expression::read(variable, Type::Number);
        let run = |routine, arguments| StatementKind::Evaluate(call_of(routine, arguments));
        let mut steps = vec![
            run(routine!("begin loop"), vec![record(), entry, parcel]),
            StatementKind::Evaluate(call(worker, vec![record()], Type::Void)),
            run(routine!("join helpers"), vec![record()]),
        ];
        if !lists.is_empty() {
            let body = self.gather_batch(lists, &outer, span);
            let condition = call_of(routine!("advance to batch"), vec![record()]);
            steps.push(StatementKind::While { condition, body });
        }
        let (mut ending, [ended]) = Draft::new([Type::Number], span);
        ending.fail_as(call_of(routine!("end loop"), vec![ended]));
        let nothing = self.stated_slot(Type::Void);
        let ending = self.written("end a parallel loop", ending, nothing, true);
        steps.push(StatementKind::Evaluate(call(
            ending,
            vec![record()],
            Type::Void,
        )));
        // There is no record if working out the sequence has failed.
        let has_begun = Branch {
            span,
            condition: record().compared(Comparison::NotEqual, Expression::number(0)),
            body: steps.into_iter().map(|it| it.at(span)).collect(),
        };
        let (branches, otherwise) = (vec![has_begun], Vec::new());
        block.push(
            StatementKind::Declare {
                variable,
                value: begin,
            }
            .at(span),
        );
        block.push(
            StatementKind::If {
                branches,
                otherwise,
            }
            .at(span),
        );
        self.last_if_carries_on = true;
    }

    /// The loop's variable, and what makes the loop's record unless there is an error.
    fn parallel_sequence(
        &mut self,
        source: &ast::ForEach,
        name: &Name,
        span: Span,
    ) -> (Slot, Option<Expression>) {
        let help = match &source.sequence {
            _ if source.is_changeable => "append what each element becomes to a new list",
            Sequence::Range {
                from,
                to,
                counts_down,
                step,
            } => {
                let from = self.operand(from, Type::Number, "the start of a range");
                let to = self.operand(to, Type::Number, "the end of a range");
                let step = step
                    .as_ref()
                    .map_or(Expression::number(1), |it| self.range_step(it));
                let arguments = vec![from, to, step, Expression::boolean(*counts_down)];
                let begin = call_of(routine!("loop over range"), arguments);
                return (self.stated_slot(Type::Number), Some(begin));
            }
            Sequence::Entries { .. } => "loop over the map's keys",
            Sequence::Collection(collection) => {
                let list = self.value(collection);
                if list.ty() == Type::List || list.is_dynamic() || list.is_broken() {
                    let list = self.collection(list, Type::List, "elements");
                    if list.is_broken() {
                        return (Slot::BROKEN, None);
                    }
                    let item = self.item_slot(&list, name);
                    let begin = call_of(routine!("loop over list"), vec![parcel_of(list.tree)]);
                    return (item, Some(begin));
                }
                "gather the items in a list first"
            }
        };
        let message = "a parallel loop only reads a list or counts through a range";
        self.report(Diagnostic::error(span, message).help(help));
        (Slot::BROKEN, None)
    }

    fn round(
        &mut self,
        source: &ast::ForEach,
        item: (Name, Slot),
        counts_a_range: bool,
        outer: &Outer,
        span: Span,
    ) -> FunctionId {
        let variables = outer.read.iter().chain(&outer.appended_to);
        let slots = variables.map(|(name, id)| (name.clone(), self.binding(*id).slot));
        let parameters: Vec<_> = [item].into_iter().chain(slots).collect();
        let (text, nothing) = ("a parallel loop".into(), self.stated_slot(Type::Void));
        let name = Name { text, span };
        let function = self.forwarder(&name, parameters.clone(), nothing, Target::Written);

        self.refuse_ways_out(&source.body);
        let enclosing = self.resolver.suspend_for(function);
        let handlers = std::mem::take(&mut self.handlers);
        let was_testing = std::mem::take(&mut self.is_testing);
        let mut first = None;
        for (name, slot) in &parameters {
            let origin = first.map_or(Origin::Loop, |_| Origin::Parameter);
            let id = self.resolver.introduce(name, *slot, origin);
            self.usage(id).writes += 2;
            if first.is_some() {
                self.usage(id).reads += 1;
            }
            first.get_or_insert(id);
        }
        // One round of a loop, so that `Continue` has an end to go to.
        let body = self.loop_body(
            first.map(|id| LoopVariable { id, counts_a_range }),
            &source.body,
        );
        let mut has_continue = false;
        walk::statements(&body, &mut |it| {
            has_continue |= matches!(it.kind, StatementKind::Continue)
        });
        let body = match has_continue {
            true => vec![
                StatementKind::Repeat {
                    count: Expression::number(1),
                    body,
                }
                .at(span),
            ],
            false => body,
        };
        let tree = tree::Function {
            name: name.text.to_string(),
            span,
            parameters: parameters.len(),
            locals: self.resolver.take_locals(),
            result: Type::Void,
            body,
            is_standard: self.resolver.sources.is_standard(span),
            forwards: false,
            c_calls: Vec::new(),
        };
        (self.handlers, self.is_testing) = (handlers, was_testing);
        self.resolver.resume(enclosing);
        self.threads.written.insert(function, tree);
        let captured = outer.read.len();
        self.threads.rounds.push(Round { function, captured });
        self.forwarder(&name, parameters, nothing, Target::Sealed(function))
    }

    fn worker(
        &mut self,
        round: FunctionId,
        (item, is_range): (Type, bool),
        (carrier, captured): (Type, Vec<Type>),
        list_count: usize,
        span: Span,
    ) -> Draft {
        let (mut draft, [record]) = Draft::new([Type::Number], span);
        let about = |routine| call_of(routine, vec![record.clone()]);
        let given = draft.declare(unwrapped(about(routine!("captured by")), carrier));
        let body = draft.block(|draft| {
            let batch = Expression::read(
                draft.declare(about(routine!("claimed batch"))),
                Type::Number,
            );
            let is_none = batch
                .clone()
                .compared(Comparison::Equal, Expression::number(0));
            draft.add(StatementKind::when(is_none, StatementKind::Break.at(span)));
            let of_batch = |routine| call_of(routine, vec![record.clone(), batch.clone()]);
            let new_list = |_| {
                Expression::read(
                    draft.declare(ExpressionKind::Empty.of(Type::List)),
                    Type::List,
                )
            };
            let lists: Vec<_> = (0..list_count).map(new_list).collect();

            let variable = draft.local(item);
            let parts = captured
                .iter()
                .enumerate()
                .map(|(index, &ty)| part(given, index, ty));
            let arguments = [Expression::read(variable, item)]
                .into_iter()
                .chain(parts)
                .chain(lists.clone());
            let body = vec![
                StatementKind::Evaluate(call(round, arguments.collect(), Type::Void)).at(span),
            ];
            let rounds = match is_range {
                true => range_of(
                    variable,
                    of_batch(routine!("first number of")),
                    about(routine!("stride of")),
                    &batch,
                    body,
                    draft,
                ),
                false => StatementKind::Each {
                    variable,
                    collection: of_batch(routine!("items of")),
                    body,
                },
            };
            draft.add(StatementKind::Try(vec![rounds.at(span)]));
            draft.on_error(|draft, caught| {
                draft.run(
                    routine!("note round failure"),
                    vec![record.clone(), batch.clone(), caught],
                )
            });
            if !lists.is_empty() {
                draft.run(
                    routine!("note appended"),
                    vec![batch.clone(), self.parcel(lists, span).1],
                );
            }
        });
        let condition = Expression::boolean(true);
        draft.add(StatementKind::While { condition, body });
        draft
    }

    /// Appends to each list what the batch in hand has for it.
    fn gather_batch(&mut self, lists: Vec<Expression>, outer: &Outer, span: Span) -> Block {
        let carrier = self.carrier(vec![Type::List; lists.len()], span);
        let (batch, value) = (self.resolver.hidden(carrier, span), parcel_in_hand(carrier));
        let mut body = vec![
            StatementKind::Declare {
                variable: batch,
                value,
            }
            .at(span),
        ];
        for (index, (list, (name, id))) in lists.into_iter().zip(&outer.appended_to).enumerate() {
            let ty = self
                .element_slot(self.binding(*id).slot.node, name.span.before(), Type::Value)
                .ty;
            let variable = self.resolver.hidden(ty, span);
            let item = Expression::read(variable, ty);
            let each = StatementKind::Each {
                variable,
                collection: part(batch, index, Type::List),
                body: vec![StatementKind::Append { item, list }.at(span)],
            };
            body.push(each.at(span));
        }
        body
    }
}

/// A `Repeat` that steps the variable through a batch's numbers.
fn range_of(
    variable: VariableId,
    first: Expression,
    stride: Expression,
    batch: &Expression,
    mut body: Block,
    draft: &mut Draft,
) -> StatementKind {
    draft.add(StatementKind::Declare {
        variable,
        value: first,
    });
    let stride = Expression::read(draft.declare(stride), Type::Number);
    let next = ExpressionKind::Arithmetic {
        first: Box::new(Expression::read(variable, Type::Number)),
        steps: vec![(tree::Operator::Add, stride)],
    };
    body.push(StatementKind::assign(variable, next.of(Type::Number)).at(draft.span));
    let count = call_of(routine!("rounds of"), vec![batch.clone()]);
    StatementKind::Repeat { count, body }
}
