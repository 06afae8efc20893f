//! Functions: their signatures, their bodies and `Return`.

use crate::check::infer::Checker;
use crate::check::resolve::Lookup;
use crate::check::symbols::{Origin, Signature};
use crate::check::tree::{self, FunctionId, StatementKind, Type};
use crate::check::typed::{Destination, Slot, Trust, Typed};
use crate::check::wording::code;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast;
use crate::syntax::visit;

/// What the `Return` sentences of a body say together.
enum Returns<'a> {
    Nothing,
    Stated(&'a ast::Type),
    /// They give a value, but no type or several.
    Undeclared,
    /// None was read, but a sentence that could not be read may be one.
    Unknown,
}

impl<'a> Returns<'a> {
    fn of(body: &'a [ast::Statement]) -> Self {
        if let Some(ast::StatementKind::Return { ty: Some(ty), .. }) =
            body.last().map(|last| &last.kind)
        {
            return Returns::Stated(ty);
        }
        let (mut first, mut differ, mut valued) = (None, false, false);
        let mut unreadable = false;
        visit::statements(body, &mut |statement| {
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
    /// Adds a function's signature to the symbol table. The resolver binds its name.
    pub fn declare_signature(&mut self, source: &ast::Function) -> FunctionId {
        let id = FunctionId(self.resolver.symbols.functions.len() as u32);
        let parameter = |parameter: &ast::Parameter| {
            let slot = match &parameter.ty {
                Some(ty) => self.slot_of(ty),
                None if parameter.is_changeable => self.refuse_untyped(&parameter.name),
                None => self.inferred_slot(parameter.name.span),
            };
            (parameter.name.clone(), slot)
        };
        let parameters = source.parameters.iter().map(parameter).collect();
        let changeable =
            (0..source.parameters.len()).filter(|&it| source.parameters[it].is_changeable);
        let from_c = source
            .c
            .as_ref()
            .and_then(|it| it.result.as_ref()?.in_vox());
        let returns = from_c
            .as_ref()
            .map_or_else(|| Returns::of(&source.body), Returns::Stated);
        let (result, result_span) = match returns {
            Returns::Nothing => (self.stated_slot(Type::Void), source.name.span),
            Returns::Unknown => (Slot::BROKEN, source.name.span),
            Returns::Stated(ty) => (self.slot_of(ty), ty.span),
            Returns::Undeclared => {
                let (slot, trust) = (self.inferred_slot(source.name.span), Trust::Undeclared(id));
                (Slot { trust, ..slot }, source.name.span)
            }
        };
        self.resolver.symbols.functions.push(Signature {
            name: source.name.clone(),
            parameters,
            changeable: changeable.collect(),
            result,
            result_span,
            position: self.resolver.position(),
            called: source.owner.is_some(),
            is_generated: false,
        });
        id
    }

    pub fn slot_of(&mut self, ty: &ast::Type) -> Slot {
        self.resolve_type(ty)
            .map_or(Slot::BROKEN, |ty| self.stated_slot(ty))
    }

    pub fn function(&mut self, id: FunctionId, source: &ast::Function) -> tree::Function {
        if let Some(declaration) = &source.c {
            return self.c_function(id, source, declaration);
        }
        let signature = self.signature(id);
        let (parameters, result) = (signature.parameters.clone(), signature.result.ty);
        self.resolver.enter_function(id);
        for ((name, slot), written) in parameters.iter().zip(&source.parameters) {
            if let Lookup::Visible(first) = self.resolver.lookup(name) {
                let message = format!("two parameters are called {}", code(&name.text));
                let diagnostic = Diagnostic::error(name.span, message)
                    .related(self.binding(first).name.span, "this is the first");
                self.report(diagnostic.help("rename one of the two"));
            }
            let origin = match written.is_changeable {
                true => Origin::ChangeableParameter,
                false => Origin::Parameter,
            };
            let parameter = self.resolver.introduce(name, *slot, origin);
            self.usage(parameter).writes += 1;
        }
        let body = self.block(&source.body);

        tree::Function {
            name: match &source.owner {
                Some(owner) => format!("{}'s {}", owner.text, source.name.text),
                None => source.name.text.to_string(),
            },
            span: source.header,
            parameters: parameters.len(),
            locals: self.resolver.take_locals(),
            result,
            body,
            is_standard: self.resolver.sources.is_standard(source.header),
            forwards: false,
            c_calls: Vec::new(),
        }
    }

    pub fn return_statement(
        &mut self,
        ty: Option<&ast::Type>,
        value: Option<&ast::Expression>,
        span: Span,
    ) -> Option<StatementKind> {
        let Some(id) = self.resolver.current_function() else {
            let diagnostic = Diagnostic::error(span, "`Return` belongs inside a function")
                .help("to end the program, write `Exit 0.`");
            self.resolver.report_outside_function(diagnostic);
            return None;
        };
        let Some(value) = value else {
            return Some(StatementKind::Return(None));
        };
        let mut value = self.value(value);
        let signature = self.signature(id);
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
