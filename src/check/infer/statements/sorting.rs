//! `Sort LIST by NAME`, where the name is a field, a property or a function.
//!
//! The runtime calls no code of the program's. So keys are first gathered in a list, to be sorted by
//! like any other, and a comparison is asked in a loop that drives the runtime's merge sort a step at
//! a time. Either lies in a `Try`, so that a failure on the way leaves the list as it was.

use crate::check::infer::Checker;
use crate::check::infer::phrases::call_of;
use crate::check::symbols::Member;
use crate::check::tree::{Block, Expression, ExpressionKind, FunctionId, StatementKind, Type};
use crate::check::typed::{Destination, Slot, Trust, Typed};
use crate::check::wording::code;
use crate::diagnostic::Diagnostic;
use crate::runtime::routine;
use crate::source::Span;
use crate::syntax::ast::{self, Name, PhraseUse};

struct Sort<'source> {
    source: &'source ast::Expression,
    name: &'source Name,
    list: Expression,
    element: Slot,
    is_descending: bool,
    span: Span,
}

/// A function to sort by, with any arguments that come before the elements.
struct Callee {
    function: FunctionId,
    leading: Option<Typed>,
}

impl Checker<'_> {
    /// `None` for any other sentence, and where the name gives a list of ranks.
    pub fn sort_by_name(&mut self, phrase: &PhraseUse, span: Span) -> Option<StatementKind> {
        use ast::ExpressionKind::{Boolean, Name};
        if phrase.phrase.routines != [routine!("sort list by").name] {
            return None;
        }
        let mut values = phrase.values();
        let (source, by, order) = (values.next()?, values.next()?, values.next()?);
        let (Name(name), &Boolean(is_descending)) = (&by.kind, &order.kind) else {
            return None;
        };
        if self.may_give_ranks(name) {
            return None;
        }
        let (list, mut body) = (self.value(source), Vec::new());
        let mut list = self.collection(list, Type::List, "elements");
        if list.is_broken() {
            return Some(StatementKind::Try(body));
        }
        self.spill_operands(&mut list.tree, span, &mut body);
        let element = self.element_slot(list.node, name.span.before(), Type::Value);
        let sort = Sort {
            source,
            name,
            list: list.tree,
            element,
            is_descending,
            span,
        };
        let is_field = matches!(element.ty, Type::Thing(id)
            if matches!(self.thing(id).members.get(&name.text), Some((_, Member::Field(_)))));
        match if is_field {
            None
        } else {
            self.callee_named(name)
        } {
            None => self.sort_by_key(&sort, None, &mut body),
            Some(callee) => match self.arity(&callee) {
                1 => self.sort_by_key(&sort, Some(callee), &mut body),
                2 => self.sort_by_comparison(&sort, callee, &mut body),
                _ => self.report(unsuitable(name, "takes too many arguments")),
            },
        }
        Some(StatementKind::Try(body))
    }

    fn may_give_ranks(&self, name: &Name) -> bool {
        let slot = match (
            self.resolver.visible(name),
            self.resolver.function_named(name),
        ) {
            (Some(variable), _) => self.binding(variable).slot,
            (None, Some(function)) => return self.signature(function).parameters.is_empty(),
            (None, None) => return false,
        };
        slot.is_broken() || matches!(slot.ty, Type::List | Type::Value)
    }

    fn callee_named(&mut self, name: &Name) -> Option<Callee> {
        if let Some(held) = self.held_function(name, 1) {
            let (function, leading) = (self.dispatcher(&held, name)?, Some(held));
            return Some(Callee { function, leading });
        }
        let function = self.resolver.callee(name)?;
        self.note_call(function);
        Some(Callee {
            function,
            leading: None,
        })
    }

    fn arity(&self, callee: &Callee) -> usize {
        self.signature(callee.function).parameters.len() - usize::from(callee.leading.is_some())
    }

    /// A quiet failure in the function is none of the sort's.
    fn ask(&mut self, sort: &Sort, callee: Callee, elements: Vec<ExpressionKind>) -> Typed {
        let (signature, span) = (self.signature(callee.function), sort.name.span);
        if signature.result.ty == Type::Void && !signature.result.is_broken() {
            return self.refuse(unsuitable(sort.name, "gives no result"));
        }
        if !signature.changeable.is_empty() {
            return self.refuse(unsuitable(sort.name, "changes its argument"));
        }
        let wanted = signature.parameters.iter().rev().take(elements.len());
        let holds_things = matches!(sort.element.ty, Type::Thing(_));
        let mut stated = wanted
            .map(|(_, slot)| slot)
            .filter(|it| it.trust == Trust::Stated);
        if let Some(other) = stated.find(|it| it.ty != sort.element.ty && holds_things) {
            let [taken, held] = [other.ty, sort.element.ty].map(|ty| self.words().a(ty));
            return self.refuse(unsuitable(sort.name, &format!("takes {taken}, not {held}")));
        }
        let elements = elements.into_iter().map(|it| sort.element.typed(it, span));
        let arguments = callee.leading.into_iter().chain(elements).collect();
        let call = self.call_with(callee.function, arguments, span);
        self.sealed(call, sort.name)
    }

    fn sort_by_key(&mut self, sort: &Sort, callee: Option<Callee>, body: &mut Block) {
        let Sort { name, span, .. } = *sort;
        let [item, ranks] = [sort.element.ty, Type::List].map(|ty| self.resolver.hidden(ty, span));
        let element = Expression::read(item, sort.element.ty).kind;
        let key = match callee {
            Some(callee) => self.ask(sort, callee, vec![element]),
            None => self.part_of(sort, sort.element.typed(element, sort.source.span)),
        };
        let (keys, none) = (
            Expression::read(ranks, Type::List),
            ExpressionKind::Empty.of(Type::List),
        );
        let node = Some(self.graph.node());
        let append = StatementKind::Append {
            item: self.insert(key, node, name.span.after()),
            list: keys.clone(),
        };
        let arguments = vec![
            sort.list.clone(),
            keys,
            Expression::boolean(sort.is_descending),
        ];
        let steps = [
            StatementKind::Declare {
                variable: ranks,
                value: none.clone(),
            },
            StatementKind::Each {
                variable: item,
                collection: sort.list.clone(),
                body: vec![append.at(span)],
            },
            StatementKind::Evaluate(call_of(routine!("sort list by"), arguments)),
            StatementKind::assign(ranks, none),
        ];
        body.extend(steps.map(|step| step.at(span)));
    }

    /// The element's field or property.
    fn part_of(&mut self, sort: &Sort, element: Typed) -> Typed {
        let name = sort.name;
        if !matches!(element.ty(), Type::Thing(_))
            && !self.has_member(element.ty(), &name.text, None)
        {
            self.guess_thing(&element, name);
            if self.resolver.visible(name).is_some() {
                return self.refuse(unsuitable(name, "is no list, field or function"));
            }
            self.resolver.report_unknown(name);
            return Typed::broken(name.span);
        }
        let possessive = ast::Possessive {
            owner: ast::Expression {
                span: sort.source.span,
                kind: ast::ExpressionKind::Invalid,
            },
            member: name.clone(),
            property: None,
            arguments: Vec::new(),
        };
        self.member_of(element, &possessive, name.span)
    }

    fn sort_by_comparison(&mut self, sort: &Sort, callee: Callee, body: &mut Block) {
        let span = sort.span;
        let types = [Type::Buffer, Type::Number, Type::List];
        let [owner, variable, copied] = types.map(|ty| self.resolver.hidden(ty, span));
        let work = || Expression::read(owner, Type::Buffer);
        let state = || Expression::read(variable, Type::Number);
        let copy = || Expression::read(copied, Type::List);
        // The later of two goes first only if it must, which keeps ties in their order.
        let mut sides = [routine!("later position"), routine!("earlier position")];
        if sort.is_descending {
            sides.reverse();
        }
        let elements = sides.map(|side| ExpressionKind::Element {
            index: Box::new(call_of(side, vec![state()])),
            list: Box::new(copy()),
        });
        let answer = self.ask(sort, callee, elements.into());
        if answer.ty() != Type::Boolean && !answer.is_broken() && !answer.is_dynamic() {
            return self.report(unsuitable(
                sort.name,
                "takes two elements, and gives no boolean",
            ));
        }
        let answer = self.convert(answer, Type::Boolean, Destination::Operand("this"));
        let take =
            StatementKind::Evaluate(call_of(routine!("take from pair"), vec![state(), answer]));
        let whole = vec![
            Expression::number(1),
            Expression::number(i64::MAX),
            sort.list.clone(),
        ];
        let value = call_of(routine!("begin merging"), vec![work(), copy().length()]);
        let steps = [
            StatementKind::Declare {
                variable: copied,
                value: call_of(routine!("slice of list"), whole),
            },
            StatementKind::Declare {
                variable: owner,
                value: ExpressionKind::Empty.of(Type::Buffer),
            },
            StatementKind::Declare { variable, value },
            StatementKind::While {
                condition: call_of(routine!("has pair"), vec![state(), copy()]),
                body: vec![take.at(span)],
            },
            StatementKind::Evaluate(call_of(
                routine!("finish merging"),
                vec![sort.list.clone(), state()],
            )),
            StatementKind::assign(copied, ExpressionKind::Empty.of(Type::List)),
            StatementKind::Evaluate(call_of(routine!("free buffer"), vec![work()])),
        ];
        body.extend(steps.map(|step| step.at(span)));
    }
}

fn unsuitable(name: &Name, why: &str) -> Diagnostic {
    let message = format!(
        "{} {why}, so a list cannot be sorted by it",
        code(&name.text)
    );
    let help = "sort by a field, by a function that gives one element's key, or by one that says whether the first of two comes before the second";
    Diagnostic::error(name.span, message).help(help)
}
