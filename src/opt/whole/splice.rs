//! Puts a copy of a function's body in place of a call of it.

use std::sync::Arc;

use crate::ir::{
    Block, BlockData, Cfg, Function, InlinedCall, Linkage, Op, Table, Terminator, Value,
};
use crate::opt::edit;
use crate::source::Span;

/// Inlines the calls of one block for which `callee_of` gives a body. The block keeps what comes
/// before the first, and its terminator moves to a new block.
pub fn inline_calls<'a>(
    function: &mut Function,
    mut block: Block,
    mut callee_of: impl FnMut(&Function, Value) -> Option<(&'a Function, &'a Cfg)>,
) {
    let data = &mut function.blocks[block];
    let (terminator, span) = (std::mem::take(&mut data.terminator), data.span);
    let mut rest = std::mem::take(&mut data.body).into_iter().peekable();
    while let Some(value) = rest.next() {
        let Some((callee, cfg)) = callee_of(function, value) else {
            function.blocks[block].body.push(value);
            continue;
        };
        let after = function.add_block();
        let mut results = Vec::new();
        while let Some(&result) = rest.peek()
            && let Op::Result { index, .. } = *function.op(result)
        {
            function.values[result].op = Op::Parameter;
            results.push((result, index));
            rest.next();
        }
        results.sort_unstable();
        function.blocks[after].parameters = results.iter().map(|&(result, _)| result).collect();
        let mut splice = Splice {
            callee,
            values: callee.values.beside(None),
            call: value,
        };
        splice.copy(function, cfg, block, after, &results);
        block = after;
    }
    let data = &mut function.blocks[block];
    (data.terminator, data.span) = (terminator, span);
}

struct Splice<'a> {
    callee: &'a Function,
    /// The caller's value for each of the callee's.
    values: Table<Value, Option<Value>>,
    call: Value,
}

impl Splice<'_> {
    /// The callee's entry goes on the end of `before`, and its returns lead to `after`.
    fn copy(
        &mut self,
        function: &mut Function,
        cfg: &Cfg,
        before: Block,
        after: Block,
        results: &[(Value, u32)],
    ) {
        let callee = self.callee;
        let mut spans = Spans::new(function, callee, function.values[self.call].span);

        let mut blocks = callee.blocks.beside(before);
        if let Op::Call { arguments, .. } = function.op(self.call) {
            for (&parameter, &argument) in callee.blocks[callee.entry()]
                .parameters
                .iter()
                .zip(arguments)
            {
                self.values[parameter] = Some(argument);
            }
        }
        for &block in &cfg.order()[1..] {
            blocks[block] = function.blocks.push(BlockData {
                cold: callee.blocks[block].cold,
                ..BlockData::default()
            });
            for &parameter in &callee.blocks[block].parameters {
                self.values[parameter] =
                    Some(function.add_parameter(blocks[block], callee.ty(parameter)));
            }
        }
        for &block in cfg.order() {
            let data = &callee.blocks[block];
            function.blocks[blocks[block]].body.reserve(data.body.len());
            for &value in &data.body {
                let mut op = callee.op(value).clone();
                op.each_operand_mut(|operand| *operand = self.value(function, *operand));
                let span = spans.of(function, callee.values[value].span);
                self.values[value] =
                    Some(function.append(blocks[block], op, callee.ty(value), span));
            }
            let mut terminator = data.terminator.clone();
            terminator.each_operand_mut(|operand| *operand = self.value(function, *operand));
            for edge in terminator.edges_mut() {
                edge.block = blocks[edge.block];
            }
            if let Terminator::Return(returned) = &terminator {
                let read = results.iter().map(|&(_, index)| returned[index as usize]);
                terminator = edit::jump(after, read.collect());
            }
            let span = spans.of(function, data.span);
            let copy = &mut function.blocks[blocks[block]];
            (copy.terminator, copy.span) = (terminator, span);
        }
    }

    /// What has not been copied yet is a constant.
    fn value(&mut self, function: &mut Function, value: Value) -> Value {
        *self.values[value].get_or_insert_with(|| function.constant(self.callee.op(value).clone()))
    }
}

/// Gives the caller's span for each of the callee's.
struct Spans<'a> {
    callee: &'a Function,
    /// None for a support routine, whose work belongs to the sentence that asked for it.
    call: Option<Arc<InlinedCall>>,
    /// The span last asked for, and the answer. A sentence's instructions come together.
    asked: Span,
    given: Span,
}

impl<'a> Spans<'a> {
    fn new(function: &Function, callee: &'a Function, site: Span) -> Self {
        let call = || function.inlinings.call(site, &callee.name, callee.span);
        Self {
            callee,
            call: (callee.linkage != Linkage::Support).then(call),
            asked: Span::default(),
            given: site,
        }
    }

    fn of(&mut self, function: &mut Function, span: Span) -> Span {
        if let Some(call) = &self.call
            && std::mem::replace(&mut self.asked, span) != span
        {
            self.given = function
                .inlinings
                .through(call, &self.callee.inlinings, span);
        }
        self.given
    }
}
