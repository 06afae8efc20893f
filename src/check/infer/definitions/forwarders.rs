//! The functions that the checker writes, each of which only hands its arguments on.

use rustc_hash::FxHashMap;

use crate::check::infer::Checker;
use crate::check::infer::choices::position;
use crate::check::infer::phrases::call_of;
use crate::check::symbols::Signature;
use crate::check::tree::{
    self, Branch, Comparison, Expression, ExpressionKind, FunctionId, StatementKind, ThingId, Type,
    Variable, VariableId,
};
use crate::check::typed::{Slot, Typed};
use crate::runtime::routine;
use crate::source::Span;
use crate::syntax::ast::Name;

/// A kind with more functions than this has one list of them, for all its calls to go through.
const MOST_REPEATED: usize = 8;

/// Its body is written last, when every function that it may call is known.
pub struct Forwarder {
    id: FunctionId,
    /// Its one call.
    span: Span,
    target: Target,
}

#[derive(Clone, Copy)]
pub enum Target {
    /// This function, whose quiet failures go no further.
    Sealed(FunctionId),
    /// Whichever function of this kind its first argument holds.
    Held(ThingId),
    /// None: `threads` has written its body.
    Written,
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
        let mut firsts = FxHashMap::default();
        let trees = self
            .forwarders
            .iter()
            .map(|it| self.forwarder_tree(it, &mut firsts));
        trees.collect()
    }

    /// `firsts` has the first forwarder for each kind.
    fn forwarder_tree(
        &self,
        &Forwarder { id, span, target }: &Forwarder,
        firsts: &mut FxHashMap<ThingId, FunctionId>,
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
        let (body, is_standard) = match target {
            Target::Written => return self.threads.written[&id].clone(),
            Target::Sealed(function) => (hand_on(function, 0), true),
            Target::Held(kind) => {
                let held = Expression::read(VariableId::Local(0), Type::Thing(kind));
                let functions = self.thing(kind).kind.iter().flat_map(|it| &it.functions);
                let branch = |(index, &(function, _)): (i64, &(FunctionId, _))| Branch {
                    span,
                    condition: position(held.clone())
                        .compared(Comparison::Equal, Expression::number(index)),
                    body: hand_on(function, 1),
                };
                let first = *firsts.entry(kind).or_insert(id);
                let body = if first != id && functions.clone().count() > MOST_REPEATED {
                    hand_on(first, 0)
                } else {
                    let branches: Vec<_> = (1..).zip(functions).map(branch).collect();
                    let none =
                        StatementKind::Evaluate(call_of(routine!("call nothing"), Vec::new()));
                    let otherwise = vec![none.at(span)];
                    match branches.is_empty() {
                        true => otherwise,
                        false => vec![
                            StatementKind::If {
                                branches,
                                otherwise,
                            }
                            .at(span),
                        ],
                    }
                };
                (body, self.resolver.sources.is_standard(span))
            }
        };
        tree::Function {
            c_calls: Vec::new(),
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
