//! The functions that the checker writes, each of which only hands its arguments on.

use crate::check::infer::Checker;
use crate::check::symbols::Signature;
use crate::check::tree::{
    self, Expression, ExpressionKind, FunctionId, StatementKind, Type, Variable, VariableId,
};
use crate::check::typed::{Slot, Typed};
use crate::source::Span;
use crate::syntax::ast::Name;

/// Its body is written last, when every function that it may call is known.
pub struct Forwarder {
    id: FunctionId,
    /// Its one call.
    span: Span,
    target: Target,
}

pub enum Target {
    /// This function, whose quiet failures go no further.
    Sealed(FunctionId),
}

impl Checker<'_> {
    pub fn forwarder(
        &mut self,
        name: &Name,
        parameters: Vec<(Name, Slot)>,
        result: Slot,
        target: Target,
    ) -> FunctionId {
        let id = FunctionId(self.resolver.symbols.functions.len() as u32);
        self.resolver.symbols.functions.push(Signature {
            name: name.clone(),
            parameters,
            changeable: Vec::new(),
            result,
            result_span: name.span,
            position: 0,
            called: true,
            is_generated: true,
        });
        self.forwarders.push(Forwarder {
            id,
            span: name.span,
            target,
        });
        id
    }

    /// The same call, made so that it fails only as a standard module's function would.
    pub fn sealed(&mut self, mut call: Typed, name: &Name) -> Typed {
        if let ExpressionKind::Call { function, .. } = &mut call.tree.kind {
            let callee = self.signature(*function);
            let (parameters, result) = (callee.parameters.clone(), callee.result);
            *function = self.forwarder(name, parameters, result, Target::Sealed(*function));
        }
        call
    }

    /// In the order of their IDs, which come after all others.
    pub fn forwarders(&self) -> Vec<tree::Function> {
        self.forwarders
            .iter()
            .map(|it| self.forwarder_tree(it))
            .collect()
    }

    fn forwarder_tree(
        &self,
        &Forwarder {
            id,
            span,
            ref target,
        }: &Forwarder,
    ) -> tree::Function {
        let signature = self.signature(id);
        let local = |(name, slot): &(Name, Slot)| Variable {
            name: name.text.to_string(),
            ty: slot.ty,
            span,
            is_changeable: false,
        };
        let locals: Vec<_> = signature.parameters.iter().map(local).collect();
        let result = signature.result.ty;
        let hand_on = |function, first: usize| {
            let reads = (0..)
                .zip(&locals)
                .map(|(index, it)| Expression::read(VariableId::Local(index), it.ty));
            let arguments = reads.skip(first).collect();
            let call = ExpressionKind::Call {
                function,
                arguments,
            }
            .of(result);
            let steps = match result {
                Type::Void => vec![StatementKind::Evaluate(call), StatementKind::Return(None)],
                _ => vec![StatementKind::Return(Some(call))],
            };
            steps.into_iter().map(|step| step.at(span)).collect()
        };
        let (body, is_standard) = match *target {
            Target::Sealed(function) => (hand_on(function, 0), true),
        };
        tree::Function {
            name: format!("call of {}", signature.name.text),
            span,
            parameters: locals.len(),
            locals,
            result,
            body,
            is_standard,
            forwards: true,
        }
    }
}
