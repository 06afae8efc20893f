//! Makes a hot copy of a few bytes, whose number is constant, without a call.
//!
//! No tidying follows, so a literal is still read from its data, where a reader of the listing finds it.

use crate::ir::{COPY_BY_WORDS, COPY_BYTES, Function, Linkage, Op, Regions, Type, Value};
use crate::opt::edit::Builder;
use crate::opt::{Change, Context};

const LONGEST: i64 = 16;

pub fn run(function: &mut Function, context: &Context) -> Change {
    let mut change = Change::Nothing;
    for &block in context.cfg.order() {
        let mut values = function.blocks[block].body.iter();
        if !values.any(|&value| short_copy(function, context, value).is_some())
            || !context.is_hot(function, block)
        {
            continue;
        }
        let mut body = Vec::new();
        for value in std::mem::take(&mut function.blocks[block].body) {
            let Some((to, from, count)) = short_copy(function, context, value) else {
                body.push(value);
                continue;
            };
            let mut build = Builder {
                span: function.values[value].span,
                body: &mut body,
                function,
            };
            copy(&mut build, to, from, count);
        }
        function.blocks[block].body = body;
        change = Change::Instructions;
    }
    change
}

fn short_copy(function: &Function, context: &Context, value: Value) -> Option<(Value, Value, u8)> {
    let Op::Call {
        function: callee,
        arguments,
    } = function.op(value)
    else {
        return None;
    };
    let (callee, &[to, from, count]) = (&context.module.functions[*callee], &arguments[..]) else {
        return None;
    };
    let count = function.as_word(count)?;
    let is_copy = match callee.linkage {
        Linkage::Assembly => callee.name == COPY_BYTES,
        Linkage::Support => callee.name == COPY_BY_WORDS,
        Linkage::Program | Linkage::Export | Linkage::Import | Linkage::Foreign => false,
    };
    (is_copy && (1..=LONGEST).contains(&count)).then_some((to, from, count as u8))
}

/// A first and a last piece cover the bytes. Both are read first, as the two places may overlap.
fn copy(build: &mut Builder, to: Value, from: Value, count: u8) {
    let (width, regions) = (1 << count.min(8).ilog2(), Regions::CONTENTS);
    let mut offsets = vec![0, i32::from(count - width)];
    offsets.dedup();
    let load = |&offset: &i32| {
        let load = Op::Load {
            width,
            regions,
            address: from,
            offset,
        };
        build.add(load, Type::Word)
    };
    let pieces: Vec<_> = offsets.iter().map(load).collect();
    for (offset, value) in offsets.into_iter().zip(pieces) {
        let store = Op::Store {
            width,
            regions,
            address: to,
            offset,
            value,
        };
        build.add(store, Type::Void);
    }
}
