//! Choices: their options, and the clause that must cover them all.
//!
//! A choice is a thing whose one field, which no program can name, is the index of an option.

use rustc_hash::FxHashMap;

use super::Checker;
use crate::check::resolve::Conditional;
use crate::check::symbols::{Field, Member};
use crate::check::tree::{
    Block, Branch, Comparison, Expression, ExpressionKind, Place, Statement, StatementKind,
    ThingId, Type,
};
use crate::check::typed::{Destination, Typed};
use crate::check::wording::{code, few, listed};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{self, Name};
use crate::syntax::{spelling, unqualified};

/// An option that several choices have. Where it goes, or what it is compared with, says which.
pub struct OpenOption {
    name: Name,
    settled: Option<ThingId>,
}

impl Checker<'_> {
    pub fn define_choice(&mut self, id: ThingId, source: &ast::Thing) {
        for (index, option) in (0..).zip(&source.options) {
            self.resolver.add_member(id, option, Member::Option(index));
        }
        self.give_hidden_field(id, source);
    }

    pub fn give_hidden_field(&mut self, id: ThingId, source: &ast::Thing) {
        let field = Field {
            name: source.name.clone(),
            slot: self.stated_slot(Type::Number),
            default: Expression::number(0),
        };
        let choice = self.resolver.symbols.thing_mut(id);
        (choice.fields, choice.width) = (vec![field], 1);
    }

    /// Whether a name that is no variable is an option. It is a call only if that needs no arguments.
    pub fn is_option(&self, name: &Name) -> bool {
        let function = self.resolver.function_named(name);
        !self.resolver.choices_with(name).is_empty()
            && function.is_none_or(|id| !self.signature(id).parameters.is_empty())
    }

    /// An option that is written bare.
    pub fn option(&mut self, name: &Name) -> Typed {
        if let [only] = self.resolver.choices_with(name)[..] {
            return self.option_of(only, name);
        }
        let open = OpenOption {
            name: name.clone(),
            settled: None,
        };
        match self.open_options.entry(name.span).or_insert(open).settled {
            Some(choice) => self.option_of(choice, name),
            None => Typed::broken(name.span),
        }
    }

    fn option_of(&mut self, choice: ThingId, name: &Name) -> Typed {
        match self.option_index(choice, name) {
            Some(index) => option(choice, index, name.span),
            None => Typed::broken(name.span),
        }
    }

    fn option_index(&mut self, choice: ThingId, name: &Name) -> Option<u32> {
        let (text, span) = (unqualified(&name.text).1.into(), name.span);
        let Member::Option(index) = self.resolver.member(choice, &Name { text, span })? else {
            let message = format!("{} is a function, not an option", code(&name.text));
            let options = self.thing(choice).options.iter().map(|it| code(&it.text));
            let help = format!("the options are {}", listed(few(options), "and"));
            self.report(Diagnostic::error(span, message).help(help));
            return None;
        };
        Some(index)
    }

    /// Gives an option, a tuple or a function that was written with no type of its own the one that is wanted.
    pub fn settle(&mut self, value: Typed, wanted: Type) -> Typed {
        let Type::Thing(id) = wanted else {
            return value;
        };
        if self.thing(id).kind.is_some() {
            return self.settle_function(value, id);
        }
        if self.thing(id).is_tuple && value.ty() != wanted {
            return self.converted_tuple(&value, id).unwrap_or(value);
        }
        match self.open_options.get_mut(&value.span) {
            Some(open) if value.is_broken() && self.resolver.symbols.choice(wanted).is_some() => {
                open.settled = Some(id);
                let name = open.name.clone();
                self.option_of(id, &name)
            }
            _ => value,
        }
    }

    pub fn report_open_options(&mut self) {
        let open = std::mem::take(&mut self.open_options).into_values();
        for OpenOption { name, .. } in open.filter(|it| it.settled.is_none()) {
            let spelled = spelling(&name.text);
            let choices = self.resolver.choices_with(&name).into_iter();
            let fixes =
                choices.map(|id| format!("`{}'s {spelled}`", self.words().a(Type::Thing(id))));
            let help = format!("say which: {}", listed(few(fixes), "or"));
            let message = format!("several choices have an option called `{spelled}`");
            self.report(Diagnostic::error(name.span, message).help(help));
        }
    }

    /// A cast between a choice and the name of an option, if this is one.
    pub fn choice_cast(&mut self, value: &Typed, ty: Type, span: Span) -> Option<Typed> {
        let symbols = &self.resolver.symbols;
        let tree = match (symbols.choice(value.ty()), symbols.choice(ty)) {
            (Some(_), None) if ty == Type::Text => value.tree.clone(),
            (None, Some(id)) if value.ty().is_bytes() || value.is_dynamic() => {
                if let ExpressionKind::Text(text) = &value.tree.kind {
                    let text = String::from_utf8_lossy(text).into();
                    return Some(self.option_of(
                        id,
                        &Name {
                            text,
                            span: value.span,
                        },
                    ));
                }
                self.convert(
                    value.clone(),
                    Type::Text,
                    Destination::Operand("an option's name"),
                )
            }
            _ => return None,
        };
        Some(Typed::plain(tree.converted(ty), span))
    }

    /// `Depending on`, as an `If` whose last case needs no test.
    pub fn depending(
        &mut self,
        source: &ast::Depending,
        span: Span,
        block: &mut Block,
    ) -> StatementKind {
        let subject = self.value(&source.subject);
        let choice = self.choice_to_depend_on(&subject, &source.cases);
        let variable = self.resolver.hidden(subject.ty(), span);
        let kind = StatementKind::Declare {
            variable,
            value: subject.tree,
        };
        block.push(Statement { span, kind });
        let fields = vec![0];
        let index = ExpressionKind::Read(Place { variable, fields }).of(Type::Number);

        let (mut conditional, mut covered) = (Conditional::default(), FxHashMap::default());
        let mut is_understood = true;
        let mut branches = Vec::new();
        for case in &source.cases {
            let options = case
                .options
                .iter()
                .filter_map(|it| self.case_option(choice?, it, &mut covered));
            let tests = options.map(|it| {
                index
                    .clone()
                    .compared(Comparison::Equal, Expression::number(it.into()))
            });
            let tests: Vec<_> = tests.collect();
            is_understood &= tests.len() == case.options.len().max(1);
            branches.push(Branch {
                span: case.span,
                condition: ExpressionKind::Any(tests).of(Type::Boolean),
                body: self.branch(None, case.span, &case.body, &mut conditional),
            });
        }
        if let (Some(choice), None, true) = (choice, &source.otherwise, is_understood) {
            self.require_every_option(choice, &covered, span);
        }
        let otherwise = match &source.otherwise {
            Some(body) => self.branch(None, span, body, &mut conditional),
            None if branches.len() > 1 => branches.pop().map(|last| last.body).unwrap_or_default(),
            None => Vec::new(),
        };
        self.last_if_carries_on = self.resolver.leave_conditional(conditional);
        StatementKind::If {
            branches,
            otherwise,
        }
    }

    fn choice_to_depend_on(&mut self, subject: &Typed, cases: &[ast::Case]) -> Option<ThingId> {
        let choice = self.resolver.symbols.choice(subject.ty());
        if choice.is_none() && !subject.is_broken() {
            // If a list is never filled, an option says what it would hold.
            let mut options = cases.iter().flat_map(|case| &case.options);
            let meant = options.find_map(|it| self.resolver.choices_with(it).first().copied());
            if let Some((node, id)) = subject.node.zip(meant) {
                self.graph.guess(node, Type::Thing(id));
            }
            let message = format!(
                "`Depending on` takes a choice, not {}",
                self.words().described(subject)
            );
            let help =
                "use `If` and `But if`, or define one: `A choice called NAME is FIRST or SECOND.`";
            self.report(Diagnostic::error(subject.span, message).help(help));
        }
        choice
    }

    fn case_option(
        &mut self,
        choice: ThingId,
        name: &Name,
        covered: &mut FxHashMap<u32, Span>,
    ) -> Option<u32> {
        let index = self.option_index(choice, name)?;
        if let Some(first) = covered.insert(index, name.span) {
            let message = format!("{} already has a case", code(&name.text));
            let diagnostic = Diagnostic::error(name.span, message).related(first, "it is here");
            self.report(diagnostic.help("remove one of the two"));
        }
        Some(index)
    }

    fn require_every_option(
        &mut self,
        choice: ThingId,
        covered: &FxHashMap<u32, Span>,
        header: Span,
    ) {
        let options = (0..).zip(&self.thing(choice).options);
        let missing: Vec<_> = options
            .filter(|it| !covered.contains_key(&it.0))
            .map(|it| &it.1.text)
            .collect();
        let Some(first) = missing.first() else {
            return;
        };
        let message = format!(
            "this has no case for {}",
            listed(missing.iter().map(|it| code(it)), "or")
        );
        let help = format!(
            "add `In case of {}, ...`, or `Otherwise, ...` for all that are left",
            spelling(first)
        );
        let diagnostic = Diagnostic::error(header, message)
            .related(self.thing(choice).name.span, "the options are here");
        self.report(diagnostic.help(help));
    }
}

pub fn option(choice: ThingId, index: u32, span: Span) -> Typed {
    let fields = vec![(0, Expression::number(index.into()))];
    Typed::plain(ExpressionKind::Thing(fields).of(Type::Thing(choice)), span)
}

/// The index of a choice's option.
pub fn position(choice: Expression) -> Expression {
    let thing = Box::new(choice);
    ExpressionKind::Field { thing, field: 0 }.of(Type::Number)
}
