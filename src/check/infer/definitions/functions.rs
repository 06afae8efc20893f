//! Functions: their signatures, their bodies and `Return`.

use super::things::Member;
use crate::check::infer::conversions::Destination;
use crate::check::infer::{Body, Checker};
use crate::check::resolve::scope::{Lookup, Origin};
use crate::check::tree::{self, FunctionId, StatementKind, ThingId, Type};
use crate::check::typed::{Slot, Trust, Typed};
use crate::check::wording::code;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{self, Name};
use crate::syntax::spelling;

pub struct Signature {
    pub name: Name,
    pub parameters: Vec<(Name, Slot)>,
    /// `Void` if no `Return` has a value.
    pub result: Slot,
    /// Where the result's type is stated.
    result_span: Span,
    /// The index of its definition among the top-level items.
    position: usize,
    /// Whether anything but itself calls it.
    pub called: bool,
    /// The `see` of each of two libraries that both supply it.
    pub rivals: Option<[Span; 2]>,
}

/// What the `Return` sentences of a body say together.
pub enum Returns<'a> {
    Nothing,
    Stated(&'a ast::Type),
    /// They give a value, but no type or several.
    Undeclared,
    /// None was read, but a sentence that could not be read may be one.
    Unknown,
}

impl<'a> Returns<'a> {
    pub fn of(body: &'a [ast::Statement]) -> Self {
        if let Some(ast::StatementKind::Return { ty: Some(ty), .. }) =
            body.last().map(|last| &last.kind)
        {
            return Returns::Stated(ty);
        }
        let (mut first, mut differ, mut valued) = (None, false, false);
        let mut unreadable = false;
        ast::each_statement(body, &mut |statement| {
            unreadable |= matches!(statement.kind, ast::StatementKind::Invalid(_));
            if let ast::StatementKind::Return { ty, value } = &statement.kind {
                valued |= value.is_some();
                if let Some(ty) = ty {
                    differ |= first.get_or_insert(ty).kind != ty.kind;
                }
            }
        });
        match first {
            Some(ty) if !differ => Returns::Stated(ty),
            _ if valued => Returns::Undeclared,
            _ if unreadable => Returns::Unknown,
            _ => Returns::Nothing,
        }
    }
}

impl Checker<'_> {
    pub fn declare_function(&mut self, source: &ast::Function) -> FunctionId {
        let id = self.sign(source);
        let name = &source.name;
        if let Some(owner) = &source.owner {
            if let Some(owner) = self.resolve_thing(owner) {
                self.define_member(owner, id);
            }
        } else if let Some(&first) = self.function_names.get(&name.text) {
            self.report_defined_twice(name, first);
        } else {
            self.require_not_a_thing(name, "function");
            self.function_names.insert(name.text.clone(), id);
            let first = self.functions[id.0 as usize].parameters.first();
            if let Some(Type::Thing(receiver)) = first.map(|(_, slot)| slot.ty) {
                self.add_member(receiver, name, Member::Receiver(id));
            }
        }
        id
    }

    /// Works out a function's signature, without giving it a name.
    pub fn sign(&mut self, source: &ast::Function) -> FunctionId {
        let id = FunctionId(self.functions.len() as u32);
        let parameter = |parameter: &ast::Parameter| {
            let slot = match &parameter.ty {
                Some(ty) => self.slot_of(ty),
                None => self.inferred_slot(parameter.name.span),
            };
            (parameter.name.clone(), slot)
        };
        let parameters = source.parameters.iter().map(parameter).collect();
        let (result, result_span) = match Returns::of(&source.body) {
            Returns::Nothing => (self.stated_slot(Type::Void), source.name.span),
            Returns::Unknown => (Slot::BROKEN, source.name.span),
            Returns::Stated(ty) => (self.slot_of(ty), ty.span),
            Returns::Undeclared => {
                let (slot, trust) = (self.inferred_slot(source.name.span), Trust::Undeclared(id));
                (Slot { trust, ..slot }, source.name.span)
            }
        };
        self.functions.push(Signature {
            name: source.name.clone(),
            parameters,
            result,
            result_span,
            position: self.position,
            called: source.owner.is_some(),
            rivals: None,
        });
        id
    }

    pub fn sign_import(
        &mut self,
        name: &Name,
        parameters: Vec<(Name, Slot)>,
        result: Slot,
    ) -> FunctionId {
        self.functions.push(Signature {
            name: name.clone(),
            parameters,
            result,
            result_span: name.span,
            position: 0,
            called: true,
            rivals: None,
        });
        FunctionId(self.functions.len() as u32 - 1)
    }

    pub fn slot_of(&mut self, ty: &ast::Type) -> Slot {
        self.resolve_type(ty)
            .map_or(Slot::BROKEN, |ty| self.stated_slot(ty))
    }

    fn define_member(&mut self, owner: ThingId, id: FunctionId) {
        let signature = &self.functions[id.0 as usize];
        let (name, result, stated) = (
            signature.name.clone(),
            signature.result,
            signature.result_span,
        );
        let (thing, member) = (self.a(Type::Thing(owner)), spelling(&name.text));
        let defined = self.thing(owner).name.span;
        match self.thing_mut(owner).members.get_mut(&name.text) {
            Some((_, Member::Declared(Some(first)))) => {
                let first = *first;
                self.report_defined_twice(&name, first);
            }
            Some((promise, Member::Declared(definition))) => {
                *definition = Some(id);
                let promise = *promise;
                if !result.is_broken() && (result.ty != Type::Thing(owner) || result.is_inferred())
                {
                    let message =
                        format!("`{member}` is a member of {thing}, so it must return one");
                    let help = format!(
                        "end it with `Return {thing}, ...`, or make it an ordinary function"
                    );
                    let diagnostic =
                        Diagnostic::error(stated, message).related(promise, "it is declared here");
                    self.report(diagnostic.help(help));
                }
            }
            _ => {
                let message = format!("{thing} does not declare a function called `{member}`");
                let help = format!("add `a function called {member}` to its definition");
                let diagnostic =
                    Diagnostic::error(name.span, message).related(defined, "it is defined here");
                self.report(diagnostic.help(help));
            }
        }
    }

    fn report_defined_twice(&mut self, name: &Name, first: FunctionId) {
        let diagnostic =
            Diagnostic::error(name.span, format!("{} is defined twice", code(&name.text))).related(
                self.functions[first.0 as usize].name.span,
                "it is first defined here",
            );
        self.report(diagnostic.help("remove or rename one of the two"));
    }

    pub fn function(&mut self, id: FunctionId, source: &ast::Function) -> tree::Function {
        let signature = &self.functions[id.0 as usize];
        let (parameters, result) = (signature.parameters.clone(), signature.result.ty);
        self.position = signature.position;
        self.body = Body {
            function: Some(id),
            ..Body::default()
        };
        for (name, slot) in &parameters {
            if let Lookup::Visible(first) = self.body.scope.lookup(&name.text) {
                let message = format!("two parameters are called {}", code(&name.text));
                let diagnostic = Diagnostic::error(name.span, message)
                    .related(self.binding(first).name.span, "this is the first");
                self.report(diagnostic.help("rename one of the two"));
            }
            let parameter = self.introduce(name, *slot, Origin::Parameter);
            self.facts(parameter).writes += 1;
            self.body.parameters.push(parameter);
        }
        let body = self.block(&source.body);
        self.warn_of_endless_recursion();
        tree::Function {
            name: match &source.owner {
                Some(owner) => format!("{}'s {}", owner.text, source.name.text),
                None => source.name.text.to_string(),
            },
            span: source.header,
            parameters: parameters.len(),
            locals: std::mem::take(&mut self.body.locals),
            result,
            body,
        }
    }

    pub fn return_statement(
        &mut self,
        ty: Option<&ast::Type>,
        value: Option<&ast::Expression>,
        span: Span,
    ) -> Option<StatementKind> {
        let Some(id) = self.body.function else {
            let diagnostic = Diagnostic::error(span, "`Return` belongs inside a function")
                .help("to end the program, write `Exit 0.`");
            self.report_outside_function(diagnostic);
            return None;
        };
        let Some(value) = value else {
            return Some(StatementKind::Return(None));
        };
        let mut value = self.value(value);
        let signature = &self.functions[id.0 as usize];
        let (name, result, stated) = (
            signature.name.clone(),
            signature.result,
            signature.result_span,
        );
        if let Some(ty) = ty.filter(|ty| ty.span != stated) {
            let own = self.slot_of(ty);
            let (span, broken) = (value.span, value.is_broken() || own.is_broken());
            let tree = self.store(value, own, Destination::Result(&name, ty.span));
            value = if broken || tree.ty != own.ty {
                Typed::broken(span)
            } else {
                own.typed(tree.kind, span)
            };
        }
        let value = self.store(value, result, Destination::Result(&name, stated));
        Some(StatementKind::Return(Some(value)))
    }
}
