//! Puts a copy of a function's body in place of a call of it.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::ir::{
    Block, BlockData, Cfg, Function, FunctionId, InlinedCall, Linkage, Op, Table, Terminator, Value,
};
use crate::opt::Change;
use crate::opt::analysis::Site;
use crate::opt::edit::{self, Replacements};
use crate::source::Span;

/// Inlines the calls at these sites, which are in the order of [`Site::all`]. `body_of` gives what
/// to put in place of each.
pub fn inline_calls<'a>(
    function: &mut Function,
    sites: &[Site],
    body_of: impl Fn(FunctionId) -> (&'a Function, &'a Cfg),
) -> Change {
    let old_blocks = function.blocks.len();
    let mut replacements = Replacements::default();
    let mut change = Change::Nothing;
    let bodies = sites.iter().map(|site| body_of(site.callee));
    let (values, blocks) = bodies.fold((0, 0), |(values, blocks), (callee, cfg)| {
        (values + callee.values.len(), blocks + cfg.order().len())
    });
    function.values.reserve(values);
    function.blocks.reserve(blocks);
    for group in sites.chunk_by(|one, other| one.block == other.block) {
        let mut block = group[0].block;
        let data = &mut function.blocks[block];
        let (terminator, span) = (std::mem::take(&mut data.terminator), data.span);
        let old = std::mem::take(&mut data.body);
        let mut rest = &old[..];
        for site in group {
            let (before, from_call) = split_before(rest, |value| value == site.call);
            function.blocks[block].body.extend(before);
            let is_no_result = |value| !matches!(function.op(value), Op::Result { .. });
            let results;
            (results, rest) = split_before(&from_call[1..], is_no_result);
            let (callee, cfg) = body_of(site.callee);
            let mut splice = Splice {
                callee,
                values: callee.values.beside(None),
                call: site.call,
                results,
            };
            block = splice.copy(function, cfg, block, &mut replacements);
        }
        let data = &mut function.blocks[block];
        data.body.extend(rest);
        (data.terminator, data.span) = (terminator, span);
        change = Change::Instructions;
    }
    if !replacements.is_empty() {
        let blocks: Vec<_> = function.blocks.ids().collect();
        replacements.apply(function, &blocks);
    }
    change.max(Change::Edges.only_if(function.blocks.len() > old_blocks))
}

fn split_before(values: &[Value], is_end: impl Fn(Value) -> bool) -> (&[Value], &[Value]) {
    values.split_at(values.iter().take_while(|&&value| !is_end(value)).count())
}

struct Splice<'a> {
    callee: &'a Function,
    /// The caller's value for each of the callee's.
    values: Table<Value, Option<Value>>,
    call: Value,
    /// The instructions that read the call's results.
    results: &'a [Value],
}

impl Splice<'_> {
    /// The callee's entry goes on the end of `before`. Gives the block in which the caller goes on:
    /// the copy of the only one that returns, or else a new one to which all those lead.
    fn copy(
        &mut self,
        function: &mut Function,
        cfg: &Cfg,
        before: Block,
        replacements: &mut Replacements,
    ) -> Block {
        let callee = self.callee;
        let mut spans = Spans::new(function, callee, function.values[self.call].span);
        let blocks = self.add_blocks(function, cfg, before);
        let mut returns = SmallVec::<[_; 4]>::new();
        for &block in cfg.order() {
            let (data, copy) = (&callee.blocks[block], blocks[block]);
            function.blocks[copy].body.reserve(data.body.len());
            for &value in &data.body {
                let mut op = callee.op(value).clone();
                op.each_operand_mut(|operand| *operand = self.value(function, *operand));
                let span = spans.of(function, callee.values[value].span);
                self.values[value] = Some(function.append(copy, op, callee.ty(value), span));
            }
            function.blocks[copy].span = spans.of(function, data.span);
            if let Terminator::Return(returned) = &data.terminator {
                returns.push((copy, returned));
                continue;
            }
            let mut terminator = data.terminator.clone();
            terminator.each_operand_mut(|operand| *operand = self.value(function, *operand));
            for edge in terminator.edges_mut() {
                edge.block = blocks[edge.block];
            }
            function.blocks[copy].terminator = terminator;
        }

        if let [(only, returned)] = returns[..] {
            for &result in self.results {
                replacements.set(result, self.returned(function, returned, result));
            }
            return only;
        }
        let after = function.add_block();
        let mut parameters = self.results.to_vec();
        parameters.sort_unstable();
        for (block, returned) in returns {
            let argument = |&result: &Value| self.returned(function, returned, result);
            let arguments = parameters.iter().map(argument).collect();
            function.blocks[block].terminator = edit::jump(after, arguments);
        }
        for &result in &parameters {
            function.values[result].op = Op::Parameter;
        }
        function.blocks[after].parameters = parameters;
        after
    }

    /// Gives the caller's block for each of the callee's, and maps their parameters.
    fn add_blocks(
        &mut self,
        function: &mut Function,
        cfg: &Cfg,
        before: Block,
    ) -> Table<Block, Block> {
        let callee = self.callee;
        if let Op::Call { arguments, .. } = function.op(self.call) {
            let parameters = &callee.blocks[Block::ENTRY].parameters;
            for (&parameter, &argument) in parameters.iter().zip(arguments) {
                self.values[parameter] = Some(argument);
            }
        }
        let mut blocks = callee.blocks.beside(before);
        for &block in &cfg.order()[1..] {
            blocks[block] = function.blocks.push(BlockData {
                cold: callee.blocks[block].cold,
                ..BlockData::default()
            });
            for &parameter in &callee.blocks[block].parameters {
                let copy = function.add_parameter(blocks[block], callee.ty(parameter));
                self.values[parameter] = Some(copy);
            }
        }
        blocks
    }

    /// What an [`Op::Result`] reads, if the callee returns these.
    fn returned(&mut self, function: &mut Function, returned: &[Value], result: Value) -> Value {
        match *function.op(result) {
            Op::Result { index, .. } => self.value(function, returned[index as usize]),
            _ => result,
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
